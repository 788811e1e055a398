//! One request's way through the stages. A stage gives `None` once there is an error, and that ends the job.

mod entry_points;

use slangpad_capability::Platform;
use slangpad_check::{Checker, Program};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::{MatrixLayout, Module};
use slangpad_launch::test_input::TestInputs;
use slangpad_launch::webgpu::{self, Bindings};
use slangpad_launch::{Backend, Plan, Settings};
use slangpad_layout::ProgramLayout;
use slangpad_source::{Diagnostic, Span};

use crate::files::Files;
use crate::options::{api, capability_target};
use crate::{Compiled, EntryPoint, File, Loader, MAX_SOURCE_BYTES, Needs, Options, PassOutput, Request, Sources};

pub(crate) struct Job<'j, 'a> {
    checker: &'j mut Checker<'a>,
    request: &'j Request,
    options: &'j Options,
    files: Files<'j>,
    /// The name and the text of each file to compile.
    inputs: Vec<(String, String)>,
    diagnostics: Vec<Diagnostic>,
    answer: Compiled,
    /// Where each line of the answer's code comes from.
    lines: Vec<Span>,
}

impl<'j, 'a> Job<'j, 'a> {
    pub(crate) fn new(
        checker: &'j mut Checker<'a>,
        request: &'j Request,
        options: &'j Options,
        loader: Option<Loader>,
    ) -> Self {
        let files = Files::new(request, options, loader);
        let (inputs, diagnostics, answer, lines) = Default::default();
        Job { checker, request, options, files, inputs, diagnostics, answer, lines }
    }

    pub(crate) fn compile(&mut self) -> Option<()> {
        self.find_inputs()?;
        let program = self.check(&self.check_options())?;
        let dialect = self.options.target?.dialect();
        let mut module = self.lower(&program, dialect)?;
        let layout = self.lay_out(&mut module, dialect)?;
        if self.options.no_codegen { None } else { self.emit(module, dialect, layout, false) }
    }

    /// `dialect` takes the place of the back end's own.
    pub(crate) fn prepare(
        &mut self,
        backend: Option<Backend>,
        dialect: Option<Dialect>,
        guarded: bool,
    ) -> Option<(Plan, Module, Bindings)> {
        self.find_inputs()?;
        let test_inputs = self.test_inputs()?;
        let mut program = self.check_launched(&test_inputs)?;
        let backend = self.choose_backend(&program, backend)?;
        let dialect = dialect.unwrap_or(match backend {
            Backend::Cpu => Dialect::Interpreter,
            Backend::Cuda => Dialect::Cuda,
            Backend::WebGpu => Dialect::Wgsl,
        });
        for name in &test_inputs.constructed {
            let ty = self.checker.resolve_type_text(&program, &name.text);
            program.specializations.extend(ty);
        }
        let mut module = self.lower(&program, dialect)?;
        let layout = self.lay_out(&mut module, dialect)?;
        if backend == Backend::WebGpu {
            self.accept(slangpad_passes::storage_blocks_to_buffers(&mut module))?;
        }
        if dialect == Dialect::Wgsl {
            slangpad_passes::shading::narrow_unread_textures(&mut module);
        }
        let settings = Settings {
            groups: self.request.settings.groups.or(self.options.dispatch),
            ..self.request.settings.clone()
        };
        let mut plan = self.accept(slangpad_launch::build(&module, &test_inputs, &settings))?;
        // The other back ends' callers may look at such a plan to learn what to fetch.
        if let (Backend::Cuda, Err(missing)) = (backend, plan.ready()) {
            return self.fail(Diagnostic::error(Diagnostic::NO_CODE, Span::NOWHERE, missing));
        }
        let bindings = match backend {
            Backend::WebGpu => self.accept(webgpu::bind(&mut module, &mut plan, &layout))?,
            Backend::Cpu | Backend::Cuda => Bindings::default(),
        };
        if backend != Backend::Cpu {
            self.emit(module.clone(), dialect, layout, guarded)?;
        }
        Some((plan, module, bindings))
    }

