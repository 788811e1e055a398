//! Writes a differentiable `double f(double4 p)`, its helpers and a `POINT`, from a seed. Every value stays small and
//! within the domain of what is applied to it.

use fastrand::Rng;

use super::Grammar;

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

/// `$s` is a scalar, `$v` a vector, `$i` an index below 3 and `$c` a condition.
const SCALARS: [&str; 38] = [
    "($s + $s)",
    "($s - $s)",
    "($s * $s)",
    "($s / (2.5l + sin($s)))",
    "(-($s))",
    "sin($s)",
    "cos($s)",
    "tanh($s)",
    "atan($s)",
    "exp(sin($s))",
    "exp2(cos($s))",
    "log(2.0l + cos($s))",
    "log2(2.0l + sin($s))",
    "sqrt(1.5l + sin($s))",
    "rsqrt(1.5l + cos($s))",
    "pow(1.5l + sin($s), cos($s))",
    "atan2($s, 2.0l + cos($s))",
    "asin(0.5l * sin($s))",
    "acos(0.5l * cos($s))",
    "tan(0.5l * sin($s))",
    "sinh(sin($s))",
    "cosh(cos($s))",
    "asinh($s)",
    "abs($s)",
    "min($s, $s)",
    "max($s, $s)",
    "clamp($s, -0.6l + 0.1l * sin($s), 0.7l)",
    "lerp($s, $s, sin($s))",
    "smoothstep(-2.0l, 2.0l, $s)",
    "frac($s)",
    "fmod($s, 1.5l + 0.25l * sin($s))",
    "fma($s, $s, $s)",
    "dot($v, $v)",
    "length($v + 9.0l)",
    "($v)[$i]",
    "mul(m, $v).y",
    "($c ? $s : $s)",
    "determinant(double3x3($v, m[0], m[1]))",
];
const VECTORS: [&str; 11] = [
    "($v + $v)",
    "($v * $s)",
    "cross($v, $v)",
    "sin($v)",
    "normalize(sin($v) + 2.0l)",
    "($v).zxz",
    "double3($s, ($v).yx)",
    "mul(double2($s, $s), m)",
    "select($v > 0.1l, $v, $v)",
    "reflect($v, sin($v))",
    "($v / (2.0l + cos($v)))",
];
const SCALAR_PLACES: [&str; 9] = ["x", "y", "u.y", "u[$i]", "list[$i]", "s.a", "s.cells[$i]", "s.v.z", "m[1][$i]"];
const VECTOR_PLACES: [&str; 4] = ["u", "s.v", "m[0]", "u.zxy"];

struct Generator {
    random: Rng,
    /// How many helpers may be called, and how many loops enclose this point.
    helpers: usize,
    loops: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), helpers: 0, loops: 0 };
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

impl Grammar for Generator {
    type Goal = ();

    fn random(&mut self) -> &mut Rng {
        &mut self.random
    }

    fn hole(&mut self, letter: char, (): (), depth: usize) -> String {
        let is_leaf = depth == 0 || self.one_in(4);
        match letter {
            's' if is_leaf && self.one_in(8) => self.number(),
            's' if is_leaf => self.pick(&SCALAR_PLACES, (), 0),
            's' => self.pick(&SCALARS, (), depth - 1),
            'v' if is_leaf => self.pick(&VECTOR_PLACES, (), 0),
            'v' => self.pick(&VECTORS, (), depth - 1),
            'i' if self.loops > 0 && self.one_in(2) => format!("i{} % 3", self.below(self.loops)),
            'i' => self.below(3).to_string(),
            'c' => self.pick(&["($s > 0.013l)", "($s < 0.21l && $s > -0.4l)", "($i == 1 || $s > 0.3l)"], (), 0),
            _ => unreachable!("there is no hole ${letter}"),
        }
    }
}

impl Generator {
    fn number(&mut self) -> String {
        format!("({:.4}l)", self.below(20_000) as f64 / 9973.0 - 1.0)
    }

    fn body(&mut self, start: &str) -> String {
        let statements = self.block(3, 5);
        let result = self.fill("x + y * u.x + s.a + s.v.y * list[$i] + s.cells[$i] + m[1].z + sin($s)", (), 2);
        format!("{{{LOCALS}{start}    {statements}\n    return {result};\n}}\n")
    }

    fn block(&mut self, depth: usize, count: usize) -> String {
        (0..1 + self.below(count)).map(|_| self.statement(depth) + "\n    ").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0..=2 => {
                let changes = [" = sin($s);", " += 0.5l * sin($s);", " *= cos($s);"];
                self.pick(&SCALAR_PLACES, (), 0) + &self.pick(&changes, (), 2)
            }
            3 => self.pick(&VECTOR_PLACES, (), 0) + &self.pick(&[" = sin($v);", " -= 0.5l * cos($v);"], (), 2),
            4 if self.helpers > 0 => {
                let helper = self.below(self.helpers);
                self.fill(&format!("x = sin(g{helper}(double4(sin($v), y), s, list[$i]));"), (), 1)
            }
            5 if self.loops > 0 => self.pick(&["if $c break;", "if $c continue;"], (), 1),
            6 if self.one_in(2) => self.fill("if $c return $s;", (), 2),
            6 => "y *= 0.5l + 0.25l * double(++calls % 3);".into(),
            4 | 5 | 7 => self.fill(
                "{ State copy = s; copy.cells[$i] = sin($s); s.a = copy.cells[$i]; u.xz = copy.v.zy; }",
                (),
                1,
            ),
            8 | 9 => {
                let condition = self.fill("$c", (), 1);
                format!("if {condition} {{ {} }} else {{ {} }}", self.block(depth - 1, 3), self.block(depth - 1, 2))
            }
            10 => {
                let selector = self.fill("$i", (), 0);
                let [first, second, third] = [0; 3].map(|_| self.block(depth - 1, 2));
                format!("switch ({selector} + s.tag) {{ case 1: {first} default: {second} break; case 2: {third} }}")
            }
            _ => {
                let (counter, condition) = (format!("i{}", self.loops), self.fill("$c", (), 1));
                self.loops += 1;
                let body = self.block(depth - 1, 3);
                self.loops -= 1;
                self.any_loop(&counter, &condition, &body)
            }
        }
    }
}
