//! GLSL's globals, and the signatures of its functions.

use slangpad_ir::{
    Access, Direction, FunctionId, Global, GlobalId, GlobalKind, Parameter, Scalar, Stage, Type, TypeId, Types,
};
use slangpad_layout::image_format;
use slangpad_passes::shading::marks;

use super::Glsl;
use crate::shading::{TypeNames, descriptor, dimensions, is_coherent};
use crate::writer::{Writer, list};

impl Glsl<'_> {
    pub(super) fn declare_global(&mut self, w: &mut Writer, id: GlobalId) {
        let (types, global) = (&w.module.types, &w.module.globals[id]);
        w.span = global.span;
        if let Some(built_in) = global.decorations.attribute(marks::BUILT_IN) {
            if let Some(bound) = marks::text_of(global, marks::QUALIFIER).filter(|own| own.starts_with("depth_")) {
                w.line(format!("layout({bound}) out float gl_FragDepth;"));
            }
            if built_in.string(0) == Some("gl_Position") && global.decorations.has("precise") {
                w.line("precise gl_Position;");
            }
            return self.require(built_in.string(1).unwrap_or_default());
        }
        let (element, array) = dimensions(types, global.ty);
        if array.contains("[]") {
            self.require("GL_EXT_nonuniform_qualifier");
        }
        let mut layout = binding(global);
        let own = marks::text_of(global, marks::QUALIFIER);
        let qualifiers = match (global.kind, &types[element]) {
            (GlobalKind::Parameter, Type::Buffer { .. } | Type::ConstantBuffer { .. }) => {
                return self.declare_block(w, id, element);
            }
            (GlobalKind::Parameter, &Type::Texture(texture)) if texture.access != Access::Read => {
                let is_unknown = self.storage.options.unknown_image_formats && !global.decorations.has("format");
                let format = image_format(types, &global.decorations, texture).filter(|_| !is_unknown);
                if format.is_none() && texture.access != Access::Write {
                    self.require("GL_EXT_shader_image_load_formatted");
                }
                layout.extend(format.filter(|format| format != "bgra8"));
                let access = if texture.access == Access::Write { "writeonly " } else { "" };
                format!("{}{access}uniform ", memory_qualifiers(types, global))
            }
            (GlobalKind::Parameter, _) if types.is_resource(element) => "uniform ".into(),
            (GlobalKind::Parameter | GlobalKind::Constant, _) => "const ".into(),
            (GlobalKind::Input | GlobalKind::Output, _) => self.varying_qualifiers(w, global, element),
            (GlobalKind::GroupShared, _) => format!("{} ", own.unwrap_or("shared")),
            (GlobalKind::Static, _) => own.map(|own| format!("{own} ")).unwrap_or_default(),
        };
        let layout = if layout.is_empty() { String::new() } else { format!("layout({}) ", list(layout)) };
        let mut name = w.global_name(id);
        if is_per_vertex(global) {
            name += "[3]";
        }
        let is_tessellated = self.entry_point.is_some_and(|entry| matches!(entry.stage, Stage::Hull | Stage::Domain));
        let declarator = match types[global.ty] {
            // Only the pipeline knows how many control points a patch has.
            Type::Array { element, .. } if is_tessellated && global.kind == GlobalKind::Input && own.is_none() => {
                self.declarator(w, element, &(name + "[]"))
            }
            _ => self.declarator(w, global.ty, &name),
        };
        let unset = global.decorations.has(marks::CONSTANT_ID).then(|| slangpad_ir::Constant::zero(types, global.ty));
        let initial = global.initial.as_ref().or(unset.as_ref());
        let initial = initial.map(|initial| format!(" = {}", w.constant(self, initial, global.ty)));
        w.line(format!("{layout}{qualifiers}{declarator}{};", initial.unwrap_or_default()));
    }

    fn varying_qualifiers(&mut self, w: &Writer, global: &Global, element: TypeId) -> String {
        let (has, is_input) = (|name| global.decorations.has(name), global.kind == GlobalKind::Input);
        let stage = self.entry_point.map(|entry_point| entry_point.stage);
        let mut words = Vec::from_iter(marks::text_of(global, marks::QUALIFIER));
        if words == ["perprimitiveEXT"] {
            self.require("GL_EXT_mesh_shader");
        }
        if is_per_vertex(global) {
            self.require("GL_EXT_fragment_shader_barycentric");
            words.push("pervertexEXT");
        } else if stage != Some(if is_input { Stage::Vertex } else { Stage::Fragment }) {
            let is_exact = !matches!(w.module.types.scalar_of(element), Some(Scalar::F16 | Scalar::F32));
            let is_flat = has("nointerpolation") || is_exact && stage == Some(Stage::Fragment);
            words.extend(is_flat.then_some("flat").or(has("noperspective").then_some("noperspective")));
            words.extend(["sample", "centroid"].into_iter().find(|word| has(word)));
        }
        words.extend(["invariant", "precise"].into_iter().filter(|word| has(word)));
        words.push(if is_input { "in " } else { "out " });
        words.join(" ")
    }

    pub(super) fn define_function(&mut self, w: &mut Writer, id: FunctionId) {
        let function = &w.module.functions[id];
        let names = w.begin_function(id);
        let parameter = |(parameter, name): (&Parameter, &String)| {
            let direction = match parameter.direction {
                // An opaque object is passed by reference already.
                _ if w.module.types.is_resource(parameter.ty) => "",
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut | Direction::Ref => "inout ",
            };
            let precise = if parameter.decorations.has("precise") { "precise " } else { "" };
            format!("{precise}{direction}{}", self.declarator(w, parameter.ty, name))
        };
        let parameters = list(function.parameters.iter().zip(&names).map(parameter));
        let (result, name) = (self.name_of(w, function.result), w.function_name(id));
        w.text.gap();
        let is_main = self.entry_point.is_some_and(|entry_point| entry_point.function == id);
        let mut head = format!("{result} {name}({parameters})");
        if is_main && function.decorations.has("MaximallyReconverges") {
            self.require("GL_EXT_maximal_reconvergence");
            head += " [[maximally_reconverges]]";
        }
        w.open(&head);
        w.body(self);
        w.end_function();
    }
}

