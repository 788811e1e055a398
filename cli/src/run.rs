//! `slangpad run`

use slangpad_compiler::launch::{self, Frame, format};

use crate::files;
use crate::outcome::{self, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Where to run it [default: cpu, or the best that a --server has]
    #[arg(long, value_enum)]
    backend: Option<Backend>,
    /// Report accesses out of bounds and, on the CPU, races, uninitialised reads and divergent barriers
    #[arg(long)]
    check: bool,
    /// Run an animated program up to this frame, at 60 to the second
    #[arg(long, default_value_t = 0)]
    frame: u32,
    /// Write the picture that the program draws, as a PNG
    #[arg(long, value_name = "FILE")]
    image: Option<String>,
    #[command(flatten)]
    cpu: crate::cpu::Args,
    #[cfg(feature = "server")]
    #[command(flatten)]
    remote: crate::gpu::Remote,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Source files and slangc's flags, such as: main.slang -entry main -DSIZE=4
    #[arg(required = true, value_name = "FILE | FLAG", value_hint = clap::ValueHint::FilePath)]
    args: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    Cpu,
    Cuda,
    Webgpu,
}

impl From<Backend> for launch::Backend {
    fn from(backend: Backend) -> Self {
        match backend {
            Backend::Cpu => Self::Cpu,
            Backend::Cuda => Self::Cuda,
            Backend::Webgpu => Self::WebGpu,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The printed text, then the start of each buffer
    Text,
    Json,
    /// As Slang's test suite expects it: a value on each line
    SlangTest,
}

pub fn run(args: Args) -> Outcome {
    let (request, options) = files::request(args.args)?;
    let frame = Frame { index: args.frame, time: args.frame as f32 / 60.0, ..Frame::default() };
    let ran = match args.backend {
        #[cfg(feature = "webgpu")]
        Some(Backend::Webgpu) => crate::webgpu::run(&request, &frame),
        #[cfg(not(feature = "webgpu"))]
        Some(Backend::Webgpu) => return Err(Failure::usage("this slangpad was built without WebGPU")),
        #[cfg(feature = "server")]
        backend if args.remote.server.is_some() => args.remote.run(request, frame, backend.map(Backend::into))?,
        #[cfg(feature = "server")]
        Some(Backend::Cuda) => crate::gpu::run(request, frame, args.check)?,
        #[cfg(not(feature = "server"))]
        Some(Backend::Cuda) => return Err(Failure::usage("this slangpad was built without CUDA")),
        Some(Backend::Cpu) | None => crate::cpu::run(&request, &frame, args.check, &args.cpu),
    };
    if let Some(result) = &ran.result {
        match args.format {
            Format::Text => files::write(None, format::Text(result).to_string().as_bytes()),
            Format::Json => files::write_json(None, &format::Json::new(result)),
            Format::SlangTest => files::write(
                None,
                format::SlangTest { result, typed: options.output_using_type }.to_string().as_bytes(),
            ),
        }?;
    }
    outcome::report(&ran.diagnostics)?;
    let Some(path) = args.image else { return Ok(()) };
    let image = ran.result.and_then(|result| result.image);
    files::write_png(&path, &image.ok_or_else(|| Failure::usage("the program draws no picture for `--image`"))?)
}
