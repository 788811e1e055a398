//! What a piece of code needs, and how needs combine.

use crate::atom::{Features, Stage, Target};
use crate::names;

/// What is needed on one target. With no stages, the target will not do at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    pub stages: u16,
    /// The major version times 100, plus the minor; for GLSL, the `#version`.
    pub version: u16,
    pub features: Features,
}

impl Clause {
    pub const ANY: Self = Self { stages: !0, version: 0, features: Features::NONE };
    pub const IMPOSSIBLE: Self = Self { stages: 0, ..Self::ANY };

    pub fn and(self, other: Self) -> Self {
        let stages = self.stages & other.stages;
        let both =
            Self { stages, version: self.version.max(other.version), features: self.features.union(other.features) };
        if stages == 0 { Self::IMPOSSIBLE } else { both }
    }

    /// Two alternatives on one target need only what they have in common.
    fn or(self, other: Self) -> Self {
        match (self.stages, other.stages) {
            (0, _) => other,
            (_, 0) => self,
            _ => Self {
                stages: self.stages | other.stages,
                version: self.version.min(other.version),
                features: self.features.without(self.features.without(other.features)),
            },
        }
    }

    /// A version or a feature that `self` needs on `target` and `available` lacks.
    pub fn missing_atom(self, target: Target, available: Self) -> Option<String> {
        let feature = self.features.without(available.features).names().next().map(str::to_owned);
        feature.or_else(|| (self.version > available.version).then(|| names::version_name(target, self.version)))
    }
}

/// The targets and stages that can run some code, with the version and the extensions that each target needs for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub(crate) clauses: [Clause; Target::ALL.len()],
}

/// Why a requirement is not met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The code cannot run on this target.
    Target(Target),
    /// The code cannot run in this stage.
    Stage(Stage),
    /// The code needs this version or extension.
    Atom(String),
}

impl Shortfall {
    pub fn name(&self) -> &str {
        match self {
            Self::Target(target) => target.name(),
            Self::Stage(stage) => stage.name(),
            Self::Atom(name) => name,
        }
    }
}

impl Requirement {
    /// Runs everywhere: the identity of [`and`](Self::and).
    pub const ANY: Self = Self::everywhere(Clause::ANY);
    /// Runs nowhere: the identity of [`or`](Self::or).
    pub const IMPOSSIBLE: Self = Self::everywhere(Clause::IMPOSSIBLE);

    pub(crate) const fn everywhere(clause: Clause) -> Self {
        Self { clauses: [clause; Target::ALL.len()] }
    }

    pub(crate) fn only(target: Target, clause: Clause) -> Self {
        let mut requirement = Self::IMPOSSIBLE;
        requirement.clauses[target as usize] = clause;
        requirement
    }

    pub fn target(target: Target) -> Self {
        Self::only(target, Clause::ANY)
    }

    pub fn stage(stage: Stage) -> Self {
        Self::everywhere(Clause { stages: stage.bit(), ..Clause::ANY })
    }

    /// What an atom or an alias stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        names::look_up(name)
    }

    /// What one `[require(...)]` stands for: all of the names, but any of the stages among them. The error is the
    /// position of a name that is not known.
    pub fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, usize> {
        let (mut all, mut stages) = (Self::ANY, None);
        for (position, name) in names.into_iter().enumerate() {
            let named = Self::from_name(name).ok_or(position)?;
            match Stage::from_name(name) {
                Some(_) => stages = Some(named.or(&stages.unwrap_or(Self::IMPOSSIBLE))),
                None => all = all.and(&named),
            }
        }
        Ok(all.and(&stages.unwrap_or(Self::ANY)))
    }

    /// What code needs that does both.
    pub fn and(&self, other: &Self) -> Self {
        Self { clauses: std::array::from_fn(|target| self.clauses[target].and(other.clauses[target])) }
    }

    /// What code needs that does either.
    pub fn or(&self, other: &Self) -> Self {
        Self { clauses: std::array::from_fn(|target| self.clauses[target].or(other.clauses[target])) }
    }

    /// What a member needs that declares `self` inside a parent that declares `parent`: both on the targets that they
    /// share, and either's on the others.
    pub fn inside(&self, parent: &Self) -> Self {
        let both = self.and(parent);
        let either = self.or(parent);
        let pick = |target: usize| if both.clauses[target].stages == 0 { either } else { both }.clauses[target];
        Self { clauses: std::array::from_fn(pick) }
    }

    /// The targets and stages where `self` does not hold for certain: where the `default` of a switch may be taken.
    pub fn complement(&self) -> Self {
        let rest = |clause: Clause| {
            let is_certain = clause.version == 0 && clause.features == Features::NONE;
            Clause { stages: if is_certain { !clause.stages } else { !0 }, ..Clause::ANY }
        };
        Self { clauses: self.clauses.map(rest) }
    }

    pub fn is_impossible(&self) -> bool {
        self.targets().next().is_none()
    }

    /// The targets that can run the code in some stage.
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(|&target| self.clauses[target as usize].stages != 0)
    }

    /// A target or a stage that `promised` allows and `self` does not.
    pub fn missing_place(&self, promised: &Self) -> Option<Shortfall> {
        promised.targets().find_map(|target| match self.clauses[target as usize].stages {
            0 => Some(Shortfall::Target(target)),
            stages => Stage::first_in(promised.clauses[target as usize].stages & !stages).map(Shortfall::Stage),
        })
    }

    /// Why code that needs `self` cannot stand where `declared` is all that may be assumed.
    pub fn shortfall(&self, declared: &Self) -> Option<Shortfall> {
        let atom =
            |target: Target| self.clauses[target as usize].missing_atom(target, declared.clauses[target as usize]);
        self.missing_place(declared).or_else(|| declared.targets().find_map(atom).map(Shortfall::Atom))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn require(names: &str) -> Requirement {
        Requirement::from_names(names.split(' ')).unwrap()
    }

    #[test]
    fn two_targets_conflict_but_two_stages_do_not() {
        assert!(require("hlsl spirv").is_impossible());
        assert_eq!(require("hlsl vertex fragment"), require("hlsl vertex").or(&require("hlsl pixel")));
        assert_eq!(Requirement::from_names(["hlsl", "sm_9_9"]), Err(1));
    }

    #[test]
    fn a_shortfall_names_what_is_missing() {
        assert_eq!(require("sm_5_0").shortfall(&require("sm_6_0")), None);
        assert_eq!(require("sm_6_0").shortfall(&require("hlsl sm_5_0")), Some(Shortfall::Atom("sm_6_0".into())));
        assert_eq!(require("glsl").shortfall(&require("glsl_spirv")), Some(Shortfall::Target(Target::Spirv)));
        assert_eq!(require("fragment").shortfall(&require("compute_fragment")), Some(Shortfall::Stage(Stage::Compute)));
    }

    #[test]
    fn an_alias_brings_the_extension_of_each_target() {
        assert_eq!(require("spvShaderClockKHR").shortfall(&require("spirv shaderclock")), None);
        assert!(require("spvShaderNonUniform").shortfall(&require("spirv shaderclock")).is_some());
    }

    #[test]
    fn a_member_adds_targets_to_its_parent() {
        let parent = require("glsl").or(&require("hlsl"));
        let member = require("hlsl_nvapi").or(&require("spirv"));
        assert_eq!(member.inside(&parent), member.or(&require("glsl")));
    }
}
