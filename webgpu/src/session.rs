//! A program on a device of its own, from frame to frame.

use std::collections::HashMap;

use slangpad_launch::printf::Printed;
use slangpad_launch::webgpu::{Bindings, Printing};
use slangpad_launch::{Backend, Frame, Plan, ResourceId, RunResult};

use crate::compute::Kernels;
use crate::draw::Drawing;
use crate::gpu::Gpu;
use crate::resources::Resources;
use crate::{Error, texture};

pub struct Session {
    gpu: Gpu,
    plan: Plan,
    resources: Resources,
    kernels: Kernels,
    drawing: Option<Drawing>,
    printing: Option<Printing>,
    printed: Printed,
}

impl Session {
    /// Opens the best device, creates the plan's resources on it, and compiles `code`.
    pub async fn new(code: &str, plan: Plan, bindings: Bindings) -> Result<Session, Error> {
        // wgpu's own WGSL parser has the wave operations, but refuses the line that a browser needs for them.
        let code = if cfg!(target_family = "wasm") { code.into() } else { code.replacen("enable subgroups;", "", 1) };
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
        let module = gpu.compile(load).await?;
        let resources = gpu.checked(|| Resources::new(&gpu, &plan, bindings.list)).await?;
        let kernels = gpu.checked(|| Kernels::new(&gpu, &module, &plan, &resources)).await?;
        let drawing = gpu.checked(|| Drawing::new(&gpu, &module, &plan, &resources)).await?;
        Ok(Session { gpu, plan, resources, kernels, drawing, printing: bindings.printing, printed: Printed::default() })
    }

    /// Runs one frame to its end.
    pub async fn run(&mut self, frame: &Frame) -> Result<(), Error> {
        let Session { gpu, plan, resources, kernels, drawing, printing, printed } = self;
        let submit = || {
            for write in plan.writes(frame) {
                if let Some(buffer) = resources.buffers.get_mut(&write.buffer) {
                    buffer.write(gpu, write.offset as usize, &write.bytes);
                }
            }
            let mut commands = gpu.device.create_command_encoder(&Default::default());
            if let Some(printing) = printing {
                commands.clear_buffer(&resources.buffer(plan, printing.buffer)?.on_device, 0, None);
            }
            kernels.record(&mut commands, plan, resources, frame)?;
            drawing.iter().for_each(|drawing| drawing.record(&mut commands));
            Ok(gpu.queue.submit([commands.finish()]))
        };
        gpu.checked(submit).await?;
        gpu.finish().await?;
        kernels.check_indirect(gpu, plan, frame).await?;
        if let Some(printing) = printing {
            printing.format(&resources.buffer(plan, printing.buffer)?.read(gpu).await?, printed);
        }
        Ok(())
    }

    /// The outputs and the picture as they are now, and all that has been printed.
    pub async fn result(&self) -> Result<RunResult, Error> {
        let mut contents = HashMap::new();
        for id in self.plan.outputs.iter().map(|output| output.buffer).chain(self.plan.image) {
            contents.insert(id, self.read(id).await?);
        }
        RunResult::collect(Backend::WebGpu, &self.plan, self.printed.clone(), |id| {
            contents.get(&id).cloned().ok_or(Error::Lost)
        })
    }

    async fn read(&self, id: ResourceId) -> Result<Vec<u8>, Error> {
        let drawn = self.drawing.as_ref().filter(|_| self.plan.image == Some(id)).map(|drawing| &drawing.picture);
        match drawn.or(self.resources.textures.get(&id).map(|texture| &texture.on_device)) {
            Some(texture) => texture::read(&self.gpu, texture).await,
            None => self.resources.buffer(&self.plan, id)?.read(&self.gpu).await,
        }
    }
}
