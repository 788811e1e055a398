//! Which types a variable may have, and when it must or must not have an initialiser.

use super::modifiers::LOCAL;
use super::visit_expressions;
use crate::decl::{DeclId, DeclKind, DeclRef};
use crate::tree::{ExprKind, Local};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};

fn is_unsized(ty: Ty) -> bool {
    matches!(ty.kind(), TypeKind::Array(_, None))
}

pub(super) fn without_arrays(mut ty: Ty) -> Ty {
    while let TypeKind::Array(element, _) = ty.kind() {
        ty = element;
    }
    ty
}

impl<'a> Checker<'a> {
    pub(super) fn validate_variable(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        if !matches!(decl.kind, DeclKind::Variable | DeclKind::Field | DeclKind::Parameter) {
            return;
        }
        let ty = self.variable_type(id);
        // An array parameter takes its lengths from the argument.
        if decl.kind != DeclKind::Parameter
            || !is_unsized(ty) && !matches!(ty.kind(), TypeKind::Array(element, _) if is_unsized(element))
        {
            self.validate_variable_type(ty, decl.span);
        }
        self.validate_register(id, ty);
        self.validate_pack_offset(id);
        self.validate_size(id, ty);
        match decl.kind {
            DeclKind::Field => self.validate_field(id, ty),
            DeclKind::Variable
                if self.is_shader_parameter(id)
                    && ty.as_named().is_some_and(|named| {
                        self.is_plain_struct(named.id) && self.decl(named.id).has_keyword("class")
                    }) =>
            {
                self.error(
                    39031,
                    ty.as_named().map_or(decl.span, |named| self.decl(named.id).span),
                    "a shader parameter cannot be a class; use a `struct`",
                );
            }
            DeclKind::Variable if decl.facts.counterpart.is_none() => self.validate_storage(id, ty),
            _ => {}
        }
    }

    pub(super) fn validate_local(&mut self, local: &Local<'a>, has_initialiser: bool) {
        self.validate_modifier_list(local.modifiers, LOCAL);
        self.validate_variable_type(local.ty, local.span);
        if !has_initialiser && local.ty.is_pack() {
            self.report_stored_pack(local.ty, local.span);
        }
        if !has_initialiser && self.ends_unsized(local.ty) {
            self.error(30071, local.span, format!("`{}` needs a length, or an initialiser to count", local.name));
        }
    }

    fn report_stored_pack(&mut self, pack: Ty<'a>, span: Span) {
        let diagnostic =
            Diagnostic::error(30106, span, format!("a variable cannot hold the pack `{}`", self.type_name(pack)));
        self.report(diagnostic.help("hold it in a `Tuple`"));
    }

    /// Whether it is an array with no length, or a struct that has one.
    fn ends_unsized(&mut self, ty: Ty<'a>) -> bool {
        self.find_held(ty, &|_, part| is_unsized(part)).is_some()
    }

    /// The first field of `ty` that is an array of plain data with no length.
    fn unsized_data_field(&mut self, ty: Ty<'a>) -> Option<DeclId> {
        let owner = ty.as_named().filter(|owner| self.is_plain_struct(owner.id))?;
        self.fields(owner).iter().copied().find(|&id| {
            let ty = self.type_of(DeclRef { id, ..owner });
            is_unsized(ty) && self.find_held(ty, &Self::is_resource).is_none()
        })
    }

