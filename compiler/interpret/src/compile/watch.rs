//! The instructions that tell a trace what a thread has just given to a variable or stored in memory.

use slangpad_ir::{Inst, Op, Scalar, Type, TypeId, Value};

use super::{Compiled, Compiler, Data};
use crate::code::{Opcode, Reg, Watch};

/// Text with holes for the values of registers.
struct Template {
    pieces: Vec<String>,
}

impl Template {
    fn new() -> Self {
        Self { pieces: vec![String::new()] }
    }

    fn text(&mut self, text: &str) {
        self.pieces.last_mut().into_iter().for_each(|piece| piece.push_str(text));
    }

    fn hole(&mut self) {
        self.pieces.push(String::new());
    }
}

impl Compiler<'_, '_> {
    /// Call it after the instruction has been compiled. Library code, nameless values and large arrays are left out.
    pub(super) fn watch(&mut self, this: Value, inst: &Inst) -> Compiled {
        let function = self.instance.function;
        let written: Vec<(Value, Value)> = match inst.op {
            _ if inst.span.is_nowhere() => return Ok(()),
            Op::Store { place, value } | Op::StoreLanes { place, value, .. } => vec![(place, value)],
            Op::Variable { initial } => initial.map(|initial| (this, initial)).into_iter().collect(),
            Op::Call { ref arguments, .. } | Op::Primitive { ref arguments, .. } => {
                let places = arguments.iter().filter(|&&it| function.is_place(it) && self.is_own(it));
                places.chain(inst.name.as_ref().map(|_| &this)).map(|&it| (it, it)).collect()
            }
            _ if inst.name.is_some() && !function.is_place(this) => vec![(this, this)],
            _ => return Ok(()),
        };
        self.code.span = inst.span;
        for (target, value) in written {
            let (mut name, mut inputs) = (Template::new(), Vec::new());
            if self.name(target, &mut name, &mut inputs)?.is_none() || self.leaves(self.ty(value)).is_none() {
                continue;
            }
            if let Op::StoreLanes { lanes, .. } = inst.op {
                name.text(&format!(".{lanes}"));
            }
            let (mut text, mut scalars) = (Template::new(), Vec::new());
            if let (Data::Words(words), Some(())) =
                (self.data(value)?, self.describe(self.ty(value), &mut text, &mut scalars))
            {
                inputs.extend(words);
                self.code.emit(
                    Opcode::Trace(Box::new(Watch { name: name.pieces, value: text.pieces, scalars })),
                    &inputs,
                    0,
                );
            }
        }
        Ok(())
    }

    /// Whether a place is in a local variable, so that reading it is not an access that other threads could notice.
    fn is_own(&self, place: Value) -> bool {
        matches!(self.instance.function[self.instance.function.root(place)].op, Op::Variable { .. })
    }

    /// Writes how the source names a value or a place. `None` if it does not.
    fn name(&mut self, value: Value, name: &mut Template, indices: &mut Vec<Reg>) -> Compiled<Option<()>> {
        let function = self.instance.function;
        let own = match function[value].op {
            Op::Parameter(index) => Some(&function.parameters[index as usize].name),
            Op::Global(id) => Some(&self.module.globals[id].name),
            _ => function[value].name.as_ref(),
        };
        let (base, index) = match (own, &function[value].op) {
            (Some(own), _) => {
                name.text(own);
                return Ok(Some(()));
            }
            (None, &(Op::Load(base) | Op::Deref(base))) => return self.name(base, name, indices),
            (None, &Op::Field { base, index }) => (base, self.code.constant(index)),
            (
                None,
                &(Op::Index { base, index }
                | Op::Element { buffer: base, index }
                | Op::Offset { pointer: base, count: index }),
            ) => (base, self.index_word(index)?),
            _ => return Ok(None),
        };
        let found = self.name(base, name, indices)?;
        match self.code.value_of(index) {
            Some(index) => name.text(&self.shared.shapes.suffix(self.ty(base), index)),
            None => {
                name.text("[");
                name.hole();
                name.text("]");
                indices.push(index);
            }
        }
        Ok(found)
    }

    /// Writes how a value is shown. `None` if it holds a handle.
    fn describe(&mut self, ty: TypeId, text: &mut Template, scalars: &mut Vec<Scalar>) -> Option<()> {
        let ty = self.shared.shapes.plain(ty);
        if let Type::Scalar(scalar) = self.shared.shapes.types[ty] {
            text.hole();
            scalars.push(scalar);
            return Some(());
        }
        let count = self.shared.shapes.types.member_count(ty).filter(|_| self.word_count(ty) > 0)?;
        let is_struct = self.shared.shapes.types.as_struct(ty).is_some();
        text.text(if is_struct { "{" } else { "(" });
        for index in 0..count {
            text.text(if index == 0 { "" } else { ", " });
            if let Some(field) = self.shared.shapes.types.fields(ty).get(index as usize) {
                text.text(&format!("{}: ", field.name));
            }
            let member = self.shared.shapes.types.member(ty, index)?;
            self.describe(member, text, scalars)?;
        }
        text.text(if is_struct { "}" } else { ")" });
        Some(())
    }
}
