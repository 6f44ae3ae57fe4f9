//! How frameworks and generators tie files together without an import.

use crate::word::{WordList, Words};

/// The methods by which a router is given a handler, in lower case.
pub const ROUTE_METHODS: WordList =
    WordList("get post put patch delete head options all any route handle handlefunc mount use path");
/// What may come before one of those, as in `MapGet`.
pub const ROUTE_METHOD_START: &str = "map";
/// How the name of a method ends that makes a router from another.
pub const ROUTE_GROUP_ENDING: &str = "group";
pub const MIDDLEWARE_METHODS: WordList = WordList("use middleware add_middleware usemiddleware layer wrap");
/// What stands before the name of a table in SQL, in a migration's calls or in a model's settings.
pub const BEFORE_TABLE_NAME: Words = &[
    "FROM",
    "INTO",
    "UPDATE",
    "JOIN",
    "TABLE",
    "EXISTS",
    "table",
    "create_table",
    "add_column",
    "change_table",
    "createTable",
    "create",
];
/// What the path of a migration or a database schema has.
pub const SCHEMA_PATH_MARKS: Words = &["migrat", "Migrat", "/schema."];
/// What generators add to the stem of the file that they read.
pub const GENERATOR_SUFFIXES: Words = &["_pb2_grpc", "_pb2", "_grpc", "_pb", "_generated", "_gen", "-lock"];
