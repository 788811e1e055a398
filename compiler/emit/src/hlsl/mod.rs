//! HLSL 2021, for DXC. Resources may sit in locals and structs there, so long as each is one global.

mod declarations;
mod expressions;
mod reserved;
mod resources;
mod types;

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::Effects;
use slangpad_ir::simplify::expand_choices;
use slangpad_ir::{Arena, Function, MatrixLayout, Module, Op, Scalar, StructId, Type, TypeId, Types, Value, primitive};
use slangpad_layout::{Api, Rules};
use slangpad_passes::effects::{Summary, for_each_access};
use slangpad_passes::shading::{
    atomics_to_loops, complete_semantics, copy_mesh_arguments, globals_to_signature, legalize_arithmetic,
    remove_empty_values, widen_small_integers, wrap_payloads,
};
use slangpad_passes::storage::{self, Form, Policy};
use slangpad_passes::{Pipeline, exits_to_flags, for_each_function, scalarize, simplify, storage_blocks_to_buffers};
use slangpad_source::Diagnostic;

use crate::shading::{Definitions, bind, dimensions, name_resources, used_globals};
use crate::writer::{Syntax, Text, Writer};
use crate::{Needs, Options, Output};

static SYNTAX: Syntax = Syntax {
    name: "HLSL",
    dialect: primitive::Dialect::Hlsl,
    reserved: &reserved::RESERVED,
    c_statements: true,
    arrow: false,
};

#[derive(Default)]
struct Hlsl {
    definitions: Definitions,
    /// The members of each `cbuffer`, whose names are global.
    block_members: FxHashMap<StructId, Vec<String>>,
    /// How many times each value of the present function is used.
    uses: Arena<Value, u32>,
    payloads: Vec<StructId>,
    /// The lowest that has every function used so far, as in 66 for 6.6.
    shader_model: u8,
}

pub(crate) fn emit(mut p: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    p.run("storage blocks", storage_blocks_to_buffers)?;
    let layout = bind(&mut p, options, Types::is_resource)?;
    p.run("semantics", |module| complete_semantics(module, &layout));
    p.run("payloads", wrap_payloads);
    p.run("mesh arguments", copy_mesh_arguments);
    p.run("signatures", |module| globals_to_signature(module, Api::Direct3D));
    p.run("small integers", |module| widen_small_integers(module, 16))?;
    p.run("remove empty values", remove_empty_values);
    if chooses_resources(&p.module) {
        name_resources(&mut p, Types::is_resource)?;
    }
    p.run("storage types", |module| storage::lower(module, &BareMatrices))?;
    p.run("atomics to loops", atomics_to_loops);
    p.run("arithmetic", |module| legalize_arithmetic(module, SYNTAX.dialect));
    p.run("scalarize", |module| scalarize(module, &lacks));
    p.run("simplify", simplify);
    p.run("choices to branches", expand_unsafe_choices);
    p.run("exits to flags", exits_to_flags);

    let module = p.finish();
    let (mut w, mut hlsl) = (Writer::new(&module, &SYNTAX), Hlsl::default());
    module.entry_points.iter().for_each(|entry_point| w.claim_function_name(entry_point.function, &entry_point.name));
    let functions = module.reachable_functions();
    hlsl.payloads = types::ray_payloads(&module, &functions);
    used_globals(&module, &functions).into_iter().for_each(|global| hlsl.declare_global(&mut w, global));
    functions.into_iter().for_each(|function| hlsl.define_function(&mut w, function));
    let mut header = Text::default();
    if hlsl.shader_model > 60 {
        header.verbatim(&format!("// Needs shader model 6.{} or later.", hlsl.shader_model % 10));
    }
    hlsl.definitions.finish(header, w, Needs::default())
}

/// Whether control flow may decide which bound resource a value is, which DXC refuses. Heaps allow it.
fn chooses_resources(module: &Module) -> bool {
    let (mut chooses, mut uses_heaps) = (false, false);
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        let holds = |value| module.types.contains_resource(function.ty(value));
        function.walk(function.body, &mut |value, inst| match inst.op {
            Op::Select { .. } | Op::Choose { .. } => chooses |= holds(value),
            Op::Store { value: kept, .. } | Op::Return(Some(kept)) => {
                chooses |= holds(kept) && !function[function.body].contains(&value);
            }
            Op::Primitive { .. } => uses_heaps |= holds(value),
            _ => {}
        });
    }
    chooses && !uses_heaps
}

/// `&&`, `||` and `?:` skip an operand only from HLSL 2021 on, and not in all of DXC's back ends even then. DXC 1.7
/// crashes on some choices between matrices.
fn expand_unsafe_choices(module: &mut Module) {
    let (summary, types) = (Summary::new(module), &module.types);
    let matrices = Vec::from_iter(types.all().ids().filter(|&ty| matches!(types[ty], Type::Matrix { .. })));
    for_each_function(module, &mut |types, function| {
        expand_choices(types, function, &|function, choice| {
            let mut writes = false;
            function[choice].op.for_each_block(|arm| {
                function.walk(arm, &mut |_, inst| {
                    writes |= summary.operation(&inst.op) == Effects::Writes;
                    for_each_access(function, &inst.op, &mut |_, access| writes |= access == Effects::Writes);
                });
            });
            writes || matrices.contains(&function.ty(choice))
        });
    });
}

fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    let ty = function.ty(value);
    match function[value].op {
        // DXC cannot compare matrices when it makes SPIR-V.
        Op::Binary(op, ..) => op.is_comparison() && matches!(types[ty], Type::Matrix { .. }),
        Op::Bitcast(operand) => [ty, function.ty(operand)].iter().any(|&ty| types.scalar_of(ty) == Some(Scalar::F64)),
        _ => crate::shading::outreaches(types, function, value, SYNTAX.dialect),
    }
}

/// `row_major` counts only on a field, so a buffer of bare row-major matrices holds their rows instead.
struct BareMatrices;

impl Policy for BareMatrices {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        let Type::Buffer { element, .. } = types[handle] else { return None };
        // It is asked again once the matrices have become vectors.
        let is_bare = matches!(
            types[dimensions(types, element).0],
            Type::Matrix { layout: MatrixLayout::RowMajor, .. } | Type::Vector { .. }
        );
        is_bare.then_some(Rules::Natural)
    }

    fn form(&self, types: &mut Types, ty: TypeId, _: Rules) -> Form {
        if matches!(types[ty], Type::Matrix { .. }) { Form::Vectors { by_column: false } } else { Form::Same }
    }
}
