//! Keywords, attributes, GLSL layout qualifiers and semantics. A word is a keyword only where a name could not stand.

use slangpad_source::Diagnostic;

use super::Parser;
use crate::ast::{Modifier, ModifierKind};
use crate::token::TokenKind;

/// The keywords that may also stand before a type or an expression.
#[rustfmt::skip]
fn is_type_keyword(word: &str) -> bool {
    matches!(word,
        "const" | "no_diff" | "unorm" | "snorm" | "dyn" | "some" | "row_major" | "column_major" | "volatile"
        | "in" | "out" | "inout" | "__ref" | "__constref" | "globallycoherent" | "coherent" | "precise")
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    is_type_keyword(word) || matches!(word,
        "static" | "constexpr" | "inline" | "uniform" | "extern" | "export" | "override" | "groupshared" | "shared"
        | "public" | "private" | "internal" | "__exported" | "__extern_cpp" | "__global" | "__builtin"
        | "__prefix" | "__postfix" | "__transparent" | "dynamic_uniform" | "reordercoherent" | "param" | "require"
        | "nointerpolation" | "noperspective" | "linear" | "sample" | "centroid" | "pervertex"
        | "point" | "line" | "triangle" | "lineadj" | "triangleadj" | "vertices" | "indices" | "primitives" | "payload"
        | "buffer" | "flat" | "smooth" | "invariant" | "patch" | "restrict" | "readonly" | "writeonly"
        | "highp" | "mediump" | "lowp" | "pervertexEXT" | "perprimitiveEXT" | "taskPayloadSharedEXT"
        | "rayPayloadEXT" | "rayPayloadInEXT" | "callableDataEXT" | "callableDataInEXT" | "hitAttributeEXT"
        | "hitObjectAttributeNV" | "hitObjectAttributeEXT")
}

#[rustfmt::skip]
fn takes_arguments(word: &str) -> bool {
    matches!(word,
        "__target_intrinsic" | "__specialized_for_target" | "__implicit_conversion" | "__intrinsic_op"
        | "__intrinsic_type" | "__magic_type" | "__builtin_type" | "__builtin_requirement" | "__attributeTarget"
        | "__glsl_extension" | "__glsl_version" | "__spirv_version" | "__wgsl_extension" | "__cuda_sm_version")
}

