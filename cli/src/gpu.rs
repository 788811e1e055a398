//! CUDA from the command line: with this machine's NVRTC and GPU, in this process, or on a server.

use slangpad_compiler::launch::{Backend, Frame};
use slangpad_compiler::{Compiled, Ran, Request};
use slangpad_cuda::Gpu;
use slangpad_cuda::nvrtc::{Nvrtc, Search};
use slangpad_server::toolchain::{Toolchain, Trust};
use slangpad_server::{RunRequest, client};

use crate::files;
use crate::outcome::Failure;

pub fn ptx(request: &Request) -> Result<Compiled, Failure> {
    let nvrtc = Search::default().load().map_err(Failure::usage)?;
    Ok(toolchain(&nvrtc).ptx(request))
}

pub fn run(request: Request, frame: Frame, checks: bool) -> Result<Ran, Failure> {
    let gpu = Gpu::open().map_err(|why| Failure::Usage(format!("cannot run CUDA: {why}")))?;
    let device = gpu.device();
    let nvrtc = Search { path: None, driver_major: Some(device.driver.major) }.load().map_err(Failure::usage)?;
    device.accepts(nvrtc.version()).map_err(Failure::usage)?;
    let run = RunRequest { request, backend: None, checks, frame, raw: false };
    Ok(match toolchain(&nvrtc).build(&run, device.architecture) {
        Ok((build, sources)) => build.run(&gpu, &sources, u32::MAX).into_ran(),
        Err(compiled) => Ran { diagnostics: compiled.diagnostics, result: None },
    })
}

fn toolchain(nvrtc: &Nvrtc) -> Toolchain<'_> {
    Toolchain { compiler: files::compiler(), nvrtc, trust: Trust::Everything }
}

#[derive(clap::Args)]
pub struct Remote {
    /// Send the program, and the files that it imports and includes, to a `slangpad serve`; its token is SLANGPAD_TOKEN
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// Have the server's GPU check no bounds, for timing
    #[arg(long, requires = "server", conflicts_with = "check")]
    no_checks: bool,
}

impl Remote {
    pub fn run(self, request: Request, frame: Frame, backend: Option<Backend>) -> Result<Ran, Failure> {
        let run = RunRequest {
            request: files::compiler().self_contained(request),
            backend,
            checks: !self.no_checks,
            frame,
            raw: true,
        };
        let token = std::env::var("SLANGPAD_TOKEN").ok();
        let answer = client::run(&self.server.unwrap_or_default(), token.as_deref(), run).map_err(Failure::usage)?;
        Ok(answer.into_ran())
    }
}
