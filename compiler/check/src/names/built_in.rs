//! The types that the language has without any declaration.

use crate::{Checker, Scalar, Ty, TypeKind};
use slangpad_source::Span;
use slangpad_syntax::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltInGeneric {
    Vector,
    Matrix,
    Array,
    Pointer,
    Optional,
    Tuple,
}

impl BuiltInGeneric {
    pub const NAMED: [(&'static str, BuiltInGeneric); 6] = [
        ("vector", Self::Vector),
        ("matrix", Self::Matrix),
        ("Array", Self::Array),
        ("Ptr", Self::Pointer),
        ("Optional", Self::Optional),
        ("Tuple", Self::Tuple),
    ];

    pub fn named(name: Name<'_>) -> Option<BuiltInGeneric> {
        Self::NAMED.iter().find(|row| row.0 == name.as_str()).map(|row| row.1)
    }
}

impl<'a> Checker<'a> {
    /// The type that a name such as `void`, `uint8_t`, `float3` or `int2x4` stands for.
    pub(crate) fn built_in_type(&mut self, name: Name<'a>) -> Option<Ty<'a>> {
        if let Some(&known) = self.globals.built_in_types.get(&name) {
            return known;
        }
        let found = match name.as_str() {
            "void" => Some(self.void()),
            "String" | "NativeString" => Some(self.intern(TypeKind::String)),
            text => {
                Scalar::spellings().find_map(|(scalar, spelling)| self.shaped(scalar, text.strip_prefix(spelling)?))
            }
        };
        self.globals.built_in_types.insert(name, found);
        found
    }

    fn shaped(&mut self, scalar: Scalar, suffix: &str) -> Option<Ty<'a>> {
        let element = self.scalar(scalar);
        match *suffix.as_bytes() {
            [] => Some(element),
            [length @ b'1'..=b'4'] => Some(self.vector(element, usize::from(length - b'0'))),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                let [rows, columns, layout] = [rows, columns, b'0'].map(|digit| self.int(i64::from(digit - b'0')));
                Some(self.intern(TypeKind::Matrix { element, rows, columns, layout }))
            }
            _ => None,
        }
    }

    pub(crate) fn pointer(&mut self, pointee: Ty<'a>) -> Ty<'a> {
        self.apply_built_in(BuiltInGeneric::Pointer, &[pointee], Span::NOWHERE)
    }

    pub(crate) fn apply_built_in(&mut self, generic: BuiltInGeneric, args: &[Ty<'a>], span: Span) -> Ty<'a> {
        // Each takes one type and then integers, of which these are the defaults.
        let (least, defaults): (usize, &[i64]) = match generic {
            BuiltInGeneric::Tuple => return self.tuple(args),
            BuiltInGeneric::Vector => (0, &[4]),
            BuiltInGeneric::Matrix => (0, &[4, 4, 0]),
            BuiltInGeneric::Array => (2, &[0]),
            BuiltInGeneric::Pointer => (1, &[0, 0]),
            BuiltInGeneric::Optional => (1, &[]),
        };
        let fits = |(index, &arg): (usize, &Ty<'a>)| arg.is_error() || self.is_value(arg) == (index > 0);
        if args.len() < least || args.len() > defaults.len() + 1 || !args.iter().enumerate().all(fits) {
            let code = match args.iter().enumerate().position(|arg| !fits(arg)) {
                _ if args.len() > defaults.len() + 1 => 39999,
                Some(0) => 30060,
                Some(_) => 30019,
                None => 30441,
            };
            let integers =
                ["", ", and then an integer", ", and then two integers", ", and then three integers"][defaults.len()];
            return self.fail_type(code, span, format!("this takes a type{integers}"));
        }
        let element = args.first().copied().unwrap_or(self.scalar(Scalar::Float));
        let mut value = |index: usize| args.get(index + 1).copied().unwrap_or_else(|| self.int(defaults[index]));
        let kind = match generic {
            BuiltInGeneric::Vector => TypeKind::Vector(element, value(0)),
            BuiltInGeneric::Matrix => TypeKind::Matrix { element, rows: value(0), columns: value(1), layout: value(2) },
            BuiltInGeneric::Array => TypeKind::Array(element, Some(value(0))),
            BuiltInGeneric::Pointer => TypeKind::Pointer { pointee: element, access: value(0), space: value(1) },
            _ => TypeKind::Optional(element),
        };
        self.intern(kind)
    }
}
