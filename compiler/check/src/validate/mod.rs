//! The rules that a program must keep beyond having types: where modifiers may stand, what entry points look like,
//! which capabilities are used, and what flows where. Nothing here changes a tree.

mod attributes;
mod capabilities;
mod derivative_flow;
mod differentiability;
mod entry_points;
mod expressions;
mod generic_parameters;
mod inheritance;
mod initialisation;
mod members;
mod modifiers;
mod redeclarations;
mod registers;
mod requirements;
mod semantics;
mod statements;
mod variables;

pub(crate) use modifiers::LOCAL;

use crate::decl::{DeclId, DeclKind, DeclRef, DerivativeRole, ModuleId};
use crate::tree::{Expr, ExprKind, Stmt};
use crate::{Checker, Program, Ty, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// What validation has learnt about declarations, and keeps from one program to the next.
#[derive(Default)]
pub(crate) struct Findings<'a> {
    needs: FxHashMap<DeclId, capabilities::Needs<'a>>,
    /// The functions that some `[ForwardDerivativeOf]` or its kin names, each with the one that names it.
    claimed: FxHashMap<(DeclId, DerivativeRole), DeclId>,
    /// Whether any `[require]` has been seen. Without one, no two needs can conflict.
    has_requirements: bool,
    /// What each function's `__requireCapability` statements ask for.
    stated: FxHashMap<DeclId, slangpad_capability::Requirement>,
}

/// How many structs deep a search through fields goes. Deeper types are refused when they are laid out.
const MAX_FIELD_DEPTH: usize = 64;

impl<'a> Checker<'a> {
    pub(crate) fn validate_module(&mut self, module: ModuleId) {
        // Going by id finds lambdas and local types too, which are nobody's members.
        let first = self.module(module).decl.0;
        let ids = (first..self.decls.len() as u32).map(DeclId);
        let ids: Vec<_> = ids.filter(|&id| self.decl(id).module == module && self.decl(id).syntax.is_some()).collect();
        ids.iter().for_each(|&id| self.note_claims(id));
        self.validation.has_requirements |= ids.iter().any(|&id| self.decl(id).has_attribute("require"));
        for &id in &ids {
            self.validate_modifiers(id);
            self.validate_redeclaration(id);
            self.validate_generic_parameters(id);
            self.validate_inheritance(id);
            self.validate_differentiability(id);
            self.validate_attributes(id);
            self.validate_member(id);
            self.validate_variable(id);
            self.validate_expressions(id);
        }
        // These would mislead on a tree with holes in it.
        if !self.has_errors() {
            for &id in &ids {
                self.validate_buffer_element(id);
                self.validate_declared_capabilities(id);
                self.validate_initialisation(id);
                self.validate_derivative_flow(id);
            }
        }
    }

    pub(crate) fn validate_program(&mut self, program: &Program<'a>) {
        program.entry_points.iter().for_each(|entry| self.validate_entry_point(entry));
    }

