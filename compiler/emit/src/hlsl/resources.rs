//! HLSL's methods of buffers and textures, and its atomic functions.

use slangpad_ir::primitive::{AtomicOp, BufferOp, Level, Need, TextureOp};
use slangpad_ir::{Access, BufferKind, Literal, Scalar, Texture, Type, TypeId, Value};

use super::Hlsl;
use crate::shading::{TypeNames, atomic_scalar, has_levels, present, rank, texture_operands};
use crate::writer::{COMPONENTS, Dialect, Expr, Writer};

fn method(object: &Expr, name: &str, arguments: &[Expr]) -> Expr {
    Expr::call(&object.member(name).text, arguments)
}

impl Hlsl {
    pub(super) fn buffer(&mut self, w: &mut Writer, value: Value, op: BufferOp, arguments: &[Value]) -> Expr {
        let function = w.function();
        let is_bytes =
            matches!(w.module.types[function.ty(arguments[0])], Type::Buffer { kind: BufferKind::ByteAddress, .. });
        let (buffer, rest) = (w.operand(self, arguments[0]), w.operands(self, &arguments[1..]));
        let mut typed =
            |name: &str, ty| if ty == TypeId::U32 { name.into() } else { format!("{name}<{}>", self.name_of(w, ty)) };
        match op {
            BufferOp::LoadBytes => method(&buffer, &typed("Load", function.ty(value)), &rest),
            BufferOp::StoreBytes => method(&buffer, &typed("Store", function.ty(arguments[2])), &rest),
            BufferOp::AtomicBytes(op) => {
                let scalar = w.module.types.scalar_of(function.ty(value)).unwrap_or(Scalar::U32);
                let suffix = match (scalar, op) {
                    (Scalar::F32, AtomicOp::Exchange) => "Float",
                    (Scalar::I64 | Scalar::U64, _) => "64",
                    _ => "",
                };
                self.interlocked(w, value, op, scalar, &|name| buffer.member(&format!("{name}{suffix}")).text, rest)
            }
            BufferOp::Length | BufferOp::Stride => {
                let sizes: Vec<_> =
                    (0..if is_bytes { 1 } else { 2 }).map(|_| w.temporary(self, TypeId::U32, None)).collect();
                w.line(format!("{};", method(&buffer, "GetDimensions", &sizes)));
                sizes[usize::from(op == BufferOp::Stride && !is_bytes)].clone()
            }
            BufferOp::Counter => w.unsupported("this operation on a buffer"),
        }
    }

    pub(super) fn atomic(&mut self, w: &mut Writer, value: Value, op: AtomicOp, arguments: &[Value]) -> Expr {
        let mut operands = w.operands(self, arguments);
        match op {
            AtomicOp::Load => operands.swap_remove(0),
            AtomicOp::Store => Expr::atom(format!("{} = {}", operands[0], operands[1])),
            _ => self.interlocked(w, value, op, atomic_scalar(w, arguments[0]), &|name| name.into(), operands),
        }
    }

