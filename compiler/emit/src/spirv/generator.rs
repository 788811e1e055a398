//! The state of a translation, and the ways to add instructions that all its parts use.
//!
//! Each entry point gets its own copy of the functions that it calls, since what an instruction becomes can depend on
//! the stage. Types, constants and shader parameters are shared.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::{Function, GlobalId, Module, Scalar, Type, TypeId, Value};
use slangpad_layout::{Memory, Rules};
use slangpad_source::{Diagnostic, Span};
use spv::{AddressingModel, Capability, Decoration, GlslStd450Op, MemoryModel, Op, SourceLanguage, StorageClass};

use super::Settings;
use super::assembly::{Assembly, Id, Instruction, Operand, Section, operands};
use super::places::Slot;
use super::stages::Shader;
use super::types::{Layout, Storage};

pub(super) struct Generator<'a> {
    pub module: &'a Module,
    pub storage: Storage<'a>,
    pub settings: Settings,
    pub assembly: Assembly,
    pub type_ids: FxHashMap<(TypeId, Layout), Id>,
    pub memories: FxHashMap<Rules, Memory>,
    pub constants: FxHashSet<Id>,
    pub parameters: FxHashMap<GlobalId, Slot>,
    pub shader: Shader<'a>,
    pub body: Body<'a>,
    /// The source of the next instruction.
    pub span: Span,
    error: Option<Diagnostic>,
}

/// The function that is being translated.
pub(super) struct Body<'a> {
    pub function: &'a Function,
    pub parameters: Vec<Slot>,
    pub slots: FxHashMap<Value, Slot>,
    /// The values that derive from `NonUniformResourceIndex`.
    pub non_uniform: FxHashSet<Value>,
    /// Where `break` and `continue` go, for each loop, switch and scope.
    pub exits: FxHashMap<Value, (Id, Id)>,
    /// They must all be at the start of the first block.
    pub variables: Vec<Instruction>,
    pub code: Vec<Instruction>,
    /// The block that instructions go to; `None` once it has its terminator.
    pub label: Option<Id>,
}

impl<'a> Body<'a> {
    pub fn new(function: &'a Function) -> Self {
        let (parameters, slots, non_uniform, exits, variables, code, label) = Default::default();
        Self { function, parameters, slots, non_uniform, exits, variables, code, label }
    }
}

impl<'a> Generator<'a> {
    /// `module` has an entry point.
    pub fn new(module: &'a Module, storage: Storage<'a>, settings: Settings) -> Self {
        let (type_ids, memories, constants, parameters, span, error) = Default::default();
        let first = &module.entry_points[0];
        let (shader, body) = (Shader::new(first), Body::new(&module.functions[first.function]));
        let assembly = Assembly::new(settings.minor_version);
        Self {
            module,
            storage,
            settings,
            assembly,
            type_ids,
            memories,
            constants,
            parameters,
            shader,
            body,
            span,
            error,
        }
    }

    pub fn finish(mut self) -> Result<Assembly, Diagnostic> {
        let has_addresses = self.assembly.has(Capability::PhysicalStorageBufferAddresses);
        let model = if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        self.assembly.state(
            Section::MemoryModel,
            Op::MemoryModel,
            operands![model, MemoryModel::GLSL450],
            Span::NOWHERE,
        );
        self.assembly.state(Section::Sources, Op::Source, operands![SourceLanguage::Slang, 1], Span::NOWHERE);
        self.error.map_or(Ok(self.assembly), Err)
    }

    /// Fails the whole output. The first failure is the one reported.
    pub fn unsupported<T: Default>(&mut self, what: impl Display) -> T {
        self.error.get_or_insert_with(|| Diagnostic::unsupported(self.span, format_args!("{what} in SPIR-V")));
        T::default()
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.body.function.ty(value)
    }

    /// The component type of a number, of an atomic or of an address.
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        match self.module.types[ty] {
            Type::Atomic(inner) => self.scalar_of(inner),
            Type::Pointer { .. } => Some(Scalar::U64),
            _ => self.module.types.scalar_of(ty),
        }
    }

    /// The component type and the length of a scalar or a vector.
    pub fn shape(&self, ty: TypeId) -> (Scalar, u32) {
        (self.scalar_of(ty).unwrap_or(Scalar::U32), self.module.types.member_count(ty).unwrap_or(1))
    }

    /// Adds an instruction that has a result.
    pub fn compute(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        let result = self.assembly.id();
        self.body.code.push(Instruction { op, ty: Some(ty), result: Some(result), operands, span: self.span });
        result
    }

    /// Adds an instruction that has none.
    pub fn perform(&mut self, op: Op, operands: Vec<Operand>) {
        self.body.code.push(Instruction { op, ty: None, result: None, operands, span: self.span });
    }

    /// An instruction of the `GLSL.std.450` set.
    pub fn extended(&mut self, op: GlslStd450Op, ty: Id, arguments: Vec<Id>) -> Id {
        let set = self.assembly.intern(Section::Imports, Op::ExtInstImport, None, operands!["GLSL.std.450"]);
        self.compute(Op::ExtInst, ty, operands![set, op; arguments])
    }

    /// A local variable, whose initial value must be a constant.
    pub fn local(&mut self, ty: Id, initial: Option<Id>) -> Id {
        let (ty, result) = (Some(self.pointer_type(StorageClass::Function, ty)), self.assembly.id());
        let operands = operands![StorageClass::Function; initial];
        self.body.variables.push(Instruction { op: Op::Variable, ty, result: Some(result), operands, span: self.span });
        result
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration) {
        self.assembly.state(Section::Decorations, Op::Decorate, operands![id, decoration], self.span);
    }

    pub fn decorate_with(&mut self, id: Id, decoration: Decoration, argument: impl Into<Operand>) {
        self.assembly.state(Section::Decorations, Op::Decorate, operands![id, decoration, argument.into()], self.span);
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.assembly.state(Section::Names, Op::Name, operands![id, name], self.span);
        }
    }
}
