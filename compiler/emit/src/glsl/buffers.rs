//! Uniform and storage blocks: how their contents are stored, declared and reached.
//!
//! A block has no instance name unless it needs one, so that `result[i]` and `camera.position` read as they do in Slang.

use slangpad_ir::{Access, BufferKind, GlobalId, MatrixLayout, Module, Scalar, StructKind, Type, TypeId, Types, Value};
use slangpad_layout::{Memory, Options, Rules};
use slangpad_passes::shading::{is_odd_matrix, marks};
use slangpad_passes::storage::{Form, Policy};

use super::Glsl;
use super::declarations::{binding, memory_qualifiers};
use crate::shading::{TypeNames, dimensions, has_unsized_array, named_global, vulkan_rules};
use crate::writer::{Expr, Writer, list};

pub(super) struct Storage<'a> {
    pub options: &'a Options,
    /// One qualifier orders all the matrices of a block, so where some are column-major the others are kept as rows.
    has_column_major: bool,
}

impl<'a> Storage<'a> {
    pub fn new(module: &Module, options: &'a Options) -> Self {
        let (types, mut storage) = (&module.types, Self { options, has_column_major: false });
        let mut stored = types.all().ids().filter(|&handle| storage.contents(types, handle).is_some());
        storage.has_column_major =
            stored.any(|handle| types.inner(handle).is_some_and(|ty| has_column_major(types, ty)));
        storage
    }
}

fn has_column_major(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| matches!(types[part], Type::Matrix { layout: MatrixLayout::ColumnMajor, .. }))
}

impl Policy for Storage<'_> {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        vulkan_rules(self.options, types, handle)
    }

    fn form(&self, types: &mut Types, ty: TypeId, rules: Rules) -> Form {
        match types[ty] {
            Type::Matrix { layout: MatrixLayout::ColumnMajor, .. } if is_odd_matrix(types, ty) => {
                Form::Vectors { by_column: true }
            }
            Type::Matrix { layout: MatrixLayout::RowMajor, .. } if self.has_column_major => {
                Form::Vectors { by_column: false }
            }
            Type::Scalar(Scalar::Bool) | Type::Vector { element: Scalar::Bool, .. } if rules == Rules::C => {
                Form::Converted(types.with_scalar(ty, Scalar::U8))
            }
            _ => Form::Same,
        }
    }
}

/// How code reaches the contents of a block.
pub(super) enum Block {
    /// Its one member has the global's name.
    Transparent,
    /// Through this member of the instance.
    Member(&'static str),
    /// The instance has the fields of the struct.
    Instance,
    /// The fields of the struct have these global names.
    Members(Vec<String>),
}

impl Glsl<'_> {
    /// `handle` is the global's type, or that of its elements.
    pub(super) fn declare_block(&mut self, w: &mut Writer, id: GlobalId, handle: TypeId) {
        let (types, global) = (&w.module.types, &w.module.globals[id]);
        let (name, array) = (w.global_name(id), dimensions(types, global.ty).1);
        let contents = types.inner(handle).unwrap_or(TypeId::VOID);
        let (keyword, has_elements) = match types[handle] {
            _ if global.decorations.has(marks::SHADER_RECORD) => ("buffer", false),
            Type::Buffer { kind, access: Access::Read, .. } => ("readonly buffer", kind != BufferKind::Storage),
            Type::Buffer { kind, .. } => ("buffer", kind != BufferKind::Storage),
            _ if has_unsized_array(types, contents) || global.decorations.has("tbuffer") => ("readonly buffer", false),
            _ => ("uniform", false),
        };
        let rules = self.storage.contents(types, handle).unwrap_or(Rules::Std430);
        let (rules, offsets) = expressible(types, rules, contents, has_elements).unwrap_or_else(|| {
            w.unsupported("this packing of a buffer's contents");
            (rules, None)
        });
        let spread = types.as_struct(contents).filter(|definition| {
            !has_elements
                && (definition.kind == StructKind::Block || offsets.is_some() || has_unsized_array(types, contents))
        });
        let (block, mut members) = match (spread, &types[contents]) {
            (Some(definition), &Type::Struct(id)) if definition.kind == StructKind::Block && array.is_empty() => {
                let names: Vec<_> = definition.fields.iter().map(|field| w.names.global(&field.name)).collect();
                let members = self.fields(w, id, Some(&names));
                (Block::Members(names), members)
            }
            (Some(_), &Type::Struct(id)) => (Block::Instance, self.fields(w, id, None)),
            _ => {
                let member = if has_elements { "data" } else { "value" };
                let declarator = format!(
                    "{}{}",
                    if array.is_empty() { &name } else { member },
                    if has_elements { "[]" } else { "" }
                );
                let block = if array.is_empty() { Block::Transparent } else { Block::Member(member) };
                (block, vec![(self.declarator(w, contents, &declarator) + ";", w.span)])
            }
        };
        if let Some(offsets) = offsets {
            let mut placed: Vec<_> = offsets.into_iter().zip(members).collect();
            placed.sort_by_cached_key(|member| member.0 as usize);
            members = placed
                .into_iter()
                .map(|(offset, (line, span))| (format!("layout(offset = {offset}) {line}"), span))
                .collect();
        }
        if rules == Rules::Std430 && keyword == "uniform" && !global.decorations.has(marks::PUSH_CONSTANT) {
            self.require("GL_EXT_scalar_block_layout");
        }

        let layout = list(binding(global).into_iter().chain([self.packing(types, rules, contents)]));
        let title = if matches!(block, Block::Members(_)) { name.clone() } else { w.names.ty(&format!("{name}Block")) };
        w.text.gap();
        w.open(&format!("layout({layout}) {}{keyword} {title}", memory_qualifiers(types, global)));
        members.into_iter().for_each(|(line, span)| w.text.line(line, span));
        let has_instance = matches!(block, Block::Member(_) | Block::Instance);
        w.text.close(&if has_instance { format!(" {name}{array};") } else { ";".into() }, w.span);
        w.text.gap();
        self.blocks.insert(id, block);
    }

