//! One running server: its parts are put together, it says what it has, and it serves until a signal stops it.

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::OptionFuture;
use tokio_util::sync::CancellationToken;

use crate::admission::Admission;
use crate::cluster::{Cluster, SharedCache, SharedLinks};
use crate::database::Database;
use crate::engine::{Engine, Equipment};
use crate::http::{Access, App, Links, listen};
use crate::job::Job;
use crate::metrics::Metrics;
use crate::queue::Caller;
use crate::refusal::Refusal;
use crate::{Role, Settings};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot use NATS with JetStream: {0}")]
    Nats(#[from] async_nats::Error),
    #[error("{0}")]
    Workers(String),
    #[error(transparent)]
    System(#[from] io::Error),
}

/// Who answers this node's jobs.
pub(crate) enum Workers {
    Local(Arc<Engine>),
    Remote(Box<Cluster>),
}

impl Workers {
    pub async fn answer(&self, job: &Job, caller: &Caller) -> Result<Bytes, Refusal> {
        match self {
            Self::Local(engine) => engine.answer(job, caller).await,
            Self::Remote(cluster) => cluster.answer(job, caller).await,
        }
    }

    pub async fn equipment(&self) -> Equipment {
        match self {
            Self::Local(engine) => engine.equipment.clone(),
            Self::Remote(cluster) => cluster.equipment().await,
        }
    }
}

/// Serves until SIGINT or SIGTERM, and then finishes what it has taken on. A second signal ends it at once.
///
/// Workers are this same program, started with the subcommand `worker`, which must call [`work`](crate::work).
pub fn serve(settings: &Settings) -> Result<(), StartError> {
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    if io::stderr().is_terminal() {
        log.init()
    } else {
        log.json().flatten_event(true).init()
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).map_err(io::Error::from)?;
    }
    tokio::runtime::Runtime::new()?.block_on(run(settings))
}

async fn run(settings: &Settings) -> Result<(), StartError> {
    let address = SocketAddr::new(settings.bind, settings.port);
    let listener = listen::bind(address).map_err(|cause| StartError::Listen(address, cause))?;
    let (app, engine) = assemble(settings).await?;
    let mut signals = Signals::new()?;
    announce(listener.local_addr()?, engine.as_ref().map(|engine| &engine.equipment));

    let (stop_serving, stop_working) = (CancellationToken::new(), CancellationToken::new());
    let serving = async {
        listen::serve(listener, app.clone(), settings, stop_serving.clone()).await;
        // Only now, since this node's last requests may have no other worker.
        stop_working.cancel();
    };
    let working = OptionFuture::from(match (&app.workers, engine) {
        (Workers::Remote(cluster), Some(engine)) => Some(cluster.clone().work(engine, stop_working.clone())),
        _ => None,
    });
    let out_of_patience = async {
        signals.next().await;
        tracing::info!("shutting down");
        stop_serving.cancel();
        let _ = tokio::time::timeout(settings.limits.job_time(), signals.next()).await;
    };
    let tidying = async {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            app.access.forget_idle_clients();
        }
    };
    tokio::select! {
        _ = async { tokio::join!(serving, working) } => {}
        () = out_of_patience => {}
        () = tidying => {}
    }
    Ok(())
}

async fn assemble(settings: &Settings) -> Result<(Arc<App>, Option<Arc<Engine>>), StartError> {
    let (limits, metrics) = (settings.limits, Arc::new(Metrics::new()));
    let start =
        async |cache| Engine::start(settings, cache, metrics.clone()).await.map(Arc::new).map_err(StartError::Workers);
    let (workers, links, engine) = match &settings.nats {
        None => {
            let engine = start(None).await?;
            let database = Database::new(settings.links.clone(), limits.link_store_bytes);
            (Workers::Local(engine.clone()), Links::Local(Arc::new(database)), Some(engine))
        }
        Some(url) => {
            let cluster = Cluster::connect(url, limits).await?;
            let engine = match settings.role {
                Role::Web => None,
                Role::Worker | Role::Both => Some(start(Some(SharedCache::open(&cluster).await?)).await?),
            };
            let links = Links::Shared(Box::new(SharedLinks::open(&cluster).await?));
            (Workers::Remote(Box::new(cluster)), links, engine)
        }
    };
    let (access, admission) = (Access::new(settings), Admission::new("jobs in the queue", limits.queue_length));
    Ok((Arc::new(App { limits, access, admission, workers, links, metrics }), engine))
}

fn announce(mut address: SocketAddr, equipment: Option<&Equipment>) {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let mut text = format!("http://{address}\n");
    if let Some(Equipment { nvrtc, gpu, .. }) = equipment {
        text += &match nvrtc {
            Ok(version) => format!("NVRTC: {version}\n"),
            Err(_) => "NVRTC: none, so there is no PTX and programs run on the CPU\n".into(),
        };
        text += &match gpu {
            Ok(device) => format!("GPU: {} (sm_{})\n", device.name, device.architecture),
            Err(why) => format!("GPU: none, so programs run on the CPU: {why}\n"),
        };
    }
    // Nobody may be reading.
    let _ = io::stdout().write_all(text.as_bytes());
}

/// Ctrl+C, and on Unix SIGTERM too.
struct Signals(#[cfg(unix)] [tokio::signal::unix::Signal; 2]);

impl Signals {
    #[cfg(unix)]
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    #[cfg(not(unix))]
    fn new() -> io::Result<Self> {
        Ok(Self())
    }

    async fn next(&mut self) {
        #[cfg(unix)]
        futures_util::future::select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
        #[cfg(not(unix))]
        let _ = tokio::signal::ctrl_c().await;
    }
}
