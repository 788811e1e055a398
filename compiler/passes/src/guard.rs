//! Makes CUDA code safe to run beside other users' memory: every index is checked, and nothing is read before it is
//! written. The checks are macros that the launcher defines.

use slangpad_ir::primitive::{BufferOp, Kind};
use slangpad_ir::{
    BufferKind, Builder, Function, FunctionId, GlobalId, GlobalKind, InlineText, Module, Op, Primitive, Rewrite,
    Texture, TextureShape, Type, TypeId, Types, Value, rewrite,
};

/// NVIDIA's assembler silently wraps sizes at 4 GiB, and an index that passes its check would then lie outside the
/// variable. These bounds, in scalars and handles, keep far from that, even after inlining.
const LARGEST_DATA: u64 = 1 << 20;
const LARGEST_LOCAL: u64 = 1 << 13;

pub fn guard(module: &mut Module) {
    for id in module.reachable_functions() {
        let function = &mut module.functions[id];
        rewrite(&mut module.types, function, &mut |builder, value| {
            guard_instruction(builder, value);
            Rewrite::Keep
        });
        if function.result != TypeId::VOID && !function.ends_in_exit(function.body) {
            let mut builder = Builder::new(&mut module.types, function);
            let zero = builder.zero(builder.function.result);
            builder.statement(Op::Return(Some(zero)));
        }
    }

    for entry_point in &module.entry_points {
        let shared = shared_variables(module, entry_point.function);
        let function = &mut module.functions[entry_point.function];
        let (prologue, ()) = Builder::new(&mut module.types, function).nested(|builder| {
            for global in shared {
                let place = builder.global(global, module.globals[global].ty);
                call(builder, "SLANGPAD_CLEAR_SHARED($0)", vec![place]);
            }
        });
        let (prologue, body) = (std::mem::take(&mut function[prologue]), function.body);
        function[body].splice(..0, prologue);
    }
}

fn shared_variables(module: &Module, entry_point: FunctionId) -> Vec<GlobalId> {
    let mut is_used = module.globals.table(false);
    for function in module.reachable_from(vec![entry_point]).into_iter().map(|id| &module.functions[id]) {
        for value in function.live_values() {
            if let Op::Global(global) = function[value].op {
                is_used[global] = true;
            }
        }
    }
    module.globals.ids().filter(|&id| is_used[id] && module.globals[id].kind == GlobalKind::GroupShared).collect()
}

/// Whether [`guard`] is enough for `module`. It is not where the program can make an address or a handle of its own.
pub fn can_contain(module: &Module) -> bool {
    let globals = module.globals.values().map(|global| leaves(&module.types, global.ty)).fold(0, u64::saturating_add);
    globals <= LARGEST_DATA
        && !has_raw_text(module)
        && !any_value(module, &|function, value| escapes(&module.types, function, value))
}

/// Whether `module` holds target text that the user wrote.
pub fn has_raw_text(module: &Module) -> bool {
    !module.preludes.is_empty() || any_value(module, &|function, value| matches!(function[value].op, Op::Inline(_)))
}

fn any_value(module: &Module, test: &dyn Fn(&Function, Value) -> bool) -> bool {
    let mut functions = module.reachable_functions().into_iter().map(|id| &module.functions[id]);
    functions.any(|function| function.live_values().into_iter().any(|value| test(function, value)))
}

fn escapes(types: &Types, function: &Function, value: Value) -> bool {
    let ty = function.ty(value);
    let is_unchecked = match types[ty] {
        Type::Pointer { .. }
        | Type::Opaque(_)
        | Type::Array { len: None, .. }
        | Type::Buffer { kind: BufferKind::Storage, .. }
        | Type::Texture(Texture { shape: TextureShape::Buffer, .. }) => true,
        // The program chooses a buffer's bytes, and so any handle among them.
        Type::Buffer { element, .. } => types.contains_resource(element),
        _ => false,
    };
    let is_local = matches!(function[value].op, Op::Variable { .. });
    is_unchecked
        || leaves(types, ty) > if is_local { LARGEST_LOCAL } else { LARGEST_DATA }
        || match function[value].op {
            // A null buffer has no elements, but a null block is an address that any offset can be added to.
            Op::Constant(_) | Op::Variable { initial: None } => types
                .contains(ty, &|part| matches!(types[part], Type::ConstantBuffer { .. } | Type::ParameterBlock { .. })),
            Op::Convert(_) | Op::Bitcast(_) => types.contains_resource(ty),
            Op::Primitive { primitive, .. } => primitive.kind() != Kind::NonUniform && types.contains_resource(ty),
            _ => false,
        }
}

/// How many scalars and handles a `ty` holds.
fn leaves(types: &Types, ty: TypeId) -> u64 {
    match types[ty] {
        Type::Array { element, len } => leaves(types, element).saturating_mul(len.unwrap_or(1).into()),
        Type::Struct(_) => types.fields(ty).iter().map(|field| leaves(types, field.ty)).fold(1, u64::saturating_add),
        Type::Matrix { rows, columns, .. } => u64::from(rows) * u64::from(columns),
        _ => types.member_count(ty).unwrap_or(1).into(),
    }
}

fn guard_instruction(builder: &mut Builder, value: Value) {
    match builder.function[value].op {
        Op::Variable { initial: None } => {
            let zero = builder.zero(builder.ty(value));
            builder.function[value].op = Op::Variable { initial: Some(zero) };
        }
        Op::Element { buffer, index } if matches!(builder.types[builder.ty(buffer)], Type::Buffer { .. }) => {
            let count = length(builder, buffer);
            call(builder, "SLANGPAD_CHECK_INDEX($0, $1)", [index].into_iter().chain(count).collect());
        }
        Op::Index { base, index } => {
            if let Some(count) = builder.types.member_count(builder.ty(base))
                && builder.function.literal(index).is_none_or(|known| known.bits >= count.into())
            {
                let count = builder.u32(count);
                call(builder, "SLANGPAD_CHECK_INDEX($0, $1)", vec![index, count]);
            }
        }
        Op::Primitive { primitive, ref arguments } => {
            let (buffer, offset, accessed) = match (primitive.kind(), &arguments[..]) {
                (Kind::Buffer(BufferOp::LoadBytes), &[buffer, offset]) => (buffer, offset, value),
                (Kind::Buffer(BufferOp::StoreBytes | BufferOp::AtomicBytes(_)), &[buffer, offset, operand, ..]) => {
                    (buffer, offset, operand)
                }
                _ => return,
            };
            let (count, zero) = (length(builder, buffer), builder.zero(builder.ty(accessed)));
            call(
                builder,
                "SLANGPAD_CHECK_BYTES($0, $2, sizeof($T1))",
                [offset, zero].into_iter().chain(count).collect(),
            );
        }
        _ => {}
    }
}

fn length(builder: &mut Builder, buffer: Value) -> Option<Value> {
    let primitive = Primitive::from_kind(Kind::Buffer(BufferOp::Length))?;
    Some(builder.primitive(primitive, vec![buffer], TypeId::U32))
}

fn call(builder: &mut Builder, text: &str, arguments: Vec<Value>) {
    builder.statement(Op::Inline(Box::new(InlineText { text: text.into(), arguments, types: Vec::new() })));
}
