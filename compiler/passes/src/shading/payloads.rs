//! Moves what one stage hands to another into the globals where GLSL expects it.

use slangpad_ir::primitive::{Kind, RayOp, StageOp};
use slangpad_ir::{Global, GlobalKind, Module, Op, Rewrite, rewrite};

use super::marks;

/// The last operand of each such primitive is replaced by the location of its global, or dropped if it needs none.
pub fn declare_payloads(module: &mut Module) {
    let mut declared = Vec::new();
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
                    .extend(returns.then(|| marks::number(marks::LOCATION, declared.len() as u32)));
                declared.push(((qualifier, ty), globals.push(global)));
                declared.len() - 1
            });
            let (home, sent) = (b.global(declared[location].1, ty), b.read(data));
            b.store(home, sent);
            arguments.extend(returns.then(|| b.i32(location as i32)));
            let result = b.primitive(primitive, arguments, b.ty(value));
            if returns && b.function.is_place(data) {
                let received = b.load(home);
                b.store(data, received);
            }
            Rewrite::Replace(result)
        });
    }
}
