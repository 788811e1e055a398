//! What a vertex and a fragment shader draw. A plan names a built-in [`Mesh`]; the back end that draws makes its vertices.

use serde::{Deserialize, Serialize};

use crate::Scalar;

/// One draw call, onto [`Plan::image`](crate::Plan::image) and a depth buffer that all draws of a frame share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// Indices into [`Plan::kernels`](crate::Plan::kernels). Without a vertex shader, the mesh covers the picture as it is.
    pub vertex: Option<usize>,
    pub fragment: usize,
    pub geometry: Geometry,
    pub instances: u32,
    /// The inputs of the first shader.
    pub inputs: Vec<StageInput>,
    pub blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Geometry {
    Mesh(Mesh),
    /// A list of triangles with this many vertices, of which the shader knows only `SV_VertexID`.
    Vertices(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mesh {
    /// One triangle that covers clip space.
    Screen,
    /// One triangle within clip space, with a red, a green and a blue corner.
    Triangle,
    Plane,
    Cube,
    Sphere,
    Torus,
    Knot,
}

impl Mesh {
    pub(crate) const NAMES: [(&str, Mesh); 7] = [
        ("screen", Mesh::Screen),
        ("triangle", Mesh::Triangle),
        ("plane", Mesh::Plane),
        ("cube", Mesh::Cube),
        ("sphere", Mesh::Sphere),
        ("torus", Mesh::Torus),
        ("knot", Mesh::Knot),
    ];
}

/// Only an opaque draw writes depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    Opaque,
    Alpha,
    Add,
}

/// A scalar or a vector at a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageInput {
    pub location: u32,
    pub scalar: Scalar,
    pub width: u32,
    pub feed: Feed,
}

/// What a mesh has for each vertex: four floats apiece, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feed {
    Position,
    Normal,
    Tangent,
    Bitangent,
    Uv,
    Color,
    /// All the weight is on the first bone.
    Weights,
    Zero,
}

/// The lower-case words of a name in any style: `g_MVPMatrix0` has `g`, `mvp` and `matrix`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1))) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_ascii_whitespace().map(str::to_owned).collect()
}

impl Feed {
    /// What a semantic or a variable's name asks for.
    pub(crate) fn named(name: &str) -> Option<Feed> {
        words(name).iter().find_map(|word| match word.as_str() {
            "position" | "pos" => Some(Feed::Position),
            "normal" | "norm" | "nrm" => Some(Feed::Normal),
            "tangent" => Some(Feed::Tangent),
            "bitangent" | "binormal" => Some(Feed::Bitangent),
            "uv" | "st" | "tex" | "texcoord" | "texcoords" | "texture" => Some(Feed::Uv),
            "color" | "colour" | "col" => Some(Feed::Color),
            "weight" | "weights" | "blendweight" | "blendweights" => Some(Feed::Weights),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_into_words_in_any_style() {
        assert_eq!(words("g_MVPMatrix0"), ["g", "mvp", "matrix"]);
        assert_eq!(words("ubo.viewProj"), ["ubo", "view", "proj"]);
        assert_eq!(words("TEXCOORD"), ["texcoord"]);
    }
}
