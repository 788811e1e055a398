//! Several nodes as one service, over NATS JetStream. Web nodes put orders in a work queue, and workers take them.
//!
//! A worker reports to an inbox that only the waiting request listens on. That request takes the first answer, so an
//! order that was delivered twice is answered once; and an inbox with no listener tells the worker to stop.

mod stores;
mod submit;
mod work;

use std::net::IpAddr;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{self, Context, stream};
use async_nats::{Client, ConnectOptions, Error, ServerAddr};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use stores::{Parcel, Post};
pub(crate) use stores::{SharedCache, SharedLinks};

use crate::Limits;

const ORDERS: &str = "slangpad.jobs";
/// Any worker answers here with its equipment.
const EQUIPMENT: &str = "slangpad.equipment";
const HEARTBEAT: Duration = Duration::from_secs(1);
/// An order goes to another worker after this long with no heartbeat.
const SILENCE: Duration = Duration::from_secs(4);
const DELIVERIES: i64 = 3;
/// Worker processes in the whole cluster. By default NATS lets 512 ask for an order, and 1,000 hold one.
const MOST_AT_ONCE: i64 = 10_000;
/// An object is stored in messages of this size.
const CHUNK_BYTES: usize = 128 << 10;
const HEADER_BYTES: usize = 1 << 10;

#[derive(Serialize, Deserialize)]
struct Order {
    inbox: String,
    client: IpAddr,
    /// A `Job`.
    job: Parcel,
}

#[derive(Serialize, Deserialize)]
enum Report {
    Working,
    /// A `Result<Bytes, Refusal>`.
    Done(Parcel),
}

#[derive(Clone)]
pub(crate) struct Cluster {
    client: Client,
    jetstream: Context,
    orders: PullConsumer,
    post: Post,
    limits: Limits,
}

impl Cluster {
    /// Creates whichever streams are missing. One that exists keeps its settings, such as its replicas.
    pub async fn connect(urls: &str, limits: Limits) -> Result<Self, Error> {
        let addresses = urls.split(',').map(|url| url.trim().parse()).collect::<Result<Vec<ServerAddr>, _>>()?;
        let options = addresses.iter().find_map(credentials).unwrap_or_default();
        let client = options.name("slangpad").connect(addresses).await?;
        // NATS closes a connection that sends a longer message.
        let (allowed, needed) = (client.server_info().max_payload, limits.link_bytes.max(CHUNK_BYTES) + HEADER_BYTES);
        if allowed < needed {
            return Err(format!("its `max_payload` is {allowed} bytes, and {needed} are needed").into());
        }
        let jetstream = jetstream::new(client.clone());
        let queue = stream::Config {
            name: "SLANGPAD_JOBS".into(),
            subjects: vec![ORDERS.into()],
            retention: stream::RetentionPolicy::WorkQueue,
            max_age: limits.job_time(),
            ..Default::default()
        };
        let name = "workers";
        let workers = pull::Config {
            durable_name: Some(name.into()),
            ack_wait: SILENCE,
            max_deliver: DELIVERIES,
            max_waiting: MOST_AT_ONCE,
            max_ack_pending: MOST_AT_ONCE,
            ..Default::default()
        };
        let orders = jetstream.get_or_create_stream(queue).await?.get_or_create_consumer(name, workers).await?;
        let post = Post::open(&client, &jetstream, limits.job_time()).await?;
        Ok(Self { client, jetstream, orders, post, limits })
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }
}

fn credentials(address: &ServerAddr) -> Option<ConnectOptions> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let user = decode(address.username()?);
    Some(match address.password() {
        Some(password) => ConnectOptions::with_user_and_password(user, decode(password)),
        None => ConnectOptions::with_token(user),
    })
}
