//! Runs programs on the CPU back end, a slice at a time, so that the page can show progress and stop.

use serde::{Deserialize, Serialize};
use slangpad_compiler::launch::webgpu::Bindings;
use slangpad_compiler::launch::{
    Adjustable, Backend, BufferRole, Frame, Input, Kernel, Plan, ResourceKind, RunResult, Thread,
};
use slangpad_compiler::{Compiled, Diagnostic, Message, Prepared, Program, RunOptions, Session, SourceLine, Sources};
use slangpad_web_bindings::{Answer, COMPILER, from_js, to_js};
use wasm_bindgen::prelude::*;

/// Interpreter steps in one slice: some tens of milliseconds.
const SLICE_STEPS: u64 = 4_000_000;

fn prepare(request: JsValue, backend: Backend) -> Result<Prepared, JsError> {
    let request = from_js(request)?;
    Ok(COMPILER.with_borrow_mut(|compiler| compiler.prepare(&request, backend, false)))
}

/// The parts of a plan that the page shows, without its data.
#[derive(Serialize)]
struct Outline<'a> {
    inputs: &'a [Input],
    adjustable: &'a [Adjustable],
    kernels: &'a [Kernel],
    draws: bool,
    /// Whether it has vertex or fragment shaders, which only WebGPU runs.
    rasterizes: bool,
    /// Whether a frame can depend on the frames before it.
    stateful: bool,
}

impl<'a> Outline<'a> {
    fn new(plan: &'a Plan) -> Self {
        let stateful = plan.resources.iter().enumerate().any(|(index, resource)| match &resource.kind {
            ResourceKind::Buffer(buffer) => buffer.role == BufferRole::Storage,
            ResourceKind::Texture(texture) => texture.writable && plan.image.is_none_or(|image| image.index() != index),
            ResourceKind::Sampler(_) => false,
        });
        let Plan { inputs, adjustable, kernels, .. } = plan;
        Outline {
            inputs,
            adjustable,
            kernels,
            draws: plan.image.is_some(),
            rasterizes: !plan.draws.is_empty(),
            stateful,
        }
    }
}

/// Plans a request's launch without running it: `{diagnostics, outline}`.
#[wasm_bindgen]
pub fn plan(request: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Planned<'a> {
        diagnostics: &'a [Message],
        outline: Option<Outline<'a>>,
    }
    let request = from_js(request)?;
    let Prepared { compiled, program } = COMPILER.with_borrow_mut(|compiler| compiler.plan(&request));
    let outline = program.as_ref().map(|program| Outline::new(&program.plan));
    to_js(&Planned { diagnostics: &compiled.diagnostics, outline })
}

/// `{diagnostics, sourceMap, launch}`, where `launch` is what the WebGPU runner opens.
#[wasm_bindgen(js_name = prepareWebGpu)]
pub fn prepare_webgpu(request: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Launch {
        code: String,
        plan: Plan,
        bindings: Bindings,
    }
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct ForWebGpu {
        diagnostics: Vec<Message>,
        source_map: Vec<Option<SourceLine>>,
        launch: Option<Launch>,
    }
    let Prepared { compiled: Compiled { code, diagnostics, source_map, .. }, program } =
        prepare(request, Backend::WebGpu)?;
    let launch = program.map(|Program { plan, bindings, .. }| Launch { code, plan, bindings });
    to_js(&ForWebGpu { diagnostics, source_map, launch })
}

/// The frames to run, in order, to picture `frame`.
#[wasm_bindgen(js_name = leadUp)]
pub fn lead_up(frame: JsValue) -> Answer {
    to_js(&from_js::<Frame>(frame)?.lead_up().collect::<Vec<_>>())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choices {
    check: bool,
    trace: Option<Thread>,
}

#[derive(Serialize)]
struct TracedValue<'a> {
    line: SourceLine,
    name: &'a str,
    value: &'a str,
}

#[derive(Serialize)]
struct Outcome<'a> {
    diagnostics: Vec<Message>,
    result: Option<RunResult>,
    trace: Vec<TracedValue<'a>>,
}

/// A program and its resources, which last from frame to frame.
#[wasm_bindgen]
pub struct Run {
    /// `None` if the program did not compile.
    running: Option<(Session, Sources)>,
    errors: Vec<Message>,
}

#[wasm_bindgen]
impl Run {
    /// `choices` is `{check, trace}`: whether to use the checker, and a thread to trace.
    #[wasm_bindgen(constructor)]
    pub fn new(request: JsValue, choices: JsValue) -> Result<Run, JsError> {
        let Choices { check, trace } = from_js(choices)?;
        let Prepared { compiled, program } = prepare(request, Backend::Cpu)?;
        let Some(program) = program else { return Ok(Run { running: None, errors: compiled.diagnostics }) };
        Ok(match Session::new(&program.module, program.plan, RunOptions { check, trace, ..RunOptions::default() }) {
            Ok(session) => Run { running: Some((session, program.sources)), errors: Vec::new() },
            Err(error) => Run { running: None, errors: vec![program.sources.describe(&error)] },
        })
    }

    pub fn begin(&mut self, frame: JsValue) -> Result<(), JsError> {
        if let Some((session, _)) = &mut self.running {
            session.begin(&from_js(frame)?);
        }
        Ok(())
    }

    /// Runs a slice of the frame. Gives the share of it that is done, or nothing once it has ended or failed.
    pub fn resume(&mut self) -> Option<f64> {
        let (session, sources) = self.running.as_mut().filter(|_| self.errors.is_empty())?;
        let progress = session.resume(SLICE_STEPS).map_err(|fault| self.errors.push(sources.describe(&fault))).ok()?;
        (!progress.finished).then(|| progress.done as f64 / progress.total.max(1) as f64)
    }

    /// `{diagnostics, result, trace}` as of the last frame.
    pub fn outcome(&self) -> Answer {
        let mut outcome = Outcome { diagnostics: self.errors.clone(), result: None, trace: Vec::new() };
        let Some((session, sources)) = &self.running else { return to_js(&outcome) };
        let (reports, steps): (Vec<Diagnostic>, _) = (session.reports(), session.trace());
        outcome.diagnostics.extend(reports.iter().map(|report| sources.describe(report)));
        outcome.result = self.errors.is_empty().then(|| session.result());
        outcome.trace.extend(steps.iter().filter_map(|step| {
            Some(TracedValue { line: sources.line(step.span)?, name: &step.name, value: &step.value })
        }));
        to_js(&outcome)
    }
}
