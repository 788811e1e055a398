//! Where the built-in attributes may stand, and which values their arguments may have.

use super::modifiers::{
    ACCESSOR, CALLABLES, ENUM, FIELD, FUNCTION, IF, INTERFACE, LOOP, PARAMETER, PROPERTY, Places, STRUCT, SWITCH,
    VARIABLES, is_image_format, lists,
};
use crate::decl::{Attribute, AttributeArgument, DeclId, DeclKind};
use crate::{Checker, TypeKind};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::{ExprKind, ModifierKind};

/// Attributes that may not stand everywhere, with where they may and the words for that.
const TARGETS: [(&str, Places, &str); 13] = [
    (
        "numthreads NumThreads shader Shader WaveSize maxvertexcount earlydepthstencil CudaKernel CUDAKernel domain \
         partitioning outputtopology outputcontrolpoints patchconstantfunc instance TorchEntryPoint",
        FUNCTION,
        "a function",
    ),
    (
        "Differentiable ForwardDifferentiable BackwardDifferentiable mutating constref ForceInline noinline NoDiscard NoDiffThis \
         PreferRecompute PreferCheckpoint OverloadRank CudaDeviceExport DllExport vk_spirv_instruction ForwardDerivative \
         BackwardDerivative PrimalSubstitute",
        CALLABLES | PROPERTY,
        "a function",
    ),
    ("nonmutating", ACCESSOR, "a setter"),
    ("unroll ForceUnroll MaxIters loop fastopt allow_uav_condition", LOOP, "a loop"),
    ("branch", IF | SWITCH, "an `if` or a `switch`"),
    ("flatten", IF, "an `if`"),
    ("forcecase call", SWITCH, "a `switch`"),
    (
        "format vk_image_format vk_location vk_constant_id vk_push_constant push_constant vk_index \
         vk_input_attachment_index vk_shader_record",
        VARIABLES,
        "a variable",
    ),
    ("vk_offset", FIELD, "a field"),
    ("anyValueSize Specialize COM", INTERFACE, "an interface"),
    ("Flags UnscopedEnum", ENUM, "an enum"),
    ("raypayload __AttributeUsage", STRUCT, "a struct"),
    ("open sealed __NonCopyableType", STRUCT | INTERFACE | ENUM, "a type"),
];

const MAX_ANY_VALUE_SIZE: i64 = 0x7FFF;

