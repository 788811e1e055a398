//! The sizes past which a plan is refused, on every back end.

/// Bytes in one buffer or texture.
pub const RESOURCE_BYTES: u64 = 256 << 20;
/// Bytes in all the resources of a plan.
pub const PLAN_BYTES: u64 = 512 << 20;
/// Resources in a plan.
pub const RESOURCES: usize = 4096;
/// Texels along one side of a texture, and layers in a texture array.
pub const TEXTURE_SIDE: u32 = 8192;
/// Thread groups along each axis of a dispatch: CUDA's limits.
pub const GROUPS: [u32; 3] = [i32::MAX as u32, 65535, 65535];
/// Threads in a group.
pub const GROUP_THREADS: u32 = 1024;
/// Vertices in all the instances of a draw without a mesh.
pub const VERTICES: u64 = 1 << 26;
/// Instances in a draw.
pub const INSTANCES: u32 = 1 << 20;
/// Locations that one stage input is followed through. No device has as many.
pub(crate) const LOCATIONS: u32 = 256;
/// Bytes of printed text that a run keeps.
pub const PRINTED_BYTES: usize = 1 << 20;
/// Levels of nesting in a `//TEST_INPUT:` value.
pub const INPUT_DEPTH: usize = 32;
