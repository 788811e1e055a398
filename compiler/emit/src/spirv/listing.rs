//! The text of a module, in the syntax of `spirv-as`. Ids have the user's names, or say what type or constant they are.

use rustc_hash::FxHashSet;
use slangpad_ir::{Literal, Scalar};
use spv::Op;

use super::assembly::{Assembly, Id, Instruction, Operand, Section};
use crate::writer::Text;
use crate::{Needs, Output};

/// A name that is made of others is cut here, so that nested types do not make the text quadratic.
const LONGEST_NAME: usize = 48;

impl Assembly {
    /// The text, with its source map.
    pub fn listing(&self) -> Output {
        let names = Names::new(self);
        let mut text = Text::default();
        text.verbatim(&format!("; SPIR-V\n; Version: 1.{}", self.minor_version));
        let mut in_block = false;
        for (index, section) in self.sections.iter().enumerate() {
            if index == 0 || index >= Section::Sources as usize {
                text.gap();
            }
            for instruction in section {
                in_block &= !matches!(instruction.op, Op::Label | Op::FunctionEnd);
                if instruction.op == Op::Function {
                    text.gap();
                }
                text.line(
                    format!("{}{}", if in_block { "    " } else { "" }, names.line(instruction)),
                    instruction.span,
                );
                in_block |= instruction.op == Op::Label;
            }
        }
        let (text, lines) = text.finish();
        Output { text, lines, needs: Needs::default() }
    }
}

/// What follows the `%` of each id.
struct Names {
    names: Vec<String>,
    taken: FxHashSet<String>,
}

impl Names {
    fn new(assembly: &Assembly) -> Self {
        let numbers = (0..=assembly.last_id).map(|id| id.to_string()).collect();
        let mut names = Self { names: numbers, taken: FxHashSet::default() };
        for instruction in &assembly.sections[Section::Names as usize] {
            if let [Operand::Id(id), Operand::Text(name)] = &instruction.operands[..] {
                names.give(*id, name);
            }
        }
        for instruction in &assembly.sections[Section::Declarations as usize] {
            if let Some((id, name)) = instruction.result.zip(names.describe(instruction)) {
                names.give(id, &name);
            }
        }
        names
    }

    fn give(&mut self, id: Id, wish: &str) {
        let plain = wish.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
        let mut name: String = plain.take(LONGEST_NAME).collect();
        if name.starts_with(|letter: char| letter.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name += &format!("_{}", id.0);
        }
        self.names[id.0 as usize] = name;
    }

    fn of(&self, id: Id) -> &str {
        &self.names[id.0 as usize]
    }

    fn describe(&self, instruction: &Instruction) -> Option<String> {
        use Operand::{Id, Number};
        let ty = instruction.ty.map_or("", |ty| self.of(ty));
        Some(match (instruction.op, &instruction.operands[..]) {
            (Op::TypeInt, &[Number(32), Number(signed)]) => if signed == 0 { "uint" } else { "int" }.into(),
            (Op::TypeInt, &[Number(bits), Number(signed)]) => {
                format!("{}int{bits}", if signed == 0 { "u" } else { "" })
            }
            (Op::TypeFloat, &[Number(bits)]) => ["half", "float", "double"][bits as usize / 32].into(),
            (Op::TypeVector, &[Id(element), Number(len)]) => format!("{}{len}", self.of(element)),
            (Op::TypeMatrix, &[Id(column), Number(count)]) => format!("matrix{count}_{}", self.of(column)),
            (Op::TypeArray | Op::TypeRuntimeArray, &[Id(element), ..]) => format!("array_{}", self.of(element)),
            (Op::TypePointer, &[Operand::StorageClass(class), Id(pointee)]) => {
                format!("{class:?}_{}", self.of(pointee))
            }
            (Op::TypeVoid | Op::TypeBool | Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage, _) => {
                format!("{:?}", instruction.op).replace("Type", "").to_ascii_lowercase()
            }
            (Op::Constant, &[Operand::Literal(value)]) => format!("{ty}_{}", number(value).replace('-', "n")),
            (Op::ConstantNull, _) => format!("{ty}_zero"),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            _ => return None,
        })
    }

    fn line(&self, instruction: &Instruction) -> String {
        let result = instruction.result.map(|id| format!("%{} =", self.of(id)));
        let ty = instruction.ty.map(Operand::Id);
        let operands = ty.iter().chain(&instruction.operands).map(|operand| self.operand(operand));
        result.into_iter().chain([format!("Op{:?}", instruction.op)]).chain(operands).collect::<Vec<_>>().join(" ")
    }

    fn operand(&self, operand: &Operand) -> String {
        match *operand {
            Operand::Id(id) => format!("%{}", self.of(id)),
            Operand::Number(number) => number.to_string(),
            Operand::Literal(literal) => number(literal),
            Operand::Text(ref text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Operand::Mask(0, _) => "None".into(),
            Operand::Mask(bits, names) => {
                let set = (0..).zip(names).filter(|(bit, _)| bits >> bit & 1 == 1);
                set.map(|(_, &name)| name).collect::<Vec<_>>().join("|")
            }
            Operand::Dim(dim) => format!("{dim:?}").replace("Dim", ""),
            _ => operand.enumerant().map(|(_, name)| format!("{name:?}")).unwrap_or_default(),
        }
    }
}

/// A float that the assembler would not read back exactly is written as raw words.
fn number(literal: Literal) -> String {
    let (bits, value) = (literal.bits, literal.as_f64());
    match literal.scalar {
        Scalar::F64 if value.is_normal() || value == 0.0 => format!("{value:?}"),
        Scalar::F64 => format!("!{:#x} !{:#x}", bits as u32, bits >> 32),
        Scalar::F16 | Scalar::F32 if (value as f32).is_normal() || value == 0.0 => format!("{:?}", value as f32),
        Scalar::F16 | Scalar::F32 => format!("!{bits:#x}"),
        scalar if scalar.is_signed() => literal.as_i64().to_string(),
        _ => bits.to_string(),
    }
}
