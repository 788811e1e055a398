//! Reading the flags. They have one dash, take several values and depend on their order, which no general
//! command-line parser allows for.

use slangpad_ir::Stage;
use slangpad_layout::{Packing, Shift};
use slangpad_source::WarningMode;

use super::{EntryRequest, FloatMode, Options, Target, UsageError};

/// Flags that cannot change our output.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "-emit-spirv-directly", "-emit-spirv-via-glsl", "-skip-spirv-validation", "-emit-cpu-via-cpp", "-verbose-paths",
    "-minimum-slang-optimization", "-disable-non-essential-validations", "-disable-source-map",
    "-verify-debug-serial-ir", "-report-downstream-time", "-report-perf-benchmark",
    "-report-detailed-perf-benchmark", "-enable-experimental-rich-diagnostics", "-experimental-feature",
    "-enable-experimental-dynamic-dispatch", "-no-mangle", "-fvk-use-gl-layout", "-Wall", "-Wextra", "-Wpedantic",
    "-gdwarf", "-gc7", "-gpdb", "-gstabs", "-gcoff", "-gdefault-format",
];

/// The same, with one value each.
const IGNORED_WITH_VALUE: &[&str] = &["-module-name", "-diagnostic-color"];

/// The stages that the start of a `-profile` and the ending of a GLSL file stand for.
const STAGES: [(&str, &str, Stage); 14] = [
    ("cs", "comp", Stage::Compute),
    ("vs", "vert", Stage::Vertex),
    ("ps", "frag", Stage::Fragment),
    ("gs", "geom", Stage::Geometry),
    ("hs", "tesc", Stage::Hull),
    ("ds", "tese", Stage::Domain),
    ("ms", "mesh", Stage::Mesh),
    ("as", "task", Stage::Amplification),
    ("", "rgen", Stage::RayGeneration),
    ("", "rint", Stage::Intersection),
    ("", "rahit", Stage::AnyHit),
    ("", "rchit", Stage::ClosestHit),
    ("", "rmiss", Stage::Miss),
    ("", "rcall", Stage::Callable),
];

struct Reader<'r> {
    args: std::slice::Iter<'r, String>,
    flag: &'r str,
    options: Options,
    /// A stage that came before any `-entry`.
    early_stage: Option<Stage>,
}

pub(super) fn parse(args: &[String]) -> Result<Options, UsageError> {
    let mut reader = Reader { args: args.iter(), flag: "", options: Options::default(), early_stage: None };
    while let Some(arg) = reader.args.next() {
        reader.flag = arg;
        match arg.as_str() {
            "--" => reader.args.by_ref().for_each(|input| reader.options.inputs.push(input.clone())),
            _ if arg.starts_with('-') && arg != "-" => reader.flag()?,
            _ => reader.input(arg),
        }
    }
    reader.finish()
}

fn ending(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, ending)| ending)
}

impl<'r> Reader<'r> {
    fn value(&mut self) -> Result<String, UsageError> {
        self.args.next().cloned().ok_or_else(|| UsageError::MissingValue(self.flag.to_owned()))
    }

