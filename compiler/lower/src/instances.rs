//! One IR function for each use of a declaration with distinct generic arguments. An instance gets its signature when
//! it is first asked for and its body later, from a work list, so that a long chain of calls takes no stack.

use rustc_hash::FxHashMap;
use slangpad_check::tree::Derivative;
use slangpad_check::{self as check, DeclId, DeclRef, Ty};
use slangpad_ir::{Constant, Direction, Function, FunctionId, Parameter, TypeId};
use slangpad_source::{Diagnostic, Span};

use crate::Lowerer;
use crate::body::BodyLowerer;
use crate::names::identifier;

/// How long a chain of generic instances may be, each asked for by the one before.
const MAX_DEPTH: u32 = 512;
const MAX_INSTANCES: usize = 100_000;
/// Over all instances, with inlined and unrolled code counted each time.
const MAX_EXPRESSIONS: u32 = 2_000_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Instance<'a> {
    pub callee: DeclRef<'a>,
    pub derivatives: &'a [Derivative],
    /// One for each [`Input`], or none at all if every one is as declared.
    pub knowledge: Vec<Knowledge<'a>>,
    /// The entry point that it serves, if functions depend on that.
    pub context: usize,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Plain,
    EntryPoint(usize),
    /// A primitive's portable body, even though the target has the primitive.
    Portable,
}

/// What every caller of an instance knows about an argument beyond its declared type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Knowledge<'a> {
    Nothing,
    /// The concrete type behind an interface, or the sized array behind an unsized one.
    Type(Ty<'a>),
    /// The value itself, and its concrete type. It is then not passed.
    Constant(Ty<'a>, Constant),
}

/// A signature after instantiation.
pub(crate) struct Prototype<'a> {
    /// `this` first, then the parameters, with each element of a pack on its own.
    pub inputs: Vec<Input<'a>>,
    pub result: Ty<'a>,
    pub throws: Option<Ty<'a>>,
    pub signature: check::Signature<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    /// `None` for `this`.
    pub decl: Option<DeclId>,
    pub ty: Ty<'a>,
    pub direction: check::Direction,
    pub no_diff: bool,
}

struct Pending<'a> {
    instance: Instance<'a>,
    function: FunctionId,
    depth: u32,
    site: Span,
}

#[derive(Default)]
pub(crate) struct InstanceTable<'a> {
    ids: FxHashMap<Instance<'a>, FunctionId>,
    pending: Vec<Pending<'a>>,
    /// Of the instance whose body is being lowered.
    depth: u32,
    /// Those whose derivatives have not been looked up yet.
    pub unlinked: Vec<(Instance<'a>, FunctionId)>,
    expressions: u32,
    /// A limit was passed, so nothing more is lowered.
    pub is_exhausted: bool,
}

impl<'a> Instance<'a> {
    pub fn new(callee: DeclRef<'a>) -> Self {
        Self { callee, derivatives: &[], knowledge: Vec::new(), context: 0, role: Role::Plain }
    }