/// Whether a fragment input is declared as its values at the three vertices.
pub(super) fn is_per_vertex(global: &Global) -> bool {
    global.kind == GlobalKind::Input && global.decorations.has("pervertex")
}

/// The layout qualifiers that say where a global is.
pub(super) fn binding(global: &Global) -> Vec<String> {
    let mut layout = Vec::new();
    if let Some((set, binding)) = descriptor(global).filter(|_| !global.decorations.has(marks::SHADER_RECORD)) {
        layout.extend((set > 0).then(|| format!("set = {set}")));
        layout.push(format!("binding = {binding}"));
    }
    let flags = [(marks::PUSH_CONSTANT, "push_constant"), (marks::SHADER_RECORD, "shaderRecordEXT")];
    layout.extend(flags.iter().filter(|flag| global.decorations.has(flag.0)).map(|flag| flag.1.into()));
    let numbers = [
        (marks::INPUT_ATTACHMENT, "input_attachment_index"),
        (marks::CONSTANT_ID, "constant_id"),
        (marks::LOCATION, "location"),
        ("vk_index", "index"),
    ];
    let numbers = &numbers[..if global.kind == GlobalKind::Output { 4 } else { 3 }];
    layout.extend(
        numbers.iter().filter_map(|(mark, name)| Some(format!("{name} = {}", marks::number_of(global, mark)?))),
    );
    layout
}

/// Each is followed by a space.
pub(super) fn memory_qualifiers(types: &Types, global: &Global) -> String {
    let words = [(is_coherent(types, global), "coherent "), (global.decorations.has("volatile"), "volatile ")];
    words.iter().filter(|word| word.0).map(|word| word.1).collect()
}
