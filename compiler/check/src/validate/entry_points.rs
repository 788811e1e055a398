//! What each stage asks of an entry point's parameters, result and attributes.

use super::MAX_FIELD_DEPTH;
use super::modifiers::lists;
use super::semantics::system_value;
use crate::decl::{DeclId, DeclRef, Direction, Parameter};
use crate::{Checker, EntryPoint, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::ModifierKind;

pub(super) const MESH_OUTPUTS: &str = "OutputVertices OutputIndices OutputPrimitives";
/// Far more than any pipeline has room for. Back ends give each element a variable of its own.
const MAX_VARYING_BYTES: i64 = 1 << 16;

const RASTER_STAGES: &str = "vertex fragment geometry hull domain";
const STREAMS: &str = "PointStream LineStream TriangleStream";

/// One walk over what an entry point takes from the pipeline or gives to it.
struct Varyings<'s> {
    stage: &'s str,
    is_output: bool,
    /// The parameter or the function that the walk started from.
    span: Span,
    depth_outputs: u32,
}

impl<'a> Checker<'a> {
    pub(super) fn validate_entry_point(&mut self, entry: &EntryPoint<'a>) {
        let (id, stage) = (entry.function.id, entry.stage.as_str());
        let span = self.decl(id).span;
        let signature = self.signature(id);
        let signature = self.substitute_signature(signature, entry.function.args);
        let mut walk = Varyings { stage, is_output: true, span, depth_outputs: 0 };
        if self.find_held(signature.result, &Self::is_resource).is_some() {
            self.error(38011, span, "an entry point cannot return a resource");
        } else if matches!(signature.result.kind(), TypeKind::Array(..)) {
            self.error(38012, span, "an entry point cannot return an array; put it in a struct");
        } else if !signature.result.is_void() && lists("intersection raygeneration", stage) {
            self.error(39017, span, format!("a {stage} shader has no outputs"));
        } else if !signature.result.is_void() {
            self.validate_varying(&mut walk, id, signature.result, 0);
        }
        for param in signature.params {
            if !self.decl(param.decl).has_keyword("uniform") {
                self.validate_stage_parameter(&mut walk, param);
            }
        }
        if walk.depth_outputs > 1 {
            self.error(30705, span, "a fragment shader can write only one depth");
        }
        self.validate_stage_needs(id, stage, signature.params);
        self.validate_topology(id, stage);
    }

    fn validate_stage_parameter(&mut self, walk: &mut Varyings, param: &Parameter<'a>) {
        let decl = *self.decl(param.decl);
        walk.span = decl.span;
        for is_output in [false, true] {
            if if is_output { param.direction.writes() } else { param.direction != Direction::Out } {
                walk.is_output = is_output;
                self.validate_varying(walk, param.decl, param.ty, 0);
            }
        }
        let (stage, has_semantic) = (walk.stage, self.semantic_of(param.decl));
        if ["vertices", "indices", "primitives"].iter().any(|keyword| decl.has_keyword(keyword))
            && self.library_name(param.ty).is_none()
        {
            let code = if matches!(param.ty.kind(), TypeKind::Array(..)) { 54003 } else { 54002 };
            self.error(code, decl.span, format!("the mesh output `{}` must be an array with a length", decl.name));
        }
        let is_data = self.find_held(param.ty, &Self::is_resource).is_none();
        if stage == "intersection"
            && param.direction == Direction::In
            && has_semantic.is_some_and(|it| system_value(it).is_none())
        {
            self.error(39018, decl.span, "an intersection shader has no inputs but system values");
        } else if lists("miss callable", stage)
            && param.direction == Direction::In
            && is_data
            && has_semantic.and_then(system_value).is_none()
        {
            self.error(
                39018,
                decl.span,
                format!("a {stage} shader takes its payload as `inout`, and has no `in` parameters"),
            );
        } else if lists("intersection raygeneration", stage) && param.direction.writes() && has_semantic.is_some() {
            self.error(39017, decl.span, format!("an {stage} shader has no outputs"));
        }
    }

