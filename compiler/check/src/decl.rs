//! Declarations, and references to them with generic arguments.

use crate::tree::Body;
use crate::types::Ty;
use slangpad_source::Span;
use slangpad_syntax::ast::{self, ModifierKind};
use slangpad_syntax::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclId(pub(crate) u32);

impl DeclId {
    /// Its place in the order of declaration.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(crate) u32);

/// A declaration with an argument for each generic parameter in scope there, outermost first. Inside an interface,
/// `This` follows the interface's own parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclRef<'a> {
    pub id: DeclId,
    pub args: &'a [Ty<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclKind {
    Module,
    Namespace,
    /// A block of statements that declares types or static variables.
    Scope,
    /// A lambda is a struct too, with its captures as fields and a `()` method.
    Struct,
    Interface,
    Enum,
    EnumCase,
    Extension,
    TypeAlias,
    AssociatedType,
    GlobalTypeParam,
    /// A type or value parameter, or an interface's `This`.
    GenericParam,
    /// A global, a static member or a static local.
    Variable,
    Field,
    Parameter,
    Function,
    Constructor,
    Subscript,
    Property,
    Accessor,
    Attribute,
    /// What declares no name: a `using`, a `__constraint`, a `static_assert`, bare modifiers.
    Directive,
}

#[derive(Clone, Copy)]
pub struct Decl<'a> {
    pub kind: DeclKind,
    pub name: Name<'a>,
    /// Of the name.
    pub span: Span,
    /// A module is its own parent.
    pub parent: DeclId,
    pub module: ModuleId,
    /// The language version of its file, as a year.
    pub version: u32,
    pub modifiers: &'a [ast::Modifier<'a>],
    /// `None` for what the checker synthesised.
    pub syntax: Option<&'a ast::Decl<'a>>,
    /// Every generic parameter in scope inside it, as types. Its own are `params[inherited..]`.
    pub params: &'a [Ty<'a>],
    pub inherited: u16,
    /// Whether it is an interface, or an extension of one.
    pub(crate) has_this_param: bool,
    pub(crate) facts: Facts<'a>,
}

/// What has been worked out about a declaration. Each is computed on first use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Facts<'a> {
    pub members: Option<&'a [DeclId]>,
    /// The type of a variable or property, or the target of an alias or extension.
    pub ty: Lazy<Ty<'a>>,
    pub bases: Lazy<&'a [Ty<'a>]>,
    pub constraints: Lazy<&'a [Constraint<'a>]>,
    pub signature: Lazy<&'a Signature<'a>>,
    /// A function's body, or a variable's initialiser.
    pub body: Lazy<Option<&'a Body<'a>>>,
    /// The value of an integer constant.
    pub constant: Lazy<Option<Ty<'a>>>,
    pub attributes: Lazy<&'a [Attribute<'a>]>,
    pub generic_param: Option<&'a ast::GenericParam<'a>>,
    /// A struct's synthesised `Differential`.
    pub differential: Lazy<Ty<'a>>,
    /// A struct's fields, and the constructor that takes them.
    pub fields: Lazy<&'a [DeclId]>,
    pub memberwise: Lazy<Option<DeclId>>,
    /// For a `cbuffer` or GLSL block's struct, the variable that holds it; for a field of a synthesised
    /// `Differential`, the field that it is the derivative of.
    pub counterpart: Option<DeclId>,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Lazy<T> {
    #[default]
    Unknown,
    /// Being computed, with the part that is known so far.
    Busy(Option<T>),
    Known(T),
}

impl<'a> Decl<'a> {
    pub fn modifier(&self, kind: ModifierKind, name: &str) -> Option<&'a ast::Modifier<'a>> {
        self.modifiers.iter().find(|modifier| modifier.kind == kind && modifier.name.as_str() == name)
    }

    pub fn has_keyword(&self, name: &str) -> bool {
        self.modifier(ModifierKind::Keyword, name).is_some()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.modifier(ModifierKind::Attribute, name).is_some()
    }

