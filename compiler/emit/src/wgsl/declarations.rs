//! WGSL's globals, and the signatures of its functions.

use slangpad_ir::{
    Access, BlockId, BufferKind, Direction, Function, FunctionId, GlobalId, GlobalKind, Op, Stage, Type, TypeId,
};
use slangpad_layout::image_format;
use slangpad_passes::shading::marks;

use super::Wgsl;
use crate::shading::{TypeNames, descriptor, dimensions, group_size_constant, has_unsized_array};
use crate::writer::{Expr, Writer, list};

impl Wgsl {
    pub(super) fn declare_global(&mut self, w: &mut Writer, id: GlobalId) {
        let global = &w.module.globals[id];
        w.span = global.span;
        let name = w.global_name(id);
        if let Some((group, binding)) = descriptor(global) {
            let (space, ty) = self.resource(w, id);
            return w.line(format!("@group({group}) @binding({binding}) var{space} {name}: {ty};"));
        }
        let keyword = match (global.kind, marks::number_of(global, marks::CONSTANT_ID)) {
            (_, Some(id)) => format!("@id({id}) override"),
            (GlobalKind::Constant, _) => "const".into(),
            (GlobalKind::GroupShared, _) => "var<workgroup>".into(),
            _ => "var<private>".into(),
        };
        let ty = self.name_of(w, global.ty);
        let initial = global.initial.as_ref().map(|initial| format!(" = {}", w.constant(self, initial, global.ty)));
        w.line(format!("{keyword} {name}: {ty}{};", initial.unwrap_or_default()));
    }

    /// The address space of a resource, in its brackets, and its type.
    fn resource(&mut self, w: &mut Writer, id: GlobalId) -> (&'static str, String) {
        let (types, global) = (&w.module.types, &w.module.globals[id]);
        let (element, array) = dimensions(types, global.ty);
        let (space, ty) = match types[element] {
            Type::Buffer { kind, element, access, .. } => {
                let contents = self.name_of(w, element);
                let space = if access == Access::Read { "<storage>" } else { "<storage, read_write>" };
                (space, if kind == BufferKind::Storage { contents } else { format!("array<{contents}>") })
            }
            Type::ConstantBuffer { element, .. } => {
                (if has_unsized_array(types, element) { "<storage>" } else { "<uniform>" }, self.name_of(w, element))
            }
            Type::Texture(texture) => {
                let is_depth = texture.shadow || self.depth_textures.contains(&id);
                (
                    "",
                    self.texture_name(
                        w,
                        texture,
                        is_depth,
                        image_format(types, &global.decorations, texture).as_deref(),
                    ),
                )
            }
            _ => ("", self.name_of(w, element)),
        };
        match types[global.ty] {
            _ if array.is_empty() => (space, ty),
            // The constant buffers of an array are one buffer here.
            Type::Array { element: inner, len: Some(len) } if inner == element && space == "<uniform>" => {
                (space, format!("array<{ty}, {len}>"))
            }
            Type::Array { element: inner, len } if inner == element && space.is_empty() => {
                (space, format!("binding_array<{}>", list([ty].into_iter().chain(len.map(|len| len.to_string())))))
            }
            _ => (space, w.unsupported("an array of storage buffers, or of arrays of resources").text),
        }
    }

    pub(super) fn define_function(&mut self, w: &mut Writer, id: FunctionId) {
        let (types, function) = (&w.module.types, &w.module.functions[id]);
        let names = w.begin_function(id);
        (self.uses, self.listed) = (function.use_counts(), function.insts.table(false));
        function.walk(function.body, &mut |_, inst| {
            if matches!(inst.op, Op::Call { .. } | Op::Primitive { .. } | Op::Construct(_) | Op::Select { .. }) {
                inst.op.for_each_operand(|operand| self.listed[operand] = true);
            }
        });
        let mut parameters = Vec::new();
        for (index, (parameter, name)) in function.parameters.iter().zip(names).enumerate() {
            let mut ty = self.name_of(w, parameter.ty);
            if parameter.direction != Direction::In {
                ty = format!("ptr<function, {ty}>");
                w.bind_parameter(index, Expr::prefix("*", &Expr::atom(&name)));
            }
            parameters
                .push(format!("{}{name}: {ty}", self.stage_attributes(types, parameter.ty, &parameter.decorations)));
        }
        w.text.gap();
        if let Some(entry_point) = w.module.entry_points.iter().find(|entry_point| entry_point.function == id) {
            let [x, y, z] = [0, 1, 2].map(|axis| match group_size_constant(w.module, entry_point, axis) {
                Some(constant) => w.global_name(constant),
                None => entry_point.thread_group_size[axis].to_string(),
            });
            match entry_point.stage {
                Stage::Compute if y == "1" && z == "1" => w.line(format!("@compute @workgroup_size({x})")),
                Stage::Compute => w.line(format!("@compute @workgroup_size({x}, {y}, {z})")),
                stage @ (Stage::Vertex | Stage::Fragment) => w.line(format!("@{}", stage.name())),
                stage => drop(w.unsupported(format_args!("the {} stage", stage.name()))),
            }
        }
        let result = (function.result != TypeId::VOID).then(|| self.name_of(w, function.result));
        let arrow = result.as_ref().map(|result| format!(" -> {result}")).unwrap_or_default();
        let name = w.function_name(id);
        w.open(&format!("fn {name}({}){arrow}", list(parameters)));
        w.body(self);
        if let Some(result) = result.filter(|_| !returns(function, function.body)) {
            w.line(format!("return {result}();"));
        }
        w.end_function();
    }
}

/// Whether it is plain that control never reaches the end of a block.
fn returns(function: &Function, block: BlockId) -> bool {
    function[block].last().is_some_and(|&last| match function[last].op {
        Op::If { accept, reject, .. } => returns(function, accept) && returns(function, reject),
        ref op => matches!(op, Op::Return(_) | Op::Discard),
    })
}
