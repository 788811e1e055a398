//! The names that Metal keeps for itself, besides those of C++.

use slangpad_ir::primitive::Dialect;

use crate::cpp::KEYWORDS;
use crate::writer::Reserved;

const METAL_KEYWORDS: &str = "
    constant device fragment kernel metal object_data ray_data thread threadgroup threadgroup_imageblock vertex
    access array atomic matrix sampler vec ulong bfloat MAXFLOAT M_PI_F M_PI_H M_E_F FLT_MAX FLT_MIN FLT_EPSILON INT_MAX
    INT_MIN UINT_MAX HALF_MAX bool2 bool3 bool4 half2 half3 half4 long2 long3 long4 ulong2 ulong3 ulong4
    float2x2 float2x3 float2x4 float3x2 float3x3 float3x4 float4x2 float4x3 float4x4
    half2x2 half2x3 half2x4 half3x2 half3x3 half3x4 half4x2 half4x3 half4x4";

const BUILTINS: &str = "
    as_type bias component discard_fragment fmod gradient2d gradient3d gradientcube level min_lod_clamp rint select
    memory_order_relaxed";

const DECLARED: &str = "
    main abs absdiff addsat address border_color clamp compare_func coord cospi divide exp10 fast fdim filter fmax fmax3
    fmedian3 fmin fmin3 frexp hadd ilogb isnormal ldexp length_squared distance_squared madhi
    madsat max max3 median3 mem_flags
    mesh min min3 mip_filter modf mulhi nextafter powr precise raytracing reduction rhadd rotate signbit sincos sinpi
    subsat tanpi";

const PREFIXES: &[&str] =
    &["packed_float", "packed_half", "packed_int", "packed_uint", "atomic_", "simd_", "quad_", "texture2d"];

pub(super) static RESERVED: Reserved =
    Reserved::new(Dialect::Metal, [METAL_KEYWORDS, BUILTINS, DECLARED], PREFIXES).with_keywords(KEYWORDS);
