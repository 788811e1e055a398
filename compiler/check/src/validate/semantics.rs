//! The system values: in which stages each can be read or written, and which types it may have.

use super::modifiers::lists;
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::{Diagnostic, Span};

/// The types that a system value may have.
#[derive(Clone, Copy)]
enum Shape {
    Any,
    Bool,
    /// From one to this many components.
    Integers(i64),
    /// From the first to the second number of components.
    Floats(i64, i64),
    /// A float, or a vector or an array of them.
    FloatList,
}

const GEOMETRY_STAGES: &str = "vertex geometry hull domain mesh";
const GROUP_STAGES: &str = "compute mesh amplification";
const NON_RAY_STAGES: &str = "vertex fragment geometry hull domain compute mesh amplification";
const ALL_STAGES: &str = "vertex fragment geometry hull domain compute mesh amplification raygeneration intersection anyhit closesthit miss callable";

/// Names without `SV_`, the stages that read them, the stages that write them, and their shape.
const SYSTEM_VALUES: [(&str, &str, &str, Shape); 29] = [
    ("position", "fragment geometry hull domain", GEOMETRY_STAGES, Shape::Floats(2, 4)),
    ("clipdistance culldistance", "fragment geometry hull domain", GEOMETRY_STAGES, Shape::FloatList),
    ("coverage", "fragment", "fragment", Shape::Integers(1)),
    ("innercoverage sampleindex fraginvocationcount", "fragment", "", Shape::Integers(1)),
    ("depth depthgreaterequal depthlessequal", "", "fragment", Shape::Floats(1, 1)),
    ("stencilref", "", "fragment", Shape::Integers(1)),
    ("dispatchthreadid groupid groupthreadid", GROUP_STAGES, "", Shape::Integers(3)),
    ("groupindex", GROUP_STAGES, "", Shape::Integers(1)),
    ("domainlocation", "domain", "", Shape::Floats(2, 3)),
    ("gsinstanceid", "geometry", "", Shape::Integers(1)),
    ("tessfactor insidetessfactor", "domain", "hull", Shape::FloatList),
    ("instanceid", "vertex fragment", "vertex", Shape::Integers(1)),
    ("isfrontface", "fragment", "geometry", Shape::Bool),
    ("outputcontrolpointid", "hull", "", Shape::Integers(1)),
    ("pointsize", "geometry", "vertex geometry mesh", Shape::Floats(1, 1)),
    ("pointcoord vulkansampleposition", "fragment", "", Shape::Floats(2, 2)),
    (
        "primitiveid",
        "fragment geometry hull domain intersection anyhit closesthit",
        "geometry mesh",
        Shape::Integers(1),
    ),
    ("drawindex", "vertex mesh amplification", "", Shape::Integers(1)),
    ("deviceindex wavelanecount wavelaneindex", NON_RAY_STAGES, "", Shape::Integers(1)),
    ("waveindex", "compute", "", Shape::Integers(1)),
    ("rendertargetarrayindex viewportarrayindex", "fragment", GEOMETRY_STAGES, Shape::Integers(1)),
    (
        "vertexid startvertexlocation startinstancelocation vulkanvertexid vulkaninstanceid",
        "vertex",
        "",
        Shape::Integers(1),
    ),
    ("viewid", "vertex fragment geometry hull domain mesh", "", Shape::Integers(1)),
    ("barycentrics", "fragment", "", Shape::Floats(3, 3)),
    ("cullprimitive", "", "mesh", Shape::Bool),
    ("shadingrate", "fragment", "vertex geometry mesh", Shape::Integers(1)),
    ("fragsize", "fragment", "", Shape::Integers(2)),
    ("target", ALL_STAGES, ALL_STAGES, Shape::Any),
    ("raypayload intersectionattributes", ALL_STAGES, ALL_STAGES, Shape::Any),
];

/// The name of a system value in lower case, without `SV_` and without its index.
pub(super) fn system_value(semantic: &str) -> Option<String> {
    Some(
        semantic
            .to_ascii_lowercase()
            .strip_prefix("sv_")?
            .trim_end_matches(|digit: char| digit.is_ascii_digit())
            .to_owned(),
    )
}

impl Shape {
    fn admits(self, ty: Ty) -> bool {
        let (element, count) = match (ty.kind(), self) {
            (TypeKind::Array(element, _), Shape::FloatList) => (element, Some(1)),
            (TypeKind::Vector(element, count), _) => (element, count.as_int()),
            _ => (ty, Some(1)),
        };
        match (self, element.as_scalar(), count) {
            (Shape::Any, ..) | (_, _, None) => true,
            (_, None, _) => ty.is_error() || ty.is_generic(),
            (Shape::Bool, Some(scalar), Some(count)) => scalar == Scalar::Bool && count == 1,
            (Shape::Integers(most), Some(scalar), Some(count)) => scalar.is_integer() && count <= most,
            (Shape::Floats(least, most), Some(scalar), Some(count)) => {
                scalar.is_float() && (least..=most).contains(&count)
            }
            (Shape::FloatList, Some(scalar), _) => scalar.is_float(),
        }
    }

    fn example(self) -> String {
        let (scalar, count) = match self {
            Shape::Bool => ("bool", 1),
            Shape::Integers(count) => ("uint", count),
            Shape::Floats(_, count) => ("float", count),
            Shape::Any | Shape::FloatList => ("float", 1),
        };
        if count == 1 { scalar.to_owned() } else { format!("{scalar}{count}") }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn validate_semantic(&mut self, semantic: &str, ty: Ty<'a>, stage: &str, is_output: bool, span: Span) {
        let Some(name) = system_value(semantic) else { return };
        let Some(&(_, readers, writers, shape)) = SYSTEM_VALUES.iter().find(|row| lists(row.0, &name)) else {
            return self.error(49999, span, format!("`{semantic}` is not a system value; only those start with `SV_`"));
        };
        let (stages, verb) = if is_output { (writers, "write") } else { (readers, "read") };
        let ty = self.as_library_type(ty, "Conditional").and_then(|args| args.first().copied()).unwrap_or(ty);
        if !lists(stages, stage) {
            let help = if stages.is_empty() {
                format!("no stage can {verb} it")
            } else {
                format!("these stages can: {}", stages.replace(' ', ", "))
            };
            self.report(
                Diagnostic::error(30702, span, format!("a {stage} shader cannot {verb} `{semantic}`")).help(help),
            );
        } else if !shape.admits(ty) {
            let message =
                format!("`{semantic}` cannot be a `{}`; declare it as `{}`", self.type_name(ty), shape.example());
            self.error(if name == "dispatchthreadid" { 38024 } else { 30701 }, span, message);
        }
    }
}
