//! Which types a variable may have, and when it must or must not have an initialiser.

use super::modifiers::LOCAL;
use super::visit_expressions;
use crate::decl::{DeclId, DeclKind};
use crate::tree::{ExprKind, Local};
use crate::{Checker, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{self, ModifierKind};

fn is_unsized(ty: Ty) -> bool {
    matches!(ty.kind(), TypeKind::Array(_, None))
}

fn without_arrays(mut ty: Ty) -> Ty {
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
        if !has_initialiser && is_unsized(local.ty) {
            self.error(30071, local.span, format!("`{}` needs a length, or an initialiser to count", local.name));
        }
    }

    fn validate_variable_type(&mut self, ty: Ty<'a>, span: Span) {
        let has_no_size =
            |checker: &Self, ty: Ty<'a>| is_unsized(ty) || checker.builtin_kind(ty) == Some("parameter_block");
        match ty.kind() {
            TypeKind::Array(element, _) if element.is_void() => self.error(30009, span, "an array cannot hold `void`"),
            TypeKind::Array(element, _) if element.as_scalar().is_none() => match self.find_held(element, &has_no_size)
            {
                Some(part) => self.error(
                    30028,
                    span,
                    format!("an array's element cannot hold a `{}`, which has no size", self.type_name(part)),
                ),
                None => self.validate_variable_type(element, span),
            },
            TypeKind::Optional(value) => {
                if let Some(resource) = self.find_held(value, &Self::is_resource) {
                    let message = format!("an optional cannot hold a resource such as `{}`", self.type_name(resource));
                    self.report(
                        Diagnostic::error(30902, span, message)
                            .help("use `Conditional<T, bool>` or a `DescriptorHandle<T>`"),
                    );
                }
            }
            TypeKind::Named(buffer)
                if self.builtin_kind(ty).is_some_and(|kind| kind.ends_with("structured_buffer")) =>
            {
                if let Some(part) =
                    buffer.args.first().and_then(|&element| self.find_held(element, &|_, ty| is_unsized(ty)))
                {
                    self.error(
                        30031,
                        span,
                        format!("a buffer's element cannot hold a `{}`, which has no size", self.type_name(part)),
                    );
                }
            }
            _ => {}
        }
    }

    fn validate_field(&mut self, id: DeclId, ty: Ty<'a>) {
        let decl = *self.decl(id);
        if is_unsized(ty) && !self.is_resource(without_arrays(ty)) && self.decl(decl.parent).facts.counterpart.is_none()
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

    fn validate_register(&mut self, id: DeclId, ty: Ty<'a>) {
        let Some(register) = self.decl(id).modifier(ModifierKind::Semantic, "register") else { return };
        let Some(ast::ExprKind::Name(name)) = register.args.first().map(|arg| arg.kind) else { return };
        if let Some(ast::ExprKind::Name(space)) = register.args.get(1).map(|arg| arg.kind) {
            match space.as_str().strip_prefix("space") {
                None => {
                    return self.error(
                        39009,
                        register.span,
                        "a register is followed by its space, as in `register(t0, space1)`",
                    );
                }
                Some("") => return self.error(39010, register.span, "the space needs a number, as in `space1`"),
                Some(_) => {}
            }
        }
        let resource = without_arrays(ty);
        let class = match self.builtin_kind(resource) {
            Some("constant_buffer") => "b",
            Some("sampler" | "comparison_sampler") => "s",
            Some("structured_buffer" | "byte_buffer") => "t",
            Some("texture") => match resource
                .as_named()
                .and_then(|texture| Some((texture.args.get(5)?.as_int()?, texture.args.get(7)?.as_int()?)))
            {
                Some((0, 0)) => "t",
                Some((_, 0)) => "u",
                _ => return,
            },
            Some(kind)
                if kind.starts_with("rw_")
                    || kind.starts_with("rov_")
                    || kind == "append_buffer"
                    || kind == "consume_buffer" =>
            {
                "u"
            }
            _ => return,
        };
        let digits = name.as_str().trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        if !name.as_str().to_ascii_lowercase().starts_with(class) {
            let message = format!(
                "a `{}` takes a `{class}` register, as in `register({class}{digits})`",
                self.type_name(resource)
            );
            self.error(31222, register.span, message);
        } else if digits.is_empty() {
            self.error(39008, register.span, format!("the register needs a number, as in `register({class}0)`"));
        }
    }
}
