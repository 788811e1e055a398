//! Running on the interpreter, with the cores and the clock that it does not have itself.

use std::time::Instant;

use slangpad_compiler::launch::{Backend, Frame, Thread};
use slangpad_compiler::{Program, Ran, Request, RunJob, RunOptions};

use crate::{files, outcome};

#[derive(clap::Args)]
#[group(id = "cpu")]
pub struct Args {
    /// On the CPU: take this much work in one thread group for an endless loop
    #[arg(long, value_name = "STEPS", default_value_t = RunOptions::default().step_limit)]
    step_limit: u64,
    /// On the CPU: show each value that the thread with this SV_DispatchThreadID stores
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',')]
    trace: Vec<u32>,
}

pub fn run(request: &Request, frame: &Frame, check: bool, args: &Args) -> Ran {
    let start = Instant::now();
    let prepared = files::compiler().prepare(request, Backend::Cpu, false);
    let translate = start.elapsed();
    let traced = prepared.program.as_ref().and_then(|it| Some((traced_thread(it, &args.trace)?, it.sources.clone())));
    let options = RunOptions { check, step_limit: args.step_limit, trace: traced.as_ref().map(|traced| traced.0) };

    let mut kernel = None;
    let mut ran = prepared.run(options, |session| {
        let (start, cores) = (Instant::now(), std::thread::available_parallelism().map_or(1, usize::from));
        let outcome = frame.lead_up().try_for_each(|frame| session.run_on(&frame, cores, &spread));
        kernel = Some(start.elapsed());
        for step in session.trace() {
            let line = traced.as_ref().and_then(|(_, sources)| sources.line(step.span));
            let place = line.map(|line| format!("{}:{}: ", line.file, line.line)).unwrap_or_default();
            outcome::show(&format!("{place}{} = {}\n", step.name, step.value));
        }
        outcome
    });
    if let Some(result) = &mut ran.result {
        [result.timings.translate, result.timings.kernel] =
            [Some(translate), kernel].map(|time| time.map(|time| time.as_secs_f64() * 1e3));
    }
    ran
}

fn spread(jobs: &mut [RunJob<'_>]) {
    std::thread::scope(|scope| {
        for job in jobs {
            scope.spawn(|| job.run());
        }
    });
}

/// The thread with a dispatch id, in the groups of the program's last kernel.
fn traced_thread(program: &Program, id: &[u32]) -> Option<Thread> {
    let size = program.module.entry_points.last().filter(|_| !id.is_empty())?.thread_group_size;
    let axes = [0, 1, 2].map(|axis| (id.get(axis).copied().unwrap_or(0), size[axis].max(1)));
    Some(Thread { group: axes.map(|(id, size)| id / size), local: axes.map(|(id, size)| id % size) })
}
