//! The two groups of atoms that exclude one another, and the bitset for those that do not.

/// A language that code is generated in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Hlsl,
    Glsl,
    Spirv,
    Cuda,
    Cpp,
    Metal,
    Wgsl,
    C,
    Llvm,
    SlangVm,
}

impl Target {
    pub const ALL: [Self; 10] = {
        use Target::*;
        [Hlsl, Glsl, Spirv, Cuda, Cpp, Metal, Wgsl, C, Llvm, SlangVm]
    };

    pub fn name(self) -> &'static str {
        ["hlsl", "glsl", "spirv", "cuda", "cpp", "metal", "wgsl", "c", "llvm", "slangvm"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name() == name)
    }
}

/// GLSL's qualifiers for the variables that one ray-tracing or mesh stage hands to another.
pub const PAYLOAD_QUALIFIERS: [&str; 7] = [
    "rayPayloadEXT",
    "rayPayloadInEXT",
    "callableDataEXT",
    "callableDataInEXT",
    "hitAttributeEXT",
    "hitObjectAttributeNV",
    "taskPayloadSharedEXT",
];

/// A kind of entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
    Geometry,
    Hull,
    Domain,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Dispatch,
    Node,
}

/// Each stage with its names, the usual one first.
const STAGES: [(Stage, &[&str]); 16] = [
    (Stage::Compute, &["compute"]),
    (Stage::Vertex, &["vertex"]),
    (Stage::Fragment, &["fragment", "pixel"]),
    (Stage::Geometry, &["geometry"]),
    (Stage::Hull, &["hull", "tesscontrol"]),
    (Stage::Domain, &["domain", "tesseval"]),
    (Stage::Mesh, &["mesh"]),
    (Stage::Amplification, &["amplification", "task"]),
    (Stage::RayGeneration, &["raygeneration", "raygen"]),
    (Stage::Intersection, &["intersection"]),
    (Stage::AnyHit, &["anyhit"]),
    (Stage::ClosestHit, &["closesthit"]),
    (Stage::Miss, &["miss"]),
    (Stage::Callable, &["callable"]),
    (Stage::Dispatch, &["dispatch"]),
    (Stage::Node, &["node"]),
];

impl Stage {
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1[0]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        STAGES.iter().find(|(_, names)| names.contains(&name)).map(|&(stage, _)| stage)
    }

    pub fn is_ray_tracing(self) -> bool {
        (Self::RayGeneration as u8..=Self::Callable as u8).contains(&(self as u8))
    }

    pub(crate) fn bit(self) -> u16 {
        1 << self as u16
    }

    pub(crate) fn first_in(bits: u16) -> Option<Self> {
        STAGES.get(bits.trailing_zeros() as usize).map(|&(stage, _)| stage)
    }
}

/// A set of extensions and optional features, each known by its position in `features.txt`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features([u128; 2]);

fn feature_names() -> impl Iterator<Item = &'static str> {
    include_str!("features.txt").split_ascii_whitespace()
}

impl Features {
    pub const NONE: Self = Self([0; 2]);

    pub fn from_name(name: &str) -> Option<Self> {
        let index = feature_names().position(|feature| feature == name)?;
        let mut words = [0; 2];
        *words.get_mut(index / 128)? = 1 << (index % 128);
        Some(Self(words))
    }

    pub fn union(self, other: Self) -> Self {
        Self([0, 1].map(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self([0, 1].map(|word| self.0[word] & !other.0[word]))
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let is_set = move |index: usize| self.0.get(index / 128).is_some_and(|word| word >> (index % 128) & 1 != 0);
        feature_names().enumerate().filter(move |&(index, _)| is_set(index)).map(|(_, name)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_feature_has_a_bit_of_its_own() {
        for name in feature_names() {
            assert_eq!(Features::from_name(name).unwrap().names().collect::<Vec<_>>(), [name]);
        }
    }
}
