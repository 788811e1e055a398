//! Where the checker stands: the scope, the function being checked and its locals. Work that is done on demand gets a
//! context of its own, so that it neither sees nor disturbs the one that asked.

use crate::decl::{DeclId, Facts, Lazy};
use crate::tree::{Expr, ExprKind, LabelId, Local, LocalId};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::name::Name;

/// How many declarations, constants or conformances may wait on one another.
const MAX_DEPTH: u32 = 128;

/// How many such steps, and attempts, one program may take in all. Ordinary code takes a few for each line.
const MAX_STEPS: u32 = 1 << 22;

/// How many variables may be in scope in a function, since a name is looked for among them all.
const MAX_BINDINGS: usize = 10_000;

pub(crate) struct Context<'a> {
    pub scope: DeclId,
    /// The declaration whose bases or constraints are being read, so that what it inherits is not known yet.
    pub header: Option<DeclId>,
    pub frame: Frame<'a>,
    /// The functions around the lambda being checked, outermost first.
    pub outer_frames: Vec<Frame<'a>>,
    pub bindings: Vec<Binding<'a>>,
    /// Inside `expand`, the packs that `each` has named.
    pub expansion: Option<Vec<Ty<'a>>>,
    /// Whether an implicit constructor is being tried, whose argument may not go through another.
    pub is_converting: bool,
    /// The structs whose default values are being made.
    pub constructing: Vec<Ty<'a>>,
    /// During an attempt, whether it has failed.
    attempt_failed: Option<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub name: Name<'a>,
    /// `None` for a type or static variable of the block, which hides the locals further out.
    pub local: Option<LocalId>,
    /// How many lambdas it is inside.
    pub frame: u32,
}

/// The state of one function body.
#[derive(Default)]
pub(crate) struct Frame<'a> {
    pub locals: Vec<Local<'a>>,
    /// The type of `this`, and whether it can be changed.
    pub this: Option<(Ty<'a>, bool)>,
    /// Unknown in a lambda until its first `return`.
    pub result: Option<Ty<'a>>,
    pub is_constructor: bool,
    pub throws: Option<Ty<'a>>,
    pub exits: Vec<Exit<'a>>,
    pub labels: u32,
    /// The types tested by each `if (T is IFoo)` or `__packBranch` around, of which more holds than constraints promise.
    pub guards: Vec<Ty<'a>>,
    /// Where the bindings of the innermost block start.
    pub block_start: usize,
    /// The variables holding interface values that have been opened, each with its tag.
    pub opened: Vec<(&'a Expr<'a>, LocalId)>,
    /// In a lambda, each captured value as the function around it sees it, with the field that holds it.
    pub captures: Vec<(&'a Expr<'a>, DeclId)>,
}

/// A statement that a jump from inside it has to reckon with.
#[derive(Clone, Copy)]
pub(crate) enum Exit<'a> {
    Breakable {
        label: LabelId,
        name: Option<Name<'a>>,
        is_loop: bool,
    },
    /// Any statement with a label.
    Label(Name<'a>),
    Defer,
    /// Catches one type, or all.
    Catch(Option<Ty<'a>>),
}

impl Context<'_> {
    pub fn new(scope: DeclId) -> Self {
        Context {
            scope,
            header: None,
            frame: Frame::default(),
            outer_frames: Vec::new(),
            bindings: Vec::new(),
            expansion: None,
            is_converting: false,
            constructing: Vec::new(),
            attempt_failed: None,
        }
    }

    pub fn is_attempt(&self) -> bool {
        self.attempt_failed.is_some()
    }
}

