//! Replaces a load of a variable by the value last stored there, where straight-line code makes that plain, and does the
//! algebra that this uncovers.

use rustc_hash::FxHashMap;

use crate::{Arena, BinaryOp, BlockId, Builder, Constant, Function, Op, Types, UnaryOp, Value};

/// Also drops sums with zero, products with one, and stores that change nothing or are overwritten unread. A sum with
/// zero loses the sign of a negative zero, so this is for generated code, not the user's arithmetic.
pub fn forward_stores(types: &mut Types, function: &mut Function) {
    let mut escapes = function.insts.table(false);
    function.walk(function.body, &mut |_, inst| {
        if let Op::AddressOf(place) = inst.op {
            escapes[function.root(place)] = true;
        }
    });
    let (body, replacements) = (function.body, function.insts.table(None));
    Forwarder { builder: Builder::new(types, function), escapes, replacements }.block(body);
}

/// What a variable holds at this point of a block.
#[derive(Clone, Copy)]
struct Held {
    value: Value,
    /// The position of the store that put it there, if nothing has read the variable since.
    unread_store: Option<usize>,
}

struct Forwarder<'a> {
    builder: Builder<'a>,
    escapes: Arena<Value, bool>,
    replacements: Arena<Value, Option<Value>>,
}

impl Forwarder<'_> {
    fn block(&mut self, block: BlockId) {
        let mut held: FxHashMap<Value, Held> = FxHashMap::default();
        let mut overwritten = Vec::new();
        for value in std::mem::take(&mut self.builder.function[block]) {
            let inner = self.builder.function[value].op.blocks();
            inner.iter().for_each(|&inner| self.block(inner));
            self.builder.function[value]
                .op
                .for_each_operand_mut(|operand| *operand = self.replacements[*operand].unwrap_or(*operand));
            (self.builder.block, self.builder.span) = (block, self.builder.function[value].span);
            if let Some(simpler) = self.simplify(value, &held) {
                let name = self.builder.function[value].name.take();
                let inst = &mut self.builder.function[simpler];
                if inst.name.is_none() && !inst.op.is_floating() {
                    inst.name = name;
                }
                self.replacements[value] = Some(simpler);
                continue;
            }
            let function = &*self.builder.function;
            let position = function[block].len();
            match function[value].op {
                Op::Variable { initial: Some(initial) } if self.is_tracked(value) => {
                    held.insert(value, Held { value: initial, unread_store: Some(position) });
                }
                Op::Store { place, value } if self.is_tracked(place) => {
                    if held.get(&place).is_some_and(|old| old.value == value) {
                        continue;
                    }
                    let old = held.insert(place, Held { value, unread_store: Some(position) });
                    match old.and_then(|old| old.unread_store) {
                        Some(at) if function[block][at] == place => {
                            self.builder.function[place].op = Op::Variable { initial: None }
                        }
                        unread => overwritten.extend(unread),
                    }
                }
                Op::Load(place) if self.is_tracked(place) => _ = held.insert(place, Held { value, unread_store: None }),
                _ => {
                    touch(function, value, &mut held);
                    if !inner.is_empty() {
                        // An exit inside may lead to a read.
                        held.values_mut().for_each(|held| held.unread_store = None);
                        inner
                            .iter()
                            .for_each(|&inner| function.walk(inner, &mut |value, _| touch(function, value, &mut held)));
                    }
                }
            }
            self.builder.function[block].push(value);
        }
        overwritten.sort_by_cached_key(|&position: &usize| position);
        let mut positions = 0..;
        self.builder.function[block]
            .retain(|_| positions.next().is_some_and(|at| overwritten.binary_search(&at).is_err()));
    }

    fn is_tracked(&self, place: Value) -> bool {
        let inst = &self.builder.function[place];
        matches!(inst.op, Op::Variable { .. }) && !inst.no_diff && !inst.precise && !self.escapes[place]
    }

    /// A value that is already there, or is a constant, and can stand for `value`.
    fn simplify(&mut self, value: Value, held: &FxHashMap<Value, Held>) -> Option<Value> {
        let function = &*self.builder.function;
        let is_zero = |value| function.constant(value).is_some_and(Constant::is_zero);
        let is_one = |value: Value| {
            let scalar = if let Op::Splat(scalar) = function[value].op { scalar } else { value };
            function.literal(scalar).is_some_and(|literal| literal.scalar.is_float() && literal.as_f64() == 1.0)
        };
        match function[value].op {
            _ if function[value].no_diff || function[value].precise => None,
            Op::Load(place) => held.get(&place).map(|held| held.value),
            Op::Convert(operand) if function.ty(operand) == function.ty(value) => Some(operand),
            Op::Binary(BinaryOp::Add, zero, other) | Op::Binary(BinaryOp::Add | BinaryOp::Subtract, other, zero)
                if is_zero(zero) =>
            {
                Some(other)
            }
            Op::Binary(BinaryOp::Multiply, one, other) | Op::Binary(BinaryOp::Multiply, other, one) if is_one(one) => {
                Some(other)
            }
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                let Op::Unary(UnaryOp::Negate, negated) = function[right].op else { return None };
                let op = if op == BinaryOp::Add { BinaryOp::Subtract } else { BinaryOp::Add };
                self.builder.function[value].op = Op::Binary(op, left, negated);
                None
            }
            Op::Field { base, index } => match &function[base].op {
                Op::Construct(parts) if !function[base].no_diff => {
                    parts.get(index as usize).copied().filter(|_| !self.cuts_derivative(base, index))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether passing through this field is what stops a derivative.
    fn cuts_derivative(&self, base: Value, index: u32) -> bool {
        self.builder
            .types
            .fields(self.builder.ty(base))
            .get(index as usize)
            .is_none_or(|field| field.derivative.is_none())
    }
}

/// Notes what an instruction does to the variables that it names.
fn touch(function: &Function, value: Value, held: &mut FxHashMap<Value, Held>) {
    let op = &function[value].op;
    op.for_each_operand(|operand| match op {
        Op::Field { .. } | Op::Index { .. } => {}
        Op::Load(_) => _ = held.entry(function.root(operand)).and_modify(|held| held.unread_store = None),
        _ => _ = held.remove(&function.root(operand)),
    });
}
