//! `slangpad run --backend webgpu`

use std::time::Instant;

use slangpad_compiler::launch::{Backend, Frame, RunResult};
use slangpad_compiler::{Message, Prepared, Program, Ran, Request};
use slangpad_webgpu::{Error, Session};

use crate::files;

pub fn run(request: &Request, frame: &Frame) -> Ran {
    let Prepared { compiled, program } = files::compiler().prepare(request, Backend::WebGpu, false);
    let mut diagnostics = compiled.diagnostics;
    let result = program.and_then(|program| {
        let result = pollster::block_on(launch(&compiled.code, program, frame));
        result.map_err(|error| diagnostics.push(Message::error(error.to_string()))).ok()
    });
    Ran { diagnostics, result }
}

async fn launch(code: &str, Program { plan, bindings, .. }: Program, frame: &Frame) -> Result<RunResult, Error> {
    let mut last = Instant::now();
    let mut lap = || Some(std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64() * 1000.0);
    let mut session = Session::new(code, plan, bindings).await?;
    let compile = lap();
    for frame in frame.lead_up() {
        session.run(&frame).await?;
    }
    let kernel = lap();
    let mut result = session.result().await?;
    (result.timings.compile, result.timings.kernel, result.timings.download) = (compile, kernel, lap());
    Ok(result)
}
