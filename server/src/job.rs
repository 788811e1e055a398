//! What clients ask of workers.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use slangpad_compiler::{Compiled, Message, Request};
use slangpad_launch::{Backend, Frame};

use crate::answer::{self, RunAnswer};

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    Ptx(Request),
    Run(RunRequest),
}

/// The body of `POST /api/run`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    #[serde(flatten)]
    pub request: Request,
    /// The best that the server has, if `None`.
    #[serde(default)]
    pub backend: Option<Backend>,
    /// Whether the GPU checks bounds. A run without checks is for timing.
    #[serde(default = "checks_by_default")]
    pub checks: bool,
    /// The last frame to run.
    #[serde(default)]
    pub frame: Frame,
    /// Whether to answer with each buffer's bytes, in place of its values.
    #[serde(default)]
    pub raw: bool,
}

fn checks_by_default() -> bool {
    true
}

impl Job {
    pub fn request(&self) -> &Request {
        let (Self::Ptx(request) | Self::Run(RunRequest { request, .. })) = self;
        request
    }

    /// The answer where a worker gave none.
    pub fn failure(&self, backend: Backend, message: String) -> Bytes {
        let diagnostics = vec![Message::error(message)];
        match self {
            Self::Ptx(_) => answer::ptx_json(&Compiled { diagnostics, ..Compiled::default() }),
            Self::Run(request) => RunAnswer::failed(backend, diagnostics).into_json(request.raw),
        }
    }
}
