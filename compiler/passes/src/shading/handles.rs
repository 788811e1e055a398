//! Resolves resources that a program keeps in locals, fields and results, for targets that can only name them.
//!
//! Such a resource becomes a number that says which global it is and which element, and each use branches on the number
//! to a copy that names the global. Where only one global of a type is ever kept, the number is nothing at all.

use rustc_hash::FxHashMap;
use slangpad_ir::primitive::{Kind, TextureOp};
use slangpad_ir::simplify::{expand_choices, promote_variables, remove_dead_code};
use slangpad_ir::{
    Arena, BinaryOp, Builder, Direction, Function, Global, GlobalId, GlobalKind, Module, Op, Primitive, Rewrite,
    Struct, Type, TypeId, Types, Value, rewrite,
};
use slangpad_source::{Diagnostic, Span};

use super::retype::TypeMap;
use super::specialize::Passable;
use crate::for_each_function;

/// Run it after `bind_parameters`, and remove empty values afterwards.
pub fn resolve_resources(module: &mut Module, passable: Passable) -> Result<(), Diagnostic> {
    // A number is made just before the instruction that takes it, which is too early for the value of an arm.
    for_each_function(module, &mut |types, function| {
        let keeps = function
            .insts
            .values()
            .map(|inst| matches!(inst.op, Op::Choose { .. }) && types.contains_resource(inst.ty));
        let keeps: Vec<_> = keeps.collect();
        if keeps.contains(&true) {
            expand_choices(types, function, &|_, choice| keeps[choice.index()]);
        }
    });
    let functions = module.reachable_functions();
    let seen = module.types.all().table(false);
    let mut survey =
        Survey { module, passable, seen, kept: FxHashMap::default(), makers: FxHashMap::default(), non_uniform: None };
    functions.iter().for_each(|&id| survey.find_kept_types(&module.functions[id]));
    if survey.kept.is_empty() {
        return Ok(());
    }
    functions.iter().for_each(|&id| survey.find_kept_globals(&module.functions[id]));
    let Survey { kept, makers, non_uniform, .. } = survey;
    if let Some(maker) = makers.iter().find_map(|(ty, maker)| (!kept[ty].is_empty()).then_some(maker)) {
        return Err(Diagnostic::unsupported(maker.span, "keeping both bound resources and ones made from addresses"));
    }

    let nothing = module.types.add_struct(Struct::new("Nothing", Vec::new()));
    let is_lone = |id: &[GlobalId]| matches!(*id, [only] if module.types.is_resource(module.globals[only].ty));
    let mut numbers: FxHashMap<_, _> =
        kept.iter().map(|(&ty, globals)| (ty, if is_lone(globals) { nothing } else { TypeId::U32 })).collect();
    numbers.extend(makers.iter().map(|(&ty, maker)| (ty, maker.address)));
    let mut replace = |_: &mut Types, ty| numbers.get(&ty).copied();
    let mut map = TypeMap::new(&mut replace);
    map.declarations(module, &|global| global.kind != GlobalKind::Parameter);

    let mut error = None;
    for id in functions {
        let (function, globals) = (&mut module.functions[id], &module.globals);
        let named: Vec<_> = function.insts.ids().map(|value| source(function, globals, value).is_some()).collect();
        let before = function.insts.values().map(|inst| inst.ty).collect();
        map.function(&mut module.types, function, &|value| !named[value.index()]);
        let mut resolver =
            Resolver { globals, kept: &kept, makers: &makers, map: &mut map, before, non_uniform, error: &mut error };
        rewrite(&mut module.types, function, &mut |b, value| resolver.instruction(b, value));
        promote_variables(function);
        remove_dead_code(function);
    }
    error.map_or(Ok(()), Err)
}

fn is_bound(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        Type::Opaque(opaque) => opaque.name == "RaytracingAccelerationStructure",
        _ => types.is_resource(ty),
    }
}

fn innermost(types: &Types, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = types[ty] {
        ty = element;
    }
    ty
}

/// The global parameter that `value` names, or names a part of.
fn source(function: &Function, globals: &Arena<GlobalId, Global>, value: Value) -> Option<GlobalId> {
    let place = if let Op::Load(place) = function[value].op { place } else { value };
    match function[function.root(place)].op {
        Op::Global(global) if globals[global].kind == GlobalKind::Parameter => Some(global),
        _ => None,
    }
}

/// Whether the instruction works on the resources among its operands, and does not merely move them.
fn consumes(op: &Op) -> bool {
    matches!(op, Op::Primitive { .. } | Op::Inline(_) | Op::Element { .. } | Op::Deref(_))
}

/// The operand on the way from a place to the resource that holds it.
fn holder(function: &Function, value: Value) -> Option<Value> {
    match function[value].op {
        Op::Field { base, .. } | Op::Index { base, .. } => holder(function, base).map(|_| base),
        Op::Element { buffer: handle, .. } | Op::Deref(handle) => Some(handle),
        Op::Primitive { primitive, ref arguments } if primitive.kind() == Kind::Texture(TextureOp::Texel) => {
            arguments.first().copied()
        }
        _ => None,
    }
}

