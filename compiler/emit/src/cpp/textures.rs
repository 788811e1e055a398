//! Read-only textures, as CUDA texture objects. Each operation is a small function around one PTX instruction, since
//! CUDA's own functions have no offsets, no integer coordinates and no queries.

use slangpad_ir::primitive::{Level, TextureOp, TextureOperands};
use slangpad_ir::{Access, Scalar, Texture, TextureShape, TypeId, Value};

use super::Cpp;
use super::operations::{Operand, part_of};
use super::types::Shape;
use crate::writer::{COMPONENTS, Expr, Writer, list};

/// A helper's parameters, and what its one call passes for them.
pub(super) struct Parameters {
    declared: Vec<String>,
    arguments: Vec<Expr>,
}

/// The inputs of an `asm` statement, numbered after its four outputs.
#[derive(Default)]
struct Inputs(Vec<String>);

impl Inputs {
    fn one(&mut self, (value, shape): Operand) -> String {
        let (register, value) = match shape.scalar {
            Scalar::F32 => ('f', value.text),
            Scalar::I32 | Scalar::U32 => ('r', value.text),
            scalar if scalar.is_float() => ('f', format!("float({value})")),
            _ => ('r', format!("int({value})")),
        };
        self.0.push(format!("\"{register}\"({value})"));
        format!("%{}", self.0.len() + 4)
    }

    /// A PTX vector, which has one, two or four elements.
    fn vector(&mut self, values: Vec<Operand>) -> String {
        let mut names: Vec<_> = values.into_iter().map(|value| self.one(value)).collect();
        if names.len() == 3 {
            names.push(names[2].clone());
        }
        format!("{{{}}}", list(names))
    }
}

impl Parameters {
    pub fn new(cpp: &mut Cpp, w: &mut Writer, texture: Value) -> Self {
        let declared = vec![format!("{} texture", cpp.ty(w, w.function().ty(texture)))];
        Self { declared, arguments: vec![w.operand(cpp, texture)] }
    }

    /// Passes `value`, if there is one, and gives the parameter as the helper's body sees it.
    pub fn pass(&mut self, cpp: &mut Cpp, w: &mut Writer, name: &str, value: Option<Value>) -> Option<Operand> {
        let ty = w.function().ty(value?);
        self.declared.push(format!("{} {name}", cpp.ty(w, ty)));
        self.arguments.push(w.operand(cpp, value?));
        Some((Expr::atom(name), Shape::of(&w.module.types, ty)?))
    }

    /// Calls the helper that has this body. Handles do not differ in type, so each body gets a name of its own.
    pub fn call(self, cpp: &mut Cpp, w: &mut Writer, wish: &str, result: TypeId, body: &str) -> Expr {
        let (result, declared) = (cpp.ty(w, result), list(self.declared));
        let key = format!("{result}({declared}){body}");
        let name = cpp.own_names.entry(key).or_insert_with(|| w.names.global(wish)).clone();
        cpp.helper(w, format!("{result} {name}({declared})"), &mut |_, _| body.into());
        Expr::call(&name, &self.arguments)
    }
}

