//! Ray-tracing stages as OptiX programs.
//!
//! A payload travels as a pointer in the first two payload registers, and hit attributes as the 32-bit words of their
//! struct. An entry point's uniform parameters are its record in the shader binding table.

use slangpad_ir::primitive::{Need, RayOp};
use slangpad_ir::{Direction, EntryPoint, Primitive, Stage, TypeId, Value};
use slangpad_layout::{Memory, Rules, is_uniform};

use super::Cpp;
use crate::writer::{Dialect, Expr, Writer, list};

/// How many words of attributes OptiX carries.
const MOST_ATTRIBUTES: u32 = 8;

impl Cpp {
    pub(super) fn optix_program(&mut self, w: &mut Writer, entry_point: &EntryPoint) {
        self.need(w, Need::Header("optix.h"));
        let (names, function, stage) = (w.begin_function(entry_point.function), w.function(), entry_point.stage);
        let varying = function.parameters.iter().zip(&names);
        let varying: Vec<_> = varying.filter(|(parameter, _)| !is_uniform(&w.module.types, stage, parameter)).collect();
        let name = &entry_point.name;
        let head = match stage {
            Stage::Callable => {
                let references =
                    varying.iter().map(|(parameter, name)| format!("{}& {name}", self.ty(w, parameter.ty)));
                format!("__device__ void __direct_callable__{name}({})", list(references))
            }
            Stage::RayGeneration => format!("__global__ void __raygen__{name}()"),
            _ => format!("__global__ void __{}__{name}()", stage.name()),
        };
        w.open(&format!("extern \"C\" {head}"));

        let uniforms = self.uniforms(w, entry_point, &names);
        if !uniforms.is_empty() {
            let record = w.names.local("Record");
            let fields: String = uniforms.iter().map(|(ty, name)| format!("{ty} {name}; ")).collect();
            w.line(format!("struct {record} {{ {fields}}};"));
            for (ty, name) in uniforms {
                w.line(format!("{ty} {name} = (({record}*)optixGetSbtDataPointer())->{name};"));
            }
        }
        for (parameter, name) in varying.into_iter().filter(|_| stage != Stage::Callable) {
            w.span = parameter.span;
            let ty = self.ty(w, parameter.ty);
            let is_payload = parameter.direction != Direction::In || stage == Stage::Miss;
            let declaration = if is_payload {
                format!("{ty}& {name} = *({ty}*)((unsigned long long)optixGetPayload_0() << 32 | optixGetPayload_1());")
            } else {
                let (words, count) = self.attribute_words(w, parameter.ty);
                let values = list((0..count).map(|word| format!("optixGetAttribute_{word}()")));
                format!("{ty} {name} = __builtin_bit_cast({ty}, ({words}{{{{{values}}}}}));")
            };
            w.line(declaration);
        }
        self.finish_function(w);
    }

    /// `None` where the table's own spelling serves.
    pub(super) fn ray_operation(
        &mut self,
        w: &mut Writer,
        primitive: Primitive,
        op: RayOp,
        arguments: &[Value],
    ) -> Option<Expr> {
        let key = w.key(arguments, TypeId::VOID);
        if w.spelling(self, primitive, key).is_some() {
            return None;
        }
        let (&last, leading) = arguments.split_last()?;
        let ty = w.function().ty(last);
        let (mut arguments, last) = (w.operands(self, leading), w.operand(self, last));
        let (wish, result, parameters, body) = match op {
            RayOp::Trace | RayOp::TraceMotion => {
                arguments.extend((op == RayOp::Trace).then(|| Expr::atom("0.0f")));
                arguments.push(last.address());
                let parameters = "OptixTraversableHandle scene, unsigned flags, unsigned mask, unsigned offset, \
                                  unsigned stride, unsigned miss, float3 origin, float tMin, float3 direction, \
                                  float tMax, float time, void* payload";
                let body = "unsigned high = (unsigned long long)payload >> 32, low = (unsigned long long)payload;\n\
                            optixTrace(scene, origin, direction, tMin, tMax, time, mask, flags, offset, stride, miss, high, low);";
                ("trace_ray", "void", parameters.into(), body.into())
            }
            RayOp::ReportHit => {
                arguments.push(last);
                let (words, count) = self.attribute_words(w, ty);
                let values: String = (0..count).map(|word| format!(", packed.words[{word}]")).collect();
                let body = format!(
                    "auto packed = __builtin_bit_cast({words}, attributes);\nreturn optixReportIntersection(t, kind{values});"
                );
                ("report_hit", "bool", format!("float t, unsigned kind, {} attributes", self.ty(w, ty)), body)
            }
            RayOp::Call | RayOp::Terminate | RayOp::HitObjectPayload | RayOp::HitObjectAttributes => return None,
        };
        let (name, _) = self.own_name(w, wish);
        self.helper(w, format!("{result} {name}({parameters})"), &mut |_, _| String::clone(&body));
        Some(Expr::call(&name, &arguments))
    }

    /// A struct of as many words as a `ty` has, and their number.
    fn attribute_words(&mut self, w: &mut Writer, ty: TypeId) -> (String, u32) {
        let size = Memory::new(Rules::Cuda).size(&w.module.types, ty);
        if !size.is_multiple_of(4) || size / 4 > MOST_ATTRIBUTES {
            w.unsupported(format_args!("hit attributes that are not up to {MOST_ATTRIBUTES} whole 32-bit words"));
        }
        let name = self.define(w, "Attributes", "template <int N> struct NAME { unsigned words[N]; };");
        (format!("{name}<{}>", size / 4), (size / 4).min(MOST_ATTRIBUTES))
    }
}
