//! Slang, HLSL and GLSL spell many attributes differently. The IR gets one name for each.

use slangpad_ir::{Attribute, AttributeArgument};

const SYNONYMS: [(&str, &str); 17] = [
    ("binding", "vk_binding"),
    ("gl_binding", "vk_binding"),
    ("location", "vk_location"),
    ("index", "vk_index"),
    ("constant_id", "vk_constant_id"),
    ("SpecializationConstant", "vk_specialization_constant"),
    ("input_attachment_index", "vk_input_attachment_index"),
    ("push_constant", "vk_push_constant"),
    ("shader_record", "vk_shader_record"),
    ("shaderRecordNV", "vk_shader_record"),
    ("shaderRecordEXT", "vk_shader_record"),
    ("vk_shader_record_ext", "vk_shader_record"),
    ("vk_shader_record_nv", "vk_shader_record"),
    ("vk_image_format", "format"),
    ("smooth", "linear"),
    ("flat", "nointerpolation"),
    ("NumThreads", "numthreads"),
];

/// Whether a word is GLSL's name for an image format, such as `rgba8` or `r11f_g11f_b10f`.
fn is_image_format(word: &str) -> bool {
    let channels = ["rgba", "rgb", "rg", "r", "bgra"].into_iter().find_map(|channels| word.strip_prefix(channels));
    channels.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

pub(crate) fn normalize(attributes: &mut Vec<Attribute>) {
    for attribute in attributes.iter_mut().filter(|attribute| !attribute.user_defined) {
        if let Some(&(_, name)) = SYNONYMS.iter().find(|(synonym, _)| *synonym == attribute.name) {
            attribute.name = name.into();
        } else if is_image_format(&attribute.name) {
            attribute.arguments =
                vec![AttributeArgument::String(std::mem::replace(&mut attribute.name, "format".into()))];
        }
    }
    // GLSL gives the descriptor set as a qualifier of its own.
    if let Some(position) = attributes.iter().position(|attribute| attribute.name == "set" && !attribute.user_defined) {
        let set = attributes.remove(position);
        if let Some(binding) = attributes.iter_mut().find(|attribute| attribute.name == "vk_binding") {
            binding.arguments.truncate(1);
            binding.arguments.extend(set.arguments);
        }
    }
}
