//! Picks shorter forms of `float` division and roots that give the same bits.
//!
//! CUDA works out a reciprocal and tests the operands' range anew for each quotient, though a vector's components could
//! share both. The shared form cannot be folded, so it is used only on values that come from the kernel's inputs.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{Arena, BinaryOp, Function, GlobalKind, Module, Op, Primitive, Scalar, Type, TypeId, Value};

use crate::effects::{Memory, Summary};

/// Even a fused sum with a term this large is zero or normal: it is a multiple of the term's last place over 2^24.
const SMALLEST_TERM: f64 = 1e-20;

pub fn shorten_divisions(module: &mut Module) {
    let rows = ["divide_together", "normalize_together", "rsqrt_normal"].map(Primitive::from_name);
    let [Some(divide), Some(normalize), Some(rsqrt)] = rows else { return };
    let summary = Summary::new(module);
    // A bit for each parameter that some call gives a value from the inputs.
    let mut varying_parameters = module.functions.table(0u64);
    module.entry_points.iter().for_each(|entry_point| varying_parameters[entry_point.function] = u64::MAX);
    for &id in summary.order.iter().rev() {
        let function = &module.functions[id];
        let varies = varying_values(module, &summary, function, varying_parameters[id]);
        let mut shorter = Vec::new();
        function.walk(function.body, &mut |value, inst| {
            let is_vector = matches!(module.types[inst.ty], Type::Vector { element: Scalar::F32, len: 3.. });
            match inst.op {
                Op::Call { function: callee, ref arguments } => {
                    let bits = (0..u64::BITS).zip(arguments).map(|(bit, &argument)| u64::from(varies[argument]) << bit);
                    varying_parameters[callee] |= bits.sum::<u64>();
                }
                Op::Binary(BinaryOp::Divide, vector, divisor) if is_vector && varies[vector] && varies[divisor] => {
                    if let Op::Splat(scalar) = function[divisor].op {
                        shorter.push((value, divide, vec![vector, scalar]));
                    }
                }
                Op::Primitive { primitive, ref arguments } if varies[value] => match primitive.name() {
                    "normalize" => shorter.push((value, normalize, arguments.clone())),
                    "rsqrt"
                        if inst.ty == TypeId::F32 && arguments.iter().all(|&it| is_never_subnormal(function, it)) =>
                    {
                        shorter.push((value, rsqrt, arguments.clone()));
                    }
                    _ => {}
                },
                _ => {}
            }
        });
        for (value, primitive, arguments) in shorter {
            module.functions[id][value].op = Op::Primitive { primitive, arguments };
        }
    }
}

/// Which values and variables depend on the kernel's inputs, as far as one walk in order shows.
fn varying_values(module: &Module, summary: &Summary, function: &Function, parameters: u64) -> Arena<Value, bool> {
    let mut varies = function.insts.table(false);
    for (value, inst) in function.insts.iter() {
        varies[value] = match inst.op {
            Op::Parameter(index) => parameters.unbounded_shr(index) & 1 != 0,
            Op::Global(global) => module.globals[global].kind != GlobalKind::Constant,
            _ => false,
        };
    }
    function.walk(function.body, &mut |value, inst| {
        let mut result = summary.operation(&inst.op) != Effects::Pure;
        inst.op.for_each_operand(|operand| result |= varies[operand]);
        match inst.op {
            Op::Store { place, value } if let Memory::Local(variable) = Memory::of(module, function, place) => {
                varies[variable] |= varies[value];
            }
            _ => varies[value] = result,
        }
    });
    varies
}

fn is_never_subnormal(function: &Function, value: Value) -> bool {
    let is_large = |operand: &Value| function.literal(*operand).is_some_and(|it| it.as_f64() >= SMALLEST_TERM);
    match function[value].op {
        Op::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) => [left, right].iter().any(is_large),
        Op::Primitive { primitive, ref arguments } if primitive.name() == "max" => arguments.iter().any(is_large),
        _ => false,
    }
}
