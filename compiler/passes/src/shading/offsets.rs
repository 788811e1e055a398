//! Makes the texel offsets of samples literals, which is all that Vulkan and WebGPU take.

use slangpad_ir::primitive::{Kind, TextureOp};
use slangpad_ir::{
    Arena, BinaryOp, BlockId, Builder, Constant, Copier, Function, Global, GlobalId, GlobalKind, Literal, Loop, Module,
    Op, Rewrite, Type, TypeId, Types, Value, evaluate, rewrite,
};

use crate::{inline, simplify};

/// An offset has 16 values along an axis, and one loop may walk two axes.
const MOST_ROUNDS: usize = 256;
/// No function is unrolled beyond this many instructions.
const LARGEST_FUNCTION: usize = 200_000;

/// Inlines each function that is handed an offset, gives up the names of the constants that make one, and unrolls the
/// loops that count through offsets. An offset that still varies is the printer's to refuse.
pub fn fold_texel_offsets(module: &mut Module) {
    let varies = |types: &Types, function: &Function| has_varying_offset(types, function, function.body);
    if !module.reachable_functions().into_iter().any(|id| varies(&module.types, &module.functions[id])) {
        return;
    }
    inline(module, &varies);
    // Each round can turn a variable that was set from another into a constant, or unroll one level of a nest.
    for round in 0..8 {
        let mut is_done = true;
        for id in module.reachable_functions() {
            let (types, function) = (&mut module.types, &mut module.functions[id]);
            if varies(types, function) {
                is_done = false;
                if round >= 2 {
                    unroll(types, function);
                }
                expose_constants(types, &module.globals, function);
            }
        }
        if is_done {
            return;
        }
        simplify(module);
    }
}

/// `simplify` keeps a named constant and a table of constants as they are, for the reader's sake.
fn expose_constants(types: &mut Types, globals: &Arena<GlobalId, Global>, function: &mut Function) {
    rewrite(types, function, &mut |b, value| {
        match b.function[value].op {
            Op::Variable { initial: Some(initial) } if b.function.constant(initial).is_some() => {
                b.function[value].name = None
            }
            Op::Load(place) if let Some(entry) = table_entry(b.types, globals, b.function, place) => {
                return Rewrite::Replace(b.constant(entry, b.ty(value)));
            }
            _ => {}
        }
        Rewrite::Keep
    });
}

/// What a part of a constant global holds, if its indices are literals.
fn table_entry(
    types: &Types,
    globals: &Arena<GlobalId, Global>,
    function: &Function,
    place: Value,
) -> Option<Constant> {
    let (base, index) = match function[place].op {
        Op::Global(id) => return globals[id].initial.clone().filter(|_| globals[id].kind == GlobalKind::Constant),
        Op::Field { base, index } => (base, index),
        Op::Index { base, index } => (base, function.literal(index)?.bits.try_into().ok()?),
        _ => return None,
    };
    table_entry(types, globals, function, base)?.member(types, index, function.ty(place))
}

/// A gather may have any offset in Vulkan, but not in WebGPU.
fn has_varying_offset(types: &Types, function: &Function, block: BlockId) -> bool {
    let mut varies = false;
    function.walk(block, &mut |_, inst| {
        if let Op::Primitive { primitive, arguments } = &inst.op
            && let Kind::Texture(op @ (TextureOp::Sample { .. } | TextureOp::Gather { .. })) = primitive.kind()
            && let Type::Texture(texture) = types[function.ty(arguments[0])]
            && let Some(offset) = op.operands(texture.combined, arguments).and_then(|named| named.offset)
        {
            varies |= function.constant(offset).is_none();
        }
    });
    varies
}

