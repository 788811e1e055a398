//! Translates the checked, generic program into monomorphic IR for one target, from the entry points outward.
//!
//! Some choices depend on the whole program: above all, which types can stand behind an interface. Lowering makes them
//! from the [`Facts`] that it has, notes what it learns on the way, and starts again until it learns nothing new. A
//! program without interface values or derivatives takes one round.

mod body;
mod builtin_types;
mod decorations;
mod derivatives;
mod entry_points;
mod facts;
mod globals;
mod instances;
mod interfaces;
mod names;
mod recursion;
mod synonyms;
mod target;
mod types;
mod writes;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use slangpad_capability::Platform;
use slangpad_check::{Checker, DeclId, Program};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::{FunctionId, MatrixLayout, Module, TypeId};
use slangpad_source::{Diagnostic, Span};

use facts::Facts;

/// Each round finds the types that the methods of the previous round's types put behind interfaces.
const MAX_ROUNDS: usize = 64;
/// An interface value has a field for each type behind it, so making one of each costs the square of their number.
const MAX_TYPES_BEHIND: usize = 512;

#[derive(Clone, Debug)]
pub struct Options {
    /// Whose primitives to use.
    pub dialect: Dialect,
    /// For matrices whose type does not say.
    pub matrix_layout: MatrixLayout,
    /// Chooses among `__target_switch` cases. The interpreter's is CUDA's.
    pub platform: Platform,
}

/// Lowers a program that checked without errors. The module is valid only if no diagnostic is an error.
pub fn lower<'a>(checker: &mut Checker<'a>, program: &Program<'a>, options: &Options) -> (Module, Vec<Diagnostic>) {
    let mut known = Facts::default();
    let mut message = format!("interface values lead to new types more than {MAX_ROUNDS} times over");
    for _ in 0..MAX_ROUNDS {
        let mut lowerer = Lowerer::new(checker, program, options, known);
        lowerer.lower_program();
        if !lowerer.learned.is_newer || lowerer.instances.is_exhausted {
            lowerer.reject_recursion();
            return (lowerer.module, lowerer.diagnostics);
        }
        known = Facts { is_newer: false, ..lowerer.learned };
        if known.interfaces.values().any(|reach| reach.types.len() > MAX_TYPES_BEHIND) {
            message = format!("more than {MAX_TYPES_BEHIND} types stand behind the values of one interface");
            break;
        }
    }
    let span = program.entry_points.first().map(|entry| checker.decl(entry.function.id).span).unwrap_or_default();
    (Module::default(), vec![Diagnostic::limit(span, message)])
}

/// One round of lowering.
struct Lowerer<'l, 'a> {
    checker: &'l mut Checker<'a>,
    program: &'l Program<'a>,
    options: &'l Options,
    /// What this round goes by, and what the next one will.
    known: Facts<'a>,
    learned: Facts<'a>,
    module: Module,
    diagnostics: Vec<Diagnostic>,
    types: types::TypeTable<'a>,
    globals: globals::GlobalTable<'a>,
    instances: instances::InstanceTable<'a>,
    writes: FxHashMap<DeclId, Rc<[writes::Write]>>,
    /// The functions that reinterpret one aggregate as another.
    repackers: FxHashMap<(TypeId, TypeId), FunctionId>,
    /// The user's code that is being lowered, or that called the library code that is.
    site: Span,
}

impl<'l, 'a> Lowerer<'l, 'a> {
    fn new(checker: &'l mut Checker<'a>, program: &'l Program<'a>, options: &'l Options, known: Facts<'a>) -> Self {
        Self {
            checker,
            program,
            options,
            learned: known.clone(),
            known,
            module: Module::default(),
            diagnostics: Vec::new(),
            types: types::TypeTable::default(),
            globals: globals::GlobalTable::default(),
            instances: instances::InstanceTable::default(),
            writes: FxHashMap::default(),
            repackers: FxHashMap::default(),
            site: Span::default(),
        }
    }

    fn lower_program(&mut self) {
        self.lower_parameters();
        self.lower_entry_points();
        self.lower_exports();
        while self.lower_pending_functions() | self.link_derivatives() {}
        self.initialize_statics();
        self.list_conformances();
    }

    /// Every instance of a generic repeats its faults, so each is kept once.
    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.iter().any(|known| (known.code, known.span) == (diagnostic.code, diagnostic.span)) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, code: u32, message: impl Into<String>) {
        self.report(Diagnostic::error(code, self.site, message));
    }

    fn unsupported(&mut self, what: &str) {
        self.report(Diagnostic::unsupported(self.site, what));
    }
}