    /// The statements of a function, or the `return` that stands for an initialiser.
    fn statements_of(&mut self, id: DeclId) -> &'a [Stmt<'a>] {
        use DeclKind::*;
        match self.decl(id).kind {
            Function | Constructor | Accessor | Variable | Field | Parameter => {
                self.body(id).map_or(&[], |body| body.statements)
            }
            _ => &[],
        }
    }

    /// The first type that `wanted` accepts among `ty` and all that it holds by value.
    fn find_held(&mut self, ty: Ty<'a>, wanted: &dyn Fn(&Self, Ty<'a>) -> bool) -> Option<Ty<'a>> {
        let (mut pending, mut seen) = (vec![(ty, 0)], FxHashSet::default());
        while let Some((ty, depth)) = pending.pop() {
            if wanted(self, ty) {
                return Some(ty);
            }
            match ty.kind() {
                TypeKind::Array(element, _) => pending.push((element, depth)),
                TypeKind::Named(owner)
                    if self.is_plain_struct(owner.id) && depth < MAX_FIELD_DEPTH && seen.insert(ty) =>
                {
                    for &id in self.fields(owner) {
                        pending.push((self.type_of(DeclRef { id, ..owner }), depth + 1));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The `[__builtin_type]` kind of a library type, such as `texture`.
    fn builtin_kind(&self, ty: Ty<'a>) -> Option<&'a str> {
        self.decl(ty.as_named()?.id).attribute_text("__builtin_type")
    }

    /// The name of a type that the library declares.
    fn library_name(&self, ty: Ty<'a>) -> Option<&'a str> {
        ty.as_named().filter(|named| self.is_library(named.id)).map(|named| self.decl(named.id).name.as_str())
    }

    pub(crate) fn is_non_copyable(&self, ty: Ty<'a>) -> bool {
        ty.as_named().is_some_and(|named| self.decl(named.id).has_attribute("__NonCopyableType"))
    }

    /// Whether values of the type are bound by the host, and so are not plain data.
    pub(crate) fn is_resource(&self, ty: Ty<'a>) -> bool {
        match self.builtin_kind(ty) {
            None | Some("atomic" | "descriptor_handle") => false,
            Some("opaque") => self.library_name(ty) == Some("RaytracingAccelerationStructure"),
            Some(_) => true,
        }
    }
}

/// Visits each statement in `statements`, at any depth, in source order.
fn visit_statements<'a>(statements: &'a [Stmt<'a>], visit: &mut dyn FnMut(&'a Stmt<'a>)) {
    for statement in statements {
        visit(statement);
        statement.for_each_part(|_| {}, |block| visit_statements(block, visit));
    }
}

/// Visits `expr` and each expression inside it, the outer first.
fn visit_expression<'a>(expr: &'a Expr<'a>, visit: &mut dyn FnMut(&'a Expr<'a>)) {
    visit(expr);
    expr.for_each_operand(|operand| visit_expression(operand, visit));
}

/// Visits each expression in `statements`, at any depth.
fn visit_expressions<'a>(statements: &'a [Stmt<'a>], visit: &mut dyn FnMut(&'a Expr<'a>)) {
    visit_statements(statements, &mut |statement| {
        statement.for_each_part(|expr| visit_expression(expr, visit), |_| {})
    });
}

/// A place and the ever larger ones that it is a part of, ending with a variable or something that is no place.
fn enclosing_places<'a>(place: &'a Expr<'a>) -> impl Iterator<Item = &'a Expr<'a>> {
    use ExprKind::*;
    std::iter::successors(Option::Some(place), |place| match place.kind {
        Field { base, .. } | Swizzle { base, .. } | MatrixSwizzle { base, .. } => Option::Some(base),
        Index { base, .. } if !matches!(base.ty.kind(), TypeKind::Pointer { .. }) => Option::Some(base),
        Convert(whole) | Unwrap(whole) | Each(whole) | ToInterface(whole) | Open { value: whole, .. } => {
            Option::Some(whole)
        }
        Storage { this, .. } => this,
        _ => None,
    })
}

pub(crate) fn root_place<'a>(place: &'a Expr<'a>) -> &'a Expr<'a> {
    enclosing_places(place).last().unwrap_or(place)
}

impl<'a> Checker<'a> {
    /// The places that `expr` itself may write: an assignment's target, or what a call takes by reference.
    fn written_places(&mut self, expr: &'a Expr<'a>) -> smallvec::SmallVec<[&'a Expr<'a>; 2]> {
        match expr.kind {
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } | ExprKind::AddressOf(target) => {
                smallvec::smallvec![target]
            }
            ExprKind::Call { callee, derivatives, this, args } => {
                let signature = self.signature(callee.id);
                let this = this.filter(|_| signature.this.is_some_and(|(_, direction)| direction.writes()));
                let writes = |index: usize| {
                    !derivatives.is_empty() || signature.params.get(index).is_some_and(|param| param.direction.writes())
                };
                this.into_iter()
                    .chain(args.iter().enumerate().filter(|&(index, _)| writes(index)).map(|(_, &arg)| arg))
                    .collect()
            }
            _ => smallvec::SmallVec::new(),
        }
    }
}
