//! The table of types, and shorthands for building them.

use crate::decl::{DeclId, DeclKind, DeclRef};
use crate::types::{HAS_ERROR, HAS_LINK_TIME, HAS_OPENED, HAS_PARAM, TypeData};
use crate::{Checker, Scalar, Ty, TypeKind};
use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_source::Diagnostic;

/// How deeply one type may nest.
const MAX_TYPE_DEPTH: u8 = 64;

/// How many parts it may have in all.
const MAX_TYPE_SIZE: u16 = 4096;

/// How many elements a struct's pack argument may have.
const MAX_PACK_LENGTH: usize = 255;

pub(crate) struct Interner<'a> {
    types: FxHashMap<TypeKind<'a>, Ty<'a>>,
    lists: FxHashSet<&'a [Ty<'a>]>,
    scalars: [Ty<'a>; 14],
    /// Whether any `where T == U` has been read, without which no two types need reconciling.
    pub has_equalities: bool,
}

impl<'a> Interner<'a> {
    pub fn new(bump: &'a Bump) -> Self {
        let data =
            |scalar| TypeData { kind: TypeKind::Scalar(scalar), flags: 0, depth: 0, size: 1, serial: scalar as u32 };
        let scalars = Scalar::all().map(|scalar| Ty(bump.alloc(data(scalar))));
        let mut types = FxHashMap::with_capacity_and_hasher(200, Default::default());
        types.extend(scalars.map(|ty| (ty.kind(), ty)));
        Interner { types, lists: FxHashSet::default(), scalars, has_equalities: false }
    }
}

impl<'a> Checker<'a> {
    pub fn intern(&mut self, kind: TypeKind<'a>) -> Ty<'a> {
        if let Some(&ty) = self.types.types.get(&kind) {
            return ty;
        }
        let mut flags = match kind {
            TypeKind::Error => HAS_ERROR,
            TypeKind::Param { .. } | TypeKind::Each(_) | TypeKind::Expand { .. } => HAS_PARAM,
            TypeKind::Opened { .. } => HAS_OPENED,
            TypeKind::Constant(_) => HAS_LINK_TIME,
            TypeKind::Named(decl) if self.is_link_time_type(decl.id) => HAS_LINK_TIME,
            _ => 0,
        };
        let (mut depth, mut size) = (0, 1u16);
        kind.for_each_part(|part| {
            flags |= part.0.flags;
            (depth, size) = (depth.max(part.0.depth + 1), size.saturating_add(part.0.size));
        });
        let is_long = |arg: &Ty<'a>| matches!(arg.kind(), TypeKind::Pack(elements) if elements.len() > MAX_PACK_LENGTH);
        if depth > MAX_TYPE_DEPTH
            || size > MAX_TYPE_SIZE
            || matches!(kind, TypeKind::Named(decl) if decl.args.iter().any(is_long))
        {
            let named = if let TypeKind::Named(decl) = kind { decl.id } else { self.context.scope };
            let field = self.members(named).iter().copied().find(|&member| self.decl(member).kind == DeclKind::Field);
            let message = format!(
                "a type here nests more than {MAX_TYPE_DEPTH} deep, or has more than {MAX_PACK_LENGTH} arguments or {MAX_TYPE_SIZE} parts"
            );
            self.report(Diagnostic::error(39997, self.decl(field.unwrap_or(named)).span, message));
            return self.intern(TypeKind::Error);
        }
        let ty = Ty(self.arena.alloc(TypeData { kind, flags, depth, size, serial: self.types.types.len() as u32 }));
        self.types.types.insert(kind, ty);
        ty
    }

    /// A list of types that lives as long as the checker.
    pub fn list(&mut self, types: &[Ty<'a>]) -> &'a [Ty<'a>] {
        if types.is_empty() {
            return &[];
        }
        if let Some(list) = self.types.lists.get(types) {
            return list;
        }
        let list = self.arena.slice(types);
        self.types.lists.insert(list);
        list
    }

    /// `list` with more at its end.
    pub(crate) fn extended(&mut self, list: &[Ty<'a>], more: &[Ty<'a>]) -> &'a [Ty<'a>] {
        let all: smallvec::SmallVec<[Ty<'a>; 8]> = list.iter().chain(more).copied().collect();
        self.list(&all)
    }

    pub fn scalar(&self, scalar: Scalar) -> Ty<'a> {
        self.types.scalars[scalar as usize]
    }

    pub(crate) fn void(&mut self) -> Ty<'a> {
        self.intern(TypeKind::Void)
    }

    pub(crate) fn error_type(&mut self) -> Ty<'a> {
        self.intern(TypeKind::Error)
    }

