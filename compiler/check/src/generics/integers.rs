//! Compile-time integers and pack queries. An operation is computed if its operands are known, and otherwise kept, with
//! sums and products in one order so that `N + 1` and `1 + N` are the same.

use crate::decl::{DeclKind, DeclRef};
use crate::{Checker, Operation, Scalar, ScalarKind, Ty, TypeKind};
use slangpad_syntax::ast::BinaryOp;

/// A coefficient and its factors, in the order of their creation.
type Term<'a> = (i64, Vec<Ty<'a>>);

/// A longer sum is left as it is written.
const MAX_TERMS: usize = 16;

impl Operation {
    /// For an operation that chooses between two operands, whether `test` picks the first.
    pub(crate) fn takes_first(self, test: Ty<'_>) -> Option<bool> {
        match (self, test.kind()) {
            (Operation::Select, TypeKind::Int(value)) => Some(value != 0),
            (Operation::PackBranch, TypeKind::Pack([])) => Some(true),
            (Operation::PackBranch, TypeKind::Pack(elements)) => {
                elements.iter().any(|ty| !ty.is_pack()).then_some(false)
            }
            _ => None,
        }
    }
}

/// `None` for a division by zero.
fn compute(op: BinaryOp, scalar: Scalar, left: i64, right: i64) -> Option<i64> {
    let widen =
        |value: i64| if scalar.kind() == ScalarKind::Signed { i128::from(value) } else { i128::from(value as u64) };
    let (a, b) = (widen(left), widen(right));
    let count = right as u32 % scalar.bits().max(32);
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::BitAnd | BinaryOp::And => a & b,
        BinaryOp::BitOr | BinaryOp::Or => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::ShiftLeft => a << count,
        BinaryOp::ShiftRight => a >> count,
        BinaryOp::Equal => i128::from(a == b),
        BinaryOp::NotEqual => i128::from(a != b),
        BinaryOp::Less => i128::from(a < b),
        BinaryOp::LessEqual => i128::from(a <= b),
        BinaryOp::Greater => i128::from(a > b),
        BinaryOp::GreaterEqual => i128::from(a >= b),
    };
    Some(scalar.wrap(value as i64))
}

fn terms(ty: Ty<'_>, scalar: Scalar) -> Vec<Term<'_>> {
    match ty.kind() {
        TypeKind::Int(value) => vec![(value, Vec::new())],
        TypeKind::Operation(Operation::Binary(op, of), &[left, right]) if of == scalar => {
            combine(op, terms(left, scalar), terms(right, scalar)).unwrap_or_else(|| vec![(1, vec![ty])])
        }
        _ => vec![(1, vec![ty])],
    }
}

fn combine<'a>(op: BinaryOp, left: Vec<Term<'a>>, right: Vec<Term<'a>>) -> Option<Vec<Term<'a>>> {
    let all: Vec<Term<'a>> = match op {
        BinaryOp::Add => [left, right].concat(),
        BinaryOp::Subtract => left.into_iter().chain(right.into_iter().map(|(k, f)| (k.wrapping_neg(), f))).collect(),
        BinaryOp::Multiply => {
            let product = |a: &Term<'a>, b: &Term<'a>| (a.0.wrapping_mul(b.0), [&a.1[..], &b.1[..]].concat());
            left.iter().flat_map(|a| right.iter().map(move |b| product(a, b))).collect()
        }
        _ => return None,
    };
    (all.len() <= MAX_TERMS && all.iter().all(|term| term.1.len() <= MAX_TERMS)).then_some(all)
}

