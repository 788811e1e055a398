//! Functions: a signature, and arenas of instructions and blocks.
//!
//! An instruction that no block lists, and that is not floating, is dead: passes leave such instructions behind, so
//! walk the blocks, not the arena.

use std::ops::{Index, IndexMut};

use slangpad_source::Span;

use crate::primitive::{BufferOp, Kind, TextureOp};
use crate::{Arena, BlockId, Constant, Decorations, FunctionId, GlobalId, Literal, Op, TypeId, Value};

/// Index it by [`Value`] for an instruction and by [`BlockId`] for a block.
#[derive(Clone, Debug)]
pub struct Function {
    /// An identifier, not necessarily unique.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: TypeId,
    /// The function's attributes, and the semantic of its result.
    pub decorations: Decorations,
    pub derivatives: Derivatives,
    pub body: BlockId,
    pub insts: Arena<Value, Inst>,
    pub blocks: Arena<BlockId, Vec<Value>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: TypeId,
    pub direction: Direction,
    pub decorations: Decorations,
    pub no_diff: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// The very place, never a copy of it: an atomic's destination, or a `groupshared` array.
    Ref,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    /// `void` if there is no result.
    pub ty: TypeId,
    /// The user's name for a variable or a value, not necessarily unique.
    pub name: Option<String>,
    /// Declared `precise`: what flows into this must not be fused or reordered.
    pub precise: bool,
    /// No derivative flows through this instruction's result.
    pub no_diff: bool,
    pub span: Span,
}

/// What automatic differentiation needs to know about a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Derivatives {
    /// The function is this derivative of another. It has a signature, and an empty body until it is differentiated.
    pub request: Option<(Mode, FunctionId)>,
    pub differentiability: Differentiability,
    pub no_diff_result: bool,
    /// Derivatives that the user wrote.
    pub forward: Option<FunctionId>,
    pub backward: Option<FunctionId>,
    /// Stands in for the function wherever it is differentiated.
    pub primal_substitute: Option<FunctionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Differentiability {
    #[default]
    None,
    Forward,
    /// In both modes.
    Backward,
    /// `[TreatAsDifferentiable]`: the derivative is zero.
    Assumed,
}

impl Derivatives {
    /// The derivative that the user wrote for a mode.
    pub fn custom(&self, mode: Mode) -> Option<FunctionId> {
        if mode == Mode::Forward { self.forward } else { self.backward }
    }

    /// The other functions that this names.
    pub fn related(&self) -> impl Iterator<Item = FunctionId> + use<> {
        [self.request.map(|(_, primal)| primal), self.forward, self.backward, self.primal_substitute]
            .into_iter()
            .flatten()
    }
}

impl Parameter {
    pub fn new(name: impl Into<String>, ty: TypeId, direction: Direction) -> Self {
        let decorations = Decorations::default();
        Self { name: name.into(), ty, direction, decorations, no_diff: false, span: Span::default() }
    }
}

impl Inst {
    pub fn new(op: Op, ty: TypeId, span: Span) -> Self {
        Self { op, ty, name: None, precise: false, no_diff: false, span }
    }
}

impl Default for Function {
    /// A placeholder, for `std::mem::take`.
    fn default() -> Self {
        Self::new("", Vec::new(), TypeId::VOID)
    }
}

