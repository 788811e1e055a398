//! Random kernels full of divergent control flow must give each thread what it would get by running alone.

use slangpad_interpret::{Job, Options, Session};
use slangpad_ir::{
    Access, Arm, BinaryOp, BufferKind, Builder, Case, DataLayout, Direction, EntryPoint, Function, FunctionId, Global,
    GlobalKind, Loop, Module, Op, Parameter, Semantic, Stage, Type, TypeId, Unroll, Value,
};
use slangpad_launch::test_input::TestInputs;
use slangpad_launch::{Frame, Settings};

/// Each function has scalars, then a short array that stays in registers, then a long one in memory.
const SCALARS: u32 = 3;
const ARRAYS: [u32; 2] = [3, 6];

enum Expr {
    Constant(u32),
    Read(Box<Place>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// On whether the first is odd.
    Choose(Box<[Expr; 3]>),
}

enum Place {
    Scalar(u32),
    Element(usize, Expr),
}

enum Stmt {
    Assign(Place, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop {
        count: Expr,
        test_first: bool,
        body: Vec<Stmt>,
    },
    /// On a value from 0 to 3. The second case is also the default.
    Switch(Expr, [Vec<Stmt>; 3]),
    /// `scalar 2 = helper(inout scalar 0, depth - 1)`, if the depth is above 0.
    Call,
    /// Out of the construct at this nesting level.
    Break(usize),
    Continue(usize),
    Return(Expr),
}

struct Generator(u64);

impl Generator {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as u32 % limit
    }

    fn place(&mut self, depth: u32) -> Place {
        match self.below(3) {
            0 if depth > 0 => Place::Element(self.below(2) as usize, self.expr(depth - 1)),
            _ => Place::Scalar(self.below(SCALARS)),
        }
    }

    fn expr(&mut self, depth: u32) -> Expr {
        use BinaryOp::*;
        match self.below(if depth == 0 { 3 } else { 7 }) {
            0 => Expr::Constant(self.below(9)),
            1 | 2 => Expr::Read(Box::new(self.place(depth))),
            3 => Expr::Choose(Box::new([(); 3].map(|()| self.expr(depth - 1)))),
            _ => {
                let op = [Add, Subtract, Multiply, Xor, ShiftRight][self.below(5) as usize];
                Expr::Binary(op, Box::new([(); 2].map(|()| self.expr(depth - 1))))
            }
        }
    }

    /// `around` says of each enclosing construct whether it is a loop.
    fn block(&mut self, depth: u32, around: &[bool]) -> Vec<Stmt> {
        let mut block: Vec<_> = (0..self.below(4) + depth / 2).map(|_| self.statement(depth, around)).collect();
        let level = self.below(around.len().max(1) as u32) as usize;
        match (self.below(12), around.get(level)) {
            (0..2, Some(_)) => block.push(Stmt::Break(level)),
            (2..4, Some(true)) => block.push(Stmt::Continue(level)),
            (4, _) if depth < 3 => block.push(Stmt::Return(self.expr(2))),
            _ => {}
        }
        block
    }

    fn statement(&mut self, depth: u32, around: &[bool]) -> Stmt {
        let inside = |is_loop| [around, &[is_loop]].concat();
        match self.below(if depth == 0 { 5 } else { 10 }) {
            0..4 => Stmt::Assign(self.place(2), self.expr(2)),
            4 if around.is_empty() => Stmt::Call,
            4 => Stmt::Assign(self.place(0), self.expr(0)),
            5 | 6 => Stmt::If(self.expr(2), self.block(depth - 1, around), self.block(depth - 1, around)),
            7 => Stmt::Switch(self.expr(1), [(); 3].map(|()| self.block(depth - 1, &inside(false)))),
            _ => Stmt::Loop {
                count: self.expr(1),
                test_first: self.below(2) == 0,
                body: self.block(depth - 1, &inside(true)),
            },
        }
    }
}

enum Exit {
    Break(usize),
    Continue(usize),
    Return(u32),
}

/// One call, on one thread.
struct Alone<'a> {
    body: &'a [Stmt],
    depth: u32,
    cells: [u32; 12],
}

