//! `slangpad compile`

use slangpad_compiler::Target;

use crate::files;
use crate::outcome::{self, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Source files and slangc's flags, such as: main.slang -target cuda -entry main -o main.cu
    #[arg(required = true, value_name = "FILE | FLAG", value_hint = clap::ValueHint::FilePath)]
    args: Vec<String>,
}

pub fn compile(args: Args) -> Outcome {
    let (mut request, options) = files::request(args.args)?;
    request.reflection = options.reflection_path.is_some();
    request.ir = options.dump_ir;
    if request.reflection && options.target.is_none() {
        return Err(Failure::Usage("`-reflection-json` needs a `-target`, since layout depends on it".to_owned()));
    }
    let compiled = match options.target {
        #[cfg(feature = "server")]
        Some(Target::Ptx) => crate::gpu::ptx(&request)?,
        #[cfg(not(feature = "server"))]
        Some(Target::Ptx) => return Err(Failure::Usage("this slangpad was built without CUDA".to_owned())),
        Some(Target::SharedLibrary | Target::Executable) => crate::host::build(&request, &options)?,
        _ => files::compiler().compile(&request),
    };
    for stage in &compiled.ir {
        outcome::show(&format!("### {}\n{}\n", stage.pass, stage.text));
    }
    outcome::report(&compiled.diagnostics)?;
    if let Some(reflection) = &compiled.reflection {
        files::write_json(options.reflection_path.as_deref(), reflection)?;
    }
    let bytes = if compiled.binary.is_empty() { compiled.code.as_bytes() } else { &compiled.binary };
    if bytes.is_empty() { Ok(()) } else { files::write(options.output.as_deref(), bytes) }
}
