//! The bind groups of a pipeline. They hold only what its shaders use: WebGPU allows few bindings, and refuses an
//! indirect dispatch from a buffer that the kernel could write.

use crate::Error;
use crate::gpu::Gpu;

/// One resource at one binding.
pub(crate) struct Entry<'a> {
    pub(crate) group: u32,
    pub(crate) layout: wgpu::BindGroupLayoutEntry,
    pub(crate) resource: wgpu::BindingResource<'a>,
}

pub(crate) struct BindGroups {
    pub(crate) layout: wgpu::PipelineLayout,
    groups: Vec<wgpu::BindGroup>,
}

impl BindGroups {
    pub(crate) fn new(gpu: &Gpu, name: &str, entries: &[Entry]) -> Result<BindGroups, Error> {
        let (device, label) = (&gpu.device, Some(name));
        let count = entries.iter().map(|entry| entry.group.saturating_add(1)).max().unwrap_or(0);
        Error::unless_within(
            &format!("`{name}`"),
            count.into(),
            "bind groups",
            device.limits().max_bind_groups.into(),
        )?;
        let group = |group| {
            let members = entries.iter().filter(|entry| entry.group == group);
            let (types, resources): (Vec<_>, Vec<_>) = members
                .map(|it| {
                    (it.layout, wgpu::BindGroupEntry { binding: it.layout.binding, resource: it.resource.clone() })
                })
                .unzip();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &types });
            let group = wgpu::BindGroupDescriptor { label, layout: &layout, entries: &resources };
            (device.create_bind_group(&group), layout)
        };
        let (groups, layouts): (Vec<_>, Vec<_>) = (0..count).map(group).unzip();
        let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 };
        Ok(BindGroups { layout: device.create_pipeline_layout(&layout), groups })
    }

    pub(crate) fn numbered(&self) -> impl Iterator<Item = (u32, &wgpu::BindGroup)> {
        (0..).zip(&self.groups)
    }
}
