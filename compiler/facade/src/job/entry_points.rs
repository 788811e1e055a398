//! Chooses the entry points that a run launches: kernels, or vertex and fragment shaders, or both.

use slangpad_check::{EntryPoint, Options, Program};
use slangpad_launch::Backend;
use slangpad_launch::test_input::TestInputs;
use slangpad_source::{Diagnostic, Span};

use super::Job;

/// The code of the error for a drawing on a back end that cannot draw.
const NEEDS_WEBGPU: u32 = 90107;

const COMPUTE: &str = "compute";
const VERTEX: &str = "vertex";
const FRAGMENT: &str = "fragment";

/// The attributes that make a kernel part of every frame.
const CALL_ATTRIBUTES: [&str; 3] = ["playground_CALL", "playground_CALL_SIZE_OF", "playground_CALL_INDIRECT"];
/// The attributes that ask for a drawing in a program that also has kernels.
const DRAW_ATTRIBUTES: [&str; 4] =
    ["playground_MESH", "playground_VERTICES", "playground_INSTANCES", "playground_BLEND"];

/// The plain functions that a run falls back on, when nothing is marked as an entry point.
const PLAIN_ENTRY_POINTS: [(&str, &[&str]); 3] = [
    (COMPUTE, &["printMain", "computeMain", "main"]),
    (VERTEX, &["vertexMain", "vertMain", "vsMain", "VSMain", "vs_main"]),
    (FRAGMENT, &["fragmentMain", "fragMain", "fsMain", "psMain", "PSMain", "fs_main", "ps_main"]),
];

fn draws(stage: &str) -> bool {
    stage == VERTEX || stage == FRAGMENT
}

impl<'a> Job<'_, 'a> {
    /// Checks the program with the entry points that a run launches.
    pub(super) fn check_launched(&mut self, test_inputs: &TestInputs) -> Option<Program<'a>> {
        let mut options = self.check_options();
        options.conformances.extend(test_inputs.conformances.iter().map(|it| {
            let id = it.id.map(|id| format!("={id}")).unwrap_or_default();
            format!("{}:{}{id}", it.concrete.text, it.interface.text)
        }));
        let arguments = test_inputs.global_arguments.iter().chain(&test_inputs.entry_point_arguments);
        options.specializations.extend(arguments.map(|ty| ty.text.clone()));
        if !options.entry_points.is_empty() {
            return self.check_named(options);
        }
        let mut program = self.check(&options)?;
        self.keep_launched(&mut program.entry_points);
        if !program.entry_points.is_empty() {
            return Some(program);
        }
        let declarations =
            program.modules.last().map(|&main| self.checker.module_declarations(main)).unwrap_or_default();
        let is_declared = |name: &&&str| declarations.iter().any(|&id| self.checker.decl(id).name.as_str() == **name);
        for (stage, names) in PLAIN_ENTRY_POINTS {
            options.entry_points.extend(names.iter().find(is_declared).map(|&name| (name.into(), Some(stage.into()))));
            if stage == COMPUTE && !options.entry_points.is_empty() {
                break;
            }
        }
        if options.entry_points.is_empty() {
            let error = Diagnostic::error(38000, Span::NOWHERE, "there is no kernel or fragment shader to run");
            return self.fail(error.help("put `[numthreads(64, 1, 1)]` before a function, or name one with `-entry`"));
        }
        self.diagnostics.clear();
        self.check(&options)
    }

    /// A name with no `-stage` is a kernel's, unless its function is marked as a shader that draws. One half of a
    /// pair brings the other.
    fn check_named(&mut self, mut options: Options) -> Option<Program<'a>> {
        let given = options.entry_points.clone();
        for (_, stage) in &mut options.entry_points {
            stage.get_or_insert_with(|| COMPUTE.into());
        }
        let program = self.check(&options);
        let marked = self.answer.entry_points.clone();
        let find = |name: &str| marked.iter().position(|entry| entry.name == name && draws(&entry.stage));
        if given.iter().all(|(name, _)| find(name).is_none()) {
            return program;
        }
        for ((name, stage), (_, given)) in options.entry_points.iter_mut().zip(given) {
            *stage = given.or_else(|| Some(find(name).map_or(COMPUTE, |at| &marked[at].stage).into()));
        }
        if let [(name, _)] = &options.entry_points[..]
            && let Some(at) = find(name)
        {
            // A pair is a vertex shader and a fragment shader after it.
            let is_partner = |entry: &&crate::EntryPoint| draws(&entry.stage) && entry.stage != marked[at].stage;
            let (before, after) = (marked[..at].iter().rfind(is_partner), marked[at..].iter().find(is_partner));
            let partner = if marked[at].stage == VERTEX { after.or(before) } else { before.or(after) };
            options.entry_points.extend(partner.map(|entry| (entry.name.clone(), Some(entry.stage.clone()))));
        }
        self.diagnostics.clear();
        self.check(&options)
    }

    /// Where some kernels have a `CALL`, only those run. Beside kernels, shaders draw only if an attribute asks.
    fn keep_launched(&self, entry_points: &mut Vec<EntryPoint<'a>>) {
        let has = |entry: &EntryPoint<'a>, names: &[&str]| {
            names.iter().any(|name| self.checker.decl(entry.function.id).has_attribute(name))
        };
        let has_calls = entry_points.iter().any(|entry| has(entry, &CALL_ATTRIBUTES));
        let is_drawn = entry_points.iter().all(|entry| entry.stage != COMPUTE)
            || entry_points.iter().any(|entry| has(entry, &DRAW_ATTRIBUTES));
        // With no kernel, a stage that nothing can run stays, to be refused: a picture without it would be wrong.
        entry_points.retain(|entry| match entry.stage.as_str() {
            COMPUTE => !has_calls || has(entry, &CALL_ATTRIBUTES),
            _ => is_drawn,
        });
    }

    /// The back end that is `wanted`, if it can run the program. With none, the CPU, or WebGPU for a drawing.
    pub(super) fn choose_backend(&mut self, program: &Program<'a>, wanted: Option<Backend>) -> Option<Backend> {
        let shaders = || program.entry_points.iter().filter(|entry| entry.stage != COMPUTE);
        let backend = wanted.unwrap_or(if shaders().next().is_some() { Backend::WebGpu } else { Backend::Cpu });
        let (code, entry, why) = match (shaders().find(|entry| !draws(&entry.stage)), shaders().next(), backend) {
            (Some(entry), ..) => (Diagnostic::UNSUPPORTED, entry, "no back end can run"),
            (_, Some(entry), Backend::Cpu) => (NEEDS_WEBGPU, entry, "WebGPU can draw with, and the CPU cannot"),
            (_, Some(entry), Backend::Cuda) => (NEEDS_WEBGPU, entry, "WebGPU can draw with, and CUDA cannot"),
            _ => return Some(backend),
        };
        let message = format!("`{}` is a {} shader, which {why}", entry.name, entry.stage);
        self.fail(Diagnostic::error(code, self.checker.decl(entry.function.id).span, message))
    }
}
