//! A SPIR-V module as instructions in sections, and its binary form. Sections can be added to in any order.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::Literal;
use slangpad_source::{Diagnostic, Span};
use spv::Op;

/// An instruction's first word has 16 bits for its length.
const LONGEST_INSTRUCTION: usize = u16::MAX as usize;

/// The default is no id, and stands in after an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(pub u32);

macro_rules! operand_kinds {
    ($($kind:ident),+) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Operand {
            Id(Id),
            Number(u32),
            /// The value of a constant.
            Literal(Literal),
            Text(String),
            /// With the name of each bit, from the lowest.
            Mask(u32, &'static [&'static str]),
            $($kind(spv::$kind),)+
        }

        impl Operand {
            /// The number and the name of an enumerant.
            pub fn enumerant(&self) -> Option<(u32, &dyn std::fmt::Debug)> {
                match self {
                    $(Self::$kind(value) => Some((*value as u32, value)),)+
                    _ => None,
                }
            }
        }

        $(impl From<spv::$kind> for Operand {
            fn from(value: spv::$kind) -> Self {
                Self::$kind(value)
            }
        })+
    };
}

operand_kinds!(
    AddressingModel,
    BuiltIn,
    Capability,
    Decoration,
    Dim,
    ExecutionMode,
    ExecutionModel,
    GlslStd450Op,
    GroupOperation,
    ImageFormat,
    MemoryModel,
    SourceLanguage,
    StorageClass
);

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<u32> for Operand {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Operand {
    /// A string ends at its first zero byte.
    fn from(text: &str) -> Self {
        Self::Text(text.split('\0').next().unwrap_or_default().into())
    }
}

impl Operand {
    /// A mask with no bit set.
    pub const NONE: Self = Self::Mask(0, &[]);

    fn encode(&self, words: &mut Vec<u32>) {
        match *self {
            Self::Id(Id(word)) | Self::Number(word) | Self::Mask(word, _) => words.push(word),
            Self::Literal(literal) => {
                let bits = if literal.scalar.is_signed() { literal.as_i64().cast_unsigned() } else { literal.bits };
                words.push(bits as u32);
                words.extend((literal.scalar.bits() == 64).then_some((bits >> 32) as u32));
            }
            Self::Text(ref text) => {
                let mut bytes = text.as_bytes().to_vec();
                bytes.resize(text.len() + 4, 0);
                words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
            }
            _ => words.extend(self.enumerant().map(|enumerant| enumerant.0)),
        }
    }
}

/// `operands![a, b; rest]` converts `a`, `b` and every item of `rest` to an [`Operand`].
macro_rules! operands {
    ($($operand:expr),* $(,)?) => {
        vec![$($crate::spirv::assembly::Operand::from($operand)),*]
    };
    ($($operand:expr),*; $rest:expr) => {
        [$($crate::spirv::assembly::Operand::from($operand)),*]
            .into_iter()
            .chain($rest.into_iter().map($crate::spirv::assembly::Operand::from))
            .collect::<Vec<$crate::spirv::assembly::Operand>>()
    };
}
pub(super) use operands;

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub op: Op,
    pub ty: Option<Id>,
    pub result: Option<Id>,
    pub operands: Vec<Operand>,
    pub span: Span,
}

/// In the order that a module must have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Decorations,
    /// Types, constants and global variables.
    Declarations,
    Functions,
}

#[derive(Debug, Default)]
pub struct Assembly {
    pub(super) minor_version: u8,
    pub(super) sections: [Vec<Instruction>; Section::Functions as usize + 1],
    /// Ids count from 1.
    pub(super) last_id: u32,
    interned: FxHashMap<(Op, Option<Id>, Vec<Operand>), Id>,
    stated: FxHashSet<(Op, Vec<Operand>)>,
}

impl Assembly {
    pub(super) fn new(minor_version: u8) -> Self {
        Self { minor_version, ..Self::default() }
    }

    pub(super) fn id(&mut self) -> Id {
        self.last_id += 1;
        Id(self.last_id)
    }

    pub(super) fn push(&mut self, section: Section, instruction: Instruction) {
        self.sections[section as usize].push(instruction);
    }

    /// Adds an instruction that has a result.
    pub(super) fn define(
        &mut self,
        section: Section,
        op: Op,
        ty: Option<Id>,
        operands: Vec<Operand>,
        span: Span,
    ) -> Id {
        let result = self.id();
        self.push(section, Instruction { op, ty, result: Some(result), operands, span });
        result
    }

    /// Like [`define`](Self::define), but equal instructions are one.
    pub(super) fn intern(&mut self, section: Section, op: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let key = (op, ty, operands);
        if let Some(&known) = self.interned.get(&key) {
            return known;
        }
        let result = self.define(section, op, ty, key.2.clone(), Span::NOWHERE);
        self.interned.insert(key, result);
        result
    }

    /// Adds an instruction that has no result, unless it is there already.
    pub(super) fn state(&mut self, section: Section, op: Op, operands: Vec<Operand>, span: Span) {
        if self.stated.insert((op, operands.clone())) {
            self.push(section, Instruction { op, ty: None, result: None, operands, span });
        }
    }

    pub(super) fn has(&self, capability: spv::Capability) -> bool {
        self.stated.contains(&(Op::Capability, operands![capability]))
    }

    /// The binary form, in little-endian words.
    pub fn binary(&self) -> Result<Vec<u8>, Diagnostic> {
        let version = 1 << 16 | u32::from(self.minor_version) << 8;
        let mut words = vec![spv::MAGIC_NUMBER, version, 0, self.last_id + 1, 0];
        for instruction in self.sections.iter().flatten() {
            let start = words.len();
            words.push(instruction.op as u32);
            words.extend([instruction.ty, instruction.result].into_iter().flatten().map(|id| id.0));
            instruction.operands.iter().for_each(|operand| operand.encode(&mut words));
            let length = words.len() - start;
            if length > LONGEST_INSTRUCTION {
                let message = format!(
                    "an array or a string is longer than the {LONGEST_INSTRUCTION} words that fit in a SPIR-V instruction"
                );
                return Err(Diagnostic::limit(instruction.span, message));
            }
            words[start] |= (length as u32) << 16;
        }
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}

#[cfg(test)]
mod tests {
    use slangpad_ir::Scalar;

    use super::*;

    fn encoded(operand: Operand) -> Vec<u32> {
        let mut words = Vec::new();
        operand.encode(&mut words);
        words
    }

    #[test]
    fn a_string_always_has_its_terminator() {
        assert_eq!(encoded("abc".into()), [0x0063_6261]);
        assert_eq!(encoded("main".into()), [0x6e69_616d, 0]);
    }

    #[test]
    fn narrow_literals_fill_their_word_by_their_sign() {
        assert_eq!(encoded(Operand::Literal(Literal::from_i64(Scalar::I8, -1))), [u32::MAX]);
        assert_eq!(encoded(Operand::Literal(Literal::from_i64(Scalar::U8, -1))), [0xff]);
        assert_eq!(encoded(Operand::Literal(Literal::from_i64(Scalar::I64, 1 << 32))), [0, 1]);
    }

    #[test]
    fn an_instruction_that_cannot_be_encoded_is_refused() {
        let mut assembly = Assembly::new(5);
        assembly.intern(Section::Declarations, Op::ConstantComposite, None, vec![Operand::Id(Id(1)); 70_000]);
        assert_eq!(assembly.binary().unwrap_err().code, Diagnostic::LIMIT);
    }
}
