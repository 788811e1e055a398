//! The text of values that are already decided: operands, constants, and the declarations that name them.

use slangpad_ir::primitive::Effects;
use slangpad_ir::{BinaryOp, Constant, Literal, Op, Type, TypeId, Value};

use super::folding::Placement;
use super::{Dialect, Expr, Local, Precedence, Writer, quoted};

/// How the users of a value write it.
#[derive(Clone)]
pub(super) struct Slot {
    pub expr: Expr,
    /// The strongest effect of anything inside the text.
    pub effects: Effects,
    /// As cheap to write again as a name is.
    pub simple: bool,
}

impl Writer<'_> {
    /// The text of a value or a place, to be written at most once.
    pub fn operand(&mut self, dialect: &mut dyn Dialect, value: Value) -> Expr {
        let expr = self.initializer(dialect, value);
        if expr.precedence == Precedence::Initializer { self.bind(dialect, value, expr) } else { expr }
    }

    pub fn operands(&mut self, dialect: &mut dyn Dialect, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.operand(dialect, value)).collect()
    }

    /// The text of a value, to be written any number of times in one expression. Declares it first if need be.
    pub fn repeatable(&mut self, dialect: &mut dyn Dialect, value: Value) -> Expr {
        let expr = self.operand(dialect, value);
        if self.is_simple(value) || !self.can_bind(dialect, value) { expr } else { self.bind(dialect, value, expr) }
    }

    /// Like [`operand`](Self::operand), where a braced initialiser is welcome.
    pub fn initializer(&mut self, dialect: &mut dyn Dialect, value: Value) -> Expr {
        if let Some(slot) = &self.slots[value] {
            return slot.expr.clone();
        }
        let inst = &self.function()[value];
        match inst.op {
            Op::Constant(ref constant) => self.constant(dialect, constant, inst.ty),
            Op::Parameter(index) => self.parameters[index as usize].clone(),
            Op::Global(global) => dialect.global(self, global),
            Op::Splat(scalar) => {
                let scalar = self.operand(dialect, scalar);
                dialect.splat(self, inst.ty, scalar)
            }
            _ => self.unsupported("a value that is used outside the block that makes it"),
        }
    }

    /// The text of a constant, which may be an initialiser.
    pub fn constant(&mut self, dialect: &mut dyn Dialect, constant: &Constant, ty: TypeId) -> Expr {
        let types = &self.module.types;
        if let Constant::Scalar(literal) = constant {
            return dialect.literal(self, *literal);
        }
        if let Constant::String(text) = constant {
            return Expr::atom(quoted(text));
        }
        if constant.is_zero()
            && let Some(zero) = dialect.zero(self, ty)
        {
            return zero;
        }
        if let Type::Vector { .. } = types[ty]
            && let Some(literal) = self.uniform_literal(constant, ty)
        {
            let scalar = dialect.literal(self, literal);
            return dialect.splat(self, ty, scalar);
        }
        let Some(count) = types.member_count(ty) else { return self.unsupported("a null handle") };
        let mut parts = Vec::new();
        for index in 0..count {
            let Some(part) = self.member_type(ty, index) else { break };
            let member = constant.member(types, index, part).unwrap_or(Constant::Zero);
            parts.push(self.constant(dialect, &member, part));
        }
        dialect.construct(self, ty, &parts)
    }

    /// The type of a component, a row, an element or a field. Every matrix has its row type by the time of printing.
    pub fn member_type(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        let types = &self.module.types;
        match types[ty] {
            Type::Vector { element, .. } => Some(TypeId::scalar(element)),
            Type::Matrix { element, columns, .. } => self.vector_types.get(&(element, columns)).copied(),
            Type::Struct(id) => types[id].fields.get(index as usize).map(|field| field.ty),
            _ => types.inner(ty),
        }
    }

    /// Declares a new local here and gives its name.
    pub fn temporary(&mut self, dialect: &mut dyn Dialect, ty: TypeId, initial: Option<&Expr>) -> Expr {
        let name = self.names.temporary();
        self.declare(dialect, &Local { name: &name, ty, mutable: true, precise: false }, initial);
        Expr::atom(name)
    }

    pub fn declare(&mut self, dialect: &mut dyn Dialect, local: &Local, initial: Option<&Expr>) {
        let declaration = dialect.local(self, local);
        self.line(match initial {
            Some(initial) => {
                // `T x = T{a, b}` need not name the type twice.
                let ty = declaration.strip_suffix(local.name).unwrap_or_default().trim_end();
                let braces = initial.text.strip_prefix(ty).filter(|rest| rest.starts_with('{') && rest.ends_with('}'));
                let is_whole = initial.precedence == Precedence::Postfix;
                [&declaration, " = ", braces.filter(|_| is_whole).unwrap_or(&initial.text), ";"].concat()
            }
            None => format!("{declaration};"),
        });
    }

    /// Declares `value` here, under the user's name if it has one, and has its users write that name.
    pub(super) fn define(&mut self, dialect: &mut dyn Dialect, value: Value, initial: Option<&Expr>) -> Expr {
        let inst = &self.function()[value];
        let name = match &inst.name {
            Some(name) => self.names.local(name),
            None => self.names.temporary(),
        };
        let mutable = initial.is_none() || matches!(inst.op, Op::Variable { .. });
        self.declare(dialect, &Local { name: &name, ty: inst.ty, mutable, precise: inst.precise }, initial);
        let expr = Expr::atom(name);
        if self.slots[value].is_some() || self.decisions[value].placement == Placement::Declared {
            self.slots[value] = Some(Slot { expr: expr.clone(), effects: Effects::Pure, simple: true });
        }
        expr
    }

    /// Declares a value that was to be folded. Evaluating it early is always allowed.
    pub(super) fn bind(&mut self, dialect: &mut dyn Dialect, value: Value, expr: Expr) -> Expr {
        self.define(dialect, value, Some(&expr))
    }

    pub(super) fn can_bind(&self, dialect: &dyn Dialect, value: Value) -> bool {
        !self.function().is_place(value) && dialect.can_hold(&self.module.types, self.function().ty(value))
    }

    /// The value that has the text of `value`: a folded splat is written only when it is used.
    pub(super) fn holder(&self, value: Value) -> Value {
        match self.function()[value].op {
            Op::Splat(scalar) if self.slots[value].is_none() => scalar,
            _ => value,
        }
    }

    pub(super) fn is_simple(&self, value: Value) -> bool {
        self.slots[self.holder(value)].as_ref().is_none_or(|slot| slot.simple)
    }

    pub(super) fn effects_inside(&self, value: Value) -> Effects {
        self.slots[self.holder(value)].as_ref().map_or(Effects::Pure, |slot| slot.effects)
    }

    /// An operand of `op` and its type. With `narrow`, a splat is written as its scalar: `v * 2.0`.
    pub(super) fn arithmetic_operand(
        &mut self,
        dialect: &mut dyn Dialect,
        op: BinaryOp,
        value: Value,
        narrow: bool,
    ) -> (Expr, TypeId) {
        let function = self.function();
        let ty = function.ty(value);
        let broadcasts = match self.module.types[ty] {
            Type::Vector { len, .. } => len > 1 && op as u8 <= BinaryOp::Divide as u8,
            Type::Matrix { element, .. } => op == BinaryOp::Multiply && element.is_float(),
            _ => false,
        };
        let mut value = value;
        if narrow && broadcasts {
            if let Some(literal) = function.constant(value).and_then(|constant| self.uniform_literal(constant, ty)) {
                return (dialect.literal(self, literal), TypeId::scalar(literal.scalar));
            }
            value = self.holder(value);
        }
        (self.operand(dialect, value), function.ty(value))
    }

    /// The one value of all the components of a vector.
    fn uniform_literal(&self, constant: &Constant, ty: TypeId) -> Option<Literal> {
        match constant {
            Constant::Zero => Some(Literal::from_bits(self.module.types.scalar_of(ty)?, 0)),
            Constant::Composite(parts) => match parts.first()? {
                first @ Constant::Scalar(literal) if parts.iter().all(|part| part == first) => Some(*literal),
                _ => None,
            },
            Constant::Scalar(_) | Constant::String(_) => None,
        }
    }
}