    pub(crate) fn loaded_files(mut self) -> Vec<File> {
        self.find_inputs().and_then(|()| self.check(&self.check_options()));
        self.files.loaded
    }

    pub(crate) fn ask(mut self, file: &str, offset: u32, question: slangpad_check::Question) -> Vec<crate::Symbol> {
        let options = self.find_inputs().map(|()| self.check_options());
        let ask = |options| self.checker.ask(&self.inputs, &options, &mut self.files, (file, offset), question);
        let symbols = options.map(ask).unwrap_or_default();
        let sources = self.finish().1;
        symbols.into_iter().map(|symbol| crate::Symbol::new(symbol, &sources)).collect()
    }

    pub(crate) fn finish(self) -> (Compiled, Sources) {
        let sources = Sources::new(self.checker.sources.clone(), self.files.names());
        let main = self.inputs.first().map_or("", |input| &input.0);
        let mut answer = Compiled { diagnostics: sources.report(self.diagnostics, main, self.options), ..self.answer };
        if answer.has_errors() {
            answer.code.clear();
            answer.binary.clear();
        } else {
            answer.source_map = self.lines.iter().map(|&span| sources.line(span)).collect();
        }
        (answer, sources)
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_or_else(|error| self.fail(error), Some)
    }

    /// Ends a stage that reported `diagnostics`, beside any that the checker has for it.
    fn pass<T>(&mut self, result: T, diagnostics: Vec<Diagnostic>) -> Option<T> {
        self.diagnostics.extend(self.checker.take_diagnostics().into_iter().chain(diagnostics));
        (!self.diagnostics.iter().any(Diagnostic::is_error)).then_some(result)
    }

    fn find_inputs(&mut self) -> Option<()> {
        let first = self.request.files.first().map(|file| &file.name).filter(|_| self.options.inputs.is_empty());
        for name in self.options.inputs.iter().chain(first) {
            match self.files.find(name) {
                Some(file) => self.inputs.push((file.name.clone(), file.text.clone())),
                None => {
                    return self.fail(Diagnostic::error(1, Span::NOWHERE, format!("cannot open the file `{name}`")));
                }
            }
            if self.inputs.iter().map(|input| input.1.len()).sum::<usize>() > MAX_SOURCE_BYTES {
                return self.refuse_size();
            }
        }
        if self.inputs.is_empty() {
            return self.fail(Diagnostic::error(Diagnostic::NO_CODE, Span::NOWHERE, "there is no file to compile"));
        }
        self.inputs.extend(crate::shadertoy::host_for(&self.inputs));
        if self.files.is_too_large() { self.refuse_size() } else { Some(()) }
    }

    fn refuse_size<T>(&mut self) -> Option<T> {
        self.fail(Diagnostic::limit(Span::NOWHERE, format!("the source is larger than {} MiB", MAX_SOURCE_BYTES >> 20)))
    }

    fn test_inputs(&mut self) -> Option<TestInputs> {
        let (name, text) = self.inputs.first()?;
        let file = self.checker.sources.add(name.as_str(), text.clone());
        let file = self.checker.sources.file(file);
        self.accept(TestInputs::read(file.text(), file.start()))
    }

    fn check_options(&self) -> slangpad_check::Options {
        let options = self.options;
        let entry_points =
            options.entry_points.iter().map(|it| (it.name.clone(), it.stage.map(|stage| stage.name().to_owned())));
        slangpad_check::Options {
            defines: options.defines.clone(),
            language_version: options.language_version,
            allow_glsl: options.allow_glsl,
            entry_points: entry_points.collect(),
            specializations: options.specializations.clone(),
            conformances: options.conformances.clone(),
            unscoped_enums: options.unscoped_enums,
        }
    }

