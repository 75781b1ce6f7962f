//! The record behind a change: reading it before, checking it after, and putting it back.

mod blanks;
mod check;
mod draft;
mod everywhere;
mod fetch;
mod lookups;
mod meaning;
mod notes;
mod pairs;
mod pending;
mod recipes;
mod related;
mod saved;
mod snapshot;
mod survey;
mod track;
mod undo;

pub use blanks::{meets, place_among};
pub use check::moved;
pub use draft::Draft;
pub use everywhere::{Found, each, name_of, within_limit};
pub use fetch::{READS_AT_ONCE, Unread, WEAK_SIGNAL};
pub use lookups::data_in;
pub use meaning::{as_text, same_meaning, same_value};
pub use notes::{notes_of, with_note};
pub use pending::{Pending, identity};
pub use recipes::{Editor, unconfirmed_read};
pub use snapshot::{at, fields, key, snapshot, values_of, written};
pub use undo::{Reversal, assurance, can_undo, record_name, would_undo_others};

pub(crate) use check::{Reread, unchecked};
pub(crate) use pending::record_of;
pub(crate) use recipes::recipe_for;
pub(crate) use snapshot::named_twice;
