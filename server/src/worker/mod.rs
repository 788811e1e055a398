//! Worker processes. `pool` and `process` are the server's side; the rest runs in the worker, which loads what it
//! needs, gives up its rights, and only then reads a job.

mod compiler;
#[cfg(target_os = "linux")]
mod confine;
mod gpu_host;
mod pool;
mod process;
pub(crate) mod protocol;

use std::io::{self, Read, Write};

pub(crate) use pool::{Failure, Pool};
use protocol::{Ready, Reply, Setup, Task, Trade};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slangpad_compiler::Message;
use slangpad_launch::limits::PRINTED_BYTES;

use crate::RunAnswer;

const SUBCOMMAND: &str = "worker";

#[cfg(not(target_os = "linux"))]
mod confine {
    const LINUX_ONLY: &str = "confinement needs Linux";

    pub fn compiler(_memory_bytes: u64) -> Result<(), &'static str> {
        Err(LINUX_ONLY)
    }

    pub fn gpu_host() -> Result<(), &'static str> {
        Err(LINUX_ONLY)
    }
}

/// Is a worker until standard input closes. The compiler recurses deeply, so call it with a large stack.
pub fn work() -> io::Result<()> {
    let Setup { trade, limits } = receive()?;
    match trade {
        Trade::Compiler { nvrtc, refuse_raw_text } => {
            attend(compiler::CompileWorker::start(nvrtc, refuse_raw_text, limits), compiler::CompileWorker::perform)
        }
        Trade::GpuHost { single_use } => {
            attend(gpu_host::GpuHost::start(single_use, limits), gpu_host::GpuHost::perform)
        }
    }
}

/// `perform` gives `None` for a task of the other trade.
fn attend<W>(started: Result<(W, Ready), String>, perform: fn(&W, Task) -> Option<Reply>) -> io::Result<()> {
    send(&started.as_ref().map(|(_, ready)| ready))?;
    let Ok((worker, _)) = started else { return Ok(()) };
    loop {
        send(&perform(&worker, receive()?).ok_or(io::ErrorKind::InvalidInput)?)?;
    }
}

fn receive<T: DeserializeOwned>() -> io::Result<T> {
    let mut header = protocol::Header::default();
    io::stdin().read_exact(&mut header)?;
    let mut message = vec![0; protocol::length(header)?];
    io::stdin().read_exact(&mut message)?;
    protocol::decode(&message)
}

fn send(message: &impl Serialize) -> io::Result<()> {
    let (message, mut output) = (protocol::encode(message), io::stdout().lock());
    output.write_all(&protocol::header(&message)?)?;
    output.write_all(&message)?;
    output.flush()
}

/// A run's answer as a product. Text that was dropped is an error, since the client cannot ask for the rest.
fn conclude(mut answer: RunAnswer, raw: bool) -> protocol::Product {
    if answer.result.printed_truncated {
        let text = format!("the program printed more than a run keeps, which is at most {PRINTED_BYTES} bytes");
        answer.diagnostics.push(Message::error(text));
    }
    protocol::Product::Answer(answer.into_json(raw))
}
