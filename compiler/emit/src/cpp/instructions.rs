//! Where C++ differs from what the writer would print.

use slangpad_ir::primitive::{BufferOp, Effects, Kind, Need, TextureOp, WaveOp};
use slangpad_ir::{
    Access, BinaryOp, FunctionId, GlobalId, GlobalKind, Literal, Loop, Op, Primitive, Scalar, Type, TypeId, Types,
    Unroll, Value,
};
use slangpad_passes::effects::Memory;

use super::Cpp;
use super::declarations::is_borrowed;
use super::entry::is_one_dimensional;
use super::operations::Operation;
use super::types::Shape;
use crate::writer::{COMPONENTS, Dialect, Expr, Precedence, Writer, list};

impl Dialect for Cpp {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String {
        self.ty(w, ty)
    }

    fn literal(&mut self, w: &mut Writer, literal: Literal) -> Expr {
        self.number(w, literal)
    }

    fn construct(&mut self, w: &mut Writer, ty: TypeId, parts: &[Expr]) -> Expr {
        let (name, parts) = (self.ty(w, ty), list(parts));
        let wraps_array = matches!(w.module.types[ty], Type::Array { .. } | Type::Matrix { .. });
        let (open, close) = if wraps_array { ("{{", "}}") } else { ("{", "}") };
        Expr::atom([&name, open, &parts, close].concat())
    }

    fn splat(&mut self, w: &mut Writer, ty: TypeId, scalar: Expr) -> Expr {
        let Some(shape) = Shape::of(&w.module.types, ty) else { return w.unsupported("a splat of this type") };
        let is_word = scalar.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
        if shape.rows == 0 && (self.in_constant || (is_word && scalar.text.len() <= 8)) {
            return self.construct(w, ty, &vec![scalar; shape.len.into()]);
        }
        self.apply(w, Operation::Splat, &[(scalar, Shape::scalar(shape.scalar))], shape)
    }

    fn zero(&mut self, w: &mut Writer, ty: TypeId) -> Option<Expr> {
        let name = self.ty(w, ty);
        Some(if name.ends_with('*') {
            Expr::new(format!("({name})nullptr"), Precedence::Prefix)
        } else {
            Expr::atom(name + "{}")
        })
    }

    fn global(&mut self, w: &mut Writer, id: GlobalId) -> Expr {
        let global = &w.module.globals[id];
        match global.kind {
            GlobalKind::Input => self.system_value(w, global.ty, &global.decorations),
            _ => Expr::atom(w.global_name(id)),
        }
    }

    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr> {
        let (function, types) = (w.function(), &w.module.types);
        let (ty, shape) = (function.ty(value), |value| Shape::of(types, function.ty(value)));
        match function[value].op {
            Op::Unary(op, operand) => self.componentwise(w, Operation::Unary(op), &[operand], ty),
            Op::Binary(op, left, right)
                if shape(left).is_some_and(|shape| shape.is_scalar() && !is_native(op, shape)) =>
            {
                self.componentwise(w, Operation::Binary(op), &[left, right], ty)
            }
            Op::Select { condition, accept, reject } if function.ty(condition) != TypeId::BOOL => {
                self.componentwise(w, Operation::Select, &[condition, accept, reject], ty)
            }
            Op::Convert(operand) => self.componentwise(w, Operation::Convert, &[operand], ty).or_else(|| {
                let (name, operand) = (self.ty(w, ty), w.operand(self, operand));
                Some(Expr::new(format!("({name}){}", operand.at(Precedence::Prefix)), Precedence::Prefix))
            }),
            Op::Bitcast(operand) => self.componentwise(w, Operation::Bitcast, &[operand], ty).or_else(|| {
                Some(Expr::call("__builtin_bit_cast", &[Expr::atom(self.ty(w, ty)), w.operand(self, operand)]))
            }),
            Op::Index { base, index } if function.literal(index).is_none_or(|lane| lane.bits > 3) => {
                let vector = shape(base).filter(|shape| shape.rows == 0)?;
                Some(self.component(w, base, vector, index))
            }
            Op::Call { function, ref arguments } => Some(self.call(w, function, arguments)),
            Op::Load(place) => self.read_only_load(w, place),
            Op::Primitive { primitive, ref arguments } => self.primitive(w, primitive, arguments, ty),
            Op::Discard => Some(w.unsupported("`discard`")),
            _ => None,
        }
    }

