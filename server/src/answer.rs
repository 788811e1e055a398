//! The JSON of `/api/ptx` and `/api/run`. Arrays of bytes are base64 strings in it.

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use slangpad_compiler::{Compiled, Message, Ran};
use slangpad_cuda::KernelReport;
use slangpad_launch::{Backend, RunResult, format};

/// `Shown` is how the result is written.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunAnswer<Shown = RunResult> {
    pub diagnostics: Vec<Message>,
    /// Whether the program ran. If not, the result is empty.
    pub completed: bool,
    pub ptx: Option<String>,
    /// Whether another request's compile was used.
    pub cached: bool,
    pub kernels: Vec<KernelReport>,
    #[serde(flatten)]
    pub result: Shown,
}

impl RunAnswer {
    pub fn new(backend: Backend, Ran { diagnostics, result }: Ran) -> Self {
        let completed = result.is_some();
        let result = result.unwrap_or_else(|| RunResult { backend, ..RunResult::default() });
        Self { diagnostics, completed, ptx: None, cached: false, kernels: Vec::new(), result }
    }

    pub fn failed(backend: Backend, diagnostics: Vec<Message>) -> Self {
        Self::new(backend, Ran { diagnostics, result: None })
    }

    pub fn into_ran(self) -> Ran {
        Ran { diagnostics: self.diagnostics, result: self.completed.then_some(self.result) }
    }

    /// `raw` leaves buffers as bytes.
    pub(crate) fn into_json(self, raw: bool) -> Bytes {
        if raw {
            return json(&self);
        }
        let Self { diagnostics, completed, ptx, cached, kernels, result } = self;
        json(&RunAnswer { diagnostics, completed, ptx, cached, kernels, result: format::Json::new(&result) })
    }

    pub(crate) fn from_raw_json(json: &[u8]) -> io::Result<Self> {
        let mut answer: Self = serde_json::from_slice(json)?;
        let RunResult { buffers, image, .. } = &mut answer.result;
        for bytes in buffers.iter_mut().map(|buffer| &mut buffer.bytes).chain(image.as_mut().map(|it| &mut it.pixels)) {
            *bytes = BASE64_STANDARD.decode(&bytes).map_err(io::Error::other)?;
        }
        Ok(answer)
    }
}

pub(crate) fn ptx_json(compiled: &Compiled) -> Bytes {
    #[derive(Serialize)]
    struct PtxAnswer<'a> {
        ptx: Option<&'a str>,
        #[serde(flatten)]
        compiled: &'a Compiled,
    }
    json(&PtxAnswer { ptx: (!compiled.has_errors()).then_some(&compiled.code), compiled })
}

fn json(value: &impl Serialize) -> Bytes {
    struct Base64Bytes;
    impl serde_json::ser::Formatter for Base64Bytes {
        fn write_byte_array<W: ?Sized + io::Write>(&mut self, writer: &mut W, bytes: &[u8]) -> io::Result<()> {
            write!(writer, "\"{}\"", BASE64_STANDARD.encode(bytes))
        }
    }
    let mut json = Vec::new();
    // Writing plain data to a vector cannot fail.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(&mut json, Base64Bytes));
    json.into()
}
