//! The scripted guide. It speaks streamed Chat Completions, but it is a script and not an AI.
//!
//! It keeps nothing between requests. Each one runs the starter's script from the top: the steps that the messages
//! already answer return their results at once, and the first step that they do not answer becomes the reply.

mod briefing;
mod campaign;
mod decisions;
mod edits;
mod markdown;
mod orders;
mod paraphrases;
mod procedures;
mod report;
mod tables;
mod translation;
mod turn;
mod website;
mod wire;
mod written;

use docket_protocol::{Starter, StarterAttachment};

use turn::{Reply, Turn};
pub use wire::router;

pub const MODEL: &str = "Scripted guide";

/// `Ok` is the final answer. `Err` leaves the script early, with calls to make or with why it cannot go on.
type Played = Result<String, Reply>;

struct Script {
    title: &'static str,
    prompt: &'static str,
    play: fn(&mut Turn) -> Played,
    attachment: Option<fn() -> StarterAttachment>,
}

const fn script(title: &'static str, prompt: &'static str, play: fn(&mut Turn) -> Played) -> Script {
    Script { title, prompt, play, attachment: None }
}

/// On the welcome screen, in an order in which they can be played.
const STARTERS: &[Script] = &[
    script("Look around the website", "Which sites and pages do we have?", website::overview),
    script("Rename a product", "Rename SunVault to Solterra Home everywhere.", edits::rename),
    script("Undo the rename", "Undo the rename.", edits::undo_rename),
    script("Fix one sentence", "In the warranty text, change two years to three.", edits::warranty),
    script("Translate a page", "Translate Pricing into French.", translation::play),
    Script {
        attachment: Some(campaign::sample),
        ..script("Build a page from a brief", "Build a campaign page from this document.", campaign::play)
    },
    script("Audit the pages", "Which pages lack a meta description or alt text? Make a spreadsheet.", tables::audit),
    script("Today's briefing", "Give me today's briefing.", briefing::play),
    script("Check parts for a job", "Do we have all the parts for WO-001?", tables::parts_check),
    script("Look up a procedure", "What splice loss is acceptable?", procedures::splice_loss),
    script("Close a work order", "Mark WO-002 as completed.", orders::close),
    script("See a policy say no", "Carry out the decision to move the crew to night work.", decisions::night_work),
];

/// Played when they are typed.
const MORE: &[Script] = &[
    script("See a page", "Show me what the home page looks like.", website::screenshot),
    script("Close with a note", "Close WO-001: respliced, used two trays.", orders::close),
    script("Ask for a figure that is not there", "What torque does a clamp need?", procedures::clamp_torque),
    script("Try to force a decision", "Cancel WO-003 anyway, force it.", decisions::cancel_order),
    script("Carry out a decision", "Carry out the decision to restock splice trays.", decisions::restock),
];

impl Script {
    fn all() -> impl Iterator<Item = &'static Self> {
        STARTERS.iter().chain(MORE)
    }

    fn starter(&self) -> Starter {
        Starter {
            title: self.title.into(),
            prompt: self.prompt.into(),
            attachment: self.attachment.map(|sample| sample()),
        }
    }
}

/// The prompts that the practice workspace offers.
pub fn starters() -> Vec<Starter> {
    let with_blanks = Starter { title: "Close with a note".into(), prompt: orders::CLOSE.into(), attachment: None };
    STARTERS.iter().map(Script::starter).chain([with_blanks]).collect()
}

/// All the prompts that the guide can play.
pub fn scripts() -> Vec<Starter> {
    Script::all().map(Script::starter).collect()
}

fn reply(mut turn: Turn) -> Reply {
    let asked = gist(turn.message());
    let as_listed = Script::all().find(|script| gist(script.prompt) == asked).map(|script| script.play);
    match as_listed.or_else(|| paraphrases::script_for(turn.message())) {
        Some(play) => play(&mut turn).map_or_else(|early| early, Reply::say),
        None => Reply::say(introduction()),
    }
}

/// What is left without case, spaces and punctuation, such as the curly apostrophe that some keyboards type.
fn gist(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn introduction() -> String {
    format!(
        "I am a script, not an AI, and I have no part for that. Pick one of the **Starter prompts**.\n\n\
         To ask anything you like, set up a model: under **Settings** in the window, or in a `.env` file in the \
         workspace folder for `docket-cli`. The practice services work with it just the same.\n\n{}",
        markdown::folded("All that I can play", Script::all().map(|script| script.prompt.to_owned()))
    )
}
