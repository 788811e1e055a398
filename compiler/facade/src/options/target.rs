//! The languages that Slang is compiled to.

use serde::{Deserialize, Serialize};
use slangpad_ir::primitive::Dialect;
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
    /// For these two the compiler answers with C++, which the command line hands to a C++ compiler.
    SharedLibrary,
    Executable,
}

impl Target {
    /// The targets that have a back end. A program can be checked against the others, but no more.
    pub const SUPPORTED: &[Target] = &[
        Self::Cuda,
        Self::Ptx,
        Self::Cpp,
        Self::Hlsl,
        Self::Glsl,
        Self::Wgsl,
        #[cfg(feature = "metal")]
        Self::Metal,
        #[cfg(feature = "spirv")]
        Self::Spirv,
        #[cfg(feature = "spirv")]
        Self::SpirvAsm,
    ];

    /// In the order of the variants: the name for `-target`, then its other names and file endings.
    const NAMES: [(Target, &[&str]); 11] = [
        (Self::Cuda, &["cuda", "cu"]),
        (Self::Ptx, &["ptx"]),
        (Self::Cpp, &["cpp", "c++", "cxx"]),
        (Self::Hlsl, &["hlsl", "fx"]),
        (Self::Glsl, &["glsl", "vert", "frag", "comp", "geom", "tesc", "tese"]),
        (Self::Wgsl, &["wgsl"]),
        (Self::Spirv, &["spirv", "spv"]),
        (Self::SpirvAsm, &["spirv-asm", "spirv-assembly", "spv-asm"]),
        (Self::Metal, &["metal"]),
        (Self::SharedLibrary, &["sharedlib", "shader-sharedlib", "sharedlibrary", "dll", "so"]),
        (Self::Executable, &["exe", "executable"]),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1[0]
    }

    /// Reads the argument of `-target`, or the ending of an output file.
    pub fn from_name(name: &str) -> Option<Target> {
        Self::NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(target, _)| target)
    }

    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Self::Cuda | Self::Ptx => Dialect::Cuda,
            Self::Cpp | Self::SharedLibrary | Self::Executable => Dialect::Cpp,
            Self::Hlsl => Dialect::Hlsl,
            Self::Glsl => Dialect::Glsl,
            Self::Wgsl => Dialect::Wgsl,
            Self::Spirv | Self::SpirvAsm => Dialect::Spirv,
            Self::Metal => Dialect::Metal,
        }
    }
}

/// The binding model of a target.
pub(crate) fn api(dialect: Dialect) -> Api {
    match dialect {
        Dialect::Cuda | Dialect::Interpreter => Api::Cuda,
        Dialect::Cpp => Api::Cpu,
        Dialect::Hlsl => Api::Direct3D,
        Dialect::Glsl | Dialect::Spirv => Api::Vulkan,
        Dialect::Wgsl => Api::WebGpu,
        Dialect::Metal => Api::Metal,
    }
}

/// The target whose capabilities a dialect has. The interpreter models CUDA.
pub(crate) fn capability_target(dialect: Dialect) -> slangpad_capability::Target {
    use slangpad_capability::Target;
    match dialect {
        Dialect::Cuda | Dialect::Interpreter => Target::Cuda,
        Dialect::Cpp => Target::Cpp,
        Dialect::Hlsl => Target::Hlsl,
        Dialect::Glsl => Target::Glsl,
        Dialect::Wgsl => Target::Wgsl,
        Dialect::Spirv => Target::Spirv,
        Dialect::Metal => Target::Metal,
    }
}
