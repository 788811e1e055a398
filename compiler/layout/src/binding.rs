//! The layout tree: what each type consumes, and where each variable's share of it starts.

use std::rc::Rc;

use slangpad_ir::{Semantic, TypeId};

/// The count of an unsized array.
pub const UNBOUNDED: u32 = u32::MAX;

/// Something that parameters consume, numbered on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Bytes.
    Uniform,
    ConstantBuffer,
    ShaderResource,
    UnorderedAccess,
    Sampler,
    /// A binding in a Vulkan descriptor set or a WebGPU bind group.
    Descriptor,
    /// A whole register space or descriptor set.
    Space,
    PushConstant,
    ShaderRecord,
    SpecializationConstant,
    InputAttachment,
    VaryingInput,
    VaryingOutput,
    RayPayload,
    HitAttributes,
    CallablePayload,
    ExistentialType,
    ExistentialObject,
}

/// A range of one kind. For [`Kind::Uniform`] it is an offset and a size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub kind: Kind,
    pub index: u32,
    pub count: u32,
    /// At global scope, the space itself. In a field it is absent, unless the field takes a space to itself, as an
    /// unsized Direct3D array does: then it counts from the first [`Kind::Space`] of the enclosing variable.
    pub space: Option<u32>,
}

/// A parameter or a field. Its bindings count from those of whatever holds it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub bindings: Vec<Binding>,
    pub layout: Rc<TypeLayout>,
    /// Of a stage input or output: its own, or the one that it inherits.
    pub semantic: Option<Semantic>,
}

#[derive(Clone, Debug)]
pub struct TypeLayout {
    pub ty: TypeId,
    /// How much of each kind a value consumes. None is zero.
    pub sizes: Vec<(Kind, u32)>,
    pub align: u32,
    /// As [`Footprint::stride`](crate::Footprint::stride).
    pub stride: u32,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub enum Contents {
    None,
    /// One for each field of the struct.
    Fields(Vec<Variable>),
    /// Of an array, a structured buffer, a patch, a stream or a mesh output.
    Element(Rc<TypeLayout>),
    /// A constant buffer or a parameter block: what the buffer itself takes, and then what it holds.
    Group {
        container: Vec<Binding>,
        element: Variable,
    },
}

impl Kind {
    const CLASSES: [(char, Self); 4] =
        [('b', Self::ConstantBuffer), ('t', Self::ShaderResource), ('u', Self::UnorderedAccess), ('s', Self::Sampler)];

    /// The letter of a Direct3D register class.
    pub fn class(self) -> Option<char> {
        Self::CLASSES.iter().find(|&&(_, kind)| kind == self).map(|&(class, _)| class)
    }

    pub(crate) fn from_class(letter: char) -> Option<Self> {
        Self::CLASSES.iter().find(|&&(class, _)| class == letter).map(|&(_, kind)| kind)
    }

    /// Whether each space numbers this kind afresh.
    pub fn is_register(self) -> bool {
        self == Self::Descriptor || self.class().is_some()
    }
}

impl Binding {
    pub(crate) fn new(kind: Kind, index: u32, count: u32) -> Self {
        Self { kind, index, count, space: None }
    }
}

impl Variable {
    pub(crate) fn new(layout: Rc<TypeLayout>, bindings: Vec<Binding>) -> Self {
        Self { bindings, layout, semantic: None }
    }

    pub fn binding(&self, kind: Kind) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.kind == kind)
    }

    /// Where the variable's range of that kind starts, or zero.
    pub fn index(&self, kind: Kind) -> u32 {
        self.binding(kind).map_or(0, |binding| binding.index)
    }
}

impl TypeLayout {
    pub(crate) fn new(ty: TypeId) -> Self {
        Self { ty, sizes: Vec::new(), align: 1, stride: 0, contents: Contents::None }
    }

    pub fn size(&self, kind: Kind) -> u32 {
        self.sizes.iter().find(|size| size.0 == kind).map_or(0, |size| size.1)
    }

    /// Empty for anything but a struct.
    pub fn fields(&self) -> &[Variable] {
        match &self.contents {
            Contents::Fields(fields) => fields,
            _ => &[],
        }
    }

    /// Consumes `count` more of `kind`, and gives the range.
    pub(crate) fn take(&mut self, kind: Kind, count: u32) -> Binding {
        let start = self.size(kind);
        match self.sizes.iter_mut().find(|size| size.0 == kind) {
            Some(size) => size.1 = start.saturating_add(count),
            None if count > 0 => self.sizes.push((kind, count)),
            None => {}
        }
        Binding::new(kind, start, count)
    }
}
