//! Finding a program's entry points, and their stages.

use super::{EntryPoint, Options, Program};
use crate::decl::{DeclId, DeclKind, DeclRef, ModuleId};
use crate::expressions::Term;
use crate::{Checker, Ty};
use slangpad_source::{Diagnostic, Span};
use slangpad_syntax::ast::ModifierKind;

const STAGES: [&str; 14] = [
    "compute",
    "vertex",
    "fragment",
    "geometry",
    "hull",
    "domain",
    "mesh",
    "amplification",
    "raygeneration",
    "intersection",
    "anyhit",
    "closesthit",
    "miss",
    "callable",
];

fn stage_named(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let aliases = [("pixel", "fragment"), ("task", "amplification")];
    STAGES.iter().map(|&stage| (stage, stage)).chain(aliases).find(|row| row.0 == name).map(|row| row.1)
}

impl<'a> Checker<'a> {
    pub(super) fn find_entry_points(
        &mut self,
        program: &mut Program<'a>,
        root: ModuleId,
        options: &Options,
        specializations: &mut Vec<Ty<'a>>,
    ) {
        for id in self.module_declarations(root) {
            if let Some(stage) = self.marked_stage(id) {
                let name = self.decl(id).name.to_string();
                program.marked_entry_points.push(EntryPoint {
                    function: DeclRef { id, args: &[] },
                    name,
                    stage: stage.into(),
                });
            }
        }
        let chosen = match options.entry_points.as_slice() {
            [] => program.marked_entry_points.clone(),
            named => named.iter().filter_map(|(name, stage)| self.named_entry_point(name, stage.as_deref())).collect(),
        };
        for mut entry in chosen {
            let decl = *self.decl(entry.function.id);
            let mut args = entry.function.args.to_vec();
            while args.len() < decl.params.len() {
                let default =
                    self.generic_default(decl.params[args.len()]).map(|default| self.substitute(default, &args));
                let Some(arg) = specializations.pop().or(default) else { break };
                args.push(arg);
            }
            if args.len() == decl.params.len() {
                entry.function.args = self.list(&args);
                self.modules.obligations.push((entry.function, decl.parent, decl.span));
                program.entry_points.push(entry);
            } else if !options.entry_points.is_empty() {
                self.error(
                    38014,
                    decl.span,
                    format!("the entry point `{}` is generic; give its arguments with `-specialize`", decl.name),
                );
            }
        }
    }

    /// The stage that a function's attributes give it.
    fn marked_stage(&mut self, id: DeclId) -> Option<&'static str> {
        let decl = *self.decl(id);
        let Some(name) = decl.attribute_text("shader").or(decl.attribute_text("Shader")) else {
            let has_size = decl.has_attribute("numthreads") || decl.has_attribute("NumThreads");
            return (decl.kind == DeclKind::Function && has_size && !decl.has_attribute("outputtopology"))
                .then_some("compute");
        };
        let stage = stage_named(name);
        if stage.is_none() {
            let span = decl.modifier(ModifierKind::Attribute, "shader").map_or(decl.span, |modifier| modifier.span);
            let diagnostic = Diagnostic::error(36105, span, format!("`{name}` is not a stage"));
            self.report(diagnostic.help(format!("the stages are {}", STAGES.join(", "))));
        }
        stage
    }

    fn named_entry_point(&mut self, name: &str, stage: Option<&str>) -> Option<EntryPoint<'a>> {
        let term = self.attempt(|checker| {
            let syntax = checker.parse_argument(name);
            checker.term(syntax)
        });
        let found = match term {
            Some(Term::Overloads(overloads)) => {
                let is_ours = |id| self.decl(id).kind == DeclKind::Function && !self.is_library(id);
                let functions =
                    overloads.candidates.iter().map(|candidate| candidate.decl).filter(|function| is_ours(function.id));
                functions
                    .min_by_key(|function| !self.has_definition(function.id))
                    .map(|function| (function, overloads.explicit))
            }
            _ => None,
        };
        let Some((function, explicit)) = found else {
            // An earlier error may be why it is missing.
            if self.has_errors() {
                return None;
            }
            let module = self.module(self.decl(self.context.scope).module);
            let end = module.files.first().map_or(0, |&file| self.sources.file(file).span().end);
            let first = self.members(module.decl).first().and_then(|&id| self.decl(id).syntax);
            self.error(
                38000,
                first.map_or(Span::new(end, end), |first| first.span),
                format!("there is no function `{name}` to be the entry point"),
            );
            return None;
        };
        let decl = *self.decl(function.id);
        let Some(stage) =
            stage.and_then(stage_named).or_else(|| self.attempt(|checker| checker.marked_stage(function.id))?)
        else {
            let diagnostic = Diagnostic::error(38007, decl.span, format!("the entry point `{name}` has no stage"));
            self.report(diagnostic.help("write `[shader(\"compute\")]` before it, or pass `-stage`"));
            return None;
        };
        let own = explicit.and_then(|explicit| self.group_arguments(function.id, explicit)).unwrap_or_default();
        let function = DeclRef { id: function.id, args: self.extended(function.args, &own) };
        Some(EntryPoint { function, name: decl.name.to_string(), stage: stage.into() })
    }
}
