//! Short links in SQLite.

use serde_json::json;

use crate::harness::*;
use crate::programs::*;

#[test]
fn an_acknowledged_link_survives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/links.sqlite");
    let start = || Server::start(&["--links", path.to_str().unwrap()]);
    let project = with(request("// <script>日本語\r\n"), "target", json!("hlsl"));
    let id = start().post("/api/links", &project).json["id"].as_str().unwrap().to_owned();

    let server = start();
    let stored = server.get(&format!("/api/links/{id}"));
    assert_eq!((stored.header("content-type"), &stored.json), ("application/json", &project));
    assert_eq!(server.get(&format!("/s/{id}")).header("location"), format!("../#s={id}"));
}

#[test]
fn a_link_is_named_by_its_content_and_is_bounded() {
    let server = Server::start(&[]);
    let id = |body: &str| server.ask("POST", "/api/links", &[], body).json["id"].as_str().unwrap().to_owned();
    assert_eq!(id(r#"{"files":[],"args":["a"]}"#), id(r#"{ "args": ["a"], "files": [] }"#));
    assert_ne!(id(r#"{"files":[],"args":["a"]}"#), id(r#"{"files":[],"args":["b"]}"#));
    server.post("/api/links", &request(&"x".repeat(200_000))).assert_refused(413, "131072 bytes");
    server.post("/api/links", &json!({ "anything": 1 })).assert_refused(400, "files");
    server.get("/api/links/AAAAAAAAAAAAAAAA").assert_refused(404, "no such link");
    server.get("/s/%0d%0aSet-Cookie:%20a").assert_refused(404, "no such link");
}
