//! Built-in variables. The stage passes name them as GLSL does, and a variable is declared once for each entry point.

use slangpad_ir::{Global, GlobalKind, Scalar, Stage, Type};
use slangpad_passes::shading::marks;
use spv::{BuiltIn, Capability, Decoration, ExecutionMode, StorageClass};

use super::assembly::Id;
use super::generator::Generator;
use super::places::{Place, Slot};

/// The names that are not `gl_` and SPIR-V's own.
const NAMES: &[(&str, BuiltIn)] = &[
    ("gl_GlobalInvocationID", BuiltIn::GlobalInvocationId),
    ("gl_LocalInvocationID", BuiltIn::LocalInvocationId),
    ("gl_WorkGroupID", BuiltIn::WorkgroupId),
    ("gl_BaseVertexARB", BuiltIn::BaseVertex),
    ("gl_BaseInstanceARB", BuiltIn::BaseInstance),
    ("gl_DrawIDARB", BuiltIn::DrawIndex),
    ("gl_PrimitiveID", BuiltIn::PrimitiveId),
    ("gl_PrimitiveIDIn", BuiltIn::PrimitiveId),
    ("gl_InvocationID", BuiltIn::InvocationId),
    ("gl_SampleID", BuiltIn::SampleId),
    ("gl_SampleMaskIn", BuiltIn::SampleMask),
    ("gl_FragFullyCoveredNV", BuiltIn::FullyCoveredEXT),
    ("gl_FragStencilRefARB", BuiltIn::FragStencilRefEXT),
    ("gl_BaryCoordEXT", BuiltIn::BaryCoordKHR),
    ("gl_BaryCoordNoPerspEXT", BuiltIn::BaryCoordNoPerspKHR),
    ("gl_PrimitiveShadingRateEXT", BuiltIn::PrimitiveShadingRateKHR),
    ("gl_ShadingRateEXT", BuiltIn::ShadingRateKHR),
    ("gl_SubgroupInvocationID", BuiltIn::SubgroupLocalInvocationId),
    ("gl_SubgroupID", BuiltIn::SubgroupId),
    ("gl_PatchVerticesIn", BuiltIn::PatchVertices),
];

/// `gl_in[].gl_ClipDistance[2]`, taken apart.
struct Reference<'a> {
    is_per_vertex: bool,
    name: &'a str,
    element: Option<u32>,
}

impl<'a> Reference<'a> {
    fn parse(text: &'a str) -> Self {
        let member = text.split_once("[].").map(|(_, member)| member);
        let mut parts = member.unwrap_or(text).split(['[', ']']);
        let name = parts.next().unwrap_or_default();
        Self { is_per_vertex: member.is_some(), name, element: parts.next().and_then(|index| index.parse().ok()) }
    }
}

fn capability(built_in: BuiltIn, stage: Stage) -> Option<Capability> {
    use BuiltIn::*;
    let is_fragment = stage == Stage::Fragment;
    Some(match built_in {
        ClipDistance => Capability::ClipDistance,
        CullDistance => Capability::CullDistance,
        PointSize if stage == Stage::Geometry => Capability::GeometryPointSize,
        PointSize if matches!(stage, Stage::Hull | Stage::Domain) => Capability::TessellationPointSize,
        BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
        ViewIndex => Capability::MultiView,
        DeviceIndex => Capability::DeviceGroup,
        Layer | ViewportIndex if matches!(stage, Stage::Vertex | Stage::Domain) => {
            Capability::ShaderViewportIndexLayerEXT
        }
        PrimitiveId | Layer if is_fragment => Capability::Geometry,
        ViewportIndex if stage != Stage::Mesh => Capability::MultiViewport,
        SampleId | SamplePosition => Capability::SampleRateShading,
        FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
        FragStencilRefEXT => Capability::StencilExportEXT,
        BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
        PrimitiveShadingRateKHR | ShadingRateKHR => Capability::FragmentShadingRateKHR,
        FragSizeEXT | FragInvocationCountEXT => Capability::FragmentDensityEXT,
        SubgroupLocalInvocationId | SubgroupSize | SubgroupId | NumSubgroups => Capability::GroupNonUniform,
        PositionPerViewNV | ViewportMaskPerViewNV => Capability::PerViewAttributesNV,
        CurrentRayTimeNV => Capability::RayTracingMotionBlurNV,
        HitTriangleVertexPositionsKHR => Capability::RayTracingPositionFetchKHR,
        ClusterIDNV => Capability::RayTracingClusterAccelerationStructureNV,
        _ => return None,
    })
}

