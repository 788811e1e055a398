//! Types as values: interning, substitution, compile-time integers, what a type conforms to and by which witnesses,
//! and the inference of generic arguments.

mod assumptions;
mod differential;
mod facets;
mod infer;
mod integers;
mod intern;
mod shapes;
mod substitute;
mod thunk;
mod witness;

pub(crate) use facets::Facet;
pub(crate) use infer::{Inference, Unsolved};
pub(crate) use intern::Interner;

use crate::Ty;
use crate::decl::{DeclId, DeclRef, Lazy};
use rustc_hash::FxHashMap;

/// A type's facets, and how deep the computation of them was.
type FacetEntry<'a> = (Lazy<&'a [Facet<'a>]>, u32);

/// What is known of how types relate. It depends on the program's extensions, and is dropped when they change.
#[derive(Default)]
pub(crate) struct Relations<'a> {
    /// By type and, for a generic type, the declaration whose constraints hold.
    facets: FxHashMap<(Ty<'a>, Option<DeclId>), FacetEntry<'a>>,
    canonical: FxHashMap<(Ty<'a>, DeclId), Ty<'a>>,
    /// By the declaration that states the conformance, the interface in its terms, and the requirement.
    matches: FxHashMap<(DeclId, Ty<'a>, DeclId), Option<DeclRef<'a>>>,
    implementations: FxHashMap<DeclRef<'a>, DeclRef<'a>>,
    /// Whether the first function is a special case of the second.
    pub specificity: FxHashMap<(DeclId, DeclId), bool>,
    /// The shallowest unfinished computation that the current one has looked at. What saw one is not kept.
    pub provisional: u32,
}
