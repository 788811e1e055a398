//! Statements and function bodies. Every loop is short, and every variable reaches the trace before its scope ends.

use super::types::{BOOL, Class, INT, Type, UINT};
use super::{Access, Generator, Grammar, Variable};

impl Generator {
    /// A body in which `scope` is declared, with at most `calls` calls and `depth` levels of statements in statements.
    pub(super) fn body(&mut self, scope: &[Variable], result: Option<Type>, calls: usize, depth: usize) -> String {
        let outer = self.variables.len();
        self.variables.extend_from_slice(scope);
        (self.result, self.calls_left) = (result, calls);
        let locals: String = (0..depth).map(|_| self.declaration()).collect();
        let statements: String = (0..depth + depth / 3).map(|_| self.statement(depth - 1)).collect();
        let (notes, exit) = (self.note_variables(outer + scope.len()), self.exit());
        self.variables.truncate(outer);
        self.calls_left = 0;
        format!("{{\n{locals}{statements}{notes}\n{exit}\n}}\n")
    }

    fn exit(&mut self) -> String {
        format!("return {};", self.result.clone().map_or(String::new(), |ty| self.value(&ty, 2)))
    }

    fn declaration(&mut self) -> String {
        let ty = self.any_type();
        let value = self.value(&ty, 2);
        if self.one_in(6) {
            format!("let {} : {ty} = {value};\n", self.declare(ty.clone(), Access::ReadOnly))
        } else {
            format!("{ty} {} = {value};\n", self.declare(ty.clone(), Access::Local))
        }
    }

    /// `jumps` are allowed in it, beside those that already are.
    fn block(&mut self, depth: usize, jumps: &[&str]) -> String {
        let (outer, outer_jumps) = (self.variables.len(), self.jumps.len());
        self.jumps.extend(jumps.iter().map(|&jump| jump.to_owned()));
        let mut text = if self.one_in(4) { self.declaration() } else { String::new() };
        for _ in 0..1 + self.below(2) {
            text += &self.statement(depth);
        }
        text += &self.note_variables(outer);
        self.variables.truncate(outer);
        self.jumps.truncate(outer_jumps);
        text
    }

    fn condition(&mut self) -> String {
        // Half of them part the threads, whatever the variables hold.
        if self.one_in(2) {
            format!("((trace >> {}) % 3u == 0u)", self.below(3))
        } else {
            format!("({})", self.expression(BOOL.by(1), 2))
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let text = match self.below(if depth == 0 { 8 } else { 16 }) {
            0..=2 => self.assignment(),
            3 => self.copy().unwrap_or_else(|| self.assignment()),
            4 => self.call_statement().unwrap_or_else(|| self.assignment()),
            5 => self.fill("note($e);", UINT.by(1), 3),
            6 | 7 if !self.jumps.is_empty() && !self.one_in(5) => {
                let jumps = self.jumps.clone();
                format!("if {} {}", self.condition(), self.choose(&jumps))
            }
            6 => format!("if ({} && trace % 2u == 0u) {}", self.condition(), self.exit()),
            7 => format!("{{ defer note({}u); {} }}", self.below(99), self.block(0, &[])),
            8 => format!("if {} {{\n{}}}", self.condition(), self.block(depth - 1, &[])),
            9 | 10 => {
                let (condition, [then, otherwise]) = (self.condition(), [0; 2].map(|_| self.block(depth - 1, &[])));
                format!("if {condition} {{\n{then}}} else {{\n{otherwise}}}")
            }
            11 | 12 => self.switch(depth - 1),
            _ => self.repeat(depth - 1),
        };
        text + "\n"
    }

    fn assignment(&mut self) -> String {
        let number = self.any_scalar().by(self.choose(&[1, 1, 2, 3]));
        match number.scalar.class {
            Class::Wrapping => {
                self.pick(&["$w = $e;", "$w += $e;", "$w -= $s;", "$w |= $e;", "$w >>= $T(1);"], number, 3)
            }
            Class::Bounded | Class::Float if self.one_in(3) => {
                let place = self.writable(number, 0);
                let change = self.pick(&["+= $l", "*= $l", "-= $k", "++"], number, 0);
                format!("{place} {change}; {place} = {};", number.tame(&place))
            }
            _ => self.fill("$w = $t;", number, 3),
        }
    }

    /// Assigns a whole variable, or one of its parts of the same type as a variable.
    fn copy(&mut self) -> Option<String> {
        let index = self.variables.len() - 1 - self.below(4);
        let ty = self.variables[index].ty.clone();
        let (place, _) = self.find_place(&ty, 2, |_, access| access != Access::ReadOnly)?;
        Some(format!("{place} = {};", self.value(&ty, 2)))
    }

    /// Declares a variable for each parameter that the callee changes, so that the call can always be made.
    fn call_statement(&mut self) -> Option<String> {
        let index = self.functions.len().checked_sub(1 + self.below(2))?;
        self.calls_left = self.calls_left.checked_sub(1)?;
        let (parameters, outer) = (self.functions[index].parameters.clone(), self.variables.len());
        let mut locals = String::new();
        for (_, ty) in parameters.iter().filter(|(direction, _)| !direction.is_empty()) {
            let value = self.value(ty, 1);
            locals += &format!("{ty} {} = {value}; ", self.declare(ty.clone(), Access::Local));
        }
        let (arguments, notes) = (self.arguments(&parameters, 2), self.note_variables(outer));
        self.variables.truncate(outer);
        Some(format!("{{ {locals}g{index}({}); {notes}}}", arguments?))
    }

    fn switch(&mut self, depth: usize) -> String {
        let mut text = self.fill("switch (($e + trace) % 5u) {\n", UINT.by(1), 1);
        let mut labels = vec!["case 0:", "case 1: case 4:", "case 2:", "default:"];
        for _ in 0..2 + self.below(2) {
            let label = labels.remove(self.below(labels.len()));
            text += &format!("{label} {{ {} }} {}\n", self.block(depth, &["break;"]), self.choose(&["break;", ""]));
        }
        text + "}"
    }

    fn repeat(&mut self, depth: usize) -> String {
        let (condition, label) = (self.condition(), self.fresh_name("outer"));
        let counter = self.declare(Type::Number(INT.by(1)), Access::ReadOnly);
        let text = if self.one_in(4) {
            let body = self.block(depth, &["break;", "continue;", &format!("break {label};")]);
            format!("{label}: for (int {counter} = 0;; {counter}++) {{ if ({counter} == 3) break;\n{body}}}")
        } else {
            let body = self.block(depth, &["break;", "continue;"]);
            self.any_loop(&counter, &condition, &format!("\n{body}"))
        };
        self.variables.pop();
        text
    }
}
