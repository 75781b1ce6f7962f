//! The record behind a change: reading it before, checking it after, and putting it back.

mod blanks;
mod draft;
mod everywhere;
mod fetch;
mod lookups;
mod meaning;
mod notes;
mod pages;
mod pairs;
mod pending;
mod read_back;
mod recipes;
mod related;
mod reread;
mod saved;
mod snapshot;
mod survey;
mod track;
mod undo;

pub use blanks::{meets, place_among};
pub use draft::Draft;
pub use everywhere::{Found, name_of, within_limit};
pub use fetch::{READS_AT_ONCE, Unread, WEAK_SIGNAL};
pub use lookups::data_in;
pub use meaning::{as_text, same_meaning, same_value};
pub use notes::{notes_of, with_note};
pub use pages::Page;
pub use pending::{Pending, identity};
pub use recipes::{Editor, unconfirmed_read};
pub use reread::moved;
pub use snapshot::{at, each, fields, key, snapshot, values_of, written};
pub use undo::{Reversal, assurance, can_undo, record_name, would_undo_others};

pub(crate) use pending::record_of;
pub(crate) use read_back::unchecked;
pub(crate) use recipes::recipe_for;
pub(crate) use reread::Reread;
pub(crate) use snapshot::named_twice;
