//! The instruction for each row of the primitive table that is not told apart by its kind.

use spv::{BuiltIn, Capability, GlslStd450Op as Std, GroupOperation, Op};

/// Where a recipe has four choices, they are for floats, signed integers, unsigned integers and `bool`.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    /// An instruction of `GLSL.std.450` on the row's operands.
    Extended([Std; 4]),
    /// A core instruction on the row's operands.
    Core([Op; 4], Capability),
    Derivative(Op, Capability),
    /// An instruction across the subgroup, on the row's operands.
    Group(Op, Capability),
    /// A reduction or a scan.
    Fold([Op; 4], GroupOperation),
    /// Counts the lanes where the operand holds.
    Count(GroupOperation),
    /// In this direction: horizontal, vertical or diagonal.
    QuadSwap(u32),
    /// Reads a built-in variable.
    Variable(BuiltIn),
    /// An instruction on a ray query. Some ask about the committed hit, or else the candidate.
    Query(Op, Option<bool>),
    /// An instruction on a hit object, which may also hand over a payload or attributes.
    HitObject(Op),
    /// It ends the invocation.
    Terminator(Op),
    Own(Own),
}

/// The rows that take several instructions, or operands that the row lacks.
#[derive(Clone, Copy)]
pub(super) enum Own {
    ActiveMask,
    AsDouble,
    Clock,
    CombineSampler,
    HalfToFloat,
    FloatToHalf,
    HitVertex,
    Interlock(Op),
    Interpolate(Std),
    InterpolateSnapped,
    MaskedBallot,
    MaskedShuffle,
    Match,
    Multiply,
    NonOpaque,
    Reorder,
    Saturate,
    Sign,
    /// The stream is no operand of the instruction.
    Stream(Op),
    Subpass,
    VertexPositions(bool),
}

const fn extended(op: Std) -> Recipe {
    Recipe::Extended([op; 4])
}

const fn core(op: Op) -> Recipe {
    Recipe::Core([op; 4], Capability::Shader)
}

pub(super) fn recipe(name: &str) -> Option<Recipe> {
    maths(name).or_else(|| bits(name)).or_else(|| wave(name)).or_else(|| graphics(name)).or_else(|| ray(name))
}

fn maths(name: &str) -> Option<Recipe> {
    Some(extended(match name {
        "abs" => return Some(Recipe::Extended([Std::FAbs, Std::SAbs, Std::SAbs, Std::SAbs])),
        // The `N` forms pass over a NaN, as CUDA and Direct3D do.
        "min" => return Some(Recipe::Extended([Std::NMin, Std::SMin, Std::UMin, Std::UMin])),
        "max" => return Some(Recipe::Extended([Std::NMax, Std::SMax, Std::UMax, Std::UMax])),
        "clamp" => return Some(Recipe::Extended([Std::NClamp, Std::SClamp, Std::UClamp, Std::UClamp])),
        "saturate" => return Some(Recipe::Own(Own::Saturate)),
        "sign" => return Some(Recipe::Own(Own::Sign)),
        "mul" => return Some(Recipe::Own(Own::Multiply)),
        "isnan" => return Some(core(Op::IsNan)),
        "isinf" => return Some(core(Op::IsInf)),
        "all" => return Some(core(Op::All)),
        "any" => return Some(core(Op::Any)),
        "dot" => return Some(core(Op::Dot)),
        "transpose" => return Some(core(Op::Transpose)),
        "sin" => Std::Sin,
        "cos" => Std::Cos,
        "tan" => Std::Tan,
        "asin" => Std::Asin,
        "acos" => Std::Acos,
        "atan" => Std::Atan,
        "sinh" => Std::Sinh,
        "cosh" => Std::Cosh,
        "tanh" => Std::Tanh,
        "asinh" => Std::Asinh,
        "acosh" => Std::Acosh,
        "atanh" => Std::Atanh,
        "atan2" => Std::Atan2,
        "exp" => Std::Exp,
        "exp2" => Std::Exp2,
        "log" => Std::Log,
        "log2" => Std::Log2,
        "pow" => Std::Pow,
        "sqrt" => Std::Sqrt,
        "rsqrt" => Std::InverseSqrt,
        "floor" => Std::Floor,
        "ceil" => Std::Ceil,
        "trunc" => Std::Trunc,
        "round" => Std::Round,
        "rint" => Std::RoundEven,
        "frac" => Std::Fract,
        "fma" | "mad" => Std::Fma,
        "step" => Std::Step,
        "lerp" => Std::FMix,
        "smoothstep" => Std::SmoothStep,
        "degrees" => Std::Degrees,
        "radians" => Std::Radians,
        "cross" => Std::Cross,
        "length" => Std::Length,
        "distance" => Std::Distance,
        "normalize" => Std::Normalize,
        "reflect" => Std::Reflect,
        "refract" => Std::Refract,
        "faceforward" => Std::FaceForward,
        "determinant" => Std::Determinant,
        "inverse" => Std::MatrixInverse,
        _ => return None,
    }))
}

