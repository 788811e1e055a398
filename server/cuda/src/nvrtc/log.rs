//! NVRTC's log as messages. The front end writes `FILE(LINE): KIND: TEXT`, and the later stages `TOOL KIND : TEXT`.

use super::PROGRAM_NAME;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub is_error: bool,
    /// The line of the compiled text, from 1.
    pub line: Option<u32>,
    pub text: String,
}

/// A failed compile always gives an error, whatever its log looks like.
pub(super) fn parse(log: &str, succeeded: bool) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for line in log.lines() {
        if !line.starts_with(char::is_whitespace) {
            messages.extend(located(line).or_else(|| unlocated(line)));
        } else if let Some(last) = messages.last_mut()
            && let Some(caller) = instantiated_at(line)
        {
            last.line = Some(caller);
        }
    }
    if !succeeded && !messages.iter().any(|message| message.is_error) {
        messages.push(Message { is_error: true, line: None, text: log.trim().to_owned() });
    }
    messages
}

fn located(line: &str) -> Option<Message> {
    line.match_indices("): ").find_map(|(end, separator)| {
        let (file, number) = line[..end].rsplit_once('(')?;
        let number = number.parse().ok()?;
        let (kind, text) = line[end + separator.len()..].split_once(": ")?;
        let is_error = is_error(kind)?;
        Some(match file == PROGRAM_NAME {
            true => Message { is_error, line: Some(number), text: text.to_owned() },
            false => Message { is_error, line: None, text: format!("{file}({number}): {text}") },
        })
    })
}

fn unlocated(line: &str) -> Option<Message> {
    let (kind, text) = line.strip_prefix("nvrtc: ").unwrap_or(line).split_once(": ")?;
    let is_summary = text.starts_with("Ptx assembly aborted");
    Some(Message { is_error: is_error(kind).filter(|_| !is_summary)?, line: None, text: text.to_owned() })
}

fn is_error(kind: &str) -> Option<bool> {
    kind.split_whitespace().find_map(|word| match word.to_ascii_lowercase().as_str() {
        "error" | "fatal" => Some(true),
        "warning" => Some(false),
        _ => None,
    })
}

/// The line that used a template, from the notes under an error inside that template.
fn instantiated_at(note: &str) -> Option<u32> {
    let (_, place) = note.split_once("instantiation of ")?.1.rsplit_once(" at line ")?;
    let number = place.strip_suffix(PROGRAM_NAME).map_or(Some(place), |rest| rest.strip_suffix(" of "))?;
    number.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(is_error: bool, line: Option<u32>, text: &str) -> Message {
        Message { is_error, line, text: text.into() }
    }

    #[test]
    fn colons_in_messages_and_drive_letters_survive() {
        let log = "/kernel.cu(4): catastrophic error: #error directive: a: b(2): c\n  #error a: b\n   ^\n\n\
                   C:\\Program Files (x86)\\a.h(7): warning #177-D: \"n::u\" is unused\r\n\
                   Remark: The warnings can be suppressed\n1 error detected in the compilation of \"/kernel.cu\".\n";
        let expected = [
            message(true, Some(4), "#error directive: a: b(2): c"),
            message(false, None, "C:\\Program Files (x86)\\a.h(7): \"n::u\" is unused"),
        ];
        assert_eq!(parse(log, false), expected);
    }

    #[test]
    fn an_error_in_a_template_is_put_where_it_was_used() {
        let log = "/kernel.cu(1): error: no member\n  x.y;\n          detected during instantiation of \"void f(T)\" at line 9\n";
        assert_eq!(parse(log, false), [message(true, Some(9), "no member")]);
    }

    #[test]
    fn the_assembler_is_heard_and_an_unknown_failure_is_passed_on() {
        let log = "ptxas application ptx input, line 23; error   : Unknown symbol 'r1'\n\
                   ptxas fatal   : Ptx assembly aborted due to errors\n";
        assert_eq!(parse(log, false), [message(true, None, "Unknown symbol 'r1'")]);
        assert_eq!(parse("out of cheese\n", false), [message(true, None, "out of cheese")]);
    }
}
