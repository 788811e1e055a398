//! Rules about single expressions: memory qualifiers, divisors, atomic destinations, and arguments that must be constants.

use super::entry_points::MESH_OUTPUTS;
use super::modifiers::lists;
use super::{enclosing_places, root_place, visit_expression, visit_expressions};
use crate::decl::{DeclId, DeclKind, DeclRef, Direction};
use crate::tree::{Body, Expr, ExprKind, Stmt, StmtKind};
use crate::{Checker, Scalar};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast::BinaryOp;

/// Whether `expr` is one of these places, or encloses one.
fn is_written<'a>(written: &[&'a Expr<'a>], expr: &'a Expr<'a>) -> bool {
    written.iter().rev().any(|&target| enclosing_places(target).any(|place| std::ptr::eq(place, expr)))
}

impl<'a> Checker<'a> {
    pub(super) fn validate_expressions(&mut self, id: DeclId) {
        if !matches!(self.decl(id).kind, DeclKind::Function | DeclKind::Constructor | DeclKind::Accessor) {
            return;
        }
        let Some(body) = self.body(id) else { return };
        self.validate_statements(body);
        self.find_division_by_zero(body.statements);

        // A place that is written is visited after what writes it, and is not a read.
        let mut written: Vec<&'a Expr<'a>> = Vec::new();
        visit_expressions(body.statements, &mut |expr| match expr.kind {
            ExprKind::Assign { target, .. } => {
                written.push(target);
                self.validate_write(target);
            }
            ExprKind::Update { target, .. } => self.validate_write(target),
            ExprKind::Field { field, .. }
                if self.has_qualifier(field.id, "writeonly") && !is_written(&written, expr) =>
            {
                self.error(
                    30119,
                    expr.span,
                    format!("`{}` is `writeonly`, so it cannot be read", self.decl(field.id).name),
                );
            }
            ExprKind::Storage { this: Some(output), .. }
                if self.library_name(output.ty).is_some_and(|name| lists(MESH_OUTPUTS, name))
                    && !is_written(&written, expr) =>
            {
                self.error(54005, expr.span, "a mesh shader's outputs can be written, but not read");
            }
            ExprKind::Call { callee, derivatives: &[derivative, ..], .. } => {
                self.validate_differentiated(callee.id, derivative, expr.span)
            }
            ExprKind::Call { callee, this, args, derivatives: [] } => {
                written.extend(self.written_places(expr));
                self.validate_call(id, body, callee, this, args);
            }
            _ => {}
        });
    }