impl<'a> Parser<'a, '_> {
    /// Whether the cursor is at one of these keywords, and no type of the user's has taken its name.
    fn at_keyword_of(&self, is_keyword: fn(&str) -> bool) -> bool {
        self.cursor.token.identifier().is_some_and(|name| is_keyword(name.as_str()) && !self.scopes.is_type(name))
    }

    /// Whether a keyword starts a declaration here, in a body, where the same word could be a variable.
    pub(super) fn at_local_modifier(&self) -> bool {
        self.precedes_name() && self.at_keyword_of(is_keyword)
    }

    /// Whether the token after this one is a name, and not the operator `is` or `as`.
    pub(super) fn precedes_name(&self) -> bool {
        match self.peek(1).word() {
            "" => false,
            "is" | "as" => self.peek(2).kind != TokenKind::Identifier,
            _ => true,
        }
    }

    pub(super) fn modifiers(&mut self, modifiers: &mut Vec<Modifier<'a>>) {
        use TokenKind::{Identifier, OpenBracket, OpenParen, Scope, Semicolon};
        while !self.cursor.is_lost {
            let next = self.peek(1).kind;
            if self.at(OpenBracket) {
                self.attributes(modifiers);
            } else if self.word() == "layout" && next == OpenParen {
                self.layout(modifiers);
            } else if takes_arguments(self.word()) {
                let keyword = self.keyword();
                let args = if next == OpenParen { self.arguments() } else { &[] };
                modifiers.push(Modifier { args, span: self.span_from(keyword.span), ..keyword });
            } else if matches!(next, Identifier | OpenBracket | OpenParen | Scope | Semicolon)
                && self.at_keyword_of(is_keyword)
            {
                modifiers.push(self.keyword());
            } else {
                break;
            }
        }
    }

    pub(super) fn at_type_modifier(&self) -> bool {
        let precedes_value =
            self.word() == "no_diff" && matches!(self.peek(1).kind, TokenKind::OpenParen | TokenKind::Number);
        precedes_value || self.precedes_name() && self.at_keyword_of(is_type_keyword)
    }

    pub(super) fn type_modifiers(&mut self) -> &'a [Modifier<'a>] {
        let mut modifiers = Vec::new();
        while self.at_type_modifier() {
            modifiers.push(self.keyword());
        }
        self.arena.slice(&modifiers)
    }

    /// Takes the next word as a keyword.
    pub(super) fn keyword(&mut self) -> Modifier<'a> {
        let word = self.ident();
        Modifier { kind: ModifierKind::Keyword, name: word.name, args: &[], span: word.span }
    }

    /// Any number of `[a, b(c)]` and `[[a::b]]`.
    pub(super) fn attributes(&mut self, modifiers: &mut Vec<Modifier<'a>>) {
        while !self.cursor.is_lost && self.eat(TokenKind::OpenBracket) {
            let is_doubled = self.eat(TokenKind::OpenBracket);
            loop {
                modifiers.push(self.attribute());
                if self.cursor.is_lost || !self.eat(TokenKind::Comma) && !self.at(TokenKind::Identifier) {
                    break;
                }
            }
            if self.expect(TokenKind::CloseBracket) && is_doubled {
                self.expect(TokenKind::CloseBracket);
            }
        }
    }

    fn attribute(&mut self) -> Modifier<'a> {
        self.eat(TokenKind::Scope);
        let mut attribute = self.keyword();
        if self.at(TokenKind::Scope) {
            let mut path = attribute.name.to_string();
            while self.eat(TokenKind::Scope) {
                path.extend(["_", self.ident().name.as_str()]);
            }
            attribute.name = self.arena.name(&path);
        }
        self.with_arguments(ModifierKind::Attribute, attribute)
    }

    fn with_arguments(&mut self, kind: ModifierKind, word: Modifier<'a>) -> Modifier<'a> {
        let args = if self.at(TokenKind::OpenParen) { self.arguments() } else { &[] };
        Modifier { kind, args, span: self.span_from(word.span), ..word }
    }

    /// `layout(std430, binding = 1)`
    fn layout(&mut self, modifiers: &mut Vec<Modifier<'a>>) {
        self.bump();
        let qualifiers = self.list(TokenKind::OpenParen, TokenKind::CloseParen, |parser| {
            let word = parser.keyword();
            if parser.at(TokenKind::Number) {
                parser.fail(31217, "`=`");
            }
            let args = parser.after(TokenKind::Assign, Self::assignment).map_or(&[][..], std::slice::from_ref);
            Modifier { kind: ModifierKind::Layout, args, span: parser.span_from(word.span), ..word }
        });
        let find = |name: &str| qualifiers.iter().find(|qualifier| qualifier.name.as_str() == name);
        if let (Some(offset), None) = (find("offset"), find("binding")) {
            self.report(Diagnostic::error(20016, offset.span, "an `offset` needs a `binding` beside it"));
        }
        modifiers.extend(qualifiers);
    }

    /// Any number of `: SV_Target`, `: register(t0)` and `: 3`.
    pub(super) fn semantics(&mut self, modifiers: &mut Vec<Modifier<'a>>) {
        while !self.cursor.is_lost && self.eat(TokenKind::Colon) {
            modifiers.push(if self.at(TokenKind::Number) {
                let width = self.boxed(Self::primary);
                let (name, args) = (self.arena.name(""), std::slice::from_ref(width));
                Modifier { kind: ModifierKind::BitField, name, args, span: width.span }
            } else {
                let word = self.keyword();
                match word.name.as_str() {
                    "register" | "packoffset" | "read" | "write" => self.with_arguments(ModifierKind::Semantic, word),
                    _ => Modifier { kind: ModifierKind::Semantic, ..word },
                }
            });
        }
    }
}