    pub fn knowledge(&self, input: usize) -> &Knowledge<'a> {
        self.knowledge.get(input).unwrap_or(&Knowledge::Nothing)
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// The generic signature of a callee or of its derivative.
    pub fn signature(&mut self, callee: DeclId, derivatives: &[Derivative]) -> check::Signature<'a> {
        let declared = *self.checker.signature(callee);
        derivatives.iter().fold(declared, |signature, &mode| self.checker.derivative_signature(&signature, mode))
    }

    pub fn prototype(&mut self, callee: DeclRef<'a>, derivatives: &[Derivative]) -> Prototype<'a> {
        let signature = self.signature(callee.id, derivatives);
        let mut inputs = Vec::with_capacity(signature.params.len() + 1);
        if let Some((ty, direction)) = signature.this {
            let no_diff = self.checker.decl(callee.id).has_attribute("NoDiffThis");
            inputs.push(Input { decl: None, ty: self.checker.instantiate(ty, callee.args), direction, no_diff });
        }
        for parameter in signature.params {
            let check::Parameter { decl, direction, no_diff, .. } = *parameter;
            let ty = self.checker.instantiate(parameter.ty, callee.args);
            let single = [ty];
            inputs.extend(ty.as_pack().unwrap_or(&single).iter().map(|&ty| Input {
                decl: Some(decl),
                ty,
                direction,
                no_diff,
            }));
        }
        let result = self.checker.instantiate(signature.result, callee.args);
        let throws = signature.throws.map(|ty| self.checker.instantiate(ty, callee.args));
        Prototype { inputs, result, throws, signature }
    }

    /// How the IR passes an input.
    pub fn direction(&mut self, input: &Input<'a>) -> Direction {
        match input.direction {
            check::Direction::Ref => Direction::Ref,
            _ if self.has_identity(input.ty) => Direction::Ref,
            _ if input.decl.is_some_and(|decl| self.checker.decl(decl).has_keyword("groupshared")) => Direction::Ref,
            check::Direction::In | check::Direction::ConstRef => Direction::In,
            check::Direction::Out => Direction::Out,
            check::Direction::InOut => Direction::InOut,
        }
    }

    pub fn instance(&mut self, instance: Instance<'a>) -> FunctionId {
        if let Some(&function) = self.instances.ids.get(&instance) {
            return function;
        }
        let declared = self.declare_function(&instance);
        let function = self.module.functions.push(declared);
        self.instances.ids.insert(instance.clone(), function);
        let is_generic = !instance.callee.args.is_empty() || !instance.knowledge.is_empty();
        let depth = if is_generic { self.instances.depth + 1 } else { 0 };
        if depth > MAX_DEPTH {
            let name = self.checker.decl(instance.callee.id).name;
            self.exhaust(Diagnostic::error(
                55207,
                self.site,
                format!("`{name}` instantiates generics more than {MAX_DEPTH} deep"),
            ));
        } else if self.instances.ids.len() > MAX_INSTANCES {
            self.exhaust(Diagnostic::limit(
                self.site,
                format!("the program needs more than {MAX_INSTANCES} functions"),
            ));
        } else if instance.derivatives.is_empty() {
            if self.known.differentiates {
                self.instances.unlinked.push((instance.clone(), function));
            }
            self.instances.pending.push(Pending { instance, function, depth, site: self.site });
        } else {
            self.request_derivative(&instance, function);
        }
        function
    }

    pub fn count_expression(&mut self) {
        self.instances.expressions += 1;
        if self.instances.expressions == MAX_EXPRESSIONS {
            let message = format!("the program expands to more than {MAX_EXPRESSIONS} expressions");
            self.exhaust(Diagnostic::limit(self.site, message));
        }
    }

    pub fn exhaust(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.instances.is_exhausted, true) {
            self.report(diagnostic);
        }
    }

    /// Whether there were any.
    pub fn lower_pending_functions(&mut self) -> bool {
        let mut any = false;
        // A round that has just met its first derivative would have to redo every function.
        while !self.instances.is_exhausted
            && self.learned.differentiates == self.known.differentiates
            && let Some(Pending { instance, function, depth, site }) = self.instances.pending.pop()
        {
            (self.instances.depth, self.site) = (depth, self.user_span(instance.callee.id).or(site));
            let declared = self.module.functions[function].clone();
            self.module.functions[function] = BodyLowerer::lower_function(self, &instance, declared);
            any = true;
        }
        any
    }

    fn declare_function(&mut self, instance: &Instance<'a>) -> Function {
        let callee = instance.callee;
        let prototype = self.prototype(callee, instance.derivatives);
        let mut parameters = Vec::with_capacity(prototype.inputs.len());
        for (index, input) in prototype.inputs.iter().enumerate() {
            let ty = match *instance.knowledge(index) {
                Knowledge::Nothing => input.ty,
                Knowledge::Type(ty) => ty,
                Knowledge::Constant(..) => continue,
            };
            if let Role::EntryPoint(_) = instance.role {
                self.expose(ty);
            }
            let mut parameter = Parameter::new("self", self.ty(ty), self.direction(input));
            parameter.no_diff = input.no_diff || self.has_no_derivative(input.ty);
            if let Some(id) = input.decl {
                parameter.name = identifier(self.checker.decl(id).name.as_str(), "value");
                parameter.span = self.user_span(id);
                parameter.decorations = self.decorations(DeclRef { id, args: callee.args });
            }
            parameters.push(parameter);
        }
        if let Some(error) = prototype.throws {
            parameters.push(Parameter::new("threw", TypeId::BOOL, Direction::Out));
            parameters.push(Parameter::new("error", self.ty(error), Direction::Out));
        }
        let mut function = Function::new(self.member_name(callee.id), parameters, self.result_type(prototype.result));
        function.span = self.user_span(callee.id);
        function.derivatives.no_diff_result =
            prototype.signature.result_no_diff || self.has_no_derivative(prototype.result);
        if !self.checker.is_library(callee.id) && instance.derivatives.is_empty() {
            function.decorations = self.decorations(callee);
        }
        function
    }
}
