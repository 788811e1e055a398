//! Atomic operations that a target lacks, and the `atomic<T>` memory that WGSL demands for those it has.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{AtomicOp, BufferOp, Kind};
use slangpad_ir::{
    BinaryOp, Builder, Function, GlobalId, Loop, Module, Op, Primitive, Rewrite, Scalar, Struct, Type, TypeId, Types,
    Unroll, Value, rewrite,
};

use super::retype::succeed;
use crate::for_each_function;

/// Turns addition, minimum and maximum of `float` into loops that compare and exchange.
pub fn atomics_to_loops(module: &mut Module) {
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Atomic(_) | Kind::Buffer(_)))) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| match as_loop(b, value) {
            Some(old) => succeed(b, value, old),
            None => Rewrite::Keep,
        });
    }
}

fn as_loop(b: &mut Builder, value: Value) -> Option<Value> {
    let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return None };
    let (op, exchange) = match primitive.kind() {
        Kind::Atomic(op) => (op, Kind::Atomic(AtomicOp::CompareExchange)),
        Kind::Buffer(BufferOp::AtomicBytes(op)) => (op, Kind::Buffer(BufferOp::AtomicBytes(AtomicOp::CompareExchange))),
        _ => return None,
    };
    let combine = match op {
        _ if b.ty(value) != TypeId::F32 => return None,
        AtomicOp::Add => None,
        AtomicOp::Min => Primitive::from_name("min"),
        AtomicOp::Max => Primitive::from_name("max"),
        _ => return None,
    };
    let (mut target, exchange) = (arguments.clone(), Primitive::from_kind(exchange)?);
    let (operand, guess) = (target.pop()?, b.zero(TypeId::F32));
    let seen = b.variable("seen", TypeId::F32, Some(guess));
    b.labelled(|b, label| {
        let (body, ()) = b.nested(|b| {
            let expected = b.load(seen);
            b.function[expected].name = Some("expected".into());
            let next = match combine {
                Some(combine) => b.primitive(combine, vec![expected, operand], TypeId::F32),
                None => b.binary(BinaryOp::Add, expected, operand),
            };
            let found = b.primitive(exchange, [target, vec![expected, next]].concat(), TypeId::F32);
            b.store(seen, found);
            let [found, expected] = [found, expected].map(|float| b.bitcast(float, TypeId::U32));
            let done = b.binary(BinaryOp::Equal, found, expected);
            b.if_else(done, |b| _ = b.statement(Op::Break(label)), |_| {});
        });
        let (test, step) = (b.function.new_block(), b.function.new_block());
        Op::Loop(Loop {
            test,
            condition: None,
            body,
            step,
            test_first: true,
            unroll: Unroll::Unspecified,
            max_iterations: None,
        })
    });
    Some(b.load(seen))
}

/// Gives the type `Atomic<T>` to each part of a global that an atomic operation touches, a `float` becoming its bits, and
/// makes every other access to such a part atomic too. Run it when each buffer is named directly.
pub fn declare_atomic_memory(module: &mut Module) {
    let mut changed = FxHashMap::default();
    for id in module.reachable_functions() {
        let function = &module.functions[id];
        function.walk(function.body, &mut |_, inst| {
            if let Op::Primitive { primitive, arguments } = &inst.op
                && let Kind::Atomic(_) = primitive.kind()
                && let mut fields = Vec::new()
                && let Some(global) = path(function, arguments[0], &mut fields)
            {
                let ty = &mut module.globals[global].ty;
                *ty = with_atomic(&mut module.types, *ty, &fields);
                changed.insert(global, *ty);
            }
        });
    }
    if changed.is_empty() {
        return;
    }
    for_each_function(module, &mut |types, function| {
        rewrite(types, function, &mut |b, value| access(b, value, &changed));
    });
}

/// The global that holds a place. The fields on the way from it go into `fields`.
fn path(function: &Function, place: Value, fields: &mut Vec<u32>) -> Option<GlobalId> {
    match function[place].op {
        Op::Global(global) => Some(global),
        Op::Field { base, index } => path(function, base, fields).inspect(|_| fields.push(index)),
        Op::Index { base, .. } => path(function, base, fields),
        Op::Element { buffer: handle, .. } | Op::Deref(handle) => match function[handle].op {
            Op::Load(base) => path(function, base, fields),
            _ => None,
        },
        _ => None,
    }
}

