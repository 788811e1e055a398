//! The signatures of derivatives, and the functions that a program gives as another's derivative.

use crate::decl::{DeclId, DeclRef, DerivativeRole, Direction, Parameter, Signature};
use crate::expressions::{Overloads, Term};
use crate::generics::Inference;
use crate::tree::{Derivative, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_syntax::ast::{self, ModifierKind};

impl DerivativeRole {
    pub(crate) const ALL: [DerivativeRole; 3] = [Self::Forward, Self::Backward, Self::PrimalSubstitute];

    /// The attribute that goes on the original, and the one that goes on the function that stands in.
    pub(crate) fn attributes(self) -> (&'static str, &'static str) {
        match self {
            Self::Forward => ("ForwardDerivative", "ForwardDerivativeOf"),
            Self::Backward => ("BackwardDerivative", "BackwardDerivativeOf"),
            Self::PrimalSubstitute => ("PrimalSubstitute", "PrimalSubstituteOf"),
        }
    }

    pub(crate) fn derivatives(self) -> &'static [Derivative] {
        match self {
            Self::Forward => &[Derivative::Forward],
            Self::Backward => &[Derivative::Backward],
            Self::PrimalSubstitute => &[],
        }
    }
}

impl<'a> Checker<'a> {
    /// The type that holds a value of `ty` beside its derivative.
    pub(crate) fn pair_type(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        match ty.kind() {
            TypeKind::Pack(elements) => {
                let pairs: Vec<_> =
                    elements.iter().map(|&element| self.pair_type(element).unwrap_or(element)).collect();
                Some(self.pack(&pairs))
            }
            _ if ty.is_pack() => {
                let element = self.each(ty);
                self.pair_type(element).map(|pair| self.expand(pair, ty))
            }
            _ if self.conforms_to_library(ty, "IDifferentiable") => Some(self.library_type("DifferentialPair", &[ty])),
            _ => self
                .conforms_to_library(ty, "IDifferentiablePtrType")
                .then(|| self.library_type("DifferentialPtrPair", &[ty])),
        }
    }

