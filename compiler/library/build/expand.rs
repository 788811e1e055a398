//! Expands the directives that keep the library's source free of repetition. `$NAME` in a body stands for a field, and
//! `${NAME}` does where letters follow. Fields are separated by `;`.
//!
//! | directive | meaning |
//! |---|---|
//! | `#for A in x, y` ... `#end` | the body for each word |
//! | `#for A; B`, rows `# x; y`, body, `#end` | the body for each row |
//! | `#table name A; B`, rows, `#end` | names the rows |
//! | `#each name` ... `#end` | the body for each row of a table |
//! | `#template name A; B` ... `#end` | names the body |
//! | `#use name x; y` | a template's body for one row |
//!
//! Lines that start with `//` are dropped, unless they are documentation (`///`). So is indentation.

use std::collections::HashMap;

#[derive(Clone, Default)]
struct Block {
    fields: Vec<String>,
    rows: Vec<Vec<String>>,
    body: String,
}

/// Remembers tables and templates from one file to the next.
#[derive(Default)]
pub struct Expander {
    named: HashMap<String, Block>,
}

impl Expander {
    pub fn expand(&mut self, source: &str) -> Result<String, String> {
        let mut text = String::new();
        let mut lines = source.lines().map(str::trim);
        while let Some(line) = lines.next() {
            if let Some(directive) = line.strip_prefix('#') {
                text += &self.directive(directive, &mut lines).map_err(|error| format!("{line}: {error}"))?;
            } else if line.is_empty() || (line.starts_with("//") && !line.starts_with("///")) {
                continue;
            } else if line.contains('$') {
                return Err(format!("no field fills `{line}`"));
            } else {
                text.extend([line, "\n"]);
            }
        }
        Ok(text)
    }

    fn directive(&mut self, directive: &str, lines: &mut dyn Iterator<Item = &str>) -> Result<String, String> {
        let (keyword, rest) = split_word(directive);
        let (name, arguments) = split_word(rest);
        let block = match (keyword, arguments.strip_prefix("in ")) {
            ("for", Some(words)) => Block { rows: words.split(',').map(fields).collect(), ..read_block(name, lines)? },
            ("for", None) => read_block(rest, lines)?,
            ("each", _) => Block { body: read_block("", lines)?.body, ..self.find(name)? },
            ("use", _) => Block { rows: vec![fields(arguments)], ..self.find(name)? },
            ("table" | "template", _) => {
                self.named.insert(name.to_owned(), read_block(arguments, lines)?);
                Block::default()
            }
            _ => return Err("unknown directive".into()),
        };
        block.rows.iter().map(|row| self.expand(&substitute(&block, row)?)).collect()
    }

    fn find(&self, name: &str) -> Result<Block, String> {
        self.named.get(name).cloned().ok_or_else(|| format!("nothing is named `{name}`"))
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn fields(text: &str) -> Vec<String> {
    text.split(';').map(|field| field.trim().to_owned()).collect()
}

/// Reads rows and a body, up to the matching `#end`.
fn read_block(header: &str, lines: &mut dyn Iterator<Item = &str>) -> Result<Block, String> {
    let mut block = Block { fields: fields(header), ..Block::default() };
    let mut depth = 0;
    for line in lines {
        match split_word(line) {
            ("#", row) if depth == 0 => {
                block.rows.push(fields(row));
                continue;
            }
            ("#end", _) if depth == 0 => return Ok(block),
            ("#end", _) => depth -= 1,
            ("#for" | "#each" | "#table" | "#template", _) => depth += 1,
            _ => {}
        }
        block.body.extend([line, "\n"]);
    }
    Err("no matching #end".into())
}

/// Names that are not this block's fields are left for a block inside it, in braces because letters may now follow.
fn substitute(block: &Block, row: &[String]) -> Result<String, String> {
    if row.len() != block.fields.len() {
        return Err(format!("the row {row:?} does not fit the fields {:?}", block.fields));
    }
    let mut pieces = block.body.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.strip_prefix('{').and_then(|braced| braced.split_once('}')).unwrap_or_else(|| {
            piece.split_at(piece.find(|letter: char| !letter.is_ascii_uppercase()).unwrap_or(piece.len()))
        });
        match block.fields.iter().position(|field| field == name) {
            Some(index) => text.extend([&row[index], rest]),
            None => text.extend(["${", name, "}", rest]),
        }
    }
    Ok(text)
}
