//! Reading git repositories.
