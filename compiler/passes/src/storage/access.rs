//! Rewrites the places that lie in stored memory, and everything that reads or writes them.

use rustc_hash::FxHashMap;
use slangpad_ir::{Arena, Builder, Direction, FunctionId, GlobalId, Module, Op, Rewrite, Type, TypeId, Value, rewrite};
use slangpad_layout::Rules;
use slangpad_source::Diagnostic;

use super::Form;
use super::convert::{Converters, Way};
use super::types::vectors_of;

/// A place whose type in memory is not the type that the program sees.
#[derive(Clone, Copy)]
struct View {
    place: Value,
    plain: TypeId,
    rules: Rules,
    /// If present, this is that row of `place`, a matrix kept by columns: it has no place of its own.
    row: Option<Value>,
}

pub(super) fn rewrite_module(module: &mut Module, converters: &mut Converters) -> Result<(), Diagnostic> {
    let policy = converters.stored.policy;
    let mut globals = module.globals.table(None);
    for (id, global) in module.globals.iter() {
        globals[id] = policy.global(global);
    }
    // What a pointer is made to must be kept as pointers expect it.
    let mut variables = FxHashMap::default();
    let is_address = |op: &Op| matches!(op, Op::AddressOf(_));
    for id in if converters.stored.any_differs { module.reachable_with(&is_address) } else { Vec::new() } {
        let function = &module.functions[id];
        function.walk(function.body, &mut |_, inst| {
            if let Op::AddressOf(place) = inst.op
                && let Some(rules) = policy.contents(&module.types, inst.ty)
            {
                match function[function.root(place)].op {
                    Op::Global(global) if module.globals[global].initial.is_none() => globals[global] = Some(rules),
                    _ => drop(variables.insert((id, function.root(place)), rules)),
                }
            }
        });
    }
    for id in module.globals.ids() {
        if let Some(rules) = globals[id] {
            module.globals[id].ty = converters.stored.of(&mut module.types, module.globals[id].ty, rules);
        }
    }
    let mut parameters = FxHashMap::default();
    for id in module.entry_points.iter().map(|entry_point| entry_point.function) {
        for (index, parameter) in (0u32..).zip(&mut module.functions[id].parameters) {
            if let Some(rules) = policy.parameter(parameter).filter(|_| parameter.direction == Direction::In) {
                parameter.ty = converters.stored.of(&mut module.types, parameter.ty, rules);
                parameters.insert((id, index), rules);
            }
        }
    }
    if !converters.stored.any_differs {
        return Ok(());
    }
    let order = module.reachable_functions();
    let mut directions = module.functions.table(Vec::new());
    for &id in &order {
        directions[id] = module.functions[id].parameters.iter().map(|parameter| parameter.direction).collect();
    }
    let roots = Roots { globals, variables, parameters, directions };
    for id in order {
        let mut rewriter = Rewriter { converters, roots: &roots, id, views: FxHashMap::default(), error: None };
        rewrite(&mut module.types, &mut module.functions[id], &mut |builder, value| rewriter.visit(builder, value));
        rewriter.error.map_or(Ok(()), Err)?;
    }
    Ok(())
}

/// The declarations that are in stored memory, and how each function takes its arguments.
struct Roots {
    globals: Arena<GlobalId, Option<Rules>>,
    variables: FxHashMap<(FunctionId, Value), Rules>,
    parameters: FxHashMap<(FunctionId, u32), Rules>,
    directions: Arena<FunctionId, Vec<Direction>>,
}

struct Rewriter<'a, 'p> {
    converters: &'a mut Converters<'p>,
    roots: &'a Roots,
    id: FunctionId,
    views: FxHashMap<Value, View>,
    error: Option<Diagnostic>,
}

impl Rewriter<'_, '_> {
    fn visit(&mut self, builder: &mut Builder, value: Value) -> Rewrite {
        let plain = builder.ty(value);
        if let Some(rules) = self.root_rules(builder, value) {
            return self.root(builder, value, rules);
        }
        let mut first = None;
        builder.function[value].op.for_each_operand(|operand| first = first.or(self.views.get(&operand).copied()));
        match (builder.function[value].op.clone(), first) {
            (Op::AddressOf(place), view) => {
                if view.is_some_and(|view| view.row.is_some()) || builder.types.inner(plain) != Some(builder.ty(place))
                {
                    self.refuse(builder, "a pointer to a part of memory that the target lays out in another order");
                }
                Rewrite::Keep
            }
            (Op::Field { index, .. }, Some(view)) => {
                let place = builder.field(view.place, index);
                Rewrite::Replace(self.remember(builder, View { place, plain, ..view }))
            }
            (Op::Index { index, .. }, Some(view)) => {
                let part = self.index(builder, view, index, plain);
                if part.row.is_some() {
                    self.views.insert(value, part);
                    return Rewrite::Remove;
                }
                Rewrite::Replace(self.remember(builder, part))
            }
            (Op::Load(_), Some(view)) => {
                let loaded = self.load(builder, view);
                builder.function[loaded].name = builder.function[value].name.take();
                Rewrite::Replace(loaded)
            }
            (Op::Store { value: stored, .. }, Some(view)) => {
                self.store(builder, view, stored);
                Rewrite::Remove
            }
            (Op::StoreLanes { lanes, value: stored, .. }, Some(view)) => {
                self.store_lanes(builder, view, &lanes, stored);
                Rewrite::Remove
            }
            (op, Some(_)) => Rewrite::Replace(self.call_with_copies(builder, value, op)),
            (_, None) => Rewrite::Keep,
        }
    }

