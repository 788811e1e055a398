//! Runs slangc's CUDA and ours on a GPU under one launch plan, and compares their results and their times.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use slangpad_compiler::launch::{
    Backend, Buffer, BufferRole, Column, Element, Fill, Frame, Pattern, Plan, ResourceKind, RunResult, Scalar,
};
use slangpad_compiler::{Compiler, File, Request, RunOptions};
use slangpad_cuda::nvrtc::{self, Image, Nvrtc};
use slangpad_cuda::{Execution, Gpu};

use crate::ROOT;
use crate::table::Table;

const ENTRY: [&str; 4] = ["-entry", "computeMain", "-stage", "compute"];
const LAUNCHES: u32 = 50;
const RUNS: usize = 3;
const TOLERANCE: f64 = 1e-3;
/// Scalars compared in a buffer whose bytes differ.
const COMPARED: usize = 1 << 18;
/// Random inputs repeat after this many floats. It is odd, so that rows and tiles differ.
const PERIOD: u32 = 100_003;
const LOCAL_BYTES: u32 = 64 << 10;

/// A program, with the CUDA that slangc made of it.
struct Case {
    name: String,
    path: PathBuf,
    request: Request,
    reference: String,
}

struct Device {
    gpu: Gpu,
    nvrtc: Nvrtc,
    compiler: Compiler,
}

pub fn measure_kernels(peers: &Path, pattern: &str) -> Result<()> {
    let cases = cases("bench/kernels", peers, pattern)?;
    let Some(mut device) = Device::open()? else { return Ok(()) };
    let mut table = Table::start(&format!("Kernels on {}", device.gpu.device().name), ["µs"]);
    let mut twins = Vec::new();
    let outcome = each(&cases, |case| {
        let (mut plan, our_code) = device.prepare(case)?;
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
    let cases = cases("tests/programs", peers, pattern)?;
    let Some(mut device) = Device::open()? else { return Ok(()) };
    each(&cases, |case| {
        let (plan, our_code) = device.prepare(case)?;
        let theirs = device.run(&device.compile(&case.reference)?, &plan, 1).context("from slangc's CUDA")?.result;
        compare(&theirs, &device.run(&device.compile(&our_code)?, &plan, 1)?.result).context("from our CUDA")?;
        let ran = device.compiler.run(&case.request, &Frame::default(), RunOptions::default());
        compare(&theirs, &ran.result.context("it does not run on the CPU")?).context("on the CPU")
    })?;
    println!("\nAll {} programs give the same buffers from slangc's CUDA, from ours and on the CPU.", cases.len());
    Ok(())
}

/// Tries every case, even after one has failed.
fn each(cases: &[Case], mut attempt: impl FnMut(&Case) -> Result<()>) -> Result<()> {
    let failures: Vec<_> =
        cases.iter().filter_map(|case| Some(format!("{}: {:#}", case.name, attempt(case).err()?))).collect();
    ensure!(failures.is_empty(), "{} of {} programs failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
    Ok(())
}

fn slang_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(glob::glob(&format!("{}/*.slang", glob::Pattern::escape(&folder.to_string_lossy())))?
        .collect::<Result<_, _>>()?)
}

fn cases(folder: &str, peers: &Path, pattern: &str) -> Result<Vec<Case>> {
    let (sources, generated) = (Path::new(ROOT).join(folder), peers.join("generated").join(folder));
    let (slangc, mut cases) = (peers.join("slang/slangc"), Vec::new());
    let read = |path: &Path| -> Result<File> {
        Ok(File { name: path.strip_prefix(&sources)?.to_string_lossy().into(), text: fs::read_to_string(path)? })
    };
    let modules = slang_files(&sources.join("support"))?.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    for path in slang_files(&sources)? {
        let file = read(&path)?;
        let name = file.name.trim_end_matches(".slang").to_owned();
        if !name.contains(pattern) {
            continue;
        }
        let flags: Vec<_> = file
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("// flags:"))
            .flat_map(str::split_whitespace)
            .collect();
        // slangc takes every flag but the size of the dispatch, and each flag has one argument.
        let theirs = flags.chunks(2).filter(|flag| flag[0] != "-compute-dispatch").flatten();
        let kept = generated.join(format!("{name}.cu"));
        if slangc.exists() {
            fs::create_dir_all(&generated)?;
            fs::write(
                &kept,
                crate::output(Command::new(&slangc).arg(&path).args(ENTRY).args(theirs).args(["-target", "cuda"]))?,
            )?;
        }
        let reference =
            fs::read_to_string(&kept).with_context(|| format!("there is no slangc, and no {}", kept.display()))?;
        let mut request = Request::new(&file.name, &file.text, &[&ENTRY[..], &flags].concat());
        request.files.extend(modules.iter().cloned());
        cases.push(Case { name, path, request, reference: format!("#define SLANG_CUDA_ENABLE_HALF 1\n{reference}") });
    }
    ensure!(!cases.is_empty(), "no program in {folder} has a name that holds `{pattern}`");
    Ok(cases)
}

/// Fills each buffer that is not an output and has no data of its own.
fn randomize_inputs(plan: &mut Plan) {
    let columns = vec![Column { name: String::new(), scalar: Scalar::Float, offset: 0 }];
    let element = Element { columns, ..Element::word() };
    for (seed, resource) in (0..).zip(&mut plan.resources) {
        if let ResourceKind::Buffer(buffer) = &mut resource.kind
            && buffer.role == BufferRole::Storage
            && buffer.is_zero()
            && plan.outputs.iter().all(|output| output.buffer.0 != seed)
        {
            let fill = Some(Fill { pattern: Pattern::Random { seed }, element: element.clone() });
            let period = Buffer { size: 4 * PERIOD, fill, ..Buffer::default() }.initial_bytes(|_| 0);
            buffer.data = period.repeat((buffer.size as usize).div_ceil(period.len()));
        }
    }
}

fn compare(wanted: &RunResult, found: &RunResult) -> Result<()> {
    for (wanted, found) in wanted.buffers.iter().zip(&found.buffers) {
        ensure!(wanted.bytes.iter().any(|&byte| byte != 0), "`{}` is all zeros, which proves nothing", wanted.name);
        if wanted.bytes == found.bytes {
            continue;
        }
        let scalars = |bytes| wanted.element.rows(bytes).flatten().map(|scalar| scalar.to_f64());
        for (index, (a, b)) in scalars(&wanted.bytes).zip(scalars(&found.bytes)).take(COMPARED).enumerate() {
            let allowed =
                if wanted.element.scalar.is_none_or(Scalar::is_float) { TOLERANCE * a.abs().max(1.0) } else { 0.0 };
            ensure!(a == b || (a - b).abs() <= allowed, "scalar {index} of `{}` is {b}, not {a}", wanted.name);
        }
    }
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

    /// The launch plan, and our CUDA.
    fn prepare(&mut self, case: &Case) -> Result<(Plan, String)> {
        let prepared = self.compiler.prepare(&case.request, Backend::Cuda, false);
        match prepared.program {
            Some(program) => Ok((program.plan, prepared.compiled.code)),
            None => {
                bail!("{}", prepared.compiled.diagnostics.iter().map(|it| it.rendered.as_str()).collect::<String>())
            }
        }
    }

    fn compile(&self, code: &str) -> Result<Image> {
        let options =
            nvrtc::Options { target: nvrtc::Target::Gpu(self.gpu.device().architecture), ..Default::default() };
        let compilation = self.nvrtc.compile(code, &options)?;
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
