//! Declares each capability at its first use, with the extension that brings it.

use slangpad_ir::{Scalar, TypeId};
use slangpad_source::Span;
use spv::{Capability, Op, StorageClass};

use super::assembly::{Section, operands};
use super::generator::Generator;

impl Generator<'_> {
    pub(super) fn require(&mut self, capability: Capability) {
        self.assembly.state(Section::Capabilities, Op::Capability, operands![capability], Span::NOWHERE);
        if let Some(name) = extension(capability, self.settings.minor_version) {
            self.require_extension(name);
        }
    }

    pub(super) fn require_extension(&mut self, name: &str) {
        self.assembly.state(Section::Extensions, Op::Extension, operands![name], Span::NOWHERE);
    }

    /// Numbers of 8 and 16 bits need a capability for each kind of memory that holds them.
    pub(super) fn require_storage(&mut self, class: StorageClass, contents: TypeId) {
        use Capability::*;
        let capabilities = match class {
            StorageClass::Uniform => [UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess],
            StorageClass::PushConstant => [StoragePushConstant8, StoragePushConstant16],
            StorageClass::Input | StorageClass::Output => [Int8, StorageInputOutput16],
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::ShaderRecordBufferKHR => {
                [StorageBuffer8BitAccess, StorageBuffer16BitAccess]
            }
            _ => return,
        };
        let types = &self.module.types;
        for (bits, capability) in [8, 16].into_iter().zip(capabilities) {
            if types.contains(contents, &|part| self.scalar_of(part).map(Scalar::bits) == Some(bits)) {
                self.require(capability);
            }
        }
    }
}

fn extension(capability: Capability, minor_version: u8) -> Option<&'static str> {
    use Capability::*;
    Some(match capability {
        AtomicFloat16AddEXT => "SPV_EXT_shader_atomic_float16_add",
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => "SPV_EXT_shader_atomic_float_add",
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            "SPV_EXT_shader_atomic_float_min_max"
        }
        ComputeDerivativeGroupLinearKHR | ComputeDerivativeGroupQuadsKHR => "SPV_KHR_compute_shader_derivatives",
        DemoteToHelperInvocation => "SPV_EXT_demote_to_helper_invocation",
        FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
        FragmentDensityEXT => "SPV_EXT_fragment_invocation_density",
        FragmentFullyCoveredEXT => "SPV_EXT_fragment_fully_covered",
        FragmentShaderPixelInterlockEXT => "SPV_EXT_fragment_shader_interlock",
        FragmentShadingRateKHR => "SPV_KHR_fragment_shading_rate",
        GroupNonUniformPartitionedEXT => "SPV_NV_shader_subgroup_partitioned",
        Int64ImageEXT => "SPV_EXT_shader_image_int64",
        MeshShadingEXT => "SPV_EXT_mesh_shader",
        PerViewAttributesNV => "SPV_NVX_multiview_per_view_attributes",
        QuadControlKHR => "SPV_KHR_quad_control",
        SampleMaskPostDepthCoverage => "SPV_KHR_post_depth_coverage",
        RayQueryKHR => "SPV_KHR_ray_query",
        RayQueryPositionFetchKHR | RayTracingPositionFetchKHR => "SPV_KHR_ray_tracing_position_fetch",
        RayTracingClusterAccelerationStructureNV => "SPV_NV_cluster_acceleration_structure",
        RayTracingKHR => "SPV_KHR_ray_tracing",
        RayTracingMotionBlurNV => "SPV_NV_ray_tracing_motion_blur",
        ShaderClockKHR => "SPV_KHR_shader_clock",
        ShaderInvocationReorderNV => "SPV_NV_shader_invocation_reorder",
        ShaderViewportIndexLayerEXT => "SPV_EXT_shader_viewport_index_layer",
        StencilExportEXT => "SPV_EXT_shader_stencil_export",
        _ if minor_version >= 5 => return None,
        PhysicalStorageBufferAddresses => "SPV_KHR_physical_storage_buffer",
        RuntimeDescriptorArray | ShaderNonUniform => "SPV_EXT_descriptor_indexing",
        StorageBuffer8BitAccess | StoragePushConstant8 | UniformAndStorageBuffer8BitAccess => "SPV_KHR_8bit_storage",
        _ => return None,
    })
}
