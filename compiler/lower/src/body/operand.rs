//! What an expression lowers to: a value, a place, or a recipe for reading and writing something that the IR has no
//! place for, such as a swizzle, a property or a bit field. A recipe touches nothing until it is read or written.

use std::rc::Rc;

use slangpad_check::{AccessorKind, DeclId, DeclRef, Ty, TypeKind};
use slangpad_ir::{Lanes, Op, Value};

use super::BodyLowerer;
use crate::types::{element_types, is_nullable};

#[derive(Clone)]
pub(super) struct Operand<'a> {
    pub ty: Ty<'a>,
    pub form: Form<'a>,
}

#[derive(Clone)]
pub(super) enum Form<'a> {
    /// A `void`, or the zero that stands in after an error.
    Nothing,
    /// A value or a place.
    Ir(Value),
    /// The members of a pack, a tuple or a vector, each on its own.
    Parts(Rc<[Operand<'a>]>),
    Part(Rc<Operand<'a>>, Step),
    /// Another operand seen as this type: converted when read, and converted back when written.
    Converted(Rc<Operand<'a>>),
    /// A property or a subscript. The operands are `this`, if it has one, and then the indices.
    Accessed(DeclRef<'a>, Rc<[Operand<'a>]>),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Field(DeclId),
    Member(u32),
    Index(Value),
    Lanes(Lanes),
    /// The value of an optional.
    Unwrap,
}

/// Temporaries that stand in for operands, to be written back to them, the last first.
pub(super) type WriteBacks<'a> = Vec<(Operand<'a>, Value)>;

impl<'a> Operand<'a> {
    pub fn new(ty: Ty<'a>, value: Value) -> Self {
        Self { ty, form: Form::Ir(value) }
    }

    pub fn nothing(ty: Ty<'a>) -> Self {
        Self { ty, form: Form::Nothing }
    }

    pub fn parts(ty: Ty<'a>, parts: Vec<Self>) -> Self {
        Self { ty, form: Form::Parts(parts.into()) }
    }

    pub fn converted(self, ty: Ty<'a>) -> Self {
        if self.ty == ty { self } else { Self { ty, form: Form::Converted(Rc::new(self)) } }
    }

    pub fn as_ir(&self) -> Option<Value> {
        if let Form::Ir(value) = self.form { Some(value) } else { None }
    }

    /// Whether it is a swizzle or has accessors. As an operand that is changed, it is read before the operands after it.
    pub fn is_copied_in(&self) -> bool {
        matches!(self.form, Form::Part(_, Step::Lanes(_)) | Form::Accessed(..))
            && !self.ty.has_opened()
            && !self.ty.is_interface()
    }

    /// The concrete value inside an interface value, or the sized array inside an unsized one, if it is known here.
    pub fn narrowed(&self) -> Option<&Self> {
        let is_vague = |ty: Ty| ty.is_interface() || matches!(ty.kind(), TypeKind::Array(_, None));
        match &self.form {
            Form::Converted(inner) if is_vague(self.ty) && is_vague(inner.ty) => inner.narrowed(),
            Form::Converted(inner) if is_vague(self.ty) && !inner.ty.has_opened() => Some(inner),
            _ => None,
        }
    }
}

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// A part of `base`, whose type is `ty`.
    pub(super) fn step(&mut self, base: Operand<'a>, step: Step, ty: Ty<'a>) -> Operand<'a> {
        if let (Some(array), TypeKind::Array(..)) = (base.narrowed(), base.ty.kind()) {
            return self.step(array.clone(), step, ty);
        }
        let position = match step {
            Step::Member(index) => Some(index as usize),
            Step::Index(index) => self.function.literal(index).map(|index| index.bits as usize),
            _ => None,
        };
        let direct = match (&base.form, step) {
            _ if base.ty.has_opened() => None,
            (Form::Parts(parts), _) => position.and_then(|position| parts.get(position)).cloned(),
            (Form::Part(vector, Step::Lanes(outer)), Step::Lanes(inner)) => {
                let lanes = inner.iter().filter_map(|&lane| outer.get(usize::from(lane)).copied()).collect();
                Some(Operand { ty, form: Form::Part(vector.clone(), Step::Lanes(lanes)) })
            }
            (Form::Part(vector, Step::Lanes(lanes)), _) => {
                let lane = position.and_then(|position| lanes.get(position));
                lane.map(|&lane| self.step((**vector).clone(), Step::Member(lane.into()), ty))
            }
            (&Form::Ir(whole), _) => self.plain_step(whole, base.ty, step).map(|part| Operand::new(ty, part)),
            _ => None,
        };
        direct.unwrap_or_else(|| Operand { ty, form: Form::Part(Rc::new(base), step) })
    }

    /// A step that gives a place from a place.
    fn plain_step(&mut self, whole: Value, ty: Ty<'a>, step: Step) -> Option<Value> {
        Some(match step {
            Step::Field(field) => {
                let slot = Some(self.cx.slot(ty, field)).filter(|slot| slot.bits.is_none())?;
                self.ir().field(whole, slot.index)
            }
            Step::Member(index) => self.ir().member(whole, index),
            Step::Index(index) => self.ir().index(whole, index),
            Step::Unwrap if is_nullable(ty) => whole,
            Step::Unwrap => self.ir().field(whole, 0),
            Step::Lanes(_) => return None,
        })
    }

    /// The elements of a tuple or a pack.
    pub(super) fn elements(&mut self, whole: &Operand<'a>) -> Vec<Operand<'a>> {
        if let Form::Parts(parts) = &whole.form {
            return parts.to_vec();
        }
        let types = element_types(whole.ty).unwrap_or_default();
        (0..).zip(types).map(|(index, &ty)| self.step(whole.clone(), Step::Member(index), ty)).collect()
    }

    pub(super) fn read(&mut self, operand: &Operand<'a>) -> Value {
        let settled = self.settle(operand);
        self.ir().read(settled)
    }

    /// The operand as the IR sees it, for reading: a place where there is one, so that a part can be loaded alone.
    pub(super) fn settle(&mut self, operand: &Operand<'a>) -> Value {
        let simpler = match &operand.form {
            &Form::Ir(value) => return value,
            Form::Nothing => {
                let ty = self.cx.ty(operand.ty);
                return self.ir().zero(ty);
            }
            Form::Parts(parts) => self.split(parts, operand.ty, &mut |b, parts, ty| {
                let values = parts.iter().map(|part| b.read(part)).collect();
                let lowered = b.cx.ty(ty);
                Operand::new(ty, b.ir().construct(lowered, values))
            }),
            Form::Part(base, step) => self.split(std::slice::from_ref(base), operand.ty, &mut |b, base, ty| {
                let whole = b.settle(&base[0]);
                Operand::new(ty, b.extract(whole, base[0].ty, *step, ty))
            }),
            Form::Converted(inner) => self.convert(inner, operand.ty),
            Form::Accessed(storage, operands) => {
                self.access(*storage, &[AccessorKind::Get, AccessorKind::Ref], operands.to_vec(), operand.ty)
            }
        };
        self.settle(&simpler)
    }

    fn extract(&mut self, whole: Value, whole_type: Ty<'a>, step: Step, ty: Ty<'a>) -> Value {
        if let Some(part) = self.plain_step(whole, whole_type, step) {
            return part;
        }
        match step {
            Step::Lanes(lanes) => {
                let vector = self.ir().read(whole);
                self.ir().swizzle(vector, lanes)
            }
            _ => self.read_bits(whole, whole_type, step, ty),
        }
    }

    /// Reads the operand now, so that later writes do not change it. What is known of its parts stays known.
    pub(super) fn freeze(&mut self, operand: Operand<'a>) -> Operand<'a> {
        if let Some(inner) = operand.narrowed() {
            return self.freeze(inner.clone()).converted(operand.ty);
        }
        match &operand.form {
            Form::Nothing => operand,
            Form::Parts(parts) if element_types(operand.ty).is_some() => {
                Operand::parts(operand.ty, parts.iter().map(|part| self.freeze(part.clone())).collect())
            }
            _ if operand.ty.is_void() => {
                self.discard(&operand);
                Operand::nothing(operand.ty)
            }
            _ => Operand::new(operand.ty, self.read(&operand)),
        }
    }

    /// Runs whatever getters reading the operand would.
    pub(super) fn discard(&mut self, operand: &Operand<'a>) {
        match &operand.form {
            Form::Nothing | Form::Ir(_) => {}
            Form::Parts(parts) => parts.iter().for_each(|part| self.discard(part)),
            Form::Part(inner, _) | Form::Converted(inner) => self.discard(inner),
            Form::Accessed(..) => _ = self.settle(operand),
        }
    }

    /// `value` is already frozen.
    pub(super) fn write(&mut self, target: &Operand<'a>, value: &Operand<'a>) {
        let void = self.void().ty;
        match &target.form {
            Form::Nothing => {}
            &Form::Ir(place) => {
                let value = self.read_as(value, target.ty);
                // A mutating call on a temporary changes only that.
                if self.function.is_place(place) {
                    self.ir().store(place, value);
                }
            }
            Form::Parts(parts) => {
                for (index, part) in (0..).zip(parts.iter()) {
                    let member = self.step(value.clone(), Step::Member(index), part.ty);
                    self.write(part, &member);
                }
            }
            Form::Part(base, step) => {
                self.split(&[(**base).clone(), value.clone()], void, &mut |b, operands, void| {
                    let mut write_backs = WriteBacks::new();
                    let whole = b.materialize(&operands[0], true, &mut write_backs);
                    let ty = b.decided(target.ty);
                    let value = b.read_as(&operands[1], ty);
                    b.insert(whole, operands[0].ty, *step, value);
                    b.write_back(write_backs);
                    Operand::nothing(void)
                });
            }
            Form::Converted(inner) => self.write(inner, value),
            Form::Accessed(storage, operands) if self.cx.checker.accessor(*storage, AccessorKind::Set).is_some() => {
                let operands = operands.iter().chain([value]).cloned().collect();
                self.access(*storage, &[AccessorKind::Set], operands, void);
            }
            Form::Accessed(storage, operands) => self.write_by_reference(*storage, operands, value),
        }
    }

    fn insert(&mut self, whole: Value, whole_type: Ty<'a>, step: Step, value: Value) {
        match (self.plain_step(whole, whole_type, step), step) {
            (Some(place), _) => self.ir().store(place, value),
            (None, Step::Lanes(lanes)) => _ = self.ir().statement(Op::StoreLanes { place: whole, lanes, value }),
            (None, _) => self.write_bits(whole, whole_type, step, value),
        }
    }

    /// The operand as a place, which is a temporary if it has none of its own. `keeps_value` loads that temporary.
    pub(super) fn materialize(
        &mut self,
        operand: &Operand<'a>,
        keeps_value: bool,
        write_backs: &mut WriteBacks<'a>,
    ) -> Value {
        let pinned = self.pin(operand, false, write_backs);
        match pinned.as_ir() {
            Some(place) if self.function.is_place(place) => place,
            _ => self.stand_in(pinned, keeps_value, write_backs),
        }
    }

    pub(super) fn stand_in(
        &mut self,
        operand: Operand<'a>,
        keeps_value: bool,
        write_backs: &mut WriteBacks<'a>,
    ) -> Value {
        let initial = keeps_value.then(|| self.read(&operand));
        let ty = self.cx.ty(operand.ty);
        let temporary = self.ir().variable("", ty, initial);
        write_backs.push((operand, temporary));
        temporary
    }

    /// Finds the place of the operand, or of what it is a part of, so that it can be both read and written without
    /// running any accessor twice. `by_reference` prefers a `ref` accessor even to a setter.
    pub(super) fn pin(
        &mut self,
        operand: &Operand<'a>,
        by_reference: bool,
        write_backs: &mut WriteBacks<'a>,
    ) -> Operand<'a> {
        match &operand.form {
            Form::Part(base, step) if !base.ty.has_opened() => {
                let base = self.pin(base, by_reference, write_backs);
                let place = self.materialize(&base, true, write_backs);
                self.step(Operand::new(base.ty, place), *step, operand.ty)
            }
            Form::Accessed(storage, operands)
                if !operands.iter().any(|operand| operand.ty.has_opened())
                    && self.cx.checker.accessor(*storage, AccessorKind::Ref).is_some()
                    && (by_reference || self.cx.checker.accessor(*storage, AccessorKind::Set).is_none()) =>
            {
                self.reference(*storage, operands, operand.ty, write_backs)
            }
            Form::Converted(inner) if self.cx.ty(inner.ty) == self.cx.ty(operand.ty) && !operand.ty.is_interface() => {
                let inner = self.pin(inner, by_reference, write_backs);
                inner.as_ir().map_or_else(|| inner.converted(operand.ty), |place| Operand::new(operand.ty, place))
            }
            _ => operand.clone(),
        }
    }

    pub(super) fn write_back(&mut self, write_backs: WriteBacks<'a>) {
        for (target, temporary) in write_backs.into_iter().rev() {
            if self.is_writable(&target) {
                let value = self.ir().load(temporary);
                self.write(&target, &Operand::new(target.ty, value));
            }
        }
    }

    /// False for a temporary, such as the result of a call or of a property that has only a getter.
    pub(super) fn is_writable(&mut self, operand: &Operand<'a>) -> bool {
        match &operand.form {
            &Form::Ir(value) => self.function.is_place(value),
            Form::Part(inner, _) | Form::Converted(inner) => self.is_writable(inner),
            Form::Accessed(storage, _) => [AccessorKind::Set, AccessorKind::Ref]
                .iter()
                .any(|&kind| self.cx.checker.accessor(*storage, kind).is_some()),
            Form::Nothing | Form::Parts(_) => true,
        }
    }
}
