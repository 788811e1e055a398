//! The names that GLSL keeps for itself.

use slangpad_ir::primitive::Dialect;

use crate::writer::Reserved;

const KEYWORDS: &str = "
    accelerationStructureEXT active asm atomic_uint attribute bool break buffer case cast centroid class coherent common
    const continue default demote devicecoherent discard do double else enum extern external false filter fixed flat float
    float16_t float32_t float64_t for goto half highp if in inline inout input int int16_t int32_t int64_t int8_t
    interface invariant layout length long lowp main mediump namespace noinline nonprivate noperspective out output packed
    partition patch precise precision public queuefamilycoherent rayQueryEXT readonly resource restrict return sample
    sampler samplerShadow shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subpassInput
    subroutine superp switch template this true typedef uint uint16_t uint32_t uint64_t uint8_t uniform union unsigned
    using varying void volatile while workgroupcoherent writeonly
    bvec2 bvec3 bvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 hvec2 hvec3 hvec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 vec2 vec3
    vec4 mat2 mat3 mat4 dmat2 dmat3 dmat4 image1D image2D image3D imageBuffer imageCube sampler1D sampler2D sampler3D
    samplerBuffer samplerCube texture1D texture2D texture3D textureBuffer textureCube";

const BUILTINS: &str = "
    EmitMeshTasksEXT EmitVertex atomicAdd atomicAnd atomicCompSwap atomicExchange atomicLoad atomicMax atomicMin atomicOr
    atomicStore atomicXor doubleBitsToInt64 doubleBitsToUint64 equal floatBitsToInt floatBitsToUint greaterThan
    greaterThanEqual imageLoad imageSamples imageSize imageStore intBitsToFloat lessThan lessThanEqual matrixCompMult mix not
    notEqual texelFetch texelFetchOffset texture textureGather textureGatherOffset textureGrad textureGradOffset textureLod
    textureLodOffset textureOffset textureQueryLevels textureQueryLod textureSamples textureSize traceRayEXT uintBitsToFloat";

const DECLARED: &str = "
    allInvocations anyInvocation frexp imulExtended inverse ldexp mod modf noise1 noise2 noise3 noise4 outerProduct
    packDouble2x32 pack16 pack32 pack64 textureProj uaddCarry umulExtended unpack8 unpack16 unpack32 unpackDouble2x32 usubBorrow";

/// Besides GLSL's own prefixes, those of its many vector, matrix and image types.
const PREFIXES: &[&str] = &[
    "gl_",
    "GL_",
    "subgroup",
    "rayQuery",
    "hitObject",
    "imageAtomic",
    "mat2x",
    "mat3x",
    "mat4x",
    "dmat2x",
    "dmat3x",
    "dmat4x",
    "f16vec",
    "f16mat",
    "f32vec",
    "f64vec",
    "i8vec",
    "u8vec",
    "i16vec",
    "u16vec",
    "i32vec",
    "u32vec",
    "i64vec",
    "u64vec",
    "iimage",
    "uimage",
    "isampler",
    "usampler",
    "itexture",
    "utexture",
    "sampler1DA",
    "sampler1DS",
    "sampler2DA",
    "sampler2DM",
    "sampler2DR",
    "sampler2DS",
    "samplerCubeA",
    "samplerCubeS",
    "texture1DA",
    "texture2DA",
    "texture2DM",
    "texture2DR",
    "textureCubeA",
    "image1DA",
    "image2DA",
    "image2DM",
    "image2DR",
    "imageCubeA",
    "subpassInputMS",
    "subgroup",
];

pub(super) static RESERVED: Reserved = Reserved::new(Dialect::Glsl, [KEYWORDS, BUILTINS, DECLARED], PREFIXES);
