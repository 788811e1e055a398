//! Checks that read finished declarations and bodies.

use crate::{Checker, ModuleId, Program};

impl<'a> Checker<'a> {
    pub(crate) fn validate_module(&mut self, _module: ModuleId) {}

    pub(crate) fn validate_program(&mut self, _program: &Program<'a>) {}
}
