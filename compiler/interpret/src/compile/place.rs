//! Places, in registers or in memory: their members, and loading and storing them.

use std::ops::Range;

use slangpad_ir::{BinaryOp, Scalar, Type, TypeId, Value};
use slangpad_launch::{BufferRole, Part};
use smallvec::smallvec;

use super::{Binding, Compiled, Compiler, Data, Leaf, VariableId};
use crate::code::{Access, Opcode, Reg, Words};
use crate::memory::{self, TABLES};

/// An address in two registers, with the part that lies at a constant distance from it.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub offset: Reg,
    pub segment: Reg,
    pub part: Part,
}

#[derive(Clone)]
pub(super) enum Place {
    Memory(Location),
    /// Part of a variable. After indexing by a value that is not constant, it is whichever of several parts has a
    /// condition that holds, or none.
    Registers {
        variable: Option<VariableId>,
        ty: TypeId,
        choices: Vec<(Reg, Words)>,
    },
}

impl Compiler<'_, '_> {
    pub(super) fn fixed(&mut self, segment: u32, ty: TypeId, offset: u32) -> Location {
        Location { offset: Reg::ZERO, segment: self.code.constant(segment), part: Part::new(ty, offset) }
    }

    pub(super) fn variable(&mut self, id: Option<VariableId>, ty: TypeId, initial: Option<Data>) -> Compiled<Place> {
        if self.leaves(ty).is_none() || id.is_some_and(|id| self.shared.addressed.contains(&id)) {
            let place = Place::Memory(self.temporary(ty)?);
            initial.iter().for_each(|initial| self.store(&place, initial));
            return Ok(place);
        }
        let initial = if let Some(Data::Words(words)) = initial { words } else { self.zero(ty) };
        let is_counter = id.is_some_and(|(_, variable)| self.instance.summary.counters.contains(&variable))
            && initial.iter().all(|word| word.is_uniform());
        let registers = initial.into_iter().map(|word| self.code.variable(word, is_counter)).collect();
        Ok(Place::Registers { variable: id, ty, choices: vec![(self.code.constant(1), registers)] })
    }

    /// A copy of a value in the frame.
    pub(super) fn spill(&mut self, ty: TypeId, data: &Data) -> Compiled<Location> {
        let location = self.temporary(ty)?;
        self.store(&Place::Memory(location), data);
        Ok(location)
    }

    /// What a pointer refers to.
    pub(super) fn pointee(pointer: &[Reg], ty: TypeId) -> Location {
        Location { offset: pointer[0], segment: pointer[1], part: Part::new(ty, 0) }
    }

    /// The two words of a pointer to a place.
    pub(super) fn address(&mut self, place: &Place) -> Compiled<Words> {
        match *place {
            Place::Memory(Location { part: Part { spread: Some(_), .. }, .. }) => {
                Err(self.unsupported("a pointer to a row of a column-major matrix"))
            }
            Place::Memory(location) => Ok(self.pointer(location)),
            Place::Registers { variable, .. } => {
                self.shared.addressed.extend(variable);
                Ok(smallvec![Reg::ZERO; 2])
            }
        }
    }

    fn pointer(&mut self, at: Location) -> Words {
        smallvec![self.code.with_constant(BinaryOp::Add, at.offset, at.part.offset), at.segment]
    }

    /// An index as one word. One that does not fit becomes the largest.
    pub(super) fn index_word(&mut self, index: Value) -> Compiled<Reg> {
        let (words, scalar) = (self.words(index)?, self.scalar(self.ty(index)));
        Ok(match *words {
            [low, high] => {
                let largest = self.code.constant(u32::MAX);
                self.code.select(high, largest, low)
            }
            _ => self.code.convert(&words, scalar, Scalar::I32)[0],
        })
    }

    /// The element at `index` of `count`, of which `first` is the first.
    pub(super) fn element(&mut self, first: Location, stride: u32, index: Reg, count: Reg) -> Location {
        if let (Some(index), Some(count)) = (self.code.value_of(index), self.code.value_of(count))
            && index < count
            && let Some(offset) = index.checked_mul(stride).and_then(|it| it.checked_add(first.part.offset))
        {
            return Location { part: Part { offset, ..first.part }, ..first };
        }
        if self.options.check {
            self.code.emit(Opcode::Bound, &[index, count], 0);
        }
        Location { offset: self.code.emit_word(Opcode::Element { stride }, &[index, first.offset, count]), ..first }
    }

