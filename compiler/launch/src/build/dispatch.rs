//! Decides how many thread groups of each kernel run in a frame.

use slangpad_ir::{Attribute, EntryPoint, Stage};
use slangpad_source::Diagnostic;

use super::defaults::playground;
use super::{Builder, Built};
use crate::{Adjustable, BufferRole, Dispatch, Groups, ResourceId};

impl Builder<'_> {
    /// Kernels are dispatched in the order of the source.
    pub(super) fn dispatches(&mut self) -> Built {
        let module = self.module;
        for kernel in self.in_source_order(Stage::Compute) {
            let entry_point = &module.entry_points[kernel];
            let function = &module.functions[entry_point.function];
            let once = playground(&function.decorations, "CALL_ONCE").is_some() || entry_point.name == "printMain";
            let before = self.plan.dispatches.len();
            for attribute in &function.decorations.attributes {
                self.span = attribute.span.or(function.span);
                let groups = self.called(attribute, entry_point)?;
                self.plan.dispatches.extend(groups.map(|groups| Dispatch { kernel, groups, once }));
            }
            if self.plan.dispatches.len() == before {
                self.span = function.span;
                self.offer(Adjustable::Groups(self.default_groups()));
                self.plan.dispatches.push(Dispatch { kernel, groups: self.direct(self.default_groups())?, once });
            }
        }
        Ok(())
    }

    /// The dispatch that an attribute asks for, if it is one of the `CALL`s.
    fn called(&self, attribute: &Attribute, entry_point: &EntryPoint) -> Built<Option<Groups>> {
        let name = attribute.string(0).unwrap_or_default();
        let missing = |what| self.error(format!("no {what} is named `{name}`"));
        let threads = match attribute.name.as_str() {
            "playground_CALL" => [self.count(attribute, 0)?, self.count(attribute, 1)?, self.count(attribute, 2)?],
            "playground_CALL_SIZE_OF" => {
                let texture = self.named(name).find_map(|id| Some(self.plan.texture(id)?.size));
                let buffer = || self.named(name).find_map(|id| Some([*self.counts.get(&id)?, 1, 1]));
                texture.or_else(buffer).ok_or_else(|| missing("buffer or texture"))?
            }
            "playground_CALL_INDIRECT" => {
                let (buffer, offset) =
                    (self.storage_named(name).ok_or_else(|| missing("buffer"))?, self.count(attribute, 1)?);
                if offset % 4 != 0 || u64::from(offset) + 12 > self.plan.resources[buffer.index()].kind.size() {
                    return Err(self.error(format!("`{name}` does not have three `uint`s at byte {offset}")));
                }
                return Ok(Some(Groups::Indirect { buffer, offset }));
            }
            _ => return Ok(None),
        };
        self.direct(std::array::from_fn(|axis| threads[axis].div_ceil(entry_point.thread_group_size[axis]))).map(Some)
    }

    fn direct(&self, groups: [u32; 3]) -> Built<Groups> {
        Groups::checked(groups).map(Groups::Direct).map_err(|message| Diagnostic::limit(self.span, message))
    }

    fn default_groups(&self) -> [u32; 3] {
        self.settings.groups.unwrap_or([1; 3])
    }

    /// The threads of the largest kernel, in a dispatch that no attribute sizes.
    pub(super) fn default_threads(&self) -> u32 {
        let group = self.plan.kernels.iter().map(|kernel| kernel.group_size.iter().product()).max().unwrap_or(1);
        self.default_groups().into_iter().fold(group, u32::saturating_mul)
    }

    fn named(&self, name: &str) -> impl Iterator<Item = ResourceId> {
        (0..).zip(&self.plan.resources).filter(move |(_, resource)| resource.name == name).map(|(id, _)| ResourceId(id))
    }

    pub(super) fn storage_named(&self, name: &str) -> Option<ResourceId> {
        self.named(name).find(|&id| self.plan.buffer(id).is_some_and(|buffer| buffer.role == BufferRole::Storage))
    }
}
