//! A type's facets: every declaration that gives it members or that it conforms to, nearest first. Member lookup and
//! conformance both read this one list.

use super::Inference;
use crate::decl::{DeclId, DeclKind, DeclRef, Lazy, ModuleId};
use crate::{Checker, Ty, TypeKind};

#[derive(Clone, Copy)]
pub(crate) struct Facet<'a> {
    /// A struct, enum, interface or extension, with the arguments for its members.
    pub decl: DeclRef<'a>,
    /// The interface, or the type that the struct or extension is about.
    pub ty: Ty<'a>,
    /// The struct or extension that states a conformance, and the interface in terms of its parameters. A conformance
    /// that is only assumed has none.
    pub origin: Option<(DeclRef<'a>, Ty<'a>)>,
    /// The module that must be imported for it to be seen.
    pub module: Option<ModuleId>,
    /// From a `where optional` clause, so not to be relied on.
    pub optional: bool,
}

/// How a facet came about, which those that follow from it share.
#[derive(Clone, Copy, Default)]
struct Route<'a> {
    origin: Option<DeclRef<'a>>,
    module: Option<ModuleId>,
    optional: bool,
}

struct Search<'a> {
    ty: Ty<'a>,
    key: (Ty<'a>, Option<DeclId>),
    facets: Vec<Facet<'a>>,
    /// Extensions that may apply, each with the type to match it against.
    extensions: Vec<(DeclId, Ty<'a>, Route<'a>)>,
}

/// More than this can only come from bases that make new types without end.
const MAX_FACETS: usize = 1024;

