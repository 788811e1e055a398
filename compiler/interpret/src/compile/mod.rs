//! Compiles each kernel of a module to register code. Vectors, matrices and small structs become a register for each
//! word, calls are inlined, and whatever the plan fixes, such as a buffer's address and length, becomes a constant.

mod allocate;
mod assembler;
mod call;
mod control;
mod counters;
mod entry;
mod expression;
mod hoist;
mod place;
mod primitive;
mod representation;
mod watch;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use slangpad_ir::{self as ir, Constant, FunctionId, GlobalId, Module, TypeId, Value};
use slangpad_launch::Shapes;
use slangpad_source::Diagnostic;

use self::assembler::Assembler;
use self::call::{Instance, Summary};
use self::place::{Location, Place};
use self::representation::{Data, Leaf};
use crate::code::{Features, Program, Reg, Words};
use crate::memory::{Memory, Segment};
use crate::{Options, limits};

type Compiled<T = ()> = Result<T, Diagnostic>;

/// A local variable, wherever its function is inlined.
type VariableId = (FunctionId, Value);

/// Compiles the plan's kernels, and adds their constant arrays and strings to `memory`.
pub fn compile(module: &Module, memory: &mut Memory, options: Options) -> Compiled<Vec<Program>> {
    let mut shared = Shared {
        shapes: Shapes::new(&module.types),
        leaves: FxHashMap::default(),
        summaries: FxHashMap::default(),
        addressed: FxHashSet::default(),
        tables: Vec::new(),
        table_offsets: FxHashMap::default(),
        strings: FxHashMap::from_iter([("", 0)]),
    };
    let mut programs = Vec::new();
    for kernel in &memory.plan.kernels {
        let entry_point = module.entry_points.iter().find(|entry_point| entry_point.name == kernel.name);
        let entry_point = entry_point.ok_or_else(|| {
            Diagnostic::error(Diagnostic::NO_CODE, Default::default(), format!("there is no kernel `{}`", kernel.name))
        })?;
        // A variable starts out in registers. If its address turns out to be needed, the kernel is compiled again.
        programs.push(loop {
            let addressed = shared.addressed.len();
            let program = Compiler::new(module, memory, &mut shared, entry_point, options).program(kernel)?;
            if shared.addressed.len() == addressed {
                break program;
            }
        });
    }
    memory.tables = Segment::new(&shared.tables);
    memory.strings = vec![String::new(); shared.strings.len()];
    shared.strings.into_iter().for_each(|(text, index)| memory.strings[index as usize] = text.into());
    Ok(programs)
}

/// What all the kernels of a module share.
struct Shared<'m> {
    shapes: Shapes,
    /// `None` for a type that is kept in memory.
    leaves: FxHashMap<TypeId, Option<Rc<[Leaf]>>>,
    summaries: FxHashMap<FunctionId, Rc<Summary>>,
    /// The variables that must be in memory.
    addressed: FxHashSet<VariableId>,
    tables: Vec<u8>,
    table_offsets: FxHashMap<(TypeId, &'m Constant), u32>,
    strings: FxHashMap<&'m str, u32>,
}

/// What an IR value has become.
#[derive(Clone)]
enum Binding {
    Data(Data),
    Place(Place),
}

struct Compiler<'m, 's> {
    module: &'m Module,
    memory: &'s Memory,
    shared: &'s mut Shared<'m>,
    entry_point: &'m ir::EntryPoint,
    options: Options,
    code: Assembler,
    features: Features,
    /// Each global's offset in its segment.
    globals: FxHashMap<GlobalId, u32>,
    /// The functions that get code of their own, starting with the entry point's.
    functions: Vec<FunctionId>,
    function_indices: FxHashMap<FunctionId, u32>,
    /// The function being compiled, and those that it is inlined in.
    instance: Instance<'m>,
    outer: Vec<FunctionId>,
    /// How many blocks are open, and how many IR instructions have been compiled.
    depth: usize,
    work: usize,
    frame: Frame,
}

/// A function's part of private memory, which is allotted like a stack.
struct Frame {
    base: Reg,
    shared_base: Reg,
    top: u32,
    size: u32,
}

impl<'m, 's> Compiler<'m, 's> {
    fn new(
        module: &'m Module,
        memory: &'s Memory,
        shared: &'s mut Shared<'m>,
        entry_point: &'m ir::EntryPoint,
        options: Options,
    ) -> Self {
        Self {
            module,
            memory,
            instance: Instance::new(module, shared, entry_point.function, Vec::new(), Default::default()),
            shared,
            entry_point,
            options,
            code: Assembler::new(),
            features: Features::default(),
            globals: FxHashMap::default(),
            functions: vec![entry_point.function],
            function_indices: FxHashMap::default(),
            outer: Vec::new(),
            depth: 0,
            work: 0,
            frame: Frame { base: Reg::ZERO, shared_base: Reg::ZERO, top: 0, size: 0 },
        }
    }

