//! Defining and expanding macros, by C's rules.

use std::cell::Cell;
use std::rc::Rc;

use slangpad_source::{Diagnostic, Span};

use super::condition::is_query;
use super::{Line, Preprocessor};
use crate::lexer::lex;
use crate::name::Name;
use crate::token::{Token, TokenKind};

pub(super) struct Macro<'a> {
    span: Span,
    /// `None` for a macro without parentheses.
    params: Option<Vec<Name<'a>>>,
    /// Whether the last parameter takes all remaining arguments.
    is_variadic: bool,
    body: Vec<Token<'a>>,
    /// `__LINE__` and `__FILE__`, whose text depends on where they are used.
    is_positional: bool,
    /// Whether its expansion is being read, during which its name does not expand.
    is_busy: Cell<bool>,
}

impl<'a> Macro<'a> {
    fn param(&self, token: &Token<'a>) -> Option<usize> {
        self.params.as_ref()?.iter().position(|&param| token.identifier() == Some(param))
    }
}

/// Tokens that wait to be expanded.
#[derive(Default)]
pub(super) struct Input<'a> {
    /// The next token is the last.
    pending: Vec<Token<'a>>,
    /// The macros being read, each with the length that `pending` has once it is used up.
    busy: Vec<(Rc<Macro<'a>>, usize)>,
    /// Whether the open files follow `pending`.
    reads_files: bool,
    is_directive: bool,
}

impl<'a> Input<'a> {
    pub(super) fn files() -> Self {
        Input { reads_files: true, ..Input::default() }
    }

