//! What nodes keep in JetStream: short links, compiled programs, and messages that are too large to publish.

use std::time::Duration;

use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::{Context, kv, stream};
use async_nats::{Client, Error};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;

use super::Cluster;
use crate::refusal::Refusal;
use crate::worker::protocol::{Product, decode, encode};

const LINKS: &str = "slangpad_links";
const CACHE_AGE: Duration = Duration::from_secs(3600);
const CACHE_BYTES: i64 = 1 << 30;
/// A compile is quicker than waiting any longer for the cache.
const CACHE_WAIT: Duration = Duration::from_millis(500);

pub(crate) struct SharedLinks(kv::Store);

impl SharedLinks {
    pub async fn open(Cluster { jetstream, limits, .. }: &Cluster) -> Result<Self, Error> {
        // The client's own call for this fails on NATS 2.9, which Debian has, so make the stream behind the bucket.
        let stream = stream::Config {
            name: format!("KV_{LINKS}"),
            subjects: vec![format!("$KV.{LINKS}.>")],
            max_messages_per_subject: 1,
            max_bytes: limits.link_store_bytes.try_into()?,
            discard: stream::DiscardPolicy::New,
            ..Default::default()
        };
        jetstream.get_or_create_stream(stream).await?;
        Ok(Self(jetstream.get_key_value(LINKS).await?))
    }

    pub async fn put(&self, id: &str, content: String) -> Result<(), Refusal> {
        self.0.put(id, content.into()).await.map(drop).map_err(|cause| Refusal::failed("storing the link", cause))
    }

    pub async fn get(&self, id: &str) -> Result<Option<Bytes>, Refusal> {
        self.0.get(id).await.map_err(|cause| Refusal::failed("reading the link", cause))
    }
}

/// A failure here is only a miss.
pub(crate) struct SharedCache(ObjectStore);

impl SharedCache {
    pub async fn open(cluster: &Cluster) -> Result<Self, Error> {
        open_objects(&cluster.jetstream, "slangpad_cache", CACHE_AGE, CACHE_BYTES).await.map(Self)
    }

    pub async fn get(&self, key: &str) -> Option<Product> {
        tokio::time::timeout(CACHE_WAIT, read(&self.0, key)).await.ok()?.ok()
    }

    pub async fn put(&self, key: &str, product: &Product) {
        if !matches!(tokio::time::timeout(CACHE_WAIT, self.0.put(key, &mut &encode(product)[..])).await, Ok(Ok(_))) {
            tracing::debug!("a compiled program was not shared");
        }
    }
}

/// An encoded value, or the name that it is stored under.
#[derive(Serialize, Deserialize)]
pub(super) enum Parcel {
    Enclosed(Bytes),
    Stored(String),
}

#[derive(Clone)]
pub(super) struct Post {
    /// Its inbox names are unique, so they name stored parcels too.
    client: Client,
    store: ObjectStore,
    enclosed_bytes: usize,
}

impl Post {
    /// What is stored expires after `age`.
    pub async fn open(client: &Client, jetstream: &Context, age: Duration) -> Result<Self, Error> {
        let store = open_objects(jetstream, "slangpad_parcels", age, -1).await?;
        Ok(Self { client: client.clone(), store, enclosed_bytes: client.server_info().max_payload / 2 })
    }

    pub async fn pack(&self, value: &impl Serialize) -> Result<Parcel, Error> {
        let bytes = encode(value);
        if bytes.len() <= self.enclosed_bytes {
            return Ok(Parcel::Enclosed(bytes.into()));
        }
        let name = self.client.new_inbox();
        self.store.put(name.as_str(), &mut &bytes[..]).await?;
        Ok(Parcel::Stored(name))
    }

    pub async fn unpack<T: DeserializeOwned>(&self, parcel: &Parcel) -> Result<T, Error> {
        match parcel {
            Parcel::Enclosed(bytes) => Ok(decode(bytes)?),
            Parcel::Stored(name) => read(&self.store, name).await,
        }
    }
}

async fn open_objects(
    jetstream: &Context,
    bucket: &str,
    max_age: Duration,
    max_bytes: i64,
) -> Result<ObjectStore, Error> {
    let config = object_store::Config { bucket: bucket.into(), max_age, max_bytes, ..Default::default() };
    match jetstream.get_object_store(bucket).await {
        Ok(store) => Ok(store),
        Err(_) => Ok(jetstream.create_object_store(config).await?),
    }
}

async fn read<T: DeserializeOwned>(store: &ObjectStore, name: &str) -> Result<T, Error> {
    let mut bytes = Vec::new();
    store.get(name).await?.read_to_end(&mut bytes).await?;
    Ok(decode(&bytes)?)
}