fn is_guid(text: &str) -> bool {
    let digits = text.replace('-', "");
    digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl<'a> Checker<'a> {
    pub(super) fn validate_attributes(&mut self, id: DeclId) {
        for attribute in self.attributes(id).iter().filter(|attribute| attribute.kind == ModifierKind::Attribute) {
            if self.validate_attribute(attribute, self.place_of(id)) {
                self.validate_attribute_subject(attribute, id);
            }
        }
    }

    /// Checks the place and the arguments, and says whether it may stand there.
    pub(crate) fn validate_attribute(&mut self, attribute: &Attribute<'a>, place: Places) -> bool {
        let name = attribute.name.as_str();
        let misplaced = TARGETS.iter().find(|&&(names, places, _)| places & place == 0 && lists(names, name));
        if let Some((.., target)) = misplaced.filter(|_| attribute.definition.is_none()) {
            self.error(31002, attribute.span, format!("`[{name}]` belongs on {target}"));
            return false;
        }
        self.validate_user_attribute(attribute, place);
        self.validate_attribute_values(attribute);
        true
    }

    /// Reports a use of something that `[RemovedSince]` has taken out of the language version of the using file.
    pub(crate) fn check_not_removed(&mut self, id: DeclId, span: Span) {
        if !self.decl(id).has_attribute("RemovedSince") {
            return;
        }
        let removal = self.attributes(id).iter().find(|attribute| attribute.name.as_str() == "RemovedSince");
        if let Some(&[AttributeArgument::Int(version), AttributeArgument::String(reason)]) =
            removal.map(|removal| removal.args)
            && version
                .as_int()
                .is_some_and(|version| (-1..=self.decl(self.context.scope).version.into()).contains(&version))
        {
            self.error(31207, span, format!("`{}` has been removed: {reason}", self.decl(id).name));
        }
    }

    fn validate_user_attribute(&mut self, attribute: &Attribute<'a>, place: Places) {
        let usages = attribute.definition.map_or(&[][..], |definition| self.attributes(definition));
        let targets = usages.iter().filter(|usage| usage.name.as_str() == "__AttributeUsage").filter_map(|usage| {
            match usage.args {
                [AttributeArgument::Int(target)] => {
                    [STRUCT | ENUM | INTERFACE, VARIABLES, CALLABLES, PARAMETER].get(target.as_int()? as usize)
                }
                _ => None,
            }
        });
        if targets.copied().reduce(|any, next| any | next).is_some_and(|places| places & place == 0) {
            self.error(
                31002,
                attribute.span,
                format!("the `[__AttributeUsage]` of `[{}]` does not allow it here", attribute.name),
            );
        }
    }

    fn validate_attribute_values(&mut self, attribute: &Attribute<'a>) {
        let name = attribute.name.as_str();
        for &argument in attribute.args {
            let (number, text) = match argument {
                AttributeArgument::Int(value) => (value.as_int(), None),
                AttributeArgument::String(text) => (None, Some(text)),
                _ => continue,
            };
            let (code, message) = match (name, number, text) {
                ("numthreads" | "NumThreads", Some(size @ ..=0), _) => {
                    (31102, format!("a group cannot be {size} threads across"))
                }
                ("WaveSize", Some(lanes), _) if ![4, 8, 16, 32, 64, 128].contains(&lanes) => {
                    (31103, format!("a wave has 4, 8, 16, 32, 64 or 128 lanes, not {lanes}"))
                }
                ("anyValueSize", Some(bytes), _) if bytes > MAX_ANY_VALUE_SIZE => {
                    (31121, format!("an interface value holds at most {MAX_ANY_VALUE_SIZE} bytes"))
                }
                ("RemovedSince", Some(version), _) if !(-1..=9999).contains(&version) => {
                    (31209, format!("{version} is not a language version"))
                }
                ("format" | "vk_image_format", _, Some(format)) if !is_image_format(format) => {
                    (31101, format!("`{format}` is not a texel format; those are spelled like `rgba8` and `r32f`"))
                }
                ("COM", _, Some(guid)) if !is_guid(guid) => {
                    (31123, format!("`{guid}` is not a GUID of 32 hexadecimal digits"))
                }
                _ => continue,
            };
            self.error(code, attribute.span, message);
        }
    }

    fn validate_attribute_subject(&mut self, attribute: &Attribute<'a>, id: DeclId) {
        let decl = *self.decl(id);
        let is_requirement =
            self.ancestors(id).skip(1).take(2).any(|outer| self.decl(outer).kind == DeclKind::Interface);
        let returns_void =
            |checker: &mut Self| decl.kind == DeclKind::Function && checker.signature(id).result.is_void();
        let (code, span, message) = match attribute.name.as_str() {
            "TreatAsDifferentiable"
                if is_requirement && decl.kind == DeclKind::Function && !self.has_definition(id) =>
            {
                (
                    30313,
                    attribute.span,
                    "a requirement has no body to treat as differentiable; mark it `[Differentiable]`",
                )
            }
            "MaybeDifferentiable" if !is_requirement => {
                (30314, attribute.span, "only an interface's requirement can be `[MaybeDifferentiable]`")
            }
            "ForwardDerivativeOf" | "BackwardDerivativeOf" | "PrimalSubstituteOf" if is_requirement => {
                (31152, attribute.span, "an interface's requirement cannot be another function's derivative")
            }
            "DerivativeMember" if decl.kind != DeclKind::Field => {
                (31132, attribute.span, "`[DerivativeMember]` belongs on a field")
            }
            "NoDiscard" if returns_void(self) => {
                (30069, decl.span, "a function that returns `void` has no result to keep")
            }
            "CudaKernel" | "CUDAKernel" if !returns_void(self) => {
                (31213, decl.span, "a CUDA kernel must return `void`")
            }
            "vk_push_constant" | "push_constant" if decl.has_keyword("static") => {
                (31219, decl.span, "a push constant is set by the host, so it cannot be `static`")
            }
            "CudaKernel" | "CUDAKernel" if self.takes_derivatives(id) => {
                (31214, attribute.span, "the parameters of a differentiable kernel must be `no_diff`")
            }
            "vk_constant_id" | "vk_specialization_constant" | "SpecializationConstant"
                if decl.kind == DeclKind::Variable =>
            {
                let ty = self.variable_type(id);
                if !matches!(ty.kind(), TypeKind::Scalar(_) | TypeKind::Error) && self.enum_decl(ty).is_none() {
                    (31218, attribute.span, "a specialisation constant must be a scalar or an enum")
                } else if decl.has_keyword("static") {
                    (31219, decl.span, "a specialisation constant is set by the host, so it cannot be `static`")
                } else {
                    return;
                }
            }
            "DerivativeGroupQuad" | "DerivativeGroupLinear" => return self.validate_derivative_group(attribute, id),
            "COM" => return self.validate_com_interface(id),
            "raypayload" => return self.validate_ray_payload(id),
            _ => return,
        };
        self.error(code, span, message);
    }

    fn validate_derivative_group(&mut self, attribute: &Attribute<'a>, id: DeclId) {
        let group = self.attributes(id).iter().find(|other| other.name.as_str().eq_ignore_ascii_case("numthreads"));
        let Some(group) = group.map(|group| group.args) else { return };
        // A size that is not known yet is taken to fit.
        let size = |axis: usize| match group.get(axis) {
            Some(AttributeArgument::Int(size)) => size.as_int().unwrap_or(4) % 4,
            _ => 1,
        };
        let (code, message) = match attribute.name.as_str() {
            "DerivativeGroupLinear" if (size(0) * size(1) * size(2)) % 4 != 0 => {
                (31211, "linear derivatives need a multiple of 4 threads in the group")
            }
            "DerivativeGroupLinear" => return,
            _ if self.decl(id).has_attribute("DerivativeGroupLinear") => {
                (31212, "derivatives are taken over quads or over lines, not both")
            }
            _ if size(0) % 2 != 0 || size(1) % 2 != 0 => {
                (31210, "derivatives over quads need a group of even width and height")
            }
            _ => return,
        };
        self.error(code, attribute.span, message);
    }

    fn validate_com_interface(&mut self, id: DeclId) {
        for &member in self.members(id) {
            if self.decl(member).kind == DeclKind::AssociatedType {
                self.error(31122, self.decl(member).span, "a COM interface cannot have an associated type");
            }
        }
    }

    fn validate_ray_payload(&mut self, id: DeclId) {
        for &field in self.members(id) {
            let field = *self.decl(field);
            let accesses = ["read", "write"].map(|access| field.modifier(ModifierKind::Semantic, access));
            let has_access = accesses.iter().any(Option::is_some);
            for stage in accesses.iter().flatten().flat_map(|access| access.args) {
                if !matches!(stage.kind, ExprKind::Name(name) if lists("caller anyhit closesthit miss", name.as_str()))
                {
                    self.error(40001, stage.span, "a payload is used by `caller`, `anyhit`, `closesthit` or `miss`");
                }
            }
            if field.kind == DeclKind::Field && !has_access {
                let diagnostic =
                    Diagnostic::error(40000, field.span, format!("`{}` does not say which stages use it", field.name));
                self.report(diagnostic.help("follow it with `: read(caller) : write(closesthit, miss)` or the like"));
            }
        }
    }
}
