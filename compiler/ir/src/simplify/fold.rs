//! Works out the constant that a tree of operators stands for, vectors and matrices included.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{Constant, Function, Literal, Op, Type, TypeId, Types, Value, evaluate};

/// A deeper tree is left for run time.
const MAX_DEPTH: u32 = 128;

/// The value of `value`, if it depends on constants alone.
pub fn fold(types: &Types, function: &Function, value: Value) -> Option<Constant> {
    Folder { types, function, known: RefCell::default() }.fold(value, 0)
}

struct Folder<'a> {
    types: &'a Types,
    function: &'a Function,
    known: RefCell<FxHashMap<Value, Constant>>,
}

impl Folder<'_> {
    fn fold(&self, value: Value, depth: u32) -> Option<Constant> {
        if let Some(known) = self.known.borrow().get(&value) {
            return Some(known.clone());
        }
        let constant = (depth < MAX_DEPTH).then(|| self.compute(value, &|operand| self.fold(operand, depth + 1)))??;
        self.known.borrow_mut().insert(value, constant.clone());
        Some(constant)
    }

    fn compute(&self, value: Value, fold: &dyn Fn(Value) -> Option<Constant>) -> Option<Constant> {
        let Self { types, function, .. } = *self;
        let ty = function.ty(value);
        let scalars = |operand| components(types, function.ty(operand), &fold(operand)?);
        let each =
            |operand, apply: &dyn Fn(Literal) -> Literal| Some(scalars(operand)?.into_iter().map(apply).collect());
        let literals: Vec<Literal> = match function[value].op {
            Op::Constant(ref constant) => return Some(constant.clone()),
            Op::Field { base, index } => return fold(base)?.member(types, index, ty),
            Op::Index { base, index } => {
                let index = scalars(index)?.first()?.bits.try_into().ok()?;
                return fold(base)?.member(types, index, ty);
            }
            Op::Construct(ref parts) if types.scalar_of(ty).is_none() => {
                let members = parts.iter().map(|&part| fold(part));
                return members.collect::<Option<_>>().map(Constant::Composite);
            }
            Op::Construct(ref parts) => parts.iter().map(|&part| scalars(part)).collect::<Option<Vec<_>>>()?.concat(),
            Op::Splat(scalar) => vec![*scalars(scalar)?.first()?; component_count(types, ty)],
            Op::Swizzle { vector, lanes } => {
                let vector = scalars(vector)?;
                lanes.iter().map(|&lane| vector.get(usize::from(lane)).copied()).collect::<Option<_>>()?
            }
            Op::Unary(op, operand) => each(operand, &|literal| evaluate::unary(op, literal))?,
            Op::Binary(op, left, right) => {
                scalars(left)?.into_iter().zip(scalars(right)?).map(|(a, b)| evaluate::binary(op, a, b)).collect()
            }
            Op::Convert(operand) => {
                let to = types.scalar_of(ty)?;
                each(operand, &|literal| evaluate::convert(literal, to))?
            }
            Op::Bitcast(operand) => {
                let to = types.scalar_of(ty)?;
                each(operand, &|literal| Literal::from_bits(to, literal.bits))?
            }
            _ => return None,
        };
        let vector =
            |literals: &[Literal]| Constant::Composite(literals.iter().copied().map(Constant::Scalar).collect());
        Some(match types[ty] {
            Type::Matrix { columns, .. } => Constant::Composite(literals.chunks(columns.into()).map(vector).collect()),
            Type::Vector { .. } => vector(&literals),
            _ => Constant::Scalar(*literals.first()?),
        })
    }
}

fn component_count(types: &Types, ty: TypeId) -> usize {
    match types[ty] {
        Type::Vector { len, .. } => len.into(),
        Type::Matrix { rows, columns, .. } => usize::from(rows) * usize::from(columns),
        _ => 1,
    }
}

/// The components of a scalar, a vector or a matrix, row by row.
fn components(types: &Types, ty: TypeId, constant: &Constant) -> Option<Vec<Literal>> {
    let zero = Literal::from_bits(types.scalar_of(ty)?, 0);
    let count = component_count(types, ty);
    let mut literals = Vec::with_capacity(count);
    let mut pending = vec![(constant, count)];
    while let Some((constant, count)) = pending.pop() {
        match constant {
            Constant::Scalar(literal) => literals.push(*literal),
            Constant::Composite(members) => pending.extend(members.iter().rev().map(|m| (m, count / members.len()))),
            Constant::Zero => literals.extend(std::iter::repeat_n(zero, count)),
            Constant::String(_) => return None,
        }
    }
    Some(literals)
}
