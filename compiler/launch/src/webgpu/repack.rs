//! Moves the scalars of a buffer between the plan's layout and WebGPU's.

use serde::{Deserialize, Serialize};

/// The default moves nothing: the two layouts are the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repack {
    /// From one element to the next: in the plan, and on the device.
    strides: Option<[usize; 2]>,
    runs: Vec<Run>,
}

/// Bytes of an element that lie together in both layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Run {
    offsets: [usize; 2],
    size: usize,
}

const HOST: usize = 0;
const DEVICE: usize = 1;

impl Repack {
    pub(super) fn add(&mut self, host: u32, device: u32, size: u32) {
        let run = Run { offsets: [host as usize, device as usize], size: size as usize };
        match self.runs.last_mut() {
            Some(last) if last.offsets.map(|offset| offset + last.size) == run.offsets => last.size += run.size,
            _ => self.runs.push(run),
        }
    }

    /// Says how far apart the elements are, once all the runs of one have been added.
    pub(super) fn with_strides(self, host: u32, device: u32) -> Repack {
        let same = host == device && self.runs.iter().all(|run| run.offsets[HOST] == run.offsets[DEVICE]);
        if same {
            Repack::default()
        } else {
            Repack { strides: Some([host.max(1) as usize, device.max(1) as usize]), ..self }
        }
    }

    /// The end of the last run on the device.
    pub(super) fn device_extent(&self) -> u32 {
        self.runs.iter().map(|run| run.offsets[DEVICE] + run.size).max().unwrap_or(0) as u32
    }

    /// The size on the device of a buffer that has `size` bytes in the plan.
    pub fn device_size(&self, size: usize) -> u64 {
        self.strides.map_or(size as u64, |[host, device]| size.div_ceil(host) as u64 * device as u64)
    }

    /// Where the byte at `offset` goes.
    pub fn device_offset(&self, offset: usize) -> usize {
        let Some([host, device]) = self.strides else { return offset };
        let within = offset % host;
        let run = self.runs.iter().rfind(|run| run.offsets[HOST] <= within);
        offset / host * device + run.map_or(0, |run| run.offsets[DEVICE] + within - run.offsets[HOST])
    }

    pub fn to_device(&self, bytes: &[u8]) -> Vec<u8> {
        let mut packed = vec![0; self.device_size(bytes.len()) as usize];
        self.copy(bytes, HOST, &mut packed, DEVICE);
        packed
    }

    /// Updates `bytes` from the device's copy. Padding stays as it was.
    pub fn to_host(&self, packed: &[u8], bytes: &mut [u8]) {
        self.copy(packed, DEVICE, bytes, HOST);
    }

    fn copy(&self, source: &[u8], from: usize, target: &mut [u8], to: usize) {
        let copy = |source: &[u8], target: &mut [u8], size: usize| {
            let size = size.min(source.len()).min(target.len());
            target[..size].copy_from_slice(&source[..size]);
        };
        let Some(strides) = self.strides else { return copy(source, target, usize::MAX) };
        for (source, target) in source.chunks(strides[from]).zip(target.chunks_mut(strides[to])) {
            for run in &self.runs {
                if let (Some(source), Some(target)) =
                    (source.get(run.offsets[from]..), target.get_mut(run.offsets[to]..))
                {
                    copy(source, target, run.size);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_go_to_the_device_and_back() {
        let mut repack = Repack::default();
        [(0, 0), (1, 1), (2, 4)].into_iter().for_each(|(host, device)| repack.add(host, device, 1));
        let repack = repack.with_strides(4, 6);
        assert_eq!(repack.to_device(&[1, 2, 3, 9, 4, 5, 6, 9]), [1, 2, 0, 0, 3, 0, 4, 5, 0, 0, 6, 0]);
        assert_eq!(repack.device_offset(6), 10);

        let mut bytes = [9; 8];
        repack.to_host(&[1, 2, 0, 0, 3, 0, 4, 5, 0, 0, 6, 0], &mut bytes);
        assert_eq!(bytes, [1, 2, 3, 9, 4, 5, 6, 9]);
    }
}
