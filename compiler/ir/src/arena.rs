//! Typed 32-bit ids and the append-only vectors that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// An index into an [`Arena`].
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in a side table.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl<T> Index<$name> for Arena<$name, T> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self.items[id.index()]
            }
        }

        impl<T> IndexMut<$name> for Arena<$name, T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self.items[id.index()]
            }
        }
    )*};
}

ids! {
    /// An interned type: equal ids mean equal types.
    TypeId;
    StructId;
    GlobalId;
    FunctionId;
    /// A sequence of instructions in one function.
    BlockId;
    /// An instruction of one function, and the value or place that it defines.
    Value;
}

/// A vector indexed by one kind of id. Also serves as a side table.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The ids that exist now. The iterator does not borrow the arena.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::from_index(index), item))
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }

    /// A side table with one `fill` for each id that exists now.
    pub fn table<U: Clone>(&self, fill: U) -> Arena<I, U> {
        Arena { items: vec![fill; self.items.len()], id: PhantomData }
    }
}
