//! The limits of the CPU back end, beside those of every plan.

/// The default for [`Options::step_limit`](crate::Options::step_limit): a second or two of work.
pub const STEPS: u64 = 400_000_000;
/// Calls in progress at once.
pub const CALL_DEPTH: usize = 1024;
/// Instructions of register code in a kernel.
pub const INSTRUCTIONS: usize = 2_000_000;
/// Bytes of local and static variables for each thread, as on CUDA.
pub const PRIVATE_BYTES: u32 = 512 << 10;
/// Bytes of `groupshared` memory for each group.
pub const SHARED_BYTES: u32 = 256 << 10;
/// Bytes of constant arrays in a program.
pub const TABLE_BYTES: usize = 64 << 20;
/// Bytes of registers and variables for all the threads that run in lockstep.
pub const BATCH_BYTES: usize = 256 << 20;
/// Values that a trace keeps from each frame.
pub const TRACE_STEPS: usize = 10_000;
/// Bytes of buffers and textures, for each dispatch, in which the checker looks for races.
pub const CHECKED_BYTES: usize = 16 << 20;
