//! Each limit and each failure gives its request a clear answer, and the next request succeeds.

use std::io::Read;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::*;
use crate::programs::*;

#[track_caller]
fn assert_recovers(server: &Server) {
    assert!(server.post("/api/ptx", &counting(9)).json["ptx"].is_string());
    assert_eq!(server.post("/api/run", &counting(9)).values(), counted(9));
}

fn one_worker(flags: &[&str]) -> Server {
    Server::start(&[&["--compile-workers", "1"], flags].concat())
}

#[test]
fn large_requests_are_refused() {
    let server = one_worker(&[]);
    server.post("/api/run", &request(&" ".repeat(8 << 20))).assert_refused(413, "2097152 bytes");
    let files: Value = (0..65).map(|index| json!({ "name": format!("{index}.slang"), "text": "" })).collect();
    server.post("/api/run", &json!({ "files": files })).assert_refused(413, "65 files");
    let nested = format!("output[t] = {}t{};", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(server.post("/api/run", &kernel("", &nested)).assert_error("")["code"], "E90002");
    assert_recovers(&server);
}

#[test]
fn connections_past_the_limit_are_turned_away_until_one_closes() {
    for (flags, allowed, words) in [(&[][..], 2, "your address has 2"), (&["--behind-proxy"], 4, "full, with 4")] {
        let server = one_worker(&[&["--connections", "4"], flags].concat());
        let connect = || TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let (held, mut answer) = (Vec::from_iter((0..allowed).map(|_| connect())), String::new());
        connect().read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 503") && answer.contains(&format!("{words} connections")), "{answer}");
        drop(held);
        eventually("there was room again", || ureq::get(format!("{}/healthz", server.url)).call().is_ok());
    }
}

#[test]
fn large_buffers_and_outputs_are_refused() {
    let server = one_worker(&[]);
    let buffer = |name: &str, count: u32, out: &str| {
        format!("//TEST_INPUT:ubuffer(stride=4, count={count}):{out}name={name}\nRWStructuredBuffer<uint> {name};\n")
    };
    let run = |declarations: String| server.post("/api/run", &kernel(&declarations, ""));
    run(buffer("a", 50_000_000, "") + &buffer("b", 50_000_000, "")).assert_error("limit is 268435456");
    run(buffer("a", 5_000_000, "out,")).assert_error("limit is 16777216");
    assert_recovers(&server);
}

#[test]
fn a_printf_flood_is_cut() {
    let server = one_worker(&[]);
    let reply = server.post("/api/run", &kernel("", r#"for (int i = 0; i < 1000; i++) printf("%1000d", i);"#));
    reply.assert_error("printed more");
    assert_eq!(reply.json["printed"].as_str().unwrap().len(), 1 << 20);
    assert_recovers(&server);
}

#[test]
fn overlong_compiles_and_runs_are_stopped() {
    let server = one_worker(&["--compile-seconds", "2", "--run-seconds", "2"]);
    server.post("/api/ptx", &slow_to_compile(0)).assert_error("compile was stopped at this server's limit of 2 s");
    let frames = with(counting(0), "frame", json!({ "index": u32::MAX }));
    server.post("/api/run", &frames).assert_error("limit");
    assert_recovers(&server);
}

#[test]
fn nvrtc_cannot_take_all_the_memory() {
    let server = one_worker(&["--worker-memory-bytes", "600000000", "--compile-seconds", "60"]);
    let reply = server.post("/api/ptx", &greedy_to_compile());
    assert!(reply.text.contains("572 MiB") || reply.text.contains("out of memory"), "{:.2000}", reply.text);
    assert_recovers(&server);
}

#[test]
fn a_killed_worker_fails_only_its_own_job() {
    let server = one_worker(&[]);
    let job = server.occupy("/api/ptx", &slow_to_compile(0), "");
    server.kill_workers();
    assert_error(&job.last().unwrap()["answer"], "SIGKILL");
    assert_recovers(&server);

    let replaced = server.metric("worker_replacements");
    server.kill_workers();
    eventually("the idle worker was replaced", || server.metric("worker_replacements") > replaced);
    assert_recovers(&server);
}

#[test]
fn the_queue_shows_places_is_fair_refuses_when_full_and_can_be_left() {
    let server = one_worker(&["--queue-length", "4", "--behind-proxy", "--compile-seconds", "100"]);
    let (first, second, third) = ("192.0.2.1", "192.0.2.2", "192.0.2.3");
    let from = |client| server.ask("POST", "/api/run", &[("x-forwarded-for", client)], &counting(0).to_string());
    let running = server.occupy("/api/ptx", &slow_to_compile(0), second);
    let mut waiting = [first, first].map(|client| server.stream("/api/run", &counting(1), client));
    let mut places = waiting.each_mut().map(|lines| lines.next().unwrap()["place"].as_u64().unwrap());
    places.sort_unstable();
    assert_eq!(places, [1, 2]);
    let refused = from(first);
    refused.assert_refused(429, "2 jobs");
    assert!(!refused.header("retry-after").is_empty());

    let mut latecomer = server.stream("/api/run", &counting(2), third);
    assert_eq!(latecomer.next().unwrap(), json!({ "place": 2 }));
    let refused = from(third);
    refused.assert_refused(503, "full, with 4 jobs");
    assert!(!refused.header("retry-after").is_empty());

    drop(running);
    assert_eq!(values(&latecomer.last().unwrap()["answer"]), counted(2));
    assert_eq!(waiting.map(|lines| values(&lines.last().unwrap()["answer"])), [counted(1), counted(1)]);
    assert_eq!((server.metric(r#"reason="cancelled""#), server.metric("slangpad_jobs ")), (1.0, 0.0));
}

#[test]
fn a_job_does_not_wait_for_ever() {
    let server = one_worker(&["--queue-seconds", "1"]);
    let _running = server.occupy("/api/ptx", &slow_to_compile(0), "");
    server.post("/api/run", &counting(0)).assert_refused(503, "within 1 s");
}
