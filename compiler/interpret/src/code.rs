//! The register code that a kernel is compiled to.
//!
//! A register holds one 32-bit word for each lane. A narrower scalar is zero-extended, a 64-bit one takes two
//! registers, and anything with a large array in it lives in memory. A uniform register holds one word for all the
//! active lanes, which is worked out once. Control flow only moves lanes between the active mask and numbered slots
//! where they wait.

use slangpad_ir::primitive::{AtomicOp, BarrierOp, TextureOp};
use slangpad_ir::{BinaryOp, Primitive, Scalar, UnaryOp};
use slangpad_source::Span;
use smallvec::SmallVec;

use crate::machine::Lanes;

/// A register of the current function, or an entry of [`Program::constants`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(u32);

impl Reg {
    const CONSTANT: u32 = 1 << 31;
    const UNIFORM: u32 = 1 << 30;
    /// Every program's first constant.
    pub const ZERO: Self = Self::constant(0);

    pub const fn local(index: usize) -> Self {
        Self(index as u32)
    }

    pub const fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT | Self::UNIFORM)
    }

    pub const fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    /// The same local register, with one value for all lanes or not.
    pub const fn with_uniformity(self, is_uniform: bool) -> Self {
        Self(self.index() as u32 | if is_uniform { Self::UNIFORM } else { 0 })
    }

    pub const fn is_uniform(self) -> bool {
        self.0 & Self::UNIFORM != 0
    }

    pub const fn index(self) -> usize {
        (self.0 % Self::UNIFORM) as usize
    }
}

pub type Words = SmallVec<[Reg; 4]>;

#[derive(Debug)]
pub struct Inst {
    pub op: Opcode,
    /// Never the same registers as the inputs.
    pub outputs: Words,
    pub inputs: Words,
    /// Whether its outputs are.
    pub is_uniform: bool,
    pub span: Span,
}

/// Inputs are listed in order. An address is two of them: an offset, then a segment.
#[derive(Debug)]
pub enum Opcode {
    /// `(value)`: may write inactive lanes too, as every instruction with outputs but `Assign` may.
    Copy,
    /// `(value)`: writes the active lanes alone.
    Assign,
    /// A pure operation that has code of its own for whole waves.
    Kernel(Kernel),
    /// Any other pure operation, done lane by lane.
    Evaluate(Calculation),
    Builtin(Builtin),
    /// `(index, offset, count)`: the offset of an element, or a poisoned one if there is no such element.
    Element {
        stride: u32,
    },
    /// `(index, count)`: tells the checker of an index that is out of bounds.
    Bound,
    /// `(address)`
    Load(Access),
    /// `(address, value)`
    Store(Access),
    /// `(to, from)`: copies `size` bytes, `width` at a time, through its output.
    Move {
        size: u32,
        width: u32,
    },
    /// `(address, operands...)`
    Atomic(AtomicOp, Scalar),
    /// `(condition, mask)`
    Ballot,
    /// `(value, lane)`
    Shuffle,
    Barrier(BarrierOp),
    /// Inputs are laid out as [`crate::machine::texture`] says. The scalar is that of the texels in the program.
    Texture(TextureOp, Scalar),
    /// `(format, values...)`, with the type of each value. `None` is a string.
    Print(Box<[Option<Scalar>]>),
    /// `(indices..., value...)`
    Trace(Box<Watch>),
    /// `(condition)`: the lanes where it is false go to wait in the slot.
    Branch(Wait),
    /// Every active lane goes to wait in the slot.
    Park(Wait),
    /// The lanes that wait in the slot become active too.
    Join(Wait),
    /// Goes back to the top of a loop.
    Repeat(Label),
    /// Calls the function with this index. Its frame, which holds its arguments, starts this far into the caller's.
    Call {
        function: u32,
        frame: u32,
    },
    Return,
    /// The position of a label. Like `Nop`, it is gone before the code runs.
    Mark(Label),
    Nop,
}

pub type Kernel = fn(&mut Lanes, &Inst);

/// A number while a function is being assembled, and then a position in its code.
pub type Label = u32;

#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub slot: u32,
    /// Where to go if no lane is left active.
    pub skip: Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// Added to the offset.
    pub displacement: u32,
    /// 1, 2 or 4 bytes.
    pub width: u32,
}

/// One operation on scalars.
#[derive(Clone, Debug)]
pub struct Calculation {
    pub operation: Operation,
    pub operands: SmallVec<[Scalar; 3]>,
    pub result: Scalar,
}

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert,
    Maths(Primitive),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    GroupId(usize),
    /// An axis of `SV_GroupThreadID`.
    ThreadId(usize),
    /// `SV_GroupIndex`.
    ThreadIndex,
    /// The offset of the group's memory in the shared segment.
    SharedBase,
    /// The offset of the function's frame in the private segment.
    FrameBase,
    /// The bits of the wave's active lanes.
    ActiveMask,
}

/// A variable, or a part of one, whose new value a trace shows.
#[derive(Debug)]
pub struct Watch {
    /// The text around the indices: `["grid[", "].mass"]`.
    pub name: Vec<String>,
    /// The text around the scalars: `["(", ", ", ")"]`.
    pub value: Vec<String>,
    pub scalars: Vec<Scalar>,
}

#[derive(Debug, Default)]
pub struct Function {
    pub code: Vec<Inst>,
    pub registers: usize,
    pub slots: usize,
    /// Bytes of each thread's private memory.
    pub frame: u32,
}

/// One kernel, ready to run. Function 0 is its entry.
#[derive(Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub constants: Vec<u32>,
    pub group_size: [u32; 3],
    /// Bytes of each group's shared memory.
    pub shared: u32,
    pub features: Features,
    pub span: Span,
}

/// What a kernel does that limits how it may be run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// Each group must start a wave of its own.
    pub waves: bool,
    /// Groups must run in order.
    pub prints: bool,
    /// Atomics may order other accesses, as in a lock.
    pub synchronizes: bool,
}

impl Inst {
    pub fn new(op: Opcode, outputs: Words, inputs: Words, span: Span) -> Self {
        Self { op, is_uniform: outputs.first().is_some_and(|output| output.is_uniform()), outputs, inputs, span }
    }

    /// Makes it a `Nop`, and gives what it was.
    pub fn erase(&mut self) -> Opcode {
        self.inputs.clear();
        self.outputs.clear();
        std::mem::replace(&mut self.op, Opcode::Nop)
    }
}

impl Opcode {
    /// Whether each lane's outputs follow from its inputs alone.
    pub fn is_pure(&self) -> bool {
        matches!(self, Self::Copy | Self::Kernel(_) | Self::Evaluate(_) | Self::Element { .. })
    }

    /// Whether it may be dropped when nothing reads its outputs.
    pub fn is_removable(&self) -> bool {
        use Opcode::*;
        match self {
            Assign | Builtin(_) | Load(_) | Ballot | Shuffle | Nop => true,
            Texture(op, _) => *op != TextureOp::Store,
            _ => self.is_pure(),
        }
    }
}

/// How many registers a scalar takes.
pub fn word_count(scalar: Scalar) -> usize {
    if scalar.bits() == 64 { 2 } else { 1 }
}
