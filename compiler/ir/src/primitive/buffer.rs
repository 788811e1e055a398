//! Structured, byte-address, append and consume buffers.

use super::AtomicOp;
use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{EVERYWHERE, HLSL, Spelling, by_back_end, spell};

/// The first operand is the buffer; the others are listed. Indices and byte offsets are 32-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOp {
    /// `()`: a `uint`: how many elements a structured buffer has, or how many bytes a byte-address buffer has.
    Length,
    /// `()`: a `uint`: the bytes from one element of a structured buffer to the next.
    Stride,
    /// `()`: the place of the `int` counter of an append or consume buffer. HLSL hides it.
    Counter,
    /// `(offset)`: the scalar of the result type, never `bool`, at that byte.
    LoadBytes,
    /// `(offset, value)`: the reverse of `LoadBytes`.
    StoreBytes,
    /// `(offset, operands...)`: the atomic operation on the scalar of the result type at that byte.
    AtomicBytes(AtomicOp),
}

const OWN: &[Spelling] = &[by_back_end(EVERYWHERE)];

const fn atomic(name: &'static str, op: AtomicOp) -> Row {
    row(name, Kind::Buffer(BufferOp::AtomicBytes(op)), Effects::Writes, OWN)
}

pub(super) const ROWS: &[Row] = &[
    row("buffer_length", Kind::Buffer(BufferOp::Length), Effects::Pure, OWN),
    row("buffer_stride", Kind::Buffer(BufferOp::Stride), Effects::Pure, OWN),
    row("buffer_counter", Kind::Buffer(BufferOp::Counter), Effects::Pure, &[by_back_end(!HLSL)]),
    row("byte_load_scalar", Kind::Buffer(BufferOp::LoadBytes), Effects::Reads, OWN),
    row("byte_store_scalar", Kind::Buffer(BufferOp::StoreBytes), Effects::Writes, OWN),
    atomic("byte_atomic_add", AtomicOp::Add),
    atomic("byte_atomic_min", AtomicOp::Min),
    atomic("byte_atomic_max", AtomicOp::Max),
    atomic("byte_atomic_and", AtomicOp::And),
    atomic("byte_atomic_or", AtomicOp::Or),
    atomic("byte_atomic_xor", AtomicOp::Xor),
    atomic("byte_atomic_exchange", AtomicOp::Exchange),
    atomic("byte_atomic_compare_exchange", AtomicOp::CompareExchange),
    spelled("buffer_append", Effects::Writes, &[spell(HLSL, "$0.Append($1)")]),
    spelled("buffer_consume", Effects::Writes, &[spell(HLSL, "$0.Consume()")]),
    spelled("buffer_increment_counter", Effects::Writes, &[spell(HLSL, "$0.IncrementCounter()")]),
    spelled("buffer_decrement_counter", Effects::Writes, &[spell(HLSL, "$0.DecrementCounter()")]),
];
