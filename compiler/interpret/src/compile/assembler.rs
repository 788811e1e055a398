//! Collects the instructions of one function. On the way it folds constants, hands a stored value straight to the
//! loads that follow it, and numbers the slots where lanes wait.

use rustc_hash::FxHashMap;
use slangpad_ir::{BinaryOp, Literal, Scalar};
use slangpad_source::Span;
use smallvec::{SmallVec, smallvec};

use super::allocate;
use crate::code::{Calculation, Function, Inst, Label, Opcode, Operation, Reg, Wait, Words, word_count};
use crate::machine::arithmetic::{SELECT, constant_division};

/// A point ahead where lanes can wait for the others. Targets are joined in the reverse order of their opening.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    slot: u32,
}

/// The current value of a variable, while no lanes have joined since.
#[derive(Clone, Copy)]
struct Known {
    value: Reg,
    joins: u32,
    /// The instruction that wrote it, and the count of mask changes then.
    write: Option<(usize, u32)>,
}

#[derive(Default)]
pub struct Assembler {
    /// The source of the next instruction.
    pub span: Span,
    /// Shared by all the functions of a program.
    pub constants: Vec<u32>,
    constant_indices: FxHashMap<u32, usize>,
    code: Vec<Inst>,
    /// One for each register.
    known: Vec<Option<Known>>,
    joins: u32,
    mask_changes: u32,
    /// For each open target: its label, and whether any lane can go there.
    open: Vec<(Label, bool)>,
    slots: usize,
    /// The label that each one stands for: itself, or an earlier one.
    aliases: Vec<Label>,
}

impl Assembler {
    pub fn new() -> Self {
        let mut assembler = Self::default();
        assembler.constant(0);
        assembler
    }

    pub fn instruction_count(&self) -> usize {
        self.code.len()
    }

    /// Ends the function, and leaves the assembler ready for the next.
    pub fn finish(&mut self, frame: u32) -> Function {
        self.emit(Opcode::Return, &[], 0);
        let mut code = std::mem::take(&mut self.code);
        let registers = allocate::registers(&mut code, std::mem::take(&mut self.known).len());
        allocate::link(&mut code, &std::mem::take(&mut self.aliases));
        Function { code, registers, slots: std::mem::take(&mut self.slots), frame }
    }

    pub fn constant(&mut self, word: u32) -> Reg {
        let index = *self.constant_indices.entry(word).or_insert(self.constants.len());
        if index == self.constants.len() {
            self.constants.push(word);
        }
        Reg::constant(index)
    }

    pub fn literal(&mut self, literal: Literal) -> Words {
        (0..word_count(literal.scalar)).map(|word| self.constant((literal.bits >> (32 * word)) as u32)).collect()
    }

    pub fn value_of(&self, reg: Reg) -> Option<u32> {
        reg.is_constant().then(|| self.constants[reg.index()])
    }

    /// Adds an instruction with this many new registers as its outputs.
    pub fn emit(&mut self, op: Opcode, inputs: &[Reg], outputs: usize) -> Words {
        let is_pure = op.is_pure();
        self.emit_with(op, inputs, outputs, is_pure)
    }

    /// `is_impersonal` says that lanes with the same inputs get the same outputs.
    pub fn emit_with(&mut self, op: Opcode, inputs: &[Reg], outputs: usize, is_impersonal: bool) -> Words {
        let is_uniform = is_impersonal && inputs.iter().all(|input| input.is_uniform());
        let output = |index| Reg::local(index).with_uniformity(is_uniform);
        let outputs: Words = (self.known.len()..).take(outputs).map(output).collect();
        self.known.resize(self.known.len() + outputs.len(), None);
        self.code.push(Inst::new(op, outputs.clone(), inputs.into(), self.span));
        outputs
    }

    pub fn emit_word(&mut self, op: Opcode, inputs: &[Reg]) -> Reg {
        self.emit(op, inputs, 1)[0]
    }

