//! Replaces globals with the several that a target declares for them. An array of structs becomes a struct of arrays.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::simplify::remove_dead_code;
use slangpad_ir::{Arena, Builder, Global, GlobalId, GlobalKind, Module, Op, Rewrite, Type, TypeId, Value, rewrite};
use slangpad_source::Diagnostic;

use super::retype::succeed;

/// Where the parts of a global have gone.
pub(super) enum Node {
    /// Into the same part of the nearest enclosing `Buffer`.
    Data,
    /// Into a global with one dimension for each enclosing `Array`. Its numbers may be of another type and length.
    Leaf(GlobalId),
    /// A node for each field, element or component.
    Members(Vec<Node>),
    /// One node for all the elements of an array, a patch or a mesh output.
    Array(Box<Node>),
    /// The `Data` inside is in this constant buffer, or in one field of it.
    Buffer { global: GlobalId, field: Option<u32>, contents: Box<Node> },
}

/// A place within a split global that is not one place any more.
#[derive(Clone)]
struct Part<'a> {
    node: &'a Node,
    ty: TypeId,
    indices: Vec<Value>,
    data: Option<Value>,
    writable: bool,
}

enum Found<'a> {
    Place(Value),
    Part(Part<'a>),
}

pub(super) fn split_globals(module: &mut Module, nodes: &FxHashMap<GlobalId, Node>) -> Result<(), Diagnostic> {
    let mut error = None;
    for id in module.reachable_with(&|op| matches!(op, Op::Global(global) if nodes.contains_key(global))) {
        let mut splitter = Splitter { globals: &module.globals, nodes, parts: FxHashMap::default(), error: None };
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| splitter.instruction(b, value));
        remove_dead_code(&mut module.functions[id]);
        error = error.or(splitter.error);
    }
    error.map_or(Ok(()), Err)
}

struct Splitter<'a> {
    globals: &'a Arena<GlobalId, Global>,
    nodes: &'a FxHashMap<GlobalId, Node>,
    parts: FxHashMap<Value, Part<'a>>,
    error: Option<Diagnostic>,
}

impl<'a> Splitter<'a> {
    fn instruction(&mut self, b: &mut Builder, value: Value) -> Rewrite {
        let mut parts = Vec::new();
        let mut op = std::mem::replace(&mut b.function[value].op, Op::Discard);
        op.for_each_operand_mut(|operand| match self.find(b, *operand) {
            Some(Found::Place(place)) => *operand = place,
            Some(Found::Part(part)) => parts.push((*operand, part)),
            None => {}
        });
        let Some((_, first)) = parts.first().cloned() else {
            b.function[value].op = op;
            return Rewrite::Keep;
        };
        b.function[value].op = op.clone();
        let found = match op {
            Op::Field { index, .. } => self.member(b, &first, index),
            Op::Index { index, .. } | Op::Element { index, .. } => self.element(b, &first, index),
            Op::Load(_) if matches!(b.types[first.ty], Type::Opaque(_)) => Found::Part(first),
            Op::Load(_) => {
                let whole = self.gather(b, Found::Part(first));
                return succeed(b, value, whole);
            }
            Op::Store { value: stored, .. } => {
                self.scatter(b, Found::Part(first), stored);
                return Rewrite::Remove;
            }
            // The vertex goes to the stream's outputs, and the primitive is left with nothing to say.
            Op::Primitive { primitive, arguments } if matches!(b.types[first.ty], Type::Opaque(_)) => {
                if let (Kind::Stage(StageOp::AppendVertex), &[_, vertex]) = (primitive.kind(), &arguments[..]) {
                    let outputs = self.open(b, Part { ty: b.ty(vertex), ..first });
                    self.scatter(b, outputs, vertex);
                }
                return Rewrite::Replace(b.primitive(primitive, Vec::new(), TypeId::VOID));
            }
            _ => {
                for (operand, part) in parts {
                    let copy = self.copy(b, part);
                    b.function[value]
                        .op
                        .for_each_operand_mut(|other| *other = if *other == operand { copy } else { *other });
                }
                return Rewrite::Keep;
            }
        };
        match found {
            Found::Place(place) => Rewrite::Replace(place),
            Found::Part(part) => {
                self.parts.insert(value, part);
                Rewrite::Remove
            }
        }
    }

