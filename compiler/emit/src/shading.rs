//! What the HLSL, GLSL, WGSL and Metal back ends have in common.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{self, Kind, Reach, TextureOp, TextureOperands};
use slangpad_ir::{
    Access, BinaryOp, BufferKind, Decorations, Function, FunctionId, Global, GlobalId, GlobalKind, Module, Op, Scalar,
    Texture, TextureShape, Type, TypeId, Types, Value,
};
use slangpad_layout::{Api, ProgramLayout, Rules};
use slangpad_passes::shading::{
    Passable, alias_dynamic_resources, bind_parameters, declare_descriptor_heaps, declare_payloads, declare_stage_io,
    fold_texel_offsets, is_odd_matrix, name_interpolants, place_hit_objects, remove_empty_values, resolve_resources,
    specialize_arguments,
};
use slangpad_passes::{Pipeline, simplify};
use slangpad_source::{Diagnostic, Span};

use crate::writer::{Dialect, Expr, Text, Writer};
use crate::{Needs, Options, Output};

/// Gives the parameters their bindings and declarations. The stage passes need the layout that it returns.
pub fn bind(p: &mut Pipeline, options: &Options, passable: Passable) -> Result<ProgramLayout, Diagnostic> {
    let mut layout = ProgramLayout::new(&p.module, &options.layout);
    let set = layout.bindless_space;
    if options.layout.api == Api::Vulkan && p.run("descriptor heaps", |module| declare_descriptor_heaps(module, set)) {
        layout = ProgramLayout::new(&p.module, &options.layout);
    }
    p.run("bind parameters", |module| bind_parameters(module, &layout, passable))?;
    Ok(layout)
}

/// What GLSL and WGSL functions can take: samplers, and textures that are only read.
pub fn is_sampled(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Sampler { .. } | Type::Texture(Texture { access: Access::Read, .. }))
}

/// The globals that these functions use, in the order of the source, with the outputs last.
pub fn used_globals(module: &Module, functions: &[FunctionId]) -> Vec<GlobalId> {
    let mut used = Vec::new();
    for function in functions.iter().map(|&id| &module.functions[id]) {
        used.extend(function.live_values().into_iter().filter_map(|value| global_of(function, value)));
    }
    used.sort_unstable_by_key(|&id| (module.globals[id].kind == GlobalKind::Output, module.globals[id].span.start, id));
    used.dedup();
    used
}

fn global_of(function: &Function, value: Value) -> Option<GlobalId> {
    if let Op::Global(global) = function[value].op { Some(global) } else { None }
}

/// The texture of each depth comparison, where it is a global.
pub fn compared_textures(module: &Module) -> Vec<Option<GlobalId>> {
    let mut textures = Vec::new();
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body, &mut |_, inst| {
            if let Op::Primitive { primitive, arguments } = &inst.op
                && let Kind::Texture(TextureOp::Sample { compare: true, .. } | TextureOp::Gather { compare: true, .. }) =
                    primitive.kind()
            {
                textures.push(named_global(function, arguments[0]));
            }
        });
    }
    textures
}

/// The global that a handle is, or is an element of.
pub fn named_global(function: &Function, handle: Value) -> Option<GlobalId> {
    let Op::Load(place) = function[handle].op else { return None };
    global_of(function, function.root(place))
}

/// The type inside all the dimensions of an array, and those dimensions as C writes them: `[2][3]`.
pub fn dimensions(types: &Types, mut ty: TypeId) -> (TypeId, String) {
    let mut text = String::new();
    while let Type::Array { element, len } = types[ty] {
        text += &len.map_or("[]".into(), |len| format!("[{len}]"));
        ty = element;
    }
    (ty, text)
}

pub fn has_unsized_array(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| matches!(types[part], Type::Array { len: None, .. }))
}

/// The set and the binding of a global in Vulkan or WebGPU.
pub fn descriptor(global: &Global) -> Option<(u32, u32)> {
    global.decorations.registers.first().map(|register| (register.space.unwrap_or(0), register.index))
}

/// The component type of a texel, and how many components it has.
pub fn texel(types: &Types, texture: Texture) -> (Scalar, u32) {
    (types.scalar_of(texture.element).unwrap_or(Scalar::F32), types.member_count(texture.element).unwrap_or(1))
}

