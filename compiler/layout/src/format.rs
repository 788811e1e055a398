//! The format of a texture's texels.

use slangpad_ir::{Decorations, Scalar, Texture, Types};

/// As GLSL names it: the format that the source gives, or else the one whose channels are the texel's components.
pub fn image_format(types: &Types, decorations: &Decorations, texture: Texture) -> Option<String> {
    if let Some(given) = decorations.attribute("format").and_then(|format| format.string(0)) {
        let given = given.to_ascii_lowercase();
        let known = match &*given {
            "unknown" => return None,
            "r11g11b10f" => "r11f_g11f_b10f",
            "rgb10a2" => "rgb10_a2",
            "rgb10a2ui" => "rgb10_a2ui",
            other => other,
        };
        return Some(known.replace("_snorm", "snorm").replace("snorm", "_snorm"));
    }
    let channels = match types.member_count(texture.element).unwrap_or(1) {
        1 => "r",
        2 => "rg",
        4 => "rgba",
        _ => return None,
    };
    let scalar = types.scalar_of(texture.element)?;
    let kind = match scalar {
        _ if decorations.has("unorm") => return Some(format!("{channels}8")),
        _ if decorations.has("snorm") => return Some(format!("{channels}8_snorm")),
        Scalar::F16 | Scalar::F32 => "f",
        Scalar::Bool | Scalar::F64 => return None,
        _ if scalar.is_signed() => "i",
        _ => "ui",
    };
    Some(format!("{channels}{}{kind}", scalar.bits()))
}
