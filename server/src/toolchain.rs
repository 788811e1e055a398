//! Slang to PTX, and to a run on a GPU: the compiler, NVRTC and the driver in turn, in the calling process. Whatever
//! NVRTC or the GPU says of a line of CUDA is said here of the Slang line behind it.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use slangpad_compiler::{
    Compiled, Compiler, Diagnostic, FloatMode, Message, Options, Prepared, Ran, Request, SourceLine, Sources, Span,
};
use slangpad_cuda::Gpu;
use slangpad_cuda::nvrtc::{self, FloatingPoint, Image, MappedPtx, Nvrtc, Target};
use slangpad_launch::{Backend, Frame, Plan, ReportKind};
use slangpad_passes::guard;

use crate::{RunAnswer, RunRequest};

/// What a program may put before NVRTC besides the compiler's own output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// `__intrinsic_asm`, `__requirePrelude` and `-Xnvrtc`: it is the user's own machine.
    Everything,
    RawText,
    Nothing,
}

pub struct Toolchain<'a> {
    pub compiler: Compiler,
    pub nvrtc: &'a Nvrtc,
    pub trust: Trust,
}

/// A program that is ready for a GPU of one architecture.
#[derive(Serialize, Deserialize)]
pub struct Build {
    pub plan: Plan,
    /// Whether it holds text that the compiler has not checked.
    pub raw_text: bool,
    /// Whether it can reach no memory but its own, all of it initialised.
    pub contained: bool,
    pub image: Image,
    frame: Frame,
    ptx: String,
    warnings: Vec<Message>,
    /// For each line of the CUDA text.
    source_map: Vec<Option<SourceLine>>,
    translate_milliseconds: f64,
    compile_milliseconds: f64,
}

impl Toolchain<'_> {
    /// The answer's code is PTX, and its source map is for the lines of that.
    pub fn ptx(&mut self, request: &Request) -> Compiled {
        let mut request = request.clone();
        match request.args.iter().position(|arg| arg == "-target").and_then(|at| request.args.get_mut(at + 1)) {
            Some(target) => *target = "ptx".into(),
            None => drop(request.args.splice(..0, ["-target".into(), "ptx".into()])),
        }
        let mut compiled = self.compiler.compile(&request);
        if !compiled.code.is_empty() {
            let assembled = self.assemble(&request, &mut compiled, &Sources::of(&request.files), Target::Ptx);
            (compiled.code, compiled.source_map) =
                assembled.map(|(ptx, _)| (ptx.text, ptx.origins)).unwrap_or_default();
        }
        compiled
    }

    /// Gives the build with the sources that its messages are placed in, or else the compile that failed.
    pub fn build(&mut self, run: &RunRequest, architecture: u32) -> Result<(Build, Sources), Box<Compiled>> {
        let (prepared, translate_milliseconds) =
            timed(|| self.compiler.prepare(&run.request, Backend::Cuda, run.checks));
        let Prepared { mut compiled, program } = prepared;
        let Some(mut program) = program else { return Err(compiled.into()) };
        let target = Target::Gpu(architecture);
        let (assembled, compile_milliseconds) =
            timed(|| self.assemble(&run.request, &mut compiled, &program.sources, target));
        let Some((ptx, output)) = assembled else { return Err(compiled.into()) };
        for kernel in &mut program.plan.kernels {
            kernel.name = slangpad_emit::kernel_name(&kernel.name);
        }
        let contained = run.checks && !program.plan.forged_handles && guard::can_contain(&program.module);
        let build = Build {
            plan: program.plan,
            raw_text: compiled.needs.raw_text,
            contained,
            image: output.image,
            frame: run.frame.clone(),
            ptx: ptx.text,
            warnings: compiled.diagnostics,
            source_map: compiled.source_map,
            translate_milliseconds,
            compile_milliseconds,
        };
        Ok((build, program.sources))
    }

    /// Gives `compiled`'s CUDA to NVRTC, and adds what that says to the diagnostics.
    fn assemble(
        &self,
        request: &Request,
        compiled: &mut Compiled,
        sources: &Sources,
        target: Target,
    ) -> Option<(MappedPtx<SourceLine>, nvrtc::Output)> {
        let flags = Options::parse(&request.args).unwrap_or_default();
        let compilation = self
            .nvrtc_options(&flags, compiled, target)
            .and_then(|options| self.nvrtc.compile(&compiled.code, &options).map_err(|error| error.to_string()))
            .map_err(|problem| compiled.diagnostics.push(Message::error(problem)))
            .ok()?;
        // A warning about text that the user did not write is nothing that they can act on.
        for message in compilation.messages.iter().filter(|message| message.is_error || compiled.needs.raw_text) {
            let span = message.line.map_or(Span::NOWHERE, |line| span_of(line, &compiled.source_map, sources));
            let diagnostic = if message.is_error { Diagnostic::error } else { Diagnostic::warning };
            let text = format!("NVRTC: {}", message.text);
            compiled.diagnostics.push(sources.describe(&diagnostic(Diagnostic::NO_CODE, span, text)));
        }
        let output = compilation.output?;
        let ptx =
            MappedPtx::new(&output.ptx, flags.debug_level > 0, |line| origin(line, &compiled.source_map).cloned());
        Some((ptx, output))
    }

    fn nvrtc_options(&self, flags: &Options, compiled: &Compiled, target: Target) -> Result<nvrtc::Options, String> {
        if !flags.nvrtc_args.is_empty() && self.trust != Trust::Everything {
            return Err("a server takes no `-Xnvrtc` flags".into());
        }
        if compiled.needs.raw_text && self.trust == Trust::Nothing {
            return Err("this server does not give NVRTC the text of `__intrinsic_asm` or `__requirePrelude`".into());
        }
        let asked =
            flags.capabilities.iter().filter_map(|name| name.strip_prefix("cuda_sm_")?.replace('_', "").parse().ok());
        // Only raw text can still name a macro; in any other code, a definition could only clash with a name of ours.
        let defines = flags.defines.iter().filter(|_| compiled.needs.raw_text);
        Ok(nvrtc::Options {
            target,
            minimum_architecture: asked.fold(compiled.needs.minimum_sm, u32::max),
            debug: flags.debug_level > 1,
            floating_point: match flags.float_mode {
                FloatMode::Default => FloatingPoint::Default,
                FloatMode::Precise => FloatingPoint::Precise,
                FloatMode::Fast => FloatingPoint::Fast,
            },
            flags: defines.map(|(name, value)| format!("-D{name}={value}")).chain(flags.nvrtc_args.clone()).collect(),
        })
    }
}

