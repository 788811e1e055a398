//! The languages that Slang is compiled to.

use serde::{Deserialize, Serialize};
use slangpad_layout::Api;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Cuda,
    /// The compiler answers with CUDA, which the caller hands to NVRTC.
    Ptx,
    Cpp,
    Hlsl,
    Glsl,
    Wgsl,
    Spirv,
    SpirvAsm,
    Metal,
}

impl Target {
    /// The targets that have a back end. A program can be checked against the others, but no more.
    pub const SUPPORTED: [Target; 6] = [Self::Cuda, Self::Ptx, Self::Cpp, Self::Hlsl, Self::Glsl, Self::Wgsl];

    /// In the order of the variants: the name for `-target`, then its other names and file endings.
    const NAMES: [(Target, &[&str]); 9] = [
        (Self::Cuda, &["cuda", "cu"]),
        (Self::Ptx, &["ptx"]),
        (Self::Cpp, &["cpp", "c++", "cxx"]),
        (Self::Hlsl, &["hlsl", "fx"]),
        (Self::Glsl, &["glsl", "vert", "frag", "comp", "geom", "tesc", "tese"]),
        (Self::Wgsl, &["wgsl"]),
        (Self::Spirv, &["spirv", "spv"]),
        (Self::SpirvAsm, &["spirv-asm", "spirv-assembly", "spv-asm"]),
        (Self::Metal, &["metal"]),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1[0]
    }

    /// Reads the argument of `-target`, or the ending of an output file.
    pub fn from_name(name: &str) -> Option<Target> {
        Self::NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(target, _)| target)
    }

    pub(crate) fn api(self) -> Api {
        match self {
            Self::Cuda | Self::Ptx => Api::Cuda,
            Self::Cpp => Api::Cpu,
            Self::Hlsl | Self::Metal => Api::Direct3D,
            Self::Glsl | Self::Spirv | Self::SpirvAsm => Api::Vulkan,
            Self::Wgsl => Api::WebGpu,
        }
    }
}