    /// Reports a division of integers by a literal zero, as far into `statements` as nothing can lead past it.
    fn find_division_by_zero(&mut self, statements: &'a [Stmt<'a>]) {
        let is_plain = |statement: &&Stmt<'a>| {
            matches!(statement.kind, StmtKind::Let { .. } | StmtKind::Expression(_) | StmtKind::Return(_))
        };
        for statement in statements.iter().take_while(is_plain) {
            statement.for_each_part(|expr| self.check_divisors(expr), |_| {});
        }
    }

    fn check_divisors(&mut self, expr: &'a Expr<'a>) {
        match expr.kind {
            ExprKind::Conditional { condition: first, .. }
            | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left: first, .. } => self.check_divisors(first),
            ExprKind::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, right, .. }
                if expr.ty.as_scalar().is_some_and(Scalar::is_integer)
                    && matches!(root_place(right).kind, ExprKind::Int(divisor) if divisor.as_int() == Some(0)) =>
            {
                self.error(30002, expr.span, "this divides by zero");
            }
            _ => expr.for_each_operand(|operand| self.check_divisors(operand)),
        }
    }

    /// A GLSL image keeps its memory qualifiers wherever it is passed.
    fn validate_image_argument(&mut self, callee: DeclId, param: DeclId, arg: &'a Expr<'a>) {
        let ExprKind::Global(image) = arg.kind else { return };
        let is_lost = |qualifier: &&str| {
            self.decl(image.id).has_keyword(qualifier)
                && match self.decl(callee).name.as_str() {
                    _ if !self.is_library(callee) => !self.decl(param).has_keyword(qualifier),
                    "imageLoad" => *qualifier == "writeonly",
                    name => *qualifier == "readonly" && (name == "imageStore" || name.starts_with("imageAtomic")),
                }
        };
        if let Some(lost) = ["readonly", "writeonly", "coherent", "volatile"].into_iter().find(is_lost) {
            self.error(
                30048,
                arg.span,
                format!("this is `{lost}`, but the parameter of `{}` is not", self.decl(callee).name),
            );
        }
    }

    /// Whether a field, or the GLSL block around it, has a memory qualifier.
    fn has_qualifier(&self, field: DeclId, qualifier: &str) -> bool {
        let block = self.decl(self.decl(field).parent);
        block.facts.counterpart.is_some() && (block.has_keyword(qualifier) || self.decl(field).has_keyword(qualifier))
    }

    fn validate_write(&mut self, target: &'a Expr<'a>) {
        for place in enclosing_places(target) {
            if let ExprKind::Field { field, .. } = place.kind
                && self.has_qualifier(field.id, "readonly")
            {
                self.error(
                    30011,
                    target.span,
                    format!("`{}` is `readonly`, so it cannot be assigned", self.decl(field.id).name),
                );
            }
        }
    }

    fn validate_call(
        &mut self,
        caller: DeclId,
        body: &Body<'a>,
        callee: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        args: &[&'a Expr<'a>],
    ) {
        let signature = self.signature(callee.id);
        if let (Some(this), Some((_, Direction::InOut))) = (this, signature.this) {
            self.validate_mutation(caller, this);
        }
        let name = self.decl(callee.id).name;
        for (param, &arg) in signature.params.iter().zip(args) {
            if self.decl(param.decl).has_keyword("constexpr") && self.varies(caller, body, arg) {
                let code = if self.is_library(callee.id) { 40012 } else { 40013 };
                let message = format!(
                    "`{name}` needs a constant for `{}`, but this is known only when the program runs",
                    self.decl(param.decl).name
                );
                self.error(code, arg.span, message);
            }
            if self.builtin_kind(arg.ty) == Some("texture") {
                self.validate_image_argument(callee.id, param.decl, arg);
            }
            let is_atomic = name.as_str().starts_with("Interlocked") || name.as_str().starts_with("atomic");
            if is_atomic
                && param.direction == Direction::Ref
                && self.is_library(callee.id)
                && self.is_private_memory(caller, arg)
            {
                let diagnostic = Diagnostic::error(
                    41403,
                    arg.span,
                    "no other thread sees this variable, so it has no atomic operations",
                );
                self.report(diagnostic.help("the destination must be in a buffer, a texture or `groupshared` memory"));
            }
        }
    }

    /// The direction of the parameter that a place is a part of.
    fn parameter_direction(&mut self, function: DeclId, place: &'a Expr<'a>) -> Option<Direction> {
        let ExprKind::Local(local) = root_place(place).kind else { return None };
        self.signature(function).params.get(local.0 as usize).map(|param| param.direction)
    }

    fn validate_mutation(&mut self, caller: DeclId, this: &'a Expr<'a>) {
        let is_unique = self.is_non_copyable(this.ty) && self.library_name(this.ty).is_none();
        if is_unique && self.parameter_direction(caller, this) == Some(Direction::In) {
            let diagnostic = Diagnostic::error(
                30067,
                this.span,
                "this changes a parameter that cannot be copied and is not `inout`",
            );
            self.report(diagnostic.help("declare the parameter `inout`"));
        }
    }

    fn is_private_memory(&mut self, caller: DeclId, place: &'a Expr<'a>) -> bool {
        match root_place(place).kind {
            _ if enclosing_places(place).any(|part| matches!(part.kind, ExprKind::Storage { .. })) => false,
            ExprKind::Local(_) => self.parameter_direction(caller, place).is_none(),
            ExprKind::Global(global) => {
                let decl = self.decl(global.id);
                !decl.has_keyword("groupshared") && !decl.has_keyword("shared") && !self.is_shader_parameter(global.id)
            }
            _ => false,
        }
    }

    /// Whether a value surely depends on a shader parameter, or on a local that is assigned under a condition.
    fn varies(&mut self, caller: DeclId, body: &Body<'a>, value: &'a Expr<'a>) -> bool {
        let mut varies = false;
        visit_expression(value, &mut |part| match part.kind {
            ExprKind::Global(global) => {
                varies |= self.is_shader_parameter(global.id) && !self.is_specialization_constant(global.id)
            }
            ExprKind::Local(local) if self.parameter_direction(caller, part).is_none() => {
                for statement in
                    body.statements.iter().filter(|statement| matches!(statement.kind, StmtKind::If { .. }))
                {
                    visit_expressions(std::slice::from_ref(statement), &mut |expr| {
                        varies |= matches!(expr.kind, ExprKind::Assign { target: Expr { kind: ExprKind::Local(assigned), .. }, .. } if *assigned == local);
                    });
                }
            }
            _ => {}
        });
        varies
    }
}
