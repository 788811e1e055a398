//! Capability atoms and sets.
