//! Which declarations may stand inside which, how visible they may be, and what a parameter list may look like.

use crate::decl::{DeclId, DeclKind, Direction};
use crate::names::Visibility;
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn validate_member(&mut self, id: DeclId) {
        self.validate_nesting(id);
        self.validate_visibility(id);
        match self.decl(id).kind {
            DeclKind::Function | DeclKind::Constructor => {
                let result = self.signature(id).result;
                if matches!(result.kind(), TypeKind::Optional(_)) && self.has_definition(id) {
                    self.validate_variable_type(result, self.decl(id).span);
                }
                self.validate_defaults(id)
            }
            DeclKind::Subscript | DeclKind::Property => self.validate_default_accessors(id),
            DeclKind::Accessor => self.validate_accessor(id),
            DeclKind::Interface => self.validate_com_bases(id),
            _ => {}
        }
    }

    fn validate_nesting(&mut self, id: DeclId) {
        use DeclKind::*;
        let decl = *self.decl(id);
        let parent = self.decl(decl.parent).kind;
        let is_top_level = matches!(parent, Module | Namespace);
        let is_constraint = matches!(decl.syntax.map(|syntax| syntax.kind), Some(ast::DeclKind::Constraint));
        let (code, message) = match decl.kind {
            Namespace | Interface | Extension if !is_top_level => {
                (30102, "this belongs at the top level of a file or a namespace")
            }
            GlobalTypeParam if parent != Module => (30305, "a `type_param` belongs at the top level of a file"),
            Variable | Field | Namespace | Property | AssociatedType
                if decl.syntax.is_some_and(|syntax| !syntax.generics.is_empty()) && !decl.has_keyword("static") =>
            {
                (30102, "only functions, types and aliases can be generic")
            }
            Constructor if is_top_level => (30102, "a constructor belongs in a type"),
            Subscript if is_top_level => (31400, "a subscript belongs in a type"),
            AssociatedType if parent != Interface => (30102, "an associated type belongs in an interface"),
            Directive if is_constraint && parent != Interface => (30102, "a `__constraint` belongs in an interface"),
            Struct | Enum | TypeAlias if parent == Interface => {
                (30102, "an interface cannot define a type; use `associatedtype`")
            }
            Constructor if parent == Interface && self.has_definition(id) => {
                (30317, "a required constructor cannot have a default body")
            }
            Accessor
                if parent == Property
                    && self.has_definition(id)
                    && self.decl(self.decl(decl.parent).parent).kind == Interface =>
            {
                (30317, "a required property cannot have a default body")
            }
            Constructor
                if parent == Extension
                    && self.signature(id).params.is_empty()
                    && self.variable_type(decl.parent).as_named().is_some() =>
            {
                (30851, "a constructor with no parameters belongs in the type itself")
            }
            Enum if decl.has_keyword("class")
                && !decl.name.as_str().starts_with(|letter: char| letter.is_alphabetic() || letter == '_') =>
            {
                (32001, "an `enum class` needs a name, since its cases are reached through it")
            }
            Field if parent == Interface => (31400, "an interface cannot have a field; use a `property`"),
            Field if parent == Extension && !decl.has_keyword("extern") => {
                (31400, "an extension cannot add a field; use a `property`")
            }
            _ => return,
        };
        self.error(code, decl.span, message);
    }

    fn validate_visibility(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        let parent = self.decl(decl.parent).kind;
        if decl.kind == DeclKind::Parameter {
            return;
        }
        if decl.has_keyword("private")
            && (!parent.is_aggregate() || parent == DeclKind::Interface)
            && decl.kind != DeclKind::Accessor
        {
            return self.error(30603, decl.span, "only a member of a struct or an extension can be `private`");
        }
        if !decl.has_keyword("public") {
            return;
        }
        if matches!(parent, DeclKind::Struct | DeclKind::Interface)
            && self.visibility(decl.parent) != Visibility::Public
        {
            let message =
                format!("`{}` cannot be public inside `{}`, which is not", decl.name, self.decl(decl.parent).name);
            return self.error(30601, decl.span, message);
        }
        let mentioned: Vec<Ty<'a>> = match decl.kind {
            DeclKind::Variable | DeclKind::Field | DeclKind::Property | DeclKind::TypeAlias => {
                vec![self.variable_type(id)]
            }
            DeclKind::Function | DeclKind::Constructor | DeclKind::Subscript => {
                let signature = self.signature(id);
                signature.params.iter().map(|param| param.ty).chain([signature.result]).collect()
            }
            _ => return,
        };
        let mut is_hidden = |ty: Ty<'a>| match ty.kind() {
            TypeKind::Named(named) | TypeKind::Interface(named) => self.visibility(named.id) != Visibility::Public,
            _ => false,
        };
        if let Some(hidden) = mentioned.into_iter().find_map(|ty| ty.find(&mut is_hidden)) {
            let hidden = self.type_name(hidden);
            let diagnostic = Diagnostic::error(
                30604,
                decl.span,
                format!("`{}` is public, but its type mentions `{hidden}`, which is not", decl.name),
            );
            self.report(diagnostic.help(format!("declare `{hidden}` public too")));
        }
    }

    fn validate_defaults(&mut self, id: DeclId) {
        let mut follows_default = false;
        for param in self.signature(id).params {
            let decl = *self.decl(param.decl);
            if param.has_default && matches!(param.direction, Direction::Out | Direction::InOut) {
                self.error(
                    30700,
                    decl.span,
                    format!("`{}` is written by the function, so it cannot have a default", decl.name),
                );
            } else if follows_default && !param.has_default {
                return self.error(
                    30704,
                    decl.span,
                    format!("`{}` needs a default, because a parameter before it has one", decl.name),
                );
            }
            follows_default |= param.has_default;
        }
    }

    fn validate_accessor(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        match (decl.name.as_str(), decl.function_syntax().map_or(&[][..], |function| function.params)) {
            ("set", [_, extra, ..]) => self.error(31108, extra.span, "a setter has one parameter, for the new value"),
            ("set", [value]) => {
                let ast::DeclKind::Variable { ty: Some(written), .. } = value.kind else { return };
                let written = self.within(id, |checker| checker.attempt(|checker| checker.resolve_type(written)));
                let is_property = self.decl(decl.parent).kind == DeclKind::Property;
                if is_property && written.is_some_and(|written| written != self.variable_type(decl.parent)) {
                    self.error(31109, value.span, "a setter's parameter has the type of its property");
                }
            }
            (_, [extra, ..]) => self.error(31112, extra.span, "only a setter has a parameter"),
            (_, []) => {}
        }
    }

    fn validate_default_accessors(&mut self, id: DeclId) {
        if self.decl(self.decl(id).parent).kind != DeclKind::Interface {
            return;
        }
        let accessors = self.members(id);
        if let Some(&defined) = accessors.iter().find(|&&accessor| self.has_definition(accessor))
            && !accessors.iter().all(|&accessor| self.has_definition(accessor))
        {
            self.error(30318, self.decl(defined).span, "if one accessor of a requirement has a default body, all must");
        }
    }

    fn validate_com_bases(&mut self, id: DeclId) {
        let is_com = |checker: &Self, id| checker.decl(id).has_attribute("COM");
        for base in self.bases(id) {
            if matches!(base.kind(), TypeKind::Interface(base) if is_com(self, base.id)) && !is_com(self, id) {
                self.error(
                    31126,
                    self.decl(id).span,
                    "an interface that inherits from a COM interface must be `[COM]` too",
                );
            }
        }
    }
}
