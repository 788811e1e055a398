//! Inferring generic arguments from the types that they must match, and checking them against their constraints.

use crate::decl::{Constraint, Decl, DeclId};
use crate::{Checker, Operation, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use smallvec::SmallVec;

/// The arguments of one declaration, as far as they are known.
#[derive(Clone)]
pub(crate) struct Inference<'a> {
    params: &'a [Ty<'a>],
    slots: SmallVec<[Slot<'a>; 6]>,
}

#[derive(Clone, Copy)]
struct Slot<'a> {
    ty: Ty<'a>,
    strength: Strength,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    Unknown,
    /// Good only if nothing else is found.
    Fallback,
    /// From an argument that could be converted.
    Convertible,
    Exact,
    Given,
}

/// Why a generic does not apply.
#[derive(Clone, Copy)]
pub(crate) enum Unsolved<'a> {
    /// These are the wrong number of arguments, or one is of the wrong kind.
    Arguments(&'a [Ty<'a>]),
    Unknown(Ty<'a>),
    Broken(Constraint<'a>),
}

impl<'a> Inference<'a> {
    /// `given` are the arguments of the declarations around `decl`, and any of its own that were written.
    pub fn new(decl: &Decl<'a>, given: &[Ty<'a>]) -> Self {
        let params = &decl.params[..decl.inherited as usize + decl.own_params().len()];
        let slot = |(index, &param): (usize, &Ty<'a>)| match given.get(index) {
            Some(&ty) => Slot { ty, strength: Strength::Given },
            None => Slot { ty: param, strength: Strength::Unknown },
        };
        Inference { params, slots: params.iter().enumerate().map(slot).collect() }
    }

    /// Whether `ty` is a parameter that is left to be inferred.
    pub fn infers(&self, ty: Ty<'a>) -> bool {
        self.index_of(ty).is_some_and(|index| self.slots[index].strength != Strength::Given)
    }

    fn index_of(&self, ty: Ty<'a>) -> Option<usize> {
        let TypeKind::Param { index, .. } = ty.kind() else { return None };
        (self.params.get(index as usize) == Some(&ty)).then_some(index as usize)
    }

    fn args(&self) -> SmallVec<[Ty<'a>; 6]> {
        self.slots.iter().map(|slot| slot.ty).collect()
    }

    fn knows(&self, ty: Ty<'a>) -> bool {
        let unknown = |part| self.index_of(part).is_some_and(|index| self.slots[index].strength == Strength::Unknown);
        ty.find(&mut { unknown }).is_none()
    }
}

