//! Turns each folder under `slang/` into one module's text and index, as Rust that `lib.rs` includes.

mod expand;
mod index;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use expand::Expander;
use index::{Declaration, Kind};

/// Each module with those that it passes on to its importers.
const MODULES: [(&str, &[&str]); 5] =
    [("core", &[]), ("glsl", &[]), ("playground", &["printing"]), ("printing", &[]), ("rendering", &["playground"])];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=slang");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut expander = Expander::default();
    expander.expand(&fs::read_to_string("slang/templates.slang")?)?;
    let mut code = String::from("static MODULES: &[Module] = &[\n");
    for (name, imports) in MODULES {
        let text = module_text(&Path::new("slang").join(name), &mut expander)?;
        writeln!(code, "Module {{ name: {name:?}, imports: &{imports:?}, text: include_str!(\"{name}.slang\"),")?;
        write_index(&mut code, &index::declarations(&text)?)?;
        code.push_str("},\n");
        fs::write(out.join(name).with_extension("slang"), text)?;
    }
    Ok(fs::write(out.join("modules.rs"), code + "];\n")?)
}

fn module_text(folder: &Path, expander: &mut Expander) -> Result<String, Box<dyn Error>> {
    let files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<BTreeSet<_>>>()?;
    let mut text = String::new();
    for file in files {
        text +=
            &expander.expand(&fs::read_to_string(&file)?).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(text)
}

fn write_index(code: &mut String, declarations: &[Declaration]) -> std::fmt::Result {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (field, wants_extensions) in [("declarations", false), ("extensions", true)] {
        let mut by_name: BTreeMap<&str, Vec<&Declaration>> = BTreeMap::new();
        for declaration in declarations.iter().filter(|it| (it.kind == Kind::Extension) == wants_extensions) {
            by_name.entry(&declaration.name).or_default().push(declaration);
        }
        writeln!(code, "{field}: &[")?;
        for (name, group) in by_name {
            let part = ranges.len()..ranges.len() + group.len();
            ranges.extend(group.iter().map(|declaration| declaration.range.clone()));
            let is_type = group.iter().any(|declaration| declaration.kind == Kind::Type);
            let is_generic = group.iter().any(|declaration| declaration.is_generic);
            let class = format!("Class {{ is_type: {is_type}, is_generic: {is_generic} }}");
            writeln!(code, "Entry {{ name: {name:?}, ranges: {part:?}, class: {class} }},")?;
        }
        code.push_str("],\n");
    }
    let members: BTreeSet<&String> = declarations.iter().flat_map(|declaration| &declaration.generic_members).collect();
    writeln!(code, "generic_members: &{:?},\nranges: &{ranges:?},", Vec::from_iter(members))
}