impl Cpp {
    pub(super) fn texture(
        &mut self,
        w: &mut Writer,
        op: TextureOp,
        texture: Texture,
        operands: &TextureOperands<Value>,
        ty: TypeId,
    ) -> Option<Expr> {
        let result = Shape::of(&w.module.types, ty)?;
        if texture.multisample || texture.shape == TextureShape::Subpass || result.scalar.bits() == 64 {
            return Some(w.unsupported("reading this kind of texture"));
        }
        let mut parameters = Parameters::new(self, w, operands.texture);
        let mut inputs = Inputs::default();
        let at = parameters.pass(self, w, "at", operands.coordinate)?;
        let integer_coordinates = at.1.scalar.is_integer();
        let mut coordinates = components(&at);
        if texture.array {
            let (layer, _) = coordinates.pop()?;
            let layer = if integer_coordinates { layer } else { Expr::call("__float2uint_rn", &[layer]) };
            coordinates.insert(0, (layer, Shape::scalar(Scalar::U32)));
        }
        let mut rest = format!("[%4, {}]", inputs.vector(coordinates));

        let has_levels = texture.shape != TextureShape::Buffer;
        let mut level = parameters.pass(self, w, "level", operands.level.filter(|_| has_levels));
        if let Some((lowest, shape)) = parameters.pass(self, w, "lowest", operands.clamp) {
            level = Some((level.map_or(lowest.clone(), |(level, _)| Expr::call("fmax", &[level, lowest])), shape));
        }
        let (wish, instruction) = match (op, level, operands.gradients) {
            (TextureOp::Sample { level: Level::Gradient, .. }, None, Some((dx, dy))) => {
                for (name, gradient) in [("dx", dx), ("dy", dy)] {
                    let gradient = parameters.pass(self, w, name, Some(gradient))?;
                    rest = format!("{rest}, {}", inputs.vector(components(&gradient)));
                }
                ("sample_gradient", "tex.grad".into())
            }
            (TextureOp::Gather { channel, .. }, None, _) => {
                ("gather", format!("tld4.{}", ["r", "g", "b", "a"][usize::from(channel)]))
            }
            (TextureOp::Sample { .. } | TextureOp::Load, level, None) => {
                let instruction = if level.is_some() { "tex.level" } else { "tex" };
                rest.extend(level.map(|level| format!(", {}", inputs.one(level))));
                (if op == TextureOp::Load { "fetch" } else { "sample" }, instruction.into())
            }
            _ => return Some(w.unsupported("this texture operation")),
        };
        if let Some(offset) = parameters.pass(self, w, "offset", operands.offset) {
            rest = format!("{rest}, {}", inputs.vector(components(&offset)));
        }

        let (texel, kind, register) = match result.scalar {
            scalar if scalar.is_float() => (Scalar::F32, "f32", 'f'),
            scalar if scalar.is_signed() => (Scalar::I32, "s32", 'r'),
            _ => (Scalar::U32, "u32", 'r'),
        };
        let texel = (Expr::atom("texel"), Shape::vector(texel, 4));
        let geometry = geometry(texture);
        let body = format!(
            "{} texel;\nasm(\"{instruction}.{geometry}.v4.{kind}.{} {{%0, %1, %2, %3}}, {rest};\"\n    \
             : {}\n    : \"l\"(texture), {});\nreturn {};",
            self.shape(w, texel.1),
            if integer_coordinates { "s32" } else { "f32" },
            list(COMPONENTS.map(|component| format!("\"={register}\"(texel.{component})"))),
            list(inputs.0),
            self.narrow_texel(w, texel, result),
        );
        Some(parameters.call(self, w, &format!("{wish}_{geometry}"), ty, &body))
    }

    /// The size, or the number of levels, of a texture or a surface.
    pub(super) fn texture_query(
        &mut self,
        w: &mut Writer,
        op: TextureOp,
        texture: Texture,
        operands: &TextureOperands<Value>,
        ty: TypeId,
    ) -> Option<Expr> {
        let is_surface = texture.access != Access::Read;
        let has_levels = !is_surface && texture.shape != TextureShape::Buffer;
        let query = |what: &str, target: &str| {
            let instruction = if is_surface { "suq" } else { "txq" };
            format!("asm(\"{instruction}.{what}.b32 %0, [%1];\" : \"=r\"({target}) : \"l\"(texture));\n")
        };
        if op == TextureOp::Levels && !has_levels {
            return Some(Expr::atom("1u"));
        }
        let mut parameters = Parameters::new(self, w, operands.texture);
        if op == TextureOp::Levels {
            let body = format!("{} levels;\n{}return levels;", self.ty(w, ty), query("num_mipmap_levels", "levels"));
            return Some(parameters.call(self, w, "levels_of", ty, &body));
        }
        let axes = match texture.shape {
            TextureShape::D1 | TextureShape::Buffer => 1,
            TextureShape::D3 => 3,
            _ => 2,
        };
        let level = parameters.pass(self, w, "level", operands.level.filter(|_| has_levels));
        let mut body = "uint4 size = {1, 1, 1, 1};\n".to_owned();
        for (axis, component) in ["width", "height", "depth"].into_iter().zip(COMPONENTS).take(axes) {
            body += &query(axis, &format!("size.{component}"));
            body.extend(level.as_ref().map(|_| format!("size.{component} = max(size.{component} >> level, 1u);\n")));
        }
        if texture.array {
            body += &query("array_size", "size.w");
        }
        Some(parameters.call(self, w, &format!("size_{}", geometry(texture)), ty, &(body + "return size;")))
    }

    /// What to return for a texel of four wide components.
    fn narrow_texel(&mut self, w: &mut Writer, texel: Operand, result: Shape) -> String {
        if texel.1 == result {
            return texel.0.text;
        }
        let parts = (0..result.len.max(1)).map(|lane| self.convert(w, part_of(&texel, lane), result.part()));
        braced(result, list(parts))
    }
}

/// The components of a vector, or a scalar alone.
pub(super) fn components(operand: &Operand) -> Vec<Operand> {
    (0..operand.1.len.max(1)).map(|lane| part_of(operand, lane)).collect()
}

/// An initialiser of `shape` from its components.
pub(super) fn braced(shape: Shape, components: String) -> String {
    if shape.is_scalar() { components } else { format!("{{{components}}}") }
}

/// As PTX names it.
pub(super) fn geometry(texture: Texture) -> String {
    let shape = match texture.shape {
        TextureShape::D1 | TextureShape::Buffer => "1d",
        TextureShape::D2 | TextureShape::Subpass => "2d",
        TextureShape::D3 => "3d",
        TextureShape::Cube => "cube",
    };
    format!("{}{shape}", if texture.array { "a" } else { "" })
}
