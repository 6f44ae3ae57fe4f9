//! Careful reading and writing of files.
