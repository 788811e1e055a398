//! Fills in the spellings of the table of primitives, and the user's own target text.

use std::borrow::Cow;

use slangpad_ir::primitive::{Piece, Template};
use slangpad_ir::{InlineText, Primitive, Scalar, TypeId, Value};

use super::expr::USUAL_ARGUMENTS;
use super::{Dialect, Expr, Precedence, Writer, list};

impl Writer<'_> {
    /// The key under which the table lists a primitive's spellings for these operands.
    pub fn key(&self, arguments: &[Value], result: TypeId) -> Option<Scalar> {
        self.module.types.scalar_of(arguments.first().map_or(result, |&first| self.function().ty(first)))
    }

    /// A primitive as the table spells it. Tells the dialect what the spelling needs.
    pub fn primitive(
        &mut self,
        dialect: &mut dyn Dialect,
        primitive: Primitive,
        arguments: &[Value],
        result: TypeId,
    ) -> Expr {
        match self.spelling(dialect, primitive, self.key(arguments, result)) {
            Some(template) => self.template(dialect, template, arguments, result, &[]),
            None => self.unsupported(format_args!("`{}` on this type", primitive.name())),
        }
    }

    /// The template of a primitive, if it has one. Tells the dialect what the spelling needs either way.
    pub fn spelling(
        &mut self,
        dialect: &mut dyn Dialect,
        primitive: Primitive,
        key: Option<Scalar>,
    ) -> Option<Template<'static>> {
        let spelling = primitive.spelling(self.syntax.dialect, key)?;
        spelling.needs(key).for_each(|need| dialect.need(self, need));
        spelling.template()
    }

    /// Fills a template with values of the function, naming first any that it repeats.
    pub fn template(
        &mut self,
        dialect: &mut dyn Dialect,
        template: Template,
        arguments: &[Value],
        result: TypeId,
        type_arguments: &[TypeId],
    ) -> Expr {
        let mut operands = Vec::with_capacity(arguments.len());
        for (index, &argument) in arguments.iter().enumerate() {
            let expr = match template.uses(index) {
                0 => Expr::default(),
                1 => self.operand(dialect, argument),
                _ => self.repeatable(dialect, argument),
            };
            operands.push((expr, self.function().ty(argument)));
        }
        self.fill(dialect, template, &operands, result, type_arguments)
    }

    /// Fills a template with text and types that are at hand.
    pub fn fill(
        &mut self,
        dialect: &mut dyn Dialect,
        template: Template,
        operands: &[(Expr, TypeId)],
        result: TypeId,
        type_arguments: &[TypeId],
    ) -> Expr {
        let types = &self.module.types;
        let operand_type = |index: usize| operands.get(index).map(|&(_, ty)| ty);
        let mut text = String::with_capacity(USUAL_ARGUMENTS);
        for piece in template.pieces() {
            let mut type_name = |ty: Option<TypeId>| ty.map(|ty| Cow::from(dialect.type_name(self, ty)));
            let filling = match piece {
                Piece::Text(literal) => Some(literal.into()),
                Piece::Operand { index, delimited } => operands.get(index).map(|(operand, _)| {
                    operand.at(if delimited { Precedence::Conditional } else { Precedence::Postfix })
                }),
                Piece::AllOperands => Some(list(operands.iter().map(|(operand, _)| operand)).into()),
                Piece::ResultType => type_name(Some(result)),
                Piece::OperandType(index) => type_name(operand_type(index)),
                Piece::OperandScalarType(index) => {
                    type_name(operand_type(index).and_then(|ty| types.scalar_of(ty)).map(TypeId::scalar))
                }
                Piece::TypeArgument(index) => type_name(type_arguments.get(index).copied()),
            };
            let Some(filling) = filling else {
                return self.unsupported("target text that names an argument that it does not have");
            };
            text.push_str(&filling);
        }
        Expr::new(text, if template.is_postfix() { Precedence::Postfix } else { Precedence::Conditional })
    }

    /// A bare name is a function to call, and `.name` a method of the first argument.
    pub(super) fn inline_text(&mut self, dialect: &mut dyn Dialect, inline: &InlineText, result: TypeId) -> Expr {
        self.raw_text = true;
        let is_name = |text: &str| {
            text.starts_with(|letter: char| !letter.is_ascii_digit())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        if is_name(&inline.text) {
            return Expr::call(&inline.text, &self.operands(dialect, &inline.arguments));
        }
        if let (Some(method), [this, rest @ ..]) = (inline.text.strip_prefix('.'), &inline.arguments[..])
            && is_name(method)
        {
            return Expr::call(&self.operand(dialect, *this).member(method).text, &self.operands(dialect, rest));
        }
        self.template(dialect, Template::new(&inline.text), &inline.arguments, result, &inline.types)
    }
}
