//! The names that C++ and CUDA keep for themselves.

use slangpad_ir::primitive::Dialect;

use crate::writer::Reserved;

pub(crate) const KEYWORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
    double dynamic_cast else enum explicit export extern false float for friend goto if inline int
    long mutable namespace
    new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef
    typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
    NULL EOF NAN INFINITY BUFSIZ M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_E M_LN2 M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2
    assert errno linux offsetof stderr stdin stdout unix va_arg va_copy va_end va_start
    size_t schar uchar ushort uint longlong ulonglong half
    char1 char2 char3 char4 uchar1 uchar2 uchar3 uchar4 short1 short2 short3 short4 ushort1 ushort2 ushort3 ushort4
    int1 int2 int3 int4 uint1 uint2 uint3 uint4 float1 float2 float3 float4 double1 double2 double3 double4
    longlong1 longlong2 longlong3 longlong4 ulonglong1 ulonglong2 ulonglong3 ulonglong4";

const BUILTINS: &str = "
    SLANG_globalParams blockDim blockIdx gridDim threadIdx warpSize printf fmod fmax abs select isnan
    atomicAdd atomicAnd atomicCAS atomicExch atomicMax atomicMin atomicOr atomicXor
    surf1Dread surf2Dread surf3Dread surf1DLayeredread surf2DLayeredread
    surf1Dwrite surf2Dwrite surf3Dwrite surf1DLayeredwrite surf2DLayeredwrite";

/// What NVRTC declares, most of which a host compiler does too.
macro_rules! declared {
    () => {
        "
    main std dim3 ptrdiff_t clock_t time_t va_list ulong long1 long2 long3 long4 ulong1 ulong2 ulong3 ulong4 FILE
    abort alloca clock clock64 exit free getc getchar malloc memcpy memset putc putchar puts remove rename rewind
    atomicDec atomicInc atomicSub all any ballot mul24 umul24 mulhi umulhi mul64hi umul64hi saturate trap syncthreads
    float2int float2uint int2float uint2float float_as_int float_as_uint int_as_float uint_as_float
    acosf acoshf asinf asinhf atan2f atanf atanhf cbrt cbrtf ceilf copysignf cosf coshf cospi cospif drem erf erfc erfcf
    erfcinv erfcinvf erfcx erfcxf erff erfinv erfinvf exp10 exp10f exp2f expf expm1 expm1f fabsf fdim fdimf fdivide
    fdividef finite floorf fmaf fmaxf fminf fmodf fpclassify frexp frexpf gamma hypot hypotf ilogb
    ilogbf isnormal j0 j0f
    j1 j1f jn jnf labs ldexp ldexpf lerp lgamma lgammaf llabs llmax llmin llrint llrintf llround llroundf log10f log1p
    log1pf log2f logb logbf logf lrint lrintf lround lroundf max min modf modff nan nanf nearbyint nearbyintf nextafter
    nextafterf norm norm3d norm3df norm4d norm4df normcdf normcdff normcdfinv normcdfinvf normf powf rcbrt rcbrtf
    remainder remainderf remquo remquof rhypot rhypotf rintf rnorm rnorm3d rnorm3df rnorm4d
    rnorm4df rnormf roundf rsqrtf
    scalb scalbln scalblnf scalbn scalbnf signbit significand sincos sincosf sincospi sincospif sinf sinhf sinpi sinpif
    sqrtf tanf tanhf tgamma tgammaf truncf ullmax ullmin umax umin y0 y0f y1 y1f yn ynf
    tex1D tex2D tex3D tex1Dfetch tex1DLod tex2DLod tex3DLod tex1DGrad tex2DGrad tex3DGrad tex2Dgather tex1DLayered
    tex2DLayered texCubemap texCubemapLod texCubemapLayered texture surface"
    };
}

const DECLARED: &str = declared!();

/// The C library's headers bring in more.
const HOST_DECLARED: &str = concat!(
    declared!(),
    " alarm atof atoi atol bsearch calloc div div_t drand48 fclose fflush fopen fputs fread fwrite
    gets getenv initstate ldiv
    perror qsort rand random realloc scanf setstate sprintf srand srandom system timespec timeval
    tmpfile id_t key_t mode_t off_t"
);

const PREFIXES: &[&str] =
    &["CUDA", "CU_", "cuda", "optix", "OPTIX_", "make_char", "make_int", "make_uint", "make_float", "make_double"];

pub(super) static CUDA: Reserved = Reserved::new(Dialect::Cuda, [KEYWORDS, BUILTINS, DECLARED], PREFIXES);
pub(super) static CPP: Reserved = Reserved::new(Dialect::Cpp, [KEYWORDS, BUILTINS, HOST_DECLARED], &[]);

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == name)
}