/// A primitive that makes a resource from an address, which then serves as the number.
struct Maker {
    primitive: Primitive,
    address: TypeId,
    span: Span,
}

struct Survey<'a> {
    makers: FxHashMap<TypeId, Maker>,
    module: &'a Module,
    passable: Passable,
    seen: Arena<TypeId, bool>,
    /// The types of the resources that are kept, and the globals that each might be.
    kept: FxHashMap<TypeId, Vec<GlobalId>>,
    non_uniform: Option<Primitive>,
}

impl Survey<'_> {
    fn find_kept_types(&mut self, function: &Function) {
        let types = &self.module.types;
        for parameter in &function.parameters {
            if parameter.direction != Direction::In || !(self.passable)(types, parameter.ty) {
                self.keep(parameter.ty);
            }
        }
        self.keep(function.result);
        for value in function.live_values() {
            match function[value].op {
                Op::Parameter(_) => {}
                Op::Primitive { primitive, .. } if primitive.kind() == Kind::NonUniform => {
                    self.non_uniform = Some(primitive)
                }
                Op::Primitive { primitive, ref arguments }
                    if is_bound(types, function.ty(value))
                        && let [address] = arguments[..] =>
                {
                    let maker = Maker { primitive, address: function.ty(address), span: function[value].span };
                    self.makers.insert(function.ty(value), maker);
                    self.keep(function.ty(value));
                }
                _ if source(function, &self.module.globals, value).is_some() => {}
                _ => self.keep(function.ty(value)),
            }
        }
    }

    fn keep(&mut self, ty: TypeId) {
        let types = &self.module.types;
        let ty = innermost(types, ty);
        if std::mem::replace(&mut self.seen[ty], true) {
            return;
        }
        if is_bound(types, ty) {
            self.kept.entry(ty).or_default();
        }
        types.fields(ty).iter().for_each(|field| self.keep(field.ty));
    }

    fn find_kept_globals(&mut self, function: &Function) {
        function.walk(function.body, &mut |_, inst| {
            inst.op.for_each_operand(|operand| {
                if let Some(global) = source(function, &self.module.globals, operand)
                    && matches!(function[operand].op, Op::Load(_))
                    && !consumes(&inst.op)
                    && let Some(globals) = self.kept.get_mut(&innermost(&self.module.types, function.ty(operand)))
                    && !globals.contains(&global)
                {
                    globals.push(global);
                }
            });
        });
    }
}

struct Resolver<'a, 'm> {
    globals: &'a Arena<GlobalId, Global>,
    kept: &'a FxHashMap<TypeId, Vec<GlobalId>>,
    makers: &'a FxHashMap<TypeId, Maker>,
    map: &'a mut TypeMap<'m>,
    /// The type that each instruction had.
    before: Vec<TypeId>,
    non_uniform: Option<Primitive>,
    error: &'a mut Option<Diagnostic>,
}

impl Resolver<'_, '_> {
    fn instruction(&mut self, b: &mut Builder, value: Value) -> Rewrite {
        if holder(b.function, value).is_some() {
            return Rewrite::Keep;
        }
        let mut op = b.function[value].op.clone();
        if let Op::Primitive { arguments, .. } = &op
            && self.makers.contains_key(&self.before[value.index()])
        {
            b.function[value].op = Op::Convert(arguments[0]);
            return Rewrite::Keep;
        }
        if !consumes(&op) {
            op.for_each_operand_mut(|operand| {
                if let Op::Load(place) = b.function[*operand].op
                    && let Some(global) = source(b.function, self.globals, place)
                    && self.kept.contains_key(&innermost(b.types, b.ty(place)))
                {
                    *operand = self.number(b, global, place);
                }
            });
            b.function[value].op = op.clone();
        }
        if self.first_number(b, &op).is_none() {
            return Rewrite::Keep;
        }
        let ty = b.ty(value);
        let name = b.function[value].name.clone().unwrap_or_default();
        let result = (ty != TypeId::VOID).then(|| b.variable(&name, ty, None));
        self.dispatch(b, op, ty, result);
        result.map_or(Rewrite::Remove, |result| Rewrite::Replace(b.load(result)))
    }

