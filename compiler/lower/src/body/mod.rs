//! Lowers one function. Small library functions are lowered in place, each in a [`Frame`] of its own.
//!
//! Nothing here stops at an error: a fault is reported and a zero stands in, so the IR is then only good to discard.

mod aggregate;
mod bit_fields;
mod bytes;
mod call;
mod convert;
mod dispatch;
mod exits;
mod expression;
mod function;
mod inline;
mod intrinsic;
mod loops;
mod operand;
mod operators;
mod restrictions;
mod statement;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use slangpad_check::tree::{Local, LocalId, Stmt};
use slangpad_check::{DeclRef, Ty, TypeKind};
use slangpad_ir::{BlockId, Builder, Function, Op, TypeId, Value};
use slangpad_source::Span;

use crate::Lowerer;
use crate::writes::Write;
use dispatch::Opening;
use exits::{Exit, Region};
use operand::Operand;

pub(crate) struct BodyLowerer<'b, 'l, 'a> {
    cx: &'b mut Lowerer<'l, 'a>,
    function: Function,
    /// Where instructions go, and the blocks around it.
    block: BlockId,
    outer_blocks: Vec<BlockId>,
    /// Variables that go at the very start of the function.
    hoisted: Vec<Value>,
    /// Whether control can get to the end of `block`.
    is_reachable: bool,
    /// For the next instruction. Library code takes that of the user's call, or none in a function of its own.
    span: Span,
    frame: Frame<'a>,
    /// How many frames are suspended under this one.
    depth: u32,
    /// The entry point that the function serves, if functions depend on that.
    context: usize,
    /// The function may be differentiated, so it must keep the calls that have derivatives of their own.
    is_differentiable: bool,
    /// A constant is wanted, so simple functions are lowered in place, where they can fold.
    wants_constant: bool,
}

/// The state of one body with one set of generic arguments.
#[derive(Default)]
struct Frame<'a> {
    args: &'a [Ty<'a>],
    /// The position within the packs of the innermost `expand`.
    element: Option<usize>,
    declared: &'a [Local<'a>],
    writes: Rc<[Write]>,
    locals: Vec<Option<Operand<'a>>>,
    /// The locals that were declared ahead of the switch that they are in.
    hoisted: Vec<LocalId>,
    /// The locals that the checker made to use a value twice, which an assignment declares.
    temporaries: Vec<LocalId>,
    this: Option<Operand<'a>>,
    /// What target text calls `$0`, `$1` and so on.
    inputs: Vec<Operand<'a>>,
    /// What the place of the innermost compound assignment holds.
    current: Option<Operand<'a>>,
    openings: FxHashMap<Ty<'a>, Opening<'a>>,
    /// Counts the statements that have been begun.
    statement: u32,
    regions: Vec<Region<'a>>,
    /// The `defer`s that have been passed in the enclosing scopes.
    deferred: Vec<&'a [Stmt<'a>]>,
    exit: Exit<'a>,
    /// The source is the user's, so its spans and names are worth keeping.
    is_users: bool,
}

impl<'b, 'l, 'a> BodyLowerer<'b, 'l, 'a> {
    fn new(cx: &'b mut Lowerer<'l, 'a>, function: Function) -> Self {
        Self {
            cx,
            block: function.body,
            outer_blocks: Vec::new(),
            hoisted: Vec::new(),
            is_reachable: true,
            span: function.span,
            function,
            frame: Frame::default(),
            depth: 0,
            context: 0,
            is_differentiable: false,
            wants_constant: false,
        }
    }

    fn ir(&mut self) -> Builder<'_> {
        Builder { types: &mut self.cx.module.types, function: &mut self.function, block: self.block, span: self.span }
    }

    /// Attributes what follows to `span`, and gives the span to go back to.
    fn locate(&mut self, span: Span) -> Span {
        let outer = self.span;
        if self.frame.is_users && !span.is_nowhere() {
            (self.span, self.cx.site) = (span, span);
        }
        outer
    }

    /// A type of the current body as it is here and now. It may still mention an opened type that is not yet decided.
    fn instantiate(&mut self, ty: Ty<'a>) -> Ty<'a> {
        let ty = self.substitute(ty);
        self.decided(ty)
    }

    fn substitute(&mut self, ty: Ty<'a>) -> Ty<'a> {
        match self.frame.element {
            _ if ty.as_scalar().is_some() => ty,
            Some(index) => self.cx.checker.instantiate_element(ty, self.frame.args, index),
            None => self.cx.checker.instantiate(ty, self.frame.args),
        }
    }

    fn instantiate_ref(&mut self, decl: DeclRef<'a>) -> DeclRef<'a> {
        if decl.args.is_empty() {
            return decl;
        }
        let decl = self.cx.checker.instantiate_ref(decl, self.frame.args, self.frame.element);
        self.decided_ref(decl)
    }

    /// Runs `build` in a new block. Also says whether control can reach that block's end.
    fn nested<R>(&mut self, build: impl FnOnce(&mut Self) -> R) -> (BlockId, bool, R) {
        let block = self.function.new_block();
        self.outer_blocks.push(std::mem::replace(&mut self.block, block));
        let was_reachable = std::mem::replace(&mut self.is_reachable, true);
        let result = build(self);
        self.block = self.outer_blocks.pop().unwrap_or(self.function.body);
        (block, std::mem::replace(&mut self.is_reachable, was_reachable), result)
    }

    fn branch(&mut self, condition: Value, accept: &mut dyn FnMut(&mut Self), reject: &mut dyn FnMut(&mut Self)) {
        match self.function.literal(condition) {
            Some(known) if known.as_bool() => accept(self),
            Some(_) => reject(self),
            None => {
                let (accept, accept_ends, ()) = self.nested(accept);
                let (reject, reject_ends, ()) = self.nested(reject);
                self.ir().statement(Op::If { condition, accept, reject });
                self.is_reachable = accept_ends || reject_ends;
            }
        }
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.function.ty(value)
    }

    fn void(&mut self) -> Operand<'a> {
        Operand::nothing(self.cx.checker.intern(TypeKind::Void))
    }
}
