//! A request sees none of the server's files, none of its environment, and nothing of another request.

use serde_json::json;
use tempfile::NamedTempFile;

use crate::harness::*;
use crate::programs::*;

const CANARY: &str = "canary_7f3a";

fn canary_file() -> NamedTempFile {
    let file = tempfile::Builder::new().suffix(".slang").tempfile().unwrap();
    std::fs::write(&file, format!("#error {CANARY}\n")).unwrap();
    file
}

fn including(path: &std::path::Path) -> serde_json::Value {
    with_prelude(&format!("#include \"{}\"", path.display()))
}

#[test]
fn nvrtc_reads_no_file_for_a_client_though_it_does_on_the_command_line() {
    let (canary, program) = (canary_file(), tempfile::Builder::new().suffix(".slang").tempfile().unwrap());
    let request = including(canary.path());
    std::fs::write(&program, request["files"][0]["text"].as_str().unwrap()).unwrap();
    let unconfined = slangpad().arg("compile").arg(program.path()).args(["-target", "ptx"]).output().unwrap();
    assert!(String::from_utf8_lossy(&unconfined.stderr).contains(CANARY), "{unconfined:?}");

    let server = Server::start(&[]);
    let present = server.post("/api/ptx", &request);
    present.assert_error("open source file");
    assert!(!present.text.contains(CANARY));
    // Nor can it tell whether the file is there.
    drop(canary);
    assert_eq!(Server::start(&[]).post("/api/ptx", &request).text, present.text);
}

#[test]
fn raw_text_works_and_spends_its_worker() {
    let server = Server::start(&[]);
    let half = with_prelude("#include <cuda_fp16.h>\n__device__ __half kept;");
    assert!(server.post("/api/ptx", &half).json["ptx"].as_str().unwrap().contains("kept"));
    eventually("the worker was replaced", || server.metric(r#"reason="spent""#) == 1.0);
}

#[test]
fn workers_have_none_of_the_environment_and_are_filtered() {
    let server = Server::spawn(slangpad().args(["serve", "--compile-workers", "1"]).env("SECRET", CANARY));
    let environment =
        |id: u32| String::from_utf8_lossy(&std::fs::read(format!("/proc/{id}/environ")).unwrap()).into_owned();
    assert!(environment(server.id()).contains(CANARY));
    let workers: Vec<u32> = server.workers().into_iter().filter(|&id| status(id, "VmRSS").is_some()).collect();
    assert!(!workers.is_empty());
    for id in workers {
        assert!(!environment(id).contains(CANARY));
        assert_eq!((status(id, "Seccomp"), status(id, "NoNewPrivs")), (Some(2), Some(1)));
    }
    let reply = server.post("/api/ptx", &including(format!("/proc/{}/environ", server.id()).as_ref()));
    reply.assert_error("open source file");
}

#[test]
fn raw_text_and_nvrtc_flags_can_be_refused() {
    let server = Server::start(&["--refuse-raw-text"]);
    assert_eq!(server.get("/api/info").json["rawText"], false);
    server.post("/api/ptx", &with_prelude("// nothing")).assert_error("__requirePrelude");
    let flagged = with(counting(0), "args", json!(["-Xnvrtc", "-DX"]));
    Server::start(&[]).post("/api/ptx", &flagged).assert_error("-Xnvrtc");
}

#[test]
fn slang_sees_only_the_files_of_its_own_request() {
    let (server, canary) = (Server::start(&["--compile-workers", "1"]), canary_file());
    let path = canary.path().display();
    for line in [format!("#include \"{path}\""), format!("import \"{path}\";")] {
        let reply = server.post("/api/run", &kernel(&line, ""));
        assert!(reply.json["completed"] == false && !reply.text.contains(CANARY), "{reply:?}");
    }

    let importer = kernel("import secret;", "output[t] = hidden + t;");
    let mut owner = importer.clone();
    let module = json!({ "name": "secret.slang", "text": "public static const uint hidden = 77;" });
    owner["files"].as_array_mut().unwrap().push(module);
    assert_eq!(server.post("/api/run", &owner).values(), counted(77));
    server.post("/api/run", &importer).assert_error("secret");
}

#[test]
fn the_server_fetches_no_url() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/data", listener.local_addr().unwrap());
    let declarations = format!("import playground; [playground::DATA({url:?})] StructuredBuffer<uint> fetched;");
    let reply = Server::start(&[]).post("/api/run", &kernel(&declarations, "output[t] = fetched[0];"));
    reply.assert_error("not supplied");
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
