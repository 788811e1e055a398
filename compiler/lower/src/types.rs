//! Maps concrete checked types to IR types. Optionals and tuples become structs, and enums their tags.
//!
//! A struct is first *declared*, which gives it an id, and later *filled* with fields. Only what is held by value is
//! filled at once, so that a struct may point to itself, and meeting one that is being filled means a true cycle.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_check::{self as check, DeclId, DeclKind, DeclRef, Ty, TypeKind};
use slangpad_ir::{self as ir, Field, MatrixLayout, Scalar, Struct, StructId, StructKind, Type, TypeId};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast;

use crate::Lowerer;

/// How deeply structs may hold one another, which bounds every later recursion over a type.
const MAX_NESTING: usize = 128;
/// How many fields a struct may have, with those of the structs in it.
const MAX_FIELDS: usize = 100_000;

#[derive(Default)]
pub(crate) struct TypeTable<'a> {
    ids: FxHashMap<Ty<'a>, TypeId>,
    /// Every type that became a struct of its own, in order.
    pub structs: Vec<Ty<'a>>,
    /// How many of them have had their differentials looked up.
    pub linked: usize,
    unfilled: FxHashMap<StructId, Ty<'a>>,
    queue: Vec<StructId>,
    filling: Vec<StructId>,
    bulks: FxHashMap<StructId, Bulk>,
    slots: FxHashMap<DeclId, Slot>,
    atomic_holders: FxHashSet<StructId>,
    /// The types whose bytes are seen from outside.
    pub exposed: FxHashSet<Ty<'a>>,
    /// The interfaces that are held as their only case.
    pub opening: FxHashSet<Ty<'a>>,
}

/// What a walk over a struct costs. An array counts as one element.
#[derive(Clone, Copy, Default)]
struct Bulk {
    height: usize,
    fields: usize,
}

/// Where a declared field is in its IR struct.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub index: u32,
    pub bits: Option<BitRange>,
}

#[derive(Clone, Copy)]
pub(crate) struct BitRange {
    pub offset: u32,
    pub width: u32,
}

pub(crate) fn scalar(scalar: check::Scalar) -> Scalar {
    use check::Scalar::*;
    match scalar {
        Bool => Scalar::Bool,
        Int8 => Scalar::I8,
        Int16 => Scalar::I16,
        Int => Scalar::I32,
        Int64 | IntPtr => Scalar::I64,
        Uint8 => Scalar::U8,
        Uint16 => Scalar::U16,
        Uint => Scalar::U32,
        Uint64 | UintPtr => Scalar::U64,
        Half => Scalar::F16,
        Float => Scalar::F32,
        Double => Scalar::F64,
    }
}

/// The element types of a tuple or a pack.
pub(crate) fn element_types(ty: Ty<'_>) -> Option<&[Ty<'_>]> {
    match ty.kind() {
        TypeKind::Tuple(pack) => pack.as_pack(),
        _ => ty.as_pack(),
    }
}

/// An optional pointer is just the pointer, with null for `none`.
pub(crate) fn is_nullable(ty: Ty) -> bool {
    matches!(ty.kind(), TypeKind::Optional(inner) if matches!(inner.kind(), TypeKind::Pointer { .. }))
}

