//! Checking a whole program: loading its modules, checking each, and linking them.

mod entry_points;
mod library;
mod link;
mod modules;

pub(crate) use link::Link;
pub(crate) use modules::Modules;

use crate::decl::{DeclId, DeclKind, DeclRef, ModuleId};
use crate::{Checker, Ty};
use slangpad_source::Diagnostic;
use slangpad_syntax::Resolver;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub defines: Vec<(String, String)>,
    /// The language version of a file with no `#language` line, as a year.
    pub language_version: Option<u32>,
    /// Whether every file sees the `glsl` module.
    pub allow_glsl: bool,
    /// Names with their stages. With none, the entry points are the functions that are marked as such.
    pub entry_points: Vec<(String, Option<String>)>,
    /// Types for `type_param`s, generic entry points and parameters of interface type, in that order.
    pub specializations: Vec<String>,
    /// Each is `Type:IFace` or `Type:IFace=id`.
    pub conformances: Vec<String>,
    pub unscoped_enums: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Program<'a> {
    /// Each after those that it imports. The core library is not among them.
    pub modules: Vec<ModuleId>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// The functions that `[shader]` or `[numthreads]` marks, whichever were asked for.
    pub marked_entry_points: Vec<EntryPoint<'a>>,
    /// Every global variable, in the order in which parameters are bound.
    pub globals: Vec<DeclId>,
    pub conformances: Vec<Conformance<'a>>,
    /// The specialisations that no entry point or `type_param` took.
    pub specializations: Vec<Ty<'a>>,
}

#[derive(Clone, Debug)]
pub struct EntryPoint<'a> {
    pub function: DeclRef<'a>,
    pub name: String,
    /// As slangc names it, such as `compute`.
    pub stage: String,
}

#[derive(Clone, Copy, Debug)]
pub struct Conformance<'a> {
    pub ty: Ty<'a>,
    pub interface: Ty<'a>,
    pub id: Option<u32>,
}

impl<'a> Checker<'a> {
    /// Checks the module that `files` make up, each a name and a text, with all that it imports. The result is only
    /// good for lowering if no error was reported.
    pub fn check(&mut self, files: &[(String, String)], options: &Options, resolver: &mut dyn Resolver) -> Program<'a> {
        (self.link.is_resolving, self.steps) = (false, 0);
        let root = self.load_program(files, options, resolver);
        let syntax_errors = self.has_errors().then_some(self.diagnostics.len());
        let mut program = Program { modules: self.modules.loaded.clone(), ..Program::default() };
        self.register_extensions();
        for &module in &program.modules {
            self.verify_module(module);
        }
        for module in self.binding_order(root) {
            let declarations = self.module_declarations(module);
            program.globals.extend(declarations.into_iter().filter(|&id| self.decl(id).kind == DeclKind::Variable));
        }
        self.within(self.module(root).decl, |checker| checker.link_program(&mut program, root, options));
        self.validate_program(&program);
        // What follows a declaration that could not be read is more likely to mislead than to help.
        if let Some(count) = syntax_errors {
            self.diagnostics.truncate(count);
        }
        program
    }

    /// The root module, then its imports breadth first.
    fn binding_order(&self, root: ModuleId) -> Vec<ModuleId> {
        let (mut order, mut next) = (vec![root], 0);
        while let Some(&module) = order.get(next) {
            for &visible in self.module(module).visible {
                let imported = self.decl(visible).module;
                if self.modules.loaded.contains(&imported) && !order.contains(&imported) {
                    order.push(imported);
                }
            }
            next += 1;
        }
        order
    }

    fn verify_module(&mut self, module: ModuleId) {
        if let Some(warnings) = &self.modules.all[module.0 as usize].warnings {
            return self.diagnostics.extend_from_slice(warnings);
        }
        if self.module(module).library.is_some() {
            return;
        }
        for &id in self.members(self.module(module).decl) {
            self.verify(id);
        }
        self.check_obligations();
        self.validate_module(module);
        if !self.has_errors() {
            let files = &self.module(module).files;
            let is_ours = |warning: &&Diagnostic| {
                self.sources.file_at(warning.span).is_some_and(|file| files.contains(&file.id()))
            };
            self.modules.all[module.0 as usize].warnings =
                Some(self.diagnostics.iter().filter(is_ours).cloned().collect());
        }
    }

    /// Checks the generic arguments that types were given. That waits until now because a type may be named in the very
    /// conformance that makes it fit.
    pub(crate) fn check_obligations(&mut self) {
        while let Some((reference, scope, span)) = self.modules.obligations.pop() {
            if let Err(broken) = self.within(scope, |checker| checker.check_constraints(reference.id, reference.args)) {
                self.diagnostics.push(self.explain_unsolved(broken, reference.id, span));
            }
        }
    }

    /// A module's declarations, with those of its namespaces in their place.
    pub fn module_declarations(&mut self, module: ModuleId) -> Vec<DeclId> {
        let (mut all, mut pending) = (Vec::new(), vec![self.module(module).decl]);
        while let Some(id) = pending.pop() {
            match self.decl(id).kind {
                DeclKind::Module | DeclKind::Namespace => pending.extend(self.members(id).iter().rev()),
                _ => all.push(id),
            }
        }
        all
    }

    /// The type that `text` names at the top level of a program's own module.
    pub fn resolve_type_text(&mut self, program: &Program<'a>, text: &str) -> Option<Ty<'a>> {
        let scope = self.module(*program.modules.last()?).decl;
        self.within(scope, |checker| checker.attempt(|checker| checker.argument_type(text)))
    }

    fn argument_type(&mut self, text: &str) -> Ty<'a> {
        let syntax = self.parse_argument(text);
        self.generic_argument(syntax)
    }

    /// Parses a type or name that was given outside any file.
    fn parse_argument(&mut self, text: &str) -> &'a slangpad_syntax::ast::Expr<'a> {
        let file = self.sources.add("<command line>", text.to_owned());
        let mut diagnostics = Vec::new();
        let syntax = slangpad_syntax::parse_type(&self.arena, text, self.sources.file(file).start(), &mut diagnostics);
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
        syntax
    }
}
