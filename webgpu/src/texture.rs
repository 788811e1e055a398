//! A plan's textures and samplers on the device.

use slangpad_launch::webgpu::Usage;
use slangpad_launch::{self as launch, Filter, Scalar, TexelFormat, TextureShape, Wrap};
use wgpu::{TextureDimension, TextureFormat, TextureUsages, TextureViewDimension};

use crate::Error;
use crate::gpu::Gpu;

pub(crate) struct Texture {
    pub(crate) on_device: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
    pub(crate) binding_type: wgpu::BindingType,
}

impl Texture {
    pub(crate) fn new(gpu: &Gpu, name: &str, planned: &launch::Texture, usage: Usage) -> Result<Texture, Error> {
        let format =
            format(planned.format).ok_or_else(|| Error::Refused(format!("it has no format like that of `{name}`")))?;
        let (dimension, view_dimension) = match (planned.shape, planned.layers) {
            (TextureShape::D1, _) => (TextureDimension::D1, TextureViewDimension::D1),
            (TextureShape::D2, None) => (TextureDimension::D2, TextureViewDimension::D2),
            (TextureShape::D2, Some(_)) => (TextureDimension::D2, TextureViewDimension::D2Array),
            (TextureShape::D3, _) => (TextureDimension::D3, TextureViewDimension::D3),
            (TextureShape::Cube, None) => (TextureDimension::D2, TextureViewDimension::Cube),
            (TextureShape::Cube, Some(_)) => (TextureDimension::D2, TextureViewDimension::CubeArray),
        };
        let storage = |access| {
            (TextureUsages::STORAGE_BINDING, wgpu::BindingType::StorageTexture { access, format, view_dimension })
        };
        let (role, binding_type) = match usage {
            Usage::Write => storage(wgpu::StorageTextureAccess::WriteOnly),
            Usage::ReadWrite => storage(wgpu::StorageTextureAccess::ReadWrite),
            Usage::Read | Usage::Uniform => {
                let sample_type = format.sample_type(None, Some(gpu.device.features())).unwrap_or_default();
                (
                    TextureUsages::TEXTURE_BINDING,
                    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
                )
            }
        };
        // WebGPU binds one level of a storage texture, and its 1D textures have only one.
        let levels = if usage == Usage::Read && planned.shape != TextureShape::D1 { planned.levels } else { 1 };
        let extent = |level| {
            let [width, height, depth] = planned.level_size(level);
            wgpu::Extent3d { width, height, depth_or_array_layers: depth * planned.slices() }
        };
        let on_device = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(name),
            size: extent(0),
            mip_level_count: levels,
            sample_count: 1,
            dimension,
            format,
            usage: role | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let texel_size = planned.format.size() as u32;
        for mip_level in (0..levels).filter(|_| !planned.data.is_empty()) {
            let size = extent(mip_level);
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..on_device.as_image_copy() };
            gpu.queue.write_texture(
                target,
                &planned.level_bytes(mip_level),
                rows(size.width * texel_size, size.height),
                size,
            );
        }
        let view = on_device
            .create_view(&wgpu::TextureViewDescriptor { dimension: Some(view_dimension), ..Default::default() });
        Ok(Texture { on_device, view, binding_type })
    }
}

/// The texels of a texture's first level, tightly packed.
pub(crate) async fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>, Error> {
    let size = texture.size();
    let row = size.width * texture.format().block_copy_size(None).unwrap_or(0);
    let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let copy = |commands: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        let target = wgpu::TexelCopyBufferInfo { buffer, layout: rows(padded, size.height) };
        commands.copy_texture_to_buffer(texture.as_image_copy(), target, size);
    };
    let bytes = gpu.download(u64::from(padded) * u64::from(size.height * size.depth_or_array_layers), copy).await?;
    Ok(bytes.chunks(padded as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat())
}

fn rows(bytes: u32, count: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes), rows_per_image: Some(count) }
}

fn format(TexelFormat { channel, channels }: TexelFormat) -> Option<TextureFormat> {
    use TextureFormat::*;
    let by_width = match (channel.scalar, channel.normalized) {
        (Scalar::Uint8, true) => [R8Unorm, Rg8Unorm, Rgba8Unorm],
        (Scalar::Int8, true) => [R8Snorm, Rg8Snorm, Rgba8Snorm],
        (Scalar::Uint16, true) => [R16Unorm, Rg16Unorm, Rgba16Unorm],
        (Scalar::Int16, true) => [R16Snorm, Rg16Snorm, Rgba16Snorm],
        (Scalar::Uint8, _) => [R8Uint, Rg8Uint, Rgba8Uint],
        (Scalar::Int8, _) => [R8Sint, Rg8Sint, Rgba8Sint],
        (Scalar::Uint16, _) => [R16Uint, Rg16Uint, Rgba16Uint],
        (Scalar::Int16, _) => [R16Sint, Rg16Sint, Rgba16Sint],
        (Scalar::Uint32, _) => [R32Uint, Rg32Uint, Rgba32Uint],
        (Scalar::Int32, _) => [R32Sint, Rg32Sint, Rgba32Sint],
        (Scalar::Half, _) => [R16Float, Rg16Float, Rgba16Float],
        (Scalar::Float, _) => [R32Float, Rg32Float, Rgba32Float],
        _ => return None,
    };
    by_width.get(channels as usize / 2).copied()
}

pub(crate) fn sampler(gpu: &Gpu, planned: launch::Sampler) -> wgpu::Sampler {
    let (filter, mipmap_filter) = match planned.filter {
        Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
        Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
    };
    let wrap = match planned.wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        address_mode_w: wrap,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        ..Default::default()
    })
}
