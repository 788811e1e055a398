//! Executes a launch plan on a GPU. Every byte that a kernel is given is initialised, and all is freed afterwards.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use slangpad_launch::{Backend, BufferRole, Frame, Groups, Kernel, Plan, ResourceId, ResourceKind, RunResult};

use crate::driver::{Allocation, DeviceTexture, Function, Module, Region};
use crate::nvrtc::Image;
use crate::{DriverError, Gpu, OutOfBounds, support};

/// Threads along the z axis of a group, on every GPU.
const GROUP_DEPTH: u32 = 64;

#[derive(Debug, thiserror::Error)]
pub enum ExecutionError {
    #[error("the GPU could not set up the run: {0}")]
    Driver(#[from] DriverError),
    #[error("`{kernel}` failed on the GPU: {cause}")]
    Fault { kernel: String, cause: DriverError },
    #[error("{0}")]
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Execution {
    pub result: RunResult,
    pub kernels: Vec<KernelReport>,
    /// The first failed bounds check. Nothing was dispatched after the kernel that it failed in.
    pub out_of_bounds: Option<OutOfBounds>,
}

/// What a kernel took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KernelReport {
    pub name: String,
    /// By GPU events, over all its dispatches.
    pub milliseconds: f64,
    /// For each thread.
    pub registers: u32,
    /// For each group.
    pub shared_bytes: u32,
    /// For each thread.
    pub local_bytes: u32,
    /// The share of a multiprocessor's warps that it can fill, in 0..1.
    pub occupancy: f64,
}

impl Gpu {
    /// Runs the frames up to `frame`. A kernel that needs more than `local_limit` bytes for each thread is refused,
    /// because the driver reserves that much for every thread that the GPU can hold.
    pub fn execute(
        &self,
        image: &Image,
        plan: &Plan,
        frame: &Frame,
        local_limit: u32,
    ) -> Result<Execution, ExecutionError> {
        let started = Instant::now();
        let module = Module::load(self, image)?;
        let kernels = plan.kernels.iter().map(|kernel| LoadedKernel::new(&module, kernel, local_limit));
        let mut kernels = kernels.collect::<Result<Vec<_>, _>>()?;
        let mut resources = Resources::new(self, plan)?;
        let upload = milliseconds_since(started);

        let globals = module.global(c"SLANG_globalParams")?;
        let mut out_of_bounds = None;
        'frames: for frame in frame.lead_up() {
            for write in plan.writes(&frame) {
                resources.write(write.buffer, write.offset as usize, &write.bytes)?;
            }
            if let Some(region) = globals {
                region.write(0, resources.parameters(plan.globals))?;
            }
            for dispatch in plan.dispatches_in(&frame) {
                let Some(kernel) = kernels.get_mut(dispatch.kernel) else { continue };
                kernel.dispatch(dispatch.groups, &resources)?;
                out_of_bounds = OutOfBounds::read(&module)?;
                if out_of_bounds.is_some() {
                    break 'frames;
                }
            }
        }

        let started = Instant::now();
        let mut result = RunResult::collect(Backend::Cuda, plan, support::printed(&module)?, |id| resources.read(id))?;
        let kernels: Vec<KernelReport> = kernels.into_iter().map(|kernel| kernel.report).collect();
        result.timings.upload = Some(upload);
        result.timings.kernel = Some(kernels.iter().map(|kernel| kernel.milliseconds).sum());
        result.timings.download = Some(milliseconds_since(started));
        Ok(Execution { result, kernels, out_of_bounds })
    }
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

struct LoadedKernel<'a> {
    kernel: &'a Kernel,
    function: Function<'a>,
    report: KernelReport,
}

impl<'a> LoadedKernel<'a> {
    fn new(module: &'a Module<'_>, kernel: &'a Kernel, local_limit: u32) -> Result<Self, ExecutionError> {
        let name = kernel.name.clone();
        let function = module.function(&name)?;
        let Function { registers, shared_bytes, local_bytes, max_threads, .. } = function;
        let (threads, depth) = (kernel.group_size.into_iter().fold(1, u32::saturating_mul), kernel.group_size[2]);
        if depth > GROUP_DEPTH {
            return Err(ExecutionError::Refused(format!(
                "`{name}` has groups that are {depth} threads deep; CUDA's limit is {GROUP_DEPTH}"
            )));
        }
        if local_bytes > local_limit {
            return Err(ExecutionError::Refused(format!(
                "`{name}` needs {local_bytes} bytes of local memory for each thread; the limit is {local_limit}"
            )));
        }
        if threads > max_threads {
            return Err(ExecutionError::Refused(format!(
                "`{name}` uses {registers} registers, so a group holds at most {max_threads} threads, not {threads}"
            )));
        }
        let occupancy = function.occupancy(threads)?;
        let report = KernelReport { name, milliseconds: 0.0, registers, shared_bytes, local_bytes, occupancy };
        Ok(Self { kernel, function, report })
    }

