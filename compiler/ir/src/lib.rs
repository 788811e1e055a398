//! The structured intermediate representation: one monomorphic [`Module`] that owns its data.
//!
//! A function is a tree of blocks. Every instruction defines a [`Value`], which is either immutable or a *place*
//! (something that can be loaded and stored). There are no phis: what changes lives in an [`Op::Variable`].

mod arena;
mod builder;
mod constant;
mod copy;
mod decoration;
pub mod evaluate;
mod function;
mod module;
mod op;
pub mod primitive;
mod resource;
mod rewrite;
mod scalar;
pub mod simplify;
mod text;
mod types;
mod validate;

pub use arena::{Arena, BlockId, FunctionId, GlobalId, Id, StructId, TypeId, Value};
pub use builder::Builder;
pub use constant::Constant;
pub use copy::Copier;
pub use decoration::{Attribute, AttributeArgument, Decorations, PackOffset, Register, Semantic};
pub use function::{Derivatives, Differentiability, Direction, Function, Inst, Mode, Parameter};
pub use module::{Conformance, EntryPoint, Global, GlobalKind, Module};
pub use op::{Arm, BinaryOp, Case, InlineText, Lanes, Loop, Op, UnaryOp, Unroll};
pub use primitive::Primitive;
pub use resource::{Access, AddressSpace, BufferKind, DataLayout, Opaque, OpaqueArgument, Texture, TextureShape};
pub use rewrite::{Rewrite, rewrite, rewrite_counted};
pub use scalar::{Literal, Scalar};
pub use slangpad_capability::{PAYLOAD_QUALIFIERS, Stage};
pub use types::{Differential, Field, MatrixLayout, Struct, StructKind, Type, Types};
pub use validate::validate;
