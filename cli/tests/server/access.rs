//! Who may use a server.

use crate::harness::*;
use crate::programs::*;

#[test]
fn it_listens_on_loopback_alone() {
    let server = Server::start(&[]);
    let port: u16 = server.url.strip_prefix("http://127.0.0.1:").unwrap().parse().unwrap();
    // It would be in use if the server had bound every address.
    assert!(std::net::TcpListener::bind(("127.0.0.2", port)).is_ok());
}

#[test]
fn other_websites_are_kept_out_by_origin_and_by_host() {
    let server = Server::start(&["--allow-origin", "https://Class.example"]);
    let run = |headers: &[(&str, &str)]| server.ask("POST", "/api/run", headers, &counting(0).to_string());
    for origin in ["https://other.example", "null", "http://127.0.0.1:1", "http://class.example"] {
        run(&[("origin", origin)]).assert_refused(403, "other websites");
    }
    run(&[("host", "rebound.example"), ("origin", "http://rebound.example")]).assert_refused(403, "that name");
    server.ask("GET", "/api/info", &[("host", "rebound.example")], "").assert_refused(403, "that name");

    assert_eq!(run(&[("origin", &server.url)]).values(), counted(0));
    assert_eq!(run(&[("host", "localhost:80")]).values(), counted(0));
    assert_eq!(run(&[("host", "class.example"), ("origin", "https://class.example")]).values(), counted(0));
    let asking = [("origin", "https://class.example"), ("access-control-request-method", "POST")];
    let preflight = server.ask("OPTIONS", "/api/run", &asking, "");
    assert_eq!(preflight.header("access-control-allow-origin"), "https://class.example");
}

#[test]
fn a_token_guards_whatever_costs_something() {
    let server = Server::start(&["--token", "sesame"]);
    for (method, path) in [("POST", "/api/run"), ("POST", "/api/ptx"), ("POST", "/api/links"), ("GET", "/metrics")] {
        let ask = |headers: &[(&str, &str)]| server.ask(method, path, headers, &counting(0).to_string());
        ask(&[]).assert_refused(401, "token");
        ask(&[("authorization", "Bearer sesam")]).assert_refused(401, "token");
        assert_eq!(ask(&[("authorization", "Bearer sesame")]).status, 200);
    }
    assert_eq!(server.get("/api/info").json["tokenRequired"], true);
}

#[test]
fn each_client_has_its_own_rate_and_cannot_name_itself() {
    let ask = |server: &Server, from| server.ask("GET", "/metrics", &[("x-forwarded-for", from)], "");
    let direct = Server::start(&["--requests-per-minute", "1"]);
    assert_eq!(ask(&direct, "192.0.2.1").status, 200);
    let refused = ask(&direct, "192.0.2.2");
    refused.assert_refused(429, "requests a minute");
    assert!((1..=61).contains(&refused.header("retry-after").parse::<u32>().unwrap()));

    let proxied = Server::start(&["--requests-per-minute", "1", "--behind-proxy"]);
    let clients = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1", "2001:db8::1", "2001:db8::2"];
    assert_eq!(clients.map(|from| ask(&proxied, from).status), [200, 200, 429, 200, 429]);
}
