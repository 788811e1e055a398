//! Answers jobs with this machine's workers. No user's program is compiled or run in the server's own process.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bytes::Bytes;
use moka::future::Cache;
use serde::{Deserialize, Serialize};
use slangpad_cuda::Device;
use slangpad_cuda::nvrtc::{Search, Version};
use slangpad_launch::Backend;

use crate::cluster::SharedCache;
use crate::digest::digest;
use crate::job::Job;
use crate::metrics::Metrics;
use crate::queue::Caller;
use crate::refusal::Refusal;
use crate::worker::protocol::{self, Product, Setup, Task, Trade};
use crate::worker::{Failure, Pool};
use crate::{Limits, Settings};

/// What a machine has to work with, or why not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Equipment {
    pub nvrtc: Result<Version, String>,
    pub gpu: Result<Device, String>,
    /// Whether `__intrinsic_asm` and `__requirePrelude` are accepted.
    pub raw_text: bool,
}

impl Equipment {
    /// The architecture of the GPU, if programs can be run on it.
    pub fn cuda(&self) -> Result<u32, &String> {
        self.nvrtc.as_ref().and(self.gpu.as_ref()).map(|device| device.architecture)
    }
}

pub(crate) struct Engine {
    pub equipment: Equipment,
    /// How many jobs its workers can be busy with.
    pub capacity: usize,
    limits: Limits,
    compilers: Arc<Pool>,
    gpu: Option<GpuPools>,
    cache: Cache<String, Product>,
    shared_cache: Option<SharedCache>,
    metrics: Arc<Metrics>,
}

struct GpuPools {
    /// For contained programs.
    shared: Arc<Pool>,
    /// For any other: the process ends after one job, and its context with it.
    single_use: Arc<Pool>,
}

/// How a job ends where its worker gives no product.
#[derive(Clone)]
enum Setback {
    Refused(Refusal),
    /// To be reported as an error in the program.
    Failed(String),
}

impl Engine {
    /// Returns when every worker is warm.
    pub async fn start(
        settings: &Settings,
        shared_cache: Option<SharedCache>,
        metrics: Arc<Metrics>,
    ) -> Result<Self, String> {
        let limits = settings.limits;
        let pool = |name, trade, size| Pool::start(name, Setup { trade, limits }, size, &metrics);

        let contexts = settings.gpu_workers.get();
        let shared = pool("gpu", Trade::GpuHost { single_use: settings.isolate_runs }, contexts);
        let single_use = pool("single-use", Trade::GpuHost { single_use: true }, contexts);
        let (shared, single_use) = tokio::join!(shared, single_use);
        let gpu = shared.and_then(|shared| Ok(GpuPools { shared, single_use: single_use? }));
        let device = gpu
            .as_ref()
            .map_err(String::clone)
            .and_then(|pools| pools.shared.ready.device.clone().ok_or_else(String::new));

        let driver_major = device.as_ref().ok().map(|device| device.driver.major);
        let nvrtc = Search { path: settings.nvrtc.clone(), driver_major }.load().map_err(|error| error.to_string());
        let nvrtc = nvrtc.map(|nvrtc| (nvrtc.version(), nvrtc.installation().clone()));
        let device = match (device, &nvrtc) {
            (Ok(device), Ok((version, _))) => device.accepts(*version).map(|()| device).map_err(|why| why.to_string()),
            (device, _) => device,
        };
        let installation = nvrtc.clone().ok().map(|(_, installation)| installation);
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let size = settings.compile_workers.map_or(cores.clamp(2, 16), NonZeroUsize::get);
        let trade = Trade::Compiler { nvrtc: installation, refuse_raw_text: settings.refuse_raw_text };
        let compilers = pool("compiler", trade, size).await?;
        for pool in gpu.iter().map(|pools| &pools.shared).chain([&compilers]) {
            if let Some(cause) = &pool.ready.unconfined {
                tracing::warn!(cause, "workers are not confined");
            }
        }

        // Clients are shown the equipment, and the loader's words may name this machine's paths.
        let nvrtc = nvrtc.map(|(version, _)| version).map_err(|cause| {
            tracing::warn!(cause, "no NVRTC");
            "NVRTC is not installed or does not load; the server's log says which".to_owned()
        });
        let raw_text = compilers.ready.unconfined.is_none() && !settings.refuse_raw_text;
        let weigh = |key: &String, product: &Product| u32::try_from(key.len() + product.size()).unwrap_or(u32::MAX);
        Ok(Self {
            equipment: Equipment { nvrtc, gpu: device, raw_text },
            capacity: size + if gpu.is_ok() { 2 * contexts } else { 0 },
            limits,
            compilers,
            gpu: gpu.ok(),
            cache: Cache::builder().max_capacity(limits.cache_bytes).weigher(weigh).build(),
            shared_cache,
            metrics,
        })
    }

