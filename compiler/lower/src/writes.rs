//! Finds which locals of a body are written after their declaration. The rest need no variable.

use std::rc::Rc;

use slangpad_check::tree::{Body, Expr, ExprKind, Stmt, StmtKind};
use slangpad_check::{DeclId, TypeKind};

use crate::Lowerer;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Write {
    Never,
    /// A part of it changes, so an interface value keeps its concrete type.
    Partly,
    Wholly,
}

/// Calls `visit` on every expression of `statements`, each before its operands.
pub(crate) fn for_each_expression<'a>(statements: &'a [Stmt<'a>], visit: &mut dyn FnMut(&'a Expr<'a>)) {
    for statement in statements {
        let mut blocks = Vec::new();
        statement.for_each_part(|expr| for_each_subexpression(expr, visit), |block| blocks.push(block));
        blocks.into_iter().for_each(|block| for_each_expression(block, visit));
    }
}

pub(crate) fn for_each_subexpression<'a>(expr: &'a Expr<'a>, visit: &mut dyn FnMut(&'a Expr<'a>)) {
    visit(expr);
    expr.for_each_operand(|operand| for_each_subexpression(operand, visit));
}

impl<'a> Lowerer<'_, 'a> {
    /// How the body of `owner` writes each of its locals.
    pub fn writes(&mut self, owner: DeclId, body: &Body<'a>) -> Rc<[Write]> {
        if let Some(writes) = self.writes.get(&owner) {
            return writes.clone();
        }
        let mut writes = self.writes_in(body.statements, body.locals.len());
        // Target text may do anything with what it is given.
        for statement in body.statements {
            if let StmtKind::IntrinsicAsm { args, .. } = statement.kind {
                args.iter().for_each(|arg| mark(arg, Write::Partly, &mut writes));
            }
        }
        self.writes.entry(owner).or_insert(writes.into()).clone()
    }

    pub fn writes_in(&mut self, statements: &'a [Stmt<'a>], local_count: usize) -> Vec<Write> {
        let mut writes = vec![Write::Never; local_count];
        for_each_expression(statements, &mut |expr| match expr.kind {
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } | ExprKind::AddressOf(target) => {
                mark(target, Write::Wholly, &mut writes);
            }
            // Even reading may run a mutating accessor.
            ExprKind::Storage { decl, this: Some(this), .. } if !self.checker.is_library(decl.id) => {
                mark(this, Write::Partly, &mut writes);
            }
            ExprKind::Call { callee, derivatives, this, args } => {
                let signature = self.signature(callee.id, derivatives);
                let directions = signature.this.map(|(_, direction)| direction).into_iter();
                let this = this.into_iter().zip(directions);
                for (arg, direction) in
                    this.chain(args.iter().copied().zip(signature.params.iter().map(|p| p.direction)))
                {
                    if direction.writes() {
                        mark(arg, Write::Wholly, &mut writes);
                    }
                }
            }
            _ => {}
        });
        writes
    }
}

fn mark(place: &Expr, write: Write, writes: &mut [Write]) {
    use ExprKind::*;
    match place.kind {
        Local(local) => writes[local.0 as usize] = write.max(writes[local.0 as usize]),
        Index { base, .. } if matches!(base.ty.kind(), TypeKind::Pointer { .. }) => {}
        Field { base, .. } | Index { base, .. } | MatrixSwizzle { base, .. } => mark(base, Write::Partly, writes),
        Unwrap(base) | Open { value: base, .. } => mark(base, Write::Partly, writes),
        Storage { this: Option::Some(base), .. } => mark(base, write, writes),
        Swizzle { .. }
        | Convert(_)
        | ToInterface(_)
        | NoDiff(_)
        | Each(_)
        | Expand { .. }
        | PackQuery(..)
        | Aggregate(_) => {
            place.for_each_operand(|operand| mark(operand, write, writes));
        }
        _ => {}
    }
}
