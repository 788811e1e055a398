//! The CUDA driver behind safe calls. Each object borrows the [`Gpu`] and is released when it is dropped.
#![allow(unsafe_code)]

mod memory;
mod module;
mod sys;
mod texture;

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;
use std::ptr;

pub(crate) use memory::{Allocation, Region};
pub(crate) use module::{Function, Module};
use serde::{Deserialize, Serialize};
pub(crate) use texture::DeviceTexture;

use crate::nvrtc::Version;

#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    #[error("no NVIDIA driver is installed ({0})")]
    Load(#[from] libloading::Error),
    #[error("{description} (CUDA error {status})")]
    Status { status: i32, description: String },
    #[error("{0}")]
    Invalid(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    pub name: String,
    /// 90 is `sm_90`.
    pub architecture: u32,
    pub memory_bytes: u64,
    pub multiprocessors: u32,
    pub threads_per_multiprocessor: u32,
    /// The newest CUDA that the driver runs.
    pub driver: Version,
}

impl Device {
    /// A driver runs the machine code of any NVRTC of its own major version or an earlier one.
    pub fn accepts(&self, nvrtc: Version) -> Result<(), DriverError> {
        let Self { driver, .. } = self;
        if nvrtc.major <= driver.major {
            return Ok(());
        }
        Err(DriverError::Invalid(format!(
            "the driver is for CUDA {driver}, and cannot run what NVRTC {nvrtc} makes: update it, or install NVRTC {}",
            driver.major
        )))
    }
}

/// A context on the first GPU that `CUDA_VISIBLE_DEVICES` shows, current on the thread that opened it.
pub struct Gpu {
    driver: sys::Functions,
    ordinal: c_int,
    device: Device,
    /// Recorded before and after a launch.
    events: [sys::Handle; 2],
    _one_thread: PhantomData<*const ()>,
}

impl sys::Functions {
    fn check(&self, status: c_int) -> Result<(), DriverError> {
        if status == 0 {
            return Ok(());
        }
        let mut text = ptr::null();
        // SAFETY: the driver gives a static C string, or null for a status that it does not know.
        let description = unsafe {
            (self.cuGetErrorString)(status, &mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        Err(DriverError::Status { status, description: description.to_string_lossy().into_owned() })
    }

    /// The value that `call` writes through its pointer.
    fn get<T: Default>(&self, call: impl FnOnce(*mut T) -> c_int) -> Result<T, DriverError> {
        let mut value = T::default();
        self.check(call(&mut value))?;
        Ok(value)
    }
}

impl Gpu {
    pub fn open() -> Result<Self, DriverError> {
        let driver = sys::Functions::open(sys::LIBRARY.as_ref())?;
        // SAFETY: each call gets handles that the driver has just made, and pointers to what it writes.
        unsafe {
            driver.check((driver.cuInit)(0))?;
            let ordinal = driver.get(|out| (driver.cuDeviceGet)(out, 0))?;
            let attribute = |which| driver.get(|out| (driver.cuDeviceGetAttribute)(out, which, ordinal));
            let mut name = [0; 256];
            driver.check((driver.cuDeviceGetName)(name.as_mut_ptr(), name.len() as c_int, ordinal))?;
            let version = driver.get(|out| (driver.cuDriverGetVersion)(out))?;
            let device = Device {
                name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned(),
                architecture: attribute(sys::DEVICE_COMPUTE_CAPABILITY_MAJOR)? * 10
                    + attribute(sys::DEVICE_COMPUTE_CAPABILITY_MINOR)?,
                memory_bytes: driver.get(|out| (driver.cuDeviceTotalMem_v2)(out, ordinal))? as u64,
                multiprocessors: attribute(sys::DEVICE_MULTIPROCESSOR_COUNT)?,
                threads_per_multiprocessor: attribute(sys::DEVICE_MAX_THREADS_PER_MULTIPROCESSOR)?,
                driver: Version { major: version / 1000, minor: version % 1000 / 10 },
            };
            let context = driver.get(|out| (driver.cuDevicePrimaryCtxRetain)(out, ordinal))?;
            driver.check((driver.cuCtxSetCurrent)(context))?;
            // Small buffers are cut from a large block. This one, which the context frees, keeps the block mapped.
            driver.get(|out| (driver.cuMemAlloc_v2)(out, 1))?;
            let event = || driver.get(|out| (driver.cuEventCreate)(out, 0));
            let events = [event()?, event()?];
            Ok(Self { driver, ordinal, device, events, _one_thread: PhantomData })
        }
    }

    pub fn device(&self) -> &Device {
        &self.device
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: `open` retained the context, and nothing borrows it any more.
        unsafe { (self.driver.cuDevicePrimaryCtxRelease_v2)(self.ordinal) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_takes_a_later_minor_version_but_no_later_major_one() {
        let [driver, minor, major] = [(12, 2), (12, 9), (13, 0)].map(|(major, minor)| Version { major, minor });
        let device = Device {
            name: String::new(),
            architecture: 90,
            memory_bytes: 0,
            multiprocessors: 0,
            threads_per_multiprocessor: 0,
            driver,
        };
        assert!(device.accepts(minor).is_ok());
        assert!(device.accepts(major).unwrap_err().to_string().contains("install NVRTC 12"));
    }
}
