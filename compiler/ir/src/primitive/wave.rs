//! Operations across the lanes of a wave or a quad.
//!
//! CUDA and the interpreter have only the few [`WaveOp`]s, which name the lanes that take part with a 32-bit mask. The
//! library builds every other operation from those, so the two combine values in the same order.

use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{
    BOOL, CUDA, F16, F32, F64, GLSL, HLSL, I8, I16, INT32, INT64, INTEGERS, INTERPRETER, Keys, METAL, Need, Spelling,
    U8, U16, U32, U64, WGSL, by_back_end, extension, shader_model, spell,
};

/// Operands are listed in order. Masks and lanes are `uint`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    /// `()`: the index of this thread in its wave.
    LaneIndex,
    /// `()`: the width of a wave.
    LaneCount,
    /// `()`: the index of this thread's wave in its group.
    WaveIndex,
    /// `()`: the mask of the lanes that reach this point together.
    ActiveMask,
    /// `(condition, mask)`: the mask of those lanes where the condition holds.
    Ballot,
    /// `(value, lane, mask)`: the value that `lane` has. Element-wise; each lane may name a different one.
    Shuffle,
}

const INTERPRETED: Spelling = by_back_end(INTERPRETER);
const MODEL_60: &[(Keys, Need)] = &[shader_model(60)];
const MODEL_65: &[(Keys, Need)] = &[shader_model(65)];
const SUBGROUPS: &[(Keys, Need)] = &[extension("subgroups")];

/// A GLSL subgroup extension, with those that admit types of other widths than 32 bits.
macro_rules! subgroup {
    ($($extension:literal),+) => {
        &[
            $(extension($extension),)+
            (I8 | U8, Need::Extension("GL_EXT_shader_subgroup_extended_types_int8")),
            (I16 | U16, Need::Extension("GL_EXT_shader_subgroup_extended_types_int16")),
            (INT64, Need::Extension("GL_EXT_shader_subgroup_extended_types_int64")),
            (F16, Need::Extension("GL_EXT_shader_subgroup_extended_types_float16")),
        ]
    };
}

const BASIC: &[(Keys, Need)] = &[extension("GL_KHR_shader_subgroup_basic")];
const VOTE: &[(Keys, Need)] = subgroup!("GL_KHR_shader_subgroup_vote");
const BALLOT: &[(Keys, Need)] = subgroup!("GL_KHR_shader_subgroup_ballot");
const SHUFFLE: &[(Keys, Need)] = subgroup!("GL_KHR_shader_subgroup_shuffle");
const ARITHMETIC: &[(Keys, Need)] = subgroup!("GL_KHR_shader_subgroup_arithmetic");
const QUAD: &[(Keys, Need)] = subgroup!("GL_KHR_shader_subgroup_quad");
const PARTITIONED: &[(Keys, Need)] = subgroup!("GL_NV_shader_subgroup_partitioned");

const fn hlsl(template: &'static str) -> Spelling {
    spell(HLSL, template).needing(MODEL_60)
}

const fn glsl(template: &'static str, needs: &'static [(Keys, Need)]) -> Spelling {
    spell(GLSL, template).needing(needs)
}

/// WGSL's subgroup functions take no booleans, apart from the votes.
const fn wgsl(template: &'static str) -> Spelling {
    spell(WGSL, template).needing(SUBGROUPS).on(!BOOL)
}

/// Nor do Metal's take 64-bit integers.
const fn metal(template: &'static str) -> Spelling {
    spell(METAL, template).on(!(BOOL | INT64))
}

const fn wave(name: &'static str, spellings: &'static [Spelling]) -> Row {
    spelled(name, Effects::Convergent, spellings)
}

const fn each(name: &'static str, spellings: &'static [Spelling]) -> Row {
    wave(name, spellings).elementwise()
}

/// A reduction or a scan that every shading language has.
macro_rules! arithmetic {
    ($name:literal, $hlsl:literal, $subgroup:literal, $metal:literal $(, $keys:expr)?) => {
        each($name, &[
            hlsl(concat!($hlsl, "($0)"))$(.on($keys))?,
            glsl(concat!($subgroup, "($0)"), ARITHMETIC),
            wgsl(concat!($subgroup, "($0)")),
            metal(concat!($metal, "($0)")),
        ])
    };
}

