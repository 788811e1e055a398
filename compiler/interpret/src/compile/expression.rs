//! The instructions that compute, and those that name or touch a place.

use slangpad_ir::{BinaryOp, Inst, Literal, Op, Scalar, TypeId, Value};

use super::{Binding, Compiled, Compiler, Data, Place};
use crate::code::{Operation, Words, word_count};

impl<'m> Compiler<'m, '_> {
    /// Compiles any instruction but one of control flow.
    pub(super) fn expression(&mut self, value: Value, inst: &'m Inst) -> Compiled<Binding> {
        let is_bounded = !self.instance.summary.pointed_at.contains(&value);
        Ok(match inst.op {
            Op::Variable { initial } => {
                let initial = initial.map(|initial| self.data(initial)).transpose()?;
                Binding::Place(self.variable(Some((self.instance.id, value)), inst.ty, initial)?)
            }
            Op::Element { buffer, index } => {
                let (handle, index) = (self.words(buffer)?, self.index_word(index)?);
                let [_, _, count, ..] = *handle else { return Err(self.unsupported("indexing this type")) };
                let count = if is_bounded { count } else { self.code.constant(u32::MAX) };
                let stride = self.shared.shapes.stride(inst.ty);
                Binding::Place(Place::Memory(self.element(Self::pointee(&handle, inst.ty), stride, index, count)))
            }
            Op::Deref(pointer) => Binding::Place(Place::Memory(Self::pointee(&self.words(pointer)?, inst.ty))),
            Op::Field { base, index } => {
                let (binding, index) = (self.binding(base)?, self.code.constant(index));
                self.member(binding, self.ty(base), index, true)?
            }
            Op::Index { base, index } => {
                let (binding, index) = (self.binding(base)?, self.index_word(index)?);
                self.member(binding, self.ty(base), index, is_bounded)?
            }
            Op::Primitive { primitive, ref arguments } => self.primitive(primitive, arguments, inst.ty)?,
            Op::Call { function, ref arguments } => Binding::Data(self.call(function, arguments)?),
            Op::Load(place) => Binding::Data(self.data(place)?),
            Op::Select { condition, accept, reject } if self.leaves(inst.ty).is_none() => {
                let (condition, accept, reject) = (self.word(condition)?, self.data(accept)?, self.data(reject)?);
                let result = self.spill(inst.ty, &reject)?;
                let end = self.code.open();
                self.code.branch(condition, end);
                self.store(&Place::Memory(result), &accept);
                self.code.join();
                Binding::Data(Data::Stored(result))
            }
            Op::Construct(ref members) if self.leaves(inst.ty).is_none() => {
                let result = self.temporary(inst.ty)?;
                for (index, &member) in (0..).zip(members) {
                    let data = self.data(member)?;
                    self.store_member(&Place::Memory(result), inst.ty, index, &data)?;
                }
                Binding::Data(Data::Stored(result))
            }
            _ => Binding::Data(Data::Words(self.computation(inst)?)),
        })
    }

    /// An instruction whose result, if it has one, is in registers.
    fn computation(&mut self, inst: &Inst) -> Compiled<Words> {
        let mut result = Words::new();
        match inst.op {
            Op::Store { place, value } => {
                let (place, data) = (self.place(place)?, self.data(value)?);
                self.store(&place, &data);
            }
            Op::StoreLanes { place, lanes, value } => {
                let (vector, words) = (self.place(place)?, self.words(value)?);
                for (&lane, component) in lanes.iter().zip(words.chunks(words.len() / lanes.len())) {
                    self.store_member(&vector, self.ty(place), lane.into(), &Data::Words(component.into()))?;
                }
            }
            Op::AddressOf(place) => {
                let place = self.place(place)?;
                result = self.address(&place)?;
            }
            Op::Offset { pointer, count } => result = self.offset(pointer, count)?,
            Op::Unary(op, operand) => result = self.componentwise(Operation::Unary(op), &[operand], inst.ty)?,
            Op::Binary(op, left, right) => {
                result = self.componentwise(Operation::Binary(op), &[left, right], inst.ty)?
            }
            Op::Select { condition, accept, reject } => {
                let (conditions, accept, reject) = (self.words(condition)?, self.words(accept)?, self.words(reject)?);
                for (word, (&accepted, &rejected)) in accept.iter().zip(&reject).enumerate() {
                    result.push(self.code.select(
                        conditions[word * conditions.len() / accept.len()],
                        accepted,
                        rejected,
                    ));
                }
            }
            Op::Convert(operand) => {
                let (from, to) = (self.scalar(self.ty(operand)), self.scalar(inst.ty));
                for component in self.words(operand)?.chunks(word_count(from)) {
                    result.extend(self.code.convert(component, from, to));
                }
            }
            Op::Bitcast(operand) => result = self.words(operand)?,
            Op::Splat(scalar) => {
                result = self.words(scalar)?.iter().copied().cycle().take(self.word_count(inst.ty)).collect()
            }
            Op::Construct(ref members) => {
                for &member in members {
                    result.extend(self.words(member)?);
                }
            }
            Op::Swizzle { vector, lanes } => {
                let (words, size) = (self.words(vector)?, word_count(self.scalar(inst.ty)));
                lanes.iter().for_each(|&lane| result.extend_from_slice(&words[usize::from(lane) * size..][..size]));
            }
            Op::Inline(_) => return Err(self.unsupported("running `__intrinsic_asm` or `__target_intrinsic` text")),
            _ => return Err(self.unsupported("this statement")),
        }
        Ok(result)
    }

    fn store_member(&mut self, place: &Place, whole: TypeId, index: u32, data: &Data) -> Compiled {
        let index = self.code.constant(index);
        if let Binding::Place(member) = self.member(Binding::Place(place.clone()), whole, index, true)? {
            self.store(&member, data);
        }
        Ok(())
    }

    /// The component type of a scalar, a vector or a matrix. A pointer counts as a `uint64_t`.
    pub(super) fn scalar(&self, ty: TypeId) -> Scalar {
        self.shared.shapes.types.scalar_of(self.shared.shapes.plain(ty)).unwrap_or(Scalar::U64)
    }

    /// Applies an operation to each component in turn. A scalar operand serves all of them.
    pub(super) fn componentwise(&mut self, operation: Operation, operands: &[Value], ty: TypeId) -> Compiled<Words> {
        let typed = |&operand| Ok((self.scalar(self.ty(operand)), self.words(operand)?));
        let operands = operands.iter().map(typed).collect::<Compiled<Vec<(Scalar, Words)>>>()?;
        let (scalar, mut result) = (self.scalar(ty), Words::new());
        for index in 0..self.word_count(ty) / word_count(scalar) {
            let components = operands.iter().map(|(scalar, words)| {
                (*scalar, words.chunks(word_count(*scalar)).nth(index).unwrap_or(words.as_slice()))
            });
            result.extend(self.code.calculate(operation, &components.collect::<smallvec::SmallVec<[_; 3]>>(), scalar));
        }
        Ok(result)
    }

    fn offset(&mut self, pointer: Value, count: Value) -> Compiled<Words> {
        let pointee = self.shared.shapes.types.inner(self.ty(pointer)).unwrap_or(TypeId::VOID);
        let stride = self.code.literal(Literal::from_bits(Scalar::U64, self.shared.shapes.stride(pointee).into()));
        let (base, elements) = (self.words(pointer)?, self.words(count)?);
        let elements = self.code.convert(&elements, self.scalar(self.ty(count)), Scalar::U64);
        let mut wide = |op, left: &Words, right: &Words| {
            self.code.calculate(Operation::Binary(op), &[(Scalar::U64, left), (Scalar::U64, right)], Scalar::U64)
        };
        let distance = wide(BinaryOp::Multiply, &elements, &stride);
        Ok(wide(BinaryOp::Add, &base, &distance))
    }
}
