//! The target and the flags that decide bindings and packing.

use slangpad_ir::DataLayout;

use crate::{Kind, Rules};

/// The family of targets that share a binding model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Api {
    #[default]
    Cuda,
    Cpu,
    Direct3D,
    Vulkan,
    WebGpu,
    Metal,
}

/// What Vulkan buffers use when their type does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// std140 for constant buffers, and std430 for the rest.
    #[default]
    Standard,
    /// `-fvk-use-scalar-layout`.
    Scalar,
    /// `-fvk-use-dx-layout`.
    Direct3D,
    /// `-fvk-use-c-layout`.
    C,
}

/// `-fvk-t-shift 10 all`: what to add to the registers of one class to make Vulkan bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    /// `b`, `s`, `t` or `u`.
    pub class: char,
    pub amount: i32,
    /// `None` for all spaces.
    pub space: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub api: Api,
    /// Whether a Direct3D parameter block gets a register space of its own, as it does from `-profile sm_5_1` on.
    pub register_spaces: bool,
    pub packing: Packing,
    pub shifts: Vec<Shift>,
    /// `-fvk-bind-globals`: the binding and the set of the buffer of global uniforms.
    pub globals_binding: Option<(u32, u32)>,
    /// `-default-image-format-unknown`: a writable texture has no format unless it is given one.
    pub unknown_image_formats: bool,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub invert_w: bool,
    /// `-bindless-space-index`: descriptor heaps take the first free space from this one on.
    pub first_bindless_space: u32,
}

impl Options {
    pub fn new(api: Api) -> Self {
        Self { api, ..Self::default() }
    }

    /// The packing of a constant buffer, or of a parameter block.
    pub fn constant_rules(&self, layout: DataLayout) -> Rules {
        self.rules(layout, Rules::ConstantRegisters, Rules::Std140)
    }

    /// The packing of a structured buffer or a storage block.
    pub fn storage_rules(&self, layout: DataLayout) -> Rules {
        self.rules(layout, Rules::Natural, Rules::Std430)
    }

    /// The packing of push constants and shader records.
    pub fn push_constant_rules(&self, layout: DataLayout) -> Rules {
        self.rules(layout, Rules::ConstantRegisters, Rules::Std430)
    }

    fn rules(&self, layout: DataLayout, direct3d: Rules, standard: Rules) -> Rules {
        match (self.api, layout, self.packing) {
            (Api::Cuda, ..) => Rules::Cuda,
            (Api::Cpu, ..) => Rules::Cpu,
            (Api::Metal, ..) if direct3d == Rules::Natural => Rules::C,
            (Api::Metal, ..) => Rules::Metal,
            (Api::Direct3D, ..) | (Api::Vulkan, DataLayout::Default, Packing::Direct3D) => direct3d,
            (Api::WebGpu, ..) | (_, DataLayout::Default, Packing::Standard) => standard,
            (_, DataLayout::Std140, _) => Rules::Std140,
            (_, DataLayout::Std430, _) => Rules::Std430,
            (_, DataLayout::Scalar, _) | (_, DataLayout::Default, Packing::Scalar) => Rules::Natural,
            _ => Rules::C,
        }
    }

    pub(crate) fn has_descriptor_sets(&self) -> bool {
        matches!(self.api, Api::Vulkan | Api::WebGpu)
    }

    pub(crate) fn holds_handles(&self) -> bool {
        matches!(self.api, Api::Cuda | Api::Cpu)
    }

    /// What a resource of a Direct3D register class counts against. A class that has a shift keeps its own numbering.
    pub(crate) fn kind(&self, register: Kind) -> Kind {
        let shifted = self.shifts.iter().any(|shift| Some(shift.class) == register.class());
        if self.has_descriptor_sets() && !shifted { Kind::Descriptor } else { register }
    }

    /// The shift for this very space, or else the one for all spaces.
    pub(crate) fn shift(&self, kind: Kind, space: u32) -> i32 {
        let find = |space| self.shifts.iter().rfind(|shift| Some(shift.class) == kind.class() && shift.space == space);
        find(Some(space)).or_else(|| find(None)).map_or(0, |shift| shift.amount)
    }
}
