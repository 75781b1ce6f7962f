//! The record behind a change: reading it before, checking it after, and putting it back.

mod check;
mod draft;
mod everywhere;
mod fetch;
mod meaning;
mod pairs;
mod pending;
mod recipes;
mod saved;
mod snapshot;
mod track;
mod undo;

pub use check::moved;
pub use draft::Draft;
pub use everywhere::Found;
pub use fetch::{READS_AT_ONCE, Unread, WEAK_SIGNAL};
pub use meaning::{as_text, same_meaning, same_value};
pub use pending::{Pending, identity};
pub use recipes::{Editor, unconfirmed_read};
pub use snapshot::{fields, key, snapshot, values_of, written};
pub use undo::{Reversal, assurance, can_undo, record_name, would_undo_others};

pub(crate) use check::{Reread, unchecked};
pub(crate) use pending::record_of;
pub(crate) use recipes::recipe_for;
pub(crate) use snapshot::named_twice;
