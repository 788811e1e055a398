//! Linear device memory.

use super::{DriverError, Gpu, sys};

/// Device memory that something else owns for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) address: sys::Address,
    pub(super) size: usize,
}

impl Region<'_> {
    pub fn address(self) -> u64 {
        self.address
    }

    /// Copies in as much of `bytes` as fits.
    pub fn write(self, offset: usize, bytes: &[u8]) -> Result<(), DriverError> {
        let (driver, size) = (&self.gpu.driver, self.fit(offset, bytes.len()));
        if size == 0 {
            return Ok(());
        }
        // SAFETY: `size` bytes lie within both the region and the slice.
        driver.check(unsafe { (driver.cuMemcpyHtoD_v2)(self.address + offset as u64, bytes.as_ptr(), size) })
    }

    /// Copies out `size` bytes, or as many as there are.
    pub fn read(self, offset: usize, size: usize) -> Result<Vec<u8>, DriverError> {
        let (driver, size) = (&self.gpu.driver, self.fit(offset, size));
        let mut bytes = vec![0; size];
        if size > 0 {
            // SAFETY: `size` bytes lie within both the region and the vector.
            driver
                .check(unsafe { (driver.cuMemcpyDtoH_v2)(bytes.as_mut_ptr(), self.address + offset as u64, size) })?;
        }
        Ok(bytes)
    }

    pub fn clear(self) -> Result<(), DriverError> {
        let driver = &self.gpu.driver;
        // SAFETY: the region is live.
        driver.check(unsafe { (driver.cuMemsetD8_v2)(self.address, 0, self.size) })
    }

    fn fit(self, offset: usize, size: usize) -> usize {
        size.min(self.size.saturating_sub(offset))
    }
}

/// Owned device memory. It is cleared before it is freed, since the driver hands it to the next job as it is.
pub(crate) struct Allocation<'a>(Region<'a>);

impl<'a> Allocation<'a> {
    pub fn new(gpu: &'a Gpu, size: usize) -> Result<Self, DriverError> {
        // SAFETY: the call writes one address.
        let address = gpu.driver.get(|out| unsafe { (gpu.driver.cuMemAlloc_v2)(out, size.max(1)) })?;
        Ok(Self(Region { gpu, address, size }))
    }

    pub fn region(&self) -> Region<'_> {
        self.0
    }
}

impl Drop for Allocation<'_> {
    fn drop(&mut self) {
        // Clearing fails only in a context that a fault has ended, and such a context runs nothing more.
        let _ = self.0.clear();
        // SAFETY: the address came from `cuMemAlloc`, and no region borrows it any more.
        unsafe { (self.0.gpu.driver.cuMemFree_v2)(self.0.address) };
    }
}
