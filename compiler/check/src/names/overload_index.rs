//! Finds functions by the types of their parameters, where a program gives one name to very many. Without this, each
//! call would try them all.

use super::{Candidate, Candidates};
use crate::decl::{DeclId, DeclKind};
use crate::{Checker, Ty};
use rustc_hash::FxHashMap;
use slangpad_syntax::name::Name;
use std::rc::Rc;

/// Up to this many of a program's own functions are quicker to try than to index.
const FEW: usize = 16;

/// What one name means at the top level of a module.
#[derive(Default)]
pub(crate) struct OverloadIndex<'a> {
    /// The functions that are not generic, under each pack of argument types that they take unconverted.
    by_arguments: FxHashMap<Ty<'a>, Vec<Candidate<'a>>>,
    others: Vec<Candidate<'a>>,
}

impl<'a> Checker<'a> {
    /// What `name` means at the top level of `module`, less any functions that a call with such arguments cannot
    /// choose. A function that takes them as they are beats all that are generic or that need a conversion.
    pub(super) fn global_candidates(&mut self, module: DeclId, name: Name<'a>, args: &[Ty<'a>]) -> Candidates<'a> {
        let all = self.lookup_global(module, name);
        let is_settled = |ty: &Ty<'a>| !ty.is_generic() && !ty.is_pack();
        if !args.is_empty()
            && args.iter().all(is_settled)
            && let Some(index) = self.overload_index(module, name, all)
            && let Some(exact) = index.by_arguments.get(&self.pack(args))
            && !self.is_library(exact[0].decl.id)
        {
            return Candidates::from_slice(exact);
        }
        Candidates::from_slice(all)
    }

    /// If `function` is one of very many of its name: a few declarations, among which is any that it clashes with.
    pub(crate) fn likely_rivals(&mut self, function: DeclId) -> Option<Vec<DeclId>> {
        let (module, name) = (self.decl(function).parent, self.decl(function).name);
        if self.decl(module).kind != DeclKind::Module {
            return None;
        }
        let all = self.lookup_global(module, name);
        let index = self.overload_index(module, name, all)?;
        let (types, _) = self.plain_parameters(function)?;
        let alike = index.by_arguments.get(&self.pack(&types))?;
        Some(alike.iter().chain(&index.others).map(|candidate| candidate.decl.id).collect())
    }

    fn overload_index(
        &mut self,
        module: DeclId,
        name: Name<'a>,
        all: &'a [Candidate<'a>],
    ) -> Option<Rc<OverloadIndex<'a>>> {
        // The library's come last.
        if all.get(FEW).is_none_or(|candidate| self.is_library(candidate.decl.id)) {
            return None;
        }
        if let Some(known) = self.globals.overloads.get(&(module, name)) {
            return known.clone();
        }
        // A signature may hold a call of the same name.
        self.globals.overloads.insert((module, name), None);
        let outer = std::mem::replace(&mut self.relations.provisional, u32::MAX);
        let mut index = OverloadIndex::default();
        for &candidate in all {
            let Some((types, required)) = self.plain_parameters(candidate.decl.id) else {
                index.others.push(candidate);
                continue;
            };
            for count in required..=types.len() {
                index.by_arguments.entry(self.pack(&types[..count])).or_default().push(candidate);
            }
        }
        let is_sound = self.relations.provisional == u32::MAX && self.decl(all[0].decl.id).kind == DeclKind::Function;
        self.relations.provisional = self.relations.provisional.min(outer);
        let index = is_sound.then(|| Rc::new(index));
        self.globals.overloads.insert((module, name), index.clone());
        index
    }

    /// For a function that is not generic, the types of its parameters, and how many a call must give.
    fn plain_parameters(&mut self, id: DeclId) -> Option<(Vec<Ty<'a>>, usize)> {
        let decl = self.decl(id);
        if decl.kind != DeclKind::Function || !decl.params.is_empty() {
            return None;
        }
        let params = self.signature(id).params;
        let required = params.iter().rposition(|param| !param.has_default).map_or(0, |last| last + 1);
        Some((params.iter().map(|param| param.ty).collect(), required))
    }
}
