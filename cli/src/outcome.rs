//! How a command ends: its messages and its exit code.

use std::io::Write;
use std::process::ExitCode;

use slangpad_compiler::{Message, UsageError};

pub type Outcome = Result<(), Failure>;

pub enum Failure {
    /// The user's program has an error, which has been shown.
    Program,
    /// The command cannot be carried out as it was given.
    Usage(String),
}

impl Failure {
    pub fn usage(error: impl ToString) -> Failure {
        Failure::Usage(error.to_string())
    }

    pub fn report(self) -> ExitCode {
        match self {
            Failure::Program => ExitCode::from(1),
            Failure::Usage(message) => {
                show(&Message::error(message).rendered);
                ExitCode::from(2)
            }
        }
    }
}

impl From<UsageError> for Failure {
    fn from(error: UsageError) -> Failure {
        Failure::usage(error)
    }
}

/// Shows the messages, and fails if any is an error.
pub fn report(messages: &[Message]) -> Outcome {
    show(&messages.iter().map(|message| message.rendered.as_str()).collect::<Vec<_>>().join("\n"));
    if messages.iter().any(Message::is_error) { Err(Failure::Program) } else { Ok(()) }
}

/// Writes to stderr. If that fails there is nowhere left to say so.
pub fn show(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
