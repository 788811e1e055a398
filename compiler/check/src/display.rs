//! Types and signatures as a programmer writes them.

use crate::decl::{DeclKind, DeclRef, Direction, Lazy};
use crate::{Checker, Operation, ShapeOperation, Ty, TypeKind};

impl<'a> Checker<'a> {
    pub fn type_name(&self, ty: Ty<'a>) -> String {
        let name = |ty| self.type_name(ty);
        match ty.kind() {
            TypeKind::Error => "?".into(),
            TypeKind::Void => "void".into(),
            TypeKind::String => "String".into(),
            TypeKind::Scalar(scalar) => scalar.name().into(),
            TypeKind::Vector(element, length) => match (element.as_scalar(), length.as_int()) {
                (Some(scalar), Some(length)) => format!("{}{length}", scalar.name()),
                _ => format!("vector<{}>", self.type_names(&[element, length])),
            },
            TypeKind::Matrix { element, rows, columns, .. } => {
                match (element.as_scalar(), rows.as_int(), columns.as_int()) {
                    (Some(scalar), Some(rows), Some(columns)) => format!("{}{rows}x{columns}", scalar.name()),
                    _ => format!("matrix<{}>", self.type_names(&[element, rows, columns])),
                }
            }
            TypeKind::Array(..) => {
                let (mut element, mut lengths) = (ty, String::new());
                while let TypeKind::Array(inner, length) = element.kind() {
                    lengths += &format!("[{}]", length.map(name).unwrap_or_default());
                    element = inner;
                }
                name(element) + &lengths
            }
            TypeKind::Pointer { pointee, .. } => name(pointee) + "*",
            TypeKind::Optional(value) => format!("Optional<{}>", name(value)),
            TypeKind::Tuple(elements) => format!("Tuple<{}>", name(elements)),
            TypeKind::Named(decl) | TypeKind::Interface(decl) => self.decl_name(decl),
            TypeKind::Conjunction(parts) => parts.iter().map(|&part| name(part)).collect::<Vec<_>>().join(" & "),
            TypeKind::Opened { interface, .. } => name(interface) + ".This",
            TypeKind::Param { decl, .. } => self.decl(decl).name.to_string(),
            TypeKind::Associated(decl) | TypeKind::Constant(decl) => match self.requirement_this(decl) {
                Some(this) => format!("{}.{}", name(this), self.decl(decl.id).name),
                None => self.decl_name(decl),
            },
            TypeKind::Int(value) => value.to_string(),
            TypeKind::Operation(Operation::Binary(op, _), &[left, right]) => {
                format!("({} {} {})", name(left), op.spelling(), name(right))
            }
            TypeKind::Operation(Operation::Convert(to), operands) => {
                format!("{}({})", to.name(), self.type_names(operands))
            }
            TypeKind::Operation(operation, operands) => {
                format!("{}({})", operation.spelling(), self.type_names(operands))
            }
            TypeKind::Pack(elements) => self.type_names(elements),
            TypeKind::Expand { pattern, .. } => format!("expand {}", name(pattern)),
            TypeKind::Each(pack) => format!("each {}", name(pack)),
            TypeKind::InitializerList => "{...}".into(),
            TypeKind::None => "none".into(),
            TypeKind::NullPointer => "nullptr".into(),
        }
    }

