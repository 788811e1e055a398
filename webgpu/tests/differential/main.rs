//! Runs the SPIR-V, GLSL, HLSL and WGSL of each test program on Vulkan, and compares the buffers with the interpreter's.
//!
//! It needs `glslang`, `dxc` and a Vulkan driver, which `scripts/test` installs. `SLANGPAD_PROGRAMS` may name a file of
//! other programs to try, each on a line with its flags.

mod spirv;

use std::path::Path;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use slangpad_compiler::launch::{Frame, Number, RunResult};
use slangpad_compiler::{Compiler, Program, Request, RunOptions, Target};
use slangpad_webgpu::Session;

/// Relative to the larger of the value and 1. The drivers' elementary functions are not exact.
const TOLERANCE: f64 = 2e-3;

fn main() -> std::process::ExitCode {
    let programs = match std::env::var("SLANGPAD_PROGRAMS") {
        Ok(list) => std::fs::read_to_string(list).unwrap().lines().map(str::to_owned).collect(),
        Err(_) => own_programs(),
    };
    let trials = programs.iter().flat_map(|program| {
        ["spirv", "glsl", "hlsl", "wgsl"].map(|target| {
            let program = program.clone();
            Trial::ignorable_test(format!("{target} {program}"), move || compare(&program, target))
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Those that fill a buffer without a fault. The interpreter's waves are wider than a driver's need be.
fn own_programs() -> Vec<String> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests")).unwrap();
    let with_flags = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let flags = text.lines().filter_map(|line| line.strip_prefix("// flags:")).collect::<String>();
        let is_portable =
            text.lines().filter_map(|line| line.strip_prefix("// targets:")).all(|targets| targets.contains("glsl"));
        let is_wanted =
            is_portable && text.contains("// expect ") && !text.contains("// fault:") && !text.contains("Wave");
        is_wanted.then(|| format!("{}{flags}", path.display()))
    };
    glob::glob("**/*.slang").unwrap().map(Result::unwrap).filter_map(with_flags).collect()
}

/// A program that the target cannot express is ignored here: its `// targets:` line says where it must compile.
fn compare(program: &str, target: &str) -> Result<Completion, Failed> {
    let words: Vec<_> = program.split_whitespace().chain(["-fvk-use-entrypoint-name"]).collect();
    let request = Request::new(words[0], &std::fs::read_to_string(words[0])?, &words[1..]);
    let mut compiler = Compiler::with_loader(|path| std::fs::read_to_string(path).ok());
    let Some(expected) = compiler.run(&request, &Frame::default(), RunOptions::default()).result else {
        return Ok(Completion::ignored_with("it does not run on the CPU"));
    };
    let prepared = compiler.prepare_shader(&request, Target::from_name(target).unwrap());
    let (code, Some(Program { plan, mut bindings, .. })) = (prepared.compiled.code, prepared.program) else {
        let error = prepared.compiled.diagnostics.into_iter().find(|message| message.is_error());
        return Ok(Completion::ignored_with(error.unwrap().message));
    };
    let session = if target == "wgsl" {
        if code.contains("f64") {
            return Ok(Completion::ignored_with("WebGPU has no doubles"));
        }
        pollster::block_on(Session::new(&code, plan, bindings))
    } else {
        let [kernel] = &plan.kernels[..] else { return Ok(Completion::ignored_with("it has several kernels")) };
        let mut shader = match target {
            "spirv" => spirv::Shader::own(&prepared.compiled.binary, &kernel.name),
            _ => match spirv::compile(&code, target, &kernel.name) {
                Err(_) if target == "hlsl" && spirv::dxil(&code, &kernel.name).is_ok() => {
                    return Ok(Completion::ignored_with("DXC takes it to DXIL, but not to SPIR-V"));
                }
                compiled => compiled?,
            },
        };
        if shader.uses_addresses() {
            return Ok(Completion::ignored_with("the runner's buffers have no device addresses"));
        }
        if !shader.rebind(&mut bindings, kernel.parameters) {
            return Ok(Completion::ignored_with("it needs a binding that the runner does not make"));
        }
        pollster::block_on(Session::with_module(|device| shader.load(device), plan, bindings))
    };
    let mut session = session?;
    pollster::block_on(session.run(&Frame::default()))?;
    agree(&expected, &pollster::block_on(session.result())?).map_err(|difference| format!("{difference}\n{code}"))?;
    Ok(Completion::Completed)
}

fn agree(expected: &RunResult, found: &RunResult) -> Result<(), String> {
    for (want, have) in expected.buffers.iter().zip(&found.buffers) {
        let pairs = want.element.rows(&want.bytes).flatten().zip(have.element.rows(&have.bytes).flatten());
        if let Some((at, (want_one, have_one))) = pairs.enumerate().find(|&(_, (want, have))| !is_close(want, have)) {
            return Err(format!("`{}` has {have_one} at {at}, and on the CPU {want_one}", want.name));
        }
    }
    Ok(())
}

fn is_close(want: Number, have: Number) -> bool {
    let is_float = matches!(want, Number::Float(_) | Number::Double(_));
    want.to_string() == have.to_string()
        || is_float && (want.to_f64() - have.to_f64()).abs() <= TOLERANCE * want.to_f64().abs().max(1.0)
}
