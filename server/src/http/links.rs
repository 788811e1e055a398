//! Short links: a project is stored under a name made from its content.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use slangpad_compiler::Request;

use super::{App, json_response, parse, read_body};
use crate::cluster::SharedLinks;
use crate::database::Database;
use crate::digest::digest;
use crate::refusal::Refusal;

/// 96 bits of the digest.
const ID_LENGTH: usize = 16;

pub(crate) enum Links {
    Local(Arc<Database>),
    Shared(Box<SharedLinks>),
}

pub(super) async fn create(State(app): State<Arc<App>>, body: Body) -> Result<Response, Refusal> {
    let mut project: Value = parse(&read_body(body, app.limits.link_bytes).await?)?;
    Request::deserialize(&project).map_err(super::malformed)?;
    project.sort_all_objects();
    let content = project.to_string();
    let id = digest(content.as_bytes())[..ID_LENGTH].to_owned();
    let answer = json!({ "id": id }).to_string();
    match &app.links {
        Links::Local(database) => in_background(database, move |database| database.put(&id, &content)).await?,
        Links::Shared(links) => links.put(&id, content).await?,
    }
    Ok(json_response(answer))
}

pub(super) async fn get(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Response, Refusal> {
    let id = checked(id)?;
    let content = match &app.links {
        Links::Local(database) => in_background(database, move |database| database.get(&id)).await?.map(Into::into),
        Links::Shared(links) => links.get(&id).await?,
    };
    let content = json_response(content.ok_or_else(unknown)?);
    Ok(([(header::CACHE_CONTROL, "public, max-age=31536000, immutable")], content).into_response())
}

/// The address is relative, so that it works under a proxy's sub-path.
pub(super) async fn open(Path(id): Path<String>) -> Result<Redirect, Refusal> {
    Ok(Redirect::to(&format!("../#s={}", checked(id)?)))
}

fn checked(id: String) -> Result<String, Refusal> {
    let is_id = id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_id { Ok(id) } else { Err(unknown()) }
}

fn unknown() -> Refusal {
    Refusal::NotFound("this server has no such link".into())
}

async fn in_background<T: Send + 'static>(
    database: &Arc<Database>,
    query: impl FnOnce(&Database) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let database = database.clone();
    let done = tokio::task::spawn_blocking(move || query(&database)).await;
    done.map_err(|cause| Refusal::failed("the store of short links", cause))?
}
