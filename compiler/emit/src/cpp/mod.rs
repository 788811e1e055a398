//! The C++ back end, and CUDA as a dialect of it. Both keep `slangc`'s ABI.
//!
//! There is no prelude. Each type and helper is written when something first uses it, as plain overloads with almost no
//! templates, so that NVRTC has little to read.

mod atomics;
mod declarations;
mod division;
mod entry;
mod host;
mod instructions;
mod memory;
mod operations;
mod optix;
mod reserved;
mod surfaces;
mod textures;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::primitive::Dialect as Target;
use slangpad_ir::{
    Arena, Function, FunctionId, Global, GlobalId, GlobalKind, MatrixLayout, Op, Parameter, StructId, Type, TypeId,
    Types, Value,
};
use slangpad_layout::Rules;
use slangpad_passes::shading::remove_empty_values;
use slangpad_passes::storage::{self, Form};
use slangpad_passes::{
    Pipeline, called_functions, exits_to_flags, guard, scalarize, simplify, simplify_grown, statics_to_locals,
    thread_active_mask, tuning,
};
use slangpad_source::{Diagnostic, Span};

pub use self::entry::kernel_name;
#[cfg(feature = "metal")]
pub(crate) use self::reserved::KEYWORDS;
use crate::writer::{Syntax, Text, Writer};
use crate::{Needs, Options, Output};

static CUDA: Syntax =
    Syntax { name: "CUDA", dialect: Target::Cuda, reserved: &reserved::CUDA, c_statements: true, arrow: true };
static CPP: Syntax = Syntax { name: "C++", dialect: Target::Cpp, reserved: &reserved::CPP, ..CUDA };

pub(crate) fn emit(mut pipeline: Pipeline, options: &Options) -> Result<Output, Diagnostic> {
    let cuda = options.target == Target::Cuda;
    pipeline.run("empty values", remove_empty_values);
    let sizes = pipeline.module.sizes();
    // Early, so that the passes below have less to do, and the ballots of dead wave operations are never made.
    pipeline.run("simplify", simplify);
    // The guard's own checks are target text too, so ask before it runs.
    let raw_text = (cuda && options.guarded).then(|| guard::has_raw_text(&pipeline.module));
    if raw_text.is_some() {
        pipeline.run("guard", guard::guard);
    }
    pipeline
        .run("storage", |module| storage::lower(module, &ColumnStorage(if cuda { Rules::Cuda } else { Rules::Cpu })))?;
    pipeline.run("statics to locals", statics_to_locals)?;
    pipeline.run("active mask", thread_active_mask);
    pipeline.run("scalarize", |module| scalarize(module, &needs_components));
    // The shorter divisions and the compact functions exist on the device alone.
    let is_all_device = cuda && !host::has_host_functions(&pipeline.module);
    if is_all_device {
        pipeline.run("divisions", tuning::shorten_divisions);
    }
    // The passes above, `simplify` too, add instructions wherever they leave something to tidy.
    pipeline.run("simplify", |module| simplify_grown(module, &sizes));
    if cuda {
        pipeline.run("unroll hints", tuning::hint_unrolling);
        pipeline.run("shared rows", tuning::choose_shared_row_lengths);
    }
    if is_all_device {
        pipeline.run("inlining limits", |module| {
            tuning::limit_inlining(module, &|types, ty| !declarations::is_borrowed(types, ty));
        });
    }
    pipeline.run("exits to flags", exits_to_flags);
    let module = pipeline.finish();

    let mut w = Writer::new(&module, if cuda { &CUDA } else { &CPP });
    let mut cpp = Cpp::new(&w, cuda);
    cpp.module(&mut w);
    let mut text = Text::default();
    if !cuda {
        text.verbatim("#include <math.h>\n#include <stddef.h>\n#include <stdio.h>");
    }
    cpp.needs.headers.iter().for_each(|header| text.line(format!("#include <{header}>"), Span::default()));
    module.preludes.iter().for_each(|prelude| text.verbatim(prelude));
    for part in [cpp.aliases, cpp.types, cpp.helpers, cpp.globals, std::mem::take(&mut w.text)] {
        text.gap();
        text.append(part);
    }
    let mut output = w.finish(text, cpp.needs)?;
    output.needs.raw_text = raw_text.unwrap_or(output.needs.raw_text);
    Ok(output)
}

/// C++ vectors have no swizzles, and are built from scalars alone.
fn needs_components(_: &Types, function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Swizzle { .. } | Op::StoreLanes { .. } | Op::Construct(_))
}

