//! Looking a name up in the scopes around the current one, in a namespace, or among a type's members.

use super::{Candidate, Candidates};
use crate::decl::{DeclId, DeclKind, DeclRef, Lazy};
use crate::expressions::Term;
use crate::{Checker, Ty, TypeKind};
use slangpad_syntax::ast::{self, NameClass};
use slangpad_syntax::name::Name;

/// How much further away each enclosing scope is; the facets of one type lie in between.
const SCOPE_DISTANCE: u32 = 1 << 12;

impl<'a> Checker<'a> {
    /// The declarations that an unqualified name may mean, nearest first. Functions from every scope overload one
    /// another; anything else hides what is further out.
    pub(crate) fn lookup(&mut self, name: Name<'a>) -> Candidates<'a> {
        self.lookup_called(name, &[])
    }

    /// The same for a name that is called with arguments of these types. It may leave out what cannot be chosen.
    pub(crate) fn lookup_called(&mut self, name: Name<'a>, args: &[Ty<'a>]) -> Candidates<'a> {
        let mut found = Candidates::new();
        let (mut scope, mut distance) = (self.context.scope, 0);
        loop {
            let mut here = self.lookup_at(scope, name, args);
            // In `typedef Foo Foo;` the type is the one further out.
            here.retain(|candidate| {
                candidate.decl.id != self.context.scope
                    || !matches!(self.decl(candidate.decl.id).facts.ty, Lazy::Busy(_))
                    || self.decl(candidate.decl.id).kind == DeclKind::Variable
            });
            let overloads = |candidate: &Candidate<'a>| self.decl(candidate.decl.id).kind == DeclKind::Function;
            let is_overloading = !found.is_empty();
            let admitted = here.iter().filter(|candidate| !is_overloading || overloads(candidate));
            found.extend(admitted.map(|candidate| Candidate { distance: candidate.distance + distance, ..*candidate }));
            let decl = self.decl(scope);
            if decl.parent == scope || found.first().is_some_and(|first| !overloads(first)) {
                return found;
            }
            (scope, distance) = (decl.parent, distance + SCOPE_DISTANCE);
        }
    }

    fn lookup_at(&mut self, scope: DeclId, name: Name<'a>, args: &[Ty<'a>]) -> Candidates<'a> {
        let decl = self.decl(scope);
        for param in decl.own_params() {
            if let TypeKind::Param { decl: id, .. } = param.kind()
                && self.decl(id).name == name
            {
                return Candidates::from_slice(&[Candidate {
                    decl: DeclRef { id, args: std::slice::from_ref(param) },
                    distance: 0,
                }]);
            }
        }
        match decl.kind {
            DeclKind::Module => self.global_candidates(scope, name, args),
            DeclKind::Namespace => {
                let parts = self.namespace_parts(scope);
                self.lookup_in(&parts, name, 0)
            }
            DeclKind::Scope => self.lookup_in(&[scope], name, 0),
            DeclKind::Extension if self.context.header == Some(scope) => Candidates::new(),
            kind if kind.is_aggregate() && self.context.header == Some(scope) => self.lookup_in(&[scope], name, 0),
            kind if kind.is_aggregate() => {
                let this = self.self_type(scope);
                let mut found = self.members_of(this, name);
                if let Some(own) = found.iter().position(|member| {
                    self.decl(member.decl.id).parent == scope && self.decl(member.decl.id).kind.is_type()
                }) {
                    found.swap(0, own);
                }
                found
            }
            _ => Candidates::new(),
        }
    }

    pub(crate) fn lookup_global(&mut self, module: DeclId, name: Name<'a>) -> &'a [Candidate<'a>] {
        let key = (self.decl(module).module, name);
        if let Some(&found) = self.globals.by_module.get(&key) {
            return found;
        }
        let outer = std::mem::replace(&mut self.relations.provisional, u32::MAX);
        let modules = self.module(key.0).visible;
        let found = self.lookup_in(modules, name, 0);
        let found = self.arena.slice(&found);
        if self.relations.provisional == u32::MAX {
            self.globals.by_module.insert(key, found);
        }
        self.relations.provisional = self.relations.provisional.min(outer);
        found
    }

    /// The members of some modules, namespaces or blocks, and of the namespaces that they use.
    pub(crate) fn lookup_in(&mut self, scopes: &[DeclId], name: Name<'a>, nesting: u32) -> Candidates<'a> {
        let (mut found, using, current) = (Candidates::new(), self.name("using"), self.decl(self.context.scope).module);
        for &scope in scopes {
            let module = self.decl(scope).module;
            let distance = nesting
                + if module == current {
                    0
                } else {
                    32 + 32 * u32::from(self.is_library(scope)) + u32::from(scope == DeclId(0))
                };
            for id in self.members_named(scope, name) {
                let decl = self.decl(id);
                found.push(Candidate { decl: DeclRef { id, args: &decl.params[..decl.inherited as usize] }, distance });
            }
            let directives = if (module == current || self.decl(scope).kind == DeclKind::Namespace) && nesting < 3 {
                self.scopes.get(&(scope, using)).cloned()
            } else {
                None
            };
            for directive in directives.unwrap_or_default() {
                let spaces = self.used_namespaces(directive);
                for mut candidate in self.lookup_in(spaces, name, nesting + 1) {
                    candidate.distance += self.ancestors(candidate.decl.id).count() as u32;
                    if found.iter().all(|known| known.decl != candidate.decl) {
                        found.push(candidate);
                    }
                }
            }
        }
        self.prefer_accessible(&mut found);
        if !found.is_sorted_by_key(|candidate| candidate.distance) {
            found.sort_by_cached_key(|candidate| candidate.distance as usize);
        }
        found
    }

    /// Every visible declaration of the namespace that `namespace` is one part of.
    fn namespace_parts(&mut self, namespace: DeclId) -> Vec<DeclId> {
        let decl = *self.decl(namespace);
        if decl.kind != DeclKind::Namespace {
            return if decl.kind == DeclKind::Module {
                self.module(decl.module).visible.to_vec()
            } else {
                vec![namespace]
            };
        }
        let mut parts: Vec<_> = self
            .namespace_parts(decl.parent)
            .into_iter()
            .flat_map(|outer| self.members_named(outer, decl.name))
            .collect();
        parts.retain(|&part| self.decl(part).kind == DeclKind::Namespace);
        parts
    }

    pub(crate) fn used_namespaces(&mut self, directive: DeclId) -> &'a [DeclId] {
        let Some(ast::DeclKind::Using { target }) = self.decl(directive).syntax.map(|syntax| syntax.kind) else {
            return &[];
        };
        if let Some(&known) = self.globals.usings.get(&directive) {
            // It is empty while its own name is being looked up, and what is found meanwhile may be incomplete.
            if known.is_empty() {
                self.relations.provisional = 0;
            }
            return known;
        }
        self.globals.usings.insert(directive, &[]);
        let spaces = self.within(directive, |checker| match checker.term(target) {
            Term::Namespace(spaces) => spaces,
            Term::Value(value) if value.ty.is_error() => &[],
            _ => {
                checker.error(30061, target.span, "`using` needs a namespace");
                &[]
            }
        });
        self.globals.usings.insert(directive, spaces);
        spaces
    }

    /// Every member of this name in the facets of `ty`.
    pub(crate) fn all_members_named(&mut self, ty: Ty<'a>, name: Name<'a>) -> Vec<Candidate<'a>> {
        let is_guarded = self.context.frame.guards.contains(&ty);
        let is_constructor = name.as_str() == "__init";
        let mut found = Vec::new();
        for (distance, facet) in self.facets(ty).iter().enumerate() {
            let is_inherited = facet.ty != ty && facet.ty.as_named().is_some() && !ty.is_abstract();
            if (facet.optional && !is_guarded)
                || (is_constructor && is_inherited)
                || facet.module.is_some_and(|module| !self.sees(module))
            {
                continue;
            }
            let members = self.members_named(facet.decl.id, name);
            found.extend(
                members
                    .into_iter()
                    .map(|id| Candidate { decl: DeclRef { id, ..facet.decl }, distance: distance as u32 }),
            );
        }
        found
    }

    /// What `value.name` may mean, best first. A known type's own members hide the requirements that they meet.
    pub(crate) fn members_of(&mut self, ty: Ty<'a>, name: Name<'a>) -> Candidates<'a> {
        let mut found = Candidates::from_vec(self.all_members_named(ty, name));
        if found.len() > 1 {
            self.prefer_accessible(&mut found);
            let is_required = |candidate: &Candidate<'a>| self.required_by(candidate.decl.id).is_some();
            if !ty.is_abstract() && !found.iter().all(is_required) {
                found.retain(|candidate| !is_required(candidate) || self.has_definition(candidate.decl.id));
            }
            for candidate in &mut found {
                let dispatches = ty.is_abstract() && self.decl(candidate.decl.id).kind.is_callable();
                candidate.distance += if is_required(candidate) != dispatches { SCOPE_DISTANCE / 2 } else { 0 };
            }
            found.sort_by_cached_key(|candidate| candidate.distance as usize);
        }
        found
    }

    /// The first declaration of this name in the core library.
    pub fn library_decl(&mut self, name: &str) -> Option<DeclId> {
        if let Some(&known) = self.globals.library.get(name) {
            return known;
        }
        let name = self.name(name);
        let found = self.members_named(DeclId(0), name).first().copied();
        self.globals.library.insert(name.as_str(), found);
        found
    }
}

impl<'a> ast::Names<'a> for Checker<'a> {
    fn classify(&mut self, name: Name<'a>) -> NameClass {
        if name.as_str() == "This" || self.built_in_type(name).is_some() {
            return NameClass::Type;
        }
        let found = self.lookup(name);
        let is_generic = found.iter().any(|candidate| !self.decl(candidate.decl.id).own_params().is_empty());
        let Some(first) = found.first() else {
            return if super::BuiltInGeneric::named(name).is_some() {
                NameClass::GenericType
            } else {
                NameClass::Unknown
            };
        };
        match self.decl(first.decl.id).kind {
            DeclKind::Namespace => NameClass::Namespace,
            DeclKind::GenericParam if !self.is_value(first.decl.args[0]) => NameClass::Type,
            kind if kind.is_type() && is_generic => NameClass::GenericType,
            kind if kind.is_type() => NameClass::Type,
            _ if is_generic => NameClass::GenericFunction,
            _ => NameClass::Value,
        }
    }

    fn may_be_generic_member(&mut self, name: Name<'a>) -> bool {
        self.modules.generic_members.contains(&name)
            || slangpad_library::modules().iter().any(|module| module.has_generic_member(name.as_str()))
    }
}
