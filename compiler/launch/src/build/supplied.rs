//! Puts the values of `//TEST_INPUT:` lines into the parameters that they name.

use slangpad_ir::{self as ir, Decorations, StructKind, Type};
use slangpad_layout::{Memory, Rules};
use slangpad_source::{Diagnostic, Span};

use super::{Builder, Built, Cursor, Parameter};
use crate::test_input::{Datum, Options, Step, TestInputs, Value, ValueKind};
use crate::{Element, Number, Output, Part, ResourceId, ResourceKind, Sampler, Scalar, TexelFormat};

/// The side of a texture whose line gives none.
const TEXTURE_SIDE: u32 = 4;
/// Where an interface value keeps the number of its type, and its payload.
const CONFORMANCE_OFFSET: u32 = 8;
const PAYLOAD_OFFSET: u32 = 16;

/// The address of a named buffer in `data`, which a later line may create.
struct Link {
    buffer: ResourceId,
    offset: u32,
    target: String,
    span: Span,
}

struct Supplier<'b, 'a> {
    builder: &'b mut Builder<'a>,
    /// Of the parameter that is being set.
    decorations: &'a Decorations,
    links: &'b mut Vec<Link>,
}

impl<'a> Builder<'a> {
    pub(super) fn supply(&mut self, parameters: &[Parameter<'a>], inputs: &TestInputs) -> Built {
        let mut links = Vec::new();
        for binding in &inputs.bindings {
            self.span = binding.value.span;
            // A line may be for a parameter that the preprocessor or the choice of entry point has left out.
            let Some((parameter, path)) = self.find(parameters, &binding.path) else { continue };
            let cursor = path.iter().try_fold(parameter.cursor.clone(), |cursor, step| self.step(&cursor, step))?;
            Supplier { builder: self, decorations: parameter.decorations, links: &mut links }
                .assign(&cursor, &binding.value)?;
        }
        self.plan.forged_handles |= !links.is_empty();
        for Link { buffer, offset, target, span } in links {
            self.span = span;
            let id = self.storage_named(&target).ok_or_else(|| self.error(format!("no buffer is named `{target}`")))?;
            self.relocate(buffer, offset, id);
        }
        Ok(())
    }

    /// The parameter that a path starts in, and the steps from there. A member of a `cbuffer` needs no prefix.
    fn find<'p>(&self, parameters: &'p [Parameter<'a>], path: &'p [Step]) -> Option<(&'p Parameter<'a>, &'p [Step])> {
        let (Step::Field(name), rest) = path.split_first()? else { return None };
        let types = &self.shapes.types;
        let block = |parameter: &Parameter| {
            types.as_struct(types.inner(parameter.cursor.part.ty)?).filter(|block| block.kind == StructKind::Block)
        };
        let named =
            parameters.iter().find(|it| it.cursor.name == *name || block(it).is_some_and(|it| it.name == *name));
        let around =
            || parameters.iter().find(|it| block(it).is_some_and(|it| it.fields.iter().any(|it| it.name == *name)));
        named.map(|parameter| (parameter, rest)).or_else(|| Some((around()?, path)))
    }

    fn step(&mut self, from: &Cursor, step: &Step) -> Built<Cursor> {
        let from = self.contents(from)?;
        let fields = self.shapes.types.fields(from.part.ty);
        let (index, wanted) = match step {
            &Step::Index(index) if matches!(self.shapes.types[from.part.ty], Type::Array { len: None, .. }) => {
                return self.unsized_element(&from, index);
            }
            Step::Index(index) => (Some(*index), format!("member {index}")),
            Step::Field(name) => match fields.iter().position(|field| field.name == *name) {
                None if fields.first().is_some_and(|field| field.decorations.has("base")) => {
                    let base = self.step(&from, &Step::Index(0))?;
                    return self.step(&Cursor { name: from.name, ..base }, step);
                }
                None if matches!(self.shapes.types[from.part.ty], Type::Vector { .. }) => (
                    (0..).zip(["x", "y", "z", "w"]).find(|(_, known)| known == name).map(|it| it.0),
                    format!("component `{name}`"),
                ),
                position => (position.map(|index| index as u32), format!("field `{name}`")),
            },
        };
        let member = index.and_then(|index| self.member(&from, index));
        member.ok_or_else(|| self.error(format!("`{}` has no {wanted}", from.name)))
    }
}

impl Supplier<'_, '_> {
    fn assign(&mut self, at: &Cursor, value: &Value) -> Built {
        self.builder.span = value.span;
        let inside = self.builder.contents(at)?;
        let (is_block, at) = (inside.buffer != at.buffer, &inside);
        let ty = self.builder.shapes.types[self.builder.shapes.plain(at.part.ty)].clone();
        let is_interface =
            self.builder.shapes.types.as_struct(at.part.ty).is_some_and(|it| it.kind == StructKind::Existential);
        let is_address = matches!(ty, Type::Buffer { .. } | Type::Pointer { .. } | Type::Scalar(ir::Scalar::U64));
        match (&value.kind, ty) {
            (ValueKind::Number(number), Type::Scalar(scalar)) => {
                self.builder.write(at.buffer, at.part.offset, scalar.into(), *number);
            }
            (ValueKind::Number(_), Type::Pointer { .. }) => {}
            (ValueKind::Bytes(options), _) if !is_address || is_block => self.bytes(at, options),
            (ValueKind::Buffer(options), _) if is_block => self.bytes(at, options),
            (ValueKind::Bytes(options), Type::Scalar(_)) => self.bytes(at, options),
            (ValueKind::Buffer(options) | ValueKind::Bytes(options), _) if is_address => {
                let counted = u64::from(options.count.unwrap_or(0)) * u64::from(options.stride.unwrap_or(4));
                let size =
                    counted.max(pieces(options).map(|(_, size)| u64::from(size)).sum::<u64>().next_multiple_of(4));
                let id = self.builder.bind_buffer(at, size, options.counter.unwrap_or(0))?;
                self.forge(self.builder.element_type(at));
                self.data(id, 0, u32::MAX, options);
                self.output(at, id, Some(size as u32), value);
            }
            (ValueKind::Buffer(options) | ValueKind::Texture(options), Type::Texture(ty)) => {
                self.texture(at, ty, options, value)?;
            }
            (ValueKind::Sampler(options), Type::Sampler { .. }) => {
                self.builder
                    .add(&at.name, ResourceKind::Sampler(Sampler { filter: options.filter, ..Sampler::default() }))?;
            }
            (
                ValueKind::Aggregate { items, .. },
                Type::Buffer { element, .. } | Type::Pointer { pointee: element, .. },
            ) => {
                let stride = self.builder.shapes.stride(element);
                let buffer = self.builder.bind_buffer(at, items.len() as u64 * u64::from(stride), 0)?;
                self.output(at, buffer, None, value);
                for (index, (_, item)) in (0..).zip(items) {
                    let name = format!("{}[{index}]", at.name);
                    self.assign(&Cursor { name, buffer, part: Part::new(element, index * stride) }, item)?;
                }
            }
            (ValueKind::Aggregate { type_name: Some(name), items }, _) if is_interface => {
                self.object(at, name, items)?
            }
            (ValueKind::Aggregate { items, .. }, Type::Scalar(_)) if items.len() == 1 => {
                self.assign(at, &items[0].1)?
            }
            (ValueKind::Aggregate { items, .. }, _) => self.members(at, items)?,
            // Braces may be left out around the first member.
            _ => match self.builder.member(at, 0).filter(|_| !is_interface) {
                Some(first) => self.assign(&first, value)?,
                None => {
                    let ty = self.builder.shapes.types.spell(at.part.ty);
                    return Err(self
                        .builder
                        .error(format!("this value does not fit `{}`, whose type is `{ty}`", at.name)));
                }
            },
        }
        Ok(())
    }

