//! The slangpad command.

mod compile;
mod cpu;
mod files;
#[cfg(feature = "server")]
mod gpu;
mod host;
mod outcome;
mod run;
#[cfg(feature = "webgpu")]
mod webgpu;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use outcome::{Failure, Outcome};

/// The compiler recurses as deeply as source nests. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 256 << 20;

/// A Slang compiler and playground.
#[derive(Parser)]
#[command(name = "slangpad", version)]
enum Command {
    /// Translate Slang to another language; with no -target, only check it
    Compile(compile::Args),
    /// Run a compute kernel, and print its text and its buffers
    Run(run::Args),
    /// Serve the playground and its HTTP API
    #[cfg(feature = "server")]
    Serve(Box<slangpad_server::Settings>),
    /// What `serve` starts to compile and run programs
    #[cfg(feature = "server")]
    #[command(hide = true)]
    Worker,
    /// Print a script that makes a shell complete slangpad's arguments
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| parse_arguments().and_then(execute));
    match thread.map(|thread| thread.join()) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Ok(Err(failure))) => failure.report(),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => Failure::Usage(format!("cannot start a thread: {error}")).report(),
    }
}

fn execute(command: Command) -> Outcome {
    match command {
        Command::Compile(args) => compile::compile(args),
        Command::Run(args) => run::run(args),
        #[cfg(feature = "server")]
        Command::Serve(settings) => slangpad_server::serve(&settings).map_err(Failure::usage),
        #[cfg(feature = "server")]
        Command::Worker => slangpad_server::work().map_err(Failure::usage),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "slangpad", &mut script);
            files::write(None, &script)
        }
    }
}

/// Our own options have two dashes, and may stand anywhere among slangc's flags, which have one. Those and the file
/// names are moved behind a `--`, where clap passes them through.
fn parse_arguments() -> Result<Command, Failure> {
    let args: Result<Vec<String>, _> = std::env::args_os().map(|arg| arg.into_string()).collect();
    let args = args.map_err(|arg| Failure::Usage(format!("the argument `{}` is not Unicode", arg.display())))?;
    let definition = Command::command();
    let subcommand = args.get(1).and_then(|name| definition.find_subcommand(name));
    let Some(subcommand) = subcommand.filter(|it| matches!(it.get_name(), "compile" | "run")) else {
        return Ok(Command::parse_from(args));
    };
    let (mut ours, mut passed) = (args[..2].to_vec(), vec!["--".to_owned()]);
    let mut rest = args.into_iter().skip(2);
    while let Some(arg) = rest.next() {
        if arg == "--" {
            passed.extend(std::iter::once(arg).chain(rest.by_ref()));
        } else if arg == "-Xnvrtc..." || arg == "-Xnvrtc" {
            let count = if arg == "-Xnvrtc" { 1 } else { rest.clone().take_while(|arg| arg != "-X.").count() };
            passed.extend(std::iter::once(arg).chain(rest.by_ref().take(count)));
        } else if arg.starts_with("--") || arg == "-h" {
            let option = subcommand.get_arguments().find(|option| option.get_long() == arg.get(2..));
            let takes_value = option.is_some_and(|option| option.get_action().takes_values());
            ours.extend(std::iter::once(arg).chain(rest.by_ref().take(usize::from(takes_value))));
        } else {
            passed.push(arg);
        }
    }
    Ok(Command::parse_from(ours.into_iter().chain(passed)))
}
