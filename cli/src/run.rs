//! `slangpad run`

use slangpad_compiler::launch::{Frame, format};

use crate::files;
use crate::outcome::{self, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Where to run it
    #[arg(long, value_enum, default_value_t = Backend::Cpu)]
    backend: Backend,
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
    let ran = match args.backend {
        Backend::Cpu => files::compiler().run(&request, &Frame::default()),
        Backend::Cuda => return Err(Failure::Usage("this slangpad was built without CUDA".to_owned())),
        Backend::Webgpu => return Err(Failure::Usage("the command line has no WebGPU back end".to_owned())),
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
    outcome::report(&ran.diagnostics)
}
