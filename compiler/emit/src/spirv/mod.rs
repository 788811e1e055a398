//! SPIR-V for Vulkan, as a binary or as text that `spirv-as` accepts.
//!
//! It shares GLSL's view of a program: the same rows of the primitive table, the same built-in variables, and a row of
//! a Slang matrix is a column here.

mod assembly;
mod atomics;
mod built_ins;
mod capabilities;
mod control;
mod generator;
mod globals;
mod listing;
mod operators;
mod places;
mod primitives;
mod rays;
mod recipes;
mod stages;
mod textures;
mod types;

use slangpad_ir::primitive::{Dialect, Kind};
use slangpad_ir::{Direction, Function, Module, Op, Type, Types, Value};
use slangpad_passes::shading::{
    addresses_to_integers, index_bytes_as_words, legalize_arithmetic, specialize_arguments,
};
use slangpad_passes::{Observer, Pipeline, inline, scalarize, storage};
use slangpad_source::{Diagnostic, Span};

pub use self::assembly::Assembly;
use self::generator::Generator;
use self::types::Storage;
use crate::Options;
use crate::shading::{declare_for_vulkan, finish_with_whole_pointers};

/// The first version with `OpCopyLogical`, which moves values between buffers and variables.
const OLDEST_MINOR_VERSION: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// 5 for SPIR-V 1.5.
    pub minor_version: u8,
    /// Otherwise a module's only entry point is named `main`.
    pub keep_entry_point_name: bool,
    /// No arithmetic may be fused or reordered.
    pub precise: bool,
}

/// Translates `module`, or says what in it SPIR-V cannot have. `observer` is shown the module after each pass.
pub fn emit(module: Module, options: &Options, settings: Settings, observer: Observer) -> Result<Assembly, Diagnostic> {
    if settings.minor_version < OLDEST_MINOR_VERSION {
        let what = format!("versions of SPIR-V before 1.{OLDEST_MINOR_VERSION}");
        return Err(Diagnostic::unsupported(Span::NOWHERE, what));
    }
    if module.entry_points.is_empty() {
        let error = Diagnostic::unsupported(Span::NOWHERE, "SPIR-V with no entry point");
        return Err(error.help("put `[shader(\"compute\")]` before a function, or name one with `-entry`"));
    }
    let signatures: Vec<_> = module.entry_points.iter().map(|entry| stages::modes(&module, entry)).collect();
    let settings = Settings { precise: settings.precise || operators::has_precise(&module), ..settings };
    let storage = Storage(&options.layout);

    let mut p = Pipeline::new(module, observer);
    declare_for_vulkan(&mut p, options)?;
    // Drivers agree only on functions that take values and whole locals.
    p.run("specialize textures", |module| specialize_arguments(module, |_, _| false));
    p.run("inline references", |module| inline(module, &takes_reference));
    p.run("bytes as words", index_bytes_as_words);
    p.run("storage types", |module| storage::lower(module, &storage))?;
    p.run("addresses", addresses_to_integers);
    // Vulkan leaves the remainder of negative integers undefined in SPIR-V too.
    p.run("arithmetic", |module| legalize_arithmetic(module, Dialect::Glsl));
    p.run("scalarize", |module| scalarize(module, &lacks));

    let module = finish_with_whole_pointers(p);
    let mut generator = Generator::new(&module, storage, settings);
    for (entry_point, modes) in module.entry_points.iter().zip(signatures) {
        generator.entry_point(entry_point, modes);
    }
    generator.finish()
}

/// Whether a function passes a resource, or needs the very place that it is given and not a copy.
fn takes_reference(types: &Types, function: &Function) -> bool {
    let mut has_atomic = false;
    function.walk(function.body, &mut |_, inst| {
        has_atomic |= matches!(&inst.op, Op::Primitive { primitive, arguments }
            if matches!(primitive.kind(), Kind::Atomic(_)) && matches!(function[function.root(arguments[0])].op, Op::Parameter(_)));
    });
    has_atomic
        || types.contains_resource(function.result)
        || function.parameters.iter().any(|it| it.direction == Direction::Ref || types.contains_resource(it.ty))
}

/// No component-wise instruction takes a matrix. A swizzle is stored a component at a time, since another thread may
/// be writing the others.
fn lacks(types: &Types, function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::StoreLanes { .. } => true,
        Op::Select { condition, .. } if matches!(types[function.ty(condition)], Type::Scalar(_)) => false,
        _ => matches!(types[function.ty(value)], Type::Matrix { .. }),
    }
}
