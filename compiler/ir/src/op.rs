//! The instruction set. Nothing is implicit: operands already have the types that an operation needs.

use crate::primitive::{Effects, Kind};
use crate::{BlockId, Constant, FunctionId, GlobalId, Primitive, TypeId, Value};

/// An operand is a value unless it is called a place. The type of a place is the type of what it holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    // Floating: these three are in no block, and are visible in the whole function.
    Constant(Constant),
    /// A value for an `in` parameter, a place for any other.
    Parameter(u32),
    /// Always a place.
    Global(GlobalId),

    // Places. Making one touches no memory.
    /// A mutable local, fresh each time that control reaches it. Without `initial` it holds anything.
    Variable {
        initial: Option<Value>,
    },
    /// An element of a structured buffer, or of an opaque patch or mesh output. `buffer` is a place only if it is an
    /// `out` parameter of such an opaque type.
    Element {
        buffer: Value,
        index: Value,
    },
    /// What a pointer, a constant buffer, a parameter block or a storage block refers to.
    Deref(Value),

    // Parts: a place if `base` is a place, otherwise a value.
    Field {
        base: Value,
        index: u32,
    },
    /// An element of an array, a row of a matrix or a component of a vector (`v.y` is index 1). Any integer type.
    Index {
        base: Value,
        index: Value,
    },

    // Memory.
    Load(Value),
    Store {
        place: Value,
        value: Value,
    },
    /// `place.zx = value`: two or more distinct components of a vector, leaving the others untouched.
    StoreLanes {
        place: Value,
        lanes: Lanes,
        value: Value,
    },
    /// A pointer to a place.
    AddressOf(Value),
    /// `pointer + count`, in elements. Any integer type.
    Offset {
        pointer: Value,
        count: Value,
    },

    // Computation. Operators work component by component on vectors and matrices.
    Unary(UnaryOp, Value),
    /// Both operands have one type, even for shifts. Pointers can be compared.
    Binary(BinaryOp, Value, Value),
    /// Both sides are already evaluated. `condition` is one `bool` (for any type), or has the shape of the result.
    Select {
        condition: Value,
        accept: Value,
        reject: Value,
    },
    /// To another component type or matrix layout, in the same shape; between pointers; between a pointer and
    /// `uint64_t`.
    Convert(Value),
    /// The same bits as another scalar or vector type, of the same length and component width. Never `bool`.
    /// On CUDA, also between a resource and the one or more `uint64_t` that it is made of.
    Bitcast(Value),
    /// A vector or a matrix with one scalar in every component.
    Splat(Value),
    /// A vector from scalars and vectors, a matrix from its rows, an array from its elements, a struct from its fields.
    Construct(Vec<Value>),
    /// Two or more components of a vector value.
    Swizzle {
        vector: Value,
        lanes: Lanes,
    },

    // Calls.
    /// An argument is a place exactly if its parameter is not `in`. For `out` and `inout` a back end may either copy
    /// or pass the address.
    Call {
        function: FunctionId,
        arguments: Vec<Value>,
    },
    /// Arguments are places where the library declares `out`, `inout` or `__ref`.
    Primitive {
        primitive: Primitive,
        arguments: Vec<Value>,
    },
    /// Target text from `__intrinsic_asm` or `__target_intrinsic`.
    Inline(Box<InlineText>),

    // Control. What a block defines is visible to the rest of it, and in blocks nested there.
    /// The short-circuit `?:`, which runs one arm and gives its value. `a && b` has the arms `b` and `false`, and
    /// `a || b` the arms `true` and `b`. No exit leaves an arm.
    Choose {
        condition: Value,
        accept: Arm,
        reject: Arm,
    },
    If {
        condition: Value,
        accept: BlockId,
        reject: BlockId,
    },
    Loop(Loop),
    /// A case that reaches its end falls into the next. The selector is an integer.
    Switch {
        selector: Value,
        cases: Vec<Case>,
    },
    /// A block that exists to be left by `Break`.
    Scope(BlockId),

    // Exits: always last in their block.
    /// Leaves an enclosing `Loop`, `Switch` or `Scope`, which need not be the innermost.
    Break(Value),
    /// Goes to the step of an enclosing `Loop`.
    Continue(Value),
    Return(Option<Value>),
    /// Ends a fragment.
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    /// `!` on `bool`, `~` on integers.
    Not,
}

