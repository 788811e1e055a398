//! The outside of a body: binds its parameters, runs it, and returns where the source falls off the end.

use slangpad_check::tree::{Expr, ExprKind, LocalId, Stmt, StmtKind};
use slangpad_check::{DeclId, DeclRef, Ty};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::simplify::{promote_variables, remove_dead_code};
use slangpad_ir::{Differentiability, Direction, Function, Op, TypeId};
use slangpad_source::Diagnostic;

use super::BodyLowerer;
use super::exits::ErrorSlots;
use super::operand::Operand;
use crate::Lowerer;
use crate::instances::{Instance, Knowledge, Prototype, Role};
use crate::writes::{Write, for_each_expression, for_each_subexpression};

impl<'b, 'l, 'a> BodyLowerer<'b, 'l, 'a> {
    /// Gives `declared` its body.
    pub fn lower_function(cx: &'b mut Lowerer<'l, 'a>, instance: &Instance<'a>, declared: Function) -> Function {
        let callee = instance.callee;
        let prototype = cx.prototype(callee, &[]);
        let mut this = Self::new(cx, declared);
        this.context = instance.context;
        this.is_differentiable =
            this.cx.known.differentiates && this.cx.differentiability(callee.id) != Differentiability::None;
        this.frame = this.new_frame(callee, prototype.result);
        let inputs = this.receive(instance, &prototype);
        let builtin =
            (instance.role != Role::Portable).then(|| this.expand_builtin(callee, &prototype, &inputs)).flatten();
        match builtin {
            Some(result) => this.return_operand(Some(result)),
            None => this.run_body(callee, &prototype, inputs),
        }
        this.finish()
    }

    /// A function of no parameters that gives the initial value of a global.
    pub fn lower_initializer(cx: &'b mut Lowerer<'l, 'a>, global: DeclRef<'a>, name: String, ty: Ty<'a>) -> Function {
        let mut function = Function::new(name, Vec::new(), cx.ty(ty));
        function.span = cx.user_span(global.id);
        let mut this = Self::new(cx, function);
        this.wants_constant = true;
        this.frame = this.new_frame(global, ty);
        if let Some(statements) = this.load_body(global) {
            this.statements(statements);
        }
        this.finish()
    }

    fn finish(mut self) -> Function {
        let (body, result) = (self.function.body, self.function.result);
        let last = self.function[body].last().map(|&last| &self.function[last].op);
        if result == TypeId::VOID && last == Some(&Op::Return(None)) {
            self.function[body].pop();
        } else if result != TypeId::VOID && !matches!(last, Some(Op::Return(_) | Op::If { .. } | Op::Discard)) {
            // The targets do not all see that control cannot get past a loop or a switch.
            let zero = self.ir().zero(result);
            self.ir().statement(Op::Return(Some(zero)));
        }
        self.function[body].splice(..0, self.hoisted);
        remove_dead_code(&mut self.function);
        promote_variables(&mut self.function);
        self.function
    }

