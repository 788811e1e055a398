//! Converts whole values to their stored types and back, through one function for each type and direction.

use rustc_hash::FxHashMap;
use slangpad_ir::{Builder, Direction, Function, FunctionId, Op, Parameter, Type, TypeId, Types, Value};
use slangpad_layout::Rules;

use super::Form;
use super::types::{StoredTypes, vectors_of};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Pack,
    Unpack,
}

pub(super) struct Converters<'a> {
    pub stored: StoredTypes<'a>,
    /// To be added to the module in this order.
    pub functions: Vec<Function>,
    first_id: usize,
    known: FxHashMap<(TypeId, Rules, Way), FunctionId>,
}

impl<'a> Converters<'a> {
    pub fn new(stored: StoredTypes<'a>, first_id: usize) -> Self {
        Self { stored, functions: Vec::new(), first_id, known: FxHashMap::default() }
    }

    /// `value` taken from the type `plain` to its stored type, or the other way.
    pub fn convert(&mut self, builder: &mut Builder, value: Value, plain: TypeId, rules: Rules, way: Way) -> Value {
        let stored = self.stored.of(builder.types, plain, rules);
        let (from, to) = if way == Way::Pack { (plain, stored) } else { (stored, plain) };
        if matches!(builder.types[stored], Type::Scalar(_) | Type::Vector { .. }) || from == to {
            return builder.convert(value, to);
        }
        let function = self.known.get(&(plain, rules, way)).copied().unwrap_or_else(|| {
            let verb = if way == Way::Pack { "pack" } else { "unpack" };
            let name = format!("{verb}_{}", describe(builder.types, plain));
            let mut function = Function::new(name, vec![Parameter::new("value", from, Direction::In)], to);
            let mut builder = Builder::new(builder.types, &mut function);
            let result = self.body(&mut builder, plain, rules, way);
            builder.statement(Op::Return(Some(result)));
            let id = FunctionId((self.first_id + self.functions.len()) as u32);
            self.functions.push(function);
            self.known.insert((plain, rules, way), id);
            id
        });
        builder.call(function, vec![value], to)
    }

    /// An element of a stored array, out of its wrapper if it has one.
    pub fn element(&self, builder: &mut Builder, array: Value, index: Value, plain: TypeId, rules: Rules) -> Value {
        let element = builder.index(array, index);
        let wrapped = matches!(self.stored.policy.form(builder.types, plain, rules), Form::Wrapped(_));
        if wrapped { builder.field(element, 0) } else { element }
    }

    fn body(&mut self, builder: &mut Builder, plain: TypeId, rules: Rules, way: Way) -> Value {
        let (source, to) = (builder.parameter(0), builder.function.result);
        if let Form::Vectors { by_column } = self.stored.policy.form(builder.types, plain, rules) {
            let vectors = vectors_of(builder.types, plain, by_column);
            if way == Way::Pack {
                let array = regroup(builder, source, vectors, by_column);
                return self.convert(builder, array, vectors, rules, way);
            }
            let array = self.convert(builder, source, vectors, rules, way);
            return regroup(builder, array, plain, by_column);
        }
        if let Type::Array { element, len } = builder.types[plain] {
            let (result, count) = (builder.variable("result", to, None), builder.u32(len.unwrap_or(0)));
            builder.counted_loop(count, |builder, index| {
                let [source, target] = [(source, Way::Unpack), (result, Way::Pack)].map(|(array, stored_when)| {
                    if way == stored_when {
                        self.element(builder, array, index, plain, rules)
                    } else {
                        builder.index(array, index)
                    }
                });
                let converted = self.convert(builder, source, element, rules, way);
                builder.store(target, converted);
            });
            return builder.load(result);
        }
        let types: Vec<_> = builder.types.fields(plain).iter().map(|field| field.ty).collect();
        let fields = builder.members(source).into_iter().zip(types);
        let fields = fields.map(|(field, ty)| self.convert(builder, field, ty, rules, way)).collect();
        builder.construct(to, fields)
    }
}

/// The vectors of `source` as a `to`, transposed or not.
fn regroup(builder: &mut Builder, source: Value, to: TypeId, transpose: bool) -> Value {
    let mut vectors = builder.members(source);
    if let (true, Some(vector), Some(count)) = (transpose, builder.types.element(to), builder.types.member_count(to)) {
        let across = |index| {
            let components = vectors.iter().map(|&vector| builder.member(vector, index)).collect();
            builder.construct(vector, components)
        };
        vectors = (0..count).map(across).collect();
    }
    builder.construct(to, vectors)
}

fn describe(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Matrix { element, rows, columns, .. } => format!("{}{rows}x{columns}", element.name()),
        Type::Struct(id) => types[id].name.clone(),
        _ => "array".into(),
    }
}
