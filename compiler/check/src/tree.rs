//! The typed tree of a body. Names are resolved, overloads chosen and conversions explicit; types are in terms of the
//! enclosing generic parameters.

use crate::decl::{Attribute, DeclRef};
use crate::types::{Operation, Ty};
use slangpad_source::Span;
use slangpad_syntax::ast::{self, BinaryOp, UnaryOp};
use slangpad_syntax::name::Name;

/// An index into [`Body::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

/// Names a loop or switch within one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub u32);

/// A function's body, or an initialiser as a single `return`.
///
/// In a constructor, `this` starts as zero and is the result; its `return`s have no value.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// The signature's parameters come first, in order. `this` is not among them.
    pub locals: &'a [Local<'a>],
    pub statements: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    pub name: Name<'a>,
    pub ty: Ty<'a>,
    pub is_mutable: bool,
    pub modifiers: &'a [ast::Modifier<'a>],
    pub span: Span,
    /// For the tag of an [`ExprKind::Open`] of a variable, that variable.
    pub opens: Option<&'a Expr<'a>>,
    /// The value of a constant that types may use.
    pub(crate) constant: Option<Ty<'a>>,
    /// What a local that cannot change was given.
    pub(crate) value: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// Every list of statements is a scope, at whose end its `defer`s run.
    Block(&'a [Stmt<'a>]),
    Let {
        local: LocalId,
        init: Option<&'a Expr<'a>>,
    },
    Expression(&'a Expr<'a>),
    If {
        condition: &'a Expr<'a>,
        then: &'a [Stmt<'a>],
        otherwise: &'a [Stmt<'a>],
        attributes: &'a [Attribute<'a>],
    },
    /// A `for` loop's first clause stands before it in an enclosing block.
    Loop(&'a Loop<'a>),
    /// A case falls through into the next.
    Switch {
        label: LabelId,
        value: &'a Expr<'a>,
        cases: &'a [Case<'a>],
    },
    /// `__target_switch` or `__stage_switch`. A case's `break` names `label`.
    TargetSwitch {
        label: LabelId,
        cases: &'a [TargetCase<'a>],
    },
    /// The function is this target text, over its own parameters.
    IntrinsicAsm {
        text: &'a str,
        args: &'a [&'a Expr<'a>],
    },
    Break(LabelId),
    Continue(LabelId),
    /// In a `ref` accessor the value is a place.
    Return(Option<&'a Expr<'a>>),
    Discard,
    Defer(&'a [Stmt<'a>]),
    /// Goes to the innermost `catch` of its type or of every type, else out of the function. So does an error from a
    /// call to a function that throws.
    Throw(&'a Expr<'a>),
    Catch {
        body: &'a [Stmt<'a>],
        error: Option<LocalId>,
        handler: &'a [Stmt<'a>],
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub label: LabelId,
    pub condition: Option<&'a Expr<'a>>,
    pub step: Option<&'a Expr<'a>>,
    pub body: &'a [Stmt<'a>],
    /// A `do` loop tests after the body.
    pub tests_first: bool,
    pub attributes: &'a [Attribute<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// Integer values, to be instantiated.
    pub values: &'a [Ty<'a>],
    pub is_default: bool,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TargetCase<'a> {
    pub capabilities: &'a [ast::Ident<'a>],
    pub is_default: bool,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: Ty<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Error,
    /// An integer, bool or enum value: a literal, an enum case, a generic's value or `countof`. Once instantiated it
    /// is a [`crate::TypeKind::Int`], or for a value pack a pack of them.
    Int(Ty<'a>),
    Float(f64),
    String(&'a str),
    /// All zeros, ignoring initialisers: also `none`, `nullptr`, and the value of a `void` expression.
    Zero,
    /// What `{}` gives for a type that was not known when checking: see [`crate::Checker::default_value`].
    Default,

    Local(LocalId),
    This,
    /// A variable that is not local. Pass it through [`crate::Checker::implementation`].
    Global(DeclRef<'a>),
    /// The initialiser of a field or the default of a parameter: see [`crate::Checker::body`].
    Initializer(DeclRef<'a>),
    /// A struct's base is its first field.
    Field {
        base: &'a Expr<'a>,
        field: DeclRef<'a>,
    },
    /// Of a scalar, vector, tuple or pack. With one component the result is that element.
    Swizzle {
        base: &'a Expr<'a>,
        components: &'a [u8],
    },
    /// Components are (row, column).
    MatrixSwizzle {
        base: &'a Expr<'a>,
        components: &'a [(u8, u8)],
    },
    /// Of an array, vector, matrix or pointer.
    Index {
        base: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    /// A property or subscript: see [`crate::Checker::accessor`].
    Storage {
        decl: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        args: &'a [&'a Expr<'a>],
    },
    /// Of a pointer, or of a `[__pointer_like]` type such as a constant buffer.
    Dereference(&'a Expr<'a>),
    AddressOf(&'a Expr<'a>),

    /// Has one argument for each parameter. `derivatives` lists the `fwd_diff` and `bwd_diff` applied to the callee,
    /// innermost first, and the arguments then follow [`crate::Checker::derivative_signature`]. An argument for an
    /// `out` or `inout` parameter may be a `Convert`, `ToInterface` or `Open` of a place, to be undone on the way back.
    Call {
        callee: DeclRef<'a>,
        derivatives: &'a [Derivative],
        this: Option<&'a Expr<'a>>,
        args: &'a [&'a Expr<'a>],
    },
    /// `Plus`, `Negate`, `Not` or `BitNot`, on an operand of the result's type.
    Unary {
        op: UnaryOp,
        operand: &'a Expr<'a>,
    },
    /// The operands have one type, except for a pointer and an offset, and a shift's count, which has the same shape
    /// but its own integer type. On scalars, `And` and `Or` short-circuit.
    Binary {
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    /// Gives the value stored.
    Assign {
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// `+=`, `++` and the like: finds the place once, and stores `value`, in which [`ExprKind::Current`] is what the
    /// place holds. Gives the new value, or the old one.
    Update {
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        gives_old: bool,
    },
    Current,
    /// Evaluates one branch if the condition is a scalar, and selects by element otherwise.
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// The comma operator.
    Sequence(&'a [&'a Expr<'a>]),

    /// Between scalars, enums and pointers; by element between vectors or matrices (whose layout may differ); a scalar
    /// to every element of a vector or matrix; a one-element vector to a scalar; a vector or matrix cut down to a
    /// smaller one; a sized array to an unsized one; anything to `void`. After instantiation the types may be equal.
    Convert(&'a Expr<'a>),
    /// A struct from its fields, an array from its elements, a tuple or pack from values and packs of values; a vector
    /// or matrix from scalars, vectors and matrices of its element type, taken in row order.
    Aggregate(&'a [&'a Expr<'a>]),
    /// An array with one value for every element.
    Fill(&'a Expr<'a>),
    Some(&'a Expr<'a>),
    HasValue(&'a Expr<'a>),
    /// An optional's value; a place if the optional is.
    Unwrap(&'a Expr<'a>),

    /// From a type that conforms, which may be another interface or mention an opened one.
    ToInterface(&'a Expr<'a>),
    /// The concrete value in an interface value; a place if that is. Records the run-time type in the local `tag`, which
    /// has the interface's type and no `Let`, for every later use of the [`crate::TypeKind::Opened`] that names it.
    Open {
        value: &'a Expr<'a>,
        tag: LocalId,
    },
    /// Whether `subject`, or the run-time type of `value` where that is an interface value, is or conforms to `target`.
    Is {
        value: Option<&'a Expr<'a>>,
        subject: Ty<'a>,
        target: Ty<'a>,
    },
    /// The same test, giving an optional of the target type.
    As(&'a Expr<'a>),

    /// The pack of `pattern` for each element of `pack`: see [`crate::Checker::instantiate_element`].
    Expand {
        pattern: &'a Expr<'a>,
        pack: Ty<'a>,
    },
    /// The current element of a pack or tuple; a place if that is.
    Each(&'a Expr<'a>),
    /// `First`, `Last`, `TrimFirst` or `TrimLast` of a pack or tuple.
    PackQuery(Operation, &'a Expr<'a>),

    /// `sizeof` or `alignof`, under the rules of a data layout type such as `Std430DataLayout`, or the natural ones.
    Measure {
        operation: Operation,
        subject: Ty<'a>,
        rules: Option<Ty<'a>>,
    },
    /// Fails the compile if it is reached after instantiation with a false condition.
    StaticAssert {
        condition: &'a Expr<'a>,
        message: &'a str,
    },
    NoDiff(&'a Expr<'a>),
    /// A `spirv_asm` block.
    SpirvAsm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    Forward,
    Backward,
}

impl<'a> Expr<'a> {
    /// Visits the expressions directly inside this one, in the order of evaluation.
    pub fn for_each_operand(&self, mut visit: impl FnMut(&'a Expr<'a>)) {
        use ExprKind::*;
        let (first, rest): (Option<&'a Expr<'a>>, &[&'a Expr<'a>]) = match self.kind {
            Error | Int(_) | Float(_) | String(_) | Zero | Default | Local(_) | This | Global(_) | Initializer(_) => {
                return;
            }
            Current | Measure { .. } | SpirvAsm => return,
            Field { base, .. } | Swizzle { base, .. } | MatrixSwizzle { base, .. } => (Option::Some(base), &[]),
            Dereference(a) | AddressOf(a) | Convert(a) | Fill(a) | Some(a) | HasValue(a) | Unwrap(a) => (None, &[a]),
            ToInterface(a) | As(a) | Each(a) | PackQuery(_, a) | NoDiff(a) | Unary { operand: a, .. } => (None, &[a]),
            Open { value: a, .. } | Expand { pattern: a, .. } | StaticAssert { condition: a, .. } => (None, &[a]),
            Index { base: a, index: b } | Binary { left: a, right: b, .. } => (None, &[a, b]),
            Assign { target, value } | Update { target, value, .. } => (None, &[target, value]),
            Conditional { condition, then, otherwise } => (None, &[condition, then, otherwise]),
            Storage { this, args, .. } | Call { this, args, .. } => (this, args),
            Sequence(parts) | Aggregate(parts) => (None, parts),
            Is { value, .. } => (value, &[]),
        };
        first.iter().chain(rest).for_each(|operand| visit(operand));
    }
}

impl<'a> Stmt<'a> {
    /// Visits the expressions and the lists of statements directly inside this one.
    pub fn for_each_part(&self, mut expression: impl FnMut(&'a Expr<'a>), mut block: impl FnMut(&'a [Stmt<'a>])) {
        use StmtKind::*;
        match self.kind {
            Break(_) | Continue(_) | Discard => {}
            Block(body) | Defer(body) => block(body),
            Let { init: value, .. } | Return(value) => value.into_iter().for_each(expression),
            Expression(value) | Throw(value) => expression(value),
            IntrinsicAsm { args, .. } => args.iter().for_each(|arg| expression(arg)),
            If { condition, then, otherwise, .. } => {
                expression(condition);
                [then, otherwise].into_iter().for_each(block);
            }
            Loop(repeat) => {
                repeat.condition.into_iter().chain(repeat.step).for_each(expression);
                block(repeat.body);
            }
            Switch { value, cases, .. } => {
                expression(value);
                cases.iter().for_each(|case| block(case.body));
            }
            TargetSwitch { cases, .. } => cases.iter().for_each(|case| block(case.body)),
            Catch { body, handler, .. } => [body, handler].into_iter().for_each(block),
        }
    }
}
