//! The Metal Shading Language, for compute, vertex and fragment programs.
//!
//! As in WGSL, a row of a Slang matrix is a column here. Metal has no global resources: an entry point receives them,
//! and the functions that need them are methods of a struct that it makes from them.

mod declarations;
mod expressions;
mod reserved;
mod textures;
mod types;

use rustc_hash::FxHashSet;
use slangpad_ir::primitive;
use slangpad_ir::{Function, GlobalId, Op, StructId, Types, Value};
use slangpad_passes::shading::{globals_to_signature, legalize_arithmetic};
use slangpad_passes::{Pipeline, scalarize};
use slangpad_source::Diagnostic;

use crate::shading::{
    Definitions, compared_textures, finish_with_whole_pointers, lacks_on_matrix, name_and_store, outreaches,
};
use crate::writer::{Syntax, Text, Writer};
use crate::{Needs, Options, Output};

static SYNTAX: Syntax = Syntax {
    name: "Metal",
    dialect: primitive::Dialect::Metal,
    reserved: &reserved::RESERVED,
    c_statements: true,
    arrow: true,
};

#[derive(Default)]
struct Metal {
    definitions: Definitions,
    /// The structs in device memory, whose vectors are packed.
    packed_structs: FxHashSet<StructId>,
    /// Textures that are compared with, which Metal must declare as depth textures.
    depth_textures: Vec<GlobalId>,
}

pub(crate) fn emit(mut p: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    name_and_store(&mut p, options, &types::Storage)?;
    p.run("signatures", |module| globals_to_signature(module, options.layout.api));
    p.run("arithmetic", |module| legalize_arithmetic(module, SYNTAX.dialect));
    p.run("scalarize", |module| scalarize(module, &lacks));

    let module = finish_with_whole_pointers(p);
    let mut w = Writer::new(&module, &SYNTAX);
    let mut metal = Metal {
        packed_structs: types::packed_structs(&module.types),
        depth_textures: compared_textures(&module).into_iter().flatten().collect(),
        ..Metal::default()
    };
    metal.module(&mut w);
    let mut header = Text::default();
    header.verbatim("#include <metal_stdlib>\nusing namespace metal;");
    metal.definitions.finish(header, w, Needs::default())
}

fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::StoreLanes { .. })
        || lacks_on_matrix(types, function, value)
        || outreaches(types, function, value, SYNTAX.dialect)
}
