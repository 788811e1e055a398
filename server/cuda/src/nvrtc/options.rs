//! What to compile for, and NVRTC's flags for it.

use super::{Error, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// PTX alone, for the oldest architecture that will do.
    #[default]
    Ptx,
    /// An image to run on a GPU of this architecture, with the device side of printing and of bounds checks.
    Gpu(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatingPoint {
    /// IEEE operations, with multiplies and adds fused.
    #[default]
    Default,
    Fast,
    /// Nothing is fused.
    Precise,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// The oldest architecture that the program runs on; 70 is `sm_70`.
    pub minimum_architecture: u32,
    /// Full debug information, and no optimisation. Line information is always made.
    pub debug: bool,
    pub floating_point: FloatingPoint,
    /// Further flags for NVRTC, such as `-DNAME=VALUE` and `-IFOLDER`.
    pub flags: Vec<String>,
}

impl Options {
    /// Chooses among the architectures that NVRTC supports, which are in ascending order.
    pub(super) fn architecture(&self, supported: &[u32], version: Version) -> Result<u32, Error> {
        let needed = self.minimum_architecture;
        let mut supported = supported.iter().copied();
        let chosen = match self.target {
            Target::Ptx => supported.clone().find(|&it| it >= needed).or(supported.next_back()).unwrap_or(0),
            Target::Gpu(gpu) => supported.rfind(|&it| it <= gpu).ok_or(Error::OldGpu { version, gpu })?,
        };
        if chosen >= needed { Ok(chosen) } else { Err(Error::Architecture { needed, available: chosen }) }
    }

    pub(super) fn flags(&self, architecture: u32, version: Version, code: &str) -> Vec<String> {
        // A driver refuses PTX from an NVRTC newer than itself, so ask for machine code wherever that can be had.
        let kind = if self.target == Target::Gpu(architecture) { "sm" } else { "compute" };
        let since = |major, minor| version >= Version { major, minor };
        let is_overridden = self.flags.iter().any(|flag| flag.starts_with("-arch") || flag.starts_with("--gpu-arch"));
        let architecture = format!("--gpu-architecture={kind}_{architecture}");
        let switches = [
            (!is_overridden, architecture.as_str()),
            (true, "--std=c++17"),
            (self.debug, "--device-debug"),
            (!self.debug, "--generate-line-info"),
            (self.floating_point == FloatingPoint::Fast, "--use_fast_math"),
            (self.floating_point == FloatingPoint::Precise, "--fmad=false"),
            // Its cache starts the driver, and keeps one user's code on disk for the next.
            (since(12, 9), "--no-cache"),
            (since(12, 4) && !may_use_full_language(code), "--minimal"),
        ];
        let chosen = switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag);
        // These are not documented, so they go only to the range of versions that is known to take them.
        let repairs = SAFE_OPTIMIZER.into_iter().filter(|_| since(12, 6) && !since(13, 6));
        chosen.chain(repairs).map(str::to_owned).chain(self.flags.clone()).collect()
    }
}

/// Turns off two optimisations that give wrong results: one lets two live arrays share a stack slot, and the other
/// reads bytes as 16-bit halves when it makes `dp2a` of a weighted sum.
const SAFE_OPTIMIZER: [&str; 4] =
    ["-Xnvvm=-Xllc", "-Xnvvm=-no-stack-coloring", "-Xnvvm=-Xllc", "-Xnvvm=-enable-dot=false"];

/// Whether `code` may use what `--minimal` leaves out, which is a quarter of the time for a small kernel: textures,
/// surfaces and the runtime API. A header other than the half-precision one may use anything.
fn may_use_full_language(code: &str) -> bool {
    code.lines().filter(|line| line.trim() != "#include <cuda_fp16.h>").any(|line| {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric());
        line.contains("<<<")
            || words.any(|word| ["cuda", "tex", "surf", "include"].iter().any(|it| word.starts_with(it)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(target: Target, minimum_architecture: u32) -> Result<u32, String> {
        let options = Options { target, minimum_architecture, ..Options::default() };
        options.architecture(&[52, 53, 70, 80, 90], Version { major: 12, minor: 0 }).map_err(|it| it.to_string())
    }

    #[test]
    fn ptx_is_for_the_oldest_supported_architecture_that_will_do() {
        assert_eq!([0, 53, 60].map(|needed| choose(Target::Ptx, needed)), [Ok(52), Ok(53), Ok(70)]);
        assert!(choose(Target::Ptx, 100).unwrap_err().contains("needs sm_100"));
    }

    #[test]
    fn unsafe_optimisations_are_off_where_nvrtc_is_known_to_allow_that() {
        let has = |(major, minor)| {
            Options::default().flags(90, Version { major, minor }, "").contains(&SAFE_OPTIMIZER[3].to_owned())
        };
        assert_eq!([(12, 0), (12, 6), (13, 0), (14, 0)].map(has), [false, true, true, false]);
    }

    #[test]
    fn a_gpu_gets_its_own_architecture_or_the_nearest_below() {
        assert_eq!([80, 120].map(|gpu| choose(Target::Gpu(gpu), 70)), [Ok(80), Ok(90)]);
        assert!(choose(Target::Gpu(53), 70).unwrap_err().contains("needs sm_70"));
        assert!(choose(Target::Gpu(35), 0).unwrap_err().contains("as old as sm_35"));
    }
}
