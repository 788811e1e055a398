//! The grammar of one `//TEST_INPUT:` line.

use slangpad_source::{Diagnostic, Span};

use super::{BAD_INPUT, Binding, Conformance, Datum, Options, Step, TestInputs, TypeName, Value, ValueKind};
use crate::{Filter, Number, Scalar, TexelFormat, limits};

type Parsed<T> = Result<T, Diagnostic>;

/// Adds what `line` says to `inputs`. The line starts after the colon, at the span offset `start`.
pub(super) fn read_line(line: &str, start: u32, inputs: &mut TestInputs) -> Parsed<()> {
    let line = line.split("//").next().unwrap_or_default().trim_end();
    let mut parser = Parser { rest: line.trim_start(), end: start + line.len() as u32, inputs };
    parser.line()?;
    parser.eat(';');
    if parser.rest.is_empty() { Ok(()) } else { Err(parser.expected("the end of the line")) }
}

struct Parser<'a> {
    /// Never starts with white space.
    rest: &'a str,
    end: u32,
    inputs: &'a mut TestInputs,
}

impl<'a> Parser<'a> {
    fn line(&mut self) -> Parsed<()> {
        let whole = self.rest;
        match self.word() {
            "set" => {
                let path = self.path()?;
                self.expect('=')?;
                let value = self.value(0)?;
                self.inputs.bindings.push(Binding { path, value });
            }
            "type_conformance" => {
                let concrete = self.type_name()?;
                self.expect(':')?;
                let interface = self.type_name()?;
                let id = if self.eat('=') { Some(self.count()?) } else { None };
                self.inputs.conformances.push(Conformance { concrete, interface, id });
            }
            // An interface-typed parameter is always dispatched dynamically, so its type only has to be linked.
            "globalExistentialType" | "entryPointExistentialType" => {
                let name = self.type_name()?;
                self.inputs.constructed.extend((name.text != "__Dynamic").then_some(name));
            }
            "globalSpecializationArg" | "global_type" => {
                let name = self.type_name()?;
                self.inputs.global_arguments.push(name);
            }
            "entryPointSpecializationArg" | "type" => {
                let name = self.type_name()?;
                self.inputs.entry_point_arguments.push(name);
            }
            _ => {
                self.rest = whole;
                self.named_value()?;
            }
        }
        Ok(())
    }

    /// `value:out,name=X`.
    fn named_value(&mut self) -> Parsed<()> {
        let mut value = self.value(0)?;
        let mut path = None;
        loop {
            let _ = self.eat(':') || self.eat(',');
            let before = self.rest;
            match self.word() {
                "out" => value.output = true,
                "name" => {
                    self.eat('=');
                    path = Some(self.path()?);
                }
                _ => {
                    self.rest = before;
                    break;
                }
            }
        }
        let path = path.ok_or_else(|| self.expected("`name=` and the parameter to set"))?;
        self.inputs.bindings.push(Binding { path, value });
        Ok(())
    }

    fn path(&mut self) -> Parsed<Vec<Step>> {
        let mut path = vec![Step::Field(self.name()?)];
        loop {
            if self.eat('.') {
                path.push(Step::Field(self.name()?));
            } else if self.eat('[') {
                path.push(Step::Index(self.count()?));
                self.expect(']')?;
            } else {
                return Ok(path);
            }
        }
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        let start = self.position();
        if depth > limits::INPUT_DEPTH {
            return Err(self.error(start, format!("values may nest at most {} deep", limits::INPUT_DEPTH)));
        }
        let kind = if self.rest.starts_with(['{', '[']) {
            self.aggregate(None, depth)?
        } else if self.at_number() {
            ValueKind::Number(self.number()?.1)
        } else {
            match self.word() {
                "out" => return Ok(Value { output: true, ..self.value(depth + 1)? }),
                "new" if self.rest.starts_with(['{', '[']) => self.aggregate(None, depth)?,
                "new" => {
                    let name = self.type_name()?;
                    self.inputs.constructed.push(name.clone());
                    self.aggregate(Some(name.text), depth)?
                }
                "true" => ValueKind::Number(Number::Bool(true)),
                "false" => ValueKind::Number(Number::Bool(false)),
                "ubuffer" | "RWTextureBuffer" => ValueKind::Buffer(self.options()?),
                "cbuffer" | "uniform" | "root_constants" => ValueKind::Bytes(self.options()?),
                "Sampler" => ValueKind::Sampler(self.options()?),
                word if is_texture(word) => ValueKind::Texture(self.options()?),
                _ => return Err(self.error(start, "expected a number, a list, a buffer, a texture or a sampler")),
            }
        };
        Ok(Value { kind, output: false, span: Span { start, end: self.position() } })
    }

    fn aggregate(&mut self, type_name: Option<String>, depth: usize) -> Parsed<ValueKind> {
        let close = if self.eat('[') { ']' } else { self.expect('{').map(|()| '}')? };
        let mut items = Vec::new();
        while !self.eat(close) {
            let before = self.rest;
            let word = self.word();
            let field = (!word.is_empty() && (self.eat(':') || self.eat('='))).then(|| word.to_owned());
            if field.is_none() {
                self.rest = before;
            }
            items.push((field, self.value(depth + 1)?));
            self.eat(',');
        }
        Ok(ValueKind::Aggregate { type_name, items })
    }

