//! The ways out of a statement: `break`, `continue`, `return` and errors.

use crate::context::Exit;
use crate::tree::{Expr, ExprKind, LabelId, Stmt, StmtKind};
use crate::{Checker, Ty};
use slangpad_source::Span;
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    /// The loop or switch that a `break` or `continue` leaves.
    pub(super) fn jump(&mut self, wanted: Option<ast::Ident<'a>>, is_continue: bool, span: Span) -> Option<LabelId> {
        let keyword = if is_continue { "continue" } else { "break" };
        for exit in self.context.frame.exits.iter().rev() {
            match *exit {
                Exit::Breakable { label, name, is_loop }
                    if (is_loop || !is_continue) && wanted.is_none_or(|wanted| name == Some(wanted.name)) =>
                {
                    return Some(label);
                }
                Exit::Label(name) if wanted.is_some_and(|wanted| wanted.name == name) => {
                    self.error(
                        30054,
                        span,
                        format!("`{name}` labels neither a loop nor a switch, so `break` cannot leave it"),
                    );
                    return None;
                }
                Exit::Defer => {
                    self.error(
                        if is_continue { 30109 } else { 30108 },
                        span,
                        format!("`{keyword}` cannot leave a `defer`"),
                    );
                    return None;
                }
                _ => {}
            }
        }
        match wanted {
            Some(wanted) => {
                self.error(30053, wanted.span, format!("no loop or switch around this is labelled `{}`", wanted.name))
            }
            None if is_continue => self.error(30004, span, "`continue` belongs inside a loop"),
            None => self.error(30003, span, "`break` belongs inside a loop or a switch"),
        }
        None
    }

    pub(crate) fn return_statement(&mut self, value: Option<&'a Expr<'a>>, span: Span, out: &mut Vec<Stmt<'a>>) {
        if self.context.frame.exits.iter().any(|exit| matches!(exit, Exit::Defer)) {
            self.error(30110, span, "`return` cannot leave a `defer`");
        }
        let mut push = |kind| out.push(Stmt { kind, span });
        let inferred = value.map(|value| self.closed(value).ty).unwrap_or(self.void());
        let result = *self.context.frame.result.get_or_insert(inferred);
        let is_lambda = !self.context.outer_frames.is_empty() && value.is_some_and(|value| !self.is_untyped(value.ty));
        let returned = match value {
            Some(value) if self.context.frame.is_constructor => {
                push(StmtKind::Expression(self.assign(self.node(ExprKind::This, result, span), value, span)));
                None
            }
            Some(value) if result.is_void() && value.ty.is_void() => {
                push(StmtKind::Expression(value));
                None
            }
            Some(value) if is_lambda && !self.is_same_result(value.ty, result) => {
                let (first, found) = (self.type_name(result), self.type_name(value.ty));
                Some(self.fail(30111, span, format!("the lambda returns `{first}` elsewhere, but `{found}` here")))
            }
            Some(value) => Some(self.coerce(value, result)),
            None if let Some(local) = self.local_named(self.name("__return_val"), span) => Some(local),
            None if result.is_void() || result.is_error() || self.context.frame.is_constructor => None,
            None => Some(self.fail(30006, span, format!("this must return a `{}`", self.type_name(result)))),
        };
        push(StmtKind::Return(returned));
    }

    /// A lambda's first `return` gives its type, and the others are not converted to that, except to an interface.
    fn is_same_result(&mut self, later: Ty<'a>, first: Ty<'a>) -> bool {
        let may_convert = first.is_interface() || later.has_opened() || first.is_error() || later.is_error();
        if may_convert { self.converts(later, first, false) } else { self.same_type(later, first) }
    }

    pub(super) fn thrown(&mut self, error: &'a ast::Expr<'a>, span: Span) -> &'a Expr<'a> {
        let error = self.value(error);
        self.check_thrown(error.ty, false, span);
        error
    }

    /// Checks that an error, thrown here or by a call, has somewhere to go.
    pub(crate) fn check_thrown(&mut self, error: Ty<'a>, is_call: bool, span: Span) {
        let stops = |exit: &&Exit<'a>| match **exit {
            Exit::Catch(caught) => caught.is_none_or(|caught| caught == error),
            exit => matches!(exit, Exit::Defer),
        };
        let name = self.type_name(error);
        match (self.context.frame.exits.iter().rev().find(stops), self.context.frame.throws) {
            _ if error.is_error() => {}
            (Some(Exit::Defer), _) => self.error(
                if is_call { 30114 } else { 30113 },
                span,
                "an error cannot leave a `defer`; catch it inside",
            ),
            (Some(_), _) => {}
            (None, Some(declared)) if declared == error => {}
            (None, Some(declared)) => self.error(
                if is_call { 30095 } else { 30116 },
                span,
                format!("this throws `{name}`, but the function throws `{}`", self.type_name(declared)),
            ),
            (None, None) => self.error(
                if is_call { 30093 } else { 30115 },
                span,
                format!("nothing catches this `{name}`; catch it, or declare the function `throws {name}`"),
            ),
        }
    }

    pub(super) fn catch(
        &mut self,
        body: &'a ast::Stmt<'a>,
        param: Option<&'a ast::Decl<'a>>,
        handler: &'a ast::Stmt<'a>,
    ) -> StmtKind<'a> {
        let param = param.and_then(|param| self.parameters(std::slice::from_ref(param), self.context.scope).first());
        let body = self.inside(Exit::Catch(param.map(|param| param.ty)), |checker| checker.nested(body));
        let mut error = None;
        let handler = self.scoped(|checker, out| {
            error = param.map(|param| {
                checker.bind(checker.decl(param.decl).name, param.ty, true, checker.decl(param.decl).span)
            });
            out.extend(checker.nested(handler));
        });
        StmtKind::Catch { body, error, handler }
    }
}
