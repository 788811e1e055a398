//! A worker node's side: take an order whenever there is room for one, and keep it only while heartbeats go out.

use std::sync::Arc;

use async_nats::jetstream::{AckKind, Message};
use async_nats::{Error, Request, RequestErrorKind};
use futures_util::StreamExt;
use futures_util::future::join_all;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Cluster, EQUIPMENT, HEARTBEAT, Order, Report, SILENCE};
use crate::engine::Engine;
use crate::queue::Caller;
use crate::worker::protocol::{decode, encode};

impl Cluster {
    /// Works until `stop`, and then finishes the orders that it has taken.
    pub async fn work(self, engine: Arc<Engine>, stop: CancellationToken) {
        let desks = (0..engine.capacity).map(|_| tokio::spawn(self.clone().take_orders(engine.clone(), stop.clone())));
        let (_, described) = tokio::join!(join_all(desks), stop.run_until_cancelled(self.describe(&engine)));
        if let Some(Err(cause)) = described {
            tracing::error!(%cause, "this worker cannot describe itself to web nodes");
        }
        // Acknowledgements may still be in the client's buffer. If they are lost, the orders come again and are dropped.
        let _ = self.client.flush().await;
    }

    async fn describe(&self, engine: &Engine) -> Result<(), Error> {
        let mut questions = self.client.queue_subscribe(EQUIPMENT, "workers".into()).await?;
        while let Some(question) = questions.next().await {
            if let Some(asker) = question.reply {
                self.client.publish(asker, encode(&engine.equipment).into()).await?;
            }
        }
        Ok(())
    }

    async fn take_orders(self, engine: Arc<Engine>, stop: CancellationToken) {
        while let Some(next) = stop.run_until_cancelled(self.next_order()).await {
            let outcome = match next {
                Ok(Some(message)) => self.fulfil(&engine, &message).await,
                Ok(None) => Ok(()),
                Err(cause) => Err(cause),
            };
            if let Err(cause) = outcome {
                tracing::warn!(%cause, "an order was not fulfilled");
                sleep(HEARTBEAT).await;
            }
        }
    }

    async fn next_order(&self) -> Result<Option<Message>, Error> {
        self.orders.batch().max_messages(1).expires(SILENCE).messages().await?.next().await.transpose()
    }

    /// An error leaves the order unacknowledged, so that it is delivered again.
    async fn fulfil(&self, engine: &Engine, message: &Message) -> Result<(), Error> {
        let order: Order = decode(&message.payload)?;
        let answer = async {
            let job = self.post.unpack(&order.job).await?;
            let outcome = engine.answer(&job, &Caller::new(order.client)).await;
            self.report(&order, Report::Done(self.post.pack(&outcome).await?)).await
        };
        if self.report(&order, Report::Working).await? {
            tokio::select! {
                answered = answer => drop(answered?),
                () = self.keep(&order, message) => {}
            }
        }
        message.ack().await
    }

    /// Sends heartbeats, and returns when nobody waits for the answer. A lost one is made up for by the next.
    async fn keep(&self, order: &Order, message: &Message) {
        loop {
            sleep(HEARTBEAT).await;
            let _ = message.ack_with(AckKind::Progress).await;
            if let Ok(false) = self.report(order, Report::Working).await {
                return;
            }
        }
    }

    /// Whether anybody is waiting.
    async fn report(&self, order: &Order, report: Report) -> Result<bool, Error> {
        let request = Request::new().payload(encode(&report).into()).timeout(Some(HEARTBEAT * 2));
        match self.client.send_request(order.inbox.clone(), request).await {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == RequestErrorKind::NoResponders => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