    fn options(&mut self) -> Parsed<Options> {
        let mut options = Options::default();
        if !self.eat('(') {
            return Ok(options);
        }
        while !self.eat(')') {
            let start = self.position();
            let key = self.name()?;
            self.eat('=');
            match key.as_str() {
                "data" => options.data = self.data()?,
                "stride" => options.stride = Some(self.count()?),
                "count" => options.count = Some(self.count()?),
                "counter" => options.counter = Some(self.count()?),
                "size" => options.size = Some(self.count()?),
                "arrayLength" => options.array_length = Some(self.count()?),
                "mipMaps" => options.mip_maps = Some(self.count()?),
                "format" => {
                    let format = TexelFormat::parse(self.word());
                    options.format = Some(format.ok_or_else(|| self.error(start, "this format is not supported"))?);
                }
                "content" => options.zero = self.either("one", "zero")?,
                "filteringMode" if self.either("linear", "point")? => options.filter = Filter::Nearest,
                "filteringMode" | "depthCompare" | "depth" => {}
                _ => return Err(self.error(start, format!("the option `{key}` is not supported"))),
            }
            self.eat(',');
        }
        Ok(options)
    }

    /// Whether the next word is the second of the two.
    fn either(&mut self, first: &str, second: &str) -> Parsed<bool> {
        let start = self.position();
        match self.word() {
            word if word == first || word == second => Ok(word == second),
            _ => Err(self.error(start, format!("expected `{first}` or `{second}`"))),
        }
    }

    fn data(&mut self) -> Parsed<Vec<Datum>> {
        self.expect('[')?;
        let mut data = Vec::new();
        while !self.eat(']') {
            data.push(if self.at_number() {
                let (scalar, number) = self.number()?;
                Datum::Number(scalar, number)
            } else {
                Datum::Address(self.name().map_err(|_| self.expected("a number or `]`"))?)
            });
            self.eat(',');
        }
        Ok(data)
    }

    fn at_number(&self) -> bool {
        self.rest.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
    }

    /// A literal, with the type that it has in a `data` list.
    fn number(&mut self) -> Parsed<(Scalar, Number)> {
        let start = self.position();
        let text = self.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        literal(text).ok_or_else(|| self.error(start, format!("`{text}` is not a number")))
    }

    fn count(&mut self) -> Parsed<u32> {
        let start = self.position();
        let count = match literal(self.word()) {
            Some((_, Number::Unsigned(count))) => u32::try_from(count).ok(),
            _ => None,
        };
        count.ok_or_else(|| self.error(start, format!("expected a whole number from 0 to {}", u32::MAX)))
    }

    /// A type's text, which ends at the first `{ [ : = ;` outside its generic arguments.
    fn type_name(&mut self) -> Parsed<TypeName> {
        let start = self.position();
        let (mut depth, bytes) = (0usize, self.rest.as_bytes());
        let length = (0..bytes.len()).find(|&at| {
            match bytes[at] {
                b'<' => depth += 1,
                b'>' => depth = depth.saturating_sub(1),
                b':' if bytes.get(at + 1) == Some(&b':') || bytes[..at].ends_with(b":") => {}
                byte => return depth == 0 && b"{[:=;".contains(&byte),
            }
            false
        });
        match self.take(length.unwrap_or(bytes.len())).trim_end() {
            "" => Err(self.expected("a type")),
            text => Ok(TypeName { text: text.into(), span: Span { start, end: start + text.len() as u32 } }),
        }
    }

    fn name(&mut self) -> Parsed<String> {
        match self.word() {
            "" => Err(self.expected("a name")),
            word => Ok(word.into()),
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.starts_with(mark) && !self.take(mark.len_utf8()).is_empty()
    }

    fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn position(&self) -> u32 {
        self.end - self.rest.len() as u32
    }

    fn expected(&self, what: &str) -> Diagnostic {
        self.error(self.position(), format!("expected {what}"))
    }

    fn error(&self, start: u32, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(BAD_INPUT, Span { start, end: self.position() }, format!("in TEST_INPUT: {message}"))
    }
}

/// A name such as `Texture2D`, `RWTexture3D` or `TextureSamplerCube`. The parameter's own type gives the shape.
fn is_texture(name: &str) -> bool {
    let shape = name.trim_start_matches("RW").strip_prefix("Texture");
    shape.is_some_and(|shape| matches!(shape.trim_start_matches("Sampler"), "1D" | "2D" | "3D" | "Cube"))
}

fn literal(text: &str) -> Option<(Scalar, Number)> {
    let text = text.to_ascii_lowercase();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text).trim_end_matches(['u', 'l']);
    let integer = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    Some(match integer {
        Ok(value) if text.starts_with('-') => (Scalar::Int32, Number::Signed((value as i64).wrapping_neg())),
        Ok(value) => (Scalar::Int32, Number::Unsigned(value)),
        Err(_) => {
            let scalar = if text.ends_with('h') || text.ends_with("hf") { Scalar::Half } else { Scalar::Float };
            (scalar, Number::Double(text.trim_end_matches(['h', 'f', 'l']).parse().ok()?))
        }
    })
}
