//! Lowers a callee in the place of its call: library wrappers, so that they leave no trace in the output, and whatever
//! cannot be a function, such as a `ref` accessor.

use slangpad_check::tree::{Stmt, StmtKind};
use slangpad_check::{self as check, DeclKind, DeclRef, Ty};
use slangpad_ir::{Differentiability, Direction};
use slangpad_source::Diagnostic;

use super::exits::{Exit, Purpose};
use super::operand::{Operand, WriteBacks};
use super::{BodyLowerer, Frame};
use crate::instances::Prototype;
use crate::writes::for_each_subexpression;

/// How many frames may be suspended, which bounds the stack.
const MAX_DEPTH: u32 = 32;
/// How large a function may grow in the hope that its calls fold.
const MAX_FOLDED: usize = 10_000;
/// A wrapper has at most this many expressions.
const WRAPPER_SIZE: usize = 12;

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// Whether differentiation must see this call, because the callee has derivatives other than its body's.
    pub(super) fn keeps_call(&mut self, callee: DeclRef<'a>) -> bool {
        self.cx.has_custom_derivative(callee)
            || self.cx.differentiability(callee.id) == Differentiability::Assumed
            || self.cx.is_derived_from_body(callee.id)
    }

    pub(super) fn should_inline(&mut self, callee: DeclRef<'a>, prototype: &Prototype<'a>) -> bool {
        let decl = *self.cx.checker.decl(callee.id);
        let Some(body) = self.cx.checker.body(callee.id) else { return false };
        if is_reference(&decl) {
            return true;
        }
        if prototype.throws.is_some() || self.depth >= MAX_DEPTH / 2 {
            return false;
        }
        let is_library = self.cx.checker.is_library(callee.id);
        let is_synthesised = decl.syntax.is_none() && decl.name.as_str() != "()";
        let takes_place = prototype.inputs.iter().any(|input| self.cx.direction(input) == Direction::Ref);
        match self.wrapper_size(body.statements) {
            _ if decl.has_attribute("__unsafeForceInlineEarly") => true,
            _ if is_library && (takes_place || decl.has_attribute("ForceInline")) => true,
            _ if (is_synthesised || is_library || self.wants_constant)
                && decl.kind == DeclKind::Constructor
                && self.field_assignments(body.statements).is_some() =>
            {
                true
            }
            Some(0) => is_library || !body.statements.is_empty(),
            Some(_) if self.wants_constant => self.function.insts.len() < MAX_FOLDED,
            size => (is_library || is_synthesised) && size.is_some_and(|size| size <= WRAPPER_SIZE),
        }
    }

    /// How many expressions a body of one simple statement has. Target text counts as none.
    fn wrapper_size(&mut self, statements: &'a [Stmt<'a>]) -> Option<usize> {
        let [statement, rest @ ..] = statements else { return Some(0) };
        if !rest.iter().all(|statement| matches!(statement.kind, StmtKind::Break(_) | StmtKind::Return(None))) {
            return None;
        }
        match statement.kind {
            StmtKind::Return(Some(expr)) | StmtKind::Expression(expr) => {
                let mut size = 0;
                for_each_subexpression(expr, &mut |_| size += 1);
                Some(size)
            }
            StmtKind::IntrinsicAsm { .. } => Some(0),
            StmtKind::Block(body) => self.wrapper_size(body),
            StmtKind::TargetSwitch { cases, .. } => {
                let best = self.cx.target_case(cases, self.context)?;
                self.wrapper_size(cases[best].body)
            }
            _ => None,
        }
    }

    pub(super) fn inline_call(
        &mut self,
        callee: DeclRef<'a>,
        prototype: &Prototype<'a>,
        operands: &[Operand<'a>],
    ) -> Operand<'a> {
        let decl = *self.cx.checker.decl(callee.id);
        let mut write_backs = WriteBacks::new();
        let mut inputs = Vec::with_capacity(operands.len());
        let mut places = Vec::new();
        for (operand, input) in operands.iter().zip(&prototype.inputs) {
            let direction = self.cx.direction(input);
            let is_borrowed =
                input.direction == check::Direction::ConstRef || is_reference(&decl) && input.decl.is_none();
            inputs.push(match direction {
                Direction::In if is_borrowed => Operand::new(operand.ty, self.settle(operand)),
                Direction::In => self.freeze(operand.clone()),
                _ => {
                    places.push((
                        inputs.len(),
                        (
                            operand.narrowed().filter(|_| !operand.ty.is_interface()).unwrap_or(operand).clone(),
                            direction,
                        ),
                    ));
                    operand.clone()
                }
            });
        }
        let (positions, passed): (Vec<_>, Vec<_>) = places.into_iter().unzip();
        for ((position, place), (operand, _)) in
            positions.into_iter().zip(self.pass(&passed, &mut write_backs)).zip(passed)
        {
            inputs[position] = Operand::new(operand.ty, place).converted(inputs[position].ty);
        }
        let result = self.in_frame(callee, prototype.result, &mut |b| b.run_body(callee, prototype, inputs.clone()));
        self.write_back(write_backs);
        result
    }

    /// The initial value of a field, which may read `this`, or the default of a parameter.
    pub(super) fn inline_initializer(&mut self, owner: DeclRef<'a>, ty: Ty<'a>) -> Operand<'a> {
        let this = self.frame.this.clone();
        self.in_frame(owner, ty, &mut |b| {
            b.frame.this = this.clone();
            if let Some(statements) = b.load_body(owner) {
                b.statements(statements);
            }
        })
    }

    pub(super) fn default_value(&mut self, ty: Ty<'a>) -> Operand<'a> {
        let expr = self.cx.checker.default_value(ty, self.cx.site);
        let outer = std::mem::take(&mut self.frame);
        let value = self.frozen(expr);
        self.frame = outer;
        value
    }

    fn in_frame(&mut self, callee: DeclRef<'a>, result: Ty<'a>, lower: &mut dyn FnMut(&mut Self)) -> Operand<'a> {
        if self.depth >= MAX_DEPTH {
            let message = format!("accessors and initialisers use one another more than {MAX_DEPTH} deep");
            self.cx.exhaust(Diagnostic::limit(self.cx.site, message));
        }
        if self.cx.instances.is_exhausted {
            return Operand::nothing(result);
        }
        let (span, site) = (self.span, self.cx.site);
        let frame = self.new_frame(callee, result);
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        self.enter(Purpose::Inlined, None);
        lower(self);
        let returned = self.end_region();
        self.depth -= 1;
        (self.frame, self.span, self.cx.site) = (outer, span, site);
        returned.unwrap_or(Operand::nothing(result))
    }

    pub(super) fn new_frame(&mut self, owner: DeclRef<'a>, result: Ty<'a>) -> Frame<'a> {
        let decl = self.cx.checker.decl(owner.id);
        let is_constructor = decl.kind == DeclKind::Constructor;
        let exit = Exit { result: Some(result), is_constructor, returns_place: is_reference(decl), error: None };
        let is_users =
            !self.cx.checker.is_library(owner.id) && (decl.syntax.is_some() || self.frame.exit.result.is_none());
        Frame { args: owner.args, exit, is_users, ..Frame::default() }
    }
}

fn is_reference(decl: &check::Decl) -> bool {
    decl.kind == DeclKind::Accessor && decl.name.as_str() == "ref"
}
