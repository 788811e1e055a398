//! Sizes, alignments and offsets of types under each target's packing rules.
//!
//! Arithmetic saturates: a size of [`UNBOUNDED`] belongs to an unsized array, or to a type too large for any buffer.

use rustc_hash::FxHashMap;
use slangpad_ir::{BufferKind, Field, MatrixLayout, PackOffset, Scalar, StructKind, Type, TypeId, Types};

use crate::UNBOUNDED;

/// The size of a Direct3D constant register, and the unit to which std140 rounds aggregates.
const REGISTER: u32 = 16;
const POINTER: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// C, with CUDA's aligned vectors. Resources are handles in memory.
    Cuda,
    /// C, with vectors aligned as their components. Resources are handles in memory.
    Cpu,
    /// C's packing in a graphics API's buffer, where resources take no bytes.
    C,
    /// Components aligned to their own size, with no padding at the end: Direct3D's structured and byte-address
    /// buffers, and Vulkan's scalar layout.
    Natural,
    /// As `Natural`, with resources as CUDA's handles: the payload of an interface value.
    Payload,
    /// Direct3D's constant buffers, packed into 16-byte registers.
    ConstantRegisters,
    /// C, with Metal's vectors, which are as large as they are aligned.
    Metal,
    Std140,
    Std430,
}

/// The bytes that a type occupies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub size: u32,
    pub align: u32,
    /// The distance between the elements of an array, the components of a vector, or the stored vectors of a matrix:
    /// its rows if it is row-major, otherwise its columns.
    pub stride: u32,
    /// Of the fields of a struct.
    pub offsets: Vec<u32>,
}

/// Lays out the types of one module under one set of rules, and remembers its answers.
#[derive(Clone, Debug)]
pub struct Memory {
    rules: Rules,
    reflected: bool,
    known: FxHashMap<TypeId, Footprint>,
}

/// Where the source puts a field.
#[derive(Clone, Copy)]
pub(crate) enum Placement {
    Next,
    /// `packoffset`: the fields that have none come after all that do.
    Fixed(u32),
    /// `[vk::offset]`: the fields keep their order.
    Skip(u32),
}

impl Placement {
    pub fn fixed(at: PackOffset) -> Self {
        Self::Fixed(at.register.saturating_mul(REGISTER).saturating_add(at.component * 4))
    }

    pub fn of(field: &Field) -> (TypeId, Self) {
        let bytes = || u32::try_from(field.decorations.attribute("vk_offset")?.int(0)?).ok();
        let placed = |at| bytes().map_or(Self::fixed(at), Self::Skip);
        (field.ty, field.decorations.pack_offset.map_or(Self::Next, placed))
    }
}

impl Rules {
    fn holds_handles(self) -> bool {
        matches!(self, Self::Cuda | Self::Cpu | Self::Payload)
    }

    fn pads_to_alignment(self) -> bool {
        !matches!(self, Self::Natural | Self::Payload | Self::ConstantRegisters)
    }

    fn aggregate_align(self, align: u32) -> u32 {
        if matches!(self, Self::Std140 | Self::ConstantRegisters) { align.max(REGISTER) } else { align }
    }

    pub fn scalar_size(self, scalar: Scalar) -> u32 {
        match scalar {
            Scalar::Bool if matches!(self, Self::Cuda | Self::Cpu | Self::C | Self::Metal) => 1,
            Scalar::Bool => 4,
            _ => scalar.bits() / 8,
        }
    }

    fn vector(self, element: Scalar, len: u8) -> Footprint {
        let (stride, len) = (self.scalar_size(element), u32::from(len));
        let (size, align) = match self {
            Self::Cuda if element == Scalar::F16 && len > 1 => (stride * len.next_multiple_of(2), 2 * stride),
            Self::Cuda if len != 3 => (stride * len, (stride * len).min(REGISTER)),
            Self::Metal => (stride * len.next_power_of_two(), stride * len.next_power_of_two()),
            Self::Std140 | Self::Std430 => (stride * len, stride * len.next_power_of_two()),
            _ => (stride * len, stride),
        };
        Footprint { stride, ..Footprint::plain(size, align) }
    }

    fn array(self, element: &Footprint, len: u32) -> Footprint {
        if element.size == 0 || len == 0 {
            return Footprint::plain(0, 1);
        }
        let align = self.aggregate_align(element.align);
        let stride = round_up(element.size, align);
        let last = if self.pads_to_alignment() { stride } else { element.size };
        Footprint { stride, ..Footprint::plain(stride.saturating_mul(len - 1).saturating_add(last), align) }
    }

    /// The first offset from `end` on at which a field may start.
    fn place(self, end: u32, size: u32, align: u32) -> u32 {
        let start = round_up(end, align);
        let straddles = self == Self::ConstantRegisters && (start % REGISTER).saturating_add(size) > REGISTER;
        if straddles { round_up(start, REGISTER) } else { start }
    }
}

impl Footprint {
    fn plain(size: u32, align: u32) -> Self {
        Self { size, align, ..Self::default() }
    }
}

impl Memory {
    pub fn new(rules: Rules) -> Self {
        Self { rules, reflected: false, known: FxHashMap::default() }
    }

