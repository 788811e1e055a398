//! What structs and enums are made of.

use crate::decl::{DeclId, DeclKind, DeclRef, Direction, Lazy, Parameter, Signature};
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_syntax::ast::ModifierKind;

impl<'a> Checker<'a> {
    /// Whether it is a struct that is nothing but its fields.
    pub(crate) fn is_plain_struct(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        decl.kind == DeclKind::Struct && !decl.has_attribute("__builtin_type") && !self.is_link_time_type(id)
    }

    /// A struct's fields in order, after one called `base` for the struct that it derives from.
    pub fn fields(&mut self, owner: DeclRef<'a>) -> &'a [DeclId] {
        let id = owner.id;
        let find = |checker: &mut Self| {
            let mut fields = Vec::new();
            if let Some(base) = checker.base_struct(id) {
                fields.push(checker.synthesise(DeclKind::Field, checker.name("base"), id, checker.decl(id).span));
                checker.decl_mut(fields[0]).facts.ty = Lazy::Known(base);
            }
            fields.extend(checker.members(id).iter().filter(|&&member| checker.decl(member).kind == DeclKind::Field));
            checker.arena.slice(&fields)
        };
        self.lazily(id, |facts| &mut facts.fields, find).unwrap_or(&[])
    }

    pub(crate) fn base_struct(&mut self, id: DeclId) -> Option<Ty<'a>> {
        let bases = self.bases(id);
        bases
            .iter()
            .copied()
            .find(|base| base.as_named().is_some_and(|base| base.id != id && self.is_plain_struct(base.id)))
    }

    /// The type that a constant buffer or a parameter block holds.
    pub(crate) fn pointee_of_wrapper(&self, ty: Ty<'a>) -> Option<Ty<'a>> {
        ty.as_named().filter(|named| self.decl(named.id).has_attribute("__pointer_like"))?.args.first().copied()
    }

    pub fn bit_width(&mut self, field: DeclId) -> Option<u32> {
        let width =
            self.decl(field).modifiers.iter().find(|modifier| modifier.kind == ModifierKind::BitField)?.args.first()?;
        let width =
            self.lazily(field, |facts| &mut facts.constant, |checker| Some(checker.generic_argument(width)))??;
        u32::try_from(width.as_int()?).ok()
    }

    pub(crate) fn declares_constructor(&mut self, id: DeclId) -> bool {
        !self.members_named(id, self.name("__init")).is_empty()
    }

    /// The constructor that a struct without any is given: a parameter for each field that is as visible as the struct.
    /// It has no body, since a call of it is written as the struct's value.
    pub(crate) fn memberwise_constructor(&mut self, id: DeclId) -> Option<DeclId> {
        self.lazily(
            id,
            |facts| &mut facts.memberwise,
            |checker| {
                if !checker.is_plain_struct(id) || checker.declares_constructor(id) {
                    return None;
                }
                let mut params = checker.memberwise_parameters(checker.identity(id));
                let required = params.iter().rposition(|param| !param.has_default).map_or(0, |last| last + 1);
                params[..required].iter_mut().for_each(|param| param.has_default = false);
                let (params, result) = (checker.arena.slice(&params), checker.self_type(id));
                let constructor =
                    checker.synthesise(DeclKind::Constructor, checker.name("__init"), id, checker.decl(id).span);
                let signature = Signature { this: None, params, result, result_no_diff: false, throws: None };
                checker.decl_mut(constructor).facts.signature = Lazy::Known(checker.arena.alloc(signature));
                Some(constructor)
            },
        )?
    }

    /// Each names its field as its declaration. Those of a base struct come first.
    fn memberwise_parameters(&mut self, owner: DeclRef<'a>) -> Vec<Parameter<'a>> {
        let mut params = Vec::new();
        for (index, &field) in self.fields(owner).iter().enumerate() {
            let ty = self.type_of(DeclRef { id: field, ..owner });
            if let Some(base) = ty.as_named().filter(|_| index == 0 && self.base_struct(owner.id).is_some()) {
                if !self.declares_constructor(base.id) {
                    let span = self.decl(field).span;
                    params.extend(
                        self.deeper(41001, span, |checker| checker.memberwise_parameters(base)).unwrap_or_default(),
                    );
                }
                continue;
            }
            let (decl, has_default) = (self.decl(field), self.has_definition(field));
            if self.visibility(field) >= self.visibility(owner.id) && !(has_default && decl.has_keyword("const")) {
                params.push(Parameter {
                    decl: field,
                    ty,
                    direction: Direction::In,
                    no_diff: false,
                    has_default: has_default || self.is_c_style(ty),
                });
            }
        }
        params
    }

    pub(crate) fn enum_decl(&self, ty: Ty<'a>) -> Option<DeclId> {
        ty.as_named().map(|named| named.id).filter(|&id| self.decl(id).kind == DeclKind::Enum)
    }

    /// The integer type that holds an enum's values.
    pub fn enum_tag(&mut self, id: DeclId) -> Scalar {
        self.bases(id).iter().find_map(|base| base.as_scalar()).unwrap_or(Scalar::Int)
    }

    /// Whether an enum's cases are found without its name.
    pub(crate) fn is_unscoped(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        let is_anonymous = decl.name.as_str().contains('#');
        let by_default = self.modules.options.unscoped_enums && !self.is_library(id);
        decl.has_attribute("UnscopedEnum") || (!decl.has_keyword("class") && (is_anonymous || by_default))
    }

    /// The scalar type that an integer, a bool or an enum is computed in.
    pub(crate) fn integer_representation(&mut self, ty: Ty<'a>) -> Option<Scalar> {
        match ty.kind() {
            TypeKind::Scalar(scalar) => (!scalar.is_float()).then_some(scalar),
            _ => self.enum_decl(ty).map(|id| self.enum_tag(id)),
        }
    }

    /// The first case with this value in the library's enum of this name.
    pub fn enum_case_name(&mut self, name: &str, value: i64) -> Option<&'a str> {
        let id = self.library_decl(name)?;
        let value = Some(self.int(value));
        let case =
            self.members(id).iter().find(|&&case| self.constant_value(DeclRef { id: case, args: &[] }) == value)?;
        Some(self.decl(*case).name.as_str())
    }
}
