//! The marks around a name that tell what becomes of its value.

use crate::word::Words;

/// What stands before or after a value that is compared.
pub const COMPARISONS: Words =
    &["==", "!=", "<=", ">=", " <", " >", " is", " is not", ".equals(", " instanceof", "if let"];
/// Those of them that may follow the value without a space after them.
pub const EQUALITY_TESTS: Words = &["==", "!=", ".equals("];
/// A macro that compares all that follows it.
pub const MATCH_TEST: &str = "matches!(";
/// What starts a label. The first may stand on a line of its own.
pub const CASE_KEYWORDS: Words = &["case", "when"];
/// What stands before the type of a cast.
pub const CAST_MARKS: Words = &[" as", " as?", " as!", ".(", ".(*", "_cast<"];
/// What stands before a value that is sent on a channel.
pub const SEND_MARKS: Words = &["<-", ".send(", ".Send(", ".try_send("];
/// The call that gives a function its receiver, and leaves it the same function.
pub const BIND_CALL: &str = "bind(";