    /// The next argument, as `read` understands it.
    fn read<T>(&mut self, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, UsageError> {
        let value = self.value()?;
        read(&value).ok_or_else(|| UsageError::BadValue {
            flag: self.flag.to_owned(),
            value,
            expected: expected.to_owned(),
        })
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T, UsageError> {
        self.read("a number", |value| value.parse().ok())
    }

    /// The value of a flag such as `-I`, which may be joined to it.
    fn joined_value(&mut self) -> Result<String, UsageError> {
        if self.flag.len() > 2 { Ok(self.flag[2..].to_owned()) } else { self.value() }
    }

    fn input(&mut self, path: &str) {
        let stage = STAGES.iter().find(|entry| entry.1 == ending(path)).map(|entry| entry.2);
        self.options.allow_glsl |= stage.is_some() || ending(path) == "glsl";
        self.early_stage = self.early_stage.or(stage);
        self.options.inputs.push(path.to_owned());
    }

    fn flag(&mut self) -> Result<(), UsageError> {
        let options = &mut self.options;
        match self.flag {
            "-allow-glsl" => options.allow_glsl = true,
            "-unscoped-enum" => options.unscoped_enums = true,
            "-matrix-layout-row-major" => options.row_major = true,
            "-matrix-layout-column-major" => options.row_major = false,
            "-ignore-capabilities" => options.ignore_capabilities = true,
            "-restrictive-capability-check" => options.restrictive_capabilities = true,
            "-fvk-use-scalar-layout" | "-force-glsl-scalar-layout" => options.layout.packing = Packing::Scalar,
            "-fvk-use-entrypoint-name" => options.keep_entry_point_name = true,
            "-fvk-use-dx-layout" => options.layout.packing = Packing::Direct3D,
            "-fvk-use-c-layout" => options.layout.packing = Packing::C,
            "-parameter-blocks-use-register-spaces" => options.layout.register_spaces = true,
            "-fvk-invert-y" => options.layout.invert_y = true,
            "-fvk-use-dx-position-w" => options.layout.invert_w = true,
            "-default-image-format-unknown" => options.layout.unknown_image_formats = true,
            "-no-codegen" | "-skip-codegen" => options.no_codegen = true,
            "-validate-ir" | "-validate-ir-detailed" => options.validate_ir = true,
            "-dump-ir" => options.dump_ir = true,
            "-output-using-type" => options.output_using_type = true,
            "-g0" | "-gnone" => options.debug_level = 0,
            "-g1" | "-gminimal" => options.debug_level = 1,
            "-g" | "-g2" | "-gstandard" => options.debug_level = 2,
            "-g3" | "-gmaximal" => options.debug_level = 3,
            "-O0" | "-Onone" => options.optimization_level = Some(0),
            "-O" | "-O1" | "-Odefault" => options.optimization_level = Some(1),
            "-O2" | "-Ohigh" => options.optimization_level = Some(2),
            "-O3" | "-Omaximal" => options.optimization_level = Some(3),
            flag if IGNORED.contains(&flag) => {}
            _ => return self.flag_with_value(),
        }
        Ok(())
    }

    fn flag_with_value(&mut self) -> Result<(), UsageError> {
        match self.flag {
            "-target" if self.options.target.is_some() => return Err(UsageError::Repeated(self.flag.to_owned())),
            "-o" if self.options.output.is_some() => return Err(UsageError::Repeated(self.flag.to_owned())),
            "-target" => {
                let names = Vec::from_iter(Target::SUPPORTED.iter().map(|target| target.name())).join(", ");
                self.options.target = Some(self.read(&names, Target::from_name)?);
            }
            "-o" => self.options.output = Some(self.value()?),
            "-reflection-json" => self.options.reflection_path = Some(self.value()?),
            "-entry" => self.value().map(|name| self.options.entry_points.push(EntryRequest { name, stage: None }))?,
            "-stage" => self.read("a stage, such as compute", Stage::from_name).map(|stage| self.set_stage(stage))?,
            "-profile" => self.profile()?,
            "-capability" => {
                self.value().map(|names| self.options.capabilities.extend(names.split('+').map(Into::into)))?
            }
            "-specialize" => self.value().map(|ty| self.options.specializations.push(ty))?,
            "-conformance" => self.value().map(|text| self.options.conformances.push(text))?,
            "-std" => {
                self.options.language_version =
                    Some(self.read("legacy, 2025 or 2026", slangpad_syntax::language_version)?)
            }
            "-lang" => {
                let is_glsl = |name: &str| matches!(name, "slang" | "hlsl" | "glsl").then_some(name == "glsl");
                self.options.allow_glsl |= self.read("slang, hlsl or glsl", is_glsl)?;
            }
            "-fp-mode" | "-floating-point-mode" => {
                self.options.float_mode = self.read("precise, fast or default", |mode| match mode {
                    "precise" => Some(FloatMode::Precise),
                    "fast" => Some(FloatMode::Fast),
                    _ => (mode == "default").then_some(FloatMode::Default),
                })?;
            }
            "-fvk-b-shift" | "-fvk-s-shift" | "-fvk-t-shift" | "-fvk-u-shift" => {
                let (class, amount) = (char::from(self.flag.as_bytes()[5]), self.number()?);
                let space = self
                    .read("a space or `all`", |it| if it == "all" { Some(None) } else { it.parse().ok().map(Some) })?;
                self.options.layout.shifts.push(Shift { class, amount, space });
            }
            "-line-directive-mode" => {
                self.read("none or default", |mode| matches!(mode, "none" | "default").then_some(()))?
            }
            "-bindless-space-index" => self.options.layout.first_bindless_space = self.number()?,
            "-fvk-bind-globals" => self.options.layout.globals_binding = Some((self.number()?, self.number()?)),
            "-compute-dispatch" => self.options.dispatch = Some(self.read("X,Y,Z", |it| numbers(it)?.try_into().ok())?),
            "-warnings-as-errors" if self.args.as_slice().first().is_some_and(|value| value == "all") => {
                self.options.all_warnings_are_errors = self.args.next().is_some();
            }
            "-warnings-as-errors" => self.warnings(WarningMode::Error)?,
            "-warnings-disable" => self.warnings(WarningMode::Off)?,
            "-Xnvrtc" => self.value().map(|arg| self.options.nvrtc_args.push(arg))?,
            "-Xnvrtc..." => self.options.nvrtc_args.extend(self.args.by_ref().take_while(|arg| *arg != "-X.").cloned()),
            flag if IGNORED_WITH_VALUE.contains(&flag) => drop(self.value()?),
            flag if flag.starts_with("-I") => self.joined_value().map(|path| self.options.include_paths.push(path))?,
            flag if flag.starts_with("-D") => {
                let definition = self.joined_value()?;
                let (name, value) = definition.split_once('=').unwrap_or((&definition, ""));
                self.options.defines.push((name.to_owned(), value.to_owned()));
            }
            flag => {
                let off = flag.strip_prefix("-Wno-").map(|code| (code, WarningMode::Off));
                let warning = off.or(flag.strip_prefix("-W").map(|code| (code, WarningMode::On)));
                let warning = warning.and_then(|(code, mode)| Some((code.parse().ok()?, mode)));
                self.options.warning_modes.push(warning.ok_or_else(|| UsageError::UnknownFlag(flag.to_owned()))?);
            }
        }
        Ok(())
    }

    fn set_stage(&mut self, stage: Stage) {
        *self.options.entry_points.last_mut().map_or(&mut self.early_stage, |entry| &mut entry.stage) = Some(stage);
    }

    /// `cs_6_0`, `glsl_450+GL_EXT_ray_query` and the like.
    fn profile(&mut self) -> Result<(), UsageError> {
        let (profile, stage, capabilities) = self.read("a profile, such as sm_6_5 or glsl_450", |value| {
            let mut parts = value.split('+');
            let (family, version) = parts.next()?.split_once('_')?;
            let stage = STAGES.iter().find(|entry| entry.0 == family && !family.is_empty()).map(|entry| entry.2);
            let family = if stage.is_some() || family == "lib" { "sm" } else { family };
            let is_known = matches!(family, "sm" | "glsl" | "spirv" | "metallib");
            is_known.then(|| (format!("{family}_{version}"), stage, parts.map(str::to_owned).collect::<Vec<_>>()))
        })?;
        self.options.layout.register_spaces |= profile.strip_prefix("sm_").is_some_and(|version| version >= "5_1");
        self.options.profile = Some(profile);
        self.options.capabilities.extend(capabilities);
        if let Some(stage) = stage {
            self.set_stage(stage);
        }
        Ok(())
    }

    fn warnings(&mut self, mode: WarningMode) -> Result<(), UsageError> {
        let codes = self.read("the numbers of warnings, with commas", numbers)?;
        self.options.warning_modes.extend(codes.into_iter().map(|code| (code, mode)));
        Ok(())
    }

    fn finish(self) -> Result<Options, UsageError> {
        let mut options = self.options;
        match (self.early_stage, options.entry_points.as_mut_slice()) {
            (None, _) => {}
            (stage, []) => options.entry_points.push(EntryRequest { name: "main".to_owned(), stage }),
            (stage, [only]) => only.stage = only.stage.or(stage),
            _ => return Err(UsageError::StrayStage),
        }
        if let (None, Some(path)) = (options.target, &options.output) {
            let expected = "a file whose ending names a target, or a `-target`".to_owned();
            let unknown = || UsageError::BadValue { flag: "-o".to_owned(), value: path.clone(), expected };
            options.target = Some(Target::from_name(ending(path)).ok_or_else(unknown)?);
        }
        Ok(options)
    }
}

fn numbers(list: &str) -> Option<Vec<u32>> {
    list.split(',').map(|number| number.parse().ok()).collect()
}
