//! GLSL 4.50 for Vulkan.
//!
//! A row of a Slang matrix is a column here, so `m[i]` means the same in both, products run the other way, and a
//! column-major matrix is `row_major`.

mod buffers;
mod declarations;
mod expressions;
mod reserved;
mod resources;
mod stages;
mod types;

use rustc_hash::FxHashMap;
use slangpad_ir::{
    BinaryOp, EntryPoint, Function, GlobalId, Module, Op, Scalar, Type, TypeId, Types, Value, primitive,
};
use slangpad_layout::ProgramLayout;
use slangpad_passes::shading::{
    addresses_to_integers, index_bytes_as_words, is_odd_matrix, legalize_arithmetic, read_as_words,
    replace_narrow_types,
};
use slangpad_passes::{Pipeline, exits_to_flags, scalarize, simplify, storage};
use slangpad_source::{Diagnostic, Span};

use self::buffers::{Block, Storage};
use crate::shading::{Definitions, declare_for_vulkan, lacks_on_matrix, outreaches, used_globals};
use crate::writer::{Syntax, Text, Writer};
use crate::{Needs, Options, Output};

static SYNTAX: Syntax = Syntax {
    name: "GLSL",
    dialect: primitive::Dialect::Glsl,
    reserved: &reserved::RESERVED,
    c_statements: true,
    arrow: false,
};

struct Glsl<'a> {
    storage: &'a Storage<'a>,
    entry_point: Option<&'a EntryPoint>,
    version: u16,
    extensions: Vec<String>,
    definitions: Definitions,
    /// Pointer types whose names are declared, and whose blocks are not yet.
    references: Vec<TypeId>,
    blocks: FxHashMap<GlobalId, Block>,
}

pub(crate) fn emit(mut p: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    let declared = ProgramLayout::new(&p.module, &options.layout);
    let headers: Vec<_> =
        p.module.entry_points.iter().map(|entry_point| stages::layouts(&p.module, &declared, entry_point)).collect();
    declare_for_vulkan(&mut p, options)?;
    p.run("constants as words", |module| {
        read_as_words(module, &options.layout, &|types, ty| buffers::lacks_packing(types, &options.layout, ty))
    });
    p.run("bytes as words", index_bytes_as_words);
    let storage = Storage::new(&p.module, &options.layout);
    p.run("storage types", |module| storage::lower(module, &storage))?;
    p.run("addresses", addresses_to_integers);
    p.run("arithmetic", |module| legalize_arithmetic(module, SYNTAX.dialect));
    p.run("scalarize", |module| scalarize(module, &lacks));
    p.run("narrow types", replace_narrow_types);
    p.run("simplify", simplify);
    p.run("exits to flags", exits_to_flags);

    // A shader has one `main`, so several entry points are several shaders, one after another.
    let module = p.finish();
    let mut shaders = module.entry_points.iter().zip(&headers);
    let first = shaders.next();
    let mut whole = print(&module, &storage, first.map(|first| first.0), first.map_or(&[], |first| first.1))?;
    for (entry_point, layouts) in shaders {
        let next = print(&module, &storage, Some(entry_point), layouts)?;
        whole.text += &format!("\n{}", next.text);
        whole.lines.extend([Span::default()].into_iter().chain(next.lines));
        whole.needs.raw_text |= next.needs.raw_text;
    }
    Ok(whole)
}

fn print(
    module: &Module,
    storage: &Storage,
    entry_point: Option<&EntryPoint>,
    layouts: &[String],
) -> Result<Output, Diagnostic> {
    let mut w = Writer::new(module, &SYNTAX);
    let mut glsl = Glsl {
        storage,
        entry_point,
        version: 450,
        extensions: module.extensions.clone(),
        definitions: Definitions::default(),
        references: Vec::new(),
        blocks: FxHashMap::default(),
    };
    let mut roots = module.exports.clone();
    if let Some(entry_point) = entry_point {
        w.claim_function_name(entry_point.function, "main");
        glsl.require_stage(module, entry_point);
        roots.push(entry_point.function);
    }
    let functions = module.reachable_from(roots);
    used_globals(module, &functions).into_iter().for_each(|global| glsl.declare_global(&mut w, global));
    functions.into_iter().for_each(|function| glsl.define_function(&mut w, function));
    glsl.define_references(&mut w);

    let mut text = Text::default();
    text.verbatim(&format!("#version {}", glsl.version));
    glsl.extensions.iter().for_each(|name| text.verbatim(&format!("#extension {name} : require")));
    text.gap();
    let span = entry_point.map_or_else(Span::default, |entry_point| module.functions[entry_point.function].span);
    layouts.iter().for_each(|line| text.line(line, span));
    glsl.definitions.finish(text, w, Needs::default())
}

impl Glsl<'_> {
    fn require(&mut self, extension: &str) {
        if !extension.is_empty() && !self.extensions.iter().any(|known| known == extension) {
            self.extensions.push(extension.into());
        }
    }
}

fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    let ty = function.ty(value);
    match function[value].op {
        Op::Binary(BinaryOp::And | BinaryOp::Or, ..) if types.scalar_of(ty) == Some(Scalar::Bool) => true,
        Op::Binary(BinaryOp::Multiply | BinaryOp::Divide, ..) | Op::Unary(..) | Op::Splat(_) => {
            is_odd_matrix(types, ty)
        }
        Op::Select { condition, .. } if matches!(types[function.ty(condition)], Type::Scalar(_)) => false,
        _ => lacks_on_matrix(types, function, value) || outreaches(types, function, value, SYNTAX.dialect),
    }
}
