//! Interned identifiers. Two names from one interner are equal exactly when their addresses are.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};

/// An identifier, or an operator's bare spelling such as `+` or `()`.
#[derive(Clone, Copy)]
pub struct Name<'a>(&'a &'a str);

impl<'a> Name<'a> {
    pub fn as_str(self) -> &'a str {
        self.0
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// The arena that holds tokens and trees, with the names interned in it.
pub struct Arena<'a> {
    pub bump: &'a Bump,
    names: RefCell<FxHashMap<&'a str, Name<'a>>>,
}

impl<'a> Arena<'a> {
    pub fn new(bump: &'a Bump) -> Self {
        Self { bump, names: RefCell::new(FxHashMap::with_capacity_and_hasher(256, Default::default())) }
    }

    pub fn name(&self, text: &str) -> Name<'a> {
        let mut names = self.names.borrow_mut();
        if let Some(&name) = names.get(text) {
            return name;
        }
        let text: &'a str = self.bump.alloc_str(text);
        let name = Name(self.bump.alloc(text));
        names.insert(text, name);
        name
    }

    pub fn alloc<T: Copy>(&self, value: T) -> &'a T {
        self.bump.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.bump.alloc_slice_copy(values)
    }
}
