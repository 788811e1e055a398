//! Declares each `__DynamicResource` parameter again, at the same binding, for every type that it is used as.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, StageOp};
use slangpad_ir::{Builder, Global, GlobalId, Module, Op, Rewrite, Type, TypeId, Types, Value, rewrite};
use slangpad_source::Diagnostic;

use crate::{inline, simplify};

fn is_dynamic(types: &Types, ty: TypeId) -> bool {
    matches!(&types[ty], Type::Opaque(opaque) if opaque.name == "__DynamicResource")
}

/// `ty` with `element` in place of what its arrays hold.
fn holding(types: &mut Types, ty: TypeId, element: TypeId) -> TypeId {
    let Type::Array { element: inner, len } = types[ty] else { return element };
    let element = holding(types, inner, element);
    types.intern(Type::Array { element, len })
}

/// The same element of another global.
fn within(b: &mut Builder, place: Value, global: GlobalId, ty: TypeId) -> Value {
    let Op::Index { base, index } = b.function[place].op else { return b.global(global, ty) };
    let base = within(b, base, global, ty);
    b.index(base, index)
}

/// The parameters must have their bindings already.
pub fn alias_dynamic_resources(module: &mut Module) -> Result<(), Diagnostic> {
    if !module.types.all().iter().any(|(ty, _)| is_dynamic(&module.types, ty)) {
        return Ok(());
    }
    inline(module, &|types, function| function.parameters.iter().any(|it| is_dynamic(types, it.ty)));
    simplify(module);
    let (mut aliases, mut unknown) = (FxHashMap::default(), None);
    for id in module.reachable_functions() {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, ref arguments } = b.function[value].op else { return Rewrite::Keep };
            if primitive.kind() != Kind::Stage(StageOp::ResourceAs) {
                return Rewrite::Keep;
            }
            let place = if let Op::Load(place) = b.function[arguments[0]].op { place } else { arguments[0] };
            let Op::Global(original) = b.function[b.function.root(place)].op else {
                unknown = unknown.or(Some(b.span));
                return Rewrite::Keep;
            };
            let wanted = b.ty(value);
            let ty = holding(b.types, module.globals[original].ty, wanted);
            let alias = *aliases.entry((original, ty)).or_insert_with(|| {
                let alias = Global { ty, ..module.globals[original].clone() };
                module.globals.push(alias)
            });
            let place = within(b, place, alias, ty);
            Rewrite::Replace(b.load(place))
        });
    }
    simplify(module);
    unknown
        .map_or(Ok(()), |span| Err(Diagnostic::unsupported(span, "a `__DynamicResource` that is chosen at run time")))
}