    fn semantic_of(&self, id: DeclId) -> Option<&'a str> {
        let modifiers = self.decl(id).modifiers.iter();
        modifiers
            .filter(|modifier| modifier.kind == ModifierKind::Semantic && modifier.args.is_empty())
            .map(|modifier| modifier.name.as_str())
            .next()
    }

    fn validate_varying(&mut self, walk: &mut Varyings, id: DeclId, ty: Ty<'a>, depth: usize) {
        let name = self.library_name(ty).unwrap_or_default();
        if let Some(reason) = self.why_not_varying(ty, name, walk.stage) {
            let message = format!("a {} shader cannot take or give a `{}`: {reason}", walk.stage, self.type_name(ty));
            return self.error(38050, walk.span, message);
        }
        if lists(RASTER_STAGES, walk.stage) && self.is_too_large_to_vary(ty) {
            return self.report(Diagnostic::limit(
                walk.span,
                format!("an array that passes between stages may have at most {MAX_VARYING_BYTES} bytes"),
            ));
        }
        if ty.is_interface() && lists(RASTER_STAGES, walk.stage) {
            return self.error(
                39028,
                self.decl(id).span,
                "an interface value cannot pass between stages; mark it `uniform`",
            );
        }
        let is_list = lists(MESH_OUTPUTS, name) || lists(STREAMS, name) || name.ends_with("Patch");
        if lists(MESH_OUTPUTS, name) || lists(STREAMS, name) {
            let element = ty.as_named().and_then(|list| list.args.first().copied());
            if let Some(pair) = element.and_then(|element| {
                self.find_held(element, &|checker, part| checker.library_name(part) == Some("DifferentialPair"))
            }) {
                self.error(39999, walk.span, format!("a stage cannot pass on a `{}`", self.type_name(pair)));
            }
        }
        if name == "OutputVertices" {
            self.validate_vertex_semantics(ty);
        }
        if let Some(&[element, ..]) = ty.as_named().map(|list| list.args)
            && (name == "OutputVertices" || lists(STREAMS, name))
            && element.as_named().is_some()
            && depth == 0
            && !self.has_errors()
        {
            self.validate_varying(&mut Varyings { is_output: true, ..*walk }, id, element, 1);
        }
        if is_list || (matches!(ty.kind(), TypeKind::Array(..)) && lists("geometry mesh hull domain", walk.stage)) {
            return;
        }
        if let Some(owner) = ty.as_named().filter(|owner| self.is_plain_struct(owner.id) && name.is_empty()) {
            for &field in self.fields(owner).iter().filter(|_| depth < MAX_FIELD_DEPTH) {
                let ty = self.type_of(DeclRef { id: field, ..owner });
                // A struct that holds itself is reported elsewhere.
                if ty.as_named().is_none_or(|inner| inner.id != owner.id) {
                    self.validate_varying(walk, field, ty, depth + 1);
                }
            }
        } else if let Some(semantic) = self.semantic_of(id) {
            walk.depth_outputs +=
                u32::from(walk.is_output && system_value(semantic).is_some_and(|name| name.starts_with("depth")));
            self.validate_semantic(semantic, ty, walk.stage, walk.is_output, self.decl(id).span);
        }
    }

    fn is_too_large_to_vary(&mut self, ty: Ty<'a>) -> bool {
        let TypeKind::Array(element, _) = ty.kind() else { return false };
        self.is_too_large_to_vary(element) || self.natural_measure(ty).is_some_and(|(size, _)| size > MAX_VARYING_BYTES)
    }

    fn validate_vertex_semantics(&mut self, output: Ty<'a>) {
        let vertex = output.as_named().and_then(|output| output.args.first()?.as_named());
        for &field in vertex.map_or(&[][..], |vertex| self.fields(vertex)) {
            let per_primitive = "primitiveid cullprimitive rendertargetarrayindex viewportarrayindex shadingrate";
            if let Some(semantic) =
                self.semantic_of(field).filter(|&it| system_value(it).is_some_and(|name| lists(per_primitive, &name)))
            {
                self.error(
                    30703,
                    self.decl(field).span,
                    format!("`{semantic}` belongs to a primitive, so it goes in `OutputPrimitives`"),
                );
            }
        }
    }

    fn validate_topology(&mut self, id: DeclId, stage: &str) {
        let decl = *self.decl(id);
        let (code, known) = match stage {
            "mesh" => (50060, "point line triangle"),
            "hull" => (50061, "point line triangle_cw triangle_ccw"),
            _ => return,
        };
        if let Some((attribute, topology)) =
            decl.modifier(ModifierKind::Attribute, "outputtopology").zip(decl.attribute_text("outputtopology"))
            && !lists(known, topology)
        {
            self.error(
                code,
                attribute.span,
                format!("the topology of a {stage} shader is one of: {}", known.replace(' ', ", ")),
            );
        }
    }

    fn why_not_varying(&self, ty: Ty<'a>, name: &str, stage: &str) -> Option<&'static str> {
        let is_size = |size: Ty<'a>| size.as_int().is_none_or(|size| (1..=4).contains(&size));
        let first_argument = ty.as_named().and_then(|named| named.args.first().copied());
        Some(match ty.kind() {
            TypeKind::Matrix { rows, columns, .. } if !is_size(rows) || !is_size(columns) => {
                "a matrix has one to four rows and columns"
            }
            _ if lists("DifferentialPair Atomic", name) && lists(RASTER_STAGES, stage) => "it is not plain data",
            _ if lists(MESH_OUTPUTS, name) && stage != "mesh" => "that is a mesh shader's output",
            _ if lists(STREAMS, name) && stage != "geometry" => "that is a geometry shader's output",
            _ if name == "OutputIndices"
                && !first_argument.is_some_and(|index| lists("uint uint2 uint3", &self.type_name(index))) =>
            {
                "the indices of a primitive are a `uint`, a `uint2` or a `uint3`"
            }
            _ => return None,
        })
    }

    fn validate_stage_needs(&mut self, id: DeclId, stage: &str, params: &[Parameter<'a>]) {
        let decl = *self.decl(id);
        let takes = |types: &str, keyword: &str| {
            params.iter().any(|param| {
                self.library_name(param.ty).is_some_and(|name| lists(types, name))
                    || self.decl(param.decl).has_keyword(keyword)
            })
        };
        let (code, missing) = match stage {
            _ if self.module(decl.module).is_glsl => return,
            "geometry" if !takes(STREAMS, "") => {
                (38045, "an `inout TriangleStream<T>` parameter, or one for lines or points")
            }
            "geometry" if !decl.has_attribute("maxvertexcount") => (38046, "`[maxvertexcount(n)]`"),
            "mesh" if !decl.has_attribute("outputtopology") => {
                (38047, "`[outputtopology(\"triangle\")]`, or one for lines or points")
            }
            "mesh" if !takes("OutputVertices", "vertices") || !takes("OutputIndices", "indices") => {
                (38048, "both an `OutputVertices` and an `OutputIndices` parameter")
            }
            _ => return,
        };
        self.report(Diagnostic::error(code, decl.span, format!("a {stage} shader needs {missing}")));
    }
}
