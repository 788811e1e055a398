//! Infers what each function needs of its target from what it uses, and holds that against what a compile provides.

use super::{visit_expression, visit_expressions};
use crate::decl::{DeclId, DeclKind, DeclRef, DerivativeRole};
use crate::tree::{Derivative, Expr, ExprKind, Stmt, StmtKind, TargetCase};
use crate::{AccessorKind, Checker, EntryPoint, Program, Ty};
use slangpad_capability::{Platform, Requirement, Shortfall, Stage};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, ModifierKind};

/// `None` stands for no needs at all, which is what nearly everything has.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs<'a> {
    all: Option<&'a Requirement>,
    /// The part that comes from the program's own `[require]`s and statements. Only this is held against a `[require]`:
    /// what the library needs, the output turns on by itself.
    pub(super) own: Option<&'a Requirement>,
}

/// How many calls an error follows to show where a need comes from.
const MAX_CHAIN: usize = 8;

fn names<'a>(args: &'a [ast::Expr<'a>], found: &mut Vec<ast::Ident<'a>>) {
    for arg in args {
        match arg.kind {
            ast::ExprKind::Name(name) => found.push(ast::Ident { name, span: arg.span }),
            ast::ExprKind::Binary { left, right, .. } => {
                [left, right].into_iter().for_each(|side| names(std::slice::from_ref(side), found))
            }
            _ => {}
        }
    }
}

pub(super) fn describe(shortfall: &Shortfall) -> String {
    match shortfall {
        Shortfall::Target(target) => format!("is not available on {}", target.name()),
        Shortfall::Stage(stage) => format!("is not available in a {} shader", stage.name()),
        Shortfall::Atom(name) => format!("needs `{name}`"),
    }
}

impl<'a> Checker<'a> {
    /// Checks that each entry point can run on a platform. A version or an extension that the flags lack is turned on,
    /// with a warning if they name a `profile`, unless the check `is_restrictive`.
    pub fn check_capabilities(
        &mut self,
        program: &Program<'a>,
        platform: Platform,
        has_profile: bool,
        is_restrictive: bool,
    ) {
        for entry in &program.entry_points {
            let platform = platform.with_stage(Stage::from_name(&entry.stage));
            let needs = self.entry_needs(entry);
            let Some(shortfall) = needs
                .all
                .and_then(|needs| platform.shortfall(needs))
                .or_else(|| self.stated_shortfall(entry.function.id, platform))
            else {
                continue;
            };
            let decl = self.decl(entry.function.id);
            let message = format!("`{}` uses something that {}", decl.name, describe(&shortfall));
            let diagnostic = match shortfall {
                Shortfall::Atom(_) if is_restrictive => Diagnostic::error(41013, decl.span, message),
                Shortfall::Atom(_) if has_profile => {
                    Diagnostic::warning(41012, decl.span, message + ", so the profile is raised")
                }
                Shortfall::Atom(_) => continue,
                _ => Diagnostic::error(36107, decl.span, message),
            };
            let fails =
                |needs: Needs| needs.all.and_then(|needs| platform.shortfall(needs)).as_ref() == Some(&shortfall);
            let diagnostic = self.with_chain(diagnostic, entry.function.id, &fails);
            self.report(diagnostic);
        }
    }

