//! What is settled only when the whole program is known: `extern` and `export`, `type_param`, prototypes and their
//! definitions, and the conformances that the command line names.

use super::{Conformance, Options, Program};
use crate::decl::{DeclId, DeclKind, DeclRef, DerivativeRole, ModuleId};
use crate::{Checker, Ty};
use rustc_hash::FxHashMap;
use slangpad_source::Span;
use slangpad_syntax::ast;

#[derive(Default)]
pub(crate) struct Link<'a> {
    /// Whether checking is over, so that substitution sees through link-time types and constants.
    pub is_resolving: bool,
    pub type_params: FxHashMap<DeclId, Ty<'a>>,
    /// For a function, each one that says it is its derivative, with the generic arguments that it is so for.
    pub derivative_claims: FxHashMap<(DeclId, DerivativeRole), Vec<(DeclRef<'a>, DeclId)>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn is_link_time_type(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        let has_no_body =
            matches!(decl.syntax.map(|syntax| syntax.kind), Some(ast::DeclKind::Struct { members: None, .. }));
        decl.kind == DeclKind::GlobalTypeParam || (has_no_body && decl.has_keyword("extern"))
    }

    /// The type that a link-time type turned out to be.
    pub(crate) fn linked_type(&mut self, ty: Ty<'a>) -> Ty<'a> {
        let Some(named) = ty.as_named().filter(|named| self.link.is_resolving && self.is_link_time_type(named.id))
        else {
            return ty;
        };
        let (decl, definition) = (*self.decl(named.id), self.definition(named));
        let found = self.deeper(39997, decl.span, |checker| match decl.syntax.map(|syntax| syntax.kind) {
            _ if decl.kind == DeclKind::GlobalTypeParam => checker.link.type_params.get(&named.id).copied(),
            _ if definition != named => Some(checker.declared_type(definition)),
            Some(ast::DeclKind::Struct { alias: Some(_), .. }) => Some(checker.type_of(named)),
            _ => None,
        });
        let code = if decl.kind == DeclKind::GlobalTypeParam { 38207 } else { 45001 };
        found.flatten().unwrap_or_else(|| {
            self.fail_type(code, decl.span, format!("nothing in the program says which type `{}` is", decl.name))
        })
    }

    /// The declaration that gives a prototype its body, or that is exported for an `extern`.
    pub(crate) fn definition(&mut self, reference: DeclRef<'a>) -> DeclRef<'a> {
        let decl = *self.decl(reference.id);
        let is_extern = decl.has_keyword("extern") || decl.has_attribute("__extern");
        if !is_extern
            && (decl.kind != DeclKind::Function || self.has_definition(reference.id) || self.is_library(reference.id))
        {
            return reference;
        }
        let mut scopes = vec![decl.parent];
        if !self.decl(decl.parent).kind.is_aggregate() {
            for module in self.modules.loaded.clone() {
                scopes.extend(self.same_scope_in(decl.parent, module));
            }
        }
        let rivals: Vec<_> = scopes.into_iter().flat_map(|scope| self.members_named(scope, decl.name)).collect();
        let outer = &reference.args[..decl.inherited as usize];
        let found = rivals.into_iter().filter(|&id| id != reference.id).find(|&id| {
            let rival = *self.decl(id);
            if decl.kind != DeclKind::Function {
                return rival.has_keyword("export") && rival.kind.is_type() == decl.kind.is_type();
            }
            rival.kind == decl.kind
                && self.has_definition(id)
                && self.declared_alike(DeclRef { args: outer, ..reference }, DeclRef { id, args: outer })
        });
        DeclRef { id: found.unwrap_or(reference.id), ..reference }
    }

    /// The namespaces of `module` that have the same path as `scope`.
    fn same_scope_in(&mut self, scope: DeclId, module: ModuleId) -> Vec<DeclId> {
        let decl = *self.decl(scope);
        match decl.kind {
            DeclKind::Module => vec![self.module(module).decl],
            _ => self
                .same_scope_in(decl.parent, module)
                .into_iter()
                .flat_map(|outer| self.members_named(outer, decl.name))
                .collect(),
        }
    }

    pub(super) fn link_program(&mut self, program: &mut Program<'a>, root: ModuleId, options: &Options) {
        self.link = Link::default();
        let mut specializations: Vec<_> = options
            .specializations
            .iter()
            .rev()
            .filter(|&text| text != "__Dynamic")
            .map(|text| self.argument_type(text))
            .collect();
        for &module in &program.modules {
            for id in self.module_declarations(module) {
                self.record_claims(id);
                if self.decl(id).kind == DeclKind::GlobalTypeParam {
                    self.link.type_params.extend(specializations.pop().map(|ty| (id, ty)));
                }
            }
        }
        self.find_entry_points(program, root, options, &mut specializations);
        program.specializations = specializations.into_iter().rev().collect();
        self.check_obligations();
        self.link.is_resolving = true;
        program.conformances = options.conformances.iter().filter_map(|text| self.parse_conformance(text)).collect();
    }

    fn record_claims(&mut self, id: DeclId) {
        if self.decl(id).kind.is_aggregate() {
            return self.members(id).iter().for_each(|&member| self.record_claims(member));
        }
        for role in DerivativeRole::ALL {
            if let Some(original) = self.claimed_original(id, role) {
                self.link.derivative_claims.entry((original.id, role)).or_default().push((original, id));
            }
        }
    }

    fn parse_conformance(&mut self, text: &str) -> Option<Conformance<'a>> {
        let (types, id) = text.split_once('=').map_or((text, None), |(types, id)| (types, Some(id.trim().parse())));
        let colon = types.replace("::", "..").find(':');
        let (Some(colon), Ok(id)) = (colon, id.transpose()) else {
            self.error(
                38020,
                Span::NOWHERE,
                format!("`{text}` is not a conformance; write `Type:IFace` or `Type:IFace=3`"),
            );
            return None;
        };
        let (ty, interface) = (self.argument_type(&types[..colon]), self.argument_type(&types[colon + 1..]));
        if !self.conforms(ty, interface) {
            self.error(
                38029,
                Span::NOWHERE,
                format!("`{}` does not conform to `{}`", self.type_name(ty), self.type_name(interface)),
            );
        }
        Some(Conformance { ty, interface, id })
    }

    /// The types that the program declares or extends, take no generic arguments, and conform to `interface`.
    pub fn conforming_types(&mut self, program: &Program<'a>, interface: Ty<'a>) -> Vec<Ty<'a>> {
        let mut pending: Vec<_> = program.modules.iter().flat_map(|&module| self.module_declarations(module)).collect();
        pending.reverse();
        let mut found = Vec::new();
        while let Some(id) = pending.pop() {
            let decl = *self.decl(id);
            if decl.kind.is_aggregate() && decl.params.is_empty() && !self.is_link_time_type(id) {
                let ty = self.self_type(id);
                if !found.contains(&ty) && self.conforms(ty, interface) {
                    found.push(ty);
                }
                pending.extend(self.members(id).iter().rev());
            }
        }
        found
    }
}
