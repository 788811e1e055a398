//! Builds generated CUDA or C++ with the host's compiler, around a `main` that carries out a launch plan, and runs it.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use slangpad_compiler::launch::printf::Printed;
use slangpad_compiler::launch::{Backend, Frame, Groups, Plan, ResourceId, ResourceKind, RunResult};
use slangpad_compiler::{Compiler, Prepared, Request};
use slangpad_emit::{Target, kernel_name};
use slangpad_ir::{GlobalKind, Module, Type};
use slangpad_layout::{Memory, Rules, kernel_arguments, kernel_globals};

/// Runs the request's `-target`, which is `cuda` or `cpp`. `None` if only a GPU could.
pub fn run(compiler: &mut Compiler, request: &Request) -> Result<Option<RunResult>, String> {
    let Prepared { compiled, program } = compiler.prepare(request, Backend::Cuda, false);
    let Some(program) = program else { return Ok(None) };
    let (code, target) = if request.args.iter().any(|arg| arg == "cpp") {
        (compiler.compile(request).code, Target::Cpp)
    } else {
        (compiled.code, Target::Cuda)
    };
    let fits = target == Target::Cuda || has_one_layout(&program.module);
    (fits && can_run(&program.plan, &code)).then(|| execute(&program.plan, &code, target)).transpose()
}

/// Whether the plan, which is laid out for CUDA, suits C++ too.
fn has_one_layout(module: &Module) -> bool {
    let (types, [mut cuda, mut cpu]) = (&module.types, [Rules::Cuda, Rules::Cpu].map(Memory::new));
    let parameters = module.globals.values().filter(|global| global.kind == GlobalKind::Parameter);
    let handles = types.all().ids().filter(|&ty| !matches!(types[ty], Type::Array { .. }));
    let mut shared = handles.filter_map(|ty| types.inner(ty)).chain(parameters.map(|it| it.ty));
    let shapes = |memory: &mut Memory| {
        let mut blocks = vec![kernel_globals(module, memory).parameters.iter().map(|it| it.offset).collect::<Vec<_>>()];
        for entry_point in &module.entry_points {
            blocks.push(kernel_arguments(module, entry_point, memory).parameters.iter().map(|it| it.offset).collect());
        }
        blocks
    };
    let differs: Vec<_> = types
        .all()
        .ids()
        .map(|ty| {
            let (cuda, cpu) = (cuda.of(types, ty), cpu.of(types, ty));
            (cuda.size, &cuda.offsets) != (cpu.size, &cpu.offsets)
        })
        .collect();
    shapes(&mut cuda) == shapes(&mut cpu) && !shared.any(|ty| types.contains(ty, &|part| differs[part.index()]))
}

/// Whether the host can do all that the plan and the code ask. Textures and inline PTX need a GPU.
fn can_run(plan: &Plan, code: &str) -> bool {
    plan.resources.iter().all(|resource| matches!(resource.kind, ResourceKind::Buffer(_)))
        && plan.dispatches.iter().all(|dispatch| matches!(dispatch.groups, Groups::Direct(_)))
        && !["cudaTextureObject_t", "cudaSurfaceObject_t"].iter().any(|text| code.contains(text))
        && code.lines().all(|line| !line.contains("asm(") || line.contains(".approx.ftz.f32"))
}

fn execute(plan: &Plan, code: &str, target: Target) -> Result<RunResult, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = |id: ResourceId| folder.path().join(id.0.to_string());
    let frame = Frame::default();
    for id in (0..plan.resources.len() as u32).map(ResourceId) {
        let mut bytes = plan.buffer(id).unwrap().initial_bytes(|_| 0);
        for write in plan.writes(&frame).filter(|write| write.buffer == id) {
            bytes[write.offset as usize..][..write.bytes.len()].copy_from_slice(&write.bytes);
        }
        std::fs::write(file(id), bytes).unwrap();
    }
    let device = if target == Target::Cuda { include_str!("device.h") } else { "" };
    let source = [include_str!("host.h"), device, code, &main_function(plan, code, target)].concat();
    std::fs::write(folder.path().join("main.cpp"), source).unwrap();
    let flags = ["-std=c++17", "-w", "-fwrapv", "-fno-strict-aliasing", "main.cpp", "-o", "main"];
    output(Command::new("c++").args(flags), folder.path())?;
    let text = output(&mut Command::new(folder.path().join("main")), folder.path())?;
    let printed = Printed { text, truncated: false };
    RunResult::collect(Backend::Cuda, plan, printed, |id| std::fs::read(file(id)).map_err(|error| error.to_string()))
}

fn output(command: &mut Command, folder: &Path) -> Result<String, String> {
    let output = command.current_dir(folder).output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn main_function(plan: &Plan, code: &str, target: Target) -> String {
    let buffers = || (0..plan.resources.len() as u32).map(|index| (index, plan.buffer(ResourceId(index)).unwrap()));
    let pointer = |id: Option<ResourceId>| id.map_or("nullptr".into(), |id| format!("host_buffers[{}]", id.0));
    let mut main = format!("static unsigned char* host_buffers[{}];\nint main() {{\n", plan.resources.len() + 1);
    for (index, buffer) in buffers() {
        writeln!(main, "host_buffers[{index}] = host::read(\"{index}\", {});", buffer.size).unwrap();
    }
    for (index, buffer) in buffers() {
        for relocation in &buffer.relocations {
            let address = pointer(Some(relocation.target));
            writeln!(main, "*(void**)(host_buffers[{index}] + {}) = {address};", relocation.offset).unwrap();
        }
    }
    let globals = pointer(plan.globals);
    if target == Target::Cuda && code.contains("SLANG_globalParams") {
        let size = plan.globals.and_then(|id| plan.buffer(id)).map_or(0, |buffer| buffer.size);
        writeln!(main, "static_assert(sizeof SLANG_globalParams == {size});").unwrap();
        writeln!(main, "__builtin_memcpy(&SLANG_globalParams, {globals}, {size});").unwrap();
    }
    for dispatch in &plan.dispatches {
        let (kernel, Groups::Direct([x, y, z])) = (&plan.kernels[dispatch.kernel], dispatch.groups) else { continue };
        let (name, parameters, [width, height, depth]) =
            (kernel_name(&kernel.name), pointer(kernel.parameters), kernel.group_size);
        main += &if target == Target::Cuda {
            let addresses: String =
                kernel.arguments.iter().map(|at| format!("{parameters} + {}, ", at.offset)).collect();
            format!(
                "device::dispatch([] {{ unsigned char* at[] = {{{addresses}nullptr}}; device::call(::{name}, at); }}, \
                 {{{width}, {height}, {depth}}}, {{{x}, {y}, {z}}});\n"
            )
        } else {
            format!(
                "{{ ComputeVaryingInput all = {{{{}}, {{{x}, {y}, {z}}}}}; ::{name}(&all, {parameters}, {globals}); }}\n"
            )
        };
    }
    for (index, buffer) in buffers() {
        writeln!(main, "host::write(\"{index}\", host_buffers[{index}], {});", buffer.size).unwrap();
    }
    main + "}\n"
}
