//! Calls: evaluates the arguments, finds the implementation, and passes each argument as its parameter requires.

use slangpad_check::tree::{Derivative, Expr, ExprKind};
use slangpad_check::{self as check, AccessorKind, DeclRef, Ty, TypeKind};
use slangpad_ir::simplify::fold;
use slangpad_ir::{Direction, FunctionId, TypeId, Value};

use super::BodyLowerer;
use super::operand::{Form, Operand, WriteBacks};
use crate::instances::{Input, Instance, Knowledge, Prototype};

fn may_write(expr: &Expr) -> bool {
    let mut found = matches!(expr.kind, ExprKind::Call { .. } | ExprKind::Assign { .. } | ExprKind::Update { .. });
    expr.for_each_operand(|operand| found = found || may_write(operand));
    found
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    pub(super) fn call(
        &mut self,
        expr: &Expr<'a>,
        callee: DeclRef<'a>,
        derivatives: &'a [Derivative],
        this: Option<&'a Expr<'a>>,
        args: &'a [&'a Expr<'a>],
    ) -> Operand<'a> {
        if let [_, part] = args
            && self.cx.checker.decl(callee.id).attribute_text("__primitive") == Some("offset_of")
        {
            return self.offset_of(part, expr.ty);
        }
        let signature = self.cx.signature(callee.id, derivatives);
        let mut operands = Vec::with_capacity(args.len() + 1);
        match (this, signature.this) {
            (Some(this), Some((_, direction))) => operands.push(self.argument(this, direction)),
            // A static member named through a value, which may open that value.
            (Some(this), None) => self.effect(this),
            (None, _) => {}
        }
        let mut write_backs = WriteBacks::new();
        for (index, (&arg, parameter)) in args.iter().zip(signature.params).enumerate() {
            let is_shared = self.cx.checker.decl(parameter.decl).has_keyword("groupshared");
            let mut operand = self.argument(arg, if is_shared { check::Direction::Ref } else { parameter.direction });
            if parameter.direction == check::Direction::InOut
                && signature.throws.is_none()
                && operand.is_copied_in()
                && args[index + 1..].iter().any(|later| may_write(later))
            {
                operand = Operand::new(operand.ty, self.materialize(&operand, true, &mut write_backs));
            }
            operands.push(operand);
        }
        let operands = self.flatten(operands);
        let (callee, ty) = (self.instantiate_ref(callee), self.instantiate(expr.ty));
        let mut result = self.invoke(callee, derivatives, operands, ty);
        if !write_backs.is_empty() {
            result = self.freeze(result);
            self.write_back(write_backs);
        }
        result
    }

    fn argument(&mut self, expr: &'a Expr<'a>, direction: check::Direction) -> Operand<'a> {
        let ty = self.substitute(expr.ty);
        let is_copied = direction == check::Direction::In && (ty.has_opened() || !self.cx.has_identity(ty));
        self.evaluate(expr, is_copied)
    }

    pub(super) fn storage(
        &mut self,
        expr: &Expr<'a>,
        decl: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        args: &'a [&'a Expr<'a>],
    ) -> Operand<'a> {
        let mut operands: Vec<_> = this.map(|this| self.operand(this)).into_iter().collect();
        operands.extend(args.iter().map(|arg| self.frozen(arg)));
        let mut operands = self.flatten(operands);
        let (decl, ty) = (self.instantiate_ref(decl), self.instantiate(expr.ty));
        if this.is_some() && self.cx.checker.decl(decl.id).has_keyword("static") {
            operands.remove(0);
        }
        Operand { ty, form: Form::Accessed(decl, operands.into()) }
    }

    /// Calls the first of the `kinds` of accessor that a property or a subscript has.
    pub(super) fn access(
        &mut self,
        storage: DeclRef<'a>,
        kinds: &[AccessorKind],
        operands: Vec<Operand<'a>>,
        ty: Ty<'a>,
    ) -> Operand<'a> {
        let Some(accessor) = kinds.iter().find_map(|&kind| self.cx.checker.accessor(storage, kind)) else {
            let name = self.cx.member_name(storage.id);
            self.cx.error(40017, format!("`{name}` lacks the accessor that this use of it needs"));
            return Operand::nothing(ty);
        };
        self.invoke(accessor, &[], operands, ty)
    }

    /// The place that a `ref` accessor gives. It may lie within a temporary copy of `this`, to be written back.
    pub(super) fn reference(
        &mut self,
        storage: DeclRef<'a>,
        operands: &[Operand<'a>],
        ty: Ty<'a>,
        write_backs: &mut WriteBacks<'a>,
    ) -> Operand<'a> {
        let mut operands = operands.to_vec();
        let accessor = self.cx.checker.accessor(storage, AccessorKind::Ref);
        let this = accessor.and_then(|accessor| self.cx.checker.signature(accessor.id).this);
        if let (Some(this), Some(_)) = (operands.first_mut(), this.filter(|_| !self.cx.checker.is_library(storage.id)))
        {
            *this = Operand::new(this.ty, self.materialize(this, true, write_backs));
        }
        self.access(storage, &[AccessorKind::Ref], operands, ty)
    }

    pub(super) fn write_by_reference(&mut self, storage: DeclRef<'a>, operands: &[Operand<'a>], value: &Operand<'a>) {
        let operands: Vec<_> = operands.iter().chain([value]).cloned().collect();
        let void = self.void().ty;
        self.split_over(storage.args, &operands, void, &mut |b, operands, void| {
            if let Some((value, operands)) = operands.split_last() {
                let (storage, mut write_backs) = (b.decided_ref(storage), WriteBacks::new());
                let place = b.reference(storage, operands, value.ty, &mut write_backs);
                b.write(&place, value);
                b.write_back(write_backs);
            }
            Operand::nothing(void)
        });
    }

    /// What a pointer or a constant buffer refers to, or the resource that a descriptor handle stands for.
    pub(super) fn dereference(&mut self, pointer: &Operand<'a>, ty: Ty<'a>) -> Operand<'a> {
        let kind = |named: &DeclRef| self.cx.checker.decl(named.id).attribute_text("__builtin_type");
        if let Some(handle) = pointer.ty.as_named().filter(|named| kind(named) == Some("descriptor_handle"))
            && let Some(id) = self.cx.checker.library_decl("getDescriptorFromHandle")
        {
            return self.invoke(DeclRef { id, args: handle.args }, &[], vec![pointer.clone()], ty);
        }
        let pointer = self.read(pointer);
        Operand::new(ty, self.ir().deref(pointer))
    }

    /// `operands` has one for each of the callee's inputs.
    fn invoke(
        &mut self,
        callee: DeclRef<'a>,
        derivatives: &'a [Derivative],
        operands: Vec<Operand<'a>>,
        ty: Ty<'a>,
    ) -> Operand<'a> {
        self.split_over(callee.args, &operands, ty, &mut |b, operands, ty| {
            let callee = b.decided_ref(callee);
            match b.cx.checker.implementation(callee) {
                Some(witness) if witness.id != callee.id && b.is_differentiable && derivatives.is_empty() => {
                    b.invoke_as_declared(callee, witness, operands).converted(ty)
                }
                Some(callee) => b.invoke_implementation(callee, derivatives, operands).converted(ty),
                None => b.invoke_on_interface(callee, derivatives, operands, ty),
            }
        })
    }

    /// A call through one of the user's interfaces carries only the derivatives that the requirement has room for.
    fn invoke_as_declared(
        &mut self,
        requirement: DeclRef<'a>,
        witness: DeclRef<'a>,
        operands: &[Operand<'a>],
    ) -> Operand<'a> {
        let signature = *self.cx.checker.signature(requirement.id);
        let is_users = !self.cx.checker.is_library(requirement.id);
        let mut is_opaque =
            |ty: Ty<'a>| is_users && ty.is_abstract() && !ty.is_pack() && self.cx.checker.differential(ty).is_none();
        let declared = signature
            .this
            .into_iter()
            .chain(signature.params.iter().map(|parameter| (parameter.ty, parameter.direction)));
        let declared = declared.take_while(|(ty, _)| !ty.is_pack());
        let stops: Vec<_> =
            declared.map(|(ty, direction)| direction == check::Direction::In && is_opaque(ty)).collect();
        let stops_result = is_opaque(signature.result);
        let mut operands = operands.to_vec();
        for (operand, _) in operands.iter_mut().zip(stops).filter(|&(_, stops)| stops) {
            if !self.cx.has_identity(operand.ty) && self.cx.checker.differential(operand.ty).is_some() {
                *operand = self.detach(operand.clone());
            }
        }
        let result = self.invoke_implementation(witness, &[], &operands);
        if stops_result && self.cx.checker.differential(result.ty).is_some() { self.detach(result) } else { result }
    }

    /// A requirement whose `This` is an interface, as when that is a generic argument: `this` says what to call.
    fn invoke_on_interface(
        &mut self,
        callee: DeclRef<'a>,
        derivatives: &'a [Derivative],
        operands: &[Operand<'a>],
        ty: Ty<'a>,
    ) -> Operand<'a> {
        let interface = self.cx.checker.requirement_this(callee);
        let has_this = self.cx.checker.signature(callee.id).this.is_some();
        let Some(this) =
            operands.first().filter(|this| has_this && Some(this.ty) == interface && this.ty.is_interface())
        else {
            self.reject_static_requirement(callee);
            return Operand::nothing(ty);
        };
        let mut operands = operands.to_vec();
        operands[0] = self.open_anonymously(this.clone());
        let mut args = callee.args.to_vec();
        if let Some(position) = args.iter().position(|&arg| arg == this.ty) {
            args[position] = operands[0].ty;
        }
        let callee = DeclRef { id: callee.id, args: self.cx.checker.list(&args) };
        self.invoke(callee, derivatives, operands, ty)
    }

    pub(super) fn reject_static_requirement(&mut self, requirement: DeclRef<'a>) {
        let name = self.cx.checker.decl(requirement.id).name;
        self.cx.error(33180, format!("`{name}` needs a concrete type, but a generic argument here is an interface"));
    }

    fn invoke_implementation(
        &mut self,
        callee: DeclRef<'a>,
        derivatives: &'a [Derivative],
        operands: &[Operand<'a>],
    ) -> Operand<'a> {
        let prototype = self.cx.prototype(callee, derivatives);
        let inputs = operands.iter().zip(&prototype.inputs);
        let operands: Vec<_> = inputs.map(|(operand, input)| self.view(operand.clone(), input.ty)).collect();
        self.check_call(callee, &prototype, &operands);
        let is_opaque = !derivatives.is_empty() || self.is_differentiable && self.keeps_call(callee);
        if !is_opaque {
            if let Some(result) = self.expand_builtin(callee, &prototype, &operands) {
                return result;
            }
            if self.should_inline(callee, &prototype) {
                return self.inline_call(callee, &prototype, &operands);
            }
        }
        let mut knowledge = Vec::new();
        if derivatives.is_empty() && !self.cx.has_custom_derivative(callee) {
            knowledge
                .extend(operands.iter().zip(&prototype.inputs).map(|(operand, input)| self.knowledge(operand, input)));
        } else if derivatives.is_empty() && self.cx.is_undefined(callee.id) {
            self.cx.reject_undefined(callee.id);
        }
        if knowledge.iter().all(|known| *known == Knowledge::Nothing) {
            knowledge.clear();
        }
        let instance = Instance { derivatives, knowledge, context: self.context, ..Instance::new(callee) };
        let mut passed = Vec::with_capacity(operands.len());
        for (index, (operand, input)) in operands.iter().zip(&prototype.inputs).enumerate() {
            let direction = self.cx.direction(input);
            match instance.knowledge(index) {
                Knowledge::Nothing => passed.push((operand.clone(), direction)),
                Knowledge::Type(_) => passed.extend(operand.narrowed().map(|inner| (inner.clone(), direction))),
                Knowledge::Constant(..) => {}
            }
        }
        let function = self.cx.instance(instance);
        self.call_function(function, &prototype, &passed)
    }

    fn call_function(
        &mut self,
        function: FunctionId,
        prototype: &Prototype<'a>,
        passed: &[(Operand<'a>, Direction)],
    ) -> Operand<'a> {
        let mut write_backs = WriteBacks::new();
        let mut arguments = self.pass(passed, &mut write_backs);
        let error = prototype.throws.map(|ty| {
            let (threw, error) = (self.ir().variable("threw", TypeId::BOOL, None), self.variable("error", ty, None));
            arguments.extend([threw].into_iter().chain(error.as_ir()));
            (threw, error)
        });
        let result = self.cx.result_type(prototype.result);
        let value = self.ir().call(function, arguments, result);
        self.write_back(write_backs);
        if let Some((threw, error)) = error {
            let threw = self.ir().load(threw);
            let mut rethrow = |b: &mut Self| {
                let error = b.freeze(error.clone());
                b.throw(error);
            };
            self.branch(threw, &mut rethrow, &mut |_| {});
        }
        self.result(prototype.result, value)
    }

    pub(super) fn result(&mut self, ty: Ty<'a>, value: Value) -> Operand<'a> {
        if ty.is_void() { Operand::nothing(ty) } else { Operand::new(ty, value) }
    }

    /// What about an argument is worth a separate instance of the callee.
    fn knowledge(&mut self, operand: &Operand<'a>, input: &Input<'a>) -> Knowledge<'a> {
        let narrowed = operand.narrowed().filter(|_| !input.direction.writes() || !input.ty.is_interface());
        let concrete = narrowed.unwrap_or(operand);
        let must_be_known = matches!(concrete.ty.kind(), TypeKind::String)
            || input.decl.is_some_and(|decl| self.cx.checker.decl(decl).has_keyword("constexpr"));
        let value = concrete.as_ir().filter(|_| must_be_known);
        match value.and_then(|value| fold(&self.cx.module.types, &self.function, value)) {
            Some(constant) => Knowledge::Constant(concrete.ty, constant),
            None => narrowed.map_or(Knowledge::Nothing, |inner| Knowledge::Type(inner.ty)),
        }
    }

    /// Values for the `in` arguments and places for the rest.
    pub(super) fn pass(&mut self, passed: &[(Operand<'a>, Direction)], write_backs: &mut WriteBacks<'a>) -> Vec<Value> {
        let mut arguments = Vec::with_capacity(passed.len());
        let mut copied: Vec<(usize, WriteBacks<'a>)> = Vec::new();
        for (index, (operand, direction)) in passed.iter().enumerate() {
            if *direction == Direction::In {
                arguments.push(self.read(operand));
                continue;
            }
            let mut own = WriteBacks::new();
            let pinned = self.pin(operand, *direction == Direction::Ref, &mut own);
            arguments.push(self.materialize(&pinned, *direction != Direction::Out, &mut own));
            copied.push((index, own));
        }
        // Passing the address of two places that overlap would not be the copying in and out that Slang promises.
        let places = arguments.clone();
        let overlaps = |b: &Self, index| {
            copied.iter().any(|&(other, _)| other != index && b.function.may_overlap(places[index], places[other]))
        };
        let overlapping: Vec<_> = copied.iter().map(|&(index, _)| overlaps(self, index)).collect();
        for ((index, mut own), overlaps) in copied.into_iter().zip(overlapping).rev() {
            let (operand, direction) = &passed[index];
            if overlaps && *direction != Direction::Ref {
                arguments[index] =
                    self.stand_in(Operand::new(operand.ty, places[index]), *direction != Direction::Out, &mut own);
            }
            write_backs.append(&mut own);
        }
        arguments
    }
}
