//! The syntax tree. Every node is `Copy` and lives in the arena. Types are written as expressions.
//!
//! Function bodies stay token ranges until the checker asks for them, because whether `<` opens generic arguments,
//! and whether `(x)` is a cast, depends on what names mean. The parser tracks the locals of a body itself and asks
//! [`Names`] about the rest. Outside bodies it decides by trial parsing alone.

use crate::name::Name;
use crate::token::Token;
use slangpad_source::Span;

/// What the parser needs to know about the names that a body does not declare itself.
pub trait Names<'a> {
    /// What an unqualified name means where the body stands.
    fn classify(&mut self, name: Name<'a>) -> NameClass;
    /// Whether any type or namespace has a generic member of this name, so that `x.name<` is worth a trial parse.
    fn may_be_generic_member(&mut self, name: Name<'a>) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameClass {
    /// A type that takes no generic arguments.
    Type,
    GenericType,
    GenericFunction,
    /// A variable, or a function that is not generic.
    Value,
    Namespace,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Ident<'a> {
    pub name: Name<'a>,
    pub span: Span,
}

impl<'a> From<Ident<'a>> for Expr<'a> {
    fn from(ident: Ident<'a>) -> Self {
        Expr { kind: ExprKind::Name(ident.name), span: ident.span }
    }
}

/// A parsed file with everything that it `#include`s.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub declarations: &'a [Decl<'a>],
    /// The year from `#language`, such as 2025; 2018 for `legacy`.
    pub language_version: Option<u32>,
    /// Whether a `#version` line makes it GLSL.
    pub is_glsl: bool,
}

/// A keyword (`static`, `inout`, `row_major`, `no_diff`, `__target_intrinsic(...)`), an attribute (`[numthreads(...)]`),
/// one qualifier of a GLSL `layout(name = value)`, or what follows a `:` after a declarator.
#[derive(Clone, Copy, Debug)]
pub struct Modifier<'a> {
    pub kind: ModifierKind,
    /// An attribute's `::` is spelled `_`: `[vk::binding]` is `vk_binding`.
    pub name: Name<'a>,
    pub args: &'a [Expr<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierKind {
    Keyword,
    Attribute,
    Layout,
    /// `: SV_Position`, and with arguments `: register(t0, space1)`, `: packoffset(c0.y)`, `: read(caller)`.
    Semantic,
    /// `: 3`, with the width as its argument.
    BitField,
}

#[derive(Clone, Copy, Debug)]
pub struct Decl<'a> {
    pub kind: DeclKind<'a>,
    /// Constructors are named `__init`, subscripts `__subscript`, accessors `get`, `set` or `ref`, operators by their
    /// bare spelling, and `attribute_syntax [X]` is `[X]`. What has no name has the empty name, at its keyword.
    pub name: Ident<'a>,
    pub modifiers: &'a [Modifier<'a>],
    /// From `<...>` after the name, or from a `__generic<...>` prefix.
    pub generics: &'a [GenericParam<'a>],
    /// The `where` clauses, after the `T : IFoo` written among the parameters.
    pub constraints: &'a [Constraint<'a>],
    pub span: Span,
}