    /// The layout that reflection reports, in which an interface value is a run of 32-bit words.
    pub(crate) fn reflected(rules: Rules) -> Self {
        Self { reflected: true, ..Self::new(rules) }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn of(&mut self, types: &Types, ty: TypeId) -> &Footprint {
        if !self.known.contains_key(&ty) {
            let footprint = self.measure(types, ty);
            self.known.insert(ty, footprint);
        }
        &self.known[&ty]
    }

    pub fn size(&mut self, types: &Types, ty: TypeId) -> u32 {
        self.of(types, ty).size
    }

    /// The distance between consecutive values of `ty` in an array or a buffer.
    pub fn stride(&mut self, types: &Types, ty: TypeId) -> u32 {
        let rules = self.rules;
        rules.array(self.of(types, ty), 1).stride
    }

    /// The footprint of a struct with these fields.
    pub(crate) fn pack(&mut self, types: &Types, fields: &[(TypeId, Placement)]) -> Footprint {
        let mut whole = Footprint::plain(0, 1);
        for &(ty, placement) in fields {
            if let Placement::Fixed(offset) = placement {
                whole.size = whole.size.max(offset.saturating_add(self.size(types, ty)));
            }
        }
        for &(ty, placement) in fields {
            let &Footprint { size, align, .. } = self.of(types, ty);
            let offset = match placement {
                Placement::Next => self.rules.place(whole.size, size, align),
                Placement::Fixed(offset) | Placement::Skip(offset) => offset,
            };
            whole.offsets.push(offset);
            whole.size = whole.size.max(offset.saturating_add(size));
            whole.align = whole.align.max(align);
        }
        if whole.size > 0 {
            whole.align = self.rules.aggregate_align(whole.align);
        }
        if self.rules.pads_to_alignment() {
            whole.size = round_up(whole.size, whole.align);
        }
        whole
    }

    fn measure(&mut self, types: &Types, ty: TypeId) -> Footprint {
        let rules = self.rules;
        let handle = |words: u32| Footprint::plain(words * POINTER, POINTER);
        match types[ty] {
            Type::Void => Footprint::plain(0, 1),
            Type::Scalar(scalar) => Footprint::plain(rules.scalar_size(scalar), rules.scalar_size(scalar)),
            Type::Vector { element, len } => rules.vector(element, len),
            Type::Matrix { element, rows, columns, layout } => {
                let (count, len) = if layout == MatrixLayout::RowMajor { (rows, columns) } else { (columns, rows) };
                rules.array(&rules.vector(element, len), count.into())
            }
            Type::Array { len: None, .. } if rules.holds_handles() => handle(if rules == Rules::Cpu { 2 } else { 1 }),
            Type::Array { element, len } => rules.array(self.of(types, element), len.unwrap_or(UNBOUNDED)),
            Type::Struct(id) if self.reflected && types[id].kind == StructKind::Existential => {
                Footprint::plain(Memory::new(Rules::Natural).size(types, ty), 4)
            }
            Type::Struct(id) => self.pack(types, &Vec::from_iter(types[id].fields.iter().map(Placement::of))),
            Type::Atomic(inner) => self.of(types, inner).clone(),
            Type::Pointer { .. } | Type::String => handle(1),
            _ if !rules.holds_handles() => Footprint::plain(0, 1),
            // The elements and the counter are a pointer and a count each.
            Type::Buffer { kind: BufferKind::Append | BufferKind::Consume, .. } => handle(4),
            Type::Buffer { .. } => handle(2),
            Type::Texture(texture) if texture.combined && rules == Rules::Cpu => handle(2),
            _ => handle(1),
        }
    }
}

fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(UNBOUNDED)
}

#[cfg(test)]
mod tests {
    use slangpad_ir::Struct;

    use super::*;

    /// Of `struct { bool; half3; float3; float; float2x3; float[2]; float; }`. The figures are `slangc`'s.
    fn offsets(rules: Rules) -> Vec<u32> {
        let mut types = Types::default();
        let matrix = Type::Matrix { element: Scalar::F32, rows: 2, columns: 3, layout: MatrixLayout::ColumnMajor };
        let fields = [
            TypeId::BOOL,
            types.vector(Scalar::F16, 3),
            types.vector(Scalar::F32, 3),
            TypeId::F32,
            types.intern(matrix),
            types.array(TypeId::F32, 2),
            TypeId::F32,
        ];
        let ty = types.add_struct(Struct::new("Mixed", fields.map(|ty| Field::new("field", ty)).into()));
        Memory::new(rules).of(&types, ty).offsets.clone()
    }

    #[test]
    fn each_rule_set_places_fields_its_own_way() {
        assert_eq!(offsets(Rules::Cuda), [0, 4, 12, 24, 32, 56, 64]);
        assert_eq!(offsets(Rules::Cpu), [0, 2, 8, 20, 24, 48, 56]);
        assert_eq!(offsets(Rules::Natural), [0, 4, 12, 24, 28, 52, 60]);
        assert_eq!(offsets(Rules::ConstantRegisters), [0, 4, 16, 28, 32, 80, 100]);
        assert_eq!(offsets(Rules::Std140), [0, 8, 16, 28, 32, 80, 112]);
        assert_eq!(offsets(Rules::Std430), [0, 8, 16, 28, 32, 56, 64]);
    }

    #[test]
    fn a_huge_array_saturates() {
        let mut types = Types::default();
        let row = types.array(TypeId::F32, 1 << 20);
        let grid = types.array(row, 1 << 20);
        assert_eq!(Memory::new(Rules::Cuda).size(&types, grid), UNBOUNDED);
    }
}
