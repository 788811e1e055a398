//! What one round of lowering tells the next about the whole program. Facts only ever grow.

use slangpad_check::Ty;

use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub(crate) struct Facts<'a> {
    pub interfaces: FxHashMap<Ty<'a>, Reach<'a>>,
    /// Some derivative is asked for, so types and functions must say what theirs are.
    pub differentiates: bool,
    /// Some function depends on its entry point's stage or size, so entry points cannot share functions.
    pub depends_on_entry_point: bool,
    /// Something was added in this round.
    pub is_newer: bool,
}

/// How an interface is used as the type of values.
#[derive(Clone, Default)]
pub(crate) struct Reach<'a> {
    /// The concrete types that can stand behind it, in the order of discovery.
    pub types: Vec<Ty<'a>>,
    /// The host or a pointer sees its bytes.
    pub in_memory: bool,
}

impl<'a> Facts<'a> {
    pub fn add_type(&mut self, interface: Ty<'a>, concrete: Ty<'a>) {
        let types = &mut self.interfaces.entry(interface).or_default().types;
        if !types.contains(&concrete) {
            types.push(concrete);
            self.is_newer = true;
        }
    }

    pub fn set_in_memory(&mut self, interface: Ty<'a>) {
        self.is_newer |= !std::mem::replace(&mut self.interfaces.entry(interface).or_default().in_memory, true);
    }

    pub fn set_differentiates(&mut self) {
        self.is_newer |= !std::mem::replace(&mut self.differentiates, true);
    }

    pub fn set_depends_on_entry_point(&mut self) {
        self.is_newer |= !std::mem::replace(&mut self.depends_on_entry_point, true);
    }
}
