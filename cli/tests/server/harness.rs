//! Starting servers and talking to them.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use ureq::http::{HeaderMap, Response};
use ureq::{Agent, Body};

pub fn slangpad() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_slangpad"));
    for name in ["SLANGPAD_TOKEN", "SLANGPAD_NATS"] {
        command.env_remove(name);
    }
    command
}

/// Killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub url: String,
    agent: Agent,
    _data: TempDir,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null if the text is not JSON.
    pub json: Value,
}

impl Server {
    /// A server that sees no GPU, whatever the machine has.
    pub fn start(flags: &[&str]) -> Server {
        let workers = if flags.contains(&"--compile-workers") { &[][..] } else { &["--compile-workers", "2"] };
        Server::spawn(slangpad().arg("serve").args(workers).args(flags).env("CUDA_VISIBLE_DEVICES", "-1"))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let data = tempfile::tempdir().unwrap();
        command.args(["--port", "0"]).env("XDG_DATA_HOME", data.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Process(command.spawn().unwrap());
        let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().expect("it did not start").unwrap();
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(Duration::from_secs(200))).build().new_agent();
        Server { process, url, agent, _data: data }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Response<Body> {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let sent = match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        sent.unwrap()
    }

    pub fn ask(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (head, body) = self.send(method, path, headers, body).into_parts();
        let mut bytes = Vec::new();
        body.into_reader().read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Reply { status: head.status.as_u16(), headers: head.headers, text, json }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.ask("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.ask("POST", path, &[], &body.to_string())
    }

    /// Returns once the job is admitted. Dropping the lines closes the connection.
    pub fn stream(&self, path: &str, body: &Value, client: &str) -> impl Iterator<Item = Value> + use<> {
        let headers = [("accept", "application/x-ndjson"), ("x-forwarded-for", client)];
        let response = self.send("POST", path, &headers, &body.to_string());
        assert_eq!(response.status(), 200);
        BufReader::new(response.into_body().into_reader()).lines().map(|line| line.unwrap().parse().unwrap())
    }

    /// Returns once a worker has the job.
    pub fn occupy(&self, path: &str, body: &Value, client: &str) -> impl Iterator<Item = Value> + use<> {
        let mut lines = self.stream(path, body, client);
        assert!(lines.any(|line| line["place"] == 0), "the job ended too soon");
        lines
    }

    /// The sum of the samples whose name and labels contain `pattern`.
    pub fn metric(&self, pattern: &str) -> f64 {
        let text = self.get("/metrics").text;
        let samples = text.lines().filter(|line| !line.starts_with('#') && line.contains(pattern));
        samples.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    pub fn id(&self) -> u32 {
        self.process.0.id()
    }

    /// The ids of this server's own child processes.
    pub fn workers(&self) -> Vec<u32> {
        let ids =
            std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|&id| status(id, "PPid") == Some(self.id().into())).collect()
    }

    pub fn kill_workers(&self) {
        self.workers().into_iter().for_each(|id| signal(id, Signal::KILL));
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The values of the first buffer of a run that had no error.
    #[track_caller]
    pub fn values(&self) -> Vec<f64> {
        values(&self.json)
    }

    #[track_caller]
    pub fn assert_error(&self, words: &str) -> &Value {
        assert_error(&self.json, words)
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.json["error"].as_str().unwrap().contains(words), "{self:?}");
    }
}

#[track_caller]
pub fn values(answer: &Value) -> Vec<f64> {
    assert!(answer["completed"] == true && errors(answer).next().is_none(), "{:.2000}", answer.to_string());
    answer["buffers"][0]["values"].as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect()
}

/// The error diagnostic that has `words`.
#[track_caller]
pub fn assert_error<'a>(answer: &'a Value, words: &str) -> &'a Value {
    let found = errors(answer).find(|error| error["message"].as_str().unwrap().contains(words));
    found.unwrap_or_else(|| panic!("no error says `{words}` in {:.2000}", answer.to_string()))
}

fn errors(answer: &Value) -> impl Iterator<Item = &Value> {
    answer["diagnostics"].as_array().into_iter().flatten().filter(|it| it["severity"] == "error")
}

/// A number from `/proc/ID/status`.
pub fn status(id: u32, field: &str) -> Option<u64> {
    let text = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok())
}

pub fn signal(id: u32, signal: Signal) {
    // It may have ended by itself.
    let _ = kill_process(Pid::from_raw(id as i32).unwrap(), signal);
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Calls `each` on that many threads at once.
pub fn at_once<T: Send>(count: u32, each: impl Fn(u32) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let each = &each;
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || each(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
