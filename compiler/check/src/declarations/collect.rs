//! Turning syntax into declarations, and entering them in their scopes. Nothing is looked up here, and a type's members
//! are not entered until something asks for them.

use crate::decl::{Decl, DeclId, DeclKind, Facts, Lazy, ModuleId};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast;
use slangpad_syntax::name::Name;
use smallvec::SmallVec;

impl<'a> Checker<'a> {
    /// `id` and the declarations around it, ending with its module.
    pub(crate) fn ancestors(&self, id: DeclId) -> impl Iterator<Item = DeclId> + use<'_, 'a> {
        std::iter::successors(Some(id), |&id| Some(self.decl(id).parent).filter(|&parent| parent != id))
    }

    pub(crate) fn new_module_decl(&mut self, name: Name<'a>, module: ModuleId, version: u32) -> DeclId {
        let id = DeclId(self.decls.len() as u32);
        self.decls.push(Decl {
            kind: DeclKind::Module,
            name,
            span: Span::NOWHERE,
            parent: id,
            module,
            version,
            modifiers: &[],
            syntax: None,
            params: &[],
            inherited: 0,
            has_this_param: false,
            facts: Facts { members: Some(&[]), ..Facts::default() },
        });
        id
    }

    /// A declaration with no syntax, which no name finds yet.
    pub(crate) fn synthesise(&mut self, kind: DeclKind, name: Name<'a>, parent: DeclId, span: Span) -> DeclId {
        let outer = self.decl(parent);
        let (inherited, facts) = (outer.params.len() as u16, Facts::default());
        let decl = Decl {
            kind,
            name,
            span,
            parent,
            inherited,
            facts,
            modifiers: &[],
            syntax: None,
            has_this_param: false,
            ..*outer
        };
        self.decls.push(decl);
        DeclId(self.decls.len() as u32 - 1)
    }

    pub(crate) fn add_field(&mut self, owner: DeclId, name: Name<'a>, ty: Ty<'a>, span: Span) -> DeclId {
        let field = self.synthesise(DeclKind::Field, name, owner, span);
        self.decl_mut(field).facts.ty = Lazy::Known(ty);
        self.enter(owner, field);
        field
    }

    /// Lets `scope` find `id` by its name.
    pub(crate) fn enter(&mut self, scope: DeclId, id: DeclId) {
        let name = self.decl(id).name;
        self.scopes.entry((scope, name)).or_default().push(id);
    }

    /// A declaration for `syntax` with its generic parameters, which no name finds yet.
    pub(crate) fn declare(&mut self, kind: DeclKind, syntax: &'a ast::Decl<'a>, parent: DeclId) -> DeclId {
        let id = self.synthesise(kind, syntax.name.name, parent, syntax.name.span.or(syntax.span));
        let decl = self.decl_mut(id);
        (decl.syntax, decl.modifiers) = (Some(syntax), syntax.modifiers);
        for param in syntax.generics {
            self.add_generic_param(id, param.name, Some(param));
        }
        if kind == DeclKind::Interface {
            self.add_this_param(id);
        }
        id
    }

    fn add_generic_param(&mut self, owner: DeclId, name: ast::Ident<'a>, syntax: Option<&'a ast::GenericParam<'a>>) {
        let decl = self.synthesise(DeclKind::GenericParam, name.name, owner, name.span);
        self.decl_mut(decl).facts.generic_param = syntax;
        let params = self.decl(owner).params;
        let is_pack = syntax.is_some_and(|param| param.is_pack);
        let param = self.intern(TypeKind::Param { decl, index: params.len() as u16, is_pack });
        self.decl_mut(owner).params = self.extended(params, &[param]);
    }

    pub(crate) fn add_this_param(&mut self, owner: DeclId) {
        self.add_generic_param(owner, ast::Ident { name: self.name("This"), span: self.decl(owner).span }, None);
        self.decl_mut(owner).has_this_param = true;
    }