/// `And`, `Or` and `Xor` serve `bool` as well as integers. `Remainder` takes the sign of the left operand, for floats too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    #[inline]
    pub const fn is_comparison(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    /// The spelling in C, on integers.
    pub const fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// Up to four component indices. Dereferences to a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    indices: [u8; 4],
    len: u8,
}

impl FromIterator<u8> for Lanes {
    fn from_iter<I: IntoIterator<Item = u8>>(indices: I) -> Self {
        let mut lanes = Self { indices: [0; 4], len: 0 };
        for (slot, index) in lanes.indices.iter_mut().zip(indices) {
            *slot = index;
            lanes.len += 1;
        }
        lanes
    }
}

impl std::ops::Deref for Lanes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.indices[..self.len.into()]
    }
}

impl std::fmt::Display for Lanes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.iter().try_for_each(|&lane| f.write_str(["x", "y", "z", "w"][usize::from(lane & 3)]))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct InlineText {
    /// As the user wrote it: `$0` is an argument, `$T0` its type, `$TR` the result type, `$[0]` one of `types`. Text
    /// that is only a name is a function to call with all the arguments.
    pub text: String,
    pub arguments: Vec<Value>,
    pub types: Vec<TypeId>,
}

/// One side of a [`Op::Choose`]: run `block`, then take `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub block: BlockId,
    pub value: Value,
}

/// `for (; test, condition; step) body`. The three blocks do not see each other's values, and only `body` has exits.
/// The variables of a `for` are declared just before the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// Computes `condition`.
    pub test: BlockId,
    /// The loop ends when this is false. `None` never ends it.
    pub condition: Option<Value>,
    pub body: BlockId,
    pub step: BlockId,
    /// False for `do ... while`, which skips the first test.
    pub test_first: bool,
    pub unroll: Unroll,
    /// From `[MaxIters(n)]`.
    pub max_iterations: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Unspecified,
    /// `[loop]`.
    Never,
    /// `[unroll]` or `[unroll(n)]`.
    Hint(Option<u32>),
    /// `[ForceUnroll]` or `[ForceUnroll(n)]`.
    Force(Option<u32>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// As [`Literal::as_i64`](crate::Literal::as_i64) gives them for the selector's type.
    pub values: Vec<i64>,
    pub is_default: bool,
    pub body: BlockId,
}

/// The one list of operands behind the shared and the mutable visitor: up to three, or else any number.
macro_rules! operands {
    ($op:expr, $($reference:tt)+) => {
        match $op {
            Op::Constant(_) | Op::Parameter(_) | Op::Global(_) => Default::default(),
            Op::Scope(_) | Op::Break(_) | Op::Continue(_) | Op::Discard => Default::default(),
            Op::Variable { initial: a } | Op::Return(a) | Op::Loop(Loop { condition: a, .. }) => {
                ([a.into(), None, None], $($reference)+ [])
            }
            Op::Deref(a)
            | Op::Field { base: a, .. }
            | Op::Load(a)
            | Op::AddressOf(a)
            | Op::Unary(_, a)
            | Op::Convert(a)
            | Op::Bitcast(a)
            | Op::Splat(a)
            | Op::Swizzle { vector: a, .. }
            | Op::If { condition: a, .. }
            | Op::Switch { selector: a, .. } => ([Some(a), None, None], $($reference)+ []),
            Op::Element { buffer: a, index: b }
            | Op::Index { base: a, index: b }
            | Op::Store { place: a, value: b }
            | Op::StoreLanes { place: a, value: b, .. }
            | Op::Offset { pointer: a, count: b }
            | Op::Binary(_, a, b) => ([Some(a), Some(b), None], $($reference)+ []),
            Op::Select { condition: a, accept: b, reject: c }
            | Op::Choose { condition: a, accept: Arm { value: b, .. }, reject: Arm { value: c, .. } } => {
                ([Some(a), Some(b), Some(c)], $($reference)+ [])
            }
            Op::Construct(arguments) | Op::Call { arguments, .. } | Op::Primitive { arguments, .. } => {
                (Default::default(), arguments)
            }
            Op::Inline(inline) => (Default::default(), $($reference)+ inline.arguments),
        }
    };
}