    /// A field, an element, a row or a component of a `whole`. Without `bounded`, an array's length is not heeded.
    pub(super) fn member(&mut self, base: Binding, whole: TypeId, index: Reg, bounded: bool) -> Compiled<Binding> {
        let whole = self.shared.shapes.plain(whole);
        if let Type::Array { element, len: None } = self.shared.shapes.types[whole] {
            return self.unsized_element(base, element, index);
        }
        Ok(match base {
            Binding::Place(Place::Memory(at)) => Binding::Place(Place::Memory(self.member_at(at, index, bounded)?)),
            Binding::Data(Data::Stored(at)) => {
                let at = self.member_at(at, index, bounded)?;
                Binding::Data(self.load_words(at).map_or(Data::Stored(at), Data::Words))
            }
            Binding::Data(Data::Words(words)) => {
                let (ty, members) = self.register_members(whole, index);
                let choices: Vec<_> =
                    members.into_iter().map(|(chosen, range)| (chosen, words[range].into())).collect();
                Binding::Data(if self.leaves(ty).is_some() {
                    Data::Words(self.choose(ty, &choices))
                } else {
                    Data::Stored(self.temporary(ty)?)
                })
            }
            Binding::Place(Place::Registers { variable, choices: outer, .. }) => {
                let (ty, members) = self.register_members(whole, index);
                let mut choices = Vec::new();
                for (outer_chosen, words) in &outer {
                    for (chosen, range) in &members {
                        choices
                            .push((self.code.select(*outer_chosen, *chosen, Reg::ZERO), words[range.clone()].into()));
                    }
                }
                Binding::Place(Place::Registers { variable, ty, choices })
            }
        })
    }

    fn member_at(&mut self, whole: Location, index: Reg, bounded: bool) -> Compiled<Location> {
        let shapes = &mut self.shared.shapes;
        if let Some(part) = self.code.value_of(index).and_then(|index| shapes.member(whole.part, index)) {
            return Ok(Location { part, ..whole });
        }
        let count = shapes.types.member_count(shapes.plain(whole.part.ty));
        let (Some(count), Some((part, stride))) = (count, shapes.elements(whole.part)) else {
            return Err(self.unsupported("indexing this type"));
        };
        let count = self.code.constant(if bounded { count } else { u32::MAX });
        Ok(self.element(Location { part, ..whole }, stride, index, count))
    }

    /// An unsized array is a pointer to its elements.
    fn unsized_element(&mut self, array: Binding, element: TypeId, index: Reg) -> Compiled<Binding> {
        let is_place = matches!(array, Binding::Place(_));
        let pointer = self.read_words(array)?;
        let stride = self.shared.shapes.stride(element);
        let count = self.code.constant(i32::MAX as u32 / stride.max(1));
        let place = Place::Memory(self.element(Self::pointee(&pointer, element), stride, index, count));
        if is_place { Ok(Binding::Place(place)) } else { self.load(&place).map(Binding::Data) }
    }

    /// The type of the member at `index`, and each member that it may be: a condition, and a range of registers.
    fn register_members(&mut self, whole: TypeId, index: Reg) -> (TypeId, Vec<(Reg, Range<usize>)>) {
        let (known, types) = (self.code.value_of(index), &mut self.shared.shapes.types);
        let count = types.member_count(whole).unwrap_or(0);
        let ty = types.member(whole, known.unwrap_or(0)).unwrap_or(TypeId::VOID);
        let size = self.word_count(ty);
        if let Some(known) = known.filter(|&known| known < count && size > 0) {
            let fields: Vec<_> = self.shared.shapes.types.fields(whole).iter().map(|field| field.ty).collect();
            let start = (0..known as usize).map(|at| fields.get(at).map_or(size, |&ty| self.word_count(ty))).sum();
            return (ty, vec![(self.code.constant(1), start..start + size)]);
        }
        if self.options.check && known.is_none_or(|known| known >= count) {
            let count = self.code.constant(count);
            self.code.emit(Opcode::Bound, &[index, count], 0);
        }
        let member = |at: u32| {
            (self.code.with_constant(BinaryOp::Equal, index, at), at as usize * size..(at as usize + 1) * size)
        };
        (ty, (0..if size == 0 { 0 } else { count }).map(member).collect())
    }

