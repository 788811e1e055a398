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
    rewrite_counted(types, function, &function.use_counts(), visit);
}

/// [`rewrite`], for a caller that has the function's [`use_counts`](Function::use_counts) at hand.
pub fn rewrite_counted(
    types: &mut Types,
    function: &mut Function,
    uses: &Arena<Value, u32>,
    visit: &mut dyn FnMut(&mut Builder, Value) -> Rewrite,
) {
    let (pending, old_len, body) = (function.floating_among(uses), function.insts.len(), function.body);
    let builder = Builder::new(types, function);
    Rewriter { builder, pending, old_len, replacements: Vec::new(), visit }.refill(body, 0);
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    /// The instructions of the blocks that are being filled again, the outermost first.
    pending: Vec<Value>,
    old_len: usize,
    /// By index. Empty until the first, since most passes leave most functions alone.
    replacements: Vec<Option<Value>>,
    visit: &'a mut dyn FnMut(&mut Builder, Value) -> Rewrite,
}

impl Rewriter<'_> {
    /// Empties `block`, and fills it from what is pending after `start` and from what it held.
    fn refill(&mut self, block: BlockId, start: usize) {
        self.pending.append(&mut self.builder.function[block]);
        for index in start..self.pending.len() {
            let value = self.pending[index];
            if self.builder.function[value].op.has_blocks() {
                for inner in self.builder.function[value].op.blocks() {
                    self.refill(inner, self.pending.len());
                }
            }
            let inst = &mut self.builder.function[value];
            if !self.replacements.is_empty() {
                inst.op.for_each_operand_mut(|operand| {
                    if let Some(&Some(replacement)) = self.replacements.get(operand.index()) {
                        *operand = replacement;
                    }
                });
            }
            (self.builder.block, self.builder.span) = (block, inst.span);
            match (self.visit)(&mut self.builder, value) {
                Rewrite::Keep if !self.builder.function[value].op.is_floating() => {
                    self.builder.function[block].push(value);
                }
                Rewrite::Replace(replacement) => {
                    self.replacements.resize(self.old_len, None);
                    self.replacements[value.index()] = Some(replacement);
                }
                Rewrite::Keep | Rewrite::Remove => {}
            }
        }
        self.pending.truncate(start);
    }
}
