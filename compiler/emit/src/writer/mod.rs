//! The writer that every C-like target shares: it prints function bodies, names things, and keeps the source map.
//!
//! A back end makes a [`Writer`], prints its declarations through it, and implements [`Dialect`] for what differs
//! inside a body. Exits must be ones that C can say, which `slangpad_passes::exits_to_flags` arranges.

mod control;
mod dialect;
mod expr;
mod folding;
mod instruction;
mod literal;
mod names;
mod operand;
mod template;
mod text;
mod timeline;

use std::fmt::Display;

pub use dialect::{Dialect, Local, Syntax};
pub use expr::{Expr, Precedence, list};
use folding::Decision;
pub use literal::{digits, quoted};
pub use names::{Names, Reserved};
use operand::Slot;
use rustc_hash::FxHashMap;
use slangpad_ir::{Arena, Function, FunctionId, GlobalId, Module, Op, Scalar, StructId, Type, TypeId, Value};
use slangpad_passes::effects::Summary;
use slangpad_source::{Diagnostic, Span};
pub use text::Text;

use crate::{Needs, Output};

/// The names of a vector's components.
pub const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

pub struct Writer<'m> {
    pub module: &'m Module,
    pub syntax: &'static Syntax,
    pub summary: Summary,
    pub names: Names,
    /// Where lines go. A back end takes it when a part of the output is complete.
    pub text: Text,
    /// The source of what is being printed.
    pub span: Span,
    /// The function being printed.
    function: Option<&'m Function>,
    parameters: Vec<Expr>,
    decisions: Arena<Value, Decision>,
    slots: Arena<Value, Option<Slot>>,
    function_names: Arena<FunctionId, Option<String>>,
    global_names: Arena<GlobalId, Option<String>>,
    struct_names: Arena<StructId, Option<String>>,
    field_names: Arena<StructId, Vec<String>>,
    vector_types: FxHashMap<(Scalar, u8), TypeId>,
    raw_text: bool,
    error: Option<Diagnostic>,
}

static NO_FUNCTION: std::sync::LazyLock<Function> = std::sync::LazyLock::new(Function::default);

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module, syntax: &'static Syntax) -> Self {
        let vectors = module.types.all().iter().filter_map(|(id, ty)| match *ty {
            Type::Vector { element, len } => Some(((element, len), id)),
            _ => None,
        });
        Self {
            module,
            syntax,
            summary: Summary::new(module),
            names: Names::new(syntax.reserved),
            text: Text::default(),
            span: Span::default(),
            function: None,
            parameters: Vec::new(),
            decisions: Arena::default(),
            slots: Arena::default(),
            function_names: module.functions.table(None),
            global_names: module.globals.table(None),
            struct_names: module.types.structs.table(None),
            field_names: module.types.structs.table(Vec::new()),
            vector_types: vectors.collect(),
            raw_text: !module.preludes.is_empty(),
            error: None,
        }
    }

    /// The function being printed; an empty one outside any.
    pub fn function(&self) -> &'m Function {
        self.function.unwrap_or_else(|| &NO_FUNCTION)
    }

    /// Starts on a function and names its parameters. Print its signature with [`open`](Self::open), then its
    /// [`body`](Self::body), then call [`end_function`](Self::end_function).
    pub fn begin_function(&mut self, id: FunctionId) -> Vec<String> {
        let function = &self.module.functions[id];
        self.function_name(id);
        (self.function, self.span) = (Some(function), function.span);
        let names: Vec<_> = function.parameters.iter().map(|parameter| self.names.local(&parameter.name)).collect();
        self.parameters = names.iter().map(Expr::atom).collect();
        names
    }

    /// Has the body write `expr` for a parameter, such as `*p`, and not its name.
    pub fn bind_parameter(&mut self, index: usize, expr: Expr) {
        self.parameters[index] = expr;
    }

    /// Prints the statements of the function.
    pub fn body(&mut self, dialect: &mut dyn Dialect) {
        let function = self.function();
        self.decisions = folding::decide(self.module, function, &self.summary, dialect);
        self.slots = function.insts.table(None);
        let statements = match function[function.body].split_last() {
            Some((&last, rest)) if function[last].op == Op::Return(None) => rest,
            _ => &function[function.body],
        };
        self.statements(dialect, statements);
        self.span = function.span;
    }

    /// Prints the closing brace and frees the local names.
    pub fn end_function(&mut self) {
        self.close();
        self.names.leave_function();
        self.function = None;
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.text.line(text, self.span);
    }

    /// Prints `head {` and indents.
    pub fn open(&mut self, head: &str) {
        self.text.open(head, self.span);
    }

    pub fn close(&mut self) {
        self.text.close("", self.span);
    }

    pub fn function_name(&mut self, id: FunctionId) -> String {
        self.function_names[id].get_or_insert_with(|| self.names.global(&self.module.functions[id].name)).clone()
    }

    /// Gives a function exactly this name, for the host's sake. Call it before any other name is given.
    pub fn claim_function_name(&mut self, id: FunctionId, name: &str) {
        self.names.claim(name);
        self.function_names[id] = Some(name.into());
    }

    pub fn global_name(&mut self, id: GlobalId) -> String {
        self.global_names[id].get_or_insert_with(|| self.names.global(&self.module.globals[id].name)).clone()
    }

    pub fn struct_name(&mut self, id: StructId) -> String {
        let definition = &self.module.types[id];
        let wish = if definition.spelling.contains('<') { &definition.spelling } else { &definition.name };
        self.struct_names[id].get_or_insert_with(|| self.names.ty(wish.trim_end_matches('>'))).clone()
    }

    /// Name the types of the fields first, so that no field takes the name of one.
    pub fn field_name(&mut self, id: StructId, index: u32) -> String {
        if self.field_names[id].is_empty() {
            let wishes = self.module.types[id].fields.iter().map(|field| field.name.as_str());
            self.field_names[id] = self.names.fields(wishes);
        }
        self.field_names[id][index as usize].clone()
    }

    /// Fails the whole output with an error at the present source. Printing goes on with the empty expression.
    pub fn unsupported(&mut self, what: impl Display) -> Expr {
        self.fail(Diagnostic::unsupported(self.span, format_args!("{what} in {}", self.syntax.name)))
    }

    /// Fails the whole output. The first failure is the one reported.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        self.error.get_or_insert(diagnostic);
        Expr::default()
    }

    /// Makes the output from `text`, which is all of it, unless something failed.
    pub fn finish(self, text: Text, needs: Needs) -> Result<Output, Diagnostic> {
        let (text, lines) = text.finish();
        let needs = Needs { raw_text: self.raw_text, ..needs };
        self.error.map_or(Ok(Output { text, lines, needs }), Err)
    }
}