    fn members(&mut self, at: &Cursor, items: &[(Option<String>, Value)]) -> Built {
        (0..).zip(items).try_for_each(|(index, (name, item))| {
            self.builder.span = item.span;
            let member = self.builder.step(at, &name.clone().map_or(Step::Index(index), Step::Field))?;
            self.assign(&member, item)
        })
    }

    /// An interface value: the number of its type, then its fields without CUDA's padding.
    fn object(&mut self, at: &Cursor, name: &str, items: &[(Option<String>, Value)]) -> Built {
        let same = |a: &str, b: &str| {
            a.replace("::", ".").split_whitespace().collect::<String>()
                == b.replace("::", ".").split_whitespace().collect::<String>()
        };
        let interface = self.builder.shapes.types.spell(at.part.ty);
        let mut conformances = self.builder.module.conformances.iter();
        let Some(conformance) =
            conformances.find(|it| same(&it.type_name, name) && same(&it.interface_name, &interface))
        else {
            return Err(self
                .builder
                .error(format!("no type `{name}` that conforms to `{interface}` is in the program")));
        };
        let Cursor { buffer, part: Part { offset, .. }, .. } = *at;
        self.builder.write(
            buffer,
            offset + CONFORMANCE_OFFSET,
            Scalar::Uint32,
            Number::Unsigned(conformance.id.into()),
        );
        self.forge(conformance.ty);
        let room = self.builder.shapes.size(at.part.ty).saturating_sub(PAYLOAD_OFFSET);
        let outer = std::mem::replace(&mut self.builder.shapes.memory, Memory::new(Rules::Payload));
        if self.builder.shapes.size(conformance.ty) > room {
            let what = format!("passing a `{name}` as a `{interface}`, which has room for {room} bytes");
            return Err(Diagnostic::unsupported(self.builder.span, what));
        }
        self.members(&Cursor { part: Part::new(conformance.ty, offset + PAYLOAD_OFFSET), ..at.clone() }, items)?;
        self.builder.shapes.memory = outer;
        Ok(())
    }

