//! The simplifications and the validator, as IR text before and after.

use slangpad_ir::simplify::{inline_call, promote_variables, remove_dead_code};
use slangpad_ir::{BinaryOp, Builder, Direction, Function, FunctionId, Module, Op, Parameter, TypeId, validate};

/// Adds and exports an `int f(int x)`.
fn define(module: &mut Module, build: impl FnOnce(&mut Builder)) -> FunctionId {
    let mut function = Function::new("f", vec![Parameter::new("x", TypeId::I32, Direction::In)], TypeId::I32);
    build(&mut Builder::new(&mut module.types, &mut function));
    let id = module.functions.push(function);
    module.exports.push(id);
    id
}

fn body(module: &Module, id: FunctionId) -> Vec<String> {
    validate(module).unwrap();
    let text = module.function_text(id);
    let lines: Vec<_> = text.lines().map(|line| line.trim().to_owned()).collect();
    lines[1..lines.len() - 1].to_vec()
}

#[test]
fn unread_variables_go_and_single_stores_become_names() {
    let mut module = Module::default();
    let id = define(&mut module, |b| {
        let x = b.parameter(0);
        let (unread, square) = (b.variable("unread", TypeId::I32, None), b.variable("square", TypeId::I32, None));
        let product = b.binary(BinaryOp::Multiply, x, x);
        b.store(square, product);
        let is_less = b.binary(BinaryOp::Less, x, product);
        b.if_else(is_less, |b| b.store(unread, x), |_| {});
        let result = b.load(square);
        b.statement(Op::Return(Some(result)));
    });
    remove_dead_code(&mut module.functions[id]);
    promote_variables(&mut module.functions[id]);
    assert_eq!(body(&module, id), ["%square1: int = * x, x", "return %square1"]);
}

#[test]
fn an_early_return_is_inlined_as_a_break() {
    let mut module = Module::default();
    let callee = define(&mut module, |b| {
        let (x, zero) = (b.parameter(0), b.i32(0));
        let is_negative = b.binary(BinaryOp::Less, x, zero);
        b.if_else(is_negative, |b| _ = b.statement(Op::Return(Some(zero))), |_| {});
        b.statement(Op::Return(Some(x)));
    });
    let callee = module.functions[callee].clone();
    let id = define(&mut module, |b| {
        let x = b.parameter(0);
        let result = inline_call(b, &callee, vec![x]);
        b.statement(Op::Return(result));
    });
    let expected = [
        "%result1: int = variable",
        "%2: scope {",
        "%3: bool = < x, 0",
        "if %3 {",
        "store %result1, 0",
        "break %2",
        "}",
        "store %result1, x",
        "break %2",
        "}",
        "%4: int = load %result1",
        "return %4",
    ];
    assert_eq!(body(&module, id), expected);
}

#[test]
fn a_value_is_not_visible_after_its_block() {
    let mut module = Module::default();
    define(&mut module, |b| {
        let x = b.parameter(0);
        let (inner, sum) = b.nested(|b| b.binary(BinaryOp::Add, x, x));
        b.statement(Op::Scope(inner));
        b.statement(Op::Return(Some(sum)));
    });
    assert!(validate(&module).unwrap_err().contains("out of scope"));
}
