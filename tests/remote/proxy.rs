//! Stands between a tool and the engine, so that a test can watch, hold up or spoil each request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use super::organisation::http;

pub struct Request<'a> {
    engine: &'a str,
    pub method: String,
    pub path: String,
    pub authorization: String,
    pub body: Vec<u8>,
}

/// The status and the body. Without one, the connection is cut.
pub type Reply = Option<(u16, String)>;

impl Request<'_> {
    pub fn forward(&self) -> Reply {
        Some(http(&self.method, &format!("{}{}", self.engine, self.path), &[], &self.body))
    }

    /// Whether it is the write that makes a publication visible.
    pub fn is_commit(&self) -> bool {
        self.method == "PUT" && self.path.contains("/_doc/")
    }
}

/// Returns its URL. It lives as long as the process.
pub fn start(engine: &str, handle: impl Fn(&Request<'_>) -> Reply + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let shared = Arc::new((engine.to_owned(), handle));
    std::thread::spawn(move || {
        for stream in listener.incoming().map_while(Result::ok) {
            let shared = shared.clone();
            std::thread::spawn(move || {
                if let Some((status, body)) = read(&stream, &shared.0).and_then(|request| shared.1(&request)) {
                    let head = format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\nconnection: close", body.len());
                    (&stream).write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok();
                }
            });
        }
    });
    url
}

fn read<'a>(stream: &TcpStream, engine: &'a str) -> Option<Request<'a>> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default().to_owned();
    let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let mut words = head.first()?.split(' ').map(str::to_owned);
    Some(Request { engine, method: words.next()?, path: words.next()?, authorization: header("authorization: "), body })
}
