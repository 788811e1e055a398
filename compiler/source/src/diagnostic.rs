//! Errors and warnings as data. Codes are slangc's for the same fault; the words are ours.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// What a pragma or a flag makes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningMode {
    On,
    Off,
    /// Shown only the first time.
    Once,
    Error,
}

/// Warning codes with their modes. The last entry for a code counts.
pub type WarningModes = Vec<(u32, WarningMode)>;

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// 30015 prints as `E30015`.
    pub code: u32,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    pub help: Option<String>,
}

impl Diagnostic {
    /// The code of a fault that has none, such as one that a downstream compiler reports.
    pub const NO_CODE: u32 = 0;
    /// The code for valid Slang that this compiler does not implement.
    pub const UNSUPPORTED: u32 = 90001;
    /// The code for input past one of this compiler's stated limits.
    pub const LIMIT: u32 = 90002;

    pub fn error(code: u32, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, code, span, message: message.into(), notes: Vec::new(), help: None }
    }

    pub fn warning(code: u32, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    /// An error for a feature that we lack. `what` is a noun phrase.
    pub fn unsupported(span: Span, what: impl Display) -> Diagnostic {
        Diagnostic::error(Diagnostic::UNSUPPORTED, span, format!("slangpad does not support {what}"))
    }

    /// An error for input past a limit, which `message` should state.
    pub fn limit(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Diagnostic::LIMIT, span, message)
    }

    #[must_use]
    pub fn note(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help = Some(text.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The code as people see it, such as `E30015`.
    pub fn code_name(&self) -> Option<String> {
        (self.code != Diagnostic::NO_CODE).then(|| format!("E{:05}", self.code))
    }
}
