//! The guards and the speed of a server that has a GPU, under default settings. Every kernel here ends by itself.

use std::time::Instant;

use serde_json::{Value, json};

use crate::harness::*;
use crate::programs::*;

fn start(flags: &[&str]) -> Server {
    let server = Server::spawn(slangpad().arg("serve").args(flags));
    assert_eq!(server.get("/api/info").json["backend"], "cuda");
    server
}

fn on_groups(request: Value, groups: u32) -> Value {
    with(request, "args", json!(["-compute-dispatch", format!("{groups},1,1")]))
}

fn unchecked(request: Value) -> Value {
    with(request, "checks", json!(false))
}

/// About 15 s on an H100.
fn overlong() -> Value {
    kernel("", "uint x = t; for (uint i = 0; i < 1500000000; i++) x = (x * 3 + 1) ^ (x >> 7) * 5; output[t] = x;")
}

#[test]
#[ignore = "needs a GPU"]
fn a_run_gives_ptx_buffers_text_and_statistics() {
    let server = start(&[]);
    let body =
        r#"tile[t] = t + 5; GroupMemoryBarrierWithGroupSync(); output[t] = tile[t ^ 1] ^ 3; printf("%d %s|", t, "é");"#;
    let reply = server.post("/api/run", &kernel("groupshared uint tile[256];", body));
    assert_eq!(reply.values(), [5.0, 6.0, 11.0, 4.0]);
    let (answer, kernel) = (&reply.json, &reply.json["kernels"][0]);
    assert_eq!((&answer["backend"], &answer["printed"]), (&json!("cuda"), &json!("0 é|1 é|2 é|3 é|")));
    assert!(answer["ptx"].as_str().unwrap().contains(".entry work(") && kernel["sharedBytes"].as_u64() >= Some(1024));
    assert!(
        ["milliseconds", "registers", "occupancy"].iter().all(|field| kernel[field].as_f64() > Some(0.0)),
        "{kernel}"
    );
    assert_eq!(server.metric("worker_replacements"), 0.0);
}

#[test]
#[ignore = "needs a GPU"]
fn an_access_out_of_bounds_is_reported_at_its_line() {
    let server = start(&[]);
    let bytes = "//TEST_INPUT:ubuffer(data=[0 0]):name=bytes\nRWByteAddressBuffer bytes;";
    let cases = [
        ("", "output[t + 1] = 1;", 7, "index 4 is out of bounds for 4 elements, in thread (3, 0, 0)"),
        ("", "output[0] = output[int(t) - 1];", 7, "out of bounds for 4 elements, in thread (0, 0, 0)"),
        ("", "InterlockedAdd(output[t + 1], 1);", 7, "index 4"),
        ("", "uint local[3] = {1, 2, 3}; output[t] = local[t];", 7, "index 3 is out of bounds for 3"),
        ("groupshared uint tile[3];", "tile[t] = 1; output[t] = tile[0];", 7, "index 3 is out of bounds for 3"),
        (bytes, "output[t] = bytes.Load(t == 2 ? 8 : 4);", 8, "4 bytes at offset 8"),
    ];
    for (declarations, body, line, words) in cases {
        let reply = server.post("/api/run", &kernel(declarations, body));
        assert_eq!(reply.assert_error(words)["location"]["start"]["line"], line, "{body}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn nothing_that_one_job_leaves_is_seen_by_the_next() {
    // With one shared context, the second job is sure to follow the first in it.
    let server = start(&["--gpu-workers", "1"]);
    let declarations = "//TEST_INPUT:ubuffer(stride=4, count=4096):name=scratch\nRWStructuredBuffer<uint> scratch;\n\
        groupshared uint tile[4096]; static const uint CANARY = 0xC0FFEE42;";
    let each = |step: &str| {
        let body = format!("uint local[256]; for (uint i = t; i < 4096; i += 4) {{ uint j = i + output[3]; {step} }}");
        on_groups(kernel(declarations, &body), 4000)
    };
    let writer = each(
        "tile[j] = CANARY; local[j / 4 % 256] = CANARY; scratch[j] = CANARY;
         if (tile[j / 2] + local[j % 256] + WaveReadLaneAt(tile[j], 0) == 1) output[0] = 1;",
    );
    let count = |place: &str| {
        each(&format!("if (j == 9999) {{ tile[t] = 1; local[t] = 1; }} if ({place} == CANARY) output[0] = 1;"))
    };
    let places = ["tile[j]", "local[j / 4 % 256]", "scratch[j]", "WaveReadLaneAt(j, 17 + t)"];
    let by_pointer = "(&scratch[0])[j % 2048 + 4096]";
    let checked = places.into_iter().chain([by_pointer]).map(count);
    for reader in checked.chain(places.map(count).map(unchecked)) {
        server.post("/api/run", &writer).values();
        assert_eq!(server.post("/api/run", &reader).values(), [0.0; 4], "{reader}");
    }
    // The pointer and the unchecked runs each had a context of their own, and the rest shared one.
    eventually("those contexts ended", || server.metric(r#"pool="single-use",reason="spent""#) == 5.0);
    assert_eq!(server.metric(r#"pool="gpu""#), 0.0);
}

#[test]
#[ignore = "needs a GPU"]
fn each_fault_fails_its_own_request_and_no_other() {
    let server = start(&[]);
    let faults = [
        (overlong(), "limit of 5 s"),
        (unchecked(kernel("", "output[t + 2000000000] = 1;")), "illegal memory access"),
        (kernel("", "*(uint*)8 = t;"), "illegal memory access"),
        (with_prelude("__device__ char hoard[3ull << 30];"), "limit is 268435456"),
        (kernel("", "uint big[20000]; big[output[0] + t] = 1; output[t] = big[output[1]];"), "local memory"),
        (on_groups(kernel("", r#"for (int i = 0; i < 100; i++) printf("%d\n", i);"#), 10_000), "printed more"),
    ];
    for (index, (request, words)) in (0..).zip(faults) {
        let (reply, took) = timed(|| server.post("/api/run", &request));
        let message = &reply.assert_error(words)["message"];
        let (next, next_took) = timed(|| server.post("/api/run", &counting(index)));
        assert_eq!(next.values(), counted(index));
        println!("{took:.0} ms, and the next request {next_took:.0} ms: {message}");
    }
    let job = server.occupy("/api/run", &overlong(), "");
    std::thread::sleep(std::time::Duration::from_secs(1));
    server.kill_workers();
    assert_error(&job.last().unwrap()["answer"], "SIGKILL");
    eventually("a run succeeded", || server.post("/api/run", &counting(0)).json["completed"] == true);
}

#[test]
#[ignore = "needs a GPU like an H100, 16 cores and a release build"]
fn new_repeated_and_simultaneous_kernels_are_quick() {
    let server = start(&[]);
    let run = |number| {
        let (reply, took) = timed(|| server.post("/api/run", &counting(number)));
        assert_eq!(reply.values(), counted(number));
        took
    };
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(50, f64::total_cmp).1;
    let (new, repeated) = (median((0..101).map(run).collect()), median([0; 101].map(run).into()));
    let (_, burst) = timed(|| at_once(200, |index| run(1000 + index)));
    let timing_run = |index| server.post("/api/run", &unchecked(counting(index))).values();
    let (_, isolated) = timed(|| at_once(20, timing_run));
    println!(
        "new {new:.1} ms, repeated {repeated:.2} ms, 200 at once {burst:.0} ms, 20 unchecked at once {isolated:.0} ms"
    );
    assert!(new < 60.0 && repeated < 5.0 && burst < 3000.0);
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}
