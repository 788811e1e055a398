//! Monomorphising translation from the typed tree to the IR.
