//! Passes stage inputs and outputs that are globals through the signature of each entry point, as HLSL, WGSL and Metal need.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, WaveOp};
use slangpad_ir::{
    Arena, BinaryOp, Builder, Decorations, Direction, Field, Function, Global, GlobalId, GlobalKind, Module, Op,
    Parameter, Primitive, Rewrite, Scalar, Semantic, Stage, Struct, TypeId, Types, Value, rewrite,
};
use slangpad_layout::Api;

use super::marks;
use super::split::coerce;
use super::system_values::built_in;

/// Each input that an entry point uses becomes a parameter with the same decorations. Each output becomes an `out`
/// parameter, or for WebGPU a field of the result. A global stays, as a static, only if another function uses it.
pub fn globals_to_signature(module: &mut Module, api: Api) {
    wave_values_to_inputs(module, api);
    let mut statics = Vec::new();
    for index in 0..module.entry_points.len() {
        let entry_point = module.entry_points[index].clone();
        let (mut all, mut shared) = (Vec::new(), Vec::new());
        for id in module.reachable_from(vec![entry_point.function]) {
            let used = stage_globals(module, &module.functions[id]);
            shared.extend(used.iter().copied().filter(|_| id != entry_point.function));
            all.extend(used);
        }
        all.sort_by_cached_key(|id| id.index());
        all.dedup();
        let Module { types, functions, globals, .. } = module;
        let outputs: Vec<_> = all.iter().copied().filter(|&id| globals[id].kind == GlobalKind::Output).collect();
        if api == Api::WebGpu && entry_point.stage == Stage::Vertex {
            assume_position(types, globals, &outputs);
        }
        let function = &mut functions[entry_point.function];
        if !function.ends_in_exit(function.body) && function.result == TypeId::VOID {
            Builder::new(types, function).statement(Op::Return(None));
        }
        let returns_outputs = api != Api::Direct3D && !outputs.is_empty();
        if returns_outputs {
            let field = |&id: &GlobalId| {
                let Global { name, ty, decorations, span, .. } = globals[id].clone();
                Field { decorations, span, ..Field::new(name.strip_prefix("out_").unwrap_or(&name), ty) }
            };
            let name = format!("{}Output", entry_point.name);
            function.result = types.add_struct(Struct::new(name, outputs.iter().map(field).collect()));
        }

        let body = function.body;
        let rest = std::mem::take(&mut function[body]);
        let mut b = Builder::new(types, function);
        let (mut homes, mut copies) = (FxHashMap::default(), Vec::new());
        for &id in &all {
            let (global, is_input) = (&globals[id], globals[id].kind == GlobalKind::Input);
            let parameter = (is_input || !returns_outputs).then(|| take_parameter(&mut b, global));
            let home = match parameter {
                _ if shared.contains(&id) => b.global(id, global.ty),
                Some(parameter) if !is_input => parameter,
                _ => b.variable(&global.name, global.ty, None),
            };
            match parameter {
                Some(parameter) if is_input => b.store(home, parameter),
                Some(parameter) if parameter != home => copies.push((parameter, home)),
                _ => {}
            }
            homes.insert(id, home);
        }
        function[body].extend(rest);
        rewrite(types, function, &mut |b, value| {
            match b.function[value].op {
                Op::Global(id) if let Some(&home) = homes.get(&id) => return Rewrite::Replace(home),
                Op::Return(_) if returns_outputs => {
                    let fields = outputs.iter().map(|id| b.load(homes[id])).collect();
                    b.function[value].op = Op::Return(Some(b.construct(b.function.result, fields)));
                }
                Op::Return(_) => {
                    for &(parameter, home) in &copies {
                        let last = b.load(home);
                        b.store(parameter, last);
                    }
                }
                _ => {}
            }
            Rewrite::Keep
        });
        statics.extend(shared);
    }
    statics.into_iter().for_each(|id| module.globals[id].kind = GlobalKind::Static);
}

