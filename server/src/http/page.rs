//! The built page, from inside the binary, with the compressed copies that its build makes.

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use rust_embed::Embed;

use super::items;
use crate::digest::digest;
use crate::refusal::Refusal;

#[derive(Embed)]
#[folder = "../dist"]
#[allow_missing = true]
struct Files;

const NOT_BUILT: &str = "<!doctype html><meta charset=utf-8><title>slangpad</title>\
    <p>This slangpad was built without its page, which <code>scripts/serve</code> builds. \
    The <a href=api/openapi.json>HTTP API</a> works.";

pub(super) async fn get(uri: Uri, headers: HeaderMap) -> Result<Response, Refusal> {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(plain) = Files::get(path) else {
        let missing = Refusal::NotFound("there is nothing at this address".into());
        return if path == "index.html" { Ok(Html(NOT_BUILT).into_response()) } else { Err(missing) };
    };
    // Vite names each file under assets/ by its content.
    let caching = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let tag = format!("W/\"{}\"", digest(&plain.metadata.sha256_hash()));
    let is_fresh = items(&headers, header::IF_NONE_MATCH).any(|known| known == tag);
    let described = [
        (header::CONTENT_TYPE, plain.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::VARY, header::ACCEPT_ENCODING.to_string()),
        (header::ETAG, tag),
    ];
    if is_fresh {
        return Ok((StatusCode::NOT_MODIFIED, described).into_response());
    }
    let mut encodings = [("br", "br"), ("gzip", "gz")].into_iter().filter(|(name, _)| accepts(&headers, name));
    Ok(match encodings.find_map(|(name, ending)| Some((name, Files::get(&format!("{path}.{ending}"))?))) {
        Some((name, file)) => {
            (described, [(header::CONTENT_ENCODING, HeaderValue::from_static(name))], file.data).into_response()
        }
        None => (described, plain.data).into_response(),
    })
}

fn accepts(headers: &HeaderMap, encoding: &str) -> bool {
    items(headers, header::ACCEPT_ENCODING).any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        name.trim() == encoding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}
