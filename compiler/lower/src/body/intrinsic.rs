//! Callees that are not lowered from a body: rows of the primitive table, target text, and the parts of the language
//! that the library declares as functions.

use slangpad_check::tree::{Expr, ExprKind};
use slangpad_check::{self as check, DeclRef, Operation, Ty};
use slangpad_ir::primitive::{Dialect, Kind};

use slangpad_ir::{BinaryOp, Constant, DataLayout, InlineText, Op, Primitive, Scalar, Type, TypeId, Value};
use slangpad_layout::{Memory, Rules};

use super::BodyLowerer;
use super::operand::{Operand, WriteBacks};
use crate::instances::Prototype;
use crate::types::element_types;

/// The hash that reflection lists beside each string, so that a host can find the string from it.
fn string_hash(text: &str) -> u32 {
    text.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(65599).wrapping_add(byte as i8 as u32))
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// `None` if the callee's body is to be used.
    pub(super) fn expand_builtin(
        &mut self,
        callee: DeclRef<'a>,
        prototype: &Prototype<'a>,
        operands: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        let decl = *self.cx.checker.decl(callee.id);
        if let Some(text) = self.cx.target_intrinsic(&decl)
            && (self.cx.options.dialect != Dialect::Interpreter || self.cx.checker.body(callee.id).is_none())
        {
            return Some(self.with_arguments(prototype, operands, &mut |b, arguments, ty| {
                b.target_text(text, arguments, Vec::new(), ty)
            }));
        }
        let name = decl.attribute_text("__primitive")?;
        let Some(primitive) = Primitive::from_name(name) else {
            let generics = callee.args.get(usize::from(decl.inherited)..).unwrap_or_default();
            return Some(self.language_feature(name, generics, operands, prototype.result));
        };
        let key = self.cx.result_type(operands.first().map_or(prototype.result, |first| first.ty));
        let types = &self.cx.module.types;
        let key = if let Type::Atomic(inner) = types[key] { inner } else { key };
        if primitive.is_available(self.cx.options.dialect, types.scalar_of(key)) {
            return Some(
                self.with_arguments(prototype, operands, &mut |b, arguments, ty| b.primitive(primitive, arguments, ty)),
            );
        }
        if self.cx.checker.body(callee.id).is_some() {
            return None;
        }
        let (name, key) = (self.cx.member_name(callee.id), self.cx.module.types.spell(key));
        self.cx.error(36107, format!("this target has no `{name}` for `{key}`"));
        Some(Operand::nothing(prototype.result))
    }

    fn with_arguments(
        &mut self,
        prototype: &Prototype<'a>,
        operands: &[Operand<'a>],
        emit: &mut dyn FnMut(&mut Self, Vec<Value>, TypeId) -> Value,
    ) -> Operand<'a> {
        let passed: Vec<_> =
            operands.iter().cloned().zip(prototype.inputs.iter().map(|input| self.cx.direction(input))).collect();
        let mut write_backs = WriteBacks::new();
        let (arguments, ty) = (self.pass(&passed, &mut write_backs), self.cx.result_type(prototype.result));
        let value = emit(self, arguments, ty);
        self.write_back(write_backs);
        self.result(prototype.result, value)
    }

    fn primitive(&mut self, primitive: Primitive, arguments: Vec<Value>, ty: TypeId) -> Value {
        if let (Kind::Maths, &Type::Scalar(result)) = (primitive.kind(), &self.cx.module.types[ty])
            && let Some(literals) =
                arguments.iter().map(|&argument| self.function.literal(argument)).collect::<Option<Vec<_>>>()
            && let Some(folded) = primitive.evaluator().apply(&literals, result)
        {
            return self.ir().literal(folded);
        }
        self.check_primitive(primitive, &arguments);
        self.ir().primitive(primitive, arguments, ty)
    }

    fn target_text(&mut self, text: &str, arguments: Vec<Value>, types: Vec<TypeId>, ty: TypeId) -> Value {
        if self.cx.options.dialect == Dialect::Interpreter {
            self.cx.unsupported("running target text, such as `__intrinsic_asm`, on the CPU");
        }
        self.ir().push(Op::Inline(Box::new(InlineText { text: text.into(), arguments, types })), ty)
    }

    /// `__intrinsic_asm`, which is the whole result of its function.
    pub(super) fn intrinsic_asm(&mut self, text: &str, args: &'a [&'a Expr<'a>]) {
        let Some(result) = self.frame.exit.result else { return };
        let arguments = self.frame.inputs.clone().iter().map(|input| self.settle(input)).collect();
        let mut types = Vec::with_capacity(args.len());
        for arg in args {
            let ty = self.instantiate(arg.ty);
            types.push(self.cx.result_type(ty));
        }
        let ty = self.cx.result_type(result);
        let value = self.target_text(text, arguments, types, ty);
        let value = self.result(result, value);
        self.return_operand(Some(value));
    }

    fn language_feature(
        &mut self,
        name: &str,
        generics: &[Ty<'a>],
        operands: &[Operand<'a>],
        result: Ty<'a>,
    ) -> Operand<'a> {
        let ty = self.cx.result_type(result);
        let value = match (name, operands, generics) {
            ("element", [buffer, index], _) => {
                let mut buffer = self.settle(buffer);
                let is_output = matches!(self.function[buffer].op, Op::Parameter(_))
                    && matches!(self.cx.module.types[self.type_of(buffer)], Type::Opaque(_));
                if !is_output {
                    buffer = self.ir().read(buffer);
                }
                let index = self.read(index);
                self.ir().element(buffer, index)
            }
            ("deref", [handle], _) => {
                let handle = self.read(handle);
                self.ir().deref(handle)
            }
            ("address_of", [place], _) => self.address_of(place, result),
            ("convert" | "truncate", [value], _) => self.read_as(value, result),
            ("detach", [value], _) => return self.detach(value.clone()),
            ("bit_cast" | "reinterpret", [value], _) => self.cast_bytes(value, result, name == "bit_cast"),
            ("select", [condition, accept, reject], _) => self.select(condition, accept, reject, result),
            ("and" | "or", [left, right], _) => {
                let (left, right) = (self.read(left), self.read(right));
                self.ir().binary(if name == "and" { BinaryOp::And } else { BinaryOp::Or }, left, right)
            }
            ("zero", [], _) => return Operand::nothing(result),
            ("aggregate", _, _) if element_types(result).is_some() => return Operand::parts(result, operands.to_vec()),
            ("aggregate", _, _) => self.aggregate(operands, result),
            ("size_of" | "align_of", [], [subject, ..]) => {
                let operation = if name == "size_of" { Operation::SizeOf } else { Operation::AlignOf };
                self.footprint(operation, *subject, self.cx.handle_rules().unwrap_or(Rules::Natural), result)
            }
            ("array_length", [array], _) => {
                let array = self.cx.ty(array.narrowed().unwrap_or(array).ty);
                let len = self.cx.module.types.member_count(array).unwrap_or_else(|| {
                    self.cx.error(56002, "this array has no size that is known when compiling");
                    0
                });
                self.ir().number(ty, len.into())
            }
            ("workgroup_size", [], _) => {
                let extents = [0, 1, 2].map(|axis| self.group_extent(axis));
                self.assemble_numbers(&extents, ty)
            }
            ("create_dynamic_object", [id, data], _) => {
                let (id, data) = (self.read(id), self.read(data));
                self.create_dynamic_object(id, data, result)
            }
            ("byte_load", [buffer, offset], _) => {
                let (buffer, offset) = (self.read(buffer), self.read(offset));
                self.reject_interface_bytes(result);
                self.load_bytes(buffer, offset, ty)
            }
            ("byte_store", [buffer, offset, value], _) => {
                self.reject_interface_bytes(value.ty);
                let [buffer, offset, value] = [buffer, offset, value].map(|operand| self.read(operand));
                self.store_bytes(buffer, offset, value);
                return Operand::nothing(result);
            }
            ("same_type", [], [first, second]) => self.ir().bool(first == second),
            (_, [], [subject]) => return self.classify(name, *subject, result),
            _ => return self.string_feature(name, operands, result),
        };
        Operand::new(result, value)
    }

    /// `__offsetOf(whole, whole.a.b)`, which evaluates neither argument.
    pub(super) fn offset_of(&mut self, mut part: &'a Expr<'a>, result: Ty<'a>) -> Operand<'a> {
        let (mut memory, mut offset) = (Memory::new(self.cx.handle_rules().unwrap_or(Rules::Natural)), 0);
        while let ExprKind::Field { base, field } = part.kind {
            let owner = self.instantiate(base.ty);
            let (owner, name) = (self.cx.ty(owner), self.cx.checker.decl(field.id).name.as_str());
            let types = &self.cx.module.types;
            if let Some(index) = types.fields(owner).iter().position(|field| field.name == name) {
                offset += memory.of(types, owner).offsets[index];
            }
            part = base;
        }
        let ty = self.cx.ty(result);
        Operand::new(result, self.ir().number(ty, offset.into()))
    }

    fn reject_interface_bytes(&mut self, ty: Ty<'a>) {
        if ty.is_interface() {
            self.cx.error(33180, "a byte-address buffer cannot load or store an interface value by itself");
        }
        self.cx.expose(ty);
    }

    fn classify(&mut self, question: &str, subject: Ty<'a>, result: Ty<'a>) -> Operand<'a> {
        let subject = self.cx.ty(subject);
        let scalar = self.cx.module.types.scalar_of(subject);
        let answer = match question {
            "is_float" => scalar.is_some_and(Scalar::is_float),
            "is_signed" => scalar.is_some_and(Scalar::is_signed),
            "is_unsigned" => scalar.is_some_and(Scalar::is_unsigned),
            "is_bool" => scalar == Some(Scalar::Bool),
            "is_vector" => matches!(self.cx.module.types[subject], Type::Vector { .. }),
            _ => return self.string_feature(question, &[], result),
        };
        Operand::new(result, self.ir().bool(answer))
    }

    /// The features whose last operand is a string that is known when compiling.
    fn string_feature(&mut self, name: &str, operands: &[Operand<'a>], result: Ty<'a>) -> Operand<'a> {
        let last = operands.last().map(|last| self.read(last));
        let Some(Constant::String(text)) = last.and_then(|last| self.function.constant(last)).cloned() else {
            match last.filter(|&last| self.type_of(last) == TypeId::STRING) {
                Some(_) => self.cx.error(41023, "this string must be a literal"),
                None => self.cx.unsupported(&format!("the primitive `{name}` with these operands")),
            }
            return Operand::nothing(result);
        };
        let module = &mut self.cx.module;
        let (list, number) = match name {
            "string_hash" => (Some(&mut module.hashed_strings), string_hash(&text)),
            "string_length" => (None, text.len() as u32),
            "require_prelude" => (Some(&mut module.preludes), 0),
            "require_extension" => (Some(&mut module.extensions), 0),
            _ => {
                self.static_assert(&operands[0], &text);
                (None, 0)
            }
        };
        if let Some(list) = list.filter(|list| !list.contains(&text)) {
            list.push(text);
        }
        let (number, uint) = (self.ir().u32(number), self.cx.checker.scalar(check::Scalar::Uint));
        Operand::new(uint, number).converted(result)
    }

    fn cast_bytes(&mut self, operand: &Operand<'a>, result: Ty<'a>, sizes_must_match: bool) -> Value {
        if sizes_must_match && result.is_interface() {
            self.cx.error(41204, "`bit_cast` cannot make an interface value; use `createDynamicObject`");
        }
        self.cx.expose(operand.ty);
        self.cx.expose(result);
        let (value, to) = (self.read(operand), self.cx.ty(result));
        let sizes = [self.type_of(value), to].map(|ty| self.natural_size(ty));
        if sizes_must_match && sizes[0] != sizes[1] && !result.is_interface() {
            self.cx.error(
                41202,
                format!("`bit_cast` needs types of one size, and these take {} and {} bytes", sizes[0], sizes[1]),
            );
        }
        self.reinterpret(value, to)
    }

    /// `sizeof` or `alignof`.
    pub(super) fn measure(
        &mut self,
        operation: Operation,
        subject: Ty<'a>,
        rules: Option<Ty<'a>>,
        result: Ty<'a>,
    ) -> Value {
        if let Some((size, align)) = self.cx.checker.natural_measure(subject).filter(|_| rules.is_none()) {
            let result = self.cx.ty(result);
            return self.ir().number(result, if operation == Operation::SizeOf { size } else { align } as f64);
        }
        let lowered = self.cx.result_type(subject);
        let rules = match self.cx.data_layout(rules) {
            DataLayout::Std140 => Rules::Std140,
            DataLayout::Std430 => Rules::Std430,
            DataLayout::C => Rules::C,
            DataLayout::Scalar => Rules::Natural,
            DataLayout::Default => self
                .cx
                .handle_rules()
                .filter(|_| self.cx.module.types.contains_resource(lowered))
                .unwrap_or(Rules::Natural),
        };
        self.footprint(operation, subject, rules, result)
    }

    fn footprint(&mut self, operation: Operation, subject: Ty<'a>, rules: Rules, result: Ty<'a>) -> Value {
        self.cx.expose(subject);
        let (subject, result) = (self.cx.result_type(subject), self.cx.ty(result));
        let footprint = Memory::new(rules).of(&self.cx.module.types, subject).clone();
        self.ir().number(result, if operation == Operation::SizeOf { footprint.size } else { footprint.align }.into())
    }

    /// One axis of `[numthreads]`, where a specialisation constant stands as its name.
    fn group_extent(&mut self, axis: usize) -> Value {
        let Some(entry_point) = self.cx.entry_point(self.context).cloned() else { return self.ir().u32(1) };
        let given = self.cx.module.functions[entry_point.function].decorations.attribute("numthreads");
        let name = given.and_then(|given| given.string(axis));
        let constant = self.cx.module.globals.iter().find(|(_, global)| Some(&*global.name) == name);
        let Some((id, ty)) = constant.map(|(id, global)| (id, global.ty)) else {
            return self.ir().u32(entry_point.thread_group_size[axis]);
        };
        let mut b = self.ir();
        let place = b.global(id, ty);
        let extent = b.load(place);
        b.convert(extent, TypeId::U32)
    }
}
