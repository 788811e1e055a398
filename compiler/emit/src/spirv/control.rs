//! Functions and structured control flow. Every exit leaves only the innermost construct.

use slangpad_ir::primitive::Kind;
use slangpad_ir::{
    Arm, BlockId, Case, Constant, Direction, FunctionId, Literal, Loop, Op as IrOp, Scalar, TypeId, Unroll, Value,
};
use slangpad_source::Span;
use spv::{FunctionControl, LoopControl, Op, StorageClass};

use super::assembly::{Id, Instruction, Operand, Section, operands};
use super::generator::{Body, Generator};
use super::places::{Place, Slot};

impl Generator<'_> {
    /// The functions that it calls are defined already.
    pub(super) fn function(&mut self, id: FunctionId) -> Id {
        let function = &self.module.functions[id];
        (self.body, self.span) = (Body::new(function), function.span);
        let mut types = Vec::new();
        for parameter in &function.parameters {
            let ty = self.plain(parameter.ty);
            let is_value = parameter.direction == Direction::In;
            types.push(if is_value { ty } else { self.pointer_type(StorageClass::Function, ty) });
        }
        let result = self.plain(function.result);
        let signature = self.declare_type(Op::TypeFunction, operands![result; types.iter().copied()]);
        let control = if function.decorations.has("noinline") { FunctionControl::DONT_INLINE.bits() } else { 0 };
        let own =
            self.compute(Op::Function, result, operands![Operand::Mask(control, &["Inline", "DontInline"]), signature]);
        self.name(own, &function.name);
        for (parameter, ty) in function.parameters.iter().zip(types) {
            let id = self.compute(Op::FunctionParameter, ty, Vec::new());
            self.name(id, &parameter.name);
            self.body.parameters.push(match parameter.direction {
                Direction::In => Slot::Value(id),
                _ => Slot::Place(Place::new(id, StorageClass::Function)),
            });
        }
        let first = self.assembly.id();
        self.start(first);
        let mut code = std::mem::take(&mut self.body.code);

        self.statements(function.body);
        self.span = function.span;
        if self.body.label.is_some() {
            let zero = (function.result != TypeId::VOID).then(|| self.constant(&Constant::Zero, function.result));
            self.leave(zero);
        }
        self.perform(Op::FunctionEnd, Vec::new());
        code.append(&mut self.body.variables);
        code.append(&mut self.body.code);
        self.assembly.sections[Section::Functions as usize].append(&mut code);
        own
    }

    pub(super) fn start(&mut self, label: Id) {
        let (result, span) = (Some(label), self.span);
        self.body.code.push(Instruction { op: Op::Label, ty: None, result, operands: Vec::new(), span });
        self.body.label = result;
    }

    /// Ends the block, unless an exit has.
    pub(super) fn terminate(&mut self, op: Op, operands: Vec<Operand>) {
        if self.body.label.take().is_some() {
            self.perform(op, operands);
        }
    }

    fn branch(&mut self, target: Id) {
        self.terminate(Op::Branch, operands![target]);
    }

    fn leave(&mut self, result: Option<Id>) {
        self.terminate(if result.is_some() { Op::ReturnValue } else { Op::Return }, operands![; result]);
    }

    fn statements(&mut self, block: BlockId) {
        let function = self.body.function;
        for &value in &function[block] {
            if self.body.label.is_none() {
                return;
            }
            let inst = &function[value];
            if inst.span != Span::NOWHERE {
                self.span = inst.span;
            }
            let mut varies =
                matches!(inst.op, IrOp::Primitive { primitive, .. } if primitive.kind() == Kind::NonUniform);
            inst.op.for_each_operand(|operand| varies |= self.body.non_uniform.contains(&operand));
            self.body.non_uniform.extend(varies.then_some(value));

            let newest = self.assembly.last_id;
            let Some(slot) = self.statement(value) else { continue };
            if let (Some(name), Slot::Value(id) | Slot::Place(Place { base: id, class: StorageClass::Function, .. })) =
                (&inst.name, &slot)
                && id.0 > newest
                && !self.constants.contains(id)
            {
                self.name(*id, name);
            }
            self.body.slots.insert(value, slot);
        }
    }

    fn statement(&mut self, value: Value) -> Option<Slot> {
        let function = self.body.function;
        match function[value].op {
            IrOp::Choose { condition, accept, reject } => {
                return Some(Slot::Value(self.choose(condition, [accept, reject], function.ty(value))));
            }
            IrOp::If { condition, accept, reject } => self.conditional(condition, [accept, reject]),
            IrOp::Loop(shape) => self.repeat(value, shape),
            IrOp::Switch { selector, ref cases } => {
                let selector = self.value(selector);
                self.switch(value, selector, cases);
            }
            IrOp::Scope(body) => {
                let selector = self.u32(0);
                self.switch(value, selector, &[Case { values: Vec::new(), is_default: true, body }]);
            }
            IrOp::Break(target) => self.branch(self.body.exits.get(&target)?.0),
            IrOp::Continue(target) => self.branch(self.body.exits.get(&target)?.1),
            IrOp::Return(result) => {
                let result = result.filter(|_| function.result != TypeId::VOID).map(|result| self.value(result));
                self.leave(result);
            }
            IrOp::Discard => self.terminate(Op::Kill, Vec::new()),
            _ => return self.instruction(value),
        }
        None
    }

    fn fork(&mut self, condition: Value, targets: [Id; 2], merge: Id) {
        let condition = self.value(condition);
        self.perform(Op::SelectionMerge, operands![merge, Operand::NONE]);
        self.terminate(Op::BranchConditional, operands![condition; targets]);
    }

    fn conditional(&mut self, condition: Value, [accept, reject]: [BlockId; 2]) {
        let has_else = !self.body.function[reject].is_empty();
        let [first, second, merge] = [(); 3].map(|()| self.assembly.id());
        self.fork(condition, [first, if has_else { second } else { merge }], merge);
        for (label, block) in [(first, accept)].into_iter().chain(has_else.then_some((second, reject))) {
            self.start(label);
            self.statements(block);
            self.branch(merge);
        }
        self.start(merge);
    }

    fn choose(&mut self, condition: Value, arms: [Arm; 2], ty: TypeId) -> Id {
        let [first, second, merge] = [(); 3].map(|()| self.assembly.id());
        self.fork(condition, [first, second], merge);
        let mut sources = Vec::new();
        for (label, arm) in [first, second].into_iter().zip(arms) {
            self.start(label);
            self.statements(arm.block);
            if let Some(last) = self.body.label.filter(|_| ty != TypeId::VOID) {
                sources.extend([self.value(arm.value), last]);
            }
            self.branch(merge);
        }
        self.start(merge);
        if ty == TypeId::VOID {
            return Id::default();
        }
        let ty = self.plain(ty);
        self.compute(if sources.is_empty() { Op::Undef } else { Op::Phi }, ty, operands![; sources])
    }

    fn repeat(&mut self, label: Value, shape: Loop) {
        let [header, first, step, merge] = [(); 4].map(|()| self.assembly.id());
        self.body.exits.insert(label, (merge, step));
        let control = match shape.unroll {
            Unroll::Unspecified => LoopControl::NONE,
            Unroll::Never => LoopControl::DONT_UNROLL,
            Unroll::Hint(_) | Unroll::Force(_) => LoopControl::UNROLL,
        };
        self.branch(header);
        self.start(header);
        self.perform(Op::LoopMerge, operands![merge, step, Operand::Mask(control.bits(), &["Unroll", "DontUnroll"])]);
        self.branch(first);
        self.start(first);
        if shape.test_first {
            let body = self.assembly.id();
            self.test(shape, body, merge);
            self.start(body);
        }
        self.statements(shape.body);
        self.branch(step);
        self.start(step);
        self.statements(shape.step);
        if shape.test_first {
            self.branch(header);
        } else {
            self.test(shape, header, merge);
        }
        self.start(merge);
    }

    fn test(&mut self, shape: Loop, again: Id, done: Id) {
        self.statements(shape.test);
        let Some(condition) = shape.condition else { return self.branch(again) };
        let condition = self.value(condition);
        self.terminate(Op::BranchConditional, operands![condition, again, done]);
    }

    fn switch(&mut self, label: Value, selector: Id, cases: &[Case]) {
        let labels: Vec<_> = (0..=cases.len()).map(|_| self.assembly.id()).collect();
        let merge = labels[cases.len()];
        self.body.exits.insert(label, (merge, merge));
        let default = labels[cases.iter().position(|case| case.is_default).unwrap_or(cases.len())];
        let mut operands = operands![selector, default];
        for (case, &target) in cases.iter().zip(&labels).filter(|(case, _)| !case.is_default) {
            for &number in &case.values {
                let scalar = if number < 0 { Scalar::I32 } else { Scalar::U32 };
                operands.extend([Operand::Literal(Literal::from_i64(scalar, number)), target.into()]);
            }
        }
        self.perform(Op::SelectionMerge, operands![merge, Operand::NONE]);
        self.terminate(Op::Switch, operands);
        for (case, pair) in cases.iter().zip(labels.windows(2)) {
            self.start(pair[0]);
            self.statements(case.body);
            self.branch(pair[1]);
        }
        self.start(merge);
    }
}
