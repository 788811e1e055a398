//! `-target sharedlib` and `-target exe`: the C++ output, built by this machine's GCC or Clang. Whatever that says of a
//! line of C++ is said here of the Slang line behind it.

use std::io::Write;
use std::process::{Command, Stdio};

use slangpad_compiler::{Compiled, Diagnostic, FloatMode, Options, Request, Sources, Span, Target};

use crate::files;
use crate::outcome::Failure;

/// The first versions that have `__builtin_bit_cast`.
const OLDEST_GCC: u32 = 11;
const OLDEST_CLANG: u32 = 9;

/// Builds the file that `-o` names. The answer has no code.
pub fn build(request: &Request, options: &Options) -> Result<Compiled, Failure> {
    let output = options.output.as_deref().filter(|&path| path != "-");
    let output = output.ok_or_else(|| Failure::usage("this target is a file of machine code: name it with `-o`"))?;
    let mut compiled = files::compiler().compile(request);
    if compiled.has_errors() {
        return Ok(compiled);
    }
    let mut command = Command::new(find_compiler()?);
    // Line tables let the linker, too, say where an error is.
    command.args(["-std=c++17", "-O2", "-g1", "-w", "-fwrapv", "-fno-strict-aliasing", "-x", "c++", "-", "-o", output]);
    command.args(match options.float_mode {
        FloatMode::Default => None,
        FloatMode::Precise => Some("-ffp-contract=off"),
        FloatMode::Fast => Some("-ffast-math"),
    });
    if options.target == Some(Target::SharedLibrary) {
        command.args(["-shared", "-fPIC"]);
    }
    let code = std::mem::take(&mut compiled.code);
    let run = command.env("LC_ALL", "C").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(|mut child| {
        child.stdin.take().map_or(Ok(()), |mut input| input.write_all(code.as_bytes()))?;
        child.wait_with_output()
    });
    let run = run.map_err(|error| Failure::Usage(format!("cannot run the C++ compiler: {error}")))?;
    if !run.status.success() {
        let (log, sources) = (String::from_utf8_lossy(&run.stderr), Sources::of(&request.files));
        for (line, text) in errors(&log) {
            let origin = line.and_then(|line| compiled.source_map.get(line.checked_sub(1)?)?.as_ref());
            let span = origin.map_or(Span::NOWHERE, |origin| sources.span_of(origin));
            let error = Diagnostic::error(Diagnostic::NO_CODE, span, format!("C++: {text}"));
            compiled.diagnostics.push(sources.describe(&error));
        }
    }
    Ok(compiled)
}

/// The compiler that `CXX` names, or else the first on the path that is new enough.
fn find_compiler() -> Result<String, Failure> {
    let names = std::env::var("CXX").map_or(["c++", "g++", "clang++"].map(String::from).into(), |name| vec![name]);
    let ask = |name: &str, flag| {
        Some(String::from_utf8_lossy(&Command::new(name).arg(flag).output().ok()?.stdout).into_owned())
    };
    let is_recent = |name: &str| {
        let oldest = if ask(name, "--version")?.contains("clang") { OLDEST_CLANG } else { OLDEST_GCC };
        Some(ask(name, "-dumpversion")?.trim().split('.').next()?.parse::<u32>().ok()? >= oldest)
    };
    names.iter().find(|name| is_recent(name) == Some(true)).cloned().ok_or_else(|| {
        let tried = names.join(", ");
        Failure::Usage(format!("this target needs GCC {OLDEST_GCC} or Clang {OLDEST_CLANG} or later; tried {tried}"))
    })
}

/// The compile and link errors in the log of a failed build, each with its line of C++. There is at least one.
fn errors(log: &str) -> Vec<(Option<usize>, &str)> {
    fn error(line: &str) -> Option<(Option<usize>, &str)> {
        let start = line.find("error: ").map(|at| at + "error: ".len()).or_else(|| line.find("undefined reference"))?;
        let (place, text) = line.split_at(start);
        let number = place.split_once("<stdin>:").and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        let is_summary = text.starts_with("ld returned") || text.starts_with("linker command failed");
        (!is_summary).then_some((number, text))
    }
    let errors: Vec<_> = log.lines().filter(|line| !line.starts_with(' ')).filter_map(error).collect();
    if errors.is_empty() { vec![(None, log.trim())] } else { errors }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compile_and_link_errors_keep_their_lines() {
        let log = "<stdin>: In function 'int main()':\n<stdin>:7:12: error: 'a::b' is not declared: error: x\n\
                   /usr/bin/ld: /tmp/c.o: in function `main':\n/home/<stdin>:9: undefined reference to `f'\n\
                   collect2: error: ld returned 1 exit status\n";
        assert_eq!(
            errors(log),
            [(Some(7), "'a::b' is not declared: error: x"), (Some(9), "undefined reference to `f'")]
        );
        assert_eq!(errors("out of disk\n"), [(None, "out of disk")]);
    }
}
