//! Name lookup and type checking: from source files to declarations and typed trees.
//!
//! Everything is worked out on demand and once. A generic is checked against its constraints, never again for an
//! instantiation. The checker only ever adds to its arena, so the library and unchanged modules stay checked from one
//! program to the next.

mod context;
mod decl;
mod declarations;
mod display;
mod editor;
mod expressions;
mod generics;
mod names;
mod program;
mod scalar;
mod statements;
pub mod tree;
mod types;
mod validate;

pub use decl::{
    AccessorKind, Attribute, AttributeArgument, Decl, DeclId, DeclKind, DeclRef, DerivativeRole, Direction, ModuleId,
    Parameter, Signature,
};
pub use editor::{Question, Symbol, SymbolKind};
pub use program::{Conformance, EntryPoint, Options, Program};
pub use scalar::{Scalar, ScalarKind};
pub use types::{Operation, ShapeOperation, Ty, TypeKind};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use slangpad_source::{Diagnostic, SourceMap};
use slangpad_syntax::name::{Arena, Name};
use smallvec::SmallVec;
use std::rc::Rc;

pub struct Checker<'a> {
    pub arena: Rc<Arena<'a>>,
    pub sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
    types: generics::Interner<'a>,
    decls: Vec<Decl<'a>>,
    /// The members of each container by name, once it has been opened.
    scopes: FxHashMap<(DeclId, Name<'a>), SmallVec<[DeclId; 4]>>,
    modules: program::Modules<'a>,
    globals: names::GlobalCache<'a>,
    relations: generics::Relations<'a>,
    link: program::Link<'a>,
    validation: validate::Findings<'a>,
    context: context::Context<'a>,
    /// How many on-demand computations are in progress.
    depth: u32,
    steps: u32,
    is_spoiled: bool,
    probe: Option<editor::Probe>,
}

impl<'a> Checker<'a> {
    pub fn new(bump: &'a Bump) -> Self {
        let mut checker = Checker {
            arena: Rc::new(Arena::new(bump)),
            sources: SourceMap::new(),
            diagnostics: Vec::new(),
            types: generics::Interner::new(bump),
            decls: Vec::with_capacity(256),
            scopes: FxHashMap::default(),
            modules: program::Modules::default(),
            globals: names::GlobalCache::default(),
            relations: generics::Relations::default(),
            link: program::Link::default(),
            validation: validate::Findings::default(),
            context: context::Context::new(DeclId(0)),
            depth: 0,
            steps: 0,
            is_spoiled: false,
            probe: None,
        };
        checker.library_module("core");
        checker
    }

    /// Whether a program has met a limit. What was being worked out then is incomplete, so the next program needs a new
    /// checker.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled
    }

    /// Whether an error waits to be taken.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// What has been reported since the last call.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }

    pub fn decl(&self, id: DeclId) -> &Decl<'a> {
        &self.decls[id.0 as usize]
    }

    fn decl_mut(&mut self, id: DeclId) -> &mut Decl<'a> {
        &mut self.decls[id.0 as usize]
    }

    fn name(&self, text: &str) -> Name<'a> {
        self.arena.name(text)
    }
}
