//! Progress bars, which appear only on a terminal and only for work that takes a while.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

const QUIET_TIME: Duration = Duration::from_millis(200);
const FILES_PER_LOG_LINE: u64 = 500;

static IS_LOGGED: AtomicBool = AtomicBool::new(false);

/// From now on, progress is also written to stdout as plain lines, for the server that started this process.
pub fn log_progress() {
    IS_LOGGED.store(true, Ordering::Relaxed);
}

pub struct Progress(ProgressBar);

impl Progress {
    pub fn counted(label: &str, count: usize, what: &str) -> Self {
        Self::new(label, count as u64, &format!("{{human_pos}}/{{human_len}} {what}"))
    }

    pub fn bytes(label: &str, count: u64) -> Self {
        Self::new(label, count, "{bytes}/{total_bytes}")
    }

    fn new(label: &str, count: u64, amount: &str) -> Self {
        let template = format!("{{msg}} [{{bar:24}}] {amount}, {{eta}} left");
        let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(count), ProgressDrawTarget::hidden());
        Self(bar.with_style(style.progress_chars("=> ")).with_message(cx_record::printable(label).into_owned()))
    }

    pub fn advance(&self, by: u64) {
        if self.0.is_hidden() && self.0.elapsed() > QUIET_TIME && std::io::stderr().is_terminal() {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(by);
        if IS_LOGGED.load(Ordering::Relaxed) && self.0.position() % FILES_PER_LOG_LINE < by {
            writeln!(std::io::stdout(), "{}", self.line()).ok();
        }
    }

    /// Writes one plain line in place of the bar, for a log.
    pub fn log(&self, tool: &str) {
        if !std::io::stderr().is_terminal() {
            cx_record::tell(tool, &self.line());
        }
    }

    fn line(&self) -> String {
        let bar = &self.0;
        format!(
            "{}: {} of {}, {} left",
            bar.message(),
            bar.position(),
            bar.length().unwrap_or(0),
            HumanDuration(bar.eta())
        )
    }

    /// A passing remark, for people only.
    pub fn say(message: &str) {
        if std::io::stderr().is_terminal() {
            cx_record::tell("cx-index", message);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