    /// `callee` makes what to call from the name of the plain function.
    fn interlocked(
        &mut self,
        w: &mut Writer,
        value: Value,
        op: AtomicOp,
        scalar: Scalar,
        callee: &dyn Fn(&str) -> String,
        mut operands: Vec<Expr>,
    ) -> Expr {
        let exchanges = matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange);
        if scalar.bits() < 32 || scalar.is_float() && !(scalar == Scalar::F32 && exchanges) {
            return w.unsupported(format_args!("this atomic operation on `{}`", scalar.name()));
        }
        if scalar.is_float() || scalar.bits() == 64 {
            self.need(w, Need::ShaderModel(66));
        }
        let bitwise = if scalar.is_float() && op == AtomicOp::CompareExchange { "FloatBitwise" } else { "" };
        let callee = callee(&format!("Interlocked{op:?}{bitwise}"));
        if self.uses[value] == 0 && !exchanges {
            return Expr::call(&callee, &operands);
        }
        let old = w.temporary(self, TypeId::scalar(scalar), None);
        operands.push(old.clone());
        w.line(format!("{};", Expr::call(&callee, &operands)));
        if self.uses[value] == 0 { Expr::default() } else { old }
    }

    /// An element of a heap has no type until a variable takes it.
    pub(super) fn descriptor(&mut self, w: &mut Writer, ty: TypeId, handle: Value) -> Expr {
        self.need(w, Need::ShaderModel(66));
        let heap = if matches!(w.module.types[ty], Type::Sampler { .. }) { "Sampler" } else { "Resource" };
        let element = Expr::atom(format!("{heap}DescriptorHeap")).index(&w.operand(self, handle).member("x"));
        w.temporary(self, ty, Some(&element))
    }

    pub(super) fn texture(&mut self, w: &mut Writer, op: TextureOp, arguments: &[Value]) -> Option<Expr> {
        let (texture, named) = texture_operands(&w.module.types, w.function(), op, arguments)?;
        let object = w.operand(self, named.texture);
        let name = match op {
            TextureOp::Sample { level, compare } => {
                let level = match level {
                    Level::Implicit => "",
                    Level::Bias => "Bias",
                    Level::Explicit => "Level",
                    Level::Zero => "LevelZero",
                    Level::Gradient => "Grad",
                };
                format!("Sample{}{level}", if compare { "Cmp" } else { "" })
            }
            TextureOp::Gather { channel, compare } => {
                let channel = ["", "Green", "Blue", "Alpha"][usize::from(channel)];
                format!("Gather{}{channel}", if compare { "Cmp" } else { "" })
            }
            TextureOp::LevelOfDetail { clamped } => {
                format!("CalculateLevelOfDetail{}", if clamped { "" } else { "Unclamped" })
            }
            TextureOp::Load if texture.access == Access::Read && has_levels(texture) => {
                let len = rank(texture) + usize::from(texture.array) + 1;
                let mut operands =
                    vec![Expr::call(&format!("int{len}"), &present(w, self, &[named.coordinate, named.level]))];
                operands.extend(present(w, self, &[named.offset]));
                return Some(method(&object, "Load", &operands));
            }
            TextureOp::Load if texture.access == Access::Read && texture.multisample => "Load".into(),
            TextureOp::Load | TextureOp::Store | TextureOp::Texel => {
                let sample = named.level.filter(|_| texture.multisample).map(|sample| w.operand(self, sample));
                let plane = sample.map_or(object.clone(), |sample| object.member("sample").index(&sample));
                let texel = plane.index(&w.operand(self, named.coordinate?));
                return Some(
                    named.value.map_or(texel.clone(), |new| Expr::atom(format!("{texel} = {}", w.operand(self, new)))),
                );
            }
            TextureOp::Size | TextureOp::Levels | TextureOp::Samples => {
                return Some(self.measure(w, op, texture, &object, named.level));
            }
        };
        let (dx, dy) = named.gradients.unzip();
        let operands =
            [named.sampler, named.coordinate, named.reference, named.level, dx, dy, named.offset, named.clamp];
        Some(method(&object, &name, &present(w, self, &operands)))
    }

    fn measure(
        &mut self,
        w: &mut Writer,
        op: TextureOp,
        texture: Texture,
        object: &Expr,
        level: Option<Value>,
    ) -> Expr {
        let mut operands = Vec::new();
        if has_levels(texture) {
            operands.push(level.map_or(Expr::atom("0"), |level| w.operand(self, level)));
        }
        let size = Expr::atom(w.names.local("size"));
        w.line(format!("uint4 {size} = 1;"));
        operands.extend(COMPONENTS[..rank(texture)].iter().map(|component| size.member(component)));
        operands.extend(texture.array.then(|| size.member("w")));
        let count = (has_levels(texture) || texture.multisample).then(|| w.temporary(self, TypeId::U32, None));
        operands.extend(count.clone());
        w.line(format!("{};", method(object, "GetDimensions", &operands)));
        match count {
            _ if op == TextureOp::Size => size,
            Some(count) if texture.multisample == (op == TextureOp::Samples) => count,
            _ => self.literal(w, Literal::from_bits(Scalar::U32, 1)),
        }
    }
}
