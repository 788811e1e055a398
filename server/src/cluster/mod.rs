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
    pub async fn connect(url: &str, limits: Limits) -> Result<Self, Error> {
        let address: ServerAddr = url.parse()?;
        let options = match (address.username(), address.password()) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user.into(), password.into()),
            (Some(token), None) => ConnectOptions::with_token(token.into()),
            _ => ConnectOptions::new(),
        };
        let client = options.name("slangpad").connect(address).await?;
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
