//! Which declaration meets an interface's requirement for a type. The choice is made where the conformance is stated,
//! in generic terms, so that no instantiation can change it.

use crate::decl::{Constraint, DeclId, DeclKind, DeclRef, Direction, Lazy, Signature};
use crate::names::Candidate;
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Diagnostic;

impl<'a> Checker<'a> {
    /// The interface that a member, or the member of an accessor, belongs to.
    pub(crate) fn required_by(&self, id: DeclId) -> Option<DeclId> {
        let decl = self.decl(id);
        let parent = if decl.kind == DeclKind::Accessor { self.decl(decl.parent).parent } else { decl.parent };
        let is_requirement =
            !matches!(decl.kind, DeclKind::TypeAlias | DeclKind::GenericParam | DeclKind::Struct | DeclKind::Enum);
        (is_requirement && self.decl(parent).kind == DeclKind::Interface).then_some(parent)
    }

    /// The `This` that a reference to a requirement is about.
    pub fn requirement_this(&self, requirement: DeclRef<'a>) -> Option<Ty<'a>> {
        requirement.args.get(self.decl(self.required_by(requirement.id)?).params.len() - 1).copied()
    }

    /// The requirement of this name in the library's `interface`, for `ty`.
    pub fn requirement(&mut self, ty: Ty<'a>, interface: &str, name: &str) -> Option<DeclRef<'a>> {
        let interface = self.library_decl(interface)?;
        let id = *self.members_named(interface, self.name(name)).first()?;
        Some(DeclRef { id, args: self.list(&[ty]) })
    }

    /// The declaration that states the conformance behind a requirement, and the interface in its terms.
    pub(crate) fn origin(&mut self, requirement: DeclRef<'a>) -> Option<(DeclRef<'a>, Ty<'a>)> {
        let id = self.required_by(requirement.id)?;
        let (&this, args) = requirement.args.get(..self.decl(id).params.len())?.split_last()?;
        let interface = self.intern(TypeKind::Interface(DeclRef { id, args }));
        self.conformance(this, interface)?.origin
    }

    /// The member that is declared just as the requirement asks.
    pub(crate) fn witness(&mut self, requirement: DeclRef<'a>) -> Option<DeclRef<'a>> {
        let (origin, stated) = self.origin(requirement)?;
        let key = (origin.id, stated, requirement.id);
        let found = match self.relations.matches.get(&key) {
            Some(&found) => found,
            None => {
                // A member that is defined through the requirement that it would meet does not meet it.
                self.relations.matches.insert(key, None);
                let found =
                    self.within(origin.id, |checker| checker.match_requirement(origin.id, stated, requirement.id));
                self.relations.matches.insert(key, found);
                found
            }
        }?;
        let outer = self.substitute_ref(found, origin.args);
        let own = &requirement.args[self.decl(self.required_by(requirement.id)?).params.len()..];
        Some(DeclRef { id: found.id, args: self.extended(outer.args, own) })
    }

    /// The members of `this` that might meet a requirement: its own, then the defaults that other interfaces give.
    pub(crate) fn witness_candidates(&mut self, this: Ty<'a>, requirement: DeclId) -> Vec<Candidate<'a>> {
        let mut candidates = self.all_members_named(this, self.decl(requirement).name);
        candidates.retain(|candidate| {
            let id = candidate.decl.id;
            self.required_by(id).is_none() || (id != requirement && self.decl(id).has_keyword("override"))
        });
        let is_elsewhere = |id| !self.ancestors(self.context.scope).any(|scope| scope == self.decl(id).parent);
        candidates.sort_by_cached_key(|candidate| {
            2 * usize::from(self.required_by(candidate.decl.id).is_some())
                + usize::from(is_elsewhere(candidate.decl.id))
        });
        candidates
    }

    fn match_requirement(&mut self, origin: DeclId, interface: Ty<'a>, requirement: DeclId) -> Option<DeclRef<'a>> {
        let TypeKind::Interface(interface) = interface.kind() else { return None };
        let this = self.self_type(origin);
        let args = self.extended(interface.args, &[this]);
        let wanted = *self.decl(requirement);
        let member = if wanted.kind == DeclKind::Accessor { wanted.parent } else { requirement };
        self.witness_candidates(this, member).into_iter().find_map(|candidate| {
            let kind = self.decl(candidate.decl.id).kind;
            let found = match wanted.kind {
                DeclKind::AssociatedType => return kind.is_type().then_some(candidate.decl),
                DeclKind::Variable => {
                    return matches!(kind, DeclKind::Variable | DeclKind::EnumCase).then_some(candidate.decl);
                }
                _ if kind != self.decl(member).kind => return None,
                DeclKind::Accessor => self.accessor(candidate.decl, self.accessor_kind(requirement))?,
                _ => candidate.decl,
            };
            self.declared_alike(DeclRef { id: requirement, args }, found).then_some(found)
        })
    }

    /// Whether two functions, given without their own generic arguments, can be called in each other's place.
    pub(crate) fn declared_alike(&mut self, wanted: DeclRef<'a>, found: DeclRef<'a>) -> bool {
        let (ours, theirs) =
            (&self.decl(wanted.id).params[wanted.args.len()..], &self.decl(found.id).params[found.args.len()..]);
        let same_kind =
            |(&a, &b): (&Ty<'a>, &Ty<'a>)| a.is_pack() == b.is_pack() && self.is_value(a) == self.is_value(b);
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(same_kind) {
            return false;
        }
        let (wanted_args, found_args) = (self.extended(wanted.args, ours), self.extended(found.args, ours));
        let (a, b) = (self.signature(wanted.id), self.signature(found.id));
        if a.params.len() != b.params.len()
            || !self.asks_no_more(DeclRef { args: wanted_args, ..wanted }, DeclRef { args: found_args, ..found })
        {
            return false;
        }
        let (a, b) = (self.substitute_signature(a, wanted_args), self.substitute_signature(b, found_args));
        self.same_signature(&a, &b)
    }

    /// Whether the constraints of `found` follow from those of `wanted`.
    fn asks_no_more(&mut self, wanted: DeclRef<'a>, found: DeclRef<'a>) -> bool {
        let [stated, asked] = [wanted, found].map(|DeclRef { id, args }| {
            // An accessor's generic parameters are declared by its subscript.
            let owner = if self.decl(id).kind == DeclKind::Accessor { self.decl(id).parent } else { id };
            self.constraints(owner)
                .iter()
                .map(|&constraint| self.substitute_constraint(constraint, args))
                .collect::<Vec<_>>()
        });
        asked.into_iter().all(|constraint| {
            let reversed = if let Constraint::Equal { left, right, optional } = constraint {
                Constraint::Equal { left: right, right: left, optional }
            } else {
                constraint
            };
            constraint.is_optional()
                || stated.contains(&constraint)
                || stated.contains(&reversed)
                || self.holds(constraint)
        })
    }

    fn same_signature(&mut self, a: &Signature<'a>, b: &Signature<'a>) -> bool {
        let passing = |signature: &Signature<'a>| -> Vec<(Ty<'a>, Direction)> {
            let params = signature.params.iter().map(|param| (param.ty, param.direction));
            signature.this.into_iter().chain(params).chain([(signature.result, Direction::Out)]).collect()
        };
        let (ours, theirs) = (passing(a), passing(b));
        a.throws == b.throws
            && a.this.is_some() == b.this.is_some()
            && ours.into_iter().zip(theirs).all(|(a, b)| a.1 == b.1 && self.same_type(a.0, b.0))
    }

    /// An associated type: what `This` makes it, if that is known.
    pub(crate) fn project(&mut self, associated: DeclRef<'a>) -> Ty<'a> {
        let Some(this) = self.requirement_this(associated).filter(|this| !this.is_error()) else {
            return self.error_type();
        };
        let is_differential =
            self.decl(associated.id).name.as_str() == "Differential" && self.is_library(associated.id);
        if is_differential && self.is_own_differential(this, associated.id) {
            return this;
        }
        let span = self.decl(associated.id).span;
        let found = self.deeper(39997, span, |checker| match checker.witness(associated) {
            Some(witness) => Some(checker.declared_type(witness)),
            None if is_differential => checker.synthesised_differential(this),
            None if checker.decl(associated.id).name.as_str() == "__Tag" => {
                let tag = checker.enum_decl(this).map(|id| checker.enum_tag(id))?;
                Some(checker.scalar(tag))
            }
            None => None,
        });
        match found {
            Some(found) => found.unwrap_or_else(|| self.intern(TypeKind::Associated(associated))),
            None => self.error_type(),
        }
    }

    /// What a call or a use of a constant really reaches: the witness of a requirement, the definition of a prototype or
    /// an `extern`, or else the declaration itself. `None` if that depends on the run-time type of an interface value.
    pub fn implementation(&mut self, reference: DeclRef<'a>) -> Option<DeclRef<'a>> {
        let Some(this) = self.requirement_this(reference) else { return Some(self.definition(reference)) };
        if this.is_error() {
            return Some(reference);
        }
        if this.is_interface() || this.is_abstract() {
            return None;
        }
        if let Some(&known) = self.relations.implementations.get(&reference) {
            return Some(known);
        }
        let found = match self.meet_requirement(reference) {
            Some(found) if found.id == reference.id => found,
            Some(found) => self.implementation(found).unwrap_or(found),
            None => {
                let (name, span) = (self.decl(reference.id).name, self.decl(reference.id).span);
                let at = this.as_named().map_or(span, |named| self.decl(named.id).span);
                self.report(Diagnostic::error(
                    38100,
                    at,
                    format!("`{}` has no `{name}` that fits its interface", self.type_name(this)),
                ));
                reference
            }
        };
        self.relations.implementations.insert(reference, found);
        Some(found)
    }

    /// A member declared as required; else a function that adapts one; else the interface's default.
    pub(crate) fn meet_requirement(&mut self, requirement: DeclRef<'a>) -> Option<DeclRef<'a>> {
        let this = self.requirement_this(requirement)?;
        if let Some(witness) = self.witness(requirement) {
            let takes = if self.decl(witness.id).kind.is_callable() { self.signature(witness.id).this } else { None };
            if takes.is_none_or(|(ty, _)| self.substitute(ty, witness.args) == this) {
                return Some(witness);
            }
        }
        self.thunk(requirement).or_else(|| self.has_definition(requirement.id).then_some(requirement))
    }

    /// Whether a function has a body or a variable an initialiser, without checking either.
    pub(crate) fn has_definition(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        decl.function_syntax().is_some_and(|function| function.body.is_some())
            || decl.initializer_syntax().is_some()
            || matches!(decl.facts.body, Lazy::Known(Some(_)))
    }
}
