//! Tells the IR what differentiation will need: each type's differential, each function's custom derivatives, and
//! which derivatives are asked for. None of it is looked up unless some derivative is.

use slangpad_check::tree::Derivative;
use slangpad_check::{DeclId, DeclKind, DeclRef, DerivativeRole, Ty, TypeKind};
use slangpad_ir::primitive::Kind;
use slangpad_ir::{
    Attribute, Differentiability, Differential, Field, FunctionId, Mode, Primitive, Struct, StructId, StructKind, Type,
    TypeId,
};

use crate::Lowerer;
use crate::instances::{Instance, Role};
use crate::interfaces::Holding;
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
        if !matches!(self.checker.decl(named.id).name.as_str(), "DifferentialPair" | "DifferentialPtrPair")
            || !self.checker.is_library(named.id)
        {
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
        let owner = self.checker.decl(decl.parent);
        let is_marked = |name| decl.has_attribute(name) || decl.kind == DeclKind::Accessor && owner.has_attribute(name);
        match MARKS.iter().find(|(name, _)| is_marked(name)) {
            Some(&(_, mark)) => mark,
            // What the library or the checker wrote is differentiated as far as its body allows.
            None if decl.syntax.is_none() || self.checker.is_library(id) => Differentiability::Backward,
            None => Differentiability::None,
        }
    }

    /// Whether a function is a primitive that has no rule of its own, so that its portable body is differentiated.
    pub fn is_derived_from_body(&mut self, id: DeclId) -> bool {
        let decl = self.checker.decl(id);
        let primitive = decl.attribute_text("__primitive").and_then(Primitive::from_name);
        primitive.is_some_and(|primitive| primitive.kind() != Kind::Maths)
            && decl.has_attribute("Differentiable")
            && self.checker.body(id).is_some()
    }

    /// Whether the source sees a derivative in a value of this type, which the IR's type may not show.
    pub fn has_no_derivative(&mut self, ty: Ty<'a>) -> bool {
        self.known.differentiates && ty.is_interface() && !self.conforms_to_library(ty, "IDifferentiable")
    }

    fn conforms_to_library(&mut self, ty: Ty<'a>, interface: &str) -> bool {
        let Some(id) = self.checker.library_decl(interface) else { return false };
        let interface = self.checker.intern(TypeKind::Interface(DeclRef { id, args: &[] }));
        self.checker.conforms(ty, interface)
    }

    /// The differential of a union has a field for that of each case.
    fn link_union(&mut self, id: StructId, union: Ty<'a>) {
        let is_differentiable = !union.is_interface() || self.conforms_to_library(union, "IDifferentiable");
        match self.holding(union) {
            _ if !is_differentiable => {}
            Holding::Direct => self.cases(union).into_iter().for_each(|case| self.link_differential(case)),
            Holding::Bytes => {
                self.module.types[id].decorations.attributes.push(Attribute::new("Differentiable", Vec::new()))
            }
            Holding::Fields { .. } => {
                self.cases(union).into_iter().for_each(|case| self.link_differential(case));
                let types = &mut self.module.types;
                let mut fields = Vec::new();
                for index in 0..types[id].fields.len() {
                    if let Some(ty) = types.differential(types[id].fields[index].ty) {
                        let derivative = Some(fields.len() as u32);
                        types[id].fields[index].derivative = derivative;
                        fields.push(Field { ty, ..types[id].fields[index].clone() });
                    }
                }
                let own = types.structs.push(Struct::new(format!("{}_Differential", types[id].name), fields));
                let differential =
                    Differential { ty: types.intern(Type::Struct(own)), is_pointer_like: false, zero: None, add: None };
                (types[id].differential, types[own].differential) = (Some(differential), Some(differential));
            }
        }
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
        let marked = self.differentiability(callee.id);
        if marked != Differentiability::None {
            self.module.functions[function].derivatives.differentiability = marked;
        }
        if instance.role == Role::Portable {
            return;
        }
        let [forward, backward, mut substitute] = ROLES.map(|role| {
            let custom = self.checker.custom_derivative(callee, role)?;
            Some(self.instance(Instance { context: instance.context, ..Instance::new(custom) }))
        });
        if forward.or(substitute).is_none() && self.is_derived_from_body(callee.id) {
            substitute = Some(self.instance(Instance { role: Role::Portable, ..instance.clone() }));
        }
        let derivatives = &mut self.module.functions[function].derivatives;
        (derivatives.forward, derivatives.backward, derivatives.primal_substitute) = (forward, backward, substitute);
        for custom in [forward, backward].into_iter().flatten() {
            self.module.functions[custom].derivatives.differentiability = Differentiability::Backward;
        }
    }

    fn link_differential(&mut self, ty: Ty<'a>) {
        if let TypeKind::Array(element, _) = ty.kind() {
            return self.link_differential(element);
        }
        let lowered = self.ty(ty);
        let Type::Struct(id) = self.module.types[lowered] else { return };
        let definition = &self.module.types[id];
        if definition.differential.is_some() || definition.kind == StructKind::Pair {
            return;
        }
        if ty.is_interface() || ty.has_opened() {
            return self.link_union(id, ty);
        }
        let Some(differential) = self.checker.differential(ty) else { return };
        let differential_type = self.ty(differential);
        let is_pointer_like = self.conforms_to_library(ty, "IDifferentiablePtrType");
        let linked = Differential { ty: differential_type, is_pointer_like, zero: None, add: None };
        self.module.types[id].differential = Some(linked);
        self.link_differential(differential);
        let [zero, add] =
            ["dzero", "dadd"].map(|name| if is_pointer_like { None } else { self.written_requirement(ty, name) });
        self.module.types[id].differential = Some(Differential { zero, add, ..linked });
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
