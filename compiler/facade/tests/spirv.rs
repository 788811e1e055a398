//! Every test program that compiles to GLSL gives SPIR-V that Khronos's validator accepts, and text that assembles to
//! the same module. It needs SPIRV-Tools, which `scripts/test` installs.

use std::path::Path;
use std::process::Command;

use slangpad_compiler::{Compiled, Compiler, Request};

const HEADER_BYTES: usize = 20;
const KERNEL: &str = "RWStructuredBuffer<int> result;\n[numthreads(1, 1, 1)] void fill()\n{\n    result[0] = 7;\n}\n";

fn tool(folder: &Path, line: &str) -> Result<(), String> {
    let words: Vec<_> = line.split(' ').collect();
    let ran = Command::new(words[0]).args(&words[1..]).current_dir(folder).output().expect(words[0]);
    if ran.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&ran.stderr).into_owned()) }
}

fn check(binary: &Compiled, listing: &Compiled) -> Result<(), String> {
    if let Some(error) = binary.diagnostics.iter().find(|message| message.is_error()) {
        return Err(error.rendered.clone());
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("binary"), &binary.binary).unwrap();
    std::fs::write(folder.join("text"), &listing.code).unwrap();
    tool(folder, "spirv-val --target-env vulkan1.3 --scalar-block-layout binary")?;
    // The assembler numbers ids as it meets them, and so does this pass.
    tool(folder, "spirv-opt --skip-validation --compact-ids binary -o renumbered")?;
    tool(folder, "spirv-as --target-env spv1.5 text -o assembled")?;
    let [renumbered, assembled] = ["renumbered", "assembled"].map(|name| std::fs::read(folder.join(name)).unwrap());
    if renumbered[HEADER_BYTES..] == assembled[HEADER_BYTES..] { Ok(()) } else { Err("the text differs".into()) }
}

fn check_programs() {
    let mut compiler = Compiler::with_loader(|path| std::fs::read_to_string(path).ok());
    let (mut checked, mut faults) = (0, Vec::new());
    for path in glob::glob("../../tests/**/*.slang").unwrap().map(Result::unwrap) {
        let text = std::fs::read_to_string(&path).unwrap();
        let flags = text.lines().filter_map(|line| line.strip_prefix("// flags:")).flat_map(str::split_whitespace);
        let mut compile = |target| {
            let flags: Vec<_> = flags.clone().chain(["-validate-ir", "-target", target]).collect();
            compiler.compile(&Request::new(&path.to_string_lossy(), &text, &flags))
        };
        let glsl = compile("glsl");
        let is_for_glsl_alone = text.contains("// targets: glsl\n")
            && compile("spirv").diagnostics.iter().any(|it| it.code.as_deref() == Some("E90001"));
        if !glsl.has_errors() && !is_for_glsl_alone && !glsl.needs.raw_text && !glsl.entry_points.is_empty() {
            checked += 1;
            let fault = check(&compile("spirv"), &compile("spirv-asm")).err();
            faults.extend(fault.map(|fault| format!("{}: {fault}", path.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked > 50, "only {checked} programs were found");
}

#[test]
fn the_test_programs_are_valid() {
    std::thread::Builder::new().stack_size(256 << 20).spawn(check_programs).unwrap().join().unwrap();
}

fn listing(text: &str, flags: &[&str]) -> Compiled {
    Compiler::new().compile(&Request::new("main.slang", text, &[&["-target", "spirv-asm"], flags].concat()))
}

#[test]
fn instructions_map_to_their_lines() {
    let compiled = listing(KERNEL, &[]);
    let source_of = |fragment| {
        let at = compiled.code.lines().position(|line| line.contains(fragment)).unwrap();
        compiled.source_map[at].as_ref().map(|source| source.line)
    };
    assert_eq!(compiled.source_map.len(), compiled.code.lines().count());
    assert_eq!((source_of("%result = OpVariable"), source_of("OpStore")), (Some(1), Some(4)));
}

#[test]
fn a_lone_entry_point_is_named_main_unless_asked() {
    assert!(listing(KERNEL, &[]).code.contains("GLCompute %fill \"main\""));
    assert!(listing(KERNEL, &["-fvk-use-entrypoint-name"]).code.contains("GLCompute %fill \"fill\""));
}

#[test]
fn the_profile_chooses_the_version() {
    assert!(listing(KERNEL, &["-profile", "spirv_1_4"]).code.contains("Version: 1.4"));
    assert!(listing(KERNEL, &["-capability", "spirv_1_6"]).code.contains("Version: 1.6"));
    assert!(listing(KERNEL, &["-profile", "spirv_1_3"]).diagnostics[0].message.contains("before 1.4"));
}

#[test]
fn what_spirv_lacks_is_an_error_at_its_line() {
    let compiled = listing(&KERNEL.replace("result[0] = 7;", "abort(\"stop\");"), &[]);
    let error = &compiled.diagnostics[0];
    assert!(error.rendered.contains("`abort` in SPIR-V") && error.rendered.contains("main.slang:4:"), "{error:?}");
    assert!(compiled.code.is_empty());
}
