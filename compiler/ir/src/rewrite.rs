//! The driver for passes that change a function one instruction at a time.

use crate::{Arena, BlockId, Builder, Function, Types, Value};

/// What becomes of an instruction.
pub enum Rewrite {
    /// It stays, with any change made to it in place, after whatever was built.
    Keep,
    /// It goes, and its users take this value instead. What was built must not use the old instruction.
    Replace(Value),
    /// It goes. Its users, if it has any, are the pass's own business.
    Remove,
}

/// Calls `visit` on each live instruction of `function` in order, with a builder that inserts before the instruction.
///
/// Operands are already replaced when `visit` sees them. The blocks inside an instruction are visited before the
/// instruction itself, and what `visit` builds is not visited. Floating instructions come first, with the builder at
/// the start of the body.
pub fn rewrite(types: &mut Types, function: &mut Function, visit: &mut dyn FnMut(&mut Builder, Value) -> Rewrite) {
    let floating = function.floating_values();
    let replacements = function.insts.table(None);
    let body = function.body;
    let mut rewriter = Rewriter { builder: Builder::new(types, function), replacements, visit };
    let values = std::mem::take(&mut rewriter.builder.function[body]);
    rewriter.fill(body, floating);
    rewriter.fill(body, values);
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    replacements: Arena<Value, Option<Value>>,
    visit: &'a mut dyn FnMut(&mut Builder, Value) -> Rewrite,
}

impl Rewriter<'_> {
    fn fill(&mut self, block: BlockId, values: Vec<Value>) {
        self.builder.function[block].reserve(values.len());
        for value in values {
            if self.builder.function[value].op.has_blocks() {
                for inner in self.builder.function[value].op.blocks() {
                    let values = std::mem::take(&mut self.builder.function[inner]);
                    self.fill(inner, values);
                }
            }
            let inst = &mut self.builder.function[value];
            inst.op.for_each_operand_mut(|operand| {
                if operand.index() < self.replacements.len() {
                    *operand = self.replacements[*operand].unwrap_or(*operand);
                }
            });
            (self.builder.block, self.builder.span) = (block, inst.span);
            match (self.visit)(&mut self.builder, value) {
                Rewrite::Keep if !self.builder.function[value].op.is_floating() => {
                    self.builder.function[block].push(value);
                }
                Rewrite::Replace(replacement) => self.replacements[value] = Some(replacement),
                Rewrite::Keep | Rewrite::Remove => {}
            }
        }
    }
}
