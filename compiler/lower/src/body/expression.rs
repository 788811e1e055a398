//! Lowers expressions to operands. Operands are evaluated from left to right, and an expression's own type is
//! instantiated only after them, since opening an interface value among them may decide it.

use slangpad_check::tree::{Expr, ExprKind};
use slangpad_check::{self as check, DeclRef, Operation, Ty, TypeKind};
use slangpad_ir::{self as ir, Constant, Literal, Op, Scalar, TypeId, UnaryOp, Value};

use super::BodyLowerer;
use super::operand::{Form, Operand, Step, WriteBacks};
use crate::globals::Storage;
use crate::types::element_types;

/// Whether this is the left side of a compound assignment. A variable is read last: `a += f()` sees what `f` does to `a`.
fn is_current(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Convert(inner) => is_current(inner),
        kind => matches!(kind, ExprKind::Current),
    }
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// The expression as something that may yet be read or written.
    pub(super) fn operand(&mut self, expr: &'a Expr<'a>) -> Operand<'a> {
        self.evaluate(expr, false)
    }

    /// The expression as it is now.
    pub(super) fn frozen(&mut self, expr: &'a Expr<'a>) -> Operand<'a> {
        self.evaluate(expr, true)
    }

    pub(super) fn value(&mut self, expr: &'a Expr<'a>) -> Value {
        let operand = self.frozen(expr);
        self.read(&operand)
    }

    pub(super) fn evaluate(&mut self, expr: &'a Expr<'a>, freezes: bool) -> Operand<'a> {
        let outer = self.locate(expr.span);
        self.cx.count_expression();
        let mut operand = self.lower_expression(expr, freezes);
        if freezes {
            operand = self.freeze(operand);
        }
        self.locate(outer);
        operand
    }

    fn lower_expression(&mut self, expr: &'a Expr<'a>, freezes: bool) -> Operand<'a> {
        match expr.kind {
            ExprKind::Local(local) => self.frame.locals[local.0 as usize].clone().unwrap_or_else(|| self.nothing(expr)),
            ExprKind::This => self.frame.this.clone().unwrap_or_else(|| self.nothing(expr)),
            ExprKind::Current => self.frame.current.clone().unwrap_or_else(|| self.nothing(expr)),
            ExprKind::Field { base, field } => self.part(expr, base, |_| Step::Field(field.id)),
            ExprKind::Unwrap(base) => {
                let optional = self.operand(base);
                self.check_unwrap(&optional);
                let ty = self.instantiate(expr.ty);
                self.step(optional, Step::Unwrap, ty)
            }
            ExprKind::Index { base, index } => self.index(expr, base, index),
            ExprKind::Swizzle { base, components } => self.swizzle(expr, base, components),
            ExprKind::MatrixSwizzle { base, components } => self.matrix_swizzle(expr, base, components),
            ExprKind::Storage { decl, this, args } => self.storage(expr, decl, this, args),
            ExprKind::Call { callee, derivatives, this, args } => self.call(expr, callee, derivatives, this, args),
            ExprKind::AddressOf(place) => {
                let place = self.operand(place);
                let ty = self.instantiate(expr.ty);
                Operand::new(ty, self.address_of(&place, ty))
            }
            ExprKind::Assign { target: &Expr { kind: ExprKind::Local(local), .. }, value }
                if self.frame.locals[local.0 as usize].is_none() || self.frame.temporaries.contains(&local) =>
            {
                let value = self.frozen(value);
                self.frame.temporaries.push(local);
                self.frame.locals[local.0 as usize] = Some(value.clone());
                value
            }
            ExprKind::Assign { target, value } => {
                let (target, value) = (self.operand(target), self.frozen(value));
                self.write(&target, &value);
                value
            }
            ExprKind::Update { target, value, gives_old } => self.update(target, value, gives_old),
            ExprKind::Conditional { condition, then, otherwise } if self.is_scalar(condition) => {
                self.conditional(expr, condition, then, otherwise)
            }
            ExprKind::Binary { op, left, right } if self.short_circuits(op, left) => self.logical(op, left, right),
            ExprKind::Sequence(parts) => {
                let Some((last, rest)) = parts.split_last() else { return self.void() };
                rest.iter().for_each(|part| self.effect(part));
                self.evaluate(last, freezes)
            }
            ExprKind::Convert(inner) | ExprKind::ToInterface(inner) => {
                let inner = self.operand(inner);
                let ty = self.instantiate(expr.ty);
                self.view(inner, ty)
            }
            ExprKind::Open { value, .. } => {
                let (value, opened) = (self.operand(value), self.substitute(expr.ty));
                self.open(value, opened)
            }
            ExprKind::Is { value, subject, target } => self.type_test(expr, value, subject, target),
            ExprKind::As(value) => self.downcast(expr, value),
            ExprKind::Aggregate(parts) if matches!(expr.ty.kind(), TypeKind::Tuple(_)) || expr.ty.is_pack() => {
                let parts = parts.iter().map(|part| self.evaluate(part, freezes)).collect();
                let parts = self.flatten(parts);
                self.typed_parts(expr, parts)
            }
            ExprKind::Expand { pattern, pack } => self.expand(expr, pattern, pack, freezes),
            ExprKind::Each(pack) => {
                let position = self.frame.element.take();
                let pack = self.operand(pack);
                self.frame.element = position;
                let element = position.and_then(|position| self.elements(&pack).into_iter().nth(position));
                element.unwrap_or_else(|| self.nothing(expr))
            }
            ExprKind::PackQuery(query, pack) => self.query_pack(expr, query, pack),
            ExprKind::StaticAssert { condition, message } => {
                let outer = std::mem::replace(&mut self.wants_constant, true);
                let condition = self.frozen(condition);
                self.wants_constant = outer;
                self.static_assert(&condition, message);
                self.void()
            }
            ExprKind::NoDiff(inner) => {
                let inner = self.operand(inner);
                self.detach(inner)
            }
            _ => {
                let mut operands = Vec::new();
                expr.for_each_operand(|operand| operands.push(self.evaluate(operand, !is_current(operand))));
                let mut types = Vec::new();
                match expr.kind {
                    ExprKind::Int(ty) | ExprKind::Measure { subject: ty, .. } => types.push(ty),
                    ExprKind::Global(decl) | ExprKind::Initializer(decl) => types.extend(decl.args),
                    _ => {}
                }
                types.retain(|ty| ty.has_opened());
                types.iter_mut().for_each(|ty| *ty = self.instantiate(*ty));
                let ty = self.instantiate(expr.ty);
                self.split_over(&types, &operands, ty, &mut |b, operands, ty| b.compute(expr, operands, ty))
            }
        }
    }

    /// An expression that needs only the values of its operands, at a point where every type is concrete.
    fn compute(&mut self, expr: &'a Expr<'a>, operands: &[Operand<'a>], ty: Ty<'a>) -> Operand<'a> {
        let value = match (expr.kind, operands) {
            (ExprKind::Int(value), _) => {
                let value = self.instantiate(value);
                return self.integer(value, ty);
            }
            (ExprKind::Float(value), _) => {
                let lowered = self.cx.ty(ty);
                self.ir().number(lowered, value)
            }
            (ExprKind::String(text), _) => self.ir().constant(Constant::String(text.into()), TypeId::STRING),
            (ExprKind::Zero, _) => {
                self.check_none(ty);
                return Operand::nothing(ty);
            }
            (ExprKind::Default, _) => return self.default_value(ty),
            (ExprKind::Global(global), _) => {
                let global = self.instantiate_ref(global);
                return self.global(global).converted(ty);
            }
            (ExprKind::Initializer(owner), _) => {
                let owner = self.instantiate_ref(owner);
                return self.inline_initializer(owner, ty);
            }
            (ExprKind::Dereference(_), [pointer]) => return self.dereference(pointer, ty),
            (ExprKind::Unary { op, .. }, [operand]) => self.unary(op, operand),
            (ExprKind::Binary { op, .. }, [left, right]) => self.binary(op, left, right, ty),
            (ExprKind::Conditional { .. }, [condition, accept, reject]) => self.select(condition, accept, reject, ty),
            (ExprKind::Aggregate(_), parts) => self.aggregate(parts, ty),
            (ExprKind::Fill(_), [element]) => {
                let (element, lowered) = (self.read(element), self.cx.ty(ty));
                self.fill(element, lowered)
            }
            (ExprKind::Some(_), [value]) => return self.some(value, ty),
            (ExprKind::HasValue(_), [optional]) => self.has_value(optional),
            (ExprKind::Measure { operation, subject, rules }, _) => {
                let (subject, rules) = (self.instantiate(subject), rules.map(|rules| self.instantiate(rules)));
                self.measure(operation, subject, rules, ty)
            }

            (ExprKind::SpirvAsm, _) => {
                self.cx.unsupported("`spirv_asm` blocks");
                return Operand::nothing(ty);
            }
            _ => return Operand::nothing(ty),
        };
        Operand::new(ty, value)
    }

    /// Lowers an expression for its effects alone.
    pub(super) fn effect(&mut self, expr: &'a Expr<'a>) {
        let operand = self.operand(expr);
        self.discard(&operand);
    }

    fn nothing(&mut self, expr: &Expr<'a>) -> Operand<'a> {
        Operand::nothing(self.instantiate(expr.ty))
    }

    fn part(&mut self, expr: &Expr<'a>, base: &'a Expr<'a>, step: impl FnOnce(&mut Self) -> Step) -> Operand<'a> {
        let (base, step) = (self.operand(base), step(self));
        let ty = self.instantiate(expr.ty);
        self.step(base, step, ty)
    }

    fn index(&mut self, expr: &Expr<'a>, base: &'a Expr<'a>, index: &'a Expr<'a>) -> Operand<'a> {
        if !matches!(base.ty.kind(), TypeKind::Pointer { .. }) {
            return self.part(expr, base, |b| Step::Index(b.value(index)));
        }
        let (pointer, count) = (self.value(base), self.value(index));
        let pointer = self.offset(pointer, count);
        Operand::new(self.instantiate(expr.ty), self.ir().deref(pointer))
    }

    fn swizzle(&mut self, expr: &Expr<'a>, base: &'a Expr<'a>, components: &[u8]) -> Operand<'a> {
        let base = self.operand(base);
        let ty = self.instantiate(expr.ty);
        match (base.ty.kind(), components) {
            (TypeKind::Vector(..) | TypeKind::Tuple(_) | TypeKind::Pack(_), &[only]) => {
                self.step(base, Step::Member(only.into()), ty)
            }
            (TypeKind::Vector(..), _) => self.step(base, Step::Lanes(components.iter().copied().collect()), ty),
            (TypeKind::Tuple(_) | TypeKind::Pack(_), _) => {
                let elements = self.elements(&base);
                Operand::parts(ty, components.iter().filter_map(|&at| elements.get(usize::from(at)).cloned()).collect())
            }
            _ => base.converted(ty),
        }
    }

    fn matrix_swizzle(&mut self, expr: &Expr<'a>, base: &'a Expr<'a>, components: &[(u8, u8)]) -> Operand<'a> {
        let base = self.operand(base);
        let ty = self.instantiate(expr.ty);
        let TypeKind::Matrix { element, columns, .. } = base.ty.kind() else { return Operand::nothing(ty) };
        let row_type = self.cx.checker.intern(TypeKind::Vector(element, columns));
        let component = |&(row, column): &(u8, u8)| {
            let row = self.step(base.clone(), Step::Member(row.into()), row_type);
            self.step(row, Step::Member(column.into()), element)
        };
        let mut parts: Vec<_> = components.iter().map(component).collect();
        if parts.len() == 1 { parts.remove(0) } else { Operand::parts(ty, parts) }
    }

    fn update(&mut self, target: &'a Expr<'a>, value: &'a Expr<'a>, gives_old: bool) -> Operand<'a> {
        let mut write_backs = WriteBacks::new();
        let target = self.operand(target);
        let target = self.pin(&target, false, &mut write_backs);
        let old = if gives_old || target.is_copied_in() { self.freeze(target.clone()) } else { target.clone() };
        let outer = self.frame.current.replace(old.clone());
        let new = self.frozen(value);
        self.frame.current = outer;
        self.write(&target, &new);
        self.write_back(write_backs);
        if gives_old { old } else { new }
    }

    pub(super) fn address_of(&mut self, operand: &Operand<'a>, pointer: Ty<'a>) -> Value {
        let mut write_backs = WriteBacks::new();
        let pinned = self.pin(operand, true, &mut write_backs);
        let place = self.materialize(&pinned, true, &mut write_backs);
        if write_backs.iter().any(|(target, _)| self.is_writable(target)) {
            self.cx.unsupported("taking the address of something that is not in memory as it is");
        }
        let ty = self.cx.ty(pointer);
        match self.function[place].op {
            Op::Deref(source) if self.type_of(source) == ty => source,
            _ => self.ir().push(Op::AddressOf(place), ty),
        }
    }

    /// A generic's value, a literal or an enum case. Only a specialisation constant leaves anything for run time.
    fn integer(&mut self, value: Ty<'a>, ty: Ty<'a>) -> Operand<'a> {
        let lowered = match value.kind() {
            TypeKind::Pack(values) => {
                let types = element_types(ty).unwrap_or_default();
                let element = |(at, &value)| self.integer(value, types.get(at).copied().unwrap_or(ty));
                return Operand::parts(ty, values.iter().enumerate().map(element).collect());
            }
            _ => self.cx.ty(ty),
        };
        let scalar = self.cx.module.types.scalar_of(lowered).unwrap_or(Scalar::I64);
        let value = self.integer_value(value, scalar);
        Operand::new(ty, self.convert_value(value, lowered))
    }

    fn integer_value(&mut self, value: Ty<'a>, scalar: Scalar) -> Value {
        let computed = match value.kind() {
            TypeKind::Constant(constant) => {
                let global = self.global(constant);
                self.read(&global)
            }
            TypeKind::Operation(Operation::Binary(op, domain), &[left, right]) => {
                let [left, right] = [left, right].map(|side| self.integer_value(side, crate::types::scalar(domain)));
                self.ir().binary(super::operators::binary_op(op), left, right)
            }
            TypeKind::Operation(Operation::Convert(to), &[inner]) => {
                self.integer_value(inner, crate::types::scalar(to))
            }
            TypeKind::Operation(Operation::Select, &[condition, accept, reject]) => {
                let condition = self.integer_value(condition, Scalar::Bool);
                let [accept, reject] = [accept, reject].map(|side| self.integer_value(side, scalar));
                self.ir().select(condition, accept, reject)
            }
            TypeKind::Operation(operation @ (Operation::SizeOf | Operation::AlignOf), &[subject]) => {
                let ty = self.cx.checker.scalar(check::Scalar::Int);
                self.measure(operation, subject, None, ty)
            }
            _ => {
                let known = self.cx.integer(value).unwrap_or(0);
                self.ir().literal(Literal::from_i64(scalar, known))
            }
        };
        self.convert_value(computed, TypeId::scalar(scalar))
    }

    fn global(&mut self, global: DeclRef<'a>) -> Operand<'a> {
        let Some(global) = self.cx.checker.implementation(global) else {
            self.reject_static_requirement(global);
            return Operand::nothing(self.cx.global_type(global));
        };
        let ty = self.cx.global_type(global);
        let lowered = self.cx.ty(ty);
        let place = |b: &mut Self, id| {
            let ty = b.cx.module.globals[id].ty;
            b.ir().global(id, ty)
        };
        let value = match self.cx.global(global) {
            Storage::Variable(id) => place(self, id),
            Storage::Buffered(id) => {
                let buffer = place(self, id);
                let buffer = self.ir().load(buffer);
                self.ir().deref(buffer)
            }
            Storage::Folded(constant) => self.ir().constant(constant, lowered),
            Storage::Computed(function) => self.ir().call(function, Vec::new(), lowered),
            Storage::Guarded { variable, ready, initializer } => {
                let (variable, ready) = (place(self, variable), place(self, ready));
                let mut builder = self.ir();
                let is_ready = builder.load(ready);
                let is_first = builder.unary(UnaryOp::Not, is_ready);
                let initialize = |builder: &mut ir::Builder| {
                    let (initial, done) = (builder.call(initializer, Vec::new(), lowered), builder.bool(true));
                    builder.store(variable, initial);
                    builder.store(ready, done);
                };
                builder.if_else(is_first, initialize, |_| {});
                variable
            }
        };
        Operand::new(ty, value)
    }

    fn typed_parts(&mut self, expr: &Expr<'a>, parts: Vec<Operand<'a>>) -> Operand<'a> {
        let ty = self.instantiate(expr.ty);
        let types = element_types(ty).unwrap_or_default().iter().copied().map(Some).chain(std::iter::repeat(None));
        let convert = |(part, ty): (Operand<'a>, Option<Ty<'a>>)| part.clone().converted(ty.unwrap_or(part.ty));
        Operand::parts(ty, parts.into_iter().zip(types).map(convert).collect())
    }

    fn expand(&mut self, expr: &Expr<'a>, pattern: &'a Expr<'a>, pack: Ty<'a>, freezes: bool) -> Operand<'a> {
        let outer = self.frame.element.take();
        let count = element_types(self.instantiate(pack)).map_or(0, <[_]>::len);
        let element = |position| {
            self.frame.element = Some(position);
            self.evaluate(pattern, freezes)
        };
        let parts = (0..count).map(element).collect();
        self.frame.element = outer;
        self.typed_parts(expr, parts)
    }

    fn query_pack(&mut self, expr: &Expr<'a>, query: Operation, pack: &'a Expr<'a>) -> Operand<'a> {
        let pack = self.operand(pack);
        let elements = self.elements(&pack);
        let ends = match query {
            Operation::First | Operation::TrimFirst => elements.split_first(),
            _ => elements.split_last(),
        };
        match (query, ends) {
            (Operation::First | Operation::Last, Some((end, _))) => end.clone(),
            (Operation::First | Operation::Last, None) => {
                self.cx.error(30410, "this pack is empty, so it has no first or last element");
                self.nothing(expr)
            }
            (_, ends) => self.typed_parts(expr, ends.map_or(Vec::new(), |(_, rest)| rest.to_vec())),
        }
    }

    fn type_test(
        &mut self,
        expr: &Expr<'a>,
        value: Option<&'a Expr<'a>>,
        subject: Ty<'a>,
        target: Ty<'a>,
    ) -> Operand<'a> {
        let subject = match value.map(|value| self.operand(value)) {
            Some(value) if value.ty.is_interface() => self.open_anonymously(value).ty,
            _ => self.instantiate(subject),
        };
        let (target, ty) = (self.instantiate(target), self.instantiate(expr.ty));
        self.split_over(&[subject, target], &[], ty, &mut |b, _, ty| {
            let (subject, target) = (b.decided(subject), b.decided(target));
            let holds = b.is_a(subject, target);
            Operand::new(ty, b.ir().bool(holds))
        })
    }

    fn downcast(&mut self, expr: &Expr<'a>, value: &'a Expr<'a>) -> Operand<'a> {
        let mut value = self.frozen(value);
        if value.ty.is_interface() {
            value = self.open_anonymously(value);
        }
        let ty = self.instantiate(expr.ty);
        self.split(&[value], ty, &mut |b, operands, ty| match ty.kind() {
            TypeKind::Optional(target) if b.is_a(operands[0].ty, target) => b.some(&operands[0], ty),
            _ => Operand::nothing(ty),
        })
    }

    /// Stops derivatives at the operand, in a program that has any.
    pub(super) fn detach(&mut self, operand: Operand<'a>) -> Operand<'a> {
        if !self.cx.known.differentiates || matches!(operand.form, Form::Nothing) {
            return operand;
        }
        let mut value = self.read(&operand);
        if self.function.constant(value).is_some() {
            return Operand::new(operand.ty, value);
        }
        let is_fresh = self.function[self.block].last() == Some(&value) && self.function[value].name.is_none();
        if !is_fresh || !matches!(self.function[value].op, Op::Call { .. }) {
            // The value may have other users, whose derivatives must still flow.
            let ty = self.type_of(value);
            let copy = self.ir().variable("", ty, Some(value));
            self.function[copy].no_diff = true;
            value = self.ir().load(copy);
        }
        self.function[value].no_diff = true;
        Operand::new(operand.ty, value)
    }
}
