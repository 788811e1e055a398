//! The stages of a compile, in order.

use slangpad_launch::{Backend, Frame};
use slangpad_source::{Diagnostic, SourceMap, Span};

use crate::files::Files;
use crate::{Compiled, Loader, Message, Options, Prepared, Ran, Request, Sources};

/// Keep one for as long as you can: what it has checked of the library and of unchanged modules stays checked.
#[derive(Default)]
pub struct Compiler {
    loader: Option<Loader>,
}

impl Compiler {
    /// A compiler that sees only the files of each request.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// A compiler that asks `loader` for the files that a request lacks.
    pub fn with_loader(loader: Loader) -> Compiler {
        Compiler { loader: Some(loader) }
    }

    /// Translates a program to the `-target`; without one, only checks it.
    pub fn compile(&mut self, request: &Request) -> Compiled {
        let options = match Options::parse(&request.args) {
            Ok(options) => options,
            Err(error) => {
                return Compiled { diagnostics: vec![Message::error(error.to_string())], ..Compiled::default() };
            }
        };
        let mut files = Files::new(request, &options, self.loader);
        let (bump, mut map) = (bumpalo::Bump::new(), SourceMap::new());
        let mut diagnostics = vec![Diagnostic::unsupported(Span::NOWHERE, "checking programs yet")];
        if let Some(file) = request.files.first() {
            let (arena, id) = (slangpad_syntax::Arena::new(&bump), map.add(file.name.as_str(), file.text.clone()));
            slangpad_syntax::parse_file(&arena, &mut map, id, &options.defines, &mut files, &mut diagnostics);
        }
        Compiled {
            diagnostics: Sources::new(map, files.names()).report(diagnostics, "", &options),
            ..Compiled::default()
        }
    }

    /// Compiles a program for a back end, whatever the `-target`, and plans its launch. `guarded` asks for CUDA that
    /// reports an access out of bounds instead of making it.
    pub fn prepare(&mut self, request: &Request, _backend: Backend, _guarded: bool) -> Prepared {
        Prepared { compiled: self.compile(request), program: None }
    }

    /// Runs a program on the CPU, from its first frame to `frame`.
    pub fn run(&mut self, request: &Request, _frame: &Frame) -> Ran {
        Ran { diagnostics: self.compile(request).diagnostics, result: None }
    }
}
