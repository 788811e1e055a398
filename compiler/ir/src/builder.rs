//! Appends instructions to a block, working out their types and folding scalar constants on the way.

use slangpad_source::Span;

use crate::{
    BinaryOp, BlockId, Constant, Function, FunctionId, GlobalId, Inst, Lanes, Literal, Loop, Op, Primitive, Scalar,
    Type, TypeId, Types, UnaryOp, Unroll, Value, evaluate,
};

pub struct Builder<'a> {
    pub types: &'a mut Types,
    pub function: &'a mut Function,
    /// Where the next instruction goes.
    pub block: BlockId,
    /// The source of the next instruction.
    pub span: Span,
}

impl<'a> Builder<'a> {
    /// A builder at the end of the function's body.
    pub fn new(types: &'a mut Types, function: &'a mut Function) -> Self {
        Self { types, block: function.body, span: function.span, function }
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// Adds any instruction as it is. A floating one goes in no block.
    pub fn push(&mut self, op: Op, ty: TypeId) -> Value {
        let floating = op.is_floating();
        let value = self.function.insts.push(Inst::new(op, ty, self.span));
        if !floating {
            self.function[self.block].push(value);
        }
        value
    }

    /// Adds an instruction that has no result.
    pub fn statement(&mut self, op: Op) -> Value {
        self.push(op, TypeId::VOID)
    }

    pub fn constant(&mut self, constant: Constant, ty: TypeId) -> Value {
        self.push(Op::Constant(constant), ty)
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        self.constant(Constant::Scalar(literal), TypeId::scalar(literal.scalar))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.literal(Literal::bool(value))
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.literal(Literal::from_i64(Scalar::I32, value.into()))
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.literal(Literal::from_bits(Scalar::U32, value.into()))
    }

    /// `value` in every component of a scalar, a vector or a matrix.
    pub fn number(&mut self, ty: TypeId, value: f64) -> Value {
        let scalar = self.types.scalar_of(ty).unwrap_or(Scalar::I32);
        let literal = self.literal(Literal::from_f64(scalar, value));
        self.splat(literal, ty)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.constant(Constant::zero(self.types, ty), ty)
    }

    pub fn parameter(&mut self, index: u32) -> Value {
        self.push(Op::Parameter(index), self.function.parameters[index as usize].ty)
    }

    pub fn global(&mut self, global: GlobalId, ty: TypeId) -> Value {
        self.push(Op::Global(global), ty)
    }

    pub fn variable(&mut self, name: &str, ty: TypeId, initial: Option<Value>) -> Value {
        let variable = self.push(Op::Variable { initial }, ty);
        self.function[variable].name = (!name.is_empty()).then(|| name.into());
        variable
    }

    pub fn load(&mut self, place: Value) -> Value {
        self.push(Op::Load(place), self.ty(place))
    }

    /// Loads a place, and leaves a value as it is.
    pub fn read(&mut self, operand: Value) -> Value {
        if self.function.is_place(operand) { self.load(operand) } else { operand }
    }

    pub fn store(&mut self, place: Value, value: Value) {
        self.statement(Op::Store { place, value });
    }

    pub fn element(&mut self, buffer: Value, index: Value) -> Value {
        let ty = self.element_type(buffer);
        self.push(Op::Element { buffer, index }, ty)
    }

    pub fn deref(&mut self, pointer: Value) -> Value {
        let ty = self.element_type(pointer);
        self.push(Op::Deref(pointer), ty)
    }

    pub fn field(&mut self, base: Value, index: u32) -> Value {
        let ty = self.types.member(self.ty(base), index).unwrap_or(TypeId::VOID);
        self.known_member(base, index, ty).unwrap_or_else(|| self.push(Op::Field { base, index }, ty))
    }

    pub fn index(&mut self, base: Value, index: Value) -> Value {
        let ty = self.element_type(base);
        let known = self.function.literal(index).and_then(|at| self.known_member(base, at.bits.try_into().ok()?, ty));
        known.unwrap_or_else(|| self.push(Op::Index { base, index }, ty))
    }

    /// A field, an element, a row or a component, whichever `base` has.
    pub fn member(&mut self, base: Value, index: u32) -> Value {
        if self.types.as_struct(self.ty(base)).is_some() {
            return self.field(base, index);
        }
        let index = self.i32(index as i32);
        self.index(base, index)
    }

    /// Every [`member`](Self::member) of `base`.
    pub fn members(&mut self, base: Value) -> Vec<Value> {
        (0..self.types.member_count(self.ty(base)).unwrap_or(0)).map(|index| self.member(base, index)).collect()
    }

    /// One lane gives a scalar.
    pub fn swizzle(&mut self, vector: Value, lanes: Lanes) -> Value {
        if let [lane] = *lanes {
            return self.member(vector, lane.into());
        }
        let element = self.types.scalar_of(self.ty(vector)).unwrap_or(Scalar::F32);
        let ty = self.types.vector(element, lanes.len() as u8);
        if ty == self.ty(vector) && lanes.iter().copied().eq(0..lanes.len() as u8) {
            return vector;
        }
        self.push(Op::Swizzle { vector, lanes }, ty)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        match self.function.literal(operand) {
            Some(literal) => self.literal(evaluate::unary(op, literal)),
            None => self.push(Op::Unary(op, operand), self.ty(operand)),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        if let (Some(left), Some(right)) = (self.function.literal(left), self.function.literal(right)) {
            return self.literal(evaluate::binary(op, left, right));
        }
        let ty = if op.is_comparison() { self.types.with_scalar(self.ty(left), Scalar::Bool) } else { self.ty(left) };
        self.push(Op::Binary(op, left, right), ty)
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        match self.function.literal(condition) {
            Some(known) if known.as_bool() => accept,
            Some(_) => reject,
            None => self.push(Op::Select { condition, accept, reject }, self.ty(accept)),
        }
    }

    /// Does nothing if `value` has the type already.
    pub fn convert(&mut self, value: Value, ty: TypeId) -> Value {
        match (self.function.literal(value), &self.types[ty]) {
            _ if self.ty(value) == ty => value,
            (Some(literal), &Type::Scalar(scalar)) => self.literal(evaluate::convert(literal, scalar)),
            _ => self.push(Op::Convert(value), ty),
        }
    }

    /// Does nothing if `value` has the type already.
    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        match (self.function.literal(value), &self.types[ty]) {
            _ if self.ty(value) == ty => value,
            (Some(literal), &Type::Scalar(scalar)) => self.literal(Literal::from_bits(scalar, literal.bits)),
            _ => self.push(Op::Bitcast(value), ty),
        }
    }

    /// Does nothing if `ty` is the scalar's own type.
    pub fn splat(&mut self, scalar: Value, ty: TypeId) -> Value {
        if self.ty(scalar) == ty { scalar } else { self.push(Op::Splat(scalar), ty) }
    }

    /// Gives a constant if there is one constant for each member.
    pub fn construct(&mut self, ty: TypeId, parts: Vec<Value>) -> Value {
        let whole = self.types.member_count(ty) == Some(parts.len() as u32)
            && parts.iter().all(|&part| self.function.constant(part).is_some() && self.ty(part) != TypeId::STRING)
            && (!matches!(self.types[ty], Type::Vector { .. })
                || parts.iter().all(|&part| self.function.literal(part).is_some()));
        if !whole {
            return self.push(Op::Construct(parts), ty);
        }
        let members: Vec<_> = parts.iter().filter_map(|&part| self.function.constant(part).cloned()).collect();
        self.constant(if members.is_empty() { Constant::Zero } else { Constant::Composite(members) }, ty)
    }

    pub fn call(&mut self, function: FunctionId, arguments: Vec<Value>, result: TypeId) -> Value {
        self.push(Op::Call { function, arguments }, result)
    }

    pub fn primitive(&mut self, primitive: Primitive, arguments: Vec<Value>, result: TypeId) -> Value {
        self.push(Op::Primitive { primitive, arguments }, result)
    }

    /// Runs `build` in a new block, which the caller must then put in an instruction.
    pub fn nested<R>(&mut self, build: impl FnOnce(&mut Self) -> R) -> (BlockId, R) {
        let block = self.function.new_block();
        let outer = std::mem::replace(&mut self.block, block);
        let result = build(self);
        self.block = outer;
        (block, result)
    }

    pub fn if_else(&mut self, condition: Value, accept: impl FnOnce(&mut Self), reject: impl FnOnce(&mut Self)) {
        let (accept, ()) = self.nested(accept);
        let (reject, ()) = self.nested(reject);
        self.statement(Op::If { condition, accept, reject });
    }

    /// Adds the loop, switch or scope that `build` returns. It is given the value that exits must name.
    pub fn labelled(&mut self, build: impl FnOnce(&mut Self, Value) -> Op) -> Value {
        let label = self.statement(Op::Discard);
        self.function[label].op = build(self, label);
        label
    }

    /// `for (int i = 0; i < count; i++) body(i)`, in the type of `count`.
    pub fn counted_loop(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) -> Value {
        let ty = self.ty(count);
        let zero = self.zero(ty);
        let counter = self.variable("i", ty, Some(zero));
        let (test, condition) = self.nested(|b| {
            let index = b.load(counter);
            Some(b.binary(BinaryOp::Less, index, count))
        });
        let (body, ()) = self.nested(|b| {
            let index = b.load(counter);
            body(b, index);
        });
        let (step, ()) = self.nested(|b| {
            let (index, one) = (b.load(counter), b.number(ty, 1.0));
            let next = b.binary(BinaryOp::Add, index, one);
            b.store(counter, next);
        });
        let (unroll, max_iterations) = (Unroll::Unspecified, None);
        self.statement(Op::Loop(Loop { test, condition, body, step, test_first: true, unroll, max_iterations }))
    }

    fn element_type(&mut self, base: Value) -> TypeId {
        self.types.element(self.ty(base)).unwrap_or(TypeId::VOID)
    }

    /// The member of a constant, or of a nameless value that was just put together.
    fn known_member(&mut self, base: Value, index: u32, ty: TypeId) -> Option<Value> {
        let inst = &self.function[base];
        match &inst.op {
            Op::Constant(constant) => Some(self.constant(constant.member(self.types, index, ty)?, ty)),
            _ if inst.name.is_some() || inst.no_diff || inst.precise => None,
            Op::Construct(parts) if self.types.member_count(inst.ty) == Some(parts.len() as u32) => {
                parts.get(index as usize).copied().filter(|&part| self.ty(part) == ty)
            }
            &Op::Splat(scalar) => Some(self.splat(scalar, ty)),
            _ => None,
        }
    }
}
