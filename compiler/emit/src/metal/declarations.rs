//! Metal's functions and entry points, and the way that globals reach them.

use slangpad_ir::{Direction, EntryPoint, FunctionId, Global, GlobalId, GlobalKind, Stage, Type, TypeId};
use slangpad_passes::shading::marks;
use slangpad_source::Span;

use super::Metal;
use super::types::{stage_attribute, texture_name};
use crate::kernel_name;
use crate::shading::{TypeNames, dimensions, used_globals};
use crate::writer::{Expr, Writer, list};

impl Metal {
    pub(super) fn module(&mut self, w: &mut Writer) {
        let (module, functions) = (w.module, w.module.reachable_functions());
        module.entry_points.iter().for_each(|entry_point| w.names.claim(&kernel_name(&entry_point.name)));
        for id in used_globals(module, &functions).into_iter().filter(|&id| is_constant(&module.globals[id])) {
            self.declare_constant(w, id);
        }
        let mut is_method = module.functions.table(false);
        for id in functions {
            is_method[id] = !received_globals(w, &[id]).is_empty()
                || module.functions[id].callees().into_iter().any(|callee| is_method[callee]);
            if let Some(entry_point) = module.entry_points.iter().find(|entry_point| entry_point.function == id) {
                let mut methods = module.reachable_from(vec![id]);
                methods.retain(|&method| is_method[method] || method == id);
                self.entry_point(w, entry_point, &methods);
            } else if !is_method[id] {
                self.define_function(w, id, "static ");
            }
        }
    }

    fn declare_constant(&mut self, w: &mut Writer, id: GlobalId) {
        let global = &w.module.globals[id];
        w.span = global.span;
        let (ty, name) = (self.name_of(w, global.ty), w.global_name(id));
        let initial = global.initial.as_ref().map(|initial| w.constant(self, initial, global.ty));
        match (marks::number_of(global, marks::CONSTANT_ID), initial) {
            (Some(id), Some(default)) => {
                let given = w.names.global(&format!("{name}_given"));
                w.line(format!("constant {ty} {given} [[function_constant({id})]];"));
                w.line(format!("constant {ty} {name} = is_function_constant_defined({given}) ? {given} : {default};"));
            }
            (Some(id), None) => w.line(format!("constant {ty} {name} [[function_constant({id})]];")),
            (None, initial) => w.line(format!("constant {ty} {name} = {};", initial.unwrap_or_default())),
        }
    }

    fn define_function(&mut self, w: &mut Writer, id: FunctionId, qualifier: &str) {
        let (names, function) = (w.begin_function(id), w.function());
        let parameters =
            list(function.parameters.iter().zip(names).map(|(parameter, name)| match parameter.direction {
                Direction::In => format!("{} {name}", self.name_of(w, parameter.ty)),
                _ => format!("thread {}& {name}", self.name_of(w, parameter.ty)),
            }));
        let head = format!("{qualifier}{} {}({parameters})", self.name_of(w, function.result), w.function_name(id));
        w.text.gap();
        w.open(&head);
        w.body(self);
        w.end_function();
    }

