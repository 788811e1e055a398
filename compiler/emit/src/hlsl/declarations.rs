//! HLSL's globals, and the signatures and attributes of its functions.

use slangpad_ir::{
    AttributeArgument, Direction, EntryPoint, Function, FunctionId, Global, GlobalId, GlobalKind, Parameter, Stage,
    StructKind, Type, TypeId,
};
use slangpad_passes::shading::marks;

use super::Hlsl;
use super::types::{modifiers, must_be_unsigned, semantic};
use crate::shading::{TypeNames, dimensions, is_coherent};
use crate::writer::{COMPONENTS, Expr, Writer, list, quoted};

/// Attributes of entry points that HLSL spells as Slang does.
const ATTRIBUTES: &str = "earlydepthstencil maxvertexcount instance domain partitioning outputtopology \
    outputcontrolpoints patchconstantfunc maxtessfactor WaveSize RootSignature";

impl Hlsl {
    pub(super) fn declare_global(&mut self, w: &mut Writer, id: GlobalId) {
        let global = &w.module.globals[id];
        w.span = global.span;
        let qualifier = match global.kind {
            GlobalKind::Parameter => return self.declare_parameter(w, id),
            GlobalKind::Static | GlobalKind::Input | GlobalKind::Output => "static",
            GlobalKind::Constant => "static const",
            GlobalKind::GroupShared => "groupshared",
        };
        let name = w.global_name(id);
        let declarator = self.declarator(w, global.ty, &name);
        let initial = global.initial.as_ref().map(|initial| format!(" = {}", w.constant(self, initial, global.ty)));
        w.line(format!("{qualifier} {declarator}{};", initial.unwrap_or_default()));
    }

    fn declare_parameter(&mut self, w: &mut Writer, id: GlobalId) {
        let (types, global) = (&w.module.types, &w.module.globals[id]);
        let name = w.global_name(id);
        let keyword = if global.decorations.has("tbuffer") { "tbuffer" } else { "cbuffer" };
        let contents = if let Type::ConstantBuffer { element, .. } = types[global.ty] { element } else { TypeId::VOID };
        match types[contents] {
            Type::Struct(block) if types[block].kind == StructKind::Block => {
                w.text.gap();
                w.open(&format!("{keyword} {name}{}", register(global)));
                let mut names = Vec::new();
                // HLSL wants `packoffset` on every member or on none.
                let is_placed = types[block].fields.iter().any(|field| field.decorations.pack_offset.is_some());
                let mut memory = slangpad_layout::Memory::new(slangpad_layout::Rules::ConstantRegisters);
                for (index, field) in types[block].fields.iter().enumerate() {
                    names.push(w.names.global(&field.name));
                    let mut declaration = self.field(w, field, &names[index]);
                    if is_placed {
                        let offset = memory.of(types, contents).offsets[index] as usize;
                        declaration += &format!(" : packoffset(c{}.{})", offset / 16, COMPONENTS[offset % 16 / 4]);
                    }
                    w.text.line(declaration + ";", field.span);
                }
                self.block_members.insert(block, names);
            }
            Type::Void | Type::Struct(_) => {
                let coherent = if is_coherent(types, global) { "globallycoherent " } else { "" };
                let is_texture = matches!(types[dimensions(types, global.ty).0], Type::Texture(_));
                let mut declarator = self.declarator(w, global.ty, &name);
                if let Some(range) =
                    ["unorm", "snorm"].into_iter().find(|range| is_texture && global.decorations.has(range))
                {
                    declarator = declarator.replacen('<', &format!("<{range} "), 1);
                }
                // Subpass inputs exist only where DXC makes SPIR-V.
                let attachment = marks::number_of(global, "vk_input_attachment_index");
                attachment.into_iter().for_each(|index| w.line(format!("[[vk::input_attachment_index({index})]]")));
                return w.line(format!("{coherent}{declarator}{};", register(global)));
            }
            // `ConstantBuffer<T>` takes only structs.
            _ => {
                w.text.gap();
                let block = w.names.global(&format!("{name}Buffer"));
                w.open(&format!("{keyword} {block}{}", register(global)));
                let declaration = self.decorated(w, contents, &name, &Default::default());
                w.line(declaration + ";");
            }
        }
        w.close();
        w.text.gap();
    }