/// A WGSL vertex shader must give a position. If no output says that it is one, the first `float4` is.
fn assume_position(types: &mut Types, globals: &mut Arena<GlobalId, Global>, outputs: &[GlobalId]) {
    let float4 = types.vector(Scalar::F32, 4);
    if !outputs.iter().any(|&id| marks::text_of(&globals[id], marks::BUILT_IN) == Some("position"))
        && let Some(&first) = outputs.iter().find(|&&id| globals[id].ty == float4)
    {
        globals[first].decorations.attributes.push(marks::text(marks::BUILT_IN, &["position", ""]));
    }
}

/// A system value can be only one parameter, however many inputs ask for it.
fn take_parameter(b: &mut Builder, global: &Global) -> Value {
    let identity = |decorations: &Decorations| match decorations.attribute(marks::BUILT_IN) {
        Some(mark) => Some((mark.string(0)?.to_owned(), 0)),
        None => decorations.semantic.as_ref().map(|semantic| (semantic.name.to_ascii_lowercase(), semantic.index)),
    };
    let (own, parameters) = (identity(&global.decorations), &mut b.function.parameters);
    let direction = if global.kind == GlobalKind::Input { Direction::In } else { Direction::Out };
    let is_same = |other: &Parameter| other.direction == Direction::In && identity(&other.decorations) == own;
    let same = parameters.iter().position(is_same).filter(|_| own.is_some() && direction == Direction::In);
    let index = same.unwrap_or_else(|| {
        let parameter = Parameter::new(&global.name, global.ty, direction);
        parameters.push(Parameter { decorations: global.decorations.clone(), span: global.span, ..parameter });
        parameters.len() - 1
    });
    let parameter = b.parameter(index as u32);
    coerce(b, parameter, global.ty)
}

/// The inputs and outputs that a function uses.
pub(super) fn stage_globals(module: &Module, function: &Function) -> Vec<GlobalId> {
    let global = |value: Value| match function[value].op {
        Op::Global(id) if matches!(module.globals[id].kind, GlobalKind::Input | GlobalKind::Output) => Some(id),
        _ => None,
    };
    function.live_values().into_iter().filter_map(global).collect()
}

/// Both tell a thread its place in the wave through inputs. HLSL leaves it to work out which wave it is in.
fn wave_values_to_inputs(module: &mut Module, api: Api) {
    let mut inputs = FxHashMap::default();
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Wave(_)))) {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, .. } = b.function[value].op else { return Rewrite::Keep };
            let (name, semantic) = match (primitive.kind(), api) {
                (Kind::Wave(WaveOp::LaneIndex), Api::WebGpu | Api::Metal) => ("laneIndex", "SV_WaveLaneIndex"),
                (Kind::Wave(WaveOp::LaneCount), Api::WebGpu | Api::Metal) => ("laneCount", "SV_WaveLaneCount"),
                (Kind::Wave(WaveOp::WaveIndex), Api::WebGpu | Api::Metal) => ("waveIndex", "SV_WaveIndex"),
                (Kind::Wave(WaveOp::WaveIndex), _) => ("groupIndex", "SV_GroupIndex"),
                _ => return Rewrite::Keep,
            };
            let input = *inputs.entry(name).or_insert_with(|| {
                let (semantic, mut global) =
                    (Semantic::parse(semantic, b.span), Global::new(name, TypeId::U32, GlobalKind::Input));
                match built_in(api, Stage::Compute, true, false, &semantic).filter(|_| api != Api::Direct3D) {
                    Some(known) => {
                        global.decorations.attributes.push(marks::text(marks::BUILT_IN, &[known.name, known.extension]))
                    }
                    None => global.decorations.semantic = Some(semantic),
                }
                module.globals.push(global)
            });
            let input = b.global(input, TypeId::U32);
            let loaded = b.load(input);
            let lanes = Primitive::from_kind(Kind::Wave(WaveOp::LaneCount)).filter(|_| api == Api::Direct3D);
            let lanes = lanes.map(|lanes| b.primitive(lanes, Vec::new(), TypeId::U32));
            Rewrite::Replace(lanes.map_or(loaded, |lanes| b.binary(BinaryOp::Divide, loaded, lanes)))
        });
    }
}
