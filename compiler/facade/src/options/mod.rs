//! slangc's command line, with its spellings and its defaults.
//!
//! A flag is implemented, or listed here as one that cannot change our output, or an error that names it.

mod flags;
mod target;

use slangpad_ir::Stage;
use slangpad_source::{WarningMode, WarningModes};

pub use target::Target;
pub(crate) use target::{api, capability_target};

/// A fault in the flags, and not in the program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UsageError {
    #[error("the flag `{0}` is unknown, or slangpad does not implement it")]
    UnknownFlag(String),
    #[error("the flag `{0}` needs a value")]
    MissingValue(String),
    #[error("`{value}` is not a value that slangpad takes for `{flag}`; expected {expected}")]
    BadValue { flag: String, value: String, expected: String },
    #[error("`{0}` is given twice; slangpad makes one output at a time")]
    Repeated(String),
    #[error("with several entry points, each `-stage` must follow its `-entry`")]
    StrayStage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FloatMode {
    #[default]
    Default,
    Precise,
    Fast,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntryRequest {
    pub(crate) name: String,
    pub(crate) stage: Option<Stage>,
}

/// The public fields are those that the caller acts on, since the compiler has no files and no NVRTC.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The arguments that are not flags.
    pub inputs: Vec<String>,
    pub target: Option<Target>,
    /// `-o`
    pub output: Option<String>,
    /// `-reflection-json`
    pub reflection_path: Option<String>,
    /// `-dump-ir`
    pub dump_ir: bool,
    /// `-output-using-type`, for `--format slang-test`.
    pub output_using_type: bool,
    /// `-g`: 0 for none, 1 for line numbers, 2 or 3 for everything.
    pub debug_level: u8,
    /// `-O`
    pub optimization_level: Option<u8>,
    /// `-fp-mode`
    pub float_mode: FloatMode,
    /// `-D`
    pub defines: Vec<(String, String)>,
    /// `-capability`, and what follows a `+` in `-profile`.
    pub capabilities: Vec<String>,
    /// `-Xnvrtc`
    pub nvrtc_args: Vec<String>,

    /// `-fvk-use-entrypoint-name`
    pub keep_entry_point_name: bool,
    pub(crate) include_paths: Vec<String>,
    pub(crate) entry_points: Vec<EntryRequest>,
    pub(crate) profile: Option<String>,
    pub(crate) language_version: Option<u32>,
    pub(crate) allow_glsl: bool,
    pub(crate) unscoped_enums: bool,
    pub(crate) specializations: Vec<String>,
    pub(crate) conformances: Vec<String>,
    pub(crate) row_major: bool,
    pub(crate) ignore_capabilities: bool,
    pub(crate) restrictive_capabilities: bool,
    pub(crate) layout: slangpad_layout::Options,
    pub(crate) no_codegen: bool,
    pub(crate) validate_ir: bool,
    pub(crate) dispatch: Option<[u32; 3]>,
    all_warnings_are_errors: bool,
    warning_modes: WarningModes,
}

impl Options {
    pub fn parse(args: &[String]) -> Result<Options, UsageError> {
        flags::parse(args)
    }

    pub(crate) fn warning_mode(&self, code: u32) -> WarningMode {
        let default = if self.all_warnings_are_errors { WarningMode::Error } else { WarningMode::On };
        self.warning_modes.iter().rfind(|entry| entry.0 == code).map_or(default, |entry| entry.1)
    }
}
