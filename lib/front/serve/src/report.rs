//! The log and the metrics. Neither has the text of a query, a token or the name of a repository.

use std::io::Write;
use std::time::{Duration, SystemTime};

use cx_engine::Traffic;
use cx_note::{Note, RemoteNote};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use serde_json::{Value, json};

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Report {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram, fn() -> Histogram>,
    engine_requests: Counter,
    engine_bytes: Counter,
}

/// How a request has ended, with the cause if that is for the operator to mend.
pub struct Outcome {
    word: &'static str,
    cause: Option<String>,
}

impl Outcome {
    pub fn of(failure: Option<&Note>) -> Self {
        let word = match failure {
            None => "answered",
            Some(Note::Remote(RemoteNote::EngineFailed { cause })) => {
                return Self { word: "engine_failed", cause: Some(cause.clone()) };
            }
            Some(Note::Remote(RemoteNote::TimedOut { .. })) => "timed_out",
            Some(Note::Remote(RemoteNote::InternalError)) => "internal_error",
            Some(_) => "over_limit",
        };
        Self { word, cause: None }
    }
}

impl Report {
    pub fn new() -> Self {
        // From 5 ms to 80 s.
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.005, 2.0, 15));
        let (requests, engine_requests, engine_bytes) = (Family::default(), Counter::default(), Counter::default());
        let seconds = Family::new_with_constructor(histogram);
        let mut registry = Registry::with_prefix("cx");
        registry.register("requests", "Requests by question and outcome", requests.clone());
        registry.register("query_seconds", "The time of queries, with their wait", seconds.clone());
        registry.register("engine_requests", "Requests that queries have sent to the engine", engine_requests.clone());
        registry.register("engine_bytes", "Bytes that those have sent and received", engine_bytes.clone());
        Self { registry, requests, seconds, engine_requests, engine_bytes }
    }

    /// `token` is its label.
    pub fn query(&self, token: &str, question: &'static str, outcome: Outcome, time: Duration, traffic: &Traffic) {
        self.requests.get_or_create(&[("question", question), ("outcome", outcome.word)]).inc();
        self.seconds.get_or_create(&[("question", question)]).observe(time.as_secs_f64());
        self.engine_requests.inc_by(traffic.requests());
        self.engine_bytes.inc_by(traffic.bytes());
        let line = json!({
            "token": token,
            "question": question,
            "outcome": outcome.word,
            "ms": time.as_millis() as u64,
            "engine_requests": traffic.requests(),
            "engine_bytes": traffic.bytes(),
        });
        log(line, outcome.cause);
    }

    /// A request that was turned away before any query ran.
    pub fn refusal(&self, outcome: &'static str, cause: Option<String>) {
        self.requests.get_or_create(&[("question", ""), ("outcome", outcome)]).inc();
        log(json!({"outcome": outcome}), cause);
    }

    /// In the OpenMetrics text format.
    pub fn metrics(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        encode(&mut text, &self.registry).ok();
        text
    }
}

fn log(mut line: Value, cause: Option<String>) {
    line["time"] = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().into();
    if let Some(cause) = cause {
        line["cause"] = cause.into();
    }
    // A log that cannot be written must not stop the answers.
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}