impl<'a> Checker<'a> {
    /// Runs `work` as if standing just inside `scope`.
    pub(crate) fn within<T>(&mut self, scope: DeclId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, Context::new(scope));
        let result = work(self);
        self.context = outer;
        result
    }

    /// Runs `work` one level deeper, unless that is past the limit.
    pub(crate) fn deeper<T>(&mut self, code: u32, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps = self.steps.saturating_add(1);
        if self.depth >= MAX_DEPTH || self.steps > MAX_STEPS {
            let diagnostic = match self.steps > MAX_STEPS {
                true => Diagnostic::limit(span, format!("checking this takes more than {MAX_STEPS} steps")),
                false => Diagnostic::error(
                    code,
                    span,
                    format!("this depends on a chain of more than {MAX_DEPTH} other definitions"),
                ),
            };
            if !std::mem::replace(&mut self.is_spoiled, true) {
                self.diagnostics.push(diagnostic.help("is it defined in terms of itself?"));
            }
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// A fact about a declaration, computed inside it on first use. `None` if the fact depends on itself and no part
    /// of it is known yet.
    pub(crate) fn lazily<T: Copy>(
        &mut self,
        id: DeclId,
        slot: for<'f> fn(&'f mut Facts<'a>) -> &'f mut Lazy<T>,
        compute: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        match *slot(&mut self.decl_mut(id).facts) {
            Lazy::Known(value) => Some(value),
            Lazy::Busy(part) => {
                self.relations.provisional = 0;
                part
            }
            Lazy::Unknown => {
                *slot(&mut self.decl_mut(id).facts) = Lazy::Busy(None);
                let value = self.deeper(39998, self.decl(id).span, |checker| checker.within(id, compute));
                *slot(&mut self.decl_mut(id).facts) = value.map_or(Lazy::Unknown, Lazy::Known);
                value
            }
        }
    }

    /// The result of `work` if it has no error to report. Nothing is reported either way.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = self.context.attempt_failed.replace(false);
        let result = self.deeper(Diagnostic::LIMIT, self.decl(self.context.scope).span, work);
        let failed = std::mem::replace(&mut self.context.attempt_failed, outer);
        result.filter(|_| failed == Some(false))
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        match &mut self.context.attempt_failed {
            Some(failed) => *failed |= diagnostic.is_error(),
            None => self.diagnostics.push(diagnostic),
        }
    }

    pub(crate) fn error(&mut self, code: u32, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub(crate) fn warn(&mut self, code: u32, span: Span, message: impl Into<String>) {
        if !self.is_library(self.context.scope) {
            self.report(Diagnostic::warning(code, span, message));
        }
    }

    /// Reports an error and gives an expression that causes no more.
    pub(crate) fn fail(&mut self, code: u32, span: Span, message: impl Into<String>) -> &'a Expr<'a> {
        self.error(code, span, message);
        self.error_expr(span)
    }

    pub(crate) fn fail_type(&mut self, code: u32, span: Span, message: impl Into<String>) -> Ty<'a> {
        self.fail(code, span, message).ty
    }

    pub(crate) fn error_expr(&mut self, span: Span) -> &'a Expr<'a> {
        let ty = self.intern(TypeKind::Error);
        self.node(ExprKind::Error, ty, span)
    }

    pub(crate) fn node(&self, kind: ExprKind<'a>, ty: Ty<'a>, span: Span) -> &'a Expr<'a> {
        self.arena.alloc(Expr { kind, ty, span })
    }

    /// A local that no name finds.
    pub(crate) fn new_local(&mut self, name: Name<'a>, ty: Ty<'a>, is_mutable: bool, span: Span) -> LocalId {
        let locals = &mut self.context.frame.locals;
        locals.push(Local { name, ty, is_mutable, modifiers: &[], span, constant: None, value: None, opens: None });
        LocalId(locals.len() as u32 - 1)
    }

    /// A local in the innermost block.
    pub(crate) fn bind(&mut self, name: Name<'a>, ty: Ty<'a>, is_mutable: bool, span: Span) -> LocalId {
        if self.context.bindings.len() >= MAX_BINDINGS {
            if !std::mem::replace(&mut self.is_spoiled, true) {
                self.diagnostics.push(Diagnostic::limit(
                    span,
                    format!("a function may have at most {MAX_BINDINGS} variables in scope"),
                ));
            }
            return self.new_local(name, ty, is_mutable, span);
        }
        let block = &self.context.bindings[self.context.frame.block_start..];
        if let Some(earlier) = block
            .iter()
            .find(|binding| binding.name == name && !name.as_str().is_empty())
            .and_then(|binding| binding.local)
        {
            let first = self.local(earlier).span;
            let message = format!("`{name}` is already declared in this block");
            self.report(Diagnostic::error(30200, span, message).note(first, "it was declared here"));
        }
        let local = self.new_local(name, ty, is_mutable, span);
        self.context.bindings.push(Binding { name, local: Some(local), frame: self.context.outer_frames.len() as u32 });
        if self.probe.is_some() {
            self.observe_local(local);
        }
        local
    }

    pub(crate) fn local(&mut self, id: LocalId) -> &mut Local<'a> {
        &mut self.context.frame.locals[id.0 as usize]
    }

    pub(crate) fn local_expr(&mut self, id: LocalId, span: Span) -> &'a Expr<'a> {
        let ty = self.local(id).ty;
        self.node(ExprKind::Local(id), ty, span)
    }
}
