//! The text form of a module, for people and for tests. It is never parsed.

use std::fmt::{self, Display, Formatter};

use crate::{
    Access, Arena, AttributeArgument, BlockId, BufferKind, Constant, Decorations, Direction, Function, FunctionId,
    Literal, MatrixLayout, Module, Op, OpaqueArgument, Scalar, Texture, TextureShape, Type, TypeId, Types, UnaryOp,
    Value,
};

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

impl Types {
    /// The type as Slang spells it.
    pub fn spell(&self, ty: TypeId) -> String {
        match self[ty] {
            Type::Void => "void".into(),
            Type::String => "String".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector { element, len } => format!("{}{len}", element.name()),
            Type::Matrix { element, rows, columns, layout } => {
                let layout = if layout == MatrixLayout::ColumnMajor { "column_major " } else { "" };
                format!("{layout}{}{rows}x{columns}", element.name())
            }
            Type::Array { element, len } => {
                format!("{}[{}]", self.spell(element), len.map(|len| len.to_string()).unwrap_or_default())
            }
            Type::Struct(id) if self[id].spelling.is_empty() => self[id].name.clone(),
            Type::Struct(id) => self[id].spelling.clone(),
            Type::Pointer { pointee, .. } => format!("{}*", self.spell(pointee)),
            Type::Buffer { kind, element, access, .. } => {
                let (prefix, element) = (access_prefix(access), self.spell(element));
                match kind {
                    BufferKind::Structured => format!("{prefix}StructuredBuffer<{element}>"),
                    BufferKind::Append => format!("AppendStructuredBuffer<{element}>"),
                    BufferKind::Consume => format!("ConsumeStructuredBuffer<{element}>"),
                    BufferKind::ByteAddress => format!("{prefix}ByteAddressBuffer"),
                    BufferKind::Storage => format!("GLSLShaderStorageBuffer<{element}>"),
                }
            }
            Type::ConstantBuffer { element, .. } => format!("ConstantBuffer<{}>", self.spell(element)),
            Type::ParameterBlock { element } => format!("ParameterBlock<{}>", self.spell(element)),
            Type::Texture(texture) => format!("{}<{}>", texture.name(), self.spell(texture.element)),
            Type::Sampler { comparison: false } => "SamplerState".into(),
            Type::Sampler { comparison: true } => "SamplerComparisonState".into(),
            Type::Atomic(element) => format!("Atomic<{}>", self.spell(element)),
            Type::Opaque(ref opaque) if opaque.arguments.is_empty() => opaque.name.clone(),
            Type::Opaque(ref opaque) => {
                let arguments = opaque.arguments.iter().map(|argument| match *argument {
                    OpaqueArgument::Type(ty) => self.spell(ty),
                    OpaqueArgument::Int(value) => value.to_string(),
                });
                format!("{}<{}>", opaque.name, join(arguments))
            }
        }
    }
}

fn access_prefix(access: Access) -> &'static str {
    match access {
        Access::Read => "",
        Access::ReadWrite => "RW",
        Access::Write => "W",
        Access::RasterizerOrdered => "RasterizerOrdered",
        Access::Feedback => "Feedback",
    }
}

