//! Global variables: shader parameters, `static` and `groupshared` variables, and constants.

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_check::tree::ExprKind;
use slangpad_check::{DeclKind, DeclRef, Ty};
use slangpad_ir::primitive::Dialect;
use slangpad_ir::simplify::{fold, inline_call};
use slangpad_ir::{Attribute, Builder, Constant, DataLayout, FunctionId, Global, GlobalId, GlobalKind, Op, Type};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast;

use crate::Lowerer;
use crate::body::BodyLowerer;
use crate::writes::for_each_expression;

/// How many constants may wait on one another, since each is lowered inside its first user.
const MAX_CHAIN: usize = 64;

/// What a use of a global turns into.
#[derive(Clone)]
pub(crate) enum Storage {
    Variable(GlobalId),
    /// The contents of a constant buffer that the source declared as a plain variable.
    Buffered(GlobalId),
    Folded(Constant),
    /// A constant that takes code to work out.
    Computed(FunctionId),
    /// A static local, initialised when it is first used.
    Guarded {
        variable: GlobalId,
        ready: GlobalId,
        initializer: FunctionId,
    },
}

#[derive(Default)]
pub(crate) struct GlobalTable<'a> {
    storage: FxHashMap<DeclRef<'a>, Storage>,
    /// The globals whose initialisers are being lowered.
    chain: Vec<DeclRef<'a>>,
    /// The statics that each entry point must initialise.
    initializers: Vec<(DeclRef<'a>, GlobalId, FunctionId)>,
}

enum Initial {
    Constant(Constant),
    Code(FunctionId),
}

