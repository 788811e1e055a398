//! Everything on the device that shaders bind.

use std::collections::HashMap;

use slangpad_launch::webgpu::{Binding, Bound, Usage};
use slangpad_launch::{Plan, ResourceId};
use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages};

use crate::Error;
use crate::buffer::Buffer;
use crate::gpu::Gpu;
use crate::groups::Entry;
use crate::texture::{self, Texture};

#[derive(Default)]
pub(crate) struct Resources {
    pub(crate) buffers: HashMap<ResourceId, Buffer>,
    pub(crate) textures: HashMap<ResourceId, Texture>,
    /// Each with its sampler, if it is for one.
    bindings: Vec<(Binding, Option<wgpu::Sampler>)>,
}

impl Resources {
    pub(crate) fn new(gpu: &Gpu, plan: &Plan, bindings: Vec<Binding>) -> Result<Resources, Error> {
        let name = |id: ResourceId| plan.resources[id.index()].name.as_str();
        let mut all = Resources::default();
        for binding in bindings {
            let mut sampler = None;
            match binding.bound {
                Bound::Buffer { id, usage, ref repack } if let Some(planned) = plan.buffer(id) => {
                    match all.buffers.get(&id) {
                        None => _ = all.buffers.insert(id, Buffer::new(gpu, name(id), planned, usage, repack.clone())?),
                        Some(shared) if shared.repack == *repack => {}
                        Some(_) => return Err(Error::Refused(format!("a view of `{}` has another layout", name(id)))),
                    }
                }
                Bound::Texture { id, usage } if let Some(planned) = plan.texture(id) => {
                    all.textures.insert(id, Texture::new(gpu, name(id), planned, usage)?);
                }
                Bound::Sampler(planned) => sampler = Some(texture::sampler(gpu, planned)),
                _ => {}
            }
            all.bindings.push((binding, sampler));
        }
        Ok(all)
    }

    pub(crate) fn buffer(&self, plan: &Plan, id: ResourceId) -> Result<&Buffer, Error> {
        let unbound = || Error::Refused(format!("`{}` has no binding", plan.resources[id.index()].name));
        self.buffers.get(&id).ok_or_else(unbound)
    }

    /// What the shaders of one pipeline use. Each is an index into [`Plan::kernels`], with its stage.
    pub(crate) fn entries(&self, shaders: &[(usize, ShaderStages)]) -> Vec<Entry<'_>> {
        let used = self.bindings.iter().filter_map(|(binding, sampler)| {
            let users = shaders.iter().filter(|(shader, _)| binding.kernels.contains(shader));
            let visibility = users.map(|&(_, stage)| stage).reduce(ShaderStages::union)?;
            let (ty, resource) = self.bound(&binding.bound, sampler.as_ref())?;
            let layout = wgpu::BindGroupLayoutEntry { binding: binding.index, visibility, ty, count: None };
            Some(Entry { group: binding.group, layout, resource })
        });
        used.collect()
    }

    fn bound<'a>(
        &'a self,
        bound: &Bound,
        sampler: Option<&'a wgpu::Sampler>,
    ) -> Option<(BindingType, BindingResource<'a>)> {
        Some(match *bound {
            Bound::Buffer { id, usage, .. } => {
                let ty = match usage {
                    Usage::Uniform => BufferBindingType::Uniform,
                    _ => BufferBindingType::Storage { read_only: usage == Usage::Read },
                };
                let ty = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
                (ty, self.buffers.get(&id)?.on_device.as_entire_binding())
            }
            Bound::Texture { id, .. } => {
                let texture = self.textures.get(&id)?;
                (texture.binding_type, BindingResource::TextureView(&texture.view))
            }
            Bound::Sampler(_) => {
                (BindingType::Sampler(wgpu::SamplerBindingType::Filtering), BindingResource::Sampler(sampler?))
            }
        })
    }
}