impl Generator<'_> {
    /// A global that is marked as a built-in variable, as a part of one, or as the difference of two.
    pub(super) fn system_value(&mut self, global: &Global) -> Slot {
        let text = marks::text_of(global, marks::BUILT_IN).unwrap_or_default();
        match text.trim_matches(['(', ')']).split_once(" - ") {
            Some(_) if global.kind != GlobalKind::Input || self.shader.entry_point.stage != Stage::Vertex => {
                self.unsupported("the index of a vertex or an instance as anything but a vertex shader's input")
            }
            Some((whole, start)) => Slot::Difference(self.referenced(global, whole), self.referenced(global, start)),
            None => Slot::Place(self.referenced(global, text)),
        }
    }

    fn referenced(&mut self, global: &Global, text: &str) -> Place {
        let Reference { is_per_vertex, name, element } = Reference::parse(text);
        let renamed = NAMES.iter().find(|row| row.0 == name).map(|row| row.1);
        let Some(built_in) = renamed.or_else(|| name.strip_prefix("gl_")?.parse().ok()) else {
            return self.unsupported(format_args!("`{name}`"));
        };
        let (vertices, own) = match self.module.types[global.ty] {
            Type::Array { element, len } if is_per_vertex => (len, element),
            _ => (None, global.ty),
        };
        let mut ty = self.plain(own);
        if element.is_some() {
            let len = self.array_length(built_in, name, global.kind);
            ty = self.array_type(ty, len);
        }
        if let Some(vertices) = vertices {
            ty = self.array_type(ty, vertices);
        }
        let class = if global.kind == GlobalKind::Input { StorageClass::Input } else { StorageClass::Output };
        let place = self.built_in(built_in, class, ty, self.scalar_of(own).is_some_and(Scalar::is_integer));
        match marks::text_of(global, marks::QUALIFIER) {
            Some("perprimitiveEXT") => self.decorate(place.base, Decoration::PerPrimitiveEXT),
            Some("depth_greater") => self.shader.modes.push((ExecutionMode::DepthGreater, Vec::new())),
            Some("depth_less") => self.shader.modes.push((ExecutionMode::DepthLess, Vec::new())),
            _ => {}
        }
        if matches!(built_in, BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR) {
            self.decorate_sampling(place.base, global);
        }
        match element.map(|element| self.u32(element)) {
            Some(element) if !is_per_vertex => place.part(element),
            trailing => Place { trailing, ..place },
        }
    }

    /// Some built-in arrays have a fixed length. The others are as long as this entry point needs.
    fn array_length(&self, built_in: BuiltIn, name: &str, kind: GlobalKind) -> u32 {
        let used = self.shader.used.iter().map(|&id| &self.module.globals[id]).filter(|other| other.kind == kind);
        let references = used.filter_map(|other| marks::text_of(other, marks::BUILT_IN)).map(Reference::parse);
        match built_in {
            BuiltIn::TessLevelOuter => 4,
            BuiltIn::TessLevelInner => 2,
            _ => references.filter(|it| it.name == name).filter_map(|it| it.element).max().unwrap_or(0) + 1,
        }
    }

    pub(super) fn built_in(&mut self, built_in: BuiltIn, class: StorageClass, ty: Id, is_integer: bool) -> Place {
        if let Some(&known) = self.shader.built_ins.get(&(built_in, class)) {
            return Place::new(known, class);
        }
        let (id, stage) =
            (self.global_variable(&format!("{built_in:?}"), ty, class, None), self.shader.entry_point.stage);
        self.shader.built_ins.insert((built_in, class), id);
        self.decorate_with(id, Decoration::BuiltIn, built_in);
        capability(built_in, stage).into_iter().for_each(|capability| self.require(capability));
        match built_in {
            BuiltIn::FragDepth => self.shader.modes.push((ExecutionMode::DepthReplacing, Vec::new())),
            BuiltIn::FragStencilRefEXT => self.shader.modes.push((ExecutionMode::StencilRefReplacingEXT, Vec::new())),
            BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => self.decorate(id, Decoration::Patch),
            // A ray-tracing stage may resume in another wave, and reporting a hit shortens the ray.
            BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupSize if stage.is_ray_tracing() => {
                self.decorate(id, Decoration::Volatile);
            }
            BuiltIn::RayTmaxKHR if stage == Stage::Intersection => self.decorate(id, Decoration::Volatile),
            _ if is_integer && stage == Stage::Fragment && class == StorageClass::Input => {
                self.decorate(id, Decoration::Flat);
            }
            _ => {}
        }
        let place = Place::new(id, class);
        self.add_to_interface(&place);
        place
    }
}
