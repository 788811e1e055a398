//! A whole program for one target: its types, globals, functions and entry points.

use slangpad_capability::Stage;
use slangpad_source::Span;

use crate::{Arena, AttributeArgument, Constant, Decorations, Function, FunctionId, GlobalId, Op, TypeId, Types};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub types: Types,
    /// Shader parameters are all here, used or not, in the order that layout gives them bindings.
    pub globals: Arena<GlobalId, Global>,
    /// May hold functions that nothing calls: see [`reachable_functions`](Self::reachable_functions).
    pub functions: Arena<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    /// Functions that are output though no entry point calls them: `[CudaDeviceExport]`, `[CudaHost]`, `export`.
    pub exports: Vec<FunctionId>,
    /// The types that the host may put in interface-typed memory.
    pub conformances: Vec<Conformance>,
    /// Text from `__requirePrelude`, to go before everything else.
    pub preludes: Vec<String>,
    /// Names from `__requireTargetExtension` and `__glsl_extension`.
    pub extensions: Vec<String>,
    /// The arguments of `getStringHash`, for reflection.
    pub hashed_strings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Global {
    /// An identifier, not necessarily unique.
    pub name: String,
    pub ty: TypeId,
    pub kind: GlobalKind,
    /// Always there for a `Constant`; the default of a specialisation constant; for a `Static`, its value when a thread
    /// starts. An initialiser that is not constant is code at the start of each entry point.
    pub initial: Option<Constant>,
    pub decorations: Decorations,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    /// A shader parameter, which the host supplies and the program only reads.
    Parameter,
    /// One for each thread.
    Static,
    GroupShared,
    /// A `static const` table.
    Constant,
    /// A stage input or output that is declared at global scope, as GLSL does.
    Input,
    Output,
}

/// A parameter of the function is varying unless it is a resource or has the `uniform` decoration. Attributes such as
/// `maxvertexcount` are decorations of the function. Nothing calls the function.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub function: FunctionId,
    /// `[1, 1, 1]` where the source gives none.
    pub thread_group_size: [u32; 3],
}

/// A concrete type that can stand behind an interface, and the number by which memory refers to it.
#[derive(Clone, Debug)]
pub struct Conformance {
    /// Both as Slang spells them.
    pub type_name: String,
    pub interface_name: String,
    pub ty: TypeId,
    pub id: u32,
}

impl Global {
    pub fn new(name: impl Into<String>, ty: TypeId, kind: GlobalKind) -> Self {
        Self { name: name.into(), ty, kind, initial: None, decorations: Decorations::default(), span: Span::default() }
    }
}

impl Module {
    /// The functions that the entry points and exports need, each after all that it calls, recursion aside.
    pub fn reachable_functions(&self) -> Vec<FunctionId> {
        let entry_points = self.entry_points.iter().map(|entry_point| entry_point.function);
        self.reachable_from(entry_points.chain(self.exports.iter().copied()).collect())
    }

    /// How many instructions each function has had, the dead ones too.
    pub fn sizes(&self) -> Vec<usize> {
        self.functions.values().map(|function| function.insts.len()).collect()
    }

    /// Whether any function, reachable or not, [may have](Function::may_have) an instruction that passes `test`.
    pub fn may_have(&self, test: impl Fn(&Op) -> bool) -> bool {
        self.functions.values().any(|function| function.may_have(&test))
    }

    /// The reachable functions that [may have](Function::may_have) an instruction that passes `test`.
    pub fn reachable_with(&self, test: &dyn Fn(&Op) -> bool) -> Vec<FunctionId> {
        let wanted: Vec<_> = self.functions.values().map(|function| function.may_have(test)).collect();
        let mut functions = if wanted.contains(&true) { self.reachable_functions() } else { Vec::new() };
        functions.retain(|id| wanted[id.index()]);
        functions
    }

    /// The `pending` functions and what they call or name in attributes, callees first.
    pub fn reachable_from(&self, mut pending: Vec<FunctionId>) -> Vec<FunctionId> {
        let mut seen = self.functions.table(false);
        let mut order = Vec::with_capacity(self.functions.len());
        // The functions that have been entered, each with the height of `pending` under its callees.
        let mut callers = Vec::new();
        pending.reverse();
        loop {
            while let Some((caller, _)) = callers.pop_if(|&mut (_, height)| height == pending.len()) {
                order.push(caller);
            }
            let Some(id) = pending.pop() else { return order };
            if !std::mem::replace(&mut seen[id], true) {
                let (function, height) = (&self.functions[id], pending.len());
                callers.push((id, height));
                function.list_callees(&mut pending);
                for argument in function.decorations.attributes.iter().flat_map(|attribute| &attribute.arguments) {
                    if let AttributeArgument::Function(named) = argument {
                        pending.push(*named);
                    }
                }
                pending[height..].reverse();
            }
        }
    }
}
