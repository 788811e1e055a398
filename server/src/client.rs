//! The other end of `/api/run`, for `slangpad run --server`.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use ureq::tls::TlsConfig;

use crate::{RunAnswer, RunRequest};

const ATTEMPTS: u32 = 5;
const LONGEST_RETRY_SECONDS: u64 = 10;
const ANSWER_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot reach the server: {0}")]
    Transport(#[from] ureq::Error),
    #[error("the server refused: {0}")]
    Refused(String),
    #[error("the server's answer is not slangpad's: {0}")]
    Answer(#[from] std::io::Error),
}

/// Waits and tries again, a few times, while the server says that it is busy.
pub fn run(server: &str, token: Option<&str>, request: RunRequest) -> Result<RunAnswer, Error> {
    #[derive(Deserialize)]
    struct Refusal {
        error: String,
    }
    #[allow(deprecated, reason = "the NATS client has ring already, and its successor is a large C build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(10)))
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .build()
        .new_agent();
    let body = serde_json::to_vec(&RunRequest { raw: true, ..request }).map_err(std::io::Error::from)?;
    let mut attempts = 1..ATTEMPTS;
    loop {
        let mut post = agent.post(format!("{}/api/run", server.trim_end_matches('/'))).content_type("application/json");
        if let Some(token) = token {
            post = post.header("authorization", format!("Bearer {token}"));
        }
        let (head, answer) = post.send(&body[..])?.into_parts();
        let answer = answer.into_with_config().limit(ANSWER_BYTES).read_to_vec()?;
        if head.status.is_success() {
            return Ok(RunAnswer::from_raw_json(&answer)?);
        }
        let wait = head.headers.get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        match wait.filter(|&seconds| seconds <= LONGEST_RETRY_SECONDS).zip(attempts.next()) {
            Some((seconds, _)) => std::thread::sleep(Duration::from_secs(seconds)),
            None => {
                let reason = serde_json::from_slice(&answer).map(|refusal: Refusal| refusal.error);
                return Err(Error::Refused(reason.unwrap_or_else(|_| head.status.to_string())));
            }
        }
    }
}
