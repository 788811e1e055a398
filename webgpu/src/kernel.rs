//! A compute pipeline with its bind groups. It binds only what the kernel uses: WebGPU allows few bindings, and refuses
//! an indirect dispatch from a buffer that the kernel could write.

use crate::Error;
use crate::gpu::Gpu;

/// One resource at one binding.
pub(crate) struct Entry<'a> {
    pub(crate) group: u32,
    pub(crate) binding: u32,
    pub(crate) ty: wgpu::BindingType,
    pub(crate) resource: wgpu::BindingResource<'a>,
}

pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    groups: Vec<wgpu::BindGroup>,
}

impl Kernel {
    pub(crate) fn new(gpu: &Gpu, module: &wgpu::ShaderModule, name: &str, entries: &[Entry]) -> Result<Kernel, Error> {
        let (device, label) = (&gpu.device, Some(name));
        let (count, limit) = (
            entries.iter().map(|entry| entry.group.saturating_add(1)).max().unwrap_or(0),
            device.limits().max_bind_groups,
        );
        if count > limit {
            return Err(Error::Refused(format!("`{name}` needs {count} bind groups, and this device has {limit}")));
        }
        let group = |group| {
            let members = entries.iter().filter(|entry| entry.group == group);
            let (types, resources): (Vec<_>, Vec<_>) = members
                .map(|&Entry { binding, ty, ref resource, .. }| {
                    let layout = wgpu::BindGroupLayoutEntry {
                        binding,
                        visibility: wgpu::ShaderStages::COMPUTE,
                        ty,
                        count: None,
                    };
                    (layout, wgpu::BindGroupEntry { binding, resource: resource.clone() })
                })
                .unzip();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &types });
            (
                device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &layout, entries: &resources }),
                layout,
            )
        };
        let (groups, layouts): (Vec<_>, Vec<_>) = (0..count).map(group).unzip();
        let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        });
        Ok(Kernel { pipeline, groups })
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip(&self.groups) {
            pass.set_bind_group(index, group, &[]);
        }
    }
}
