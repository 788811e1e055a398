//! Functions that the checker writes to meet a requirement with something not declared quite like it: a field for a
//! property, a method with default arguments, a built-in constructor.

use crate::Checker;
use crate::decl::{AccessorKind, DeclKind, DeclRef, Lazy, Signature};
use crate::expressions::Term;
use crate::tree::{Expr, ExprKind, Stmt, StmtKind};

impl<'a> Checker<'a> {
    /// A function with the requirement's signature that forwards to whatever of that name accepts its arguments.
    pub(crate) fn thunk(&mut self, requirement: DeclRef<'a>) -> Option<DeclRef<'a>> {
        let wanted = *self.decl(requirement.id);
        // What `where To(From)` promises is asked of a type that states no conformance.
        let origin = wanted
            .kind
            .is_callable()
            .then(|| self.origin(requirement).map_or(self.identity(wanted.parent), |(origin, _)| origin))?;
        let signature = self.signature(requirement.id);
        let signature = self.substitute_signature(signature, requirement.args);
        let span = self.decl(origin.id).span;
        let kind = if wanted.kind == DeclKind::Constructor { DeclKind::Function } else { wanted.kind };
        let id = self.synthesise(kind, wanted.name, origin.id, span);
        self.decl_mut(id).modifiers = wanted.modifiers;
        self.decl_mut(id).facts.signature = Lazy::Known(self.arena.alloc(signature));
        let body = self.within(id, |checker| {
            checker.attempt(|checker| {
                let args = checker.enter_function(&signature);
                let value = checker.forward(requirement, &signature, &args)?;
                let kind = match signature.result.is_void() {
                    true => StmtKind::Expression(value),
                    false => StmtKind::Return(Some(checker.coerce(value, signature.result))),
                };
                Some(checker.finish_body(&[Stmt { kind, span }]))
            })
        })??;
        // Its types are already those of this one use.
        let decl = self.decl_mut(id);
        (decl.params, decl.inherited, decl.facts.body) = (&[], 0, Lazy::Known(Some(body)));
        Some(DeclRef { id, args: &[] })
    }

    fn forward(
        &mut self,
        requirement: DeclRef<'a>,
        signature: &Signature<'a>,
        args: &[&'a Expr<'a>],
    ) -> Option<&'a Expr<'a>> {
        let wanted = *self.decl(requirement.id);
        let span = self.decl(self.context.scope).span;
        let this_type = self.requirement_this(requirement)?;
        let this = signature.this.map(|_| self.node(ExprKind::This, this_type, span));
        let args = self.spread_packs(args);
        match wanted.kind {
            DeclKind::Constructor => Some(self.construct(this_type, &args, span)),
            DeclKind::Accessor => {
                let is_set = self.accessor_kind(requirement.id) == AccessorKind::Set;
                let (indices, new_value) = args.split_at(args.len() - usize::from(is_set));
                let place = match self.decl(wanted.parent).kind {
                    DeclKind::Subscript if matches!(this_type.kind(), crate::TypeKind::Named(_)) => {
                        let candidates = self.witness_candidates(this_type, wanted.parent);
                        let overloads = self.overloads(self.decl(wanted.parent).name, &candidates, this);
                        self.call_overloads(overloads, indices, span)
                    }
                    DeclKind::Subscript => self.index(this?, indices, span),
                    _ => {
                        let name = self.decl(wanted.parent).name;
                        let candidates = self.witness_candidates(this_type, wanted.parent);
                        let term = match this.and_then(|this| self.built_in_member(this, name, span)) {
                            Some(member) => Term::Value(member),
                            None => self.term_for(name, candidates.get(..1)?, this, span),
                        };
                        self.as_value(term, span)
                    }
                };
                Some(new_value.first().map_or(place, |value| self.assign(place, value, span)))
            }
            _ => {
                let candidates = self.witness_candidates(this_type, requirement.id);
                let own = &requirement.args[wanted.inherited as usize..];
                let mut overloads = self.overloads(wanted.name, &candidates, this);
                overloads.is_tried = signature.throws.is_some();
                let explicit = (!own.is_empty()).then(|| self.list(own));
                [explicit, None]
                    .into_iter()
                    .take(1 + usize::from(explicit.is_some()))
                    .find_map(|explicit| {
                        self.attempt(|checker| {
                            checker.call_overloads(crate::expressions::Overloads { explicit, ..overloads }, &args, span)
                        })
                    })
                    .or_else(|| self.synthesised_method(wanted.name.as_str(), this_type, this, &args, span))
            }
        }
    }
}
