//! Declares read-write textures as write-only where nothing reads them. WebGPU can write most formats, but can both
//! read and write only those with one 32-bit channel.

use slangpad_ir::primitive::{Kind, TextureOp};
use slangpad_ir::{Access, Module, Op, Texture, Type, Types};

use super::retype::TypeMap;

/// It goes by type: one read keeps every texture of that type as it is.
pub fn narrow_unread_textures(module: &mut Module) {
    let (functions, mut read) = (module.reachable_functions(), Vec::new());
    for function in functions.iter().map(|&id| &module.functions[id]) {
        for value in function.live_values() {
            match &function[value].op {
                Op::Inline(_) => return,
                Op::Primitive { primitive, arguments }
                    if !matches!(primitive.kind(), Kind::Texture(TextureOp::Store | TextureOp::Size)) =>
                {
                    read.extend(arguments.first().map(|&texture| function.ty(texture)));
                }
                _ => {}
            }
        }
    }
    let mut narrow = |types: &mut Types, ty| match types[ty] {
        Type::Texture(texture) if texture.access == Access::ReadWrite && !read.contains(&ty) => {
            Some(types.intern(Type::Texture(Texture { access: Access::Write, ..texture })))
        }
        _ => None,
    };
    let mut map = TypeMap::new(&mut narrow);
    map.declarations(module, &|_| true);
    for id in functions {
        map.function(&mut module.types, &mut module.functions[id], &|_| true);
    }
}
