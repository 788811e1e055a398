//! Recognises a pasted Shadertoy program, and gives it the file that makes it a whole one.

/// Shadertoy's inputs, and a kernel that calls `mainImage` for each pixel.
const HOST: &str = include_str!("shadertoy.slang");

/// The name and the text of the file to add to `inputs`, if they define `mainImage` and no entry point of their own.
pub(crate) fn host_for(inputs: &[(String, String)]) -> Option<(String, String)> {
    let words = || {
        let code = inputs.iter().flat_map(|(_, text)| text.lines()).filter_map(|line| line.split("//").next());
        code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .filter(|word| !word.is_empty())
    };
    let defines = |name| words().zip(words().skip(1)).any(|pair| pair == ("void", name));
    let is_shadertoy = inputs.iter().any(|(_, text)| text.contains("mainImage"))
        && defines("mainImage")
        && !defines("main")
        && !words().any(|word| word.eq_ignore_ascii_case("numthreads") || word.starts_with("SV_"));
    is_shadertoy.then(|| ("<shadertoy>".to_owned(), HOST.to_owned()))
}
