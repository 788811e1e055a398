//! A plan's buffer on the device, beside a copy in the plan's layout.

use slangpad_launch::webgpu::{Repack, Usage};
use wgpu::BufferUsages;

use crate::Error;
use crate::gpu::Gpu;

pub(crate) struct Buffer {
    pub(crate) on_device: wgpu::Buffer,
    pub(crate) repack: Repack,
    bytes: Vec<u8>,
}

impl Buffer {
    pub(crate) fn new(
        gpu: &Gpu,
        name: &str,
        planned: &slangpad_launch::Buffer,
        usage: Usage,
        repack: Repack,
    ) -> Result<Buffer, Error> {
        let limits = gpu.device.limits();
        let (role, limit) = match usage {
            Usage::Uniform => (BufferUsages::UNIFORM, limits.max_uniform_buffer_binding_size),
            _ => (BufferUsages::STORAGE | BufferUsages::INDIRECT, limits.max_storage_buffer_binding_size),
        };
        let size = repack.device_size(planned.size as usize).next_multiple_of(4);
        Error::unless_within(&format!("`{name}`"), size, "bytes", limit.min(limits.max_buffer_size))?;
        let on_device = gpu.buffer(name, size, role | BufferUsages::COPY_SRC);
        let buffer = Buffer { on_device, repack, bytes: planned.initial_bytes(|_| 0) };
        if !planned.is_zero() {
            buffer.upload(gpu);
        }
        Ok(buffer)
    }

    /// Changes some of a buffer that kernels only read.
    pub(crate) fn write(&mut self, gpu: &Gpu, offset: usize, bytes: &[u8]) {
        self.bytes.iter_mut().skip(offset).zip(bytes).for_each(|(to, from)| *to = *from);
        self.upload(gpu);
    }

    fn upload(&self, gpu: &Gpu) {
        let mut packed = self.repack.to_device(&self.bytes);
        packed.resize(self.on_device.size() as usize, 0);
        gpu.queue.write_buffer(&self.on_device, 0, &packed);
    }

    pub(crate) async fn read(&self, gpu: &Gpu) -> Result<Vec<u8>, Error> {
        let packed = gpu.read(&self.on_device).await?;
        let mut bytes = self.bytes.clone();
        self.repack.to_host(&packed, &mut bytes);
        Ok(bytes)
    }
}
