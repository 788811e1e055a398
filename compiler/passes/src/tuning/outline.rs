//! Keeps a large kernel small: a large function with several callers is not inlined, and nor is the rarely taken part
//! of `sin` and `cos`.
//!
//! NVRTC inlines nearly everything. A ray marcher then holds its scene five times over, which takes three times as long
//! to compile and overflows the instruction cache when it runs.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{Attribute, BinaryOp, Direction, Function, Module, Op, Primitive, Scalar, TypeId, Types};

use crate::effects::Summary;

/// In machine instructions. A call costs about twenty.
const SMALLEST_FUNCTION: u64 = 400;
/// A kernel that is inlined to less than this runs faster so.
const SMALLEST_SAVING: u64 = 5000;
/// The copies of `sin` and `cos` from which their size matters more than one further test.
const MANY_SINES: u64 = 12;

/// `travels` says whether the target passes a type in registers.
pub fn limit_inlining(module: &mut Module, travels: &dyn Fn(&Types, TypeId) -> bool) {
    let (order, types) = (module.reachable_functions(), &module.types);
    let mut sizes = module.functions.table(0u64);
    // A constant count or switch may decide most of the callee's code, which only inlining shows.
    let mut is_specialised = module.functions.table(false);
    for &id in &order {
        let (function, mut size) = (&module.functions[id], 0u64);
        function.walk(function.body, &mut |_, inst| {
            size = size.saturating_add(match inst.op {
                Op::Call { function: callee, ref arguments } => {
                    let mut literals = arguments.iter().filter_map(|&argument| function.literal(argument));
                    is_specialised[callee] |= literals.any(|literal| !literal.scalar.is_float());
                    sizes[callee]
                }
                ref op => instructions(op) * components(types, inst.ty),
            });
        });
        sizes[id] = size;
    }
    if sizes.values().all(|&size| size < SMALLEST_FUNCTION) {
        return;
    }
    let summary = Summary::new(module);
    let mut copies = module.functions.table(0u64);
    let (mut sines, mut sine_copies) = (Vec::new(), 0u64);
    for &id in order.iter().rev() {
        let (function, size) = (&mut module.functions[id], sizes[id]);
        let pays = size >= SMALLEST_FUNCTION && copies[id].saturating_sub(1).saturating_mul(size) >= SMALLEST_SAVING;
        let is_plain = summary.function(id) <= Effects::Reads && takes_registers(function, &|ty| travels(types, ty));
        if pays && is_plain && !is_specialised[id] && !function.decorations.has("ForceInline") {
            function.decorations.attributes.push(Attribute::new("noinline", Vec::new()));
        }
        let own = if function.decorations.has("noinline") { 1 } else { copies[id].max(1) };
        function.walk(function.body, &mut |value, inst| match inst.op {
            Op::Call { function: callee, .. } => copies[callee] = copies[callee].saturating_add(own),
            Op::Primitive { primitive, .. } if let Some(compact) = compact(types, primitive, inst.ty) => {
                sines.push((id, value, compact));
                sine_copies = sine_copies.saturating_add(own.saturating_mul(components(types, inst.ty)));
            }
            _ => {}
        });
    }
    for (id, value, compact) in sines.into_iter().filter(|_| sine_copies >= MANY_SINES) {
        if let Op::Primitive { primitive, .. } = &mut module.functions[id][value].op {
            *primitive = compact;
        }
    }
}

fn compact(types: &Types, primitive: Primitive, ty: TypeId) -> Option<Primitive> {
    match (primitive.name(), types.scalar_of(ty)?) {
        ("sin", Scalar::F32) => Primitive::from_name("compact_sin"),
        ("cos", Scalar::F32) => Primitive::from_name("compact_cos"),
        _ => None,
    }
}

fn components(types: &Types, ty: TypeId) -> u64 {
    types.member_count(ty).unwrap_or(1).min(4).into()
}

/// Whatever is passed by reference to a function that stays apart would have to live in memory.
fn takes_registers(function: &Function, travels: &dyn Fn(TypeId) -> bool) -> bool {
    travels(function.result)
        && function.parameters.iter().all(|parameter| parameter.direction == Direction::In && travels(parameter.ty))
}

/// About how many machine instructions one component of an operation takes.
fn instructions(op: &Op) -> u64 {
    match op {
        Op::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => 12,
        Op::Binary(..) | Op::Select { .. } | Op::Convert(_) => 1,
        Op::Primitive { primitive, .. } => match primitive.name() {
            "sin" | "cos" | "tan" => 120,
            "pow" | "atan2" | "fmod" => 50,
            "abs" | "min" | "max" | "floor" | "ceil" | "frac" | "clamp" | "fma" => 1,
            _ => 12,
        },
        _ => 0,
    }
}
