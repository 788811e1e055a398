//! Runs every Slang program under tests/ against the expectations in its comments.

mod expectations;
mod native;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use slangpad_compiler::launch::Frame;
use slangpad_compiler::{Compiler, Request, RunOptions};

use expectations::Expectations;

const STACK_BYTES: usize = 256 << 20;

fn main() -> std::process::ExitCode {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")).unwrap();
    let paths = glob::glob("**/*.slang").unwrap().map(Result::unwrap);
    let trials = paths.filter(|path| !path.iter().any(|folder| folder == "support")).map(|path| {
        Trial::test(path.display().to_string(), || {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| test(path))?;
            Ok(thread.join().map_err(|_| "it panicked")??)
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn test(path: PathBuf) -> Result<(), String> {
    let text = std::fs::read_to_string(&path).unwrap();
    let expected = Expectations::read(&text);
    if expected.is_empty() {
        return Err("it expects nothing; a file that is only imported belongs in a support/ folder".to_owned());
    }
    let request = |more: &[&str]| {
        let flags = expected.flags.iter().map(String::as_str).chain(["-validate-ir"]).chain(more.iter().copied());
        Request::new(&path.to_string_lossy(), &text, &Vec::from_iter(flags))
    };
    // One compiler serves all the requests, which also tests what it keeps between them.
    let mut compiler = Compiler::with_loader(|path| std::fs::read_to_string(path).ok());
    let targets = expected.targets();
    if expected.must_run {
        let ran = compiler.run(&request(&[]), &Frame::default(), RunOptions { check: true, ..RunOptions::default() });
        expected.check_diagnostics(&ran.diagnostics)?;
        ran.result.iter().try_for_each(|result| expected.check_result(result))?;
    } else {
        expected.check_diagnostics(&compiler.compile(&request(&[])).diagnostics)?;
    }
    for target in targets {
        let compiled = compiler.compile(&request(&["-target", &target]));
        if let Some(error) = compiled.diagnostics.iter().find(|message| message.is_error()) {
            return Err(format!("for {target}: {}", error.rendered));
        }
        for (_, is_wanted, fragment) in expected.fragments.iter().filter(|fragment| fragment.0 == target) {
            if compiled.code.contains(fragment) != *is_wanted {
                let fault = if *is_wanted { "lacks" } else { "has" };
                return Err(format!("the {target} {fault} `{fragment}`:\n{}", compiled.code));
            }
        }
        if expected.has_results() && matches!(&*target, "cuda" | "cpp") {
            let result = native::run(&mut compiler, &request(&["-target", &target]));
            let checked = result.and_then(|result| result.iter().try_for_each(|result| expected.check_result(result)));
            checked.map_err(|complaint| format!("as {target} on the host: {complaint}"))?;
        }
        if expected.snapshots.contains(&target) {
            snapshot(&path, &target, &compiled.code);
        }
    }
    Ok(())
}

/// Compares `code` with the file `snapshots/NAME.TARGET.snap` beside the program.
fn snapshot(path: &Path, target: &str, code: &str) {
    let folder = std::env::current_dir().unwrap().join(path).with_file_name("snapshots");
    let name = format!("{}.{target}", path.file_stem().unwrap().display());
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, code);
    });
}
