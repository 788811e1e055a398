//! Loading a program's modules. One that was checked without errors is used again while its files, its imports and the
//! options stay the same.

use super::Options;
use crate::Checker;
use crate::decl::{DeclId, DeclKind, DeclRef, DerivativeRole, ModuleId};
use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_source::{Diagnostic, FileId, Span, Text};
use slangpad_syntax::name::Name;
use slangpad_syntax::{Resolver, ast};
use smallvec::SmallVec;

/// The language version of a file that names none.
const DEFAULT_VERSION: u32 = 2018;

#[derive(Default)]
pub(crate) struct Modules<'a> {
    pub all: Vec<Module<'a>>,
    /// Those of the current program, each after its imports.
    pub loaded: Vec<ModuleId>,
    /// The latest module of each file, and the files being loaded.
    by_file: FxHashMap<String, ModuleId>,
    loading: Vec<String>,
    pub options: Options,
    /// The extensions of the current program, and those of the library that have been read, by the name of their target.
    pub extensions: FxHashMap<&'a str, SmallVec<[DeclId; 4]>>,
    pub library_extensions: FxHashMap<(ModuleId, &'a str), &'a [DeclId]>,
    /// Whether what is known of types depends on the program that was last checked.
    taints_relations: bool,
    /// Whether any program has declared an operator, or a name such as `float3` for itself.
    pub declares_operators: bool,
    pub redeclared_types: FxHashSet<Name<'a>>,
    pub generic_members: FxHashSet<Name<'a>>,
    pub named_derivatives: FxHashMap<(DeclId, DerivativeRole), Option<DeclRef<'a>>>,
    /// Generic types whose arguments have yet to be checked, each with where it was written.
    pub obligations: Vec<(DeclRef<'a>, DeclId, Span)>,
}

pub(crate) struct Module<'a> {
    pub decl: DeclId,
    /// For a part of the library, its index and the offset of its text.
    pub library: Option<(&'static slangpad_library::Module, u32)>,
    pub files: Vec<FileId>,
    imports: Vec<Import>,
    /// The modules whose names it sees: itself first, the core library last.
    pub visible: &'a [DeclId],
    /// What importing it makes visible.
    pub exports: Vec<DeclId>,
    /// Code that never mentions visibility or modules hides nothing.
    pub is_all_public: bool,
    pub is_glsl: bool,
    /// Set once it has been checked without errors.
    pub warnings: Option<Vec<Diagnostic>>,
}

#[derive(Clone)]
struct Import {
    path: String,
    from: String,
    module: ModuleId,
}

/// A module while its files are being read.
struct Loader<'r> {
    module: ModuleId,
    resolver: &'r mut dyn Resolver,
    members: Vec<DeclId>,
    visible: Vec<DeclId>,
}

fn find_file(resolver: &mut dyn Resolver, path: &str, from: &str) -> Option<(String, Text)> {
    let file =
        if path.ends_with(".slang") || path.ends_with(".hlsl") { path.to_owned() } else { format!("{path}.slang") };
    resolver.resolve(&file.replace('_', "-"), from).or_else(|| resolver.resolve(&file, from))
}

