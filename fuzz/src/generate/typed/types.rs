//! The types that a generated program uses.

use std::fmt;

/// How arithmetic on a scalar type is kept defined and exact.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    /// An integer that may overflow.
    Wrapping,
    /// An integer that must not: what is stored is at most 100 in size.
    Bounded,
    /// Bounded in the same way, and always a whole number, so that nothing rounds whether or not it is fused.
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub class: Class,
}

pub const BOOL: Scalar = Scalar { name: "bool", class: Class::Bool };
pub const INT: Scalar = Scalar { name: "int", class: Class::Bounded };
pub const UINT: Scalar = Scalar { name: "uint", class: Class::Wrapping };
pub const FLOAT: Scalar = Scalar { name: "float", class: Class::Float };

/// Those that WebGPU lacks.
pub const OTHER_WIDTHS: [Scalar; 7] = [
    Scalar { name: "int8_t", class: Class::Wrapping },
    Scalar { name: "uint8_t", class: Class::Wrapping },
    Scalar { name: "int16_t", class: Class::Wrapping },
    Scalar { name: "uint16_t", class: Class::Wrapping },
    Scalar { name: "int64_t", class: Class::Bounded },
    Scalar { name: "uint64_t", class: Class::Wrapping },
    Scalar { name: "double", class: Class::Float },
];

/// A scalar if its width is 1, and otherwise a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub scalar: Scalar,
    pub width: usize,
}

impl Scalar {
    pub const fn by(self, width: usize) -> Number {
        Number { scalar: self, width }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class, Class::Wrapping | Class::Bounded)
    }
}

impl Number {
    /// Brings any value of the type back to what may be stored.
    pub fn tame(self, value: &str) -> String {
        match self.scalar.class {
            Class::Bool | Class::Wrapping => value.to_owned(),
            Class::Bounded => format!("({value} % 101)"),
            Class::Float => format!("{self}({}({value}) % 101)", INT.by(self.width)),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Number(Number),
    /// Of floats, with so many rows and columns.
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    /// An index into the program's structs.
    Struct(usize),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.scalar.name, self.width) {
            (name, 1) => write!(f, "{name}"),
            (name, width) => write!(f, "vector<{name}, {width}>"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Number(number) => number.fmt(f),
            Type::Matrix(rows, columns) => write!(f, "float{rows}x{columns}"),
            Type::Array(element, length) => write!(f, "Array<{element}, {length}>"),
            Type::Struct(index) => write!(f, "S{index}"),
        }
    }
}