/// A matrix is a struct of rows, so a column-major one in the host's memory is kept as an array of its columns.
struct ColumnStorage(Rules);

impl storage::Policy for ColumnStorage {
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules> {
        let holds_memory = matches!(
            types[handle],
            Type::Buffer { .. } | Type::ConstantBuffer { .. } | Type::ParameterBlock { .. } | Type::Pointer { .. }
        );
        holds_memory.then_some(self.0)
    }

    fn global(&self, global: &Global) -> Option<Rules> {
        (global.kind == GlobalKind::Parameter).then_some(self.0)
    }

    fn parameter(&self, _: &Parameter) -> Option<Rules> {
        Some(self.0)
    }

    fn form(&self, types: &mut Types, ty: TypeId, _: Rules) -> Form {
        match types[ty] {
            Type::Matrix { layout: MatrixLayout::ColumnMajor, .. } => Form::Vectors { by_column: true },
            _ => Form::Same,
        }
    }
}

/// The dialect, and the parts of the output that come before the functions, in the order of these fields.
struct Cpp {
    cuda: bool,
    needs: Needs,
    aliases: Text,
    types: Text,
    helpers: Text,
    globals: Text,
    /// The names given to the back end's own types and functions.
    own_names: FxHashMap<String, String>,
    /// The signatures of the helpers written so far.
    signatures: FxHashSet<String>,
    /// The name of each overload, so that a second use need not spell its signature to find it among those.
    overloads: FxHashMap<operations::Overload, String>,
    type_names: Arena<TypeId, Option<String>>,
    /// The structs whose definitions are being written, and those that must wait for them.
    open_structs: Vec<StructId>,
    waiting_structs: Vec<TypeId>,
    /// How each global is reached from the top level.
    global_paths: Arena<GlobalId, Option<String>>,
    is_called: Arena<FunctionId, bool>,
    /// Of the function being printed.
    has_pointers_to_locals: bool,
    /// Literals must be constant expressions.
    in_constant: bool,
    /// Whether the function being printed runs on the host too.
    on_host: bool,
    /// The sizes that the next kernel is launched with.
    launch: Option<String>,
}

impl Cpp {
    fn new(w: &Writer, cuda: bool) -> Self {
        Self {
            cuda,
            needs: Needs::default(),
            aliases: Text::default(),
            types: Text::default(),
            helpers: Text::default(),
            globals: Text::default(),
            own_names: FxHashMap::default(),
            signatures: FxHashSet::default(),
            overloads: FxHashMap::default(),
            type_names: w.module.types.all().table(None),
            open_structs: Vec::new(),
            waiting_structs: Vec::new(),
            global_paths: w.module.globals.table(None),
            is_called: called_functions(w.module),
            has_pointers_to_locals: false,
            in_constant: false,
            on_host: false,
            launch: None,
        }
    }

    /// What goes before the result type of a function that is not a kernel.
    fn qualifier(&self) -> &'static str {
        match self.cuda {
            true if self.on_host => "__host__ __device__ ",
            true => "__device__ ",
            false => "inline ",
        }
    }

    /// The name of one of the back end's own types or functions, and whether this is its first use.
    fn own_name(&mut self, w: &mut Writer, wish: &str) -> (String, bool) {
        if let Some(name) = self.own_names.get(wish) {
            return (name.clone(), false);
        }
        let name = if w.names.is_reserved(wish) { wish.into() } else { w.names.ty(wish) };
        self.own_names.insert(wish.into(), name.clone());
        (name, true)
    }

    /// Writes a function unless one with this signature is there. `body` may ask for the helpers that it calls.
    fn helper(&mut self, w: &mut Writer, signature: String, body: &mut dyn FnMut(&mut Self, &mut Writer) -> String) {
        if self.signatures.contains(&signature) {
            return;
        }
        let (body, head) = (body(self, w), [self.qualifier(), &signature].concat());
        self.signatures.insert(signature);
        if !body.contains('\n') && head.len() + body.len() < 116 {
            return self.helpers.line([&head, " { ", &body, " }"].concat(), Span::default());
        }
        self.helpers.gap();
        self.helpers.open(&head, Span::default());
        self.helpers.verbatim(&body);
        self.helpers.close("", Span::default());
        self.helpers.gap();
    }

    fn need_architecture(&mut self, architecture: u8) {
        self.needs.architecture = self.needs.architecture.max(architecture);
    }
}
