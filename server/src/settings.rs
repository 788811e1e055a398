//! What an operator can set. The defaults are safe for a server that strangers use.

use std::net::IpAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use axum::http::Uri;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8080)]
    pub port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub bind: IpAddr,
    /// A site, such as https://slang.example, that may use this server or is served by it
    #[arg(long = "allow-origin", value_name = "ORIGIN", value_parser = origin)]
    pub origins: Vec<Uri>,
    /// A secret that clients must send as `Authorization: Bearer TOKEN`
    #[arg(long, env = "SLANGPAD_TOKEN", hide_env_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub token: Option<String>,
    /// Know clients by the last address in X-Forwarded-For, which your own proxy must append
    #[arg(long)]
    pub behind_proxy: bool,

    /// NVRTC's library, or a folder that holds it [default: the newest installed]
    #[arg(long, value_name = "PATH", env = "SLANGPAD_NVRTC")]
    pub nvrtc: Option<PathBuf>,
    /// Processes that compile and interpret [default: one for each core, from 2 to 16]
    #[arg(long, value_name = "COUNT")]
    pub compile_workers: Option<NonZeroUsize>,
    /// Shared GPU contexts to keep warm; as many again are kept for single use
    #[arg(long, value_name = "COUNT", default_value = "2")]
    pub gpu_workers: NonZeroUsize,
    /// Give every GPU run a context of its own, which is slower under load
    #[arg(long)]
    pub isolate_runs: bool,
    /// Refuse programs that put their own text before NVRTC, even where workers are confined
    #[arg(long)]
    pub refuse_raw_text: bool,
    /// The database of short links [default: slangpad/links.sqlite in your data folder]
    #[arg(long, value_name = "FILE")]
    pub links: Option<PathBuf>,

    /// NATS servers with JetStream, separated by commas, through which nodes share jobs, links and compiled programs
    #[arg(long, value_name = "URL", env = "SLANGPAD_NATS", hide_env_values = true)]
    pub nats: Option<String>,
    /// What this node does among those that share a NATS server
    #[arg(long, value_enum, default_value_t, requires = "nats")]
    pub role: Role,

    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    #[default]
    Both,
    /// Serves the page and the API, and compiles nothing
    Web,
    /// Takes jobs from the queue, and serves only health and metrics
    Worker,
}

/// `/api/info` states these.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, clap::Args)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    /// Open connections; one client may have half of them
    #[arg(long, value_name = "COUNT", default_value_t = 8192)]
    pub connections: usize,
    /// The body of a request
    #[arg(long, value_name = "BYTES", default_value_t = 2 << 20)]
    pub body_bytes: usize,
    /// Files in a request
    #[arg(long, value_name = "COUNT", default_value_t = 64)]
    pub files: usize,
    /// Compiling one program
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    pub compile_seconds: u32,
    /// The memory of a process that compiles or interprets
    #[arg(long, value_name = "BYTES", default_value_t = 2 << 30)]
    pub worker_memory_bytes: u64,
    /// Running one program
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    pub run_seconds: u32,
    /// All the buffers and textures of a run
    #[arg(long, value_name = "BYTES", default_value_t = 256 << 20)]
    pub buffer_bytes: u64,
    /// A GPU thread's local memory
    #[arg(long, value_name = "BYTES", default_value_t = 32 << 10)]
    pub local_bytes: u32,
    /// The buffers and the picture that a run gives back
    #[arg(long, value_name = "BYTES", default_value_t = 16 << 20)]
    pub output_bytes: u64,
    /// Jobs waiting or running; one client may have half of them
    #[arg(long, value_name = "COUNT", default_value_t = 512)]
    pub queue_length: usize,
    /// Waiting for a worker
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    pub queue_seconds: u32,
    /// Requests from one client in a minute, which may all come at once
    #[arg(long, value_name = "COUNT", default_value = "3000")]
    pub requests_per_minute: NonZeroU32,
    /// What one short link holds
    #[arg(long, value_name = "BYTES", default_value_t = 128 << 10)]
    pub link_bytes: usize,
    /// What all short links hold
    #[arg(long, value_name = "BYTES", default_value_t = 1 << 30)]
    pub link_store_bytes: u64,
    /// Compiled programs kept in memory
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    pub cache_bytes: u64,
}

impl Limits {
    /// The longest that workers can take over a job: a wait and a compile, then a wait and a run.
    pub(crate) fn job_time(&self) -> std::time::Duration {
        let stages = [self.queue_seconds, self.compile_seconds, self.queue_seconds, self.run_seconds];
        std::time::Duration::from_secs(stages.into_iter().map(u64::from).sum())
    }
}

fn origin(text: &str) -> Result<Uri, &'static str> {
    let is_origin = |uri: &Uri| uri.scheme().is_some() && uri.path() == "/" && uri.query().is_none();
    let uri = text.to_ascii_lowercase().parse().ok().filter(is_origin);
    uri.ok_or("an origin is a scheme and a host with no path, such as https://slang.example")
}