    /// A register that may be assigned. It is only ever read through [`read`](Self::read). `is_in_step` says
    /// that all the lanes that will read it change it together, and in the same way.
    pub fn variable(&mut self, initial: Reg, is_in_step: bool) -> Reg {
        let variable = self.emit_with(Opcode::Copy, &[initial], 1, is_in_step)[0];
        self.remember_write(variable, initial);
        variable
    }

    pub fn read(&mut self, variable: Reg) -> Reg {
        if let Some(known) = self.known[variable.index()].filter(|known| known.joins == self.joins) {
            return known.value;
        }
        let value = self.emit_word(Opcode::Copy, &[variable]);
        self.known[variable.index()] = Some(Known { value, joins: self.joins, write: None });
        value
    }

    pub fn assign(&mut self, variable: Reg, value: Reg) {
        // An earlier write under the same mask was never read from the register, so this one takes its place.
        let op = match self.known[variable.index()].and_then(|known| known.write) {
            Some((position, mask_changes)) if mask_changes == self.mask_changes => self.code[position].erase(),
            _ => Opcode::Assign,
        };
        self.code.push(Inst::new(op, smallvec![variable], smallvec![value], self.span));
        self.remember_write(variable, value);
    }

    fn remember_write(&mut self, variable: Reg, value: Reg) {
        let write = Some((self.code.len() - 1, self.mask_changes));
        self.known[variable.index()] = Some(Known { value, joins: self.joins, write });
    }

    /// `accept` where `condition` is not zero.
    pub fn select(&mut self, condition: Reg, accept: Reg, reject: Reg) -> Reg {
        match self.value_of(condition) {
            Some(0) => reject,
            None if accept != reject => self.emit_word(Opcode::Kernel(SELECT), &[condition, accept, reject]),
            _ => accept,
        }
    }

    pub fn calculate(&mut self, operation: Operation, operands: &[(Scalar, &[Reg])], result: Scalar) -> Words {
        let calculation = Calculation { operation, operands: operands.iter().map(|it| it.0).collect(), result };
        let literal = |&(scalar, words): &(Scalar, &[Reg])| {
            let bits = words.iter().rev().try_fold(0, |bits, &word| Some(bits << 32 | u64::from(self.value_of(word)?)));
            Some(Literal::from_bits(scalar, bits?))
        };
        if let Some(literals) = operands.iter().map(literal).collect::<Option<SmallVec<[Literal; 3]>>>() {
            return self.literal(calculation.apply(&literals));
        }
        if let (Operation::Binary(op), &[(scalar @ (Scalar::I32 | Scalar::U32), &[left]), (_, &[right])]) =
            (operation, operands)
            && let Some(cheaper) = self.reduce(op, scalar, left, right)
        {
            return smallvec![cheaper];
        }
        let inputs: Words = operands.iter().flat_map(|it| it.1).copied().collect();
        let op = calculation.kernel().map_or(Opcode::Evaluate(calculation), Opcode::Kernel);
        self.emit(op, &inputs, word_count(result))
    }

    /// A cheaper way to do 32-bit arithmetic with a constant.
    fn reduce(&mut self, op: BinaryOp, scalar: Scalar, left: Reg, right: Reg) -> Option<Reg> {
        use BinaryOp::*;
        let (left, right) =
            if matches!(op, Add | Multiply) && left.is_constant() { (right, left) } else { (left, right) };
        let constant = self.value_of(right)?;
        let is_unsigned_power = scalar == Scalar::U32 && constant.is_power_of_two();
        Some(match (op, constant) {
            (Add | Subtract | Or | ShiftLeft | ShiftRight, 0) => left,
            (Multiply | And, 0) => Reg::ZERO,
            (Multiply, _) if constant.is_power_of_two() => self.with_constant(ShiftLeft, left, constant.ilog2()),
            (Divide, _) if is_unsigned_power => self.with_constant(ShiftRight, left, constant.ilog2()),
            (Remainder, _) if is_unsigned_power => self.with_constant(And, left, constant - 1),
            (Divide, 2..0x8000_0000) => {
                let (kernel, factors) = constant_division(scalar, constant);
                let [multiplier, shift] = factors.map(|factor| self.constant(factor));
                self.emit_word(Opcode::Kernel(kernel), &[left, multiplier, shift])
            }
            (Remainder, 2..0x8000_0000) => {
                let quotient = self.reduce(Divide, scalar, left, right)?;
                let whole = self.binary(Multiply, quotient, right);
                self.binary(Subtract, left, whole)
            }
            _ => return None,
        })
    }

