//! WGSL, for WebGPU.
//!
//! A row of a Slang matrix is a column here, so `m[i]` means the same in both and products run the other way.

mod declarations;
mod expressions;
mod reserved;
mod resources;
mod storage;
mod types;

use rustc_hash::FxHashSet;
use slangpad_ir::primitive;
use slangpad_ir::{Arena, Function, GlobalId, Op, Scalar, StructId, Types, Value};
use slangpad_layout::Api;
use slangpad_passes::shading::{
    declare_atomic_memory, globals_to_signature, legalize_arithmetic, widen_small_integers,
};
use slangpad_passes::{Pipeline, scalarize};
use slangpad_source::Diagnostic;

use crate::shading::{
    Definitions, compared_textures, finish_with_whole_pointers, group_size_constant, lacks_on_matrix, name_and_store,
    outreaches, used_globals,
};
use crate::writer::{Syntax, Text, Writer};
use crate::{Needs, Options, Output};

static SYNTAX: Syntax = Syntax {
    name: "WGSL",
    dialect: primitive::Dialect::Wgsl,
    reserved: &reserved::RESERVED,
    c_statements: false,
    arrow: false,
};

#[derive(Default)]
struct Wgsl {
    /// `enable` and `diagnostic` lines.
    directives: Vec<String>,
    definitions: Definitions,
    /// The structs in uniform buffers.
    uniform_structs: FxHashSet<StructId>,
    /// Textures that are compared with, which WGSL must declare as depth textures.
    depth_textures: Vec<GlobalId>,
    /// The values of the present function that are written in a list with others.
    listed: Arena<Value, bool>,
    /// How many times each value of the present function is used.
    uses: Arena<Value, u32>,
}

pub(crate) fn emit(mut p: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    name_and_store(&mut p, options, &storage::Storage)?;
    p.run("atomic memory", declare_atomic_memory);
    p.run("signatures", |module| globals_to_signature(module, Api::WebGpu));
    p.run("arithmetic", |module| legalize_arithmetic(module, SYNTAX.dialect));
    p.run("scalarize", |module| scalarize(module, &lacks));
    p.run("small integers", |module| widen_small_integers(module, 32))?;

    let module = finish_with_whole_pointers(p);
    let mut w = Writer::new(&module, &SYNTAX);
    let mut wgsl = Wgsl {
        uniform_structs: storage::uniform_structs(&module),
        depth_textures: compared_textures(&module).into_iter().flatten().collect(),
        ..Wgsl::default()
    };
    module.extensions.iter().for_each(|extension| wgsl.enable(extension));
    module.entry_points.iter().for_each(|entry_point| w.claim_function_name(entry_point.function, &entry_point.name));
    let functions = module.reachable_functions();
    let mut globals = used_globals(&module, &functions);
    for entry_point in &module.entry_points {
        for constant in (0..3).filter_map(|axis| group_size_constant(&module, entry_point, axis)) {
            globals.extend((!globals.contains(&constant)).then_some(constant));
        }
    }
    globals.into_iter().for_each(|global| wgsl.declare_global(&mut w, global));
    functions.into_iter().for_each(|function| wgsl.define_function(&mut w, function));

    let mut text = Text::default();
    wgsl.directives.iter().for_each(|line| text.verbatim(line));
    wgsl.definitions.finish(text, w, Needs::default())
}

impl Wgsl {
    fn enable(&mut self, extension: &str) {
        if !extension.is_empty() {
            self.direct(format!("enable {extension};"));
        }
    }

    fn direct(&mut self, directive: String) {
        if !self.directives.contains(&directive) {
            self.directives.push(directive);
        }
    }
}

fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    let is_half = |value| types.scalar_of(function.ty(value)) == Some(Scalar::F16);
    matches!(function[value].op, Op::StoreLanes { .. })
        || matches!(function[value].op, Op::Bitcast(operand) if is_half(value) || is_half(operand))
        || lacks_on_matrix(types, function, value)
        || outreaches(types, function, value, SYNTAX.dialect)
}
