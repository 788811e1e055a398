//! Loaded code: its globals, its kernels, and launching them.

use std::ffi::{CStr, CString, c_int};
use std::ptr;

use slangpad_launch::Argument;

use super::{DriverError, Gpu, Region, sys};
use crate::nvrtc::Image;

/// The most that CUDA passes to a kernel.
const ARGUMENT_BYTES: usize = 32 << 10;
const WARP_THREADS: u32 = 32;

pub(crate) struct Module<'a> {
    gpu: &'a Gpu,
    handle: sys::Handle,
}

impl<'a> Module<'a> {
    pub fn load(gpu: &'a Gpu, image: &Image) -> Result<Self, DriverError> {
        if image.0.is_empty() {
            return Err(DriverError::Invalid("the program was not compiled for a GPU".into()));
        }
        // SAFETY: an image is a whole cubin or NUL-terminated PTX, as NVRTC gave it.
        let handle = gpu.driver.get(|out| unsafe { (gpu.driver.cuModuleLoadData)(out, image.0.as_ptr()) })?;
        Ok(Self { gpu, handle })
    }

    /// A `__device__` or `__constant__` variable, if the module has it.
    pub fn global(&self, name: &CStr) -> Result<Option<Region<'_>>, DriverError> {
        let (driver, mut address, mut size) = (&self.gpu.driver, 0, 0);
        // SAFETY: the module is live, and the call writes one address and one size.
        match unsafe { (driver.cuModuleGetGlobal_v2)(&mut address, &mut size, self.handle, name.as_ptr()) } {
            sys::ERROR_NOT_FOUND => Ok(None),
            status => driver.check(status).map(|()| Some(Region { gpu: self.gpu, address, size })),
        }
    }

    pub fn function(&self, name: &str) -> Result<Function<'_>, DriverError> {
        let (driver, name) = (&self.gpu.driver, CString::new(name).unwrap_or_default());
        // SAFETY: the module is live, and the call writes one handle.
        let handle = driver.get(|out| unsafe { (driver.cuModuleGetFunction)(out, self.handle, name.as_ptr()) })?;
        // SAFETY: the function is live, and the call writes one integer.
        let attribute = |which: c_int| driver.get(|out| unsafe { (driver.cuFuncGetAttribute)(out, which, handle) });
        Ok(Function {
            gpu: self.gpu,
            handle,
            registers: attribute(sys::FUNCTION_NUM_REGS)?,
            shared_bytes: attribute(sys::FUNCTION_SHARED_SIZE_BYTES)?,
            local_bytes: attribute(sys::FUNCTION_LOCAL_SIZE_BYTES)?,
            max_threads: attribute(sys::FUNCTION_MAX_THREADS_PER_BLOCK)?,
        })
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: the module is live, and no function or region borrows it any more.
        unsafe { (self.gpu.driver.cuModuleUnload)(self.handle) };
    }
}

pub(crate) struct Function<'a> {
    gpu: &'a Gpu,
    handle: sys::Handle,
    pub registers: u32,
    pub shared_bytes: u32,
    pub local_bytes: u32,
    /// The largest group that its registers allow.
    pub max_threads: u32,
}

impl Function<'_> {
    /// The share of a multiprocessor's warps that groups of this many threads can fill.
    pub fn occupancy(&self, threads: u32) -> Result<f64, DriverError> {
        let driver = &self.gpu.driver;
        // SAFETY: the function is live, and the call writes one integer.
        let groups = driver
            .get(|out| unsafe { (driver.cuOccupancyMaxActiveBlocksPerMultiprocessor)(out, self.handle, threads, 0) })?;
        let resident = groups * threads.next_multiple_of(WARP_THREADS);
        Ok(f64::from(resident) / f64::from(self.gpu.device.threads_per_multiprocessor))
    }

    /// Runs it to the end, and gives the milliseconds between events on either side.
    pub fn launch(
        &self,
        [groups_x, groups_y, groups_z]: [u32; 3],
        [x, y, z]: [u32; 3],
        parameters: &[u8],
        arguments: &[Argument],
    ) -> Result<f64, DriverError> {
        // The driver takes each argument's size from the kernel, so leave room for any size after every offset.
        let padded = [parameters, &[0; ARGUMENT_BYTES]].concat();
        let pointer = |argument: &Argument| padded[parameters.len().min(argument.offset as usize)..].as_ptr();
        let pointers: Vec<*const u8> = arguments.iter().map(pointer).collect();
        let pointers = if pointers.is_empty() { ptr::null() } else { pointers.as_ptr() };
        let (driver, [start, end]) = (&self.gpu.driver, self.gpu.events);
        // SAFETY: the handles are live. The plan and the kernel come from one translation, so there is a pointer
        // for each argument, and the driver has copied them when the launch returns.
        unsafe {
            driver.check((driver.cuEventRecord)(start, 0))?;
            let launch = driver.cuLaunchKernel;
            driver.check(launch(self.handle, groups_x, groups_y, groups_z, x, y, z, 0, 0, pointers, ptr::null()))?;
            driver.check((driver.cuEventRecord)(end, 0))?;
            driver.check((driver.cuEventSynchronize)(end))?;
            driver.get(|out| (driver.cuEventElapsedTime)(out, start, end)).map(f64::from)
        }
    }
}
