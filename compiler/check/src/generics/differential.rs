//! The members of `IDifferentiable` that a struct may leave out: its `Differential`, `dzero` and `dadd`.

use crate::decl::{DeclId, DeclKind, DeclRef, Lazy};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::ast::{self, BinaryOp, ModifierKind};

impl<'a> Checker<'a> {
    /// The type of the derivative of `ty`, if it has one.
    pub fn differential(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let interface = ["IDifferentiable", "IDifferentiablePtrType"]
            .into_iter()
            .find(|name| self.conforms_to_library(ty, name))?;
        if ty.is_pack() {
            let differentials = match ty.kind() {
                TypeKind::Pack(elements) => {
                    elements.iter().map(|&element| self.differential(element)).collect::<Option<Vec<_>>>()?
                }
                _ => {
                    let element = self.each(ty);
                    let pattern = self.differential(element)?;
                    vec![self.expand(pattern, ty)]
                }
            };
            return Some(self.pack(&differentials));
        }
        let requirement = self.requirement(ty, interface, "Differential")?;
        Some(self.project(requirement))
    }

    /// Whether an unknown type is sure to be its own `Differential`.
    pub(crate) fn is_own_differential(&mut self, ty: Ty<'a>, differential: DeclId) -> bool {
        match ty.kind() {
            TypeKind::Associated(associated) if associated.id == differential => true,
            TypeKind::Scalar(scalar) => scalar.is_float(),
            _ => ty.is_abstract() && self.conforms_to_library(ty, "__BuiltinFloatingPointType"),
        }
    }

    pub(crate) fn synthesised_differential(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let named = ty.as_named().filter(|named| self.is_plain_struct(named.id))?;
        let generic =
            self.lazily(named.id, |facts| &mut facts.differential, |checker| checker.build_differential(named.id))?;
        Some(self.substitute(generic, named.args))
    }

    /// The struct itself if every field is its own differential, else a new struct of the fields' differentials.
    fn build_differential(&mut self, id: DeclId) -> Ty<'a> {
        let fields = self.fields(self.identity(id));
        let differentials: Vec<_> =
            fields.iter().filter_map(|&field| Some((field, self.field_differential(field)?))).collect();
        if differentials.len() == fields.len()
            && differentials.iter().all(|&(field, ty)| self.variable_type(field) == ty)
        {
            return self.self_type(id);
        }
        let result = self.synthesise(DeclKind::Struct, self.name("Differential"), id, self.decl(id).span);
        let members = differentials.into_iter().map(|(primal, ty)| {
            let field = self.add_field(result, self.decl(primal).name, ty, self.decl(primal).span);
            self.decl_mut(field).facts.counterpart = Some(primal);
            field
        });
        let members: Vec<_> = members.collect();
        let differentiable = self.library_type("IDifferentiable", &[]);
        let (members, bases, ty) = (self.arena.slice(&members), self.list(&[differentiable]), self.self_type(result));
        let facts = &mut self.decl_mut(result).facts;
        (facts.members, facts.bases, facts.differential) = (Some(members), Lazy::Known(bases), Lazy::Known(ty));
        ty
    }

    fn field_differential(&mut self, field: DeclId) -> Option<Ty<'a>> {
        let ty = self.variable_type(field);
        if self.is_no_diff(field) { None } else { self.differential(ty) }
    }

    /// The field of a struct's `Differential` that holds the derivative of `field`.
    pub fn differential_field(&mut self, owner: DeclRef<'a>, field: DeclId) -> Option<DeclId> {
        let ty = self.intern(TypeKind::Named(owner));
        let differential = self.differential(ty)?.as_named().filter(|_| !self.is_no_diff(field))?;
        let name =
            match self.decl(field).modifier(ModifierKind::Attribute, "DerivativeMember").and_then(|m| m.args.first()) {
                Some(ast::Expr { kind: ast::ExprKind::Member { name, .. }, .. }) => name.name,
                _ => self.decl(field).name,
            };
        let field_type = self.type_of(DeclRef { id: field, ..owner });
        self.differential(field_type)?;
        self.fields(differential).iter().copied().find(|&candidate| self.decl(candidate).name == name)
    }

    /// The body of a required method that nobody has to write.
    pub(crate) fn synthesised_method(
        &mut self,
        name: &str,
        ty: Ty<'a>,
        this: Option<&'a Expr<'a>>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Option<&'a Expr<'a>> {
        if let (Some(this), &[other], Some(_)) = (this, args, self.enum_decl(ty)) {
            let op =
                [("equals", BinaryOp::Equal), ("lessThan", BinaryOp::Less), ("lessThanOrEquals", BinaryOp::LessEqual)];
            return Some(self.binary(op.iter().find(|row| row.0 == name)?.1, this, other, span));
        }
        let differential = self.differential(ty).filter(|_| matches!(name, "dzero" | "dadd"))?;
        if differential != ty {
            return self.call_requirement(differential, name, args, span);
        }
        let named = ty.as_named()?;
        let mut values = Vec::new();
        for &id in self.fields(named) {
            let field = DeclRef { id, ..named };
            let parts: Vec<_> = args.iter().map(|arg| self.field(arg, field, span)).collect();
            let field_type = self.type_of(field);
            values.push(match self.differential(field_type) {
                Some(own) if own == field_type && !self.is_no_diff(id) => {
                    self.call_requirement(own, name, &parts, span)?
                }
                _ => self.node(ExprKind::Zero, field_type, span),
            });
        }
        Some(self.node(ExprKind::Aggregate(self.arena.slice(&values)), ty, span))
    }

    fn call_requirement(&mut self, ty: Ty<'a>, name: &str, args: &[&'a Expr<'a>], span: Span) -> Option<&'a Expr<'a>> {
        let callee = self.requirement(ty, "IDifferentiable", name)?;
        Some(self.node(ExprKind::Call { callee, derivatives: &[], this: None, args: self.arena.slice(args) }, ty, span))
    }
}
