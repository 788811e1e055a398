//! Writes a differentiable `double f(double4 p)`, its helpers and a `POINT`, from a seed. Every value stays small and
//! within the domain of what is applied to it.

const PRELUDE: &str = "
static int calls;
struct State : IDifferentiable { double a; int tag; double3 v; double cells[3]; }
";

const LOCALS: &str = "
    double x = p.x, y = p.y * p.z;
    double3 u = p.wzx;
    double2x3 m = double2x3(p.xyz, p.wxy);
    double list[4] = { p.w, 0.5l, p.y, x };
    State s = { p.z, 1, u * y, { p.x, p.w, 0.25l } };
";

/// `#` is a scalar, `@` a vector, `$` an index below 3 and `?` a condition.
const SCALARS: [&str; 38] = [
    "(# + #)",
    "(# - #)",
    "(# * #)",
    "(# / (2.5l + sin(#)))",
    "(-(#))",
    "sin(#)",
    "cos(#)",
    "tanh(#)",
    "atan(#)",
    "exp(sin(#))",
    "exp2(cos(#))",
    "log(2.0l + cos(#))",
    "log2(2.0l + sin(#))",
    "sqrt(1.5l + sin(#))",
    "rsqrt(1.5l + cos(#))",
    "pow(1.5l + sin(#), cos(#))",
    "atan2(#, 2.0l + cos(#))",
    "asin(0.5l * sin(#))",
    "acos(0.5l * cos(#))",
    "tan(0.5l * sin(#))",
    "sinh(sin(#))",
    "cosh(cos(#))",
    "asinh(#)",
    "abs(#)",
    "min(#, #)",
    "max(#, #)",
    "clamp(#, -0.6l + 0.1l * sin(#), 0.7l)",
    "lerp(#, #, sin(#))",
    "smoothstep(-2.0l, 2.0l, #)",
    "frac(#)",
    "fmod(#, 1.5l + 0.25l * sin(#))",
    "fma(#, #, #)",
    "dot(@, @)",
    "length(@ + 9.0l)",
    "(@)[$]",
    "mul(m, @).y",
    "(? ` # : #)",
    "determinant(double3x3(@, m[0], m[1]))",
];
const VECTORS: [&str; 11] = [
    "(@ + @)",
    "(@ * #)",
    "cross(@, @)",
    "sin(@)",
    "normalize(sin(@) + 2.0l)",
    "(@).zxz",
    "double3(#, (@).yx)",
    "mul(double2(#, #), m)",
    "select(@ > 0.1l, @, @)",
    "reflect(@, sin(@))",
    "(@ / (2.0l + cos(@)))",
];
const SCALAR_PLACES: [&str; 9] = ["x", "y", "u.y", "u[$]", "list[$]", "s.a", "s.cells[$]", "s.v.z", "m[1][$]"];
const VECTOR_PLACES: [&str; 4] = ["u", "s.v", "m[0]", "u.zxy"];

struct Generator {
    state: u64,
    /// How many helpers may be called, and how many loops enclose this point.
    helpers: usize,
    loops: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { state: seed, helpers: 0, loops: 0 };
    let mut text = PRELUDE.to_owned();
    for index in 0..2 {
        let body = generator.body("    io.a = sin(io.a * x);\n    io.v += 0.5l * u;\n    extra = y * io.cells[1];\n");
        text += &format!("[Differentiable] double g{index}(double4 p, inout State io, out double extra)\n{body}");
        generator.helpers += 1;
    }
    let point: Vec<_> = (0..4).map(|_| generator.number()).collect();
    format!(
        "{text}[Differentiable] double f(double4 p)\n{}static const double4 POINT = {{ {} }};\n",
        generator.body(""),
        point.join(", ")
    )
}

