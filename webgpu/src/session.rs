//! A program on a device of its own, from frame to frame.

use std::collections::HashMap;

use slangpad_launch::printf::Printed;
use slangpad_launch::webgpu::{Binding, Bindings, Bound, Usage};
use slangpad_launch::{Backend, Frame, Groups, Plan, ResourceId, RunResult};

use crate::Error;
use crate::buffer::Buffer;
use crate::gpu::Gpu;
use crate::kernel::{Entry, Kernel};
use crate::texture::{self, Texture};

pub struct Session {
    gpu: Gpu,
    plan: Plan,
    bindings: Bindings,
    buffers: HashMap<ResourceId, Buffer>,
    textures: HashMap<ResourceId, Texture>,
    kernels: Vec<Kernel>,
    printed: Printed,
}

impl Session {
    /// Opens the best device, creates the plan's resources on it, and compiles `code`.
    pub async fn new(code: &str, plan: Plan, bindings: Bindings) -> Result<Session, Error> {
        let source = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(code.into()) };
        Session::with_module(|device| device.create_shader_module(source), plan, bindings).await
    }

    /// Like [`new`](Self::new), for a shader that is not WGSL.
    pub async fn with_module(
        load: impl FnOnce(&wgpu::Device) -> wgpu::ShaderModule,
        plan: Plan,
        bindings: Bindings,
    ) -> Result<Session, Error> {
        plan.ready().map_err(Error::Refused)?;
        let gpu = Gpu::open().await?;
        let (buffers, textures, kernels, printed) = Default::default();
        let mut session = Session { gpu: gpu.clone(), plan, bindings, buffers, textures, kernels, printed };
        let module = gpu.compile(load).await?;
        gpu.checked(|| session.create_resources()).await?;
        session.kernels = gpu.checked(|| session.create_kernels(&module)).await?;
        Ok(session)
    }

    fn create_resources(&mut self) -> Result<(), Error> {
        let (gpu, plan) = (&self.gpu, &self.plan);
        let name = |id: ResourceId| plan.resources[id.index()].name.as_str();
        for binding in &self.bindings.list {
            match binding.bound {
                Bound::Buffer { id, usage, ref repack } if let Some(planned) = plan.buffer(id) => {
                    self.buffers.insert(id, Buffer::new(gpu, name(id), planned, usage, repack.clone())?);
                }
                Bound::Texture { id, usage } if let Some(planned) = plan.texture(id) => {
                    self.textures.insert(id, Texture::new(gpu, name(id), planned, usage)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn create_kernels(&self, module: &wgpu::ShaderModule) -> Result<Vec<Kernel>, Error> {
        let sampler = |binding: &Binding| match binding.bound {
            Bound::Sampler(planned) => Some(texture::sampler(&self.gpu, planned)),
            _ => None,
        };
        let samplers: Vec<_> = self.bindings.list.iter().map(sampler).collect();
        let kernel = |(index, planned): (usize, &slangpad_launch::Kernel)| {
            let used = self.bindings.list.iter().zip(&samplers).filter(|(binding, _)| binding.kernels.contains(&index));
            let entries: Vec<_> = used.filter_map(|(binding, sampler)| self.entry(binding, sampler.as_ref())).collect();
            Kernel::new(&self.gpu, module, &planned.name, &entries)
        };
        self.plan.kernels.iter().enumerate().map(kernel).collect()
    }

    fn entry<'a>(&'a self, binding: &Binding, sampler: Option<&'a wgpu::Sampler>) -> Option<Entry<'a>> {
        let (ty, resource) = match binding.bound {
            Bound::Buffer { id, usage, .. } => {
                let ty = match usage {
                    Usage::Uniform => wgpu::BufferBindingType::Uniform,
                    _ => wgpu::BufferBindingType::Storage { read_only: usage == Usage::Read },
                };
                let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
                (ty, self.buffers.get(&id)?.on_device.as_entire_binding())
            }
            Bound::Texture { id, .. } => {
                let texture = self.textures.get(&id)?;
                (texture.binding_type, wgpu::BindingResource::TextureView(&texture.view))
            }
            Bound::Sampler(_) => (
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                wgpu::BindingResource::Sampler(sampler?),
            ),
        };
        Some(Entry { group: binding.group, binding: binding.index, ty, resource })
    }

    /// Runs one frame to its end.
    pub async fn run(&mut self, frame: &Frame) -> Result<(), Error> {
        let gpu = self.gpu.clone();
        gpu.checked(|| self.dispatch(frame)).await?;
        gpu.finish().await?;
        if let Some(printing) = &self.bindings.printing {
            let buffer = self.buffer(printing.buffer)?;
            let records = buffer.read(&gpu).await?;
            gpu.submit(|commands| commands.clear_buffer(&buffer.on_device, 0, None));
            printing.format(&records, &mut self.printed);
        }
        Ok(())
    }

    fn dispatch(&mut self, frame: &Frame) -> Result<(), Error> {
        for write in self.plan.writes(frame) {
            if let Some(buffer) = self.buffers.get_mut(&write.buffer) {
                buffer.write(&self.gpu, write.offset as usize, &write.bytes);
            }
        }
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        for dispatch in self.plan.dispatches_in(frame) {
            let mut pass = commands.begin_compute_pass(&Default::default());
            self.kernels[dispatch.kernel].bind(&mut pass);
            match dispatch.groups {
                Groups::Direct([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                Groups::Indirect { buffer, offset } => {
                    let Buffer { on_device, repack, .. } = self.buffer(buffer)?;
                    pass.dispatch_workgroups_indirect(on_device, repack.device_offset(offset as usize) as u64);
                }
            }
        }
        self.gpu.queue.submit([commands.finish()]);
        Ok(())
    }

    fn buffer(&self, id: ResourceId) -> Result<&Buffer, Error> {
        self.buffers
            .get(&id)
            .ok_or_else(|| Error::Refused(format!("`{}` has no binding", self.plan.resources[id.index()].name)))
    }

    /// The outputs and the picture as they are now, and all that has been printed.
    pub async fn result(&self) -> Result<RunResult, Error> {
        let mut contents = HashMap::new();
        for id in self.plan.outputs.iter().map(|output| output.buffer).chain(self.plan.image) {
            let bytes = match self.textures.get(&id) {
                Some(texture) => texture.read(&self.gpu).await?,
                None => self.buffer(id)?.read(&self.gpu).await?,
            };
            contents.insert(id, bytes);
        }
        RunResult::collect(Backend::WebGpu, &self.plan, self.printed.clone(), |id| {
            contents.get(&id).cloned().ok_or(Error::Lost)
        })
    }
}

/// A browser would otherwise keep the device's memory until its garbage is collected.
impl Drop for Session {
    fn drop(&mut self) {
        self.gpu.device.destroy();
    }
}
