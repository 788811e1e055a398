//! Changes the types of a module, or the parameters or the body of a function, wholesale.

use rustc_hash::FxHashMap;
use slangpad_ir::{
    Builder, Constant, Function, FunctionId, Module, Op, Parameter, Rewrite, Type, TypeId, Types, Value, rewrite,
};

/// Replaces types wherever they occur inside others. A struct keeps its identity, and its fields change in place.
pub(crate) struct TypeMap<'a> {
    /// Is asked about each type after the types inside it have been replaced.
    replace: &'a mut dyn FnMut(&mut Types, TypeId) -> Option<TypeId>,
    known: FxHashMap<TypeId, TypeId>,
}

impl<'a> TypeMap<'a> {
    pub fn new(replace: &'a mut dyn FnMut(&mut Types, TypeId) -> Option<TypeId>) -> Self {
        Self { replace, known: FxHashMap::default() }
    }

    pub fn ty(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let mut shape = types[ty].clone();
        match &mut shape {
            Type::Array { element, .. }
            | Type::Pointer { pointee: element, .. }
            | Type::Buffer { element, .. }
            | Type::ConstantBuffer { element, .. }
            | Type::ParameterBlock { element }
            | Type::Atomic(element) => *element = self.ty(types, *element),
            Type::Texture(texture) => texture.element = self.ty(types, texture.element),
            _ => {}
        }
        let rebuilt = types.intern(shape);
        let replaced = (self.replace)(types, rebuilt).unwrap_or(rebuilt);
        self.known.insert(ty, replaced);
        replaced
    }

    /// Changes the fields of every struct, and the globals that `wanted` accepts.
    pub fn declarations(&mut self, module: &mut Module, wanted: &dyn Fn(&slangpad_ir::Global) -> bool) {
        let types = &mut module.types;
        for id in types.structs.ids() {
            for index in 0..types[id].fields.len() {
                types[id].fields[index].ty = self.ty(types, types[id].fields[index].ty);
            }
        }
        for global in module.globals.values_mut().filter(|global| wanted(global)) {
            global.ty = self.ty(types, global.ty);
            global.initial.iter_mut().for_each(|initial| conform(types, initial, global.ty));
        }
    }

    /// Changes a function's signature, and the instructions that `wanted` accepts. Call it after `declarations`.
    pub fn function(&mut self, types: &mut Types, function: &mut Function, wanted: &dyn Fn(Value) -> bool) {
        function.result = self.ty(types, function.result);
        for parameter in &mut function.parameters {
            parameter.ty = self.ty(types, parameter.ty);
        }
        for value in function.live_values().into_iter().filter(|&value| wanted(value)) {
            let inst = &mut function[value];
            inst.ty = self.ty(types, inst.ty);
            match &mut inst.op {
                Op::Constant(constant) => conform(types, constant, inst.ty),
                Op::Inline(inline) => inline.types.iter_mut().for_each(|ty| *ty = self.ty(types, *ty)),
                _ => {}
            }
        }
    }
}

/// Gives a constant the form of a scalar wherever its type has become one.
fn conform(types: &mut Types, constant: &mut Constant, ty: TypeId) {
    let is_scalar = matches!(types[ty], Type::Scalar(_));
    match constant {
        Constant::Zero => *constant = Constant::zero(types, ty),
        Constant::Composite(members) if is_scalar => {
            *constant = members.pop().unwrap_or(Constant::Zero);
            conform(types, constant, ty);
        }
        Constant::Composite(members) => {
            for (index, member) in (0..).zip(members) {
                if let Some(ty) = types.member(ty, index) {
                    conform(types, member, ty);
                }
            }
        }
        Constant::Scalar(_) | Constant::String(_) => {}
    }
}

/// Gives a function new parameters. `substitute` is asked once for what stands for each old one that the body uses,
/// with a builder at the start of the body.
pub(super) fn replace_parameters(
    types: &mut Types,
    function: &mut Function,
    parameters: Vec<Parameter>,
    substitute: &mut dyn FnMut(&mut Builder, usize) -> Value,
) {
    let mut substitutes = vec![None; std::mem::replace(&mut function.parameters, parameters).len()];
    rewrite(types, function, &mut |b, value| match b.function[value].op {
        Op::Parameter(index) => {
            Rewrite::Replace(*substitutes[index as usize].get_or_insert_with(|| substitute(b, index as usize)))
        }
        _ => Rewrite::Keep,
    });
}

/// Moves the body of a function to a new one. `build` is given that, and writes the old function's new body.
pub(super) fn wrap(module: &mut Module, id: FunctionId, build: &mut dyn FnMut(&mut Builder, FunctionId)) {
    let inner = module.functions.push(module.functions[id].clone());
    let function = &mut module.functions[id];
    function.body = function.new_block();
    build(&mut Builder::new(&mut module.types, function), inner);
}

/// Has `replacement` take over from `original`, under its name if it has none of its own.
pub(super) fn succeed(b: &mut Builder, original: Value, replacement: Value) -> Rewrite {
    if !b.function[replacement].op.is_floating() && b.function[replacement].name.is_none() {
        b.function[replacement].name = b.function[original].name.clone();
        b.function[replacement].precise |= b.function[original].precise;
    }
    Rewrite::Replace(replacement)
}