    fn program(mut self, kernel: &slangpad_launch::Kernel) -> Compiled<Program> {
        let shared = self.entry(kernel)?;
        let mut functions = vec![self.code.finish(self.frame.size)];
        while let Some(&id) = self.functions.get(functions.len()) {
            self.separate_function(id)?;
            functions.push(self.code.finish(self.frame.size));
        }
        let span = self.module.functions[self.entry_point.function].span;
        let threads = kernel.group_size.iter().product::<u32>().next_multiple_of(32) as usize;
        if (functions[0].registers * 4 + functions[0].frame as usize).saturating_mul(threads) > limits::BATCH_BYTES {
            let message =
                format!("the variables of one thread group are over the limit of {} MiB", limits::BATCH_BYTES >> 20);
            return Err(Diagnostic::limit(span, message));
        }
        let (constants, features) = (self.code.constants, self.features);
        Ok(Program { functions, constants, group_size: kernel.group_size, shared, features, span })
    }

    fn binding(&mut self, value: Value) -> Compiled<Binding> {
        if let Some(binding) = &self.instance.bindings[value.index()] {
            return Ok(binding.clone());
        }
        let inst = &self.instance.function[value];
        let binding = match &inst.op {
            ir::Op::Constant(constant) => Binding::Data(self.constant(constant, inst.ty)?),
            &ir::Op::Global(id) => Binding::Place(Place::Memory(self.global(id)?)),
            &ir::Op::Parameter(index) => self.instance.arguments[index as usize].clone(),
            _ => return Err(self.unsupported("using a value before it is defined")),
        };
        self.instance.bindings[value.index()] = Some(binding.clone());
        Ok(binding)
    }

    /// An operand's value. A place is read.
    fn data(&mut self, value: Value) -> Compiled<Data> {
        self.binding(value).and_then(|binding| self.read(binding))
    }

    fn read(&mut self, binding: Binding) -> Compiled<Data> {
        match binding {
            Binding::Data(data) => Ok(data),
            Binding::Place(place) => self.load(&place),
        }
    }

    fn words(&mut self, value: Value) -> Compiled<Words> {
        self.binding(value).and_then(|binding| self.read_words(binding))
    }

    fn read_words(&mut self, binding: Binding) -> Compiled<Words> {
        match self.read(binding)? {
            Data::Words(words) => Ok(words),
            Data::Stored(_) => Err(self.unsupported("this operation on an array")),
        }
    }

    /// An operand that is one word: a `bool`, or a 32-bit scalar.
    fn word(&mut self, value: Value) -> Compiled<Reg> {
        Ok(self.words(value)?.first().copied().unwrap_or(Reg::ZERO))
    }

    /// An operand's place. A value is given one.
    fn place(&mut self, value: Value) -> Compiled<Place> {
        match self.binding(value)? {
            Binding::Place(place) => Ok(place),
            Binding::Data(data) => self.spill(self.ty(value), &data).map(Place::Memory),
        }
    }

    fn ty(&self, value: Value) -> TypeId {
        self.instance.function[value].ty
    }

    /// Room in the frame, until the current block ends.
    fn temporary(&mut self, ty: TypeId) -> Compiled<Location> {
        let shapes = &mut self.shared.shapes;
        let &slangpad_layout::Footprint { size, align, .. } = shapes.memory.of(&shapes.types, ty);
        let offset = self.reserve(size, align)?;
        Ok(self.in_frame(ty, offset))
    }

    fn reserve(&mut self, size: u32, align: u32) -> Compiled<u32> {
        let offset = self.frame.top.next_multiple_of(align.max(4));
        self.frame.top = offset.saturating_add(size);
        self.frame.size = self.frame.size.max(self.frame.top);
        if self.frame.top > limits::PRIVATE_BYTES {
            let message = format!("a thread's variables are over the limit of {} KiB", limits::PRIVATE_BYTES >> 10);
            return Err(Diagnostic::limit(self.code.span, message));
        }
        Ok(offset)
    }

    fn in_frame(&mut self, ty: TypeId, offset: u32) -> Location {
        Location { offset: self.frame.base, ..self.fixed(crate::memory::PRIVATE, ty, offset) }
    }

    fn unsupported(&self, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unsupported(self.code.span, format!("{what} on the CPU"))
    }
}
