//! How a target writes a row, for which scalar types, and what the output must declare for it.

use super::Template;
use crate::Scalar;

/// A consumer of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Cuda,
    Cpp,
    Hlsl,
    Glsl,
    Wgsl,
    Metal,
    Spirv,
    Interpreter,
}

/// A set of [`Dialect`]s, a bit each.
pub(super) type Dialects = u8;

pub(super) const CUDA: Dialects = 1 << Dialect::Cuda as u8;
pub(super) const CPP: Dialects = 1 << Dialect::Cpp as u8;
pub(super) const HLSL: Dialects = 1 << Dialect::Hlsl as u8;
pub(super) const GLSL: Dialects = 1 << Dialect::Glsl as u8;
pub(super) const WGSL: Dialects = 1 << Dialect::Wgsl as u8;
pub(super) const METAL: Dialects = 1 << Dialect::Metal as u8;
pub(super) const INTERPRETER: Dialects = 1 << Dialect::Interpreter as u8;
pub(super) const C: Dialects = CUDA | CPP;
pub(super) const SHADING: Dialects = HLSL | GLSL | WGSL | METAL;
pub(super) const EVERYWHERE: Dialects = !0;

/// A set of keys, a bit each.
pub(super) type Keys = u16;

pub(super) const BOOL: Keys = 1;
pub(super) const I8: Keys = 1 << 1;
pub(super) const I16: Keys = 1 << 2;
pub(super) const I32: Keys = 1 << 3;
pub(super) const I64: Keys = 1 << 4;
pub(super) const U8: Keys = 1 << 5;
pub(super) const U16: Keys = 1 << 6;
pub(super) const U32: Keys = 1 << 7;
pub(super) const U64: Keys = 1 << 8;
pub(super) const F16: Keys = 1 << 9;
pub(super) const F32: Keys = 1 << 10;
pub(super) const F64: Keys = 1 << 11;
/// The key of a row whose first operand holds no scalar: a struct, a pointer, a resource.
const OTHER: Keys = 1 << 12;
pub(super) const SIGNED: Keys = I8 | I16 | I32 | I64;
pub(super) const UNSIGNED: Keys = U8 | U16 | U32 | U64;
pub(super) const INTEGERS: Keys = SIGNED | UNSIGNED;
pub(super) const INT32: Keys = I32 | U32;
pub(super) const INT64: Keys = I64 | U64;
pub(super) const FLOATS: Keys = F16 | F32 | F64;

pub(super) fn key_bit(key: Option<Scalar>) -> Keys {
    match key {
        None => OTHER,
        Some(Scalar::Bool) => BOOL,
        Some(Scalar::I8) => I8,
        Some(Scalar::I16) => I16,
        Some(Scalar::I32) => I32,
        Some(Scalar::I64) => I64,
        Some(Scalar::U8) => U8,
        Some(Scalar::U16) => U16,
        Some(Scalar::U32) => U32,
        Some(Scalar::U64) => U64,
        Some(Scalar::F16) => F16,
        Some(Scalar::F32) => F32,
        Some(Scalar::F64) => F64,
    }
}

/// The widest operands that a spelling of an element-wise row takes. The back end splits wider ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Scalar,
    Vector,
    Matrix,
}

/// Something that the output, or the compiler that takes it, must provide for a spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A GLSL `#extension` or a WGSL `enable`.
    Extension(&'static str),
    /// A GLSL `#version`, where above 450.
    Version(u16),
    /// An HLSL shader model, as in 66 for 6.6.
    ShaderModel(u8),
    /// A CUDA architecture, as in 70 for `compute_70`.
    Architecture(u8),
    /// A header to `#include`.
    Header(&'static str),
    /// Text to print once, ahead of the program.
    Helper(&'static Helper),
}

/// A function that a template calls, in the target's language.
#[derive(Debug, PartialEq, Eq)]
pub struct Helper {
    pub name: &'static str,
    pub text: &'static str,
}

/// One way to write a row.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    dialects: Dialects,
    keys: Keys,
    scalar_only: bool,
    /// Empty where the back end has logic of its own.
    text: &'static str,
    needs: &'static [(Keys, Need)],
}

/// `dialects` write the row as `template`.
pub(super) const fn spell(dialects: Dialects, template: &'static str) -> Spelling {
    Spelling { dialects, keys: !0, scalar_only: false, text: template, needs: &[] }
}

/// `dialects` match on the row's [`Kind`](super::Kind).
pub(super) const fn by_back_end(dialects: Dialects) -> Spelling {
    spell(dialects, "")
}

/// A need that holds for every key.
pub(super) const fn always(need: Need) -> (Keys, Need) {
    (!0, need)
}

pub(super) const fn extension(name: &'static str) -> (Keys, Need) {
    always(Need::Extension(name))
}

pub(super) const fn shader_model(version: u8) -> (Keys, Need) {
    always(Need::ShaderModel(version))
}

impl Spelling {
    pub(super) const fn on(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    pub(super) const fn scalar_only(self) -> Self {
        Self { scalar_only: true, ..self }
    }

    pub(super) const fn needing(self, needs: &'static [(Keys, Need)]) -> Self {
        Self { needs, ..self }
    }

    pub(super) fn serves(&self, dialect: Dialect) -> bool {
        self.dialects & (1 << dialect as u8) != 0
    }

    pub(super) fn applies(&self, dialect: Dialect, key: Option<Scalar>) -> bool {
        self.serves(dialect) && self.keys & key_bit(key) != 0
    }

    /// The text to print, or `None` where the back end matches on the row's [`Kind`](super::Kind).
    pub fn template(&self) -> Option<Template<'static>> {
        (!self.text.is_empty()).then_some(Template::new(self.text))
    }

    /// Whether it names one of its compiler's own functions, as CUDA's `__popc` is.
    pub fn is_intrinsic(&self) -> bool {
        self.text.contains("__")
    }

    /// The widest operands that the template takes in `dialect`, if the row is element-wise.
    pub fn reach(&self, dialect: Dialect) -> Reach {
        match dialect {
            _ if self.scalar_only => Reach::Scalar,
            Dialect::Cuda | Dialect::Cpp | Dialect::Interpreter => Reach::Scalar,
            Dialect::Glsl | Dialect::Wgsl | Dialect::Metal | Dialect::Spirv => Reach::Vector,
            Dialect::Hlsl => Reach::Matrix,
        }
    }

    /// What the output must provide when the row is used with this key.
    pub fn needs(&self, key: Option<Scalar>) -> impl Iterator<Item = Need> + use<> {
        let bit = key_bit(key);
        self.needs.iter().filter(move |(keys, _)| keys & bit != 0).map(|&(_, need)| need)
    }
}
