//! Checks the rules that [`Op`] documents: scoping, exits, places and types. A failure is a fault in the compiler.

use crate::{Arena, BinaryOp, BlockId, Constant, Direction, Function, Module, Op, Scalar, Type, TypeId, Types, Value};

/// Checks every reachable function. The error names the first broken rule and shows the function.
pub fn validate(module: &Module) -> Result<(), String> {
    let mut types = module.types.clone();
    for id in module.reachable_functions() {
        let function = &module.functions[id];
        let (visible, placed) = (function.insts.table(false), function.insts.table(false));
        let mut validator = Validator { module, types: &mut types, function, visible, placed, labels: Vec::new() };
        validator.block(function.body, None).map_err(|problem| format!("{problem}\n{}", module.function_text(id)))?;
    }
    Ok(())
}

type Verdict = Result<(), String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.into()) }
}

struct Validator<'a> {
    module: &'a Module,
    types: &'a mut Types,
    function: &'a Function,
    visible: Arena<Value, bool>,
    placed: Arena<Value, bool>,
    /// The constructs that an exit may name.
    labels: Vec<Value>,
}

impl Validator<'_> {
    /// `result` must be visible at the end of the block.
    fn block(&mut self, block: BlockId, result: Option<Value>) -> Verdict {
        let function = self.function;
        for (position, &value) in function[block].iter().enumerate() {
            let inst = &function[value];
            let is_last = position + 1 == function[block].len();
            let own_rules = require(!std::mem::replace(&mut self.placed[value], true), "listed twice")
                .and(require(!inst.op.is_floating(), "floating, yet in a block"))
                .and(require(is_last || !inst.op.is_exit(), "an exit is not last"))
                .and_then(|()| self.operands(&inst.op))
                .and_then(|()| self.typing(&inst.op, inst.ty));
            own_rules.map_err(|rule| {
                let mut operands = String::new();
                inst.op.for_each_operand(|operand| operands += &format!(" {}", self.types.spell(function.ty(operand))));
                format!(
                    "invalid IR: {rule}, in instruction {position} of its block:{operands} -> {}",
                    self.types.spell(inst.ty)
                )
            })?;
            self.nested(value)?;
            self.visible[value] = true;
        }
        result.map_or(Ok(()), |result| self.available(result))?;
        function[block].iter().for_each(|&value| self.visible[value] = false);
        Ok(())
    }

    /// A block that no exit may leave.
    fn sealed(&mut self, block: BlockId, result: Option<Value>) -> Verdict {
        let outer = std::mem::take(&mut self.labels);
        self.block(block, result)?;
        self.labels = outer;
        Ok(())
    }

    fn nested(&mut self, value: Value) -> Verdict {
        let op = &self.function[value].op;
        let blocks = match *op {
            Op::Choose { accept, reject, .. } => {
                return [accept, reject].into_iter().try_for_each(|arm| self.sealed(arm.block, Some(arm.value)));
            }
            Op::Loop(looped) => {
                self.sealed(looped.test, looped.condition)?;
                self.sealed(looped.step, None)?;
                vec![looped.body]
            }
            _ => op.blocks(),
        };
        self.labels.push(value);
        blocks.into_iter().try_for_each(|block| self.block(block, None))?;
        self.labels.pop();
        Ok(())
    }

    fn available(&mut self, value: Value) -> Verdict {
        let inst = &self.function[value];
        match inst.op {
            Op::Constant(ref constant) => require(self.fits(constant, inst.ty), "a constant does not fit its type"),
            Op::Parameter(index) => {
                let parameter = self.function.parameters.get(index as usize);
                require(parameter.is_some_and(|parameter| parameter.ty == inst.ty), "not the parameter's type")
            }
            Op::Global(global) => require(self.module.globals[global].ty == inst.ty, "not the global's type"),
            _ => require(self.visible[value], "an operand is out of scope"),
        }
    }

    fn fits(&mut self, constant: &Constant, ty: TypeId) -> bool {
        match constant {
            Constant::Scalar(literal) => ty == TypeId::scalar(literal.scalar),
            Constant::String(_) => ty == TypeId::STRING,
            Constant::Zero => !matches!(self.types[ty], Type::Scalar(_)),
            Constant::Composite(members) => {
                self.types.member_count(ty) == Some(members.len() as u32)
                    && (0..)
                        .zip(members)
                        .all(|(at, member)| self.types.member(ty, at).is_some_and(|ty| self.fits(member, ty)))
            }
        }
    }

    fn operands(&mut self, op: &Op) -> Verdict {
        let function = self.function;
        let mut operands = Vec::new();
        op.for_each_operand(|operand| operands.push(operand));
        for (position, operand) in operands.into_iter().enumerate() {
            let wants_place = match *op {
                Op::Load(_) | Op::AddressOf(_) | Op::Store { .. } | Op::StoreLanes { .. } => Some(position == 0),
                Op::Field { .. } | Op::Index { .. } | Op::Element { .. } if position == 0 => None,
                Op::Primitive { .. } | Op::Inline(_) => None,
                Op::Call { function, .. } => {
                    let parameter = self.module.functions[function].parameters.get(position);
                    parameter.map(|parameter| parameter.direction != Direction::In)
                }
                _ => Some(false),
            };
            let is_place = function.is_place(operand);
            require(wants_place.unwrap_or(is_place) == is_place, "a place and a value are mixed up")?;
            if !(matches!(op, Op::Loop(_)) || matches!(op, Op::Choose { .. }) && position > 0) {
                self.available(operand)?;
            }
        }
        Ok(())
    }

    fn typing(&mut self, op: &Op, ty: TypeId) -> Verdict {
        let function = self.function;
        let of = |value| function.ty(value);
        let types = &mut *self.types;
        let is_integer = |types: &Types, value| matches!(types[of(value)], Type::Scalar(scalar) if scalar.is_integer());
        let is_pointer = |types: &Types, ty| matches!(types[ty], Type::Pointer { .. });
        let holds = match *op {
            Op::Variable { initial } => initial.is_none_or(|initial| of(initial) == ty),
            Op::Element { buffer: base, index } | Op::Index { base, index } => {
                types.element(of(base)) == Some(ty) && is_integer(types, index)
            }
            Op::Deref(pointer) => types.inner(of(pointer)) == Some(ty),
            Op::Field { base, index } => types.fields(of(base)).get(index as usize).is_some_and(|field| field.ty == ty),
            Op::Load(operand) | Op::Unary(_, operand) => of(operand) == ty,
            Op::Store { place, value } => of(place) == of(value),
            Op::StoreLanes { place, lanes, value } => lanes_type(types, of(place), &lanes) == Some(of(value)),
            Op::Swizzle { vector, lanes } => lanes_type(types, of(vector), &lanes) == Some(ty),
            Op::AddressOf(place) => is_pointer(types, ty) && types.inner(ty) == Some(of(place)),
            Op::Offset { pointer, count } => is_pointer(types, ty) && of(pointer) == ty && is_integer(types, count),
            Op::Binary(op, left, right) => {
                let result = if op.is_comparison() { types.with_scalar(of(left), Scalar::Bool) } else { of(left) };
                let is_bitwise = !op.is_comparison() && op as u8 >= BinaryOp::And as u8;
                let operands_suit = match types.scalar_of(of(left)) {
                    Some(scalar) => !(is_bitwise && scalar.is_float()),
                    None => op.is_comparison() && is_pointer(types, of(left)),
                };
                operands_suit && of(left) == of(right) && result == ty
            }
            Op::Select { condition, accept, reject } => {
                [TypeId::BOOL, types.with_scalar(ty, Scalar::Bool)].contains(&of(condition))
                    && [of(accept), of(reject)] == [ty; 2]
            }
            Op::Convert(operand) if is_pointer(types, ty) || is_pointer(types, of(operand)) => {
                [ty, of(operand)].iter().all(|&side| side == TypeId::U64 || is_pointer(types, side))
            }
            Op::Convert(operand) => shape(types, ty).is_some() && shape(types, ty) == shape(types, of(operand)),
            Op::Bitcast(operand) if types.is_resource(ty) || types.is_resource(of(operand)) => {
                [ty, of(operand)].iter().any(|&side| types.scalar_of(side) == Some(Scalar::U64))
            }
            Op::Bitcast(operand) => {
                let bits = |ty| types.scalar_of(ty).map(Scalar::bits);
                bits(ty).is_some() && bits(ty) == bits(of(operand)) && shape(types, ty) == shape(types, of(operand))
            }
            Op::Splat(scalar) => types.scalar_of(ty).map(TypeId::scalar) == Some(of(scalar)),
            Op::Construct(ref parts) => match types[ty] {
                Type::Vector { element, len } => {
                    parts.iter().all(|&part| types.scalar_of(of(part)) == Some(element))
                        && parts.iter().map(|&part| types.member_count(of(part)).unwrap_or(1)).sum::<u32>()
                            == len.into()
                }
                _ => {
                    types.member_count(ty) == Some(parts.len() as u32)
                        && (0..).zip(parts).all(|(at, &part)| types.member(ty, at) == Some(of(part)))
                }
            },
            Op::Call { function, ref arguments } => {
                let callee = &self.module.functions[function];
                callee.result == ty && arguments.iter().map(|&a| of(a)).eq(callee.parameters.iter().map(|p| p.ty))
            }
            Op::Choose { condition, accept, reject } => {
                of(condition) == TypeId::BOOL && [of(accept.value), of(reject.value)] == [ty; 2]
            }
            Op::If { condition, .. } => of(condition) == TypeId::BOOL,
            Op::Loop(looped) => looped.condition.is_none_or(|condition| of(condition) == TypeId::BOOL),
            Op::Switch { selector, .. } => is_integer(types, selector),
            Op::Return(value) => value.map_or(TypeId::VOID, of) == function.result,
            Op::Break(label) | Op::Continue(label) => {
                let suits = match function[label].op {
                    Op::Loop(_) => true,
                    Op::Switch { .. } | Op::Scope(_) => matches!(op, Op::Break(_)),
                    _ => false,
                };
                return require(suits && self.labels.contains(&label), "an exit names nothing that encloses it");
            }
            _ => true,
        };
        require(holds, "the types do not fit the operation")
    }
}

fn lanes_type(types: &mut Types, vector: TypeId, lanes: &[u8]) -> Option<TypeId> {
    let Type::Vector { element, len } = types[vector] else { return None };
    (lanes.len() > 1 && lanes.iter().all(|&lane| lane < len)).then(|| types.vector(element, lanes.len() as u8))
}

/// Rows and columns, with zero for a dimension that the type lacks.
fn shape(types: &Types, ty: TypeId) -> Option<(u8, u8)> {
    match types[ty] {
        Type::Scalar(_) => Some((0, 0)),
        Type::Vector { len, .. } => Some((0, len)),
        Type::Matrix { rows, columns, .. } => Some((rows, columns)),
        _ => None,
    }
}
