//! HLSL 2021, for DXC. Resources may sit in locals and structs there, so only the globals are taken apart.

mod declarations;
mod expressions;
mod reserved;
mod resources;
mod types;

use rustc_hash::FxHashMap;
use slangpad_ir::{Arena, Function, MatrixLayout, Op, Scalar, StructId, Type, TypeId, Types, Value, primitive};
use slangpad_layout::{Api, Rules};
use slangpad_passes::shading::{
    atomics_to_loops, complete_semantics, globals_to_signature, legalize_arithmetic, remove_empty_values,
    widen_small_integers,
};
use slangpad_passes::storage::{self, Form, Policy};
use slangpad_passes::{Pipeline, exits_to_flags, scalarize, simplify};
use slangpad_source::Diagnostic;

use crate::shading::{Definitions, bind, dimensions, used_globals};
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
    needs: Needs,
}

pub(crate) fn emit(mut p: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    let layout = bind(&mut p, options, Types::is_resource)?;
    p.run("semantics", |module| complete_semantics(module, &layout));
    p.run("signatures", |module| globals_to_signature(module, Api::Direct3D));
    p.run("small integers", |module| widen_small_integers(module, 16))?;
    p.run("remove empty values", remove_empty_values);
    p.run("storage types", |module| storage::lower(module, &BareMatrices))?;
    p.run("atomics to loops", atomics_to_loops);
    p.run("arithmetic", |module| legalize_arithmetic(module, SYNTAX.dialect));
    p.run("scalarize", |module| scalarize(module, &lacks));
    p.run("simplify", simplify);
    p.run("exits to flags", exits_to_flags);

    let module = p.finish();
    let (mut w, mut hlsl) = (Writer::new(&module, &SYNTAX), Hlsl::default());
    module.entry_points.iter().for_each(|entry_point| w.claim_function_name(entry_point.function, &entry_point.name));
    let functions = module.reachable_functions();
    hlsl.payloads = types::ray_payloads(&module, &functions);
    used_globals(&module, &functions).into_iter().for_each(|global| hlsl.declare_global(&mut w, global));
    functions.into_iter().for_each(|function| hlsl.define_function(&mut w, function));
    hlsl.definitions.finish(Text::default(), w, hlsl.needs)
}

fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    let ty = function.ty(value);
    match function[value].op {
        Op::Bitcast(operand) => [ty, function.ty(operand)].iter().any(|&ty| types.scalar_of(ty) == Some(Scalar::F64)),
        _ => crate::shading::outreaches(types, function, value, SYNTAX.dialect),
    }
}

/// `row_major` counts only on a field, so a buffer of bare row-major matrices holds their rows instead.
struct BareMatrices;

impl Policy for BareMatrices {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        let Type::Buffer { element, .. } = types[handle] else { return None };
        let is_bare =
            matches!(types[dimensions(types, element).0], Type::Matrix { layout: MatrixLayout::RowMajor, .. });
        is_bare.then_some(Rules::Natural)
    }

    fn form(&self, types: &mut Types, ty: TypeId, _: Rules) -> Form {
        if matches!(types[ty], Type::Matrix { .. }) { Form::Vectors { by_column: false } } else { Form::Same }
    }
}
