//! The stdio transport. That of `rmcp` drops a line that it cannot read without a word, and its call waits on.

use std::io;
use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Mutex;

use crate::fault::Fault;
use crate::log::Log;
use crate::{MAX_MESSAGE_BYTES, MAX_STREAM_BYTES, envelope, wording};

/// How much of each end of an unreadable line is searched for its id.
const END_BYTES: usize = 128;
const EXCERPT_CHARACTERS: usize = 200;

pub struct Pipes {
    output: BufReader<ChildStdout>,
    input: Arc<Mutex<Option<ChildStdin>>>,
    /// Kept here, since `receive` may be dropped in the middle of a line. Only the ends of an overlong one are kept.
    line: Vec<u8>,
    /// How many bytes have been dropped from the middle of `line`.
    dropped: usize,
    /// A line seemed to have no end, so nothing more is read, and the program is ended.
    given_up: bool,
    log: Log,
}

impl Pipes {
    pub fn new(output: ChildStdout, input: ChildStdin, log: Log) -> Self {
        let input = Arc::new(Mutex::new(Some(input)));
        Self { output: BufReader::new(output), input, line: Vec::new(), dropped: 0, given_up: false, log }
    }

    /// With whether it is overlong.
    async fn next_line(&mut self) -> Option<(Vec<u8>, bool)> {
        while !self.given_up {
            let chunk = self.output.fill_buf().await.ok()?;
            let end = chunk.iter().position(|byte| *byte == b'\n');
            let taken = end.map_or(chunk.len(), |end| end + 1);
            self.line.extend_from_slice(&chunk[..taken]);
            self.output.consume(taken);
            if self.line.len() > MAX_MESSAGE_BYTES {
                self.dropped += self.line.drain(END_BYTES..self.line.len() - END_BYTES).len();
            }
            self.given_up = self.dropped + self.line.len() > MAX_STREAM_BYTES;
            if end.is_some() || taken == 0 || self.given_up {
                let line = (std::mem::take(&mut self.line), std::mem::take(&mut self.dropped) > 0);
                return (!line.0.is_empty()).then_some(line);
            }
        }
        None
    }

    fn read(&self, line: &[u8], overlong: bool) -> Option<ServerJsonRpcMessage> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let fault = match if overlong { Err(Fault::TooLarge) } else { envelope::message(line) } {
            Ok(message) => return Some(message),
            Err(_) if line.is_empty() => return None,
            Err(fault) => fault,
        };
        // The middle of an overlong line is gone, and with it maybe half of a secret.
        let shown = if overlong { fault.to_string().into() } else { String::from_utf8_lossy(line) };
        self.log.write(&wording::stray_line(&self.log.excerpt(&shown, EXCERPT_CHARACTERS)));
        serde_json::from_value(envelope::broken(answered_id(line)?, &fault)).ok()
    }
}

/// Servers write the id either before the result or at the very end, and beside `jsonrpc`.
fn answered_id(line: &[u8]) -> Option<Value> {
    let head = String::from_utf8_lossy(&line[..line.len().min(END_BYTES)]);
    let tail = String::from_utf8_lossy(&line[line.len().saturating_sub(END_BYTES)..]);
    let body = ["\"result\"", "\"error\""].iter().filter_map(|key| head.find(key)).min()?;
    if !head.starts_with('{') || head[..body].contains("\"method\"") {
        return None;
    }
    let last_fields = || tail.strip_suffix('}')?.rsplit(['}', ']']).next().filter(|it| it.contains("\"jsonrpc\""));
    let id_in = |fields: &str| {
        let value = fields.rsplit_once("\"id\"")?.1.trim_start().strip_prefix(':')?;
        serde_json::from_str(value.split(',').next()?).ok()
    };
    id_in(&head[..body]).or_else(|| id_in(last_fields()?))
}

impl Transport<RoleClient> for Pipes {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let input = self.input.clone();
        async move {
            let mut line = serde_json::to_vec(&message)?;
            line.push(b'\n');
            let mut input = input.lock().await;
            let input = input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            input.write_all(&line).await?;
            input.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let (line, overlong) = self.next_line().await?;
            if let Some(message) = self.read(&line, overlong) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.input.lock().await.take();
        Ok(())
    }
}
