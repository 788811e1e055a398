//! Reads the page's flags box, which may hold a whole slangc command from someone else's machine.

use serde::Serialize;
use slangpad_compiler::Options;
use slangpad_web_bindings::{Answer, to_js};
use wasm_bindgen::prelude::*;

/// Flags that the page sets itself, or that name a file to write. Each takes one value.
const REPLACED: [&str; 3] = ["-target", "-o", "-reflection-json"];

#[derive(Debug, Default, PartialEq, Serialize)]
struct Flags {
    /// Without the command's name, its outputs, or inputs that the project does not have.
    args: Vec<String>,
    target: Option<&'static str>,
    error: Option<String>,
}

/// Splits a command line into `{args, target, error}`. `files` are the names of the project's files.
#[wasm_bindgen(js_name = readFlags)]
pub fn read_flags(command: &str, files: Vec<String>) -> Answer {
    to_js(&read(command, &files).unwrap_or_else(|error| Flags { error: Some(error), ..Flags::default() }))
}

/// Quotes `args` for a shell.
#[wasm_bindgen(js_name = joinFlags)]
pub fn join_flags(args: Vec<String>) -> String {
    shlex::Quoter::new().allow_nul(true).join(args.iter().map(String::as_str)).unwrap_or_default()
}

fn read(command: &str, files: &[String]) -> Result<Flags, String> {
    // A one-line box turns a continued line into a backslash and a space. Any other backslash is a Windows path's.
    let command = command.replace("\\ ", " ").replace('\\', "/");
    let mut words = shlex::split(&command).ok_or("a quotation mark in the flags is not closed")?;
    if let Some(last) = words.iter().position(|word| matches!(base_name(word), "slangc" | "slangc.exe")) {
        words.drain(..=last);
    }
    let options = Options::parse(&words).map_err(|error| error.to_string())?;

    let mut args = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        if REPLACED.contains(&word.as_str()) {
            words.next();
        } else if options.inputs.contains(&word) {
            args.extend(files.iter().find(|file| base_name(file) == base_name(&word)).cloned());
        } else {
            args.push(word);
        }
    }
    Ok(Flags { args, target: options.target.map(|target| target.name()), error: None })
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args(command: &str) -> Vec<String> {
        read(command, &["main.slang".into(), "light.slang".into()]).unwrap().args
    }

    #[test]
    fn a_pasted_command_keeps_only_what_the_page_cannot_choose() {
        let command = "$ ./bin/slangc bug.slang -target hlsl \\ -entry go -D 'NAME=a b' -o out.hlsl";
        assert_eq!(args(command), ["-entry", "go", "-D", "NAME=a b"]);
        assert_eq!(read(command, &[]).unwrap().target, Some("hlsl"));
    }

    #[test]
    fn an_input_is_the_project_file_of_the_same_name() {
        assert_eq!(args(r"C:\sdk\slangc.exe src\light.slang -O2"), ["light.slang", "-O2"]);
    }

    #[test]
    fn faults_are_named() {
        assert!(read("-D 'open", &[]).unwrap_err().contains("not closed"));
        assert!(read("-frobnicate", &[]).unwrap_err().contains("-frobnicate"));
    }
}
