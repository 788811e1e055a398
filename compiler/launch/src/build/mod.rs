//! Makes a [`Plan`] for a module under CUDA's layout. `//TEST_INPUT:` lines come first; whatever they leave unset is
//! taken from `[playground::...]` attributes, then from the user's settings, then from defaults.

mod defaults;
mod dispatch;
mod draws;
mod resources;
mod scene;
mod supplied;

use std::collections::HashMap;

use slangpad_ir::{Decorations, GlobalId, Module, Stage};
use slangpad_layout::{kernel_arguments, kernel_globals};
use slangpad_source::{Diagnostic, Span};

use crate::test_input::{BAD_INPUT, TestInputs};
use crate::{Argument, BufferRole, Kernel, Part, Plan, ResourceId, Settings, Shapes, limits};

pub(crate) use resources::COUNTER_OFFSET;

type Built<T = ()> = Result<T, Diagnostic>;

/// The plan that runs every entry point of `module`.
pub fn build(module: &Module, inputs: &TestInputs, settings: &Settings) -> Result<Plan, Diagnostic> {
    let mut builder = Builder {
        module,
        settings,
        shapes: Shapes::new(&module.types),
        plan: Plan::default(),
        size: 0,
        handles: HashMap::new(),
        counts: HashMap::new(),
        is_test: inputs.binds_parameters(),
        is_drawing: module.entry_points.iter().any(|entry_point| entry_point.stage != Stage::Compute),
        span: Span::NOWHERE,
    };
    let parameters = builder.parameters()?;
    builder.supply(&parameters, inputs)?;
    for parameter in &parameters {
        builder.span = parameter.span;
        builder.complete(&parameter.cursor, parameter.decorations)?;
    }
    builder.dispatches()?;
    if builder.is_drawing {
        builder.draws()?;
    }
    Ok(builder.plan)
}

struct Builder<'a> {
    module: &'a Module,
    settings: &'a Settings,
    shapes: Shapes,
    plan: Plan,
    /// The bytes of all resources so far.
    size: u64,
    /// What each handle that is bound refers to, by the handle's buffer and offset.
    handles: HashMap<(ResourceId, u32), ResourceId>,
    /// The elements of each buffer parameter.
    counts: HashMap<ResourceId, u32>,
    /// Whether `//TEST_INPUT:` lines choose the uniforms and the outputs.
    is_test: bool,
    /// Whether there is a vertex or a fragment shader.
    is_drawing: bool,
    /// What to blame for an error.
    span: Span,
}

/// A parameter, or a part of one.
#[derive(Clone)]
struct Cursor {
    name: String,
    buffer: ResourceId,
    part: Part,
}

struct Parameter<'a> {
    cursor: Cursor,
    decorations: &'a Decorations,
    span: Span,
}

impl<'a> Builder<'a> {
    /// Makes the blocks of globals and of kernel arguments, and lists what is in them.
    fn parameters(&mut self) -> Built<Vec<Parameter<'a>>> {
        let (module, mut parameters) = (self.module, Vec::new());
        let globals = kernel_globals(module, &mut self.shapes.memory);
        self.span =
            globals.parameters.iter().max_by_key(|it| it.size).map_or(self.span, |it| module.globals[it.id].span);
        if !globals.parameters.is_empty() {
            let buffer = self.add_buffer("SLANG_globalParams", BufferRole::Parameters, globals.size.into())?;
            self.plan.globals = Some(buffer);
            for placed in globals.parameters {
                parameters.push(self.global(placed.id, buffer, Part::new(placed.ty, placed.offset)));
            }
        }
        for entry_point in &module.entry_points {
            let function = &module.functions[entry_point.function];
            let (name, group_size) = (entry_point.name.clone(), entry_point.thread_group_size);
            self.span = function.span;
            if !matches!(entry_point.stage, Stage::Compute | Stage::Vertex | Stage::Fragment) {
                return Err(self.error(format!(
                    "only compute, vertex and fragment shaders can be run, and `{name}` is a {} shader",
                    entry_point.stage.name()
                )));
            }
            let threads = group_size.into_iter().fold(1, u32::saturating_mul);
            if !(1..=limits::GROUP_THREADS).contains(&threads) {
                let message = format!("a thread group must have from 1 to {} threads", limits::GROUP_THREADS);
                return Err(Diagnostic::limit(self.span, message));
            }
            let block = kernel_arguments(module, entry_point, &mut self.shapes.memory);
            let mut kernel = Kernel { name, group_size, parameters: None, arguments: Vec::new() };
            for placed in block.parameters {
                let buffer = match kernel.parameters {
                    Some(buffer) => buffer,
                    None => self.add_buffer(&kernel.name, BufferRole::Parameters, block.size.into())?,
                };
                kernel.parameters = Some(buffer);
                kernel.arguments.push(Argument { offset: placed.offset, size: placed.size });
                let parameter = &function.parameters[placed.id as usize];
                let cursor = Cursor { name: parameter.name.clone(), buffer, part: Part::new(placed.ty, placed.offset) };
                parameters.push(Parameter { cursor, decorations: &parameter.decorations, span: parameter.span });
            }
            self.plan.kernels.push(kernel);
        }
        Ok(parameters)
    }

    fn global(&mut self, id: GlobalId, buffer: ResourceId, part: Part) -> Parameter<'a> {
        let global = &self.module.globals[id];
        if let Some(slangpad_ir::Constant::Scalar(literal)) = global.initial {
            self.write(buffer, part.offset, literal.scalar.into(), literal.into());
        }
        let cursor = Cursor { name: global.name.clone(), buffer, part };
        Parameter { cursor, decorations: &global.decorations, span: global.span }
    }

    fn member(&mut self, whole: &Cursor, index: u32) -> Option<Cursor> {
        let part = self.shapes.member(whole.part, index)?;
        Some(Cursor {
            name: whole.name.clone() + &self.shapes.suffix(whole.part.ty, index),
            buffer: whole.buffer,
            part,
        })
    }

    /// The entry points of one stage, as indices into [`Plan::kernels`].
    fn in_source_order(&self, stage: Stage) -> Vec<usize> {
        let Module { entry_points, functions, .. } = self.module;
        let mut found: Vec<_> = (0..entry_points.len()).filter(|&index| entry_points[index].stage == stage).collect();
        found.sort_by_cached_key(|&index| functions[entry_points[index].function].span.start as usize);
        found
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(BAD_INPUT, self.span, message)
    }
}
