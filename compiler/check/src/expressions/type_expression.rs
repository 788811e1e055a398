//! Expressions that are types, and generic arguments.

use super::{Overloads, Term};
use crate::decl::{DeclId, DeclRef};
use crate::generics::Unsolved;
use crate::names::BuiltInGeneric;
use crate::tree::Expr;
use crate::{Checker, Operation, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    pub(crate) fn resolve_type(&mut self, syntax: &'a ast::Expr<'a>) -> Ty<'a> {
        let term = self.term(syntax);
        self.as_type(term, syntax.span)
    }

    /// The type of a declaration, whose keywords may choose the layout of a matrix.
    pub(crate) fn resolve_declared_type(
        &mut self,
        syntax: &'a ast::Expr<'a>,
        modifiers: &[ast::Modifier<'a>],
    ) -> Ty<'a> {
        let ty = self.resolve_type(syntax);
        self.with_layout(ty, modifiers)
    }

    pub(super) fn with_layout(&mut self, ty: Ty<'a>, modifiers: &[ast::Modifier<'a>]) -> Ty<'a> {
        let named = |modifier: &ast::Modifier<'a>| {
            // GLSL's rows are our columns.
            let order = if modifier.kind == ast::ModifierKind::Layout {
                ["column_major", "row_major"]
            } else {
                ["row_major", "column_major"]
            };
            order.iter().position(|&name| name == modifier.name.as_str())
        };
        let Some(index) = modifiers.iter().find_map(named) else { return ty };
        let kind = match ty.kind() {
            TypeKind::Matrix { element, rows, columns, .. } => {
                TypeKind::Matrix { element, rows, columns, layout: self.int(index as i64 + 1) }
            }
            TypeKind::Array(element, length) => TypeKind::Array(self.with_layout(element, modifiers), length),
            kind => kind,
        };
        self.intern(kind)
    }

    pub(crate) fn as_type(&mut self, term: Term<'a>, span: Span) -> Ty<'a> {
        match term {
            Term::Type(ty) => ty,
            Term::BuiltIn(generic @ (BuiltInGeneric::Vector | BuiltInGeneric::Matrix)) => {
                self.apply_built_in(generic, &[], span)
            }
            Term::BuiltIn(_) => self.fail_type(30408, span, "this type is generic; give its arguments in `<...>`"),
            Term::Overloads(overloads) if self.decl(overloads.candidates[0].decl.id).kind.is_type() => {
                let generic = overloads.candidates[0].decl;
                let is_inside = self.ancestors(self.context.scope).any(|scope| scope == generic.id);
                let own = if is_inside { self.decl(generic.id).own_params() } else { &[] };
                if own.is_empty()
                    && self.decl(generic.id).own_params().iter().any(|&param| self.generic_default(param).is_none())
                {
                    return self.fail_type(
                        30408,
                        span,
                        format!("`{}` is generic; give its arguments in `<...>`", overloads.name),
                    );
                }
                self.apply_generic_type(generic, own, span)
            }
            Term::Value(value) if value.ty.is_error() => value.ty,
            Term::Value(value) => self.fail_type(
                30060,
                span,
                format!("a type is needed here, but this is a value of `{}`", self.type_name(value.ty)),
            ),
            Term::Overloads(overloads) => {
                self.fail_type(30060, span, format!("a type is needed here, but `{}` is a function", overloads.name))
            }
            Term::Namespace(_) => self.fail_type(30060, span, "a type is needed here, but this is a namespace"),
        }
    }

    /// A type, or a compile-time value.
    pub(crate) fn generic_argument(&mut self, syntax: &'a ast::Expr<'a>) -> Ty<'a> {
        match self.term(syntax) {
            Term::Value(value) => self.require_constant(value),
            term => self.as_type(term, syntax.span),
        }
    }

    pub(crate) fn require_constant(&mut self, value: &'a Expr<'a>) -> Ty<'a> {
        match self.fold(value) {
            Some(constant) => constant,
            None if value.ty.is_error() => value.ty,
            None => {
                self.fail_type(39999, value.span, "this must be an integer that is known when the program is compiled")
            }
        }
    }

    /// Whether a generic argument is a value, or a pack of them, and not a type.
    pub(crate) fn is_value(&self, ty: Ty<'a>) -> bool {
        use Operation::*;
        match ty.kind() {
            TypeKind::Param { decl, .. } => self.decl(decl).facts.generic_param.is_some_and(|param| param.is_value),
            TypeKind::Pack(&[inner, ..]) | TypeKind::Each(inner) | TypeKind::Expand { pattern: inner, .. } => {
                self.is_value(inner)
            }
            TypeKind::Operation(First | Last | TrimFirst | TrimLast | PackBranch, &[.., inner]) => self.is_value(inner),
            kind => matches!(kind, TypeKind::Int(_) | TypeKind::Constant(_) | TypeKind::Operation(..)),
        }
    }

    pub(super) fn array_type(&mut self, element: Ty<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Ty<'a> {
        let length = match args {
            [] => None,
            [length] => {
                let length = self.value(length);
                Some(self.require_constant(length))
            }
            _ => return self.fail_type(30025, span, "an array has one length; write `T[a][b]` for an array of arrays"),
        };
        match length.and_then(Ty::as_int) {
            Some(length) if !(0..=i64::from(i32::MAX)).contains(&length) => {
                self.fail_type(30025, span, format!("an array cannot have {length} elements"))
            }
            _ => self.intern(TypeKind::Array(element, length)),
        }
    }

    pub(super) fn generic_term(&mut self, base: &'a ast::Expr<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Term<'a> {
        let generic = self.term(base);
        let args: smallvec::SmallVec<[Ty<'a>; 6]> = args.iter().map(|arg| self.generic_argument(arg)).collect();
        Term::Type(match generic {
            Term::BuiltIn(generic) => self.apply_built_in(generic, &args, span),
            Term::Overloads(overloads) if self.decl(overloads.candidates[0].decl.id).kind.is_type() => {
                self.apply_generic_type(overloads.candidates[0].decl, &args, span)
            }
            Term::Overloads(overloads) => {
                let explicit = Some(self.list(&args));
                return Term::Overloads(self.arena.alloc(Overloads { explicit, ..*overloads }));
            }
            Term::Value(value) if value.ty.is_error() => value.ty,
            _ => self.fail_type(39999, base.span, "this is not generic, so it takes no `<...>`"),
        })
    }

    /// One argument for each of the first parameters of `generic`, with those for a pack gathered into one. Several
    /// packs share the arguments equally.
    pub(crate) fn group_arguments(&mut self, generic: DeclId, written: &[Ty<'a>]) -> Option<Vec<Ty<'a>>> {
        let params = self.decl(generic).own_params();
        let packs = params.iter().filter(|param| param.is_pack()).count();
        let share = written.len().saturating_sub(params.len() - packs) / packs.max(1);
        let (mut grouped, mut rest) = (Vec::with_capacity(params.len()), written);
        for &param in params.iter().take(if written.is_empty() { 0 } else { params.len() }) {
            let count = if param.is_pack() { share } else { 1 };
            let Some((taken, left)) = rest.split_at_checked(count).filter(|_| !rest.is_empty()) else { break };
            let fits = |&arg: &Ty<'a>| {
                let is_blank = arg.is_error() || arg.as_pack().is_some_and(<[_]>::is_empty);
                is_blank || (self.is_value(arg) == self.is_value(param) && (param.is_pack() || !arg.is_pack()))
            };
            taken.iter().all(fits).then_some(())?;
            grouped.push(if param.is_pack() { self.pack(taken) } else { taken[0] });
            rest = left;
        }
        rest.is_empty().then_some(grouped)
    }

    fn apply_generic_type(&mut self, generic: DeclRef<'a>, written: &[Ty<'a>], span: Span) -> Ty<'a> {
        self.check_use(generic.id, span);
        let Some(args) = self.complete_arguments(generic, written) else {
            let written = self.list(written);
            self.report(self.explain_unsolved(Unsolved::Arguments(written), generic.id, span));
            return self.error_type();
        };
        let reference = DeclRef { id: generic.id, args };
        self.require_constraints(reference, span);
        self.declared_type(reference)
    }

    pub(super) fn require_constraints(&mut self, reference: DeclRef<'a>, span: Span) {
        let is_constrained = self.decl(reference.id).syntax.is_some_and(|syntax| !syntax.constraints.is_empty());
        if is_constrained
            && !self.is_library(self.context.scope)
            && !self.link.is_resolving
            && self.context.frame.guards.is_empty()
        {
            self.modules.obligations.push((reference, self.context.scope, span));
        }
    }

    fn complete_arguments(&mut self, generic: DeclRef<'a>, written: &[Ty<'a>]) -> Option<&'a [Ty<'a>]> {
        let own = self.group_arguments(generic.id, written)?;
        let mut args = [generic.args, &own].concat();
        for &param in &self.decl(generic.id).own_params()[own.len()..] {
            let default = if param.is_pack() { self.pack(&[]) } else { self.generic_default(param)? };
            args.push(self.substitute(default, &args));
        }
        Some(self.list(&args))
    }

    /// `IA & IB`
    pub(super) fn conjunction(&mut self, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        let mut parts = Vec::new();
        for side in [left, right] {
            parts.extend(if let TypeKind::Conjunction(inner) = side.kind() {
                inner
            } else {
                std::slice::from_ref(&side)
            });
        }
        let parts = self.list(&parts);
        self.intern(TypeKind::Conjunction(parts))
    }

    /// The interface of what can be called with `params`.
    pub(super) fn function_interface(&mut self, result: Ty<'a>, params: &[Ty<'a>]) -> Ty<'a> {
        let params = self.pack(params);
        self.library_type("IFunc", &[result, params])
    }
}
