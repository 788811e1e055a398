//! Leaving a construct early: `break`, `continue`, `return` and `throw`, and the `defer`s that run on the way.
//!
//! What can be left is a [`Region`]. One that is not a loop or a switch is lowered straight into the current block, and
//! is wrapped in a scope only if something leaves it from a nested block.

use slangpad_check::Ty;
use slangpad_check::tree::{Expr, LabelId, LocalId, Stmt};
use slangpad_ir::{AddressSpace, BlockId, Inst, Op, TypeId, Value};

use super::BodyLowerer;
use super::operand::{Operand, WriteBacks};

pub(super) struct Region<'a> {
    purpose: Purpose<'a>,
    /// The block that holds it, and its position there.
    block: BlockId,
    start: usize,
    /// What an exit names, once there is one.
    label: Option<Value>,
    /// How many `defer`s were pending outside it.
    deferred: usize,
    is_left: bool,
    /// What an exit carries out: directly, if it is the only one and comes last, or else through a variable.
    carried: Option<Operand<'a>>,
    variable: Option<(Ty<'a>, Value)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose<'a> {
    /// A loop, a switch or a target switch.
    Labelled(LabelId),
    /// One pass through an unrolled loop, which `continue` leaves.
    Iteration(LabelId),
    /// The body of an inlined function.
    Inlined,
    /// What a `catch` guards: errors of this type, or of any, leave it.
    Guarded(Option<Ty<'a>>),
    Plain,
}

/// How the current frame returns.
#[derive(Clone, Copy, Default)]
pub(super) struct Exit<'a> {
    pub result: Option<Ty<'a>>,
    pub is_constructor: bool,
    /// A `ref` accessor.
    pub returns_place: bool,
    /// The parameters that tell the caller of an error.
    pub error: Option<ErrorSlots<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct ErrorSlots<'a> {
    pub threw: Value,
    pub error: Value,
    pub ty: Ty<'a>,
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// `label` is the instruction of a real loop or switch.
    pub(super) fn enter(&mut self, purpose: Purpose<'a>, label: Option<Value>) {
        let (block, start, deferred) = (self.block, self.function[self.block].len(), self.frame.deferred.len());
        self.frame.regions.push(Region {
            purpose,
            block,
            start,
            label,
            deferred,
            is_left: false,
            carried: None,
            variable: None,
        });
    }

    /// Ends a real loop or switch, and says whether anything breaks out of it.
    pub(super) fn end_construct(&mut self) -> bool {
        self.frame.regions.pop().is_some_and(|region| region.is_left)
    }

    /// Ends the innermost region, and gives what its exits carry.
    pub(super) fn end_region(&mut self) -> Option<Operand<'a>> {
        let region = self.frame.regions.pop()?;
        self.is_reachable |= region.is_left;
        let label = match region.label {
            Some(label) => label,
            // The code around an inlined body goes on, though the body may never end.
            None if region.purpose == Purpose::Inlined && !self.is_reachable => {
                self.unplaced(Op::Discard, TypeId::VOID)
            }
            None => return region.carried,
        };
        self.is_reachable |= region.purpose == Purpose::Inlined;
        let inside = self.function[region.block].split_off(region.start);
        self.function[label].op = Op::Scope(self.function.blocks.push(inside));
        self.function[region.block].extend(region.variable.map(|(_, variable)| variable).into_iter().chain([label]));
        let (ty, variable) = region.variable?;
        let mut value = self.ir().load(variable);
        if self.frame.exit.returns_place && region.purpose == Purpose::Inlined {
            value = self.ir().deref(value);
        }
        Some(Operand::new(ty, value))
    }

    fn unplaced(&mut self, op: Op, ty: TypeId) -> Value {
        self.function.insts.push(Inst::new(op, ty, self.span))
    }

    fn innermost(&self, wanted: impl Fn(Purpose<'a>) -> bool) -> Option<usize> {
        self.frame.regions.iter().rposition(|region| wanted(region.purpose))
    }

    /// Goes to the end of a region.
    fn leave(&mut self, index: usize, carried: Option<Operand<'a>>) {
        self.run_deferred(self.frame.regions[index].deferred);
        if !self.is_reachable {
            return;
        }
        let (region, inner) = (&self.frame.regions[index], &self.frame.regions[index + 1..]);
        let is_last = region.block == self.block && inner.iter().all(|inner| inner.label.is_none() && !inner.is_left);
        match carried {
            _ if is_last && region.label.is_none() => self.frame.regions[index].carried = carried,
            Some(carried) => self.carry(index, &carried),
            None => {}
        }
        if !is_last {
            let label = self.frame.regions[index].label.unwrap_or_else(|| self.unplaced(Op::Discard, TypeId::VOID));
            self.frame.regions[index].label = Some(label);
            self.ir().statement(Op::Break(label));
        }
        self.frame.regions[index].is_left = true;
        self.is_reachable = false;
    }

    fn carry(&mut self, index: usize, carried: &Operand<'a>) {
        let value = if self.frame.exit.returns_place && self.frame.regions[index].purpose == Purpose::Inlined {
            let place = self.materialize(carried, true, &mut WriteBacks::new());
            let pointer = self.cx.module.types.pointer(self.function.ty(place), AddressSpace::Device);
            self.ir().push(Op::AddressOf(place), pointer)
        } else {
            self.read(carried)
        };
        let known = self.frame.regions[index].variable;
        let (_, variable) =
            known.unwrap_or_else(|| (carried.ty, self.unplaced(Op::Variable { initial: None }, self.type_of(value))));
        self.frame.regions[index].variable = Some((carried.ty, variable));
        self.ir().store(variable, value);
    }

    /// Lowers the `defer`s from position `first` on, the latest first. They stay pending for other paths.
    pub(super) fn run_deferred(&mut self, first: usize) {
        let pending = self.frame.deferred.split_off(first.min(self.frame.deferred.len()));
        for (done, statements) in pending.iter().enumerate().rev() {
            self.frame.deferred.extend(&pending[..done]);
            self.statements(statements);
            self.frame.deferred.truncate(first);
        }
        self.frame.deferred.extend(pending);
    }

    fn finish_with(&mut self, first_deferred: usize, exit: Op) {
        self.run_deferred(first_deferred);
        if std::mem::take(&mut self.is_reachable) {
            self.ir().statement(exit);
        }
    }

    pub(super) fn lower_break(&mut self, label: LabelId) {
        if let Some(index) = self.innermost(|purpose| purpose == Purpose::Labelled(label)) {
            self.leave(index, None);
        }
    }

    pub(super) fn lower_continue(&mut self, label: LabelId) {
        let found = self.innermost(|purpose| [Purpose::Labelled(label), Purpose::Iteration(label)].contains(&purpose));
        let Some(index) = found else { return };
        match self.frame.regions[index] {
            Region { purpose: Purpose::Labelled(_), label: Some(label), deferred, .. } => {
                self.finish_with(deferred, Op::Continue(label));
            }
            _ => self.leave(index, None),
        }
    }

    pub(super) fn lower_discard(&mut self) {
        self.finish_with(self.frame.deferred.len(), Op::Discard);
    }

    pub(super) fn lower_return(&mut self, value: Option<&'a Expr<'a>>) {
        let value = value.map(|value| {
            if !self.frame.exit.returns_place {
                return self.frozen(value);
            }
            let place = self.operand(value);
            self.pin(&place, true, &mut WriteBacks::new())
        });
        self.return_operand(value);
    }

    pub(super) fn return_operand(&mut self, mut value: Option<Operand<'a>>) {
        let Exit { result, is_constructor, returns_place, .. } = self.frame.exit;
        let deferred = self.frame.deferred.clone();
        if is_constructor && value.is_none() {
            // What a `defer` does to `this` is a part of the result.
            self.run_deferred(0);
            self.frame.deferred.clear();
            value = self.frame.this.clone();
        }
        let result = result.filter(|result| !result.is_void());
        let value = result.filter(|_| self.is_reachable).map(|result| {
            let value = value.map_or(Operand::nothing(result), |value| value.converted(result));
            if returns_place { value } else { self.freeze(value) }
        });
        match self.innermost(|purpose| purpose == Purpose::Inlined) {
            Some(index) => self.leave(index, value),
            None => {
                let value = value.map(|value| self.read(&value));
                self.finish_with(0, Op::Return(value));
            }
        }
        self.frame.deferred = deferred;
    }

    pub(super) fn handles_errors(&self) -> bool {
        self.frame.exit.error.is_some() || self.innermost(|purpose| matches!(purpose, Purpose::Guarded(_))).is_some()
    }

    pub(super) fn throw(&mut self, error: Operand<'a>) {
        let catches = |purpose| matches!(purpose, Purpose::Guarded(caught) if caught.is_none_or(|ty| ty == error.ty));
        if let Some(index) = self.innermost(catches) {
            let is_named = self.frame.regions[index].purpose != Purpose::Guarded(None);
            return self.leave(index, is_named.then_some(error));
        }
        let Some(slots) = self.frame.exit.error else {
            return self.cx.error(30115, "nothing catches this error, and the function is not declared to throw");
        };
        let (error, threw) = (self.read_as(&error, slots.ty), self.ir().bool(true));
        self.ir().store(slots.error, error);
        self.ir().store(slots.threw, threw);
        let result = Some(self.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| self.ir().zero(ty));
        self.finish_with(0, Op::Return(result));
    }

    pub(super) fn lower_catch(&mut self, body: &'a [Stmt<'a>], error: Option<LocalId>, handler: &'a [Stmt<'a>]) {
        let caught = error.map(|local| self.instantiate(self.frame.declared[local.0 as usize].ty));
        let whole = self.frame.regions.len();
        self.enter(Purpose::Plain, None);
        self.enter(Purpose::Guarded(caught), None);
        self.statements(body);
        if self.is_reachable {
            self.leave(whole, None);
        }
        let thrown = self.end_region();
        if self.is_reachable {
            if let Some(local) = error {
                self.declare(local, thrown);
            }
            self.statements(handler);
        }
        self.end_region();
    }
}
