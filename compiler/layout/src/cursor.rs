//! Walks down a parameter, adding up relative bindings to the absolute ones that shader code declares.

use crate::{Binding, Contents, Kind, Options, TypeLayout, Variable};

/// A part of a parameter, and where its share of each kind starts.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    options: &'a Options,
    starts: Vec<Slot>,
    pub layout: &'a TypeLayout,
}

/// An absolute register, descriptor or location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub kind: Kind,
    pub index: u32,
    pub space: u32,
}

impl Slot {
    /// The slot of a binding at global scope, with any shift applied.
    pub fn new(options: &Options, binding: Binding) -> Self {
        let space = binding.space.unwrap_or(0);
        let index = binding.index.saturating_add_signed(options.shift(binding.kind, space));
        Self { kind: binding.kind, index, space }
    }
}

impl<'a> Cursor<'a> {
    /// `variable` counts from `base`. With no base, its own bindings are absolute.
    pub fn new(options: &'a Options, base: &[Binding], variable: &'a Variable) -> Self {
        let absolute = if base.is_empty() { &variable.bindings } else { base };
        let starts = absolute.iter().map(|&binding| Slot::new(options, binding)).collect();
        let cursor = Self { options, starts, layout: &variable.layout };
        if base.is_empty() { cursor } else { cursor.enter(variable) }
    }

    pub fn field(&self, index: u32) -> Option<Self> {
        Some(self.enter(self.layout.fields().get(index as usize)?))
    }

    /// The first element of an array, or what a constant buffer or a parameter block holds.
    pub fn inner(&self) -> Option<Self> {
        match &self.layout.contents {
            Contents::Element(layout) => Some(Self { layout, ..self.clone() }),
            Contents::Group { element, .. } => Some(self.within_group().enter(element)),
            Contents::None | Contents::Fields(_) => None,
        }
    }

    /// Where this part's range of a kind starts.
    pub fn start(&self, kind: Kind) -> Slot {
        // Under a `vk::binding`, classes that shifts keep apart all count from its descriptor.
        let find = |kind| self.starts.iter().find(|start| start.kind == kind).copied();
        let start = find(kind).or_else(|| find(Kind::Descriptor).filter(|_| kind.is_register()));
        Slot { kind, ..start.unwrap_or(Slot { kind, index: 0, space: 0 }) }
    }

    /// What a resource or a buffer itself takes, not counting what it holds. A counter or a sampler comes second.
    pub fn slots(&self) -> Vec<Slot> {
        if let Contents::Group { container, .. } = &self.layout.contents {
            let group = self.within_group();
            return container.iter().filter(|own| own.kind != Kind::Space).map(|own| group.start(own.kind)).collect();
        }
        let mut slots = Vec::new();
        for &(kind, count) in &self.layout.sizes {
            if kind.is_register() || matches!(kind, Kind::InputAttachment | Kind::SpecializationConstant) {
                let start = self.start(kind);
                slots.extend((0..count.min(2)).map(|next| Slot { index: start.index.saturating_add(next), ..start }));
            }
        }
        slots
    }

    /// Inside a parameter block that has its own space, registers start again.
    fn within_group(&self) -> Self {
        let mut group = self.clone();
        if let Contents::Group { container, element } = &self.layout.contents
            && container.iter().any(|own| own.kind == Kind::Space)
        {
            let space = Some(self.start(Kind::Space).index);
            group.starts.retain(|start| !start.kind.is_register());
            for binding in container.iter().chain(&element.bindings).filter(|binding| binding.kind.is_register()) {
                group.starts.push(Slot::new(self.options, Binding { index: 0, space, ..*binding }));
            }
        }
        group
    }

    fn enter(&self, variable: &'a Variable) -> Self {
        let mut starts = self.starts.clone();
        for binding in &variable.bindings {
            let mut start = self.start(binding.kind);
            match binding.space {
                Some(space) => (start.index, start.space) = (0, self.start(Kind::Space).index + space),
                None => start.index = start.index.saturating_add(binding.index),
            }
            starts.retain(|other| other.kind != binding.kind);
            starts.push(start);
        }
        Self { options: self.options, starts, layout: &variable.layout }
    }
}