impl Texture {
    /// The name in Slang, without the element type: `RWTexture2DArray`.
    pub fn name(&self) -> String {
        let kind = if self.combined { "Sampler" } else { "Texture" };
        let (kind, shape) = match self.shape {
            TextureShape::D1 => (kind, "1D"),
            TextureShape::D2 => (kind, "2D"),
            TextureShape::D3 => (kind, "3D"),
            TextureShape::Cube => (kind, "Cube"),
            TextureShape::Buffer => ("Buffer", ""),
            TextureShape::Subpass => ("SubpassInput", ""),
        };
        let suffixes = [(self.multisample, "MS"), (self.array, "Array"), (self.shadow, "Shadow")];
        let suffix: String = suffixes.iter().filter(|(present, _)| *present).map(|(_, text)| *text).collect();
        format!("{}{kind}{shape}{suffix}", access_prefix(self.access))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.scalar {
            Scalar::Bool => write!(f, "{}", self.as_bool()),
            Scalar::F16 | Scalar::F32 => write!(f, "{:?}", self.as_f64() as f32),
            Scalar::F64 => write!(f, "{:?}", self.as_f64()),
            scalar if scalar.is_signed() => write!(f, "{}", self.as_i64()),
            _ => write!(f, "{}u", self.bits),
        }
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(literal) => literal.fmt(f),
            Self::Composite(members) => write!(f, "{{{}}}", join(members.iter().map(Self::to_string))),
            Self::Zero => f.write_str("{}"),
            Self::String(text) => write!(f, "\"{}\"", text.replace('\n', "\\n")),
        }
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for definition in self.types.structs.values() {
            let fields = definition.fields.iter().map(|field| {
                format!("{}{}: {}", self.decorations(&field.decorations), field.name, self.types.spell(field.ty))
            });
            let name = if definition.spelling.is_empty() { &definition.name } else { &definition.spelling };
            writeln!(f, "struct {name} {{ {} }}", join(fields))?;
        }
        for global in self.globals.values() {
            let kind = ["parameter", "static", "groupshared", "const", "in", "out"][global.kind as usize];
            let initial = global.initial.as_ref().map(|initial| format!(" = {initial}")).unwrap_or_default();
            let (decorations, ty) = (self.decorations(&global.decorations), self.types.spell(global.ty));
            writeln!(f, "{decorations}{kind} @{}: {ty}{initial}", global.name)?;
        }
        self.reachable_functions().into_iter().try_for_each(|id| write!(f, "\n{}", self.function_text(id)))
    }
}

