//! Declarations: those that start with a keyword, and those in the C style that start with a type.

use slangpad_source::{Diagnostic, Span};

use super::Parser;
use super::generics::Generics;
use crate::ast::{Decl, DeclKind, Expr, ExprKind, Ident, Modifier, ModifierKind, NameClass};
use crate::literal::unquote;
use crate::token::TokenKind;

/// What any declaration may have, whatever its kind.
pub(super) struct Header<'a> {
    start: Span,
    pub(super) modifiers: Vec<Modifier<'a>>,
    pub(super) generics: Generics<'a>,
}

impl<'a> Header<'a> {
    pub(super) fn new(start: Span, modifiers: Vec<Modifier<'a>>) -> Self {
        Header { start, modifiers, generics: Generics::default() }
    }

    fn keyword(&self, words: &[&str]) -> Option<usize> {
        self.modifiers.iter().rposition(|it| it.kind == ModifierKind::Keyword && words.contains(&it.name.as_str()))
    }
}

type Output<'a> = Vec<Decl<'a>>;

impl<'a> Parser<'a, '_> {
    pub(super) fn finish(&self, header: Header<'a>, name: Ident<'a>, kind: DeclKind<'a>) -> Decl<'a> {
        Decl {
            kind,
            name,
            modifiers: self.arena.slice(&header.modifiers),
            generics: self.arena.slice(&header.generics.params),
            constraints: self.arena.slice(&header.generics.constraints),
            span: self.span_from(header.start),
        }
    }

    pub(super) fn declarations(&mut self, end: TokenKind) -> &'a [Decl<'a>] {
        self.items(end, |parser, output| parser.declaration(Vec::new(), output))
    }

    fn items(&mut self, end: TokenKind, item: fn(&mut Self, &mut Output<'a>)) -> &'a [Decl<'a>] {
        let mut output = Vec::new();
        while !self.at(end) && !self.at(TokenKind::End) && !self.cursor.is_lost {
            let start = self.cursor.position;
            self.nested(|parser| item(parser, &mut output));
            self.recover(start);
        }
        self.arena.slice(&output)
    }

    /// `{ items }`
    pub(super) fn braced(&mut self, item: fn(&mut Self, &mut Output<'a>)) -> &'a [Decl<'a>] {
        let open = self.span();
        if self.cursor.is_lost || !self.expect(TokenKind::OpenBrace) {
            return &[];
        }
        let items = self.items(TokenKind::CloseBrace, item);
        self.close_brace(open);
        items
    }

    fn members(&mut self) -> &'a [Decl<'a>] {
        self.scoped(|parser| parser.braced(|parser, output| parser.declaration(Vec::new(), output)))
    }

    /// Parses one declaration, which may declare several names. `modifiers` have been read already.
    pub(super) fn declaration(&mut self, modifiers: Vec<Modifier<'a>>, output: &mut Output<'a>) {
        let first = output.len();
        let mut header = Header::new(modifiers.first().map_or(self.span(), |first| first.span), modifiers);
        self.scoped(|parser| {
            parser.modifiers(&mut header.modifiers);
            while parser.eat_word("__generic") {
                parser.generic_params(&mut header.generics);
                parser.modifiers(&mut header.modifiers);
            }
            if !parser.cursor.is_lost {
                parser.declaration_after_modifiers(header, output);
            }
        });
        for declaration in &output[first..] {
            self.introduce(declaration);
        }
    }

    /// Brings a declaration's name into scope.
    fn introduce(&mut self, declaration: &Decl<'a>) {
        let is_generic = !declaration.generics.is_empty();
        if is_generic {
            self.scopes.generics.insert(declaration.name.name);
        }
        let class = match declaration.kind {
            DeclKind::Variable { .. } | DeclKind::Property { .. } if !is_generic => NameClass::Value,
            DeclKind::Struct { .. }
            | DeclKind::Interface { .. }
            | DeclKind::Enum { .. }
            | DeclKind::TypeAlias { .. }
            | DeclKind::AssociatedType { .. } => [NameClass::Type, NameClass::GenericType][usize::from(is_generic)],
            // A function may have generic overloads elsewhere.
            DeclKind::Function(_) => NameClass::Unknown,
            _ => return,
        };
        self.scopes.declare(declaration.name.name, class);
    }

    fn declaration_after_modifiers(&mut self, mut header: Header<'a>, output: &mut Output<'a>) {
        let keyword = self.cursor.token;
        let is_users_type = keyword.identifier().is_some_and(|name| self.scopes.is_type(name));
        let unnamed = self.named("", keyword.span);
        let (name, kind) = match if is_users_type { "" } else { keyword.word() } {
            "struct" | "class" | "enum" => return self.type_and_variables(header, output),
            "typedef" => return self.typedef(header, output),
            "var" | "let" => return self.modern_variable(header, output),
            "cbuffer" | "tbuffer" => {
                let keyword = self.ident();
                return self.block_declaration(header, keyword, output);
            }
            "static_assert" => {
                let call = self.boxed(Self::expression);
                self.expect_semicolon();
                (unnamed, DeclKind::Expression(call))
            }
            "precision" if matches!(self.peek(1).word(), "highp" | "mediump" | "lowp") => {
                self.bump();
                self.bump();
                self.ty();
                return self.expect_semicolon();
            }
            word @ ("syntax"
            | "semantic"
            | "__generic_value_param"
            | "__func_extension"
            | "__file_decl"
            | "__require_capability") => {
                self.report(Diagnostic::unsupported(keyword.span, format_args!("`{word}` declarations")));
                self.cursor.is_lost = true;
                return;
            }
            _ if self.eat(TokenKind::Semicolon) => match header.modifiers.is_empty() {
                true => return,
                false => (unnamed, DeclKind::Empty),
            },
            word => match self.keyword_declaration(word, &mut header, unnamed) {
                Some(declaration) => declaration,
                None => return self.c_declaration(header, output),
            },
        };
        output.push(self.finish(header, name, kind));
    }

    /// The declaration that starts with `word`, if that is the keyword of one that declares a single name.
    fn keyword_declaration(
        &mut self,
        word: &str,
        header: &mut Header<'a>,
        unnamed: Ident<'a>,
    ) -> Option<(Ident<'a>, DeclKind<'a>)> {
        type Parse<'a, 'p> = fn(&mut Parser<'a, 'p>, &mut Header<'a>, Ident<'a>) -> (Ident<'a>, DeclKind<'a>);
        let parse: Parse<'a, '_> = match word {
            "func" => {
                |parser, header, _| (parser.operator_or_ident(), DeclKind::Function(parser.function(header, None)))
            }
            "__init" => |parser, header, at| {
                (parser.named("__init", at.span), DeclKind::Constructor(parser.function(header, None)))
            },
            "__subscript" => |parser, header, at| (parser.named("__subscript", at.span), parser.subscript(header)),
            "property" => |parser, _, _| parser.property(),
            "interface" => |parser, header, _| {
                let name = parser.ident();
                (name, DeclKind::Interface { bases: parser.type_header(header), members: parser.members() })
            },
            "extension" | "__extension" => |parser, header, unnamed| {
                parser.generic_params(&mut header.generics);
                let target = parser.boxed(Self::ty);
                (unnamed, DeclKind::Extension { target, bases: parser.type_header(header), members: parser.members() })
            },
            "namespace" => |parser, _, _| parser.namespace(),
            "typealias" => |parser, header, _| {
                let name = parser.ident();
                parser.generic_params(&mut header.generics);
                parser.where_clauses(&mut header.generics);
                parser.expect(TokenKind::Assign);
                let ty = parser.boxed(Self::ty);
                parser.where_clauses(&mut header.generics);
                parser.terminated(name, DeclKind::TypeAlias { ty })
            },
            "associatedtype" => |parser, header, _| {
                let (name, bases) = (parser.ident(), parser.type_header(header));
                parser.terminated(name, DeclKind::AssociatedType { bases })
            },
            "type_param" => |parser, header, _| {
                let (name, bases) = (parser.ident(), parser.type_header(header));
                parser.terminated(name, DeclKind::GlobalTypeParam { bases })
            },
            "__constraint" => |parser, header, unnamed| {
                parser.constraint(&mut header.generics.constraints);
                parser.terminated(unnamed, DeclKind::Constraint)
            },
            "attribute_syntax" => |parser, _, _| parser.attribute_syntax(),
            "import" | "__import" => |parser, _, _| parser.module_path(|path| DeclKind::Import { path }),
            "__include" => |parser, _, _| parser.module_path(|path| DeclKind::Include { path }),
            "implementing" => |parser, _, _| parser.module_path(|path| DeclKind::Implementing { path }),
            "module" => |parser, _, unnamed| match parser.eat(TokenKind::Semicolon) {
                true => (unnamed, DeclKind::Module { path: "" }),
                false => parser.module_path(|path| DeclKind::Module { path }),
            },
            "using" => |parser, _, unnamed| {
                parser.eat_word("namespace");
                let target = parser.boxed(Self::ty);
                parser.terminated(unnamed, DeclKind::Using { target })
            },
            _ => return None,
        };
        self.bump();
        Some(parse(self, header, unnamed))
    }

    fn terminated(&mut self, name: Ident<'a>, kind: DeclKind<'a>) -> (Ident<'a>, DeclKind<'a>) {
        self.expect_semicolon();
        (name, kind)
    }

    /// What follows the name of a type: generic parameters, bases and `where` clauses. Returns the bases.
    fn type_header(&mut self, header: &mut Header<'a>) -> &'a [Expr<'a>] {
        self.generic_params(&mut header.generics);
        self.where_clauses(&mut header.generics);
        let bases = self.bases();
        self.where_clauses(&mut header.generics);
        bases
    }

    fn namespace(&mut self) -> (Ident<'a>, DeclKind<'a>) {
        let name = self.ident();
        if !self.eat(TokenKind::Dot) && !self.eat(TokenKind::Scope) {
            return (name, DeclKind::Namespace { members: self.members() });
        }
        let (inner_name, inner) = self.nested(Self::namespace);
        let inner = self.finish(Header::new(inner_name.span, Vec::new()), inner_name, inner);
        (name, DeclKind::Namespace { members: self.arena.slice(&[inner]) })
    }

    /// `a.b;` or `"a/b.slang";`. The declaration has the empty name, at the path.
    fn module_path(&mut self, kind: fn(&'a str) -> DeclKind<'a>) -> (Ident<'a>, DeclKind<'a>) {
        let start = self.span();
        let path = if self.at(TokenKind::String) {
            unquote(self.bump().text())
        } else {
            let mut path = self.ident().name.to_string();
            while self.eat(TokenKind::Dot) {
                path.extend(["/", self.ident().name.as_str()]);
            }
            self.arena.bump.alloc_str(&path)
        };
        self.terminated(self.named("", self.span_from(start)), kind(path))
    }

    /// `[Name(params)] : Class;`
    fn attribute_syntax(&mut self) -> (Ident<'a>, DeclKind<'a>) {
        self.expect(TokenKind::OpenBracket);
        let name = self.ident();
        let params = if self.at(TokenKind::OpenParen) { self.modern_params() } else { &[] };
        self.expect(TokenKind::CloseBracket);
        self.bases();
        self.terminated(self.named(&format!("[{}]", name.name), name.span), DeclKind::AttributeSyntax { params })
    }

    fn modern_variable(&mut self, mut header: Header<'a>, output: &mut Output<'a>) {
        let keyword = self.keyword();
        header.modifiers.extend((keyword.name.as_str() == "let").then_some(keyword));
        let name = self.operator_or_ident();
        let ty = self.eat(TokenKind::Colon).then(|| self.ty());
        output.push(self.variable(header, name, ty));
        self.expect_semicolon();
    }

    /// A struct or an enum, up to its closing brace.
    fn type_definition(&mut self, mut header: Header<'a>) -> Decl<'a> {
        let is_enum = self.eat_word("enum");
        if self.word() == "class" {
            header.modifiers.push(self.keyword());
        } else {
            self.eat_word("struct");
        }
        let keyword = self.cursor.previous.span;
        self.attributes(&mut header.modifiers);
        let name = match self.kind() {
            TokenKind::OpenBrace | TokenKind::Colon => {
                self.named(&format!("anonymous#{}", self.cursor.position), keyword)
            }
            _ => self.ident(),
        };
        let bases = self.type_header(&mut header);
        let is_generic = !header.generics.params.is_empty();
        self.scopes.declare(name.name, if is_generic { NameClass::GenericType } else { NameClass::Type });
        let kind = if is_enum {
            DeclKind::Enum { bases, members: self.list(TokenKind::OpenBrace, TokenKind::CloseBrace, Self::enum_case) }
        } else {
            let alias = self.after(TokenKind::Assign, Self::ty);
            let has_members = alias.is_none() && !self.at(TokenKind::Semicolon);
            DeclKind::Struct { bases, members: has_members.then(|| self.members()), alias }
        };
        self.finish(header, name, kind)
    }

    fn enum_case(&mut self) -> Decl<'a> {
        let mut header = Header::new(self.span(), Vec::new());
        self.attributes(&mut header.modifiers);
        let (name, value) = (self.ident(), self.after(TokenKind::Assign, Self::assignment));
        self.finish(header, name, DeclKind::EnumCase { value })
    }

    /// `struct S { ... } a, b;`, where the variables and then the `;` are optional.
    fn type_and_variables(&mut self, header: Header<'a>, output: &mut Output<'a>) {
        let start = header.start;
        let mut definition = self.type_definition(header);
        if !self.at_trailing_variable() {
            output.push(definition);
            if matches!(definition.kind, DeclKind::Struct { members: None, .. }) {
                return self.expect_semicolon();
            }
            self.eat(TokenKind::Semicolon);
            return;
        }
        // Storage keywords belong to the variables, attributes to the type, and visibility to both.
        let is_visibility = |it: &Modifier<'a>| matches!(it.name.as_str(), "public" | "internal" | "private");
        let is_types = |it: &Modifier<'a>| it.kind == ModifierKind::Attribute || it.name.as_str() == "class";
        let all = definition.modifiers.iter().copied();
        let of_variables = all.clone().filter(|it| !is_types(it)).collect();
        definition.modifiers =
            self.arena.slice(&all.filter(|it| is_types(it) || is_visibility(it)).collect::<Vec<_>>());
        output.push(definition);
        self.declarators(Header::new(start, of_variables), definition.name.into(), output);
    }

    /// Whether a variable follows a closing brace, and not the next declaration.
    fn at_trailing_variable(&self) -> bool {
        use TokenKind::*;
        let ends_name = match self.peek(1).kind {
            Semicolon | Comma | Assign | Colon => true,
            OpenBracket => !self.cursor.token.starts_line,
            _ => false,
        };
        !self.cursor.is_lost
            && (self.at(Identifier) && ends_name || self.at(Star))
            && !(self.in_body && self.cursor.token.starts_line)
    }

    fn typedef(&mut self, header: Header<'a>, output: &mut Output<'a>) {
        self.bump();
        let ty = if matches!(self.word(), "struct" | "enum") {
            let definition = self.type_definition(Header::new(self.span(), Vec::new()));
            output.push(definition);
            if self.word() == definition.name.name.as_str() {
                self.bump();
                return self.expect_semicolon();
            }
            definition.name.into()
        } else {
            self.ty()
        };
        let (name, ty) = self.declarator(ty, Self::ident);
        let ty = self.arena.alloc(self.array_suffixes(ty));
        self.expect_semicolon();
        output.push(self.finish(header, name, DeclKind::TypeAlias { ty }));
    }

    /// `cbuffer Name : register(b0) { ... }` or `uniform Name { ... } instance;`, after the keyword.
    fn block_declaration(&mut self, mut header: Header<'a>, keyword: Ident<'a>, output: &mut Output<'a>) {
        let name = self.ident();
        self.semantics(&mut header.modifiers);
        let members = self.members();
        let instance = self.at_trailing_variable().then(|| {
            let header = Header::new(self.span(), Vec::new());
            let (instance, ty) = (self.ident(), self.array_suffixes(name.into()));
            self.arena.alloc(self.variable(header, instance, Some(ty)))
        });
        self.eat(TokenKind::Semicolon);
        output.push(self.finish(header, name, DeclKind::Block { keyword: keyword.name, members, instance }));
    }

    /// A declaration that starts with a type.
    fn c_declaration(&mut self, mut header: Header<'a>, output: &mut Output<'a>) {
        if self.peek(1).kind == TokenKind::OpenBrace
            && let Some(index) = header.keyword(&["uniform", "buffer", "in", "out"])
        {
            let Modifier { name, span, .. } = header.modifiers.remove(index);
            return self.block_declaration(header, Ident { name, span }, output);
        }
        if !matches!(self.kind(), TokenKind::Identifier | TokenKind::Scope | TokenKind::OpenParen) {
            return self.unexpected("a declaration");
        }
        let ty = self.ty();
        if !self.cursor.is_lost && self.eat(TokenKind::Semicolon) {
            return self.report(Diagnostic::error(39999, ty.span, "this type has no name after it to declare"));
        }
        self.declarators(header, ty, output);
    }

    fn declarators(&mut self, mut header: Header<'a>, ty: Expr<'a>, output: &mut Output<'a>) {
        let (mut name, mut declared) = self.declarator(ty, Self::operator_or_ident);
        if self.cursor.is_lost {
            return;
        }
        if matches!(self.kind(), TokenKind::OpenParen | TokenKind::Less) {
            let function = self.function(&mut header, Some(self.arena.alloc(declared)));
            return output.push(self.finish(header, name, DeclKind::Function(function)));
        }
        if let (ExprKind::PointerType(_), Some(index)) = (declared.kind, header.keyword(&["const", "constexpr"])) {
            let error = Diagnostic::error(20017, header.modifiers[index].span, "`const` before `T*` is ambiguous");
            self.report(error.help("write `Ptr<T, Access.Read>` for read-only data, or `let` for a fixed pointer"));
        }
        // As in C, a `*` belongs to the first name alone.
        let mut shared = ty;
        while let ExprKind::PointerType(pointee) = shared.kind {
            shared = *pointee;
        }
        loop {
            let generics = std::mem::take(&mut header.generics);
            let own = Header { generics, ..Header::new(header.start, header.modifiers.clone()) };
            declared = self.descend(0, |parser| parser.array_suffixes(declared));
            output.push(self.variable(own, name, Some(declared)));
            if self.cursor.is_lost || !self.eat(TokenKind::Comma) {
                return self.expect_semicolon();
            }
            (name, declared) = self.descend(0, |parser| parser.declarator(shared, Self::ident));
        }
    }
}
