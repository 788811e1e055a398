//! Times the interpreter beside slangc's C++ under `g++ -O2`, with one launch plan for both.
#![allow(unsafe_code)]

use std::convert::Infallible;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use libloading::Library;
use slangpad_compiler::launch::{Backend, Frame, Groups, Plan, ResourceId, ResourceKind, RunResult};
use slangpad_compiler::{Compiler, RunJob, RunOptions, Session};

use crate::cases::{self, Case, compare, each, randomize_inputs};
use crate::table::{Table, median_milliseconds};

/// A kernel that is sized for a GPU runs this part of its groups.
const FRACTION: u32 = 16;

pub fn measure(peers: &Path, pattern: &str, scratch: &Path) -> Result<()> {
    // slangc's C++ runs a group's threads one after another, so it has no barriers.
    let is_wanted = |name: &str, text: &str| name.contains(pattern) && !text.contains("GroupSync");
    let cases = cases::all(&["bench/kernels", "bench/kernels/cpu"], "cpp", peers, &is_wanted)?;
    let (mut compiler, cores) = (Compiler::new(), std::thread::available_parallelism()?.get());
    let all_cores = format!("ms, with slangpad on {cores} cores");
    let mut table = Table::start("The CPU back end, and slangc's C++ on one thread", ["ms", &all_cores]);
    let outcome = each(&cases, |case| {
        let (mut program, _) = case.prepare(&mut compiler, Backend::Cpu)?;
        randomize_inputs(&mut program.plan);
        let Some(Groups::Direct(groups)) = program.plan.dispatches.first_mut().map(|it| &mut it.groups) else {
            return Err(anyhow!("it has no direct dispatch"));
        };
        if !case.path.parent().is_some_and(|folder| folder.ends_with("cpu")) {
            groups[usize::from(groups[1] > 1)] /= FRACTION;
        }
        let (wanted, theirs) = run_reference(case, *groups, &program.plan, scratch)?;

        let failure = |fault| anyhow!("{fault:?}");
        let mut session = Session::new(&program.module, program.plan, RunOptions::default()).map_err(failure)?;
        session.run(&Frame::default()).map_err(failure)?;
        compare(&wanted, &session.result())?;
        let mut time =
            |cores| median_milliseconds(|_| session.run_on(&Frame::default(), cores, &spread).map_err(failure));
        table.row(&case.name, [[theirs, time(1)?], [theirs, time(cores)?]]);
        Ok(())
    });
    table.finish();
    outcome
}

fn spread(jobs: &mut [RunJob<'_>]) {
    std::thread::scope(|scope| jobs.iter_mut().for_each(|job| drop(scope.spawn(|| job.run()))));
}

/// The result of one dispatch, and the milliseconds that a dispatch takes.
fn run_reference(case: &Case, [x, y, z]: [u32; 3], plan: &Plan, scratch: &Path) -> Result<(RunResult, f64)> {
    let [source, library] = ["cpp", "so"].map(|extension| scratch.join(&case.name).with_extension(extension));
    std::fs::write(&source, &case.reference)?;
    crate::output(Command::new("g++").args(["-O2", "-shared", "-fPIC", "-o"]).args([&library, &source]))?;

    let buffers = plan.resources.iter().map(|resource| match &resource.kind {
        ResourceKind::Buffer(buffer) => Some(buffer),
        _ => None,
    });
    let buffers: Vec<_> = buffers.collect::<Option<_>>().context("it has a texture")?;
    let mut memory: Vec<Vec<u8>> = buffers.iter().map(|buffer| vec![0; buffer.size as usize]).collect();
    let addresses: Vec<u64> = memory.iter_mut().map(|bytes| bytes.as_mut_ptr().expose_provenance() as u64).collect();
    let address = |id: ResourceId| addresses[id.index()];
    memory.iter_mut().zip(buffers).for_each(|(bytes, buffer)| bytes.copy_from_slice(&buffer.initial_bytes(address)));

    type Entry = unsafe extern "C" fn(&[u32; 6], u64, u64);
    // SAFETY: g++ has just built the library, whose entry point has this signature in slangc's ABI.
    let (entry, _library) = unsafe {
        let library = Library::new(&library)?;
        (*library.get::<Entry>(b"computeMain")?, library)
    };
    // SAFETY: the buffers are live, and the benchmark's kernels stay inside them and lay them out as on CUDA.
    let dispatch = || unsafe { entry(&[0, 0, 0, x, y, z], 0, plan.globals.map_or(0, address)) };
    dispatch();
    let Ok(result) =
        RunResult::collect::<Infallible>(Backend::Cpu, plan, Default::default(), |id| Ok(memory[id.index()].clone()));
    let milliseconds = median_milliseconds(|_| {
        dispatch();
        Ok(())
    })?;
    Ok((result, milliseconds))
}
