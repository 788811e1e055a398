//! Gives entry points the parameters and the result through which WGSL passes stage inputs and outputs.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, WaveOp};
use slangpad_ir::{
    Builder, Direction, Field, Function, Global, GlobalId, GlobalKind, Module, Op, Parameter, Rewrite, Semantic, Stage,
    Struct, TypeId, Value, rewrite,
};
use slangpad_layout::Api;

use super::marks;
use super::system_values::built_in;

/// Each input or output global that an entry point uses becomes a parameter or a field of its result, with the same
/// decorations. The global stays, as a static variable, only if another function uses it.
pub fn globals_to_signature(module: &mut Module) {
    wave_values_to_inputs(module);
    let mut used_elsewhere = Vec::new();
    for index in 0..module.entry_points.len() {
        let entry_point = module.entry_points[index].clone();
        let (mut all, mut shared) = (Vec::new(), Vec::new());
        for id in module.reachable_from(vec![entry_point.function]) {
            let used = stage_globals(module, &module.functions[id]);
            shared.extend(used.iter().copied().filter(|_| id != entry_point.function));
            all.extend(used);
        }
        all.sort_unstable();
        all.dedup();
        let (inputs, outputs): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&id| module.globals[id].kind == GlobalKind::Input);
        let Module { types, functions, globals, .. } = module;
        let function = &mut functions[entry_point.function];
        if !outputs.is_empty() {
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
        let mut homes = FxHashMap::default();
        for &id in inputs.iter().chain(&outputs) {
            let global = &globals[id];
            let initial = (global.kind == GlobalKind::Input).then(|| take_parameter(&mut b, global));
            if !shared.contains(&id) {
                homes.insert(id, b.variable(&global.name, global.ty, initial));
                continue;
            }
            let home = b.global(id, global.ty);
            initial.into_iter().for_each(|initial| b.store(home, initial));
            homes.insert(id, home);
        }
        function[body].extend(rest);
        rewrite(types, function, &mut |b, value| match b.function[value].op {
            Op::Global(id) => homes.get(&id).map_or(Rewrite::Keep, |&home| Rewrite::Replace(home)),
            Op::Return(None) if !outputs.is_empty() => {
                let fields = outputs.iter().map(|id| b.load(homes[id])).collect();
                let result = b.construct(b.function.result, fields);
                b.function[value].op = Op::Return(Some(result));
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        });
        used_elsewhere.extend(shared);
    }
    used_elsewhere.into_iter().for_each(|id| module.globals[id].kind = GlobalKind::Static);
}

/// A built-in value can be only one parameter, however many inputs ask for it.
fn take_parameter(b: &mut Builder, global: &Global) -> Value {
    let mark = global.decorations.attribute(marks::BUILT_IN);
    let parameters = &mut b.function.parameters;
    let same =
        parameters.iter().position(|other| mark.is_some() && other.decorations.attribute(marks::BUILT_IN) == mark);
    let index = same.unwrap_or_else(|| {
        let parameter = Parameter::new(&global.name, global.ty, Direction::In);
        parameters.push(Parameter { decorations: global.decorations.clone(), span: global.span, ..parameter });
        parameters.len() - 1
    });
    b.parameter(index as u32)
}

fn stage_globals(module: &Module, function: &Function) -> Vec<GlobalId> {
    let global = |value: Value| match function[value].op {
        Op::Global(id) if matches!(module.globals[id].kind, GlobalKind::Input | GlobalKind::Output) => Some(id),
        _ => None,
    };
    function.live_values().into_iter().filter_map(global).collect()
}

/// WGSL tells a thread its place in the wave through inputs, and not through functions.
fn wave_values_to_inputs(module: &mut Module) {
    let mut inputs = FxHashMap::default();
    for id in module.reachable_functions() {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, .. } = b.function[value].op else { return Rewrite::Keep };
            let (name, semantic) = match primitive.kind() {
                Kind::Wave(WaveOp::LaneIndex) => ("laneIndex", "SV_WaveLaneIndex"),
                Kind::Wave(WaveOp::LaneCount) => ("laneCount", "SV_WaveLaneCount"),
                Kind::Wave(WaveOp::WaveIndex) => ("waveIndex", "SV_WaveIndex"),
                _ => return Rewrite::Keep,
            };
            let input = *inputs.entry(name).or_insert_with(|| {
                let known = built_in(Api::WebGpu, Stage::Compute, true, false, &Semantic::parse(semantic, b.span));
                let mut global = Global::new(name, TypeId::U32, GlobalKind::Input);
                global
                    .decorations
                    .attributes
                    .extend(known.map(|known| marks::text(marks::BUILT_IN, &[known.name, known.extension])));
                module.globals.push(global)
            });
            let input = b.global(input, TypeId::U32);
            Rewrite::Replace(b.load(input))
        });
    }
}
