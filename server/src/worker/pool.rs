//! Warm workers of one kind. Each is tended by a task that gives it one job at a time and replaces it when it dies,
//! overruns or is spent, so that no request waits for a start unless every worker is being replaced.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout};

use super::process::Process;
use super::protocol::{self, Ready, Reply, Setup, Task};
use crate::metrics::Metrics;
use crate::queue::{Caller, PLACE_INTERVAL, Queue};

/// Bounds whatever NVRTC or the driver leaks.
const JOBS_PER_PROCESS: usize = 1000;
/// A cancelled job gets this long to end by itself, which is cheaper than a new worker.
const CANCEL_GRACE: Duration = Duration::from_millis(250);
const RESTART_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// It waited in line for too long.
    Busy,
    Deadline,
    Died(Option<ExitStatus>),
    /// No worker can be started.
    Down(String),
}

struct Call {
    task: Vec<u8>,
    deadline: Duration,
    reply: oneshot::Sender<Result<Reply, Failure>>,
}

pub(crate) struct Pool {
    name: &'static str,
    setup: Setup,
    calls: Queue<Call>,
    metrics: Arc<Metrics>,
    /// What its first worker said of itself.
    pub ready: Ready,
}

impl Pool {
    pub async fn start(
        name: &'static str,
        setup: Setup,
        size: usize,
        metrics: &Arc<Metrics>,
    ) -> Result<Arc<Self>, String> {
        let started = try_join_all((0..size).map(|_| Process::start(&setup))).await?;
        let ready = started.first().map(|(_, ready)| ready.clone()).unwrap_or_default();
        let pool = Arc::new(Self { name, setup, calls: Queue::new(), metrics: metrics.clone(), ready });
        for (process, _) in started {
            tokio::spawn(pool.clone().tend(process));
        }
        Ok(pool)
    }

    /// The `seconds` count from when a worker takes the task. Dropping the future cancels it.
    pub async fn call(&self, caller: &Caller, task: &Task, seconds: u32) -> Result<Reply, Failure> {
        let (reply, mut replied) = oneshot::channel();
        let (task, deadline) = (protocol::encode(task), Duration::from_secs(seconds.into()));
        let ticket = self.calls.push(caller.client, Call { task, deadline, reply });
        let give_up = Instant::now() + Duration::from_secs(self.setup.limits.queue_seconds.into());
        loop {
            if let Ok(outcome) = timeout(PLACE_INTERVAL, &mut replied).await {
                return outcome.unwrap_or(Err(Failure::Died(None)));
            }
            match ticket.place() {
                Some(_) if Instant::now() > give_up => return Err(Failure::Busy),
                place => caller.report(place.unwrap_or(0)),
            }
        }
    }

    async fn tend(self: Arc<Self>, mut process: Process) {
        loop {
            let reason = self.employ(&mut process).await;
            let labels = [("pool", self.name.into()), ("reason", reason.into())];
            self.metrics.worker_replacements.get_or_create(&labels).inc();
            tracing::info!(pool = self.name, reason, "replacing a worker");
            process.stop().await;
            process = self.restart().await;
        }
    }

    /// Gives the reason that the process must go.
    async fn employ(&self, process: &mut Process) -> &'static str {
        for _ in 0..JOBS_PER_PROCESS {
            let Call { task, deadline, mut reply } = tokio::select! {
                biased;
                _ = process.exited() => return "died",
                call = self.calls.pop() => call,
            };
            let cancelled = async {
                reply.closed().await;
                sleep(CANCEL_GRACE).await;
            };
            let exchanged = tokio::select! {
                exchanged = timeout(deadline, process.exchange::<Reply>(&task)) => exchanged,
                () = cancelled => return "cancelled",
            };
            let (outcome, reason) = match exchanged {
                Ok(Ok(done)) if done.spent => (Ok(done), Some("spent")),
                Ok(Ok(done)) => (Ok(done), None),
                Ok(Err(_)) => {
                    let status = timeout(RESTART_INTERVAL, process.exited()).await.ok().flatten();
                    (Err(Failure::Died(status)), Some("died"))
                }
                Err(_) => (Err(Failure::Deadline), Some("deadline")),
            };
            // The caller may have gone.
            let _ = reply.send(outcome);
            if let Some(reason) = reason {
                return reason;
            }
        }
        "aged"
    }

    /// While no worker starts, turns away the calls that no other worker takes.
    async fn restart(&self) -> Process {
        loop {
            let problem = match Process::start(&self.setup).await {
                Ok((process, _)) => return process,
                Err(problem) => problem,
            };
            tracing::error!(pool = self.name, problem, "a worker did not start");
            sleep(RESTART_INTERVAL).await;
            while let Some(call) = self.calls.try_pop() {
                let _ = call.reply.send(Err(Failure::Down(problem.clone())));
            }
        }
    }
}