    fn root_rules(&self, builder: &Builder, value: Value) -> Option<Rules> {
        match builder.function[value].op {
            Op::Global(global) => self.roots.globals[global],
            Op::Parameter(index) => self.roots.parameters.get(&(self.id, index)).copied(),
            Op::Variable { .. } => self.roots.variables.get(&(self.id, value)).copied(),
            Op::Element { buffer: handle, .. } | Op::Deref(handle) => {
                self.converters.stored.policy.contents(builder.types, builder.ty(handle))
            }
            _ => None,
        }
    }

    fn root(&mut self, builder: &mut Builder, value: Value, rules: Rules) -> Rewrite {
        let plain = builder.ty(value);
        let stored = self.converters.stored.of(builder.types, plain, rules);
        match builder.function[value].op {
            _ if stored == plain => return Rewrite::Keep,
            Op::Parameter(index) => {
                let parameter = builder.parameter(index);
                return Rewrite::Replace(self.converters.convert(builder, parameter, plain, rules, Way::Unpack));
            }
            Op::Variable { initial: Some(initial) } => {
                let initial = Some(self.converters.convert(builder, initial, plain, rules, Way::Pack));
                builder.function[value].op = Op::Variable { initial };
            }
            _ => {}
        }
        builder.function[value].ty = stored;
        self.remember(builder, View { place: value, plain, rules, row: None });
        Rewrite::Keep
    }

    fn remember(&mut self, builder: &Builder, view: View) -> Value {
        if builder.ty(view.place) != view.plain {
            self.views.insert(view.place, view);
        }
        view.place
    }

    /// The element, row or component of `view`, whose plain type is `plain`.
    fn index(&mut self, builder: &mut Builder, view: View, index: Value, plain: TypeId) -> View {
        let rules = view.rules;
        let place = match (self.converters.stored.policy.form(builder.types, view.plain, rules), view.row) {
            (Form::Vectors { by_column: true }, None) => return View { row: Some(index), ..view },
            (Form::Vectors { by_column }, row) => {
                let vectors = vectors_of(builder.types, view.plain, by_column);
                let vector = self.converters.element(builder, view.place, index, vectors, rules);
                row.map_or(vector, |row| builder.index(vector, row))
            }
            _ => self.converters.element(builder, view.place, index, view.plain, rules),
        };
        View { place, plain, rules, row: None }
    }

    fn component(&mut self, builder: &mut Builder, vector: View, lane: u8) -> View {
        let scalar = builder.types.scalar_of(vector.plain).map_or(vector.plain, TypeId::scalar);
        let lane = builder.i32(lane.into());
        self.index(builder, vector, lane, scalar)
    }

    fn load(&mut self, builder: &mut Builder, view: View) -> Value {
        if let (Some(_), &Type::Matrix { element, columns, .. }) = (view.row, &builder.types[view.plain]) {
            let load_lane = |lane| {
                let component = self.component(builder, view, lane);
                self.load(builder, component)
            };
            let (components, row) = ((0..columns).map(load_lane).collect(), builder.types.vector(element, columns));
            return builder.construct(row, components);
        }
        self.check_sized(builder, view);
        let loaded = builder.load(view.place);
        self.converters.convert(builder, loaded, view.plain, view.rules, Way::Unpack)
    }

    fn store(&mut self, builder: &mut Builder, view: View, value: Value) {
        if view.row.is_some() {
            return self.store_lanes(builder, view, &[0, 1, 2, 3], value);
        }
        self.check_sized(builder, view);
        let packed = self.converters.convert(builder, value, view.plain, view.rules, Way::Pack);
        builder.store(view.place, packed);
    }

    fn store_lanes(&mut self, builder: &mut Builder, view: View, lanes: &[u8], value: Value) {
        for (&lane, component) in lanes.iter().zip(builder.members(value)) {
            let target = self.component(builder, view, lane);
            self.store(builder, target, component);
        }
    }

    /// Passes a plain copy of each stored place among the arguments, and writes it back.
    fn call_with_copies(&mut self, builder: &mut Builder, call: Value, mut op: Op) -> Value {
        let directions = match op {
            Op::Call { function, .. } => &self.roots.directions[function][..],
            _ => &[],
        };
        let (mut directions, mut copies) = (directions.iter(), Vec::new());
        op.for_each_operand_mut(|operand| {
            let direction = directions.next();
            let Some(&view) = self.views.get(operand) else { return };
            if direction == Some(&Direction::Ref) {
                self.refuse(builder, "a reference to a part of memory that the target lays out in another order");
            }
            let initial = self.load(builder, view);
            *operand = builder.variable("", builder.ty(initial), Some(initial));
            copies.push((view, *operand));
        });
        let result = builder.push(op, builder.ty(call));
        builder.function[result].name = builder.function[call].name.take();
        for (view, copy) in copies {
            let value = builder.load(copy);
            self.store(builder, view, value);
        }
        result
    }

    fn check_sized(&mut self, builder: &Builder, view: View) {
        let types = &*builder.types;
        if types.contains(view.plain, &|part| matches!(types[part], Type::Array { len: None, .. })) {
            self.refuse(builder, "a copy of an unsized array that the target lays out in another order");
        }
    }

    fn refuse(&mut self, builder: &Builder, what: &str) {
        self.error.get_or_insert(Diagnostic::unsupported(builder.span, what));
    }
}