/// HLSL's bitwise reductions take unsigned types only.
const HLSL_BITS: Keys = U16 | U32 | U64;

pub(super) const ROWS: &[Row] = &[
    row(
        "wave_lane_index",
        Kind::Wave(WaveOp::LaneIndex),
        Effects::Pure,
        &[
            spell(CUDA, "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32"),
            hlsl("WaveGetLaneIndex()"),
            glsl("gl_SubgroupInvocationID", BASIC),
            by_back_end(WGSL | METAL).needing(SUBGROUPS),
            INTERPRETED,
        ],
    ),
    row(
        "wave_lane_count",
        Kind::Wave(WaveOp::LaneCount),
        Effects::Pure,
        &[
            spell(CUDA, "32u"),
            hlsl("WaveGetLaneCount()"),
            glsl("gl_SubgroupSize", BASIC),
            by_back_end(WGSL | METAL).needing(SUBGROUPS),
            INTERPRETED,
        ],
    ),
    row(
        "wave_index",
        Kind::Wave(WaveOp::WaveIndex),
        Effects::Pure,
        &[
            spell(CUDA, "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32"),
            glsl("gl_SubgroupID", BASIC),
            by_back_end(HLSL).needing(MODEL_60),
            by_back_end(WGSL | METAL).needing(SUBGROUPS),
            INTERPRETED,
        ],
    ),
    row(
        "wave_active_mask",
        Kind::Wave(WaveOp::ActiveMask),
        Effects::Convergent,
        &[
            hlsl("WaveActiveBallot(true).x"),
            glsl("subgroupBallot(true).x", BALLOT),
            wgsl("subgroupBallot(true).x"),
            metal("uint(ulong(simd_active_threads_mask()))"),
            by_back_end(CUDA | INTERPRETER),
        ],
    ),
    // A lane that skipped a ballot or a shuffle would leave the others of its mask waiting, so neither may be dropped
    // from one branch alone.
    row(
        "wave_mask_ballot",
        Kind::Wave(WaveOp::Ballot),
        Effects::Writes,
        &[
            spell(CUDA, "__ballot_sync($1, $0)"),
            hlsl("WaveActiveBallot($0).x & $1"),
            glsl("subgroupBallot($0).x & $1", BALLOT),
            wgsl("subgroupBallot($0).x & $1").on(BOOL),
            metal("uint(ulong(simd_ballot($0))) & $1").on(BOOL),
            INTERPRETED,
        ],
    ),
    row(
        "wave_mask_shuffle",
        Kind::Wave(WaveOp::Shuffle),
        Effects::Writes,
        &[
            spell(CUDA, "__shfl_sync($2, $0, $1)").on(INT32 | INT64 | F32 | F64),
            spell(CUDA, "$R(__shfl_sync($2, int($0), $1))").on(INTEGERS | BOOL),
            spell(CUDA, "$R(__shfl_sync($2, float($0), $1))").on(F16),
            hlsl("WaveReadLaneAt($0, $1)"),
            glsl("subgroupShuffle($0, $1)", SHUFFLE),
            wgsl("subgroupShuffle($0, $1)"),
            metal("simd_shuffle($0, ushort($1))"),
            metal("bool(simd_shuffle(uint($0), ushort($1)))").on(BOOL).scalar_only(),
            spell(WGSL, "subgroupShuffle(u32($0), $1) != 0").needing(SUBGROUPS).scalar_only(),
            INTERPRETED,
        ],
    )
    .elementwise(),
    each(
        "wave_read_lane",
        &[
            hlsl("WaveReadLaneAt($*)"),
            glsl("subgroupShuffle($*)", SHUFFLE),
            wgsl("subgroupShuffle($*)"),
            metal("simd_shuffle($0, ushort($1))"),
        ],
    ),
    each(
        "wave_read_first",
        &[
            hlsl("WaveReadLaneFirst($0)"),
            glsl("subgroupBroadcastFirst($0)", BALLOT),
            wgsl("subgroupBroadcastFirst($0)"),
            metal("simd_broadcast_first($0)"),
        ],
    ),
    wave(
        "wave_is_first",
        &[hlsl("WaveIsFirstLane()"), glsl("subgroupElect()", BASIC), metal("simd_is_first()").on(BOOL)],
    ),
    wave(
        "wave_all",
        &[
            hlsl("WaveActiveAllTrue($0)"),
            glsl("subgroupAll($0)", VOTE),
            wgsl("subgroupAll($0)").on(BOOL),
            metal("simd_all($0)").on(BOOL),
        ],
    ),
    wave(
        "wave_any",
        &[
            hlsl("WaveActiveAnyTrue($0)"),
            glsl("subgroupAny($0)", VOTE),
            wgsl("subgroupAny($0)").on(BOOL),
            metal("simd_any($0)").on(BOOL),
        ],
    ),
    wave(
        "wave_ballot",
        &[
            hlsl("WaveActiveBallot($0)"),
            glsl("subgroupBallot($0)", BALLOT),
            wgsl("subgroupBallot($0)").on(BOOL),
            metal("uint4(as_type<uint2>(ulong(simd_ballot($0))), 0, 0)").on(BOOL),
        ],
    ),
    wave(
        "wave_count_bits",
        &[hlsl("WaveActiveCountBits($0)"), glsl("subgroupBallotBitCount(subgroupBallot($0))", BALLOT)],
    ),
    wave(
        "wave_prefix_count_bits",
        &[hlsl("WavePrefixCountBits($0)"), glsl("subgroupBallotExclusiveBitCount(subgroupBallot($0))", BALLOT)],
    ),
    wave("wave_match", &[spell(HLSL, "WaveMatch($0)").needing(MODEL_65), glsl("subgroupPartitionNV($0)", PARTITIONED)]),
    arithmetic!("wave_sum", "WaveActiveSum", "subgroupAdd", "simd_sum"),
    arithmetic!("wave_product", "WaveActiveProduct", "subgroupMul", "simd_product"),
    arithmetic!("wave_min", "WaveActiveMin", "subgroupMin", "simd_min"),
    arithmetic!("wave_max", "WaveActiveMax", "subgroupMax", "simd_max"),
    arithmetic!("wave_and", "WaveActiveBitAnd", "subgroupAnd", "simd_and", HLSL_BITS),
    arithmetic!("wave_or", "WaveActiveBitOr", "subgroupOr", "simd_or", HLSL_BITS),
    arithmetic!("wave_xor", "WaveActiveBitXor", "subgroupXor", "simd_xor", HLSL_BITS),
    arithmetic!("wave_prefix_sum", "WavePrefixSum", "subgroupExclusiveAdd", "simd_prefix_exclusive_sum"),
    arithmetic!("wave_prefix_product", "WavePrefixProduct", "subgroupExclusiveMul", "simd_prefix_exclusive_product"),
    each("wave_prefix_min", &[glsl("subgroupExclusiveMin($0)", ARITHMETIC)]),
    each("wave_prefix_max", &[glsl("subgroupExclusiveMax($0)", ARITHMETIC)]),
    each("wave_prefix_and", &[glsl("subgroupExclusiveAnd($0)", ARITHMETIC)]),
    each("wave_prefix_or", &[glsl("subgroupExclusiveOr($0)", ARITHMETIC)]),
    each("wave_prefix_xor", &[glsl("subgroupExclusiveXor($0)", ARITHMETIC)]),
    each("quad_read_lane", &[hlsl("QuadReadLaneAt($*)")]),
    each(
        "quad_swap_x",
        &[
            hlsl("QuadReadAcrossX($0)"),
            glsl("subgroupQuadSwapHorizontal($0)", QUAD),
            wgsl("quadSwapX($0)"),
            metal("quad_shuffle_xor($0, 1)"),
        ],
    ),
    each(
        "quad_swap_y",
        &[
            hlsl("QuadReadAcrossY($0)"),
            glsl("subgroupQuadSwapVertical($0)", QUAD),
            wgsl("quadSwapY($0)"),
            metal("quad_shuffle_xor($0, 2)"),
        ],
    ),
    each(
        "quad_swap_diagonal",
        &[
            hlsl("QuadReadAcrossDiagonal($0)"),
            glsl("subgroupQuadSwapDiagonal($0)", QUAD),
            wgsl("quadSwapDiagonal($0)"),
            metal("quad_shuffle_xor($0, 3)"),
        ],
    ),
];
