//! Saying why no overload was chosen for a call.

use super::Overloads;
use super::overload::{Misfit, Misfits};
use crate::decl::{Constraint, DeclId, DeclKind};
use crate::generics::Unsolved;
use crate::tree::Expr;
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};

/// How many of the overloads that did not fit a message lists.
const LISTED_OVERLOADS: usize = 8;

impl<'a> Checker<'a> {
    /// The generic parameter that `arg` is passed as, if that was left to be inferred.
    fn inferred_parameter(
        &mut self,
        overloads: &Overloads<'a>,
        callee: DeclId,
        args: &[&'a Expr<'a>],
        arg: &'a Expr<'a>,
    ) -> Option<Ty<'a>> {
        let ty = self.signature(callee).params.get(args.iter().position(|&given| std::ptr::eq(given, arg))?)?.ty;
        (overloads.explicit.is_none() && self.decl(callee).own_params().contains(&ty)).then_some(ty)
    }

    pub(super) fn report_no_overload(
        &mut self,
        overloads: &Overloads<'a>,
        args: &[&'a Expr<'a>],
        misfits: Misfits<'a>,
        span: Span,
    ) {
        let name = match overloads.candidates.first().map(|first| self.decl(first.decl.id).kind) {
            Some(DeclKind::Subscript) => "[]".to_owned(),
            _ => overloads.name.to_string(),
        };
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let given = self.type_names(&types);
        let mut diagnostic = match misfits[..] {
            [(_, Misfit::Argument(arg, ty))] if arg.ty.kind() == TypeKind::InitializerList => {
                self.coerce(arg, ty);
                return;
            }
            [(only, Misfit::Argument(arg, ty))] => match self.inferred_parameter(overloads, only.id, args, arg) {
                Some(param) => {
                    let [param, first, second] = [param, ty, arg.ty].map(|ty| self.type_name(ty));
                    Diagnostic::error(30442, span, format!("`{param}` cannot be both `{first}` and `{second}`"))
                }
                None => return self.report_mismatch(arg, ty),
            },
            [(only, Misfit::Generic(unsolved))] => {
                let mut diagnostic = self.explain_unsolved(unsolved, only.id, span);
                if overloads.explicit.is_none()
                    && matches!(unsolved, Unsolved::Broken(Constraint::Equal { .. } | Constraint::Converts { .. }))
                    && diagnostic.code != 30433
                {
                    diagnostic.code = 30440;
                }
                return self.report(diagnostic);
            }
            _ if let Some((arg, ty)) = misfits
                .iter()
                .find_map(|misfit| if let Misfit::Written(arg, ty) = misfit.1 { Some((arg, ty)) } else { None }) =>
            {
                let (wanted, found) = (self.type_name(ty), self.type_name(arg.ty));
                return self.error(
                    30047,
                    arg.span,
                    format!("the function writes a `{wanted}` to this argument, which is a `{found}`"),
                );
            }
            [(only, _)] => {
                let (takes, is_generic) =
                    (self.signature(only.id).params.len(), !self.decl(only.id).own_params().is_empty());
                let message = format!(
                    "`{name}` takes {takes} argument{}, but is given {}",
                    if takes == 1 { "" } else { "s" },
                    args.len()
                );
                let code = match (is_generic, args.is_empty() && overloads.explicit.is_none()) {
                    (true, true) => 30439,
                    (true, false) => 30438,
                    (false, _) => 39999,
                };
                Diagnostic::error(code, span, message)
            }
            [(_, Misfit::Ambiguous), ..] => {
                Diagnostic::error(39999, span, format!("several overloads of `{name}` fit ({given}) equally well"))
            }
            _ => Diagnostic::error(39999, span, format!("no overload of `{name}` takes ({given})")),
        };
        for &(callee, _) in
            misfits.iter().take(LISTED_OVERLOADS).filter(|_| !self.context.is_attempt()).collect::<Vec<_>>()
        {
            let at = if self.is_library(callee.id) { Span::NOWHERE } else { self.decl(callee.id).span };
            diagnostic = diagnostic.note(at, format!("there is `{}`", self.signature_text(callee)));
        }
        self.report(diagnostic);
    }
}
