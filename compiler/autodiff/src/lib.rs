//! Forward and reverse automatic differentiation of the IR.
