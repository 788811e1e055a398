//! A program that is ready to run, with the memory that lasts from frame to frame.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;
use slangpad_ir::Module;
use slangpad_launch::{Backend, Dispatch, Frame, Groups, Plan, ReportKind, RunResult, Thread};
use slangpad_source::{Diagnostic, Span};

use crate::code::Program;
use crate::machine::{Fault, Machine, TraceStep, group_count};
use crate::memory::{self, Memory};
use crate::{compile, limits};

/// The steps of one slice on each core in [`Session::run_on`]. Slices are what lets a fault on one core stop the others.
const SLICE: u64 = 10_000_000;
/// A dispatch is spread over cores only after it has taken this many steps on one.
const WORTH_SPREADING: u64 = 50_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Look for out-of-bounds accesses, reads of uninitialised groupshared memory, races and divergent barriers.
    pub check: bool,
    /// The work after which a batch of thread groups is taken to be in an endless loop. A step is about one
    /// instruction of one wave. Large dispatches are not limited, since they can be cancelled.
    pub step_limit: u64,
    /// The thread whose values [`Session::trace`] gives, in every dispatch that has it.
    pub trace: Option<Thread>,
}

impl Default for Options {
    fn default() -> Self {
        Self { check: false, step_limit: limits::STEPS, trace: None }
    }
}

/// How far a frame has got, in thread groups. An indirect dispatch counts from when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub finished: bool,
}

/// The dispatch that is running.
struct Running {
    kernel: usize,
    grid: [u32; 3],
    /// The first group that no machine has taken.
    next: AtomicU64,
    /// How many machines have been prepared for it.
    machines: usize,
}

pub struct Session {
    memory: Memory,
    programs: Vec<Program>,
    options: Options,
    /// One for each core in use. Only the first prints, checks and traces.
    machines: Vec<Machine>,
    running: Option<Running>,
    /// The rest of the frame.
    queue: VecDeque<Dispatch>,
    /// The groups of the frame's finished dispatches.
    done: u64,
}

/// One core's share of a slice. It can be sent to another thread.
pub struct Job<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
    memory: &'a Memory,
    running: &'a Running,
    /// The steps that it may still take.
    steps: u64,
    fault: Option<Fault>,
}

impl Job<'_> {
    /// Takes batches of groups and runs them, until none is left or the slice is over.
    pub fn run(&mut self) {
        while self.steps > 0 && self.fault.is_none() {
            if !self.machine.is_running() {
                let first = self.running.next.fetch_add(self.machine.batch.capacity as u64, Relaxed);
                if first >= group_count(self.running.grid) {
                    return;
                }
                self.machine.start(self.program, first);
            }
            let before = self.machine.steps;
            self.fault = self.machine.resume(self.program, self.memory, before.saturating_add(self.steps)).err();
            self.steps = self.steps.saturating_sub(self.machine.steps - before);
        }
    }
}

