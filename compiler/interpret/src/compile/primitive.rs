//! The rows of the primitive table that the interpreter implements. The library builds all others from these.

use slangpad_ir::primitive::{AtomicOp, BarrierOp, BufferOp, Kind, TextureOp, WaveOp};
use slangpad_ir::{BinaryOp, Primitive, Scalar, Type, TypeId, Value};
use smallvec::smallvec;

use super::{Binding, Compiled, Compiler, Data, Location, Place};
use crate::code::{Builtin, Opcode, Operation, Reg, Words, word_count};
use crate::machine::{WAVE, texture};

/// The words of a buffer's handle that come after its pointer.
const COUNT: usize = 2;
const COUNTER: usize = 4;

impl Compiler<'_, '_> {
    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: &[Value], ty: TypeId) -> Compiled<Binding> {
        let words = match (primitive.kind(), arguments) {
            (Kind::Maths, _) => self.componentwise(Operation::Maths(primitive), arguments, ty)?,
            (Kind::NonUniform, &[index]) => return self.binding(index),
            (Kind::Printf, _) => self.print(arguments)?,
            (Kind::Buffer(op), &[buffer, ref rest @ ..]) => return self.buffer(op, buffer, rest, ty),
            (Kind::Atomic(op), &[place, ref operands @ ..]) => {
                let destination = self.place(place)?;
                self.atomic(op, &destination, self.ty(place), operands)?
            }
            (Kind::Barrier(BarrierOp::Fence), _) => {
                self.features.synchronizes = true;
                Words::new()
            }
            (Kind::Barrier(op), _) => {
                self.features.waves |= op == BarrierOp::Wave;
                self.code.emit(Opcode::Barrier(op), &[], 0)
            }
            (Kind::Wave(op), _) => self.wave(op, arguments)?,
            (Kind::Texture(op), &[texture, ..]) => self.texture(op, self.ty(texture), arguments, ty)?,
            _ => return Err(self.unsupported(format!("`{}`", primitive.name()))),
        };
        Ok(Binding::Data(Data::Words(words)))
    }

    fn print(&mut self, arguments: &[Value]) -> Compiled<Words> {
        let (mut inputs, mut types) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let (ty, words) = (self.ty(argument), self.words(argument)?);
            if ty == TypeId::STRING {
                inputs.push(words[0]);
                types.push(None);
            } else if self.module.types.as_struct(ty).is_some() {
                return Err(self.unsupported("printing a struct"));
            } else {
                let scalar = self.scalar(ty);
                types.extend(words.chunks(word_count(scalar)).map(|_| Some(scalar)));
                inputs.extend(words);
            }
        }
        self.features.prints = true;
        Ok(self.code.emit(Opcode::Print(types.into_iter().skip(1).collect()), &inputs, 0))
    }

    fn buffer(&mut self, op: BufferOp, buffer: Value, arguments: &[Value], ty: TypeId) -> Compiled<Binding> {
        let handle = self.words(buffer)?;
        let words = match (op, arguments) {
            (BufferOp::Length, _) if handle.len() > COUNT => smallvec![handle[COUNT]],
            (BufferOp::Stride, _) => {
                let element = self.module.types.inner(self.ty(buffer)).unwrap_or(TypeId::U32);
                smallvec![self.code.constant(self.shared.shapes.stride(element))]
            }
            (BufferOp::Counter, _) if handle.len() > COUNTER => {
                return Ok(Binding::Place(Place::Memory(Self::pointee(&handle[COUNTER..], ty))));
            }
            (BufferOp::LoadBytes, &[offset]) => {
                let place = self.bytes(&handle, offset, ty)?;
                return self.load(&place).map(Binding::Data);
            }
            (BufferOp::StoreBytes, &[offset, value]) => {
                let (place, data) = (self.bytes(&handle, offset, self.ty(value))?, self.data(value)?);
                self.store(&place, &data);
                Words::new()
            }
            (BufferOp::AtomicBytes(op), &[offset, ref operands @ ..]) => {
                let place = self.bytes(&handle, offset, ty)?;
                self.atomic(op, &place, ty, operands)?
            }
            _ => return Err(self.unsupported("this operation on this kind of buffer")),
        };
        Ok(Binding::Data(Data::Words(words)))
    }

    /// A scalar in a byte-address buffer. The offset is rounded down to a word, or to the scalar if that is smaller.
    fn bytes(&mut self, handle: &[Reg], offset: Value, ty: TypeId) -> Compiled<Place> {
        let (offset, align) = (self.word(offset)?, self.shared.shapes.size(ty).clamp(1, 4));
        let offset = self.code.with_constant(BinaryOp::And, offset, !(align - 1));
        let offset = self.code.binary(BinaryOp::Add, handle[0], offset);
        Ok(Place::Memory(Location { offset, ..Self::pointee(handle, ty) }))
    }

    /// On a vector, each component is atomic by itself.
    fn atomic(&mut self, op: AtomicOp, place: &Place, ty: TypeId, operands: &[Value]) -> Compiled<Words> {
        let (address, scalar) = (self.address(place)?, self.scalar(ty));
        let operands = operands.iter().map(|&operand| self.words(operand)).collect::<Compiled<Vec<_>>>()?;
        let (size, mut old) = (word_count(scalar), Words::new());
        self.features.synchronizes |= matches!(op, AtomicOp::CompareExchange | AtomicOp::Exchange | AtomicOp::Load);
        for component in 0..self.word_count(ty) / size {
            let offset =
                self.code.with_constant(BinaryOp::Add, address[0], component as u32 * scalar.bits().div_ceil(8));
            let mut inputs = vec![offset, address[1]];
            inputs.extend(operands.iter().flat_map(|words| words.iter().skip(component * size).take(size)));
            old.extend(self.code.emit(Opcode::Atomic(op, scalar), &inputs, size));
        }
        Ok(old)
    }

    fn wave(&mut self, op: WaveOp, arguments: &[Value]) -> Compiled<Words> {
        self.features.waves = true;
        Ok(smallvec![match (op, arguments) {
            (WaveOp::LaneIndex, _) => self.wave_position(BinaryOp::Remainder),
            (WaveOp::WaveIndex, _) => self.wave_position(BinaryOp::Divide),
            (WaveOp::LaneCount, _) => self.code.constant(WAVE as u32),
            (WaveOp::ActiveMask, _) => self.builtin(Builtin::ActiveMask),
            (WaveOp::Ballot, &[condition, mask]) => {
                let inputs = [self.word(condition)?, self.word(mask)?];
                self.code.emit_word(Opcode::Ballot, &inputs)
            }
            (WaveOp::Shuffle, &[value, lane, ..]) => {
                let (words, lane) = (self.words(value)?, self.word(lane)?);
                return Ok(words.into_iter().map(|word| self.code.emit_word(Opcode::Shuffle, &[word, lane])).collect());
            }
            _ => return Err(self.unsupported("this wave operation")),
        }])
    }

    fn texture(&mut self, op: TextureOp, handle: TypeId, arguments: &[Value], ty: TypeId) -> Compiled<Words> {
        let is_modelled = !matches!(
            op,
            TextureOp::Sample { compare: true, .. }
                | TextureOp::Gather { compare: true, .. }
                | TextureOp::LevelOfDetail { .. }
                | TextureOp::Texel
                | TextureOp::Samples
        );
        let named = match self.module.types[handle] {
            Type::Texture(texture) if is_modelled && !texture.multisample => op.operands(texture.combined, arguments),
            _ => None,
        };
        let named =
            named.filter(|named| named.clamp.is_none()).ok_or_else(|| self.unsupported("this texture operation"))?;
        let scalar = self.scalar(named.value.map_or(ty, |value| self.ty(value)));
        if word_count(scalar) > 1 {
            return Err(self.unsupported("a texture of 64-bit elements"));
        }
        let mut inputs = [Reg::ZERO; texture::INPUTS];
        inputs[texture::SEGMENT] = self.words(named.texture)?[1];
        let is_filtered = matches!(op, TextureOp::Sample { .. } | TextureOp::Gather { .. });
        let position = if is_filtered { Scalar::F32 } else { Scalar::I32 };
        for (operand, first, wanted) in [
            (named.coordinate, texture::COORDINATE, position),
            (named.level, texture::LEVEL, position),
            (named.offset, texture::OFFSET, Scalar::I32),
            (named.value, texture::VALUE, scalar),
            (named.gradients.map(|it| it.0), texture::GRADIENTS, Scalar::F32),
            (named.gradients.map(|it| it.1), texture::GRADIENTS + 3, Scalar::F32),
        ] {
            let Some(operand) = operand else { continue };
            let (words, from) = (self.words(operand)?, self.scalar(self.ty(operand)));
            for (input, component) in inputs[first..].iter_mut().zip(words.chunks(word_count(from))) {
                *input = self.code.convert(component, from, wanted)[0];
            }
        }
        let outputs = self.word_count(ty);
        Ok(self.code.emit(Opcode::Texture(op, scalar), &inputs, outputs))
    }
}
