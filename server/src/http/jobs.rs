//! `/api/ptx` and `/api/run`. A client that closes its connection drops the job, which cancels it.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::{App, Client, items, json_response, parse, read_body};
use crate::job::Job;
use crate::queue::Caller;
use crate::refusal::Refusal;

const LINES: &str = "application/x-ndjson";

pub(super) async fn ptx(app: State<Arc<App>>, client: Extension<Client>, headers: HeaderMap, body: Body) -> Response {
    submit(app.0, client.0.0, &headers, body, |body| parse(body).map(Job::Ptx)).await.into_response()
}

pub(super) async fn run(app: State<Arc<App>>, client: Extension<Client>, headers: HeaderMap, body: Body) -> Response {
    submit(app.0, client.0.0, &headers, body, |body| parse(body).map(Job::Run)).await.into_response()
}

async fn submit(
    app: Arc<App>,
    client: IpAddr,
    headers: &HeaderMap,
    body: Body,
    read: fn(&[u8]) -> Result<Job, Refusal>,
) -> Result<Response, Refusal> {
    // Admission comes first, so that it bounds the bodies in memory too.
    let pass = app.admission.admit(client)?;
    let job = read(&read_body(body, app.limits.body_bytes).await?)?;
    let (files, limit) = (job.request().files.len(), app.limits.files);
    if files > limit {
        return Err(Refusal::TooLarge(format!("the request has {files} files; the limit is {limit}")));
    }
    let caller = Caller::new(client);
    let places = caller.places();
    let answer = async move {
        let _pass = pass;
        app.workers.answer(&job, &caller).await
    };
    if !items(headers, header::ACCEPT).any(|kind| kind == LINES) {
        return answer.await.map(json_response);
    }

    // The places end when the job does, since it owns their sender.
    let places = stream::unfold(places, |mut places| async {
        places.changed().await.ok()?;
        let place = *places.borrow_and_update();
        Some((Bytes::from(format!("{}\n", json!({ "place": place }))), places))
    });
    let last = stream::once(async move {
        match answer.await {
            Ok(answer) => Bytes::from([br#"{"answer":"#, &answer[..], b"}\n"].concat()),
            Err(refusal) => Bytes::from(format!("{}\n", json!({ "error": refusal.to_string() }))),
        }
    });
    let lines = stream::select_with_strategy(places, last, |(): &mut ()| stream::PollNext::Left);
    let described = [("content-type", LINES), ("x-accel-buffering", "no")];
    Ok((described, Body::from_stream(lines.map(Ok::<_, Infallible>))).into_response())
}