    /// An operand for each input, from the IR's parameters and from what the instance knows.
    fn receive(&mut self, instance: &Instance<'a>, prototype: &Prototype<'a>) -> Vec<Operand<'a>> {
        let mut parameters = 0..;
        let mut next = |b: &mut Self| b.ir().parameter(parameters.next().unwrap_or(0));
        let mut inputs = Vec::with_capacity(prototype.inputs.len());
        for (index, input) in prototype.inputs.iter().enumerate() {
            inputs.push(match instance.knowledge(index) {
                Knowledge::Nothing => Operand::new(input.ty, next(self)),
                &Knowledge::Type(ty) => Operand::new(ty, next(self)).converted(input.ty),
                Knowledge::Constant(ty, constant) => {
                    let lowered = self.cx.ty(*ty);
                    Operand::new(*ty, self.ir().constant(constant.clone(), lowered)).converted(input.ty)
                }
            });
        }
        if let Some(ty) = prototype.throws {
            let (threw, error, no) = (next(self), next(self), self.ir().bool(false));
            self.ir().store(threw, no);
            self.frame.exit.error = Some(ErrorSlots { threw, error, ty });
        }
        inputs
    }

    /// Makes room in the frame for the locals of `owner`, and gives its statements.
    pub(super) fn load_body(&mut self, owner: DeclRef<'a>) -> Option<&'a [Stmt<'a>]> {
        let body = self.cx.checker.body(owner.id)?;
        self.frame.declared = body.locals;
        self.frame.writes = self.cx.writes(owner.id, body);
        self.frame.locals = vec![None; body.locals.len()];
        Some(body.statements)
    }

    /// Lowers the body of `callee` in the current frame.
    pub(super) fn run_body(&mut self, callee: DeclRef<'a>, prototype: &Prototype<'a>, inputs: Vec<Operand<'a>>) {
        let Some(statements) = self.load_body(callee) else {
            // A declaration may exist only to carry a derivative. A call of it is reported where it is made.
            if !self.cx.has_custom_derivative(callee) {
                self.cx.reject_undefined(callee.id);
            }
            return self.return_operand(None);
        };
        self.bind(prototype, &inputs);
        self.frame.inputs = inputs;
        if self.frame.exit.is_constructor {
            if let Some(assignments) = self.field_assignments(statements) {
                let value = self.construct_directly(&assignments, prototype.result);
                return self.return_operand(Some(value));
            }
            self.frame.this = Some(self.variable("self", prototype.result, Some(Operand::nothing(prototype.result))));
        }
        self.statements(statements);
        if self.is_reachable {
            self.fall_off(callee.id, prototype.result);
        }
    }

    fn bind(&mut self, prototype: &Prototype<'a>, inputs: &[Operand<'a>]) {
        let mut rest = inputs.iter().zip(&prototype.inputs).peekable();
        self.frame.this = rest.next_if(|(_, input)| input.decl.is_none()).map(|(this, _)| this.clone());
        for (index, parameter) in prototype.signature.params.iter().enumerate() {
            let ty = self.instantiate(parameter.ty);
            let count = ty.as_pack().map_or(1, <[_]>::len);
            let (mut parts, inputs): (Vec<_>, Vec<_>) =
                rest.by_ref().take(count).map(|(part, input)| (part.clone(), input)).unzip();
            let operand =
                if ty.is_pack() { Operand::parts(ty, parts) } else { parts.pop().unwrap_or(Operand::nothing(ty)) };
            let is_copied = inputs.iter().all(|input| self.cx.direction(input) == Direction::In);
            if is_copied && self.frame.writes[index] != Write::Never && !self.frame.exit.returns_place {
                let value = self.freeze(operand);
                self.declare(LocalId(index as u32), Some(value));
            } else {
                self.frame.locals[index] = Some(operand);
            }
        }
    }

    fn fall_off(&mut self, function: DeclId, result: Ty<'a>) {
        let must_return = matches!(self.cx.options.dialect, Dialect::Glsl | Dialect::Spirv | Dialect::Wgsl);
        if must_return && !result.is_void() && !self.frame.exit.is_constructor && self.frame.is_users {
            let decl = self.cx.checker.decl(function);
            let message =
                format!("`{}` can end without returning a value, which this target does not allow", decl.name);
            self.cx.report(Diagnostic::error(41009, decl.span, message));
        }
        self.return_operand(None);
    }

    /// The statements of a constructor, if all that they do is give each of some fields a value that does not read `this`.
    pub(super) fn field_assignments(&mut self, statements: &'a [Stmt<'a>]) -> Option<Vec<(DeclId, &'a Expr<'a>)>> {
        let mut assignments = Vec::new();
        for statement in statements {
            match statement.kind {
                StmtKind::Block(inner) => assignments.extend(self.field_assignments(inner)?),
                StmtKind::Expression(&Expr { kind: ExprKind::Assign { target, value }, .. }) => match target.kind {
                    ExprKind::Field { base: Expr { kind: ExprKind::This, .. }, field } if !self.reads_this(value) => {
                        assignments.push((field.id, value));
                    }
                    _ => return None,
                },
                _ => return None,
            }
        }
        Some(assignments).filter(|assignments| !assignments.is_empty())
    }

    fn reads_this(&mut self, expr: &'a Expr<'a>) -> bool {
        let mut found = false;
        for_each_subexpression(expr, &mut |part| match part.kind {
            ExprKind::This => found = true,
            ExprKind::Initializer(field) => {
                let statements = self.cx.checker.body(field.id).map_or(&[][..], |body| body.statements);
                for_each_expression(statements, &mut |part| found |= matches!(part.kind, ExprKind::This));
            }
            _ => {}
        });
        found
    }

    fn construct_directly(&mut self, assignments: &[(DeclId, &'a Expr<'a>)], ty: Ty<'a>) -> Operand<'a> {
        let Some(named) = ty.as_named() else { return Operand::nothing(ty) };
        let fields = self.cx.checker.fields(named);
        let mut parts: Vec<_> =
            fields.iter().map(|&field| Operand::nothing(self.cx.field_type(named, field))).collect();
        for &(field, value) in assignments {
            let value = self.frozen(value);
            if let Some(position) = fields.iter().position(|&known| known == field) {
                parts[position] = value;
            }
        }
        Operand::new(ty, self.aggregate(&parts, ty))
    }
}
