//! Runs register code over one batch of thread groups at a time. All its state is here, not on the host's stack, so
//! it can stop at any loop or call and go on later.

mod access;
pub mod arithmetic;
mod batch;
mod direct;
mod lanes;
mod output;
pub mod texture;

use slangpad_launch::printf::Printed;
use slangpad_launch::{Report, ReportKind, Site};
use slangpad_source::Span;

use self::access::Addresses;
pub use self::batch::{Batch, group_count};
use self::lanes::{Aligned, Ones, mask_of};
pub use self::lanes::{Lanes, WAVE};
pub use self::output::{Trace, TraceStep};
use crate::checker::{Checker, Intent};
use crate::code::{Builtin, Function, Inst, Opcode, Program, Wait};
use crate::memory::{Memory, Segment};
use crate::{Options, limits};

/// What ends a run.
pub type Fault = Box<Report>;

/// Where a function is, and where its share of each stack starts.
#[derive(Clone, Copy, Debug, Default)]
struct Activation {
    function: usize,
    position: usize,
    window: usize,
    slots: usize,
    frame: u32,
}

#[derive(Debug, Default)]
pub struct Machine {
    pub batch: Batch,
    lanes: Lanes,
    /// The mask of each wave for each slot.
    waiting: Vec<u32>,
    /// Each word of the threads' own memory has a row for each wave.
    private: Vec<Aligned>,
    shared: Segment,
    /// `None` between batches.
    current: Option<Activation>,
    callers: Vec<Activation>,
    /// The work done on this batch: about one for each instruction of each wave.
    pub steps: u64,
    step_limit: u64,
    /// The outermost loop that has repeated since the step limit came near.
    endless: Option<(usize, Site)>,
    pub printed: Printed,
    pub checker: Option<Checker>,
    pub trace: Option<Trace>,
}

impl Machine {
    pub fn new(Options { step_limit, check, trace }: Options) -> Self {
        Self { step_limit, checker: check.then(Checker::default), trace: trace.map(Trace::new), ..Self::default() }
    }

    /// Gets ready for the batches of one dispatch.
    pub fn prepare(&mut self, program: &Program, grid: [u32; 3]) {
        self.batch = Batch::new(program, grid);
        self.lanes.waves = self.batch.waves();
        self.lanes.rows.clear();
        self.lanes.rows.extend(program.constants.iter().map(|&constant| Aligned([constant; WAVE])));
        self.waiting.clear();
        self.private.clear();
        self.callers.clear();
        self.current = None;
        if let Some(checker) = &mut self.checker {
            checker.begin_dispatch(program.features.synchronizes);
        }
    }

    /// Starts the batch whose first group is at this position in the dispatch.
    pub fn start(&mut self, program: &Program, first: u64) {
        self.lanes.active = self.batch.seat(first);
        self.lanes.update_live();
        self.shared.reset(program.shared as usize * self.batch.groups.len());
        (self.steps, self.endless) = (0, None);
        let entry = Activation { window: program.constants.len(), ..Activation::default() };
        self.enter(&program.functions[0], entry);
        self.current = Some(entry);
        if let Some(checker) = &mut self.checker {
            checker.begin_batch(&self.batch);
        }
        if let Some(trace) = &mut self.trace {
            trace.begin_batch(&self.batch);
        }
    }

    pub fn is_running(&self) -> bool {
        self.current.is_some()
    }

    /// Runs until the batch is done, or [`steps`](Self::steps) reaches `pause`.
    pub fn resume(&mut self, program: &Program, memory: &Memory, pause: u64) -> Result<(), Fault> {
        let Some(mut at) = self.current.take() else { return Ok(()) };
        let mut code = program.functions[at.function].code.as_slice();
        let attention = pause.min(self.step_limit - self.step_limit / 8);
        let mut live_waves = u64::from(self.lanes.live.count_ones());
        while let Some(inst) = code.get(at.position) {
            at.position += 1;
            self.steps += live_waves;
            match inst.op {
                _ if inst.is_uniform => self.execute_once(memory, inst)?,
                Opcode::Kernel(kernel) => kernel(&mut self.lanes, inst),
                Opcode::Branch(wait) | Opcode::Park(wait) | Opcode::Join(wait) => {
                    self.regroup(inst, at.slots, wait);
                    live_waves = self.lanes.live.count_ones().into();
                    if self.lanes.live == 0 {
                        at.position = wait.skip as usize;
                    }
                }
                Opcode::Repeat(_) | Opcode::Call { .. } | Opcode::Return => {
                    let from = at.position;
                    let Some(next) = self.transfer(program, inst, at)? else { break };
                    at = next;
                    code = &program.functions[at.function].code;
                    if self.steps >= attention {
                        self.watch_step_limit(inst, from)?;
                        if self.steps >= pause {
                            self.current = Some(at);
                            break;
                        }
                    }
                }
                Opcode::Builtin(builtin) => self.builtin(inst, builtin, program.shared, at.frame),
                _ => self.execute(memory, inst)?,
            }
        }
        Ok(())
    }

