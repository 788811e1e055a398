//! Chooses among the variants that the source offers for different targets and stages.

use slangpad_capability::{Platform, Stage};
use slangpad_check::tree::{Stmt, StmtKind, TargetCase};
use slangpad_check::{Decl, DeclId};
use slangpad_ir::primitive::Dialect;
use slangpad_layout::{Memory, Rules};
use slangpad_syntax::ast::{Modifier, ModifierKind};

use crate::Lowerer;
use crate::decorations::word;

fn has_target_text(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| {
        let mut found = matches!(statement.kind, StmtKind::IntrinsicAsm { .. });
        statement.for_each_part(|_| {}, |block| found |= has_target_text(block));
        found
    })
}

impl<'a> Lowerer<'_, 'a> {
    /// The layout of all memory, on the targets where resources are plain data.
    pub fn handle_rules(&self) -> Option<Rules> {
        match self.options.dialect {
            Dialect::Cuda | Dialect::Interpreter => Some(Rules::Cuda),
            Dialect::Cpp => Some(Rules::Cpu),
            _ => None,
        }
    }

    /// The layout of a value that is treated as bytes.
    pub fn byte_layout(&self) -> Memory {
        Memory::new(if self.handle_rules() == Some(Rules::Cuda) { Rules::Payload } else { Rules::Natural })
    }

    /// What the compile provides to a function that serves the entry point `context`, as far as `labels` care.
    fn platform(&mut self, mut labels: impl Iterator<Item = &'a str>, context: usize) -> Platform {
        let asks_for_stage = labels.any(|label| Stage::from_name(label).is_some());
        let entry_point = if asks_for_stage { self.entry_point(context) } else { None };
        let stage = entry_point.map(|entry_point| entry_point.stage);
        self.options.platform.with_stage(stage)
    }

    /// The position of the best case of a `__target_switch`. The interpreter cannot run target text, so it prefers a
    /// case that has none.
    pub fn target_case(&mut self, cases: &[TargetCase<'a>], context: usize) -> Option<usize> {
        let labels = cases.iter().enumerate();
        let labels =
            labels.flat_map(|(index, case)| case.capabilities.iter().map(move |label| (label.name.as_str(), index)));
        let platform = self.platform(labels.clone().map(|(label, _)| label), context);
        let best_of = |is_eligible: &dyn Fn(usize) -> bool| {
            let default = cases.iter().position(|case| case.is_default).filter(|&index| is_eligible(index));
            platform.choose(labels.clone().filter(|&(_, index)| is_eligible(index))).or(default)
        };
        let is_interpreted = self.options.dialect == Dialect::Interpreter;
        best_of(&|index| !is_interpreted || !has_target_text(cases[index].body)).or_else(|| best_of(&|_| true))
    }

    /// Whether nothing says what a function does on this target.
    pub fn is_undefined(&mut self, id: DeclId) -> bool {
        let decl = *self.checker.decl(id);
        self.checker.body(id).is_none() && !decl.has_attribute("__primitive") && self.target_intrinsic(&decl).is_none()
    }

    /// The text of the best `__target_intrinsic(target, "text")` on a declaration. Without text, it is the name.
    pub fn target_intrinsic(&self, decl: &Decl<'a>) -> Option<&'a str> {
        decl.modifier(ModifierKind::Keyword, "__target_intrinsic")?;
        let variants = decl.modifiers.iter().filter(|modifier| modifier.name.as_str() == "__target_intrinsic");
        let target = |variant: &Modifier<'a>| variant.args.first().and_then(word);
        let best =
            self.options.platform.choose(variants.clone().filter_map(|variant| Some((target(variant)?, variant))));
        let best = best.or_else(|| variants.clone().find(|variant| variant.args.is_empty()))?;
        Some(best.args.get(1..).and_then(<[_]>::last).and_then(word).unwrap_or(decl.name.as_str()))
    }
}
