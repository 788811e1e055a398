//! The shape of one row of the table, and the constant builders that the family files write rows with.

use super::{AtomicOp, BarrierOp, BufferOp, Evaluator, RayOp, Spelling, StageOp, TextureOp, WaveOp};

/// What a row does. Rows that are [`Kind::Maths`] or [`Kind::Spelled`] need no logic in any back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A pure element-wise function with an [`Evaluator`].
    Maths,
    /// Nothing but templates. The interpreter runs the portable body.
    Spelled,
    /// `(format, values...)`: the format is a string constant.
    Printf,
    /// `(index)`: the index, marked as differing between the threads of a wave.
    NonUniform,
    Buffer(BufferOp),
    /// On the place that is the first operand: see [`AtomicOp`].
    Atomic(AtomicOp),
    Barrier(BarrierOp),
    Wave(WaveOp),
    Texture(TextureOp),
    Stage(StageOp),
    Ray(RayOp),
}

/// What a row depends on or changes besides its operands and its result, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effects {
    /// A function of its operands: it may be moved, merged or dropped.
    Pure,
    /// It reads memory: it may be dropped, but not moved past a write.
    Reads,
    /// It depends on which threads run it: it may be dropped, but not moved.
    Convergent,
    /// It writes memory or is otherwise observable: it stays where it is.
    Writes,
}

pub(super) struct Row {
    pub name: &'static str,
    pub kind: Kind,
    pub effects: Effects,
    pub elementwise: bool,
    pub evaluator: Evaluator,
    /// The first one that applies wins.
    pub spellings: &'static [Spelling],
}

pub(super) const fn row(name: &'static str, kind: Kind, effects: Effects, spellings: &'static [Spelling]) -> Row {
    Row { name, kind, effects, elementwise: false, evaluator: Evaluator::NONE, spellings }
}

pub(super) const fn maths(name: &'static str, evaluator: Evaluator, spellings: &'static [Spelling]) -> Row {
    Row { name, kind: Kind::Maths, effects: Effects::Pure, elementwise: true, evaluator, spellings }
}

pub(super) const fn spelled(name: &'static str, effects: Effects, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Spelled, effects, spellings)
}

pub(super) const fn pure(name: &'static str, spellings: &'static [Spelling]) -> Row {
    spelled(name, Effects::Pure, spellings)
}

impl Row {
    pub const fn elementwise(self) -> Self {
        Self { elementwise: true, ..self }
    }
}
