//! What may follow the `:` of a type, what may be extended, and what `dyn` and `override` promise.

use crate::decl::{DeclId, DeclKind, DeclRef};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Diagnostic;

impl<'a> Checker<'a> {
    pub(super) fn validate_inheritance(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        match decl.kind {
            DeclKind::Struct | DeclKind::Interface | DeclKind::Enum | DeclKind::Extension => {
                for (position, (syntax, &base)) in self.bases_syntax(id).iter().zip(self.bases(id)).enumerate() {
                    if let Some((code, message)) = self.base_error(id, base, position) {
                        self.error(code, syntax.span, message);
                    }
                    self.validate_dynamic_conformance(id, base);
                }
            }
            DeclKind::Function | DeclKind::Constructor => self.validate_override(id),
            _ => {}
        }
        match decl.kind {
            DeclKind::Extension => self.validate_extended_type(id),
            DeclKind::Interface if decl.has_keyword("dyn") && decl.version >= 2026 => {
                self.validate_dynamic_interface(id)
            }
            DeclKind::Struct => self.validate_containment(id),
            _ => {}
        }
    }

    fn base_error(&self, id: DeclId, base: Ty<'a>, position: usize) -> Option<(u32, String)> {
        let (decl, name) = (self.decl(id), self.type_name(base));
        let base_decl = match base.kind() {
            TypeKind::Named(named) | TypeKind::Interface(named) => Some(self.decl(named.id)),
            _ => None,
        };
        let is_struct = base_decl.is_some_and(|base| base.kind == DeclKind::Struct);
        let is_class = base_decl.is_some_and(|base| base.has_keyword("class"));
        let is_tag = base.as_scalar().is_some_and(|scalar| !scalar.is_float());
        Some(match decl.kind {
            DeclKind::Struct | DeclKind::Interface if matches!(base.kind(), TypeKind::Param { .. }) => (
                if decl.kind == DeclKind::Struct { 30811 } else { 30810 },
                format!("nothing can inherit from the generic parameter `{name}`"),
            ),
            _ if base.is_error() || base.is_abstract() => return None,
            _ if base_decl.is_some_and(|base| base.has_attribute("sealed") && base.module != decl.module) => {
                (30830, format!("`{name}` is sealed: only its own module's types can inherit from it"))
            }
            _ if base.is_interface() => return None,
            DeclKind::Enum if !is_tag => {
                (32000, format!("an enum is stored as an integer or a `bool`, not as a `{name}`"))
            }
            DeclKind::Enum if position > 0 => (30821, "an enum's integer type comes before its interfaces".to_owned()),
            DeclKind::Enum => return None,
            DeclKind::Interface => {
                (30810, format!("an interface can inherit only from interfaces, and `{name}` is not one"))
            }
            DeclKind::Extension => (30813, format!("an extension can add only interfaces, and `{name}` is not one")),
            _ if base.as_named().is_some_and(|named| named.id == id) => {
                (39999, format!("`{name}` cannot inherit from itself"))
            }
            _ if base_decl.is_none() => (30831, format!("nothing can inherit from the built-in type `{name}`")),
            _ if is_struct && decl.has_keyword("class") && !is_class => {
                (30814, format!("a class cannot inherit from the struct `{name}`"))
            }
            _ if !is_struct || is_class && !decl.has_keyword("class") || decl.version >= 2026 => {
                (30811, format!("a struct can inherit only from interfaces; make `{name}` a field"))
            }
            _ if position > 0 => {
                (30820, "a struct has at most one base struct, which comes before its interfaces".to_owned())
            }
            _ => return None,
        })
    }

    fn validate_extended_type(&mut self, id: DeclId) {
        let (decl, target) = (*self.decl(id), self.variable_type(id));
        let mentions = |ty: Ty<'a>, param: Ty<'a>| ty.find(&mut |part| part == param).is_some();
        let constraints = decl.syntax.map_or(0, |syntax| syntax.constraints.len());
        if target.is_interface() {
            let name = self.type_name(target);
            let diagnostic =
                Diagnostic::error(30852, decl.span, format!("`{name}` is an interface, so it cannot be extended"));
            self.report(diagnostic.help(format!("`extension<T : {name}> T` extends every type that conforms")));
        } else if matches!(target.kind(), TypeKind::Param { .. }) && constraints == 0 {
            self.error(30850, decl.span, "an extension of a generic parameter needs a constraint on it");
        } else if constraints == 0
            && !target.is_error()
            && let Some(&unused) = decl.own_params().iter().find(|&&param| !mentions(target, param))
        {
            self.error(
                30855,
                decl.span,
                format!("nothing in the extended type says what `{}` is", self.type_name(unused)),
            );
        }
    }