impl<'a> Checker<'a> {
    pub(crate) fn facets(&mut self, ty: Ty<'a>) -> &'a [Facet<'a>] {
        let key = (ty, ty.is_generic().then(|| self.environment(self.context.scope)));
        match self.relations.facets.get(&key) {
            Some(&(Lazy::Known(facets), _)) => return facets,
            Some(&(Lazy::Busy(part), depth)) => {
                self.relations.provisional = self.relations.provisional.min(depth);
                return part.unwrap_or(&[]);
            }
            _ => {}
        }
        let depth = self.depth + 1;
        self.relations.facets.insert(key, (Lazy::Busy(None), depth));
        let outer = std::mem::replace(&mut self.relations.provisional, u32::MAX);
        let span = self.decl(self.context.scope).span;
        let facets = self.deeper(39997, span, |checker| checker.find_facets(ty, key)).unwrap_or(&[]);
        if self.relations.provisional >= depth {
            self.relations.facets.insert(key, (Lazy::Known(facets), depth));
            self.relations.provisional = outer;
        } else {
            self.relations.facets.remove(&key);
            self.relations.provisional = self.relations.provisional.min(outer);
        }
        facets
    }

    fn find_facets(&mut self, ty: Ty<'a>, key: (Ty<'a>, Option<DeclId>)) -> &'a [Facet<'a>] {
        let mut search = Search { ty, key, facets: Vec::new(), extensions: Vec::new() };
        self.add_facets(&mut search, ty, ty, Route::default());
        if ty.is_abstract() || ty.is_generic() {
            for (bound, optional) in self.assumed_bounds(ty) {
                if !bound.is_abstract() {
                    self.add_facets(&mut search, bound, bound, Route { optional, ..Route::default() });
                }
            }
        }
        if !ty.is_pack() && !ty.is_error() {
            self.queue_extensions(&mut search, "*", ty, Route::default());
        }
        // One extension can give the conformance that another asks for, so go round until nothing is added.
        loop {
            let before = search.facets.len();
            for (extension, target, route) in std::mem::take(&mut search.extensions) {
                if !self.apply_extension(&mut search, extension, target, route) {
                    search.extensions.push((extension, target, route));
                }
            }
            if search.facets.len() == before {
                return self.arena.slice(&search.facets);
            }
        }
    }

    /// Adds `bound`, which is `stated` in the terms of the route's origin, and all that follows from it.
    fn add_facets(&mut self, search: &mut Search<'a>, bound: Ty<'a>, stated: Ty<'a>, route: Route<'a>) {
        let known = |facet: &Facet<'a>| {
            facet.ty == bound
                && (route.optional || !facet.optional)
                && self.decl(facet.decl.id).kind != DeclKind::Extension
        };
        if search.facets.len() > MAX_FACETS || search.facets.iter().any(known) {
            return;
        }
        let facet = |decl, origin| Facet { decl, ty: bound, origin, module: route.module, optional: route.optional };
        match (bound.kind(), stated.kind()) {
            (TypeKind::Conjunction(parts), TypeKind::Conjunction(stated)) => {
                parts.iter().zip(stated).for_each(|(&part, &stated)| self.add_facets(search, part, stated, route));
            }
            (TypeKind::Opened { interface, .. }, _) => self.add_facets(search, interface, interface, route),
            (TypeKind::Interface(interface), TypeKind::Interface(generic)) => {
                let args = self.extended(interface.args, &[search.ty]);
                search.facets.push(facet(DeclRef { args, ..interface }, route.origin.map(|origin| (origin, stated))));
                for &base in self.bases(interface.id) {
                    let this = route.origin.map_or(search.ty, |origin| self.self_type(origin.id));
                    let generic_args = if base.is_generic() { self.extended(generic.args, &[this]) } else { &[] };
                    let (base, stated) = (self.substitute(base, args), self.substitute(base, generic_args));
                    self.add_facets(search, base, stated, route);
                }
            }
            (TypeKind::Named(named), _) => {
                search.facets.push(facet(named, None));
                let states = !self.is_link_time_type(named.id);
                self.add_bases(search, named, Route { origin: states.then_some(named), ..route });
            }
            _ => {}
        }
        if let Some(head) = self.head(bound) {
            self.queue_extensions(search, head, bound, route);
        }
    }

    fn add_bases(&mut self, search: &mut Search<'a>, of: DeclRef<'a>, route: Route<'a>) {
        for &stated in self.bases(of.id) {
            let base = self.substitute(stated, of.args);
            if base.is_interface() || base.as_named().is_some() {
                self.add_facets(search, base, if stated.is_abstract() { base } else { stated }, route);
            }
        }
    }

    /// The name by which the extensions of a type are indexed.
    pub(crate) fn head(&self, ty: Ty<'a>) -> Option<&'a str> {
        Some(match ty.kind() {
            TypeKind::Scalar(scalar) => scalar.name(),
            TypeKind::Void => "void",
            TypeKind::String => "String",
            TypeKind::Vector(..) => "vector",
            TypeKind::Matrix { .. } => "matrix",
            TypeKind::Array(..) => "Array",
            TypeKind::Pointer { .. } => "Ptr",
            TypeKind::Optional(_) => "Optional",
            TypeKind::Tuple(_) => "Tuple",
            TypeKind::Named(decl) | TypeKind::Interface(decl) => self.decl(decl.id).name.as_str(),
            _ => return None,
        })
    }

    fn queue_extensions(&mut self, search: &mut Search<'a>, head: &'a str, target: Ty<'a>, route: Route<'a>) {
        search.extensions.extend(self.extensions_of(head).into_iter().map(|extension| (extension, target, route)));
    }

    fn apply_extension(
        &mut self,
        search: &mut Search<'a>,
        extension: DeclId,
        target: Ty<'a>,
        route: Route<'a>,
    ) -> bool {
        let pattern = self.variable_type(extension);
        let decl = *self.decl(extension);
        let mut args: &'a [Ty<'a>] = &[];
        if !decl.own_params().is_empty() {
            let part = self.arena.slice(&search.facets);
            self.relations.facets.entry(search.key).and_modify(|entry| entry.0 = Lazy::Busy(Some(part)));
            let mut inference = Inference::new(&decl, &[]);
            self.unify(&mut inference, pattern, target, true);
            let Ok(solved) = self.solve(inference, extension) else { return false };
            args = solved;
        }
        let matched = self.substitute(pattern, args);
        if matched != target && !self.differ_only_in_layout(matched, target) {
            return false;
        }
        let args = if decl.has_this_param { self.extended(args, &[search.ty]) } else { args };
        let reference = DeclRef { id: extension, args };
        let module = if self.is_library(extension) { route.module } else { Some(decl.module) };
        let ty = if decl.has_this_param { search.ty } else { target };
        search.facets.push(Facet { decl: reference, ty, origin: None, module, optional: route.optional });
        self.add_bases(search, reference, Route { origin: Some(reference), module, optional: route.optional });
        true
    }

    pub(crate) fn differ_only_in_layout(&self, a: Ty<'a>, b: Ty<'a>) -> bool {
        let shape = |ty: Ty<'a>| match ty.kind() {
            TypeKind::Matrix { element, rows, columns, .. } => Some((element, rows, columns)),
            _ => None,
        };
        shape(a).is_some() && shape(a) == shape(b)
    }

    pub(crate) fn conformance(&mut self, ty: Ty<'a>, interface: Ty<'a>) -> Option<&'a Facet<'a>> {
        let facets = self.facets(ty);
        let exact =
            facets.iter().find(|facet| facet.ty == interface && self.decl(facet.decl.id).kind != DeclKind::Extension);
        exact.or_else(|| facets.iter().find(|facet| interface.is_generic() && self.same_type(facet.ty, interface)))
    }

    /// Whether `ty` conforms to an interface, or derives from a struct.
    pub fn conforms(&mut self, ty: Ty<'a>, bound: Ty<'a>) -> bool {
        match (ty.kind(), bound.kind()) {
            _ if ty == bound || ty.is_error() || bound.is_error() => true,
            (_, TypeKind::Conjunction(parts)) => parts.iter().all(|&part| self.conforms(ty, part)),
            (TypeKind::Pack(elements), _) => elements.iter().all(|&element| self.conforms(element, bound)),
            _ if ty.is_pack() => {
                let element = self.each(ty);
                self.conforms(element, bound)
            }

            _ => self.conformance(ty, bound).is_some_and(|facet| facet.module.is_none_or(|module| self.sees(module))),
        }
    }

    /// Whether `ty` conforms to the library's interface of this name.
    pub(crate) fn conforms_to_library(&mut self, ty: Ty<'a>, interface: &str) -> bool {
        let interface = self.library_type(interface, &[]);
        !interface.is_error() && self.conforms(ty, interface)
    }
}
