//! Names types, and defines each one before its first use. The definitions have the layout that reflection reports.

use slangpad_ir::{Access, BufferKind, Scalar, StructId, Type, TypeId, Types};
use slangpad_source::Span;

use super::Cpp;
use crate::writer::{COMPONENTS, Writer};

/// A scalar, a vector or a matrix, whether or not the module has a type for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub scalar: Scalar,
    /// Zero but for a matrix.
    pub rows: u8,
    /// The components of a vector or of a row; zero for a scalar.
    pub len: u8,
}

impl Shape {
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 0)
    }

    pub const fn vector(scalar: Scalar, len: u8) -> Self {
        Self { scalar, rows: 0, len }
    }

    pub fn of(types: &Types, ty: TypeId) -> Option<Self> {
        match types[ty] {
            Type::Scalar(scalar) => Some(Self::scalar(scalar)),
            Type::Vector { element, len } => Some(Self::vector(element, len)),
            Type::Matrix { element, rows, columns, .. } => Some(Self { scalar: element, rows, len: columns }),
            Type::Atomic(inner) => Self::of(types, inner),
            _ => None,
        }
    }

    pub fn is_scalar(self) -> bool {
        self.len == 0
    }

    /// How many rows or components it has.
    pub fn count(self) -> u8 {
        if self.rows > 0 { self.rows } else { self.len }
    }

    /// A row or a component. A scalar is its own part.
    pub fn part(self) -> Self {
        Self::vector(self.scalar, if self.rows > 0 { self.len } else { 0 })
    }
}

/// `half` without `cuda_fp16.h`, which takes NVRTC half as long again as a small kernel does.
const CUDA_HALF: &str = r#"struct half {
    unsigned short bits;
    half() = default;
    __device__ explicit half(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
    __device__ explicit half(double x) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x)); }
    __device__ explicit operator float() const {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
};"#;

// In these, `NAME` is the type's name and `@` is what goes before a method.
const ARRAY: &str = "template <typename T, int N> struct NAME {
    T elements[N];
    @T& operator[](size_t index) { return elements[index]; }
    @const T& operator[](size_t index) const { return elements[index]; }
};";

const BUFFER: &str = "template <typename T> struct NAME {
    T* data;
    size_t count;
    @T& operator[](size_t index) const { return data[index]; }
};";

const COUNTED_BUFFER: &str = "template <typename T> struct NAME {
    T* data;
    size_t count;
    int* counter;
    size_t counters;
    @T& operator[](size_t index) const { return data[index]; }
};";

const BYTE_BUFFER: &str = "struct NAME {
    char* data;
    size_t count;
    template <typename T> @T& at(size_t offset) const { return *(T*)(data + offset); }
};";

impl Cpp {
    pub(super) fn ty(&mut self, w: &mut Writer, ty: TypeId) -> String {
        if let Some(name) = &self.type_names[ty] {
            return name.clone();
        }
        let types = &w.module.types;
        let name = match types[ty] {
            _ if let Some(shape) = Shape::of(types, ty) => self.shape(w, shape),
            Type::Void => "void".into(),
            Type::String => "const char*".into(),
            Type::Struct(id) => return self.define_struct(w, ty, id),
            Type::Array { element, len: Some(len) } => {
                format!("{}<{}, {len}>", self.define(w, "Array", ARRAY), self.ty(w, element))
            }
            Type::Buffer { kind: BufferKind::ByteAddress, .. } => self.define(w, "ByteBuffer", BYTE_BUFFER),
            Type::Buffer { kind: BufferKind::Structured | BufferKind::Storage, element, .. } => {
                format!("{}<{}>", self.define(w, "Buffer", BUFFER), self.referred(w, element))
            }
            Type::Buffer { kind: BufferKind::Append | BufferKind::Consume, element, .. } => {
                format!("{}<{}>", self.define(w, "CountedBuffer", COUNTED_BUFFER), self.referred(w, element))
            }
            Type::Array { element, len: None } if !self.cuda => {
                format!("{}<{}>", self.define(w, "Buffer", BUFFER), self.referred(w, element))
            }
            Type::Array { element, .. }
            | Type::Pointer { pointee: element, .. }
            | Type::ConstantBuffer { element, .. }
            | Type::ParameterBlock { element } => self.referred(w, element) + "*",
            Type::Texture(texture) if self.cuda && texture.access == Access::Read => "cudaTextureObject_t".into(),
            Type::Texture(_) if self.cuda => "cudaSurfaceObject_t".into(),
            Type::Texture(texture) if texture.combined => {
                self.define(w, "SampledTexture", "struct NAME { void* handles[2]; };")
            }
            Type::Texture(_) => self.alias(w, "Texture", "void*"),
            // A texture object carries its own sampler, so this only takes up its place among the parameters.
            Type::Sampler { .. } => self.alias(w, "SamplerState", "void*"),
            Type::Opaque(ref opaque) if opaque.name == "RaytracingAccelerationStructure" => {
                self.alias(w, "AccelerationStructure", "unsigned long long")
            }
            Type::Opaque(ref opaque) => w.unsupported(format_args!("the type `{}`", opaque.name)).text,
            _ => w.unsupported("this type").text,
        };
        self.type_names[ty] = Some(name.clone());
        name
    }

