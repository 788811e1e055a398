//! What the names of capabilities mean. Versions and lists such as `cuda_glsl_hlsl` are read by rule, features come
//! from `features.txt`, and the other aliases from `aliases.txt`.

use crate::atom::{Features, Stage, Target};
use crate::requirement::{Clause, Requirement};

/// The prefixes of versions that belong to one target, its usual one first, with the versions that exist.
const VERSIONS: [(&str, Target, &[u16]); 7] = [
    ("_sm_", Target::Hlsl, &SHADER_MODELS),
    ("_GLSL_", Target::Glsl, &GLSL_VERSIONS),
    ("spirv_", Target::Spirv, &SPIRV_VERSIONS),
    ("_spirv_", Target::Spirv, &SPIRV_VERSIONS),
    ("_cuda_sm_", Target::Cuda, &[100, 200, 300, 305, 400, 500, 600, 700, 800, 809, 900]),
    ("metallib_", Target::Metal, &METAL_VERSIONS),
    ("METAL_", Target::Metal, &METAL_VERSIONS),
];
const SHADER_MODELS: [u16; 15] = [400, 401, 500, 501, 600, 601, 602, 603, 604, 605, 606, 607, 608, 609, 610];
const GLSL_VERSIONS: [u16; 11] = [130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const SPIRV_VERSIONS: [u16; 7] = [100, 101, 102, 103, 104, 105, 106];
const METAL_VERSIONS: [u16; 6] = [203, 204, 300, 301, 302, 400];

/// The prefixes of versions that hold on every target, with the one-target prefix that each is read as.
const PORTABLE_VERSIONS: [(&str, &str); 7] = [
    ("sm_", "_sm_"),
    ("DX_", "_sm_"),
    ("GLSL_", "_GLSL_"),
    ("glsl_", "_GLSL_"),
    ("SPIRV_", "spirv_"),
    ("glsl_spirv_", "spirv_"),
    ("cuda_sm_", "_cuda_sm_"),
];

/// From each shader model on, the GLSL and SPIR-V versions that offer as much.
const EQUIVALENTS: [(u16, u16, u16); 6] =
    [(400, 150, 100), (500, 330, 100), (501, 450, 100), (600, 450, 103), (603, 460, 104), (606, 460, 105)];

pub(crate) fn look_up(name: &str) -> Option<Requirement> {
    list(name)
        .or_else(|| alias(name))
        .or_else(|| version(name))
        .or_else(|| portable_version(name))
        .or_else(|| feature(name))
}

pub(crate) fn version_name(target: Target, version: u16) -> String {
    let prefix = VERSIONS.iter().find(|entry| entry.1 == target).map_or("", |entry| entry.0.trim_start_matches('_'));
    match target {
        Target::Glsl => format!("{prefix}{version}"),
        _ => format!("{prefix}{}_{}", version / 100, version % 100),
    }
}

/// Any of some targets (`cpp_cuda`), or any of some stages (`anyhit_closesthit`), perhaps after a feature that they
/// narrow (`raytracing_anyhit_closesthit`).
fn list(name: &str) -> Option<Requirement> {
    let any_of = |words: &str, named: fn(&str) -> Option<Requirement>| {
        words.split('_').try_fold(Requirement::IMPOSSIBLE, |any, word| Some(any.or(&named(word)?)))
    };
    let stages = |words| {
        any_of(words, |word| match word {
            "raytracingstages" => alias("raytracing_stages"),
            _ => Stage::from_name(word).map(Requirement::stage),
        })
    };
    any_of(name, |word| Target::from_name(word).map(Requirement::target)).or_else(|| stages(name)).or_else(|| {
        name.match_indices('_').find_map(|(at, _)| Some(stages(&name[at + 1..])?.and(&alias(&name[..at])?)))
    })
}

/// A line of `aliases.txt` is some names, `=`, and alternatives (`|`) of things that are all needed (`+`).
fn alias(name: &str) -> Option<Requirement> {
    let mut lines = include_str!("aliases.txt").lines().filter_map(|line| line.split_once(" = "));
    let (_, definition) = lines.find(|(names, _)| names.split(' ').any(|known| known == name))?;
    definition.split(" | ").try_fold(Requirement::IMPOSSIBLE, |any, alternative| {
        let all = alternative.split(" + ").try_fold(Requirement::ANY, |all, part| Some(all.and(&look_up(part)?)))?;
        Some(any.or(&all))
    })
}

fn version(name: &str) -> Option<Requirement> {
    VERSIONS.iter().find_map(|&(prefix, target, known)| {
        let version = match name.strip_prefix(prefix)? {
            "latest" => *known.last()?,
            number => match number.split_once('_') {
                Some((major, minor)) => {
                    u16::from(major.parse::<u8>().ok()?) * 100 + u16::from(minor.parse::<u8>().ok()?)
                }
                None => number.parse().ok()?,
            },
        };
        known.contains(&version).then(|| Requirement::only(target, Clause { version, ..Clause::ANY }))
    })
}

fn portable_version(name: &str) -> Option<Requirement> {
    let name = name.strip_suffix("_version").unwrap_or(name);
    let own =
        PORTABLE_VERSIONS.iter().find_map(|(prefix, own)| version(&format!("{own}{}", name.strip_prefix(prefix)?)))?;
    let mut everywhere = own.inside(&Requirement::ANY);
    let model = own.clauses[Target::Hlsl as usize].version;
    if let Some(&(_, glsl, spirv)) = EQUIVALENTS.iter().rfind(|equivalent| equivalent.0 <= model) {
        everywhere.clauses[Target::Glsl as usize].version = glsl;
        everywhere.clauses[Target::Spirv as usize].version = spirv;
    }
    Some(everywhere)
}

/// A feature's prefix gives its target. A GLSL extension holds for SPIR-V too, unless its name starts with `_`.
fn feature(name: &str) -> Option<Requirement> {
    let bare = name.strip_prefix('_').unwrap_or(name);
    let clause = Clause { features: Features::from_name(bare)?, ..Clause::ANY };
    Some(match bare.split('_').next()? {
        "GL" if bare == name => Requirement::only(Target::Glsl, clause).or(&Requirement::target(Target::Spirv)),
        "GL" => Requirement::only(Target::Glsl, clause),
        "hlsl" | "ser" => Requirement::only(Target::Hlsl, clause),
        "optix" => Requirement::only(Target::Cuda, clause),
        _ => Requirement::only(Target::Spirv, clause),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alias_can_be_met() {
        for line in include_str!("aliases.txt").lines() {
            for name in line.split_once(" = ").unwrap().0.split(' ') {
                assert!(
                    !look_up(name).unwrap_or_else(|| panic!("{name} has an unknown part")).is_impossible(),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_portable_version_holds_on_every_target() {
        let model = look_up("sm_6_5").unwrap();
        assert_eq!(model.targets().count(), Target::ALL.len());
        assert_eq!(model.clauses[Target::Glsl as usize].version, 460);
        assert_eq!(look_up("_sm_6_10").unwrap().targets().collect::<Vec<_>>(), [Target::Hlsl]);
        assert_eq!(look_up("sm_6_11"), None);
    }

    #[test]
    fn stages_narrow_a_feature() {
        let expected = look_up("raytracing").unwrap().and(&look_up("anyhit_closesthit").unwrap());
        assert_eq!(look_up("raytracing_anyhit_closesthit"), Some(expected));
    }
}