    /// An operation on two `uint`s.
    pub fn binary(&mut self, op: BinaryOp, left: Reg, right: Reg) -> Reg {
        let result = if op.is_comparison() { Scalar::Bool } else { Scalar::U32 };
        self.calculate(Operation::Binary(op), &[(Scalar::U32, &[left]), (Scalar::U32, &[right])], result)[0]
    }

    pub fn with_constant(&mut self, op: BinaryOp, left: Reg, right: u32) -> Reg {
        let right = self.constant(right);
        self.binary(op, left, right)
    }

    /// Between integer types, most conversions only rename registers.
    pub fn convert(&mut self, words: &[Reg], from: Scalar, to: Scalar) -> Words {
        let extends_narrow_sign = from.is_signed() && from.bits() < to.bits().min(32);
        if from == to || from.is_integer() && to.is_integer() && from.bits() == to.bits() {
            return words.into();
        }
        if from.is_float() || !to.is_integer() || extends_narrow_sign {
            return self.calculate(Operation::Convert, &[(from, words)], to);
        }
        match to.bits() {
            64 if from.is_signed() => {
                let sign = [(Scalar::I32, words), (Scalar::I32, &[self.constant(31)])];
                smallvec![words[0], self.calculate(Operation::Binary(BinaryOp::ShiftRight), &sign, Scalar::I32)[0]]
            }
            64 => smallvec![words[0], Reg::ZERO],
            32 => smallvec![words[0]],
            _ => smallvec![self.with_constant(BinaryOp::And, words[0], to.mask() as u32)],
        }
    }

    pub fn open(&mut self) -> Target {
        let label = self.label();
        self.open.push((label, false));
        self.slots = self.slots.max(self.open.len());
        Target { slot: self.open.len() as u32 - 1 }
    }

    /// Sends the lanes where `condition` is false to `target`.
    pub fn branch(&mut self, condition: Reg, target: Target) {
        if self.value_of(condition).is_none_or(|known| known == 0) {
            let wait = self.wait(target);
            self.emit(Opcode::Branch(wait), &[condition], 0);
        }
    }

    /// Sends every active lane to `target`.
    pub fn park(&mut self, target: Target) {
        let wait = self.wait(target);
        self.emit(Opcode::Park(wait), &[], 0);
    }

    fn wait(&mut self, target: Target) -> Wait {
        self.open[target.slot as usize].1 = true;
        self.mask_changes += 1;
        Wait { slot: target.slot, skip: self.open.last().map_or(0, |innermost| innermost.0) }
    }

    /// Closes the innermost target here.
    pub fn join(&mut self) {
        let Some((label, reached)) = self.open.pop() else { return };
        let outer = self.open.last().map_or(label, |outer| outer.0);
        if !reached && outer != label {
            self.aliases[label as usize] = outer;
            return;
        }
        self.mark(label);
        if reached {
            self.emit(Opcode::Join(Wait { slot: self.open.len() as u32, skip: outer }), &[], 0);
        }
    }

    /// The top of a loop.
    pub fn top(&mut self) -> Label {
        let label = self.label();
        self.mark(label);
        label
    }

    fn mark(&mut self, label: Label) {
        self.joins += 1;
        self.mask_changes += 1;
        self.emit(Opcode::Mark(label), &[], 0);
    }

    fn label(&mut self) -> Label {
        self.aliases.push(self.aliases.len() as Label);
        self.aliases.len() as Label - 1
    }
}