    fn find(&self, b: &mut Builder, operand: Value) -> Option<Found<'a>> {
        let Op::Global(global) = b.function[operand].op else {
            return self.parts.get(&operand).cloned().map(Found::Part);
        };
        let writable = self.globals[global].kind == GlobalKind::Output;
        let part =
            Part { node: self.nodes.get(&global)?, ty: b.ty(operand), indices: Vec::new(), data: None, writable };
        Some(self.open(b, part))
    }

    /// Goes as far towards one place as the node allows.
    fn open(&self, b: &mut Builder, part: Part<'a>) -> Found<'a> {
        match *part.node {
            Node::Data => Found::Place(part.data.unwrap_or_else(|| b.variable("", part.ty, None))),
            Node::Leaf(global) => {
                let place = self.leaf(b, global, &part);
                if b.ty(place) == part.ty { Found::Place(place) } else { Found::Part(part) }
            }
            Node::Buffer { global, field, ref contents } => {
                let buffer = self.leaf(b, global, &part);
                let buffer = b.load(buffer);
                let whole = b.deref(buffer);
                let data = Some(field.map_or(whole, |field| b.field(whole, field)));
                self.open(b, Part { node: contents, data, ..part })
            }
            Node::Members(_) | Node::Array(_) => Found::Part(part),
        }
    }

    fn leaf(&self, b: &mut Builder, global: GlobalId, part: &Part) -> Value {
        let whole = b.global(global, self.globals[global].ty);
        part.indices.iter().fold(whole, |place, &index| b.index(place, index))
    }

    fn member(&mut self, b: &mut Builder, part: &Part<'a>, index: u32) -> Found<'a> {
        let Node::Members(members) = part.node else {
            let index = b.i32(index as i32);
            return self.element(b, part, index);
        };
        let ty = b.types.member(part.ty, index).unwrap_or(TypeId::VOID);
        let data =
            part.data.filter(|&data| b.types.member_count(b.ty(data)) > Some(index)).map(|data| b.member(data, index));
        self.open(b, Part { node: members.get(index as usize).unwrap_or(&Node::Data), ty, data, ..part.clone() })
    }

    fn element(&mut self, b: &mut Builder, part: &Part<'a>, index: Value) -> Found<'a> {
        match (part.node, b.function.literal(index)) {
            (Node::Array(node), _) => {
                let ty = b.types.element(part.ty).unwrap_or(TypeId::VOID);
                let data =
                    part.data.filter(|&data| b.types.inner(b.ty(data)).is_some()).map(|data| b.index(data, index));
                let indices = part.indices.iter().copied().chain([index]).collect();
                self.open(b, Part { node, ty, indices, data, ..*part })
            }
            (Node::Members(_), Some(known)) => self.member(b, part, known.bits as u32),
            _ => {
                let copy = self.copy(b, part.clone());
                Found::Place(b.index(copy, index))
            }
        }
    }

    /// A local with the part's value, for a use that needs one place.
    fn copy(&mut self, b: &mut Builder, part: Part<'a>) -> Value {
        if part.writable {
            self.error.get_or_insert(Diagnostic::unsupported(b.span, "this way of writing to a stage output"));
        }
        let (ty, whole) = (part.ty, self.gather(b, Found::Part(part)));
        b.variable("", ty, Some(whole))
    }

    fn count(&mut self, b: &Builder, ty: TypeId) -> u32 {
        b.types.member_count(ty).unwrap_or_else(|| {
            self.error.get_or_insert(Diagnostic::unsupported(b.span, "a copy of an array that has no size"));
            0
        })
    }

    fn gather(&mut self, b: &mut Builder, found: Found<'a>) -> Value {
        match found {
            Found::Place(place) => b.load(place),
            Found::Part(ref part @ Part { node: &Node::Leaf(global), ty, .. }) => {
                let place = self.leaf(b, global, part);
                let loaded = b.load(place);
                coerce(b, loaded, ty)
            }
            Found::Part(part) => {
                let mut members = Vec::new();
                for index in 0..self.count(b, part.ty) {
                    let member = self.member(b, &part, index);
                    members.push(self.gather(b, member));
                }
                b.construct(part.ty, members)
            }
        }
    }

    fn scatter(&mut self, b: &mut Builder, found: Found<'a>, value: Value) {
        match found {
            Found::Place(place) => b.store(place, value),
            Found::Part(ref part @ Part { node: &Node::Leaf(global), .. }) => {
                let place = self.leaf(b, global, part);
                let value = coerce(b, value, b.ty(place));
                b.store(place, value);
            }
            Found::Part(part) => {
                for index in 0..self.count(b, part.ty) {
                    let (member, value) = (self.member(b, &part, index), b.member(value, index));
                    self.scatter(b, member, value);
                }
            }
        }
    }
}

/// `value` as `ty`: its numbers converted, a vector cut short or filled with zeros, a matrix transposed to fit.
pub(super) fn coerce(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    let (from, scalar) = (b.ty(value), b.types.scalar_of(ty));
    let len = |b: &Builder, ty| b.types.member_count(ty);
    match (len(b, from), len(b, ty), scalar) {
        _ if from == ty => value,
        _ if matches!(b.types[from], Type::Matrix { .. }) => transpose(b, value, ty),
        (have, want, Some(_)) if have == want && b.types.scalar_of(from).is_some() => b.convert(value, ty),
        (_, None, _) => {
            let first = b.member(value, 0);
            coerce(b, first, ty)
        }
        (Some(have), Some(want), Some(_)) if have > want && want > 1 && b.types.scalar_of(from).is_some() => {
            let kept = b.swizzle(value, (0..want as u8).collect());
            b.convert(kept, ty)
        }
        (have, Some(want), _) => {
            let element = b.types.element(ty).unwrap_or(ty);
            let mut parts = if have.is_some() { b.members(value) } else { vec![value] };
            parts.resize(want as usize, b.zero(element));
            let parts = parts.into_iter().map(|part| coerce(b, part, element)).collect();
            b.construct(ty, parts)
        }
    }
}

/// The transpose of `matrix`, whose type is `ty`, component by component.
pub(super) fn transpose(b: &mut Builder, matrix: Value, ty: TypeId) -> Value {
    let (old_rows, row) = (b.members(matrix), b.types.element(ty).unwrap_or(ty));
    let mut rows = Vec::new();
    for index in 0..b.types.member_count(ty).unwrap_or(0) {
        let column = old_rows.iter().map(|&old| b.member(old, index)).collect();
        rows.push(b.construct(row, column));
    }
    b.construct(ty, rows)
}
