//! Roots, settings and where an index lives.