    /// The words whose condition holds, or zeros.
    fn choose(&mut self, ty: TypeId, choices: &[(Reg, Words)]) -> Words {
        choices.iter().fold(self.zero(ty), |rest, (chosen, words)| {
            words.iter().zip(rest).map(|(&word, rest)| self.code.select(*chosen, word, rest)).collect()
        })
    }

    pub(super) fn load(&mut self, place: &Place) -> Compiled<Data> {
        match place {
            Place::Registers { ty, choices, .. } => {
                let read =
                    |(chosen, words): &(Reg, Words)| (*chosen, words.iter().map(|&it| self.code.read(it)).collect());
                let values: Vec<_> = choices.iter().map(read).collect();
                Ok(Data::Words(self.choose(*ty, &values)))
            }
            &Place::Memory(at) => match self.load_words(at) {
                Some(words) => Ok(Data::Words(words)),
                None if self.is_read_only(at.segment) => Ok(Data::Stored(at)),
                None => self.spill(at.part.ty, &Data::Stored(at)).map(Data::Stored),
            },
        }
    }

    /// `None` for a type that is not held in registers.
    pub(super) fn load_words(&mut self, at: Location) -> Option<Words> {
        let leaves = self.leaves_at(at.part)?;
        // The checker must see each thread's access.
        let is_common = !self.options.check && self.code.value_of(at.segment).is_some_and(|it| it != memory::PRIVATE);
        let load = |leaf: Leaf| {
            let access = Access { displacement: leaf.offset, width: leaf.width };
            let word = match self.known_word(at, access) {
                Some(word) => self.code.constant(word),
                None => self.code.emit_with(Opcode::Load(access), &[at.offset, at.segment], 1, is_common)[0],
            };
            if leaf.is_bool { self.code.convert(&[word], Scalar::U8, Scalar::Bool)[0] } else { word }
        };
        Some(leaves.into_iter().map(load).collect())
    }

    fn is_read_only(&self, segment: Reg) -> bool {
        self.code.value_of(segment).is_some_and(|segment| {
            let buffer = memory::resource_of(segment).and_then(|id| self.memory.plan.buffer(id));
            segment == TABLES || buffer.is_some_and(|buffer| buffer.role != BufferRole::Storage)
        })
    }

    /// What a load gives, if that is the same in every frame.
    fn known_word(&self, at: Location, Access { displacement, width }: Access) -> Option<u32> {
        let segment = self.code.value_of(at.segment).filter(|_| self.is_read_only(at.segment))?;
        let offset = self.code.value_of(at.offset)?.checked_add(displacement).filter(|offset| offset % width == 0)?;
        let Some(resource) = memory::resource_of(segment) else {
            let word = self.shared.tables.as_chunks().0.get(offset as usize / 4)?;
            return Some(memory::extract(u32::from_le_bytes(*word), offset, width));
        };
        let mut inputs = self.memory.plan.inputs.iter().filter(|input| input.buffer == resource);
        let changes = inputs.any(|input| offset + width > input.offset && offset < input.offset + input.size());
        self.memory.segment(segment)?.load(offset, width).filter(|_| !changes)
    }

    pub(super) fn store(&mut self, place: &Place, data: &Data) {
        match (place, data) {
            (Place::Registers { choices, .. }, Data::Words(words)) => {
                for (chosen, variables) in choices {
                    for (&variable, &word) in variables.iter().zip(words) {
                        let old = if self.code.value_of(*chosen) == Some(1) { word } else { self.code.read(variable) };
                        let new = self.code.select(*chosen, word, old);
                        self.code.assign(variable, new);
                    }
                }
            }
            (Place::Memory(at), Data::Words(words)) => {
                for (leaf, &word) in self.leaves_at(at.part).into_iter().flatten().zip(words) {
                    let access = Access { displacement: leaf.offset, width: leaf.width };
                    self.code.emit(Opcode::Store(access), &[at.offset, at.segment, word], 0);
                }
            }
            (&Place::Memory(to), &Data::Stored(from)) => {
                let shapes = &mut self.shared.shapes;
                let footprint = shapes.memory.of(&shapes.types, to.part.ty);
                let op = Opcode::Move { size: footprint.size, width: footprint.align.min(4) };
                let addresses = [self.pointer(to), self.pointer(from)].concat();
                self.code.emit(op, &addresses, 1);
            }
            // An element of an array that has none.
            (Place::Registers { .. }, Data::Stored(_)) => {}
        }
    }
}
