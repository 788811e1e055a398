//! Rewriting types. Whatever a rewrite makes known is resolved on the way, so that the result is in normal form.

use crate::decl::{DeclRef, Signature};
use crate::types::{HAS_LINK_TIME, HAS_PARAM};
use crate::{Checker, Ty, TypeKind};
use smallvec::SmallVec;

type Rewrite<'r, 'a> = &'r mut dyn FnMut(&mut Checker<'a>, Ty<'a>) -> Ty<'a>;

impl<'a> Checker<'a> {
    /// `ty` with `rewrite` applied to each type that it is directly made of.
    pub(crate) fn map_parts(&mut self, ty: Ty<'a>, rewrite: Rewrite<'_, 'a>) -> Ty<'a> {
        let mut parts = SmallVec::<[Ty<'a>; 8]>::new();
        ty.kind().for_each_part(|part| parts.push(rewrite(self, part)));
        let kind = match ty.kind() {
            TypeKind::Vector(..) => TypeKind::Vector(parts[0], parts[1]),
            TypeKind::Matrix { .. } => {
                TypeKind::Matrix { element: parts[0], rows: parts[1], columns: parts[2], layout: parts[3] }
            }
            TypeKind::Array(..) => TypeKind::Array(parts[0], parts.get(1).copied()),
            TypeKind::Pointer { .. } => TypeKind::Pointer { pointee: parts[0], access: parts[1], space: parts[2] },
            TypeKind::Optional(_) => TypeKind::Optional(parts[0]),
            TypeKind::Tuple(_) => TypeKind::Tuple(parts[0]),
            TypeKind::Opened { tag, .. } => TypeKind::Opened { interface: parts[0], tag },
            TypeKind::Conjunction(_) => TypeKind::Conjunction(self.list(&parts)),
            TypeKind::Named(decl) | TypeKind::Interface(decl) | TypeKind::Associated(decl) => {
                let args = self.list(&parts);
                let rebuilt = self.declared_type(DeclRef { args, ..decl });
                return self.linked_type(rebuilt);
            }
            TypeKind::Constant(decl) => {
                let args = self.list(&parts);
                return self.constant_value(DeclRef { args, ..decl }).unwrap_or(ty);
            }
            TypeKind::Operation(operation, _) => return self.operate(operation, &parts),
            TypeKind::Pack(_) => return self.pack(&parts),
            TypeKind::Expand { .. } => return self.expand(parts[0], parts[1]),
            TypeKind::Each(_) => return self.each(parts[0]),
            _ => return ty,
        };
        self.intern(kind)
    }

    /// `ty` with its generic parameters replaced. Those past the end of `args` stay.
    pub(crate) fn substitute(&mut self, ty: Ty<'a>, args: &[Ty<'a>]) -> Ty<'a> {
        self.substitute_element(ty, args, None)
    }

    fn substitute_element(&mut self, ty: Ty<'a>, args: &[Ty<'a>], element: Option<usize>) -> Ty<'a> {
        if ty.0.flags & (HAS_PARAM | if self.link.is_resolving { HAS_LINK_TIME } else { 0 }) == 0 {
            return ty;
        }
        match ty.kind() {
            TypeKind::Param { index, .. } => args.get(index as usize).copied().unwrap_or(ty),
            TypeKind::Each(pack) => {
                let pack = self.substitute(pack, args);
                match (pack.kind(), element) {
                    (TypeKind::Pack(elements), Some(index)) => match elements.get(index) {
                        Some(&inner) if inner.is_pack() => self.each(inner),
                        Some(&only) => only,
                        None => self.error_type(),
                    },
                    _ => self.each(pack),
                }
            }
            TypeKind::Expand { pattern, pack } => {
                let pack = self.substitute(pack, args);
                let TypeKind::Pack(elements) = pack.kind() else {
                    let pattern = self.substitute(pattern, args);
                    return self.expand(pattern, pack);
                };
                let expanded = elements.iter().enumerate().map(|(index, &inner)| {
                    let one = self.substitute_element(pattern, args, Some(index));
                    if inner.is_pack() { self.expand(one, inner) } else { one }
                });
                let expanded: Vec<_> = expanded.collect();
                self.pack(&expanded)
            }
            // Only the branch that is taken may be looked at: the other can be endless or ill-formed.
            TypeKind::Operation(operation, &[test, first, second]) => {
                let test = self.substitute_element(test, args, element);
                match operation.takes_first(test) {
                    Some(taken) => self.substitute_element(if taken { first } else { second }, args, element),
                    None => self.map_parts(ty, &mut |checker, part| checker.substitute_element(part, args, element)),
                }
            }
            _ => self.map_parts(ty, &mut |checker, part| checker.substitute_element(part, args, element)),
        }
    }

    pub(crate) fn substitute_ref(&mut self, reference: DeclRef<'a>, args: &[Ty<'a>]) -> DeclRef<'a> {
        self.instantiate_ref(reference, args, None)
    }

    pub(crate) fn substitute_signature(&mut self, signature: &Signature<'a>, args: &[Ty<'a>]) -> Signature<'a> {
        let mut params = signature.params.to_vec();
        params.iter_mut().for_each(|param| param.ty = self.substitute(param.ty, args));
        Signature {
            this: signature.this.map(|(ty, direction)| (self.substitute(ty, args), direction)),
            params: self.arena.slice(&params),
            result: self.substitute(signature.result, args),
            result_no_diff: signature.result_no_diff,
            throws: signature.throws.map(|ty| self.substitute(ty, args)),
        }
    }

    /// `ty` under generic arguments, with link-time types and constants resolved.
    pub fn instantiate(&mut self, ty: Ty<'a>, args: &[Ty<'a>]) -> Ty<'a> {
        self.substitute(ty, args)
    }

    /// The same inside an `expand`, for one element of its packs.
    pub fn instantiate_element(&mut self, ty: Ty<'a>, args: &[Ty<'a>], element: usize) -> Ty<'a> {
        self.substitute_element(ty, args, Some(element))
    }

    pub fn instantiate_ref(&mut self, reference: DeclRef<'a>, args: &[Ty<'a>], element: Option<usize>) -> DeclRef<'a> {
        let instantiate = |&arg: &Ty<'a>| self.substitute_element(arg, args, element);
        let instantiated: SmallVec<[Ty<'a>; 8]> = reference.args.iter().map(instantiate).collect();
        DeclRef { id: reference.id, args: self.list(&instantiated) }
    }

    /// `ty` with every `from` in it made `to`.
    pub fn replace(&mut self, ty: Ty<'a>, from: Ty<'a>, to: Ty<'a>) -> Ty<'a> {
        match ty {
            _ if ty == from => to,
            _ if ty.0.flags & from.0.flags != from.0.flags => ty,
            _ => self.map_parts(ty, &mut |checker, part| checker.replace(part, from, to)),
        }
    }
}