fn bits(name: &str) -> Option<Recipe> {
    Some(match name {
        "countbits" => core(Op::BitCount),
        "firstbithigh" => Recipe::Extended([Std::FindUMsb, Std::FindSMsb, Std::FindUMsb, Std::FindUMsb]),
        "firstbitlow" => extended(Std::FindILsb),
        "reversebits" => core(Op::BitReverse),
        "bitfield_extract" => {
            Recipe::Core([Op::Nop, Op::BitFieldSExtract, Op::BitFieldUExtract, Op::Nop], Capability::Shader)
        }
        "bitfield_insert" => core(Op::BitFieldInsert),
        "f16tof32" => Recipe::Own(Own::HalfToFloat),
        "f32tof16" => Recipe::Own(Own::FloatToHalf),
        "asdouble" => Recipe::Own(Own::AsDouble),
        "pack_half2x16" => extended(Std::PackHalf2x16),
        "pack_unorm2x16" => extended(Std::PackUnorm2x16),
        "pack_snorm2x16" => extended(Std::PackSnorm2x16),
        "pack_unorm4x8" => extended(Std::PackUnorm4x8),
        "pack_snorm4x8" => extended(Std::PackSnorm4x8),
        "unpack_half2x16" => extended(Std::UnpackHalf2x16),
        "unpack_unorm2x16" => extended(Std::UnpackUnorm2x16),
        "unpack_snorm2x16" => extended(Std::UnpackSnorm2x16),
        "unpack_unorm4x8" => extended(Std::UnpackUnorm4x8),
        "unpack_snorm4x8" => extended(Std::UnpackSnorm4x8),
        _ => return None,
    })
}

