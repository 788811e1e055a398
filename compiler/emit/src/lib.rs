//! The back ends. Each is an ordered list of passes, then a plain printer.
//!
//! The printers of C-like languages share one [`writer`], and differ by a [`writer::Dialect`].

mod cpp;
mod glsl;
mod hlsl;
#[cfg(feature = "metal")]
mod metal;
mod shading;
#[cfg(feature = "spirv")]
pub mod spirv;
mod wgsl;
pub mod writer;

pub use cpp::kernel_name;
use slangpad_ir::Module;
pub use slangpad_ir::primitive::Dialect as Target;
pub use slangpad_passes::Observer;
use slangpad_source::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Options {
    /// The module must have been lowered for the same one.
    pub target: Target,
    pub layout: slangpad_layout::Options,
    /// For CUDA: add the checks of [`slangpad_passes::guard`].
    pub guarded: bool,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub text: String,
    /// The source map: where each line of `text` comes from. The default span is nowhere.
    pub lines: Vec<Span>,
    pub needs: Needs,
}

/// What the compiler that takes the output must provide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The lowest CUDA architecture, as in 70 for `compute_70`; 0 if any will do.
    pub architecture: u8,
    /// What the text includes, such as `optix.h`.
    pub headers: Vec<&'static str>,
    /// The text holds target code that the user wrote, which nothing has checked.
    pub raw_text: bool,
}

impl Options {
    pub fn new(target: Target, layout: slangpad_layout::Options) -> Self {
        Self { target, layout, guarded: false }
    }
}

/// Translates `module`, or says what in it the target cannot have.
pub fn emit(module: Module, options: &Options) -> Result<Output, Diagnostic> {
    emit_observed(module, options, &mut |_, _| {})
}

/// Like [`emit`], and shows `observer` the module after each pass.
pub fn emit_observed(module: Module, options: &Options, observer: Observer) -> Result<Output, Diagnostic> {
    let pipeline = slangpad_passes::Pipeline::new(module, observer);
    match options.target {
        Target::Cuda | Target::Cpp => cpp::emit(pipeline, options),
        Target::Hlsl => hlsl::emit(pipeline, options),
        Target::Glsl => glsl::emit(pipeline, options),
        #[cfg(feature = "metal")]
        Target::Metal => metal::emit(pipeline, options),
        Target::Wgsl => wgsl::emit(pipeline, options),
        other => Err(Diagnostic::unsupported(Span::default(), format_args!("the {other:?} target"))),
    }
}
