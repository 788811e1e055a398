//! Which expressions can be assigned to.

use crate::decl::{AccessorKind, DeclKind};
use crate::tree::{Expr, ExprKind};
use crate::{Checker, TypeKind};
use slangpad_source::Span;

impl Expr<'_> {
    /// Whether it names storage, whether or not that may be written.
    pub(crate) fn is_place(&self) -> bool {
        use ExprKind::*;
        match self.kind {
            Local(_) | This | Global(_) | Dereference(_) | Storage { .. } | Error => true,
            Index { base, .. } if matches!(base.ty.kind(), TypeKind::Pointer { .. }) => true,
            Field { base, .. } | Swizzle { base, .. } | MatrixSwizzle { base, .. } | Index { base, .. } => {
                base.is_place()
            }
            Unwrap(base) | Each(base) | NoDiff(base) | Open { value: base, .. } => base.is_place(),
            _ => false,
        }
    }
}

fn has_repeats<T: PartialEq>(components: &[T]) -> bool {
    (1..components.len()).any(|index| components[..index].contains(&components[index]))
}

impl<'a> Checker<'a> {
    /// Why `expr` cannot be written, as the end of a sentence.
    fn immutability(&mut self, expr: &'a Expr<'a>) -> Option<String> {
        use ExprKind::*;
        let reason = match expr.kind {
            _ if expr.ty.is_error() => return None,
            Local(id) => {
                return Option::Some(*self.local(id))
                    .filter(|local| !local.is_mutable)
                    .map(|local| format!("`{}` is a constant", local.name));
            }
            This if self.context.frame.this.is_some_and(|(_, is_mutable)| is_mutable) => return None,
            This if !self.context.outer_frames.is_empty() => "a lambda cannot change what it captures",
            This => "`this` cannot be changed here; mark the method `[mutating]`",
            Global(global) => {
                let decl = self.decl(global.id);
                let is_input = self.is_shader_parameter(global.id) && !decl.has_keyword("out");
                let what = if is_input { "a shader parameter; declare it `static` to change it" } else { "a constant" };
                return (is_input || self.is_constant(global.id)).then(|| format!("`{}` is {what}", decl.name));
            }
            Field { field, .. }
                if ["const", "let", "readonly"].iter().any(|keyword| self.decl(field.id).has_keyword(keyword))
                    && !self.context.frame.is_constructor =>
            {
                return Option::Some(format!("`{}` is a constant", self.decl(field.id).name));
            }
            Swizzle { components, .. } if has_repeats(components) => "the swizzle names a component twice",
            MatrixSwizzle { components, .. } if has_repeats(components) => "the swizzle names a component twice",
            Index { base, .. } | Dereference(base) if let TypeKind::Pointer { access, .. } = base.ty.kind() => {
                match access.as_int() {
                    Option::Some(1..) => "the pointer is read-only",
                    _ => return None,
                }
            }
            Dereference(Expr { kind: Global(block), .. }) if self.decl(block.id).has_keyword("readonly") => {
                "the buffer is `readonly`"
            }
            Dereference(base) if self.as_library_type(base.ty, "GLSLShaderStorageBuffer").is_some() => return None,
            Dereference(_) => "a constant buffer is read-only",
            Field { base, .. } | Swizzle { base, .. } | MatrixSwizzle { base, .. } | Index { base, .. } => {
                return self.immutability(base);
            }
            Unwrap(base) | Each(base) | NoDiff(base) | Open { value: base, .. } | Expand { pattern: base, .. } => {
                return self.immutability(base);
            }
            Convert(base) if self.differ_only_in_layout(base.ty, expr.ty) || self.same_type(base.ty, expr.ty) => {
                return self.immutability(base);
            }
            Storage { decl, this, .. } => match self
                .accessor(decl, AccessorKind::Set)
                .or_else(|| self.accessor(decl, AccessorKind::Ref))
            {
                Option::Some(accessor) => {
                    let changes_this = self
                        .signature(accessor.id)
                        .this
                        .is_some_and(|(_, direction)| direction == crate::Direction::InOut);
                    return this.filter(|_| changes_this).and_then(|this| self.immutability(this));
                }
                None if self.decl(decl.id).kind == DeclKind::Property => {
                    return Option::Some(format!("`{}` has no `set`", self.decl(decl.id).name));
                }
                None => return this.map(|this| format!("the elements of `{}` are read-only", self.type_name(this.ty))),
            },
            _ => "that is a value, not a variable",
        };
        Option::Some(reason.to_owned())
    }

    pub(super) fn is_in_constant_buffer(&self, place: &Expr<'a>) -> bool {
        match place.kind {
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => self.is_in_constant_buffer(base),
            ExprKind::Dereference(buffer) => self.as_library_type(buffer.ty, "ConstantBuffer").is_some(),
            _ => false,
        }
    }

    /// Reports, in a sentence that starts with `context`, if `place` cannot be written.
    pub(super) fn require_mutable(&mut self, place: &'a Expr<'a>, code: u32, context: &str) {
        if let Some(reason) = self.immutability(place) {
            self.error(code, place.span, format!("{context} {reason}"));
        }
    }

    /// `&` gives a pointer that can write, unless it leads on from one that cannot.
    pub(super) fn require_addressable(&mut self, place: &'a Expr<'a>) {
        let is_pointer = |part: &Expr<'a>| matches!(part.ty.kind(), TypeKind::Pointer { .. });
        let mut is_pointed_to = false;
        crate::validate::root_place(place).for_each_operand(|operand| is_pointed_to |= is_pointer(operand));
        if place.is_place() && !is_pointed_to && !self.is_library(self.context.scope) {
            self.require_mutable(place, 30079, "a pointer could change this, but");
        }
    }

    pub(crate) fn assign(&mut self, target: &'a Expr<'a>, value: &'a Expr<'a>, span: Span) -> &'a Expr<'a> {
        self.require_mutable(target, 30011, "this is an assignment, but");
        let value = self.coerce(value, target.ty);
        self.node(ExprKind::Assign { target, value }, target.ty, span)
    }
}