    /// Lets one active lane work out what is the same for all.
    fn execute_once(&mut self, memory: &Memory, inst: &Inst) -> Result<(), Fault> {
        let live = self.lanes.live;
        let Some(wave) = Ones(live).next() else { return Ok(()) };
        let active = self.lanes.active[wave];
        let lane = active.trailing_zeros() as usize % WAVE;
        (self.lanes.live, self.lanes.active[wave]) = (1 << wave, 1 << lane);
        let outcome = self.execute(memory, inst);
        (self.lanes.live, self.lanes.active[wave]) = (live, active);
        for &output in &inst.outputs {
            let row = self.lanes.row_mut(output, wave);
            *row = [row[lane]; WAVE];
        }
        outcome
    }

    /// An instruction that does not move through the code.
    fn execute(&mut self, memory: &Memory, inst: &Inst) -> Result<(), Fault> {
        match &inst.op {
            Opcode::Kernel(kernel) => kernel(&mut self.lanes, inst),
            Opcode::Copy => self.lanes.map_rows(inst, |[row], _| *row),
            Opcode::Assign => self.lanes.assign(inst),
            Opcode::Ballot => self.lanes.map_rows(inst, |[condition, masks], active| {
                let ballot = active & mask_of(condition, |word| word != 0);
                masks.map(|mask| mask & ballot)
            }),
            Opcode::Shuffle => self.lanes.map_rows(inst, |[values, from], _| from.map(|it| values[it as usize % WAVE])),
            Opcode::Evaluate(calculation) => {
                self.charge(4);
                calculation.run(&mut self.lanes, inst);
            }
            &Opcode::Element { stride } => self.element(inst, stride),
            Opcode::Bound => self.check_bound(inst),
            &Opcode::Load(access) => {
                self.load(memory, Addresses::new(inst, 0, access), inst.outputs[0], Intent::Read)?
            }
            &Opcode::Store(access) => self.store(memory, Addresses::new(inst, 0, access), inst.inputs[2])?,
            &Opcode::Move { size, width } => self.copy_memory(memory, inst, size, width)?,
            &Opcode::Atomic(op, scalar) => self.atomic(memory, inst, op, scalar)?,
            &Opcode::Texture(op, scalar) => self.texture(memory, inst, op, scalar)?,
            Opcode::Print(types) => self.print(memory, inst, types),
            Opcode::Trace(watch) => self.watch(inst, watch),
            &Opcode::Barrier(op) => {
                if let Some(checker) = &mut self.checker {
                    checker.barrier(op, &self.batch, &self.lanes, inst.span);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Counts the steps of an instruction that works lane by lane.
    fn charge(&mut self, each_lane: u64) {
        self.steps += u64::from(self.lanes.active_count()) * each_lane;
    }

    /// Moves lanes between the active mask and a slot.
    fn regroup(&mut self, inst: &Inst, slots: usize, wait: Wait) {
        let lanes = &mut self.lanes;
        let waiting = &mut self.waiting[(slots + wait.slot as usize) * lanes.waves..][..lanes.waves];
        match inst.op {
            Opcode::Join(_) => {
                lanes.active.iter_mut().zip(waiting).for_each(|(active, waiting)| *active |= std::mem::take(waiting));
            }
            Opcode::Park(_) => {
                lanes.active.iter_mut().zip(waiting).for_each(|(active, waiting)| *waiting |= std::mem::take(active));
            }
            _ => return lanes.branch(inst.inputs[0], waiting),
        }
        lanes.update_live();
    }

    /// Where a repeat, a call or a return leads. `None` is the end of the kernel.
    fn transfer(&mut self, program: &Program, inst: &Inst, at: Activation) -> Result<Option<Activation>, Fault> {
        match inst.op {
            Opcode::Repeat(top) => Ok(Some(Activation { position: top as usize, ..at })),
            Opcode::Call { function, frame } => {
                let (caller, callee) = (&program.functions[at.function], &program.functions[function as usize]);
                let next = Activation {
                    function: function as usize,
                    position: 0,
                    window: at.window + caller.registers * self.lanes.pitch(),
                    slots: at.slots + caller.slots,
                    frame: at.frame + frame,
                };
                let bytes = (next.window + next.frame as usize / 4 * self.lanes.pitch()) * size_of::<Aligned>();
                if self.callers.len() >= limits::CALL_DEPTH || bytes > limits::BATCH_BYTES {
                    let message = format!("ran out of stack, {} calls deep", self.callers.len());
                    return Err(self.fault(inst.span, self.first_lane(), &message));
                }
                self.callers.push(at);
                self.enter(callee, next);
                Ok(Some(next))
            }
            _ => Ok(self.callers.pop().inspect(|caller| self.lanes.window = caller.window)),
        }
    }

    /// Grows the stacks to hold a function.
    fn enter(&mut self, function: &Function, at: Activation) {
        let (waves, pitch) = (self.lanes.waves, self.lanes.pitch());
        let grow = |rows: &mut Vec<Aligned>, size: usize| rows.resize(size.max(rows.len()), Aligned::default());
        grow(&mut self.lanes.rows, at.window + function.registers * pitch);
        grow(&mut self.private, (at.frame + function.frame).div_ceil(4) as usize * pitch);
        self.waiting.resize(self.waiting.len().max((at.slots + function.slots) * waves), 0);
        self.lanes.window = at.window;
    }

    /// An inner loop that ends is not to blame, so the last eighth of the steps is spent finding the outermost loop
    /// that still repeats. Its `Repeat` is in the shallowest call, and the latest in the code.
    fn watch_step_limit(&mut self, inst: &Inst, position: usize) -> Result<(), Fault> {
        if self.steps < self.step_limit - self.step_limit / 8 {
            return Ok(());
        }
        let height = limits::CALL_DEPTH - self.callers.len();
        let rank = if matches!(inst.op, Opcode::Repeat(_)) { height * limits::INSTRUCTIONS + position } else { 0 };
        let endless = match self.endless {
            Some(known) if known.0 > rank => known,
            _ => (rank, self.site(inst.span, self.first_lane())),
        };
        self.endless = Some(endless);
        if self.steps < self.step_limit {
            return Ok(());
        }
        let site = endless.1;
        let message = format!("{} was still running here at the limit of {} steps", site.thread, self.step_limit);
        Err(Box::new(Report { kind: ReportKind::StepLimit, message, site, other: None }))
    }

    fn builtin(&mut self, inst: &Inst, builtin: Builtin, shared: u32, frame: u32) {
        for wave in Ones(self.lanes.live) {
            *self.lanes.row_mut(inst.outputs[0], wave) = match builtin {
                Builtin::GroupId(axis) => self.batch.group_ids(wave, axis),
                Builtin::ThreadId(axis) => self.batch.id_of[axis][wave],
                Builtin::ThreadIndex => self.batch.index_of[wave],
                Builtin::SharedBase => self.batch.group_of[wave].map(|group| group * shared),
                Builtin::FrameBase => [frame; WAVE],
                Builtin::ActiveMask => [self.lanes.active[wave]; WAVE],
            };
        }
    }

    fn first_lane(&self) -> usize {
        self.lanes.active_lanes().next().unwrap_or(0)
    }

    fn site(&self, span: Span, lane: usize) -> Site {
        Site { span, thread: self.batch.thread(lane) }
    }

    /// `deed` completes a sentence about the lane's thread.
    fn fault(&self, span: Span, lane: usize, deed: &str) -> Fault {
        let site = self.site(span, lane);
        Box::new(Report { kind: ReportKind::Fault, message: format!("{} {deed}", site.thread), site, other: None })
    }
}