    fn check(&mut self, options: &slangpad_check::Options) -> Option<Program<'a>> {
        let program = self.checker.check(&self.inputs, options, &mut self.files);
        let marked = &program.marked_entry_points;
        let named = program.entry_points.iter().filter(|it| marked.iter().all(|other| other.name != it.name));
        let entry_points =
            marked.iter().chain(named).map(|it| EntryPoint { name: it.name.clone(), stage: it.stage.clone() });
        self.answer.entry_points = entry_points.collect();
        let program = self.pass(program, Vec::new());
        if self.files.is_too_large() { self.refuse_size() } else { program }
    }

    fn lower(&mut self, program: &Program<'a>, dialect: Dialect) -> Option<Module> {
        let names = self.options.profile.iter().chain(&self.options.capabilities).map(String::as_str);
        let platform = Platform::new(capability_target(dialect), names).map_err(|name| {
            Diagnostic::error(14, Span::NOWHERE, format!("there is no profile or capability `{name}`"))
        });
        let platform = self.accept(platform)?;
        if !self.options.ignore_capabilities {
            let (has_profile, is_restrictive) = (self.options.profile.is_some(), self.options.restrictive_capabilities);
            self.checker.check_capabilities(program, platform, has_profile, is_restrictive);
            self.pass((), Vec::new())?;
        }
        let options = slangpad_lower::Options {
            // SPIR-V has the primitives that GLSL has.
            dialect: if dialect == Dialect::Spirv { Dialect::Glsl } else { dialect },
            matrix_layout: if self.options.row_major { MatrixLayout::RowMajor } else { MatrixLayout::ColumnMajor },
            platform,
        };
        let (module, diagnostics) = slangpad_lower::lower(self.checker, program, &options);
        let mut module = self.pass(module, diagnostics)?;
        let is_differentiated = module.functions.values().any(|function| function.derivatives.request.is_some());
        self.observe("lower", &module);
        if is_differentiated {
            let diagnostics = slangpad_autodiff::differentiate(&mut module);
            self.pass((), diagnostics)?;
            self.observe("differentiate", &module);
        }
        self.pass(module, Vec::new())
    }

    /// Keeps and validates the IR after a pass, as far as the request asks.
    fn observe(&mut self, pass: &str, module: &Module) {
        if self.request.ir {
            self.answer.ir.push(PassOutput { pass: pass.to_owned(), text: module.to_string() });
        }
        if self.options.validate_ir
            && !self.diagnostics.iter().any(Diagnostic::is_error)
            && let Err(fault) = slangpad_ir::validate(module)
        {
            self.diagnostics.push(Diagnostic::error(
                99999,
                Span::NOWHERE,
                format!("the IR is invalid after `{pass}`: {fault}"),
            ));
        }
    }

    /// Reflection describes the parameters as the source declares them; kernels then get them as their ABI passes them.
    fn lay_out(&mut self, module: &mut Module, dialect: Dialect) -> Option<slangpad_layout::Options> {
        let options = slangpad_layout::Options { api: api(dialect), ..self.options.layout.clone() };
        let layout = ProgramLayout::new(module, &options);
        self.answer.reflection = self.request.reflection.then(|| slangpad_layout::reflect(module, &layout));
        if matches!(dialect, Dialect::Cuda | Dialect::Cpp | Dialect::Interpreter) {
            self.accept(slangpad_passes::storage_blocks_to_buffers(module))?;
        }
        self.pass(options, layout.diagnostics)
    }

    fn emit(
        &mut self,
        module: Module,
        dialect: Dialect,
        layout: slangpad_layout::Options,
        guarded: bool,
    ) -> Option<()> {
        let options = slangpad_emit::Options { guarded, ..slangpad_emit::Options::new(dialect, layout) };
        let output = match dialect {
            #[cfg(feature = "spirv")]
            Dialect::Spirv => {
                let emitted =
                    crate::spirv::emit(module, &options, self.options, &mut |pass, it| self.observe(pass, it));
                emitted.map(|(output, binary)| {
                    self.answer.binary = binary;
                    output
                })
            }
            _ => slangpad_emit::emit_observed(module, &options, &mut |pass, module| self.observe(pass, module)),
        };
        let slangpad_emit::Output { text, lines, needs } = self.accept(output)?;

        self.answer.needs = Needs { minimum_sm: needs.architecture.into(), raw_text: needs.raw_text };
        (self.answer.code, self.lines) = (text, lines);
        Some(())
    }
}