/// The component type of the four-vectors that Vulkan reads from a texture and writes to it.
pub fn texel_scalar(types: &Types, texture: Texture) -> Scalar {
    match texel(types, texture).0 {
        wide @ (Scalar::I64 | Scalar::U64) => wide,
        scalar if scalar.is_float() => Scalar::F32,
        scalar if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}

/// The packing of what a buffer or a pointer refers to.
pub fn vulkan_rules(options: &slangpad_layout::Options, types: &Types, handle: TypeId) -> Option<Rules> {
    match types[handle] {
        Type::Buffer { kind: BufferKind::ByteAddress, .. } => Some(Rules::Std430),
        Type::Buffer { layout, .. } => Some(options.storage_rules(layout)),
        Type::ConstantBuffer { layout, .. } => Some(options.constant_rules(layout)),
        Type::Pointer { .. } => Some(Rules::Natural),
        _ => None,
    }
}

/// How many numbers measure one layer of a texture.
pub fn rank(texture: Texture) -> usize {
    match texture.shape {
        TextureShape::D1 | TextureShape::Buffer => 1,
        TextureShape::D2 | TextureShape::Cube | TextureShape::Subpass => 2,
        TextureShape::D3 => 3,
    }
}

/// The format of a writable texture as GLSL names it: the one that the source gives, or else that of its texels.
pub fn image_format(types: &Types, global: &Global, texture: Texture) -> Option<String> {
    let given = global.decorations.attribute("format");
    if let Some(given) = given.and_then(|format| format.string(0)) {
        let given = given.to_ascii_lowercase();
        let known = match &*given {
            "unknown" => return None,
            "r11g11b10f" => "r11f_g11f_b10f",
            "rgb10a2" => "rgb10_a2",
            "rgb10a2ui" => "rgb10_a2ui",
            other => other,
        };
        return Some(known.replace("_snorm", "snorm").replace("snorm", "_snorm"));
    }
    let (scalar, len) = texel(types, texture);
    let channels = match len {
        1 => "r",
        2 => "rg",
        4 => "rgba",
        _ => return None,
    };
    let kind = match scalar {
        Scalar::F16 | Scalar::F32 => "f",
        Scalar::Bool | Scalar::F64 => return None,
        _ if scalar.is_signed() => "i",
        _ => "ui",
    };
    Some(format!("{channels}{}{kind}", scalar.bits()))
}

/// The type of the texture that an operation works on, and its operands by name.
pub fn texture_operands(
    types: &Types,
    function: &Function,
    op: TextureOp,
    arguments: &[Value],
) -> Option<(Texture, TextureOperands<Value>)> {
    let Type::Texture(texture) = types[function.ty(*arguments.first()?)] else { return None };
    let mut named = op.operands(texture.combined, arguments)?;
    // A cube takes no offset, so what stands in its place is the clamp, or a zero.
    if texture.shape == TextureShape::Cube {
        let offset = named.offset.take();
        named.clamp = named.clamp.or(offset.filter(|&offset| function.ty(offset) == TypeId::F32));
    }
    Some((texture, named))
}

/// The text of those operands that are there.
pub fn present(w: &mut Writer, dialect: &mut dyn Dialect, operands: &[Option<Value>]) -> Vec<Expr> {
    operands.iter().flatten().map(|&operand| w.operand(dialect, operand)).collect()
}

/// A `Select` as a branch, for the types that the target cannot choose between in an expression.
pub fn select_by_branch(w: &mut Writer, dialect: &mut dyn Dialect, ty: TypeId, operands: [Value; 3]) -> Expr {
    let [condition, accept, reject] = operands.map(|operand| w.operand(dialect, operand));
    let result = w.temporary(dialect, ty, Some(&reject));
    w.open(&format!("if ({condition})"));
    w.line(format!("{result} = {accept};"));
    w.close();
    result
}

/// The scalar that an atomic place holds.
pub fn atomic_scalar(w: &Writer, place: Value) -> Scalar {
    let (types, ty) = (&w.module.types, w.function().ty(place));
    types.scalar_of(types.inner(ty).unwrap_or(ty)).unwrap_or(Scalar::U32)
}

/// Whether an instruction is an element-wise primitive on operands wider than its spelling takes.
pub fn outreaches(types: &Types, function: &Function, value: Value, dialect: primitive::Dialect) -> bool {
    let Op::Primitive { primitive, ref arguments } = function[value].op else { return false };
    let ty = function.ty(value);
    let key = types.scalar_of(arguments.first().map_or(ty, |&first| function.ty(first)));
    let width = if matches!(types[ty], Type::Matrix { .. }) { Reach::Matrix } else { Reach::Vector };
    primitive.spelling(dialect, key).is_some_and(|spelling| spelling.reach(dialect) < width)
}

/// Whether a load from a texture names a mip level.
pub fn has_levels(texture: Texture) -> bool {
    texture.access == Access::Read && !texture.multisample && texture.shape != TextureShape::Buffer
}

/// Whether GLSL and WGSL both lack an operation on a whole matrix. They can add, subtract and convert those of floats.
pub fn lacks_on_matrix(types: &Types, function: &Function, value: Value) -> bool {
    let inst = &function[value];
    let mut is_odd = is_odd_matrix(types, inst.ty);
    inst.op.for_each_operand(|operand| is_odd |= is_odd_matrix(types, function.ty(operand)));
    let has_it = matches!(inst.op, Op::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) | Op::Convert(_));
    matches!(types[inst.ty], Type::Matrix { .. }) && (is_odd || !has_it)
}