fn wave(name: &str) -> Option<Recipe> {
    use Op::*;
    let fold = |operator, operation| {
        let choices = match operator {
            "sum" => [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop],
            "product" => [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop],
            "min" => [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformLogicalAnd],
            "max" => [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformLogicalOr],
            "and" => [Nop, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd],
            "or" => [Nop, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr],
            "xor" => [Nop, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor],
            "count_bits" => return Some(Recipe::Count(operation)),
            _ => return None,
        };
        Some(Recipe::Fold(choices, operation))
    };
    Some(match name {
        "clock" => Recipe::Own(Own::Clock),
        "group_count" => Recipe::Variable(BuiltIn::NumWorkgroups),
        "wave_lane_index" => Recipe::Variable(BuiltIn::SubgroupLocalInvocationId),
        "wave_lane_count" => Recipe::Variable(BuiltIn::SubgroupSize),
        "wave_index" => Recipe::Variable(BuiltIn::SubgroupId),
        "wave_active_mask" => Recipe::Own(Own::ActiveMask),
        "wave_mask_ballot" => Recipe::Own(Own::MaskedBallot),
        "wave_mask_shuffle" => Recipe::Own(Own::MaskedShuffle),
        "wave_match" => Recipe::Own(Own::Match),
        "wave_read_lane" => Recipe::Group(GroupNonUniformShuffle, spv::Capability::GroupNonUniformShuffle),
        "wave_read_first" => Recipe::Group(GroupNonUniformBroadcastFirst, spv::Capability::GroupNonUniformBallot),
        "wave_is_first" => Recipe::Group(GroupNonUniformElect, spv::Capability::GroupNonUniform),
        "wave_all" => Recipe::Group(GroupNonUniformAll, spv::Capability::GroupNonUniformVote),
        "wave_any" => Recipe::Group(GroupNonUniformAny, spv::Capability::GroupNonUniformVote),
        "wave_ballot" => Recipe::Group(GroupNonUniformBallot, spv::Capability::GroupNonUniformBallot),
        "quad_swap_x" => Recipe::QuadSwap(0),
        "quad_swap_y" => Recipe::QuadSwap(1),
        "quad_swap_diagonal" => Recipe::QuadSwap(2),
        _ => match name.strip_prefix("wave_prefix_") {
            Some(operator) => fold(operator, GroupOperation::ExclusiveScan)?,
            None => fold(name.strip_prefix("wave_")?, GroupOperation::Reduce)?,
        },
    })
}

fn graphics(name: &str) -> Option<Recipe> {
    let controlled = |op| Recipe::Derivative(op, Capability::DerivativeControl);
    Some(match name {
        "ddx" => Recipe::Derivative(Op::DPdx, Capability::Shader),
        "ddy" => Recipe::Derivative(Op::DPdy, Capability::Shader),
        "fwidth" => Recipe::Derivative(Op::Fwidth, Capability::Shader),
        "ddx_coarse" => controlled(Op::DPdxCoarse),
        "ddy_coarse" => controlled(Op::DPdyCoarse),
        "fwidth_coarse" => controlled(Op::FwidthCoarse),
        "ddx_fine" => controlled(Op::DPdxFine),
        "ddy_fine" => controlled(Op::DPdyFine),
        "fwidth_fine" => controlled(Op::FwidthFine),
        "is_helper_lane" => Recipe::Core([Op::IsHelperInvocationEXT; 4], Capability::DemoteToHelperInvocation),
        "begin_interlock" => Recipe::Own(Own::Interlock(Op::BeginInvocationInterlockEXT)),
        "end_interlock" => Recipe::Own(Own::Interlock(Op::EndInvocationInterlockEXT)),
        "combine_sampler" => Recipe::Own(Own::CombineSampler),
        "subpass_load" | "subpass_load_sample" => Recipe::Own(Own::Subpass),
        "interpolate_at_centroid" => Recipe::Own(Own::Interpolate(Std::InterpolateAtCentroid)),
        "interpolate_at_sample" => Recipe::Own(Own::Interpolate(Std::InterpolateAtSample)),
        "interpolate_at_offset" => Recipe::Own(Own::Interpolate(Std::InterpolateAtOffset)),
        "interpolate_snapped" => Recipe::Own(Own::InterpolateSnapped),
        "stream_append" => Recipe::Own(Own::Stream(Op::EmitVertex)),
        "stream_restart" => Recipe::Own(Own::Stream(Op::EndPrimitive)),
        "set_mesh_output_counts" => core(Op::SetMeshOutputsEXT),
        _ => return None,
    })
}

