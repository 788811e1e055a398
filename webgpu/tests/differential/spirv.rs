//! Takes GLSL and HLSL to SPIR-V with their own compilers, and fits the bindings of any SPIR-V to a wgpu pipeline.

use std::process::Command;

use slangpad_compiler::launch::ResourceId;
use slangpad_compiler::launch::webgpu::{Bindings, Bound, Usage};

const HEADER_WORDS: usize = 5;
const OP_CAPABILITY: u32 = 17;
const OP_TYPE_POINTER: u32 = 32;
const OP_VARIABLE: u32 = 59;
const OP_DECORATE: u32 = 71;
const BUFFER_ADDRESSES: u32 = 5347;
const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;
const UNIFORM_CLASS: u32 = 2;
const PUSH_CONSTANT_CLASS: u32 = 9;

const DXC: &str = "dxc in -Fo out -T cs_6_7 -HV 2021 -enable-16bit-types";

/// The runner has no push constants, so they become a uniform buffer here.
const PUSH_CONSTANTS: u32 = 999;

pub struct Shader {
    words: Vec<u32>,
    entry_point: String,
    has_register_classes: bool,
}

pub fn compile(code: &str, target: &str, entry_point: &str) -> Result<Shader, String> {
    let code = code.replace("push_constant, std430", &format!("binding = {PUSH_CONSTANTS}, std140"));
    let line = match target {
        "glsl" => format!("glslang in -o out -S comp --target-env vulkan1.3 --source-entrypoint main -e {entry_point}"),
        _ => format!(
            "{DXC} -E {entry_point} -spirv -fspv-target-env=vulkan1.2 \
             -fvk-use-dx-layout -fvk-t-shift 100 all -fvk-u-shift 200 all -fvk-s-shift 300 all"
        ),
    };
    // DXC's own validator passes some modules that no driver takes.
    let validate = "spirv-val out --target-env vulkan1.3 --scalar-block-layout";
    Ok(Shader::new(&translate(&code, &[&line, validate])?, entry_point, target == "hlsl"))
}

pub fn dxil(code: &str, entry_point: &str) -> Result<Vec<u8>, String> {
    translate(code, &[&format!("{DXC} -E {entry_point}")])
}

/// Runs command lines that read the file `in` and leave the file `out`.
fn translate(code: &str, lines: &[&str]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), code).unwrap();
    for line in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        let ran = Command::new(words[0]).args(&words[1..]).current_dir(&folder).output();
        let ran = ran.map_err(|error| format!("cannot run {}: {error}", words[0]))?;
        if !ran.status.success() {
            return Err(format!("{}\n{code}", String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat())));
        }
    }
    Ok(std::fs::read(folder.path().join("out")).unwrap())
}

impl Shader {
    fn new(bytes: &[u8], entry_point: &str, has_register_classes: bool) -> Self {
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        Self { words, entry_point: entry_point.into(), has_register_classes }
    }

    /// slangpad's own SPIR-V, with its push constants moved to a uniform buffer.
    pub fn own(bytes: &[u8], entry_point: &str) -> Self {
        let mut shader = Self::new(bytes, entry_point, false);
        let mut added = Vec::new();
        for (opcode, class) in [(OP_TYPE_POINTER, 2), (OP_VARIABLE, 3)] {
            for at in shader.instructions(opcode) {
                if shader.words[at + class] == PUSH_CONSTANT_CLASS {
                    shader.words[at + class] = UNIFORM_CLASS;
                    let decorate =
                        |(decoration, value)| [4 << 16 | OP_DECORATE, shader.words[at + 2], decoration, value];
                    let bound = [(DESCRIPTOR_SET, 0), (BINDING, PUSH_CONSTANTS)].into_iter().flat_map(decorate);
                    added.extend(bound.filter(|_| opcode == OP_VARIABLE));
                }
            }
        }
        if let Some(&first) = shader.instructions(OP_DECORATE).first() {
            shader.words.splice(first..first, added);
        }
        shader
    }

    pub fn uses_addresses(&self) -> bool {
        self.instructions(OP_CAPABILITY).into_iter().any(|at| self.words[at + 1] == BUFFER_ADDRESSES)
    }

    /// Numbers the bindings of each set from zero, as wgpu does, on both sides. Returns whether the shader's are all there.
    pub fn rebind(&mut self, bindings: &mut Bindings, parameters: Option<ResourceId>) -> bool {
        bindings.list.retain(|binding| !binding.kernels.is_empty());
        let mut old = Vec::new();
        for binding in &mut bindings.list {
            let index = match binding.bound {
                Bound::Buffer { id, .. } if !self.has_register_classes && Some(id) == parameters => PUSH_CONSTANTS,
                _ if !self.has_register_classes => binding.index,
                Bound::Sampler(_) => binding.index + 300,
                Bound::Buffer { usage, .. } | Bound::Texture { usage, .. } => match usage {
                    Usage::Uniform => binding.index,
                    Usage::Read => binding.index + 100,
                    Usage::Write | Usage::ReadWrite => binding.index + 200,
                },
            };
            binding.index = old.iter().filter(|&&(set, _)| set == binding.group).count() as u32;
            old.push((binding.group, index));
        }
        let sets = self.decorations(DESCRIPTOR_SET);
        self.decorations(BINDING).into_iter().all(|(id, at)| {
            let set = sets.iter().find(|set| set.0 == id).map_or(0, |set| self.words[set.1]);
            let position = old.iter().position(|&slot| slot == (set, self.words[at]));
            position.inspect(|&position| self.words[at] = bindings.list[position].index).is_some()
        })
    }

    /// Where each instruction with this opcode starts.
    fn instructions(&self, opcode: u32) -> Vec<usize> {
        let next = |&at: &usize| Some(at + (self.words[at] >> 16) as usize).filter(|&next| next < self.words.len());
        std::iter::successors(Some(HEADER_WORDS), next).filter(|&at| self.words[at] & 0xffff == opcode).collect()
    }

    /// Each id that has the decoration, and where its value is.
    fn decorations(&self, decoration: u32) -> Vec<(u32, usize)> {
        let wanted = self.instructions(OP_DECORATE).into_iter().filter(|&at| self.words[at + 2] == decoration);
        wanted.map(|at| (self.words[at + 1], at + 3)).collect()
    }

    #[expect(unsafe_code, reason = "wgpu hands SPIR-V to the driver unchecked")]
    pub fn load(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let entry_point =
            wgpu::PassthroughShaderEntryPoint { name: (&self.entry_point).into(), workgroup_size: (0, 0, 0) };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            entry_points: vec![entry_point].into(),
            spirv: Some((&self.words).into()),
            ..Default::default()
        };
        // SAFETY: a shader compiler made the module, and `rebind` found each of its bindings in the pipeline's layout.
        unsafe { device.create_shader_module_passthrough(descriptor) }
    }
}
