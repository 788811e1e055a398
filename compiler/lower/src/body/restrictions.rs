//! Rules of the language that can be checked only once generics are instantiated and constants are folded.

use slangpad_check::{DeclRef, Direction, Ty, TypeKind};
use slangpad_ir::primitive::{Dialect, Kind, TextureOp};
use slangpad_ir::simplify::fold;
use slangpad_ir::{Constant, GlobalKind, Op, Primitive, Type, TypeId, Value};
use slangpad_source::Diagnostic;

use super::BodyLowerer;
use super::operand::{Form, Operand};
use crate::instances::Prototype;

impl<'a> BodyLowerer<'_, '_, 'a> {
    pub(super) fn check_call(&mut self, callee: DeclRef<'a>, prototype: &Prototype<'a>, operands: &[Operand<'a>]) {
        if !self.frame.is_users {
            return;
        }
        let decl = *self.cx.checker.decl(callee.id);
        let is_library = self.cx.checker.is_library(callee.id);
        for (operand, input) in operands.iter().zip(&prototype.inputs) {
            let Some(parameter) = input.decl.map(|id| *self.cx.checker.decl(id)) else { continue };
            if parameter.has_keyword("constexpr") && operand.as_ir().is_some_and(|value| self.varies(value)) {
                let message = format!("the `{}` of `{}` must be known when compiling", parameter.name, decl.name);
                self.cx.error(if is_library { 40012 } else { 40013 }, message);
            }
            if !is_library
                && matches!(input.direction, Direction::Ref | Direction::ConstRef)
                && self.cx.holds_dynamic_value(input.ty)
            {
                let message =
                    format!("`{}` holds an interface value, so it cannot be passed by reference", parameter.name);
                self.cx.report(Diagnostic::error(52010, parameter.span, message).help("use `in` or `inout`"));
            }
        }
        let own = callee.args.get(usize::from(decl.inherited)..).unwrap_or_default();
        if let Some(&interface) =
            own.iter().find(|&&arg| !is_library && arg.is_interface() && self.cx.cases(arg).len() > 1)
        {
            let interface = self.cx.checker.type_name(interface);
            let message =
                format!("`{}` needs a concrete generic argument, and `{interface}` is an interface", decl.name);
            let help = format!("declare the parameter as a plain `{interface}`");
            self.cx.report(Diagnostic::error(33180, self.cx.site, message).help(help));
        }
    }

    /// Whether a value surely depends on what the program is given.
    fn varies(&self, value: Value) -> bool {
        let mut pending = vec![value];
        let mut seen = Vec::new();
        while let Some(value) = pending.pop() {
            match self.function[value].op {
                Op::Global(global) if self.cx.module.globals[global].initial.is_some() => {}
                Op::Global(_) => return true,
                _ if seen.contains(&value) => {}
                ref op => op.for_each_operand(|operand| pending.push(operand)),
            }
            seen.push(value);
        }
        false
    }

    /// These targets have no variables that hold resources, and so no resource that is absent.
    pub(super) fn check_none(&mut self, ty: Ty<'a>) {
        if let TypeKind::Optional(held) = ty.kind()
            && self.frame.is_users
            && matches!(self.cx.options.dialect, Dialect::Glsl | Dialect::Wgsl)
        {
            let lowered = self.cx.ty(held);
            let types = &self.cx.module.types;
            if types.contains(lowered, &|part| types.is_resource(part)) {
                self.cx.error(
                    56004,
                    format!(
                        "this target has no `none` for `{}`, which holds a resource",
                        self.cx.checker.type_name(held)
                    ),
                );
            }
        }
    }

    /// `[ForceUnroll]` promises a loop that ends after a number of rounds that is known when compiling.
    pub(super) fn check_unrollable(&mut self, condition: Value) {
        if self.frame.is_users
            && matches!(self.function[condition].op, Op::Binary(op, ..) if op.is_comparison())
            && self.varies(condition)
        {
            let error = Diagnostic::error(
                40020,
                self.span,
                "this loop cannot be unrolled, since its length depends on what the program is given",
            );
            self.cx.report(error.help("`[unroll]` is only a hint"));
        }
    }

    pub(super) fn check_unwrap(&mut self, optional: &Operand<'a>) {
        let constant = optional.as_ir().and_then(|value| self.function.constant(value));
        if self.frame.is_users && (matches!(optional.form, Form::Nothing) || constant.is_some_and(Constant::is_zero)) {
            self.cx.error(41027, "this optional is always `none`, so it has no `value`");
        }
    }

    pub(super) fn check_primitive(&mut self, primitive: Primitive, arguments: &[Value]) {
        let types = &self.cx.module.types;
        let is_string = |argument| self.function.ty(argument) == TypeId::STRING;
        if arguments.iter().any(|&argument| is_string(argument) && self.function.constant(argument).is_none()) {
            return self.cx.unsupported("a string that is chosen at run time");
        }
        let is_formatted = arguments.first().is_some_and(|&first| is_string(first));
        if is_formatted && arguments.iter().any(|&argument| types.as_struct(self.type_of(argument)).is_some()) {
            return self.cx.error(55211, "a struct cannot be formatted; pass its fields");
        }
        if let (Kind::Texture(op @ TextureOp::Sample { .. }), Some(&first)) = (primitive.kind(), arguments.first())
            && let Type::Texture(texture) = types[self.type_of(first)]
            && op
                .operands(texture.combined, arguments)
                .and_then(|named| named.offset)
                .is_some_and(|offset| self.varies(offset))
        {
            return self.cx.error(40012, "the offset of a sample must be known when compiling");
        }
        let is_private = |place| match self.function[self.function.root(place)].op {
            Op::Variable { .. } => true,
            Op::Global(global) => self.cx.module.globals[global].kind != GlobalKind::GroupShared,
            _ => false,
        };
        let is_on_cpu = matches!(self.cx.options.dialect, Dialect::Cpp | Dialect::Interpreter);
        if matches!(primitive.kind(), Kind::Atomic(_))
            && !is_on_cpu
            && arguments.first().is_some_and(|&place| is_private(place))
        {
            self.cx.error(41403, "an atomic operation needs `groupshared` memory or an element of a buffer");
        }
    }

    pub(super) fn static_assert(&mut self, condition: &Operand<'a>, message: &str) {
        let condition = self.read(condition);
        match fold(&self.cx.module.types, &self.function, condition) {
            Some(known) if known.is_zero() => self.cx.error(41400, format!("static assertion failed: {message}")),
            Some(_) => {}
            None => self.cx.error(41402, "the condition of a `static_assert` must be known when compiling"),
        }
    }
}
