//! Interned types. A generic's value arguments and packs are types too, so that one substitution serves them all.
//! Types are kept in normal form, so two are the same exactly when their addresses are.

use crate::decl::{DeclId, DeclRef};
use crate::scalar::Scalar;
use crate::tree::LocalId;
use slangpad_syntax::ast::BinaryOp;
use std::fmt;
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy)]
pub struct Ty<'a>(pub(crate) &'a TypeData<'a>);

#[derive(Clone, Copy)]
pub(crate) struct TypeData<'a> {
    pub kind: TypeKind<'a>,
    pub flags: u8,
    /// How deeply it nests, which bounds every recursion over it.
    pub depth: u8,
    /// How many names and numbers it takes to write it out, which bounds the time of every walk over it.
    pub size: u16,
    /// The order of creation, which sorts the terms of a sum.
    pub serial: u32,
}

pub(crate) const HAS_PARAM: u8 = 1;
pub(crate) const HAS_LINK_TIME: u8 = 2;
pub(crate) const HAS_OPENED: u8 = 4;
pub(crate) const HAS_ERROR: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind<'a> {
    /// Something that has been reported.
    Error,
    Void,
    String,
    Scalar(Scalar),
    /// Element and length.
    Vector(Ty<'a>, Ty<'a>),
    /// `layout` is 0 for the default, 1 for row-major and 2 for column-major.
    Matrix {
        element: Ty<'a>,
        rows: Ty<'a>,
        columns: Ty<'a>,
        layout: Ty<'a>,
    },
    /// Element and length, which an unsized array lacks.
    Array(Ty<'a>, Option<Ty<'a>>),
    /// `access` and `space` are values of the library's `Access` and `AddressSpace`.
    Pointer {
        pointee: Ty<'a>,
        access: Ty<'a>,
        space: Ty<'a>,
    },
    Optional(Ty<'a>),
    /// The elements are a pack.
    Tuple(Ty<'a>),
    /// A struct, an enum or a global type parameter.
    Named(DeclRef<'a>),
    /// A value of any type that conforms. The arguments leave out `This`.
    Interface(DeclRef<'a>),
    /// `IA & IB`: two or more interfaces.
    Conjunction(&'a [Ty<'a>]),
    /// The run-time type of the interface value that [`crate::tree::ExprKind::Open`] recorded in `tag`.
    Opened {
        interface: Ty<'a>,
        tag: LocalId,
    },
    /// A generic parameter of any kind, or an interface's `This`. `index` is its place in a [`DeclRef`]'s arguments.
    Param {
        decl: DeclId,
        index: u16,
        is_pack: bool,
    },
    /// An associated type whose `This` is not known yet.
    Associated(DeclRef<'a>),

    /// An integer, bool or enum value.
    Int(i64),
    /// A constant whose value is not known yet: an interface's requirement, or an `extern` or specialisation constant.
    Constant(DeclRef<'a>),
    /// An operation on values or packs that are not all known yet.
    Operation(Operation, &'a [Ty<'a>]),

    /// A list of types or values. Once instantiated, no element is itself a pack.
    Pack(&'a [Ty<'a>]),
    /// `expand pattern`, as long as `pack`.
    Expand {
        pattern: Ty<'a>,
        pack: Ty<'a>,
    },
    Each(Ty<'a>),

    /// The types of `{...}`, `none` and `nullptr` until they are converted. No finished tree holds them.
    InitializerList,
    None,
    NullPointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Computed in the given type.
    Binary(BinaryOp, Scalar),
    Convert(Scalar),
    Select,
    CountOf,
    SizeOf,
    AlignOf,
    First,
    Last,
    TrimFirst,
    TrimLast,
    /// The second operand if the first is an empty pack, else the third.
    PackBranch,
    /// A pack of lengths, rearranged.
    Shape(ShapeOperation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShapeOperation {
    /// Two shapes and the axis along which they are joined.
    Concat,
    /// A shape and the axis that each place takes.
    Permute,
    /// A shape and the axis that becomes 1.
    Reduce,
    /// A shape and two axes.
    Swap,
}

impl<'a> Ty<'a> {
    pub fn kind(self) -> TypeKind<'a> {
        self.0.kind
    }

    pub fn is_error(self) -> bool {
        self.0.flags & HAS_ERROR != 0
    }

    pub fn is_generic(self) -> bool {
        self.0.flags & HAS_PARAM != 0
    }

    /// Whether it mentions a [`TypeKind::Opened`].
    pub fn has_opened(self) -> bool {
        self.0.flags & HAS_OPENED != 0
    }

    pub fn is_void(self) -> bool {
        matches!(self.kind(), TypeKind::Void)
    }

    pub fn is_interface(self) -> bool {
        matches!(self.kind(), TypeKind::Interface(_) | TypeKind::Conjunction(_))
    }

    /// Whether only its constraints say what it is.
    pub fn is_abstract(self) -> bool {
        use TypeKind::*;
        matches!(self.kind(), Param { .. } | Associated(_) | Opened { .. } | Each(_) | Operation(..))
    }

    pub fn is_pack(self) -> bool {
        match self.kind() {
            TypeKind::Pack(_) | TypeKind::Expand { .. } => true,
            TypeKind::Param { is_pack, .. } => is_pack,
            TypeKind::Operation(operation, _) => {
                matches!(operation, Operation::TrimFirst | Operation::TrimLast | Operation::Shape(_))
            }
            _ => false,
        }
    }

    pub fn as_scalar(self) -> Option<Scalar> {
        if let TypeKind::Scalar(scalar) = self.kind() { Some(scalar) } else { None }
    }

    pub fn as_int(self) -> Option<i64> {
        if let TypeKind::Int(value) = self.kind() { Some(value) } else { None }
    }

    pub fn as_named(self) -> Option<DeclRef<'a>> {
        if let TypeKind::Named(decl) = self.kind() { Some(decl) } else { None }
    }

    /// The elements of a pack whose length is known.
    pub fn as_pack(self) -> Option<&'a [Ty<'a>]> {
        match self.kind() {
            TypeKind::Pack(elements) if !elements.iter().any(|element| element.is_pack()) => Some(elements),
            _ => None,
        }
    }

    /// The element of a vector or matrix; any other type is its own.
    pub fn element(self) -> Ty<'a> {
        match self.kind() {
            TypeKind::Vector(element, _) | TypeKind::Matrix { element, .. } => element,
            _ => self,
        }
    }

    /// The first type in it, itself included, that `wanted` accepts.
    pub fn find(self, wanted: &mut dyn FnMut(Ty<'a>) -> bool) -> Option<Ty<'a>> {
        if wanted(self) {
            return Some(self);
        }
        let mut found = None;
        self.kind().for_each_part(|part| found = found.or_else(|| part.find(wanted)));
        found
    }
}

impl<'a> TypeKind<'a> {
    /// Visits the types that this one is directly made of.
    pub fn for_each_part(self, mut visit: impl FnMut(Ty<'a>)) {
        use TypeKind::*;
        let parts: &[Ty<'a>] = match self {
            Error | Void | String | Scalar(_) | Param { .. } | Int(_) | InitializerList | None | NullPointer => &[],
            Vector(a, b) | Array(a, Some(b)) | Expand { pattern: a, pack: b } => &[a, b],
            Matrix { element, rows, columns, layout } => &[element, rows, columns, layout],
            Pointer { pointee, access, space } => &[pointee, access, space],
            Array(a, _) | Optional(a) | Tuple(a) | Each(a) | Opened { interface: a, .. } => &[a],
            Named(decl) | Interface(decl) | Associated(decl) | Constant(decl) => decl.args,
            Conjunction(parts) | Operation(_, parts) | Pack(parts) => parts,
        };
        parts.iter().for_each(|&part| visit(part));
    }
}

impl PartialEq for Ty<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Ty<'_> {}

impl Hash for Ty<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.serial);
    }
}

impl fmt::Debug for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
