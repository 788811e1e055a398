//! The answers of the API, the cache behind them, and the server's life cycle.

use rustix::process::Signal;
use serde_json::json;

use crate::harness::*;
use crate::programs::*;

#[test]
fn info_says_what_the_server_has_and_a_run_falls_back_on_the_cpu() {
    let server = Server::start(&[]);
    let info = server.get("/api/info").json;
    assert!(info["nvrtc"]["version"].is_string() && info["gpu"].is_null() && info["gpuProblem"].is_string(), "{info}");
    assert_eq!((&info["backend"], &info["limits"]["files"]), (&json!("cpu"), &json!(64)));

    let reply = server.post("/api/run", &kernel("", r#"output[t] = t + 5; if (t == 1) printf("é%d\n", t);"#));
    assert_eq!(reply.values(), counted(5));
    assert_eq!((&reply.json["backend"], &reply.json["printed"]), (&json!("cpu"), &json!("é1\n")));
    server.post("/api/run", &with(counting(0), "backend", json!("cuda"))).assert_refused(501, "cannot run CUDA");
}

#[test]
fn a_server_without_nvrtc_says_so_and_still_runs() {
    let server = Server::start(&["--nvrtc", "/no/such/folder"]);
    let info = server.get("/api/info");
    assert!(info.json["nvrtc"].is_null() && !info.text.contains("/no/such"), "{info:?}");
    server.post("/api/ptx", &counting(0)).assert_refused(501, "cannot make PTX");
    assert_eq!(server.post("/api/run", &counting(3)).values(), counted(3));
}

#[test]
fn ptx_is_mapped_to_slang_lines_and_follows_the_flags() {
    let server = Server::start(&[]);
    let program = kernel("", "output[t] = asuint(asfloat(output[t]) / asfloat(output[0]));");
    let answer = server.post("/api/ptx", &program).json;
    let division = answer["ptx"].as_str().unwrap().lines().position(|line| line.contains("div.rn.f32")).unwrap();
    assert_eq!(answer["sourceMap"][division], json!({ "file": "main.slang", "line": 7 }));

    let flags = json!(["-target", "cuda", "-fp-mode", "fast", "-capability", "cuda_sm_8_0"]);
    let ptx = server.post("/api/ptx", &with(program, "args", flags)).json["ptx"].to_string();
    assert!(ptx.contains("div.approx") && ptx.contains(".target sm_80"), "{ptx}");
}

#[test]
fn errors_of_the_compiler_and_of_nvrtc_are_at_the_slang_line() {
    let server = Server::start(&[]);
    let reply = server.post("/api/run", &kernel("", "output[t] = missing;"));
    assert_eq!(reply.assert_error("missing")["location"]["start"]["line"], 7);
    assert_eq!((reply.status, &reply.json["completed"]), (200, &json!(false)));

    let text = source("uint raw() { __intrinsic_asm \"unknown_to_nvrtc()\"; }", "output[t] = raw();");
    let reply = server.post("/api/ptx", &json!({ "files": [{ "name": "C:\\shaders\\a.slang", "text": text }] }));
    let location = &reply.assert_error("unknown_to_nvrtc")["location"];
    assert_eq!(location["file"], "C:\\shaders\\a.slang");
    assert!([3, 7].contains(&location["start"]["line"].as_u64().unwrap()) && reply.json["ptx"].is_null());
}

#[test]
fn identical_requests_share_one_compile() {
    let server = Server::start(&[]);
    let answers = at_once(12, |_| server.post("/api/ptx", &counting(1)).json["ptx"].as_str().unwrap().to_owned());
    assert!(answers.iter().all(|ptx| *ptx == answers[0]));
    assert_ne!(server.post("/api/ptx", &counting(2)).json["ptx"], answers[0]);
    assert_eq!((server.metric("compiles_total"), server.metric("cache_hits_total")), (2.0, 11.0));
    assert_eq!(server.metric(r#"requests_total{route="/api/ptx",status="200"}"#), 13.0);
}

#[test]
fn a_request_that_is_not_ours_is_refused_with_the_reason() {
    let server = Server::start(&[]);
    server.ask("POST", "/api/run", &[], "{").assert_refused(400, "EOF");
    server.ask("POST", "/api/run", &[], &"[".repeat(100_000)).assert_refused(400, "cannot be read");
    server.post("/api/ptx", &json!({ "args": [] })).assert_refused(400, "files");
    server.get("/../Cargo.toml").assert_refused(404, "nothing");
    assert_eq!(server.ask("POST", "/api/run", &[], &format!("\u{feff}{}", counting(1))).values(), counted(1));
}

#[test]
fn every_described_route_exists() {
    let server = Server::start(&[]);
    let description = server.get("/api/openapi.json").json;
    let id = server.post("/api/links", &counting(0)).json["id"].as_str().unwrap().to_owned();
    for (path, methods) in description["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let reply = server.ask(&method.to_uppercase(), &path.replace("{id}", &id), &[], &counting(0).to_string());
            let described = &operation["responses"][reply.status.to_string()];
            assert!(reply.status < 400 && described.is_object(), "{method} {path}: {reply:?}");
            if let Some(name) = described["content"]["application/json"]["schema"]["$ref"].as_str() {
                let schema = description.pointer(&name[1..]).unwrap();
                let mut fields = reply.json.as_object().unwrap().keys();
                assert_eq!(fields.find(|field| schema["properties"].get(field).is_none()), None, "in {name}");
            }
        }
    }
}

#[test]
fn the_page_is_served_compressed_and_revalidated() {
    let server = Server::start(&[]);
    let page = server.get("/");
    assert!(page.status == 200 && page.header("content-type").starts_with("text/html"), "{page:?}");
    if page.text.contains("built without its page") {
        return;
    }
    assert_eq!(server.ask("GET", "/", &[("if-none-match", page.header("etag"))], "").status, 304);
    let script = page.text.split('"').find(|value| value.contains("assets/") && value.ends_with(".js")).unwrap();
    let script = |encodings| server.ask("GET", script.trim_start_matches('.'), &[("accept-encoding", encodings)], "");
    assert_eq!(script("gzip, br").header("content-encoding"), "br");
    assert_eq!(script("gzip, br;q=0").header("content-encoding"), "gzip");
    assert!(script("identity").header("cache-control").contains("immutable"));
}

#[test]
fn shutting_down_answers_the_jobs_in_flight_and_leaves_no_worker() {
    let mut server = Server::start(&["--compile-seconds", "2"]);
    let (job, workers) = (server.occupy("/api/ptx", &slow_to_compile(0), ""), server.workers());
    signal(server.id(), Signal::TERM);
    assert_error(&job.last().unwrap()["answer"], "limit of 2 s");
    assert!(server.process.0.wait().unwrap().success());
    eventually("the workers ended", || workers.iter().all(|&id| status(id, "VmRSS").is_none()));
}

#[test]
fn the_command_line_runs_on_a_server_and_sends_what_the_program_includes() {
    let server = Server::start(&["--token", "sesame"]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.slang"), source("#include \"base.h\"", "output[t] = BASE + t;")).unwrap();
    std::fs::write(folder.path().join("base.h"), "#define BASE 254\n").unwrap();
    let run = |token| {
        let args = ["run", "main.slang", "--server", &server.url, "--format", "slang-test"];
        slangpad().args(args).current_dir(&folder).env("SLANGPAD_TOKEN", token).env("NO_PROXY", "*").output().unwrap()
    };
    assert_eq!(String::from_utf8(run("sesame").stdout).unwrap(), "FE\nFF\n100\n101\n");
    assert!(String::from_utf8(run("wrong").stderr).unwrap().contains("access token"));
}