    /// Notes a `__requireCapability` in the function that is being checked.
    pub(crate) fn state_requirement(&mut self, args: &'a [ast::Expr<'a>]) {
        let function = self.ancestors(self.context.scope).find(|&id| self.decl(id).kind.is_callable());
        match (requirement_of(args), function) {
            (Err(unknown), _) => self.error(36105, unknown.span, format!("`{}` is not a capability", unknown.name)),
            (Ok(requirement), Some(function)) => {
                let stated = self.validation.stated.entry(function).or_insert(Requirement::ANY);
                *stated = stated.and(&requirement);
            }
            (Ok(_), None) => {}
        }
    }

    /// What the `__requireCapability` statements under an entry point ask beyond the platform. They rule no target out,
    /// and count only against the flags.
    fn stated_shortfall(&mut self, entry: DeclId, platform: Platform) -> Option<Shortfall> {
        let (mut pending, mut seen) = (vec![entry], rustc_hash::FxHashSet::default());
        while let Some(id) = pending.pop().filter(|_| !self.validation.stated.is_empty()) {
            let stated = self.validation.stated.get(&id).and_then(|stated| platform.shortfall(stated));
            if let Some(shortfall @ Shortfall::Atom(_)) = stated {
                return Some(shortfall);
            }
            pending.extend(self.uses(id).into_iter().map(|(used, _)| used).filter(|&used| seen.insert(used)));
        }
        None
    }

    fn entry_needs(&mut self, entry: &EntryPoint<'a>) -> Needs<'a> {
        let mut needs = self.needs(entry.function.id);
        for param in self.signature(entry.function.id).params {
            let restricted = self.find_held(param.ty, &|checker, ty| {
                ty.as_named().is_some_and(|named| checker.decl(named.id).has_attribute("require"))
            });
            if let Some(named) = restricted.and_then(Ty::as_named) {
                let of_type = self.needs(named.id);
                needs = self.both(needs, of_type);
            }
        }
        needs
    }

    /// Adds a note for each use on the way from `id` down to the declaration that `fails`.
    pub(super) fn with_chain(
        &mut self,
        mut diagnostic: Diagnostic,
        mut id: DeclId,
        fails: &dyn Fn(Needs) -> bool,
    ) -> Diagnostic {
        for _ in 0..MAX_CHAIN {
            let Some((used, span)) = self.uses(id).into_iter().find(|&(used, _)| fails(self.needs(used))) else {
                break;
            };
            let named = if self.decl(used).kind == DeclKind::Function { used } else { self.decl(used).parent };
            diagnostic = diagnostic.note(span, format!("because of `{}`, used here", self.decl(named).name));
            if self.is_library(used) {
                break;
            }
            id = used;
        }
        diagnostic
    }

    /// What a declaration's own `[require]`s say.
    pub(super) fn written_requirement(&self, id: DeclId) -> Option<Requirement> {
        let is_require =
            |modifier: &&ast::Modifier| modifier.kind == ModifierKind::Attribute && modifier.name.as_str() == "require";
        let alternatives =
            self.decl(id).modifiers.iter().filter(is_require).filter_map(|modifier| requirement_of(modifier.args).ok());
        alternatives.reduce(|any, next| any.or(&next))
    }

    /// The same, together with what the declarations around it say.
    pub(super) fn declared_requirement(&self, id: DeclId) -> Option<Requirement> {
        self.ancestors(id)
            .filter_map(|outer| self.written_requirement(outer))
            .reduce(|inner, outer| inner.inside(&outer))
    }

    /// Whether the declaration's needs come from its body. The library's rows have their own targets.
    fn is_inferred(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        !decl.has_attribute("require") && !decl.has_attribute("__primitive")
    }

    fn used_by_expression(&mut self, expr: &'a Expr<'a>, used: &mut dyn FnMut(DeclId, Span)) {
        match expr.kind {
            ExprKind::Call { callee, derivatives, .. } => {
                used(callee.id, expr.span);
                for derivative in derivatives {
                    let role = if *derivative == Derivative::Forward {
                        DerivativeRole::Forward
                    } else {
                        DerivativeRole::Backward
                    };
                    let claimed = self.validation.claimed.get(&(callee.id, role)).copied();
                    let named = self.named_derivative(callee.id, role).map(|derivative| derivative.id);
                    claimed.or(named).into_iter().for_each(|derivative| used(derivative, expr.span));
                }
            }
            ExprKind::Storage { decl, .. } => {
                used(self.accessor(decl, AccessorKind::Get).map_or(decl.id, |getter| getter.id), expr.span)
            }
            ExprKind::Global(DeclRef { id, .. }) | ExprKind::Field { field: DeclRef { id, .. }, .. }
                if self.decl(id).has_attribute("require") =>
            {
                used(id, expr.span);
            }
            _ => {}
        }
    }

    pub(super) fn uses(&mut self, id: DeclId) -> Vec<(DeclId, Span)> {
        let mut uses = Vec::new();
        visit_expressions(self.statements_of(id), &mut |expr| {
            self.used_by_expression(expr, &mut |used, span| uses.push((used, span)))
        });
        uses
    }

    /// What a use of the declaration needs. Callees come first, without recursion, as a chain of calls may be long.
    pub(super) fn needs(&mut self, root: DeclId) -> Needs<'a> {
        let mut pending = vec![(root, false)];
        while let Some((id, callees_are_known)) = pending.pop() {
            if callees_are_known {
                let mut needs =
                    self.declared_requirement(id).map_or(Needs::default(), |declared| self.needs_from(declared, id));
                if self.is_inferred(id) {
                    let statements = self.statements_of(id);
                    let of_body = self.needs_of_statements(statements, id);
                    needs = self.both(needs, of_body);
                }
                self.validation.needs.insert(id, needs);
            } else if let std::collections::hash_map::Entry::Vacant(slot) = self.validation.needs.entry(id) {
                slot.insert(Needs::default());
                pending.push((id, true));
                if self.is_inferred(id) {
                    pending.extend(self.uses(id).into_iter().map(|(used, _)| (used, false)));
                }
            }
        }
        self.known_needs(root)
    }

    fn known_needs(&self, id: DeclId) -> Needs<'a> {
        self.validation.needs.get(&id).copied().unwrap_or_default()
    }

    fn needs_from(&self, requirement: Requirement, origin: DeclId) -> Needs<'a> {
        let all = Some(self.arena.alloc(requirement));
        Needs { all, own: all.filter(|_| !self.is_library(origin)) }
    }

    fn both(&self, a: Needs<'a>, b: Needs<'a>) -> Needs<'a> {
        let and = |a: Option<&'a Requirement>, b: Option<&'a Requirement>| match a.zip(b) {
            Some((a, b)) if !std::ptr::eq(a, b) => Some(self.arena.alloc(a.and(b))),
            _ => a.or(b),
        };
        Needs { all: and(a.all, b.all), own: and(a.own, b.own) }
    }

    pub(super) fn needs_of_statements(&mut self, statements: &'a [Stmt<'a>], owner: DeclId) -> Needs<'a> {
        let mut parts = Vec::new();
        for statement in statements {
            let (mut used, mut blocks) = (Vec::new(), Vec::new());
            match statement.kind {
                StmtKind::Discard => parts.push(self.needs_from(Requirement::stage(Stage::Fragment), owner)),
                StmtKind::TargetSwitch { cases, .. } => parts.push(self.needs_of_switch(cases, owner)),
                _ => statement.for_each_part(
                    |root| {
                        visit_expression(root, &mut |expr| self.used_by_expression(expr, &mut |id, _| used.push(id)))
                    },
                    |block| blocks.push(block),
                ),
            }
            parts.extend(used.into_iter().map(|id| self.known_needs(id)));
            parts.extend(blocks.into_iter().map(|block| self.needs_of_statements(block, owner)));
        }
        parts.into_iter().fold(Needs::default(), |all, part| self.both(all, part))
    }

    fn needs_of_switch(&mut self, cases: &'a [TargetCase<'a>], owner: DeclId) -> Needs<'a> {
        let any_of = |cases: &[TargetCase]| {
            let labels = cases
                .iter()
                .flat_map(|case| case.capabilities)
                .filter_map(|label| Requirement::from_name(label.name.as_str()));
            labels.fold(Requirement::IMPOSSIBLE, |any, label| any.or(&label))
        };
        let (mut all, mut own) = (Requirement::IMPOSSIBLE, Requirement::IMPOSSIBLE);
        for case in cases {
            let labels = any_of(std::slice::from_ref(case));
            let taken = if case.is_default { labels.or(&any_of(cases).complement()) } else { labels };
            let body = self.needs_of_statements(case.body, owner);
            all = all.or(&taken.and(body.all.unwrap_or(&Requirement::ANY)));
            own = own.or(&taken.and(body.own.unwrap_or(&Requirement::ANY)));
        }
        let keep = |requirement: Requirement| (requirement != Requirement::ANY).then(|| self.arena.alloc(requirement));
        Needs { all: keep(all), own: keep(own).filter(|_| !self.is_library(owner)) }
    }
}

/// What the arguments of one `[require]` stand for, or the name among them that is not known.
pub(super) fn requirement_of<'a>(args: &'a [ast::Expr<'a>]) -> Result<Requirement, ast::Ident<'a>> {
    let mut found = Vec::new();
    names(args, &mut found);
    Requirement::from_names(found.iter().map(|ident| ident.name.as_str())).map_err(|position| found[position])
}
