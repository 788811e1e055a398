//! The types and the helpers of a shader, each defined at its first use.

use rustc_hash::FxHashMap;
use slangpad_ir::TypeId;
use slangpad_source::{Diagnostic, Span};

use super::dimensions;
use crate::writer::{Text, Writer};
use crate::{Needs, Output};

/// A dialect that spells each type once, and remembers the name.
pub trait TypeNames {
    fn definitions(&mut self) -> &mut Definitions;

    /// The name of a type that has not been named before. It adds whatever definitions that needs.
    fn spell(&mut self, w: &mut Writer, ty: TypeId) -> String;

    fn name_of(&mut self, w: &mut Writer, ty: TypeId) -> String {
        if let Some(name) = self.definitions().type_names.get(&ty) {
            return name.clone();
        }
        let name = self.spell(w, ty);
        self.definitions().type_names.insert(ty, name.clone());
        name
    }

    /// C's `float name[3]`.
    fn declarator(&mut self, w: &mut Writer, ty: TypeId, name: &str) -> String {
        let (element, dimensions) = dimensions(&w.module.types, ty);
        format!("{} {name}{dimensions}", self.name_of(w, element))
    }
}

/// What a back end prints ahead of the globals, each item after those that it uses.
#[derive(Default)]
pub struct Definitions {
    pub text: Text,
    pub type_names: FxHashMap<TypeId, String>,
    helpers: Vec<&'static str>,
}

impl Definitions {
    /// Adds a function in the target's own language, unless it is there already.
    pub fn helper(&mut self, name: &'static str, text: &str) {
        if !self.helpers.contains(&name) {
            self.helpers.push(name);
            self.text.gap();
            self.text.verbatim(text);
            self.text.gap();
        }
    }

    /// Adds a struct or a block. `tail` follows the closing brace.
    pub fn braced(&mut self, head: &str, members: Vec<(String, Span)>, tail: &str, span: Span) {
        self.text.gap();
        self.text.open(head, span);
        members.into_iter().for_each(|(line, span)| self.text.line(line, span));
        self.text.close(tail, span);
        self.text.gap();
    }

    /// The whole output: `header`, these definitions, and all that the writer holds.
    pub fn finish(self, mut header: Text, mut w: Writer, needs: Needs) -> Result<Output, Diagnostic> {
        w.module.preludes.iter().for_each(|prelude| header.verbatim(prelude));
        for part in [self.text, std::mem::take(&mut w.text)] {
            header.gap();
            header.append(part);
        }
        w.finish(header, needs)
    }
}