    /// The layout qualifiers that pack `contents` by `rules`.
    pub(super) fn packing(&mut self, types: &Types, rules: Rules, contents: TypeId) -> String {
        let name = match rules {
            Rules::Std140 => "std140",
            Rules::Std430 => "std430",
            _ => {
                self.require("GL_EXT_scalar_block_layout");
                "scalar"
            }
        };
        if has_column_major(types, contents) { format!("{name}, row_major") } else { name.into() }
    }

    pub(super) fn block_of(&self, w: &Writer, handle: Value) -> Option<&Block> {
        self.blocks.get(&named_global(w.function(), handle)?)
    }

    /// What a buffer or a pointer refers to: for a structured buffer, the array of its elements.
    pub(super) fn contents(&mut self, w: &mut Writer, handle: Value) -> Expr {
        let (types, whole) = (&w.module.types, w.operand(self, handle));
        match (&types[w.function().ty(handle)], self.block_of(w, handle)) {
            (&Type::Pointer { pointee, .. }, _)
                if !has_unsized_array(types, pointee) || types.as_struct(pointee).is_none() =>
            {
                whole.member("value")
            }
            (_, Some(Block::Member(member))) => whole.member(member),
            _ => whole,
        }
    }
}

/// Whether no GLSL block is packed as this constant buffer must be.
pub(super) fn lacks_packing(types: &Types, options: &Options, buffer: TypeId) -> bool {
    matches!(types[buffer], Type::ConstantBuffer { element, layout }
        if expressible(types, options.constant_rules(layout), element, false).is_none())
}

/// Rules that GLSL has and that put everything where `wanted` does, with offsets for the fields if they need them.
fn expressible(
    types: &Types,
    wanted: Rules,
    contents: TypeId,
    has_elements: bool,
) -> Option<(Rules, Option<Vec<u32>>)> {
    let has_offsets = |ty| types.fields(ty).iter().any(|field| field.decorations.pack_offset.is_some());
    let is_placed = has_offsets(contents);
    // Only the members of a block itself can be given offsets.
    if has_elements && is_placed || types.contains(contents, &|part| part != contents && has_offsets(part)) {
        return None;
    }
    let mut memory = Memory::new(wanted);
    if matches!(wanted, Rules::Std140 | Rules::Std430 | Rules::Natural) {
        return Some((wanted, is_placed.then(|| memory.of(types, contents).offsets.clone())));
    }
    [Rules::Natural, Rules::Std140].into_iter().find_map(|rules| {
        let mut native = Memory::new(rules);
        let same_stride = !has_elements || memory.stride(types, contents) == native.stride(types, contents);
        if same_stride && !is_placed && agree(types, contents, &mut memory, &mut native) {
            return Some((rules, None));
        }
        let offsets = memory.of(types, contents).offsets.clone();
        let fits = |(field, &offset): (&slangpad_ir::Field, &u32)| {
            let slangpad_layout::Footprint { size, align, .. } = *native.of(types, field.ty);
            let is_clear = !offsets.iter().any(|&other| other > offset && other - offset < size);
            offset % align == 0 && is_clear && agree(types, field.ty, &mut memory, &mut native)
        };
        let all_fit = !has_elements && !offsets.is_empty() && types.fields(contents).iter().zip(&offsets).all(fits);
        all_fit.then_some((rules, Some(offsets)))
    })
}

/// Whether both put every number of a `ty` at the same offset from its start.
fn agree(types: &Types, ty: TypeId, first: &mut Memory, second: &mut Memory) -> bool {
    let (one, other) = (first.of(types, ty), second.of(types, ty));
    one.stride == other.stride
        && one.offsets == other.offsets
        && match types[ty] {
            Type::Array { element, .. } => agree(types, element, first, second),
            _ => types.fields(ty).iter().all(|field| agree(types, field.ty, first, second)),
        }
}