impl Alone<'_> {
    fn call(body: &[Stmt], argument: &mut u32, depth: u32) -> u32 {
        let mut this = Alone { body, depth, cells: [0; 12] };
        this.cells[..3].copy_from_slice(&[*argument, *argument >> 1, depth]);
        let exit = this.block(body, 0);
        *argument = this.cells[0];
        match exit {
            Err(Exit::Return(value)) => value,
            _ => this.cells.iter().fold(0, |sum, cell| sum.wrapping_mul(31).wrapping_add(*cell)),
        }
    }

    fn cell(&self, place: &Place) -> usize {
        (match place {
            Place::Scalar(index) => *index,
            Place::Element(array, index) => SCALARS + *array as u32 * ARRAYS[0] + self.value(index) % ARRAYS[*array],
        }) as usize
    }

    fn value(&self, expr: &Expr) -> u32 {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Read(place) => self.cells[self.cell(place)],
            Expr::Choose(parts) => self.value(&parts[2 - self.value(&parts[0]) as usize % 2]),
            Expr::Binary(op, operands) => {
                let [a, b] = operands.each_ref().map(|operand| self.value(operand));
                match op {
                    BinaryOp::Add => a.wrapping_add(b),
                    BinaryOp::Subtract => a.wrapping_sub(b),
                    BinaryOp::Multiply => a.wrapping_mul(b),
                    BinaryOp::Xor => a ^ b,
                    _ => a.unbounded_shr(b),
                }
            }
        }
    }

    fn block(&mut self, block: &[Stmt], level: usize) -> Result<(), Exit> {
        block.iter().try_for_each(|statement| match self.statement(statement, level) {
            Err(Exit::Break(target)) if target == level => Ok(()),
            other => other,
        })
    }

    fn statement(&mut self, statement: &Stmt, level: usize) -> Result<(), Exit> {
        match statement {
            Stmt::Assign(place, value) => self.cells[self.cell(place)] = self.value(value),
            Stmt::If(test, accept, reject) => {
                self.block(if self.value(test) % 2 == 1 { accept } else { reject }, level)?
            }
            Stmt::Loop { count, test_first, body } => {
                for _ in 0..(self.value(count) % 4).max(u32::from(!test_first)) {
                    match self.block(body, level + 1) {
                        Err(Exit::Continue(target)) if target == level => {}
                        other => other?,
                    }
                }
            }
            Stmt::Switch(selector, cases) => {
                let first = [0, 1, 2, 1][self.value(selector) as usize % 4];
                cases[first..].iter().try_for_each(|case| self.block(case, level + 1))?;
            }
            Stmt::Call if self.depth == 0 => {}
            Stmt::Call => self.cells[2] = Alone::call(self.body, &mut self.cells[0], self.depth - 1),
            Stmt::Break(target) => return Err(Exit::Break(*target)),
            Stmt::Continue(target) => return Err(Exit::Continue(*target)),
            Stmt::Return(value) => return Err(Exit::Return(self.value(value))),
        }
        Ok(())
    }
}

/// The same function as IR.
struct Emitter {
    scalars: [Value; 3],
    arrays: [Value; 2],
}

fn with(b: &mut Builder, op: BinaryOp, left: Value, right: u32) -> Value {
    let right = b.u32(right);
    b.binary(op, left, right)
}

impl Emitter {
    fn helper(b: &mut Builder, body: &[Stmt]) {
        let (argument, depth) = (b.parameter(0), b.parameter(1));
        let initial = b.load(argument);
        let half = with(b, BinaryOp::ShiftRight, initial, 1);
        let scalars = [argument, b.variable("", TypeId::U32, Some(half)), b.variable("", TypeId::U32, Some(depth))];
        let arrays = ARRAYS.map(|len| {
            let ty = b.types.array(TypeId::U32, len);
            let zero = b.zero(ty);
            b.variable("", ty, Some(zero))
        });
        Emitter { scalars, arrays }.block(b, body, &[]);
        let mut cells = scalars.map(|scalar| b.load(scalar)).to_vec();
        for array in arrays {
            let whole = b.load(array);
            cells.extend(b.members(whole));
        }
        let sum = cells.into_iter().reduce(|sum, cell| {
            let scaled = with(b, BinaryOp::Multiply, sum, 31);
            b.binary(BinaryOp::Add, scaled, cell)
        });
        b.statement(Op::Return(sum));
    }

