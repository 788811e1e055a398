//! Atomic operations on a place in a buffer, in group-shared memory, in a texture or behind a pointer.

use super::row::{Effects, Kind, Row, row};
use super::spelling::{EVERYWHERE, Spelling, by_back_end};

/// The first operand is the place, of a scalar type or of `Atomic<T>`; the others are listed and have its scalar type.
/// Every operation but `Store` gives the value that the place held before. All are relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// `()`
    Load,
    /// `(value)`
    Store,
    /// `(value)`
    Exchange,
    /// `(expected, value)`: stores the value if the place has the bits of `expected`.
    CompareExchange,
    /// `(value)`
    Add,
    /// `(value)`
    Min,
    /// `(value)`
    Max,
    /// `(value)`
    And,
    /// `(value)`
    Or,
    /// `(value)`
    Xor,
}

/// How an atomic is written depends on where its place is, which only the back end knows.
const OWN: &[Spelling] = &[by_back_end(EVERYWHERE)];

const fn atomic(name: &'static str, op: AtomicOp) -> Row {
    row(name, Kind::Atomic(op), Effects::Writes, OWN)
}

pub(super) const ROWS: &[Row] = &[
    atomic("atomic_load", AtomicOp::Load),
    atomic("atomic_store", AtomicOp::Store),
    atomic("atomic_exchange", AtomicOp::Exchange),
    atomic("atomic_compare_exchange", AtomicOp::CompareExchange),
    atomic("atomic_add", AtomicOp::Add),
    atomic("atomic_min", AtomicOp::Min),
    atomic("atomic_max", AtomicOp::Max),
    atomic("atomic_and", AtomicOp::And),
    atomic("atomic_or", AtomicOp::Or),
    atomic("atomic_xor", AtomicOp::Xor),
];
