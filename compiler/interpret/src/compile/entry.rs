//! The start of a kernel: where its globals live, and what its parameters and system values are.

use slangpad_ir::{BinaryOp, Constant, Decorations, Direction, GlobalId, GlobalKind, Op, Scalar, TypeId};
use slangpad_launch::{Kernel, ResourceId};
use slangpad_layout::{is_uniform, kernel_globals};
use slangpad_source::Diagnostic;

use super::{Binding, Compiled, Compiler, Data, Location, Place};
use crate::code::{Builtin, Opcode, Reg, Words};
use crate::limits;
use crate::machine::WAVE;
use crate::memory::{self, PRIVATE, SHARED};

const SHARED_ALIGN: u32 = 16;

impl Compiler<'_, '_> {
    /// Compiles the entry point, and gives the size of a group's shared memory.
    pub(super) fn entry(&mut self, kernel: &Kernel) -> Compiled<u32> {
        let function = &self.module.functions[self.entry_point.function];
        self.code.span = function.span;
        self.frame.shared_base = self.builtin(Builtin::SharedBase);
        let shared = self.place_globals()?;
        let (mut uniforms, mut arguments) = (kernel.arguments.iter(), Vec::new());
        for parameter in &function.parameters {
            self.code.span = parameter.span.or(function.span);
            let data = if is_uniform(&self.module.types, self.entry_point.stage, parameter) {
                let at = self.in_block(kernel.parameters, parameter.ty, uniforms.next().map_or(0, |it| it.offset));
                self.load(&Place::Memory(at))?
            } else {
                Data::Words(self.varying(parameter.ty, &parameter.decorations)?)
            };
            arguments.push(match parameter.direction {
                Direction::In => Binding::Data(data),
                _ => Binding::Place(Place::Memory(self.spill(parameter.ty, &data)?)),
            });
        }
        self.code.span = function.span;
        self.inline(self.entry_point.function, arguments)?;
        Ok(shared)
    }

    /// Gives room to the globals that the kernel uses, and sets those that each thread has its own of.
    fn place_globals(&mut self) -> Compiled<u32> {
        let module = self.module;
        let parameters = kernel_globals(module, &mut self.shared.shapes.memory).parameters;
        self.globals.extend(parameters.into_iter().map(|placed| (placed.id, placed.offset)));
        let mut shared = 0u32;
        for function in module.reachable_from(vec![self.entry_point.function]) {
            for inst in module.functions[function].insts.values() {
                let Op::Global(id) = inst.op else { continue };
                let global = &module.globals[id];
                self.code.span = global.span;
                match global.kind {
                    _ if self.globals.contains_key(&id) => {}
                    GlobalKind::Parameter | GlobalKind::Constant => {}
                    GlobalKind::GroupShared => {
                        self.globals.insert(id, shared);
                        let end = shared.saturating_add(self.shared.shapes.size(global.ty));
                        if end > limits::SHARED_BYTES {
                            let message =
                                format!("groupshared memory is over the limit of {} KiB", limits::SHARED_BYTES >> 10);
                            return Err(Diagnostic::limit(global.span, message));
                        }
                        shared = end.next_multiple_of(SHARED_ALIGN);
                    }
                    GlobalKind::Static | GlobalKind::Input | GlobalKind::Output => {
                        let at = self.temporary(global.ty)?;
                        self.globals.insert(id, at.part.offset);
                        let initial = match global.kind {
                            GlobalKind::Input => Data::Words(self.varying(global.ty, &global.decorations)?),
                            _ => self.constant(global.initial.as_ref().unwrap_or(&Constant::Zero), global.ty)?,
                        };
                        self.store(&Place::Memory(at), &initial);
                    }
                }
            }
        }
        Ok(shared)
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Compiled<Location> {
        let (global, offset) = (&self.module.globals[id], self.globals.get(&id).copied().unwrap_or(0));
        Ok(match global.kind {
            GlobalKind::Parameter => self.in_block(self.memory.plan.globals, global.ty, offset),
            GlobalKind::Constant => self.table(global.initial.as_ref().unwrap_or(&Constant::Zero), global.ty)?,
            GlobalKind::GroupShared => {
                Location { offset: self.frame.shared_base, ..self.fixed(SHARED, global.ty, offset) }
            }
            GlobalKind::Static | GlobalKind::Input | GlobalKind::Output => self.fixed(PRIVATE, global.ty, offset),
        })
    }

    fn in_block(&mut self, block: Option<ResourceId>, ty: TypeId, offset: u32) -> Location {
        self.fixed(block.map_or(0, memory::segment_of), ty, offset)
    }

    /// A system value, or a struct of them.
    fn varying(&mut self, ty: TypeId, decorations: &Decorations) -> Compiled<Words> {
        let mut words = Words::new();
        if let Some(definition) = self.module.types.as_struct(ty) {
            for field in &definition.fields {
                words.extend(self.varying(field.ty, &field.decorations)?);
            }
            return Ok(words);
        }
        let semantic =
            decorations.semantic.as_ref().ok_or_else(|| self.unsupported("an input with no system value"))?;
        let axes = self.module.types.member_count(ty).unwrap_or(1) as usize;
        for (axis, size) in self.entry_point.thread_group_size.into_iter().enumerate().take(axes) {
            let value = match semantic.name.to_ascii_lowercase().as_str() {
                "sv_groupid" => self.builtin(Builtin::GroupId(axis)),
                "sv_groupthreadid" => self.builtin(Builtin::ThreadId(axis)),
                "sv_groupindex" => self.builtin(Builtin::ThreadIndex),
                "sv_dispatchthreadid" => {
                    let (group, thread) = (self.builtin(Builtin::GroupId(axis)), self.builtin(Builtin::ThreadId(axis)));
                    let first = self.code.with_constant(BinaryOp::Multiply, group, size);
                    self.code.binary(BinaryOp::Add, first, thread)
                }
                "sv_wavelaneindex" => self.wave_position(BinaryOp::Remainder),
                "sv_waveindex" => self.wave_position(BinaryOp::Divide),
                "sv_wavelanecount" => self.code.constant(WAVE as u32),
                _ => return Err(self.unsupported(format!("the system value `{}`", semantic.name))),
            };
            words.extend(self.code.convert(&[value], Scalar::U32, self.scalar(ty)));
        }
        words.resize(self.word_count(ty), Reg::ZERO);
        Ok(words)
    }

    pub(super) fn builtin(&mut self, builtin: Builtin) -> Reg {
        match builtin {
            Builtin::ThreadId(axis) if self.entry_point.thread_group_size[axis] == 1 => Reg::ZERO,
            _ => self.code.emit_word(Opcode::Builtin(builtin), &[]),
        }
    }

    /// The thread's wave with `Divide`, and its lane with `Remainder`.
    pub(super) fn wave_position(&mut self, op: BinaryOp) -> Reg {
        let index = self.builtin(Builtin::ThreadIndex);
        self.code.with_constant(op, index, WAVE as u32)
    }
}