fn ray(name: &str) -> Option<Recipe> {
    if let Some(method) = name.strip_prefix("RayQuery.") {
        return query(method);
    }
    if let Some(method) = name.strip_prefix("HitObject.") {
        return hit_object(method).map(Recipe::HitObject);
    }
    Some(Recipe::Variable(match name {
        "ignore_hit" => return Some(Recipe::Terminator(Op::IgnoreIntersectionKHR)),
        "accept_hit_and_end_search" => return Some(Recipe::Terminator(Op::TerminateRayKHR)),
        "report_hit" | "report_intersection" => return Some(core(Op::ReportIntersectionKHR)),
        "acceleration_structure_at" => return Some(core(Op::ConvertUToAccelerationStructureKHR)),
        "reorder_thread" => return Some(Recipe::Own(Own::Reorder)),
        "hit_vertex_position" => return Some(Recipe::Own(Own::HitVertex)),
        "DispatchRaysIndex" => BuiltIn::LaunchIdKHR,
        "DispatchRaysDimensions" => BuiltIn::LaunchSizeKHR,
        "WorldRayOrigin" => BuiltIn::WorldRayOriginKHR,
        "WorldRayDirection" => BuiltIn::WorldRayDirectionKHR,
        "ObjectRayOrigin" => BuiltIn::ObjectRayOriginKHR,
        "ObjectRayDirection" => BuiltIn::ObjectRayDirectionKHR,
        "RayTMin" => BuiltIn::RayTminKHR,
        "RayTCurrent" => BuiltIn::RayTmaxKHR,
        "RayFlags" => BuiltIn::IncomingRayFlagsKHR,
        "InstanceIndex" => BuiltIn::InstanceId,
        "InstanceID" => BuiltIn::InstanceCustomIndexKHR,
        "PrimitiveIndex" => BuiltIn::PrimitiveId,
        "GeometryIndex" => BuiltIn::RayGeometryIndexKHR,
        "HitKind" => BuiltIn::HitKindKHR,
        "ObjectToWorld3x4" | "ObjectToWorld4x3" => BuiltIn::ObjectToWorldKHR,
        "WorldToObject3x4" | "WorldToObject4x3" => BuiltIn::WorldToObjectKHR,
        "ray_current_time" => BuiltIn::CurrentRayTimeNV,
        "hit_cluster" => BuiltIn::ClusterIDNV,
        _ => return None,
    }))
}

fn query(method: &str) -> Option<Recipe> {
    use Op::*;
    let candidate = method.strip_prefix("Candidate").map(|property| (property, Some(false)));
    let committed = method.strip_prefix("Committed").map(|property| (property, Some(true)));
    let (property, hit) = candidate.or(committed).unwrap_or((method, None));
    let op = match property {
        "TraceRayInline" => RayQueryInitializeKHR,
        "Proceed" => RayQueryProceedKHR,
        "Abort" => RayQueryTerminateKHR,
        "CommitNonOpaqueTriangleHit" => RayQueryConfirmIntersectionKHR,
        "CommitProceduralPrimitiveHit" => RayQueryGenerateIntersectionKHR,
        "RayFlags" => RayQueryGetRayFlagsKHR,
        "RayTMin" => RayQueryGetRayTMinKHR,
        "WorldRayOrigin" => RayQueryGetWorldRayOriginKHR,
        "WorldRayDirection" => RayQueryGetWorldRayDirectionKHR,
        "Type" | "Status" => RayQueryGetIntersectionTypeKHR,
        "TriangleRayT" | "RayT" => RayQueryGetIntersectionTKHR,
        "InstanceIndex" => RayQueryGetIntersectionInstanceIdKHR,
        "InstanceID" => RayQueryGetIntersectionInstanceCustomIndexKHR,
        "InstanceContributionToHitGroupIndex" => RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        "GeometryIndex" => RayQueryGetIntersectionGeometryIndexKHR,
        "PrimitiveIndex" => RayQueryGetIntersectionPrimitiveIndexKHR,
        "ObjectRayOrigin" => RayQueryGetIntersectionObjectRayOriginKHR,
        "ObjectRayDirection" => RayQueryGetIntersectionObjectRayDirectionKHR,
        "TriangleBarycentrics" => RayQueryGetIntersectionBarycentricsKHR,
        "TriangleFrontFace" => RayQueryGetIntersectionFrontFaceKHR,
        "ObjectToWorld3x4" | "ObjectToWorld4x3" => RayQueryGetIntersectionObjectToWorldKHR,
        "WorldToObject3x4" | "WorldToObject4x3" => RayQueryGetIntersectionWorldToObjectKHR,
        "ClusterID" => RayQueryGetIntersectionClusterIdNV,
        "ProceduralPrimitiveNonOpaque" => return Some(Recipe::Own(Own::NonOpaque)),
        "VertexPositions" => return Some(Recipe::Own(Own::VertexPositions(hit?))),
        _ => return None,
    };
    Some(Recipe::Query(op, hit))
}

