//! Attributes, layout qualifiers and semantics, with their arguments checked and evaluated.

use crate::decl::{Attribute, AttributeArgument, DeclId, DeclKind};
use crate::expressions::Term;
use crate::tree::ExprKind;
use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_syntax::ast::{self, ModifierKind};

/// What an attribute takes in one place.
#[derive(Clone, Copy)]
struct Slot<'a> {
    /// None for an argument that is not an expression, such as a capability.
    ty: Option<Ty<'a>>,
    is_required: bool,
}

impl<'a> Checker<'a> {
    /// A declaration's modifiers other than keywords.
    pub fn attributes(&mut self, id: DeclId) -> &'a [Attribute<'a>] {
        let modifiers = self.decl(id).modifiers;
        if modifiers.iter().all(|modifier| modifier.kind == ModifierKind::Keyword) {
            return &[];
        }
        self.lazily(id, |facts| &mut facts.attributes, |checker| checker.check_attributes(modifiers)).unwrap_or(&[])
    }

    pub(crate) fn check_attributes(&mut self, modifiers: &'a [ast::Modifier<'a>]) -> &'a [Attribute<'a>] {
        let evaluated = modifiers.iter().filter(|modifier| modifier.kind != ModifierKind::Keyword);
        let attributes: Vec<_> = evaluated.map(|modifier| self.check_attribute(modifier)).collect();
        self.arena.slice(&attributes)
    }

    fn check_attribute(&mut self, modifier: &'a ast::Modifier<'a>) -> Attribute<'a> {
        let &ast::Modifier { kind, name, args, span } = modifier;
        let (mut slots, mut definition) = (Vec::new(), None);
        match kind {
            ModifierKind::Attribute => match self.find_attribute(name.as_str()) {
                Some(id) => {
                    slots = self.attribute_slots(id);
                    definition = (self.decl(id).kind == DeclKind::Struct).then_some(id);
                    let takes_any_number = slots.last().is_some_and(|slot| slot.ty.is_none());
                    let is_short = args.len()
                        < slots
                            .iter()
                            .filter(|slot| slot.is_required)
                            .count()
                            .max(usize::from(name.as_str() == "require"));
                    if is_short || (args.len() > slots.len() && !takes_any_number) {
                        self.error(
                            if is_short { 31001 } else { 39999 },
                            span,
                            format!("`[{name}]` takes {} arguments, but has {}", slots.len(), args.len()),
                        );
                    }
                }
                None => self.warn(
                    31000,
                    span,
                    format!("`[{name}]` is not an attribute that the compiler knows; it is ignored"),
                ),
            },
            ModifierKind::Layout | ModifierKind::BitField => {
                slots.push(Slot { ty: Some(self.scalar(Scalar::Int)), is_required: false })
            }
            _ => {}
        }
        let args = args
            .iter()
            .enumerate()
            .map(|(index, arg)| self.attribute_argument(name.as_str(), arg, slots.get(index).and_then(|slot| slot.ty)));
        let args: Vec<_> = args.collect();
        Attribute { kind, name, args: self.arena.slice(&args), definition, span }
    }

    /// Its `attribute_syntax`, or the struct that defines it.
    pub(crate) fn find_attribute(&mut self, name: &str) -> Option<DeclId> {
        let module = self.module(self.decl(self.context.scope).module).decl;
        if let Some(found) = self.lookup_global(module, self.name(&["[", name, "]"].concat())).first() {
            return Some(found.decl.id);
        }
        // `[a::B]` is spelled `a_B`, and is `BAttribute` in the namespace `a` unless the whole is a name.
        let struct_name = format!("{name}Attribute");
        let mut found = self.lookup(self.name(&struct_name));
        for (at, _) in struct_name.match_indices('_') {
            if found.is_empty() {
                let spaces: Vec<_> =
                    self.lookup(self.name(&struct_name[..at])).iter().map(|space| space.decl.id).collect();
                found = self.lookup_in(&spaces, self.name(&struct_name[at + 1..]), 0);
            }
        }
        found.first().map(|found| found.decl.id).filter(|&id| self.decl(id).has_attribute("__AttributeUsage"))
    }

    pub(crate) fn attribute_parameters(&mut self, id: DeclId) -> Vec<DeclId> {
        match self.decl(id).kind {
            DeclKind::Struct => self.fields(self.identity(id)).to_vec(),
            _ => self.signature(id).params.iter().map(|param| param.decl).collect(),
        }
    }

    fn attribute_slots(&mut self, id: DeclId) -> Vec<Slot<'a>> {
        let params = self.attribute_parameters(id);
        let slot = |param| {
            let ty = Some(self.variable_type(param)).filter(|ty| !ty.is_error());
            Slot { ty, is_required: ty.is_some() && !self.has_definition(param) }
        };
        params.into_iter().map(slot).collect()
    }

    fn attribute_argument(
        &mut self,
        attribute: &str,
        arg: &'a ast::Expr<'a>,
        ty: Option<Ty<'a>>,
    ) -> AttributeArgument<'a> {
        let ty = match (arg.kind, ty) {
            (ast::ExprKind::String(text), None) => return AttributeArgument::String(text),
            (_, None) => return AttributeArgument::Syntax(arg),
            (_, Some(ty)) => ty,
        };
        let value = match self.term(arg) {
            Term::Type(named) if ty.as_scalar().is_none() && ty.kind() != TypeKind::String => {
                return AttributeArgument::Type(named);
            }
            term => self.as_value(term, arg.span),
        };
        if ty.kind() == TypeKind::String && value.ty.as_scalar().is_some() {
            let is_tessellation =
                ["domain", "partitioning", "outputtopology", "patchconstantfunc"].contains(&attribute);
            self.error(
                if is_tessellation { 31005 } else { 33071 },
                arg.span,
                format!("`[{attribute}]` takes a string here"),
            );
            return AttributeArgument::Syntax(arg);
        }
        let value = if self.enum_decl(value.ty).is_some() { value } else { self.coerce(value, ty) };
        if let ExprKind::String(text) = value.kind {
            return AttributeArgument::String(text);
        }
        if let Some(number) =
            value.ty.as_scalar().filter(|scalar| scalar.is_float()).and_then(|_| self.fold_float(value))
        {
            return AttributeArgument::Float(number);
        }
        match self.integer_representation(value.ty) {
            Some(_) => AttributeArgument::Int(self.require_constant(value)),
            None => AttributeArgument::Syntax(arg),
        }
    }
}
