//! The runs of passes that several back ends have.

use slangpad_ir::{Access, Module, Stage, Texture, Type, TypeId, Types};
use slangpad_layout::{Api, ProgramLayout};
use slangpad_passes::shading::{
    Passable, alias_dynamic_resources, atomics_to_loops, bind_parameters, copy_pointer_arguments,
    declare_descriptor_heaps, declare_payloads, declare_stage_io, fold_texel_offsets, index_bytes_as_words,
    is_rasterizer_ordered, mark_non_uniform_accesses, name_interpolants, order_fragments, place_hit_objects,
    remove_empty_values, replace_narrow_types, resolve_resources, sample_without_derivatives, specialize_arguments,
};
use slangpad_passes::{Pipeline, exits_to_flags, simplify, storage};
use slangpad_source::Diagnostic;

use super::textures::give_atomic_textures_formats;
use super::{compared_textures, used_globals};
use crate::{Options, Target};

/// Gives the parameters their bindings and declarations. The stage passes need the layout that it returns.
pub fn bind(p: &mut Pipeline, options: &Options, passable: Passable) -> Result<ProgramLayout, Diagnostic> {
    p.run("explicit levels", |module| sample_without_derivatives(module, options.layout.api));
    let mut layout = ProgramLayout::new(&p.module, &options.layout);
    let set = layout.bindless_space;
    if options.layout.api == Api::Vulkan && p.run("descriptor heaps", |module| declare_descriptor_heaps(module, set))? {
        layout = ProgramLayout::new(&p.module, &options.layout);
    }
    p.run("bind parameters", |module| bind_parameters(module, &layout, passable))?;
    Ok(layout)
}

/// The passes after which code names each resource that it uses, and has no empty values.
pub fn name_resources(p: &mut Pipeline, passable: Passable) -> Result<(), Diagnostic> {
    p.run("remove empty values", remove_empty_values);
    p.run("simplify", simplify);
    p.run("texel offsets", fold_texel_offsets);
    p.run("specialize arguments", |module| specialize_arguments(module, passable));
    p.run("resolve resources", |module| resolve_resources(module, passable))?;
    p.run("remove empty values", remove_empty_values);
    // A place in a buffer that has only now been named may be the argument of a reference.
    p.run("specialize arguments", |module| specialize_arguments(module, passable));
    Ok(())
}

/// The passes after which resources, stage inputs and outputs, and payloads are the globals that Vulkan has.
pub fn declare_for_vulkan(p: &mut Pipeline, options: &Options) -> Result<(), Diagnostic> {
    p.run("hit objects", place_hit_objects)?;
    let layout = bind(p, options, is_sampled)?;
    p.run("dynamic resources", alias_dynamic_resources)?;
    // `slangc`'s GLSL and its SPIR-V differ in this, and a vertex buffer is filled for one or the other.
    let reads_columns = options.target == Target::Spirv;
    p.run("stage inputs and outputs", |module| declare_stage_io(module, &layout, is_sampled, reads_columns))?;
    name_resources(p, is_sampled)?;
    p.run("interpolants", name_interpolants)?;
    p.run("payloads", declare_payloads)?;
    p.run("non-uniform accesses", mark_non_uniform_accesses);
    p.run("interlocks", order_fragments);
    p.run("image formats", give_atomic_textures_formats);
    Ok(())
}

/// What WGSL and Metal start with: resources, inputs and outputs are globals, and buffers hold what `policy` says.
pub fn name_and_store(p: &mut Pipeline, options: &Options, policy: &dyn storage::Policy) -> Result<(), Diagnostic> {
    // A parameter could not say that it is a depth texture.
    let passable: Passable = if compared_textures(&p.module).is_empty() { is_sampled } else { |_, _| false };
    let layout = bind(p, options, passable)?;
    p.run("stage inputs and outputs", |module| declare_stage_io(module, &layout, passable, false))?;
    name_resources(p, passable)?;
    refuse_rasterizer_order(&p.module)?;
    p.run("bytes as words", index_bytes_as_words);
    p.run("storage types", |module| storage::lower(module, policy))?;
    p.run("atomics to loops", atomics_to_loops);
    Ok(())
}

/// The last passes of the targets whose functions take pointers only to whole locals.
pub fn finish_with_whole_pointers(mut p: Pipeline) -> Module {
    p.run("narrow types", replace_narrow_types);
    p.run("simplify", simplify);
    p.run("pointer arguments", copy_pointer_arguments);
    p.run("exits to flags", exits_to_flags);
    p.finish()
}

/// The order matters only between fragments.
fn refuse_rasterizer_order(module: &Module) -> Result<(), Diagnostic> {
    let fragments = module.entry_points.iter().filter(|entry_point| entry_point.stage == Stage::Fragment);
    let used =
        used_globals(module, &module.reachable_from(fragments.map(|entry_point| entry_point.function).collect()));
    let ordered =
        used.iter().map(|&id| &module.globals[id]).find(|global| is_rasterizer_ordered(&module.types, global.ty));
    ordered.map_or(Ok(()), |global| {
        Err(Diagnostic::unsupported(global.span, "a rasteriser-ordered resource on this target"))
    })
}

/// What functions can take outside HLSL: samplers, and textures that are only read.
fn is_sampled(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Sampler { .. } | Type::Texture(Texture { access: Access::Read, .. }))
}