/// Unrolls the outermost counted loops that hold a varying offset.
fn unroll(types: &mut Types, function: &mut Function) {
    let source = function.clone();
    let (mut chosen, mut inside) = (Vec::new(), source.insts.table(false));
    source.walk(source.body, &mut |label, inst| {
        if let Op::Loop(shape) = inst.op
            && !inside[label]
            && has_varying_offset(types, &source, shape.body)
            && let Some(counter) = Counter::of(&source, shape)
        {
            source.walk(shape.body, &mut |value, _| inside[value] = true);
            chosen.push((label, shape.body, counter));
        }
    });
    rewrite(types, function, &mut |b, value| match chosen.iter().find(|chosen| chosen.0 == value) {
        Some((label, body, counter)) if b.function.insts.len() < LARGEST_FUNCTION => {
            repeat(b, &source, *label, *body, counter);
            Rewrite::Remove
        }
        _ => Rewrite::Keep,
    });
}

/// One copy of `body` for each round. `break` and `continue` leave scopes that stand for the loop and for a round.
fn repeat(b: &mut Builder, source: &Function, label: Value, body: BlockId, counter: &Counter) {
    let mut inside = source.insts.table(false);
    source.walk(body, &mut |value, _| inside[value] = true);
    let mut copier = Copier::new(source, Vec::new());
    source.insts.ids().filter(|&value| !inside[value]).for_each(|value| copier.bind(value, value));
    b.labelled(|b, whole| {
        let (rounds, ()) = b.nested(|b| {
            for &count in &counter.values {
                b.labelled(|b, round| {
                    let first = b.function.insts.len();
                    let (block, ()) = b.nested(|b| {
                        let count = b.literal(count);
                        let own = b.variable("", b.ty(count), Some(count));
                        copier.bind(counter.variable, own);
                        copier.block(b, body);
                    });
                    for inst in b.function.insts.values_mut().skip(first) {
                        match inst.op {
                            Op::Break(target) if target == label => inst.op = Op::Break(whole),
                            Op::Continue(target) if target == label => inst.op = Op::Break(round),
                            _ => {}
                        }
                    }
                    Op::Scope(block)
                });
            }
        });
        Op::Scope(rounds)
    });
}

/// The counter of `for (int i = a; i < b; i += c)`, which nothing else writes and nothing outside the loop reads.
struct Counter {
    variable: Value,
    values: Vec<Literal>,
}

impl Counter {
    fn of(function: &Function, shape: Loop) -> Option<Self> {
        let Op::Binary(test, tested, limit) = function[shape.condition?].op else { return None };
        let Op::Load(variable) = function[tested].op else { return None };
        let Op::Variable { initial: Some(initial) } = function[variable].op else { return None };
        let &[before, next, store] = &function[shape.step][..] else { return None };
        let Op::Binary(step @ (BinaryOp::Add | BinaryOp::Subtract), stepped, stride) = function[next].op else {
            return None;
        };
        let mut reads = 0;
        function.walk(shape.body, &mut |_, inst| reads += u32::from(inst.op == Op::Load(variable)));
        let is_plain = shape.test_first
            && [TypeId::I32, TypeId::U32].contains(&function.ty(variable))
            && function[shape.test].len() == 2
            && stepped == before
            && function[before].op == Op::Load(variable)
            && function[store].op == Op::Store { place: variable, value: next }
            && function.use_counts()[variable] == reads + 3
            && is_fresh(function, variable, shape);
        let (limit, stride) = (function.literal(limit)?, function.literal(stride)?);
        let (mut count, mut values) = (function.literal(initial).filter(|_| is_plain)?, Vec::new());
        while evaluate::binary(test, count, limit).as_bool() {
            if values.len() == MOST_ROUNDS {
                return None;
            }
            values.push(count);
            count = evaluate::binary(step, count, stride);
        }
        Some(Self { variable, values })
    }
}

/// Whether a variable is declared in the block that holds the loop, so that each run of the loop starts it again.
fn is_fresh(function: &Function, variable: Value, shape: Loop) -> bool {
    let is_the_loop = |&value: &Value| function[value].op == Op::Loop(shape);
    function.blocks.values().any(|block| block.contains(&variable) && block.iter().any(is_the_loop))
}