    pub(crate) fn int(&mut self, value: i64) -> Ty<'a> {
        self.intern(TypeKind::Int(value))
    }

    pub(crate) fn vector(&mut self, element: Ty<'a>, length: usize) -> Ty<'a> {
        let length = self.int(length as i64);
        self.intern(TypeKind::Vector(element, length))
    }

    /// A scalar, vector or matrix with the shape of `shape`.
    pub(crate) fn with_element(&mut self, shape: Ty<'a>, element: Ty<'a>) -> Ty<'a> {
        match shape.kind() {
            _ if shape.element() == element => shape,
            TypeKind::Vector(_, length) => self.intern(TypeKind::Vector(element, length)),
            TypeKind::Matrix { rows, columns, layout, .. } => {
                self.intern(TypeKind::Matrix { element, rows, columns, layout })
            }
            _ => element,
        }
    }

    /// A pack of `elements`, with the packs among them spliced in.
    pub(crate) fn pack(&mut self, elements: &[Ty<'a>]) -> Ty<'a> {
        let mut flat = Vec::with_capacity(elements.len());
        for &element in elements {
            match element.kind() {
                TypeKind::Pack(inner) => flat.extend(inner),
                _ => flat.push(element),
            }
        }
        match flat[..] {
            [only] if Ty::is_pack(only) => only,
            _ => {
                let list = self.list(&flat);
                self.intern(TypeKind::Pack(list))
            }
        }
    }

    pub(crate) fn tuple(&mut self, elements: &[Ty<'a>]) -> Ty<'a> {
        let pack = self.pack(elements);
        self.intern(TypeKind::Tuple(pack))
    }

    pub(crate) fn expand(&mut self, pattern: Ty<'a>, pack: Ty<'a>) -> Ty<'a> {
        match pattern.kind() {
            TypeKind::Each(whole) => whole,
            _ => self.intern(TypeKind::Expand { pattern, pack }),
        }
    }

    pub(crate) fn each(&mut self, pack: Ty<'a>) -> Ty<'a> {
        match pack.kind() {
            TypeKind::Expand { pattern, .. } => pattern,
            _ => self.intern(TypeKind::Each(pack)),
        }
    }

    /// The type that a reference to a type's declaration names.
    pub(crate) fn declared_type(&mut self, reference: DeclRef<'a>) -> Ty<'a> {
        match self.decl(reference.id).kind {
            DeclKind::Interface => self.intern(TypeKind::Interface(reference)),
            DeclKind::AssociatedType => self.project(reference),
            DeclKind::TypeAlias => self.type_of(reference),
            _ => self.intern(TypeKind::Named(reference)),
        }
    }

    /// A declaration as its own code sees it.
    pub(crate) fn identity(&self, id: DeclId) -> DeclRef<'a> {
        DeclRef { id, args: self.decl(id).params }
    }

    /// A type of the core library, or the error type if it has none of that name.
    pub(crate) fn library_type(&mut self, name: &str, args: &[Ty<'a>]) -> Ty<'a> {
        let Some(id) = self.library_decl(name) else { return self.error_type() };
        let mut args = args.to_vec();
        for &param in self.decl(id).own_params().iter().skip(args.len()) {
            let default = self.generic_default(param).unwrap_or(param);
            args.push(self.substitute(default, &args));
        }
        let args = self.list(&args);
        self.declared_type(DeclRef { id, args })
    }

    /// The generic arguments of `ty` if it is the library's type of this name.
    pub(crate) fn as_library_type(&self, ty: Ty<'a>, name: &str) -> Option<&'a [Ty<'a>]> {
        ty.as_named()
            .filter(|named| self.decl(named.id).name.as_str() == name && self.is_library(named.id))
            .map(|named| named.args)
    }
}
