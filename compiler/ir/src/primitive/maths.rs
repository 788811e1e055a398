//! Arithmetic, elementary functions and linear algebra.
//!
//! The CUDA and C++ back ends compute a `half` row in `float`. The evaluators follow CUDA where targets differ.

use super::evaluator::{Evaluator, IntegerFunction as Integer, RealFunction as Real};
use super::row::{Row, maths, pure};
use super::spelling::{
    BOOL, C, CUDA, F16, F32, F64, FLOATS, GLSL, HLSL, Helper, INT32, INT64, INTEGERS, METAL, Need, SHADING, SIGNED,
    WGSL, always, by_back_end, shader_model, spell,
};

const fn unary(function: fn(f64) -> f64) -> Evaluator {
    Evaluator::real(Real::Unary(function))
}

const fn binary(function: fn(f64, f64) -> f64) -> Evaluator {
    Evaluator::real(Real::Binary(function))
}

const fn ternary(function: fn(f64, f64, f64) -> f64) -> Evaluator {
    Evaluator::real(Real::Ternary(function))
}

const fn test(function: fn(f64) -> bool) -> Evaluator {
    Evaluator::real(Real::Test(function))
}

/// A function that C has under the same name as `$shading` do, where it exists for `half` and `float` only.
macro_rules! elementary {
    ($name:literal, $shading:expr, $evaluator:expr) => {
        maths(
            $name,
            $evaluator,
            &[spell(C, concat!($name, "($*)")), spell($shading, concat!($name, "($*)")).on(F16 | F32)],
        )
    };
}

/// `sin` or `cos` with CUDA's long way for huge angles behind a call. The test is CUDA's own, so it drops that way from
/// the inlined copy.
macro_rules! compact {
    ($name:literal) => {
        pure(
            concat!("compact_", $name),
            &[spell(CUDA, concat!("compact_", $name, "($0)")).needing(&[always(Need::Helper(&Helper {
                name: concat!("compact_", $name),
                text: concat!(
                    "__device__ __noinline__ float __far_",
                    $name,
                    "(float x) { return ",
                    $name,
                    "(x); }\n\n",
                    "__device__ float compact_",
                    $name,
                    "(float x) {\n",
                    "    #if !__USE_FAST_MATH__\n",
                    "    if (fabs(x) >= 105615.0f) return __far_",
                    $name,
                    "(x);\n",
                    "    #endif\n",
                    "    return ",
                    $name,
                    "(x);\n}\n\n"
                ),
            }))])],
        )
        .elementwise()
    };
}

fn sign(x: f64) -> f64 {
    f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))
}

/// Unlike `f64::clamp`, this takes NaN to the lower bound and accepts crossed bounds.
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    x.max(low).min(high)
}

