//! Moves what one stage hands to another into the globals where GLSL expects it.

use slangpad_ir::primitive::{Kind, RayOp, StageOp};
use slangpad_ir::{Global, GlobalKind, Module, Op, PAYLOAD_QUALIFIERS, Rewrite, rewrite};
use slangpad_source::Diagnostic;

use super::marks;

/// Whether GLSL source declares this global to pass data between stages, and with which qualifier.
fn declared_payload(global: &Global) -> Option<&'static str> {
    PAYLOAD_QUALIFIERS
        .into_iter()
        .find(|qualifier| global.kind == GlobalKind::Static && global.decorations.has(qualifier))
}

/// Returns the first location that none of them has.
fn mark_declared_payloads(module: &mut Module) -> u32 {
    let mut first_free = 0;
    for global in module.globals.values_mut() {
        let Some(qualifier) = declared_payload(global) else { continue };
        global.decorations.attributes.push(marks::text(marks::QUALIFIER, &[qualifier]));
        if let Some(location) = marks::number_of(global, "vk_location").and_then(|it| u16::try_from(it).ok()) {
            global.decorations.attributes.push(marks::number(marks::LOCATION, location.into()));
            first_free = first_free.max(u32::from(location) + 1);
        }
        global.initial = None;
    }
    first_free
}

/// The last operand of each such primitive is replaced by the location of its global, or dropped if it needs none.
pub fn declare_payloads(module: &mut Module) -> Result<(), Diagnostic> {
    let first_free = mark_declared_payloads(module);
    let (mut declared, mut error) = (Vec::new(), None);
    for id in module.reachable_with(&|op| matches!(op.kind(), Some(Kind::Ray(_) | Kind::Stage(_)))) {
        let globals = &mut module.globals;
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            let (name, qualifier, returns) = match primitive.kind() {
                Kind::Ray(RayOp::Trace | RayOp::TraceMotion | RayOp::HitObjectPayload) => {
                    ("rayPayload", "rayPayloadEXT", true)
                }
                Kind::Ray(RayOp::HitObjectAttributes) => ("hitObjectAttributes", "hitObjectAttributeNV", true),
                Kind::Ray(RayOp::Call) => ("callableData", "callableDataEXT", true),
                Kind::Ray(RayOp::ReportHit) => ("hitAttributes", "hitAttributeEXT", false),
                Kind::Stage(StageOp::DispatchMesh) => ("meshPayload", "taskPayloadSharedEXT", false),
                _ => return Rewrite::Keep,
            };
            let mut arguments = arguments.clone();
            let Some(data) = arguments.pop() else { return Rewrite::Keep };
            let mark = marks::text(marks::QUALIFIER, &[qualifier]);
            // GLSL's own functions name the global by its location already.
            if returns && primitive.name().ends_with("_at_location") {
                let location = b.function.literal(data).map(|location| location.as_i64());
                let is_named = |global: &Global| {
                    declared_payload(global) == Some(qualifier) && marks::number_of(global, marks::LOCATION) == location
                };
                match globals.iter().find(|(_, global)| is_named(global)) {
                    // The copy has the global declared, even if nothing else uses it.
                    Some((id, global)) => {
                        let home = b.global(id, global.ty);
                        let same = b.load(home);
                        b.store(home, same);
                    }
                    None => {
                        _ = error.get_or_insert(Diagnostic::unsupported(
                            b.span,
                            format_args!("a location that no `{qualifier}` in use has"),
                        ))
                    }
                }
                return Rewrite::Keep;
            }
            let mut source = data;
            while let Op::Variable { initial: Some(copied) } | Op::Load(copied) = b.function[source].op {
                source = copied;
            }
            if let Op::Global(shared) = b.function[source].op
                && primitive.kind() == Kind::Stage(StageOp::DispatchMesh)
                && globals[shared].kind == GlobalKind::GroupShared
            {
                globals[shared].decorations.attributes.push(mark);
                return Rewrite::Replace(b.primitive(primitive, arguments, b.ty(value)));
            }
            let ty = b.ty(data);
            let location = declared.iter().position(|&(key, _)| key == (qualifier, ty)).unwrap_or_else(|| {
                let mut global = Global { span: b.span, ..Global::new(name, ty, GlobalKind::Static) };
                global.decorations.attributes.push(mark);
                global
                    .decorations
                    .attributes
                    .extend(returns.then(|| marks::number(marks::LOCATION, first_free + declared.len() as u32)));
                declared.push(((qualifier, ty), globals.push(global)));
                declared.len() - 1
            });
            let (home, sent) = (b.global(declared[location].1, ty), b.read(data));
            b.store(home, sent);
            arguments.extend(returns.then(|| b.i32((first_free + location as u32) as i32)));
            let result = b.primitive(primitive, arguments, b.ty(value));
            if returns && b.function.is_place(data) {
                let received = b.load(home);
                b.store(data, received);
            }
            Rewrite::Replace(result)
        });
    }
    error.map_or(Ok(()), Err)
}
