//! Arithmetic on derivatives of any type, and the way from a part of a value to the same part of its derivative.

use slangpad_ir::{BinaryOp, Builder, Function, Op, StructKind, TypeId, Types, Value};

/// A longer array is added by a loop.
const MAX_UNROLLED: u32 = 4;

/// The field of the differential that goes with a field of `base`.
pub(crate) fn derivative_field(types: &Types, function: &Function, base: Value, index: u32) -> Option<u32> {
    types.fields(function.ty(base)).get(index as usize)?.derivative
}

/// Whether a call gives an `IDifferentiablePtrType`, as its result or through an argument.
pub(crate) fn gives_pointer(types: &Types, function: &Function, call: Value, arguments: &[Value]) -> bool {
    let outputs = arguments.iter().copied().filter(|&argument| function.is_place(argument));
    outputs.chain([call]).any(|output| types.is_pointer_like(function.ty(output)))
}

/// `d_name` for what is called `name`.
pub(crate) fn derivative_name(function: &Function, value: Value) -> String {
    function[value].name.as_ref().map(|name| format!("d_{name}")).unwrap_or_default()
}

/// The zero derivative of a `primal`.
pub(crate) fn zero(builder: &mut Builder, primal: TypeId) -> Value {
    let ty = builder.types.differential(primal).unwrap_or(primal);
    match builder.types.as_struct(primal).and_then(|primal| primal.differential?.zero) {
        Some(custom) => builder.call(custom, Vec::new(), ty),
        None => builder.zero(ty),
    }
}

/// `place += addend`, for derivatives.
pub(crate) fn add_into(builder: &mut Builder, place: Value, addend: Value) {
    let ty = builder.ty(place);
    let custom = builder.types.as_struct(ty).and_then(|definition| definition.differential?.add);
    if custom.is_some() || builder.types.scalar_of(ty).is_some() {
        let (old, addend) = (builder.load(place), builder.read(addend));
        let sum = match custom {
            Some(custom) => builder.call(custom, vec![old, addend], ty),
            None => builder.binary(BinaryOp::Add, old, addend),
        };
        return builder.store(place, sum);
    }
    let count = builder.types.member_count(ty).unwrap_or(0);
    if builder.types.as_struct(ty).is_none() && count > MAX_UNROLLED {
        let count = builder.i32(count as i32);
        builder.counted_loop(count, |builder, index| {
            let (place, addend) = (builder.index(place, index), builder.index(addend, index));
            add_into(builder, place, addend);
        });
        return;
    }
    for index in 0..count {
        let member = builder.types.member(ty, index).unwrap_or(TypeId::VOID);
        if builder.types.differential(member).is_some() {
            let (place, addend) = (builder.member(place, index), builder.member(addend, index));
            add_into(builder, place, addend);
        }
    }
}

/// A pair as the program sees it, in which an optional's derivative has a value exactly when the optional does.
pub(crate) fn pair(builder: &mut Builder, primal: Value, derivative: Value) -> Value {
    let derivative = with_presence(builder, primal, derivative);
    let ty = builder.types.pair(builder.ty(primal)).unwrap_or(TypeId::VOID);
    builder.construct(ty, vec![primal, derivative])
}

pub(crate) fn with_presence(builder: &mut Builder, primal: Value, derivative: Value) -> Value {
    let is_optional = |types: &Types, ty| {
        types.as_struct(ty).is_some_and(|it| {
            it.kind == StructKind::Tuple && it.fields.last().is_some_and(|last| last.name == "hasValue")
        })
    };
    let (ty, types) = (builder.ty(primal), &*builder.types);
    if types.as_struct(builder.ty(derivative)).is_none() || !types.contains(ty, &|part| is_optional(types, part)) {
        return derivative;
    }
    let is_optional = is_optional(types, ty);
    let mut fields = builder.members(derivative);
    for (index, part) in (0..).zip(builder.members(primal)) {
        match derivative_field(builder.types, builder.function, primal, index) {
            Some(at) => fields[at as usize] = with_presence(builder, part, fields[at as usize]),
            None if is_optional && index == 1 => fields[1] = part,
            None => {}
        }
    }
    builder.construct(builder.ty(derivative), fields)
}

/// The numbers of a primal value, in the shape of its differential.
pub(crate) fn as_derivative(builder: &mut Builder, primal: Value) -> Value {
    let ty = builder.types.differential(builder.ty(primal)).unwrap_or(TypeId::VOID);
    reshape(builder, primal, ty, true)
}

/// The inverse of [`as_derivative`], with zeros for the fields that have no derivative.
pub(crate) fn as_primal(builder: &mut Builder, derivative: Value, ty: TypeId) -> Value {
    reshape(builder, derivative, ty, false)
}

fn reshape(builder: &mut Builder, value: Value, ty: TypeId, is_primal: bool) -> Value {
    if builder.ty(value) == ty {
        return value;
    }
    let (primal, zero) = (if is_primal { builder.ty(value) } else { ty }, builder.zero(ty));
    let mut members = builder.members(zero);
    for index in 0..builder.types.member_count(primal).unwrap_or(0) {
        let field = builder.types.fields(primal).get(index as usize);
        let Some(counterpart) = field.map_or(Some(index), |field| field.derivative) else { continue };
        let (from, to) = if is_primal { (index, counterpart) } else { (counterpart, index) };
        let (member, wanted) = (builder.member(value, from), builder.ty(members[to as usize]));
        members[to as usize] = reshape(builder, member, wanted, is_primal);
    }
    builder.construct(ty, members)
}

/// What building derivative code needs from either mode.
pub(crate) trait Sweep {
    fn ir(&mut self) -> Builder<'_>;

    /// A value of the primal code, as it can be had at this point.
    fn primal(&mut self, value: Value) -> Value;
}

/// The part of `root_derivative` that goes with `part`, a chain of fields and indices.
pub(crate) fn mirror(sweep: &mut dyn Sweep, part: Value, root_derivative: Value) -> Value {
    match sweep.ir().function[part].op {
        Op::Field { base, index } => {
            let whole = mirror(sweep, base, root_derivative);
            let mut builder = sweep.ir();
            let index = derivative_field(builder.types, builder.function, base, index).unwrap_or(index);
            builder.field(whole, index)
        }
        Op::Index { base, index } => {
            let (whole, index) = (mirror(sweep, base, root_derivative), sweep.primal(index));
            sweep.ir().index(whole, index)
        }
        _ => root_derivative,
    }
}
