//! The programs in `tests/limits.json` would take without end, or all the memory there is. Each must be refused.

use serde::Deserialize;
use slangpad_compiler::launch::Frame;
use slangpad_compiler::{Compiler, File, Request, RunOptions};

#[derive(Deserialize)]
struct Case {
    name: String,
    /// Of the first error.
    code: String,
    /// Without one, the program is run on the CPU.
    target: Option<String>,
    files: std::collections::BTreeMap<String, Vec<Part>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Once(String),
    /// A count and a text, in which `<n>` counts from 1 and `<n-1>` from 0.
    Repeated(usize, String),
}

impl Part {
    fn text(&self) -> String {
        match self {
            Part::Once(text) => text.clone(),
            Part::Repeated(count, text) => (0..*count)
                .map(|at| text.replace("<n-1>", &at.to_string()).replace("<n>", &(at + 1).to_string()))
                .collect(),
        }
    }
}

/// A limit that fails then ends this process, and not the machine's other work.
#[cfg(target_os = "linux")]
fn cap_time_and_memory() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in [(Resource::Cpu, 300), (Resource::Data, 1 << 30)] {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) }).unwrap();
    }
}

fn check(compiler: &mut Compiler, case: Case) {
    println!("{}", case.name);
    let files = case.files.into_iter().map(|(name, parts)| File { name, text: parts.iter().map(Part::text).collect() });
    let mut request = Request { files: files.collect(), args: vec!["main.slang".to_owned()], ..Request::default() };
    let diagnostics = match case.target {
        Some(target) => {
            request.args.extend(["-target".to_owned(), target]);
            compiler.compile(&request).diagnostics
        }
        None => compiler.run(&request, &Frame::default(), RunOptions::default()).diagnostics,
    };
    let error = diagnostics.iter().find(|message| message.is_error()).expect("an error");
    assert_eq!(error.code, Some(case.code), "{}", error.message);
}

#[test]
fn each_is_refused_and_leaves_the_compiler_as_good_as_new() {
    #[cfg(target_os = "linux")]
    cap_time_and_memory();
    let work = || {
        let mut compiler = Compiler::new();
        for case in serde_json::from_str::<Vec<Case>>(include_str!("../../tests/limits.json")).unwrap() {
            check(&mut compiler, case);
            let text = "RWStructuredBuffer<int> result; [numthreads(1, 1, 1)] void main() { result[0] = max(1, 2); }";
            assert_eq!(compiler.compile(&Request::new("main.slang", text, &["-target", "cuda"])).diagnostics, []);
        }
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap().join().unwrap();
}