/// The passes after which GLSL and WGSL code names each resource that it uses, and has no empty values.
pub fn name_resources(p: &mut Pipeline, passable: Passable) -> Result<(), Diagnostic> {
    p.run("remove empty values", remove_empty_values);
    p.run("simplify", simplify);
    p.run("texel offsets", fold_texel_offsets);
    p.run("specialize arguments", |module| specialize_arguments(module, passable));
    p.run("resolve resources", |module| resolve_resources(module, passable))?;
    p.run("remove empty values", remove_empty_values);
    // A place in a buffer that has only now been named may be the argument of a reference.
    p.run("specialize arguments", |module| specialize_arguments(module, passable));
    Ok(())
}

/// The passes after which resources, stage inputs and outputs, and payloads are the globals that Vulkan has.
pub fn declare_for_vulkan(p: &mut Pipeline, options: &Options) -> Result<(), Diagnostic> {
    p.run("hit objects", place_hit_objects)?;
    let layout = bind(p, options, is_sampled)?;
    p.run("dynamic resources", alias_dynamic_resources)?;
    p.run("stage inputs and outputs", |module| declare_stage_io(module, &layout, is_sampled))?;
    name_resources(p, is_sampled)?;
    p.run("interpolants", name_interpolants)?;
    p.run("payloads", declare_payloads);
    Ok(())
}

/// What a back end prints ahead of the globals, each item after those that it uses.
#[derive(Default)]
pub struct Definitions {
    pub text: Text,
    pub type_names: FxHashMap<TypeId, String>,
    helpers: Vec<&'static str>,
}

impl Definitions {
    /// Adds a function in the target's own language, unless it is there already.
    pub fn helper(&mut self, name: &'static str, text: &str) {
        if !self.helpers.contains(&name) {
            self.helpers.push(name);
            self.text.gap();
            self.text.verbatim(text);
            self.text.gap();
        }
    }

    /// Adds a struct or a block. `tail` follows the closing brace.
    pub fn braced(&mut self, head: &str, members: Vec<(String, Span)>, tail: &str, span: Span) {
        self.text.gap();
        self.text.open(head, span);
        members.into_iter().for_each(|(line, span)| self.text.line(line, span));
        self.text.close(tail, span);
        self.text.gap();
    }

    /// The whole output: `header`, these definitions, and all that the writer holds.
    pub fn finish(self, mut header: Text, mut w: Writer, needs: Needs) -> Result<Output, Diagnostic> {
        w.module.preludes.iter().for_each(|prelude| header.verbatim(prelude));
        for part in [self.text, std::mem::take(&mut w.text)] {
            header.gap();
            header.append(part);
        }
        w.finish(header, needs)
    }
}

/// Refuses a texel offset that is not a constant.
pub fn require_constant_offset(w: &mut Writer, offset: Option<Value>) {
    if offset.is_some_and(|offset| w.function().constant(offset).is_none()) {
        w.unsupported("a texel offset that is not a constant");
    }
}

/// Whether other groups must see what is written to a resource, or to any field of its elements.
pub fn is_coherent(types: &Types, global: &Global) -> bool {
    let asks = |decorations: &Decorations| decorations.has("globallycoherent") || decorations.has("coherent");
    let has_field = |ty| types.contains(ty, &|part| types.fields(part).iter().any(|field| asks(&field.decorations)));
    match types[dimensions(types, global.ty).0] {
        Type::Buffer { access, element, .. } | Type::Texture(Texture { access, element, .. }) => {
            access != Access::Read && (asks(&global.decorations) || has_field(element))
        }
        _ => false,
    }
}
