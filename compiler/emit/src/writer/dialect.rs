//! What the writer asks of a target language.

use slangpad_ir::{BinaryOp, GlobalId, Literal, TypeId, Types, Value, primitive};

use super::{Expr, Reserved, Writer};

/// The fixed facts about a language.
pub struct Syntax {
    /// The name in messages.
    pub name: &'static str,
    /// The column of the table of primitives.
    pub dialect: primitive::Dialect,
    pub reserved: &'static Reserved,
    /// Has `a ? b : c`, `do ... while`, the comma operator, and `case a: case b:` that falls through. Without them a
    /// `switch` is written `case a, b:`, its cases must not fall through, and the dialect must print `Select`.
    pub c_statements: bool,
    /// Has `p->field`.
    pub arrow: bool,
}

/// A local about to be declared.
pub struct Local<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    /// False if it is initialised and never assigned.
    pub mutable: bool,
    pub precise: bool,
}

/// The writer prints function bodies, and comes here for whatever differs between languages. The dialect prints all
/// that is outside a body itself. A method may add lines to the writer: they come before the statement being built.
pub trait Dialect {
    fn type_name(&mut self, w: &mut Writer, ty: TypeId) -> String;

    /// A declaration up to where `=` or `;` would follow.
    fn local(&mut self, w: &mut Writer, local: &Local) -> String {
        [&self.type_name(w, local.ty), " ", local.name].concat()
    }

    fn literal(&mut self, w: &mut Writer, literal: Literal) -> Expr;

    /// A value from its parts. Parts may be [initialisers](super::Precedence::Initializer), and so may the result.
    fn construct(&mut self, w: &mut Writer, ty: TypeId, parts: &[Expr]) -> Expr {
        Expr::call(&self.type_name(w, ty), parts)
    }

    /// A vector or a matrix with `scalar` in every component. It must be written once only.
    fn splat(&mut self, w: &mut Writer, ty: TypeId, scalar: Expr) -> Expr {
        Expr::call(&self.type_name(w, ty), &[scalar])
    }

    /// The zero of a type that is not a scalar. `None` has it built from its parts.
    fn zero(&mut self, _w: &mut Writer, _ty: TypeId) -> Option<Expr> {
        None
    }

    /// The place of a global. Asked at every use.
    fn global(&mut self, w: &mut Writer, global: GlobalId) -> Expr {
        Expr::atom(w.global_name(global))
    }

    /// Prints an instruction in the dialect's own way, or gives `None` for C's. Asked for all but constants, splats,
    /// variables, loops, branches and their exits. For an instruction with no result, the expression becomes a
    /// statement unless it is empty.
    ///
    /// Write each [`Writer::operand`] at most once, or take it with [`Writer::repeatable`].
    fn instruction(&mut self, w: &mut Writer, value: Value) -> Option<Expr>;

    /// Whether a local can have this type. Other values are written again at each use.
    fn can_hold(&self, _types: &Types, _ty: TypeId) -> bool {
        true
    }

    /// Whether `place = place op value` may be written `place op= value`, which bypasses
    /// [`instruction`](Self::instruction) for the load and the operator.
    fn has_compound(&self, _types: &Types, _op: BinaryOp, _ty: TypeId) -> bool {
        true
    }

    /// Told of each `a op b` (or `a op= b`, if it `assigns`) that the writer prints. One side may be a scalar.
    fn use_operator(&mut self, _w: &mut Writer, _op: BinaryOp, _operands: [TypeId; 2], _assigns: bool) {}

    /// Told of each need of a spelling that the writer prints.
    fn need(&mut self, _w: &mut Writer, _need: primitive::Need) {}

    /// A line to put before a loop, a branch or a switch.
    fn hint(&mut self, _w: &mut Writer, _statement: Value) -> Option<String> {
        None
    }
}
