//! What a test program says about itself in its comments. tests/README.md describes the directives.

use slangpad_compiler::launch::{Number, RunResult};
use slangpad_compiler::{Message, Severity};

const DEFAULT_TARGETS: [&str; 3] = ["cuda", "hlsl", "glsl"];

/// How far a floating-point result may be from what is expected, relative to the larger of that and 1.
const TOLERANCE: f64 = 1e-4;

#[derive(Default)]
pub struct Expectations {
    pub flags: Vec<String>,
    targets: Option<Vec<String>>,
    pub snapshots: Vec<String>,
    /// For a target, text that its code must have (`true`) or must not.
    pub fragments: Vec<(String, bool, String)>,
    buffers: Vec<(String, Vec<String>)>,
    printed: String,
    /// Line, severity and code, and a part of the rendered message.
    diagnostics: Vec<((u32, Severity, String), String)>,
    pub must_run: bool,
}

impl Expectations {
    pub fn read(text: &str) -> Expectations {
        let mut all = Expectations::default();
        for (line, number) in text.lines().zip(1..) {
            for (key, value) in line.split("// ").skip(1).filter_map(|comment| comment.split_once(':')) {
                all.add(number, key, value.strip_prefix(' ').unwrap_or(value));
            }
        }
        all
    }

    fn add(&mut self, line: u32, key: &str, value: &str) {
        let words = || value.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        match key.split_once(' ').unwrap_or((key, "")) {
            ("flags", "") => self.flags.extend(words()),
            ("targets", "") => self.targets = Some(words()),
            ("snapshot", "") => self.snapshots.extend(words()),
            ("prints", "") => self.printed += &format!("{value}\n"),
            ("expect", name) if !name.is_empty() => match self.buffers.iter_mut().find(|buffer| buffer.0 == name) {
                Some((_, values)) => values.extend(words()),
                None => self.buffers.push((name.to_owned(), words())),
            },
            (kind @ ("error" | "warning" | "fault"), "") => {
                let severity = if kind == "warning" { Severity::Warning } else { Severity::Error };
                let (code, part) = value.trim().split_once(' ').unwrap_or((value.trim(), ""));
                self.diagnostics.push(((line, severity, code.to_owned()), part.to_owned()));
            }
            (target, verb @ ("has" | "lacks")) if slangpad_compiler::Target::from_name(target).is_some() => {
                self.fragments.push((target.to_owned(), verb == "has", value.to_owned()));
            }
            _ => {}
        }
        self.must_run |= key == "prints" || key == "fault" || !self.buffers.is_empty();
    }

    pub fn is_empty(&self) -> bool {
        !self.must_run && self.diagnostics.is_empty() && self.targets().is_empty()
    }

    /// Whether the program runs to its end and says what it gives.
    pub fn has_results(&self) -> bool {
        self.must_run && self.diagnostics.iter().all(|(key, _)| key.1 == Severity::Warning)
    }

    /// The targets that must accept the program.
    pub fn targets(&self) -> Vec<String> {
        let defaults = || DEFAULT_TARGETS.iter().filter(|_| self.must_run).map(|&name| name.to_owned()).collect();
        let mut targets: Vec<String> = self.targets.clone().unwrap_or_else(defaults);
        targets.extend(self.snapshots.iter().chain(self.fragments.iter().map(|fragment| &fragment.0)).cloned());
        targets.sort();
        targets.dedup();
        targets
    }

    /// Every error must be expected. Warnings count only in a program that expects one.
    pub fn check_diagnostics(&self, messages: &[Message]) -> Result<(), String> {
        let counts_warnings = self.diagnostics.iter().any(|(key, _)| key.1 == Severity::Warning);
        let mut missing: Vec<_> = self.diagnostics.iter().collect();
        let mut complaints = String::new();
        for message in messages.iter().filter(|message| counts_warnings || message.is_error()) {
            let line = message.location.as_ref().map_or(1, |location| location.start.line);
            let found = (line, message.severity, message.code.clone().unwrap_or_default());
            // The excerpts are left out, since they quote the expectation itself.
            let notes = message.notes.iter().map(|note| &note.message);
            let words: String = [&message.message].into_iter().chain(notes).chain(&message.help).cloned().collect();
            match missing.iter().position(|(key, part)| *key == found && words.contains(part)) {
                Some(index) => drop(missing.remove(index)),
                None => complaints += &format!("unexpected {}", message.rendered),
            }
        }
        for ((line, _, code), part) in missing {
            complaints += &format!("line {line} lacks {code} {part}\n");
        }
        if complaints.is_empty() { Ok(()) } else { Err(complaints) }
    }

    pub fn check_result(&self, result: &RunResult) -> Result<(), String> {
        if result.printed != self.printed {
            return Err(format!("it printed:\n{}\nexpected:\n{}", result.printed, self.printed));
        }
        for (name, expected) in &self.buffers {
            let buffer =
                result.buffers.iter().find(|buffer| buffer.name == *name).ok_or(format!("no buffer `{name}`"))?;
            let found: Vec<Number> = buffer.element.rows(&buffer.bytes).flatten().take(expected.len()).collect();
            let wrong = (0..expected.len()).find(|&at| !found.get(at).is_some_and(|&it| agrees(it, &expected[at])));
            if let Some(at) = wrong {
                let (found, expected) = (Vec::from_iter(found.iter().map(Number::to_string)), expected.join(" "));
                return Err(format!("`{name}` differs at {at}\n   found: {}\nexpected: {expected}", found.join(" ")));
            }
        }
        Ok(())
    }
}

fn agrees(found: Number, expected: &str) -> bool {
    let text = found.to_string();
    let is_close = |expected: f64| (found.to_f64() - expected).abs() / expected.abs().max(1.0) <= TOLERANCE;
    match expected.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).is_ok_and(|value| value.to_string() == text),
        None => {
            text == expected
                || matches!(found, Number::Float(_) | Number::Double(_)) && expected.parse().is_ok_and(is_close)
        }
    }
}
