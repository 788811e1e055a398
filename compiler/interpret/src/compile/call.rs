//! Calls. A function is inlined, unless it is recursive or the kernel has grown too large or too deep; then it gets
//! code of its own, and takes its arguments in its frame.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use slangpad_ir::{Direction, Function, FunctionId, Module, Op, TypeId, Value};
use slangpad_source::Span;

use super::assembler::Target;
use super::control::Exits;
use super::counters::counters;
use super::{Binding, Compiled, Compiler, Data, Frame, Location, Place, Shared};
use crate::code::{Builtin, Opcode};

/// Inlining stops at this many open blocks, which bounds the compiler's own stack, or after this many instructions.
const INLINE_DEPTH: usize = 48;
const INLINE_WORK: usize = 100_000;
const FRAME_ALIGN: u32 = 16;

/// What is worth knowing about a function before it is compiled.
pub(super) struct Summary {
    /// The `Return` that ends the body.
    last_return: Option<Value>,
    returns_early: bool,
    /// The places whose address is taken, which may be one past the end of an array.
    pub pointed_at: FxHashSet<Value>,
    pub counters: FxHashSet<Value>,
}

/// One compilation of a function's body.
pub(super) struct Instance<'m> {
    pub id: FunctionId,
    pub function: &'m Function,
    pub summary: Rc<Summary>,
    pub arguments: Vec<Binding>,
    pub bindings: Vec<Option<Binding>>,
    pub exits: Vec<Exits>,
    /// The source of instructions that have none of their own.
    pub call_site: Span,
    end: Target,
    /// The place that each `Return` stores to; or, where one is enough, the value that it gave.
    result: Option<Binding>,
}

impl Summary {
    fn new(function: &Function) -> Self {
        let last_return =
            function[function.body].last().copied().filter(|&it| matches!(function[it].op, Op::Return(_)));
        let mut summary =
            Self { last_return, returns_early: false, pointed_at: FxHashSet::default(), counters: counters(function) };
        function.walk(function.body, &mut |value, inst| match inst.op {
            Op::Return(_) => summary.returns_early |= Some(value) != last_return,
            Op::AddressOf(place) => summary.pointed_at.extend([place]),
            _ => {}
        });
        summary
    }
}

impl<'m> Instance<'m> {
    pub fn new(
        module: &'m Module,
        shared: &mut Shared,
        id: FunctionId,
        arguments: Vec<Binding>,
        call_site: Span,
    ) -> Self {
        let function = &module.functions[id];
        let summary = shared.summaries.entry(id).or_insert_with(|| Rc::new(Summary::new(function))).clone();
        let bindings = vec![None; function.insts.len()];
        Self {
            id,
            function,
            summary,
            arguments,
            bindings,
            exits: Vec::new(),
            call_site,
            end: Target::default(),
            result: None,
        }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Value]) -> Compiled<Data> {
        let arguments = arguments.iter().map(|&argument| self.binding(argument)).collect::<Compiled<Vec<_>>>()?;
        if self.outer.contains(&id) || self.depth > INLINE_DEPTH || self.work > INLINE_WORK {
            self.call_separate(id, arguments)
        } else {
            self.inline(id, arguments)
        }
    }

    pub(super) fn inline(&mut self, id: FunctionId, arguments: Vec<Binding>) -> Compiled<Data> {
        let mut instance = Instance::new(self.module, self.shared, id, arguments, self.code.span);
        let (ty, body) = (instance.function.result, instance.function.body);
        if instance.summary.returns_early || self.leaves(ty).is_none() {
            instance.result = Some(Binding::Place(self.variable(None, ty, None)?));
        }
        instance.end = self.code.open();
        let caller = std::mem::replace(&mut self.instance, instance);
        self.outer.push(id);
        self.block(body)?;
        self.outer.pop();
        self.code.join();
        match std::mem::replace(&mut self.instance, caller).result {
            Some(Binding::Place(place)) => self.settle(&place),
            Some(Binding::Data(data)) => Ok(data),
            None => Ok(Data::Words(self.zero(ty))),
        }
    }

    /// A `Return`.
    pub(super) fn leave(&mut self, this: Value, result: Option<Value>) -> Compiled {
        if let Some(result) = result {
            let data = self.data(result)?;
            match self.instance.result.clone() {
                Some(Binding::Place(place)) => self.store(&place, &data),
                _ => self.instance.result = Some(Binding::Data(data)),
            }
        }
        if self.instance.summary.last_return != Some(this) {
            self.code.park(self.instance.end);
        }
        Ok(())
    }

    /// Lays out the start of a separate function's frame at the top of the current one: the result, then the
    /// parameters. A `Ref` parameter is a pointer, and the others are copied in and out.
    fn signature(&mut self, function: &Function) -> Compiled<(Location, Vec<Location>)> {
        let result = self.temporary(function.result)?;
        let slot = |it: &slangpad_ir::Parameter| {
            self.temporary(if it.direction == Direction::Ref { TypeId::U64 } else { it.ty })
        };
        Ok((result, function.parameters.iter().map(slot).collect::<Compiled<_>>()?))
    }

    fn call_separate(&mut self, id: FunctionId, arguments: Vec<Binding>) -> Compiled<Data> {
        let callee = &self.module.functions[id];
        let function = *self.function_indices.entry(id).or_insert(self.functions.len() as u32);
        if function as usize == self.functions.len() {
            self.functions.push(id);
        }
        let frame = self.reserve(0, FRAME_ALIGN)?;
        let (result, slots) = self.signature(callee)?;
        for ((parameter, argument), &slot) in callee.parameters.iter().zip(&arguments).zip(&slots) {
            let data = match argument {
                Binding::Place(place) if parameter.direction == Direction::Ref => Data::Words(self.address(place)?),
                _ => self.read(argument.clone())?,
            };
            self.store(&Place::Memory(slot), &data);
        }
        self.code.emit(Opcode::Call { function, frame }, &[], 0);
        for ((parameter, argument), slot) in callee.parameters.iter().zip(&arguments).zip(slots) {
            if let (Direction::Out | Direction::InOut, Binding::Place(place)) = (parameter.direction, argument) {
                let data = self.settle(&Place::Memory(slot))?;
                self.store(place, &data);
            }
        }
        self.frame.top =
            frame + if self.leaves(callee.result).is_none() { self.shared.shapes.size(callee.result) } else { 0 };
        self.settle(&Place::Memory(result))
    }

    pub(super) fn separate_function(&mut self, id: FunctionId) -> Compiled {
        let function = &self.module.functions[id];
        self.code.span = function.span.or(self.module.functions[self.entry_point.function].span);
        let [base, shared_base] = [Builtin::FrameBase, Builtin::SharedBase].map(|builtin| self.builtin(builtin));
        self.frame = Frame { base, shared_base, top: 0, size: 0 };
        let (result, slots) = self.signature(function)?;
        let mut arguments = Vec::new();
        for (parameter, slot) in function.parameters.iter().zip(slots) {
            arguments.push(match parameter.direction {
                Direction::In => Binding::Data(self.settle(&Place::Memory(slot))?),
                Direction::Out | Direction::InOut => Binding::Place(Place::Memory(slot)),
                Direction::Ref => {
                    let pointer = self.read_words(Binding::Place(Place::Memory(slot)))?;
                    Binding::Place(Place::Memory(Self::pointee(&pointer, parameter.ty)))
                }
            });
        }
        let data = self.inline(id, arguments)?;
        self.store(&Place::Memory(result), &data);
        Ok(())
    }
}