    /// The signature of `fwd_diff` or `bwd_diff` of a function. `this` is passed as it was.
    pub fn derivative_signature(&mut self, signature: &Signature<'a>, derivative: Derivative) -> Signature<'a> {
        let mut params = Vec::new();
        for &param in signature.params {
            let pair = if param.no_diff { None } else { self.pair_type(param.ty) };
            let (ty, direction) = match (derivative, pair, param.direction) {
                (Derivative::Forward, pair, direction) => (pair.unwrap_or(param.ty), direction),
                (_, None, Direction::Out) => continue,
                (_, None, Direction::InOut) => (param.ty, Direction::In),
                (_, None, direction) => (param.ty, direction),
                (_, Some(pair), direction) if self.as_library_type(pair, "DifferentialPtrPair").is_some() => {
                    (pair, direction)
                }
                (_, Some(pair), Direction::Out) => (self.differential(param.ty).unwrap_or(pair), Direction::In),
                (_, Some(pair), _) => (pair, Direction::InOut),
            };
            params.push(Parameter { ty, direction, has_default: param.has_default && pair.is_none(), ..param });
        }
        let pair = if signature.result_no_diff { None } else { self.pair_type(signature.result) };
        let result = match derivative {
            Derivative::Forward => pair.unwrap_or(signature.result),
            Derivative::Backward => {
                if let Some(ty) = pair.and_then(|_| self.differential(signature.result)) {
                    let decl = self.synthesise(
                        crate::DeclKind::Parameter,
                        self.name("resultGradient"),
                        DeclId(0),
                        Default::default(),
                    );
                    params.push(Parameter { decl, ty, direction: Direction::In, no_diff: false, has_default: false });
                }
                self.void()
            }
        };
        Signature { params: self.arena.slice(&params), result, ..*signature }
    }

    pub(crate) fn derived_signature(&mut self, signature: Signature<'a>, derivatives: &[Derivative]) -> Signature<'a> {
        derivatives.iter().fold(signature, |signature, &derivative| self.derivative_signature(&signature, derivative))
    }

    /// The function that the program gives for a role of `function`, by either spelling.
    pub fn custom_derivative(&mut self, function: DeclRef<'a>, role: DerivativeRole) -> Option<DeclRef<'a>> {
        let claims = self.link.derivative_claims.get(&(function.id, role)).cloned().unwrap_or_default();
        let claimed = claims.into_iter().find_map(|(original, id)| {
            let mut inference = Inference::new(self.decl(id), &[]);
            original
                .args
                .iter()
                .zip(function.args)
                .for_each(|(&pattern, &actual)| self.unify(&mut inference, pattern, actual, true));
            let args = self.solve(inference, id).ok()?;
            (self.substitute_ref(original, args) == function).then_some(DeclRef { id, args })
        });
        claimed
            .or_else(|| self.named_derivative(function.id, role).map(|named| self.substitute_ref(named, function.args)))
    }

    /// What `[ForwardDerivative(f)]` and its kin on a function name.
    pub(crate) fn named_derivative(&mut self, id: DeclId, role: DerivativeRole) -> Option<DeclRef<'a>> {
        let name = self.decl(id).modifier(ModifierKind::Attribute, role.attributes().0)?.args.first()?;
        if let Some(&known) = self.modules.named_derivatives.get(&(id, role)) {
            return known;
        }
        let reported = self.diagnostics.len();
        let found = self.within(id, |checker| {
            let signature = *checker.signature(id);
            let signature = checker.derived_signature(signature, role.derivatives());
            checker.resolve_as_call(name, &signature, &[])
        });
        // slangc has codes of its own for a derivative that is not static, and for one whose generics are left open.
        for diagnostic in self.diagnostics[reported..].iter_mut().filter(|diagnostic| diagnostic.span == name.span) {
            diagnostic.code = match diagnostic.code {
                30100 => 31156,
                30439 => 39999,
                code => code,
            };
        }
        self.modules.named_derivatives.insert((id, role), found);
        found
    }

    /// The function that `[ForwardDerivativeOf(f)]` or its kin on `id` names.
    pub(crate) fn claimed_original(&mut self, id: DeclId, role: DerivativeRole) -> Option<DeclRef<'a>> {
        let name = self.decl(id).modifier(ModifierKind::Attribute, role.attributes().1)?.args.first()?;
        let signature = self.signature(id);
        self.within(id, |checker| checker.resolve_as_call(name, signature, role.derivatives()))
    }

    /// The overload of `name` that would be called with the parameters of `signature`. If that is a static function and
    /// the signature is a method's, or the other way round, `this` counts as the first parameter.
    fn resolve_as_call(
        &mut self,
        name: &'a ast::Expr<'a>,
        signature: &Signature<'a>,
        derivatives: &'a [Derivative],
    ) -> Option<DeclRef<'a>> {
        let span = name.span;
        let args = self.enter_function(signature);
        let args = self.spread_packs(&args);
        self.context.bindings.clear();
        self.context.frame.this = signature.this.map(|(ty, _)| (ty, true));
        self.context.frame.locals.iter_mut().for_each(|local| local.is_mutable = true);
        let overloads = match self.term(name) {
            Term::Overloads(overloads) => Overloads { derivatives, is_tried: true, ..*overloads },
            Term::Value(value) if value.ty.is_error() => return None,
            _ => {
                self.error(33070, span, "this must name a function");
                return None;
            }
        };
        let mut shapes = vec![(overloads, args.clone())];
        if let Some((this, _)) = signature.this {
            for ty in self.pair_type(this).into_iter().chain([this]) {
                shapes.push((overloads, [self.stand_in(ty, span)].into_iter().chain(args.clone()).collect()));
            }
        }
        let has_methods = overloads
            .candidates
            .iter()
            .any(|candidate| self.decl(self.decl(candidate.decl.id).parent).kind.is_aggregate());
        if let Some((first, rest)) = args.split_first().filter(|_| has_methods) {
            let pair = ["DifferentialPair", "DifferentialPtrPair"]
                .iter()
                .find_map(|name| self.as_library_type(first.ty, name));
            let this = self.stand_in(pair.map_or(first.ty, |pair| pair[0]), span);
            shapes.push((Overloads { this: Some(this), ..overloads }, rest.into()));
        }
        // A mismatch is reported at the attribute, and not at the parameter that stands for the argument.
        let args: Vec<_> = args.iter().map(|arg| self.node(arg.kind, arg.ty, span)).collect();
        let call = shapes
            .into_iter()
            .find_map(|(overloads, args)| self.attempt(|checker| checker.call_overloads(overloads, &args, span)));
        match call.unwrap_or_else(|| self.call_overloads(overloads, &args, span)).kind {
            ExprKind::Call { callee, .. } => Some(callee),
            _ => None,
        }
    }
}