/// `int a, b[2];` gives two declarations, and `struct S {} s;` a struct and a variable. An anonymous struct or enum
/// is given a name that no source can spell.
#[derive(Clone, Copy, Debug)]
pub enum DeclKind<'a> {
    /// A variable, field or parameter. Array and pointer declarators are folded into `ty`, which is `None` for
    /// `var x = ...`. `let` adds the keyword modifier `let`.
    Variable {
        ty: Option<&'a Expr<'a>>,
        init: Option<&'a Expr<'a>>,
    },
    Function(&'a Function<'a>),
    Constructor(&'a Function<'a>),
    /// `get`, `set` or `ref` inside a property or subscript.
    Accessor(&'a Function<'a>),
    Subscript {
        params: &'a [Decl<'a>],
        result: &'a Expr<'a>,
        accessors: &'a [Decl<'a>],
    },
    Property {
        ty: &'a Expr<'a>,
        accessors: &'a [Decl<'a>],
    },
    /// `class` adds the keyword modifier `class`. `alias` is the `= T` of a link-time type. `members` is `None`
    /// without braces.
    Struct {
        bases: &'a [Expr<'a>],
        members: Option<&'a [Decl<'a>]>,
        alias: Option<&'a Expr<'a>>,
    },
    Interface {
        bases: &'a [Expr<'a>],
        members: &'a [Decl<'a>],
    },
    /// `enum class` adds the keyword modifier `class`. The members are [`DeclKind::EnumCase`]s.
    Enum {
        bases: &'a [Expr<'a>],
        members: &'a [Decl<'a>],
    },
    EnumCase {
        value: Option<&'a Expr<'a>>,
    },
    Extension {
        target: &'a Expr<'a>,
        bases: &'a [Expr<'a>],
        members: &'a [Decl<'a>],
    },
    /// `namespace a.b {}` is parsed as two nested namespaces.
    Namespace {
        members: &'a [Decl<'a>],
    },
    /// `typedef` and `typealias`.
    TypeAlias {
        ty: &'a Expr<'a>,
    },
    /// `associatedtype A : IFoo`; `where` clauses are in the declaration's constraints.
    AssociatedType {
        bases: &'a [Expr<'a>],
    },
    /// `__constraint A == B;` in an interface, held in the declaration's constraints.
    Constraint,
    /// `type_param T : IFoo;`
    GlobalTypeParam {
        bases: &'a [Expr<'a>],
    },
    /// `cbuffer`, `tbuffer` and GLSL's interface blocks. `keyword` is `cbuffer`, `tbuffer`, `uniform`, `buffer`, `in`
    /// or `out`. `instance` is the variable after a GLSL block, whose type names the block.
    Block {
        keyword: Name<'a>,
        members: &'a [Decl<'a>],
        instance: Option<&'a Decl<'a>>,
    },
    /// `attribute_syntax [X(a : int)] : Y;`
    AttributeSyntax {
        params: &'a [Decl<'a>],
    },
    /// `import a.b;` has the path `a/b`; a quoted path is kept as written.
    Import {
        path: &'a str,
    },
    Include {
        path: &'a str,
    },
    Module {
        path: &'a str,
    },
    Implementing {
        path: &'a str,
    },
    /// `using namespace a.b;`
    Using {
        target: &'a Expr<'a>,
    },
    /// A call at file or type scope: `static_assert(...)`.
    Expression(&'a Expr<'a>),
    /// Modifiers alone, as in GLSL's `layout(local_size_x = 4) in;`.
    Empty,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// Each is a [`DeclKind::Variable`].
    pub params: &'a [Decl<'a>],
    /// `None` for constructors, accessors and `func f()` with no arrow.
    pub result: Option<&'a Expr<'a>>,
    pub throws: Option<&'a Expr<'a>>,
    pub body: Option<Body<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Body<'a> {
    /// From `{` to `}`, both included.
    Tokens(&'a [Token<'a>]),
    /// The body of a member of a local type, which is parsed along with the body around it.
    Parsed(&'a Stmt<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct GenericParam<'a> {
    pub name: Ident<'a>,
    /// `let N : int` and `int N` are values; `value_type` may be missing from `let N`.
    pub is_value: bool,
    pub value_type: Option<&'a Expr<'a>>,
    /// `each T`, `let each N : int`.
    pub is_pack: bool,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Constraint<'a> {
    pub kind: ConstraintKind<'a>,
    /// `where optional T : IFoo`.
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ConstraintKind<'a> {
    /// `T : IFoo`. `T : IA, IB` gives two; `IA & IB` stays a binary expression.
    Conforms { subject: &'a Expr<'a>, bound: &'a Expr<'a> },
    /// `T == U`, `countof(T) == N`.
    Equal { left: &'a Expr<'a>, right: &'a Expr<'a> },
    /// `To(From)` and `To(From) implicit`.
    Converts { to: &'a Expr<'a>, from: &'a Expr<'a>, implicit: bool },
    /// `nonempty(T)`.
    NonEmpty(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// Attributes such as `[unroll]`. Those of a declaration are on the declaration.
    pub modifiers: &'a [Modifier<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// `;`, and whatever could not be parsed.
    Empty,
    Block(&'a [Stmt<'a>]),
    Declarations(&'a [Decl<'a>]),
    Expression(&'a Expr<'a>),
    /// `binding` is the `x` of `if (let x = condition)`.
    If {
        binding: Option<Ident<'a>>,
        condition: &'a Expr<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    /// `for`, and `while` with only a condition.
    For {
        init: Option<&'a Stmt<'a>>,
        condition: Option<&'a Expr<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        condition: &'a Expr<'a>,
    },
    /// `$for (i in Range(start, end))`.
    CompileTimeFor {
        variable: Ident<'a>,
        start: Option<&'a Expr<'a>>,
        end: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    /// The labels are among the statements of `body`.
    Switch {
        value: &'a Expr<'a>,
        body: &'a [Stmt<'a>],
    },
    /// `case x:`, or `default:` with `None`.
    Case(Option<&'a Expr<'a>>),
    /// `__target_switch` and `__stage_switch`. The labels' values are names of capabilities.
    TargetSwitch {
        body: &'a [Stmt<'a>],
    },
    /// `__intrinsic_asm "text";` with any operands after commas.
    IntrinsicAsm {
        text: &'a str,
        args: &'a [Expr<'a>],
    },
    Labelled {
        label: Ident<'a>,
        body: &'a Stmt<'a>,
    },
    Break(Option<Ident<'a>>),
    Continue,
    Return(Option<&'a Expr<'a>>),
    Discard,
    Defer(&'a Stmt<'a>),
    Throw(&'a Expr<'a>),
    /// `do body catch (e : E) handler`. Further `catch` clauses nest, the first innermost.
    Catch {
        body: &'a Stmt<'a>,
        param: Option<&'a Decl<'a>>,
        handler: &'a Stmt<'a>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// What could not be parsed; it has been reported.
    Error,
    Bool(bool),
    /// The type follows from the suffix, the base and the size. A character literal is an integer too.
    Integer(u64, LiteralType),
    Float(f64, LiteralType),
    String(&'a str),
    /// Any identifier, `this`, `This`, `none`, `nullptr` and `operator+` (as `+`) among them. `unsigned int` is `uint`.
    Name(Name<'a>),
    /// `::name`
    GlobalName(Name<'a>),
    /// `base.name` and `base::name`. Half-typed `base.` has the empty name. `base->name` is `(*base).name`.
    Member {
        base: &'a Expr<'a>,
        name: Ident<'a>,
    },
    /// `base<args>`
    Generic {
        base: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// Also `sizeof`, `alignof`, `countof`, `fwd_diff`, `bwd_diff`, `static_assert`, `__first`, `__packBranch` and the
    /// like, as calls of a name whose arguments may be types. `new T(...)` is `T(...)`.
    Call {
        callee: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// An element, or an array type; `T[]` has no arguments. `int a[2][3]` is `int[3][2]`: the outermost node has the
    /// outermost length.
    Index {
        base: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// `(ty)value`
    Cast {
        ty: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    Unary {
        op: UnaryOp,
        operand: &'a Expr<'a>,
    },
    /// `at` is the operator's token.
    Binary {
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        at: Span,
    },
    /// `=`, or with `op` a compound assignment.
    Assign {
        op: Option<BinaryOp>,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        at: Span,
    },
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// `a, b` without parentheses.
    Comma(&'a [Expr<'a>]),
    /// `()` and `(a, b)`: a tuple from Slang 2026 on, the comma operator before. `(a)` is just `a`.
    Parenthesised(&'a [Expr<'a>]),
    /// `{a, b}`
    InitializerList(&'a [Expr<'a>]),
    Is {
        value: &'a Expr<'a>,
        ty: &'a Expr<'a>,
    },
    As {
        value: &'a Expr<'a>,
        ty: &'a Expr<'a>,
    },
    Try(&'a Expr<'a>),
    Expand(&'a Expr<'a>),
    Each(&'a Expr<'a>),
    /// `(params) => body`; an expression body is wrapped in a `return`.
    Lambda {
        params: &'a [Decl<'a>],
        body: &'a Stmt<'a>,
    },
    /// `T*`
    PointerType(&'a Expr<'a>),
    /// `functype(params) -> result`
    FunctionType {
        params: &'a [Expr<'a>],
        result: &'a Expr<'a>,
    },
    /// Keywords before a type or an expression: `no_diff f(x)`, `unorm float4`, `dyn IFoo`, `const int`, `out T`.
    Modified {
        modifiers: &'a [Modifier<'a>],
        inner: &'a Expr<'a>,
    },
    /// `spirv_asm { ... }`, whose text is skipped.
    SpirvAsm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralType {
    Int,
    Uint,
    Int64,
    Uint64,
    IntPtr,
    UintPtr,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    Dereference,
    AddressOf,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
            Self::Dereference => "*",
            Self::AddressOf => "&",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }
}
