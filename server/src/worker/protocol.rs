//! What the server and a worker say to each other over the worker's standard input and output: MessagePack, each
//! message after its length. First a [`Setup`] is answered by a [`Ready`], then each [`Task`] by a [`Reply`].

use std::io;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slangpad_compiler::Request;
use slangpad_cuda::Device;
use slangpad_cuda::nvrtc::Installation;

use crate::Limits;
use crate::job::RunRequest;

const MESSAGE_BYTES: usize = 256 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub trade: Trade,
    pub limits: Limits,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Trade {
    Compiler { nvrtc: Option<Installation>, refuse_raw_text: bool },
    GpuHost { single_use: bool },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ready {
    /// Why the kernel does not confine this worker, if it does not.
    pub unconfined: Option<String>,
    pub device: Option<Device>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Ptx(Request),
    Interpret(RunRequest),
    Build { request: RunRequest, architecture: u32 },
    Execute { build: Bytes, cached: bool },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reply {
    pub product: Product,
    /// The worker must not be given another job.
    pub spent: bool,
}

/// The server passes these bytes on without reading them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Product {
    /// JSON, for the client.
    Answer(Bytes),
    /// For [`Task::Execute`]. One that is `contained` can touch only its own memory, and may share a GPU context.
    Build { build: Bytes, contained: bool },
}

impl Product {
    pub fn size(&self) -> usize {
        let (Self::Answer(bytes) | Self::Build { build: bytes, .. }) = self;
        bytes.len()
    }
}

pub(crate) type Header = [u8; 4];

pub(crate) fn header(message: &[u8]) -> io::Result<Header> {
    u32::try_from(message.len()).map(u32::to_be_bytes).map_err(io::Error::other)
}

pub(crate) fn length(header: Header) -> io::Result<usize> {
    let length = u32::from_be_bytes(header) as usize;
    if length <= MESSAGE_BYTES { Ok(length) } else { Err(io::ErrorKind::InvalidData.into()) }
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    // Writing plain data to a vector cannot fail.
    rmp_serde::to_vec_named(message).unwrap_or_default()
}

pub(crate) fn decode<T: DeserializeOwned>(message: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(message).map_err(io::Error::other)
}