impl Generator {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound
    }

    fn number(&mut self) -> String {
        format!("({:.4}l)", self.below(20_000) as f64 / 9973.0 - 1.0)
    }

    fn pick(&mut self, patterns: &[&str], depth: usize) -> String {
        let pattern = patterns[self.below(patterns.len())];
        self.fill(pattern, depth)
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let is_leaf = |generator: &mut Self| depth == 0 || generator.below(4) == 0;
        let hole = |c| match c {
            '#' if is_leaf(self) => {
                if self.below(8) == 0 {
                    self.number()
                } else {
                    self.pick(&SCALAR_PLACES, 0)
                }
            }
            '#' => self.pick(&SCALARS, depth - 1),
            '@' if is_leaf(self) => self.pick(&VECTOR_PLACES, 0),
            '@' => self.pick(&VECTORS, depth - 1),
            '$' if self.loops > 0 && self.below(2) == 0 => format!("i{} % 3", self.below(self.loops)),
            '$' => self.below(3).to_string(),
            '?' => self.pick(&["(# > 0.013l)", "(# < 0.21l && # > -0.4l)", "($ == 1 || # > 0.3l)"], 0),
            '`' => "?".into(),
            c => c.into(),
        };
        pattern.chars().map(hole).collect()
    }

    fn body(&mut self, start: &str) -> String {
        let statements = self.block(3, 5);
        let result = self.fill("x + y * u.x + s.a + s.v.y * list[$] + s.cells[$] + m[1].z + sin(#)", 2);
        format!("{{{LOCALS}{start}    {statements}\n    return {result};\n}}\n")
    }

    fn block(&mut self, depth: usize, count: usize) -> String {
        (0..1 + self.below(count)).map(|_| self.statement(depth) + "\n    ").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0..=2 => self.pick(&SCALAR_PLACES, 0) + &self.pick(&[" = sin(#);", " += 0.5l * sin(#);", " *= cos(#);"], 2),
            3 => self.pick(&VECTOR_PLACES, 0) + &self.pick(&[" = sin(@);", " -= 0.5l * cos(@);"], 2),
            4 if self.helpers > 0 => {
                let helper = self.below(self.helpers);
                self.fill(&format!("x = sin(g{helper}(double4(sin(@), y), s, list[$]));"), 1)
            }
            5 if self.loops > 0 => self.pick(&["if ? break;", "if ? continue;"], 1),
            6 if self.below(2) == 0 => self.fill("if ? return #;", 2),
            6 => "y *= 0.5l + 0.25l * double(++calls % 3);".into(),
            4 | 5 | 7 => {
                self.fill("{ State copy = s; copy.cells[$] = sin(#); s.a = copy.cells[$]; u.xz = copy.v.zy; }", 1)
            }
            8 | 9 => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.fill("?", 1),
                self.block(depth - 1, 3),
                self.block(depth - 1, 2)
            ),
            10 => {
                let (selector, [first, second, third]) = (self.fill("$", 0), [0; 3].map(|_| self.block(depth - 1, 2)));
                format!("switch ({selector} + s.tag) {{ case 1: {first} default: {second} break; case 2: {third} }}")
            }
            _ => self.repeat(depth),
        }
    }

    fn repeat(&mut self, depth: usize) -> String {
        let (i, condition) = (format!("i{}", self.loops), self.fill("?", 1));
        self.loops += 1;
        let body = self.block(depth - 1, 3);
        self.loops -= 1;
        match self.below(5) {
            0 => format!("for (int {i} = 0; {i} < 3; {i}++) {{ {body} }}"),
            1 => format!("[MaxIters(3)] for (int {i} = 4 + s.tag; {i} > 0; {i} -= 2) {{ {body} }}"),
            2 => format!("{{ int {i} = 0; [MaxIters(3)] while ({i}++ < 3 && {condition}) {{ {body} }} }}"),
            3 => format!("{{ int {i} = 0; [MaxIters(2)] do {{ {body} }} while (++{i} < 2); }}"),
            _ => format!("[ForceUnroll] for (int {i} = 0; {i} < 2; {i}++) {{ {body} }}"),
        }
    }
}
