//! The stored type of each type, and the handles that refer to stored types. Mapping a type twice changes nothing.

use rustc_hash::FxHashMap;
use slangpad_ir::{Attribute, Field, Module, Struct, Type, TypeId, Types};
use slangpad_layout::Rules;

use super::{Form, Policy, STORED};

pub(super) struct StoredTypes<'a> {
    pub policy: &'a dyn Policy,
    stored: FxHashMap<(TypeId, Rules), TypeId>,
    differs: FxHashMap<(TypeId, Rules), bool>,
    /// Whether any type so far is stored as another.
    pub any_differs: bool,
}

impl<'a> StoredTypes<'a> {
    pub fn new(policy: &'a dyn Policy) -> Self {
        Self { policy, stored: FxHashMap::default(), differs: FxHashMap::default(), any_differs: false }
    }

    /// Makes every handle that is declared in `module` refer to its stored type.
    pub fn map_declarations(&mut self, module: &mut Module) {
        let types = &mut module.types;
        let mapped: Vec<_> = types.all().ids().map(|ty| self.with_stored_contents(types, ty)).collect();
        if !self.any_differs {
            return;
        }
        let map = |ty: &mut TypeId| *ty = mapped.get(ty.index()).copied().unwrap_or(*ty);
        types.structs.values_mut().flat_map(|definition| &mut definition.fields).for_each(|field| map(&mut field.ty));
        module.globals.values_mut().for_each(|global| map(&mut global.ty));
        for function in module.functions.values_mut() {
            map(&mut function.result);
            function.parameters.iter_mut().for_each(|parameter| map(&mut parameter.ty));
            function.insts.values_mut().for_each(|inst| map(&mut inst.ty));
        }
    }

    /// The type in which memory under `rules` keeps a `ty`.
    pub fn of(&mut self, types: &mut Types, ty: TypeId, rules: Rules) -> TypeId {
        if let Some(&known) = self.stored.get(&(ty, rules)) {
            return known;
        }
        if !self.differs(types, ty, rules) {
            return self.with_stored_contents(types, ty);
        }
        self.any_differs = true;
        let stored = match (self.policy.form(types, ty, rules), types[ty].clone()) {
            (Form::Converted(stored), _) => stored,
            (Form::Vectors { by_column }, _) => {
                let vectors = vectors_of(types, ty, by_column);
                self.of(types, vectors, rules)
            }
            (form, Type::Array { element, len }) => {
                let mut element = self.of(types, element, rules);
                if let Form::Wrapped(decorations) = form {
                    let field = Field { decorations, ..Field::new("value", element) };
                    element = types.add_struct(marked(Struct::new("Padded", vec![field])));
                    self.differs.insert((element, rules), false);
                }
                types.intern(Type::Array { element, len })
            }
            (_, Type::Struct(id)) => return self.copy_struct(types, ty, types[id].clone(), rules),
            _ => ty,
        };
        self.stored.insert((ty, rules), stored);
        stored
    }

    /// The copy is known before its fields are, because they may point back to it.
    fn copy_struct(&mut self, types: &mut Types, ty: TypeId, mut definition: Struct, rules: Rules) -> TypeId {
        let id = types.structs.push(Struct::default());
        let copy = types.intern(Type::Struct(id));
        self.stored.insert((ty, rules), copy);
        self.differs.insert((copy, rules), false);
        for field in &mut definition.fields {
            field.ty = self.of(types, field.ty, rules);
        }
        let name = format!("{}Stored", definition.name);
        types[id] = marked(Struct { name, spelling: String::new(), differential: None, ..definition });
        copy
    }

    fn with_stored_contents(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        let Some(inner) = types.inner(ty) else { return ty };
        let contents = match self.policy.contents(types, ty) {
            Some(rules) if !matches!(types[ty], Type::Array { .. }) => self.of(types, inner, rules),
            _ => self.with_stored_contents(types, inner),
        };
        if contents == inner {
            return ty;
        }
        let mut handle = types[ty].clone();
        if let Type::Array { element, .. }
        | Type::Pointer { pointee: element, .. }
        | Type::Buffer { element, .. }
        | Type::ConstantBuffer { element, .. }
        | Type::ParameterBlock { element } = &mut handle
        {
            *element = contents;
        }
        types.intern(handle)
    }

    fn differs(&mut self, types: &mut Types, ty: TypeId, rules: Rules) -> bool {
        if let Some(&known) = self.differs.get(&(ty, rules)) {
            return known;
        }
        let parts: Vec<_> = match types[ty] {
            Type::Array { element, .. } => vec![element],
            _ => types.fields(ty).iter().map(|field| field.ty).collect(),
        };
        let differs = self.policy.form(types, ty, rules) != Form::Same
            || parts.into_iter().any(|part| self.differs(types, part, rules));
        self.differs.insert((ty, rules), differs);
        differs
    }
}

fn marked(mut definition: Struct) -> Struct {
    definition.decorations.attributes.push(Attribute::new(STORED, Vec::new()));
    definition
}

/// The array of the rows or the columns of a matrix.
pub(super) fn vectors_of(types: &mut Types, matrix: TypeId, by_column: bool) -> TypeId {
    let Type::Matrix { element, rows, columns, .. } = types[matrix] else { return matrix };
    let (count, len) = if by_column { (columns, rows) } else { (rows, columns) };
    let vector = types.vector(element, len);
    types.array(vector, count.into())
}