    /// `methods` are the functions that need its globals, ending with its own.
    fn entry_point(&mut self, w: &mut Writer, entry_point: &EntryPoint, methods: &[FunctionId]) {
        let (module, name, stage) = (w.module, kernel_name(&entry_point.name), entry_point.stage);
        let globals = received_globals(w, methods);
        let members: Vec<_> = globals.iter().map(|&id| (id, self.global_type(w, id), w.global_name(id))).collect();
        let program = (methods.len() > 1).then(|| w.names.ty(&format!("{}Program", entry_point.name)));
        if let Some(program) = &program {
            w.text.gap();
            w.open(&format!("struct {program}"));
            for (id, ty, name) in &members {
                let global = &module.globals[*id];
                let reference = if global.kind == GlobalKind::GroupShared { "&" } else { "" };
                w.text.line(format!("{ty}{reference} {name};"), global.span);
            }
            methods.iter().for_each(|&method| self.define_function(w, method, ""));
            w.text.close(";", w.span);
        }

        let (names, function) = (w.begin_function(entry_point.function), w.function());
        let (mut parameters, mut arguments) = self.stage_inputs(w, entry_point, names);
        for (id, ty, name) in members.iter().filter(|(id, ..)| module.globals[*id].kind == GlobalKind::Parameter) {
            let global = &module.globals[*id];
            let table = match module.types[dimensions(&module.types, global.ty).0] {
                Type::Texture(_) => "texture",
                Type::Sampler { .. } => "sampler",
                _ => "buffer",
            };
            let index = global.decorations.registers.first().map_or(0, |register| register.index);
            parameters.push((format!("{ty} {name} [[{table}({index})]]"), global.span));
        }
        let keyword = match stage {
            Stage::Compute => "kernel".into(),
            Stage::Vertex | Stage::Fragment => stage.name().into(),
            _ => w.unsupported(format_args!("the {} stage", stage.name())).text,
        };
        let head = format!("{keyword} {} {name}(", self.name_of(w, function.result));
        w.text.gap();
        match parameters.pop() {
            None => w.open(&(head + ")")),
            Some((last, span)) => {
                w.line(head);
                parameters.into_iter().for_each(|(parameter, span)| w.text.line(format!("    {parameter},"), span));
                w.text.open(&format!("    {last})"), span);
            }
        }
        for (id, ty, name) in &members {
            let global = &module.globals[*id];
            match (global.kind, &global.initial) {
                (GlobalKind::Parameter, _) => {}
                (GlobalKind::GroupShared, _) => w.text.line(format!("{ty} {name};"), global.span),
                (_, initial) => {
                    let initial =
                        initial.as_ref().map_or(Expr::atom("{}"), |initial| w.constant(self, initial, global.ty));
                    w.text.line(format!("{ty} {name} = {initial};"), global.span);
                }
            }
        }
        if let Some(program) = program {
            let (members, run) = (list(members.iter().map(|(.., name)| name)), w.function_name(entry_point.function));
            let keyword = if function.result == TypeId::VOID { "" } else { "return " };
            w.line(format!("{keyword}{program}{{{members}}}.{run}({});", list(&arguments)));
        } else {
            arguments.drain(..).enumerate().for_each(|(index, argument)| w.bind_parameter(index, argument));
            w.body(self);
        }
        w.end_function();
    }

    /// The declarations of an entry point's inputs, and the expression for each of the function's parameters. Inputs
    /// with locations come in one struct.
    fn stage_inputs(
        &mut self,
        w: &mut Writer,
        entry_point: &EntryPoint,
        names: Vec<String>,
    ) -> (Vec<(String, Span)>, Vec<Expr>) {
        let (function, holder) = (w.function(), w.names.local("in"));
        let (mut parameters, mut fields, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (parameter, name) in function.parameters.iter().zip(names) {
            let attribute = stage_attribute(entry_point.stage, true, &parameter.decorations);
            let declaration = format!("{} {name}{attribute}", self.name_of(w, parameter.ty));
            if parameter.decorations.has(marks::BUILT_IN) {
                parameters.push((declaration, parameter.span));
                arguments.push(Expr::atom(name));
            } else {
                fields.push((declaration + ";", parameter.span));
                arguments.push(Expr::atom(&holder).member(&name));
            }
        }
        if !fields.is_empty() {
            let ty = w.names.ty(&format!("{}Input", entry_point.name));
            self.definitions.braced(&format!("struct {ty}"), fields, ";", function.span);
            parameters.insert(0, (format!("{ty} {holder} [[stage_in]]"), function.span));
        }
        (parameters, arguments)
    }

    fn global_type(&mut self, w: &mut Writer, id: GlobalId) -> String {
        let (types, global) = (&w.module.types, &w.module.globals[id]);
        w.span = global.span;
        let (element, array) = dimensions(types, global.ty);
        let name = match types[element] {
            _ if global.kind == GlobalKind::GroupShared => {
                return format!("threadgroup {}", self.name_of(w, global.ty));
            }
            _ if global.kind != GlobalKind::Parameter => return self.name_of(w, global.ty),
            Type::Texture(texture) => texture_name(w, texture, texture.shadow || self.depth_textures.contains(&id)),
            _ => self.name_of(w, element),
        };
        match types[global.ty] {
            _ if array.is_empty() => name,
            Type::Array { element: inner, len: Some(len) } if inner == element && !name.ends_with('*') => {
                format!("array<{name}, {len}>")
            }
            _ => w.unsupported("an array of buffers, or a nested or unsized array of resources").text,
        }
    }
}

/// Whether a global is declared at the top level.
fn is_constant(global: &Global) -> bool {
    global.kind == GlobalKind::Constant || global.decorations.has(marks::CONSTANT_ID)
}

/// The globals of these functions that only an entry point can declare.
fn received_globals(w: &Writer, functions: &[FunctionId]) -> Vec<GlobalId> {
    used_globals(w.module, functions).into_iter().filter(|&id| !is_constant(&w.module.globals[id])).collect()
}
