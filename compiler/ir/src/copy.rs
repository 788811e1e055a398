//! Copies instructions from one function into another, for inlining, unrolling and differentiation.

use crate::{Arena, BlockId, Builder, Function, Op, Value};

/// Remembers which value of the destination stands for each value of `source`.
pub struct Copier<'a> {
    source: &'a Function,
    copies: Arena<Value, Option<Value>>,
    arguments: Vec<Value>,
}

impl<'a> Copier<'a> {
    /// `arguments` stand for the parameters of `source`. With none, a parameter is copied as that same parameter.
    pub fn new(source: &'a Function, arguments: Vec<Value>) -> Self {
        Self { source, copies: source.insts.table(None), arguments }
    }

    /// Makes later copies use `copy` wherever the source uses `original`.
    pub fn bind(&mut self, original: Value, copy: Value) {
        self.copies[original] = Some(copy);
    }

    /// What stands for `original`, which is copied now if it has not been yet.
    pub fn value(&mut self, builder: &mut Builder, original: Value) -> Value {
        self.copies[original].unwrap_or_else(|| self.instruction(builder, original))
    }

    /// Appends a copy of each instruction of `block`.
    pub fn block(&mut self, builder: &mut Builder, block: BlockId) {
        for &original in &self.source[block] {
            self.instruction(builder, original);
        }
    }

    /// Appends a copy of one instruction and of the blocks inside it.
    pub fn instruction(&mut self, builder: &mut Builder, original: Value) -> Value {
        let mut inst = self.source[original].clone();
        if let Op::Parameter(index) = inst.op
            && let Some(&argument) = self.arguments.get(index as usize)
        {
            return argument;
        }
        // The id comes first, because exits in the nested blocks name it.
        let copy = builder.function.insts.push(crate::Inst::new(Op::Discard, inst.ty, inst.span));
        self.bind(original, copy);
        inst.op.for_each_block_mut(|block| *block = builder.nested(|builder| self.block(builder, *block)).0);
        inst.op.for_each_operand_mut(|operand| *operand = self.value(builder, *operand));
        if let Op::Break(label) | Op::Continue(label) = &mut inst.op {
            *label = self.copies[*label].unwrap_or(*label);
        }
        if !inst.op.is_floating() {
            builder.function[builder.block].push(copy);
        }
        builder.function[copy] = inst;
        copy
    }
}
