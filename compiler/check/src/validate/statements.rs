//! Rules about statements: their attributes, the labels of a target switch, and the locals that they declare.

use super::modifiers::lists;
use super::visit_statements;
use crate::Checker;
use crate::decl::Attribute;
use crate::tree::{Body, StmtKind, TargetCase};
use slangpad_capability::{Requirement, Stage};

impl<'a> Checker<'a> {
    pub(super) fn validate_statements(&mut self, body: &'a Body<'a>) {
        visit_statements(body.statements, &mut |statement| match statement.kind {
            StmtKind::Let { local, init } => self.validate_local(&body.locals[local.0 as usize], init.is_some()),
            StmtKind::If { attributes, .. } => {
                self.refuse_attributes(attributes, "unroll ForceUnroll MaxIters loop", "a loop")
            }
            StmtKind::Loop(repeat) => self.refuse_attributes(repeat.attributes, "branch flatten", "an `if`"),
            StmtKind::TargetSwitch { cases, .. } => self.validate_target_labels(cases),
            _ => {}
        });
    }

    fn refuse_attributes(&mut self, attributes: &[Attribute<'a>], names: &str, target: &str) {
        for attribute in attributes.iter().filter(|attribute| lists(names, attribute.name.as_str())) {
            self.error(31002, attribute.span, format!("`[{}]` belongs on {target}", attribute.name));
        }
    }

    fn validate_target_labels(&mut self, cases: &[TargetCase<'a>]) {
        for label in cases.iter().flat_map(|case| case.capabilities) {
            let name = label.name.as_str();
            match Requirement::from_name(name) {
                None => self.error(29110, label.span, format!("`{name}` is not a target, a stage or a capability")),
                Some(named) if named.targets().count() > 1 && Stage::from_name(name).is_none() => {
                    self.error(36109, label.span, format!("`{name}` holds on several targets, but a case is for one"));
                }
                Some(_) => {}
            }
        }
    }
}
