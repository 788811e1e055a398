//! Finding what a name means.

mod built_in;
mod lookup;
mod overload_index;
mod spelling;
mod visibility;

pub(crate) use built_in::BuiltInGeneric;
pub(crate) use visibility::Visibility;

use crate::decl::{DeclId, DeclRef, ModuleId};
use rustc_hash::FxHashMap;
use slangpad_syntax::name::Name;

/// A declaration that a name may mean, with the generic arguments of those around it but not its own.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub decl: DeclRef<'a>,
    /// How far away it was found. The nearer of two equally good overloads wins.
    pub distance: u32,
}

pub(crate) type Candidates<'a> = smallvec::SmallVec<[Candidate<'a>; 8]>;

/// What names mean at the top level of a module, which never changes once its imports are loaded.
#[derive(Default)]
pub(crate) struct GlobalCache<'a> {
    by_module: FxHashMap<(ModuleId, Name<'a>), &'a [Candidate<'a>]>,
    overloads: FxHashMap<(DeclId, Name<'a>), Option<std::rc::Rc<overload_index::OverloadIndex<'a>>>>,
    built_in_types: FxHashMap<Name<'a>, Option<crate::Ty<'a>>>,
    library: FxHashMap<&'a str, Option<DeclId>>,
    /// The namespaces that each `using` brings in.
    usings: FxHashMap<DeclId, &'a [DeclId]>,
}