impl<'a> Checker<'a> {
    pub(crate) fn module(&self, id: ModuleId) -> &Module<'a> {
        &self.modules.all[id.0 as usize]
    }

    fn module_mut(&mut self, id: ModuleId) -> &mut Module<'a> {
        &mut self.modules.all[id.0 as usize]
    }

    pub fn is_library(&self, id: DeclId) -> bool {
        self.module(self.decl(id).module).library.is_some()
    }

    /// Whether the current module imports `module`. After linking, all see all.
    pub(crate) fn sees(&self, module: ModuleId) -> bool {
        self.link.is_resolving
            || self.module(self.decl(self.context.scope).module).visible.contains(&self.module(module).decl)
    }

    pub(super) fn new_module(&mut self, name: &str) -> ModuleId {
        let id = ModuleId(self.modules.all.len() as u32);
        let decl = self.new_module_decl(self.name(name), id, DEFAULT_VERSION);
        self.modules.all.push(Module {
            decl,
            library: None,
            files: Vec::new(),
            imports: Vec::new(),
            visible: &[],
            exports: vec![decl],
            is_all_public: true,
            is_glsl: false,
            warnings: None,
        });
        id
    }

    /// Loads a program with none of its modules checked yet.
    pub(crate) fn load_afresh(&mut self, files: &[(String, String)], options: &Options, resolver: &mut dyn Resolver) {
        self.modules.by_file.clear();
        self.link.is_resolving = false;
        self.load_program(files, options, resolver);
        self.register_extensions();
    }

    pub(super) fn load_program(
        &mut self,
        files: &[(String, String)],
        options: &Options,
        resolver: &mut dyn Resolver,
    ) -> ModuleId {
        let settings = Options {
            entry_points: Vec::new(),
            specializations: Vec::new(),
            conformances: Vec::new(),
            ..options.clone()
        };
        if self.modules.options != settings {
            self.modules.by_file.clear();
            self.modules.options = settings;
        }
        self.modules.loaded.clear();
        self.modules.obligations.clear();
        self.load_module(files.iter().map(|(name, text)| (name.clone(), text.clone().into())).collect(), resolver)
    }

    fn load_module(&mut self, files: Vec<(String, Text)>, resolver: &mut dyn Resolver) -> ModuleId {
        let first = files.first().map(|file| file.0.clone()).unwrap_or_default();
        let module = self.new_module(&first);
        let decl = self.module(module).decl;
        self.modules.loading.push(first.clone());
        let mut loader = Loader { module, resolver, members: Vec::new(), visible: vec![decl] };
        for (name, text) in files {
            self.load_file(&mut loader, name, text);
        }
        loader.visible.push(DeclId(0));
        self.module_mut(module).visible = self.arena.slice(&loader.visible);
        self.decl_mut(decl).facts.members = Some(self.arena.slice(&loader.members));
        self.modules.loading.pop();
        self.modules.by_file.insert(first, module);
        self.modules.loaded.push(module);
        module
    }

    fn load_file(&mut self, loader: &mut Loader<'_>, name: String, text: Text) {
        let module = loader.module;
        let file = self.sources.add(name.clone(), text);
        let defines = &self.modules.options.defines;
        let (parsed, includes) = slangpad_syntax::parse_file(
            &self.arena,
            &mut self.sources,
            file,
            defines,
            loader.resolver,
            &mut self.diagnostics,
        );
        self.module_mut(module).files.extend([file].into_iter().chain(includes));
        self.module_mut(module).is_glsl |= parsed.is_glsl;
        if parsed.is_glsl || self.modules.options.allow_glsl {
            self.import(loader, "glsl", &name, Span::NOWHERE, false);
        }
        let version = parsed.language_version.or(self.modules.options.language_version).unwrap_or(DEFAULT_VERSION);
        let decl = self.module(module).decl;
        self.survey(parsed.declarations, module);
        for syntax in parsed.declarations {
            match syntax.kind {
                ast::DeclKind::Import { path } => {
                    let is_exported = syntax.modifiers.iter().any(|modifier| modifier.name.as_str() == "__exported");
                    self.import(loader, path, &name, syntax.name.span, is_exported);
                }
                ast::DeclKind::Include { path } => self.include(loader, path, &name, syntax.name.span),
                ast::DeclKind::Module { .. } => self.module_mut(module).is_all_public = false,
                _ => {
                    self.decl_mut(decl).version = version;
                    self.collect(std::slice::from_ref(syntax), decl, &mut loader.members);
                }
            }
        }
    }

    /// Notes the names of generic members, and whether anything states its visibility.
    fn survey(&mut self, declarations: &'a [ast::Decl<'a>], module: ModuleId) {
        use ast::DeclKind::*;
        for syntax in declarations {
            let name = syntax.name.name;
            self.modules.declares_operators |= matches!(syntax.kind, Function(_))
                && name.as_str().starts_with(|c: char| c.is_ascii_punctuation() && c != '_' && c != '(');
            if self.built_in_type(name).is_some() {
                self.modules.redeclared_types.insert(name);
            }
            if !syntax.generics.is_empty() {
                self.modules.generic_members.insert(syntax.name.name);
            }
            if syntax
                .modifiers
                .iter()
                .any(|modifier| matches!(modifier.name.as_str(), "public" | "internal" | "private"))
            {
                self.module_mut(module).is_all_public = false;
            }
            if let Struct { members: Some(members), .. }
            | Interface { members, .. }
            | Extension { members, .. }
            | Namespace { members } = syntax.kind
            {
                self.survey(members, module);
            }
        }
    }

    fn include(&mut self, loader: &mut Loader<'_>, path: &str, from: &str, span: Span) {
        match find_file(loader.resolver, path, from) {
            None => self.error(1, span, format!("there is no file `{path}` to include")),
            Some((name, _))
                if self.module(loader.module).files.iter().any(|&file| self.sources.file(file).name() == name) => {}
            Some((name, text)) => {
                _ = self.deeper(Diagnostic::LIMIT, span, |checker| checker.load_file(loader, name, text))
            }
        }
    }

    fn import(&mut self, loader: &mut Loader<'_>, path: &str, from: &str, span: Span, is_exported: bool) {
        let Some(module) = self.find_module(loader.resolver, path, from, span) else { return };
        let exports = self.module(module).exports.clone();
        let importer = self.module_mut(loader.module);
        importer.imports.push(Import { path: path.to_owned(), from: from.to_owned(), module });
        for decl in exports.into_iter().filter(|&decl| decl != DeclId(0)) {
            if !loader.visible.contains(&decl) {
                loader.visible.push(decl);
            }
            if is_exported && !importer.exports.contains(&decl) {
                importer.exports.push(decl);
            }
        }
    }

    fn find_module(&mut self, resolver: &mut dyn Resolver, path: &str, from: &str, span: Span) -> Option<ModuleId> {
        // The playground's modules give way to a program's own files; the language's do not.
        let file = if matches!(path, "core" | "glsl") { None } else { find_file(resolver, path, from) };
        let Some((name, text)) = file else {
            let library = self.library_module(path);
            self.modules.declares_operators |= path == "glsl";
            if library.is_none() {
                self.error(1, span, format!("there is no module `{path}`: no file `{path}.slang` was found"));
            }
            return library;
        };
        if self.modules.loading.contains(&name) {
            self.error(38200, span, format!("the module `{path}` imports itself, directly or through others"));
            return None;
        }
        self.deeper(Diagnostic::LIMIT, span, |checker| match checker.modules.by_file.get(&name).copied() {
            Some(known) if checker.modules.loaded.contains(&known) => known,
            Some(known) if checker.is_unchanged(known, &text, resolver) => {
                checker.modules.loaded.push(known);
                known
            }
            _ => checker.load_module(vec![(name, text)], resolver),
        })
    }

    fn is_unchanged(&mut self, id: ModuleId, text: &str, resolver: &mut dyn Resolver) -> bool {
        let module = self.module(id);
        let Some((&first, others)) = module.files.split_first().filter(|_| module.warnings.is_some()) else {
            return false;
        };
        let is_same = |file, text: &str| **self.sources.file(file).text() == *text.trim_start_matches('\u{feff}');
        let mut current = |file| resolver.resolve(self.sources.file(file).name(), "").map(|(_, text)| text);
        if !is_same(first, text) || !others.iter().all(|&file| current(file).is_some_and(|text| is_same(file, &text))) {
            return false;
        }
        let imports = module.imports.clone();
        self.modules.loading.push(self.sources.file(first).name().to_owned());
        let same = imports
            .iter()
            .all(|import| self.find_module(resolver, &import.path, &import.from, Span::NOWHERE) == Some(import.module));
        self.modules.loading.pop();
        same
    }

    /// Makes the program's extensions apply, and forgets what those of the last program implied.
    pub(super) fn register_extensions(&mut self) {
        let modules = self.modules.loaded.clone();
        let declarations: Vec<_> = modules.iter().flat_map(|&module| self.module_declarations(module)).collect();
        let extensions: Vec<_> =
            declarations.iter().copied().filter(|&id| self.decl(id).kind == DeclKind::Extension).collect();
        let extends =
            |module| self.module(module).library.is_some_and(|(library, _)| library.extension_heads().next().is_some());
        let taints = !extensions.is_empty()
            || modules.iter().any(|&module| extends(module))
            || declarations
                .iter()
                .any(|&id| self.decl(id).has_keyword("extern") || self.decl(id).kind == DeclKind::GlobalTypeParam);
        self.modules.extensions.clear();
        if std::mem::replace(&mut self.modules.taints_relations, taints) || taints {
            self.relations = Default::default();
        }
        for extension in extensions {
            let target = self.variable_type(extension);
            let head = self.head(target).unwrap_or("*");
            self.modules.extensions.entry(head).or_default().push(extension);
            self.relations = Default::default();
        }
    }
}
