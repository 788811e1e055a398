//! Automatic differentiation, from IR to IR, so that every target and the interpreter get it at once.
//!
//! Lowering leaves each `fwd_diff(f)` and `bwd_diff(f)` as a function with a signature and no body. This gives them
//! bodies, and makes the derivatives of whatever those call, one for each set of arguments that carry a derivative.
//! Afterwards no trace of differentiation is left in the module.

mod activity;
mod convention;
mod differentials;
mod forward;
mod prepare;
mod reverse;
mod rules;
mod summary;

use rustc_hash::FxHashMap;
use slangpad_ir::simplify::{forward_stores, promote_variables, remove_unneeded_code, simplify_parts};
use slangpad_ir::{Differentiability, Function, FunctionId, Mode, Module};
use slangpad_source::{Diagnostic, Span};

use convention::Convention;
use summary::Summary;

/// Fills in the derivatives that the module asks for.
pub fn differentiate(module: &mut Module) -> Vec<Diagnostic> {
    let requested: Vec<_> = module.functions.iter().filter_map(|(id, f)| Some((id, f.derivatives.request?))).collect();
    if requested.is_empty() {
        return Vec::new();
    }
    let mut differentiator = Differentiator::new(module);
    for (id, (mode, primal)) in requested {
        differentiator.accept_request(id, mode, primal);
    }
    let mut next = 0;
    while let Some(&id) = differentiator.generated.get(next) {
        differentiator.build(id);
        next += 1;
    }
    differentiator.clean_up();
    differentiator.diagnostics
}

/// In all derivatives together. One of a derivative may be several times its size.
const MAX_INSTRUCTIONS: usize = 2_000_000;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Job {
    primal: FunctionId,
    mode: Mode,
    convention: Convention,
}

struct Differentiator<'m> {
    module: &'m mut Module,
    diagnostics: Vec<Diagnostic>,
    derivatives: FxHashMap<Job, FunctionId>,
    /// The derivatives that have no body yet.
    unbuilt: FxHashMap<FunctionId, Job>,
    generated: Vec<FunctionId>,
    summaries: FxHashMap<FunctionId, Summary>,
    /// The functions whose summaries are being worked out, outermost first.
    summarizing: Vec<FunctionId>,
    instructions: usize,
}

impl<'m> Differentiator<'m> {
    fn new(module: &'m mut Module) -> Self {
        Self {
            module,
            diagnostics: Vec::new(),
            derivatives: FxHashMap::default(),
            unbuilt: FxHashMap::default(),
            generated: Vec::new(),
            summaries: FxHashMap::default(),
            summarizing: Vec::new(),
            instructions: 0,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.iter().any(|known| (known.code, known.span) == (diagnostic.code, diagnostic.span)) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn accept_request(&mut self, id: FunctionId, mode: Mode, primal: FunctionId) {
        let span = self.module.functions[id].span;
        if let Some(convention) = self.convention_between(primal, id, mode, span) {
            self.enqueue(id, Job { primal, mode, convention });
        }
    }

    fn enqueue(&mut self, id: FunctionId, job: Job) {
        self.module.functions[id].derivatives.differentiability = Differentiability::Backward;
        self.module.functions[id].derivatives.request = Some((job.mode, job.primal));
        self.derivatives.entry(job.clone()).or_insert(id);
        self.unbuilt.insert(id, job);
        self.generated.push(id);
    }

    /// The derivative for a call whose `in` arguments carry a derivative where `is_active` says, and how to call it.
    fn derivative(
        &mut self,
        callee: FunctionId,
        mode: Mode,
        is_active: &[bool],
        span: Span,
    ) -> Option<(FunctionId, Convention)> {
        if let Some(custom) = self.module.functions[callee].derivatives.custom(mode) {
            return Some((custom, self.convention_between(callee, custom, mode, span)?));
        }
        let convention = Convention::new(&mut self.module.types, &self.module.functions[callee], mode, is_active);
        let job = Job { primal: callee, mode, convention: convention.clone() };
        let id = self.derivatives.get(&job).copied().unwrap_or_else(|| {
            let declared = convention.declare(&mut self.module.types, &self.module.functions[callee], mode);
            let id = self.module.functions.push(declared);
            self.enqueue(id, job);
            id
        });
        Some((id, convention))
    }

    fn convention_between(
        &mut self,
        primal: FunctionId,
        derivative: FunctionId,
        mode: Mode,
        span: Span,
    ) -> Option<Convention> {
        let Module { types, functions, .. } = &mut *self.module;
        let convention = Convention::between(types, &functions[primal], &functions[derivative], mode);
        if convention.is_none() {
            let what =
                format!("a derivative of `{}` whose parameters are not exactly its pairs", functions[primal].name);
            let span = functions[derivative].span.or(span);
            self.report(Diagnostic::unsupported(span, what));
        }
        convention
    }

    /// Makes sure that a function has its body.
    fn build(&mut self, id: FunctionId) {
        let Some(job) = self.unbuilt.remove(&id) else { return };
        let mut function = self.module.functions[id].clone();
        let source = self.source(&job);
        if self.instructions > MAX_INSTRUCTIONS {
            let message = format!("the derivatives take more than {MAX_INSTRUCTIONS} instructions");
            return self.report(Diagnostic::limit(source.function.span, message));
        }
        match job.mode {
            Mode::Forward => self.build_forward(&mut function, &source, &job.convention),
            Mode::Backward => self.build_reverse(&mut function, &source, &job.convention),
        }
        self.instructions += function.insts.len();
        prepare::release(&mut function);
        tidy(self.module, &mut function, &|_| false);
        self.module.functions[id] = function;
    }

    /// Now that every function has a body, drops the calls whose results no derivative needs.
    fn clean_up(&mut self) {
        self.summaries.clear();
        let mut is_generated = self.module.functions.table(false);
        self.generated.iter().for_each(|&id| is_generated[id] = true);
        let mut is_pure = self.module.functions.table(false);
        for id in self.module.reachable_functions() {
            let mut function = std::mem::take(&mut self.module.functions[id]);
            self.inline_wrappers(&mut function);
            function.insts.values_mut().for_each(|inst| inst.no_diff = false);
            if is_generated[id] {
                tidy(self.module, &mut function, &|callee| is_pure[callee]);
            } else {
                promote_variables(&mut function);
            }
            function.derivatives = Default::default();
            self.module.functions[id] = function;
            is_pure[id] = !self.summary(id).writes;
        }
    }
}

fn tidy(module: &mut Module, function: &mut Function, is_pure: &dyn Fn(FunctionId) -> bool) {
    simplify_parts(&module.types, function);
    forward_stores(&mut module.types, function);
    remove_unneeded_code(function, is_pure);
    promote_variables(function);
}
