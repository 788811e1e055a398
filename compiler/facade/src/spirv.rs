//! The flags that bear on SPIR-V, and the choice between its binary and its text.

use slangpad_emit::spirv::Settings;
use slangpad_emit::{Needs, Observer, Output};
use slangpad_ir::Module;
use slangpad_source::Diagnostic;

use crate::{FloatMode, Options, Target};

/// slangc's, where no profile names another.
const DEFAULT_MINOR_VERSION: u8 = 5;

/// The text for `-target spirv-asm`, or else the binary. The other is empty.
pub(crate) fn emit(
    module: Module,
    options: &slangpad_emit::Options,
    flags: &Options,
    observer: Observer,
) -> Result<(Output, Vec<u8>), Diagnostic> {
    let version = |name: &String| name.strip_prefix("spirv_1_")?.parse::<u8>().ok();
    let profile = flags.profile.as_ref().and_then(version).unwrap_or(DEFAULT_MINOR_VERSION);
    let settings = Settings {
        minor_version: flags.capabilities.iter().filter_map(version).fold(profile, u8::max),
        keep_entry_point_name: flags.keep_entry_point_name,
        precise: flags.float_mode == FloatMode::Precise,
    };
    let assembly = slangpad_emit::spirv::emit(module, options, settings, observer)?;
    if flags.target == Some(Target::SpirvAsm) {
        return Ok((assembly.listing(), Vec::new()));
    }
    Ok((Output { text: String::new(), lines: Vec::new(), needs: Needs::default() }, assembly.binary()?))
}