impl Function {
    /// A function with an empty body.
    pub fn new(name: impl Into<String>, parameters: Vec<Parameter>, result: TypeId) -> Self {
        let mut blocks = Arena::default();
        Self {
            name: name.into(),
            parameters,
            result,
            decorations: Decorations::default(),
            derivatives: Derivatives::default(),
            body: blocks.push(Vec::new()),
            insts: Arena::default(),
            blocks,
            span: Span::default(),
        }
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Vec::new())
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self[value].ty
    }

    /// What is left of `value` without its `Field` and `Index` steps.
    pub fn root(&self, mut value: Value) -> Value {
        while let Op::Field { base, .. } | Op::Index { base, .. } = self[value].op {
            value = base;
        }
        value
    }

    pub fn is_place(&self, value: Value) -> bool {
        match self[self.root(value)].op {
            Op::Global(_) | Op::Variable { .. } | Op::Element { .. } | Op::Deref(_) => true,
            Op::Primitive { primitive, .. } => {
                matches!(primitive.kind(), Kind::Buffer(BufferOp::Counter) | Kind::Texture(TextureOp::Texel))
            }
            Op::Parameter(index) => self.parameters[index as usize].direction != Direction::In,
            _ => false,
        }
    }

    /// Whether two places may share memory, as far as their roots and their constant steps show.
    pub fn may_overlap(&self, first: Value, second: Value) -> bool {
        let (first_root, second_root) = (self.root(first), self.root(second));
        let is_one_root = match (&self[first_root].op, &self[second_root].op) {
            (Op::Variable { .. }, _) => first_root == second_root,
            (Op::Element { .. } | Op::Deref(_), Op::Element { .. } | Op::Deref(_)) => {
                self.ty(first_root) == self.ty(second_root)
            }
            (first, second) => first == second,
        };
        is_one_root
            && !self
                .steps(first)
                .into_iter()
                .zip(self.steps(second))
                .any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b))
    }

    /// The way from a place's root to it, with `None` for an index that is not constant.
    fn steps(&self, place: Value) -> Vec<Option<u64>> {
        let (base, step) = match self[place].op {
            Op::Field { base, index } => (base, Some(index.into())),
            Op::Index { base, index } => (base, self.literal(index).map(|index| index.bits)),
            _ => return Vec::new(),
        };
        let mut steps = self.steps(base);
        steps.push(step);
        steps
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self[value].op {
            Op::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn literal(&self, value: Value) -> Option<Literal> {
        match self.constant(value)? {
            Constant::Scalar(literal) => Some(*literal),
            _ => None,
        }
    }

    /// Whether the last instruction of `block` is an exit.
    pub fn ends_in_exit(&self, block: BlockId) -> bool {
        self[block].last().is_some_and(|&last| self[last].op.is_exit())
    }

    /// Visits the instructions of `block` in order, each one before the blocks inside it.
    pub fn walk(&self, block: BlockId, mut visit: &mut dyn FnMut(Value, &Inst)) {
        self.walk_inlined(block, &mut visit);
    }

    /// For the few walks that every pass repeats. Each use is another copy of the loop in the download.
    fn walk_inlined(&self, block: BlockId, visit: &mut impl FnMut(Value, &Inst)) {
        for &value in &self[block] {
            let inst = &self[value];
            visit(value, inst);
            if inst.op.has_blocks() {
                inst.op.for_each_block(|inner| self.walk_inlined(inner, visit));
            }
        }
    }

    /// False if no instruction passes `test`. It asks about dead ones too, which is quicker than leaving them out.
    pub fn may_have(&self, test: impl Fn(&Op) -> bool) -> bool {
        self.insts.values().any(|inst| test(&inst.op))
    }

    /// Every live instruction: first the floating ones that are used, then the rest in the order of [`walk`](Self::walk).
    pub fn live_values(&self) -> Vec<Value> {
        let mut values = self.floating_values();
        self.walk_inlined(self.body, &mut |value, _| values.push(value));
        values
    }

    /// The floating instructions that are used.
    pub(crate) fn floating_values(&self) -> Vec<Value> {
        self.floating_among(&self.use_counts())
    }

    pub(crate) fn floating_among(&self, uses: &Arena<Value, u32>) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.insts.len());
        values.extend(self.insts.ids().filter(|&id| uses[id] > 0 && self[id].op.is_floating()));
        values
    }

    /// How many times each value is an operand of a live instruction.
    pub fn use_counts(&self) -> Arena<Value, u32> {
        let mut counts = self.insts.table(0);
        self.walk_inlined(self.body, &mut |_, inst| inst.op.for_each_operand(|operand| counts[operand] += 1));
        counts
    }

    /// Passes every operand in the function through `replace`.
    pub fn replace_operands(&mut self, mut replace: impl FnMut(Value) -> Value) {
        for inst in self.insts.values_mut() {
            inst.op.for_each_operand_mut(|operand| *operand = replace(*operand));
        }
    }

    /// The functions that the body calls, in order, with repeats.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        self.list_callees(&mut callees);
        callees
    }

    pub(crate) fn list_callees(&self, callees: &mut Vec<FunctionId>) {
        self.walk_inlined(self.body, &mut |_, inst| {
            if let Op::Call { function, .. } = inst.op {
                callees.push(function);
            }
        });
    }

    /// The globals that the body itself uses, in the order of their ids.
    pub fn globals(&self) -> Vec<GlobalId> {
        let mut globals = Vec::new();
        if self.may_have(|op| matches!(op, Op::Global(_))) {
            for value in self.floating_values() {
                if let Op::Global(global) = self[value].op {
                    globals.push(global);
                }
            }
        }
        globals.sort_by_cached_key(|id| id.index());
        globals.dedup();
        globals
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value]
    }
}

impl Index<BlockId> for Function {
    type Output = Vec<Value>;

    fn index(&self, block: BlockId) -> &Vec<Value> {
        &self.blocks[block]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, block: BlockId) -> &mut Vec<Value> {
        &mut self.blocks[block]
    }
}
