//! The table of primitives: every operation that the standard library cannot write in Slang, or that a target spells
//! better than the library could. A library declaration binds to a row with `[__primitive("name")]`.
//!
//! A row is looked up by dialect and by its *key*: the scalar type inside its first operand, or inside its result if it
//! has no operands. Where [`Primitive::is_available`] says no, lowering uses the declaration's portable body instead.

mod atomic;
mod barrier;
mod bits;
mod buffer;
mod evaluator;
mod footprint;
mod graphics;
mod maths;
mod ray;
mod reordering;
mod row;
mod spelling;
mod system;
mod template;
mod texture;
mod wave;

use std::fmt;
use std::sync::LazyLock;

pub use atomic::AtomicOp;
pub use barrier::BarrierOp;
pub use buffer::BufferOp;
pub use evaluator::{Evaluator, IntegerFunction, RealFunction};
pub use graphics::StageOp;
pub use ray::RayOp;
use row::Row;
pub use row::{Effects, Kind};
use rustc_hash::FxHashMap;
pub use spelling::{Dialect, Helper, Need, Reach, Spelling};
pub use template::{Piece, Template};
pub use texture::{Level, TextureOp, TextureOperands};
pub use wave::WaveOp;

use crate::Scalar;

static FAMILIES: [&[Row]; 12] = [
    maths::ROWS,
    bits::ROWS,
    system::ROWS,
    buffer::ROWS,
    atomic::ROWS,
    barrier::ROWS,
    wave::ROWS,
    texture::ROWS,
    graphics::ROWS,
    ray::ROWS,
    reordering::ROWS,
    footprint::ROWS,
];

static BY_NAME: LazyLock<FxHashMap<&str, Primitive>> =
    LazyLock::new(|| Primitive::all().map(|primitive| (primitive.name(), primitive)).collect());

/// One row of the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Primitive {
    family: u8,
    index: u8,
}

impl Primitive {
    /// The row that `[__primitive("name")]` binds to.
    pub fn from_name(name: &str) -> Option<Self> {
        BY_NAME.get(name).copied()
    }

    /// The first row that is of this kind, for passes that introduce one.
    pub fn from_kind(kind: Kind) -> Option<Self> {
        Self::all().find(|primitive| primitive.kind() == kind)
    }

    /// Every row.
    pub fn all() -> impl Iterator<Item = Self> {
        (0u8..).zip(FAMILIES).flat_map(|(family, rows)| (0u8..).zip(rows).map(move |(index, _)| Self { family, index }))
    }

    fn row(self) -> &'static Row {
        &FAMILIES[usize::from(self.family)][usize::from(self.index)]
    }

    /// The name used by the library and by the IR's text form.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What the row does, for code that treats it specially.
    pub fn kind(self) -> Kind {
        self.row().kind
    }

    /// What an optimiser must preserve.
    pub fn effects(self) -> Effects {
        self.row().effects
    }

    /// Whether the row applies to each component of vectors and matrices separately. Scalar operands beside them are
    /// passed unchanged to every component.
    pub fn is_elementwise(self) -> bool {
        self.row().elementwise
    }

    /// How to compute one component of an [`Kind::Maths`] row.
    pub fn evaluator(self) -> Evaluator {
        self.row().evaluator
    }

    /// How `dialect` writes the row for this key.
    pub fn spelling(self, dialect: Dialect, key: Option<Scalar>) -> Option<&'static Spelling> {
        self.row().spellings.iter().find(|spelling| spelling.applies(dialect, key))
    }

    /// Whether `dialect` has the row for this key, so that no portable body is needed.
    pub fn is_available(self, dialect: Dialect, key: Option<Scalar>) -> bool {
        match self.kind() {
            Kind::Maths if dialect == Dialect::Interpreter => key.is_some_and(|key| self.evaluator().accepts(key)),
            _ => self.spelling(dialect, key).is_some(),
        }
    }

    /// The identifiers that `dialect`'s templates use, which a user's names must not shadow.
    pub fn reserved_words(dialect: Dialect) -> impl Iterator<Item = &'static str> {
        Self::all()
            .flat_map(|primitive| primitive.row().spellings)
            .filter(move |spelling| spelling.serves(dialect))
            .filter_map(Spelling::template)
            .flat_map(Template::identifiers)
    }
}

impl fmt::Debug for Primitive {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name() {
        for primitive in Primitive::all() {
            assert_eq!(Primitive::from_name(primitive.name()), Some(primitive));
        }
        assert_eq!(Primitive::all().count(), FAMILIES.iter().map(|rows| rows.len()).sum::<usize>());
    }

    #[test]
    fn availability_depends_on_the_key() {
        let sin = Primitive::from_name("sin").unwrap();
        assert!(sin.is_available(Dialect::Glsl, Some(Scalar::F32)));
        assert!(!sin.is_available(Dialect::Glsl, Some(Scalar::F64)));
        assert!(sin.is_available(Dialect::Interpreter, Some(Scalar::F64)));
        assert!(!sin.is_available(Dialect::Interpreter, Some(Scalar::I32)));
    }
}
