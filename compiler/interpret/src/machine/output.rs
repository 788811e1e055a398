//! The text that a running kernel makes: what it prints, and the trace of one thread.

use serde::Serialize;
use slangpad_ir::{Literal, Scalar};
use slangpad_launch::printf::Value;
use slangpad_launch::{Number, Thread};
use slangpad_source::Span;

use super::{Batch, Lanes, Machine};
use crate::code::{Inst, Reg, Watch, word_count};
use crate::limits;
use crate::memory::Memory;

/// A value that the traced thread gave to a variable or stored in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TraceStep {
    pub span: Span,
    /// What was written, with the values of its indices: `grid[3].mass`.
    pub name: String,
    pub value: String,
}

#[derive(Debug)]
pub struct Trace {
    thread: Thread,
    /// The thread's lane, while its batch runs.
    lane: Option<usize>,
    pub steps: Vec<TraceStep>,
}

impl Trace {
    pub fn new(thread: Thread) -> Self {
        Self { thread, lane: None, steps: Vec::new() }
    }

    pub fn begin_batch(&mut self, batch: &Batch) {
        self.lane = batch.lane_of(self.thread);
    }
}

/// Reads an instruction's inputs in order, for one lane.
struct Operands<'a> {
    lanes: &'a Lanes,
    lane: usize,
    rest: &'a [Reg],
}

impl Operands<'_> {
    fn literal(&mut self, scalar: Scalar) -> Literal {
        let words = self.rest.split_off(..word_count(scalar)).unwrap_or_default();
        Literal::from_bits(scalar, self.lanes.get(words, self.lane))
    }

    fn number(&mut self, scalar: Scalar) -> Number {
        self.literal(scalar).into()
    }

    fn string<'m>(&mut self, memory: &'m Memory) -> &'m str {
        memory.strings.get(self.literal(Scalar::U32).bits as usize).map_or("", String::as_str)
    }
}

impl Machine {
    pub(super) fn print(&mut self, memory: &Memory, inst: &Inst, types: &[Option<Scalar>]) {
        self.charge(16);
        for lane in self.lanes.active_lanes() {
            if self.printed.truncated {
                return;
            }
            let mut operands = Operands { lanes: &self.lanes, lane, rest: &inst.inputs };
            let format = operands.string(memory);
            let value = |ty: &Option<Scalar>| match *ty {
                Some(scalar) => Value::Number(operands.number(scalar)),
                None => Value::Text(operands.string(memory)),
            };
            self.printed.printf(format, &types.iter().map(value).collect::<Vec<_>>());
        }
    }

    pub(super) fn watch(&mut self, inst: &Inst, watch: &Watch) {
        let Some(Trace { lane: Some(lane), steps, .. }) = &mut self.trace else { return };
        if !self.lanes.is_active(*lane) || steps.len() >= limits::TRACE_STEPS {
            return;
        }
        let mut operands = Operands { lanes: &self.lanes, lane: *lane, rest: &inst.inputs };
        let name =
            watch.name.iter().cloned().reduce(|name, piece| format!("{name}{}{piece}", operands.number(Scalar::I32)));
        let mut value = String::new();
        for (piece, &scalar) in watch.value.iter().zip(&watch.scalars) {
            value += &format!("{piece}{}", operands.number(scalar));
        }
        value += watch.value.last().map_or("", String::as_str);
        steps.push(TraceStep { span: inst.span, name: name.unwrap_or_default(), value });
    }
}
