// Shader execution reordering: a ray's outcome as a value, whose shaders run later.

#template record NAME; ROW; PARAMETERS; FLAT; ARGUMENTS; GENERIC; DOC
/// $DOC
[ForceInline] static HitObject $NAME$GENERIC($PARAMETERS)
{
    HitObject hit;
    __$ROW(hit$ARGUMENTS);
    return hit;
}
[__primitive("HitObject.$ROW")] static void __$ROW$GENERIC(out HitObject hit$FLAT);
#end

/// What a ray hit, or that it missed.
[__builtin_type("opaque")] [__NonCopyableType] struct HitObject
{
    #for MOTION; TIME; PASS
    # ; ;
    # Motion; , float time; , time
    #for RAY; FLAT; PARTS
    # RayDesc ray$TIME; float3 origin, float tMin, float3 direction, float tMax$TIME; ray.Origin, ray.TMin, ray.Direction, ray.TMax$PASS
    #for SCENE; HIT; IDS
    # RaytracingAccelerationStructure scene; int instance, int primitive, int geometry, uint kind; int(instance), int(primitive), int(geometry), kind
    #use record Trace${MOTION}Ray; Trace${MOTION}Ray; $SCENE, uint flags, uint mask, uint groupOffset, uint groupStride, uint missIndex, $RAY, inout P payload; , $SCENE, uint flags, uint mask, uint groupOffset, uint groupStride, uint missIndex, $FLAT, inout P payload; , scene, flags, mask, groupOffset, groupStride, missIndex, $PARTS, payload; <P>; Traces a ray without running its closest-hit or miss shader.
    #use record Make${MOTION}Hit; Record${MOTION}Hit; $SCENE, uint instance, uint geometry, uint primitive, uint kind, uint groupOffset, uint groupStride, $RAY, A attributes; , $SCENE, $HIT, uint groupOffset, uint groupStride, $FLAT, A attributes; , scene, $IDS, groupOffset, groupStride, $PARTS, attributes; <A>; A hit that was not traced.
    #use record Make${MOTION}Hit; Record${MOTION}HitWithIndex; uint group, $SCENE, uint instance, uint geometry, uint primitive, uint kind, $RAY, A attributes; , $SCENE, $HIT, uint group, $FLAT, A attributes; , scene, $IDS, group, $PARTS, attributes; <A>; A hit that was not traced, with its hit group given outright.
    #use record Make${MOTION}Miss; Record${MOTION}Miss; uint missIndex, $RAY; , uint missIndex, $FLAT; , missIndex, $PARTS; ; A miss that was not traced.
    #end
    #end
    #end
    #use record MakeNop; RecordEmpty; ; ; ; ; Neither a hit nor a miss.

    /// Runs the closest-hit or miss shader on the payload.
    [ForceInline] static void Invoke<P>(RaytracingAccelerationStructure scene, HitObject hit, inout P payload) { Invoke(hit, payload); }
    [__primitive("HitObject.ExecuteShader")] static void Invoke<P>(HitObject hit, inout P payload);

    #for TYPE; NAME
    # bool; IsHit
    # bool; IsMiss
    # bool; IsNop
    # uint; GetInstanceIndex
    # uint; GetInstanceID
    # uint; GetGeometryIndex
    # uint; GetPrimitiveIndex
    # uint; GetHitKind
    # uint; GetShaderTableIndex
    # float; GetRayTMin
    # float; GetRayTCurrent
    # float; GetCurrentTime
    # float3; GetWorldRayOrigin
    # float3; GetWorldRayDirection
    # float3; GetObjectRayOrigin
    # float3; GetObjectRayDirection
    # float4x3; GetObjectToWorld
    # float4x3; GetWorldToObject
    [__primitive("HitObject.$NAME")] $TYPE $NAME();
    #end

    /// The ray, which ends at the hit if there is one.
    [ForceInline] RayDesc GetRayDesc() { return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() }; }

    /// The attributes that the intersection reported.
    [ForceInline] A GetAttributes<A>()
    {
        A attributes = __zero<A>();
        __attributes(attributes);
        return attributes;
    }
    [__primitive("HitObject.GetAttributes")] void __attributes<A>(inout A attributes);
}

/// Regroups the threads by the shader that each will run.
[__primitive("reorder_thread")] void ReorderThread(HitObject hit);
/// Regroups the threads by the shader that each will run, and then by the low bits of a hint.
[__primitive("reorder_thread")] void ReorderThread(HitObject hit, uint hint, uint hintBits);
/// Regroups the threads by the low bits of a hint.
[__primitive("reorder_thread")] void ReorderThread(uint hint, uint hintBits);
