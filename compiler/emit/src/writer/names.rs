//! The one namer. It keeps the user's names wherever the target allows them, and no name ever shadows another.

use std::fmt::Write;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::{Primitive, primitive};

/// In letters, each of which may become five. glslang takes 1024.
const LONGEST_NAME: usize = 160;

/// The names that a target keeps for itself. Each list is separated by white space.
pub struct Reserved {
    /// Nothing may have these names: keywords, types and macros.
    pub keywords: &'static str,
    /// Only fields may have these: the functions and variables that the back end uses. Those in the table of
    /// primitives need not be listed.
    pub builtins: &'static str,
    /// Only fields and locals may have these: whatever else the target declares.
    pub declared: &'static str,
    /// Nothing may start with these.
    pub prefixes: &'static [&'static str],
    /// The keywords of the language that this one extends.
    inherited: &'static str,
    dialect: primitive::Dialect,
    index: OnceLock<FxHashMap<&'static str, Reach>>,
}

/// How much of the program sees a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Field,
    Local,
    Global,
}

impl Reserved {
    pub const fn new(
        dialect: primitive::Dialect,
        [keywords, builtins, declared]: [&'static str; 3],
        prefixes: &'static [&'static str],
    ) -> Self {
        Self { keywords, builtins, declared, prefixes, inherited: "", dialect, index: OnceLock::new() }
    }

    pub const fn with_keywords(mut self, inherited: &'static str) -> Self {
        self.inherited = inherited;
        self
    }

    fn forbids(&self, name: &str, reach: Reach) -> bool {
        let index = self.index.get_or_init(|| {
            let words = |list: &'static str, reach| list.split_ascii_whitespace().map(move |word| (word, reach));
            words(self.declared, Reach::Global)
                .chain(Primitive::reserved_words(self.dialect).map(|word| (word, Reach::Local)))
                .chain(words(self.builtins, Reach::Local))
                .chain(words(self.keywords, Reach::Field))
                .chain(words(self.inherited, Reach::Field))
                .collect()
        });
        index.get(name).is_some_and(|&forbidden| reach >= forbidden)
    }

    /// `wish` in ASCII, without the underscores that C++ and GLSL reserve, and without a reserved prefix.
    fn stem(&self, wish: &str) -> String {
        let mut stem = String::with_capacity(wish.len());
        for letter in wish.trim_start_matches('_').chars().take(LONGEST_NAME) {
            if letter.is_ascii_alphanumeric() {
                stem.push(letter);
            } else if !letter.is_ascii() {
                // Writing to a string cannot fail.
                let _ = write!(stem, "u{:04x}", u32::from(letter));
            } else if !stem.is_empty() && !stem.ends_with('_') {
                stem.push('_');
            }
        }
        let starts_well = stem.starts_with(|letter: char| letter.is_ascii_alphabetic());
        if !starts_well || self.prefixes.iter().any(|prefix| stem.starts_with(prefix)) {
            stem.insert_str(0, if stem.is_empty() { "unnamed" } else { "my_" });
        }
        stem
    }
}

/// The names in use in one output.
pub struct Names {
    reserved: &'static Reserved,
    /// The globals, and the locals in scope.
    taken: FxHashSet<String>,
    types: FxHashSet<String>,
    locals: Vec<String>,
    /// The last suffix given to each stem, so that many equal wishes stay cheap.
    global_suffixes: FxHashMap<String, u32>,
    local_suffixes: FxHashMap<String, u32>,
    temporaries: u32,
}

impl Names {
    pub(super) fn new(reserved: &'static Reserved) -> Self {
        Self {
            reserved,
            taken: FxHashSet::default(),
            types: FxHashSet::default(),
            locals: Vec::new(),
            global_suffixes: FxHashMap::default(),
            local_suffixes: FxHashMap::default(),
            temporaries: 0,
        }
    }

    /// Takes exactly this name for a global that the host refers to. Call it before any other name is given.
    pub fn claim(&mut self, name: &str) {
        self.taken.insert(name.into());
    }

