//! The Slang lexer, preprocessor and parser.
//!
//! Parsing always gives a tree, whatever the text, and no tree is deeper than [`MAX_NESTING`] allows.

pub mod ast;
mod lexer;
mod literal;
pub mod name;
mod parser;
mod preprocess;
pub mod token;

use slangpad_source::{Diagnostic, FileId, SourceMap};

use ast::{Decl, Expr, File, Names, Stmt};
pub use lexer::lex;
pub use name::{Arena, Name};
pub use parser::MAX_NESTING;
use parser::{NoNames, Parser};
pub use preprocess::{Preprocessed, Resolver, language_version, preprocess};
use token::Token;

/// Preprocesses and parses a file, leaving its function bodies as tokens. Also gives the files that it `#include`s.
pub fn parse_file<'a>(
    arena: &Arena<'a>,
    sources: &mut SourceMap,
    file: FileId,
    defines: &[(String, String)],
    resolver: &mut dyn Resolver,
    diagnostics: &mut Vec<Diagnostic>,
) -> (File<'a>, Vec<FileId>) {
    let Preprocessed { tokens, includes, language_version, is_glsl } =
        preprocess(arena, sources, file, defines, resolver, diagnostics);
    let declarations = Parser::new(arena, &tokens, &mut NoNames, diagnostics).file();
    (File { declarations, language_version, is_glsl }, includes)
}

/// Parses declarations that need no preprocessor. `start` is the offset of `text` in the source map.
pub fn parse_declarations<'a>(
    arena: &Arena<'a>,
    text: &str,
    start: u32,
    diagnostics: &mut Vec<Diagnostic>,
) -> &'a [Decl<'a>] {
    Parser::new(arena, &lex(arena, text, start), &mut NoNames, diagnostics).file()
}

/// Parses the tokens of a function body. `params` are the values that are in scope from its start.
pub fn parse_body<'a>(
    arena: &Arena<'a>,
    tokens: &[Token<'a>],
    params: &[Name<'a>],
    names: &mut dyn Names<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> &'a Stmt<'a> {
    Parser::new(arena, tokens, names, diagnostics).body(params)
}

/// Parses a type, or a name with generic arguments, that makes up all of `text`.
pub fn parse_type<'a>(arena: &Arena<'a>, text: &str, start: u32, diagnostics: &mut Vec<Diagnostic>) -> &'a Expr<'a> {
    Parser::new(arena, &lex(arena, text, start), &mut NoNames, diagnostics).lone_type()
}
