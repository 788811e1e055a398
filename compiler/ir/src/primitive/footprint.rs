//! Texture footprints, as `GL_NV_shader_texture_footprint` has them.
//!
//! A query's operands are the texture, the sampler, the coordinate, the granularity, whether the coarser level is meant,
//! the place of the answer, and then what chooses the mip level.

use super::row::{Effects, Row, spelled};
use super::spelling::{GLSL, Keys, Need, extension, spell};

const NEEDS: &[(Keys, Need)] = &[extension("GL_NV_shader_texture_footprint")];

macro_rules! query {
    ($shape:literal, $mode:literal, $function:literal, $operands:literal) => {
        spelled(
            concat!("footprint", $shape, $mode),
            Effects::Writes,
            &[spell(
                GLSL,
                concat!("textureFootprint", $function, "NV(sampler", $shape, "($0, $1), $2, ", $operands, ")"),
            )
            .needing(NEEDS)],
        )
    };
}

macro_rules! field {
    ($name:literal) => {
        spelled(concat!("footprint_", $name), Effects::Reads, &[spell(GLSL, concat!("$0.", $name))])
    };
}

pub(super) const ROWS: &[Row] = &[
    query!("2D", "", "", "$3, $4, $5"),
    query!("2D", "Bias", "", "$3, $4, $5, $6"),
    query!("2D", "Clamp", "Clamp", "$6, $3, $4, $5"),
    query!("2D", "BiasClamp", "Clamp", "$7, $3, $4, $5, $6"),
    query!("2D", "Level", "Lod", "$6, $3, $4, $5"),
    query!("2D", "Grad", "Grad", "$6, $7, $3, $4, $5"),
    query!("2D", "GradClamp", "GradClamp", "$6, $7, $8, $3, $4, $5"),
    query!("3D", "", "", "$3, $4, $5"),
    query!("3D", "Bias", "", "$3, $4, $5, $6"),
    query!("3D", "Clamp", "Clamp", "$6, $3, $4, $5"),
    query!("3D", "BiasClamp", "Clamp", "$7, $3, $4, $5, $6"),
    query!("3D", "Level", "Lod", "$6, $3, $4, $5"),
    // The extension has no gradient queries of volumes.
    spelled("footprint3DGrad", Effects::Writes, &[]),
    spelled("footprint3DGradClamp", Effects::Writes, &[]),
    field!("anchor"),
    field!("offset"),
    field!("mask"),
    field!("lod"),
    field!("granularity"),
];