pub(super) const ROWS: &[Row] = &[
    elementary!("sin", SHADING, unary(f64::sin)),
    elementary!("cos", SHADING, unary(f64::cos)),
    elementary!("tan", SHADING, unary(f64::tan)),
    elementary!("asin", SHADING, unary(f64::asin)),
    elementary!("acos", SHADING, unary(f64::acos)),
    elementary!("atan", SHADING, unary(f64::atan)),
    elementary!("sinh", SHADING, unary(f64::sinh)),
    elementary!("cosh", SHADING, unary(f64::cosh)),
    elementary!("tanh", SHADING, unary(f64::tanh)),
    elementary!("asinh", GLSL | WGSL | METAL, unary(f64::asinh)),
    elementary!("acosh", GLSL | WGSL | METAL, unary(f64::acosh)),
    elementary!("atanh", GLSL | WGSL | METAL, unary(f64::atanh)),
    elementary!("exp", SHADING, unary(f64::exp)),
    elementary!("exp2", SHADING, unary(f64::exp2)),
    elementary!("log", SHADING, unary(f64::ln)),
    elementary!("log2", SHADING, unary(f64::log2)),
    elementary!("log10", HLSL | METAL, unary(f64::log10)),
    elementary!("pow", SHADING, binary(f64::powf)),
    maths(
        "atan2",
        binary(f64::atan2),
        &[
            spell(C, "atan2($*)"),
            spell(HLSL | WGSL | METAL, "atan2($*)").on(F16 | F32),
            spell(GLSL, "atan($*)").on(F16 | F32),
        ],
    ),
    maths("sqrt", unary(f64::sqrt), &[spell(C | SHADING, "sqrt($0)")]),
    maths(
        "rsqrt",
        unary(|x| 1.0 / x.sqrt()),
        &[spell(CUDA | HLSL | METAL, "rsqrt($0)"), spell(GLSL, "inversesqrt($0)"), spell(WGSL, "inverseSqrt($0)")],
    ),
    maths("rcp", unary(f64::recip), &[spell(HLSL, "rcp($0)")]),
    maths("floor", unary(f64::floor), &[spell(C | SHADING, "floor($0)")]),
    maths("ceil", unary(f64::ceil), &[spell(C | SHADING, "ceil($0)")]),
    maths("trunc", unary(f64::trunc), &[spell(C | SHADING, "trunc($0)")]),
    maths("round", unary(f64::round), &[spell(C | SHADING, "round($0)")]),
    maths(
        "rint",
        unary(f64::round_ties_even),
        &[spell(C | METAL, "rint($0)"), spell(HLSL | WGSL, "round($0)"), spell(GLSL, "roundEven($0)")],
    ),
    maths(
        "frac",
        unary(|x| x - x.floor()),
        &[spell(C, "$0 - floor($0)"), spell(HLSL, "frac($0)"), spell(GLSL | WGSL | METAL, "fract($0)")],
    ),
    maths("fmod", binary(|x, y| x % y), &[spell(C | HLSL | METAL, "fmod($*)"), spell(WGSL, "$0 % $1")]),
    maths("copysign", binary(f64::copysign), &[spell(C | METAL, "copysign($*)")]),
    maths(
        "abs",
        Evaluator::both(Real::Unary(f64::abs), Integer::Unary(|x, _| x.abs())),
        &[spell(C, "fabs($0)").on(FLOATS), spell(SHADING, "abs($0)").on(FLOATS | SIGNED)],
    ),
    maths(
        "sign",
        Evaluator::both(Real::Unary(sign), Integer::Unary(|x, _| x.signum())),
        &[spell(HLSL, "sign($0)").on(FLOATS | SIGNED), spell(GLSL | WGSL, "$R(sign($0))").on(FLOATS | SIGNED)],
    ),
    maths(
        "min",
        Evaluator::both(Real::Binary(f64::min), Integer::Binary(i128::min)),
        &[
            spell(C, "fmin($*)").on(FLOATS),
            spell(CUDA, "min($*)").on(INT32 | INT64),
            spell(C, "$0 < $1 ? $0 : $1").on(INTEGERS),
            spell(SHADING, "min($*)").on(FLOATS | INTEGERS),
        ],
    ),
    maths(
        "max",
        Evaluator::both(Real::Binary(f64::max), Integer::Binary(i128::max)),
        &[
            spell(C, "fmax($*)").on(FLOATS),
            spell(CUDA, "max($*)").on(INT32 | INT64),
            spell(C, "$0 > $1 ? $0 : $1").on(INTEGERS),
            spell(SHADING, "max($*)").on(FLOATS | INTEGERS),
        ],
    ),
    maths(
        "clamp",
        Evaluator::both(Real::Ternary(clamp), Integer::Ternary(|x, low, high| x.max(low).min(high))),
        &[
            spell(C, "fmin(fmax($0, $1), $2)").on(FLOATS),
            spell(CUDA, "min(max($0, $1), $2)").on(INT32 | INT64),
            spell(SHADING, "clamp($*)"),
        ],
    ),
    maths(
        "saturate",
        unary(|x| clamp(x, 0.0, 1.0)),
        &[spell(HLSL | WGSL | METAL, "saturate($0)"), spell(GLSL, "clamp($0, 0.0, 1.0)").on(F32)],
    ),
    maths("fma", ternary(f64::mul_add), &[spell(C | GLSL | WGSL | METAL, "fma($*)"), spell(HLSL, "fma($*)").on(F64)]),
    maths(
        "step",
        binary(|edge, x| f64::from(u8::from(x >= edge))),
        &[spell(HLSL, "step($*)").on(F16 | F32), spell(GLSL | WGSL | METAL, "step($*)")],
    ),
    maths("isnan", test(f64::is_nan), &[spell(C | GLSL | METAL, "isnan($0)"), spell(HLSL, "isnan($0)").on(F16 | F32)]),
    maths(
        "isinf",
        test(f64::is_infinite),
        &[spell(C | GLSL | METAL, "isinf($0)"), spell(HLSL, "isinf($0)").on(F16 | F32)],
    ),
    maths(
        "isfinite",
        test(f64::is_finite),
        &[spell(C | METAL, "isfinite($0)"), spell(HLSL, "isfinite($0)").on(F16 | F32)],
    ),
    // These round more than once, so the interpreter runs their bodies and rounds where CUDA does.
    pure("mad", &[spell(HLSL, "mad($*)"), spell(GLSL | WGSL, "fma($*)").on(FLOATS)]).elementwise(),
    pure("lerp", &[spell(HLSL, "lerp($*)").on(F16 | F32), spell(GLSL | WGSL | METAL, "mix($*)")]).elementwise(),
    // WGSL rejects constant edges that are equal or reversed, which the other targets accept.
    pure("smoothstep", &[spell(HLSL | GLSL | METAL, "smoothstep($*)").on(F16 | F32)]).elementwise(),
    pure("degrees", &[spell(HLSL | GLSL | WGSL, "degrees($0)").on(F16 | F32)]).elementwise(),
    pure("radians", &[spell(HLSL | GLSL | WGSL, "radians($0)").on(F16 | F32)]).elementwise(),
    // The operands of the rest are vectors of two or more components, or matrices.
    pure("all", &[spell(HLSL, "all($0)"), spell(GLSL | WGSL | METAL, "all($0)").on(BOOL)]),
    pure("any", &[spell(HLSL, "any($0)"), spell(GLSL | WGSL | METAL, "any($0)").on(BOOL)]),
    pure(
        "dot",
        &[
            spell(HLSL, "dot($*)").on(F16 | F32 | INT32),
            spell(GLSL | METAL, "dot($*)").on(FLOATS),
            spell(WGSL, "dot($*)"),
        ],
    ),
    pure("cross", &[spell(HLSL, "cross($*)").on(F16 | F32), spell(GLSL | WGSL | METAL, "cross($*)").on(FLOATS)]),
    pure("length", &[spell(SHADING, "length($0)").on(F16 | F32)]),
    pure("distance", &[spell(SHADING, "distance($*)").on(F16 | F32)]),
    pure("normalize", &[spell(SHADING, "normalize($0)").on(F16 | F32), by_back_end(CUDA).on(F32)]),
    pure("reflect", &[spell(SHADING, "reflect($*)").on(F16 | F32)]),
    pure("refract", &[spell(SHADING, "refract($*)").on(F32)]),
    pure("faceforward", &[spell(HLSL | GLSL, "faceforward($*)").on(F16 | F32), spell(WGSL, "faceForward($*)")]),
    // A row of a Slang matrix is a column in GLSL, WGSL and Metal, so their products run the other way.
    pure("mul", &[spell(HLSL, "mul($*)").on(F16 | F32 | INT32), spell(GLSL | WGSL | METAL, "$1 * $0").on(FLOATS)]),
    pure("transpose", &[spell(HLSL, "transpose($0)"), spell(GLSL | WGSL | METAL, "transpose($0)").on(FLOATS)]),
    pure(
        "determinant",
        &[spell(HLSL, "determinant($0)").on(F16 | F32), spell(GLSL | WGSL | METAL, "determinant($0)").on(FLOATS)],
    ),
    pure("inverse", &[spell(GLSL, "inverse($0)")]),
    pure("dot2add", &[spell(HLSL, "dot2add($*)").needing(&[shader_model(64)])]),
    // Only `passes::tuning` makes the rest, on `float`: `(vector, scalar)`, `(vector)`, and `(x)` that is not subnormal.
    pure("divide_together", &[by_back_end(CUDA)]),
    pure("normalize_together", &[by_back_end(CUDA)]),
    pure("rsqrt_normal", &[by_back_end(CUDA)]),
    compact!("sin"),
    compact!("cos"),
];
