//! How an interface value is held, given the concrete types that can reach it.
//!
//! - With one such type, it is a value of that type.
//! - With several, it is a tag and a field for each, which resources and derivatives can live in.
//! - If the host or a pointer sees it, it has the reference layout: a 16-byte header, then the value's bytes.
//!
//! A type that depends on what an interface value holds, such as `shape.Hit`, is a field for each type that it can
//! be. It has no tag, since it goes with that value's.

use rustc_hash::FxHashSet;
use slangpad_check::{Ty, TypeKind};
use slangpad_ir::{self as ir, Field, Scalar, StructId, StructKind, Type, TypeId};
use slangpad_layout::Rules;
use slangpad_source::Diagnostic;

use crate::Lowerer;

/// The fields of the reference layout before its payload; the second holds the id.
pub(crate) const HEADER_FIELDS: u32 = 2;
pub(crate) const HEADER_BYTES: u32 = 16;
/// The payload of an interface that states no size and that no type reaches.
const DEFAULT_PAYLOAD: u32 = 16;
const MAX_PAYLOAD: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holding {
    Direct,
    /// The field of each case is its position plus `first`; with a tag, that comes before them.
    Fields {
        first: u32,
    },
    Bytes,
}

/// The first opened type within `ty`.
pub(crate) fn find_opened(ty: Ty<'_>) -> Option<Ty<'_>> {
    ty.has_opened().then(|| ty.find(&mut |part| matches!(part.kind(), TypeKind::Opened { .. })))?
}

/// The interface that an opened type came from; any other type is left alone.
pub(crate) fn closed(ty: Ty<'_>) -> Ty<'_> {
    if let TypeKind::Opened { interface, .. } = ty.kind() { interface } else { ty }
}

impl<'a> Lowerer<'_, 'a> {
    /// The concrete types that an interface, or a type that depends on an opened one, can be.
    pub fn cases(&mut self, union: Ty<'a>) -> Vec<Ty<'a>> {
        let union = closed(union);
        let Some(opened) = find_opened(union) else {
            return self.known.interfaces.get(&union).map(|reach| reach.types.clone()).unwrap_or_default();
        };
        let mut cases = Vec::new();
        for concrete in self.cases(opened) {
            let case = self.checker.replace(union, opened, concrete);
            for case in if case.has_opened() { self.cases(case) } else { vec![case] } {
                if !cases.contains(&case) {
                    cases.push(case);
                }
            }
        }
        cases
    }

    pub fn holding(&mut self, union: Ty<'a>) -> Holding {
        let union = closed(union);
        if self.known.interfaces.get(&union).is_some_and(|reach| reach.in_memory) {
            Holding::Bytes
        } else if self.cases(union).len() == 1 {
            Holding::Direct
        } else {
            Holding::Fields { first: u32::from(!union.has_opened()) }
        }
    }

    /// The number that stands for each of an interface's [`cases`](Self::cases) in its values.
    pub fn tags(&mut self, interface: Ty<'a>) -> Vec<u32> {
        let cases = self.cases(interface);
        if self.holding(interface) == Holding::Bytes {
            self.ids(interface, &cases)
        } else {
            (0..cases.len() as u32).collect()
        }
    }

    /// The ids that `-conformance` gave, and the lowest free ones for the rest.
    pub fn ids(&self, interface: Ty<'a>, types: &[Ty<'a>]) -> Vec<u32> {
        let stated = |ty| {
            let mut candidates = self.program.conformances.iter().filter(|known| known.ty == ty && known.id.is_some());
            candidates
                .clone()
                .find(|known| known.interface == interface)
                .or(candidates.next())
                .and_then(|known| known.id)
        };
        let mut ids: Vec<Option<u32>> = Vec::new();
        for &ty in types {
            ids.push(stated(ty).filter(|id| !ids.contains(&Some(*id))));
        }
        let mut free = (0..).filter(|id| !ids.contains(&Some(*id)));
        ids.iter().map(|id| id.or_else(|| free.next()).unwrap_or(0)).collect()
    }

    /// The types that a value made outside the program can have: those that the command line names or that are exported.
    pub fn linked_types(&mut self, interface: Ty<'a>) -> Vec<Ty<'a>> {
        let program = self.program;
        let mut named: Vec<_> = program.conformances.iter().map(|known| known.ty).collect();
        named.extend(&program.specializations);
        let declared = self.checker.conforming_types(program, interface);
        let is_exported =
            |ty: &Ty| ty.as_named().is_some_and(|named| self.checker.decl(named.id).has_keyword("export"));
        named.extend(declared.into_iter().filter(is_exported));
        let mut linked = Vec::new();
        for ty in named {
            if !linked.contains(&ty) && self.checker.conforms(ty, interface) {
                self.learned.add_type(interface, ty);
                linked.push(ty);
            }
        }
        linked
    }

    pub fn declare_in_memory(&mut self, ty: Ty<'a>) -> TypeId {
        self.expose(ty);
        self.declare(ty)
    }

    /// Notes that the bytes of a `ty` are seen from outside, and so are those of any interface value in it.
    pub fn expose(&mut self, ty: Ty<'a>) {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if ty.as_scalar().is_some() || !self.types.exposed.insert(ty) {
                continue;
            }
            if ty.is_interface() {
                self.learned.set_in_memory(ty);
                self.linked_types(ty);
                pending.extend(self.cases(ty));
            }
            pending.extend(self.held_types(ty));
        }
    }

    /// Whether a `ty` holds an interface value that more than one type can stand behind.
    pub fn holds_dynamic_value(&mut self, ty: Ty<'a>) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop().filter(|_| !self.known.interfaces.is_empty()) {
            if ty.is_interface() && self.cases(ty).len() > 1 {
                return true;
            }
            pending.extend(self.held_types(ty).into_iter().filter(|&held| seen.insert(held)));
        }
        false
    }

    /// The types of what a `ty` holds by value.
    fn held_types(&mut self, ty: Ty<'a>) -> Vec<Ty<'a>> {
        match ty.kind() {
            TypeKind::Named(named) => {
                self.checker.fields(named).iter().map(|&field| self.field_type(named, field)).collect()
            }
            TypeKind::Array(inner, _) | TypeKind::Optional(inner) | TypeKind::Tuple(inner) => vec![inner],
            TypeKind::Pack(elements) => elements.to_vec(),
            _ => Vec::new(),
        }
    }

    pub fn declare_union(&mut self, union: Ty<'a>) -> TypeId {
        // Through a generic argument, the one case may mention the interface again.
        match (self.holding(union), &self.cases(union)[..]) {
            (Holding::Direct, &[only]) if self.types.opening.insert(union) => self.declare(only),
            _ => self.declare_struct(union),
        }
    }

    pub fn union_fields(&mut self, id: StructId, union: Ty<'a>) -> Vec<Field> {
        let cases = self.cases(union);
        if self.holding(union) == Holding::Bytes {
            self.module.types[id].kind = StructKind::Existential;
            let pair = self.module.types.vector(Scalar::U32, 2);
            let words = (0..self.payload_size(union, &cases).div_ceil(4))
                .map(|at| Field::new(format!("data{at}"), TypeId::U32));
            return [Field::new("type", pair), Field::new("witness", pair)].into_iter().chain(words).collect();
        }
        let tag = (!union.has_opened()).then(|| Field::new("tag", TypeId::U32));
        let mut fields: Vec<Field> = tag.into_iter().collect();
        for case in cases {
            let mut name = format!("as{}", self.struct_name(case));
            if fields.iter().any(|field| field.name == name) {
                name += &fields.len().to_string();
            }
            fields.push(Field::new(name, self.ty(case)));
        }
        fields
    }

    /// The size in `[anyValueSize(n)]`.
    pub fn stated_size(&mut self, interface: Ty<'a>) -> Option<u32> {
        match interface.kind() {
            TypeKind::Interface(decl) => self.decorations(decl).attribute("anyValueSize")?.int(0)?.try_into().ok(),
            TypeKind::Conjunction(parts) => parts.iter().filter_map(|&part| self.stated_size(part)).min(),
            _ => None,
        }
    }

    fn payload_size(&mut self, interface: Ty<'a>, cases: &[Ty<'a>]) -> u32 {
        let stated = self.stated_size(interface);
        let largest = cases.iter().map(|&case| self.packed_size(case, stated)).max();
        let size = stated.or(largest).unwrap_or(DEFAULT_PAYLOAD);
        if size > MAX_PAYLOAD {
            let message = format!("an interface value in memory holds at most {MAX_PAYLOAD} bytes, not {size}");
            self.report(Diagnostic::limit(self.site, message));
        }
        size.min(MAX_PAYLOAD)
    }

    /// The bytes that a `concrete` takes in a payload. Reports it if it cannot be one, or exceeds `room`.
    pub fn packed_size(&mut self, concrete: Ty<'a>, room: Option<u32>) -> u32 {
        let ty = self.ty(concrete);
        let types = &self.module.types;
        let mut memory = self.byte_layout();
        let size = memory.size(types, ty);
        let span = types.as_struct(ty).map_or(self.site, |definition| definition.span.or(self.site));
        let is_opaque = |part| {
            types.is_resource(part) && memory.rules() == Rules::Natural
                || matches!(types[part], Type::Atomic(_) | Type::String | Type::Array { len: None, .. })
                || types
                    .as_struct(part)
                    .is_some_and(|part| part.decorations.has("class") || part.decorations.has("__NonCopyableType"))
        };
        let name = types.spell(ty);
        if types.contains(ty, &is_opaque) {
            let message = format!("`{name}` holds something that is not plain bytes, so it cannot come from memory");
            self.report(Diagnostic::error(41014, span, message));
        } else if let Some(room) = room.filter(|&room| size > room) {
            let message = format!("`{name}` takes {size} bytes, but its interface's `anyValueSize` is {room}");
            self.report(Diagnostic::error(41019, span, message));
        }
        size
    }

    /// Tells the launcher which id stands for which type.
    pub fn list_conformances(&mut self) {
        for interface in self.types.structs.clone() {
            if interface.is_interface() && self.holding(interface) == Holding::Bytes {
                for (case, id) in self.cases(interface).into_iter().zip(self.tags(interface)) {
                    let (type_name, interface_name) = (self.checker.type_name(case), self.checker.type_name(interface));
                    let ty = self.ty(case);
                    self.module.conformances.push(ir::Conformance { type_name, interface_name, ty, id });
                }
            }
        }
    }
}
