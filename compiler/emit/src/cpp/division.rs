//! `normalize`, and the shorter forms of division and roots that `passes::tuning` picks for CUDA.
//!
//! Within a range of exponents, CUDA's own `/` and `sqrt` refine the hardware's estimate in the very steps written here,
//! so the bits are the same. Outside it, and under fast maths, these fall back on the operators.

use slangpad_ir::{BinaryOp, Primitive, Scalar, TypeId, Value};

use super::Cpp;
use super::operations::Operation;
use super::types::Shape;
use crate::writer::{COMPONENTS, Expr, Writer, list};

impl Cpp {
    /// `None` for any other row.
    pub(super) fn division(&mut self, w: &mut Writer, row: Primitive, arguments: &[Value], ty: TypeId) -> Option<Expr> {
        let shape = Shape::of(&w.module.types, ty)?;
        let name = match row.name() {
            "normalize" => self.normalize(w, shape),
            "normalize_together" => self.normalize_together(w, shape),
            "divide_together" => self.divide_together(w, shape),
            "rsqrt_normal" => self.estimate(w, "rsqrt"),
            _ => return None,
        };
        Some(Expr::call(&name, &w.operands(self, arguments)))
    }

    fn normalize(&mut self, w: &mut Writer, shape: Shape) -> String {
        let (name, ty) = (self.own_name(w, "unit").0, self.shape(w, shape));
        self.helper(w, format!("{ty} {name}({ty} a)"), &mut |cpp, w| {
            format!("return {};", cpp.divided(w, shape, &format!("sqrt({})", each(shape, "a.# * a.#").join(" + "))))
        });
        name
    }

    fn normalize_together(&mut self, w: &mut Writer, shape: Shape) -> String {
        let (name, ty) = (self.own_name(w, "normalize").0, self.shape(w, shape));
        self.helper(w, format!("{ty} {name}({ty} a)"), &mut |cpp, w| {
            format!(
                "float squared = {};\n#if __CUDA_PREC_DIV && __CUDA_PREC_SQRT\n\
                 if ({} > 0x1p-40f && squared < 0x1p80f) {{\n    \
                     float r = {}(squared), root = squared * r, b = fma(fma(-root, root, squared), 0.5f * r, root);\n    \
                     return {};\n}}\n#endif\nreturn {};",
                each(shape, "a.# * a.#").join(" + "),
                least(each(shape, "fabs(a.#)")),
                cpp.estimate(w, "rsqrt"),
                cpp.quotients(w, shape),
                cpp.divided(w, shape, "sqrt(squared)"),
            )
        });
        name
    }

    fn divide_together(&mut self, w: &mut Writer, shape: Shape) -> String {
        let (name, ty) = (self.own_name(w, "divide").0, self.shape(w, shape));
        self.helper(w, format!("{ty} {name}({ty} a, float b)"), &mut |cpp, w| {
            let magnitudes = [each(shape, "fabs(a.#)"), vec!["fabs(b)".into()]].concat();
            format!(
                "#if __CUDA_PREC_DIV\nfloat sum = {};\nif ({} > 0x1p-60f && sum < 0x1p60f) {{\n    \
                 return {};\n}}\n#endif\nreturn {};",
                magnitudes.join(" + "),
                least(magnitudes.clone()),
                cpp.quotients(w, shape),
                cpp.divided(w, shape, "b"),
            )
        });
        name
    }

    /// `a / divisor` by the operator.
    fn divided(&mut self, w: &mut Writer, shape: Shape, divisor: &str) -> Expr {
        let operands = [(Expr::atom("a"), shape), (Expr::atom(divisor), Shape::scalar(Scalar::F32))];
        self.apply(w, Operation::Binary(BinaryOp::Divide), &operands, shape)
    }

    /// `a / b`, where neither is far from 1. The compiler merges the components' reciprocals.
    fn quotients(&mut self, w: &mut Writer, shape: Shape) -> String {
        let (name, _) = self.own_name(w, "quotient");
        self.helper(w, format!("float {name}(float a, float b)"), &mut |cpp, w| {
            let rcp = cpp.estimate(w, "rcp");
            format!("float r = {rcp}(b);\nr = fma(fma(-b, r, 1.0f), r, r);\nreturn fma(fma(-b, a * r, a), r, a * r);")
        });
        format!("{{{}}}", list(each(shape, &format!("{name}(a.#, b)"))))
    }

    /// The hardware's own instruction, which takes subnormal numbers for zero.
    fn estimate(&mut self, w: &mut Writer, instruction: &str) -> String {
        let (name, _) = self.own_name(w, &format!("{instruction}_ftz"));
        self.helper(w, format!("float {name}(float x)"), &mut |_, _| {
            format!("asm(\"{instruction}.approx.ftz.f32 %0, %0;\" : \"+f\"(x)); return x;")
        });
        name
    }
}

/// `pattern` for each component, whose name takes the place of `#`.
fn each(shape: Shape, pattern: &str) -> Vec<String> {
    COMPONENTS[..shape.len.into()].iter().map(|component| pattern.replace('#', component)).collect()
}

fn least(values: Vec<String>) -> String {
    values.into_iter().reduce(|least, value| format!("fmin({least}, {value})")).unwrap_or_default()
}
