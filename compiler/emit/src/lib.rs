//! The back ends: a pass list and a printer for each target.
