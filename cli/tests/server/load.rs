//! A mixed load, with bad requests and killed workers. `LOAD_SECONDS` sets its length. It uses a GPU if there is one.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::harness::*;
use crate::programs::*;

const CLIENTS: u32 = 8;

/// Sends one request, and says how it ended. Anything but the right answer or a clear error fails the test.
fn exchange(server: &Server, number: u32) -> &'static str {
    let run = |request| server.post("/api/run", &request);
    let was_killed = |reply: &Reply| reply.text.contains("SIGKILL");
    let (reply, check): (Reply, &dyn Fn(&Reply)) = match number % 10 {
        0 => (server.ask("POST", "/api/run", &[], "{"), &|reply| reply.assert_refused(400, "cannot be read")),
        1 => (run(kernel("", &format!("missing{number};"))), &|reply| _ = reply.assert_error("missing")),
        2 => (server.post("/api/ptx", &counting(number)), &|reply| assert!(reply.json["ptx"].is_string())),
        3 => (server.post("/api/links", &counting(number % 1000)), &|reply| assert!(reply.json["id"].is_string())),
        4 if number % 200 == 4 => (run(request(&" ".repeat(3 << 20))), &|reply| reply.assert_refused(413, "limit")),
        4..=6 => (run(counting(7)), &|reply| assert_eq!(reply.values(), counted(7))),
        _ => (run(counting(number)), &|reply| assert_eq!(reply.values(), counted(number))),
    };
    if was_killed(&reply) {
        return "told of a killed worker";
    }
    check(&reply);
    "answered as expected"
}

#[test]
#[ignore = "takes five minutes"]
fn no_request_is_lost_and_memory_is_flat() {
    let seconds = std::env::var("LOAD_SECONDS").map_or(300, |seconds| seconds.parse().unwrap());
    // One address sends everything; and a small cache fills early, so that its growth hides no leak.
    let flags = ["serve", "--requests-per-minute", "10000000", "--cache-bytes", "1000000"];
    let server = Server::spawn(slangpad().args(flags));
    let end = Instant::now() + Duration::from_secs(seconds);

    let (outcomes, memory) = std::thread::scope(|scope| {
        let client = |client| {
            let numbers = (client * 10_000_000..).take_while(|_| Instant::now() < end);
            numbers.map(|number| exchange(&server, number)).collect::<Vec<_>>()
        };
        let clients = scope.spawn(move || at_once(CLIENTS, client));
        let mut memory = Vec::new();
        while Instant::now() < end {
            std::thread::sleep(Duration::from_secs(2));
            let workers = server.workers();
            let resident = |id| status(id, "RssAnon").unwrap_or(0) as f64 / 1024.0;
            memory.push([resident(server.id()), workers.iter().copied().map(resident).sum()]);
            if let Some(&victim) = workers.iter().cycle().nth(memory.len()) {
                signal(victim, Signal::KILL);
            }
        }
        (clients.join().unwrap(), memory)
    });

    let mut counts = BTreeMap::new();
    outcomes.iter().flatten().for_each(|outcome| *counts.entry(outcome).or_insert(0) += 1);
    println!("{counts:?}, {} workers killed", memory.len());
    for (column, name) in ["server", "workers"].into_iter().enumerate() {
        let mean =
            |samples: &[[f64; 2]]| samples.iter().map(|sample| sample[column]).sum::<f64>() / samples.len() as f64;
        let fifths: Vec<f64> = memory.chunks_exact(memory.len() / 5).map(mean).collect();
        println!("{name}, MiB in each fifth: {fifths:.1?}");
        assert!(fifths[4] < fifths[1] * 1.2 + 8.0);
    }
    assert_eq!(server.metric("slangpad_jobs "), 0.0);
}
