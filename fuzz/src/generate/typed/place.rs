//! Paths from the variables in scope to their parts.

use super::types::{Class, FLOAT, Number, Type, UINT};
use super::{Access, Generator, Grammar};

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

impl Generator {
    /// A part of type `wanted` of some variable that `allows` accepts, and that variable's index.
    pub(super) fn find_place(
        &mut self,
        wanted: &Type,
        depth: usize,
        allows: impl Fn(usize, Access) -> bool,
    ) -> Option<(String, usize)> {
        let candidates = self.variables.iter().enumerate();
        let candidates = candidates.filter(|(index, it)| allows(*index, it.access) && self.holds(&it.ty, wanted));
        let candidates: Vec<_> = candidates.map(|(index, _)| index).collect();
        if candidates.is_empty() {
            return None;
        }
        // Later variables are the more local, and the more interesting.
        let index = self.choose(&candidates).max(self.choose(&candidates));
        let variable = self.variables[index].clone();
        Some((variable.name + &self.path(&variable.ty, wanted, depth), index))
    }

    pub(super) fn readable(&mut self, number: Number, depth: usize) -> String {
        self.find_place(&Type::Number(number), depth, |_, _| true).expect("there is a static of each type").0
    }

    pub(super) fn writable(&mut self, number: Number, depth: usize) -> String {
        let place = self.find_place(&Type::Number(number), depth, |_, access| access != Access::ReadOnly);
        place.expect("there is a static of each type").0
    }

    pub(super) fn holds(&self, ty: &Type, wanted: &Type) -> bool {
        match (ty, wanted) {
            _ if ty == wanted => true,
            (Type::Number(whole), Type::Number(part)) => whole.scalar == part.scalar && whole.width > part.width,
            (Type::Number(_), _) => false,
            (Type::Matrix(_, columns), _) => self.holds(&Type::Number(FLOAT.by(*columns)), wanted),
            (Type::Array(element, _), _) => self.holds(element, wanted),
            (Type::Struct(index), _) => self.structs[*index].iter().any(|field| self.holds(field, wanted)),
        }
    }

    /// What leads from a `ty` to a `wanted` that it holds.
    pub(super) fn path(&mut self, ty: &Type, wanted: &Type, depth: usize) -> String {
        let (step, part) = match (ty, wanted) {
            (Type::Number(whole), Type::Number(part)) if whole.width > 1 => {
                return self.swizzle(whole.width, part.width, depth);
            }
            (Type::Matrix(rows, columns), Type::Number(part)) if part.width == 1 && self.one_in(3) => {
                return format!("._m{}{}", self.below(*rows), self.below(*columns));
            }
            _ if ty == wanted => return String::new(),
            (Type::Number(_), _) => unreachable!("a number holds only numbers"),
            (Type::Matrix(rows, columns), _) => (self.index(*rows, depth), Type::Number(FLOAT.by(*columns))),
            (Type::Array(element, length), _) => (self.index(*length, depth), (**element).clone()),
            (Type::Struct(index), _) => {
                let fields = self.structs[*index].iter().cloned().enumerate();
                let fields: Vec<_> = fields.filter(|(_, field)| self.holds(field, wanted)).collect();
                match self.choose(&fields) {
                    (0, field) if self.one_in(3) => (".level".to_owned(), field),
                    (index, field) => (format!(".f{index}"), field),
                }
            }
        };
        step + &self.path(&part, wanted, depth)
    }

    /// It names no component twice, so it can be assigned to.
    fn swizzle(&mut self, from: usize, to: usize, depth: usize) -> String {
        if from == to && !self.one_in(3) {
            return String::new();
        }
        if to == 1 && self.one_in(3) {
            return self.index(from, depth);
        }
        let mut left = COMPONENTS[..from].to_vec();
        std::iter::once('.').chain((0..to).map(|_| left.remove(self.below(left.len())))).collect()
    }

    fn index(&mut self, length: usize, depth: usize) -> String {
        if depth == 0 || self.one_in(2) {
            return format!("[{}]", self.below(length));
        }
        format!("[{} % {length}u]", self.expression(UINT.by(1), depth - 1))
    }

    /// Statements that add the variables from `first` on to the trace.
    pub(super) fn note_variables(&mut self, first: usize) -> String {
        let variables = self.variables[first..].to_vec();
        variables.iter().map(|variable| self.note(&variable.name, &variable.ty)).collect()
    }

    /// Of an array or a matrix it takes one element, to keep the program short.
    fn note(&mut self, path: &str, ty: &Type) -> String {
        match ty {
            Type::Number(Number { scalar, width }) => {
                let word = |path: String| match scalar.class {
                    Class::Float => format!("uint(int({path}))"),
                    _ if scalar.name == "uint64_t" => format!("uint({path} ^ ({path} >> 32))"),
                    _ => format!("uint({path})"),
                };
                let components = COMPONENTS[..*width].iter().zip([1, 7, 61, 523]);
                let terms = components.map(|(name, weight)| format!("{} * {weight}u", word(format!("{path}.{name}"))));
                format!(
                    "note({}); ",
                    if *width == 1 { word(path.to_owned()) } else { Vec::from_iter(terms).join(" + ") }
                )
            }
            Type::Matrix(rows, columns) => {
                self.note(&format!("{path}[trace % {rows}u]"), &Type::Number(FLOAT.by(*columns)))
            }
            Type::Array(element, length) => self.note(&format!("{path}[trace % {length}u]"), element),
            Type::Struct(index) => {
                let fields = self.structs[*index].clone();
                fields.iter().enumerate().map(|(index, field)| self.note(&format!("{path}.f{index}"), field)).collect()
            }
        }
    }
}