impl Module {
    pub fn function_text(&self, id: FunctionId) -> String {
        let function = &self.functions[id];
        let parameters = function.parameters.iter().map(|parameter| {
            let direction = match parameter.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
                Direction::Ref => "ref ",
            };
            let decorations = self.decorations(&parameter.decorations);
            format!("{decorations}{direction}{}: {}", parameter.name, self.types.spell(parameter.ty))
        });
        let entry_point = self.entry_points.iter().find(|entry_point| entry_point.function == id);
        let text = format!(
            "{}{} {}({}) -> {} ",
            self.decorations(&function.decorations),
            entry_point.map_or("func", |entry_point| entry_point.stage.name()),
            function.name,
            join(parameters),
            self.types.spell(function.result)
        );
        let mut numbers = function.insts.table(0);
        let mut count = 0;
        function.walk(function.body, &mut |value, inst| {
            if inst.ty != TypeId::VOID || matches!(inst.op, Op::Loop(_) | Op::Switch { .. } | Op::Scope(_)) {
                count += 1;
                numbers[value] = count;
            }
        });
        let mut printer = Printer { module: self, function, numbers, text, depth: 0 };
        printer.block(function.body, None);
        printer.text + "\n"
    }

    fn decorations(&self, decorations: &Decorations) -> String {
        let semantic = decorations.semantic.iter().map(|semantic| format!("[:{}{}] ", semantic.name, semantic.index));
        let attributes = decorations.attributes.iter().map(|attribute| {
            let arguments = join(attribute.arguments.iter().map(|argument| match argument {
                AttributeArgument::Int(value) => value.to_string(),
                AttributeArgument::Float(value) => value.to_string(),
                AttributeArgument::String(text) => text.clone(),
                AttributeArgument::Type(ty) => self.types.spell(*ty),
                AttributeArgument::Function(function) => self.functions[*function].name.clone(),
            }));
            if arguments.is_empty() {
                format!("[{}] ", attribute.name)
            } else {
                format!("[{}({arguments})] ", attribute.name)
            }
        });
        semantic.chain(attributes).collect()
    }
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Counted in program order, so that the text does not depend on the order of building.
    numbers: Arena<Value, u32>,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn operand(&self, value: Value) -> String {
        let inst = &self.function[value];
        match inst.op {
            Op::Constant(ref constant) => constant.to_string(),
            Op::Parameter(index) => {
                self.function.parameters.get(index as usize).map_or("?".into(), |parameter| parameter.name.clone())
            }
            Op::Global(global) => format!("@{}", self.module.globals[global].name),
            _ => format!("%{}{}", inst.name.as_deref().unwrap_or(""), self.numbers[value]),
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    fn block(&mut self, block: BlockId, result: Option<Value>) {
        self.text.push('{');
        self.depth += 1;
        for &value in &self.function[block] {
            self.new_line();
            self.instruction(value);
        }
        if let Some(result) = result {
            self.new_line();
            self.text += &self.operand(result);
        }
        self.depth -= 1;
        if result.is_some() || !self.function[block].is_empty() {
            self.new_line();
        }
        self.text.push('}');
    }

    fn titled(&mut self, title: &str, block: BlockId, result: Option<Value>) {
        self.text += title;
        self.block(block, result);
    }

    fn instruction(&mut self, value: Value) {
        let inst = &self.function[value];
        if inst.ty != TypeId::VOID {
            self.text += &format!("{}: {} = ", self.operand(value), self.module.types.spell(inst.ty));
        } else if self.numbers[value] > 0 {
            self.text += &format!("{}: ", self.operand(value));
        }
        for (present, flag) in [(inst.precise, "precise "), (inst.no_diff, "no_diff ")] {
            self.text += if present { flag } else { "" };
        }
        match inst.op {
            Op::Choose { condition, accept, reject } => {
                self.titled(&format!("choose {} ", self.operand(condition)), accept.block, Some(accept.value));
                self.titled(" else ", reject.block, Some(reject.value));
            }
            Op::If { condition, accept, reject } => {
                self.titled(&format!("if {} ", self.operand(condition)), accept, None);
                if !self.function[reject].is_empty() {
                    self.titled(" else ", reject, None);
                }
            }
            Op::Loop(looped) => {
                self.titled(if looped.test_first { "while " } else { "do-while " }, looped.test, looped.condition);
                self.titled(" body ", looped.body, None);
                self.titled(" step ", looped.step, None);
            }
            Op::Switch { selector, ref cases } => {
                self.text += &format!("switch {}", self.operand(selector));
                for case in cases {
                    let values = case.values.iter().map(i64::to_string);
                    let labels = join(values.chain(case.is_default.then(|| "default".into())));
                    self.new_line();
                    self.titled(&format!("case {labels} "), case.body, None);
                }
            }
            Op::Scope(body) => self.titled("scope ", body, None),
            ref op => {
                let mut operands = Vec::new();
                op.for_each_operand(|operand| operands.push(self.operand(operand)));
                self.text += format!("{} {}", self.mnemonic(op), join(operands)).trim_end();
            }
        }
    }

    fn mnemonic(&self, op: &Op) -> String {
        let word = match *op {
            Op::Field { base, index } => {
                let field = self.module.types.fields(self.function.ty(base)).get(index as usize);
                return format!("field.{}", field.map_or("?", |field| &field.name));
            }
            Op::StoreLanes { lanes, .. } => return format!("store.{lanes}"),
            Op::Swizzle { lanes, .. } => return format!("swizzle.{lanes}"),
            Op::Call { function, .. } => return format!("call {}", self.module.functions[function].name),
            Op::Inline(ref inline) => return format!("inline \"{}\"", inline.text),
            Op::Break(label) => return format!("break {}", self.operand(label)),
            Op::Continue(label) => return format!("continue {}", self.operand(label)),
            Op::Primitive { primitive, .. } => primitive.name(),
            Op::Binary(op, ..) => op.symbol(),
            Op::Unary(UnaryOp::Negate, _) => "negate",
            Op::Unary(UnaryOp::Not, _) => "not",
            Op::Variable { .. } => "variable",
            Op::Element { .. } => "element",
            Op::Deref(_) => "deref",
            Op::Index { .. } => "index",
            Op::Load(_) => "load",
            Op::Store { .. } => "store",
            Op::AddressOf(_) => "address_of",
            Op::Offset { .. } => "offset",
            Op::Select { .. } => "select",
            Op::Convert(_) => "convert",
            Op::Bitcast(_) => "bitcast",
            Op::Splat(_) => "splat",
            Op::Construct(_) => "construct",
            Op::Return(_) => "return",
            Op::Discard => "discard",
            _ => "?",
        };
        word.into()
    }
}
