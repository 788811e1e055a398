//! Holds each `[require]` against the body under it, the type around it and the interfaces that it serves.

use super::capabilities::{Needs, describe, requirement_of};
use crate::decl::{DeclId, DeclKind};
use crate::{Checker, TypeKind};
use slangpad_capability::{Requirement, Shortfall, Stage};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{ExprKind, ModifierKind};

impl Checker<'_> {
    pub(super) fn validate_declared_capabilities(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        for modifier in decl.modifiers.iter().filter(|modifier| modifier.name.as_str() == "require") {
            match requirement_of(modifier.args) {
                Err(unknown) => {
                    return self.error(36105, unknown.span, format!("`{}` is not a capability", unknown.name));
                }
                Ok(requirement) if requirement.is_impossible() => {
                    let diagnostic = Diagnostic::error(36111, modifier.span, "no target has all of these at once");
                    return self.report(diagnostic.help("give each alternative a `[require]` of its own"));
                }
                Ok(_) => {}
            }
        }
        if let Some(modifier) = decl
            .modifier(ModifierKind::Attribute, "require")
            .filter(|it| it.args.iter().any(|arg| !matches!(arg.kind, ExprKind::Name(_) | ExprKind::Binary { .. })))
        {
            return self.error(36106, modifier.span, "`[require]` takes the names of capabilities");
        }
        let Some(written) = self.written_requirement(id) else { return self.validate_consistent_uses(id) };
        match decl.kind {
            DeclKind::Struct | DeclKind::Interface => self.validate_against_bases(id, &written),
            DeclKind::Extension => self.validate_against_extended(id, id, &written),
            _ => self.validate_against_body(id, &written),
        }
    }

    /// Checks that some target and stage can run all that a function uses.
    fn validate_consistent_uses(&mut self, id: DeclId) {
        if !self.validation.has_requirements
            || self.decl(id).kind != DeclKind::Function
            || !self.needs(id).own.is_some_and(Requirement::is_impossible)
        {
            return;
        }
        let mut so_far = Requirement::ANY;
        for (used, span) in self.uses(id) {
            let Some(needs) = self.needs(used).own.filter(|needs| !needs.is_impossible()) else { continue };
            so_far = so_far.and(needs);
            if so_far.is_impossible() {
                return self.error(
                    36100,
                    span,
                    format!("no target and stage can run both `{}` and what is used before it", self.decl(used).name),
                );
            }
        }
    }

    fn validate_against_extended(&mut self, id: DeclId, extension: DeclId, written: &Requirement) {
        let extended = self.variable_type(extension);
        if extended
            .as_named()
            .and_then(|named| self.declared_requirement(named.id))
            .is_some_and(|theirs| theirs.and(written).is_impossible())
        {
            self.error(
                36100,
                self.decl(id).span,
                format!("this requires a target that `{}` does not run on", self.type_name(extended)),
            );
        }
    }

    fn validate_against_bases(&mut self, id: DeclId, written: &Requirement) {
        let decl = *self.decl(id);
        for &base in self.bases(id) {
            let (TypeKind::Interface(base) | TypeKind::Named(base)) = base.kind() else { continue };
            if let Some(theirs) = self.written_requirement(base.id) {
                self.validate_same_places(
                    decl.span,
                    written,
                    &theirs,
                    &format!("`{}`", self.decl(base.id).name),
                    [36108, 36118, 36110],
                );
            }
        }
    }

    /// Checks that `ours` runs in the same places as `theirs` and needs no more. The codes are for running in more
    /// places, running in fewer, and needing more.
    fn validate_same_places(
        &mut self,
        span: Span,
        ours: &Requirement,
        theirs: &Requirement,
        other: &str,
        codes: [u32; 3],
    ) {
        if let Some(extra) = theirs.missing_place(ours) {
            self.error(codes[0], span, format!("this allows `{}`, which {other} does not", extra.name()));
        } else if let Some(missing) = ours.missing_place(theirs) {
            self.error(codes[1], span, format!("this leaves out `{}`, which {other} allows", missing.name()));
        } else if let Some(atom) = ours.shortfall(theirs) {
            self.error(codes[2], span, format!("this needs `{}`, which {other} does not", atom.name()));
        }
    }

    fn validate_against_body(&mut self, id: DeclId, written: &Requirement) {
        let decl = *self.decl(id);
        match self.decl(decl.parent).kind {
            DeclKind::Extension => self.validate_against_extended(id, decl.parent, written),
            DeclKind::Struct => self.validate_against_owner(id, written),
            _ => {}
        }
        let mut promised = self.declared_requirement(id).unwrap_or(*written);
        if let Some(stage) = decl.attribute_text("shader").and_then(Stage::from_name) {
            promised = promised.and(&Requirement::stage(stage));
        }
        self.uses(id).into_iter().for_each(|(used, _)| _ = self.needs(used));
        let statements = self.statements_of(id);
        let Some(needed) = self.needs_of_statements(statements, id).own else { return };
        // A promise that names no stage leaves the stage to the body.
        let is_unstaged =
            |shortfall: &Shortfall| matches!(shortfall, Shortfall::Stage(_)) && !needed.and(&promised).is_impossible();
        let Some(shortfall) = needed.shortfall(&promised).filter(|shortfall| !is_unstaged(shortfall)) else { return };
        let code = match shortfall {
            Shortfall::Atom(_) => 36104,
            Shortfall::Target(_) => 36108,
            Shortfall::Stage(_) => 36117,
        };
        let message = format!("`{}` uses something that {}, against its `[require]`", decl.name, describe(&shortfall));
        let fails = |needs: Needs| needs.own.is_some_and(|needs| needs.shortfall(&promised).is_some());
        let diagnostic = self.with_chain(Diagnostic::error(code, decl.span, message), id, &fails);
        self.report(diagnostic);
    }

    /// Checks a method against its struct, and against the requirements that it meets.
    fn validate_against_owner(&mut self, id: DeclId, written: &Requirement) {
        let decl = *self.decl(id);
        if let Some(extra) = self
            .written_requirement(decl.parent)
            .and_then(|owner| owner.missing_place(written))
            .filter(|_| !decl.has_keyword("static"))
        {
            return self.error(36108, decl.span, format!("this allows `{}`, which its type does not", extra.name()));
        }
        for &base in self.bases(decl.parent) {
            let TypeKind::Interface(interface) = base.kind() else { continue };
            if let [requirement] = self.members_named(interface.id, decl.name)[..]
                && let Some(theirs) = self.written_requirement(requirement)
            {
                self.validate_same_places(
                    decl.span,
                    written,
                    &theirs,
                    "the interface's requirement",
                    [36108, 36119, 36110],
                );
            }
        }
    }
}
