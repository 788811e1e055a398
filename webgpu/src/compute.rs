//! The dispatches of a frame.

use std::collections::HashMap;

use slangpad_launch::{Frame, Groups, Plan};
use wgpu::BufferUsages;

use crate::Error;
use crate::gpu::Gpu;
use crate::groups::BindGroups;
use crate::resources::Resources;

/// The three `uint`s of an indirect dispatch.
const COUNTS_BYTES: u64 = 12;

pub(crate) struct Kernels {
    /// By index into [`Plan::kernels`].
    pipelines: HashMap<usize, (wgpu::ComputePipeline, BindGroups)>,
    /// The counts of each dispatch in the last frame, if any is indirect. WebGPU skips one that is over its limit
    /// without a word, so they are read back.
    counts: Option<wgpu::Buffer>,
}

impl Kernels {
    pub(crate) fn new(
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        plan: &Plan,
        resources: &Resources,
    ) -> Result<Kernels, Error> {
        let mut kernels = Kernels { pipelines: HashMap::new(), counts: None };
        for dispatch in &plan.dispatches {
            let name = &plan.kernels[dispatch.kernel].name;
            match dispatch.groups {
                Groups::Direct(counts) => check_counts(gpu, name, counts)?,
                Groups::Indirect { .. } => {
                    let size = COUNTS_BYTES * plan.dispatches.len() as u64;
                    kernels.counts.get_or_insert_with(|| gpu.buffer("counts", size, BufferUsages::COPY_SRC));
                }
            }
            if kernels.pipelines.contains_key(&dispatch.kernel) {
                continue;
            }
            let groups =
                BindGroups::new(gpu, name, &resources.entries(&[(dispatch.kernel, wgpu::ShaderStages::COMPUTE)]))?;
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&groups.layout),
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            });
            kernels.pipelines.insert(dispatch.kernel, (pipeline, groups));
        }
        Ok(kernels)
    }

    pub(crate) fn record(
        &self,
        commands: &mut wgpu::CommandEncoder,
        plan: &Plan,
        resources: &Resources,
        frame: &Frame,
    ) -> Result<(), Error> {
        self.counts.iter().for_each(|counts| commands.clear_buffer(counts, 0, None));
        for (index, dispatch) in (0..).zip(plan.dispatches_in(frame)) {
            let (pipeline, groups) = &self.pipelines[&dispatch.kernel];
            let begin = |commands: &mut wgpu::CommandEncoder| {
                let mut pass = commands.begin_compute_pass(&Default::default()).forget_lifetime();
                pass.set_pipeline(pipeline);
                groups.numbered().for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                pass
            };
            match dispatch.groups {
                Groups::Direct([x, y, z]) => begin(commands).dispatch_workgroups(x, y, z),
                Groups::Indirect { buffer, offset } => {
                    let buffer = resources.buffer(plan, buffer)?;
                    let offset = buffer.repack.device_offset(offset as usize) as u64;
                    if let Some(counts) = &self.counts {
                        commands.copy_buffer_to_buffer(
                            &buffer.on_device,
                            offset,
                            counts,
                            index * COUNTS_BYTES,
                            COUNTS_BYTES,
                        );
                    }
                    begin(commands).dispatch_workgroups_indirect(&buffer.on_device, offset);
                }
            }
        }
        Ok(())
    }

    /// Fails if the device skipped an indirect dispatch of `frame`, which has just run.
    pub(crate) async fn check_indirect(&self, gpu: &Gpu, plan: &Plan, frame: &Frame) -> Result<(), Error> {
        let Some(counts) = &self.counts else { return Ok(()) };
        let bytes = gpu.read(counts).await?;
        plan.dispatches_in(frame).zip(bytes.chunks(COUNTS_BYTES as usize)).try_for_each(|(dispatch, counts)| {
            check_counts(gpu, &plan.kernels[dispatch.kernel].name, Groups::read(counts).map_err(Error::Refused)?)
        })
    }
}

fn check_counts(gpu: &Gpu, kernel: &str, [x, y, z]: [u32; 3]) -> Result<(), Error> {
    let limit = gpu.device.limits().max_compute_workgroups_per_dimension;
    Error::unless_within(&format!("`{kernel}`"), x.max(y).max(z).into(), "thread groups along an axis", limit.into())
}
