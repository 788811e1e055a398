//! What the constraints in scope let generic code take for granted about a type that it does not know.

use crate::decl::{Constraint, DeclId, DeclKind, DeclRef, Lazy};
use crate::{Checker, Operation, Ty, TypeKind};

impl<'a> Checker<'a> {
    /// The nearest declaration at or around `scope` that has generic parameters or constraints of its own.
    pub(crate) fn environment(&self, scope: DeclId) -> DeclId {
        let constrains = |&id: &DeclId| {
            let decl = self.decl(id);
            decl.params.len() > decl.inherited as usize
                || decl.syntax.is_some_and(|syntax| !syntax.constraints.is_empty())
        };
        self.ancestors(scope).find(constrains).unwrap_or(DeclId(0))
    }

    /// Every constraint that may speak of `ty`: those around the current scope, those of its own declaration, and those
    /// that the interfaces it comes from place on their associated types.
    pub(crate) fn assumptions(&mut self, ty: Ty<'a>) -> Vec<Constraint<'a>> {
        let mut scopes: Vec<DeclId> = self.ancestors(self.environment(self.context.scope)).collect();
        let mut found = Vec::new();
        let mut inner = ty;
        loop {
            inner = match inner.kind() {
                TypeKind::Associated(associated) => {
                    let Some(this) = self.requirement_this(associated) else { break };
                    for facet in self.facets(this) {
                        if facet.ty.is_interface() && self.decl(facet.decl.id).kind == DeclKind::Interface {
                            self.add_interface_constraints(facet.decl.id, facet.decl.args, &mut found);
                        }
                    }
                    this
                }
                TypeKind::Each(pack) | TypeKind::Operation(_, &[pack]) => pack,
                TypeKind::Param { decl, .. } => {
                    let owner = self.decl(decl).parent;
                    if !scopes.contains(&owner) {
                        scopes.push(owner);
                    }
                    break;
                }
                _ => break,
            };
        }
        for scope in scopes {
            found.extend(self.constraints(scope));
        }
        // What is said of a pack is said of each element.
        for constraint in &mut found {
            match constraint {
                Constraint::Conforms { subject, .. } if subject.is_pack() => *subject = self.each(*subject),
                Constraint::Equal { left, right, .. } if left.is_pack() && !right.is_pack() => *left = self.each(*left),
                _ => {}
            }
        }
        found
    }

    fn add_interface_constraints(&mut self, interface: DeclId, args: &[Ty<'a>], found: &mut Vec<Constraint<'a>>) {
        for &member in self.members(interface) {
            if matches!(self.decl(member).kind, DeclKind::AssociatedType | DeclKind::Directive) {
                for &constraint in self.constraints(member) {
                    found.push(self.substitute_constraint(constraint, args));
                }
                // A clause builds on those before it, never on those after.
                if self.decl(member).kind == DeclKind::Directive
                    && matches!(self.decl(member).facts.constraints, Lazy::Busy(_))
                {
                    break;
                }
            }
        }
    }

    pub(crate) fn substitute_constraint(&mut self, constraint: Constraint<'a>, args: &[Ty<'a>]) -> Constraint<'a> {
        let mut of = |ty| self.substitute(ty, args);
        match constraint {
            Constraint::Conforms { subject, bound, optional } => {
                Constraint::Conforms { subject: of(subject), bound: of(bound), optional }
            }
            Constraint::Equal { left, right, optional } => {
                Constraint::Equal { left: of(left), right: of(right), optional }
            }
            Constraint::Converts { to, from, implicit } => {
                Constraint::Converts { to: of(to), from: of(from), implicit }
            }
            Constraint::NonEmpty(pack) => Constraint::NonEmpty(of(pack)),
        }
    }

