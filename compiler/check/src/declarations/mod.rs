//! What is known about each declaration: its members, type, signature, value and attributes.

mod aggregates;
mod attributes;
mod collect;
mod constants;
mod derivatives;
mod signature;
mod verify;
