//! Only the interpreter has a call stack, so elsewhere a cycle of calls is an error.

use slangpad_ir::primitive::Dialect;
use slangpad_ir::{FunctionId, Op};
use slangpad_source::{Diagnostic, Span};

use crate::Lowerer;

impl Lowerer<'_, '_> {
    pub fn reject_recursion(&mut self) {
        if self.options.dialect == Dialect::Interpreter {
            return;
        }
        let functions = &self.module.functions;
        let mut finished = functions.table(false);
        let mut cycles: Vec<(FunctionId, Span)> = Vec::new();
        // Callees come first in this order, so a call to a later function closes a cycle.
        for id in self.module.reachable_from(functions.ids().collect()) {
            let function = &functions[id];
            function.walk(function.body, &mut |_, inst| {
                if let Op::Call { function: callee, .. } = inst.op
                    && !finished[callee]
                {
                    cycles.push((callee, inst.span.or(functions[callee].span)));
                }
            });
            finished[id] = true;
        }
        for (callee, span) in cycles {
            let message = format!("this call makes `{}` recursive", self.module.functions[callee].name);
            let help = "GPU code has no call stack: use a loop, with an array as the stack if one is needed";
            self.report(Diagnostic::error(55201, span, message).help(help));
        }
    }
}
