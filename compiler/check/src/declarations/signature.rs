//! The headings of declarations: types, signatures, bases and constraints.

use crate::decl::{AccessorKind, Constraint, DeclId, DeclKind, DeclRef, Direction, Lazy, Parameter, Signature};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_capability::PAYLOAD_QUALIFIERS;
use slangpad_syntax::ast::{self, ModifierKind};

/// Whether a keyword stands before a type.
fn type_has_keyword(ty: &ast::Expr<'_>, keyword: &str) -> bool {
    match ty.kind {
        ast::ExprKind::Modified { modifiers, inner } => {
            modifiers.iter().any(|modifier| modifier.name.as_str() == keyword) || type_has_keyword(inner, keyword)
        }
        ast::ExprKind::Index { base, .. } | ast::ExprKind::Expand(base) => type_has_keyword(base, keyword),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// The type of a variable, field, parameter, property or generic value; the target of an alias or an extension.
    pub fn variable_type(&mut self, id: DeclId) -> Ty<'a> {
        self.lazily(id, |facts| &mut facts.ty, |checker| checker.find_variable_type(id)).unwrap_or_else(|| {
            let decl = *self.decl(id);
            match decl.kind {
                DeclKind::Extension => self.error_type(),
                kind => self.fail_type(
                    if kind == DeclKind::TypeAlias { 40002 } else { 39999 },
                    decl.span,
                    format!("`{}` is defined in terms of itself", decl.name),
                ),
            }
        })
    }

    pub(crate) fn type_of(&mut self, reference: DeclRef<'a>) -> Ty<'a> {
        let ty = self.variable_type(reference.id);
        self.substitute(ty, reference.args)
    }

    fn find_variable_type(&mut self, id: DeclId) -> Ty<'a> {
        use ast::DeclKind::*;
        let decl = *self.decl(id);
        if let Some(param) = decl.facts.generic_param {
            self.context.header = Some(decl.parent);
            return param.value_type.map_or(self.scalar(Scalar::Int), |ty| self.resolve_type(ty));
        }
        match decl.syntax.map(|syntax| syntax.kind) {
            Some(Variable { ty, init }) => {
                let declared = ty.map(|ty| self.resolve_declared_type(ty, decl.modifiers));
                match (declared, init) {
                    (Some(declared), None) => declared,
                    (Some(declared), _) if !matches!(declared.kind(), TypeKind::Array(_, None)) => declared,
                    (_, Some(init)) => {
                        let (ty, body) = self.check_initializer(id, declared, init);
                        self.decl_mut(id).facts.body = Lazy::Known(Some(body));
                        ty
                    }
                    (None, None) => {
                        self.fail_type(30620, decl.span, format!("`{}` needs a type or a value", decl.name))
                    }
                }
            }
            Some(Property { ty, .. } | TypeAlias { ty } | Struct { alias: Some(ty), .. }) => {
                self.resolve_declared_type(ty, decl.modifiers)
            }
            Some(Extension { target, .. }) => {
                self.context.header = Some(id);
                let target = self.resolve_type(target);
                if matches!(target.kind(), TypeKind::Interface(_)) {
                    self.add_this_param(id);
                }
                target
            }
            Some(Block { keyword, instance, .. }) => self.block_type(id, keyword.as_str(), instance),
            _ if decl.kind == DeclKind::EnumCase => self.self_type(decl.parent),
            _ => self.error_type(),
        }
    }

    fn block_type(&mut self, variable: DeclId, keyword: &str, instance: Option<&'a ast::Decl<'a>>) -> Ty<'a> {
        let decl = *self.decl(variable);
        let contents = self.self_type(decl.facts.counterpart.unwrap_or(variable));
        let layouts = [("std140", "Std140DataLayout"), ("std430", "Std430DataLayout"), ("scalar", "ScalarDataLayout")];
        let layout = layouts.into_iter().find(|(name, _)| decl.modifier(ModifierKind::Layout, name).is_some());
        let args: Vec<_> = [contents].into_iter().chain(layout.map(|(_, name)| self.library_type(name, &[]))).collect();
        let block = match keyword {
            "cbuffer" | "uniform" => self.library_type("ConstantBuffer", &args),
            "tbuffer" => self.library_type("TextureBuffer", &args[..1]),
            "buffer" => self.library_type("GLSLShaderStorageBuffer", &args),
            _ => contents,
        };
        match instance.map(|instance| instance.kind) {
            Some(ast::DeclKind::Variable { ty: Some(ty), .. }) if matches!(ty.kind, ast::ExprKind::Index { .. }) => {
                let written = self.resolve_type(ty);
                self.replace(written, contents, block)
            }
            _ => block,
        }
    }

    /// The type that `This` means inside a type or extension.
    pub(crate) fn self_type(&mut self, id: DeclId) -> Ty<'a> {
        let target = (self.decl(id).kind == DeclKind::Extension).then(|| self.variable_type(id));
        match (self.decl(id), target) {
            (decl, _) if decl.has_this_param => decl.params[decl.params.len() - 1],
            (_, Some(target)) => target,
            _ => self.intern(TypeKind::Named(self.identity(id))),
        }
    }

    pub(crate) fn is_no_diff(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        let ty = match decl.syntax.map(|syntax| syntax.kind) {
            Some(ast::DeclKind::Variable { ty, .. }) => ty,
            Some(ast::DeclKind::Function(function)) => function.result,
            Some(ast::DeclKind::Subscript { result: ty, .. } | ast::DeclKind::Property { ty, .. }) => Some(ty),
            _ => None,
        };
        decl.has_keyword("no_diff") || ty.is_some_and(|ty| type_has_keyword(ty, "no_diff"))
    }

    pub fn signature(&mut self, id: DeclId) -> &'a Signature<'a> {
        let find = |checker: &mut Self| {
            let signature = checker.find_signature(id);
            checker.arena.alloc(signature)
        };
        self.lazily(id, |facts| &mut facts.signature, find).unwrap_or_else(|| {
            let decl = *self.decl(id);
            let result =
                self.fail_type(39999, decl.span, format!("the signature of `{}` depends on itself", decl.name));
            self.arena.alloc(Signature { this: None, params: &[], result, result_no_diff: false, throws: None })
        })
    }

    fn find_signature(&mut self, id: DeclId) -> Signature<'a> {
        let decl = *self.decl(id);
        if decl.kind == DeclKind::Accessor {
            return self.accessor_signature(id);
        }
        let (params, result, throws) = match (decl.function_syntax(), decl.syntax.map(|syntax| syntax.kind)) {
            (Some(function), _) => (function.params, function.result, function.throws),
            (_, Some(ast::DeclKind::Subscript { params, result, .. })) => (params, Some(result), None),
            (_, Some(ast::DeclKind::AttributeSyntax { params })) => (params, None, None),
            _ => (&[][..], None, None),
        };
        let result = match result {
            Some(result) => self.resolve_declared_type(result, decl.modifiers),
            None if decl.kind == DeclKind::Constructor && self.decl(decl.parent).kind.is_aggregate() => {
                self.self_type(decl.parent)
            }
            None => self.void(),
        };
        Signature {
            this: self.this_parameter(id, id, Direction::In),
            params: self.parameters(params, id),
            result,
            result_no_diff: self.is_no_diff(id),
            throws: throws.map(|ty| self.resolve_type(ty)),
        }
    }

    /// How `function` takes the value that `member` belongs to, if it does.
    fn this_parameter(&mut self, function: DeclId, member: DeclId, default: Direction) -> Option<(Ty<'a>, Direction)> {
        let (function, member) = (*self.decl(function), *self.decl(member));
        if !self.decl(member.parent).kind.is_aggregate()
            || member.has_keyword("static")
            || member.kind == DeclKind::Constructor
        {
            return None;
        }
        let marks = [
            ("mutating", Direction::InOut),
            ("nonmutating", Direction::In),
            ("__ref", Direction::Ref),
            ("constref", Direction::ConstRef),
            ("__constref", Direction::ConstRef),
        ];
        let direction = marks.into_iter().find(|(name, _)| function.has_attribute(name)).map_or(default, |mark| mark.1);
        Some((self.self_type(member.parent), direction))
    }

    pub(crate) fn parameters(&mut self, params: &'a [ast::Decl<'a>], owner: DeclId) -> &'a [Parameter<'a>] {
        let mut all = Vec::with_capacity(params.len());
        for syntax in params {
            let decl = self.declare(DeclKind::Parameter, syntax, owner);
            let ast::DeclKind::Variable { ty: written, init } = syntax.kind else { continue };
            let mut ty = match written {
                // A lone word in an attribute's declaration is a parameter that takes any syntax.
                _ if self.decl(owner).kind == DeclKind::Attribute && syntax.name.name.as_str().is_empty() => {
                    self.error_type()
                }
                Some(written) => self.resolve_declared_type(written, syntax.modifiers),
                None => self.fail_type(30620, syntax.span, "this parameter needs a type"),
            };
            let has = |keyword| {
                self.decl(decl).has_keyword(keyword) || written.is_some_and(|ty| type_has_keyword(ty, keyword))
            };
            let direction = match (has("in"), has("out")) {
                _ if has("__ref") || has("ref") => Direction::Ref,
                _ if has("__constref") => Direction::ConstRef,
                _ if has("inout") => Direction::InOut,
                (true, true) => Direction::InOut,
                (false, true) => Direction::Out,
                _ => Direction::In,
            };
            let outputs =
                [("vertices", "OutputVertices"), ("indices", "OutputIndices"), ("primitives", "OutputPrimitives")];
            if let (Some((_, name)), TypeKind::Array(element, Some(length))) =
                (outputs.into_iter().find(|row| has(row.0)), ty.kind())
            {
                ty = self.library_type(name, &[element, length]);
            }
            if ty.is_void() && params.len() == 1 && syntax.name.name.as_str().is_empty() {
                break;
            }
            self.decl_mut(decl).facts.ty = Lazy::Known(ty);
            all.push(Parameter { decl, ty, direction, no_diff: self.is_no_diff(decl), has_default: init.is_some() });
        }
        self.arena.slice(&all)
    }

    fn accessor_signature(&mut self, id: DeclId) -> Signature<'a> {
        let decl = *self.decl(id);
        let (indices, value) = match self.decl(decl.parent).kind {
            DeclKind::Subscript => {
                let subscript = self.signature(decl.parent);
                (subscript.params, subscript.result)
            }
            _ => (&[][..], self.variable_type(decl.parent)),
        };
        let result_no_diff = self.is_no_diff(decl.parent);
        let (mut params, mut result, mut direction) = (indices.to_vec(), value, Direction::In);
        match self.accessor_kind(id) {
            AccessorKind::Get => {}
            // The library's references lead out of a handle, and not into it.
            AccessorKind::Ref if self.is_library(id) => {}
            AccessorKind::Ref => direction = Direction::Ref,
            AccessorKind::Set => {
                let written = decl.function_syntax().and_then(|function| function.params.first());
                let name = match written.map(|param| (param.name.name, param.kind)) {
                    // `set(value)` is read as a parameter with a type and no name.
                    Some((
                        name,
                        ast::DeclKind::Variable {
                            ty: Some(&ast::Expr { kind: ast::ExprKind::Name(word), .. }), ..
                        },
                    )) if name.as_str().is_empty() => word,
                    written => written.map_or(self.name("newValue"), |(name, _)| name),
                };
                let param = self.synthesise(DeclKind::Parameter, name, id, decl.span);
                self.decl_mut(param).facts.ty = Lazy::Known(value);
                params.push(Parameter {
                    decl: param,
                    ty: value,
                    direction: Direction::In,
                    no_diff: result_no_diff,
                    has_default: false,
                });
                (result, direction) = (self.void(), Direction::InOut);
            }
        }
        let this = self.this_parameter(id, decl.parent, direction);
        Signature { this, params: self.arena.slice(&params), result, result_no_diff, throws: None }
    }

    pub(crate) fn accessor_kind(&self, id: DeclId) -> AccessorKind {
        match self.decl(id).name.as_str() {
            "set" => AccessorKind::Set,
            "ref" => AccessorKind::Ref,
            _ => AccessorKind::Get,
        }
    }

    /// One accessor of a property or subscript.
    pub fn accessor(&mut self, storage: DeclRef<'a>, kind: AccessorKind) -> Option<DeclRef<'a>> {
        let id = self.members(storage.id).iter().copied().find(|&id| self.accessor_kind(id) == kind)?;
        Some(DeclRef { id, ..storage })
    }

    pub(crate) fn bases_syntax(&self, id: DeclId) -> &'a [ast::Expr<'a>] {
        use ast::DeclKind::*;
        match self.decl(id).syntax.map(|syntax| syntax.kind) {
            Some(Struct { bases, .. } | Interface { bases, .. } | Enum { bases, .. } | Extension { bases, .. }) => {
                bases
            }
            Some(AssociatedType { bases } | GlobalTypeParam { bases }) => bases,
            _ => &[],
        }
    }

    /// What follows the colon of a type or extension.
    pub(crate) fn bases(&mut self, id: DeclId) -> &'a [Ty<'a>] {
        let find = |checker: &mut Self| {
            checker.context.header = Some(id);
            let mut bases = Vec::new();
            for base in checker.bases_syntax(id) {
                bases.push(checker.resolve_type(base));
                checker.decl_mut(id).facts.bases = Lazy::Busy(Some(checker.list(&bases)));
            }
            if checker.decl(id).kind == DeclKind::Enum {
                bases.extend(["__EnumType", "IComparable"].map(|name| checker.library_type(name, &[])));
            }
            checker.list(&bases)
        };
        self.lazily(id, |facts| &mut facts.bases, find).unwrap_or(&[])
    }

    pub(crate) fn constraints(&mut self, id: DeclId) -> &'a [Constraint<'a>] {
        let decl = self.decl(id);
        let written = decl.syntax.map_or(&[][..], |syntax| syntax.constraints);
        if written.is_empty() && decl.kind != DeclKind::AssociatedType {
            return &[];
        }
        let find = |checker: &mut Self| {
            let mut known = Vec::new();
            if checker.decl(id).kind == DeclKind::AssociatedType {
                let subject = checker.intern(TypeKind::Associated(checker.identity(id)));
                known.extend(checker.bases(id).iter().map(|&bound| Constraint::Conforms {
                    subject,
                    bound,
                    optional: false,
                }));
            }
            checker.context.header = Some(id);
            for constraint in written {
                // A later clause may name an associated type that an earlier one brings.
                checker.decl_mut(id).facts.constraints = Lazy::Busy(Some(checker.arena.slice(&known)));
                known.push(checker.resolve_constraint(constraint));
            }
            checker.arena.slice(&known)
        };
        self.lazily(id, |facts| &mut facts.constraints, find).unwrap_or(&[])
    }

    fn resolve_constraint(&mut self, constraint: &'a ast::Constraint<'a>) -> Constraint<'a> {
        let optional = constraint.is_optional;
        match constraint.kind {
            ast::ConstraintKind::Conforms { subject, bound } => {
                Constraint::Conforms { subject: self.resolve_type(subject), bound: self.resolve_type(bound), optional }
            }
            ast::ConstraintKind::Equal { left, right } => {
                self.types.has_equalities = true;
                Constraint::Equal { left: self.generic_argument(left), right: self.generic_argument(right), optional }
            }
            ast::ConstraintKind::Converts { to, from, implicit } => {
                Constraint::Converts { to: self.resolve_type(to), from: self.resolve_type(from), implicit }
            }
            ast::ConstraintKind::NonEmpty(pack) => Constraint::NonEmpty(self.generic_argument(pack)),
        }
    }

    pub(crate) fn generic_default(&mut self, param: Ty<'a>) -> Option<Ty<'a>> {
        let TypeKind::Param { decl, .. } = param.kind() else { return None };
        let default = self.decl(decl).facts.generic_param?.default?;
        self.lazily(
            decl,
            |facts| &mut facts.constant,
            |checker| {
                checker.context.header = Some(checker.decl(decl).parent);
                Some(checker.generic_argument(default))
            },
        )?
    }

    /// Whether a variable is one that the host, or the stage before, gives a value.
    pub fn is_shader_parameter(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        let has = |keywords: &[&str]| keywords.iter().any(|keyword| decl.has_keyword(keyword));
        if decl.kind != DeclKind::Variable
            || !matches!(self.decl(decl.parent).kind, DeclKind::Module | DeclKind::Namespace)
        {
            return false;
        }
        if decl.facts.counterpart.is_some() || self.is_specialization_constant(id) {
            return true;
        }
        if has(&["static", "groupshared", "__global"]) || has(&PAYLOAD_QUALIFIERS) {
            return false;
        }
        match self.module(decl.module).is_glsl {
            true => {
                has(&["uniform", "in", "out", "buffer"])
                    || matches!(decl.facts.ty, Lazy::Known(ty) if self.is_resource(ty))
            }
            false => {
                has(&["uniform"])
                    || !(has(&["const", "let"]) && (decl.initializer_syntax().is_some() || has(&["extern"])))
            }
        }
    }

    pub(crate) fn is_specialization_constant(&self, id: DeclId) -> bool {
        let names = ["vk_constant_id", "constant_id", "vk_specialization_constant", "SpecializationConstant"];
        self.decl(id).modifiers.iter().any(|modifier| names.contains(&modifier.name.as_str()))
    }
}
