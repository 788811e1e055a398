//! The standard library: Slang source, with an index from names to byte ranges.
//!
//! The build script expands the files under `slang/` and indexes them, so that the checker parses a declaration only
//! when a program names it. Nothing here does any work at start-up.

use std::ops::Range;

/// A module that programs can import. `core` is imported by all.
#[derive(Debug)]
pub struct Module {
    pub name: &'static str,
    /// Plain Slang, with no preprocessor directives.
    pub text: &'static str,
    /// The modules, other than `core`, that this one uses and passes on to its importers.
    pub imports: &'static [&'static str],
    declarations: &'static [Entry],
    extensions: &'static [Entry],
    generic_members: &'static [&'static str],
    ranges: &'static [Range<u32>],
}

/// What the parser must know about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub is_type: bool,
    /// Whether any declaration of the name takes generic arguments.
    pub is_generic: bool,
}

/// A name and its part of [`Module::ranges`]. Lists of entries are sorted by name.
#[derive(Debug)]
struct Entry {
    name: &'static str,
    ranges: Range<u16>,
    class: Class,
}

include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// The library module of this name.
pub fn module(name: &str) -> Option<&'static Module> {
    MODULES.iter().find(|module| module.name == name)
}

/// Every library module, `core` first.
pub fn modules() -> &'static [Module] {
    MODULES
}

fn find(entries: &'static [Entry], name: &str) -> Option<&'static Entry> {
    entries.binary_search_by_key(&name, |entry| entry.name).ok().map(|index| &entries[index])
}

impl Module {
    /// The top-level declarations of `name`, each with its documentation comment. An operator is named by its bare
    /// spelling, and an attribute by `[name]`.
    pub fn declarations(&self, name: &str) -> &'static [Range<u32>] {
        self.ranges_of(find(self.declarations, name))
    }

    /// The extensions of types whose spelling starts with `head`; `*` gives those of a bare generic parameter.
    pub fn extensions(&self, head: &str) -> &'static [Range<u32>] {
        self.ranges_of(find(self.extensions, head))
    }

    /// Every name that [`declarations`](Self::declarations) knows, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.declarations.iter().map(|entry| entry.name)
    }

    /// Every head that [`extensions`](Self::extensions) knows, in order.
    pub fn extension_heads(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.extensions.iter().map(|entry| entry.name)
    }

    /// What kind of thing `name` is, if the module declares it.
    pub fn class(&self, name: &str) -> Option<Class> {
        find(self.declarations, name).map(|entry| entry.class)
    }

    /// Whether a type or a namespace of the module may have a generic member of this name.
    pub fn has_generic_member(&self, name: &str) -> bool {
        self.generic_members.binary_search(&name).is_ok()
    }

    fn ranges_of(&self, entry: Option<&Entry>) -> &'static [Range<u32>] {
        let ranges = self.ranges;
        entry.map_or(&[], |entry| &ranges[entry.ranges.start.into()..entry.ranges.end.into()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ranges: &[Range<u32>]) -> Vec<&'static str> {
        let core = module("core").unwrap();
        ranges.iter().map(|range| &core.text[range.start as usize..range.end as usize]).collect()
    }

    #[test]
    fn a_scalar_function_is_lifted_over_vectors_and_matrices() {
        let overloads = texts(module("core").unwrap().declarations("sin"));
        assert_eq!(overloads.len(), 3);
        assert!(overloads[1].contains("vector<T, N> sin<") && overloads[2].contains("matrix<T, R, C> sin<"));
    }

    #[test]
    fn operators_attributes_and_extensions_have_their_own_names() {
        let core = module("core").unwrap();
        assert!(texts(core.declarations("<="))[0].contains("operator<="));
        assert!(texts(core.declarations("[numthreads]"))[0].contains("attribute_syntax"));
        assert!(texts(core.extensions("float")).iter().all(|text| text.contains("extension float")));
        assert!(!core.extensions("vector").is_empty());
        assert!(core.declarations("no_such_name").is_empty());
    }

    #[test]
    fn names_are_classified_for_the_parser() {
        let core = module("core").unwrap();
        assert_eq!(core.class("Texture2D"), Some(Class { is_type: true, is_generic: true }));
        assert_eq!(core.class("SamplerState"), Some(Class { is_type: true, is_generic: false }));
        assert_eq!(core.class("bit_cast"), Some(Class { is_type: false, is_generic: true }));
        assert!(core.has_generic_member("Load"));
        assert!(!core.has_generic_member("x"));
    }
}
