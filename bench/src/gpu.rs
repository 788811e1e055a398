//! Runs slangc's CUDA and ours on a GPU under one launch plan, and compares their results and their times.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use slangpad_compiler::launch::{Backend, Frame, Plan};
use slangpad_compiler::{Compiler, Program, RunOptions};
use slangpad_cuda::nvrtc::{self, Image, Nvrtc};
use slangpad_cuda::{Execution, Gpu};

use crate::cases::{self, compare, each, randomize_inputs};
use crate::table::Table;

const LAUNCHES: u32 = 50;
const RUNS: usize = 3;
const LOCAL_BYTES: u32 = 64 << 10;

struct Device {
    gpu: Gpu,
    nvrtc: Nvrtc,
    compiler: Compiler,
}

pub fn measure_kernels(peers: &Path, pattern: &str) -> Result<()> {
    let cases = cases::all(&["bench/kernels"], "cuda", peers, &|name, _| name.contains(pattern))?;
    let Some(mut device) = Device::open()? else { return Ok(()) };
    let mut table = Table::start(&format!("Kernels on {}", device.gpu.device().name), ["µs"]);
    let mut twins = Vec::new();
    let outcome = each(&cases, |case| {
        let (Program { mut plan, .. }, our_code) = case.prepare(&mut device.compiler, Backend::Cuda)?;
        randomize_inputs(&mut plan);
        let (theirs, their_time) = device.time(&case.reference, &plan)?;
        let (ours, our_time) = device.time(&our_code, &plan)?;
        let registers = [&theirs, &ours].map(|run| run.kernels.first().map_or(0, |kernel| kernel.registers));
        table
            .row(&format!("{} ({} and {} registers)", case.name, registers[0], registers[1]), [[their_time, our_time]]);
        if let Ok(twin_code) = fs::read_to_string(case.path.with_extension("cu")) {
            let (twin, twin_time) = device.time(&twin_code, &plan)?;
            compare(&theirs.result, &twin.result).context("in plain CUDA")?;
            twins.push((case.name.clone(), [twin_time, our_time]));
        }
        compare(&theirs.result, &ours.result)
    });
    table.finish();
    let mut table = Table::start("The same kernels, with plain CUDA as the reference", ["µs"]);
    twins.into_iter().for_each(|(name, times)| table.row(&name, [times]));
    table.finish();
    outcome
}

pub fn check_agreement(peers: &Path, pattern: &str) -> Result<()> {
    let cases = cases::all(&["tests/programs"], "cuda", peers, &|name, _| name.contains(pattern))?;
    let Some(mut device) = Device::open()? else { return Ok(()) };
    each(&cases, |case| {
        let (Program { plan, .. }, our_code) = case.prepare(&mut device.compiler, Backend::Cuda)?;
        let theirs = device.run(&device.compile(&case.reference)?, &plan, 1).context("from slangc's CUDA")?.result;
        compare(&theirs, &device.run(&device.compile(&our_code)?, &plan, 1)?.result).context("from our CUDA")?;
        let ran = device.compiler.run(&case.request, &Frame::default(), RunOptions::default());
        compare(&theirs, &ran.result.context("it does not run on the CPU")?).context("on the CPU")
    })?;
    println!("\nAll {} programs give the same buffers from slangc's CUDA, from ours and on the CPU.", cases.len());
    Ok(())
}

impl Device {
    /// `None`, and a message, where there is no GPU.
    fn open() -> Result<Option<Self>> {
        match Gpu::open() {
            Ok(gpu) => Ok(Some(Self { gpu, nvrtc: nvrtc::Search::default().load()?, compiler: Compiler::new() })),
            Err(error) => {
                println!("\nslangc's CUDA is written, and nothing was run: {error}");
                Ok(None)
            }
        }
    }

    fn compile(&self, code: &str) -> Result<Image> {
        let options =
            nvrtc::Options { target: nvrtc::Target::Gpu(self.gpu.device().architecture), ..Default::default() };
        let compilation = self.nvrtc.compile(&format!("#define SLANG_CUDA_ENABLE_HALF 1\n{code}"), &options)?;
        let error = compilation.messages.iter().find(|message| message.is_error);
        Ok(compilation.output.with_context(|| format!("NVRTC failed: {error:?}"))?.image)
    }

    fn run(&self, image: &Image, plan: &Plan, launches: u32) -> Result<Execution> {
        Ok(self.gpu.execute(image, plan, &Frame { index: launches - 1, ..Frame::default() }, LOCAL_BYTES)?)
    }

    /// The result of one launch, and the microseconds that a launch takes.
    fn time(&self, code: &str, plan: &Plan) -> Result<(Execution, f64)> {
        let (image, unread) = (self.compile(code)?, Plan { outputs: Vec::new(), ..plan.clone() });
        let mut best = f64::INFINITY;
        for _ in 0..RUNS {
            best = best.min(self.run(&image, &unread, LAUNCHES)?.result.timings.kernel.unwrap_or(best));
        }
        Ok((self.run(&image, plan, 1)?, best * 1e3 / f64::from(LAUNCHES)))
    }
}
