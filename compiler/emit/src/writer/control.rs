//! Prints branches, loops and switches in the form that a person would have written.
//!
//! The test and the step of a loop, and the arms of a choice, are printed aside first: if they need no statements of
//! their own they fit in a `for` header or a `?:`.

use slangpad_ir::{Arm, BlockId, Case, Literal, Loop, Op, Scalar, TypeId, Value};
use slangpad_source::Span;

use super::folding::Placement;
use super::{Dialect, Expr, Local, Text, Writer, list};

impl Writer<'_> {
    pub(super) fn choose(&mut self, dialect: &mut dyn Dialect, value: Value, condition: Value, arms: [Arm; 2]) {
        let (function, span) = (self.function(), self.span);
        self.prepare_operands(dialect, value);
        let condition = self.operand(dialect, condition);
        let wanted = self.decisions[value].placement != Placement::Statement;
        let mark = self.names.enter();
        let [(accept_text, accept), (reject_text, reject)] =
            arms.map(|arm| self.aside(dialect, arm.block, wanted.then_some(arm.value)));
        self.span = span;
        if let (Some(accept), Some(reject), true) = (&accept, &reject, accept_text.is_empty() && reject_text.is_empty())
        {
            let known = arms.map(|arm| function.literal(arm.value).filter(|literal| literal.scalar == Scalar::Bool));
            let expr = match known.map(|literal| literal.map(Literal::as_bool)) {
                [_, Some(false)] => Some(Expr::and(&condition, accept)),
                [Some(true), _] => Some(Expr::or(&condition, reject)),
                _ if self.has_conditional(function.ty(value)) => Some(Expr::conditional(&condition, accept, reject)),
                _ => None,
            };
            if let Some(expr) = expr {
                self.names.leave(mark);
                return self.place(dialect, value, expr);
            }
        }
        self.decisions[value].placement = Placement::Declared;
        let result = wanted.then(|| self.define(dialect, value, None));
        self.open(&format!("if ({condition})"));
        for (index, (text, arm)) in [(accept_text, accept), (reject_text, reject)].into_iter().enumerate() {
            if index == 1 && (wanted || !text.is_empty()) {
                self.text.reopen("else", span);
            }
            self.text.append(text);
            if let (Some(result), Some(arm)) = (&result, arm) {
                self.line(format!("{result} = {arm};"));
            }
        }
        self.close();
    }

    /// HLSL's `?:` takes no structs and no arrays.
    fn has_conditional(&self, ty: TypeId) -> bool {
        self.syntax.c_statements && (self.syntax.arrow || self.module.types.scalar_of(ty).is_some())
    }

    pub(super) fn branch(&mut self, dialect: &mut dyn Dialect, mut value: Value) {
        let (function, span) = (self.function(), self.span);
        let mut mark = None;
        while let Op::If { condition, mut accept, mut reject } = function[value].op {
            let mut condition = self.operand(dialect, condition);
            if function[accept].is_empty() {
                (condition, accept, reject) = (condition.negated(), reject, accept);
            }
            if mark.is_none() {
                mark = Some(self.names.enter());
                self.hint(dialect, value);
                self.open(&format!("if ({condition})"));
            } else {
                self.text.reopen(&format!("else if ({condition})"), function[value].span);
            }
            self.block(dialect, accept);
            let Some((&last, before)) = function[reject].split_last() else { break };
            let outer = std::mem::take(&mut self.text);
            self.statements(dialect, before);
            let lead = std::mem::replace(&mut self.text, outer);
            if lead.is_empty() && matches!(function[last].op, Op::If { .. }) && dialect.hint(self, last).is_none() {
                value = last;
                continue;
            }
            self.text.reopen("else", span);
            self.text.append(lead);
            self.statements(dialect, &[last]);
            break;
        }
        mark.into_iter().for_each(|mark| self.names.leave(mark));
        self.text.close("", span);
    }

    /// `previous` is the instruction just before the loop, which may be the variable of a `for`.
    pub(super) fn repeat(&mut self, dialect: &mut dyn Dialect, value: Value, shape: Loop, previous: Option<Value>) {
        let (function, span, mut mark) = (self.function(), self.span, self.names.enter());
        let (test, condition) = self.aside(dialect, shape.test, shape.condition);
        let (step, _) = self.aside(dialect, shape.step, None);
        self.span = span;
        let header_step = self.as_expression(&step, shape.step);
        let test_first = shape.test_first || (test.is_empty() && condition.is_none());
        if !test_first && self.syntax.c_statements && test.is_empty() && step.is_empty() {
            self.hint(dialect, value);
            self.open("do");
            self.block(dialect, shape.body);
            self.names.leave(mark);
            return self.text.close(&format!(" while ({});", condition.unwrap_or_default()), span);
        }

        // What does not fit in the header goes before the body or after it.
        let (mut before, mut after) = (Text::default(), Text::default());
        let (mut start, mut header_test, mut header_step) = (String::new(), None, header_step.filter(|_| test_first));
        if header_step.is_none() {
            after = step;
        }
        if test_first && test.is_empty() {
            header_test = condition;
        } else {
            let text = if test_first { &mut before } else { &mut after };
            text.append(test);
            if let Some(condition) = condition {
                break_unless(text, &condition, span);
            }
        }
        if !after.is_empty() && self.is_continued(value, shape.body) {
            // `continue` would skip the end of the body, so that part moves to the start of the next round.
            let name = self.names.local("started");
            let flag = dialect.local(self, &Local { name: &name, ty: TypeId::BOOL, mutable: true, precise: false });
            (start, header_step) = (format!("{flag} = false"), Some(format!("{name} = true")));
            let mut lead = Text::default();
            lead.open(&format!("if ({name})"), span);
            lead.append(std::mem::take(&mut after));
            lead.close("", span);
            if let Some(condition) = header_test.take() {
                break_unless(&mut before, &condition, span);
            }
            lead.append(before);
            before = lead;
        } else if header_step.as_ref().is_some_and(|step| !step.is_empty())
            && let Some(previous) = previous.filter(|&previous| self.decisions[previous].confined)
            && matches!(function[previous].op, Op::Variable { initial: Some(_) })
            && let Some(declaration) = self.text.lines.pop()
        {
            start = declaration.text.trim_end_matches(';').into();
            mark -= 1;
        }

        self.hint(dialect, value);
        self.open(&match (header_step.filter(|step| !step.is_empty()), header_test) {
            (Some(step), Some(condition)) => format!("for ({start}; {condition}; {step})"),
            (Some(step), None) => format!("for ({start};; {step})"),
            (None, Some(condition)) => format!("while ({condition})"),
            (None, None) => "for (;;)".into(),
        });
        self.text.append(before);
        self.statements(dialect, &function[shape.body]);
        if !function.ends_in_exit(shape.body) {
            self.text.append(after);
        }
        self.names.leave(mark);
        self.text.close("", span);
    }

    pub(super) fn switch(&mut self, dialect: &mut dyn Dialect, value: Value, selector: Value, cases: &[Case]) {
        let (function, span) = (self.function(), self.span);
        let scalar = self.module.types.scalar_of(function.ty(selector)).unwrap_or(Scalar::I32);
        let selector = self.operand(dialect, selector);
        self.hint(dialect, value);
        self.open(&format!("switch ({selector})"));
        for (index, case) in cases.iter().enumerate() {
            self.span = function[case.body].first().map_or(span, |&first| function[first].span);
            let labels = case.values.iter().map(|&label| dialect.literal(self, Literal::from_i64(scalar, label)).text);
            let mut labels: Vec<_> = labels.collect();
            if self.syntax.c_statements {
                labels.iter_mut().for_each(|label| *label = format!("case {label}:"));
                labels.extend(case.is_default.then(|| "default:".into()));
                let last = labels.pop().unwrap_or_default();
                labels.into_iter().for_each(|label| self.line(label));
                self.open(&last);
            } else {
                labels.extend(case.is_default.then(|| "default".into()));
                self.open(&format!("case {}:", list(labels)));
            }
            self.block(dialect, case.body);
            if index + 1 == cases.len() && self.syntax.c_statements && !function.ends_in_exit(case.body) {
                self.line("break;");
            }
            self.close();
        }
        if !self.syntax.c_statements && !cases.iter().any(|case| case.is_default) {
            self.line("default: {}");
        }
        self.text.close("", span);
    }

    pub(super) fn scope(&mut self, dialect: &mut dyn Dialect, value: Value, body: BlockId) {
        let span = self.function()[value].span;
        self.open(if self.syntax.c_statements { "do" } else { "for (;;)" });
        self.block(dialect, body);
        if !self.syntax.c_statements && !self.function().ends_in_exit(body) {
            self.line("break;");
        }
        self.text.close(if self.syntax.c_statements { " while (false);" } else { "" }, span);
    }

    fn block(&mut self, dialect: &mut dyn Dialect, block: BlockId) {
        let mark = self.names.enter();
        self.statements(dialect, &self.function()[block]);
        self.names.leave(mark);
    }

    /// Prints a block into a text of its own. Its names stay taken, since the text may join any scope.
    fn aside(&mut self, dialect: &mut dyn Dialect, block: BlockId, result: Option<Value>) -> (Text, Option<Expr>) {
        let outer = std::mem::take(&mut self.text);
        self.statements(dialect, &self.function()[block]);
        let result = result.map(|result| self.operand(dialect, result));
        (std::mem::replace(&mut self.text, outer), result)
    }

    /// The printed step of a loop as one expression, if each of its lines is an assignment or a call.
    fn as_expression(&self, text: &Text, step: BlockId) -> Option<String> {
        let function = self.function();
        let plain = |&&value: &&Value| {
            self.decisions[value].placement == Placement::Statement
                && matches!(function[value].op, Op::Store { .. } | Op::StoreLanes { .. } | Op::Call { .. })
        };
        let count = function[step].iter().filter(plain).count();
        (count == text.lines.len() && (count <= 1 || self.syntax.c_statements))
            .then(|| list(text.lines.iter().map(|line| line.text.trim_end_matches(';'))))
    }

    fn is_continued(&self, label: Value, body: BlockId) -> bool {
        let mut continued = false;
        self.function().walk(body, &mut |_, inst| continued |= inst.op == Op::Continue(label));
        continued
    }

    fn hint(&mut self, dialect: &mut dyn Dialect, statement: Value) {
        if let Some(hint) = dialect.hint(self, statement) {
            self.line(hint);
        }
    }
}

fn break_unless(text: &mut Text, condition: &Expr, span: Span) {
    text.open(&format!("if ({})", condition.negated()), span);
    text.line("break;", span);
    text.close("", span);
}