    /// Checks that a variable takes a size that can be known where it is kept.
    fn validate_size(&mut self, id: DeclId, ty: Ty<'a>) {
        let decl = *self.decl(id);
        let name = decl.name;
        if ty.is_void() {
            self.error(30009, decl.span, format!("`{name}` cannot be `void`"));
        } else if decl.kind == DeclKind::Field && ty.is_pack() {
            self.report_stored_pack(ty, decl.span);
        } else if decl.kind == DeclKind::Parameter && self.unsized_data_field(ty).is_some() {
            self.error(30072, decl.span, format!("`{name}` has no size, so it cannot be passed; pass a pointer"));
        } else if decl.kind == DeclKind::Variable
            && ["static", "groupshared"].iter().any(|it| decl.has_keyword(it))
            && !decl.has_keyword("extern")
            && self.ends_unsized(ty)
        {
            self.error(30071, decl.span, format!("`{name}` needs a length, or an initialiser to count"));
        } else if let Some(field) = self
            .pointee_of_wrapper(ty)
            .filter(|_| matches!(self.builtin_kind(ty), Some("constant_buffer" | "parameter_block")))
            .and_then(|contents| self.unsized_data_field(contents))
        {
            let field = self.decl(field);
            let diagnostic = Diagnostic::error(
                31215,
                field.span,
                format!("`{}` needs a length to be in a constant buffer", field.name),
            );
            self.report(diagnostic.note(decl.span, "the buffer is declared here"));
        }
    }

    pub(super) fn validate_variable_type(&mut self, ty: Ty<'a>, span: Span) {
        match ty.kind() {
            TypeKind::Array(element, _) if element.is_void() => self.error(30009, span, "an array cannot hold `void`"),
            TypeKind::Array(element, _) if element.as_scalar().is_none() => {
                match self.find_held(element, &Self::has_no_size) {
                    Some(part) => self.error(
                        30028,
                        span,
                        format!("an array's element cannot hold a `{}`, which has no size", self.type_name(part)),
                    ),
                    None => self.validate_variable_type(element, span),
                }
            }
            TypeKind::Optional(value) => {
                if let Some(resource) = self.find_held(value, &Self::is_resource) {
                    let message = format!("an optional cannot hold a resource such as `{}`", self.type_name(resource));
                    self.report(
                        Diagnostic::error(30902, span, message)
                            .help("use `Conditional<T, bool>` or a `DescriptorHandle<T>`"),
                    );
                }
            }
            _ => {}
        }
    }

    pub(super) fn validate_buffer_element(&mut self, id: DeclId) {
        if !matches!(self.decl(id).kind, DeclKind::Variable | DeclKind::Field | DeclKind::Parameter) {
            return;
        }
        let ty = without_arrays(self.variable_type(id));
        if self.builtin_kind(ty).is_some_and(|kind| kind.ends_with("structured_buffer"))
            && let Some(part) =
                ty.as_named().and_then(|buffer| self.find_held(*buffer.args.first()?, &Self::has_no_size))
        {
            let message = format!("a buffer's element cannot hold a `{}`, which has no size", self.type_name(part));
            self.error(30031, self.decl(id).span, message);
        }
    }

    fn has_no_size(&self, ty: Ty<'a>) -> bool {
        is_unsized(ty) || self.builtin_kind(ty) == Some("parameter_block")
    }

    fn validate_field(&mut self, id: DeclId, ty: Ty<'a>) {
        let decl = *self.decl(id);
        if (is_unsized(ty) && !self.is_resource(without_arrays(ty)) || self.unsized_data_field(ty).is_some())
            && self.decl(decl.parent).facts.counterpart.is_none()
        {
            let last = self.members(decl.parent).iter().rfind(|&&member| self.decl(member).kind == DeclKind::Field);
            if last != Some(&id) {
                self.error(30070, decl.span, format!("`{}` has no length, so it must be the last field", decl.name));
            }
        }
        let Some(width) = self.bit_width(id) else { return };
        match ty.as_scalar().filter(|scalar| scalar.is_integer()) {
            None if !ty.is_error() => {
                self.error(31301, decl.span, format!("a bit field is an integer, not a `{}`", self.type_name(ty)))
            }
            Some(scalar) if width > scalar.bits() => {
                self.error(31300, decl.span, format!("`{}` has only {} bits", scalar.name(), scalar.bits()))
            }
            _ => {}
        }
    }

