//! The worker that translates Slang, calls NVRTC and interprets. Each job gets a new compiler, so none sees another's
//! modules; and a worker that has given NVRTC a user's own text is spent.

use slangpad_compiler::{Compiler, Message};
use slangpad_cuda::nvrtc::{self, Installation, Nvrtc};
use slangpad_launch::{Backend, Plan};

use super::gpu_host::Launch;
use super::protocol::{self, Product, Ready, Reply, Task};
use super::{conclude, confine};
use crate::toolchain::{Toolchain, Trust, timed};
use crate::{Limits, RunAnswer, RunRequest, answer};

pub(super) struct CompileWorker {
    nvrtc: Option<Nvrtc>,
    trust: Trust,
    limits: Limits,
}

impl CompileWorker {
    pub fn start(nvrtc: Option<Installation>, refuse_raw_text: bool, limits: Limits) -> Result<(Self, Ready), String> {
        let mut nvrtc = nvrtc.map(Nvrtc::open).transpose().map_err(|error| error.to_string())?;
        if let Some(nvrtc) = &mut nvrtc {
            nvrtc.hold_headers();
            // The first compile pages NVRTC in, and opens whatever it opens once.
            nvrtc
                .compile("__global__ void warm() {}", &nvrtc::Options::default())
                .map_err(|error| error.to_string())?;
        }
        let unconfined = confine::compiler(limits.worker_memory_bytes).err().map(|error| error.to_string());
        let trust = if refuse_raw_text || unconfined.is_some() { Trust::Nothing } else { Trust::RawText };
        Ok((Self { nvrtc, trust, limits }, Ready { unconfined, device: None }))
    }

    pub fn perform(&self, task: Task) -> Option<Reply> {
        let toolchain =
            || Some(Toolchain { compiler: Compiler::new(), nvrtc: self.nvrtc.as_ref()?, trust: self.trust });
        let (product, raw_text) = match task {
            Task::Ptx(request) => {
                let compiled = toolchain()?.ptx(&request);
                (Product::Answer(answer::ptx_json(&compiled)), compiled.needs.raw_text)
            }
            Task::Build { request, architecture } => self.build(toolchain()?, request, architecture),
            Task::Interpret(request) => (conclude(self.interpret(&request), request.raw), false),
            Task::Execute { .. } => return None,
        };
        Some(Reply { product, spent: raw_text && self.trust != Trust::Nothing })
    }

    /// Gives the product, and whether the program has raw text.
    fn build(&self, mut toolchain: Toolchain<'_>, run: RunRequest, architecture: u32) -> (Product, bool) {
        let failed = |diagnostics| conclude(RunAnswer::failed(Backend::Cuda, diagnostics), run.raw);
        let build = match toolchain.build(&run, architecture) {
            Ok((build, _)) => build,
            Err(compiled) => return (failed(compiled.diagnostics), compiled.needs.raw_text),
        };
        let (contained, raw_text) = (build.contained, build.raw_text);
        if let Some(error) = self.objection(&build.plan, build.image.loaded_bytes()) {
            return (failed(vec![error]), raw_text);
        }
        let launch = Launch { build, files: run.request.files, raw: run.raw };
        (Product::Build { build: protocol::encode(&launch).into(), contained }, raw_text)
    }

    fn interpret(&self, run: &RunRequest) -> RunAnswer {
        let (prepared, translate) = timed(|| Compiler::new().prepare(&run.request, Backend::Cpu, false));
        if let Some(error) = prepared.program.as_ref().and_then(|program| self.objection(&program.plan, 0)) {
            return RunAnswer::failed(Backend::Cpu, vec![error]);
        }
        let (ran, kernel) = timed(|| {
            prepared.run(Default::default(), |session| run.frame.lead_up().try_for_each(|frame| session.run(&frame)))
        });
        let mut answer = RunAnswer::new(Backend::Cpu, ran);
        (answer.result.timings.translate, answer.result.timings.kernel) = (Some(translate), Some(kernel));
        answer
    }

    /// The error for a plan that is over a limit, or lacks an asset.
    fn objection(&self, plan: &Plan, image_bytes: u64) -> Option<Message> {
        if let Err(missing) = plan.ready() {
            return Some(Message::error(missing));
        }
        let returned = plan.outputs.iter().map(|output| output.buffer).chain(plan.image);
        let returned = returned.filter_map(|id| plan.resources.get(id.index())).map(|it| it.kind.size()).sum();
        let sizes = [
            ("needs", plan.size().saturating_add(image_bytes), self.limits.buffer_bytes),
            ("would give back", returned, self.limits.output_bytes),
        ];
        let (verb, size, limit) = sizes.into_iter().find(|(_, size, limit)| size > limit)?;
        Some(Message::error(format!("the run {verb} {size} bytes; this server's limit is {limit}")))
    }
}
