//! Why the service did not take a request or could not finish it. What is wrong with a program is not a refusal: that
//! is an answer with diagnostics.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    Malformed(String),
    #[error("this server needs an access token, sent as `Authorization: Bearer TOKEN`")]
    Unauthorized,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    TooLarge(String),
    /// This client asks too much, and may try again in so many seconds.
    #[error("{0}")]
    TooMany(String, u64),
    /// The server is busy, or a part of it is down. It is worth trying again soon.
    #[error("{0}")]
    Unavailable(String),
    /// This server lacks NVRTC or a GPU.
    #[error("{0}")]
    Unequipped(String),
    #[error("the store of short links is full")]
    StoreFull,
}

impl Refusal {
    /// The cause goes to the log alone, since it may name a path or an address.
    pub fn failed(what: &str, cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "{what} failed");
        Self::Unavailable(format!("{what} failed on the server"))
    }

    pub fn waited_too_long(seconds: u32) -> Self {
        Self::Unavailable(format!("the server is too busy: no worker took this job within {seconds} s"))
    }
}
