//! CUDA text to PTX and machine code, by NVRTC.

mod find;
mod headers;
mod library;
mod log;
mod options;
mod ptx;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use elf::ElfBytes;
use elf::endian::LittleEndian;
use serde::{Deserialize, Serialize};

pub use find::Search;
use library::{Library, Program};
pub use log::Message;
pub use options::{FloatingPoint, Options, Target};
pub use ptx::MappedPtx;

use crate::support;

/// What NVRTC calls the text. It is absolute, so that NVRTC does not put the working directory in the PTX.
const PROGRAM_NAME: &str = "/kernel.cu";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "NVRTC was not found: install the CUDA toolkit, or `pip install nvidia-cuda-nvrtc nvidia-cuda-runtime \
         nvidia-cuda-crt`, or set SLANGPAD_NVRTC to its path"
    )]
    NotFound,
    #[error("there is no NVRTC library at {}", .0.display())]
    NotAt(PathBuf),
    #[error("NVRTC does not load: {0}")]
    Load(#[from] libloading::Error),
    #[error("the program needs sm_{needed}, and the newest architecture at hand is sm_{available}")]
    Architecture { needed: u32, available: u32 },
    #[error("NVRTC {version} cannot compile for a GPU as old as sm_{gpu}")]
    OldGpu { version: Version, gpu: u32 },
    #[error("the program needs cuda_fp16.h, which was not found beside NVRTC: install `nvidia-cuda-runtime`")]
    NoHeaders,
    #[error("ray-tracing stages need OptiX's headers: on the command line, name their folder with `-Xnvrtc -IFOLDER`")]
    NoOptix,
    #[error("the CUDA text holds a NUL character")]
    Nul(#[from] std::ffi::NulError),
    #[error("NVRTC ran out of memory")]
    OutOfMemory,
    #[error("NVRTC failed with `nvrtcResult` {0}")]
    Status(i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Where one installation of NVRTC lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installation {
    /// A path, or a bare name for the loader to find.
    pub library: PathBuf,
    /// The folder that holds `cuda_fp16.h`.
    pub include: Option<PathBuf>,
}

pub struct Nvrtc {
    library: Library,
    installation: Installation,
    /// CUDA's headers by name, once they are held in memory.
    headers: Option<BTreeMap<String, String>>,
}

/// What NVRTC made of a text.
#[derive(Debug)]
pub struct Compilation {
    pub messages: Vec<Message>,
    /// `None` where a message is an error.
    pub output: Option<Output>,
}

#[derive(Debug)]
pub struct Output {
    /// With line directives, which [`MappedPtx`] reads.
    pub ptx: String,
    /// For [`Target::Gpu`]: what the driver loads.
    pub image: Image,
}

/// Machine code, or PTX for a GPU that is newer than this NVRTC.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Image(#[serde(with = "serde_bytes")] pub(crate) Vec<u8>);

impl Image {
    /// The device memory that loading machine code takes, with its `__device__` variables; 0 for PTX.
    pub fn loaded_bytes(&self) -> u64 {
        let sections = ElfBytes::<LittleEndian>::minimal_parse(&self.0).ok().and_then(|cubin| cubin.section_headers());
        sections.into_iter().flatten().map(|section| section.sh_size).fold(0, u64::saturating_add)
    }
}

impl Nvrtc {
    pub fn open(installation: Installation) -> Result<Self, Error> {
        Ok(Self { library: Library::open(&installation.library)?, installation, headers: None })
    }

    pub fn installation(&self) -> &Installation {
        &self.installation
    }

    pub fn version(&self) -> Version {
        self.library.version
    }

    /// Reads the headers that translated code includes into memory, and takes their folder off the include path.
    /// After this, compiling opens no file unless the text asks for one.
    pub fn hold_headers(&mut self) {
        self.headers = Some(self.installation.include.as_deref().map(headers::read).unwrap_or_default());
    }

    pub fn compile(&self, code: &str, options: &Options) -> Result<Compilation, Error> {
        if self.installation.include.is_none() && headers::are_needed(code) {
            return Err(Error::NoHeaders);
        }
        let architecture = options.architecture(&self.library.architectures, self.version())?;
        let mut flags = options.flags(architecture, self.version(), code);
        let mut headers = Vec::new();
        match &self.headers {
            Some(held) if headers::are_needed(code) => headers.extend(held.iter().map(|(k, v)| (&**k, &**v))),
            Some(_) => {}
            None => flags.extend(self.installation.include.as_deref().map(include_flag)),
        }
        if matches!(options.target, Target::Gpu(_)) {
            for (name, text) in support::headers(code) {
                flags.push(format!("--pre-include={name}"));
                headers.push((name, text));
            }
        }

        let program = Program::new(&self.library, code, &headers)?;
        let succeeded = program.compile(&flags)?;
        let log = program.log()?;
        if !succeeded && log.contains("open source file \"optix.h\"") {
            return Err(Error::NoOptix);
        }
        let messages = log::parse(&log, succeeded);
        if !succeeded {
            return Ok(Compilation { messages, output: None });
        }
        let ptx = program.ptx()?;
        let image = match options.target {
            Target::Gpu(gpu) if gpu == architecture => program.cubin()?,
            Target::Gpu(_) => [ptx.as_bytes(), b"\0"].concat(),
            Target::Ptx => Vec::new(),
        };
        Ok(Compilation { messages, output: Some(Output { ptx, image: Image(image) }) })
    }
}

fn include_flag(folder: &Path) -> String {
    format!("--include-path={}", folder.display())
}