    fn of(tokens: &[Token<'a>]) -> Self {
        Input { pending: tokens.iter().rev().copied().collect(), ..Input::default() }
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn predefine(&mut self, is_hlsl: bool, defines: &[(String, String)]) {
        let (slang, hlsl) = if is_hlsl { ("0", "1") } else { ("1", "0") };
        for (name, value) in [
            ("__SLANG_COMPILER__", "1"),
            ("__SLANG__", slang),
            ("__HLSL__", hlsl),
            ("__HLSL_VERSION", "2018"),
            ("__LINE__", ""),
            ("__FILE__", ""),
        ] {
            let body = vec![Token::new(TokenKind::Number, Some(self.arena.name(value)), Span::NOWHERE)];
            let (span, is_positional, is_busy) = (Span::NOWHERE, value.is_empty(), Cell::new(false));
            let definition = Macro { span, params: None, is_variadic: false, body, is_positional, is_busy };
            self.macros.insert(self.arena.name(name), Rc::new(definition));
        }
        for (name, value) in defines {
            let tokens = self.lex_at(&format!("{name} {value}"), Span::NOWHERE);
            match self.read_definition(&mut Line::new(tokens, Span::NOWHERE)) {
                Ok((name, definition)) => drop(self.macros.insert(name, Rc::new(definition))),
                Err(error) => self.diagnostics.push(error.help(format!("this is in the flag `-D{name}`"))),
            }
        }
    }

    /// The tokens of text that is in no file, all placed at `span`.
    fn lex_at(&self, text: &str, span: Span) -> Vec<Token<'a>> {
        let tokens = lex(self.arena, text, 0).into_iter().filter(|token| token.kind != TokenKind::End);
        tokens.map(|token| Token { span, starts_line: false, ..token }).collect()
    }

    pub(super) fn define(&mut self, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let (name, definition) = self.read_definition(line)?;
        let span = definition.span;
        match self.macros.insert(name, Rc::new(definition)) {
            None => Ok(()),
            Some(old) if old.is_positional => Err(Diagnostic::warning(15404, span, format!("`{name}` is built in"))),
            Some(old) => Err(Diagnostic::warning(15400, span, format!("the macro `{name}` is defined again"))
                .note(old.span, "this definition is replaced")),
        }
    }

    pub(super) fn undefine(&mut self, line: &mut Line<'a>) -> Result<(), Diagnostic> {
        let (name, span) = line.name(15102)?;
        match self.macros.remove(&name) {
            Some(_) => line.finish(),
            None => Err(Diagnostic::warning(15401, span, format!("there is no macro `{name}`"))),
        }
    }

    fn read_definition(&mut self, line: &mut Line<'a>) -> Result<(Name<'a>, Macro<'a>), Diagnostic> {
        let (name, span) = line.name(15102)?;
        let (mut params, mut is_variadic) = (None, false);
        if !line.peek().follows_space && line.eat(TokenKind::OpenParen) {
            let params: &mut Vec<Name<'a>> = params.insert(Vec::new());
            while !line.eat(TokenKind::CloseParen) {
                if is_variadic {
                    return Err(line.unexpected(15409, "`)`, since `...` must come last"));
                } else if !params.is_empty() {
                    line.expect(TokenKind::Comma, 15403)?;
                }
                let (param, span) = match line.peek() {
                    Token { kind: TokenKind::Ellipsis, span, .. } => (self.arena.name("__VA_ARGS__"), span),
                    _ => line.name(15403)?,
                };
                if params.contains(&param) {
                    return Err(Diagnostic::error(15408, span, format!("two parameters are named `{param}`")));
                }
                params.push(param);
                self.spend(params.len() / 16, span);
                is_variadic = line.eat(TokenKind::Ellipsis);
            }
        }
        let body = line.rest().to_vec();
        let definition = Macro { span, params, is_variadic, body, is_positional: false, is_busy: Cell::new(false) };
        for (index, token) in definition.body.iter().enumerate() {
            let next = definition.body.get(index + 1);
            let (code, message) = match token.kind {
                TokenKind::HashHash if index == 0 => (15405, "`##` has nothing before it to paste"),
                TokenKind::HashHash if next.is_none() => (15406, "`##` has nothing after it to paste"),
                TokenKind::Hash if next.and_then(|next| definition.param(next)).is_none() => {
                    (15407, "`#` must be followed by a parameter of the macro")
                }
                _ => continue,
            };
            return Err(Diagnostic::error(code, token.span, message));
        }
        Ok((name, definition))
    }

    pub(super) fn expand_line(&mut self, line: &Line<'a>) -> Line<'a> {
        let mut tokens = Vec::new();
        self.outermost_use = line.end.span;
        self.expand_into(&mut Input { is_directive: true, ..Input::of(line.rest()) }, &mut tokens);
        Line::new(tokens, line.end.span)
    }

    pub(super) fn expand_into(&mut self, input: &mut Input<'a>, output: &mut Vec<Token<'a>>) {
        while let Some(token) = self.next(input) {
            let is_queried = input.is_directive
                && output
                    .iter()
                    .rfind(|token| token.kind != TokenKind::OpenParen)
                    .is_some_and(|it| is_query(it.word()));
            let found =
                token.identifier().filter(|_| !token.is_spent && !is_queried).and_then(|name| self.macros.get(&name));
            match found.cloned() {
                Some(definition) => output.extend(self.expand(input, token, definition)),
                None => output.push(token),
            }
        }
    }

    /// The next token, unexpanded.
    fn next(&mut self, input: &mut Input<'a>) -> Option<Token<'a>> {
        while let Some((finished, _)) = input.busy.pop_if(|(_, rest)| *rest >= input.pending.len()) {
            finished.is_busy.set(false);
        }
        match input.pending.pop() {
            _ if self.is_abandoned => None,
            Some(mut token) => {
                let definition = token.identifier().and_then(|name| self.macros.get(&name));
                token.is_spent |= definition.is_some_and(|definition| definition.is_busy.get());
                Some(token)
            }
            None if input.reads_files => self.next_from_files(),
            None => None,
        }
    }

    /// Puts the expansion of the macro that `name` names in front of `input`, or returns the token to use instead.
    fn expand(&mut self, input: &mut Input<'a>, name: Token<'a>, definition: Rc<Macro<'a>>) -> Option<Token<'a>> {
        if input.reads_files && input.busy.is_empty() {
            self.outermost_use = name.span;
        }
        if definition.is_positional {
            return self.position_token(name);
        }
        let mut arguments = Vec::new();
        if let Some(params) = &definition.params {
            let next = self.next(input);
            let Some(open) = next.filter(|next| next.kind == TokenKind::OpenParen) else {
                input.pending.extend(next);
                return Some(name);
            };
            arguments = self.arguments(input, name, params.len(), definition.is_variadic)?;
            if arguments.len() != params.len() {
                let (given, wanted) = (arguments.len(), params.len());
                let message = format!("`{}` takes {wanted} argument(s), and is given {given}", name.text());
                self.diagnostics
                    .push(Diagnostic::error(15501, open.span, message).note(definition.span, "defined here"));
                arguments.resize(wanted, Vec::new());
            }
        }
        let mut expansion = self.substitute(&definition, &arguments, name.span);
        if let Some(first) = expansion.first_mut() {
            (first.starts_line, first.follows_space) = (name.starts_line, name.follows_space);
        }
        definition.is_busy.set(true);
        input.busy.push((definition, input.pending.len()));
        input.pending.extend(expansion.into_iter().rev());
        None
    }

    fn position_token(&self, name: Token<'a>) -> Option<Token<'a>> {
        let location = self.sources.location(self.outermost_use)?;
        let text = if name.text() == "__LINE__" { location.line.to_string() } else { quote(location.file) };
        self.lex_at(&text, name.span).pop()
    }

    /// Reads arguments up to the closing parenthesis.
    fn arguments(
        &mut self,
        input: &mut Input<'a>,
        name: Token<'a>,
        count: usize,
        is_variadic: bool,
    ) -> Option<Vec<Vec<Token<'a>>>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        loop {
            let Some(token) = self.next(input) else {
                let message = format!("the arguments of `{}` have no closing `)`", name.text());
                self.abandon(Diagnostic::error(20001, name.span, message));
                return None;
            };
            self.spend(1, self.outermost_use);
            match token.kind {
                TokenKind::CloseParen if depth == 0 => break,
                TokenKind::Comma if depth == 0 && !(is_variadic && arguments.len() + 1 == count) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        if count > 0 || !arguments.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == count {
            arguments.push(Vec::new());
        }
        Some(arguments)
    }

    /// The body of a macro with its arguments in place. `at` is where it is used.
    fn substitute(&mut self, definition: &Macro<'a>, arguments: &[Vec<Token<'a>>], at: Span) -> Vec<Token<'a>> {
        let mut output: Vec<Token<'a>> = Vec::with_capacity(definition.body.len());
        let mut expanded = vec![None; arguments.len()];
        // Where the left operand of a `##` starts in `output`; it may be empty.
        let mut operand_start = 0;
        let mut body = definition.body.iter().peekable();
        while let Some(mut token) = body.next().filter(|_| !self.is_abandoned) {
            let pastes = token.kind == TokenKind::HashHash;
            if pastes {
                token = body.next().unwrap_or(token);
            } else {
                operand_start = output.len();
            }
            let start = output.len();
            let is_raw = pastes || body.peek().is_some_and(|next| next.kind == TokenKind::HashHash);
            match (token.kind, definition.param(token)) {
                (TokenKind::Hash, _) => {
                    let argument = body.next().and_then(|param| definition.param(param));
                    output.extend(argument.map(|index| self.stringify(&arguments[index], token.span)));
                }
                (_, Some(index)) if is_raw => output.extend(&arguments[index]),
                (_, Some(index)) => output.extend(&*expanded[index].get_or_insert_with(|| {
                    let mut tokens = Vec::new();
                    self.nested(at, |this| this.expand_into(&mut Input::of(&arguments[index]), &mut tokens));
                    tokens
                })),
                (_, None) => output.push(Token { span: token.span.or(at), ..*token }),
            }
            self.spend(output.len() - start + 1, self.outermost_use);
            if let Some(first) = output.get_mut(start) {
                first.follows_space = token.follows_space;
                if pastes && start > operand_start {
                    let pasted = self.paste(output[start - 1], output[start]);
                    output.splice(start - 1..=start, pasted);
                }
            }
        }
        output
    }

    fn stringify(&mut self, tokens: &[Token<'a>], span: Span) -> Token<'a> {
        let mut text = String::new();
        for token in tokens {
            text.extend([if token.follows_space && !text.is_empty() { " " } else { "" }, token.text()]);
            self.spend(token.text().len(), self.outermost_use);
            if self.is_abandoned {
                break;
            }
        }
        Token::new(TokenKind::String, Some(self.arena.name(&quote(&text))), span)
    }

    fn paste(&mut self, left: Token<'a>, right: Token<'a>) -> Vec<Token<'a>> {
        let text = [left.text(), right.text()].concat();
        self.spend(text.len() / 8, self.outermost_use);
        if let [token] = self.lex_at(&text, left.span)[..] {
            return vec![Token { follows_space: left.follows_space, ..token }];
        }
        if left.kind != TokenKind::Comma {
            self.diagnostics.push(Diagnostic::warning(
                15503,
                left.span,
                format!("pasting gives `{text}`, not one token"),
            ));
        }
        vec![left, right]
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
