//! Tells the IR what differentiation will need: each type's differential, each function's custom derivatives, and
//! which derivatives are asked for. None of it is looked up unless some derivative is.

use slangpad_check::tree::Derivative;
use slangpad_check::{DeclId, DeclRef, DerivativeRole, Ty, TypeKind};
use slangpad_ir::{Differentiability, Differential, FunctionId, Mode, StructKind, Type, TypeId};

use crate::Lowerer;
use crate::instances::{Instance, Role};
use crate::types::element_types;

const ROLES: [DerivativeRole; 3] =
    [DerivativeRole::Forward, DerivativeRole::Backward, DerivativeRole::PrimalSubstitute];

const MARKS: [(&str, Differentiability); 4] = [
    ("TreatAsDifferentiable", Differentiability::Assumed),
    ("Differentiable", Differentiability::Backward),
    ("BackwardDifferentiable", Differentiability::Backward),
    ("ForwardDifferentiable", Differentiability::Forward),
];

impl<'a> Lowerer<'_, 'a> {
    /// The library's `DifferentialPair<T>` is the IR's own pair, where `T` has a differential.
    pub fn pair_type(&mut self, named: DeclRef<'a>) -> Option<TypeId> {
        if self.checker.decl(named.id).name.as_str() != "DifferentialPair" || !self.checker.is_library(named.id) {
            return None;
        }
        let primal = *named.args.first()?;
        self.link_differential(primal);
        let primal = self.ty(primal);
        self.module.types.pair(primal)
    }

    pub fn request_derivative(&mut self, instance: &Instance<'a>, function: FunctionId) {
        self.learned.set_differentiates();
        let Some((&last, inner)) = instance.derivatives.split_last() else { return };
        let primal = self.instance(Instance { derivatives: inner, ..instance.clone() });
        let (mode, suffix) = if last == Derivative::Forward { (Mode::Forward, "fwd") } else { (Mode::Backward, "bwd") };
        self.module.functions[function].name = format!("{}_{suffix}", self.module.functions[primal].name);
        self.module.functions[function].span = self.site;
        self.module.functions[function].derivatives.request = Some((mode, primal));
    }

    pub fn differentiability(&self, id: DeclId) -> Differentiability {
        let decl = self.checker.decl(id);
        MARKS.iter().find(|(name, _)| decl.has_attribute(name)).map_or(Differentiability::None, |&(_, mark)| mark)
    }

    pub fn has_custom_derivative(&mut self, callee: DeclRef<'a>) -> bool {
        self.known.differentiates
            && ROLES.into_iter().any(|role| self.checker.custom_derivative(callee, role).is_some())
    }

    /// Links what has been lowered since the last call, which may ask for more functions. False if there was nothing.
    pub fn link_derivatives(&mut self) -> bool {
        if !self.known.differentiates {
            return false;
        }
        let unlinked = std::mem::take(&mut self.instances.unlinked);
        let any = !unlinked.is_empty() || self.types.linked < self.types.structs.len();
        for (instance, function) in unlinked {
            self.link_function(&instance, function);
        }
        while let Some(&ty) = self.types.structs.get(self.types.linked) {
            self.types.linked += 1;
            self.link_differential(ty);
        }
        any
    }

    fn link_function(&mut self, instance: &Instance<'a>, function: FunctionId) {
        let callee = instance.callee;
        let differentiability = self.differentiability(callee.id);
        self.module.functions[function].derivatives.differentiability = differentiability;
        if instance.role == Role::Portable {
            return;
        }
        let [forward, backward, mut substitute] = ROLES.map(|role| {
            let custom = self.checker.custom_derivative(callee, role)?;
            Some(self.instance(Instance { context: instance.context, ..Instance::new(custom) }))
        });
        let is_primitive = self.checker.decl(callee.id).has_attribute("__primitive");
        if is_primitive && forward.or(substitute).is_none() && self.checker.body(callee.id).is_some() {
            substitute = Some(self.instance(Instance { role: Role::Portable, ..instance.clone() }));
        }
        let derivatives = &mut self.module.functions[function].derivatives;
        (derivatives.forward, derivatives.backward, derivatives.primal_substitute) = (forward, backward, substitute);
    }

    fn link_differential(&mut self, ty: Ty<'a>) {
        if let TypeKind::Array(element, _) = ty.kind() {
            return self.link_differential(element);
        }
        let lowered = self.ty(ty);
        let Type::Struct(id) = self.module.types[lowered] else { return };
        let definition = &self.module.types[id];
        if definition.differential.is_some()
            || definition.kind == StructKind::Pair
            || ty.is_interface()
            || ty.has_opened()
        {
            return;
        }
        let Some(differential) = self.checker.differential(ty) else { return };
        let differential_type = self.ty(differential);
        self.module.types[id].differential = Some(Differential { ty: differential_type, zero: None, add: None });
        self.link_differential(differential);
        let [zero, add] = ["dzero", "dadd"].map(|name| self.written_requirement(ty, name));
        self.module.types[id].differential = Some(Differential { ty: differential_type, zero, add });
        let mut links: Vec<(u32, Ty<'a>, u32)> = Vec::new();
        match ty.kind() {
            TypeKind::Named(named) => {
                for &field in self.checker.fields(named) {
                    if let Some(derivative) = self.checker.differential_field(named, field) {
                        let (from, to) = (self.slot(ty, field).index, self.slot(differential, derivative).index);
                        links.push((from, self.field_type(named, field), to));
                    }
                }
            }
            TypeKind::Optional(inner) => links.push((0, inner, 0)),
            _ => links.extend((0..).zip(element_types(ty).unwrap_or_default()).map(|(at, &element)| (at, element, at))),
        }
        for (from, field_type, to) in links {
            self.link_differential(field_type);
            if let Some(field) = self.module.types[id].fields.get_mut(from as usize) {
                field.derivative = Some(to);
            }
        }
    }

    /// A member of `IDifferentiable` that the user wrote, where the checker did not make it up.
    fn written_requirement(&mut self, ty: Ty<'a>, name: &str) -> Option<FunctionId> {
        let requirement =
            self.checker.requirement(ty, "IDifferentiable", name).filter(|_| self.known.differentiates)?;
        let witness = self.checker.implementation(requirement)?;
        let is_written = self.checker.decl(witness.id).syntax.is_some() && !self.checker.is_library(witness.id);
        is_written.then(|| self.instance(Instance::new(witness)))
    }
}