    fn has_compound(&self, types: &Types, op: BinaryOp, ty: TypeId) -> bool {
        Shape::of(types, ty).is_some_and(|shape| {
            let product_overflows = op == BinaryOp::Multiply && shape.scalar == Scalar::U16;
            !shape.is_scalar() || !(product_overflows || (op == BinaryOp::Remainder && shape.scalar.is_float()))
        })
    }

    fn use_operator(&mut self, w: &mut Writer, op: BinaryOp, operands: [TypeId; 2], assigns: bool) {
        let [Some(left), Some(right)] = operands.map(|ty| Shape::of(&w.module.types, ty)) else { return };
        let mut result = if left.is_scalar() { right } else { left };
        if result.is_scalar() && !self.needs_helper(Operation::Binary(op), result.scalar) {
            return;
        }
        if op.is_comparison() {
            result.scalar = Scalar::Bool;
        }
        if assigns {
            self.compound_overload(w, op, [left, right]);
        } else {
            self.overload(w, Operation::Binary(op), &[left, right], result);
        }
    }

    fn need(&mut self, _: &mut Writer, need: Need) {
        match need {
            Need::Architecture(architecture) => self.need_architecture(architecture),
            Need::Header(header) if !self.needs.headers.contains(&header) => self.needs.headers.push(header),
            Need::Helper(helper) if self.signatures.insert(helper.name.into()) => self.helpers.verbatim(helper.text),
            _ => {}
        }
    }

    fn hint(&mut self, w: &mut Writer, statement: Value) -> Option<String> {
        match w.function()[statement].op {
            Op::Loop(Loop { unroll: Unroll::Hint(Some(factor @ 1..)), .. }) if self.cuda => {
                Some(format!("#pragma unroll {factor}"))
            }
            Op::Loop(Loop { unroll: Unroll::Hint(_) | Unroll::Force(_), .. }) if self.cuda => {
                Some("#pragma unroll".into())
            }
            _ => None,
        }
    }
}

/// Whether C++'s operator on scalars is the IR's, with a result of the same type.
fn is_native(op: BinaryOp, Shape { scalar, .. }: Shape) -> bool {
    op.is_comparison()
        || match scalar {
            Scalar::Bool => matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor),
            _ => scalar.bits() >= 32 && !(op == BinaryOp::Remainder && scalar.is_float()),
        }
}

impl Cpp {
    /// `None` unless every type is a scalar, a vector or a matrix.
    fn componentwise(&mut self, w: &mut Writer, operation: Operation, operands: &[Value], ty: TypeId) -> Option<Expr> {
        let (function, types) = (w.function(), &w.module.types);
        let shapes: Vec<_> =
            operands.iter().map(|&value| Shape::of(types, function.ty(value))).collect::<Option<_>>()?;
        let result = Shape::of(types, ty)?;
        let operands: Vec<_> = w.operands(self, operands).into_iter().zip(shapes).collect();
        Some(self.apply(w, operation, &operands, result))
    }

    /// An argument that is passed by reference is copied if the call might change what it was read from.
    fn call(&mut self, w: &mut Writer, callee: FunctionId, arguments: &[Value]) -> Expr {
        let (module, function) = (w.module, w.function());
        let places = arguments.iter().filter(|&&argument| function.is_place(argument));
        let written: Vec<_> = places.map(|&place| Memory::of(module, function, place)).collect();
        let writes = w.summary.function(callee) == Effects::Writes || !written.is_empty();
        let argument = |&argument: &Value| {
            let (ty, text) = (function.ty(argument), w.operand(self, argument));
            let source = &function[function.root(argument)];
            let may_change = match source.op {
                _ if function.is_place(argument) || !is_borrowed(&module.types, ty) || source.name.is_some() => false,
                Op::Load(place) => match Memory::of(module, function, place) {
                    Memory::ReadOnly => false,
                    local @ Memory::Local(_) if !self.has_pointers_to_locals => written.contains(&local),
                    _ => writes,
                },
                Op::Select { .. } | Op::Choose { .. } | Op::Inline(_) => writes,
                _ => false,
            };
            if may_change { Expr::call(&self.ty(w, ty), &[text]) } else { text }
        };
        let arguments: Vec<_> = arguments.iter().map(argument).collect();
        Expr::call(&self.callee(w, callee), &arguments)
    }

