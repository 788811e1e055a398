//! Removes the values that hold nothing: empty structs, arrays of no elements, and aggregates of those.
//!
//! GLSL and WGSL cannot declare them, and C++ would give them a byte. An empty type remains only behind a pointer, in a
//! buffer, and where a pipeline stage or a primitive demands an operand.

use slangpad_ir::simplify::expand_choices;
use slangpad_ir::{
    Arena, Builder, Constant, Function, Module, Op, Rewrite, Stage, StructId, Type, TypeId, Types, Value, rewrite,
};

use super::retype::replace_parameters;

pub fn remove_empty_values(module: &mut Module) {
    let mut known = module.types.all().table(None);
    let all = module.types.all().ids();
    if all.filter(|&ty| is_empty(&module.types, ty, &mut known) && ty != TypeId::VOID).count() == 0 {
        return;
    }
    let mut empty = Empty { types: known, fields: module.types.structs.table(Vec::new()) };
    for (id, definition) in module.types.structs.iter() {
        let fields = (0..).zip(&definition.fields);
        empty.fields[id] = fields.filter(|(_, field)| empty.is(field.ty)).map(|(index, _)| index).collect();
    }
    let has_fixed_signature = |stage: Stage| stage.is_ray_tracing() || stage == Stage::Mesh;
    for id in module.reachable_functions() {
        let fixed = module.entry_points.iter().any(|entry| entry.function == id && has_fixed_signature(entry.stage));
        if empty.touches(&module.types, &module.functions[id]) {
            empty.function(&mut module.types, &mut module.functions[id], fixed);
        }
    }
    for global in module.globals.values_mut() {
        global.initial.iter_mut().for_each(|initial| empty.prune(&mut module.types, initial, global.ty));
    }
    for definition in module.types.structs.values_mut() {
        definition.fields.retain(|field| !empty.is(field.ty));
    }
}

fn is_empty(types: &Types, ty: TypeId, known: &mut Arena<TypeId, Option<bool>>) -> bool {
    let empty = known[ty].unwrap_or_else(|| match types[ty] {
        Type::Void => true,
        Type::Array { element, len } => len == Some(0) || is_empty(types, element, known),
        Type::Struct(id) => types[id].fields.iter().all(|field| is_empty(types, field.ty, known)),
        _ => false,
    });
    known[ty] = Some(empty);
    empty
}

struct Empty {
    types: Arena<TypeId, Option<bool>>,
    /// The indices of each struct's empty fields, in order.
    fields: Arena<StructId, Vec<u32>>,
}

impl Empty {
    fn is(&self, ty: TypeId) -> bool {
        ty.index() < self.types.len() && self.types[ty] == Some(true)
    }

    /// False if `function` has nothing to lose: one empty lambda must not cost a rewrite of the whole program.
    fn touches(&self, types: &Types, function: &Function) -> bool {
        let shrinks = |ty| {
            ty != TypeId::VOID && self.is(ty) || matches!(types[ty], Type::Struct(id) if !self.fields[id].is_empty())
        };
        let mut touches = shrinks(function.result) || function.parameters.iter().any(|parameter| self.is(parameter.ty));
        for inst in function.insts.values() {
            touches |= shrinks(inst.ty)
                || matches!(inst.op, Op::Constant(Constant::Composite(_))) && types.scalar_of(inst.ty).is_none();
            inst.op.for_each_operand(|operand| touches |= function.ty(operand) == TypeId::VOID);
        }
        touches
    }

    fn function(&self, types: &mut Types, function: &mut Function, fixed_signature: bool) {
        expand_choices(types, function, &|function, choice| self.is(function.ty(choice)));
        rewrite(types, function, &mut |b, value| self.instruction(b, value));
        if self.is(function.result) {
            function.result = TypeId::VOID;
        }
        let kept: Vec<_> = function.parameters.iter().map(|parameter| !self.is(parameter.ty)).collect();
        if kept.contains(&false) && !fixed_signature {
            let parameters = function.parameters.iter().filter(|parameter| !self.is(parameter.ty)).cloned().collect();
            replace_parameters(types, function, parameters, &mut |b, old| {
                b.parameter(kept[..old].iter().filter(|&&kept| kept).count() as u32)
            });
        }
    }

    fn instruction(&self, b: &mut Builder, value: Value) -> Rewrite {
        let ty = b.ty(value);
        let mut op = b.function[value].op.clone();
        match &mut op {
            Op::Store { value: stored, .. } if self.is(b.ty(*stored)) => return Rewrite::Remove,
            Op::Return(result) => *result = result.filter(|&result| !self.is(b.ty(result))),
            Op::Call { arguments, .. } => arguments.retain(|&argument| !self.is(b.ty(argument))),
            Op::Primitive { .. } | Op::Inline(_) | Op::AddressOf(_) => op.for_each_operand_mut(|operand| {
                if self.is(b.ty(*operand)) {
                    *operand = b.variable("nothing", b.ty(*operand), None);
                }
            }),
            Op::Load(_) | Op::Field { .. } | Op::Index { .. } | Op::Variable { .. } if self.is(ty) => {
                return Rewrite::Remove;
            }
            _ if self.is(ty) && ty != TypeId::VOID => return Rewrite::Remove,
            Op::Constant(constant) => self.prune(b.types, constant, ty),
            Op::Construct(parts) => parts.retain(|&part| !self.is(b.ty(part))),
            Op::Field { base, index } if let Type::Struct(id) = b.types[b.ty(*base)] => {
                *index -= self.fields[id].partition_point(|field| field < index) as u32;
            }
            // No index is in range, so any element will do.
            Op::Index { base, .. } if self.is(b.ty(*base)) => {
                let zero = b.zero(ty);
                let is_place = b.function.is_place(value);
                return Rewrite::Replace(if is_place { b.variable("nothing", ty, Some(zero)) } else { zero });
            }
            _ => return Rewrite::Keep,
        }
        b.function[value].op = op;
        if self.is(ty) {
            b.function[value].ty = TypeId::VOID;
        }
        Rewrite::Keep
    }

    fn prune(&self, types: &mut Types, constant: &mut Constant, ty: TypeId) {
        let Constant::Composite(members) = constant else { return };
        let mut indices = 0..;
        members.retain_mut(|member| {
            let ty = indices.next().and_then(|index| types.member(ty, index)).unwrap_or(TypeId::VOID);
            self.prune(types, member, ty);
            !self.is(ty)
        });
    }
}
