//! Blocks and control flow, as lanes that leave the active mask and join it again further on.

use slangpad_ir::{Arm, BinaryOp, BlockId, Case, Inst, Literal, Loop, Op, Scalar, TypeId, Value};
use slangpad_source::Diagnostic;

use super::assembler::Target;
use super::{Binding, Compiled, Compiler, Data, Place};
use crate::code::{Opcode, Operation, Reg};
use crate::limits;

/// Where the exits of a loop, a switch or a scope lead.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    owner: Value,
    end: Target,
    step: Target,
}

impl<'m> Compiler<'m, '_> {
    pub(super) fn block(&mut self, block: BlockId) -> Compiled {
        self.block_then(block, |_| Ok(()))
    }

    /// Compiles a block, and then `last` while the block's values still have their memory.
    fn block_then<T>(&mut self, block: BlockId, last: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        let (top, span) = (self.frame.top, self.code.span);
        self.instructions(block)?;
        self.code.span = span;
        let result = last(self);
        self.frame.top = top;
        result
    }

    fn instructions(&mut self, block: BlockId) -> Compiled {
        let function = self.instance.function;
        self.depth += 1;
        for &value in &function[block] {
            let inst = &function[value];
            self.code.span = inst.span.or(self.instance.call_site);
            self.work += 1;
            if self.code.instruction_count() > limits::INSTRUCTIONS {
                let message = format!("this kernel is over the CPU's limit of {} instructions", limits::INSTRUCTIONS);
                return Err(Diagnostic::limit(self.code.span, message));
            }
            self.instance.bindings[value.index()] = self.instruction(value, inst)?;
            if self.options.trace.is_some() {
                self.watch(value, inst)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn instruction(&mut self, value: Value, inst: &'m Inst) -> Compiled<Option<Binding>> {
        match inst.op {
            Op::Choose { condition, accept, reject } => {
                return self.choice(condition, accept, reject, inst.ty).map(|data| Some(Binding::Data(data)));
            }
            Op::If { condition, accept, reject } => {
                let condition = self.word(condition)?;
                let has_reject = !self.instance.function[reject].is_empty();
                self.either(condition, has_reject, &mut |this, holds| this.block(if holds { accept } else { reject }))?;
            }
            Op::Loop(parts) => self.repetition(value, parts)?,
            Op::Switch { selector, ref cases } => self.switch(value, selector, cases)?,
            Op::Scope(body) => {
                let end = self.code.open();
                self.inside(Exits { owner: value, end, step: end }, body)?;
                self.code.join();
            }
            Op::Break(owner) | Op::Continue(owner) => {
                let exits = self.instance.exits.iter().rfind(|exits| exits.owner == owner);
                let exits = exits.ok_or_else(|| self.unsupported("this jump"))?;
                self.code.park(if matches!(inst.op, Op::Break(_)) { exits.end } else { exits.step });
            }
            Op::Return(result) => self.leave(value, result)?,
            _ => return self.expression(value, inst).map(Some),
        }
        Ok(None)
    }

    fn inside(&mut self, exits: Exits, block: BlockId) -> Compiled {
        self.instance.exits.push(exits);
        self.block(block)?;
        self.instance.exits.pop();
        Ok(())
    }

    /// Compiles `arm` for the lanes where the condition holds, and then for the rest.
    fn either(
        &mut self,
        condition: Reg,
        has_reject: bool,
        arm: &mut dyn FnMut(&mut Self, bool) -> Compiled,
    ) -> Compiled {
        if let Some(known) = self.code.value_of(condition) {
            return arm(self, known != 0);
        }
        let end = self.code.open();
        let reject = if has_reject { self.code.open() } else { end };
        self.code.branch(condition, reject);
        arm(self, true)?;
        if has_reject {
            self.code.park(end);
            self.code.join();
            arm(self, false)?;
        }
        self.code.join();
        Ok(())
    }

    /// The result starts as the value of an arm that has no code, which then needs no branch of its own.
    fn choice(&mut self, condition: Value, accept: Arm, reject: Arm, ty: TypeId) -> Compiled<Data> {
        let (mut condition, function) = (self.word(condition)?, self.instance.function);
        let (mut accept, mut reject) = (accept, reject);
        if function[accept.block].is_empty() {
            condition = self.code.with_constant(BinaryOp::Xor, condition, 1);
            (accept, reject) = (reject, accept);
        }
        let initial = function[reject.block].is_empty().then(|| self.data(reject.value)).transpose()?;
        let has_reject = initial.is_none();
        let result = self.variable(None, ty, initial)?;
        self.either(condition, has_reject, &mut |this, holds| {
            let arm = if holds { accept } else { reject };
            this.block_then(arm.block, |this| this.data(arm.value).map(|data| this.store(&result, &data)))
        })?;
        self.settle(&result)
    }

    /// The value of a temporary that nothing will write again.
    pub(super) fn settle(&mut self, place: &Place) -> Compiled<Data> {
        match *place {
            Place::Memory(at) => Ok(self.load_words(at).map_or(Data::Stored(at), Data::Words)),
            Place::Registers { .. } => self.load(place),
        }
    }

    fn repetition(&mut self, owner: Value, parts: Loop) -> Compiled {
        let (end, top) = (self.code.open(), self.code.top());
        let test = |this: &mut Self| -> Compiled {
            let condition = this.block_then(parts.test, |this| parts.condition.map(|it| this.word(it)).transpose())?;
            condition.into_iter().for_each(|condition| this.code.branch(condition, end));
            Ok(())
        };
        if parts.test_first {
            test(self)?;
        }
        let step = self.code.open();
        self.inside(Exits { owner, end, step }, parts.body)?;
        self.code.join();
        self.block(parts.step)?;
        if !parts.test_first {
            test(self)?;
        }
        self.code.emit(Opcode::Repeat(top), &[], 0);
        self.code.join();
        Ok(())
    }

    /// Every lane waits at its case. Those that fall through meet the lanes of the next.
    fn switch(&mut self, owner: Value, selector: Value, cases: &[Case]) -> Compiled {
        let (scalar, words) = (self.scalar(self.ty(selector)), self.words(selector)?);
        let end = self.code.open();
        let mut default = end;
        let starts: Vec<Target> = cases.iter().map(|_| self.code.open()).collect();
        for (case, &start) in cases.iter().zip(starts.iter().rev()) {
            for &label in &case.values {
                let label = self.code.literal(Literal::from_i64(scalar, label));
                let operands = [(scalar, words.as_slice()), (scalar, &label)];
                let differs = self.code.calculate(Operation::Binary(BinaryOp::NotEqual), &operands, Scalar::Bool);
                self.code.branch(differs[0], start);
            }
            if case.is_default {
                default = start;
            }
        }
        self.code.park(default);
        for case in cases {
            self.code.join();
            self.inside(Exits { owner, end, step: end }, case.body)?;
        }
        self.code.join();
        Ok(())
    }
}