    /// Checks that a struct does not hold itself. Only a field whose type is declared no earlier can close such a loop.
    fn validate_containment(&mut self, id: DeclId) {
        if !self.decl(id).params.is_empty() {
            return;
        }
        for &field in self.fields(self.identity(id)) {
            if self.bit_width(field).is_some() {
                continue;
            }
            let ty = self.variable_type(field);
            let later =
                ty.find(&mut |part| part.as_named().is_some_and(|named| named.id >= id && !self.is_library(named.id)));
            if let Some(later) = later.and_then(Ty::as_named)
                && self.find_held(ty, &|_, part| part.as_named().is_some_and(|named| named.id == id)).is_some()
            {
                let later = self.decl(later.id);
                let diagnostic =
                    Diagnostic::error(41001, later.span, format!("`{}` holds itself, so it has no size", later.name));
                return self.report(
                    diagnostic.note(self.decl(field).span, "through this field").help("hold a pointer or an index"),
                );
            }
        }
    }

    fn validate_dynamic_interface(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        if !decl.own_params().is_empty() {
            self.error(33072, decl.span, "a `dyn` interface cannot be generic");
        }
        if self.bases(id).iter().any(|&base| !self.is_dynamic_interface(base)) {
            self.error(33077, decl.span, "a `dyn` interface can inherit only from `dyn` interfaces");
        }
        for &member in self.members(id) {
            let member = *self.decl(member);
            let (code, what) = match member.kind {
                DeclKind::AssociatedType => (33073, "an associated type"),
                DeclKind::Function if !member.own_params().is_empty() => (33074, "a generic method"),
                DeclKind::Function if member.has_attribute("mutating") => (33075, "a `[mutating]` method"),
                DeclKind::Function if member.has_attribute("Differentiable") => (33076, "a `[Differentiable]` method"),
                _ => continue,
            };
            self.error(code, member.span, format!("a `dyn` interface cannot have {what}"));
        }
    }

    fn is_dynamic_interface(&self, ty: Ty<'a>) -> bool {
        matches!(ty.kind(), TypeKind::Interface(interface) if self.decl(interface.id).has_keyword("dyn"))
    }

    fn validate_dynamic_conformance(&mut self, id: DeclId, base: Ty<'a>) {
        let decl = *self.decl(id);
        if !self.is_dynamic_interface(base) || decl.kind == DeclKind::Interface {
            return;
        }
        if decl.version >= 2026 && decl.kind == DeclKind::Extension {
            self.error(33078, decl.span, "an extension cannot add a `dyn` interface");
        } else if decl.version >= 2026 && !decl.own_params().is_empty() {
            self.error(33082, decl.span, "a generic type cannot conform to a `dyn` interface");
        }
        for &field in
            self.members(id).iter().filter(|&&member| self.decl(member).kind == DeclKind::Field).collect::<Vec<_>>()
        {
            let ty = self.variable_type(field);
            let (code, what) = if matches!(ty.kind(), TypeKind::Array(_, None)) {
                (33079, "an array with no length")
            } else if self.find_held(ty, &Self::is_resource).is_some() {
                (33080, "a resource")
            } else if self.find_held(ty, &Self::is_non_copyable).is_some() {
                (33081, "a value that cannot be copied")
            } else {
                continue;
            };
            self.error(
                code,
                self.decl(field).span,
                format!("a type that conforms to a `dyn` interface cannot hold {what}"),
            );
        }
    }

    /// The requirements that a member of a struct or an extension is the witness of.
    pub(super) fn requirements_met_by(&mut self, id: DeclId) -> Vec<DeclId> {
        let decl = *self.decl(id);
        let mut met = Vec::new();
        if matches!(self.decl(decl.parent).kind, DeclKind::Struct | DeclKind::Extension)
            && !self.bases(decl.parent).is_empty()
        {
            let this = self.self_type(decl.parent);
            for facet in self.facets(this).iter().filter(|facet| facet.ty.is_interface()) {
                for wanted in self.members_named(facet.decl.id, decl.name) {
                    let found = DeclRef { id, args: self.decl(decl.parent).params };
                    if self.decl(wanted).kind == decl.kind
                        && self.within(decl.parent, |checker| {
                            checker.declared_alike(DeclRef { id: wanted, ..facet.decl }, found)
                        })
                    {
                        met.push(wanted);
                    }
                }
            }
        }
        met
    }

    fn validate_override(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        let met = self.requirements_met_by(id);
        let default =
            met.iter().find(|&&requirement| self.has_definition(requirement) && !self.is_library(requirement));
        match (decl.has_keyword("override"), default) {
            (false, Some(&default)) if self.decl(decl.parent).kind == DeclKind::Struct => {
                let diagnostic = Diagnostic::error(
                    30853,
                    decl.span,
                    format!("`{}` replaces a default, so it must be marked `override`", decl.name),
                );
                self.report(diagnostic.note(self.decl(default).span, "the default is here"));
            }
            (true, _)
                if met.is_empty()
                    && self.decl(decl.parent).kind == DeclKind::Struct
                    && decl.own_params().is_empty() =>
            {
                self.error(
                    30854,
                    decl.span,
                    format!("`{}` is marked `override`, but no interface of its type requires it", decl.name),
                );
            }
            _ => met.into_iter().for_each(|requirement| self.validate_differentiable_witness(id, requirement)),
        }
    }
}