    pub(crate) fn type_names(&self, types: &[Ty<'a>]) -> String {
        types.iter().map(|&ty| self.type_name(ty)).collect::<Vec<_>>().join(", ")
    }

    /// The name with its own generic arguments, after those of the types around it.
    pub(crate) fn decl_name(&self, reference: DeclRef<'a>) -> String {
        let decl = self.decl(reference.id);
        let (outer, own) = reference.args.split_at(reference.args.len().min(decl.inherited as usize));
        let mut text = match self.decl(decl.parent).kind {
            DeclKind::Struct | DeclKind::Enum => self.decl_name(DeclRef { id: decl.parent, args: outer }) + ".",
            _ => String::new(),
        };
        let mut own = &own[..own.len().min(decl.own_params().len())];
        match self.texture_name(reference) {
            Some(name) => (text, own) = (name, &own[..1]),
            None => text += decl.name.as_str(),
        }
        // The library's defaults, such as a buffer's data layout, are noise.
        while let [rest @ .., last] = own
            && let TypeKind::Param { decl: param, .. } = decl.own_params()[rest.len()].kind()
            && matches!(self.decl(param).facts.constant, Lazy::Known(Some(default)) if default == *last && !rest.is_empty() && self.is_library(param))
        {
            own = rest;
        }
        if !own.is_empty() {
            text += &format!("<{}>", self.type_names(own));
        }
        text
    }

    /// The name by which programs know an instance of the library's one texture type.
    fn texture_name(&self, texture: DeclRef<'a>) -> Option<String> {
        let &[_, shape, is_array, is_multisampled, _, access, _, is_combined, _] = texture.args else { return None };
        let shape = self
            .decl(shape.as_named()?.id)
            .name
            .as_str()
            .strip_prefix("__Shape")
            .filter(|_| self.decl(texture.id).name.as_str() == "_Texture")?;
        let word = |flag: Ty<'a>, words: &[&'static str]| words.get(flag.as_int()? as usize).copied();
        let kind = if shape == "Buffer" { "" } else { word(is_combined, &["Texture", "Sampler"])? };
        Some(
            [
                word(access, &["", "RW", "W", "RasterizerOrdered", "Feedback"])?,
                kind,
                shape,
                word(is_multisampled, &["", "MS"])?,
                word(is_array, &["", "Array"])?,
            ]
            .concat(),
        )
    }

    /// A function's parameters, each as `inout float3 p`. Generic parameters without an argument keep their names.
    pub(crate) fn parameter_texts(&mut self, function: DeclRef<'a>) -> Vec<String> {
        let params = self.signature(function.id).params;
        let describe = |param: &crate::Parameter<'a>| {
            let ty = self.substitute(param.ty, function.args);
            let direction = match param.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
                Direction::Ref => "__ref ",
                Direction::ConstRef => "__constref ",
            };
            format!("{direction}{} {}", self.type_name(ty), self.decl(param.decl).name)
        };
        params.iter().map(describe).collect()
    }

    /// A function's heading, such as `T max<T>(T x, T y)`.
    pub(crate) fn signature_text(&mut self, function: DeclRef<'a>) -> String {
        let decl = *self.decl(function.id);
        let result = self.signature(function.id).result;
        let result = self.substitute(result, function.args);
        let generics: Vec<_> = decl.own_params().iter().map(|&param| self.substitute(param, function.args)).collect();
        let generics = if generics.is_empty() { String::new() } else { format!("<{}>", self.type_names(&generics)) };
        let name = if decl.kind == DeclKind::Constructor { String::new() } else { format!(" {}", decl.name) };
        format!("{}{name}{generics}({})", self.type_name(result), self.parameter_texts(function).join(", "))
    }
}

impl Operation {
    fn spelling(self) -> &'static str {
        Operation::NAMED.iter().find(|(_, operation)| *operation == self).map_or("select", |(name, _)| name)
    }

    /// The operations that are written as calls.
    pub(crate) const NAMED: [(&'static str, Operation); 12] = [
        ("countof", Operation::CountOf),
        ("sizeof", Operation::SizeOf),
        ("alignof", Operation::AlignOf),
        ("__first", Operation::First),
        ("__last", Operation::Last),
        ("__trimFirst", Operation::TrimFirst),
        ("__trimLast", Operation::TrimLast),
        ("__packBranch", Operation::PackBranch),
        ("__shapeConcat", Operation::Shape(ShapeOperation::Concat)),
        ("__shapePermute", Operation::Shape(ShapeOperation::Permute)),
        ("__shapeReduce", Operation::Shape(ShapeOperation::Reduce)),
        ("__shapeSwap", Operation::Shape(ShapeOperation::Swap)),
    ];
}
