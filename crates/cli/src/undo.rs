use clap::Args;
use docket_protocol::{ChangeId, Problem, UndoCommands};

use crate::Exit;
use crate::terminal::until_interrupted;
use crate::turn::Run;

#[derive(Args)]
pub struct Undo {
    /// Approve its review without asking
    #[arg(long)]
    pub approve: bool,
    /// As `changes` lists it
    #[arg(required = true, value_name = "ID")]
    ids: Vec<i64>,
}

impl Undo {
    pub async fn run(self, run: &mut Run) -> Result<Exit, Problem> {
        run.opened.refuse_broken_files()?;
        let drawn_up = until_interrupted(async {
            run.connect().await?;
            run.opened.engine.undo(self.ids.into_iter().map(ChangeId).collect(), None).await
        });
        let Some(conversation) = drawn_up.await else { return Ok(Exit::Failed) };
        run.see_through(conversation?, self.approve).await
    }
}
