//! Programs whose results are exact and defined on every target: numbers of all widths, vectors, matrices, structs,
//! arrays, generics, interfaces, `inout`, every kind of jump, and side effects in operands.
//!
//! A program is a kernel, and each of its threads leaves in `result` a hash of what it computed.

mod expression;
mod place;
mod statement;
mod types;

use std::ops::Range;

use fastrand::Rng;

use super::Grammar;
use types::{BOOL, FLOAT, INT, OTHER_WIDTHS, Scalar, Type, UINT};

/// The threads of one program, and so its words in `result`.
pub const THREADS: usize = 8;

/// One file with a kernel for each seed. Even seeds keep to the 32-bit types, which every target has.
pub fn file(seeds: Range<u64>) -> String {
    let words = seeds.clone().count() * THREADS;
    let start =
        format!("//TEST_INPUT: set result = out ubuffer(count={words}, stride=4)\nRWStructuredBuffer<uint> result;\n");
    let programs = seeds.enumerate().map(|(index, seed)| {
        format!(
            "\nnamespace p{seed}\n{{\n{}}}\n\n[numthreads({THREADS}, 1, 1)]\n\
             void kernel{seed}(uint id: SV_GroupIndex) {{ trace = id; p{seed}::start(id); result[{} + id] = trace; }}\n",
            Generator::new(seed).program(),
            index * THREADS
        )
    });
    [start, include_str!("prelude.slang").to_owned()].into_iter().chain(programs).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    ReadOnly,
    /// It can be assigned, but not passed as `inout`, since the callee could then reach it by two names.
    Shared,
    Local,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    access: Access,
}

#[derive(Clone)]
struct Function {
    /// Each has its direction: nothing, `inout` or `out`.
    parameters: Vec<(&'static str, Type)>,
    result: Type,
}

#[derive(Default)]
struct Generator {
    random: Rng,
    scalars: Vec<Scalar>,
    /// The fields of each.
    structs: Vec<Vec<Type>>,
    functions: Vec<Function>,
    /// All that are in scope.
    variables: Vec<Variable>,
    names: usize,
    /// Of the function being written; `None` is `void`.
    result: Option<Type>,
    /// GPU compilers inline everything, so the calls in one function are few.
    calls_left: usize,
    /// The statements that may jump from here.
    jumps: Vec<String>,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut generator = Generator { random: Rng::with_seed(seed), ..Generator::default() };
        generator.scalars = vec![BOOL, INT, UINT, FLOAT];
        for _ in 0..seed % 2 * 2 {
            let scalar = generator.choose(&OTHER_WIDTHS);
            generator.scalars.push(scalar);
        }
        generator
    }

    fn program(&mut self) -> String {
        let mut text = String::new();
        // With these, there is always a place of each type.
        for scalar in self.scalars.clone() {
            let ty = Type::Number(scalar.by(4));
            let value = self.constant(scalar.by(4));
            text += &format!("static {ty} {} = {value};\n", self.declare(ty.clone(), Access::Shared));
        }
        for _ in 0..2 {
            text += &self.new_struct();
        }
        for _ in 0..1 + self.below(2) {
            text += &self.new_function();
        }
        let inputs = [("id", UINT), ("(int(id) * 7 - 20)", INT), ("(float(id) - 3.0)", FLOAT)];
        let inputs = inputs.map(|(name, scalar)| Variable {
            name: name.to_owned(),
            ty: Type::Number(scalar.by(1)),
            access: Access::ReadOnly,
        });
        let statics = self.note_variables(0);
        text += &format!("void work(uint id)\n{}", self.body(&inputs, None, 4, 3));
        text + &format!("void start(uint id) {{ work(id); {statics} }}\n")
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn declare(&mut self, ty: Type, access: Access) -> String {
        let name = self.fresh_name("v");
        self.variables.push(Variable { name: name.clone(), ty, access });
        name
    }

    fn any_scalar(&mut self) -> Scalar {
        let index = self.below(self.scalars.len());
        self.scalars[index]
    }

    fn any_type(&mut self) -> Type {
        match self.below(10) {
            0 => Type::Matrix(2 + self.below(2), 2 + self.below(3)),
            1 => Type::Array(Box::new(self.any_type()), 2 + self.below(2)),
            2 | 3 if !self.structs.is_empty() => Type::Struct(self.below(self.structs.len())),
            _ => Type::Number(self.any_scalar().by(self.choose(&[1, 1, 1, 2, 3, 4]))),
        }
    }

    /// Each struct conforms to `IStep`, and has the property `level`.
    fn new_struct(&mut self) -> String {
        let mut fields = vec![Type::Number(INT.by(1))];
        for _ in 0..1 + self.below(2) {
            fields.push(self.any_type());
        }
        let members: String = fields.iter().enumerate().map(|(index, ty)| format!("{ty} f{index}; ")).collect();
        let scope = |access, parameter: &str, scalar: Scalar| {
            let fields = fields.iter().enumerate().map(|(index, ty)| (format!("f{index}"), ty.clone(), access));
            let parameter = (parameter.to_owned(), Type::Number(scalar.by(1)), Access::Local);
            Vec::from_iter(fields.chain([parameter]).map(|(name, ty, access)| Variable { name, ty, access }))
        };
        let peek = self.body(&scope(Access::ReadOnly, "salt", UINT), Some(Type::Number(UINT.by(1))), 0, 0);
        let advance = self.body(&scope(Access::Local, "by", INT), Some(Type::Number(INT.by(1))), 0, 1);
        self.structs.push(fields);
        format!(
            "struct S{} : IStep\n{{\n{members}\nuint peek(uint salt)\n{peek}[mutating] int advance(int by)\n{advance}\
             property level : int {{ get {{ return -f0; }} set {{ f0 = newValue / 2; }} }}\n}}\n",
            self.structs.len() - 1
        )
    }

    fn new_function(&mut self) -> String {
        let parameters: Vec<_> =
            (0..1 + self.below(3)).map(|_| (self.choose(&["", "", "inout", "out"]), self.any_type())).collect();
        let (mut scope, mut list, mut start) = (Vec::new(), Vec::new(), String::new());
        for (direction, ty) in &parameters {
            let name = self.fresh_name("a");
            list.push(format!("{direction} {ty} {name}"));
            if *direction == "out" {
                start += &format!("{name} = {};\n", self.value(ty, 0));
            }
            scope.push(Variable { name, ty: ty.clone(), access: Access::Local });
        }
        let (result, attribute) = (self.any_type(), self.choose(&["", "", "[ForceInline] "]));
        let body = self.body(&scope, Some(result.clone()), 1, 2);
        let header = format!("{attribute}{result} g{}({})", self.functions.len(), list.join(", "));
        self.functions.push(Function { parameters, result });
        format!("{header}\n{{ {start}{body} }}\n")
    }
}
