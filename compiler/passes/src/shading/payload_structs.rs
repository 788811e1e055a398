//! Direct3D passes only structs between ray-tracing stages, so any other payload or attribute is wrapped in one.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, RayOp};
use slangpad_ir::{Direction, Field, Module, Op, Rewrite, Struct, TypeId, Types, rewrite};

use super::retype::replace_parameters;

/// Run it after `bind_parameters`. A payload also becomes `inout`, even where the stage only writes it.
pub fn wrap_payloads(module: &mut Module) {
    let entry_points = module.entry_points.iter().filter(|entry_point| entry_point.stage.is_ray_tracing());
    let entry_points: Vec<_> = entry_points.map(|entry_point| entry_point.function).collect();
    let mut wrappers = FxHashMap::default();
    let mut wrapper = |types: &mut Types, ty: TypeId| {
        types.as_struct(ty).is_none().then(|| {
            let new = || types.add_struct(Struct::new("Payload", vec![Field::new("value", ty)]));
            *wrappers.entry(ty).or_insert_with(new)
        })
    };
    for id in module.reachable_from(entry_points.clone()) {
        let (types, function) = (&mut module.types, &mut module.functions[id]);
        if entry_points.contains(&id) {
            let (mut parameters, mut is_wrapped) = (function.parameters.clone(), Vec::new());
            for parameter in &mut parameters {
                let wrapper = wrapper(types, parameter.ty);
                is_wrapped.push(wrapper.is_some());
                parameter.ty = wrapper.unwrap_or(parameter.ty);
                if parameter.direction == Direction::Out {
                    parameter.direction = Direction::InOut;
                }
            }
            replace_parameters(types, function, parameters, &mut |b, index| {
                let whole = b.parameter(index as u32);
                if is_wrapped[index] { b.field(whole, 0) } else { whole }
            });
        }
        rewrite(types, function, &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            let Kind::Ray(RayOp::Trace | RayOp::Call | RayOp::ReportHit) = primitive.kind() else {
                return Rewrite::Keep;
            };
            let mut arguments = arguments.clone();
            let Some(data) = arguments.pop() else { return Rewrite::Keep };
            let Some(ty) = wrapper(b.types, b.function.ty(data)) else { return Rewrite::Keep };
            let sent = b.read(data);
            let sent = b.construct(ty, vec![sent]);
            let local = b.function.is_place(data).then(|| b.variable("wrapped", ty, Some(sent)));
            arguments.push(local.unwrap_or(sent));
            let result = b.primitive(primitive, arguments, b.ty(value));
            if let Some(local) = local {
                let received = b.field(local, 0);
                let received = b.load(received);
                b.store(data, received);
            }
            Rewrite::Replace(result)
        });
    }
}
