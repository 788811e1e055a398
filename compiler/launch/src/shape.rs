//! Walks from a value in memory to its members, under the layout that the host and the kernels share.

use slangpad_ir::{self as ir, MatrixLayout, Type, TypeId, Types};
use slangpad_layout::{Memory, Rules};

use crate::{Column, Element, Scalar};

/// An element with more scalars than this is shown as 32-bit words.
const COLUMNS: usize = 256;

/// A value at an offset in some block of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub ty: TypeId,
    pub offset: u32,
    /// For a row of a column-major matrix: the distance between its components.
    pub spread: Option<u32>,
}

impl Part {
    pub fn new(ty: TypeId, offset: u32) -> Self {
        Self { ty, offset, spread: None }
    }
}

/// A module's types with their layout.
#[derive(Clone, Debug)]
pub struct Shapes {
    pub types: Types,
    pub memory: Memory,
}

impl Shapes {
    pub fn new(types: &Types) -> Self {
        Self { types: types.clone(), memory: Memory::new(Rules::Cuda) }
    }

    pub fn size(&mut self, ty: TypeId) -> u32 {
        self.memory.size(&self.types, ty)
    }

    /// The distance between values of `ty` in an array or a buffer.
    pub fn stride(&mut self, ty: TypeId) -> u32 {
        self.memory.stride(&self.types, ty)
    }

    /// `ty`, or what is inside it if it is an `Atomic`.
    pub fn plain(&self, ty: TypeId) -> TypeId {
        if let Type::Atomic(inner) = self.types[ty] { inner } else { ty }
    }

    /// The first element, row or component of `whole`, and the distance to the next.
    pub fn elements(&mut self, whole: Part) -> Option<(Part, u32)> {
        let ty = self.plain(whole.ty);
        let first = Part::new(self.types.element(ty)?, whole.offset);
        let stride = self.memory.of(&self.types, ty).stride;
        Some(match self.types[ty] {
            Type::Matrix { element, layout: MatrixLayout::ColumnMajor, .. } => {
                (Part { spread: Some(stride), ..first }, self.memory.rules().scalar_size(element))
            }
            _ => (first, whole.spread.unwrap_or(stride)),
        })
    }

    /// A field, an element, a row or a component.
    pub fn member(&mut self, whole: Part, index: u32) -> Option<Part> {
        let ty = self.plain(whole.ty);
        self.types.member_count(ty).filter(|&count| index < count)?;
        let (part, distance) = match self.types.fields(ty).get(index as usize) {
            Some(field) => (Part::new(field.ty, whole.offset), self.memory.of(&self.types, ty).offsets[index as usize]),
            None => self.elements(whole).map(|(first, stride)| (first, stride.saturating_mul(index)))?,
        };
        Some(Part { offset: part.offset.saturating_add(distance), ..part })
    }

    /// What follows the name of a `whole` in the name of a member: `.mass`, `.x` or `[3]`.
    pub fn suffix(&self, whole: TypeId, index: u32) -> String {
        match (self.types.fields(whole).get(index as usize), &self.types[self.plain(whole)]) {
            (Some(field), _) => format!(".{}", field.name),
            (None, Type::Vector { .. }) => [".x", ".y", ".z", ".w"][index as usize % 4].into(),
            _ => format!("[{index}]"),
        }
    }

    /// `ty` as a row of a table. Handles have no column.
    pub(crate) fn element(&mut self, ty: TypeId) -> Element {
        let (mut columns, stride) = (Vec::new(), self.stride(ty));
        if stride == 0 || self.columns(Part::new(ty, 0), "", &mut columns).is_none() {
            return Element::word();
        }
        Element {
            name: self.types.spell(self.plain(ty)),
            stride,
            scalar: self.types.scalar_of(self.plain(ty)).map(Scalar::from),
            columns,
        }
    }

    fn columns(&mut self, part: Part, name: &str, columns: &mut Vec<Column>) -> Option<()> {
        let ty = self.plain(part.ty);
        if let Type::Scalar(scalar) = self.types[ty] {
            columns.push(Column {
                name: name.trim_start_matches('.').into(),
                scalar: scalar.into(),
                offset: part.offset,
            });
            return (columns.len() <= COLUMNS).then_some(());
        }
        let count = if self.size(ty) == 0 { 0 } else { self.types.member_count(ty).unwrap_or(0) };
        (count as usize <= COLUMNS).then_some(())?;
        (0..count).try_for_each(|index| {
            let member = self.member(part, index)?;
            self.columns(member, &format!("{name}{}", self.suffix(ty, index)), columns)
        })
    }
}

impl From<ir::Scalar> for Scalar {
    fn from(scalar: ir::Scalar) -> Self {
        match scalar {
            ir::Scalar::Bool => Self::Bool,
            ir::Scalar::I8 => Self::Int8,
            ir::Scalar::I16 => Self::Int16,
            ir::Scalar::I32 => Self::Int32,
            ir::Scalar::I64 => Self::Int64,
            ir::Scalar::U8 => Self::Uint8,
            ir::Scalar::U16 => Self::Uint16,
            ir::Scalar::U32 => Self::Uint32,
            ir::Scalar::U64 => Self::Uint64,
            ir::Scalar::F16 => Self::Half,
            ir::Scalar::F32 => Self::Float,
            ir::Scalar::F64 => Self::Double,
        }
    }
}

impl From<ir::Literal> for crate::Number {
    fn from(literal: ir::Literal) -> Self {
        Scalar::from(literal.scalar).read(&literal.bits.to_le_bytes())
    }
}