    fn place(&self, b: &mut Builder, place: &Place) -> Value {
        match place {
            Place::Scalar(index) => self.scalars[*index as usize],
            Place::Element(array, index) => {
                let index = self.modulo(b, index, ARRAYS[*array]);
                b.index(self.arrays[*array], index)
            }
        }
    }

    fn modulo(&self, b: &mut Builder, expr: &Expr, divisor: u32) -> Value {
        let value = self.value(b, expr);
        with(b, BinaryOp::Remainder, value, divisor)
    }

    fn is_odd(&self, b: &mut Builder, expr: &Expr) -> Value {
        let bit = self.modulo(b, expr, 2);
        with(b, BinaryOp::Equal, bit, 1)
    }

    fn value(&self, b: &mut Builder, expr: &Expr) -> Value {
        match expr {
            Expr::Constant(value) => b.u32(*value),
            Expr::Read(place) => {
                let place = self.place(b, place);
                b.load(place)
            }
            Expr::Binary(op, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.value(b, operand));
                b.binary(*op, left, right)
            }
            Expr::Choose(parts) => {
                let condition = self.is_odd(b, &parts[0]);
                let [accept, reject] = [1, 2]
                    .map(|arm| b.nested(|b| self.value(b, &parts[arm])))
                    .map(|(block, value)| Arm { block, value });
                b.push(Op::Choose { condition, accept, reject }, TypeId::U32)
            }
        }
    }

    fn block(&self, b: &mut Builder, block: &[Stmt], around: &[Value]) {
        block.iter().for_each(|statement| self.statement(b, statement, around));
    }

    fn statement(&self, b: &mut Builder, statement: &Stmt, around: &[Value]) {
        let nested = |b: &mut Builder, body, label| b.nested(|b| self.block(b, body, &[around, &[label]].concat())).0;
        match statement {
            Stmt::Assign(place, value) => {
                let (value, place) = (self.value(b, value), self.place(b, place));
                b.store(place, value);
            }
            Stmt::If(test, accept, reject) => {
                let test = self.is_odd(b, test);
                b.if_else(test, |b| self.block(b, accept, around), |b| self.block(b, reject, around));
            }
            &Stmt::Loop { ref count, test_first, ref body } => {
                let (count, zero) = (self.modulo(b, count, 4), b.u32(0));
                let counter = b.variable("", TypeId::U32, Some(zero));
                b.labelled(|b, label| {
                    let (test, condition) = b.nested(|b| {
                        let index = b.load(counter);
                        Some(b.binary(BinaryOp::Less, index, count))
                    });
                    let (step, ()) = b.nested(|b| {
                        let index = b.load(counter);
                        let next = with(b, BinaryOp::Add, index, 1);
                        b.store(counter, next);
                    });
                    let (body, unroll) = (nested(b, body, label), Unroll::Unspecified);
                    Op::Loop(Loop { test, condition, body, step, test_first, unroll, max_iterations: None })
                });
            }
            Stmt::Switch(selector, cases) => {
                let selector = self.modulo(b, selector, 4);
                b.labelled(|b, label| {
                    let case =
                        |(at, body)| Case { values: vec![at], is_default: at == 1, body: nested(b, body, label) };
                    Op::Switch { selector, cases: (0..).zip(cases.iter().map(Vec::as_slice)).map(case).collect() }
                });
            }
            Stmt::Call => {
                let depth = b.parameter(1);
                let deeper = with(b, BinaryOp::Greater, depth, 0);
                let call = |b: &mut Builder| {
                    let depth = with(b, BinaryOp::Subtract, depth, 1);
                    let result = b.call(FunctionId(0), vec![self.scalars[0], depth], TypeId::U32);
                    b.store(self.scalars[2], result);
                };
                b.if_else(deeper, call, |_| {});
            }
            Stmt::Break(level) => drop(b.statement(Op::Break(around[*level]))),
            Stmt::Continue(level) => drop(b.statement(Op::Continue(around[*level]))),
            Stmt::Return(value) => {
                let value = self.value(b, value);
                b.statement(Op::Return(Some(value)));
            }
        }
    }
}

