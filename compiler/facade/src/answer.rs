//! What the compiler answers. wasm and HTTP pass these on as they are.

use serde::{Deserialize, Serialize};
use slangpad_launch::{Plan, RunResult};
use slangpad_layout::Json;

use crate::{Message, Sources, UsageError};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compiled {
    /// Empty after an error, and without a `-target`.
    pub code: String,
    /// Takes the place of `code` for `-target spirv`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub binary: Vec<u8>,
    /// In source order.
    pub diagnostics: Vec<Message>,
    /// For each line of `code`, the line of the user's that it came from.
    pub source_map: Vec<Option<SourceLine>>,
    /// Every function that is marked as an entry point, or that `-entry` names.
    pub entry_points: Vec<EntryPoint>,
    pub needs: Needs,
    /// In the schema of `slangc -reflection-json`, if the request asked for it.
    #[serde(skip_deserializing)]
    pub reflection: Option<Json>,
    /// Empty unless the request asked for it.
    pub ir: Vec<PassOutput>,
}

impl Compiled {
    pub(crate) fn failed(error: UsageError) -> Compiled {
        Compiled { diagnostics: vec![Message::error(error.to_string())], ..Compiled::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Message::is_error)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: String,
    /// Counts from 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub name: String,
    /// As `-stage` spells it.
    pub stage: String,
}

/// What CUDA code asks of NVRTC and of the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Needs {
    /// The lowest architecture that has all it uses: 70 for `sm_70`, or 0 for any.
    pub minimum_sm: u32,
    /// Whether it holds text of the user's own, from `__intrinsic_asm` or the like.
    pub raw_text: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassOutput {
    pub pass: String,
    pub text: String,
}

/// The answer to [`Compiler::prepare`](crate::Compiler::prepare).
pub struct Prepared {
    /// Its code is in the back end's language; the CPU needs none.
    pub compiled: Compiled,
    /// `None` after an error.
    pub program: Option<Program>,
}

/// A program that is ready to launch. It does not borrow the compiler.
pub struct Program {
    pub plan: Plan,
    /// The IR that the plan was made from, before any back end's passes.
    pub module: slangpad_ir::Module,
    /// Where WebGPU finds the plan's resources; empty for the other back ends.
    pub bindings: slangpad_launch::webgpu::Bindings,
    /// Turns the faults of a run into messages.
    pub sources: Sources,
}

/// The answer to [`Compiler::run`](crate::Compiler::run).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ran {
    pub diagnostics: Vec<Message>,
    /// `None` if the program did not compile, or could not run to its end.
    pub result: Option<RunResult>,
}