fn with_atomic(types: &mut Types, ty: TypeId, fields: &[u32]) -> TypeId {
    let mut shape = types[ty].clone();
    match (&mut shape, fields) {
        (Type::Array { element, .. } | Type::Buffer { element, .. }, _) => {
            *element = with_atomic(types, *element, fields)
        }
        (&mut Type::Struct(id), &[index, ref rest @ ..]) => {
            let old = types[id].fields[index as usize].ty;
            let new = with_atomic(types, old, rest);
            if new != old {
                let mut copy = Struct { spelling: String::new(), ..types[id].clone() };
                copy.name = format!("{}Atomic", copy.name.trim_end_matches("Atomic"));
                copy.fields[index as usize].ty = new;
                return types.add_struct(copy);
            }
        }
        (Type::Scalar(Scalar::F32) | Type::Atomic(TypeId::F32), _) => shape = Type::Atomic(TypeId::U32),
        (Type::Scalar(_), _) => shape = Type::Atomic(ty),
        _ => {}
    }
    types.intern(shape)
}

fn has_atomic(b: &Builder, place: Value) -> bool {
    b.types.contains(b.ty(place), &|part| matches!(b.types[part], Type::Atomic(_)))
}

fn access(b: &mut Builder, value: Value, changed: &FxHashMap<GlobalId, TypeId>) -> Rewrite {
    let ty = b.ty(value);
    let new = match b.function[value].op.clone() {
        Op::Global(global) => changed.get(&global).copied(),
        Op::Field { base, index } => b.types.member(b.ty(base), index),
        Op::Index { base, .. } | Op::Element { buffer: base, .. } | Op::Deref(base) => b.types.element(b.ty(base)),
        Op::Load(place) if has_atomic(b, place) => {
            let loaded = load(b, place, ty);
            return succeed(b, value, loaded);
        }
        Op::Load(place) => Some(b.ty(place)),
        Op::Store { place, value } if has_atomic(b, place) => {
            store(b, place, value);
            return Rewrite::Remove;
        }
        Op::Primitive { primitive, arguments } if let Kind::Atomic(op) = primitive.kind() => {
            let old = atomic(b, op, arguments[0], &arguments[1..], ty);
            return succeed(b, value, old);
        }
        _ => None,
    };
    b.function[value].ty = new.unwrap_or(ty);
    Rewrite::Keep
}

/// An atomic operation whose operands and result may be floats though the place holds their bits.
pub(super) fn atomic(b: &mut Builder, op: AtomicOp, place: Value, operands: &[Value], result: TypeId) -> Value {
    let unit = b.types.inner(b.ty(place)).unwrap_or(b.ty(place));
    let Some(primitive) = Primitive::from_kind(Kind::Atomic(op)) else { return b.load(place) };
    let arguments = [place].into_iter().chain(operands.iter().map(|&operand| b.bitcast(operand, unit))).collect();
    if result == TypeId::VOID {
        return b.primitive(primitive, arguments, result);
    }
    let old = b.primitive(primitive, arguments, unit);
    b.bitcast(old, result)
}

fn load(b: &mut Builder, place: Value, ty: TypeId) -> Value {
    if !has_atomic(b, place) {
        return b.load(place);
    }
    if matches!(b.types[b.ty(place)], Type::Atomic(_)) {
        return atomic(b, AtomicOp::Load, place, &[], ty);
    }
    let mut members = b.members(place);
    for (index, member) in (0..).zip(&mut members) {
        let ty = b.types.member(ty, index).unwrap_or(ty);
        *member = load(b, *member, ty);
    }
    b.construct(ty, members)
}

fn store(b: &mut Builder, place: Value, value: Value) {
    if !has_atomic(b, place) {
        b.store(place, value);
    } else if matches!(b.types[b.ty(place)], Type::Atomic(_)) {
        atomic(b, AtomicOp::Store, place, &[value], TypeId::VOID);
    } else {
        for (place, value) in b.members(place).into_iter().zip(b.members(value)) {
            store(b, place, value);
        }
    }
}