/// `uint x = id; results[id] = helper(x, 2) + x;`
fn module(body: &[Stmt], threads: u32) -> Module {
    let mut module = Module::default();
    let (kind, access, layout) = (BufferKind::Structured, Access::ReadWrite, DataLayout::Default);
    let buffer = module.types.intern(Type::Buffer { kind, element: TypeId::U32, access, layout });
    let results = module.globals.push(Global::new("results", buffer, GlobalKind::Parameter));
    let parameters = [Direction::InOut, Direction::In].map(|direction| Parameter::new("", TypeId::U32, direction));
    let mut helper = Function::new("helper", parameters.into(), TypeId::U32);
    Emitter::helper(&mut Builder::new(&mut module.types, &mut helper), body);
    let helper = module.functions.push(helper);

    let mut id = Parameter::new("id", TypeId::U32, Direction::In);
    id.decorations.semantic = Some(Semantic::parse("SV_DispatchThreadID", Default::default()));
    let mut main = Function::new("main", vec![id], TypeId::VOID);
    let mut b = Builder::new(&mut module.types, &mut main);
    let (id, depth, results) = (b.parameter(0), b.u32(2), b.global(results, buffer));
    let x = b.variable("x", TypeId::U32, Some(id));
    let (result, x, results) = (b.call(helper, vec![x, depth], TypeId::U32), b.load(x), b.load(results));
    let (sum, element) = (b.binary(BinaryOp::Add, result, x), b.element(results, id));
    b.store(element, sum);
    let (function, thread_group_size) = (module.functions.push(main), [threads, 1, 1]);
    module.entry_points.push(EntryPoint { name: "main".into(), stage: Stage::Compute, function, thread_group_size });
    module
}

fn agrees(seed: u64, threads: u32, groups: u32, run: impl Fn(&mut Session)) {
    let mut body = Generator(seed).block(4, &[]);
    body.push(Stmt::Call);
    let module = module(&body, threads);
    let settings = Settings { groups: Some([groups, 1, 1]), ..Settings::default() };
    let plan = slangpad_launch::build(&module, &TestInputs::default(), &settings).unwrap();
    let mut session = Session::new(&module, plan, Options::default()).unwrap();
    run(&mut session);
    let bytes = session.result().buffers.remove(0).bytes;
    for id in 0..threads * groups {
        let mut x = id;
        let wanted = Alone::call(&body, &mut x, 2).wrapping_add(x);
        assert_eq!(u32::from_le_bytes(bytes.as_chunks().0[id as usize]), wanted, "seed {seed}, thread {id}");
    }
}

#[test]
fn lockstep_gives_each_thread_its_own_result() {
    for seed in 0..90 {
        agrees(seed, [1, 5, 33][seed as usize % 3], 3, |session| session.run(&Frame::default()).unwrap());
    }
}

#[test]
fn pausing_changes_nothing() {
    for seed in 300..306 {
        agrees(seed, 100, 3, |session| {
            session.begin(&Frame::default());
            let slices = std::iter::repeat_with(|| session.resume(7).unwrap());
            let done: Vec<_> = slices.take_while(|progress| !progress.finished).map(|progress| progress.done).collect();
            assert!(done.is_sorted() && done.contains(&2));
        });
    }
}

#[test]
fn several_cores_change_nothing() {
    let spread =
        |jobs: &mut [Job]| std::thread::scope(|scope| jobs.iter_mut().for_each(|job| drop(scope.spawn(|| job.run()))));
    for seed in 320..322 {
        agrees(seed, 48, 201, |session| session.run_on(&Frame::default(), 3, &spread).unwrap());
    }
}
