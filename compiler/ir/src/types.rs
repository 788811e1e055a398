//! Types, interned so that comparing ids compares types. Structs are nominal: each `add_struct` makes a new one.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use slangpad_source::Span;

use crate::{
    Access, AddressSpace, Arena, BufferKind, DataLayout, Decorations, FunctionId, Opaque, Scalar, StructId, Texture,
    TypeId,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// One to four components.
    Vector {
        element: Scalar,
        len: u8,
    },
    /// Indexing gives a row, whatever the layout, which matters only in memory that the host sees.
    Matrix {
        element: Scalar,
        rows: u8,
        columns: u8,
        layout: MatrixLayout,
    },
    /// `len` is `None` for an unsized array. It may be zero.
    Array {
        element: TypeId,
        len: Option<u32>,
    },
    /// May have no fields.
    Struct(StructId),
    Pointer {
        pointee: TypeId,
        space: AddressSpace,
    },
    /// Only constants have this type.
    String,
    Buffer {
        kind: BufferKind,
        element: TypeId,
        access: Access,
        layout: DataLayout,
    },
    /// `ConstantBuffer<T>`, or a `cbuffer` block.
    ConstantBuffer {
        element: TypeId,
        layout: DataLayout,
    },
    ParameterBlock {
        element: TypeId,
    },
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    /// Stored as the scalar or vector inside it, and touched only by primitives.
    Atomic(TypeId),
    Opaque(Opaque),
}

/// In Slang's terms: a row-major matrix keeps each `m[i]` contiguous.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixLayout {
    RowMajor,
    ColumnMajor,
}

#[derive(Clone, Debug, Default)]
pub struct Struct {
    /// An identifier, not necessarily unique: `Stack`.
    pub name: String,
    /// The type as Slang spells it: `Stack<int, 4>`. Empty where that is just the name.
    pub spelling: String,
    pub kind: StructKind,
    pub fields: Vec<Field>,
    pub decorations: Decorations,
    /// Present if the struct is differentiable.
    pub differential: Option<Differential>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StructKind {
    #[default]
    Plain,
    /// The members of a `cbuffer` or of a GLSL block, which the source names without a prefix.
    Block,
    /// A tuple or an optional, whose fields have no names in the source.
    Tuple,
    /// `DifferentialPair<T>`: the fields are the primal and the differential.
    Pair,
    /// An interface value as the host writes it: `uint2` of type information, `uint2` whose `x` is a
    /// [`Conformance::id`](crate::Conformance::id), then the payload as `uint` fields.
    Existential,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    pub decorations: Decorations,
    /// The field of the struct's differential type that holds this one's derivative.
    pub derivative: Option<u32>,
    pub span: Span,
}

/// A struct's conformance to `IDifferentiable`.
#[derive(Clone, Copy, Debug)]
pub struct Differential {
    pub ty: TypeId,
    /// It is an `IDifferentiablePtrType`, whose derivative is never added or zeroed.
    pub is_pointer_like: bool,
    /// The user's `dzero` and `dadd`. Without them, both go field by field.
    pub zero: Option<FunctionId>,
    pub add: Option<FunctionId>,
}

impl Struct {
    pub fn new(name: impl Into<String>, fields: Vec<Field>) -> Self {
        Self { name: name.into(), fields, ..Self::default() }
    }
}

impl Field {
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self { name: name.into(), ty, decorations: Decorations::default(), derivative: None, span: Span::default() }
    }
}

impl TypeId {
    pub const VOID: Self = Self(Scalar::ALL.len() as u32);
    pub const STRING: Self = Self(Self::VOID.0 + 1);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const I32: Self = Self::scalar(Scalar::I32);
    pub const U32: Self = Self::scalar(Scalar::U32);
    pub const I64: Self = Self::scalar(Scalar::I64);
    pub const U64: Self = Self::scalar(Scalar::U64);
    pub const F32: Self = Self::scalar(Scalar::F32);

    /// Scalars have the same ids in every module.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self(scalar as u32)
    }
}

