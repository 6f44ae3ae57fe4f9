//! `cx-publish`, `cx-serve` and `--remote`. The tests that need OpenSearch are ignored, and `make test-remote` runs them.

mod access;
mod answers;
mod checkout;
mod failures;
mod organisation;
mod proxy;
mod publishing;
mod server;