    /// The string in an attribute such as `[__primitive("sin")]`.
    pub fn attribute_text(&self, name: &str) -> Option<&'a str> {
        match self.modifier(ModifierKind::Attribute, name)?.args.first()?.kind {
            ast::ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The generic parameters that it declares itself, without an interface's `This`.
    pub(crate) fn own_params(&self) -> &'a [Ty<'a>] {
        &self.params[self.inherited as usize..self.params.len() - usize::from(self.has_this_param)]
    }

    pub(crate) fn initializer_syntax(&self) -> Option<&'a ast::Expr<'a>> {
        match self.syntax?.kind {
            ast::DeclKind::Variable { init, .. } | ast::DeclKind::EnumCase { value: init } => init,
            _ => None,
        }
    }

    pub(crate) fn function_syntax(&self) -> Option<&'a ast::Function<'a>> {
        use ast::DeclKind::*;
        match self.syntax?.kind {
            Function(function) | Constructor(function) | Accessor(function) => Some(function),
            _ => None,
        }
    }
}

/// The signature of a function, constructor, subscript or accessor, in terms of its generic parameters.
///
/// A constructor has no `this` parameter and returns the new value. An accessor takes its subscript's parameters,
/// and a setter then the new value; a `ref` accessor's result is the type of the place that it returns.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub this: Option<(Ty<'a>, Direction)>,
    pub params: &'a [Parameter<'a>],
    pub result: Ty<'a>,
    pub result_no_diff: bool,
    pub throws: Option<Ty<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// Has the name, the modifiers and the default value.
    pub decl: DeclId,
    /// A pack type makes it one parameter that holds all the pack's values.
    pub ty: Ty<'a>,
    pub direction: Direction,
    pub no_diff: bool,
    pub has_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    Ref,
    ConstRef,
}

impl Direction {
    pub fn writes(self) -> bool {
        matches!(self, Direction::Out | Direction::InOut | Direction::Ref)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constraint<'a> {
    Conforms { subject: Ty<'a>, bound: Ty<'a>, optional: bool },
    Equal { left: Ty<'a>, right: Ty<'a>, optional: bool },
    Converts { to: Ty<'a>, from: Ty<'a>, implicit: bool },
    NonEmpty(Ty<'a>),
}

impl Constraint<'_> {
    pub fn is_optional(self) -> bool {
        matches!(self, Constraint::Conforms { optional: true, .. } | Constraint::Equal { optional: true, .. })
    }
}

/// A modifier with its arguments evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub kind: ModifierKind,
    pub name: Name<'a>,
    pub args: &'a [AttributeArgument<'a>],
    /// The struct that declares a user-defined attribute.
    pub definition: Option<DeclId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeArgument<'a> {
    /// An integer value, to be instantiated; a specialisation constant stays a [`crate::TypeKind::Constant`].
    Int(Ty<'a>),
    Float(f64),
    String(&'a str),
    Type(Ty<'a>),
    /// What is not looked up: a register, a format, a capability, a function's name.
    Syntax(&'a ast::Expr<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessorKind {
    Get,
    Set,
    Ref,
}

/// A function that stands in for another when it is differentiated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DerivativeRole {
    Forward,
    Backward,
    PrimalSubstitute,
}

impl DeclKind {
    pub fn is_type(self) -> bool {
        use DeclKind::*;
        matches!(self, Struct | Interface | Enum | TypeAlias | AssociatedType | GlobalTypeParam)
    }

    /// Whether it has a [`Signature`].
    pub(crate) fn is_callable(self) -> bool {
        matches!(self, DeclKind::Function | DeclKind::Constructor | DeclKind::Subscript | DeclKind::Accessor)
    }

    /// Whether what is declared inside it is a member of a type.
    pub fn is_aggregate(self) -> bool {
        matches!(self, DeclKind::Struct | DeclKind::Interface | DeclKind::Enum | DeclKind::Extension)
    }
}