fn hit_object(method: &str) -> Option<Op> {
    Some(match method {
        "ExecuteShader" => Op::HitObjectExecuteShaderNV,
        "GetAttributes" => Op::HitObjectGetAttributesNV,
        "GetCurrentTime" => Op::HitObjectGetCurrentTimeNV,
        "GetGeometryIndex" => Op::HitObjectGetGeometryIndexNV,
        "GetHitKind" => Op::HitObjectGetHitKindNV,
        "GetInstanceID" => Op::HitObjectGetInstanceCustomIndexNV,
        "GetInstanceIndex" => Op::HitObjectGetInstanceIdNV,
        "GetObjectRayDirection" => Op::HitObjectGetObjectRayDirectionNV,
        "GetObjectRayOrigin" => Op::HitObjectGetObjectRayOriginNV,
        "GetObjectToWorld" => Op::HitObjectGetObjectToWorldNV,
        "GetPrimitiveIndex" => Op::HitObjectGetPrimitiveIndexNV,
        "GetRayTCurrent" => Op::HitObjectGetRayTMaxNV,
        "GetRayTMin" => Op::HitObjectGetRayTMinNV,
        "GetShaderTableIndex" => Op::HitObjectGetShaderBindingTableRecordIndexNV,
        "GetWorldRayDirection" => Op::HitObjectGetWorldRayDirectionNV,
        "GetWorldRayOrigin" => Op::HitObjectGetWorldRayOriginNV,
        "GetWorldToObject" => Op::HitObjectGetWorldToObjectNV,
        "IsHit" => Op::HitObjectIsHitNV,
        "IsMiss" => Op::HitObjectIsMissNV,
        "IsNop" => Op::HitObjectIsEmptyNV,
        "RecordEmpty" => Op::HitObjectRecordEmptyNV,
        "RecordHit" => Op::HitObjectRecordHitNV,
        "RecordHitWithIndex" => Op::HitObjectRecordHitWithIndexNV,
        "RecordMiss" => Op::HitObjectRecordMissNV,
        "RecordMotionHit" => Op::HitObjectRecordHitMotionNV,
        "RecordMotionHitWithIndex" => Op::HitObjectRecordHitWithIndexMotionNV,
        "RecordMotionMiss" => Op::HitObjectRecordMissMotionNV,
        "TraceMotionRay" => Op::HitObjectTraceRayMotionNV,
        "TraceRay" => Op::HitObjectTraceRayNV,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use slangpad_ir::primitive::{Dialect, Kind};
    use slangpad_ir::{Primitive, Scalar};

    #[test]
    fn every_row_that_lowering_may_choose_has_a_recipe() {
        let is_offered =
            |row: &Primitive| Scalar::ALL.into_iter().any(|key| row.is_available(Dialect::Glsl, Some(key)));
        let rows = Primitive::all().filter(|row| matches!(row.kind(), Kind::Maths | Kind::Spelled | Kind::Wave(_)));
        let is_refused = |name: &str| name == "abort" || name.starts_with("footprint");
        for name in rows.filter(is_offered).map(Primitive::name) {
            assert_eq!(super::recipe(name).is_none(), is_refused(name), "{name}");
        }
    }
}