    pub(super) fn shape(&mut self, w: &mut Writer, shape: Shape) -> String {
        let Shape { scalar, rows, len } = shape;
        if shape.is_scalar() {
            return self.scalar(w, scalar);
        }
        let stem = if scalar == Scalar::I8 { "char" } else { scalar_name(scalar) };
        // CUDA's own vectors of four 64-bit components are deprecated, and their successors are recent.
        let is_wide = len == 4 && scalar.bits() == 64;
        let wish = match rows {
            0 if self.cuda && is_wide => format!("{stem}x4"),
            0 if self.cuda && !matches!(scalar, Scalar::Bool | Scalar::F16) => return format!("{stem}{len}"),
            0 => format!("{stem}{len}"),
            _ => format!("{stem}{rows}x{len}"),
        };
        let (name, is_new) = self.own_name(w, &wish);
        if is_new {
            let part = self.shape(w, shape.part());
            let definition = if rows > 0 {
                let method = self.method_qualifier();
                format!(
                    "struct {name} {{\n    {part} rows[{rows}];\n    \
                     {method}{part}& operator[](size_t row) {{ return rows[row]; }}\n    \
                     {method}const {part}& operator[](size_t row) const {{ return rows[row]; }}\n}};"
                )
            } else {
                let align = match (scalar, len) {
                    _ if !self.cuda => None,
                    (_, 1) | (Scalar::Bool, 3) => None,
                    (Scalar::Bool, _) => Some(len),
                    _ => Some(if is_wide { 16 } else { 4 }),
                };
                let align = align.map_or(String::new(), |align| format!("alignas({align}) "));
                format!("struct {align}{name} {{ {part} {}; }};", COMPONENTS[..len.into()].join(", "))
            };
            self.add_type(&definition);
        }
        name
    }

    pub(super) fn scalar(&mut self, w: &mut Writer, scalar: Scalar) -> String {
        let name = scalar_name(scalar);
        let meaning = match scalar {
            Scalar::I8 => "signed char",
            Scalar::U8 => "unsigned char",
            Scalar::U16 => "unsigned short",
            Scalar::U32 => "unsigned int",
            Scalar::I64 => "long long",
            Scalar::U64 => "unsigned long long",
            Scalar::F16 if self.cuda => {
                self.need_architecture(53);
                return self.define(w, name, CUDA_HALF);
            }
            Scalar::F16 => "_Float16",
            _ => return name.into(),
        };
        self.alias(w, name, meaning)
    }

    /// Names a type that is only pointed to, which may hold a struct whose definition is being written.
    fn referred(&mut self, w: &mut Writer, ty: TypeId) -> String {
        let types = &w.module.types;
        let is_open = |part| matches!(types[part], Type::Struct(id) if self.open_structs.contains(&id));
        if self.open_structs.is_empty() || !types.contains(ty, &is_open) {
            return self.ty(w, ty);
        }
        match types[ty] {
            Type::Array { element, len: Some(len) } => {
                format!("{}<{}, {len}>", self.define(w, "Array", ARRAY), self.referred(w, element))
            }
            Type::Struct(id) => {
                let name = w.struct_name(id);
                if self.open_structs.last() != Some(&id) {
                    self.types.line(format!("struct {name};"), types[id].span);
                    self.waiting_structs.push(ty);
                }
                name
            }
            _ => self.ty(w, ty),
        }
    }

    fn define_struct(&mut self, w: &mut Writer, ty: TypeId, id: StructId) -> String {
        let (name, definition) = (w.struct_name(id), &w.module.types[id]);
        self.open_structs.push(id);
        let types: Vec<_> = definition.fields.iter().map(|field| self.ty(w, field.ty)).collect();
        self.open_structs.pop();
        self.types.gap();
        self.types.open(&format!("struct {name}"), definition.span);
        for (index, (field, ty)) in (0..).zip(definition.fields.iter().zip(types)) {
            self.types.line(format!("{ty} {};", w.field_name(id, index)), field.span);
        }
        self.types.close(";", definition.span);
        self.types.gap();
        self.type_names[ty] = Some(name.clone());
        while self.open_structs.is_empty()
            && let Some(waiting) = self.waiting_structs.pop()
        {
            self.ty(w, waiting);
        }
        name
    }

    /// One of the back end's own types, defined by `definition` at its first use.
    pub(super) fn define(&mut self, w: &mut Writer, wish: &str, definition: &str) -> String {
        let (name, is_new) = self.own_name(w, wish);
        if is_new {
            self.add_type(&definition.replace('@', self.method_qualifier()).replace("NAME", &name));
        }
        name
    }

    fn alias(&mut self, w: &mut Writer, wish: &str, meaning: &str) -> String {
        let (name, is_new) = self.own_name(w, wish);
        if is_new {
            self.aliases.line(format!("using {name} = {meaning};"), Span::default());
        }
        name
    }

    fn add_type(&mut self, definition: &str) {
        let is_paragraph = definition.contains('\n');
        if is_paragraph {
            self.types.gap();
        }
        self.types.verbatim(definition);
        if is_paragraph {
            self.types.gap();
        }
    }

    fn method_qualifier(&self) -> &'static str {
        if self.cuda { self.qualifier() } else { "" }
    }
}

/// One word each, so that `T(x)` converts. They follow the names of CUDA's vectors, since NVRTC has no `<stdint.h>`.
fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I8 => "schar",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => "longlong",
        Scalar::U64 => "ulonglong",
        _ => scalar.name(),
    }
}
