// Ray-tracing pipelines and inline ray queries.

/// The geometry that rays are traced against.
[__builtin_type("opaque")] struct RaytracingAccelerationStructure : IOpaqueDescriptor
{
    #use descriptor AccelerationStructure; Read
    /// The structure at a device address.
    [__primitive("acceleration_structure_at")] __init(uint64_t address);
}

/// A ray, and the range of distances along it in which hits count.
struct RayDesc
{
    float3 Origin;
    float TMin;
    float3 Direction;
    float TMax;
}

/// Where on a triangle a ray hit.
struct BuiltInTriangleIntersectionAttributes
{
    float2 barycentrics;
}

#for TYPE in RAY_FLAG, COMMITTED_STATUS, CANDIDATE_TYPE
typealias $TYPE = uint;
#end

#for NAME; VALUE
# RAY_FLAG_NONE; 0
# RAY_FLAG_FORCE_OPAQUE; 0x01
# RAY_FLAG_FORCE_NON_OPAQUE; 0x02
# RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH; 0x04
# RAY_FLAG_SKIP_CLOSEST_HIT_SHADER; 0x08
# RAY_FLAG_CULL_BACK_FACING_TRIANGLES; 0x10
# RAY_FLAG_CULL_FRONT_FACING_TRIANGLES; 0x20
# RAY_FLAG_CULL_OPAQUE; 0x40
# RAY_FLAG_CULL_NON_OPAQUE; 0x80
# RAY_FLAG_SKIP_TRIANGLES; 0x100
# RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES; 0x200
# HIT_KIND_TRIANGLE_FRONT_FACE; 254
# HIT_KIND_TRIANGLE_BACK_FACE; 255
# COMMITTED_NOTHING; 0
# COMMITTED_TRIANGLE_HIT; 1
# COMMITTED_PROCEDURAL_PRIMITIVE_HIT; 2
# CANDIDATE_NON_OPAQUE_TRIANGLE; 0
# CANDIDATE_PROCEDURAL_PRIMITIVE; 1
static const uint $NAME = $VALUE;
#end

#for NAME; ROW; TIME; PASS
# TraceRay; trace_ray; ;
# TraceMotionRay; trace_motion_ray; float time,; time,
/// Traces a ray, and runs the hit or miss shaders that it meets on the payload.
[require(raytracing_raygen_closesthit_miss)] [ForceInline]
void $NAME<P>(RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset, uint hitGroupStride,
    uint missIndex, RayDesc ray, $TIME inout P payload)
{
    __$NAME(scene, flags, instanceMask, hitGroupOffset, hitGroupStride, missIndex,
        ray.Origin, ray.TMin, ray.Direction, ray.TMax, $PASS payload);
}
[__primitive("$ROW")]
void __$NAME<P>(RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset, uint hitGroupStride,
    uint missIndex, float3 origin, float tMin, float3 direction, float tMax, $TIME inout P payload);
#end

/// Runs a callable shader on the payload.
[require(raytracing_raygen_closesthit_miss_callable)] [__primitive("call_shader")] void CallShader<P>(uint index, inout P payload);
/// Reports a hit at distance `t`, and returns whether it was accepted.
[require(raytracing_intersection)] [__primitive("report_hit")] bool ReportHit<A>(float t, uint kind, A attributes);
/// `ReportHit` with each attribute as an argument of its own.
[ForceInline] bool ReportHitOptix<each A>(float t, uint kind, expand each A attributes) { return ReportHit(t, kind, makeTuple(expand each attributes)); }
/// Rejects the hit and ends the any-hit shader.
[require(raytracing_anyhit)] [__primitive("ignore_hit")] void IgnoreHit();
/// Accepts the hit and stops looking for closer ones.
[require(raytracing_anyhit)] [__primitive("accept_hit_and_end_search")] void AcceptHitAndEndSearch();

#for TYPE; NAME; STAGES; DOC
# uint3; DispatchRaysIndex; allstages; This thread's position in the launch.
# uint3; DispatchRaysDimensions; allstages; The size of the launch.
# float3; WorldRayOrigin; anyhit_closesthit_intersection_miss; The ray's origin in world space.
# float3; WorldRayDirection; anyhit_closesthit_intersection_miss; The ray's direction in world space.
# float; RayTMin; anyhit_closesthit_intersection_miss; The distance at which the ray starts.
# float; RayTCurrent; anyhit_closesthit_intersection_miss; The distance of the current hit, or at which the ray ends.
# uint; RayFlags; anyhit_closesthit_intersection_miss; The flags that the ray was traced with.
# uint; InstanceIndex; anyhit_closesthit_intersection; The instance's position in the scene.
# uint; InstanceID; anyhit_closesthit_intersection; The number that the application gave the instance.
# uint; GeometryIndex; anyhit_closesthit_intersection; The geometry's position in its instance.
# uint; PrimitiveIndex; anyhit_closesthit_intersection; The primitive's position in its geometry.
# uint; HitKind; anyhit_closesthit; The kind that `ReportHit` gave, or which face of a triangle was hit.
/// $DOC
[require(raytracing_$STAGES)] [__primitive("$NAME")] $TYPE $NAME();
#end