    /// The number for the resource at `place`, or the numbers for an array of them.
    fn number(&mut self, b: &mut Builder, global: GlobalId, mut place: Value) -> Value {
        let (resource, ty) = (innermost(b.types, b.ty(place)), self.map.ty(b.types, b.function.ty(place)));
        if resource != b.ty(place) {
            if b.types.member_count(b.ty(place)).is_none() {
                self.error.get_or_insert(Diagnostic::unsupported(b.span, "a copy of an array that has no size"));
            }
            let numbers = b.members(place).into_iter().map(|element| self.number(b, global, element)).collect();
            return b.construct(ty, numbers);
        }
        if ty != TypeId::U32 {
            return b.zero(ty);
        }
        let globals = &self.kept[&resource];
        let (mut number, mut weight) = (globals.iter().position(|&other| other == global).unwrap_or(0), globals.len());
        let mut terms = Vec::new();
        while let Op::Index { base, index } = b.function[place].op {
            match b.function.literal(index) {
                Some(known) => number += weight * known.bits as usize,
                None => {
                    let index = b.convert(index, ty);
                    terms.push(by_constant(b, BinaryOp::Multiply, index, weight as u32));
                }
            }
            (place, weight) = (base, weight * b.types.member_count(b.ty(base)).unwrap_or(1) as usize);
        }
        terms.extend((number > 0 || terms.is_empty()).then(|| b.u32(number as u32)));
        terms[1..].iter().fold(terms[0], |sum, &term| b.binary(BinaryOp::Add, sum, term))
    }

    /// The first number that `op` uses as a resource, directly or through a place, and that resource's type.
    fn first_number(&self, b: &Builder, op: &Op) -> Option<(Value, TypeId)> {
        let mut found = None;
        op.for_each_operand(|operand| {
            let mut handle = operand;
            while let Some(next) = holder(b.function, handle) {
                handle = next;
            }
            let was = self.before.get(handle.index()).copied().filter(|&was| was != b.ty(handle));
            if handle != operand || consumes(op) {
                found = found.or(was.filter(|was| self.kept.contains_key(was)).map(|was| (handle, was)));
            }
        });
        found
    }

    fn dispatch(&self, b: &mut Builder, op: Op, ty: TypeId, result: Option<Value>) {
        match self.first_number(b, &op) {
            Some((number, resource)) => {
                let build = |b: &mut Builder, named| {
                    let mut op = op.clone();
                    op.for_each_operand_mut(|operand| *operand = substitute(b, *operand, number, named));
                    self.dispatch(b, op, ty, result);
                };
                match self.makers.get(&resource).map(|maker| b.primitive(maker.primitive, vec![number], resource)) {
                    Some(made) => build(b, made),
                    None => self.branch(b, &self.kept[&resource], 0, number, &build),
                }
            }
            None => {
                let done = b.push(op, ty);
                result.into_iter().for_each(|result| b.store(result, done));
            }
        }
    }

    /// Runs `build` on whichever of `globals[next..]` the number stands for.
    fn branch(
        &self,
        b: &mut Builder,
        globals: &[GlobalId],
        next: usize,
        number: Value,
        build: &dyn Fn(&mut Builder, Value),
    ) {
        let Some(&global) = globals.get(next) else { return };
        let chosen = |b: &mut Builder| {
            let whole = b.global(global, self.globals[global].ty);
            let place = self.element(b, whole, number, globals.len() as u32);
            let named = b.load(place);
            build(b, named);
        };
        if next + 1 == globals.len() {
            return chosen(b);
        }
        let has_arrays = globals.iter().any(|&global| !b.types.is_resource(self.globals[global].ty));
        let tag = if has_arrays { by_constant(b, BinaryOp::Remainder, number, globals.len() as u32) } else { number };
        let is_chosen = by_constant(b, BinaryOp::Equal, tag, next as u32);
        b.if_else(is_chosen, chosen, |b| self.branch(b, globals, next + 1, number, build));
    }

    /// The reverse of [`number`](Self::number), for the indices.
    fn element(&self, b: &mut Builder, mut place: Value, number: Value, count: u32) -> Value {
        let mut lengths = Vec::new();
        let mut ty = b.ty(place);
        while let Type::Array { element, len } = b.types[ty] {
            lengths.push(len.unwrap_or(1));
            ty = element;
        }
        for (depth, &len) in lengths.iter().enumerate() {
            let mut index =
                by_constant(b, BinaryOp::Divide, number, count * lengths[depth + 1..].iter().product::<u32>());
            if depth > 0 {
                index = by_constant(b, BinaryOp::Remainder, index, len);
            }
            let index = self.non_uniform.map_or(index, |mark| b.primitive(mark, vec![index], TypeId::U32));
            place = b.index(place, index);
        }
        place
    }
}

fn by_constant(b: &mut Builder, op: BinaryOp, left: Value, right: u32) -> Value {
    if right == 1 && matches!(op, BinaryOp::Multiply | BinaryOp::Divide) {
        return left;
    }
    let right = b.u32(right);
    b.binary(op, left, right)
}

/// `value` built again with `named` for `number`, if it is that number or a place within it.
fn substitute(b: &mut Builder, value: Value, number: Value, named: Value) -> Value {
    let Some(old) = holder(b.function, value) else { return if value == number { named } else { value } };
    let new = substitute(b, old, number, named);
    if new == old {
        return value;
    }
    let mut op = b.function[value].op.clone();
    op.for_each_operand_mut(|operand| *operand = if *operand == old { new } else { *operand });
    b.push(op, b.ty(value))
}
