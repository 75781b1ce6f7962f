//! When the outbox is tried: as a service connects, as something is put in, and now and then while anything is left.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use docket_gate::Left;
use docket_mcp::Connection;
use docket_protocol::{ConnectionState, Event, Problem};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::sleep;

use crate::{Engine, lock};

/// A long review goes into the outbox row by row, and each try reads all that is in it.
const BREATHER: Duration = Duration::from_millis(500);
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT_FOR_A_SIGNAL: Duration = Duration::from_secs(30);
/// A service that answers, and refuses, is not asked all day long.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(PartialEq)]
enum Occasion {
    Connected,
    News,
}

/// One task for each connection, so that a slow service holds up no other.
#[derive(Default)]
pub(crate) struct Couriers(Mutex<HashMap<String, UnboundedSender<Occasion>>>);

impl Engine {
    pub(crate) fn mind_outbox(&self) -> Result<(), Problem> {
        self.try_whole_outbox()?;
        let engine = self.clone();
        self.0.tasks.spawn(self.0.closing.clone().run_until_cancelled_owned(async move {
            let (mut changes, mut before) = (engine.0.connections.changes(), Vec::<Connection>::new());
            loop {
                let mut connected = engine.0.connections.all();
                connected.retain(|it| it.state == ConnectionState::Connected);
                // Each session lists its tools anew, which tells it from the last even if the gap went unseen.
                let is_new = |now: &&Connection| !before.iter().any(|it| std::sync::Arc::ptr_eq(&it.tools, &now.tools));
                for connection in connected.iter().filter(is_new) {
                    if let Err(problem) = engine.0.gate.keep_service(connection) {
                        engine.emit(Event::Problem { problem });
                    }
                    engine.call_courier(&connection.config.name, Occasion::Connected);
                }
                before = connected;
                changes.changed().await.ok();
            }
        }));
        Ok(())
    }

    pub(crate) fn try_whole_outbox(&self) -> Result<(), Problem> {
        self.0.store.outbox()?.iter().for_each(|change| self.try_outbox(&change.write.connection));
        Ok(())
    }

    pub(crate) fn try_outbox(&self, connection: &str) {
        self.call_courier(connection, Occasion::News);
    }

    fn call_courier(&self, connection: &str, occasion: Occasion) {
        let start = || {
            let (sender, occasions) = unbounded_channel();
            self.0.tasks.spawn(self.clone().deliver(connection.to_owned(), occasions));
            sender
        };
        lock(&self.0.couriers.0).entry(connection.to_owned()).or_insert_with(start).send(occasion).ok();
    }

    /// Never dropped in the middle of a try, since a change may be on its way.
    async fn deliver(self, connection: String, mut occasions: UnboundedReceiver<Occasion>) {
        let (mut wait, mut heard, mut told) = (None, Vec::new(), None);
        loop {
            tokio::select! {
                biased;
                () = self.0.closing.cancelled() => return,
                _ = occasions.recv_many(&mut heard, usize::MAX) => {}
                () = sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            }
            let afresh = std::mem::take(&mut heard).contains(&Occasion::Connected);
            let left =
                self.0.gate.flush(&connection, afresh, &self.background_caller(), |it| self.show_change(it)).await;
            if left == Ok(Left::ForASignal) {
                self.0.closing.run_until_cancelled(sleep(BREATHER)).await;
            }
            if let Some(problem) = left.clone().err().filter(|problem| told.as_ref() != Some(problem)) {
                self.emit(Event::Problem { problem });
            }
            told = left.clone().err();
            let longer = wait.map_or(FIRST_WAIT, |wait| wait * 2);
            wait = match left {
                Ok(Left::Nothing) => None,
                // A full disk can have room again at any moment.
                Ok(Left::ForASignal) | Err(_) => Some(longer.min(LONGEST_WAIT_FOR_A_SIGNAL)),
                Ok(Left::Stuck) => Some(longer.min(LONGEST_WAIT)),
            };
        }
    }
}
