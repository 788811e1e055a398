//! A plan's texture as a CUDA array, bound to a surface object if kernels write it and a texture object if not.

use std::ptr;

use slangpad_launch::{Filter, Scalar, Texture, TextureShape, Wrap};

use super::{DriverError, Gpu, sys};

/// Layers in an array, with six for each cube, on every GPU.
const SLICES: u32 = 2048;

pub(crate) struct DeviceTexture<'a> {
    gpu: &'a Gpu,
    texture: &'a Texture,
    /// A mipmapped array where there is more than one level.
    array: sys::Handle,
    levels: u32,
    object: Option<u64>,
}

#[derive(Clone, Copy)]
enum Direction {
    ToDevice,
    ToHost,
    ZerosToDevice,
}

impl<'a> DeviceTexture<'a> {
    pub fn new(gpu: &'a Gpu, texture: &'a Texture) -> Result<Self, DriverError> {
        let (driver, descriptor) = (&gpu.driver, array_descriptor(texture)?);
        // A surface shows one level.
        let levels = if texture.writable { 1 } else { texture.levels };
        // SAFETY: each call reads the descriptor and writes one handle.
        let array = driver.get(|out| unsafe {
            match levels {
                1 => (driver.cuArray3DCreate_v2)(out, &descriptor),
                _ => (driver.cuMipmappedArrayCreate)(out, &descriptor, levels),
            }
        })?;
        let mut made = Self { gpu, texture, array, levels, object: None };
        for level in 0..levels {
            made.copy(level, Direction::ToDevice)?;
        }
        let kind = if levels == 1 { sys::RESOURCE_ARRAY } else { sys::RESOURCE_MIPMAPPED_ARRAY };
        let resource = sys::ResourceDescriptor { kind, array, ..Default::default() };
        // SAFETY: each call reads descriptors of a live array and writes one handle.
        made.object = Some(driver.get(|out| unsafe {
            match texture.writable {
                true => (driver.cuSurfObjectCreate)(out, &resource),
                false => (driver.cuTexObjectCreate)(out, &resource, &texture_descriptor(texture), ptr::null()),
            }
        })?);
        Ok(made)
    }

    /// What a kernel holds to use it.
    pub fn handle(&self) -> u64 {
        self.object.unwrap_or(0)
    }

    /// The texels of level 0.
    pub fn read(&self) -> Result<Vec<u8>, DriverError> {
        self.copy(0, Direction::ToHost)
    }

    /// Copies between a level and a vector, and gives that vector.
    fn copy(&self, level: u32, direction: Direction) -> Result<Vec<u8>, DriverError> {
        let driver = &self.gpu.driver;
        let array = match self.levels {
            1 => self.array,
            // SAFETY: the mipmapped array is live, and the call writes one handle, which the array owns.
            _ => driver.get(|out| unsafe { (driver.cuMipmappedArrayGetLevel)(out, self.array, level) })?,
        };
        let [width, height, depth] = self.texture.level_size(level).map(|side| side as usize);
        let extent = [width * self.texture.format.size(), height, depth * self.texture.slices() as usize];
        let mut bytes =
            if matches!(direction, Direction::ToDevice) { self.texture.level_bytes(level) } else { Vec::new() };
        bytes.resize(extent.iter().product(), 0);
        let device = sys::CopySide { memory: sys::MEMORY_ARRAY, array, ..Default::default() };
        let (host, pitch) = (bytes.as_mut_ptr(), extent[0]);
        let host = sys::CopySide { memory: sys::MEMORY_HOST, host, pitch, height, ..Default::default() };
        let (source, destination) = match direction {
            Direction::ToDevice | Direction::ZerosToDevice => (host, device),
            Direction::ToHost => (device, host),
        };
        // SAFETY: the vector holds exactly the extent, and the copy is over when the call returns.
        driver.check(unsafe { (driver.cuMemcpy3D_v2)(&sys::Copy3d { source, destination, extent }) })?;
        Ok(bytes)
    }
}

impl Drop for DeviceTexture<'_> {
    fn drop(&mut self) {
        // As for an allocation, this fails only in a context that runs nothing more.
        let _ = (0..self.levels).try_for_each(|level| self.copy(level, Direction::ZerosToDevice).map(drop));
        let driver = &self.gpu.driver;
        let destroy_object = if self.texture.writable { driver.cuSurfObjectDestroy } else { driver.cuTexObjectDestroy };
        let destroy_array = if self.levels == 1 { driver.cuArrayDestroy } else { driver.cuMipmappedArrayDestroy };
        // SAFETY: both handles are live, each goes to the destructor of its own kind, and no kernel is running.
        unsafe {
            if let Some(object) = self.object {
                destroy_object(object);
            }
            destroy_array(self.array);
        }
    }
}

fn array_descriptor(texture: &Texture) -> Result<sys::ArrayDescriptor, DriverError> {
    let format = match texture.format.channel.scalar {
        Scalar::Uint8 => sys::FORMAT_UNSIGNED_INT8,
        Scalar::Uint16 => sys::FORMAT_UNSIGNED_INT16,
        Scalar::Uint32 => sys::FORMAT_UNSIGNED_INT32,
        Scalar::Int8 => sys::FORMAT_SIGNED_INT8,
        Scalar::Int16 => sys::FORMAT_SIGNED_INT16,
        Scalar::Int32 => sys::FORMAT_SIGNED_INT32,
        Scalar::Half => sys::FORMAT_HALF,
        Scalar::Float => sys::FORMAT_FLOAT,
        other => return Err(DriverError::Invalid(format!("CUDA has no textures of `{}`", other.name()))),
    };
    let is_cube = texture.shape == TextureShape::Cube;
    let slices = if is_cube || texture.layers.is_some() { texture.slices() } else { 0 };
    if slices > SLICES {
        return Err(DriverError::Invalid(format!("a texture has {slices} layers or faces; CUDA's limit is {SLICES}")));
    }
    let [width, height, depth] = texture.size;
    let size = match texture.shape {
        TextureShape::D1 => [width, 0, slices],
        TextureShape::D2 | TextureShape::Cube => [width, height, slices],
        TextureShape::D3 => [width, height, depth],
    };
    let flag = |on: bool, bit: u32| if on { bit } else { 0 };
    let flags = flag(texture.layers.is_some(), sys::ARRAY_LAYERED)
        | flag(texture.writable, sys::ARRAY_SURFACE_LDST)
        | flag(is_cube, sys::ARRAY_CUBEMAP);
    Ok(sys::ArrayDescriptor { size: size.map(|side| side as usize), format, channels: texture.format.channels, flags })
}

fn texture_descriptor(texture: &Texture) -> sys::TextureDescriptor {
    let is_float = texture.format.channel.is_float();
    let is_linear = is_float && texture.sampler.filter == Filter::Linear;
    let filter_mode = if is_linear { sys::FILTER_LINEAR } else { sys::FILTER_POINT };
    let address_mode = match texture.sampler.wrap {
        Wrap::Repeat => sys::ADDRESS_WRAP,
        Wrap::Clamp => sys::ADDRESS_CLAMP,
    };
    sys::TextureDescriptor {
        address_mode: [address_mode; 3],
        filter_mode,
        flags: sys::TEXTURE_NORMALIZED_COORDINATES
            | sys::TEXTURE_EXACT_TRILINEAR
            | if is_float { 0 } else { sys::TEXTURE_READ_AS_INTEGER },
        max_anisotropy: 1,
        mipmap_filter_mode: filter_mode,
        max_mipmap_level: texture.levels.saturating_sub(1) as f32,
        ..Default::default()
    }
}
