//! Carries a declaration's semantics, registers, attributes and modifiers over to the IR.

use slangpad_check::{self as check, DeclKind, DeclRef, Ty, TypeKind};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::{Attribute, AttributeArgument, Decorations, PackOffset, Register, Semantic};
use slangpad_syntax::ast::{self, ExprKind, ModifierKind};

use crate::Lowerer;
use crate::instances::Instance;

/// Keywords whose meaning the IR holds in some other way, or that mean nothing after checking.
const SPENT_KEYWORDS: [&str; 12] =
    ["static", "const", "let", "var", "in", "out", "inout", "public", "private", "internal", "inline", "override"];

/// The text of an argument that is a bare word or a string.
pub(crate) fn word<'a>(expr: &ast::Expr<'a>) -> Option<&'a str> {
    match expr.kind {
        ExprKind::Name(name) => Some(name.as_str()),
        ExprKind::String(text) => Some(text),
        _ => None,
    }
}

/// The `unorm` or `snorm` of `RWTexture2D<unorm float4>`, which is no part of the checked type.
fn texel_range<'a>(ty: &ast::Expr<'a>) -> Option<&'a str> {
    match ty.kind {
        ExprKind::Index { base, .. } => texel_range(base),
        ExprKind::Generic { args: [ast::Expr { kind: ExprKind::Modified { modifiers, .. }, .. }, ..], .. } => {
            modifiers.iter().map(|modifier| modifier.name.as_str()).find(|name| matches!(*name, "unorm" | "snorm"))
        }
        _ => None,
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub fn decorations(&mut self, of: DeclRef<'a>) -> Decorations {
        let mut decorations = Decorations::default();
        let check::Decl { modifiers, syntax, .. } = *self.checker.decl(of.id);
        if let Some(ast::Decl { kind: ast::DeclKind::Variable { ty: Some(ty), .. }, .. }) = syntax {
            decorations.attributes.extend(texel_range(ty).map(|range| Attribute::new(range, Vec::new())));
        }
        if modifiers.is_empty() {
            return decorations;
        }
        for modifier in modifiers {
            let name = modifier.name.as_str();
            match modifier.kind {
                ModifierKind::Semantic if name == "register" => decorations.registers.push(register(modifier.args)),
                ModifierKind::Semantic if name == "packoffset" => {
                    decorations.pack_offset = modifier.args.first().and_then(pack_offset);
                }
                ModifierKind::Semantic if modifier.args.is_empty() => {
                    decorations.semantic = Some(Semantic::parse(name, modifier.span));
                }
                ModifierKind::Keyword | ModifierKind::Semantic if !SPENT_KEYWORDS.contains(&name) => {
                    let words =
                        modifier.args.iter().filter_map(word).map(|word| AttributeArgument::String(word.into()));
                    decorations
                        .attributes
                        .push(Attribute { span: modifier.span, ..Attribute::new(name, words.collect()) });
                }
                _ => {}
            }
        }
        for attribute in self.checker.attributes(of.id) {
            if matches!(attribute.kind, ModifierKind::Attribute | ModifierKind::Layout) {
                let arguments = attribute.args.iter().map(|&argument| self.argument(of, argument)).collect();
                let user_defined = attribute.definition.is_some();
                let name = attribute.name.as_str().into();
                decorations.attributes.push(Attribute { name, arguments, user_defined, span: attribute.span });
            }
        }
        crate::synonyms::normalize(&mut decorations.attributes);
        let offset = decorations.attributes.iter().find(|attribute| &*attribute.name == "vk_offset");
        if let (Some([AttributeArgument::Int(bytes)]), Dialect::Glsl | Dialect::Spirv) =
            (offset.map(|offset| &offset.arguments[..]), self.options.dialect)
        {
            decorations.pack_offset =
                Some(PackOffset { register: (bytes / 16) as _, component: (bytes % 16 / 4) as _ });
        }
        decorations
    }

    fn argument(&mut self, of: DeclRef<'a>, argument: check::AttributeArgument<'a>) -> AttributeArgument {
        match argument {
            check::AttributeArgument::Int(value) => {
                let value = self.checker.instantiate(value, of.args);
                self.integer_argument(value)
            }
            check::AttributeArgument::Float(value) => AttributeArgument::Float(value),
            check::AttributeArgument::String(text) => AttributeArgument::String(text.into()),
            check::AttributeArgument::Type(ty) => {
                let ty = self.checker.instantiate(ty, of.args);
                AttributeArgument::String(self.checker.type_name(ty))
            }
            check::AttributeArgument::Syntax(expr) => match expr.kind {
                ExprKind::Integer(value, _) => AttributeArgument::Int(value as i64),
                _ => AttributeArgument::String(word(expr).unwrap_or_default().into()),
            },
        }
    }

    /// A specialisation constant is given by its name.
    fn integer_argument(&mut self, value: Ty<'a>) -> AttributeArgument {
        match value.kind() {
            TypeKind::Constant(constant) if self.checker.is_shader_parameter(constant.id) => {
                AttributeArgument::String(self.checker.decl(constant.id).name.to_string())
            }
            _ => AttributeArgument::Int(self.integer(value).unwrap_or(1)),
        }
    }

    /// Replaces the name in a hull shader's `[patchconstantfunc("name")]` by the function.
    pub fn link_patch_function(&mut self, entry: DeclRef<'a>, context: usize, decorations: &mut Decorations) {
        let module = self.checker.decl(entry.id).module;
        for attribute in decorations.attributes.iter_mut().filter(|attribute| attribute.name == "patchconstantfunc") {
            let declarations = self.checker.module_declarations(module);
            let found = declarations.into_iter().find(|&id| {
                let decl = self.checker.decl(id);
                decl.kind == DeclKind::Function && Some(decl.name.as_str()) == attribute.string(0)
            });
            self.site = attribute.span;
            let Some(id) = found else {
                self.error(31002, format!("there is no function `{}`", attribute.string(0).unwrap_or_default()));
                continue;
            };
            let function = self.instance(Instance { context, ..Instance::new(DeclRef { id, args: &[] }) });
            attribute.arguments = vec![AttributeArgument::Function(function)];
        }
    }
}

fn register(args: &[ast::Expr]) -> Register {
    let mut register = Register { class: None, index: 0, space: None };
    for word in args.iter().filter_map(word) {
        let Semantic { name, index, .. } = Semantic::parse(word, Default::default());
        match name.as_bytes() {
            b"space" => register.space = Some(index),
            [class] => (register.class, register.index) = (Some(class.to_ascii_lowercase().into()), index),
            _ => {}
        }
    }
    register
}

fn pack_offset(expr: &ast::Expr) -> Option<PackOffset> {
    let (base, component) = match expr.kind {
        ExprKind::Member { base, name } => (base, "xyzw".find(name.name.as_str().get(..1)?)?),
        _ => (expr, 0),
    };
    Some(PackOffset { register: Semantic::parse(word(base)?, expr.span).index, component: component as u32 })
}
