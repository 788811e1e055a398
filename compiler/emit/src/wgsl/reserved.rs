//! The names that WGSL keeps for itself.

use slangpad_ir::primitive::Dialect;

use crate::writer::Reserved;

const KEYWORDS: &str = "
    NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto await become binding_array break
    case cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const
    const_assert const_cast consteval constexpr constinit continue continuing crate debugger decltype default delete demote
    demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit export extends extern external fallthrough
    false filter final finally fn for friend from fxgroup get goto groupshared highp if impl implements import inline
    instanceof interface layout let loop lowp macro macro_rules match mediump meta mod module move mut mutable namespace new
    nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator override package
    packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless
    register reinterpret_cast require requires resource restrict return self set shared sizeof smooth snorm static
    static_assert static_cast std struct subroutine super switch target template this thread_local throw trait true try type
    typedef typeid typename typeof union unless unorm unsafe unsized use using var varying virtual volatile wgsl where while
    with writeonly yield";

const BUILTINS: &str = "
    array arrayLength atomic atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin
    atomicOr atomicStore atomicXor bitcast bool f16 f32 f64 function i32 i64 private ptr read read_write round sampler
    sampler_comparison select slang_from_bits storage textureDimensions textureGather textureGatherCompare textureLoad
    textureNumLayers textureNumLevels textureNumSamples textureSample textureSampleBias textureSampleCompare
    textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore u32 u64 uniform workgroup write
    vec2 vec3 vec4 vec2f vec3f vec4f vec2h vec3h vec4h vec2i vec3i vec4i vec2u vec3u vec4u";

const DECLARED: &str = "countLeadingZeros countTrailingZeros frexp ldexp modf quantizeToF16 smoothstep";

const PREFIXES: &[&str] =
    &["mat2x", "mat3x", "mat4x", "texture_1d", "texture_2d", "texture_3d", "texture_cube", "texture_depth_"];

pub(super) static RESERVED: Reserved = Reserved::new(Dialect::Wgsl, [KEYWORDS, BUILTINS, DECLARED], PREFIXES);
