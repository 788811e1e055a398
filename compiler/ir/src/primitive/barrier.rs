//! Barriers and memory fences.

use super::row::{Effects, Kind, Row, row};
use super::spelling::{
    CPP, CUDA, GLSL, HLSL, INTERPRETER, Keys, METAL, Need, Spelling, WGSL, by_back_end, extension, spell,
};

/// Which threads wait for one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BarrierOp {
    /// None: the thread's own accesses are ordered.
    Fence,
    /// The active threads of the wave.
    Wave,
    /// All threads of the group.
    Group,
}

const fn barrier(name: &'static str, op: BarrierOp, spellings: &'static [Spelling]) -> Row {
    row(name, Kind::Barrier(op), Effects::Writes, spellings)
}

const INTERPRETED: Spelling = by_back_end(INTERPRETER);
const CPP_FENCE: Spelling = spell(CPP, "__atomic_thread_fence(__ATOMIC_SEQ_CST)");
const SYNC_THREADS: Spelling = spell(CUDA, "__syncthreads()");
const SUBGROUP: Spelling = spell(GLSL, "subgroupBarrier()").needing(&[extension("GL_KHR_shader_subgroup_basic")]);
const METAL_GROUP: Spelling = spell(METAL, "threadgroup_barrier(mem_flags::mem_threadgroup)");
const METAL_DEVICE: Spelling = spell(METAL, "threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_texture)");
const METAL_ALL: Spelling =
    spell(METAL, "threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device | mem_flags::mem_texture)");

/// GLSL's plain `barrier()` orders group-shared memory only.
const fn control_barrier(template: &'static str) -> Spelling {
    const NEEDS: &[(Keys, Need)] = &[extension("GL_KHR_memory_scope_semantics")];
    spell(GLSL, template).needing(NEEDS)
}

// WGSL and Metal have no fence without a wait, so their fences wait too.
// WGSL's `storageBarrier` is the only one for device memory.
pub(super) const ROWS: &[Row] = &[
    barrier(
        "group_fence",
        BarrierOp::Fence,
        &[
            spell(CUDA, "__threadfence_block()"),
            CPP_FENCE,
            spell(HLSL, "GroupMemoryBarrier()"),
            spell(GLSL, "memoryBarrierShared()"),
            spell(WGSL, "workgroupBarrier()"),
            METAL_GROUP,
            INTERPRETED,
        ],
    ),
    barrier(
        "device_fence",
        BarrierOp::Fence,
        &[
            spell(CUDA, "__threadfence()"),
            CPP_FENCE,
            spell(HLSL, "DeviceMemoryBarrier()"),
            spell(GLSL, "memoryBarrier()"),
            spell(WGSL, "storageBarrier()"),
            METAL_DEVICE,
            INTERPRETED,
        ],
    ),
    barrier(
        "all_fence",
        BarrierOp::Fence,
        &[
            spell(CUDA, "__threadfence()"),
            CPP_FENCE,
            spell(HLSL, "AllMemoryBarrier()"),
            spell(GLSL, "memoryBarrier()"),
            METAL_ALL,
            INTERPRETED,
        ],
    ),
    barrier(
        "group_barrier",
        BarrierOp::Group,
        &[
            SYNC_THREADS,
            spell(HLSL, "GroupMemoryBarrierWithGroupSync()"),
            spell(GLSL, "barrier()"),
            spell(WGSL, "workgroupBarrier()"),
            METAL_GROUP,
            INTERPRETED,
        ],
    ),
    barrier(
        "device_barrier",
        BarrierOp::Group,
        &[
            SYNC_THREADS,
            spell(HLSL, "DeviceMemoryBarrierWithGroupSync()"),
            control_barrier(
                "controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, \
                 gl_StorageSemanticsBuffer | gl_StorageSemanticsImage, gl_SemanticsAcquireRelease)",
            ),
            spell(WGSL, "storageBarrier()"),
            METAL_DEVICE,
            INTERPRETED,
        ],
    ),
    barrier(
        "all_barrier",
        BarrierOp::Group,
        &[
            SYNC_THREADS,
            spell(HLSL, "AllMemoryBarrierWithGroupSync()"),
            control_barrier(
                "controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, \
                 gl_StorageSemanticsShared | gl_StorageSemanticsBuffer | gl_StorageSemanticsImage, \
                 gl_SemanticsAcquireRelease)",
            ),
            METAL_ALL,
            INTERPRETED,
        ],
    ),
    // The operand is the mask of the lanes that wait.
    barrier(
        "wave_barrier",
        BarrierOp::Wave,
        &[
            spell(CUDA, "__syncwarp($0)"),
            spell(HLSL, "GroupMemoryBarrier()"),
            SUBGROUP,
            spell(METAL, "simdgroup_barrier(mem_flags::mem_threadgroup)"),
            INTERPRETED,
        ],
    ),
];