    fn bytes(&mut self, at: &Cursor, options: &Options) {
        let size = self.builder.shapes.size(at.part.ty);
        self.forge(at.part.ty);
        self.data(at.buffer, at.part.offset, size, options);
    }

    /// Notes that the source chooses the very bytes of a `ty`.
    fn forge(&mut self, ty: ir::TypeId) {
        self.builder.plan.forged_handles |= self.builder.holds_handle(ty);
    }

    /// Writes as much of `data` as fits in `room` bytes.
    fn data(&mut self, buffer: ResourceId, start: u32, room: u32, options: &Options) {
        let mut used = 0;
        for (datum, size) in pieces(options) {
            let offset = start + used;
            used += size;
            match datum {
                _ if used > room => return,
                Datum::Number(scalar, number) => self.builder.write(buffer, offset, packed(*scalar, options), *number),
                Datum::Address(name) => {
                    self.links.push(Link { buffer, offset, target: name.clone(), span: self.builder.span })
                }
            }
        }
    }

    fn output(&mut self, at: &Cursor, buffer: ResourceId, shown: Option<u32>, value: &Value) {
        if value.output {
            let element = match self.builder.shapes.types[at.part.ty] {
                Type::Buffer { kind: ir::BufferKind::ByteAddress, .. } | Type::Scalar(_) => Element::word(),
                _ => self.builder.shapes.element(self.builder.element_type(at)),
            };
            self.builder.plan.outputs.push(Output { buffer, element, shown });
        }
    }

    fn texture(&mut self, at: &Cursor, ty: ir::Texture, options: &Options, value: &Value) -> Built {
        let side = options.size.unwrap_or(TEXTURE_SIDE);
        let mut texture = self.builder.blank_texture(ty, self.decorations, [side; 3])?;
        if let ValueKind::Texture(_) = value.kind {
            texture.format =
                options.format.unwrap_or(if texture.writable { texture.format } else { TexelFormat::RGBA8 });
            texture.layers = texture.layers.map(|_| options.array_length.unwrap_or(1).max(1));
            let chain = side.max(1).ilog2() + 1;
            texture.levels = options.mip_maps.filter(|&levels| levels > 0).unwrap_or(chain).min(if texture.writable {
                1
            } else {
                chain
            });
            texture.sampler.filter = options.filter;
            if !options.zero {
                texture.data = vec![0; texture.format.channel.scalar.size()];
                texture.format.channel.encode(1.0, &mut texture.data);
            }
        } else {
            texture.format = options.format.unwrap_or(texture.format);
            for (datum, size) in pieces(options) {
                let end = texture.data.len();
                texture.data.resize(end + size as usize, 0);
                if let Datum::Number(scalar, number) = *datum {
                    packed(scalar, options).write(number, &mut texture.data[end..]);
                }
            }
            texture.size[0] = options.count.unwrap_or(0).max(texture.data.len().div_ceil(texture.format.size()) as u32);
            texture.data.resize(texture.byte_size().min(crate::limits::RESOURCE_BYTES) as usize, 0);
        }
        let format = texture.format;
        let buffer = self.builder.bind_texture(at, texture)?;
        if value.output {
            let element =
                if self.builder.shapes.size(ty.element) as usize == format.size() && !format.channel.normalized {
                    self.builder.shapes.element(ty.element)
                } else {
                    Element::word()
                };
            self.builder.plan.outputs.push(Output { buffer, element, shown: None });
        }
        Ok(())
    }
}

/// The type that a literal of `data` is stored as: a stride of 1 or 2 packs integers to that width.
fn packed(scalar: Scalar, options: &Options) -> Scalar {
    match (scalar, options.stride) {
        (Scalar::Int32, Some(1)) => Scalar::Int8,
        (Scalar::Int32, Some(2)) => Scalar::Int16,
        (Scalar::Float, Some(2)) => Scalar::Half,
        _ => scalar,
    }
}

/// Each item of `data`, with its size.
fn pieces(options: &Options) -> impl Iterator<Item = (&Datum, u32)> {
    options.data.iter().map(|datum| match *datum {
        Datum::Number(scalar, _) => (datum, packed(scalar, options).size() as u32),
        Datum::Address(_) => (datum, 8),
    })
}
