//! The library's modules, whose declarations are parsed when a program first names them.

use crate::Checker;
use crate::decl::{DeclId, ModuleId};
use slangpad_syntax::name::Name;
use std::ops::Range;

impl<'a> Checker<'a> {
    /// Adds a module of the library to the program.
    pub(crate) fn library_module(&mut self, name: &str) -> Option<ModuleId> {
        let library = slangpad_library::module(name)?;
        let imports: Vec<_> = library.imports.iter().filter_map(|import| self.library_module(import)).collect();
        let known =
            self.modules.all.iter().position(|module| module.library.is_some_and(|(known, _)| known.name == name));
        let id = known.map_or_else(|| self.open_library_module(library, &imports), |index| ModuleId(index as u32));
        if name != "core" && !self.modules.loaded.contains(&id) {
            self.modules.loaded.push(id);
        }
        Some(id)
    }

    fn open_library_module(&mut self, library: &'static slangpad_library::Module, imports: &[ModuleId]) -> ModuleId {
        let id = self.new_module(library.name);
        let file = self.sources.add(format!("<{}>", library.name), library.text);
        let decl = self.module(id).decl;
        let mut visible = vec![decl];
        visible.extend(imports.iter().flat_map(|&import| &self.module(import).exports));
        let module = &mut self.modules.all[id.0 as usize];
        module.library = Some((library, self.sources.file(file).start()));
        module.exports = visible.clone();
        visible.extend((decl != DeclId(0)).then_some(DeclId(0)));
        module.visible = self.arena.slice(&visible);
        id
    }

    fn parse_library(&mut self, module: ModuleId, ranges: &[Range<u32>]) -> &'a [DeclId] {
        let (Some((library, start)), decl) = (self.module(module).library, self.module(module).decl) else {
            return &[];
        };
        let mut members = Vec::new();
        for range in ranges {
            let text = &library.text[range.start as usize..range.end as usize];
            let syntax =
                slangpad_syntax::parse_declarations(&self.arena, text, start + range.start, &mut self.diagnostics);
            self.collect(syntax, decl, &mut members);
        }
        self.arena.slice(&members)
    }

    /// Reads the declarations of `name` if `module` is a part of the library that has any.
    pub(crate) fn load_library_name(&mut self, module: DeclId, name: Name<'a>) -> bool {
        let id = self.decl(module).module;
        let Some((library, _)) = self.module(id).library else { return false };
        let ranges = library.declarations(name.as_str());
        if !ranges.is_empty() {
            self.scopes.insert((module, name), Default::default());
            self.parse_library(id, ranges);
        }
        !ranges.is_empty()
    }

    /// The extensions of the program and of the library whose target is spelled with this head.
    pub(crate) fn extensions_of(&mut self, head: &'a str) -> Vec<DeclId> {
        let mut found = self.modules.extensions.get(head).map(|own| own.to_vec()).unwrap_or_default();
        for index in 0..=self.modules.loaded.len() {
            let module = self.modules.loaded.get(index).copied().unwrap_or(ModuleId(0));
            found.extend(self.library_extensions(module, head));
        }
        found
    }

    fn library_extensions(&mut self, module: ModuleId, head: &'a str) -> &'a [DeclId] {
        let Some((library, _)) = self.module(module).library else { return &[] };
        if let Some(known) = self.modules.library_extensions.get(&(module, head)) {
            return known;
        }
        let parsed = self.parse_library(module, library.extensions(head));
        self.modules.library_extensions.insert((module, head), parsed);
        parsed
    }

    /// Checks every declaration of the library, as no program does.
    pub fn verify_library(&mut self) {
        for library in slangpad_library::modules() {
            let Some(module) = self.library_module(library.name) else { continue };
            let decl = self.module(module).decl;
            let mut all: Vec<_> = library.names().flat_map(|name| self.members_named(decl, self.name(name))).collect();
            all.extend(library.extension_heads().flat_map(|head| self.library_extensions(module, head)));
            self.relations = Default::default();
            all.into_iter().for_each(|id| self.verify(id));
        }
    }
}