    /// Checks a variable that outlives any one call.
    fn validate_storage(&mut self, id: DeclId, ty: Ty<'a>) {
        let decl = *self.decl(id);
        let (name, parent) = (decl.name, self.decl(decl.parent).kind);
        let is_global = matches!(parent, DeclKind::Module | DeclKind::Namespace);
        let is_constant = decl.has_keyword("static") && decl.has_keyword("const");
        let has_initialiser = decl.initializer_syntax().is_some();
        let (code, message) = if parent == DeclKind::Interface && !is_constant {
            (30303, format!("`{name}` must be `static const` to be a requirement"))
        } else if parent == DeclKind::Interface && ty.as_scalar().is_some_and(|scalar| scalar.is_float()) {
            (30306, format!("the requirement `{name}` must be an integer, a `bool` or an enum"))
        } else if has_initialiser && parent == DeclKind::Interface {
            (30623, format!("`{name}` is a requirement, so the types that conform give its value"))
        } else if has_initialiser && decl.has_keyword("groupshared") {
            (
                30623,
                format!("`{name}` is shared by the group, so it cannot have an initialiser; assign it from one thread"),
            )
        } else if has_initialiser && is_global && self.looks_like_parameter(id, ty) {
            (31224, format!("`{name}` is a shader parameter, which the host sets; write `static const` for a constant"))
        } else if is_constant && !has_initialiser && parent != DeclKind::Interface && !decl.has_keyword("extern") {
            (31225, format!("the constant `{name}` needs a value"))
        } else if is_global && is_constant {
            return self.validate_constant_initialiser(id);
        } else if is_global && decl.has_keyword("static") && self.find_held(ty, &Self::is_resource).is_some() {
            (30076, format!("`{name}` holds a resource, so it cannot be `static`"))
        } else {
            return;
        };
        self.error(code, decl.span, message);
    }

    /// Whether HLSL would leave a global for the host to set, and so drop its initialiser. GLSL would not.
    fn looks_like_parameter(&self, id: DeclId, ty: Ty<'a>) -> bool {
        let decl = self.decl(id);
        let is_glsl = self.modules.options.allow_glsl || self.module(decl.module).is_glsl;
        let is_marked = ["uniform", "const", "constexpr"].iter().any(|keyword| decl.has_keyword(keyword));
        let has_own_value = decl.has_keyword("static") || decl.has_keyword("extern") || decl.has_keyword("export");
        is_marked && !is_glsl && !has_own_value && !self.is_specialization_constant(id) && !ty.is_error()
    }

    fn validate_constant_initialiser(&mut self, id: DeclId) {
        let mut culprit = None;
        visit_expressions(self.statements_of(id), &mut |expr| {
            let varies = match expr.kind {
                ExprKind::Global(global) => {
                    let is_constant = self.decl(global.id).has_keyword("const") && !self.is_shader_parameter(global.id);
                    !is_constant && !self.is_specialization_constant(global.id) && !self.is_library(global.id)
                }
                ExprKind::Call { callee, .. } => self.reads_parameters(callee.id),
                _ => false,
            };
            culprit = culprit.or(varies.then_some(expr.span));
        });
        if let Some(culprit) = culprit {
            let decl = self.decl(id);
            let diagnostic = Diagnostic::error(
                31226,
                decl.span,
                format!("the value of `{}` is not known when compiling", decl.name),
            );
            self.report(
                diagnostic
                    .note(culprit, "this is known only when the program runs")
                    .help("drop `const` to compute it then"),
            );
        }
    }

    /// Whether a function of the program itself reads a shader parameter.
    fn reads_parameters(&mut self, id: DeclId) -> bool {
        let mut reads = false;
        if !self.is_library(id) {
            visit_expressions(self.statements_of(id), &mut |expr| {
                reads |= matches!(expr.kind, ExprKind::Global(global) if self.is_shader_parameter(global.id) && !self.is_specialization_constant(global.id));
            });
        }
        reads
    }
}
