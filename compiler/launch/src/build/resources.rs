//! Adds resources to a plan within its limits, and binds handles to them.

use slangpad_ir::{self as ir, Access, BufferKind, Decorations, Type, TypeId};
use slangpad_source::Diagnostic;

use super::{Builder, Built, Cursor};
use crate::{
    Buffer, BufferRole, Channel, Number, Part, Relocation, Resource, ResourceId, ResourceKind, Sampler, Scalar,
    TexelFormat, Texture, TextureShape, limits,
};

/// From a buffer's pointer to its count, and from an append buffer's elements to its counter.
const COUNT_OFFSET: u32 = 8;
pub(crate) const COUNTER_OFFSET: u32 = 16;

impl Builder<'_> {
    pub(super) fn add(&mut self, name: &str, kind: ResourceKind) -> Built<ResourceId> {
        self.reserve(name, kind.size())?;
        if self.plan.resources.len() >= limits::RESOURCES {
            return Err(Diagnostic::limit(
                self.span,
                format!("a run may have at most {} resources", limits::RESOURCES),
            ));
        }
        self.plan.resources.push(Resource { name: name.into(), kind });
        Ok(ResourceId(self.plan.resources.len() as u32 - 1))
    }

    pub(super) fn add_buffer(&mut self, name: &str, role: BufferRole, size: u64) -> Built<ResourceId> {
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        self.add(name, ResourceKind::Buffer(Buffer { role, size, ..Buffer::default() }))
    }

    fn reserve(&mut self, name: &str, size: u64) -> Built {
        self.size = self.size.saturating_add(size);
        let message = match () {
            () if size > limits::RESOURCE_BYTES => {
                format!("`{name}` is over the limit of {} MiB", limits::RESOURCE_BYTES >> 20)
            }
            () if self.size > limits::PLAN_BYTES => {
                format!("with `{name}`, the resources are over the limit of {} MiB in all", limits::PLAN_BYTES >> 20)
            }
            () => return Ok(()),
        };
        Err(Diagnostic::limit(self.span, message))
    }

    pub(super) fn edit(&mut self, id: ResourceId, change: impl FnOnce(&mut Buffer)) {
        if let ResourceKind::Buffer(buffer) = &mut self.plan.resources[id.index()].kind {
            change(buffer);
        }
    }

    pub(super) fn write(&mut self, id: ResourceId, offset: u32, scalar: Scalar, value: Number) {
        self.edit(id, |buffer| {
            let end = (offset as usize + scalar.size()).min(buffer.size as usize);
            buffer.data.resize(end.max(buffer.data.len()), 0);
            scalar.write(value, buffer.data.get_mut(offset as usize..).unwrap_or_default());
        });
    }

    /// What the handle at `at` has been bound to.
    pub(super) fn bound(&self, at: &Cursor) -> Option<ResourceId> {
        self.handles.get(&(at.buffer, at.part.offset)).copied()
    }

    pub(super) fn relocate(&mut self, id: ResourceId, offset: u32, target: ResourceId) {
        self.handles.insert((id, offset), target);
        self.edit(id, |buffer| buffer.relocations.push(Relocation { offset, target }));
    }

    /// Whether a `ty` has an address or a resource in it.
    pub(super) fn holds_handle(&self, ty: TypeId) -> bool {
        let types = &self.shapes.types;
        types.contains(ty, &|ty| {
            types.is_resource(ty) || matches!(types[ty], Type::Pointer { .. } | Type::Array { len: None, .. })
        })
    }

    /// The type of the elements behind a buffer or a pointer.
    pub(super) fn element_type(&self, at: &Cursor) -> TypeId {
        self.shapes.types.inner(at.part.ty).unwrap_or(TypeId::U32)
    }

    /// Makes a buffer for a buffer handle or a pointer, of `size` bytes rounded up to whole elements. An append or
    /// consume buffer gets a counter.
    pub(super) fn bind_buffer(&mut self, at: &Cursor, size: u64, counter: u32) -> Built<ResourceId> {
        let stride = u64::from(self.shapes.stride(self.element_type(at)).max(1));
        let count = size.div_ceil(stride);
        let id = self.add_buffer(&at.name, BufferRole::Storage, count.saturating_mul(stride))?;
        self.counts.insert(id, count as u32);
        self.relocate(at.buffer, at.part.offset, id);
        if let Type::Buffer { kind, .. } = self.shapes.types[at.part.ty]
            && kind != BufferKind::Storage
        {
            let length = if kind == BufferKind::ByteAddress { size } else { count };
            self.write(at.buffer, at.part.offset + COUNT_OFFSET, Scalar::Uint64, Number::Unsigned(length));
            if matches!(kind, BufferKind::Append | BufferKind::Consume) {
                let offset = at.part.offset + COUNTER_OFFSET;
                let cell = self.add_buffer(&format!("{}.counter", at.name), BufferRole::Storage, 4)?;
                self.write(cell, 0, Scalar::Uint32, Number::Unsigned(counter.into()));
                self.relocate(at.buffer, offset, cell);
                self.write(at.buffer, offset + COUNT_OFFSET, Scalar::Uint64, Number::Unsigned(1));
            }
        }
        Ok(id)
    }

    /// Binds a structured buffer to the memory of an earlier one, whose elements are of the same size.
    pub(super) fn bind_view(&mut self, at: &Cursor, name: &str) -> Built {
        let stride = u64::from(self.shapes.stride(self.element_type(at)));
        let shared = self.storage_named(name).and_then(|id| Some((id, u64::from(*self.counts.get(&id)?))));
        let (id, count) = shared
            .filter(|&(id, count)| count * stride == self.plan.resources[id.index()].kind.size())
            .filter(|_| !self.holds_handle(self.element_type(at)))
            .filter(|_| matches!(self.shapes.types[at.part.ty], Type::Buffer { kind: BufferKind::Structured, .. }))
            .ok_or_else(|| self.error(format!("no structured buffer of this data is named `{name}` above")))?;
        self.relocate(at.buffer, at.part.offset, id);
        self.write(at.buffer, at.part.offset + COUNT_OFFSET, Scalar::Uint64, Number::Unsigned(count));
        Ok(())
    }

    /// What is inside a constant buffer or a parameter block, which is made on first use. Anything else is itself.
    pub(super) fn contents(&mut self, at: &Cursor) -> Built<Cursor> {
        let (Type::ConstantBuffer { element, .. } | Type::ParameterBlock { element }) = self.shapes.types[at.part.ty]
        else {
            return Ok(at.clone());
        };
        let size = self.shapes.size(element);
        let buffer = self.block(at, size.into())?;
        self.contents(&Cursor { name: at.name.clone(), buffer, part: Part::new(element, 0) })
    }

    /// An element of an unsized array, which is a pointer to a block that grows to hold it.
    pub(super) fn unsized_element(&mut self, at: &Cursor, index: u32) -> Built<Cursor> {
        let element = self.element_type(at);
        let stride = self.shapes.stride(element);
        let buffer = self.block(at, (u64::from(index) + 1) * u64::from(stride))?;
        Ok(Cursor { name: format!("{}[{index}]", at.name), buffer, part: Part::new(element, index * stride) })
    }

    /// The constant memory behind the handle at `at`, with at least `size` bytes.
    fn block(&mut self, at: &Cursor, size: u64) -> Built<ResourceId> {
        let Some(id) = self.bound(at) else {
            let id = self.add_buffer(&at.name, BufferRole::Constant, size)?;
            self.relocate(at.buffer, at.part.offset, id);
            return Ok(id);
        };
        let old = self.plan.resources[id.index()].kind.size();
        if size > old {
            self.size -= old;
            self.reserve(&at.name, size)?;
            self.edit(id, |buffer| buffer.size = size as u32);
        }
        Ok(id)
    }

    /// A texture of zeros with one level, in the format that the declaration asks for or else in its element's.
    pub(super) fn blank_texture(&self, ty: ir::Texture, decorations: &Decorations, size: [u32; 3]) -> Built<Texture> {
        let (shape, axes) = match ty.shape {
            ir::TextureShape::D1 | ir::TextureShape::Buffer => (TextureShape::D1, 1),
            ir::TextureShape::D2 | ir::TextureShape::Subpass => (TextureShape::D2, 2),
            ir::TextureShape::D3 => (TextureShape::D3, 3),
            ir::TextureShape::Cube => (TextureShape::Cube, 2),
        };
        let named = ["format", "vk_image_format"].into_iter().find_map(|name| decorations.attribute(name)?.string(0));
        let format = match named.filter(|&name| name != "unknown") {
            Some(name) => TexelFormat::parse(name)
                .ok_or_else(|| Diagnostic::unsupported(self.span, format!("running with the image format `{name}`")))?,
            None => self.natural_format(ty.element)?,
        };
        Ok(Texture {
            shape,
            size: std::array::from_fn(|axis| if axis < axes { size[axis] } else { 1 }),
            layers: ty.array.then_some(1),
            levels: 1,
            format,
            writable: ty.access != Access::Read,
            sampler: Sampler::default(),
            data: Vec::new(),
        })
    }

    fn natural_format(&self, element: TypeId) -> Built<TexelFormat> {
        let scalar = self.shapes.types.scalar_of(element).filter(|scalar| (8..=32).contains(&scalar.bits()));
        let scalar = scalar.ok_or_else(|| {
            Diagnostic::unsupported(
                self.span,
                format!("running with a texture of `{}`", self.shapes.types.spell(element)),
            )
        })?;
        let channels = self.shapes.types.member_count(element).unwrap_or(1).next_power_of_two();
        Ok(TexelFormat { channel: Channel { scalar: scalar.into(), normalized: false }, channels })
    }

    pub(super) fn bind_texture(&mut self, at: &Cursor, texture: Texture) -> Built<ResourceId> {
        self.check_sides(&format!("`{}`", at.name), &texture)?;
        let id = self.add(&at.name, ResourceKind::Texture(texture))?;
        self.relocate(at.buffer, at.part.offset, id);
        Ok(id)
    }

    pub(super) fn check_sides(&self, what: &str, texture: &Texture) -> Built {
        if !texture.size.into_iter().chain(texture.layers).all(|side| (1..=limits::TEXTURE_SIDE).contains(&side)) {
            let message = format!("each side of {what} must have from 1 to {} texels", limits::TEXTURE_SIDE);
            return Err(Diagnostic::limit(self.span, message));
        }
        Ok(())
    }
}