impl<'a> Lowerer<'_, 'a> {
    /// Shader parameters take part in layout whether or not they are used.
    pub fn lower_parameters(&mut self) {
        for &id in &self.program.globals {
            if self.checker.is_shader_parameter(id) {
                self.site = self.user_span(id);
                self.global(DeclRef { id, args: &[] });
            }
        }
    }

    pub fn global_type(&mut self, global: DeclRef<'a>) -> Ty<'a> {
        self.field_type(global, global.id)
    }

    pub fn global(&mut self, global: DeclRef<'a>) -> Storage {
        if let Some(storage) = self.globals.storage.get(&global) {
            return storage.clone();
        }
        let storage = self.allocate(global);
        self.globals.storage.entry(global).or_insert(storage).clone()
    }

    fn allocate(&mut self, global: DeclRef<'a>) -> Storage {
        let decl = *self.checker.decl(global.id);
        let checked = self.global_type(global);
        let is_parameter = self.checker.is_shader_parameter(global.id);
        let kind = match () {
            _ if decl.has_keyword("groupshared") || decl.has_keyword("shared") && !is_parameter => {
                GlobalKind::GroupShared
            }
            _ if decl.has_keyword("in") => GlobalKind::Input,
            _ if decl.has_keyword("out") => GlobalKind::Output,
            _ if is_parameter => GlobalKind::Parameter,
            _ if decl.has_keyword("const") || decl.has_keyword("let") => GlobalKind::Constant,
            _ => GlobalKind::Static,
        };
        if is_parameter {
            self.expose(checked);
        }
        let mut lowered = Global::new(self.member_name(global.id), self.ty(checked), kind);
        lowered.span = self.user_span(global.id);
        lowered.decorations = self.decorations(global);
        let passes_data = ["rayPayload", "callableData", "hitAttribute", "hitObjectAttribute", "taskPayload"];
        if let Some(word) = decl
            .modifiers
            .iter()
            .map(|it| it.name.as_str())
            .find(|word| passes_data.iter().any(|it| word.starts_with(it)))
            && (kind != GlobalKind::Static
                || word == "hitObjectAttributeEXT"
                || !matches!(self.options.dialect, Dialect::Glsl | Dialect::Spirv))
        {
            self.unsupported(&format!("a `{word}` global on this target"));
        }
        if kind == GlobalKind::Parameter {
            return self.allocate_parameter(global, lowered);
        }
        let is_table = self.module.types.scalar_of(lowered.ty).is_none();
        let initializer = match (self.initial(global, checked), kind) {
            (None, GlobalKind::Constant) => {
                if decl.has_keyword("extern") {
                    self.reject_undefined(global.id);
                }
                return Storage::Folded(Constant::zero(&self.module.types, lowered.ty));
            }
            (Some(Initial::Code(function)), GlobalKind::Constant) => return Storage::Computed(function),
            (Some(Initial::Constant(constant)), GlobalKind::Constant)
                if !is_table || !matches!(constant, Constant::Composite(_)) =>
            {
                return Storage::Folded(constant);
            }
            (Some(Initial::Constant(constant)), _) => {
                lowered.initial = Some(constant);
                None
            }
            (Some(Initial::Code(function)), _) => Some(function),
            (None, _) => None,
        };
        let ready_name = format!("{}_ready", lowered.name);
        let variable = self.module.globals.push(lowered);
        match initializer {
            Some(initializer) if self.checker.decl(decl.parent).kind == DeclKind::Scope => {
                let mut ready = Global::new(ready_name, slangpad_ir::TypeId::BOOL, GlobalKind::Static);
                ready.initial = Some(Constant::zero(&self.module.types, ready.ty));
                return Storage::Guarded { variable, ready: self.module.globals.push(ready), initializer };
            }
            Some(initializer) => self.globals.initializers.push((global, variable, initializer)),
            None => {}
        }
        Storage::Variable(variable)
    }

    fn allocate_parameter(&mut self, global: DeclRef<'a>, mut lowered: Global) -> Storage {
        let has_any = |names: &[&str]| names.iter().any(|name| lowered.decorations.has(name));
        let is_buffered = has_any(&["vk_push_constant", "vk_shader_record"])
            && !matches!(self.module.types[lowered.ty], Type::ConstantBuffer { .. } | Type::Buffer { .. });
        if has_any(&["vk_constant_id", "vk_specialization_constant"]) {
            let ty = self.global_type(global);
            if let Some(Initial::Constant(constant)) = self.initial(global, ty) {
                lowered.initial = Some(constant);
            }
        }
        if let Some(ast::DeclKind::Block { keyword, .. }) =
            self.checker.decl(global.id).syntax.map(|syntax| syntax.kind)
            && keyword.as_str() == "tbuffer"
        {
            lowered.decorations.attributes.push(Attribute::new("tbuffer", Vec::new()));
        }
        if is_buffered {
            lowered.ty =
                self.module.types.intern(Type::ConstantBuffer { element: lowered.ty, layout: DataLayout::Default });
        }
        let id = self.module.globals.push(lowered);
        if is_buffered { Storage::Buffered(id) } else { Storage::Variable(id) }
    }

    fn initial(&mut self, global: DeclRef<'a>, ty: Ty<'a>) -> Option<Initial> {
        self.checker.body(global.id)?;
        let name = self.member_name(global.id);
        if self.globals.chain.contains(&global) {
            self.error(40002, format!("the value of `{name}` depends on itself"));
            return None;
        }
        if self.globals.chain.len() >= MAX_CHAIN {
            self.report(Diagnostic::limit(self.site, format!("more than {MAX_CHAIN} constants wait on one another")));
            return None;
        }
        self.globals.chain.push(global);
        if self.globals.chain.len() == MAX_CHAIN / 2 {
            self.lower_dependencies(global);
        }
        let site = self.site;
        let function = BodyLowerer::lower_initializer(self, global, name, ty);
        self.site = site;
        self.globals.chain.pop();
        let constant = match function[function.body].last().map(|&last| &function[last].op) {
            Some(&Op::Return(Some(value))) if function.callees().is_empty() => {
                fold(&self.module.types, &function, value)
            }
            _ => None,
        };
        Some(constant.map_or_else(|| Initial::Code(self.module.functions.push(function)), Initial::Constant))
    }

    /// Lowers the globals that an initialiser reads, the deepest first, so that none of them has to wait on another.
    fn lower_dependencies(&mut self, root: DeclRef<'a>) {
        let mut seen: FxHashSet<_> = self.globals.chain.iter().copied().collect();
        let mut pending = vec![(root, false)];
        while let Some((global, is_ready)) = pending.pop() {
            if is_ready {
                self.global(global);
                continue;
            }
            pending.extend((global != root).then_some((global, true)));
            let statements = self.checker.body(global.id).map_or(&[][..], |body| body.statements);
            for_each_expression(statements, &mut |expr| {
                if let ExprKind::Global(read) = expr.kind
                    && read.args.is_empty()
                    && !self.globals.storage.contains_key(&read)
                    && seen.insert(read)
                {
                    pending.extend(self.checker.implementation(read).map(|read| (read, false)));
                }
            });
        }
    }

    /// Runs the initialisers of statics at the start of each entry point that uses them: in the order of declaration,
    /// except that each comes after those that it reads.
    pub fn initialize_statics(&mut self) {
        if self.globals.initializers.is_empty() {
            return;
        }
        self.globals.initializers.sort_by_cached_key(|(global, ..)| global.id.index());
        for index in 0..self.module.entry_points.len() {
            let entry = self.module.entry_points[index].function;
            let mut order = Vec::new();
            self.order_initializers(entry, &mut FxHashSet::default(), &mut order);
            let mut function = std::mem::take(&mut self.module.functions[entry]);
            let body = function.body;
            let rest = std::mem::take(&mut function[body]);
            let mut builder = Builder::new(&mut self.module.types, &mut function);
            for (global, initializer) in order {
                if let Some(value) = inline_call(&mut builder, &self.module.functions[initializer], Vec::new()) {
                    let place = builder.global(global, builder.ty(value));
                    builder.store(place, value);
                }
            }
            function[body].extend(rest);
            self.module.functions[entry] = function;
        }
    }

    fn order_initializers(
        &self,
        user: FunctionId,
        seen: &mut FxHashSet<GlobalId>,
        order: &mut Vec<(GlobalId, FunctionId)>,
    ) {
        let mut used = FxHashSet::default();
        let mut roots = vec![user];
        let mut visited = FxHashSet::default();
        // A derivative has no body yet, but will use what its primal does.
        while !roots.is_empty() {
            for id in self.module.reachable_from(std::mem::take(&mut roots)) {
                let function = &self.module.functions[id];
                if visited.insert(id) {
                    roots.extend(function.derivatives.related());
                    used.extend(function.insts.values().filter_map(|inst| match inst.op {
                        Op::Global(global) => Some(global),
                        _ => None,
                    }));
                }
            }
        }
        for &(_, global, initializer) in &self.globals.initializers {
            if used.contains(&global) && seen.insert(global) {
                self.order_initializers(initializer, seen, order);
                order.push((global, initializer));
            }
        }
    }
}