/// All the types of a module. Index it by [`TypeId`] or by [`StructId`].
#[derive(Clone, Debug)]
pub struct Types {
    types: Arena<TypeId, Type>,
    interned: FxHashMap<Type, TypeId>,
    pairs: FxHashMap<TypeId, TypeId>,
    pub structs: Arena<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Arena::default();
        for ty in Scalar::ALL.map(Type::Scalar).into_iter().chain([Type::Void, Type::String]) {
            types.push(ty);
        }
        Self { types, interned: FxHashMap::default(), pairs: FxHashMap::default(), structs: Arena::default() }
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            _ => *self.interned.entry(ty).or_insert_with_key(|ty| self.types.push(ty.clone())),
        }
    }

    /// Every type, in the order of interning. Not all of them need be in use.
    pub fn all(&self) -> &Arena<TypeId, Type> {
        &self.types
    }

    pub fn add_struct(&mut self, definition: Struct) -> TypeId {
        let id = self.structs.push(definition);
        self.intern(Type::Struct(id))
    }

    pub fn vector(&mut self, element: Scalar, len: u8) -> TypeId {
        self.intern(Type::Vector { element, len })
    }

    pub fn array(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Array { element, len: Some(len) })
    }

    pub fn pointer(&mut self, pointee: TypeId, space: AddressSpace) -> TypeId {
        self.intern(Type::Pointer { pointee, space })
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self[ty] {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// Empty for anything but a struct.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        self.as_struct(ty).map_or(&[], |definition| &definition.fields)
    }

    /// The component type of a scalar, a vector or a matrix.
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        match self[ty] {
            Type::Scalar(element) | Type::Vector { element, .. } | Type::Matrix { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The scalar, vector or matrix of the same shape as `ty`, with other components.
    pub fn with_scalar(&mut self, ty: TypeId, element: Scalar) -> TypeId {
        match self[ty] {
            Type::Vector { len, .. } => self.vector(element, len),
            Type::Matrix { rows, columns, layout, .. } => self.intern(Type::Matrix { element, rows, columns, layout }),
            _ => TypeId::scalar(element),
        }
    }

    /// What indexing or dereferencing `ty` gives: a component, a row, an element or a pointee.
    pub fn element(&mut self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Vector { element, .. } => Some(TypeId::scalar(element)),
            Type::Matrix { element, columns, .. } => Some(self.vector(element, columns)),
            _ => self.inner(ty),
        }
    }

    /// The one type that `ty` is built around, if it has such an argument.
    pub fn inner(&self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Array { element, .. }
            | Type::Pointer { pointee: element, .. }
            | Type::Buffer { element, .. }
            | Type::ConstantBuffer { element, .. }
            | Type::ParameterBlock { element }
            | Type::Texture(Texture { element, .. })
            | Type::Atomic(element) => Some(element),
            Type::Opaque(ref opaque) => opaque.element(),
            _ => None,
        }
    }

    /// How many components, rows, elements or fields `ty` has; `None` if it is not made of a known number of parts.
    pub fn member_count(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector { len, .. } | Type::Matrix { rows: len, .. } => Some(len.into()),
            Type::Array { len, .. } => len,
            Type::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of one of the parts that [`member_count`](Self::member_count) counts.
    pub fn member(&mut self, ty: TypeId, index: u32) -> Option<TypeId> {
        match self[ty] {
            Type::Struct(id) => self.structs[id].fields.get(index as usize).map(|field| field.ty),
            _ => self.element(ty),
        }
    }

    /// Whether `ty` itself is a handle: a buffer, a texture, a sampler or an opaque object.
    pub fn is_resource(&self, ty: TypeId) -> bool {
        matches!(
            self[ty],
            Type::Buffer { .. }
                | Type::ConstantBuffer { .. }
                | Type::ParameterBlock { .. }
                | Type::Texture(_)
                | Type::Sampler { .. }
                | Type::Opaque(_)
        )
    }

    /// Whether `test` holds for `ty` or for anything that its fields and array elements hold by value.
    pub fn contains(&self, ty: TypeId, test: &dyn Fn(TypeId) -> bool) -> bool {
        test(ty)
            || match self[ty] {
                Type::Array { element, .. } => self.contains(element, test),
                _ => self.fields(ty).iter().any(|field| self.contains(field.ty, test)),
            }
    }

    pub fn contains_resource(&self, ty: TypeId) -> bool {
        self.contains(ty, &|part| self.is_resource(part))
    }

    /// The type of the derivative of a `ty`, if it has one.
    pub fn differential(&mut self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Struct(id) => self.structs[id].differential.map(|differential| differential.ty),
            Type::Array { element, len } => {
                let element = self.differential(element)?;
                Some(self.intern(Type::Array { element, len }))
            }
            _ => self.scalar_of(ty)?.is_float().then_some(ty),
        }
    }

    /// Whether `ty` is an `IDifferentiablePtrType`, whose derivative flows forward in both modes.
    pub fn is_pointer_like(&self, ty: TypeId) -> bool {
        match self[ty] {
            Type::Array { element, .. } => self.is_pointer_like(element),
            Type::Struct(id) => self[id].differential.is_some_and(|differential| differential.is_pointer_like),
            _ => false,
        }
    }

    /// `DifferentialPair<primal>`: one struct for each primal type, itself differentiable.
    pub fn pair(&mut self, primal: TypeId) -> Option<TypeId> {
        if let Some(&pair) = self.pairs.get(&primal) {
            return Some(pair);
        }
        let differential = self.differential(primal)?;
        let field = |name, ty, index| Field { derivative: Some(index), ..Field::new(name, ty) };
        let fields = vec![field("p", primal, 0), field("d", differential, 1)];
        let spelling = format!("DifferentialPair<{}>", self.spell(primal));
        let words: Vec<_> = spelling.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let named = Struct::new(words.join("_"), fields);
        let id = self.structs.push(Struct { kind: StructKind::Pair, spelling, ..named });
        let pair = self.intern(Type::Struct(id));
        self.pairs.insert(primal, pair);
        let is_pointer_like = self.is_pointer_like(primal);
        self.structs[id].differential =
            self.pair(differential).map(|ty| Differential { ty, is_pointer_like, zero: None, add: None });
        Some(pair)
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id]
    }
}