/// The one list of nested blocks behind the shared and the mutable visitor.
macro_rules! visit_blocks {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::If { accept, reject, .. }
            | Op::Choose { accept: Arm { block: accept, .. }, reject: Arm { block: reject, .. }, .. } => {
                [accept, reject].into_iter().for_each($visit)
            }
            Op::Loop(Loop { test, body, step, .. }) => [test, body, step].into_iter().for_each($visit),
            Op::Switch { cases, .. } => cases.into_iter().for_each(|Case { body, .. }| $visit(body)),
            Op::Scope(body) => $visit(body),
            _ => {}
        }
    };
}

impl Op {
    /// Visits the values and places that this reads, including a loop's condition and the values of arms, which its
    /// own blocks define. The targets of `Break` and `Continue` are not operands.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        let (few, many) = self.operands();
        for operand in &few {
            let Some(operand) = operand else { break };
            visit(**operand);
        }
        for &operand in many {
            visit(operand);
        }
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        let (mut few, many) = self.operands_mut();
        for operand in &mut few {
            let Some(operand) = operand else { break };
            visit(operand);
        }
        for operand in many {
            visit(operand);
        }
    }

    #[inline]
    pub fn has_blocks(&self) -> bool {
        matches!(self, Op::Choose { .. } | Op::If { .. } | Op::Loop(_) | Op::Switch { .. } | Op::Scope(_))
    }

    /// Visits the blocks directly inside this.
    pub fn for_each_block(&self, mut visit: impl FnMut(BlockId)) {
        let mut visit = |&block: &BlockId| visit(block);
        visit_blocks!(self, visit);
    }

    pub fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        visit_blocks!(self, visit);
    }

    /// The blocks directly inside this, for a caller that changes the function as it goes.
    pub fn blocks(&self) -> Vec<BlockId> {
        let mut blocks = Vec::new();
        self.for_each_block(|block| blocks.push(block));
        blocks
    }

    /// What an optimiser must preserve. Calls and control flow count as writes, whatever they hold.
    pub fn effects(&self) -> Effects {
        match self {
            Op::Load(_) => Effects::Reads,
            Op::Primitive { primitive, .. } => primitive.effects(),
            Op::Store { .. } | Op::StoreLanes { .. } | Op::Call { .. } | Op::Inline(_) => Effects::Writes,
            _ if self.has_blocks() || self.is_exit() => Effects::Writes,
            _ => Effects::Pure,
        }
    }

    /// What kind of primitive this is, if it is one.
    pub fn kind(&self) -> Option<Kind> {
        if let Op::Primitive { primitive, .. } = self { Some(primitive.kind()) } else { None }
    }

    pub fn is_floating(&self) -> bool {
        matches!(self, Op::Constant(_) | Op::Parameter(_) | Op::Global(_))
    }

    pub fn is_exit(&self) -> bool {
        matches!(self, Op::Break(_) | Op::Continue(_) | Op::Return(_) | Op::Discard)
    }

    // These two are not generic, so that the long match exists once in the binary and not once for each caller.
    fn operands(&self) -> ([Option<&Value>; 3], &[Value]) {
        operands!(self, &)
    }

    fn operands_mut(&mut self) -> ([Option<&mut Value>; 3], &mut [Value]) {
        operands!(self, &mut)
    }
}
