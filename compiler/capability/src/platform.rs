//! What one compile provides, and which case of a `__target_switch` suits it best.

use crate::atom::{Stage, Target};
use crate::requirement::{Clause, Requirement, Shortfall};

/// A target, perhaps a stage, and the version and extensions that `-profile` and `-capability` turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    pub target: Target,
    pub stage: Option<Stage>,
    enabled: Clause,
}

impl Platform {
    /// `names` are the profile (`sm_6_5`, `glsl_450`) and the capabilities. Those that mean nothing on this target are
    /// passed over. The error is a name that is not known.
    pub fn new<'a>(target: Target, names: impl IntoIterator<Item = &'a str>) -> Result<Self, &'a str> {
        let mut enabled = Clause::ANY;
        for name in names {
            let clause = Requirement::from_name(name).ok_or(name)?.clauses[target as usize];
            enabled = enabled.and(Clause { stages: !0, ..clause });
        }
        Ok(Self { target, stage: None, enabled })
    }

    pub fn with_stage(self, stage: Option<Stage>) -> Self {
        Self { stage, ..self }
    }

    /// The version that the flags ask for: the major times 100 plus the minor, or GLSL's `#version`. 0 if none.
    pub fn version(&self) -> u16 {
        self.enabled.version
    }

    /// The extensions and features that the flags turn on.
    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.enabled.features.names()
    }

    /// Why this platform does not meet a requirement. A missing [`Shortfall::Atom`] can be turned on; a target or a
    /// stage cannot.
    pub fn shortfall(&self, requirement: &Requirement) -> Option<Shortfall> {
        let clause = requirement.clauses[self.target as usize];
        match self.stage {
            _ if clause.stages == 0 => Some(Shortfall::Target(self.target)),
            Some(stage) if clause.stages & stage.bit() == 0 => Some(Shortfall::Stage(stage)),
            _ => clause.missing_atom(self.target, self.enabled).map(Shortfall::Atom),
        }
    }

    /// The case whose label is met and asks the most, or `None` if `default` is the only one left. A case with several
    /// labels is given once for each.
    pub fn choose<'a, Case>(&self, labels: impl IntoIterator<Item = (&'a str, Case)>) -> Option<Case> {
        let ranked = labels.into_iter().filter_map(|(name, case)| Some((self.rank(name)?, case)));
        ranked.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, case)| case)
    }

    /// How specific a label is, if it is met.
    fn rank(&self, label: &str) -> Option<(u32, u16, usize, u32)> {
        let requirement = Requirement::from_name(label).filter(|named| self.shortfall(named).is_none())?;
        let clause = requirement.clauses[self.target as usize];
        if self.stage.is_none() && clause.stages != !0 {
            return None;
        }
        let targets_left_out = Target::ALL.len() - requirement.targets().count();
        Some((clause.features.count(), clause.version, targets_left_out, clause.stages.count_zeros()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose<'a>(platform: Platform, labels: &[&'a str]) -> Option<&'a str> {
        platform.choose(labels.iter().map(|&label| (label, label)))
    }

    #[test]
    fn the_newest_version_that_the_profile_allows_wins() {
        let labels = ["_sm_5_0", "hlsl", "_sm_6_6", "_sm_6_0", "glsl"];
        assert_eq!(choose(Platform::new(Target::Hlsl, ["sm_6_2"]).unwrap(), &labels), Some("_sm_6_0"));
        assert_eq!(choose(Platform::new(Target::Glsl, ["sm_6_2"]).unwrap(), &labels), Some("glsl"));
        assert_eq!(choose(Platform::new(Target::Cuda, []).unwrap(), &labels), None);
    }

    #[test]
    fn an_extension_must_be_turned_on() {
        let labels = ["hlsl_nvapi", "hlsl"];
        assert_eq!(choose(Platform::new(Target::Hlsl, []).unwrap(), &labels), Some("hlsl"));
        assert_eq!(choose(Platform::new(Target::Hlsl, ["hlsl_nvapi"]).unwrap(), &labels), Some("hlsl_nvapi"));
    }

    #[test]
    fn stages_are_chosen_like_targets() {
        let platform = Platform::new(Target::Wgsl, []).unwrap();
        assert_eq!(choose(platform.with_stage(Some(Stage::Fragment)), &["vertex", "pixel"]), Some("pixel"));
        assert_eq!(choose(platform, &["vertex", "pixel"]), None);
    }

    #[test]
    fn an_unknown_name_is_returned() {
        assert_eq!(Platform::new(Target::Hlsl, ["sm_6_0", "warp_drive"]), Err("warp_drive"));
    }
}