    fn dispatch(&mut self, groups: Groups, resources: &Resources<'_>) -> Result<(), ExecutionError> {
        let groups = match groups {
            Groups::Direct(counts) => counts,
            Groups::Indirect { buffer, offset } => {
                let counts = resources.region(buffer).map(|it| it.read(offset as usize, size_of::<[u32; 3]>()));
                Groups::read(&counts.transpose()?.unwrap_or_default()).map_err(ExecutionError::Refused)?
            }
        };
        if !groups.contains(&0) {
            let Kernel { name, group_size, parameters, arguments } = self.kernel;
            let launched = self.function.launch(groups, *group_size, resources.parameters(*parameters), arguments);
            self.report.milliseconds +=
                launched.map_err(|cause| ExecutionError::Fault { kernel: name.clone(), cause })?;
        }
        Ok(())
    }
}

enum Resource<'a> {
    Device(Allocation<'a>),
    /// Parameters, which are passed by value; and samplers, which are nothing on CUDA.
    Host(Vec<u8>),
    Texture(DeviceTexture<'a>),
}

/// One for each of a plan's resources.
struct Resources<'a>(Vec<Resource<'a>>);

impl<'a> Resources<'a> {
    fn new(gpu: &'a Gpu, plan: &'a Plan) -> Result<Self, DriverError> {
        let create = |resource: &'a slangpad_launch::Resource| match &resource.kind {
            ResourceKind::Buffer(buffer) if buffer.role != BufferRole::Parameters => {
                Allocation::new(gpu, buffer.size as usize).map(Resource::Device)
            }
            ResourceKind::Texture(texture) => DeviceTexture::new(gpu, texture).map(Resource::Texture),
            _ => Ok(Resource::Host(Vec::new())),
        };
        let mut resources = plan.resources.iter().map(create).collect::<Result<Vec<_>, _>>()?;
        let addresses: Vec<u64> = resources.iter().map(Resource::address).collect();
        let address = |id: ResourceId| addresses.get(id.index()).copied().unwrap_or(0);
        for (resource, planned) in resources.iter_mut().zip(&plan.resources) {
            let ResourceKind::Buffer(buffer) = &planned.kind else { continue };
            match resource {
                Resource::Device(memory) if buffer.is_zero() => memory.region().clear()?,
                Resource::Device(memory) => memory.region().write(0, &buffer.initial_bytes(address))?,
                _ => *resource = Resource::Host(buffer.initial_bytes(address)),
            }
        }
        Ok(Self(resources))
    }

    fn region(&self, id: ResourceId) -> Option<Region<'_>> {
        match self.0.get(id.index())? {
            Resource::Device(memory) => Some(memory.region()),
            _ => None,
        }
    }

    fn parameters(&self, id: Option<ResourceId>) -> &[u8] {
        match id.and_then(|id| self.0.get(id.index())) {
            Some(Resource::Host(bytes)) => bytes,
            _ => &[],
        }
    }

    fn write(&mut self, id: ResourceId, offset: usize, bytes: &[u8]) -> Result<(), DriverError> {
        match self.0.get_mut(id.index()) {
            Some(Resource::Device(memory)) => memory.region().write(offset, bytes)?,
            Some(Resource::Host(host)) => host.iter_mut().skip(offset).zip(bytes).for_each(|(to, from)| *to = *from),
            _ => {}
        }
        Ok(())
    }

    fn read(&self, id: ResourceId) -> Result<Vec<u8>, DriverError> {
        match self.0.get(id.index()) {
            Some(Resource::Device(memory)) => memory.region().read(0, usize::MAX),
            Some(Resource::Texture(texture)) => texture.read(),
            _ => Ok(self.parameters(Some(id)).to_vec()),
        }
    }
}

impl Resource<'_> {
    fn address(&self) -> u64 {
        match self {
            Self::Device(memory) => memory.region().address(),
            Self::Texture(texture) => texture.handle(),
            Self::Host(_) => 0,
        }
    }
}
