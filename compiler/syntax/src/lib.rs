//! The Slang lexer, preprocessor and parser.
