//! Runs a back end's passes in order, showing the module to an observer after each.

use slangpad_ir::{Arena, Function, FunctionId, Module, Types};

/// Is given the name of a pass and the module that the pass left.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module);

pub struct Pipeline<'a> {
    pub module: Module,
    observer: Observer<'a>,
}

impl<'a> Pipeline<'a> {
    pub fn new(module: Module, observer: Observer<'a>) -> Self {
        Self { module, observer }
    }

    /// Runs one pass and hands back its result.
    pub fn run<R>(&mut self, name: &'static str, pass: impl FnOnce(&mut Module) -> R) -> R {
        let result = pass(&mut self.module);
        (self.observer)(name, &self.module);
        result
    }

    /// The module, ready to print: a printer cannot add types, so each matrix is given the type of its rows here.
    pub fn finish(mut self) -> Module {
        for ty in self.module.types.all().ids() {
            self.module.types.element(ty);
        }
        self.module
    }
}

/// Which functions a reachable one calls.
pub fn called_functions(module: &Module) -> Arena<FunctionId, bool> {
    let mut is_called = module.functions.table(false);
    for caller in module.reachable_functions() {
        module.functions[caller].callees().into_iter().for_each(|callee| is_called[callee] = true);
    }
    is_called
}

/// Applies `change` to every reachable function, callees first.
pub fn for_each_function(module: &mut Module, change: &mut dyn FnMut(&mut Types, &mut Function)) {
    for id in module.reachable_functions() {
        change(&mut module.types, &mut module.functions[id]);
    }
}
