//! Copies a function for each global that it is called with, where the target cannot pass such an argument.
//!
//! The copy names the global itself, and takes only the indices on the way to it as parameters.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::primitive::Kind;
use slangpad_ir::simplify::remove_dead_code;
use slangpad_ir::{
    Arena, AttributeArgument, Builder, Direction, Function, FunctionId, Global, GlobalId, GlobalKind, Literal, Module,
    Op, Parameter, Primitive, Rewrite, Type, TypeId, Types, Value, rewrite,
};

use super::retype::{replace_parameters, succeed};

/// Whether a function of the target can take a resource of this type as a parameter.
pub type Passable = fn(&Types, TypeId) -> bool;

/// The way from a global to an argument, and the type after each step.
type Path = Vec<(Step, TypeId)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Global(GlobalId),
    /// A buffer or a pointer that the caller still passes.
    Passed,
    Field(u32),
    Index(Index),
    Element(Index),
    Deref,
    Load,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Index {
    Known(Literal),
    Passed(TypeId),
    /// The primitive marks it as differing between threads, which it must do where it is used.
    NonUniform(TypeId, Primitive),
}

pub fn specialize_arguments(module: &mut Module, passable: Passable) {
    let mut copies: FxHashMap<(FunctionId, Vec<Option<Path>>), FunctionId> = FxHashMap::default();
    // Copies are made from a function as it was before its own calls were changed.
    let mut originals: FxHashMap<FunctionId, Function> = FxHashMap::default();
    let mut pending: Vec<_> =
        module.entry_points.iter().map(|entry| entry.function).chain(module.exports.clone()).collect();
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        narrow_loads(&mut module.types, &mut module.functions[id], &module.globals);
        let mut calls = Vec::new();
        module.functions[id].walk(module.functions[id].body, &mut |value, inst| {
            if let Op::Call { function, arguments } = &inst.op {
                calls.push((value, *function, arguments.clone()));
            }
        });
        for (call, callee, arguments) in calls {
            let (mut passed, mut paths) = (Vec::new(), Vec::new());
            for (&argument, parameter) in arguments.iter().zip(&module.functions[callee].parameters) {
                let mut tracer =
                    Tracer { function: &module.functions[id], module, path: Vec::new(), passed: Vec::new() };
                let traced = tracer.trace(argument).is_some() && tracer.is_wanted(parameter, passable);
                passed.extend(if traced { tracer.passed } else { vec![argument] });
                paths.push(traced.then_some(tracer.path));
            }
            if paths.iter().all(Option::is_none) {
                pending.push(callee);
                continue;
            }
            let function = *copies.entry((callee, paths)).or_insert_with_key(|(_, paths)| {
                let mut copy = originals.get(&callee).unwrap_or(&module.functions[callee]).clone();
                apply(&mut module.types, &mut copy, paths);
                module.functions.push(copy)
            });
            originals.entry(id).or_insert_with(|| module.functions[id].clone());
            module.functions[id][call].op = Op::Call { function, arguments: passed };
            pending.push(function);
        }
        if originals.contains_key(&id) {
            remove_dead_code(&mut module.functions[id]);
        }
        for argument in module.functions[id].decorations.attributes.iter().flat_map(|attribute| &attribute.arguments) {
            if let AttributeArgument::Function(named) = argument {
                pending.push(*named);
            }
        }
    }
}

fn is_read_only(function: &Function, globals: &Arena<GlobalId, Global>, place: Value) -> bool {
    matches!(function[function.root(place)].op,
        Op::Global(id) if matches!(globals[id].kind, GlobalKind::Parameter | GlobalKind::Input))
}

fn has_array(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| matches!(types[part], Type::Array { .. }))
}

/// Reads the part of a parameter that is wanted, where the source reads the whole and then picks.
fn narrow_loads(types: &mut Types, function: &mut Function, globals: &Arena<GlobalId, Global>) {
    if !function.may_have(|op| matches!(op, Op::Global(_))) {
        return;
    }
    let mut changed = false;
    rewrite(types, function, &mut |b, value| {
        let (Op::Field { base, .. } | Op::Index { base, .. }) = b.function[value].op else { return Rewrite::Keep };
        let (Op::Load(place), ty) = (&b.function[base].op, b.ty(base)) else { return Rewrite::Keep };
        let is_kept = b.function[base].name.is_some() && !b.types.contains_resource(ty) && !has_array(b.types, ty);
        if is_kept || b.types.scalar_of(ty).is_some() || !is_read_only(b.function, globals, *place) {
            return Rewrite::Keep;
        }
        let part = match b.function[value].op {
            Op::Field { index, .. } => b.field(*place, index),
            Op::Index { index, .. } => b.index(*place, index),
            _ => return Rewrite::Keep,
        };
        changed = true;
        let loaded = b.load(part);
        succeed(b, value, loaded)
    });
    if changed {
        remove_dead_code(function);
    }
}

struct Tracer<'a> {
    module: &'a Module,
    function: &'a Function,
    path: Path,
    passed: Vec<Value>,
}

