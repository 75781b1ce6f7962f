//! The one path that every tool call takes. Nothing else sends `tools/call`.
//!
//! ```text
//! offered at this profile? → scrub → valid for the schema? → read: run
//!                                                          └→ write: review → (outbox) → re-read → send once → read back
//! ```
//!
//! Each answer is then read by its preset's rules, before anything stores or shows it.

mod admit;
mod alias;
mod allowance;
mod catalogue;
mod class;
mod conceal;
mod misfit;
mod outbox;
mod read;
mod ready;
pub mod record;
mod review;
mod scrub;
mod search;
mod send;
mod unsaved;
mod verdict;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use docket_mcp::{Connection, Connections};
use docket_protocol::ChangeId;
use docket_store::{Move, Store};

pub use admit::{Admission, Read};
pub use alias::alias;
pub use catalogue::{Listed, catalogue, scrubbed_names};
pub use class::classify;
pub use conceal::{conceal, redactor};
pub use misfit::Misfit;
pub use outbox::Left;
pub use scrub::{scrub_arguments, scrub_schema};
pub use search::{Inner, carried};
pub use send::Signal;
pub use verdict::{Verdict, judge, without_hint};

pub struct Gate {
    connections: Connections,
    store: Store,
    /// One line of writes per connection. Tokio's mutex is fair, so they go in order.
    lines: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
    /// The connections on which the last try to send found no signal.
    without_signal: Mutex<HashSet<String>>,
    /// Answers to changes that the store could not take yet, oldest first.
    unsaved: Mutex<Vec<(ChangeId, Move)>>,
    /// Each connection as its tools were last saved.
    kept: Mutex<HashMap<String, Connection>>,
}

impl Gate {
    pub fn new(connections: Connections, store: Store) -> Self {
        Self {
            connections,
            store,
            lines: Mutex::default(),
            without_signal: Mutex::default(),
            unsaved: Mutex::default(),
            kept: Mutex::default(),
        }
    }
}
