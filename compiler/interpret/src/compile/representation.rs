//! How a value of each type is held: as a register for each word, or, if it is large, in memory.

use std::rc::Rc;

use slangpad_ir::{Constant, Scalar, Type, TypeId};
use slangpad_launch::Part;
use slangpad_source::Diagnostic;

use super::{Compiled, Compiler, Location};
use crate::code::{Reg, Words};
use crate::limits;
use crate::memory::TABLES;

/// Indexing registers by a variable takes a selection for each element, so only short arrays stay there.
const REGISTER_ELEMENTS: u32 = 4;
const REGISTER_BYTES: u32 = 512;

/// An immutable value.
#[derive(Clone)]
pub(super) enum Data {
    /// Members in order, a matrix row by row.
    Words(Words),
    /// Memory that nothing writes while the value is visible.
    Stored(Location),
}

/// Where one of a value's registers goes in memory.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub offset: u32,
    pub width: u32,
    pub is_bool: bool,
}

impl<'m> Compiler<'m, '_> {
    /// `None` if values of this type are [`Data::Stored`].
    pub(super) fn leaves(&mut self, ty: TypeId) -> Option<Rc<[Leaf]>> {
        if let Some(leaves) = self.shared.leaves.get(&ty) {
            return leaves.clone();
        }
        let leaves: Option<Rc<[Leaf]>> = self.find_leaves(ty).map(Rc::from);
        self.shared.leaves.insert(ty, leaves.clone());
        leaves
    }

    fn find_leaves(&mut self, ty: TypeId) -> Option<Vec<Leaf>> {
        let shapes = &mut self.shared.shapes;
        let (ty, size) = (shapes.plain(ty), shapes.size(ty));
        let Some(count) = shapes.types.member_count(ty).filter(|_| size > 0) else {
            let (width, is_bool) = (size.min(4), ty == TypeId::scalar(Scalar::Bool));
            return Some((0..size).step_by(4).map(|offset| Leaf { offset, width, is_bool }).collect());
        };
        if size > REGISTER_BYTES || count > REGISTER_ELEMENTS && matches!(shapes.types[ty], Type::Array { .. }) {
            return None;
        }
        let members = (0..count).map(|index| {
            let member = self.shared.shapes.member(Part::new(ty, 0), index)?;
            self.leaves_at(member)
        });
        Some(members.collect::<Option<Vec<_>>>()?.concat())
    }

    /// The leaves of a part, with its offset added.
    pub(super) fn leaves_at(&mut self, part: Part) -> Option<Vec<Leaf>> {
        let component = self.shared.shapes.types.scalar_of(part.ty).map_or(1, |scalar| scalar.bits().div_ceil(8));
        let spread =
            |offset: u32| part.spread.map_or(offset, |spread| offset / component * spread + offset % component);
        let place = |leaf: &Leaf| Leaf { offset: part.offset.saturating_add(spread(leaf.offset)), ..*leaf };
        Some(self.leaves(part.ty)?.iter().map(place).collect())
    }

    /// How many registers a value takes: none if it is stored.
    pub(super) fn word_count(&mut self, ty: TypeId) -> usize {
        self.leaves(ty).map_or(0, |leaves| leaves.len())
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Words {
        Words::from_elem(Reg::ZERO, self.word_count(ty))
    }

    pub(super) fn constant(&mut self, constant: &'m Constant, ty: TypeId) -> Compiled<Data> {
        if self.leaves(ty).is_none() {
            return self.table(constant, ty).map(Data::Stored);
        }
        let mut words = Vec::new();
        self.flatten(constant, ty, &mut words);
        Ok(Data::Words(words.into_iter().map(|word| self.code.constant(word)).collect()))
    }

    fn flatten(&mut self, constant: &'m Constant, ty: TypeId, words: &mut Vec<u32>) {
        let end = words.len() + self.word_count(ty);
        match constant {
            Constant::Scalar(literal) => words.extend([literal.bits as u32, (literal.bits >> 32) as u32]),
            Constant::String(text) => {
                let next = self.shared.strings.len() as u32;
                words.push(*self.shared.strings.entry(text).or_insert(next));
            }
            Constant::Composite(members) => {
                for (index, member) in (0..).zip(members) {
                    let ty = self.shared.shapes.types.member(ty, index).unwrap_or(TypeId::VOID);
                    self.flatten(member, ty, words);
                }
            }
            Constant::Zero => {}
        }
        words.resize(end, 0);
    }

    /// Puts a constant in the segment of tables.
    pub(super) fn table(&mut self, constant: &'m Constant, ty: TypeId) -> Compiled<Location> {
        if let Some(&offset) = self.shared.table_offsets.get(&(ty, constant)) {
            return Ok(self.fixed(TABLES, ty, offset));
        }
        let offset = self.shared.tables.len();
        let end = offset.saturating_add(self.shared.shapes.size(ty) as usize);
        if end > limits::TABLE_BYTES {
            let message = format!("constant arrays are over the limit of {} MiB", limits::TABLE_BYTES >> 20);
            return Err(Diagnostic::limit(self.code.span, message));
        }
        self.shared.tables.resize(end.next_multiple_of(16), 0);
        self.shared.table_offsets.insert((ty, constant), offset as u32);
        self.write_table(constant, Part::new(ty, offset as u32));
        Ok(self.fixed(TABLES, ty, offset as u32))
    }

    fn write_table(&mut self, constant: &'m Constant, part: Part) {
        if let Some(leaves) = self.leaves_at(part) {
            let mut words = Vec::new();
            self.flatten(constant, part.ty, &mut words);
            for (Leaf { offset, width, .. }, word) in leaves.into_iter().zip(words) {
                let bytes = &word.to_le_bytes()[..width as usize];
                self.shared.tables[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            }
        } else if let Constant::Composite(members) = constant {
            for (index, member) in (0..).zip(members) {
                if let Some(part) = self.shared.shapes.member(part, index) {
                    self.write_table(member, part);
                }
            }
        }
    }
}