impl<'a> Checker<'a> {
    pub(crate) fn operate(&mut self, operation: Operation, operands: &[Ty<'a>]) -> Ty<'a> {
        let known = match (operation, operands) {
            _ if operands.iter().take(2).any(|operand| operand.is_error()) => Some(self.error_type()),
            (Operation::Binary(op, scalar), &[left, right]) => match (left.as_int(), right.as_int()) {
                (Some(left), Some(right)) => compute(op, scalar, left, right).map(|value| self.int(value)),
                _ => combine(op, terms(left, scalar), terms(right, scalar)).map(|sum| self.sum(sum, scalar)),
            },
            (Operation::Convert(to), &[value]) => value.as_int().map(|value| self.int(to.wrap(value))),
            (Operation::Shape(operation), _) => self.reshape(operation, operands),
            (_, &[test, first, second]) => operation.takes_first(test).map(|taken| if taken { first } else { second }),
            (Operation::SizeOf, &[ty]) => self.natural_measure(ty).map(|(size, _)| self.int(size)),
            (Operation::AlignOf, &[ty]) => self.natural_measure(ty).map(|(_, alignment)| self.int(alignment)),
            (_, &[pack]) => self.query_pack(operation, pack),
            _ => None,
        };
        known.unwrap_or_else(|| self.symbolic(operation, operands))
    }

    fn symbolic(&mut self, operation: Operation, operands: &[Ty<'a>]) -> Ty<'a> {
        let operands = self.list(operands);
        self.intern(TypeKind::Operation(operation, operands))
    }

    fn sum(&mut self, mut terms: Vec<Term<'a>>, scalar: Scalar) -> Ty<'a> {
        terms.iter_mut().for_each(|term| term.1.sort_by_cached_key(|factor| factor.0.serial as usize));
        terms.sort_by(|a, b| b.1.iter().map(|f| f.0.serial).cmp(a.1.iter().map(|f| f.0.serial)));
        let mut total = None;
        for like in terms.chunk_by(|a, b| a.1 == b.1) {
            let coefficient = scalar.wrap(like.iter().fold(0, |sum, term| term.0.wrapping_add(sum)));
            let mut product = (coefficient != 1 || like[0].1.is_empty()).then(|| self.int(coefficient));
            for &factor in &like[0].1 {
                product = Some(self.chain(BinaryOp::Multiply, scalar, product, factor));
            }
            if let Some(product) = product.filter(|_| coefficient != 0) {
                total = Some(self.chain(BinaryOp::Add, scalar, total, product));
            }
        }
        total.unwrap_or_else(|| self.int(0))
    }

    fn chain(&mut self, op: BinaryOp, scalar: Scalar, left: Option<Ty<'a>>, right: Ty<'a>) -> Ty<'a> {
        left.map_or(right, |left| self.symbolic(Operation::Binary(op, scalar), &[left, right]))
    }

    fn query_pack(&mut self, operation: Operation, pack: Ty<'a>) -> Option<Ty<'a>> {
        match (operation, pack.kind()) {
            (Operation::CountOf, TypeKind::Expand { pack, .. }) => Some(self.operate(operation, &[pack])),
            (Operation::CountOf, TypeKind::Pack(elements)) => {
                Some(elements.iter().fold(self.int(0), |total, &element| {
                    let count = if element.is_pack() { self.operate(operation, &[element]) } else { self.int(1) };
                    self.operate(Operation::Binary(BinaryOp::Add, Scalar::Int), &[total, count])
                }))
            }
            (Operation::First, TypeKind::Pack(&[end, ..])) | (Operation::Last, TypeKind::Pack(&[.., end])) => {
                (!end.is_pack()).then_some(end)
            }
            (Operation::TrimFirst, TypeKind::Pack([end, rest @ ..]))
            | (Operation::TrimLast, TypeKind::Pack([rest @ .., end])) => (!end.is_pack()).then(|| self.pack(rest)),
            (Operation::TrimFirst | Operation::TrimLast, TypeKind::Pack([])) => Some(pack),
            _ => None,
        }
    }

    /// The size and alignment of plain data, for a `sizeof` that a type depends on.
    pub fn natural_measure(&mut self, ty: Ty<'a>) -> Option<(i64, i64)> {
        let (element, count) = match ty.kind() {
            TypeKind::Scalar(scalar) => {
                return Some((i64::from(scalar.bits().div_ceil(8)), i64::from(scalar.bits().div_ceil(8))));
            }
            TypeKind::Pointer { .. } | TypeKind::NullPointer => return Some((8, 8)),
            TypeKind::Named(named)
                if self.decl(named.id).attribute_text("__builtin_type") == Some("descriptor_handle") =>
            {
                return Some((8, 4));
            }
            TypeKind::Vector(element, length) | TypeKind::Array(element, Some(length)) => (element, length.as_int()?),
            TypeKind::Matrix { element, rows, columns, .. } => {
                (element, rows.as_int()?.checked_mul(columns.as_int()?)?)
            }
            TypeKind::Named(named) if self.decl(named.id).kind == DeclKind::Enum => {
                let tag = self.enum_tag(named.id);
                (self.scalar(tag), 1)
            }
            TypeKind::Named(named) if self.is_plain_struct(named.id) => {
                return self.measure_fields(named);
            }
            _ => return None,
        };
        let (size, alignment) = self.natural_measure(element)?;
        Some((aligned(size, alignment)?.checked_mul(count)?, alignment))
    }

    fn measure_fields(&mut self, named: DeclRef<'a>) -> Option<(i64, i64)> {
        self.fields(named).iter().try_fold((0, 1), |(end, strictest): (i64, i64), &id| {
            let ty = self.bit_width(id).is_none().then(|| self.type_of(DeclRef { id, ..named }))?;
            let (size, alignment) = self.deeper(39997, self.decl(id).span, |checker| checker.natural_measure(ty))??;
            Some((aligned(end, alignment)?.checked_add(size)?, strictest.max(alignment)))
        })
    }
}

fn aligned(size: i64, alignment: i64) -> Option<i64> {
    Some(size.checked_add(alignment - 1)? / alignment * alignment)
}
