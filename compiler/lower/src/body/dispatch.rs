//! Dynamic dispatch. An operation that involves the run-time type of an interface value is *split*: it is lowered once
//! for each type that can reach the interface, with that type *decided*, under a switch on the value's tag.

use slangpad_check::tree::LocalId;
use slangpad_check::{DeclRef, Ty, TypeKind};
use slangpad_ir::{BinaryOp, BlockId, Case, Inst, Op, TypeId, Value};
use slangpad_source::Diagnostic;

use super::BodyLowerer;
use super::operand::{Form, Operand};
use crate::interfaces::{Holding, closed, find_opened};

/// What is known about one opened type.
#[derive(Clone, Copy, Default)]
pub(super) struct Opening<'a> {
    decided: Option<Ty<'a>>,
    /// The tag, and the block that can see it.
    tag: Option<(Value, BlockId)>,
    /// Keeps the tag for the blocks that cannot.
    variable: Option<Value>,
    /// The statement that read the tag.
    statement: u32,
}

/// One case of a split: it gets the operands and the result's type with every opened type decided.
type Action<'f, 'a, B> = &'f mut dyn FnMut(&mut B, &[Operand<'a>], Ty<'a>) -> Operand<'a>;

impl<'a> BodyLowerer<'_, '_, 'a> {
    /// `ty` with each opened type that is decided here replaced.
    pub(super) fn decided(&mut self, mut ty: Ty<'a>) -> Ty<'a> {
        while ty.has_opened() {
            let openings = &self.frame.openings;
            let decision = |part| openings.get(&part).and_then(|opening| opening.decided);
            let Some(opened) = ty.find(&mut |part| decision(part).is_some()) else { break };
            ty = self.cx.checker.replace(ty, opened, decision(opened).unwrap_or(opened));
        }
        ty
    }

    pub(super) fn decided_ref(&mut self, decl: DeclRef<'a>) -> DeclRef<'a> {
        if !decl.args.iter().any(|arg| arg.has_opened()) {
            return decl;
        }
        let args: Vec<_> = decl.args.iter().map(|&arg| self.decided(arg)).collect();
        DeclRef { id: decl.id, args: self.cx.checker.list(&args) }
    }

    /// The value inside an interface value, whose type is `opened`.
    pub(super) fn open(&mut self, value: Operand<'a>, opened: Ty<'a>) -> Operand<'a> {
        let known = if value.ty.is_interface() { value.narrowed() } else { Some(&value) };
        if let Some(concrete) = known.filter(|concrete| !concrete.ty.has_opened()) {
            self.frame.openings.entry(opened).or_default().decided = Some(concrete.ty);
            return concrete.clone();
        }
        let value = value.converted(closed(opened));
        let whole = self.settle(&value);
        if self.function[whole].op == (Op::Variable { initial: None }) && self.cx.cases(value.ty).is_empty() {
            let name = self.cx.checker.type_name(value.ty);
            self.cx.error(50101, format!("this `{name}` is never given a value, so there is nothing to call"));
        }
        let tag = match self.cx.holding(value.ty) {
            Holding::Direct => self.ir().u32(0),
            Holding::Fields { .. } => self.ir().field(whole, 0),
            Holding::Bytes => {
                let witness = self.ir().field(whole, 1);
                self.ir().member(witness, 0)
            }
        };
        let tag = self.ir().read(tag);
        let variable = self.frame.openings.get(&opened).and_then(|opening| opening.variable).unwrap_or_else(|| {
            let variable = self.function.insts.push(Inst::new(Op::Variable { initial: None }, TypeId::U32, self.span));
            self.hoisted.push(variable);
            variable
        });
        self.ir().store(variable, tag);
        self.frame.openings.insert(
            opened,
            Opening {
                decided: None,
                tag: Some((tag, self.block)),
                variable: Some(variable),
                statement: self.frame.statement,
            },
        );
        // A getter has run by now, and need not run again unless the value is to be written.
        let is_spent = !self.function.is_place(whole) && !self.is_writable(&value);
        if is_spent || self.function.is_place(whole) { Operand::new(opened, whole) } else { value.converted(opened) }
    }

    /// Opens an interface value for the sake of one operation.
    pub(super) fn open_anonymously(&mut self, value: Operand<'a>) -> Operand<'a> {
        let tag = LocalId(u32::MAX - self.frame.openings.len() as u32);
        let opened = self.cx.checker.intern(TypeKind::Opened { interface: value.ty, tag });
        self.open(value, opened)
    }

    pub(super) fn split(
        &mut self,
        operands: &[Operand<'a>],
        result: Ty<'a>,
        action: Action<'_, 'a, Self>,
    ) -> Operand<'a> {
        self.split_over(&[], operands, result, action)
    }

    /// Runs `action` for each combination of the opened types in `types`, the operands and `result`.
    pub(super) fn split_over(
        &mut self,
        types: &[Ty<'a>],
        operands: &[Operand<'a>],
        result: Ty<'a>,
        action: Action<'_, 'a, Self>,
    ) -> Operand<'a> {
        let involved = types.iter().copied().chain(operands.iter().map(|operand| operand.ty)).chain([result]);
        let involved: Vec<_> = involved.filter(|ty| ty.has_opened()).collect();
        if involved.is_empty() {
            return action(self, operands, result);
        }
        let lowered = self.cx.result_type(result);
        let variable = (!result.is_void()).then(|| self.ir().variable("", lowered, None));
        self.fork(&involved, &mut |b| {
            let operands: Vec<_> = operands.iter().map(|operand| b.project(operand)).collect();
            let decided = b.decided(result);
            let outcome = action(b, &operands, decided);
            if let Some(variable) = variable {
                let value = b.read_as(&outcome, decided);
                let value = b.inject(value, decided, result);
                b.ir().store(variable, value);
            }
        });
        variable.map_or(Operand::nothing(result), |variable| Operand::new(result, self.ir().load(variable)))
    }

    fn fork(&mut self, types: &[Ty<'a>], leaf: &mut dyn FnMut(&mut Self)) {
        let Some(opened) = types.iter().find_map(|&ty| find_opened(self.decided(ty))) else { return leaf(self) };
        let is_fresh =
            self.frame.openings.get(&opened).is_some_and(|opening| opening.statement == self.frame.statement);
        if !is_fresh && self.reopen(opened) {
            return self.fork(types, leaf);
        }
        let interface = closed(opened);
        let cases = self.cx.cases(interface);
        let opening = self.frame.openings.get(&opened).copied().unwrap_or_default();
        let tag = match (opening.tag, opening.variable) {
            (Some((tag, block)), _) if block == self.block || self.outer_blocks.contains(&block) => tag,
            (_, Some(variable)) => self.ir().load(variable),
            _ if cases.len() == 1 => self.ir().u32(0),
            _ => return self.cx.unsupported("a use of this value's run-time type before the value itself"),
        };
        // Otherwise no value of the interface is ever made, so this code cannot run.
        if cases.is_empty() && self.cx.holding(interface) == Holding::Bytes {
            self.reject_unlinked(interface);
        }
        let tags = self.cx.tags(interface);
        self.switch_on_tag(tag, &tags, &mut |b, case| {
            b.frame.openings.entry(opened).or_default().decided = Some(cases[case]);
            b.fork(types, leaf);
        });
        self.frame.openings.insert(opened, opening);
    }

    /// Reads the tag of an opened variable again, since a type can be named through it without its value being used.
    /// True if that decides the type.
    fn reopen(&mut self, opened: Ty<'a>) -> bool {
        let TypeKind::Opened { tag, .. } = opened.kind() else { return false };
        let Some(variable) = self.frame.declared.get(tag.0 as usize).and_then(|local| local.opens) else {
            return false;
        };
        let value = self.operand(variable);
        self.open(value, opened).ty != opened
    }

    /// Runs `build` with the position of each of `tags`. The last one also takes any other value.
    pub(super) fn switch_on_tag(&mut self, tag: Value, tags: &[u32], build: &mut dyn FnMut(&mut Self, usize)) {
        let last = tags.len().saturating_sub(1);
        if let Some(known) = self.function.literal(tag).filter(|_| !tags.is_empty()) {
            return build(self, tags.iter().position(|&tag| u64::from(tag) == known.bits).unwrap_or(last));
        }
        match *tags {
            [] => {}
            [_] => build(self, 0),
            [first, _] => {
                let condition = self.with_constant(BinaryOp::Equal, tag, first.into());
                let [accept, reject] = [0, 1].map(|case| self.nested(|b| build(b, case)).0);
                self.ir().statement(Op::If { condition, accept, reject });
            }
            _ => {
                let label = self.ir().statement(Op::Discard);
                let case = |(index, &tag): (usize, &u32)| {
                    let (body, ..) = self.nested(|b| {
                        build(b, index);
                        b.ir().statement(Op::Break(label));
                    });
                    Case {
                        values: if index == last { Vec::new() } else { vec![tag.into()] },
                        is_default: index == last,
                        body,
                    }
                };
                let cases = tags.iter().enumerate().map(case).collect();
                self.function[label].op = Op::Switch { selector: tag, cases };
            }
        }
    }

    pub(super) fn reject_unlinked(&mut self, interface: Ty<'a>) {
        let name = self.cx.checker.type_name(interface);
        let error = Diagnostic::error(50100, self.cx.site, format!("no type is linked that this `{name}` could hold"));
        self.cx.report(error.help(format!("mark a conforming struct `export`, or pass `-conformance Type:{name}=0`")));
    }

    /// The operand as its concrete type, once the opened types that it mentions are decided.
    pub(super) fn project(&mut self, operand: &Operand<'a>) -> Operand<'a> {
        let concrete = self.decided(operand.ty);
        if concrete == operand.ty || concrete.has_opened() {
            return operand.clone();
        }
        match &operand.form {
            Form::Parts(parts) => Operand::parts(concrete, parts.iter().map(|part| self.project(part)).collect()),
            Form::Part(..) | Form::Accessed(..) | Form::Nothing => Operand { ty: concrete, form: operand.form.clone() },
            &Form::Ir(union) if self.cx.holding(operand.ty) != Holding::Bytes => {
                Operand::new(concrete, self.take_case(union, operand.ty, concrete))
            }
            _ => operand.clone().converted(concrete),
        }
    }

    /// The position of `concrete` among the cases of a union. If it is not there, it will be in the next round.
    fn case_of(&mut self, union: Ty<'a>, concrete: Ty<'a>) -> Option<u32> {
        let position = self.cx.cases(union).iter().position(|&case| case == concrete);
        if position.is_none() {
            if closed(union).is_interface() && !closed(union).has_opened() {
                self.cx.learned.add_type(closed(union), concrete);
            }
            for (&opened, opening) in &self.frame.openings {
                if let Some(decided) = opening.decided.filter(|_| union.find(&mut |part| part == opened).is_some()) {
                    self.cx.learned.add_type(closed(opened), decided);
                }
            }
        }
        position.map(|position| position as u32)
    }

    /// What a union holds, given that it is a `concrete`: a place, if the union is one and keeps its cases in fields.
    pub(super) fn take_case(&mut self, value: Value, union: Ty<'a>, concrete: Ty<'a>) -> Value {
        let ty = self.cx.ty(concrete);
        match (self.case_of(union, concrete), self.cx.holding(union)) {
            (None, _) => self.ir().zero(ty),
            (Some(_), Holding::Direct) => value,
            (Some(case), Holding::Fields { first }) => self.ir().field(value, first + case),
            (Some(_), Holding::Bytes) => {
                let value = self.ir().read(value);
                self.unpack(value, ty)
            }
        }
    }

    /// A union that holds `value`.
    pub(super) fn inject(&mut self, value: Value, concrete: Ty<'a>, union: Ty<'a>) -> Value {
        if concrete == union {
            return value;
        }
        let ty = self.cx.ty(union);
        let Some(case) = self.case_of(union, concrete) else { return self.ir().zero(ty) };
        match self.cx.holding(union) {
            Holding::Direct => value,
            Holding::Fields { first } => {
                let zero = self.ir().zero(ty);
                let mut fields = self.ir().members(zero);
                let tag = (first > 0).then(|| (0, self.ir().u32(case)));
                for (index, field) in tag.into_iter().chain([(first + case, value)]) {
                    if let Some(slot) = fields.get_mut(index as usize) {
                        *slot = field;
                    }
                }
                self.ir().construct(ty, fields)
            }
            Holding::Bytes => {
                let id = self.cx.tags(closed(union))[case as usize];
                let id = self.ir().u32(id);
                self.pack(id, value, ty)
            }
        }
    }

    /// `createDynamicObject`: the interface value whose type has the given id and whose bytes are those of `data`.
    pub(super) fn create_dynamic_object(&mut self, id: Value, data: Value, interface: Ty<'a>) -> Value {
        let ty = self.cx.ty(interface);
        let linked = self.cx.linked_types(interface);
        let room = self.cx.stated_size(interface);
        linked.iter().for_each(|&concrete| _ = self.cx.packed_size(concrete, room));
        if linked.is_empty() {
            self.reject_unlinked(interface);
        }
        if self.cx.holding(interface) == Holding::Bytes {
            return self.pack(id, data, ty);
        }
        let result = self.ir().variable("", ty, None);
        let ids = self.cx.ids(interface, &linked);
        self.switch_on_tag(id, &ids, &mut |b, case| {
            let Some(&concrete) = linked.get(case) else { return };
            let lowered = b.cx.ty(concrete);
            let value = b.reinterpret(data, lowered);
            let value = b.inject(value, concrete, interface);
            b.ir().store(result, value);
        });
        self.ir().load(result)
    }

    /// Whether a value's run-time type, or a type, is or conforms to `target`.
    pub(super) fn is_a(&mut self, subject: Ty<'a>, target: Ty<'a>) -> bool {
        subject == target || target.is_interface() && self.cx.checker.conforms(subject, target)
    }
}