impl<'a> Lowerer<'_, 'a> {
    /// The IR type of a value. `void` is an empty struct here, so that generic code can store one.
    pub fn ty(&mut self, ty: Ty<'a>) -> TypeId {
        if let TypeKind::Scalar(known) = ty.kind() {
            return TypeId::scalar(scalar(known));
        }
        let mut id = self.declare(ty);
        if !self.complete(id) {
            id = TypeId::I32;
        }
        while self.types.filling.is_empty()
            && let Some(next) = self.types.queue.pop()
        {
            self.fill(next);
        }
        id
    }

    pub fn result_type(&mut self, ty: Ty<'a>) -> TypeId {
        if ty.is_void() { TypeId::VOID } else { self.ty(ty) }
    }

    /// The slot of a field of `owner`.
    pub fn slot(&mut self, owner: Ty<'a>, field: DeclId) -> Slot {
        self.ty(owner);
        self.types.slots.get(&field).copied().unwrap_or_else(|| {
            // A differential pair is made by the IR, in the order of the library's fields.
            let fields = owner.as_named().map_or(&[][..], |owner| self.checker.fields(owner));
            Slot { index: fields.iter().position(|&known| known == field).unwrap_or(0) as u32, bits: None }
        })
    }

    /// Whether a value holds an atomic, so that a copy of it would be another thing.
    pub fn has_identity(&mut self, ty: Ty<'a>) -> bool {
        matches!(ty.kind(), TypeKind::Named(_) | TypeKind::Array(..)) && {
            let id = self.ty(ty);
            self.holds_atomic(id)
        }
    }

    fn holds_atomic(&self, ty: TypeId) -> bool {
        match self.module.types[ty] {
            Type::Atomic(_) => true,
            Type::Array { element, .. } => self.holds_atomic(element),
            Type::Struct(id) => self.types.atomic_holders.contains(&id),
            _ => false,
        }
    }

    pub fn declare(&mut self, ty: Ty<'a>) -> TypeId {
        if let Some(&id) = self.types.ids.get(&ty) {
            return id;
        }
        if let Some(shape) = self.checker.impossible_shape(ty) {
            self.error(
                30420,
                format!("the shapes and axes of `{}` do not fit together", self.checker.type_name(shape)),
            );
        }
        let id = self.translate(ty);
        *self.types.ids.entry(ty).or_insert(id)
    }

    fn translate(&mut self, ty: Ty<'a>) -> TypeId {
        let translated = match ty.kind() {
            TypeKind::Opened { interface, .. } => return self.declare(interface),
            _ if ty.has_opened() || ty.is_interface() => return self.declare_union(ty),
            TypeKind::Scalar(known) => Type::Scalar(scalar(known)),
            TypeKind::String => Type::String,
            TypeKind::Vector(element, len) => Type::Vector { element: self.component(element), len: self.extent(len) },
            TypeKind::Matrix { element, rows, columns, layout } => Type::Matrix {
                element: self.component(element),
                rows: self.extent(rows),
                columns: self.extent(columns),
                layout: match layout.as_int() {
                    Some(1) => MatrixLayout::RowMajor,
                    Some(2) => MatrixLayout::ColumnMajor,
                    _ => self.options.matrix_layout,
                },
            },
            TypeKind::Array(element, len) => {
                Type::Array { element: self.declare(element), len: len.map(|len| self.array_length(len)) }
            }
            TypeKind::Pointer { pointee, space, .. } => {
                let pointee = if pointee.is_void() { TypeId::VOID } else { self.declare_in_memory(pointee) };
                Type::Pointer { pointee, space: self.address_space(space) }
            }
            TypeKind::Optional(inner) if is_nullable(ty) => return self.declare(inner),
            TypeKind::Void | TypeKind::Optional(_) | TypeKind::Tuple(_) | TypeKind::Pack(_) => {
                return self.declare_struct(ty);
            }
            TypeKind::Named(named) => return self.translate_named(ty, named),
            _ => {
                self.reject_unresolved(ty);
                return TypeId::I32;
            }
        };
        self.module.types.intern(translated)
    }

    fn translate_named(&mut self, ty: Ty<'a>, named: DeclRef<'a>) -> TypeId {
        let decl = *self.checker.decl(named.id);
        if decl.kind == DeclKind::Enum {
            return TypeId::scalar(scalar(self.checker.enum_tag(named.id)));
        }

        self.builtin_type(named).or_else(|| self.pair_type(named)).unwrap_or_else(|| self.declare_struct(ty))
    }

    /// Reports a type or a value that linking and instantiation left open.
    pub fn reject_unresolved(&mut self, ty: Ty<'a>) {
        let open = ty.find(&mut |part| matches!(part.kind(), TypeKind::Constant(_) | TypeKind::Associated(_)));
        let name = self.checker.type_name(open.unwrap_or(ty));
        match open.unwrap_or(ty).kind() {
            TypeKind::Error => self.report(Diagnostic::limit(self.site, "this type cannot be instantiated")),
            TypeKind::Associated(_) => self.error(33180, format!("`{name}` is not known for an interface type")),
            TypeKind::Constant(decl) if self.checker.is_shader_parameter(decl.id) => {
                self.unsupported("a specialisation constant as a size or a generic argument");
            }
            TypeKind::Constant(decl) | TypeKind::Named(decl) => self.reject_undefined(decl.id),
            _ => self.unsupported(&format!("`{name}` here, where it is not concrete")),
        }
    }

    pub fn reject_undefined(&mut self, id: DeclId) {
        let decl = *self.checker.decl(id);
        if self.checker.decl(decl.parent).kind == slangpad_check::DeclKind::Interface && self.checker.has_errors() {
            // The type that should have met the requirement has been reported.
            return;
        }
        let span = if self.checker.is_library(id) { self.site } else { decl.span };
        let message = format!("`{}` is declared but never defined", decl.name);
        self.report(Diagnostic::error(45001, span, message).note(self.site, "it is needed here"));
    }

    pub fn integer(&mut self, value: Ty<'a>) -> Option<i64> {
        value.as_int().or_else(|| {
            self.reject_unresolved(value);
            None
        })
    }

    fn component(&mut self, element: Ty<'a>) -> Scalar {
        let id = self.declare(element);
        if let Type::Scalar(scalar) = self.module.types[id] {
            return scalar;
        }
        let name = self.checker.type_name(element);
        self.error(38203, format!("a vector or a matrix cannot hold `{name}`"));
        Scalar::I32
    }

    fn extent(&mut self, len: Ty<'a>) -> u8 {
        let len = self.integer(len).unwrap_or(1);
        if !(1..=4).contains(&len) {
            self.error(38206, format!("a vector or a side of a matrix has 1 to 4 components, not {len}"));
        }
        len.clamp(1, 4) as u8
    }

    fn array_length(&mut self, len: Ty<'a>) -> u32 {
        let len = self.integer(len).unwrap_or(1);
        i32::try_from(len).ok().and_then(|len| u32::try_from(len).ok()).unwrap_or_else(|| {
            self.error(30025, format!("an array cannot have {len} elements"));
            1
        })
    }

    pub fn declare_struct(&mut self, ty: Ty<'a>) -> TypeId {
        let name = self.struct_name(ty);
        let spelling = Some(self.checker.type_name(ty)).filter(|spelling| *spelling != name).unwrap_or_default();
        let kind = if matches!(ty.kind(), TypeKind::Optional(_) | TypeKind::Tuple(_)) {
            StructKind::Tuple
        } else {
            StructKind::Plain
        };
        let id = self.module.types.structs.push(Struct { name, spelling, kind, ..Struct::default() });
        self.types.structs.push(ty);
        self.types.unfilled.insert(id, ty);
        self.types.queue.push(id);
        self.module.types.intern(Type::Struct(id))
    }

    /// Fills what `ty` holds by value. False if that cannot be done, which has been reported.
    fn complete(&mut self, ty: TypeId) -> bool {
        match self.module.types[ty] {
            Type::Array { element, .. } => self.complete(element),
            Type::Struct(id) if self.types.filling.contains(&id) => {
                let span =
                    self.types.filling.iter().rev().fold(self.site, |span, &id| self.module.types[id].span.or(span));
                let message = format!("`{}` contains itself, so it has no size", self.module.types.spell(ty));
                self.report(Diagnostic::error(41001, span, message).help("hold the inner value through a pointer"));
                false
            }
            Type::Struct(id) => {
                if self.types.filling.len() < MAX_NESTING {
                    self.fill(id);
                }
                let Bulk { height, fields } = self.bulk(ty);
                let fits = self.types.filling.len() + height < MAX_NESTING && fields <= MAX_FIELDS;
                if !fits {
                    self.types.unfilled.remove(&id);
                    let message = format!("structs may nest {MAX_NESTING} deep and hold {MAX_FIELDS} fields in all");
                    self.exhaust(Diagnostic::limit(self.site, message));
                }
                fits
            }
            _ => true,
        }
    }

    fn bulk(&self, ty: TypeId) -> Bulk {
        match self.module.types[ty] {
            Type::Array { element, .. } => self.bulk(element),
            Type::Struct(id) => self.types.bulks.get(&id).copied().unwrap_or_default(),
            _ => Bulk::default(),
        }
    }

    fn fill(&mut self, id: StructId) {
        let Some(ty) = self.types.unfilled.remove(&id) else { return };
        self.types.filling.push(id);
        let fields = match ty.kind() {
            _ if ty.has_opened() || ty.is_interface() => self.union_fields(id, ty),
            TypeKind::Named(named) => self.named_fields(id, named),
            TypeKind::Optional(inner) => {
                vec![Field::new("value", self.ty(inner)), Field::new("hasValue", TypeId::BOOL)]
            }
            _ => {
                let elements = element_types(ty).unwrap_or_default().iter().enumerate();
                elements.map(|(index, &element)| Field::new(format!("item{index}"), self.ty(element))).collect()
            }
        };
        self.types.filling.pop();
        let inner = fields.iter().map(|field| self.bulk(field.ty));
        let bulk = inner.fold(Bulk { height: 1, fields: fields.len() }, |whole, part| Bulk {
            height: whole.height.max(part.height + 1),
            fields: whole.fields + part.fields,
        });
        self.types.bulks.insert(id, bulk);
        if fields.iter().any(|field| self.holds_atomic(field.ty)) {
            self.types.atomic_holders.insert(id);
        }
        self.module.types[id].fields = fields;
    }

    fn named_fields(&mut self, id: StructId, named: DeclRef<'a>) -> Vec<Field> {
        let decl = *self.checker.decl(named.id);
        self.module.types[id].span = self.user_span(named.id);
        self.module.types[id].decorations = self.decorations(named);
        if matches!(decl.syntax.map(|syntax| syntax.kind), Some(ast::DeclKind::Block { .. })) {
            self.module.types[id].kind = StructKind::Block;
        }
        let mut fields: Vec<Field> = Vec::new();
        // The bits taken in the last field, while that is one that bit fields share.
        let mut taken = None;
        for &field in self.checker.fields(named) {
            let ty = self.field_type(named, field);
            let outer = self.site;
            self.site = self.user_span(field).or(outer);
            let ty = self.ty(ty);
            self.site = outer;
            let bits = match self.checker.bit_width(field) {
                Some(width) => {
                    let bits = self.module.types.scalar_of(ty).map_or(32, Scalar::bits);
                    Some(place_bits(&self.module.types, &mut fields, &mut taken, bits, width))
                }
                None => {
                    taken = None;
                    fields.push(self.plain_field(DeclRef { id: field, args: named.args }, ty));
                    None
                }
            };
            self.types.slots.insert(field, Slot { index: fields.len().saturating_sub(1) as u32, bits });
        }
        fields
    }

    fn plain_field(&mut self, field: DeclRef<'a>, ty: TypeId) -> Field {
        let decl = *self.checker.decl(field.id);
        let mut lowered = Field::new(crate::names::identifier(decl.name.as_str(), "base"), ty);
        lowered.decorations = self.decorations(field);
        lowered.span = self.user_span(field.id);
        if decl.syntax.is_none() && lowered.name == "base" {
            lowered.decorations.attributes.push(ir::Attribute::new("base", Vec::new()));
        }
        lowered
    }

    pub fn field_type(&mut self, owner: DeclRef<'a>, field: DeclId) -> Ty<'a> {
        let ty = self.checker.variable_type(field);
        self.checker.instantiate(ty, owner.args)
    }
}

/// Neighbouring bit fields share an unsigned field, as wide as the widest of their types, for as long as they fit.
fn place_bits(types: &ir::Types, fields: &mut Vec<Field>, taken: &mut Option<u32>, bits: u32, width: u32) -> BitRange {
    if width == 0 {
        *taken = None;
        return BitRange { offset: 0, width };
    }
    if let (Some(offset), Some(last)) = (*taken, fields.last_mut()) {
        let room = types.scalar_of(last.ty).map_or(0, Scalar::bits).max(bits);
        if offset + width <= room {
            last.ty = TypeId::scalar(Scalar::unsigned(room));
            *taken = Some(offset + width);
            return BitRange { offset, width };
        }
    }
    fields.push(Field::new(format!("bits{}", fields.len()), TypeId::scalar(Scalar::unsigned(bits))));
    *taken = Some(width);
    BitRange { offset: 0, width }
}
