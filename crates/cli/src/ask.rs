use std::path::PathBuf;

use clap::Args;
use docket_protocol::*;

use crate::Exit;
use crate::terminal::{can_sign_in, until_interrupted};
use crate::turn::Run;

#[derive(Args)]
pub struct Ask {
    /// Go on with the latest conversation
    #[arg(long = "continue")]
    go_on: bool,
    /// Approve this run's reviews without asking, except a stale change or a possible repeat
    #[arg(long)]
    pub approve: bool,
    /// Attach a photo, or a PDF, Word, Excel, CSV or text file. Give it once for each file
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    prompt: String,
}

impl Ask {
    pub async fn run(self, run: &mut Run) -> Result<Exit, Problem> {
        let engine = run.opened.engine.clone();
        run.opened.refuse_broken_files()?;
        engine.check_has_model()?;
        let latest = match self.go_on {
            true => Some(engine.list_conversations().await?.first().ok_or_else(nothing_to_continue)?.id),
            false => None,
        };
        let mut attachments = Vec::new();
        for file in self.attach {
            let Some(read) = until_interrupted(engine.read_attachment(file)).await else { return Ok(Exit::Failed) };
            attachments.push(read?);
        }
        let connected = until_interrupted(async {
            run.connect().await?;
            if let Some(model) = engine.workspace().await?.active_model
                && can_sign_in()
                && engine.awaits_sign_in(&model).await
            {
                engine.sign_in_model(model).await?;
            }
            Ok::<_, Problem>(())
        });
        let Some(connected) = connected.await else { return Ok(Exit::Failed) };
        connected?;

        let conversation = engine.send(latest, self.prompt, attachments).await?;
        run.see_through(conversation, self.approve).await
    }
}

fn nothing_to_continue() -> Problem {
    Problem::setup("There is no conversation to continue in this workspace.", "Ask without --continue.")
}
