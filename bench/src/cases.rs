//! Programs that are run from slangc's output and from ours: finding them, filling their inputs, comparing their results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use slangpad_compiler::launch::{
    Backend, Buffer, BufferRole, Column, Element, Fill, Pattern, Plan, ResourceKind, RunResult, Scalar,
};
use slangpad_compiler::{Compiler, File, Program, Request};

use crate::ROOT;

const ENTRY: [&str; 4] = ["-entry", "computeMain", "-stage", "compute"];
const TOLERANCE: f64 = 1e-3;
/// Scalars compared in a buffer whose bytes differ.
const COMPARED: usize = 1 << 18;
/// Random inputs repeat after this many floats. It is odd, so that rows and tiles differ.
const PERIOD: u32 = 100_003;

/// A program, with the code that slangc made of it.
pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub request: Request,
    pub reference: String,
}

impl Case {
    /// The program with its launch plan, and our code for it.
    pub fn prepare(&self, compiler: &mut Compiler, backend: Backend) -> Result<(Program, String)> {
        let prepared = compiler.prepare(&self.request, backend, false);
        match prepared.program {
            Some(program) => Ok((program, prepared.compiled.code)),
            None => {
                bail!("{}", prepared.compiled.diagnostics.iter().map(|it| it.rendered.as_str()).collect::<String>())
            }
        }
    }
}

/// Chooses programs by their names and their texts.
type Filter<'a> = &'a dyn Fn(&str, &str) -> bool;

/// The wanted programs in some folders of the project, each with slangc's code for `target`.
pub fn all(folders: &[&str], target: &str, peers: &Path, is_wanted: Filter) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in folders {
        cases.extend(in_folder(folder, target, peers, is_wanted)?);
    }
    ensure!(!cases.is_empty(), "no program in {} has such a name", folders.join(" or "));
    Ok(cases)
}

/// Tries every case, even after one has failed.
pub fn each(cases: &[Case], mut attempt: impl FnMut(&Case) -> Result<()>) -> Result<()> {
    let failures: Vec<_> =
        cases.iter().filter_map(|case| Some(format!("{}: {:#}", case.name, attempt(case).err()?))).collect();
    ensure!(failures.is_empty(), "{} of {} programs failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
    Ok(())
}

fn slang_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(glob::glob(&format!("{}/*.slang", glob::Pattern::escape(&folder.to_string_lossy())))?
        .collect::<Result<_, _>>()?)
}

fn in_folder(folder: &str, target: &str, peers: &Path, is_wanted: Filter) -> Result<Vec<Case>> {
    let (sources, generated) = (Path::new(ROOT).join(folder), peers.join("generated").join(folder));
    let (slangc, mut cases) = (peers.join("slang/slangc"), Vec::new());
    let read = |path: &Path| -> Result<File> {
        Ok(File { name: path.strip_prefix(&sources)?.to_string_lossy().into(), text: fs::read_to_string(path)? })
    };
    let modules = slang_files(&sources.join("support"))?.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    for path in slang_files(&sources)? {
        let file = read(&path)?;
        let name = file.name.trim_end_matches(".slang").to_owned();
        if !is_wanted(&name, &file.text) {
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
        let kept = generated.join(format!("{name}.{target}"));
        if slangc.exists() {
            fs::create_dir_all(&generated)?;
            fs::write(
                &kept,
                crate::output(Command::new(&slangc).arg(&path).args(ENTRY).args(theirs).args(["-target", target]))?,
            )?;
        }
        let reference =
            fs::read_to_string(&kept).with_context(|| format!("there is no slangc, and no {}", kept.display()))?;
        let mut request = Request::new(&file.name, &file.text, &[&ENTRY[..], &flags].concat());
        request.files.extend(modules.iter().cloned());
        cases.push(Case { name, path, request, reference });
    }
    Ok(cases)
}

/// Fills each buffer that is not an output and has no data of its own.
pub fn randomize_inputs(plan: &mut Plan) {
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

pub fn compare(wanted: &RunResult, found: &RunResult) -> Result<()> {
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
