//! Decides which values are written inside the expressions that use them and which get a declaration.
//!
//! A value is folded only if evaluating it later, in any order with the rest of its statement, changes nothing. The
//! function is read backwards, so that where each user is written is known before its operands are decided.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{Arena, BlockId, Function, Module, Op, Value};
use slangpad_passes::effects::{Memory, Summary};

use super::Dialect;
use super::timeline::Timeline;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// Written inside its users.
    #[default]
    Folded,
    /// Declared where it stands.
    Declared,
    /// Written where it stands, for its effect alone.
    Statement,
    /// Not written: it is unused, or it is the load or the operator of a compound assignment.
    Omitted,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub placement: Placement,
    pub effects: Effects,
    /// The text is as cheap to repeat as its operands are.
    pub cheap: bool,
    /// A variable that nothing uses after the statement that follows it.
    pub confined: bool,
}

/// How the users of a value will write it.
#[derive(Clone, Copy, Default)]
struct Demand {
    copies: u32,
    until: u32,
    /// Some copy is in another block.
    elsewhere: bool,
}

struct Folder<'a> {
    module: &'a Module,
    function: &'a Function,
    dialect: &'a dyn Dialect,
    timeline: Timeline<'a>,
    uses: Arena<Value, u32>,
    demands: Arena<Value, Demand>,
    decisions: Arena<Value, Decision>,
}

pub fn decide(
    module: &Module,
    function: &Function,
    summary: &Summary,
    dialect: &dyn Dialect,
) -> Arena<Value, Decision> {
    let floating = Decision { placement: Placement::Folded, effects: Effects::Pure, cheap: true, confined: false };
    let mut folder = Folder {
        module,
        function,
        dialect,
        timeline: Timeline::new(module, function, summary),
        uses: function.use_counts(),
        demands: function.insts.table(Demand::default()),
        decisions: function.insts.table(floating),
    };
    folder.block(function.body);
    folder.decisions
}

impl Folder<'_> {
    fn block(&mut self, block: BlockId) {
        let mut end_of_next = 0;
        for &value in self.function[block].iter().rev() {
            if self.decisions[value].placement != Placement::Omitted {
                self.instruction(block, value);
            }
            self.decisions[value].confined = self.demands[value].until <= end_of_next;
            end_of_next = self.timeline.moments[value].end;
        }
    }

    fn instruction(&mut self, block: BlockId, value: Value) {
        let (effects, cheap) = (self.timeline.effects(value), self.is_cheap(value));
        let placement = self.placement(value, effects, cheap);
        self.decisions[value] = Decision { placement, effects, cheap, confined: false };
        let moment = self.timeline.moments[value];
        let here = Demand { copies: 1, until: moment.start, elsewhere: false };
        let written = match placement {
            Placement::Omitted => return,
            // Nothing is written between a folded effect and its statement, and the effect must not hold back its own
            // operands.
            Placement::Folded if effects < Effects::Writes => self.demands[value],
            _ => here,
        };
        let op = &self.function[value].op;
        match *op {
            Op::Choose { condition, accept, reject } => {
                self.demand(condition, block, written);
                for arm in [accept, reject].into_iter().filter(|_| placement != Placement::Statement) {
                    let until = self.timeline.block_ends[arm.block].max(written.until);
                    self.demand(arm.value, arm.block, Demand { until, ..here });
                }
            }
            Op::Loop(shape) => {
                if let Some(condition) = shape.condition {
                    self.demand(condition, shape.test, Demand { until: self.timeline.block_ends[shape.test], ..here });
                }
            }
            Op::Store { place, value: stored } if let Some((load, right)) = self.compound(value, place, stored) => {
                self.decisions[stored].placement = Placement::Omitted;
                self.decisions[load].placement = Placement::Omitted;
                self.demand(place, block, here);
                self.demand(right, block, here);
            }
            _ => op.for_each_operand(|operand| self.demand(operand, block, written)),
        }
        op.for_each_block(|inner| self.block(inner));
    }

    fn placement(&self, value: Value, effects: Effects, cheap: bool) -> Placement {
        let (inst, demand) = (&self.function[value], self.demands[value]);
        if matches!(inst.op, Op::Variable { .. }) {
            return Placement::Declared;
        }
        if demand.copies == 0 {
            let mut has_blocks = false;
            inst.op.for_each_block(|_| has_blocks = true);
            let matters = effects == Effects::Writes || has_blocks || inst.op.is_exit();
            return if matters { Placement::Statement } else { Placement::Omitted };
        }
        if self.function.is_place(value) || !self.dialect.can_hold(&self.module.types, inst.ty) {
            return Placement::Folded;
        }
        let once = demand.copies == 1 && !demand.elsewhere && !self.timeline.crosses_control(value, demand.until);
        let anonymous = inst.name.is_none() && !inst.precise;
        if anonymous && (cheap || once) && self.timeline.can_wait(value, demand.until) {
            Placement::Folded
        } else {
            Placement::Declared
        }
    }

    fn is_cheap(&self, value: Value) -> bool {
        match self.function[value].op {
            Op::Load(place) => {
                let global = matches!(self.function[self.function.root(place)].op, Op::Global(_));
                match self.timeline.memory(place) {
                    Memory::Local(_) | Memory::Argument => true,
                    Memory::ReadOnly => global || self.module.types.is_resource(self.function.ty(value)),
                    Memory::Shared => false,
                }
            }
            Op::Field { .. } | Op::Index { .. } | Op::Element { .. } | Op::Deref(_) | Op::Splat(_) => true,
            _ => false,
        }
    }

    /// The load and the right operand, if `store` can be written `place op= right`.
    fn compound(&self, store: Value, place: Value, stored: Value) -> Option<(Value, Value)> {
        let function = self.function;
        let Op::Binary(op, load, right) = function[stored].op else { return None };
        let Op::Load(loaded) = function[load].op else { return None };
        let at = self.timeline.moments[store];
        let private = |value: Value| {
            let inst = &function[value];
            self.uses[value] == 1
                && inst.name.is_none()
                && !inst.precise
                && self.timeline.moments[value].block == at.block
        };
        let same = loaded == place || (function[place].op.is_floating() && function[place].op == function[loaded].op);
        let fits = same
            && !op.is_comparison()
            && private(stored)
            && private(load)
            && self.timeline.can_wait(load, at.start)
            && self.module.types.scalar_of(function.ty(place)).is_some_and(|scalar| scalar.bits() > 1)
            && self.dialect.has_compound(&self.module.types, op, function.ty(place));
        fits.then_some((load, right))
    }

    /// Notes that an instruction of `block`, itself written as `user` says, writes `operand`.
    fn demand(&mut self, operand: Value, block: BlockId, user: Demand) {
        let demand = &mut self.demands[operand];
        demand.copies = demand.copies.saturating_add(user.copies);
        demand.until = demand.until.max(self.timeline.last_evaluation(operand, block, user.until));
        demand.elsewhere |= user.elsewhere || self.timeline.moments[operand].block != Some(block);
    }
}