    /// Declares and enters each of `declarations` in `parent`, adding them to `members`.
    pub(crate) fn collect(&mut self, declarations: &'a [ast::Decl<'a>], parent: DeclId, members: &mut Vec<DeclId>) {
        for syntax in declarations {
            let Some(kind) = self.kind_of(syntax, parent) else { continue };
            let id = self.declare(kind, syntax, parent);
            members.push(id);
            match syntax.kind {
                ast::DeclKind::Block { keyword, instance, .. } => {
                    members.push(self.collect_block(id, keyword, instance))
                }
                ast::DeclKind::Using { .. } => self.scopes.entry((parent, self.name("using"))).or_default().push(id),
                _ if matches!(kind, DeclKind::Extension | DeclKind::Directive) => {}
                _ => self.enter(parent, id),
            }
            if kind == DeclKind::Enum && self.decl(id).has_keyword("class") && syntax.name.name.as_str().contains('#') {
                self.error(32001, syntax.span, "an `enum class` needs a name, or nothing could reach its cases");
            }
            if kind == DeclKind::Enum && self.is_unscoped(id) {
                self.members(id).iter().for_each(|&case| self.enter(parent, case));
            }
        }
    }

    fn kind_of(&mut self, syntax: &ast::Decl<'a>, parent: DeclId) -> Option<DeclKind> {
        use ast::DeclKind::*;
        let has = |keyword| syntax.modifiers.iter().any(|modifier| modifier.name.as_str() == keyword);
        Some(match syntax.kind {
            Variable { .. } if self.decl(parent).kind.is_aggregate() && !has("static") && !has("groupshared") => {
                DeclKind::Field
            }
            Variable { .. } => DeclKind::Variable,
            Function(_) => DeclKind::Function,
            Constructor(_) => DeclKind::Constructor,
            Accessor(_) => DeclKind::Accessor,
            Subscript { .. } => DeclKind::Subscript,
            Property { .. } => DeclKind::Property,
            Struct { alias: Some(_), .. } if !has("extern") => DeclKind::TypeAlias,
            // It only says again what the `glsl` module declares.
            Block { instance: None, .. } if syntax.name.name.as_str() == "gl_PerVertex" => return None,
            Struct { .. } | Block { .. } => DeclKind::Struct,
            Interface { .. } => DeclKind::Interface,
            Enum { .. } => DeclKind::Enum,
            EnumCase { .. } => DeclKind::EnumCase,
            Extension { .. } => DeclKind::Extension,
            Namespace { .. } => DeclKind::Namespace,
            TypeAlias { .. } => DeclKind::TypeAlias,
            AssociatedType { .. } => DeclKind::AssociatedType,
            GlobalTypeParam { .. } => DeclKind::GlobalTypeParam,
            AttributeSyntax { .. } => DeclKind::Attribute,
            Constraint | Using { .. } | Expression(_) | Empty => DeclKind::Directive,
            Import { .. } | Include { .. } | Module { .. } | Implementing { .. } => {
                if self.decl(parent).kind != DeclKind::Module {
                    self.error(30102, syntax.span, "this belongs at the top level of a file");
                }
                return None;
            }
        })
    }

    /// A block is a struct and a variable that holds one. Without an instance name, its members are found directly.
    fn collect_block(&mut self, contents: DeclId, keyword: Name<'a>, instance: Option<&'a ast::Decl<'a>>) -> DeclId {
        let block = *self.decl(contents);
        let (name, span) =
            instance.map_or((block.name, block.span), |instance| (instance.name.name, instance.name.span));
        let variable = self.synthesise(DeclKind::Variable, name, block.parent, span);
        let mut modifiers = [block.modifiers, instance.map_or(&[], |instance| instance.modifiers)].concat();
        if matches!(keyword.as_str(), "in" | "out") {
            modifiers.push(ast::Modifier { kind: ast::ModifierKind::Keyword, name: keyword, args: &[], span });
        }
        let modifiers = self.arena.slice(&modifiers);
        let decl = self.decl_mut(variable);
        (decl.syntax, decl.modifiers, decl.facts.counterpart) = (block.syntax, modifiers, Some(contents));
        self.decl_mut(contents).facts.counterpart = Some(variable);
        match instance {
            Some(_) => [contents, variable].into_iter().for_each(|id| self.enter(block.parent, id)),
            None => self.members(contents).iter().for_each(|&member| self.enter(block.parent, member)),
        }
        variable
    }

    /// The declarations directly inside a type, namespace, property or subscript.
    pub fn members(&mut self, id: DeclId) -> &'a [DeclId] {
        use ast::DeclKind::*;
        if self.decl(id).facts.members.is_none() && self.decl(id).kind == DeclKind::Extension {
            // Its target decides whether its members have a `This` parameter.
            self.variable_type(id);
        }
        if let Some(members) = self.decl(id).facts.members {
            return members;
        }
        let syntax = match self.decl(id).syntax.map(|syntax| syntax.kind) {
            _ if self.decl(id).kind == DeclKind::Variable => &[],
            Some(Struct { members, .. }) => members.unwrap_or(&[]),
            Some(Interface { members, .. } | Enum { members, .. } | Extension { members, .. }) => members,
            Some(Namespace { members } | Block { members, .. }) => members,
            Some(Subscript { accessors, .. } | Property { accessors, .. }) => accessors,
            _ => &[],
        };
        let mut members = Vec::with_capacity(syntax.len());
        self.collect(syntax, id, &mut members);
        if members.is_empty() && matches!(self.decl(id).kind, DeclKind::Subscript | DeclKind::Property) {
            members.push(self.synthesise(DeclKind::Accessor, self.name("get"), id, self.decl(id).span));
        }
        let members = self.arena.slice(&members);
        self.decl_mut(id).facts.members = Some(members);
        members
    }

    pub(crate) fn members_named(&mut self, scope: DeclId, name: Name<'a>) -> SmallVec<[DeclId; 4]> {
        self.members(scope);
        if let Some(found) = self.scopes.get(&(scope, name)) {
            return found.clone();
        }
        let is_loaded_now = self.decl(scope).kind == DeclKind::Module && self.load_library_name(scope, name);
        if is_loaded_now { self.members_named(scope, name) } else { SmallVec::new() }
    }
}
