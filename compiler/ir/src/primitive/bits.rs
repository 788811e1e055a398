//! Counting and finding bits, and packing several numbers into a word.

use super::evaluator::{Evaluator, IntegerFunction};
use super::row::{Row, maths, pure};
use super::spelling::{CPP, CUDA, GLSL, HLSL, INT32, INT64, METAL, U32, WGSL, shader_model, spell};

const fn unary(function: fn(i128, u32) -> i128) -> Evaluator {
    Evaluator::integer(IntegerFunction::Unary(function))
}

fn pattern(value: i128, width: u32) -> u128 {
    value.cast_unsigned() & ((1 << width) - 1)
}

/// The highest bit that differs from the sign, or -1.
fn first_bit_high(value: i128, _width: u32) -> i128 {
    let magnitude = if value < 0 { !value } else { value };
    127 - i128::from(magnitude.leading_zeros())
}

pub(super) const ROWS: &[Row] = &[
    maths(
        "countbits",
        unary(|value, width| pattern(value, width).count_ones().into()),
        &[
            spell(CUDA, "$R(__popc($0))").on(INT32),
            spell(CUDA, "$R(__popcll($0))").on(INT64),
            spell(CPP, "$R(__builtin_popcount($0))").on(INT32),
            spell(HLSL, "countbits($0)").on(INT32).scalar_only(),
            spell(GLSL, "$R(bitCount($0))").on(INT32),
            spell(METAL, "$R(popcount($0))").on(INT32),
            spell(WGSL, "$R(countOneBits($0))").on(INT32),
        ],
    ),
    maths(
        "firstbithigh",
        unary(first_bit_high),
        &[
            spell(CUDA, "$R(31 - __clz($0))").on(U32),
            spell(CPP, "$0 == 0 ? ~0u : 31u - __builtin_clz($0)").on(U32),
            spell(HLSL, "firstbithigh($0)").on(INT32).scalar_only(),
            spell(GLSL, "$R(findMSB($0))").on(INT32),
            spell(METAL, "31u - clz($0)").on(U32),
            spell(WGSL, "$R(firstLeadingBit($0))").on(INT32),
        ],
    ),
    maths(
        "firstbitlow",
        unary(|value, _| if value == 0 { -1 } else { value.trailing_zeros().into() }),
        &[
            spell(CUDA, "$R(__ffs($0) - 1)").on(INT32),
            spell(CPP, "$R(__builtin_ffs($0) - 1)").on(INT32),
            spell(HLSL, "firstbitlow($0)").on(INT32).scalar_only(),
            spell(GLSL, "$R(findLSB($0))").on(INT32),
            spell(METAL, "$0 == 0 ? $R(-1) : $R(ctz($0))").on(INT32).scalar_only(),
            spell(WGSL, "$R(firstTrailingBit($0))").on(INT32),
        ],
    ),
    maths(
        "reversebits",
        unary(|value, width| (pattern(value, width).reverse_bits() >> (128 - width)).cast_signed()),
        &[
            spell(CUDA, "__brev($0)").on(U32),
            spell(HLSL, "reversebits($0)").on(U32).scalar_only(),
            spell(GLSL, "bitfieldReverse($0)").on(INT32),
            spell(METAL, "reverse_bits($0)").on(INT32),
            spell(WGSL, "reverseBits($0)").on(INT32),
        ],
    ),
    pure(
        "bitfield_extract",
        &[spell(GLSL, "bitfieldExtract($0, int($1), int($2))").on(INT32), spell(WGSL, "extractBits($*)").on(INT32)],
    ),
    pure(
        "bitfield_insert",
        &[spell(GLSL, "bitfieldInsert($0, $1, int($2), int($3))").on(INT32), spell(WGSL, "insertBits($*)").on(INT32)],
    ),
    pure(
        "f16tof32",
        &[spell(HLSL, "f16tof32($0)"), spell(GLSL, "unpackHalf2x16($0).x"), spell(WGSL, "unpack2x16float($0).x")],
    ),
    pure(
        "f32tof16",
        &[
            spell(HLSL, "f32tof16($0)"),
            spell(GLSL, "packHalf2x16(vec2($0, 0.0))"),
            spell(WGSL, "pack2x16float(vec2f($0, 0.0))"),
        ],
    ),
    pure("asdouble", &[spell(HLSL, "asdouble($*)"), spell(GLSL, "packDouble2x32(uvec2($*))")]),
    pure("pack_half2x16", &[spell(GLSL, "packHalf2x16($0)"), spell(WGSL, "pack2x16float($0)")]),
    pure("pack_unorm2x16", &[spell(GLSL, "packUnorm2x16($0)"), spell(WGSL, "pack2x16unorm($0)")]),
    pure("pack_snorm2x16", &[spell(GLSL, "packSnorm2x16($0)"), spell(WGSL, "pack2x16snorm($0)")]),
    pure("pack_unorm4x8", &[spell(GLSL, "packUnorm4x8($0)"), spell(WGSL, "pack4x8unorm($0)")]),
    pure("pack_snorm4x8", &[spell(GLSL, "packSnorm4x8($0)"), spell(WGSL, "pack4x8snorm($0)")]),
    pure("unpack_half2x16", &[spell(GLSL, "unpackHalf2x16($0)"), spell(WGSL, "unpack2x16float($0)")]),
    pure("unpack_unorm2x16", &[spell(GLSL, "unpackUnorm2x16($0)"), spell(WGSL, "unpack2x16unorm($0)")]),
    pure("unpack_snorm2x16", &[spell(GLSL, "unpackSnorm2x16($0)"), spell(WGSL, "unpack2x16snorm($0)")]),
    pure("unpack_unorm4x8", &[spell(GLSL, "unpackUnorm4x8($0)"), spell(WGSL, "unpack4x8unorm($0)")]),
    pure("unpack_snorm4x8", &[spell(GLSL, "unpackSnorm4x8($0)"), spell(WGSL, "unpack4x8snorm($0)")]),
    pure("dot4add_u8packed", &[spell(HLSL, "dot4add_u8packed($*)").needing(&[shader_model(64)])]),
    pure("dot4add_i8packed", &[spell(HLSL, "dot4add_i8packed($*)").needing(&[shader_model(64)])]),
];

#[cfg(test)]
mod tests {
    use super::super::{IntegerFunction, Primitive};

    fn evaluate(name: &str, value: i128, width: u32) -> i128 {
        match Primitive::from_name(name).unwrap().evaluator().integer {
            Some(IntegerFunction::Unary(function)) => function(value, width),
            _ => panic!("{name} is not a unary integer row"),
        }
    }

    #[test]
    fn negative_values_are_read_at_their_own_width() {
        assert_eq!(evaluate("countbits", -1, 16), 16);
        assert_eq!(evaluate("reversebits", -128, 8), 1);
        assert_eq!(evaluate("firstbithigh", -5, 32), 2);
    }

    #[test]
    fn a_search_without_a_match_gives_minus_one() {
        assert_eq!(evaluate("firstbithigh", 0, 32), -1);
        assert_eq!(evaluate("firstbithigh", -1, 32), -1);
        assert_eq!(evaluate("firstbitlow", 0, 64), -1);
    }
}
