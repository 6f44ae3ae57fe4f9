//! Messages on stdin and stdout, one on each line. rmcp's own reader drops a line that it cannot parse, and the client
//! would wait for ever for its reply.

use std::io::BufRead;

use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::io::{Empty, Stdout};
use tokio::sync::mpsc;

use crate::json_text;

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// It has this for its reply.
    Refused(ErrorData, Option<RequestId>),
    /// A notification or a response that is of no use. Neither gets a reply.
    Ignored,
}

/// What tells a request from other messages.
#[derive(Deserialize)]
struct Envelope {
    id: Option<Value>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

fn read(line: &str) -> Line {
    let parsed = json_text::parse::<ClientJsonRpcMessage>(line);
    if let Ok(message @ JsonRpcMessage::Request(_)) = parsed {
        return Line::Message(Box::new(message));
    }
    match json_text::parse::<Envelope>(line) {
        Err(fault) => Line::Refused(ErrorData::parse_error(format!("this is no JSON object: {fault}"), None), None),
        Ok(Envelope { id: Some(id), result: None, error: None }) => {
            let fault = "this is no request of JSON-RPC 2.0, or its parameters do not fit its method";
            Line::Refused(ErrorData::invalid_request(fault, None), serde_json::from_value(id).ok())
        }
        Ok(_) => parsed.map_or(Line::Ignored, |message| Line::Message(Box::new(message))),
    }
}

pub struct Stdio {
    lines: mpsc::UnboundedReceiver<Line>,
    output: AsyncRwTransport<RoleServer, Empty, Stdout>,
}

impl Stdio {
    pub fn open() -> Self {
        let (sender, lines) = mpsc::unbounded_channel();
        std::thread::spawn(move || {
            let lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
            let mut texts = lines.filter(|line| !line.trim_ascii().is_empty());
            texts.all(|line| sender.send(read(&cx_text::Encoding::UTF_8.decode(&line).text)).is_ok())
        });
        Self { lines, output: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()) }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.lines.recv().await? {
                Line::Message(message) => return Some(*message),
                // As a task, the reply is sent even if this future is dropped.
                Line::Refused(fault, id) => drop(tokio::spawn(self.send(JsonRpcMessage::error(fault, id))).await),
                Line::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.output.close().await
    }
}
