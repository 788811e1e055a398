//! Printing, aborting, the clock, and hints to the driver.

use super::row::{Effects, Kind, Row, row, spelled};
use super::spelling::{CPP, CUDA, EVERYWHERE, GLSL, HLSL, by_back_end, extension, spell};

pub(super) const ROWS: &[Row] = &[
    row(
        "printf",
        Kind::Printf,
        Effects::Writes,
        &[
            spell(HLSL, "printf($*)"),
            spell(GLSL, "debugPrintfEXT($*)").needing(&[extension("GL_EXT_debug_printf")]),
            by_back_end(EVERYWHERE),
        ],
    ),
    row(
        "non_uniform",
        Kind::NonUniform,
        Effects::Pure,
        &[
            spell(HLSL, "NonUniformResourceIndex($0)"),
            spell(GLSL, "nonuniformEXT($0)").needing(&[extension("GL_EXT_nonuniform_qualifier")]),
        ],
    ),
    spelled("abort", Effects::Writes, &[spell(GLSL, "abortEXT($*)").needing(&[extension("GL_EXT_abort")])]),
    spelled(
        "group_count",
        Effects::Pure,
        &[spell(CUDA, "make_uint3(gridDim.x, gridDim.y, gridDim.z)"), spell(GLSL, "gl_NumWorkGroups")],
    ),
    // `(block, grid)`: the sizes that the next call of a kernel is launched with.
    spelled("dispatch_kernel", Effects::Writes, &[by_back_end(CUDA)]),
    spelled("cuda_thread_index", Effects::Pure, &[spell(CUDA, "threadIdx")]),
    spelled("cuda_block_index", Effects::Pure, &[spell(CUDA, "blockIdx")]),
    spelled("cuda_block_size", Effects::Pure, &[spell(CUDA, "$R(blockDim)")]),
    spelled("debug_break", Effects::Writes, &[spell(CUDA, "__brkpt()"), spell(CPP, "__builtin_trap()")]),
    spelled(
        "clock",
        Effects::Writes,
        &[
            spell(CUDA, "$R(clock64())"),
            spell(GLSL, "clockRealtimeEXT()").needing(&[extension("GL_EXT_shader_realtime_clock")]),
        ],
    ),
];
