//! Hands GLSL's interpolation functions the input variable itself, where the program has a copy of it.

use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{Arena, Attribute, Builder, Global, GlobalId, GlobalKind, Module, Op, Rewrite, Value, rewrite};
use slangpad_source::Diagnostic;

/// Run it after `declare_stage_io`. An input that is read at a vertex is marked `pervertex`.
pub fn name_interpolants(module: &mut Module) -> Result<(), Diagnostic> {
    let mut error = None;
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Stage(_)))) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            let Kind::Stage(op @ (StageOp::Interpolate | StageOp::AttributeAtVertex)) = primitive.kind() else {
                return Rewrite::Keep;
            };
            let mut arguments = arguments.clone();
            let source = origin(b, arguments[0]);
            let Some((place, global)) = input(b, &module.globals, source) else {
                error.get_or_insert(Diagnostic::unsupported(b.span, "interpolating anything but a fragment input"));
                return Rewrite::Keep;
            };
            if op == StageOp::AttributeAtVertex {
                module.globals[global].decorations.attributes.push(Attribute::new("pervertex", Vec::new()));
            }
            arguments[0] = place;
            b.function[value].op = Op::Primitive { primitive, arguments };
            Rewrite::Keep
        });
    }
    error.map_or(Ok(()), Err)
}

/// The value that `value`, or the variable that it is in, was first given.
fn origin(b: &mut Builder, value: Value) -> Value {
    match b.function[value].op {
        Op::Variable { initial: Some(source) } | Op::Load(source) => origin(b, source),
        Op::Field { base, index } => {
            let base = origin(b, base);
            match &b.function[base].op {
                Op::Construct(fields) => origin(b, fields[index as usize]),
                _ => value,
            }
        }
        Op::Index { base, index } => {
            let base = origin(b, base);
            b.index(base, index)
        }
        _ => value,
    }
}

fn input(b: &Builder, globals: &Arena<GlobalId, Global>, place: Value) -> Option<(Value, GlobalId)> {
    match b.function[b.function.root(place)].op {
        Op::Global(global) if globals[global].kind == GlobalKind::Input => Some((place, global)),
        _ => None,
    }
}
