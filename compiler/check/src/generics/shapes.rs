//! Rearranging a pack of lengths, as tensor libraries do with the shapes of their tiles.

use crate::{Checker, Operation, Scalar, ShapeOperation, Ty, TypeKind};
use slangpad_syntax::ast::BinaryOp;

impl<'a> Checker<'a> {
    /// The new shape, if the operands are known and fit together.
    pub(super) fn reshape(&mut self, operation: ShapeOperation, operands: &[Ty<'a>]) -> Option<Ty<'a>> {
        let mut shape = operands.first()?.as_pack()?.to_vec();
        let rank = shape.len();
        let axis = |axis: Ty<'a>| usize::try_from(axis.as_int()?).ok().filter(|&axis| axis < rank);
        match (operation, &operands[1..]) {
            (ShapeOperation::Reduce, &[along]) => shape[axis(along)?] = self.int(1),
            (ShapeOperation::Swap, &[a, b]) => shape.swap(axis(a)?, axis(b)?),
            (ShapeOperation::Permute, &[order]) => {
                let order: Vec<_> = order.as_pack()?.iter().map(|&place| axis(place)).collect::<Option<_>>()?;
                (order.len() == rank && (0..rank).all(|axis| order.contains(&axis))).then_some(())?;
                shape = order.iter().map(|&axis| shape[axis]).collect();
            }
            (ShapeOperation::Concat, &[other, along]) => {
                let (other, along) = (other.as_pack()?, axis(along)?);
                (other.len() == rank && (0..rank).all(|axis| axis == along || shape[axis] == other[axis]))
                    .then_some(())?;
                shape[along] =
                    self.operate(Operation::Binary(BinaryOp::Add, Scalar::Int), &[shape[along], other[along]]);
            }
            _ => return None,
        }
        Some(self.pack(&shape))
    }

    /// A rearrangement in `ty` that is left over although all its operands are known, and so cannot be done.
    pub fn impossible_shape(&self, ty: Ty<'a>) -> Option<Ty<'a>> {
        ty.find(&mut |part| matches!(part.kind(), TypeKind::Operation(Operation::Shape(_), _)) && !part.is_generic())
    }
}
