//! Accepts connections until told to stop, and then lets the requests in flight finish.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_util::sync::CancellationToken;
use tower_http::add_extension::AddExtension;

use super::App;
use crate::Settings;
use crate::admission::Admission;
use crate::refusal::Refusal;

/// How long a client has to send a request's headers, and then again its body. Idle connections close after it too.
pub(super) const READ_TIME: Duration = Duration::from_secs(30);
/// A class that connects in the same moment must not overflow it.
const BACKLOG: u32 = 4096;

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_nodelay(true)?;
    // A client that stops reading its answer would otherwise keep its connection for ever.
    #[cfg(target_os = "linux")]
    rustix::net::sockopt::set_tcp_user_timeout(&socket, 2 * READ_TIME.as_millis() as u32)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(crate) async fn serve(mut listener: TcpListener, app: Arc<App>, settings: &Settings, stop: CancellationToken) {
    let (router, connections) = (super::router(app.clone(), settings.role), GracefulShutdown::new());
    let admission = Admission::new("connections", app.limits.connections);
    let admission = if settings.behind_proxy { admission.without_shares() } else { admission };
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await {
        let pass = match admission.admit(app.access.client(peer.ip(), &HeaderMap::new())) {
            Ok(pass) => pass,
            Err(refusal) => {
                // The client may have gone.
                let _ = turn_away(stream, &refusal);
                continue;
            }
        };
        let service = TowerToHyperService::new(AddExtension::new(router.clone(), ConnectInfo(peer)));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(READ_TIME);
        let connection = connections.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            let _pass = pass;
            connection.await
        });
    }
    drop(listener);
    connections.shutdown().await;
}

/// Answers without waiting for a request, so that a connection over the limit is never held.
fn turn_away(stream: TcpStream, refusal: &Refusal) -> io::Result<()> {
    let body = serde_json::json!({ "error": refusal.to_string() }).to_string();
    let head =
        "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\ncontent-type: application/json";
    stream.into_std()?.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
}