#for PART; WORD; W
# Origin; origin; 1
# Direction; direction; 0
/// The ray's $WORD in the instance's space.
[require(raytracing_anyhit_closesthit_intersection)] [__primitive("ObjectRay$PART")] float3 ObjectRay$PART()
{
    // OptiX has forgotten it by the closest hit.
    __stage_switch
    {
    case closesthit: return mul(WorldToObject3x4(), float4(WorldRay$PART(), $W));
    default: return __objectRay$PART();
    }
}
[__primitive("optix_object_ray_$WORD")] float3 __objectRay$PART();
#end

#for NAME; ROW; DOC
# ObjectToWorld; optix_object_to_world; from the instance's space to world space
# WorldToObject; optix_world_to_object; from world space to the instance's space
/// The transform $DOC.
[require(raytracing_anyhit_closesthit_intersection)] [__primitive("${NAME}3x4")] float3x4 ${NAME}3x4()
{
    float m[12];
    __$NAME(m[0]);
    return float3x4(m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10], m[11]);
}
/// The transform $DOC, transposed.
[require(raytracing_anyhit_closesthit_intersection)] [__primitive("${NAME}4x3")] float4x3 ${NAME}4x3() { return transpose(${NAME}3x4()); }
/// The transform $DOC.
float3x4 $NAME() { return ${NAME}3x4(); }
[__primitive("$ROW")] void __$NAME(__ref float first);
#end

/// The time that the ray was traced at.
[__primitive("ray_current_time")] float RayCurrentTime();
/// A corner of the triangle that was hit, in the instance's space.
[__primitive("hit_vertex_position")] float3 HitTriangleVertexPosition(uint index);
/// The cluster that was hit, or -1.
[__primitive("hit_cluster")] int GetClusterID();

/// The state of a search for hits that a shader steps through itself.
[__builtin_type("opaque")] [__NonCopyableType] struct RayQuery<let flags : RAY_FLAG = RAY_FLAG_NONE>
{
    /// Starts a search, with more flags beside those of the type.
    [require(rayquery)] [mutating] [ForceInline]
    void TraceRayInline(RaytracingAccelerationStructure scene, RAY_FLAG moreFlags, uint instanceMask, RayDesc ray)
    {
        __start(scene, flags | moreFlags, instanceMask, ray.Origin, ray.TMin, ray.Direction, ray.TMax);
    }
    [mutating] [__primitive("RayQuery.TraceRayInline")]
    void __start(RaytracingAccelerationStructure scene, uint allFlags, uint mask, float3 origin, float tMin, float3 direction, float tMax);

    #for TYPE; NAME; PARAMETERS; DOC
    # bool; Proceed; ; Goes on to the next candidate, and returns whether there is one.
    # void; Abort; ; Ends the search.
    # void; CommitNonOpaqueTriangleHit; ; Accepts the candidate triangle.
    # void; CommitProceduralPrimitiveHit; float t; Accepts a hit of the candidate box at this distance.
    /// $DOC
    [mutating] [__primitive("RayQuery.$NAME")] $TYPE $NAME($PARAMETERS);
    #end

    #for TYPE; NAME
    # uint; RayFlags
    # float; RayTMin
    # float3; WorldRayOrigin
    # float3; WorldRayDirection
    # CANDIDATE_TYPE; CandidateType
    # COMMITTED_STATUS; CommittedStatus
    # float; CandidateTriangleRayT
    # float; CommittedRayT
    # bool; CandidateProceduralPrimitiveNonOpaque
    [constref] [__primitive("RayQuery.$NAME")] $TYPE $NAME();
    #end

    #for HIT in Candidate, Committed
    #for TYPE; NAME; LONG
    # uint; InstanceIndex; RayInstanceId
    # uint; InstanceID; RayInstanceCustomIndex
    # uint; InstanceContributionToHitGroupIndex; RayInstanceShaderBindingTableRecordOffset
    # uint; GeometryIndex; RayGeometryIndex
    # uint; PrimitiveIndex; RayPrimitiveIndex
    # float3; ObjectRayOrigin; RayObjectRayOrigin
    # float3; ObjectRayDirection; RayObjectRayDirection
    # float2; TriangleBarycentrics; RayBarycentrics
    # bool; TriangleFrontFace; RayFrontFace
    # float4x3; ObjectToWorld4x3; RayObjectToWorld
    # float4x3; WorldToObject4x3; RayWorldToObject
    [constref] [__primitive("RayQuery.$HIT$NAME")] $TYPE $HIT$NAME();
    [constref] [__primitive("RayQuery.$HIT$NAME")] $TYPE $HIT$LONG();
    #end
    [constref] [__primitive("RayQuery.${HIT}ObjectToWorld3x4")] float3x4 ${HIT}ObjectToWorld3x4();
    [constref] [__primitive("RayQuery.${HIT}WorldToObject3x4")] float3x4 ${HIT}WorldToObject3x4();
    [constref] [__primitive("RayQuery.${HIT}ClusterID")] int ${HIT}ClusterID();
    [constref] [__primitive("RayQuery.${HIT}VertexPositions")] void __${HIT}Positions(out float3 positions[3]);
    [constref] [ForceInline] float3[3] ${HIT}GetIntersectionTriangleVertexPositions()
    {
        float3 positions[3];
        __${HIT}Positions(positions);
        return positions;
    }
    #end
}