impl Tracer<'_> {
    fn trace(&mut self, value: Value) -> Option<()> {
        let function = self.function;
        let step = match function[value].op {
            Op::Global(global) => Step::Global(global),
            Op::Load(place) if self.is_fixed(place) => self.trace(place).map(|()| Step::Load)?,
            _ if !function.is_place(value) => return None,
            Op::Field { base, index } => self.trace(base).map(|()| Step::Field(index))?,
            Op::Index { base, index } => self.trace(base).map(|()| Step::Index(self.index(index)))?,
            Op::Element { buffer, index } => self.handle(buffer).map(|()| Step::Element(self.index(index)))?,
            Op::Deref(handle) => self.handle(handle).map(|()| Step::Deref)?,
            _ => return None,
        };
        self.path.push((step, function.ty(value)));
        Some(())
    }

    /// Whether a place holds the same thing in the callee as here.
    fn is_fixed(&self, place: Value) -> bool {
        let is_stage_object = matches!(self.module.types[self.function.ty(place)], Type::Opaque(_))
            && matches!(self.function[place].op, Op::Global(id) if self.module.globals[id].kind == GlobalKind::Output);
        is_stage_object || is_read_only(self.function, &self.module.globals, place)
    }

    fn handle(&mut self, handle: Value) -> Option<()> {
        if self.trace(handle).is_none() {
            if self.function.is_place(handle) {
                return None;
            }
            (self.path, self.passed) = (vec![(Step::Passed, self.function.ty(handle))], vec![handle]);
        }
        Some(())
    }

    fn index(&mut self, index: Value) -> Index {
        let ty = self.function.ty(index);
        let (step, passed) = match (&self.function[index].op, self.function.literal(index)) {
            (_, Some(known)) => return Index::Known(known),
            (Op::Primitive { primitive, arguments }, _) if primitive.kind() == Kind::NonUniform => {
                (Index::NonUniform(ty, *primitive), arguments[0])
            }
            _ => (Index::Passed(ty), index),
        };
        self.passed.push(passed);
        step
    }

    fn is_wanted(&self, parameter: &Parameter, passable: Passable) -> bool {
        let (types, ty) = (&self.module.types, parameter.ty);
        let root = match self.path[0].0 {
            Step::Global(global) => Some(&self.module.globals[global]),
            _ => None,
        };
        let is_non_uniform = self.path.iter().any(|(step, _)| matches!(step, Step::Index(Index::NonUniform(..))));
        let has_atomic = types.contains(ty, &|part| matches!(types[part], Type::Atomic(_)));
        match parameter.direction {
            Direction::Ref => true,
            Direction::In if types.contains_resource(ty) => !passable(types, ty) || is_non_uniform,
            // A copy of an array would be indexed in private memory, and an unsized one cannot be copied at all.
            Direction::In => has_array(types, ty) && root.is_some_and(|root| root.kind == GlobalKind::Parameter),
            _ => has_atomic || root.is_some_and(|root| root.kind == GlobalKind::Output),
        }
    }
}

/// Replaces the parameters that have a path with what the path needs passed.
fn apply(types: &mut Types, function: &mut Function, paths: &[Option<Path>]) {
    let (mut parameters, mut firsts) = (Vec::new(), Vec::new());
    for (parameter, path) in function.parameters.iter().zip(paths) {
        firsts.push(parameters.len() as u32);
        let Some(path) = path else {
            parameters.push(parameter.clone());
            continue;
        };
        for &(step, ty) in path {
            let (name, ty) = match step {
                Step::Passed => (parameter.name.clone(), ty),
                Step::Index(Index::Passed(ty) | Index::NonUniform(ty, _))
                | Step::Element(Index::Passed(ty) | Index::NonUniform(ty, _)) => {
                    (format!("{}Index", parameter.name), ty)
                }
                _ => continue,
            };
            parameters.push(Parameter::new(name, ty, Direction::In));
        }
    }
    replace_parameters(types, function, parameters, &mut |b, old| match &paths[old] {
        Some(path) => follow(b, path, firsts[old]),
        None => b.parameter(firsts[old]),
    });
}

fn follow(b: &mut Builder, path: &Path, mut next: u32) -> Value {
    let mut passed = |b: &mut Builder, index| {
        if let Index::Known(literal) = index {
            return b.literal(literal);
        }
        next += 1;
        let parameter = b.parameter(next - 1);
        match index {
            Index::NonUniform(ty, primitive) => b.primitive(primitive, vec![parameter], ty),
            _ => parameter,
        }
    };
    let mut at = Value(0);
    for &(step, ty) in path {
        at = match step {
            Step::Global(global) => b.global(global, ty),
            Step::Passed => passed(b, Index::Passed(ty)),
            Step::Field(index) => b.field(at, index),
            Step::Index(index) => {
                let index = passed(b, index);
                b.index(at, index)
            }
            Step::Element(index) => {
                let index = passed(b, index);
                b.element(at, index)
            }
            Step::Deref => b.deref(at),
            Step::Load => b.load(at),
        };
    }
    at
}