impl<'a> Checker<'a> {
    /// Learns what it can from `actual` having to be `pattern`, or with `exact` unset to convert to it. Whether it
    /// then does is for the caller to check.
    pub(crate) fn unify(&mut self, inference: &mut Inference<'a>, pattern: Ty<'a>, actual: Ty<'a>, exact: bool) {
        use TypeKind::*;
        if !pattern.is_generic() || matches!(actual.kind(), InitializerList | None | NullPointer) {
            return;
        }
        if let Some(index) = inference.index_of(pattern) {
            return self.learn(inference, index, actual, if exact { Strength::Exact } else { Strength::Convertible });
        }
        let mut pairs = |checker: &mut Self, patterns: &[Ty<'a>], actuals: &[Ty<'a>], first_exact: bool| {
            for (index, (&pattern, &actual)) in patterns.iter().zip(actuals).enumerate() {
                checker.unify(inference, pattern, actual, index > 0 || first_exact);
            }
        };
        match (pattern.kind(), actual.kind()) {
            (Vector(element, length), Vector(a, b)) if exact || b.as_int() != Some(1) => {
                pairs(self, &[element, length], &[a, b], exact)
            }
            (Matrix { element, rows, columns, layout }, Matrix { element: a, rows: b, columns: c, layout: d }) => {
                pairs(self, &[element, rows, columns, layout], &[a, b, c, d], exact);
            }
            (Vector(_, _), Matrix { .. }) | (Matrix { .. }, Vector(..)) => {}
            (Vector(element, length), _) if !exact && self.is_numeric(actual.element()) => {
                self.unify(inference, element, actual.element(), false);
                self.fall_back(inference, length, 1);
            }
            (Matrix { element, layout, .. }, _) if !exact && self.is_numeric(actual) => {
                self.unify(inference, element, actual, false);
                self.fall_back(inference, layout, 0);
            }
            (Array(element, Some(length)), Array(a, Some(b))) => pairs(self, &[element, length], &[a, b], true),
            (Array(element, _), Array(a, _)) | (Tuple(element), Tuple(a)) => pairs(self, &[element], &[a], true),
            (Optional(value), Optional(a)) => pairs(self, &[value], &[a], true),
            (Optional(value), _) if !exact => pairs(self, &[value], &[actual], false),
            (Pointer { pointee, access, space }, Pointer { pointee: a, access: b, space: c }) => {
                pairs(self, &[pointee, access, space], &[a, b, c], true);
            }
            (Named(p), Named(a)) | (Interface(p), Interface(a)) if p.id == a.id => pairs(self, p.args, a.args, true),
            (Named(p) | Interface(p), _) if !exact && self.pointee_of_wrapper(actual).is_none() => {
                if let Some(facet) = self.facets(actual).iter().find(|facet| facet.decl.id == p.id) {
                    // A lambda's result may still be converted.
                    let is_lambda = actual.as_named().is_some_and(|named| self.decl(named.id).syntax.is_none());
                    pairs(self, p.args, facet.decl.args, !is_lambda);
                }
            }
            (Pack(patterns), Pack(actuals)) => self.unify_packs(inference, patterns, actuals, exact),
            (Expand { pattern, .. }, Pack(actuals)) => self.unify_expansion(inference, pattern, actuals, exact),
            (Expand { pattern, .. }, _) if actual.is_pack() => {
                self.unify_expansion(inference, pattern, &[actual], exact)
            }
            (Each(pack), _) => pairs(self, &[pack], &[actual], exact),
            (Operation(a, patterns), Operation(b, actuals)) if a == b => pairs(self, patterns, actuals, true),
            _ => {
                if let Some(pointee) = self.pointee_of_wrapper(actual).filter(|_| !exact) {
                    self.unify(inference, pattern, pointee, false);
                }
            }
        }
    }

    fn learn(&mut self, inference: &mut Inference<'a>, index: usize, ty: Ty<'a>, strength: Strength) {
        let slot = &mut inference.slots[index];
        if strength > slot.strength {
            *slot = Slot { ty, strength };
        } else if strength == Strength::Convertible && slot.strength == strength && slot.ty != ty {
            slot.ty = self.common_type(slot.ty, ty).unwrap_or(slot.ty);
        }
    }

    fn fall_back(&mut self, inference: &mut Inference<'a>, param: Ty<'a>, value: i64) {
        if let Some(index) = inference.index_of(param) {
            let value = self.int(value);
            self.learn(inference, index, value, Strength::Fallback);
        }
    }

    /// The packs among `patterns` share equally what the others leave.
    fn unify_packs(&mut self, inference: &mut Inference<'a>, patterns: &[Ty<'a>], actuals: &[Ty<'a>], exact: bool) {
        let packs = patterns.iter().filter(|pattern| pattern.is_pack()).count();
        let (mut rest, share) = (actuals, actuals.len().saturating_sub(patterns.len() - packs) / packs.max(1));
        for &pattern in patterns {
            let count = if pattern.is_pack() { share } else { 1 };
            let Some((taken, left)) = rest.split_at_checked(count) else { return };
            let actual = if pattern.is_pack() { self.pack(taken) } else { taken[0] };
            self.unify(inference, pattern, actual, exact);
            rest = left;
        }
    }

