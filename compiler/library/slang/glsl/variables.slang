// GLSL's built-in variables, and the functions of its stages.

#for DIRECTION; TYPE; NAME; SEMANTIC
# out; float4; Position; SV_Position
# out; float; PointSize; SV_PointSize
# out; float; FragDepth; SV_Depth
# out; int; FragStencilRefARB; SV_StencilRef
# in; float4; FragCoord; SV_Position
# in; float2; PointCoord; SV_PointCoord
# in; bool; FrontFacing; SV_IsFrontFace
# in; int; SampleID; SV_SampleIndex
# in; int; Layer; SV_RenderTargetArrayIndex
# in; int; ViewportIndex; SV_ViewportArrayIndex
# in; int; VertexIndex; SV_VulkanVertexID
# in; int; InstanceIndex; SV_VulkanInstanceID
# in; int; BaseVertex; SV_StartVertexLocation
# in; int; BaseInstance; SV_StartInstanceLocation
# in; int; DrawID; SV_DrawIndex
# in; int; ViewIndex; SV_ViewID
# in; int; DeviceIndex; SV_DeviceIndex
# in; int2; FragSizeEXT; SV_FragSize
# in; int; FragInvocationCountEXT; SV_FragInvocationCount
# in; float3; BaryCoordEXT; SV_Barycentrics
# in; float3; TessCoord; SV_DomainLocation
# in; uint3; GlobalInvocationID; SV_DispatchThreadID
# in; uint3; LocalInvocationID; SV_GroupThreadID
# in; uint3; WorkGroupID; SV_GroupID
# in; uint; LocalInvocationIndex; SV_GroupIndex
$DIRECTION $TYPE gl_$NAME : $SEMANTIC;
#end

// Direct3D would declare all eight, and has no room for them as an array.
#for KIND in Clip, Cull
[require(glsl_spirv)] out float gl_${KIND}Distance[8] : SV_${KIND}Distance;
#end

in int __primitiveID : SV_PrimitiveID;
property int gl_PrimitiveID
{
    [ForceInline] get
    {
        __stage_switch
        {
        case anyhit:
        case closesthit:
        case intersection: return int(PrimitiveIndex());
        default: return __primitiveID;
        }
    }
}

#template variable TYPE; NAME; VALUE
property $TYPE gl_$NAME { [ForceInline] get { return $TYPE($VALUE); } }
#end

#use variable uint3; NumWorkGroups; WorkgroupCount()
#use variable uint3; WorkGroupSize; WorkgroupSize()
#use variable bool; HelperInvocation; IsHelperLane()
#use variable uint; SubgroupSize; WaveGetLaneCount()
#use variable uint; SubgroupInvocationID; WaveGetLaneIndex()
#use variable uint; SubgroupID; WaveGetWaveIndex()
#use variable uint; NumSubgroups; WaveGetNumWaves()
#for ORDER in Eq, Lt, Le, Gt, Ge
#use variable uint4; Subgroup${ORDER}Mask; WaveGetLane${ORDER}Mask()
#end

#for VENDOR in EXT, NV
#for TYPE; GLSL; SLANG
# uint3; LaunchID; DispatchRaysIndex
# uint3; LaunchSize; DispatchRaysDimensions
# float3; WorldRayOrigin; WorldRayOrigin
# float3; WorldRayDirection; WorldRayDirection
# float3; ObjectRayOrigin; ObjectRayOrigin
# float3; ObjectRayDirection; ObjectRayDirection
# float; RayTmin; RayTMin
# float; RayTmax; RayTCurrent
# float; HitT; RayTCurrent
# uint; IncomingRayFlags; RayFlags
# uint; HitKind; HitKind
# int; InstanceCustomIndex; InstanceID
# int; GeometryIndex; GeometryIndex
# float4x3; ObjectToWorld; ObjectToWorld4x3
# float4x3; WorldToObject; WorldToObject4x3
# float3x4; ObjectToWorld3x4; ObjectToWorld3x4
# float3x4; WorldToObject3x4; WorldToObject3x4
#use variable $TYPE; $GLSL$VENDOR; $SLANG()
#end
#end
#use variable int; InstanceID; InstanceIndex()
#use variable int; ClusterIDNV; GetClusterID()
#use variable float; CurrentRayTimeNV; RayCurrentTime()
static const int gl_ClusterIDNoneNV = -1;

#for GLSL; SLANG
# barrier; GroupMemoryBarrierWithGroupSync
# memoryBarrier; AllMemoryBarrier
# groupMemoryBarrier; AllMemoryBarrier
# memoryBarrierShared; GroupMemoryBarrier
# memoryBarrierBuffer; DeviceMemoryBarrier
# memoryBarrierImage; DeviceMemoryBarrier
# memoryBarrierAtomicCounter; DeviceMemoryBarrier
# subgroupBarrier; AllMemoryBarrierWithWaveSync
# subgroupMemoryBarrier; AllMemoryBarrier
# subgroupMemoryBarrierShared; GroupMemoryBarrier
# subgroupMemoryBarrierBuffer; DeviceMemoryBarrier
# subgroupMemoryBarrierImage; DeviceMemoryBarrier
# beginInvocationInterlockARB; beginInvocationInterlock
# endInvocationInterlockARB; endInvocationInterlock
[ForceInline] void $GLSL() { $SLANG(); }
#end

[__primitive("interpolate_at_centroid")] T interpolateAtCentroid<T>(__constref T input);
[__primitive("interpolate_at_sample")] T interpolateAtSample<T>(__constref T input, int sampleIndex);
[__primitive("interpolate_at_offset")] T interpolateAtOffset<T>(__constref T input, float2 offset);
[__primitive("printf")] void debugPrintfEXT<each T>(NativeString format, expand each T values);
[__primitive("non_uniform")] T nonuniformEXT<T>(T value) { return value; }

#each atomics
[ForceInline] T atomic$OP<T : IAtomicable, U>(__ref T memory, U value) { return __atomic_$ROW(memory, __convert<T>(value)); }
#end
[ForceInline] T atomicCompSwap<T : IAtomicable, E, U>(__ref T memory, E expected, U value)
{
    return __atomic_compare_exchange(memory, __convert<T>(expected), __convert<T>(value));
}
