//! The record of a failed bounds check, as `bounds.cuh` writes it.

use std::fmt;

use serde::{Deserialize, Serialize};
use slangpad_launch::Thread;

use crate::DriverError;
use crate::driver::Module;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutOfBounds {
    /// The line of the CUDA text, from 1.
    pub line: u32,
    /// An index, or a byte offset.
    at: i64,
    count: i64,
    /// How many bytes were accessed; 0 for an index.
    bytes: i64,
    thread: Thread,
}

impl OutOfBounds {
    pub(crate) fn read(module: &Module<'_>) -> Result<Option<Self>, DriverError> {
        let Some(record) = module.global(c"__slangpad_out_of_bounds")? else { return Ok(None) };
        let record = record.read(0, size_of::<[i64; 10]>())?;
        let words: Vec<i64> = record.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
        let [line @ 1..=i64::MAX, at, count, bytes, gx, gy, gz, x, y, z] = words[..] else { return Ok(None) };
        let thread = Thread { group: [gx, gy, gz].map(|it| it as u32), local: [x, y, z].map(|it| it as u32) };
        Ok(Some(Self { line: line as u32, at, count, bytes, thread }))
    }
}

impl fmt::Display for OutOfBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, count, bytes, thread, .. } = self;
        match bytes {
            0 => write!(f, "index {at} is out of bounds for {count} elements, in {thread}"),
            _ => write!(f, "{bytes} bytes at offset {at} are out of bounds for a buffer of {count} bytes, in {thread}"),
        }
    }
}
