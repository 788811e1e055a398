//! The parts of types that describe memory and handles: buffers, textures, pointers and opaque objects.

use crate::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    Write,
    RasterizerOrdered,
    /// Sampler feedback textures.
    Feedback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    /// Buffers and device addresses: the default for `T*`.
    Device,
    GroupShared,
    /// Locals and static variables.
    Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Structured,
    Append,
    Consume,
    /// The element is `uint`.
    ByteAddress,
    /// A GLSL `buffer` block: one element, reached by [`Op::Deref`](crate::Op::Deref).
    Storage,
}

/// The packing that the source asks of a buffer's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DataLayout {
    /// Whatever the target and the flags say.
    #[default]
    Default,
    Std140,
    Std430,
    Scalar,
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureShape {
    D1,
    D2,
    D3,
    Cube,
    /// `Buffer<T>` and `RWBuffer<T>`.
    Buffer,
    /// `SubpassInput<T>`.
    Subpass,
}

/// Every kind of texture. An image format is a decoration of the variable, not a part of the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// A scalar or a vector; for feedback textures, an opaque type.
    pub element: TypeId,
    pub shape: TextureShape,
    pub access: Access,
    pub array: bool,
    pub multisample: bool,
    /// A depth texture, sampled with comparison.
    pub shadow: bool,
    /// Carries its own sampler, as `Sampler2D` does.
    pub combined: bool,
}

/// A built-in object that only primitives look inside, under its HLSL name: `RayQuery<0>`, `TriangleStream<Vertex>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub name: String,
    pub arguments: Vec<OpaqueArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueArgument {
    Type(TypeId),
    Int(i64),
}

impl Opaque {
    /// The first type argument: what a stream, a patch or a mesh output holds.
    pub fn element(&self) -> Option<TypeId> {
        self.arguments.iter().find_map(|argument| match *argument {
            OpaqueArgument::Type(ty) => Some(ty),
            OpaqueArgument::Int(_) => None,
        })
    }

    /// The first integer argument: the size of a patch or a mesh output, or the flags of a ray query.
    pub fn count(&self) -> Option<i64> {
        self.arguments.iter().find_map(|argument| match *argument {
            OpaqueArgument::Int(value) => Some(value),
            OpaqueArgument::Type(_) => None,
        })
    }
}
