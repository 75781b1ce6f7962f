//! An answer that comes while the disk is full is the only word on what happened, so it is held until it can be saved.
//! If Docket closes first, the change is still `sending` on disk, and so becomes `unknown`.

use docket_protocol::{Change, ChangeId, Problem};
use docket_store::Move;

use crate::Gate;

impl Gate {
    pub(crate) fn save_answer(&self, change: ChangeId, step: Move) -> Result<Option<Change>, Problem> {
        let saved = self.store.move_change(change, &step);
        if saved.is_err() {
            self.unsaved.lock().expect("nothing panics with it").push((change, step));
        }
        Ok(saved?)
    }

    /// No further change may leave until this has worked.
    pub fn save_held_answers(&self, moved: impl Fn(&Change)) -> Result<(), Problem> {
        let mut unsaved = self.unsaved.lock().expect("nothing panics with it");
        while let Some((change, step)) = unsaved.first() {
            self.store.move_change(*change, step)?.inspect(&moved);
            unsaved.remove(0);
        }
        Ok(())
    }
}
