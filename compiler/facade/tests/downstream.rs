//! The graphics and ray-tracing programs pass DXC and glslang, and the renderer has the bindings that slangc gives it.
//! It needs both compilers, which `scripts/test` installs.

use std::path::Path;
use std::process::Command;

use slangpad_compiler::{Compiled, Compiler, EntryPoint, Request};
use slangpad_layout::Json;

/// Each stage, with DXC's name for it and glslang's.
const STAGES: [(&str, &str, &str); 14] = [
    ("compute", "cs", "comp"),
    ("vertex", "vs", "vert"),
    ("fragment", "ps", "frag"),
    ("geometry", "gs", "geom"),
    ("hull", "hs", "tesc"),
    ("domain", "ds", "tese"),
    ("mesh", "ms", "mesh"),
    ("amplification", "as", "task"),
    ("raygeneration", "lib", "rgen"),
    ("intersection", "lib", "rint"),
    ("anyhit", "lib", "rahit"),
    ("closesthit", "lib", "rchit"),
    ("miss", "lib", "rmiss"),
    ("callable", "lib", "rcall"),
];

/// `path` is relative to tests/, as the paths in a program's own flags are.
fn compile(compiler: &mut Compiler, path: &str, more: &[&str]) -> Compiled {
    let text = read(path).unwrap();
    let flags = text.lines().filter_map(|line| line.strip_prefix("// flags:")).flat_map(str::split_whitespace);
    let request = Request::new(path, &text, &Vec::from_iter(flags.chain(more.iter().copied())));
    compiler.compile(&Request { reflection: true, ..request })
}

fn read(path: &str) -> Option<String> {
    std::fs::read_to_string(Path::new("../../tests").join(path)).ok()
}

fn programs(folder: &str) -> Vec<String> {
    let paths = glob::glob(&format!("../../tests/{folder}/*.slang")).unwrap();
    paths.map(|path| format!("{folder}/{}", path.unwrap().file_name().unwrap().display())).collect()
}

fn complaint(code: &str, target: &str, EntryPoint { name, stage }: &EntryPoint) -> Option<String> {
    let (_, profile, ending) = STAGES.into_iter().find(|known| known.0 == stage).unwrap();
    let line = match target {
        "glsl" => format!("glslang in -o out -S {ending} --target-env vulkan1.3"),
        _ if profile == "lib" => "dxc in -Fo out -HV 2021 -enable-16bit-types -T lib_6_7".into(),
        _ => format!("dxc in -Fo out -HV 2021 -enable-16bit-types -T {profile}_6_7 -E {name}"),
    };
    let (folder, words) = (tempfile::tempdir().unwrap(), Vec::from_iter(line.split(' ')));
    std::fs::write(folder.path().join("in"), code).unwrap();
    let ran = Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().expect(words[0]);
    (!ran.status.success()).then(|| String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned())
}

/// A target that refuses a program is passed over: the `programs` test holds it to its `// targets:` line.
fn check_entry_points(target: &'static str) {
    let check = move || {
        let (mut compiler, mut checked, mut faults) = (Compiler::with_loader(read), 0, Vec::new());
        for path in ["renderer", "stages", "bindings"].into_iter().flat_map(programs) {
            for entry_point in compile(&mut compiler, &path, &[]).entry_points {
                let compiled = compile(&mut compiler, &path, &["-target", target, "-entry", &entry_point.name]);
                if !compiled.has_errors() {
                    checked += 1;
                    let fault = complaint(&compiled.code, target, &entry_point);
                    faults.extend(fault.map(|fault| format!("{path}, {}: {fault}", entry_point.name)));
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert!(checked > 50, "only {checked} entry points were found");
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn dxc_accepts_every_stage() {
    check_entry_points("hlsl");
}

#[test]
fn glslang_accepts_every_stage() {
    check_entry_points("glsl");
}

fn member<'a>(object: &'a Json, key: &str) -> Option<&'a Json> {
    let Json::Object(members) = object else { return None };
    members.iter().find(|member| member.0 == key).map(|member| &member.1)
}

fn items<'a>(object: &'a Json, key: &str) -> &'a [Json] {
    if let Some(Json::Array(items)) = member(object, key) { items } else { &[] }
}

fn word(object: &Json, key: &str) -> String {
    match member(object, key) {
        Some(Json::String(text)) => text.clone(),
        Some(Json::Int(number)) => number.to_string(),
        _ => "0".into(),
    }
}

/// A line for each register, descriptor and space that a variable or one of its fields takes.
fn list_bindings(prefix: &str, variable: &Json, lines: &mut Vec<String>) {
    let path = format!("{prefix}{}", word(variable, "name"));
    for binding in member(variable, "binding").into_iter().chain(items(variable, "bindings")) {
        let [kind, index, space] = ["kind", "index", "space"].map(|key| word(binding, key));
        lines.extend((kind != "uniform").then(|| format!("{path} {kind} {index} {space}")));
    }
    let ty = member(variable, "type").unwrap();
    for field in items(member(ty, "elementType").unwrap_or(ty), "fields") {
        list_bindings(&format!("{path}."), field, lines);
    }
}

#[test]
fn the_renderer_has_the_bindings_of_slangc() {
    let (mut compiler, mut found) = (Compiler::with_loader(read), Vec::new());
    for path in programs("renderer") {
        for target in ["hlsl", "glsl"] {
            let compiled = compile(&mut compiler, &path, &["-target", target]);
            let prefix = format!("{} {target} ", Path::new(&path).file_stem().unwrap().display());
            let reflection = compiled.reflection.expect(&path);
            items(&reflection, "parameters").iter().for_each(|global| list_bindings(&prefix, global, &mut found));
        }
    }
    let recorded = read("renderer/bindings.txt").unwrap();
    let recorded = Vec::from_iter(recorded.lines().filter(|line| !line.starts_with('#')).map(str::to_owned));
    let [missing, extra] = [(&recorded, &found), (&found, &recorded)]
        .map(|(these, others)| Vec::from_iter(these.iter().filter(|line| !others.contains(line))));
    assert!(missing.is_empty() && extra.is_empty(), "slangc gives {missing:#?}\nand slangpad {extra:#?}");
}
