//! The library's `[__builtin_type("kind")]` structs, which stand for the IR's buffers, textures and other handles.

use slangpad_check::{DeclRef, Ty};
use slangpad_ir::{
    Access, AddressSpace, BufferKind, DataLayout, Opaque, OpaqueArgument, Scalar, Texture, TextureShape, Type, TypeId,
};

use crate::Lowerer;

const BUFFERS: [(&str, BufferKind, Access); 9] = [
    ("structured_buffer", BufferKind::Structured, Access::Read),
    ("rw_structured_buffer", BufferKind::Structured, Access::ReadWrite),
    ("rov_structured_buffer", BufferKind::Structured, Access::RasterizerOrdered),
    ("append_buffer", BufferKind::Append, Access::ReadWrite),
    ("consume_buffer", BufferKind::Consume, Access::ReadWrite),
    ("storage_buffer", BufferKind::Storage, Access::ReadWrite),
    ("byte_buffer", BufferKind::ByteAddress, Access::Read),
    ("rw_byte_buffer", BufferKind::ByteAddress, Access::ReadWrite),
    ("rov_byte_buffer", BufferKind::ByteAddress, Access::RasterizerOrdered),
];

const SHAPES: [(&str, TextureShape); 6] = [
    ("__Shape1D", TextureShape::D1),
    ("__Shape2D", TextureShape::D2),
    ("__Shape3D", TextureShape::D3),
    ("__ShapeCube", TextureShape::Cube),
    ("__ShapeBuffer", TextureShape::Buffer),
    ("__ShapeSubpass", TextureShape::Subpass),
];

const TEXTURE_ACCESS: [Access; 5] =
    [Access::Read, Access::ReadWrite, Access::Write, Access::RasterizerOrdered, Access::Feedback];

impl<'a> Lowerer<'_, 'a> {
    pub fn builtin_type(&mut self, named: DeclRef<'a>) -> Option<TypeId> {
        let decl = *self.checker.decl(named.id);
        let Some(kind) = decl.attribute_text("__builtin_type") else {
            let name = self.target_intrinsic(&decl)?;
            return Some(self.opaque(name, named.args));
        };
        if let ("descriptor_handle", &[resource]) = (kind, named.args) {
            let is_resource = self.handle_rules().is_some();
            return Some(if is_resource { self.declare(resource) } else { self.module.types.vector(Scalar::U32, 2) });
        }
        let layout = self.data_layout(named.args.get(1).copied());
        let mut element = || named.args.first().map_or(TypeId::U32, |&element| self.declare_in_memory(element));
        let ty = match kind {
            "constant_buffer" => Type::ConstantBuffer { element: element(), layout },
            "parameter_block" => Type::ParameterBlock { element: element() },
            "atomic" => Type::Atomic(element()),
            "sampler" => Type::Sampler { comparison: false },
            "comparison_sampler" => Type::Sampler { comparison: true },
            "texture" => {
                let element = element();
                Type::Texture(self.texture(element, named.args))
            }
            _ => match BUFFERS.iter().find(|(name, ..)| *name == kind) {
                Some(&(_, kind, access)) => Type::Buffer { kind, element: element(), access, layout },
                None => return Some(self.opaque(decl.name.as_str(), named.args)),
            },
        };
        Some(self.module.types.intern(ty))
    }

    pub fn data_layout(&self, marker: Option<Ty<'a>>) -> DataLayout {
        match self.marker_name(marker) {
            "Std140DataLayout" => DataLayout::Std140,
            "Std430DataLayout" => DataLayout::Std430,
            "ScalarDataLayout" => DataLayout::Scalar,
            "CDataLayout" => DataLayout::C,
            _ => DataLayout::Default,
        }
    }

    pub fn address_space(&mut self, space: Ty<'a>) -> AddressSpace {
        match space.as_int().and_then(|value| self.checker.enum_case_name("AddressSpace", value)) {
            Some("GroupShared") => AddressSpace::GroupShared,
            Some("ThreadLocal" | "Function" | "Generic") => AddressSpace::Thread,
            _ => AddressSpace::Device,
        }
    }

    /// The name of an empty struct that only selects a variant.
    fn marker_name(&self, marker: Option<Ty<'a>>) -> &'a str {
        marker.and_then(Ty::as_named).map_or("", |named| self.checker.decl(named.id).name.as_str())
    }

    /// The arguments are the element, the shape, whether it is an array, whether it is multisampled, the sample count,
    /// the access, whether it is a shadow texture and whether it is combined.
    fn texture(&self, element: TypeId, args: &[Ty<'a>]) -> Texture {
        let number = |index: usize| args.get(index).and_then(|arg| arg.as_int()).unwrap_or(0) as usize;
        let marker = self.marker_name(args.get(1).copied());
        let shape = SHAPES.iter().find(|(name, _)| *name == marker).or(SHAPES.get(number(1)));
        Texture {
            element,
            shape: shape.map_or(TextureShape::D2, |&(_, shape)| shape),
            access: TEXTURE_ACCESS.get(number(5)).copied().unwrap_or(Access::Read),
            array: number(2) != 0,
            multisample: number(3) != 0,
            shadow: number(6) != 0,
            combined: number(7) != 0,
        }
    }

    fn opaque(&mut self, name: &str, args: &[Ty<'a>]) -> TypeId {
        let argument =
            |&arg: &Ty<'a>| arg.as_int().map_or_else(|| OpaqueArgument::Type(self.declare(arg)), OpaqueArgument::Int);
        let arguments = args.iter().map(argument).collect();
        self.module.types.intern(Type::Opaque(Opaque { name: name.into(), arguments }))
    }
}