    /// A component chosen at run time. A value is picked by selects, which keep the vector in registers.
    fn component(&mut self, w: &mut Writer, base: Value, shape: Shape, index: Value) -> Expr {
        let (vector, index) = (w.operand(self, base), w.operand(self, index));
        if w.function().is_place(base) {
            return Expr::prefix("&", &w.member(&vector, "x")).index(&index);
        }
        let (name, _) = self.own_name(w, "component");
        let signature = format!("{} {name}({} v, int i)", self.scalar(w, shape.scalar), self.shape(w, shape));
        self.helper(w, signature, &mut |_, _| {
            let last = usize::from(shape.len) - 1;
            let tests: String = (0..last).map(|lane| format!("i == {lane} ? v.{} : ", COMPONENTS[lane])).collect();
            format!("return {tests}v.{};", COMPONENTS[last])
        });
        Expr::call(&name, &[vector, index])
    }

    fn primitive(&mut self, w: &mut Writer, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let (function, types) = (w.function(), &w.module.types);
        if primitive.is_elementwise() {
            let (operation, key) = (Operation::Primitive(primitive), w.key(arguments, ty)?);
            let is_plain = Shape::of(types, ty)?.is_scalar() && !self.needs_helper(operation, key);
            return if is_plain { None } else { self.componentwise(w, operation, arguments, ty) };
        }
        Some(match primitive.kind() {
            Kind::Spelled if primitive.name() == super::host::LAUNCH => self.configure_launch(w, arguments),
            Kind::Printf => {
                let promote = |&argument| {
                    let text = w.operand(self, argument);
                    match Shape::of(types, function.ty(argument)) {
                        Some(shape) if !shape.is_scalar() => w.unsupported("printing a vector or a matrix"),
                        Some(shape) if shape.scalar == Scalar::F16 => Expr::call("float", &[text]),
                        _ => text,
                    }
                };
                Expr::call("printf", &arguments.iter().map(promote).collect::<Vec<_>>())
            }
            Kind::Atomic(op) => {
                let (&place, values) = arguments.split_first()?;
                let (shape, place) = (Shape::of(types, function.ty(place))?, w.operand(self, place));
                self.atomic(w, op, (place, shape), values)
            }
            Kind::Buffer(BufferOp::AtomicBytes(op)) => {
                let [buffer, offset, values @ ..] = arguments else { return None };
                let place = self.bytes(w, *buffer, *offset, ty);
                self.atomic(w, op, (place, Shape::of(types, ty)?), values)
            }
            Kind::Buffer(op) => self.buffer(w, op, arguments, ty)?,
            Kind::Texture(op) if self.cuda => {
                let Type::Texture(texture) = types[function.ty(*arguments.first()?)] else { return None };
                let operands = op.operands(texture.combined, arguments)?;
                if matches!(op, TextureOp::Size | TextureOp::Levels) {
                    self.texture_query(w, op, texture, &operands, ty)?
                } else if texture.access == Access::Read {
                    self.texture(w, op, texture, &operands, ty)?
                } else {
                    self.surface(w, op, texture, &operands, ty)?
                }
            }
            Kind::Texture(_) => w.unsupported("using a texture"),
            Kind::Wave(WaveOp::ActiveMask) => Expr::atom("__activemask()"),
            Kind::Wave(WaveOp::LaneIndex) if self.cuda && is_one_dimensional(w) => {
                Expr::new("threadIdx.x % 32u", Precedence::Product)
            }
            Kind::Spelled => self.division(w, primitive, arguments, ty)?,
            Kind::Ray(op) => self.ray_operation(w, primitive, op, arguments)?,
            _ => return None,
        })
    }
}
