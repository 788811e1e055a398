//! Programs check only the parts of the library that they name. This checks all of it.

use bumpalo::Bump;
use slangpad_check::Checker;

#[test]
fn the_whole_library_is_free_of_errors() {
    let bump = Bump::new();
    let mut checker = Checker::new(&bump);
    checker.verify_library();
    let diagnostics = checker.take_diagnostics();
    let describe = |diagnostic: &slangpad_source::Diagnostic| {
        let line = checker.sources.file_at(diagnostic.span).map(|file| {
            let at = (diagnostic.span.start - file.start()) as usize;
            file.text()[file.text()[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap()
        });
        format!("E{}: {}\n    {}", diagnostic.code, diagnostic.message, line.unwrap_or_default())
    };
    assert!(diagnostics.is_empty(), "{}", diagnostics.iter().map(describe).collect::<Vec<_>>().join("\n"));
}