    /// Matches each element by itself, and gathers what each says about every pack in the pattern.
    fn unify_expansion(&mut self, inference: &mut Inference<'a>, pattern: Ty<'a>, actuals: &[Ty<'a>], exact: bool) {
        let packs: Vec<usize> = (0..inference.params.len())
            .filter(|&index| {
                inference.params[index].is_pack() && pattern.find(&mut |part| part == inference.params[index]).is_some()
            })
            .collect();
        let before = inference.clone();
        let mut gathered = vec![Vec::new(); packs.len()];
        for &actual in actuals {
            packs.iter().for_each(|&index| inference.slots[index].strength = Strength::Unknown);
            let element = if actual.is_pack() { self.each(actual) } else { actual };
            self.unify(inference, pattern, element, exact);
            for (elements, &index) in gathered.iter_mut().zip(&packs) {
                let Slot { ty, strength } = inference.slots[index];
                if strength != Strength::Unknown {
                    elements.push(if actual.is_pack() { self.expand(ty, actual) } else { ty });
                }
            }
        }
        for (elements, index) in gathered.into_iter().zip(packs) {
            inference.slots[index] = before.slots[index];
            if elements.len() == actuals.len() {
                let pack = self.pack(&elements);
                self.learn(inference, index, pack, Strength::Exact);
            }
        }
    }

    /// Completes the arguments from constraints and defaults, and checks them.
    pub(crate) fn solve(&mut self, mut inference: Inference<'a>, decl: DeclId) -> Result<&'a [Ty<'a>], Unsolved<'a>> {
        let constraints = self.constraints(decl);
        for _ in 0..constraints.len().min(3) {
            constraints.iter().for_each(|&constraint| self.infer_from_constraint(&mut inference, constraint));
            if inference.slots.iter().all(|slot| slot.strength != Strength::Unknown) {
                break;
            }
        }
        for index in 0..inference.slots.len() {
            if inference.slots[index].strength <= Strength::Fallback {
                let param = inference.params[index];
                inference.slots[index].ty = match self.generic_default(param) {
                    Some(default) => self.substitute(default, &inference.args()),
                    None if inference.slots[index].strength == Strength::Fallback => continue,
                    None if param.is_pack() => self.pack(&[]),
                    None => return Err(Unsolved::Unknown(param)),
                };
            }
        }
        let args = self.list(&inference.args());
        self.check_constraints(decl, args).map(|()| args)
    }

    fn infer_from_constraint(&mut self, inference: &mut Inference<'a>, constraint: Constraint<'a>) {
        match constraint {
            Constraint::Conforms { subject, bound, optional } if inference.knows(subject) => {
                let actual = self.substitute(subject, &inference.args());
                if !inference.knows(bound) {
                    self.unify(inference, bound, actual, false);
                } else if let Some(index) = inference.index_of(subject).filter(|_| !optional)
                    && inference.slots[index].strength == Strength::Convertible
                {
                    let bound = self.substitute(bound, &inference.args());
                    inference.slots[index].ty = self.nearest_conforming(actual, bound).unwrap_or(actual);
                }
            }
            Constraint::Equal { left, right, optional: false } if left.is_pack() == right.is_pack() => {
                for (known, other) in [(left, right), (right, left)] {
                    if inference.knows(known) && !inference.knows(other) {
                        let known = self.substitute(known, &inference.args());
                        self.unify(inference, other, known, true);
                    }
                }
            }
            _ => {}
        }
    }

    /// For an argument that does not conform to `bound`, a type that does and that it converts to: `sqrt(2)` takes the
    /// root of a `float`.
    fn nearest_conforming(&mut self, ty: Ty<'a>, bound: Ty<'a>) -> Option<Ty<'a>> {
        if self.conforms(ty, bound) {
            return None;
        }
        if let Some(pointee) = self.pointee_of_wrapper(ty) {
            return Some(pointee);
        }
        let from = match ty.kind() {
            TypeKind::Vector(element, length) if length.as_int() == Some(1) && self.conforms(element, bound) => {
                return Some(element);
            }
            _ => ty.as_scalar().or_else(|| self.integer_representation(ty))?,
        };
        // The other scalars are only ever reached from one of these.
        let mut choices = [from, Scalar::Int, Scalar::Uint, Scalar::Float, Scalar::Bool];
        choices.sort_by_cached_key(|&to| from.conversion_cost(to) as usize);
        choices.map(|choice| self.scalar(choice)).into_iter().find(|&choice| self.conforms(choice, bound))
    }

    pub(crate) fn check_constraints(&mut self, decl: DeclId, args: &[Ty<'a>]) -> Result<(), Unsolved<'a>> {
        for &constraint in self.constraints(decl) {
            let constraint = self.substitute_constraint(constraint, args);

            if !constraint.is_optional() && !self.holds(constraint) {
                return Err(Unsolved::Broken(constraint));
            }
        }
        Ok(())
    }

    pub(crate) fn holds(&mut self, constraint: Constraint<'a>) -> bool {
        match constraint {
            Constraint::Conforms { subject, bound, .. } => self.conforms(subject, bound),
            Constraint::Equal { left, right, .. } => match (left.kind(), right.is_pack()) {
                (TypeKind::Pack(elements), false) => {
                    elements.iter().all(|&left| self.holds(Constraint::Equal { left, right, optional: false }))
                }
                (_, false) if left.is_pack() => {
                    let element = self.each(left);
                    self.same_type(element, right)
                }
                _ => self.same_type(left, right) || left.is_error() || right.is_error(),
            },
            Constraint::Converts { to, from, implicit } => self.converts(from, to, !implicit),
            Constraint::NonEmpty(pack) => self.is_nonempty(pack),
        }
    }

    fn misfit_code(&self, params: &[Ty<'a>], written: &[Ty<'a>]) -> u32 {
        let packs = params.iter().filter(|param| param.is_pack()).count();
        match params.iter().zip(written).find(|&(&param, &arg)| self.is_value(param) != self.is_value(arg)) {
            _ if packs == 0 && written.len() > params.len() => 39999,
            Some((_, &arg)) if self.is_value(arg) => 30060,
            Some(_) => 30019,
            None if packs > 1 => 30075,
            None => 30441,
        }
    }

    pub(crate) fn explain_unsolved(&self, unsolved: Unsolved<'a>, generic: DeclId, span: Span) -> Diagnostic {
        let decl = self.decl(generic);
        let (generic, name) = (decl.name, |ty| self.type_name(ty));
        let (code, message) = match unsolved {
            Unsolved::Arguments(written) => (
                self.misfit_code(decl.own_params(), written),
                format!("the generic arguments do not fit `{generic}<{}>`", self.type_names(decl.own_params())),
            ),
            Unsolved::Unknown(param) => {
                (30439, format!("nothing here says what `{}` of `{generic}` is; write it in `<...>`", name(param)))
            }
            Unsolved::Broken(Constraint::Conforms { subject, bound, .. }) => {
                (38029, format!("`{}` does not conform to `{}`, as `{generic}` requires", name(subject), name(bound)))
            }
            Unsolved::Broken(Constraint::Equal { left, right, .. }) => {
                let is_count =
                    |ty: Ty<'a>| matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Operation(Operation::CountOf, _));
                (
                    if is_count(left) { 30433 } else { 38029 },
                    format!("`{generic}` requires `{}` to be `{}`", name(left), name(right)),
                )
            }
            Unsolved::Broken(Constraint::Converts { to, from, implicit }) => (
                if implicit { 38042 } else { 38043 },
                format!("`{generic}` requires that `{}` converts to `{}`", name(from), name(to)),
            ),
            Unsolved::Broken(Constraint::NonEmpty(_)) => (
                if decl.kind.is_callable() { 30440 } else { 30414 },
                format!("`{generic}` requires a pack that is not empty"),
            ),
        };
        Diagnostic::error(code, span, message).note(decl.span, format!("`{generic}` is declared here"))
    }
}
