//! The part of the CUDA driver's C interface that a launch plan needs, as `cuda.h` declares it.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_void};

use crate::foreign::function_table;

/// A context, module, function, stream, event or array.
pub type Handle = usize;
pub type Address = u64;

pub const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

pub const ERROR_NOT_FOUND: c_int = 500;

pub const DEVICE_MULTIPROCESSOR_COUNT: c_int = 16;
pub const DEVICE_MAX_THREADS_PER_MULTIPROCESSOR: c_int = 39;
pub const DEVICE_COMPUTE_CAPABILITY_MAJOR: c_int = 75;
pub const DEVICE_COMPUTE_CAPABILITY_MINOR: c_int = 76;

pub const FUNCTION_MAX_THREADS_PER_BLOCK: c_int = 0;
pub const FUNCTION_SHARED_SIZE_BYTES: c_int = 1;
pub const FUNCTION_LOCAL_SIZE_BYTES: c_int = 3;
pub const FUNCTION_NUM_REGS: c_int = 4;

pub const ARRAY_LAYERED: u32 = 1;
pub const ARRAY_SURFACE_LDST: u32 = 2;
pub const ARRAY_CUBEMAP: u32 = 4;

pub const FORMAT_UNSIGNED_INT8: u32 = 0x01;
pub const FORMAT_UNSIGNED_INT16: u32 = 0x02;
pub const FORMAT_UNSIGNED_INT32: u32 = 0x03;
pub const FORMAT_SIGNED_INT8: u32 = 0x08;
pub const FORMAT_SIGNED_INT16: u32 = 0x09;
pub const FORMAT_SIGNED_INT32: u32 = 0x0a;
pub const FORMAT_HALF: u32 = 0x10;
pub const FORMAT_FLOAT: u32 = 0x20;

pub const MEMORY_HOST: u32 = 1;
pub const MEMORY_ARRAY: u32 = 3;
pub const RESOURCE_ARRAY: u32 = 0;
pub const RESOURCE_MIPMAPPED_ARRAY: u32 = 1;
pub const ADDRESS_WRAP: u32 = 0;
pub const ADDRESS_CLAMP: u32 = 1;
pub const FILTER_POINT: u32 = 0;
pub const FILTER_LINEAR: u32 = 1;
pub const TEXTURE_READ_AS_INTEGER: u32 = 1;
pub const TEXTURE_NORMALIZED_COORDINATES: u32 = 2;
/// `CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION`: without it, a level of detail that is nearly whole may read one level.
pub const TEXTURE_EXACT_TRILINEAR: u32 = 0x20;

/// `CUDA_ARRAY3D_DESCRIPTOR`.
#[repr(C)]
pub struct ArrayDescriptor {
    pub size: [usize; 3],
    pub format: u32,
    pub channels: u32,
    pub flags: u32,
}

/// `CUDA_RESOURCE_DESC`, with its 128-byte union as an array handle and padding.
#[repr(C)]
#[derive(Default)]
pub struct ResourceDescriptor {
    pub kind: u32,
    pub array: Handle,
    pub reserved: [u32; 30],
    pub flags: u32,
}

/// `CUDA_TEXTURE_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct TextureDescriptor {
    pub address_mode: [u32; 3],
    pub filter_mode: u32,
    pub flags: u32,
    pub max_anisotropy: u32,
    pub mipmap_filter_mode: u32,
    pub mipmap_level_bias: f32,
    pub min_mipmap_level: f32,
    pub max_mipmap_level: f32,
    pub border_color: [f32; 4],
    pub reserved: [u32; 12],
}

/// The source or the destination half of `CUDA_MEMCPY3D`.
#[repr(C)]
#[derive(Default)]
pub struct CopySide {
    pub origin: [usize; 3],
    pub level: usize,
    pub memory: u32,
    pub host: *mut u8,
    pub device: Address,
    pub array: Handle,
    pub reserved: usize,
    pub pitch: usize,
    pub height: usize,
}

/// `CUDA_MEMCPY3D`. The extent's width is in bytes.
#[repr(C)]
pub struct Copy3d {
    pub source: CopySide,
    pub destination: CopySide,
    pub extent: [usize; 3],
}

const _: () = assert!(size_of::<ResourceDescriptor>() == 144 && size_of::<TextureDescriptor>() == 104);
const _: () = assert!(size_of::<ArrayDescriptor>() == 40 && size_of::<Copy3d>() == 200);

function_table!(Functions {
    fn cuInit(u32);
    fn cuGetErrorString(c_int, *mut *const c_char);
    fn cuDriverGetVersion(*mut u32);
    fn cuDeviceGet(*mut c_int, c_int);
    fn cuDeviceGetName(*mut u8, c_int, c_int);
    fn cuDeviceGetAttribute(*mut u32, c_int, c_int);
    fn cuDeviceTotalMem_v2(*mut usize, c_int);
    fn cuDevicePrimaryCtxRetain(*mut Handle, c_int);
    fn cuDevicePrimaryCtxRelease_v2(c_int);
    fn cuCtxSetCurrent(Handle);

    fn cuModuleLoadData(*mut Handle, *const u8);
    fn cuModuleUnload(Handle);
    fn cuModuleGetFunction(*mut Handle, Handle, *const c_char);
    fn cuModuleGetGlobal_v2(*mut Address, *mut usize, Handle, *const c_char);
    fn cuFuncGetAttribute(*mut u32, c_int, Handle);
    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(*mut u32, Handle, u32, usize);
    fn cuLaunchKernel(Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8, *const c_void);

    fn cuEventCreate(*mut Handle, u32);
    fn cuEventRecord(Handle, Handle);
    fn cuEventSynchronize(Handle);
    fn cuEventElapsedTime(*mut f32, Handle, Handle);

    fn cuMemAlloc_v2(*mut Address, usize);
    fn cuMemFree_v2(Address);
    fn cuMemsetD8_v2(Address, u8, usize);
    fn cuMemcpyHtoD_v2(Address, *const u8, usize);
    fn cuMemcpyDtoH_v2(*mut u8, Address, usize);
    fn cuMemcpy3D_v2(*const Copy3d);

    fn cuArray3DCreate_v2(*mut Handle, *const ArrayDescriptor);
    fn cuArrayDestroy(Handle);
    fn cuMipmappedArrayCreate(*mut Handle, *const ArrayDescriptor, u32);
    fn cuMipmappedArrayGetLevel(*mut Handle, Handle, u32);
    fn cuMipmappedArrayDestroy(Handle);
    fn cuTexObjectCreate(*mut u64, *const ResourceDescriptor, *const TextureDescriptor, *const c_void);
    fn cuTexObjectDestroy(u64);
    fn cuSurfObjectCreate(*mut u64, *const ResourceDescriptor);
    fn cuSurfObjectDestroy(u64);
});
