//! The draws of a frame: one multisampled pass with a depth buffer, resolved into the plan's picture.

use slangpad_launch::{Blend, Draw, Geometry, Plan, Scalar, StageInput};
use wgpu::{BufferUsages, ShaderStages, TextureFormat, VertexFormat};

use crate::Error;
use crate::gpu::Gpu;
use crate::groups::BindGroups;
use crate::mesh::{FEED_BYTES, Triangles, VERTEX_BYTES};
use crate::resources::Resources;

/// The one count above 1 that every WebGPU device has.
const SAMPLES: u32 = 4;
const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth24Plus;
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.04, g: 0.04, b: 0.06, a: 1.0 };

pub(crate) struct Drawing {
    pub(crate) picture: wgpu::Texture,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    calls: Vec<Call>,
}

struct Call {
    pipeline: wgpu::RenderPipeline,
    groups: BindGroups,
    /// Vertices and indices.
    mesh: Option<[wgpu::Buffer; 2]>,
    count: u32,
    instances: u32,
}

impl Drawing {
    /// `None` for a plan that has no draws.
    pub(crate) fn new(
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        plan: &Plan,
        resources: &Resources,
    ) -> Result<Option<Drawing>, Error> {
        let picture = plan.image.and_then(|id| plan.texture(id)).filter(|_| !plan.draws.is_empty());
        let Some([width, height, _]) = picture.map(|texture| texture.size) else { return Ok(None) };
        let target = |format, sample_count, usage| {
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("the picture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
                texture_binding_view_dimension: None,
            })
        };
        let multisampled =
            |format| target(format, SAMPLES, wgpu::TextureUsages::empty()).create_view(&Default::default());
        let calls =
            plan.draws.iter().map(|draw| Call::new(gpu, module, plan, resources, draw)).collect::<Result<_, _>>()?;
        let picture = target(COLOR, 1, wgpu::TextureUsages::COPY_SRC);
        Ok(Some(Drawing { picture, color: multisampled(COLOR), depth: multisampled(DEPTH), calls }))
    }

    pub(crate) fn record(&self, commands: &mut wgpu::CommandEncoder) {
        fn cleared<V>(value: V) -> wgpu::Operations<V> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
        }
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(&self.picture.create_view(&Default::default())),
                ops: cleared(BACKGROUND),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for Call { pipeline, groups, mesh, count, instances } in &self.calls {
            pass.set_pipeline(pipeline);
            groups.numbered().for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            match mesh {
                Some([vertices, indices]) => {
                    pass.set_vertex_buffer(0, vertices.slice(..));
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..*count, 0, 0..*instances);
                }
                None => pass.draw(0..*count, 0..*instances),
            }
        }
    }
}

impl Call {
    fn new(
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        plan: &Plan,
        resources: &Resources,
        draw: &Draw,
    ) -> Result<Call, Error> {
        let name = |shader: usize| plan.kernels[shader].name.as_str();
        let mut shaders = vec![(draw.fragment, ShaderStages::FRAGMENT)];
        shaders.extend(draw.vertex.map(|vertex| (vertex, ShaderStages::VERTEX)));
        let groups = BindGroups::new(gpu, name(draw.fragment), &resources.entries(&shaders))?;

        let (mesh, count) = match draw.geometry {
            Geometry::Vertices(count) => (None, count),
            Geometry::Mesh(mesh) => {
                let Triangles { vertices, indices } = Triangles::new(mesh);
                let floats = vertices.as_flattened().as_flattened().iter().map(|float| float.to_bits());
                let buffers = [
                    upload(gpu, floats, BufferUsages::VERTEX),
                    upload(gpu, indices.iter().copied(), BufferUsages::INDEX),
                ];
                (Some(buffers), indices.len() as u32)
            }
        };
        let (vertex_module, vertex_name) = match draw.vertex {
            Some(vertex) => (module.clone(), name(vertex)),
            None => (covering_shader(gpu, &draw.inputs), "cover"),
        };
        let attributes: Vec<_> = draw.inputs.iter().map(attribute).collect();
        let layout = wgpu::VertexBufferLayout {
            array_stride: VERTEX_BYTES,
            step_mode: Default::default(),
            attributes: &attributes,
        };
        let buffers: Vec<_> = mesh.iter().map(|_| Some(layout.clone())).collect();

        let additive = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::SrcAlpha,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        let blend = match draw.blend {
            Blend::Opaque => None,
            Blend::Alpha => Some(wgpu::BlendState::ALPHA_BLENDING),
            Blend::Add => Some(wgpu::BlendState { color: additive, alpha: additive }),
        };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name(draw.fragment)),
            layout: Some(&groups.layout),
            vertex: wgpu::VertexState {
                module: &vertex_module,
                entry_point: Some(vertex_name),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(draw.blend == Blend::Opaque),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(name(draw.fragment)),
                compilation_options: Default::default(),
                // The picture stays opaque, as a window would.
                targets: &[Some(wgpu::ColorTargetState { format: COLOR, blend, write_mask: wgpu::ColorWrites::COLOR })],
            }),
            multiview_mask: None,
            cache: None,
        });
        Ok(Call { pipeline, groups, mesh, count, instances: draw.instances })
    }
}

fn upload(gpu: &Gpu, words: impl Iterator<Item = u32>, usage: BufferUsages) -> wgpu::Buffer {
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    let buffer = gpu.buffer("the mesh", bytes.len() as u64, usage);
    gpu.queue.write_buffer(&buffer, 0, &bytes);
    buffer
}

/// How a vertex buffer and WGSL hold four of a scalar.
fn wide(scalar: Scalar) -> (VertexFormat, &'static str) {
    match scalar {
        Scalar::Half | Scalar::Float | Scalar::Double => (VertexFormat::Float32x4, "f32"),
        Scalar::Int8 | Scalar::Int16 | Scalar::Int32 | Scalar::Int64 => (VertexFormat::Sint32x4, "i32"),
        _ => (VertexFormat::Uint32x4, "u32"),
    }
}

/// A shader may take fewer components than the buffer has.
fn attribute(input: &StageInput) -> wgpu::VertexAttribute {
    let offset = input.feed as u64 * FEED_BYTES;
    wgpu::VertexAttribute { format: wide(input.scalar).0, offset, shader_location: input.location }
}

/// The vertex shader for a fragment shader that has none. It covers the picture, and hands on each of `inputs`.
fn covering_shader(gpu: &Gpu, inputs: &[StageInput]) -> wgpu::ShaderModule {
    let (mut fields, mut parameters, mut values) = (String::new(), String::new(), String::new());
    for &StageInput { location, scalar, width, .. } in inputs {
        let (is_float, scalar) = (scalar.is_float(), wide(scalar).1);
        let ty = if width == 1 { scalar.into() } else { format!("vec{width}<{scalar}>") };
        let interpolation = if is_float { "" } else { "@interpolate(flat)" };
        fields += &format!("@location({location}) {interpolation} v{location}: {ty}, ");
        parameters += &format!("@location({location}) v{location}: {ty}, ");
        values += &format!("v{location}, ");
    }
    let code = format!(
        "struct Out {{ {fields}@builtin(position) position: vec4f }}
        @vertex fn cover({parameters}@builtin(vertex_index) corner: u32) -> Out {{
            return Out({values}vec4f(select(vec2f(-1), vec2f(3), vec2u(corner) == vec2u(1, 2)), 0, 1));
        }}"
    );
    let source = wgpu::ShaderSource::Wgsl(code.into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}