impl Session {
    /// Compiles the kernels of a plan that was built for `module`, and creates its resources.
    pub fn new(module: &Module, plan: Plan, options: Options) -> Result<Self, Diagnostic> {
        plan.ready().map_err(|message| Diagnostic::error(Diagnostic::NO_CODE, Span::NOWHERE, message))?;
        let mut memory = Memory::new(plan);
        let programs = compile::compile(module, &mut memory, options)?;
        Ok(Self {
            memory,
            programs,
            options,
            machines: vec![Machine::new(options)],
            running: None,
            queue: VecDeque::new(),
            done: 0,
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.memory.plan
    }

    /// Runs a whole frame on this thread.
    pub fn run(&mut self, frame: &Frame) -> Result<(), Diagnostic> {
        self.run_on(frame, 1, &|jobs| jobs.iter_mut().for_each(Job::run))
    }

    /// Runs a whole frame on up to `cores` cores. `spread` must run each job, and return when they are all done. A
    /// kernel that prints, is checked or is traced stays on this thread.
    pub fn run_on(&mut self, frame: &Frame, cores: usize, spread: &dyn Fn(&mut [Job])) -> Result<(), Diagnostic> {
        self.begin(frame);
        while !self.resume(WORTH_SPREADING)?.finished {
            while self.running.is_some() {
                self.slice(SLICE, cores, spread)?;
            }
        }
        Ok(())
    }

    /// Starts a frame, for [`resume`](Self::resume) to run. Whatever is left of the last frame is dropped, and so is
    /// its trace. Printed text and reports accumulate.
    pub fn begin(&mut self, frame: &Frame) {
        for write in self.memory.plan.writes(frame) {
            if let Some(segment) = self.memory.segment(memory::segment_of(write.buffer)) {
                segment.write(write.offset, &write.bytes);
            }
        }
        (self.queue, self.running, self.done) = (self.memory.plan.dispatches_in(frame).copied().collect(), None, 0);
        self.machines[0].trace.iter_mut().for_each(|trace| trace.steps.clear());
    }

    /// Runs for about this many steps. An error ends the frame.
    pub fn resume(&mut self, mut steps: u64) -> Result<Progress, Diagnostic> {
        while steps > 0 && (self.running.is_some() || self.start_dispatch()?) {
            steps = self.slice(steps, 1, &|_| {})?;
        }
        let queued = self.queue.iter().map(|dispatch| match dispatch.groups {
            Groups::Direct(grid) => group_count(grid),
            Groups::Indirect { .. } => 0,
        });
        let (done, total) = self.running.as_ref().map_or((0, 0), |running| {
            let (total, machine) = (group_count(running.grid), &self.machines[0]);
            (if machine.is_running() { machine.batch.first } else { running.next.load(Relaxed).min(total) }, total)
        });
        Ok(Progress {
            done: self.done + done,
            total: queued.fold(self.done + total, u64::saturating_add),
            finished: self.running.is_none() && self.queue.is_empty(),
        })
    }

    /// Whether the frame had another dispatch.
    fn start_dispatch(&mut self) -> Result<bool, Diagnostic> {
        let Some(Dispatch { kernel, groups, .. }) = self.queue.pop_front() else { return Ok(false) };
        let grid = match groups {
            Groups::Direct(grid) => Ok(grid),
            Groups::Indirect { buffer, offset } => Groups::read(&self.read(buffer, offset as usize, 12)),
        };
        let grid = grid.map_err(|message| {
            self.queue.clear();
            Diagnostic::error(ReportKind::Fault as u32, self.programs[kernel].span, message)
        })?;
        self.running = Some(Running { kernel, grid, next: AtomicU64::new(0), machines: 0 });
        Ok(true)
    }

    /// Runs part of the current dispatch, and gives the steps that the first core had left.
    fn slice(&mut self, steps: u64, cores: usize, spread: &dyn Fn(&mut [Job])) -> Result<u64, Diagnostic> {
        let Some(running) = &mut self.running else { return Ok(steps) };
        let (program, total) = (&self.programs[running.kernel], group_count(running.grid));
        let is_ordered = program.features.prints || self.options.check || self.options.trace.is_some();
        let untaken = total.saturating_sub(running.next.load(Relaxed));
        let cores = if is_ordered { 1 } else { untaken.saturating_add(1).min(cores as u64) as usize }
            .max(running.machines)
            .max(1);
        self.machines.resize_with(cores.max(self.machines.len()), || Machine::new(self.options));
        self.machines[running.machines..cores].iter_mut().for_each(|machine| machine.prepare(program, running.grid));
        running.machines = cores;

        let (running, memory) = (&*running, &self.memory);
        let job = |machine| Job { machine, program, memory, running, steps, fault: None };
        let mut jobs: Vec<Job> = self.machines[..cores].iter_mut().map(job).collect();
        match jobs.as_mut_slice() {
            [only] => only.run(),
            jobs => spread(jobs),
        }
        let left = jobs[0].steps;
        let is_over = running.next.load(Relaxed) >= total && !jobs.iter().any(|job| job.machine.is_running());
        if let Some(fault) = jobs.into_iter().find_map(|job| job.fault) {
            (self.running, self.queue) = (None, VecDeque::new());
            return Err((*fault).into());
        }
        if is_over {
            (self.running, self.done) = (None, self.done + total);
        }
        Ok(left)
    }

    fn read(&self, resource: slangpad_launch::ResourceId, offset: usize, size: usize) -> Vec<u8> {
        self.memory.segment(memory::segment_of(resource)).map(|segment| segment.read(offset, size)).unwrap_or_default()
    }

    /// The outputs and the picture as they are now, and all that has been printed. Timings are the caller's to add.
    pub fn result(&self) -> RunResult {
        let plan = &self.memory.plan;
        let Ok(result) = RunResult::collect::<Infallible>(Backend::Cpu, plan, self.machines[0].printed.clone(), |id| {
            Ok(self.read(id, 0, plan.texture(id).map_or(usize::MAX, |texture| texture.level_byte_size(0) as usize)))
        });
        result
    }

    /// What the checker has found: the first fault of each kind at each place, in the order of the source.
    pub fn reports(&self) -> Vec<Diagnostic> {
        let Some(checker) = &self.machines[0].checker else { return Vec::new() };
        let mut reports: Vec<Diagnostic> = checker.reports.iter().cloned().map(Diagnostic::from).collect();
        reports.extend(checker.overflow.map(|span| {
            let message = format!(
                "races were looked for only in the first {} MiB that a dispatch used",
                limits::CHECKED_BYTES >> 20
            );
            Diagnostic::warning(Diagnostic::LIMIT, span, message)
        }));
        reports.sort_by_cached_key(|report| report.span.start as usize);
        reports
    }

    /// What the traced thread did in this frame, up to [`limits::TRACE_STEPS`].
    pub fn trace(&self) -> Vec<TraceStep> {
        self.machines[0].trace.as_ref().map(|trace| trace.steps.clone()).unwrap_or_default()
    }
}
