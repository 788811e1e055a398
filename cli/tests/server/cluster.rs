//! Web nodes and workers around a real `nats-server`, from `NATS_SERVER` or the `PATH`.

use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;
use crate::programs::*;

struct Nats {
    _process: Process,
    url: String,
    _folder: TempDir,
}

impl Nats {
    fn start() -> Nats {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::var_os("NATS_SERVER").unwrap_or("nats-server".into()));
        command.args(["--jetstream", "--addr", "127.0.0.1", "--port", "-1", "--user", "node", "--pass", "open/ses@me"]);
        command.arg("--store_dir").arg(folder.path()).arg("--ports_file_dir").arg(folder.path());
        let process = Process(command.stderr(Stdio::null()).spawn().expect("the tests need nats-server"));
        let ports = || {
            let mut files = std::fs::read_dir(&folder).unwrap().flatten();
            let file = files.find(|file| file.path().extension().is_some_and(|it| it == "ports"))?;
            serde_json::from_slice::<Value>(&std::fs::read(file.path()).ok()?).ok()
        };
        eventually("nats-server listened", || ports().is_some());
        let url = ports().unwrap()["nats"][0].as_str().unwrap().replace("://", "://node:open%2Fses%40me@");
        Nats { _process: process, url, _folder: folder }
    }

    fn node(&self, role: &str, flags: &[&str]) -> Server {
        Server::start(&[&["--nats", &self.url, "--role", role, "--compile-workers", "1"], flags].concat())
    }
}

#[test]
fn every_request_is_answered_once_when_a_worker_is_killed_in_mid_job() {
    let nats = Nats::start();
    let webs = [(); 2].map(|()| nats.node("web", &[]));
    let doomed = nats.node("worker", &["--compile-seconds", "100"]);
    let interrupted = webs[0].occupy("/api/ptx", &slow_to_compile(0), "");
    let waiting: Vec<_> =
        (0..20).map(|index| webs[index as usize % 2].stream("/api/run", &counting(index), "")).collect();
    let survivor = nats.node("worker", &["--compile-seconds", "2"]);
    signal(doomed.id(), Signal::KILL);

    let only_answer = |lines: &mut dyn Iterator<Item = Value>| {
        let [line] = &lines.filter(|line| line.get("place").is_none()).collect::<Vec<_>>()[..] else { panic!() };
        line["answer"].clone()
    };
    for (index, mut lines) in (0..).zip(waiting) {
        assert_eq!(values(&only_answer(&mut lines)), counted(index));
    }
    // Only the survivor has this deadline.
    assert_error(&only_answer(&mut { interrupted }), "limit of 2 s");
    assert_eq!(survivor.metric(r#"reason="deadline""#), 1.0);
}

#[test]
fn links_and_compiles_are_shared() {
    let nats = Nats::start();
    let [one, other] = [(); 2].map(|()| nats.node("web", &[]));
    let id = one.post("/api/links", &counting(1)).json["id"].as_str().unwrap().to_owned();
    assert_eq!(other.get(&format!("/api/links/{id}")).json, counting(1));
    assert_eq!(one.get("/api/info").json["nvrtcProblem"], "no worker is connected");

    let mut first = nats.node("worker", &[]);
    let ptx = one.post("/api/ptx", &counting(1)).json["ptx"].clone();
    assert!(ptx.is_string() && other.get("/api/info").json["nvrtc"].is_object());
    assert_eq!(first.get("/api/info").status, 404);
    signal(first.id(), Signal::TERM);
    assert!(first.process.0.wait().unwrap().success());

    let second = nats.node("worker", &[]);
    assert_eq!(other.post("/api/ptx", &counting(1)).json["ptx"], ptx);
    assert_eq!((second.metric("compiles_total"), second.metric("cache_hits_total")), (0.0, 1.0));
}

#[test]
fn jobs_and_answers_may_be_larger_than_a_nats_message() {
    let nats = Nats::start();
    let node = nats.node("both", &["--run-seconds", "60"]);
    let large = "//TEST_INPUT:ubuffer(stride=4, count=500000):out,name=large\nRWStructuredBuffer<uint> large;";
    let padded = kernel(large, &format!("large[t] = 1; // {}", "x".repeat(1_500_000)));
    let answer = node.post("/api/run", &with(padded, "raw", json!(true))).json;
    assert_eq!(answer["buffers"][1]["bytes"].as_str().unwrap().len(), 2_000_000usize.div_ceil(3) * 4);
}

#[test]
fn a_job_shows_its_place_and_stops_when_its_client_leaves() {
    let nats = Nats::start();
    let (web, worker) = (nats.node("web", &[]), nats.node("worker", &["--compile-seconds", "100"]));
    let running = web.occupy("/api/ptx", &slow_to_compile(0), "");
    let mut waiting = web.stream("/api/run", &counting(1), "");
    assert_eq!(waiting.next().unwrap(), json!({ "place": 1 }));
    drop(running);
    assert_eq!(values(&waiting.last().unwrap()["answer"]), counted(1));
    assert_eq!(worker.metric(r#"reason="cancelled""#), 1.0);

    assert_eq!(web.get("/healthz").status, 200);
    drop(nats);
    eventually("the node said that it was unwell", || web.get("/healthz").status == 503);
}

#[test]
fn nats_may_be_a_list_and_must_take_messages_as_large_as_a_link() {
    let nats = Nats::start();
    let web = Server::start(&["--nats", &format!("{0}, {0}", nats.url), "--role", "web"]);
    assert_eq!(web.get("/healthz").status, 200);

    let flags = ["serve", "--port", "0", "--nats", &nats.url, "--role", "web", "--link-bytes", "2000000"];
    let refused = slangpad().args(flags).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("`max_payload` is 1048576 bytes"), "{refused:?}");
}
