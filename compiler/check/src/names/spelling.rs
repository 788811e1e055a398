//! Listing the names that could stand somewhere, to suggest one in place of a misspelling.

use crate::decl::{DeclId, DeclKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Diagnostic;

/// Past this many errors, or this length of name, no suggestion is looked for.
const SUGGESTION_LIMIT: usize = 64;

impl<'a> Checker<'a> {
    /// The names declared directly in a scope.
    pub(crate) fn names_in(&mut self, scope: DeclId) -> Vec<&'a str> {
        let module = self.module(self.decl(scope).module);
        match (self.decl(scope).kind, module.library) {
            (DeclKind::Module, Some((library, _))) => library.names().map(|name| name as &str).collect(),
            _ => self.members(scope).iter().map(|&member| self.decl(member).name.as_str()).collect(),
        }
    }

    pub(crate) fn member_names(&mut self, ty: Ty<'a>) -> Vec<&'a str> {
        let facets = self.facets(ty).iter().filter(|facet| facet.module.is_none_or(|module| self.sees(module)));
        let scopes: Vec<_> = facets.map(|facet| facet.decl.id).collect();
        scopes.into_iter().flat_map(|scope| self.names_in(scope)).collect()
    }

    /// Every unqualified name that is in scope.
    pub(crate) fn names_in_scope(&mut self) -> Vec<&'a str> {
        let mut names: Vec<_> = self.context.bindings.iter().rev().map(|binding| binding.name.as_str()).collect();
        for scope in self.ancestors(self.context.scope).collect::<Vec<_>>() {
            let decl = *self.decl(scope);
            for param in decl.own_params() {
                if let TypeKind::Param { decl, .. } = param.kind() {
                    names.push(self.decl(decl).name.as_str());
                }
            }
            match decl.kind {
                DeclKind::Module => {
                    self.module(decl.module).visible.iter().for_each(|&module| names.extend(self.names_in(module)))
                }
                DeclKind::Namespace | DeclKind::Scope => names.extend(self.names_in(scope)),
                kind if kind.is_aggregate() && self.context.header != Some(scope) => {
                    let this = self.self_type(scope);
                    names.extend(self.member_names(this));
                }
                _ => {}
            }
        }
        names.extend([
            "float", "float2", "float3", "float4", "float3x3", "float4x4", "int", "uint", "uint2", "uint3", "bool",
            "void",
        ]);
        names
    }

    /// Reports that `written` was not found, with the nearest of the names that `choices` gives.
    pub(crate) fn report_misspelling(
        &mut self,
        diagnostic: Diagnostic,
        written: &str,
        choices: impl FnOnce(&mut Self) -> Vec<&'a str>,
    ) {
        let allowed = written.len() / 3;
        let choices =
            if self.diagnostics.len().max(written.len()) < SUGGESTION_LIMIT { choices(self) } else { Vec::new() };
        let near = choices.into_iter().filter(|&name| name != written && name.len().abs_diff(written.len()) <= allowed);
        let distance = |name: &str| strsim::osa_distance(&written.to_ascii_lowercase(), &name.to_ascii_lowercase());
        let best = near.map(|name| (distance(name), name)).filter(|near| near.0 <= allowed).min_by_key(|near| near.0);
        self.report(match best {
            Some((_, name)) => diagnostic.help(format!("did you mean `{name}`?")),
            None => diagnostic,
        });
    }
}
