//! What a back end must create and dispatch. Every byte of a plan is in a [`Resource`], parameters included, and
//! resources refer to each other by [`Relocation`]s, never by address.

use serde::{Deserialize, Serialize};

use crate::{Adjustable, Draw, Element, Frame, Input, Number, Sampler, Texture, Write, limits};

/// Everything needed to run a compiled program. Resources are made once and last from frame to frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub resources: Vec<Resource>,
    /// The contents of `SLANG_globalParams`: a [`BufferRole::Parameters`] buffer.
    pub globals: Option<ResourceId>,
    /// Every entry point, of any stage.
    pub kernels: Vec<Kernel>,
    /// What runs in a frame, in order.
    pub dispatches: Vec<Dispatch>,
    /// What is drawn after them, in order. Only WebGPU can.
    pub draws: Vec<Draw>,
    /// The uniforms that are set anew before each frame.
    pub inputs: Vec<Input>,
    /// The buffers to read back. A `//TEST_INPUT:` line can put a texture among them.
    pub outputs: Vec<Output>,
    /// The 2D texture to show as a picture.
    pub image: Option<ResourceId>,
    /// What [`Settings`](crate::Settings) can change, with the values that this plan used.
    pub adjustable: Vec<Adjustable>,
    /// Whether the source's own bytes may stand where a handle is read, so that a buffer's count or address cannot be
    /// trusted to be the plan's.
    pub forged_handles: bool,
}

/// An index into [`Plan::resources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ResourceId(pub u32);

impl ResourceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    /// The path of the parameter that it was made for, such as `scene.lights`.
    pub name: String,
    pub kind: ResourceKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ResourceKind {
    Buffer(Buffer),
    Texture(Texture),
    /// CUDA has no such object: there, a texture carries its own [`Texture::sampler`].
    Sampler(Sampler),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub role: BufferRole,
    pub size: u32,
    /// The first bytes, written over the fill.
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    /// `None` is all zeros.
    pub fill: Option<Fill>,
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum BufferRole {
    /// Device memory that kernels may write.
    #[default]
    Storage,
    /// Device memory behind a `ConstantBuffer` or a `ParameterBlock`.
    Constant,
    /// The globals or a kernel's arguments. No relocation points here, so CUDA keeps these bytes on the host.
    Parameters,
}

/// Eight bytes that hold a buffer's device address, or the handle of a texture or surface object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u32,
    pub target: ResourceId,
}

/// A pattern, written to each scalar of each element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub pattern: Pattern,
    pub element: Element,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pattern {
    #[default]
    Zeros,
    Ones,
    /// The element's index.
    Index,
    /// Floats in 0..1 and integers in 0..100, the same on every run and back end.
    Random {
        seed: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Kernel {
    /// The name of the entry point, which is also its symbol.
    pub name: String,
    pub group_size: [u32; 3],
    /// The [`BufferRole::Parameters`] buffer that holds its uniform parameters.
    pub parameters: Option<ResourceId>,
    /// Where each kernel argument lies in that buffer.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dispatch {
    /// An index into [`Plan::kernels`].
    pub kernel: usize,
    pub groups: Groups,
    /// Whether it runs in frame 0 alone.
    pub once: bool,
}

/// How many thread groups run. A dispatch with a count of zero does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Groups {
    Direct([u32; 3]),
    /// Three `uint`s, read from a buffer just before the dispatch.
    Indirect {
        buffer: ResourceId,
        offset: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub buffer: ResourceId,
    pub element: Element,
    /// The bytes to show, where the source gave a size that ends inside an element.
    pub shown: Option<u32>,
}

impl Plan {
    /// The buffer that `id` names, unless it names something else.
    pub fn buffer(&self, id: ResourceId) -> Option<&Buffer> {
        match &self.resources.get(id.index())?.kind {
            ResourceKind::Buffer(buffer) => Some(buffer),
            _ => None,
        }
    }

    /// The texture that `id` names, unless it names something else.
    pub fn texture(&self, id: ResourceId) -> Option<&Texture> {
        match &self.resources.get(id.index())?.kind {
            ResourceKind::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// What to write into buffers before `frame` runs.
    pub fn writes<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = Write> + 'a {
        self.inputs.iter().map(|input| input.write(frame))
    }

    /// What `frame` dispatches, in order.
    pub fn dispatches_in(&self, frame: &Frame) -> impl Iterator<Item = &Dispatch> {
        let first = frame.index == 0;
        self.dispatches.iter().filter(move |dispatch| first || !dispatch.once)
    }

    /// The bytes that all resources take.
    pub fn size(&self) -> u64 {
        self.resources.iter().map(|resource| resource.kind.size()).fold(0, u64::saturating_add)
    }
}

impl ResourceKind {
    pub fn size(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size.into(),
            Self::Texture(texture) => texture.byte_size(),
            Self::Sampler(_) => 0,
        }
    }
}

impl Buffer {
    /// Whether it starts as all zeros, so that a back end can clear it in place of an upload.
    pub fn is_zero(&self) -> bool {
        self.data.is_empty() && self.fill.is_none() && self.relocations.is_empty()
    }

    /// Its `size` bytes before the first frame, given the address or handle of each resource.
    pub fn initial_bytes(&self, mut address: impl FnMut(ResourceId) -> u64) -> Vec<u8> {
        let mut bytes = vec![0; self.size as usize];
        if let Some(fill) = &self.fill {
            fill.apply(&mut bytes);
        }
        let given = self.data.len().min(bytes.len());
        bytes[..given].copy_from_slice(&self.data[..given]);
        for relocation in &self.relocations {
            if let Some(slot) = bytes.get_mut(relocation.offset as usize..).and_then(|rest| rest.first_chunk_mut()) {
                *slot = address(relocation.target).to_le_bytes();
            }
        }
        bytes
    }
}

impl Fill {
    fn apply(&self, bytes: &mut [u8]) {
        let mut drawn = 0;
        for (index, row) in bytes.chunks_exact_mut(self.element.stride.max(1) as usize).enumerate() {
            for column in &self.element.columns {
                let value = match self.pattern {
                    Pattern::Zeros => Number::Unsigned(0),
                    Pattern::Ones => Number::Unsigned(1),
                    Pattern::Index => Number::Unsigned(index as u64),
                    Pattern::Random { seed } => {
                        drawn += 1;
                        Number::Float(unit_random(seed, drawn) * if column.scalar.is_float() { 1.0 } else { 100.0 })
                    }
                };
                column.scalar.write(value, row.get_mut(column.offset as usize..).unwrap_or_default());
            }
        }
    }
}

/// The `index`th number in 0..1 of the stream `seed`, by SplitMix64.
fn unit_random(seed: u32, index: u32) -> f32 {
    let mut bits = (u64::from(seed) << 32 | u64::from(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits >> 40) as f32 / (1 << 24) as f32
}

impl Groups {
    /// The counts that the first twelve of `bytes` hold, for an indirect dispatch.
    pub fn read(bytes: &[u8]) -> Result<[u32; 3], String> {
        match bytes.as_chunks().0 {
            [x, y, z, ..] => Self::checked([*x, *y, *z].map(u32::from_le_bytes)),
            _ => Err("an indirect dispatch reads three `uint`s, and the buffer ends before them".into()),
        }
    }

    /// Refuses counts that no back end can dispatch.
    pub fn checked(counts: [u32; 3]) -> Result<[u32; 3], String> {
        if counts.iter().zip(limits::GROUPS).all(|(&count, limit)| count <= limit) {
            return Ok(counts);
        }
        Err(format!("a dispatch of {counts:?} thread groups is over the limit of {:?}", limits::GROUPS))
    }
}
