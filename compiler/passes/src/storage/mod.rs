//! Gives memory that the host sees the types that make the target lay it out as reflection says.
//!
//! A [`Policy`] names the [`Form`] in which each type is stored. Places in such memory take the stored types, paths into
//! them are rewritten, and loads and stores convert. Values keep the types that the program gave them.

mod access;
mod convert;
mod types;

use slangpad_ir::{Decorations, Global, Module, Parameter, TypeId, Types};
use slangpad_layout::Rules;
use slangpad_source::Diagnostic;

use self::convert::Converters;
use self::types::StoredTypes;

/// The attribute of the structs that this pass makes. No source can spell it.
pub const STORED: &str = "$stored";

/// How a type is kept in memory. A struct or an array changes whenever something inside it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Same,
    /// As another scalar or vector type, reached by `Convert`: a `bool` as a `uint`.
    Converted(TypeId),
    /// A matrix as an array of its rows or its columns. The policy is asked about that array in turn.
    Vectors {
        by_column: bool,
    },
    /// An array with each element in a struct of one field, which has these decorations. The policy must leave arrays
    /// of such structs as they are.
    Wrapped(Decorations),
    /// A struct that gets a copy for these rules even if no field changes.
    Copied,
}

pub trait Policy {
    /// The rules of what a buffer, a block or a pointer refers to. `None` leaves its contents alone.
    fn contents(&self, types: &Types, handle: TypeId) -> Option<Rules>;

    /// The rules of a global that is itself in the host's memory.
    fn global(&self, _global: &Global) -> Option<Rules> {
        None
    }

    /// The rules of an `in` parameter of an entry point, if the host passes its bytes.
    fn parameter(&self, _parameter: &Parameter) -> Option<Rules> {
        None
    }

    fn form(&self, types: &mut Types, ty: TypeId, rules: Rules) -> Form;
}

pub fn lower(module: &mut Module, policy: &dyn Policy) -> Result<(), Diagnostic> {
    let mut stored = StoredTypes::new(policy);
    stored.map_declarations(module);
    let mut converters = Converters::new(stored, module.functions.len());
    access::rewrite_module(module, &mut converters)?;
    for function in converters.functions {
        module.functions.push(function);
    }
    Ok(())
}