    /// The answer, as JSON.
    pub async fn answer(&self, job: &Job, caller: &Caller) -> Result<Bytes, Refusal> {
        let unequipped = |what: &str, why: &String| Refusal::Unequipped(format!("this server cannot {what}: {why}"));
        let (task, backend) = match job {
            Job::Ptx(request) => {
                self.equipment.nvrtc.as_ref().map_err(|why| unequipped("make PTX", why))?;
                (Task::Ptx(request.clone()), Backend::Cuda)
            }
            Job::Run(request) => match (request.backend, self.equipment.cuda()) {
                (Some(Backend::WebGpu), _) => return Err(Refusal::Malformed("`backend` is `cpu` or `cuda`".into())),
                (Some(Backend::Cuda), Err(why)) => return Err(unequipped("run CUDA", why)),
                (Some(Backend::Cpu), _) | (None, Err(_)) => (Task::Interpret(request.clone()), Backend::Cpu),
                (_, Ok(architecture)) => (Task::Build { request: request.clone(), architecture }, Backend::Cuda),
            },
        };
        match self.complete(task, caller).await {
            Ok(answer) => Ok(answer),
            Err(Setback::Failed(message)) => Ok(job.failure(backend, message)),
            Err(Setback::Refused(refusal)) => Err(refusal),
        }
    }

    async fn complete(&self, task: Task, caller: &Caller) -> Result<Bytes, Setback> {
        let (mut product, cached) = match task {
            Task::Interpret(_) => (self.call(&self.compilers, &task, caller).await?, false),
            _ => self.compile(&task, caller).await?,
        };
        if let (Product::Build { build, contained }, Some(pools)) = (&product, &self.gpu) {
            let pool = if *contained { &pools.shared } else { &pools.single_use };
            product = self.call(pool, &Task::Execute { build: build.clone(), cached }, caller).await?;
        }
        match product {
            Product::Answer(answer) => Ok(answer),
            Product::Build { .. } => Err(Setback::Refused(Refusal::failed("the run", "a worker gave no answer"))),
        }
    }

    /// Gives the product, and whether another job made it. Identical jobs in flight wait for one compile.
    async fn compile(&self, task: &Task, caller: &Caller) -> Result<(Product, bool), Setback> {
        // Nodes that share a cache may differ in any of these.
        let maker = (env!("CARGO_PKG_VERSION"), &self.equipment.nvrtc, self.equipment.raw_text, &self.limits);
        let key = digest(&protocol::encode(&(maker, task)));
        let mut cached = true;
        let make = async {
            if let Some(shared) = &self.shared_cache
                && let Some(product) = shared.get(&key).await
            {
                return Ok(product);
            }
            cached = false;
            let product = self.call(&self.compilers, task, caller).await?;
            if let Some(shared) = &self.shared_cache {
                shared.put(&key, &product).await;
            }
            Ok(product)
        };
        let product = self.cache.try_get_with_by_ref(&key, make).await.map_err(Arc::unwrap_or_clone)?;
        if cached { &self.metrics.cache_hits } else { &self.metrics.compiles }.inc();
        Ok((product, cached))
    }

    async fn call(&self, pool: &Pool, task: &Task, caller: &Caller) -> Result<Product, Setback> {
        let Limits { compile_seconds, run_seconds, queue_seconds, worker_memory_bytes, .. } = self.limits;
        let (work, seconds) = match task {
            Task::Ptx(_) | Task::Build { .. } => ("compile", compile_seconds),
            Task::Interpret(_) | Task::Execute { .. } => ("run", run_seconds),
        };
        pool.call(caller, task, seconds).await.map(|reply| reply.product).map_err(|failure| match failure {
            Failure::Busy => Setback::Refused(Refusal::waited_too_long(queue_seconds)),
            Failure::Down(cause) => Setback::Refused(Refusal::failed("starting a worker", cause)),
            Failure::Deadline => {
                Setback::Failed(format!("the {work} was stopped at this server's limit of {seconds} s"))
            }
            Failure::Died(status) => Setback::Failed(format!(
                "the worker ended during the {work}{}: it crashed, was killed, or needed more than {} MiB",
                status.map(|status| format!(" ({status})")).unwrap_or_default(),
                worker_memory_bytes >> 20,
            )),
        })
    }
}