    pub(super) fn define_function(&mut self, w: &mut Writer, id: FunctionId) {
        let (module, function) = (w.module, &w.module.functions[id]);
        let entry_point = module.entry_points.iter().find(|entry_point| entry_point.function == id);
        w.text.gap();
        let names = w.begin_function(id);
        self.uses = function.use_counts();
        entry_point.into_iter().for_each(|entry_point| attributes(w, function, entry_point));
        let parameters: Vec<_> =
            function.parameters.iter().zip(&names).map(|(p, name)| self.parameter(w, p, name)).collect();
        for (index, (parameter, name)) in function.parameters.iter().zip(&names).enumerate() {
            if parameter.direction == Direction::In && must_be_unsigned(parameter.ty, &parameter.decorations) {
                w.bind_parameter(index, Expr::call("int", &[Expr::atom(name)]));
            }
        }
        let export = if module.exports.contains(&id) && entry_point.is_none() { "export " } else { "" };
        let result =
            if must_be_unsigned(function.result, &function.decorations) { TypeId::U32 } else { function.result };
        let (result, name) = (self.name_of(w, result), w.function_name(id));
        w.open(&format!("{export}{result} {name}({}){}", list(parameters), semantic(&function.decorations)));
        w.body(self);
        w.end_function();
    }

    fn parameter(&mut self, w: &mut Writer, parameter: &Parameter, name: &str) -> String {
        let Parameter { ty, direction, decorations, .. } = parameter;
        if let Type::Opaque(opaque) = &w.module.types[*ty]
            && let Some(role @ ("Vertices" | "Indices" | "Primitives")) = opaque.name.strip_prefix("Output")
            && let Some((element, count)) = opaque.element().zip(opaque.count())
        {
            return format!(
                "out {} {} {name}[{count}]{}",
                role.to_ascii_lowercase(),
                self.name_of(w, element),
                semantic(decorations)
            );
        }
        let direction = match direction {
            _ if decorations.has("payload") => "in ",
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut | Direction::Ref => "inout ",
        };
        let declaration = match decorations.semantic {
            Some(_) => self.decorated(w, *ty, name, decorations),
            None => modifiers(decorations) + &self.declarator(w, *ty, name),
        };
        format!("{direction}{declaration}")
    }
}

fn register(global: &Global) -> String {
    let Some(register) = global.decorations.registers.first() else { return String::new() };
    let space = register.space.filter(|&space| space > 0).map(|space| format!(", space{space}"));
    format!(" : register({}{}{})", register.class.unwrap_or('t'), register.index, space.unwrap_or_default())
}

fn attributes(w: &mut Writer, function: &Function, entry_point: &EntryPoint) {
    let stage = entry_point.stage;
    if stage.is_ray_tracing() || w.module.entry_points.len() > 1 {
        w.line(format!("[shader(\"{}\")]", if stage == Stage::Fragment { "pixel" } else { stage.name() }));
    }
    for name in ATTRIBUTES.split_ascii_whitespace() {
        let Some(attribute) = function.decorations.attribute(name) else { continue };
        let argument = |argument: &AttributeArgument| match argument {
            AttributeArgument::Int(value) => value.to_string(),
            AttributeArgument::Float(value) => format!("{value:?}"),
            AttributeArgument::String(text) => quoted(text),
            AttributeArgument::Function(named) => quoted(&w.function_name(*named)),
            AttributeArgument::Type(_) => String::new(),
        };
        let arguments = list(attribute.arguments.iter().map(argument));
        w.line(if arguments.is_empty() { format!("[{name}]") } else { format!("[{name}({arguments})]") });
    }
    if matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification) {
        w.line(format!("[numthreads({})]", list(entry_point.thread_group_size)));
    }
}
