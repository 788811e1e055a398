//! A web node's side: order a job, and wait for a worker's answer.

use std::time::Duration;

use async_nats::Error;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{Instant, timeout};

use super::{Cluster, DELIVERIES, EQUIPMENT, HEARTBEAT, ORDERS, Order, Report, SILENCE};
use crate::engine::Equipment;
use crate::job::Job;
use crate::queue::{Caller, PLACE_INTERVAL};
use crate::refusal::Refusal;
use crate::worker::protocol::{decode, encode};

impl Cluster {
    /// That of one worker.
    pub async fn equipment(&self) -> Equipment {
        let reply = timeout(HEARTBEAT, self.client.request(EQUIPMENT, Bytes::new())).await;
        reply.ok().and_then(|reply| decode(&reply.ok()?.payload).ok()).unwrap_or_else(|| {
            let why = "no worker is connected";
            Equipment { nvrtc: Err(why.into()), gpu: Err(why.into()), raw_text: false }
        })
    }

    pub async fn answer(&self, job: &Job, caller: &Caller) -> Result<Bytes, Refusal> {
        let answer = timeout(self.limits.job_time() + SILENCE * DELIVERIES as u32, self.order(job, caller)).await;
        answer
            .unwrap_or_else(|late| Err(late.into()))
            .map_err(|cause| Refusal::failed("passing the job to a worker", cause))?
    }

    async fn order(&self, job: &Job, caller: &Caller) -> Result<Result<Bytes, Refusal>, Error> {
        let inbox = self.client.new_inbox();
        let mut reports = self.client.subscribe(inbox.clone()).await?;
        let order = Order { inbox, client: caller.client, job: self.post.pack(job).await? };
        let sequence = self.jetstream.publish(ORDERS, encode(&order).into()).await?.await?.sequence;

        let patience = Duration::from_secs(self.limits.queue_seconds.into());
        let (mut heard, mut started) = (Instant::now(), false);
        loop {
            let Ok(message) = timeout(PLACE_INTERVAL, reports.next()).await else {
                if heard.elapsed() > patience + if started { SILENCE } else { Duration::ZERO } {
                    return Ok(Err(Refusal::waited_too_long(self.limits.queue_seconds)));
                }
                if !started && let Ok(Ok(queue)) = timeout(PLACE_INTERVAL, self.orders.get_info()).await {
                    caller.report(sequence.saturating_sub(queue.delivered.stream_sequence));
                }
                continue;
            };
            let message = message.ok_or("the connection has closed")?;
            if let Some(worker) = message.reply {
                self.client.publish(worker, Bytes::new()).await?;
            }
            match decode(&message.payload)? {
                Report::Working => (heard, started) = (Instant::now(), true),
                Report::Done(outcome) => return self.post.unpack(&outcome).await,
            }
            caller.report(0);
        }
    }
}
