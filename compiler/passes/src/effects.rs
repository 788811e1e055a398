//! What instructions and whole functions read and write.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{Access, Arena, Function, FunctionId, GlobalKind, Module, Op, Type, Value};

/// The memory that a place is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// This variable of the function.
    Local(Value),
    /// Whatever the caller passed for a parameter.
    Argument,
    /// Nothing changes it while the program runs.
    ReadOnly,
    /// Other functions, and perhaps other threads, can write it.
    Shared,
}

impl Memory {
    pub fn of(module: &Module, function: &Function, place: Value) -> Self {
        let root = function.root(place);
        match function[root].op {
            Op::Variable { .. } => Self::Local(root),
            Op::Parameter(_) => Self::Argument,
            Op::Global(global) => match module.globals[global].kind {
                GlobalKind::Parameter | GlobalKind::Constant | GlobalKind::Input => Self::ReadOnly,
                GlobalKind::Static | GlobalKind::GroupShared | GlobalKind::Output => Self::Shared,
            },
            Op::Element { buffer: handle, .. } | Op::Deref(handle) => match module.types[function.ty(handle)] {
                Type::Buffer { access: Access::Read, .. }
                | Type::ConstantBuffer { .. }
                | Type::ParameterBlock { .. } => Self::ReadOnly,
                _ => Self::Shared,
            },
            _ => Self::Shared,
        }
    }
}

/// The effects of each reachable function, apart from what it does to its own variables and to its arguments.
pub struct Summary {
    /// The reachable functions, callees first.
    pub order: Vec<FunctionId>,
    functions: Arena<FunctionId, Effects>,
}

impl Summary {
    pub fn new(module: &Module) -> Self {
        let mut summary = Self { order: Vec::new(), functions: module.functions.table(Effects::Writes) };
        for id in module.reachable_functions() {
            summary.order.push(id);
            let function = &module.functions[id];
            let mut effects = Effects::Pure;
            function.walk(function.body, &mut |_, inst| {
                effects = effects.max(summary.operation(&inst.op));
                for_each_access(function, &inst.op, &mut |place, access| {
                    if Memory::of(module, function, place) == Memory::Shared {
                        effects = effects.max(access);
                    }
                });
            });
            summary.functions[id] = effects;
        }
        summary
    }

    pub fn function(&self, function: FunctionId) -> Effects {
        self.functions[function]
    }

    /// The effects of `op` besides those on the places that [`for_each_access`] lists.
    pub fn operation(&self, op: &Op) -> Effects {
        match op {
            Op::Call { function, .. } => self.functions[*function],
            Op::Primitive { primitive, .. } => primitive.effects(),
            Op::Inline(_) | Op::Discard => Effects::Writes,
            _ => Effects::Pure,
        }
    }
}

/// Visits each place that `op` reads ([`Effects::Reads`]) or may write ([`Effects::Writes`]).
pub fn for_each_access(function: &Function, op: &Op, visit: &mut dyn FnMut(Value, Effects)) {
    match *op {
        Op::Load(place) => visit(place, Effects::Reads),
        Op::Store { place, .. } | Op::StoreLanes { place, .. } => visit(place, Effects::Writes),
        Op::Call { .. } | Op::Primitive { .. } | Op::Inline(_) => op.for_each_operand(|operand| {
            if function.is_place(operand) {
                visit(operand, Effects::Writes);
            }
        }),
        _ => {}
    }
}
