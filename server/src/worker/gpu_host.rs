//! The worker that holds a CUDA context and runs builds in it.

use serde::{Deserialize, Serialize};
use slangpad_compiler::{File, Sources};
use slangpad_cuda::Gpu;

use super::protocol::{self, Ready, Reply, Task};
use super::{conclude, confine};
use crate::toolchain::Build;
use crate::{Limits, RunAnswer};

/// A context keeps the local memory that its greediest kernel needed, for every thread that the GPU can hold.
const KEPT_LOCAL_BYTES: u32 = 4 << 10;

/// What a compile worker makes for this one.
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub build: Build,
    pub files: Vec<File>,
    pub raw: bool,
}

pub(super) struct GpuHost {
    gpu: Gpu,
    single_use: bool,
    limits: Limits,
}

impl GpuHost {
    pub fn start(single_use: bool, limits: Limits) -> Result<(Self, Ready), String> {
        let gpu = Gpu::open().map_err(|error| error.to_string())?;
        let unconfined = confine::gpu_host().err().map(|error| error.to_string());
        let ready = Ready { unconfined, device: Some(gpu.device().clone()) };
        Ok((Self { gpu, single_use, limits }, ready))
    }

    pub fn perform(&self, task: Task) -> Option<Reply> {
        let Task::Execute { build, cached } = task else { return None };
        let Launch { build, files, raw } = protocol::decode(&build).ok()?;
        let answer = RunAnswer { cached, ..build.run(&self.gpu, &Sources::of(&files), self.limits.local_bytes) };
        let is_bloated = answer.kernels.iter().any(|kernel| kernel.local_bytes > KEPT_LOCAL_BYTES);
        let spent = self.single_use || !answer.completed || is_bloated;
        Some(Reply { product: conclude(answer, raw), spent })
    }
}
