//! The network between the engine and one service. It keeps connections alive, as a real gateway does, since a cut on
//! a reused connection is what tempts an HTTP client to send again.

use std::net::SocketAddr;
use std::sync::Arc;

use docket_practice::testing::{StandInService, reserve_port, reserve_port_again};
use docket_protocol::ChangeState::{Approved, Queued, Sending, Unknown};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::docket::Docket;
use crate::journal::Fault::*;
use crate::journal::{Answer, Entry, Fault, KillPoint, Report, Write};
use crate::service::{ADD_NOTE, CREATE, DELETE, READ};
use crate::world::{GOVERNED_DESK, Late, World, desk_name};

/// The last is for the governed service alone.
pub const WRITE_FAULTS: [Fault; 10] = [
    RequestDropped,
    RequestLate,
    AnswerDropped,
    Http503Before,
    Http502After,
    ToolErrorAfter,
    Refusal,
    FalseSuccess,
    LaggingRead,
    Denial,
];
pub const READ_FAULTS: [Fault; 4] = [ReadDropped, ReadAnswerDropped, DeadSpot, SignalLost];

pub struct Proxy {
    pub desk: usize,
    address: SocketAddr,
    service: StandInService,
    world: Arc<World>,
    docket: Arc<Docket>,
    signal: watch::Sender<bool>,
    listening: watch::Sender<bool>,
    /// Held while a late request is delivered, so that whoever asks next finds it applied.
    delivering: tokio::sync::Mutex<()>,
}

fn status(line: &str) -> Vec<u8> {
    format!("HTTP/1.1 {line}\r\ncontent-length: 0\r\n\r\n").into_bytes()
}

/// The whole request, and the JSON of its body.
async fn next_request(client: &mut BufReader<TcpStream>) -> Option<(Vec<u8>, Value)> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        client.read_line(&mut head).await.ok().filter(|length| *length > 0)?;
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    client.read_exact(&mut body).await.ok()?;
    Some(([head.as_bytes(), &body].concat(), serde_json::from_slice(&body).unwrap_or_default()))
}

impl Proxy {
    pub fn start(desk: usize, service: StandInService, world: Arc<World>, docket: Arc<Docket>) -> Arc<Self> {
        let socket = reserve_port();
        let (address, signal, listening) = (socket.local_addr().unwrap(), watch::Sender::new(true), Default::default());
        let proxy =
            Arc::new(Self { desk, address, service, world, docket, signal, listening, delivering: Default::default() });
        tokio::spawn(proxy.clone().listen(socket.listen(128).unwrap()));
        proxy
    }

    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    pub fn has_signal(&self) -> bool {
        *self.signal.borrow()
    }

    pub async fn set_signal(&self, on: bool) {
        self.signal.send_replace(on);
        let (mut listening, mut signal) = (self.listening.subscribe(), self.signal.subscribe());
        tokio::select! {
            _ = listening.wait_for(|it| *it == on) => {}
            _ = signal.wait_for(|it| *it != on) => {}
        }
    }

    async fn listen(self: Arc<Self>, mut listener: TcpListener) {
        let mut signal = self.signal.subscribe();
        loop {
            self.listening.send_replace(true);
            let (mut connections, (_cut, is_cut)) = (JoinSet::new(), watch::channel(()));
            loop {
                tokio::select! {
                    Ok((client, _)) = listener.accept() => drop(connections.spawn(self.clone().serve(client, is_cut.clone()))),
                    Some(ended) = connections.join_next() => drop(ended.unwrap()),
                    _ = signal.wait_for(|on| !on) => break,
                }
            }
            drop((listener, _cut));
            connections.detach_all();
            let socket = reserve_port_again(self.address).await;
            self.listening.send_replace(false);
            signal.wait_for(|on| *on).await.map(drop).unwrap();
            listener = socket.listen(128).unwrap();
        }
    }

    /// Losing the signal cuts idle connections and streams. A call that has begun runs to its end.
    async fn serve(self: Arc<Self>, client: TcpStream, mut is_cut: watch::Receiver<()>) -> Option<()> {
        let mut client = BufReader::new(client);
        loop {
            let (request, message) = tokio::select! {
                request = next_request(&mut client) => request?,
                _ = is_cut.changed() => return None,
            };
            let arguments = &message["params"]["arguments"];
            let answer = match message["params"]["name"].as_str() {
                Some(READ) => self.pass_read(arguments["id"].as_str().unwrap(), &request).await?,
                Some(tool) => self.pass_write(Write::of(tool, arguments), request).await?,
                None => {
                    let mut service = self.open(&request).await;
                    return tokio::select! {
                        _ = tokio::io::copy_bidirectional(&mut client, &mut service) => None,
                        _ = is_cut.changed() => None,
                    };
                }
            };
            client.write_all(&answer).await.ok()?;
        }
    }

    async fn open(&self, request: &[u8]) -> TcpStream {
        let mut service = TcpStream::connect(self.service.origin().trim_start_matches("http://")).await.unwrap();
        service.write_all(request).await.unwrap();
        service
    }

    async fn ask(&self, request: &[u8]) -> String {
        let mut answer = String::new();
        self.open(request).await.read_to_string(&mut answer).await.unwrap();
        answer
    }

