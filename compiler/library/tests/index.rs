//! The build script's scanner must agree with the real parser.

use bumpalo::Bump;
use slangpad_syntax::ast::DeclKind;
use slangpad_syntax::{Arena, parse_declarations};

#[test]
fn every_range_holds_one_declaration_of_its_name() {
    let bump = Bump::new();
    let arena = Arena::new(&bump);
    let mut failures = Vec::new();
    for module in slangpad_library::modules() {
        let named = module.names().map(|name| (Some(name), module.declarations(name)));
        for (name, ranges) in named.chain(module.extension_heads().map(|head| (None, module.extensions(head)))) {
            for range in ranges {
                let text = &module.text[range.start as usize..range.end as usize];
                let mut diagnostics = Vec::new();
                let fits = match (parse_declarations(&arena, text, 0, &mut diagnostics), name) {
                    ([only], Some(name)) => only.name.name.as_str() == name,
                    ([only], None) => matches!(only.kind, DeclKind::Extension { .. }),
                    _ => false,
                };
                if !fits || !diagnostics.is_empty() {
                    failures.push(format!("{name:?}: {:?}\n{text}", diagnostics.first()));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
