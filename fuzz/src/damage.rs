//! Changes to a program, a token at a time. They get much further into the compiler than changes to its bytes.

use fastrand::Rng;

/// Words and single marks, each with the space before it. A comment line stays in one piece.
pub fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.trim_start().chars().next() {
        let body = rest.trim_start();
        let length = match body.find(|c: char| !c.is_alphanumeric() && c != '_') {
            _ if body.starts_with("//") => body.find('\n').unwrap_or(body.len()),
            Some(0) => first.len_utf8(),
            end => end.unwrap_or(body.len()),
        };
        let (token, after) = rest.split_at(rest.len() - body.len() + length);
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// Puts something of `donor` into `program`, and says where.
pub fn graft<'t>(program: &mut Vec<&'t str>, donor: &[&'t str], random: &mut Rng) -> usize {
    if program.is_empty() || donor.is_empty() {
        return 0;
    }
    let at = random.usize(..program.len());
    if random.usize(..4) == 0 {
        let (start, from) = (statement_end(program, at), statement_end(donor, random.usize(..donor.len())));
        let end = if random.bool() { start } else { statement_end(program, start) };
        program.splice(start..end, donor[from..statement_end(donor, from)].iter().copied());
        return start;
    }
    // A word in place of a word often leaves a program that gets as far as the back ends.
    let is_word = |token: &str| token.ends_with(char::is_alphanumeric);
    let mut candidates = (0..8).map(|_| random.usize(..donor.len()));
    let from = candidates.find(|&from| is_word(donor[from]) == is_word(program[at])).unwrap_or(0);
    let length = if random.usize(..4) > 0 { 1 } else { random.usize(2..8) };
    program.splice(at..at + usize::from(length == 1), donor[from..].iter().take(length).copied());
    at
}

/// The index just past the statement or the declaration that goes on at `from`.
fn statement_end(tokens: &[&str], from: usize) -> usize {
    let mut depth = 0;
    let length = tokens[from..].iter().position(|token| {
        let token = token.trim_start();
        depth += i32::from(token == "{") - i32::from(token == "}");
        depth <= 0 && matches!(token, ";" | "}")
    });
    length.map_or(tokens.len(), |length| from + length + 1)
}
