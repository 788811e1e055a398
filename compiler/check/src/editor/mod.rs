//! An editor's questions about one place in a program. Only the declaration around that place is checked, and the
//! checker answers as it passes by, when the locals and scopes there are at hand.

mod attributes;
mod completion;
mod symbol;

pub use symbol::{Symbol, SymbolKind};

use crate::decl::{DeclId, DeclKind, DeclRef};
use crate::expressions::Term;
use crate::names::Candidates;
use crate::tree::{ExprKind, LocalId};
use crate::{Checker, Options};
use slangpad_source::Span;
use slangpad_syntax::name::Name;
use slangpad_syntax::{Resolver, ast};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// What the name here means: one symbol, or the overloads of a call that fits none.
    Meaning,
    /// Every way to call the name here.
    Signatures,
    /// What could stand in place of the name here, and contains this text.
    Completions { typed: String, after_dot: bool },
}

/// A question that is waiting for the checker to reach its place.
pub(crate) struct Probe {
    question: Question,
    offset: u32,
    symbols: Vec<Symbol>,
}

impl Probe {
    fn is_at(&self, span: Span) -> bool {
        (span.start..span.end).contains(&self.offset)
    }
}

/// The name that an expression ends with.
fn last_name<'a>(syntax: &ast::Expr<'a>) -> Option<(Name<'a>, Span)> {
    match syntax.kind {
        ast::ExprKind::Name(name) => Some((name, syntax.span)),
        ast::ExprKind::Member { name, .. } => Some((name.name, name.span)),
        ast::ExprKind::Generic { base, .. } => last_name(base),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Answers `question` about a byte of the file that `place` names. Errors in the program are not reported.
    pub fn ask(
        &mut self,
        files: &[(String, String)],
        options: &Options,
        resolver: &mut dyn Resolver,
        place: (&str, u32),
        question: Question,
    ) -> Vec<Symbol> {
        let first_new = self.decls.len();
        self.load_afresh(files, options, resolver);
        let found = self.modules.loaded.iter().map(|&id| self.module(id)).find_map(|module| {
            let file = module.files.iter().map(|&id| self.sources.file(id)).find(|file| file.name() == place.0)?;
            Some((module.decl, file.start() + place.1, attributes::written_at(file.text(), place.1 as usize)))
        });
        let symbols = found.map(|(module, offset, attribute)| match attribute {
            Some(written) => self.within(module, |checker| checker.about_attribute(&written, &question)),
            None => self.answer(module, Probe { question, offset, symbols: Vec::new() }, first_new),
        });
        self.diagnostics.clear();
        symbols.unwrap_or_default()
    }

    fn answer(&mut self, module: DeclId, probe: Probe, first_new: usize) -> Vec<Symbol> {
        let is_around = |checker: &Self, id| checker.decl(id).syntax.is_some_and(|syntax| probe.is_at(syntax.span));
        let mut around = self.module_declarations(self.decl(module).module);
        around.retain(|&id| is_around(self, id));
        self.probe = Some(probe);
        around.iter().for_each(|&id| self.verify(id));
        let Some(probe) = self.probe.take() else { return Vec::new() };
        match probe.question {
            _ if !probe.symbols.is_empty() => probe.symbols,
            Question::Meaning => {
                let declared = |&id: &DeclId| self.decl(id).syntax.is_some() && probe.is_at(self.decl(id).span);
                let found = (first_new as u32..self.decls.len() as u32).map(DeclId).find(declared);
                found.map(|id| self.symbol(DeclRef { id, args: self.decl(id).params })).into_iter().collect()
            }
            // The parser made nothing of what is being typed, as at the start of a declaration.
            Question::Completions { typed, after_dot: false } => {
                let scope = around.into_iter().find(|&id| self.decl(id).kind.is_aggregate()).unwrap_or(module);
                self.within(scope, |checker| checker.completions(None, &typed))
            }
            Question::Completions { .. } | Question::Signatures => Vec::new(),
        }
    }

    /// Called with each expression that has been checked while there is a probe.
    pub(crate) fn observe(&mut self, syntax: &'a ast::Expr<'a>, term: Term<'a>) {
        let named = if let ast::ExprKind::Call { callee, .. } = syntax.kind { callee } else { syntax };
        let Some((name, span)) = last_name(named) else { return };
        let Some(mut probe) = self.probe.take_if(|probe| probe.is_at(span)) else { return };
        let base = if let ast::ExprKind::Member { base, .. } = syntax.kind { Some(self.term(base)) } else { None };
        match (&probe.question, syntax.kind, term) {
            (Question::Meaning, ast::ExprKind::Call { .. }, Term::Value(value)) => {
                if let ExprKind::Call { callee, .. } = value.kind
                    && self.decl(callee.id).name == name
                {
                    probe.symbols = vec![self.symbol(callee)];
                }
            }
            (_, ast::ExprKind::Call { .. } | ast::ExprKind::Generic { .. }, _) => {}
            (Question::Completions { typed, .. }, ..) => probe.symbols = self.completions(base, typed),
            (Question::Signatures, _, Term::Type(ty)) => probe.symbols = self.constructor_symbols(ty),
            _ => probe.symbols = self.meanings(base, name, Some(term)),
        }
        self.probe = Some(probe);
    }

    /// Called with each local that is declared while there is a probe.
    pub(crate) fn observe_local(&mut self, id: LocalId) {
        let local = *self.local(id);
        if let Some(mut probe) =
            self.probe.take_if(|probe| probe.question == Question::Meaning && probe.is_at(local.span))
        {
            probe.symbols = vec![self.value_symbol(local.name.as_str(), local.ty, local.span)];
            self.probe = Some(probe);
        }
    }

    /// What `name` means here, or after `base` and a dot. `term` is what the checker made of it, if it has.
    fn meanings(&mut self, base: Option<Term<'a>>, name: Name<'a>, term: Option<Term<'a>>) -> Vec<Symbol> {
        let binding = self.context.bindings.iter().rev().find(|binding| base.is_none() && binding.name == name);
        if let Some((binding, id)) = binding.and_then(|binding| Some((binding, binding.local?))) {
            let frame = self.context.outer_frames.get(binding.frame as usize).unwrap_or(&self.context.frame);
            let local = frame.locals[id.0 as usize];
            return vec![self.value_symbol(name.as_str(), local.ty, local.span)];
        }
        let mut found = self.declarations_named(base, name);
        found.retain(|candidate| self.is_accessible(candidate.decl.id));
        if found.first().is_some_and(|first| self.decl(first.decl.id).kind != DeclKind::Function) {
            found.truncate(1);
        }
        // Without a term, this is for a list of completions, which shows one overload of each name.
        let shown = found.iter().take(if term.is_some() { usize::MAX } else { 1 });
        match term.or_else(|| self.built_in_type(name).map(Term::Type)) {
            Some(Term::Value(value)) if found.is_empty() && !value.ty.is_error() => {
                vec![self.value_symbol(name.as_str(), value.ty, Span::NOWHERE)]
            }
            Some(Term::Type(ty)) if found.is_empty() && !ty.is_error() => vec![self.type_symbol(name.as_str(), ty)],
            _ => shown.map(|candidate| self.symbol(candidate.decl)).collect(),
        }
    }

    fn declarations_named(&mut self, base: Option<Term<'a>>, name: Name<'a>) -> Candidates<'a> {
        match base {
            None => self.lookup(name),
            Some(Term::Namespace(parts)) => self.lookup_in(parts, name, 0),
            Some(base) => self.owners(base).into_iter().flat_map(|ty| self.members_of(ty, name)).collect(),
        }
    }
}
