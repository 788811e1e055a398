//! Moves `static` variables into the entry points, for targets whose globals are not per thread.
//!
//! One that only entry points use becomes a local. The rest become the fields of one struct, which is passed to each
//! function that needs it.

use slangpad_ir::{
    Arena, Builder, Constant, Direction, Field, Function, FunctionId, GlobalId, GlobalKind, Module, Op, Parameter,
    Rewrite, Struct, Value, rewrite,
};
use slangpad_source::Diagnostic;

use crate::called_functions;

const CONTEXT: &str = "statics";

pub fn statics_to_locals(module: &mut Module) -> Result<(), Diagnostic> {
    if module.globals.values().all(|global| global.kind != GlobalKind::Static) {
        return Ok(());
    }
    let order = module.reachable_functions();
    let is_called = called_functions(module);

    let mut fields: Arena<GlobalId, Option<u32>> = module.globals.table(None);
    let (mut members, mut initial) = (Vec::new(), Vec::new());
    for &id in order.iter().filter(|&&id| is_called[id]) {
        for id in statics_of(module, &module.functions[id]) {
            let global = &module.globals[id];
            fields[id].get_or_insert_with(|| {
                members.push(Field { span: global.span, ..Field::new(&global.name, global.ty) });
                initial.push(global.initial.clone().unwrap_or_else(|| Constant::zero(&module.types, global.ty)));
                members.len() as u32 - 1
            });
        }
    }
    let context_type = module.types.add_struct(Struct::new("Statics", members));

    let mut needs_context: Arena<FunctionId, bool> = module.functions.table(false);
    for id in order {
        let statics = statics_of(module, &module.functions[id]);
        let function = &mut module.functions[id];
        needs_context[id] = statics.iter().any(|&global| fields[global].is_some())
            || function.callees().into_iter().any(|callee| needs_context[callee]);
        if needs_context[id] && is_called[id] && module.exports.contains(&id) {
            return Err(Diagnostic::unsupported(function.span, "a static variable in an export that is also called"));
        }
        if statics.is_empty() && !needs_context[id] {
            continue;
        }
        let body = function.body;
        let mut builder = Builder::new(&mut module.types, function);
        let mut places: Vec<(GlobalId, Value)> = Vec::new();
        let (prologue, context) = builder.nested(|builder| {
            let context = needs_context[id].then(|| {
                if is_called[id] {
                    builder.function.parameters.push(Parameter::new(CONTEXT, context_type, Direction::Ref));
                    return builder.parameter(builder.function.parameters.len() as u32 - 1);
                }
                let initial = builder.constant(Constant::Composite(initial.clone()), context_type);
                builder.variable(CONTEXT, context_type, Some(initial))
            });
            for &id in &statics {
                let global = &module.globals[id];
                let place = if let (Some(context), Some(index)) = (context, fields[id]) {
                    builder.field(context, index)
                } else {
                    let initial = global.initial.clone().unwrap_or_else(|| Constant::zero(builder.types, global.ty));
                    let initial = builder.constant(initial, global.ty);
                    builder.variable(&global.name, global.ty, Some(initial))
                };
                places.push((id, place));
            }
            context
        });
        rewrite(&mut module.types, function, &mut |builder, value| match &mut builder.function[value].op {
            Op::Global(global) => match places.binary_search_by_key(global, |&(id, _)| id) {
                Ok(index) => Rewrite::Replace(places[index].1),
                Err(_) => Rewrite::Keep,
            },
            Op::Call { function, arguments } if needs_context[*function] => {
                arguments.extend(context);
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        });
        let prologue = std::mem::take(&mut function[prologue]);
        function[body].splice(0..0, prologue);
    }
    Ok(())
}

/// The static variables that `function` itself uses, in order.
fn statics_of(module: &Module, function: &Function) -> Vec<GlobalId> {
    let mut statics = function.globals();
    statics.retain(|&id| module.globals[id].kind == GlobalKind::Static);
    statics
}
