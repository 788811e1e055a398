//! The long-lived compiler, and what can be asked of it.

use bumpalo::Bump;
use slangpad_check::Checker;
use slangpad_interpret::Session;
use slangpad_ir::primitive::Dialect;
use slangpad_launch::{Backend, Frame};

use crate::job::Job;
use crate::{Compiled, Diagnostic, Loader, Options, Prepared, Program, Ran, Request, RunOptions, Target, UsageError};

/// The checker only grows. Past this size of its arena or of its sources, the next request starts a fresh one.
const MAX_KEPT_BYTES: usize = 32 << 20;

self_cell::self_cell!(
    struct Workspace {
        owner: Bump,
        #[not_covariant]
        dependent: Checker,
    }
);

/// Keep one for as long as you can: what it has checked of the library and of unchanged modules stays checked.
#[derive(Default)]
pub struct Compiler {
    workspace: Option<Workspace>,
    loader: Option<Loader>,
}

impl Compiler {
    /// A compiler that sees only the files of each request.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// A compiler that asks `loader` for the files that a request lacks.
    pub fn with_loader(loader: Loader) -> Compiler {
        Compiler { workspace: None, loader: Some(loader) }
    }

    /// Translates a program to the `-target`; without one, only checks it.
    pub fn compile(&mut self, request: &Request) -> Compiled {
        self.work(request, |mut job| {
            job.compile();
            job.finish().0
        })
        .unwrap_or_else(Compiled::failed)
    }

    /// Compiles a program for a back end, whatever the `-target`, and plans its launch. `guarded` asks for CUDA that
    /// reports an access out of bounds instead of making it.
    pub fn prepare(&mut self, request: &Request, backend: Backend, guarded: bool) -> Prepared {
        self.prepare_as(request, Some(backend), None, guarded)
    }

    /// [`prepare`](Self::prepare) for the CPU, or for WebGPU if the program draws with shaders.
    pub fn plan(&mut self, request: &Request) -> Prepared {
        self.prepare_as(request, None, None, false)
    }

    /// Like [`prepare`](Self::prepare) for WebGPU, with the code and the bindings of another shading language.
    pub fn prepare_shader(&mut self, request: &Request, target: Target) -> Prepared {
        self.prepare_as(request, Some(Backend::WebGpu), Some(target.dialect()), false)
    }

    fn prepare_as(
        &mut self,
        request: &Request,
        backend: Option<Backend>,
        dialect: Option<Dialect>,
        guarded: bool,
    ) -> Prepared {
        self.work(request, |mut job| {
            let launch = job.prepare(backend, dialect, guarded);
            let (compiled, sources) = job.finish();
            let program = launch.filter(|_| !compiled.has_errors()).map(|(plan, module, bindings)| Program {
                plan,
                module,
                bindings,
                sources,
            });
            Prepared { compiled, program }
        })
        .unwrap_or_else(|error| Prepared { compiled: Compiled::failed(error), program: None })
    }

    /// Runs a program on the CPU, from its first frame to `frame`.
    pub fn run(&mut self, request: &Request, frame: &Frame, options: RunOptions) -> Ran {
        let prepared = self.prepare(request, Backend::Cpu, false);
        prepared.run(options, |session| frame.lead_up().try_for_each(|frame| session.run(&frame)))
    }

    /// The request with the files added that only this compiler's loader can find, so that any compiler can take it.
    pub fn self_contained(&mut self, mut request: Request) -> Request {
        let loaded = self.work(&request, |job| job.loaded_files());
        request.files.extend(loaded.unwrap_or_default());
        request
    }

    pub(crate) fn work<T>(&mut self, request: &Request, work: impl FnOnce(Job<'_, '_>) -> T) -> Result<T, UsageError> {
        let options = Options::parse(&request.args)?;
        // The workspace is out of `self` while it is in use, so a panic cannot leave a half-changed one behind.
        let mut workspace =
            self.workspace.take().unwrap_or_else(|| Workspace::new(Bump::new(), |bump| Checker::new(bump)));
        let (answer, is_kept) = workspace.with_dependent_mut(|bump, checker| {
            let answer = work(Job::new(checker, request, &options, self.loader));
            (
                answer,
                !checker.is_spoiled() && bump.allocated_bytes().max(checker.sources.size() as usize) <= MAX_KEPT_BYTES,
            )
        });
        self.workspace = is_kept.then_some(workspace);
        Ok(answer)
    }
}

impl Prepared {
    /// Runs a program that was prepared for the CPU. `drive` chooses the frames, and the cores to run them on.
    pub fn run(self, options: RunOptions, drive: impl FnOnce(&mut Session) -> Result<(), Diagnostic>) -> Ran {
        let mut diagnostics = self.compiled.diagnostics;
        let Some(Program { plan, module, sources, .. }) = self.program else {
            return Ran { diagnostics, result: None };
        };
        let result = Session::new(&module, plan, options).and_then(|mut session| {
            let outcome = drive(&mut session);
            diagnostics.extend(session.reports().iter().map(|report| sources.describe(report)));
            outcome.map(|()| session.result())
        });
        let result = result.map_err(|fault| diagnostics.push(sources.describe(&fault))).ok();
        Ran { diagnostics, result }
    }
}
