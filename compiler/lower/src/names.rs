//! Names for the IR's functions and structs. They need not be unique, but each is an identifier.

use slangpad_check::{DeclId, DeclKind, Ty, TypeKind};
use slangpad_source::Span;

use crate::Lowerer;

const OPERATORS: [(&str, &str); 26] = [
    ("+", "add"),
    ("-", "subtract"),
    ("*", "multiply"),
    ("/", "divide"),
    ("%", "remainder"),
    ("==", "equal"),
    ("!=", "notEqual"),
    ("<", "less"),
    ("<=", "lessEqual"),
    (">", "greater"),
    (">=", "greaterEqual"),
    ("&", "bitAnd"),
    ("|", "bitOr"),
    ("^", "bitXor"),
    ("~", "bitNot"),
    ("&&", "logicalAnd"),
    ("||", "logicalOr"),
    ("!", "logicalNot"),
    ("<<", "shiftLeft"),
    (">>", "shiftRight"),
    ("++", "increment"),
    ("--", "decrement"),
    ("+=", "addAssign"),
    ("()", "call"),
    ("__init", "init"),
    ("__subscript", "item"),
];

/// `name` without what no target allows in an identifier, or `fallback` if that leaves nothing usable.
pub(crate) fn identifier(name: &str, fallback: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
    {
        return name.into();
    }
    let name = OPERATORS.iter().find(|(spelling, _)| *spelling == name).map_or(name, |(_, word)| word);
    let kept: String = name.chars().filter(|&c| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_').collect();
    if kept.starts_with(|c: char| !c.is_ascii_digit()) { kept } else { fallback.into() }
}

impl<'a> Lowerer<'_, 'a> {
    /// Where a declaration is, or nowhere if it is the library's.
    pub fn user_span(&self, id: DeclId) -> Span {
        if self.checker.is_library(id) { Span::default() } else { self.checker.decl(id).span }
    }

    /// `Light_shade` for a method, `Light_get_colour` for an accessor.
    pub fn member_name(&self, id: DeclId) -> String {
        let decl = self.checker.decl(id);
        let mut name = identifier(decl.name.as_str(), "function");
        let mut owner = self.checker.decl(decl.parent);
        if decl.kind == DeclKind::Accessor {
            name = format!("{name}_{}", identifier(owner.name.as_str(), "item"));
            owner = self.checker.decl(owner.parent);
        }
        match owner.kind {
            DeclKind::Struct | DeclKind::Enum | DeclKind::Interface => {
                format!("{}_{name}", identifier(owner.name.as_str(), "Anonymous").trim_start_matches('_'))
            }
            _ => name,
        }
    }

    pub fn struct_name(&self, ty: Ty<'a>) -> String {
        match ty.kind() {
            TypeKind::Named(decl) | TypeKind::Interface(decl) | TypeKind::Associated(decl) => {
                identifier(self.checker.decl(decl.id).name.as_str(), "Anonymous")
            }
            TypeKind::Conjunction(parts) => parts.iter().map(|&part| self.struct_name(part)).collect(),
            TypeKind::Optional(inner) => format!("Optional_{}", self.struct_name(inner)),
            TypeKind::Tuple(_) | TypeKind::Pack(_) => "Tuple".into(),
            TypeKind::Void => "Unit".into(),
            _ => identifier(&self.checker.type_name(ty), "Anonymous"),
        }
    }
}
