//! What a node says of itself: its equipment and limits, its health, its metrics and its API.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use slangpad_launch::{Backend, limits};

use super::{App, json_response};
use crate::node::Workers;
use crate::refusal::Refusal;

pub(super) async fn info(State(app): State<Arc<App>>) -> Response {
    let equipment = app.workers.equipment().await;
    let gpu = equipment.gpu.as_ref().ok().map(|device| {
        json!({
            "name": device.name,
            "architecture": format!("sm_{}", device.architecture),
            "memoryBytes": device.memory_bytes,
            "multiprocessors": device.multiprocessors,
            "driver": device.driver.to_string(),
        })
    });
    let mut limits = json!(app.limits);
    limits["printedBytes"] = limits::PRINTED_BYTES.into();
    let info = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "nvrtc": equipment.nvrtc.as_ref().ok().map(|version| json!({ "version": version.to_string() })),
        "nvrtcProblem": equipment.nvrtc.as_ref().err(),
        "gpu": gpu,
        "gpuProblem": equipment.gpu.as_ref().err(),
        "backend": if equipment.cuda().is_ok() { Backend::Cuda } else { Backend::Cpu },
        "rawText": equipment.raw_text,
        "tokenRequired": app.access.needs_token(),
        "limits": limits,
    });
    json_response(info.to_string())
}

pub(super) async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Refusal> {
    match &app.workers {
        Workers::Remote(cluster) if !cluster.is_connected() => Err(Refusal::Unavailable("NATS is out of reach".into())),
        _ => Ok("ok\n"),
    }
}

pub(super) async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    app.metrics.jobs.set(app.admission.count() as i64);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.render())
}

pub(super) async fn openapi() -> Response {
    json_response(include_str!("openapi.json"))
}