    /// The interface that `ty` is the `This` of.
    fn interface_of_this(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let TypeKind::Param { decl, .. } = ty.kind() else { return None };
        let id = self.decl(decl).parent;
        let owner = self.decl(id);
        let (_, args) = owner.params.split_last().filter(|&(&last, _)| owner.has_this_param && last == ty)?;
        Some(if owner.kind == DeclKind::Extension {
            self.variable_type(id)
        } else {
            self.declared_type(DeclRef { id, args })
        })
    }

    /// The bounds that constraints give an abstract type, each with whether it is optional.
    pub(crate) fn assumed_bounds(&mut self, ty: Ty<'a>) -> Vec<(Ty<'a>, bool)> {
        if let TypeKind::Operation(Operation::PackBranch, &[_, empty, other]) = ty.kind() {
            let interfaces =
                self.facets(other).iter().map(|facet| facet.ty).filter(|interface| interface.is_interface());
            return interfaces
                .filter(|&interface| self.conforms(empty, interface))
                .map(|interface| (interface, false))
                .collect();
        }
        let assumptions = self.assumptions(ty);
        let mut subjects = vec![ty];
        // What holds for every element of a pack holds for those that are picked from it.
        let mut picked = ty;
        while let TypeKind::Each(pack)
        | TypeKind::Operation(
            Operation::First | Operation::Last | Operation::TrimFirst | Operation::TrimLast,
            &[pack],
        ) = picked.kind()
        {
            subjects.push(self.each(pack));
            picked = pack;
        }
        let mut bounds = Vec::from_iter(self.interface_of_this(ty).map(|interface| (interface, false)));
        let mut next = 0;
        while let Some(&current) = subjects.get(next) {
            next += 1;
            for &assumption in &assumptions {
                match assumption {
                    Constraint::Conforms { subject, bound, optional } if subject == current => {
                        bounds.push((bound, optional))
                    }
                    Constraint::Equal { left, right, optional: false } if left == current || right == current => {
                        let other = if left == current { right } else { left };
                        if !subjects.contains(&other) {
                            subjects.push(other);
                            bounds.push((other, false));
                        }
                    }
                    _ => {}
                }
            }
        }
        bounds
    }

    /// The one type that stands for all that `where T == U` clauses make equal to `ty`.
    pub(crate) fn canonical(&mut self, ty: Ty<'a>) -> Ty<'a> {
        if !self.types.has_equalities || !(ty.is_generic() || ty.has_opened()) {
            return ty;
        }
        let key = (ty, self.environment(self.context.scope));
        if let Some(&known) = self.relations.canonical.get(&key) {
            return known;
        }
        // An equation that leads back here ends with the type itself.
        self.relations.canonical.insert(key, ty);
        let mut result = match ty.kind() {
            TypeKind::Expand { .. } => ty,
            _ => self.map_parts(ty, &mut |checker, part| checker.canonical(part)),
        };
        let remoteness =
            |ty: Ty<'a>| (ty.is_abstract() || matches!(ty.kind(), TypeKind::Constant(_)), ty.0.depth, ty.0.serial);
        if remoteness(result).0 {
            for assumption in self.assumptions(result) {
                let Constraint::Equal { left, right, optional: false } = assumption else { continue };
                let (simpler, other) = if remoteness(left) < remoteness(right) { (left, right) } else { (right, left) };
                if other == result || other == ty {
                    result = self.canonical(simpler);
                    break;
                }
            }
        }
        self.relations.canonical.insert(key, result);
        result
    }

    pub(crate) fn same_type(&mut self, a: Ty<'a>, b: Ty<'a>) -> bool {
        a == b || self.canonical(a) == self.canonical(b)
    }

    pub(crate) fn is_nonempty(&mut self, pack: Ty<'a>) -> bool {
        match pack.kind() {
            TypeKind::Pack(elements) => elements.iter().any(|&element| !element.is_pack() || self.is_nonempty(element)),
            TypeKind::Expand { pack, .. } => self.is_nonempty(pack),
            _ => self
                .assumptions(pack)
                .iter()
                .any(|assumption| matches!(assumption, Constraint::NonEmpty(known) if *known == pack)),
        }
    }
}
