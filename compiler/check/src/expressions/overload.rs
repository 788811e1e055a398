//! Choosing among overloads: each is tried against the arguments, and the one that fits at the least cost wins.

use super::{Overloads, cost};
use crate::decl::{Constraint, DeclId, DeclKind, DeclRef, Parameter, Signature};
use crate::generics::{Inference, Unsolved};
use crate::names::Candidate;
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast::{self, ModifierKind, UnaryOp};
use smallvec::SmallVec;

type Arguments<'a> = SmallVec<[&'a Expr<'a>; 6]>;

/// An overload that fits.
pub(crate) struct Fit<'a> {
    pub callee: DeclRef<'a>,
    /// In terms of the callee's generic parameters.
    pub signature: Signature<'a>,
    /// Converted, one for each parameter that is not left to its default.
    pub args: Arguments<'a>,
    pub cost: u32,
    distance: u32,
}

/// Why an overload does not fit, or why none was chosen.
#[derive(Clone, Copy)]
pub(crate) enum Misfit<'a> {
    Count,
    Generic(Unsolved<'a>),
    Argument(&'a Expr<'a>, Ty<'a>),
    /// The argument converts to this type, but what the callee writes would not convert back.
    Written(&'a Expr<'a>, Ty<'a>),
    Ambiguous,
}

pub(crate) type Misfits<'a> = SmallVec<[(DeclRef<'a>, Misfit<'a>); 2]>;

impl<'a> Checker<'a> {
    pub(crate) fn choose(&mut self, overloads: &Overloads<'a>, args: &[&'a Expr<'a>]) -> Result<Fit<'a>, Misfits<'a>> {
        let (mut best, mut misfits) = (SmallVec::<[Fit<'a>; 2]>::new(), Misfits::new());
        for &candidate in overloads.candidates {
            match self.try_overload(candidate, overloads, args) {
                Err(misfit) => misfits.push((candidate.decl, misfit)),
                Ok(fit) if best.first().is_some_and(|best| best.cost < fit.cost) => {}
                Ok(fit) => {
                    best.retain(|best| best.cost == fit.cost);
                    best.push(fit);
                }
            }
        }
        if best.len() > 1 {
            self.break_ties(&mut best);
        }
        match &best[..] {
            [] => Err(misfits),
            [first, rest @ ..] if !rest.iter().all(|other| self.are_interchangeable(first.callee, other.callee)) => {
                Err(best.iter().map(|fit| (fit.callee, Misfit::Ambiguous)).collect())
            }
            _ => Ok(best.swap_remove(0)),
        }
    }

    /// Whether it cannot matter which is called: the library's overloads agree where they overlap, and a prototype leads
    /// to its definition.
    fn are_interchangeable(&self, a: DeclRef<'a>, b: DeclRef<'a>) -> bool {
        a == b
            || self.is_library(a.id)
            || self.decl(a.id).parent == self.decl(b.id).parent
                && !(self.has_definition(a.id) && self.has_definition(b.id))
    }

    fn break_ties(&mut self, fits: &mut SmallVec<[Fit<'a>; 2]>) {
        fn keep_least<'a, K: Ord>(fits: &mut SmallVec<[Fit<'a>; 2]>, key: impl Fn(&Fit<'a>) -> K) {
            let least = fits.iter().map(&key).min();
            fits.retain(|fit| Some(key(fit)) == least);
        }
        let is_generic = |fit: &Fit<'a>| !self.decl(fit.callee.id).own_params().is_empty();
        keep_least(fits, |fit| (is_generic(fit), -self.overload_rank(fit.callee.id)));
        let ids: Vec<_> = fits.iter().map(|fit| fit.callee.id).collect();
        let beaten: Vec<_> = ids
            .iter()
            .filter(|&&id| ids.iter().any(|&other| self.is_special_case(other, id) && !self.is_special_case(id, other)))
            .collect();
        keep_least(fits, |fit| {
            let defaults = if self.is_library(fit.callee.id) { fit.signature.params.len() - fit.args.len() } else { 0 };
            // Of the subscripts that two extensions give, take the one that can do more.
            let decl = self.decl(fit.callee.id);
            let is_lesser = self.decl(decl.parent).kind == DeclKind::Extension
                && decl
                    .syntax
                    .is_some_and(|syntax| matches!(syntax.kind, ast::DeclKind::Subscript { accessors: [] | [_], .. }));
            (
                beaten.contains(&&fit.callee.id),
                is_lesser,
                fit.distance,
                defaults,
                self.decl(fit.callee.id).params.len(),
                !self.has_definition(fit.callee.id),
            )
        });
    }

    pub(super) fn overload_rank(&self, id: DeclId) -> i64 {
        match self
            .decl(id)
            .modifier(ModifierKind::Attribute, "OverloadRank")
            .and_then(|rank| rank.args.first())
            .map(|rank| rank.kind)
        {
            Some(ast::ExprKind::Integer(rank, _)) => rank as i64,
            Some(ast::ExprKind::Unary {
                op: UnaryOp::Negate,
                operand: &ast::Expr { kind: ast::ExprKind::Integer(rank, _), .. },
            }) => -(rank as i64),
            _ => 0,
        }
    }

    /// Whether the generic `general` takes, unconverted, whatever the generic `special` takes.
    fn is_special_case(&mut self, special: DeclId, general: DeclId) -> bool {
        if special == general || self.decl(general).own_params().is_empty() {
            return false;
        }
        if let Some(&known) = self.relations.specificity.get(&(special, general)) {
            return known;
        }
        let known = self.within(special, |checker| {
            let signature = checker.signature(special);
            let args = checker.enter_function(signature);
            let decl = checker.decl(general);
            let candidate =
                Candidate { decl: DeclRef { id: general, args: &decl.params[..decl.inherited as usize] }, distance: 0 };
            let overloads = checker.overloads(decl.name, &[], None);
            checker.try_overload(candidate, &overloads, &args).is_ok_and(|fit| fit.cost == 0)
        });
        self.relations.specificity.insert((special, general), known);
        known
    }

    fn try_overload(
        &mut self,
        candidate: Candidate<'a>,
        overloads: &Overloads<'a>,
        args: &[&'a Expr<'a>],
    ) -> Result<Fit<'a>, Misfit<'a>> {
        let DeclRef { id, args: mut known } = candidate.decl;
        let mut signature = *self.signature(id);
        if !overloads.derivatives.is_empty() {
            signature = self.within(id, |checker| checker.derived_signature(signature, overloads.derivatives));
        }
        if let Some(explicit) = overloads.explicit {
            let own = self.group_arguments(id, explicit).ok_or(Misfit::Generic(Unsolved::Arguments(explicit)))?;
            known = self.extended(known, &own);
        }
        let counts = self.argument_counts(signature.params, known, args.len()).ok_or(Misfit::Count)?;
        let mut args = Arguments::from_slice(args);
        let decl = self.decl(id);
        if decl.params.len() > known.len() || decl.syntax.is_some_and(|syntax| !syntax.constraints.is_empty()) {
            known = self.infer_call(id, known, signature.params, &counts, &mut args).map_err(Misfit::Generic)?;
        }
        let mut fit = Fit {
            callee: DeclRef { id, args: known },
            signature,
            args: Arguments::new(),
            cost: 0,
            distance: candidate.distance,
        };
        let mut rest = &args[..];
        for (param, &count) in signature.params.iter().zip(&counts) {
            let (taken, ty) = (rest.split_off(..count).unwrap_or(&[]), self.substitute(param.ty, known));
            let (arg, cost) =
                if param.ty.is_pack() { self.pass_pack(taken, ty, param)? } else { self.pass(taken[0], ty, param)? };
            fit.args.push(arg);
            fit.cost = fit.cost.saturating_add(cost);
        }
        Ok(fit)
    }

    /// How many arguments each parameter takes, leaving out the parameters that take their defaults.
    fn argument_counts(
        &mut self,
        params: &[Parameter<'a>],
        known: &[Ty<'a>],
        given: usize,
    ) -> Option<SmallVec<[usize; 8]>> {
        if !params.iter().any(|param| param.ty.is_pack()) {
            return params.get(given..)?.iter().all(|param| param.has_default).then(|| smallvec::smallvec![1; given]);
        }
        let count = |param: &Parameter<'a>| {
            if param.ty.is_pack() { self.substitute(param.ty, known).as_pack().map(<[_]>::len) } else { Some(1) }
        };
        let counts: Vec<_> = params.iter().map(count).collect();
        let (fixed, open) =
            (counts.iter().flatten().sum::<usize>(), counts.iter().filter(|count| count.is_none()).count());
        let share = given.checked_sub(fixed)? / open.max(1);
        (fixed + share * open == given).then(|| counts.into_iter().map(|count| count.unwrap_or(share)).collect())
    }

    fn infer_call(
        &mut self,
        id: DeclId,
        known: &[Ty<'a>],
        params: &[Parameter<'a>],
        counts: &[usize],
        args: &mut [&'a Expr<'a>],
    ) -> Result<&'a [Ty<'a>], Unsolved<'a>> {
        let mut inference = Inference::new(self.decl(id), known);
        let mut rest = args;
        for (param, &count) in params.iter().zip(counts) {
            let taken = rest.split_off_mut(..count).unwrap_or_default();
            // A parameter that must conform stands for the type inside an interface value.
            if taken.iter().any(|arg| arg.ty.is_interface())
                && inference.infers(param.ty)
                && self.is_bounded(id, param.ty)
            {
                taken.iter_mut().for_each(|arg| *arg = self.opened(arg));
            }
            let actual = match *taken {
                [only] if !param.ty.is_pack() => self.listed_type(only, param.ty),
                _ => self.pack(&taken.iter().map(|arg| arg.ty).collect::<Vec<_>>()),
            };
            self.unify(
                &mut inference,
                param.ty,
                actual,
                param.direction.writes() && !actual.is_interface() && param.ty.as_named().is_none(),
            );
        }
        self.solve(inference, id)
    }

    fn is_bounded(&mut self, id: DeclId, param: Ty<'a>) -> bool {
        let bounds =
            |subject: Ty<'a>| subject == param || matches!(subject.kind(), TypeKind::Each(pack) if pack == param);
        self.constraints(id)
            .iter()
            .any(|constraint| matches!(*constraint, Constraint::Conforms { subject, .. } if bounds(subject)))
    }

    /// The type of an argument; for a list passed as an array or vector, the type that its values suggest.
    fn listed_type(&mut self, arg: &'a Expr<'a>, param: Ty<'a>) -> Ty<'a> {
        let (TypeKind::InitializerList, ExprKind::Aggregate(values @ [first, ..])) = (arg.ty.kind(), arg.kind) else {
            return arg.ty;
        };
        let length = self.int(values.len() as i64);
        match param.kind() {
            TypeKind::Array(..) => self.intern(TypeKind::Array(first.ty, Some(length))),
            TypeKind::Vector(..) => self.intern(TypeKind::Vector(first.ty, length)),
            _ => arg.ty,
        }
    }

    fn pass(
        &mut self,
        arg: &'a Expr<'a>,
        ty: Ty<'a>,
        param: &Parameter<'a>,
    ) -> Result<(&'a Expr<'a>, u32), Misfit<'a>> {
        let (converted, cost) = self.convert(arg, ty, false).ok_or(Misfit::Argument(arg, ty))?;
        if cost == 0 || !param.direction.writes() {
            return Ok((converted, cost));
        }
        // What is written has to convert back.
        let is_float = |ty: Ty<'a>| ty.element().as_scalar().is_some_and(crate::Scalar::is_float);
        let is_reversible = match converted.kind {
            ExprKind::Convert(_) => {
                matches!(ty.kind(), TypeKind::Array(..))
                    || self.differ_only_in_layout(ty, arg.ty)
                    || (param.direction != crate::Direction::Ref
                        && self.converts(ty, arg.ty, false)
                        && is_float(ty) == is_float(arg.ty))
            }
            ExprKind::Field { .. } | ExprKind::Dereference(_) | ExprKind::ToInterface(_) => true,
            _ => false,
        };
        is_reversible.then_some((converted, cost + cost::WRITE_BACK)).ok_or(Misfit::Written(arg, ty))
    }

    fn pass_pack(
        &mut self,
        args: &[&'a Expr<'a>],
        pack: Ty<'a>,
        param: &Parameter<'a>,
    ) -> Result<(&'a Expr<'a>, u32), Misfit<'a>> {
        let elements = if let TypeKind::Pack(elements) = pack.kind() { elements } else { std::slice::from_ref(&pack) };
        if elements.len() != args.len() {
            return Err(Misfit::Count);
        }
        let (mut values, mut total) = (Arguments::new(), 0);
        for (&arg, &ty) in args.iter().zip(elements) {
            let (value, cost) = self.pass(arg, ty, param)?;
            values.push(value);
            total += cost;
        }
        let span = args.first().map_or(Span::NOWHERE, |first| first.span);
        Ok((self.node(ExprKind::Aggregate(self.arena.slice(&values)), pack, span), total))
    }
}
