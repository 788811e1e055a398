//! PTX for people: the line directives become a table that says where each line came from.

use super::PROGRAM_NAME;

pub struct MappedPtx<Origin> {
    pub text: String,
    /// One for each line of the text.
    pub origins: Vec<Option<Origin>>,
}

impl<Origin: Clone> MappedPtx<Origin> {
    /// `origin` looks up a line of the compiled text, from 1. Code inlined from a line that has no origin, such as a
    /// helper's, belongs to its caller. The debug directives stay in the text only if `keep_directives`.
    pub fn new(ptx: &str, keep_directives: bool, origin: impl Fn(u32) -> Option<Origin>) -> Self {
        let program = ptx.lines().find_map(|line| {
            let (index, name) = line.trim().strip_prefix(".file")?.trim().split_once(' ')?;
            name.contains(PROGRAM_NAME).then_some(index)
        });
        let look_up = |place: &str| {
            let mut words = place.split_whitespace();
            words.next().filter(|&file| Some(file) == program)?;
            origin(words.next()?.parse().ok()?)
        };

        let mut mapped = Self { text: String::new(), origins: Vec::new() };
        let (mut current, mut in_section) = (None, false);
        for line in ptx.lines() {
            let content = line.trim();
            let (directive, operands) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
            if directive == ".loc" {
                current = look_up(operands).or_else(|| look_up(operands.split_once("inlined_at")?.1).or(current));
            } else if line == "}" {
                current = None;
            }
            in_section |= directive == ".section";
            let is_debug = in_section || matches!(directive, ".loc" | ".file");
            in_section &= !content.ends_with('}');
            if keep_directives || !is_debug {
                mapped.text.extend([line, "\n"]);
                mapped.origins.push(current.clone().filter(|_| !is_debug && !content.is_empty()));
            }
        }
        mapped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inlined_helpers_belong_to_their_caller_and_directives_go() {
        let ptx = "{\n\t.local .b8 d[4];\n\t.loc\t1 4 1\n\tld;\n\t.loc\t1 2 1, function_name $s, inlined_at 1 5 1\n\tfma;\n\
                   \t.loc\t2 4 1, function_name $t, inlined_at 1 2 1\n\tcvt;\n}\n\t.file\t1 \"/kernel.cu\"\n\
                   \t.file\t2 \"cuda_fp16.hpp\"\n\t.section\t.debug_str\n\t{\n$s:\n\t}\n";
        let mapped = MappedPtx::new(ptx, false, |line| (line >= 4).then_some(line * 10));
        assert_eq!(mapped.text, "{\n\t.local .b8 d[4];\n\tld;\n\tfma;\n\tcvt;\n}\n");
        assert_eq!(mapped.origins, [None, None, Some(40), Some(50), Some(50), None]);
        assert_eq!(MappedPtx::new(ptx, true, Some).text, ptx);
    }
}
