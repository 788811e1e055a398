//! The server's handle on one worker process.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::protocol::{self, Ready, Setup};

const START_TIME: Duration = Duration::from_secs(60);
/// All of the environment that a worker gets: what finds the libraries and chooses the GPU.
const INHERITED: &[&str] = &[
    "CUDA_DEVICE_ORDER",
    "CUDA_VISIBLE_DEVICES",
    #[cfg(unix)]
    "LD_LIBRARY_PATH",
    #[cfg(windows)]
    "PATH",
    #[cfg(windows)]
    "SystemRoot",
];

/// Dropping it kills the process.
pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: ChildStdout,
}

impl Process {
    /// Returns once the worker is warm and confined, or with the reason that it cannot work.
    pub async fn start(setup: &Setup) -> Result<(Self, Ready), String> {
        let start = async {
            let mut process = Self::spawn()?;
            let ready: Result<Ready, String> = process.exchange(&protocol::encode(setup)).await?;
            Ok(ready.map(|ready| (process, ready)))
        };
        let started: io::Result<_> =
            tokio::time::timeout(START_TIME, start).await.unwrap_or_else(|late| Err(late.into()));
        started.map_err(|error| format!("a worker process did not start: {error}"))?
    }

    fn spawn() -> io::Result<Self> {
        // On Linux this names the running program even after an upgrade has replaced its file.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let mut command = Command::new(program);
        command.arg(super::SUBCOMMAND).current_dir("/").env_clear().env("CUDA_CACHE_DISABLE", "1");
        command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        // A group of its own keeps Ctrl+C from it, so that it can finish its job while the server shuts down.
        #[cfg(unix)]
        command.arg0("slangpad").process_group(0);
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, input, output })
    }

    /// Sends one encoded message and reads one back.
    pub async fn exchange<T: serde::de::DeserializeOwned>(&mut self, message: &[u8]) -> io::Result<T> {
        self.input.write_all(&protocol::header(message)?).await?;
        self.input.write_all(message).await?;
        let mut header = protocol::Header::default();
        self.output.read_exact(&mut header).await?;
        let mut reply = vec![0; protocol::length(header)?];
        self.output.read_exact(&mut reply).await?;
        protocol::decode(&reply)
    }

    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.child.wait().await.ok()
    }

    /// Waits until it is gone, so that its memory is free before another starts.
    pub async fn stop(mut self) {
        if let Err(error) = self.child.kill().await {
            tracing::warn!(%error, "a worker could not be killed");
        }
    }
}
