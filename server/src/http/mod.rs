//! The routes, and what every request passes through on its way to one.

mod access;
mod jobs;
mod links;
pub(crate) mod listen;
mod page;
mod status;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use access::Access;
use axum::Router;
use axum::body::Body;
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bytes::Bytes;
use futures_util::StreamExt;
pub(crate) use links::Links;
use serde::de::DeserializeOwned;
use tower_http::cors::{AllowOrigin, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;

use crate::admission::Admission;
use crate::metrics::Metrics;
use crate::node::Workers;
use crate::refusal::Refusal;
use crate::{Limits, Role};

pub(crate) struct App {
    pub limits: Limits,
    pub access: Access,
    pub admission: Admission,
    pub workers: Workers,
    pub links: Links,
    pub metrics: Arc<Metrics>,
}

#[derive(Clone, Copy)]
struct Client(IpAddr);

fn router(app: Arc<App>, role: Role) -> Router {
    let guarded = |route: axum::routing::MethodRouter<_>| route.route_layer(from_fn_with_state(app.clone(), guard));
    let mut router = Router::new().route("/metrics", guarded(get(status::metrics)));
    if role != Role::Worker {
        router = router
            .route("/api/info", get(status::info))
            .route("/api/openapi.json", get(status::openapi))
            .route("/api/ptx", guarded(post(jobs::ptx)))
            .route("/api/run", guarded(post(jobs::run)))
            .route("/api/links", guarded(post(links::create)))
            .route("/api/links/{id}", get(links::get))
            .route("/s/{id}", get(links::open))
            .fallback(get(page::get));
    }
    let allowed = app.clone();
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| allowed.access.is_allowed(origin)))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(3600));
    router
        .layer(cors)
        .layer(from_fn_with_state(app.clone(), observe))
        // Probes come often and under any name, and learn nothing.
        .route("/healthz", get(status::health))
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")))
        .layer(SetResponseHeaderLayer::if_not_present(header::CACHE_CONTROL, HeaderValue::from_static("no-store")))
        .with_state(app)
}

/// Keeps out other websites, and logs and counts the request. Nothing that the client wrote reaches the log.
async fn observe(
    State(app): State<Arc<App>>,
    peer: ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    let route = request.extensions().get().map_or("page", MatchedPath::as_str).to_owned();
    let client = app.access.client(peer.ip(), request.headers());
    request.extensions_mut().insert(Client(client));
    let response = match app.access.check_site(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let (status, elapsed) = (response.status().as_u16(), started.elapsed());
    tracing::info!(route, status, %client, microseconds = elapsed.as_micros() as u64, "request");
    app.metrics.request_seconds.get_or_create(&[("route", route.clone())]).observe(elapsed.as_secs_f64());
    app.metrics.requests.get_or_create(&[("route", route), ("status", status.to_string())]).inc();
    response
}

/// For routes that cost something. The rate comes first, so that it limits guesses at the token too.
async fn guard(
    app: State<Arc<App>>,
    client: axum::Extension<Client>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    app.access.check_rate(client.0.0)?;
    app.access.check_token(request.headers())?;
    Ok(next.run(request).await)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = |seconds: u64| Some([(header::RETRY_AFTER, HeaderValue::from(seconds))]);
        let (status, advice) = match self {
            Self::Malformed(_) => (StatusCode::BAD_REQUEST, None),
            Self::Unauthorized => {
                (StatusCode::UNAUTHORIZED, Some([(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))]))
            }
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, None),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, None),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::TooMany(_, seconds) => (StatusCode::TOO_MANY_REQUESTS, retry(seconds)),
            Self::Unavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, retry(2)),
            Self::Unequipped(_) => (StatusCode::NOT_IMPLEMENTED, None),
            Self::StoreFull => (StatusCode::INSUFFICIENT_STORAGE, None),
        };
        (status, advice, json_response(serde_json::json!({ "error": self.to_string() }).to_string())).into_response()
    }
}

fn json_response(json: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json.into()).into_response()
}

/// Reads on a little past the limit, because a client that is cut off in mid-send never sees why.
async fn read_body(body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    const DISCARDED_BYTES: usize = 64 << 20;
    let (mut chunks, mut bytes, mut size) = (body.into_data_stream(), Vec::new(), 0);
    let read = async {
        while size <= limit.saturating_add(DISCARDED_BYTES)
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(malformed)?;
            size += chunk.len();
            bytes.extend_from_slice(if size <= limit { &chunk } else { &[] });
        }
        Ok(())
    };
    tokio::time::timeout(listen::READ_TIME, read).await.map_err(malformed)??;
    if size <= limit {
        Ok(bytes)
    } else {
        Err(Refusal::TooLarge(format!("the request is over the limit of {limit} bytes")))
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).map_err(malformed)
}

fn malformed(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Malformed(format!("the request cannot be read: {cause}"))
}

/// The items of a header that is a list.
fn items(headers: &HeaderMap, name: header::HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).iter().filter_map(|value| value.to_str().ok()).flat_map(|it| it.split(',')).map(str::trim)
}