    fn kept_alive(&self, answer: String) -> Vec<u8> {
        if self.has_signal() { answer.replacen("connection: close\r\n", "", 1) } else { answer }.into_bytes()
    }

    /// Delivers the late requests that are due.
    pub async fn deliver(&self, is_due: impl FnMut(&mut Late) -> bool) {
        let _one_at_a_time = self.delivering.lock().await;
        let mut is_due = is_due;
        let due: Vec<_> = (self.world.state().desks[self.desk].late.iter_mut())
            .filter_map(|late| is_due(late).then(|| (late.write.clone(), late.request.clone())))
            .collect();
        for (write, request) in due {
            self.ask(&request).await;
            self.world.state().desks[self.desk].late.retain(|late| late.write != write);
        }
    }

    /// Kills the engine, if this point is due for it, while the change that is being sent is there.
    fn kills(&self, point: KillPoint) -> bool {
        let mut state = self.world.state();
        let change = state.sending(self.desk).map(|it| it.id);
        change.is_some_and(|change| state.wants_kill(self.desk, point) && self.docket.kill(&mut state, point, change))
    }

    async fn pass_read(&self, record: &str, request: &[u8]) -> Option<Vec<u8>> {
        let (desk, is_in_line) = (self.desk, {
            let state = self.world.state();
            !state.desks[self.desk].composing || !state.has_any(self.desk, &[Approved, Queued, Sending])
        });
        // Reads and writes then take turns, so no write is between its last read and the service.
        if is_in_line {
            self.deliver(|late| {
                late.reads -= usize::from(late.reads > 0 && late.write.id.as_deref() == Some(record));
                late.reads == 0
            })
            .await;
        }
        let is_read_back = {
            let state = self.world.state();
            let answered = |write: &Write| Entry::Answered(write.clone(), Answer::Success);
            state.sending(desk).is_some_and(|it| state.journal.iter().rev().take(50).any(|e| *e == answered(&it.write)))
        };
        if is_read_back && self.kills(KillPoint::BeforeReadBack) {
            return None;
        }

        let fault = {
            let mut state = self.world.state();
            // More often where a read may settle a change, since the engine then has to tell its effects from theirs.
            let is_open = |it: &&Report| it.write.id.as_deref() == Some(record) && it.needs_person;
            let is_unsettled = state.changes_of(desk).filter(is_open).any(|it| it.state == Unknown);
            if is_in_line && state.desks[desk].dice.one_in(if is_unsettled { 2 } else { 8 }) {
                state.colleague_edits(desk, record);
            }
            let fault = match state.desks[desk].reads_to_drop.checked_sub(1) {
                Some(left) => {
                    state.desks[desk].reads_to_drop = left;
                    Some(ReadDropped)
                }
                None => state.draw(desk, 10, &READ_FAULTS),
            };
            if fault == Some(DeadSpot) {
                state.desks[desk].reads_to_drop = 2;
            }
            // Lag that outlasted the reading back would hide a write from the next change's last read.
            if fault.is_some() {
                state.lagging.remove(record);
                state.note(Entry::ReadFailed { connection: desk_name(desk) });
            }
            fault
        };
        if matches!(fault, Some(ReadDropped | DeadSpot)) {
            return None;
        }
        let answer = self.ask(request).await;
        if fault == Some(SignalLost) {
            self.set_signal(false).await;
            self.world.announce();
        }
        (fault != Some(ReadAnswerDropped)).then(|| self.kept_alive(answer))
    }

    async fn pass_write(&self, write: Write, request: Vec<u8>) -> Option<Vec<u8>> {
        let desk = self.desk;
        self.world.state().note(Entry::Left(write.clone()));
        if self.kills(KillPoint::BeforeApplied) {
            if self.world.state().desks[desk].dice.one_in(2) {
                self.ask(&request).await;
            }
            return None;
        }

        let fault = {
            let mut state = self.world.state();
            let mut faults = WRITE_FAULTS.to_vec();
            faults.retain(|it| match it {
                Denial => desk == GOVERNED_DESK,
                LaggingRead => write.tool != ADD_NOTE,
                _ => true,
            });
            let is_spared = state.figures.lacks_undo() && [CREATE, DELETE].contains(&write.tool.as_str());
            let fault = if is_spared { None } else { state.draw(desk, 2, &faults) };
            state.service_faults.extend(fault.map(|fault| (write.clone(), fault)));
            if fault == Some(RequestLate) {
                let reads = 1 + state.desks[desk].dice.below(6);
                state.desks[desk].late.push(Late { write, request, reads });
                return None;
            }
            fault
        };
        let answer = match fault {
            Some(RequestDropped) => return None,
            Some(Http503Before) => return Some(status("503 Service Unavailable")),
            _ => self.ask(&request).await,
        };
        let meaning = match fault {
            Some(AnswerDropped) => return None,
            Some(Http502After) => return Some(status("502 Bad Gateway")),
            _ if answer.contains("HTTP error 500") => return Some(self.kept_alive(answer)),
            _ if answer.contains("isError") => Answer::Refusal,
            Some(Denial) => Answer::Denial,
            None if self.kills(KillPoint::AfterApplied) => return None,
            _ => Answer::Success,
        };
        self.world.state().note(Entry::Answered(write, meaning));
        Some(self.kept_alive(answer))
    }
}