    /// Whether the user can have nothing of this name, so that a back end may use it as it is.
    pub fn is_reserved(&self, name: &str) -> bool {
        self.reserved.forbids(name, Reach::Local)
    }

    /// A new name for a function, a variable or a helper at the top level.
    pub fn global(&mut self, wish: &str) -> String {
        self.fresh(wish, Reach::Global)
    }

    /// A new name for a type.
    pub fn ty(&mut self, wish: &str) -> String {
        let name = self.global(wish);
        self.types.insert(name.clone());
        name
    }

    /// A new name that is free again when the present block ends.
    pub fn local(&mut self, wish: &str) -> String {
        let name = self.fresh(wish, Reach::Local);
        self.locals.push(name.clone());
        name
    }

    /// A local for a value that the user gave no name.
    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        self.local(&format!("t{}", self.temporaries))
    }

    /// Distinct names for the fields of one struct, none of them the name of a type so far.
    pub fn fields<'w>(&self, wishes: impl Iterator<Item = &'w str>) -> Vec<String> {
        let (mut used, mut suffixes) = (FxHashSet::default(), FxHashMap::default());
        let name = |wish| {
            let is_free = |name: &str| {
                !used.contains(name) && !self.types.contains(name) && !self.reserved.forbids(name, Reach::Field)
            };
            let name = first_free(self.reserved.stem(wish), &mut suffixes, &is_free);
            used.insert(name.clone());
            name
        };
        wishes.map(name).collect()
    }

    /// Marks the start of a block, for [`leave`](Self::leave).
    pub(super) fn enter(&self) -> usize {
        self.locals.len()
    }

    pub(super) fn leave(&mut self, mark: usize) {
        for name in self.locals.drain(mark..) {
            self.taken.remove(&name);
        }
    }

    pub(super) fn leave_function(&mut self) {
        self.leave(0);
        self.local_suffixes = FxHashMap::default();
        self.temporaries = 0;
    }

    fn fresh(&mut self, wish: &str, reach: Reach) -> String {
        let suffixes = if reach == Reach::Local { &mut self.local_suffixes } else { &mut self.global_suffixes };
        let is_free = |name: &str| !self.taken.contains(name) && !self.reserved.forbids(name, reach);
        let name = first_free(self.reserved.stem(wish), suffixes, &is_free);
        self.taken.insert(name.clone());
        name
    }
}

fn first_free(stem: String, suffixes: &mut FxHashMap<String, u32>, is_free: &dyn Fn(&str) -> bool) -> String {
    if is_free(&stem) {
        return stem;
    }
    let suffix = suffixes.entry(stem.clone()).or_insert(0);
    loop {
        *suffix += 1;
        let name = format!("{}_{suffix}", stem.trim_end_matches('_'));
        if is_free(&name) {
            return name;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static RESERVED: Reserved = Reserved::new(primitive::Dialect::Cuda, ["class", "printf", "y0"], &["gl_"]);

    #[test]
    fn a_reserved_word_is_avoided_only_where_it_would_clash() {
        let mut names = Names::new(&RESERVED);
        assert_eq!(names.fields(["class", "printf", "a", "a"].into_iter()), ["class_1", "printf", "a", "a_1"]);
        assert_eq!([names.global("y0"), names.local("y0"), names.local("sin")], ["y0_1", "y0", "sin_1"]);
    }

    #[test]
    fn names_are_made_legal() {
        let mut names = Names::new(&RESERVED);
        let made = ["__a__b", "gl_x", "π", "_", "_1"].map(|wish| names.local(wish));
        assert_eq!(made, ["a_b", "my_gl_x", "u03c0", "unnamed", "my_1"]);
    }

    #[test]
    fn a_local_is_free_again_after_its_block() {
        let mut names = Names::new(&RESERVED);
        let mark = names.enter();
        assert_eq!([names.local("i"), names.local("i")], ["i", "i_1"]);
        names.leave(mark);
        assert_eq!(names.local("i"), "i");
    }
}
