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
        let (size, limit) =
            (repack.device_size(planned.size as usize).next_multiple_of(4), gpu.device.limits().max_buffer_size);
        if size > limit {
            return Err(Error::Refused(format!("`{name}` takes {size} bytes, and this device's limit is {limit}")));
        }
        let role = if usage == Usage::Uniform {
            BufferUsages::UNIFORM
        } else {
            BufferUsages::STORAGE | BufferUsages::INDIRECT
        };
        let usage = role | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let on_device = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(name),
            size,
            usage,
            mapped_at_creation: false,
        });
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
        let size = self.on_device.size();
        let packed =
            gpu.download(size, |commands, to| commands.copy_buffer_to_buffer(&self.on_device, 0, to, 0, size)).await?;
        let mut bytes = self.bytes.clone();
        self.repack.to_host(&packed, &mut bytes);
        Ok(bytes)
    }
}