impl Build {
    /// After an answer that is not `completed`, the context may be unusable.
    pub fn run(self, gpu: &Gpu, sources: &Sources, local_limit: u32) -> RunAnswer {
        let (mut ran, mut kernels) = (Ran { diagnostics: self.warnings, result: None }, Vec::new());
        match gpu.execute(&self.image, &self.plan, &self.frame, local_limit) {
            Ok(mut execution) => {
                if let Some(fault) = execution.out_of_bounds {
                    let span = span_of(fault.line, &self.source_map, sources);
                    let diagnostic = Diagnostic::error(ReportKind::OutOfBounds as u32, span, fault.to_string());
                    ran.diagnostics.push(sources.describe(&diagnostic));
                }
                execution.result.timings.translate = Some(self.translate_milliseconds);
                execution.result.timings.compile = Some(self.compile_milliseconds);
                (ran.result, kernels) = (Some(execution.result), execution.kernels);
            }
            Err(error) => {
                let diagnostic = Diagnostic::error(ReportKind::Fault as u32, Span::NOWHERE, error.to_string());
                ran.diagnostics.push(sources.describe(&diagnostic));
            }
        }
        RunAnswer { ptx: Some(self.ptx), kernels, ..RunAnswer::new(Backend::Cuda, ran) }
    }
}

/// The Slang line behind a line of CUDA, from 1.
fn origin(line: u32, source_map: &[Option<SourceLine>]) -> Option<&SourceLine> {
    source_map.get((line as usize).checked_sub(1)?)?.as_ref()
}

fn span_of(line: u32, source_map: &[Option<SourceLine>], sources: &Sources) -> Span {
    origin(line, source_map).map_or(Span::NOWHERE, |line| sources.span_of(line))
}

/// The result of `work`, and its milliseconds.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}
