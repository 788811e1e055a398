//! A device, with its errors as results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_channel::oneshot;
use wgpu::{BufferUsages, ErrorFilter, Features};

use crate::Error;

/// What our WGSL may need. Each is asked for if the adapter has it.
const FEATURES: Features = Features::SHADER_F16
    .union(Features::SUBGROUP)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::SHADER_F64)
    .union(Features::SHADER_INT64)
    .union(Features::PASSTHROUGH_SHADERS)
    .union(Features::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

/// How long a native run waits for the device. A browser has its own watchdog.
const DEADLINE: std::time::Duration = std::time::Duration::from_secs(60);

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// A lost device reports no errors, and says that all its work is done.
    is_lost: Arc<AtomicBool>,
}

impl Gpu {
    pub(crate) async fn open() -> Result<Gpu, Error> {
        let missing = |error: &dyn std::error::Error| Error::NoDevice(error.to_string());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = wgpu::Instance::default().request_adapter(&options).await.map_err(|error| missing(&error))?;
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&wanted).await.map_err(|error| missing(&error))?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_lost);
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Gpu { device, queue, is_lost })
    }

    /// A buffer of zeros that can be copied to.
    pub(crate) fn buffer(&self, name: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: Some(name), size, usage, mapped_at_creation: false })
    }

    /// Runs `action`, and gives the first error that WebGPU has with what it did.
    pub(crate) async fn checked<T>(&self, action: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let filters = [ErrorFilter::Validation, ErrorFilter::OutOfMemory, ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let mut result = action();
        for error in scopes.into_iter().rev().map(|scope| scope.pop()).collect::<Vec<_>>() {
            if let Some(error) = error.await {
                result = result.and(Err(Error::Refused(error.to_string().trim_end().to_owned())));
            }
        }
        self.alive().and(result)
    }

    fn alive(&self) -> Result<(), Error> {
        if self.is_lost.load(Ordering::Relaxed) { Err(Error::Lost) } else { Ok(()) }
    }

    /// A native device gives the reason for refusing a shader only when it is asked.
    pub(crate) async fn compile(
        &self,
        load: impl FnOnce(&wgpu::Device) -> wgpu::ShaderModule,
    ) -> Result<wgpu::ShaderModule, Error> {
        let mut created = None;
        let loaded = self.checked(|| Ok(created.insert(load(&self.device)).clone())).await;
        if let (Err(_), Some(module)) = (&loaded, created) {
            let mut messages = module.get_compilation_info().await.messages.into_iter();
            if let Some(error) = messages.find(|it| it.message_type == wgpu::CompilationMessageType::Error) {
                return Err(Error::Refused(error.message.trim().to_owned()));
            }
        }
        loaded
    }

    pub(crate) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut commands = self.device.create_command_encoder(&Default::default());
        record(&mut commands);
        self.queue.submit([commands.finish()]);
    }

    /// Waits for all that has been submitted.
    pub(crate) async fn finish(&self) -> Result<(), Error> {
        let (sender, done) = oneshot::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.wait(done).await.and_then(|()| self.alive())
    }

    pub(crate) async fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, Error> {
        let size = buffer.size();
        self.download(size, |commands, to| commands.copy_buffer_to_buffer(buffer, 0, to, 0, size)).await
    }

    /// The `size` bytes that `copy` puts into the buffer that it is given.
    pub(crate) async fn download(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, Error> {
        let (sender, mapped) = oneshot::channel();
        let start = || {
            let staging = self.buffer("the download", size, BufferUsages::MAP_READ);
            self.submit(|commands| copy(commands, &staging));
            staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
            Ok(staging)
        };
        let staging = self.checked(start).await?;
        self.wait(mapped).await?.map_err(|_| Error::Lost)?;
        let bytes = staging.get_mapped_range(..).map_err(|_| Error::Lost)?.to_vec();
        staging.destroy();
        Ok(bytes)
    }

    async fn wait<T>(&self, answer: oneshot::Receiver<T>) -> Result<T, Error> {
        match self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(DEADLINE) }) {
            // A browser cannot block, and needs no polling.
            Ok(_) | Err(wgpu::PollError::CantWait) => answer.await.map_err(|_| Error::Lost),
            Err(_) => Err(Error::Lost),
        }
    }
}

/// A browser would otherwise keep the device's memory until its garbage is collected.
impl Drop for Gpu {
    fn drop(&mut self) {
        self.device.destroy();
    }
}
