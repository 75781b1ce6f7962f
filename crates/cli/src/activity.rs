//! Printing a turn as it happens, and working out how it ended.

use std::io::{IsTerminal, stdout};

use docket_engine::Unfolded;
use docket_protocol::*;

use crate::ledger::Ledger;
use crate::terminal::{print, report, tell};
use crate::{Exit, outcome, review};

pub struct Activity {
    /// The text on stdout that still lacks its line end, and whether any came before it.
    line_open: bool,
    printed: bool,
    /// Set on a terminal. A pipe gets the Markdown as the model wrote it.
    unfolded: Option<Unfolded>,
    said_scripted: bool,
    said_remote: bool,
    in_remote_answer: bool,
    ended: Option<Exit>,
    reported: Vec<String>,
    /// Until then, what is said of a conversation is about the repair of an earlier run.
    pub has_begun: bool,
    pub ledger: Ledger,
}

impl Activity {
    pub fn new(ledger: Ledger) -> Self {
        Self {
            line_open: false,
            printed: false,
            unfolded: stdout().is_terminal().then(Unfolded::default),
            said_scripted: false,
            said_remote: false,
            in_remote_answer: false,
            ended: None,
            reported: Vec::new(),
            has_begun: false,
            ledger,
        }
    }

    pub fn show(&mut self, event: &Event) {
        match event {
            Event::Item { .. } | Event::Call { .. } if !self.has_begun => {}
            Event::Streamed { part: AnswerPart::Text, text, .. } => {
                if !self.line_open && self.printed {
                    print("\n");
                }
                print(&self.unfolded.as_mut().map_or_else(|| text.clone(), |unfolded| unfolded.push(text)));
                (self.line_open, self.printed) = (true, true);
            }
            Event::Item { item, .. } => self.item(&item.body),
            Event::Call { call, .. } if call.change.is_none() => self.call(call),
            Event::Change { change } => self.ledger.show(change),
            Event::Conversation { summary: ConversationSummary { turn: Turn::Retrying { until, problem }, .. } } => {
                let seconds = (until.0 - Timestamp::now().0).max(0) as u64;
                tell(&format!("{} Trying again in {} s.", problem.message, seconds.div_ceil(1000)));
            }
            Event::Problem { problem } => self.ended = Some(self.report_once(problem)),
            _ => {}
        }
    }

    /// A full disk fails the turn, the outbox and the command alike.
    pub fn report_once(&mut self, problem: &Problem) -> Exit {
        if self.reported.contains(&problem.message) {
            return problem.into();
        }
        self.reported.push(problem.message.clone());
        report(problem)
    }

    fn item(&mut self, item: &ItemBody) {
        match item {
            ItemBody::Message { .. } => {}
            ItemBody::Answer { state, scripted, remote, sources, .. } => {
                if *state != AnswerState::Streaming && std::mem::take(&mut self.line_open) {
                    print(&(self.unfolded.as_mut().map(Unfolded::finish).unwrap_or_default() + "\n"));
                }
                for Source { number, passage } in sources {
                    let url = passage.url.as_deref().unwrap_or_default();
                    print(&format!("{}\n", visible(format!("[{number}] {} {url}", passage.title).trim_end())));
                }
                if *remote && !std::mem::replace(&mut self.said_remote, true) {
                    tell("(This is a remote agent. Its tools run outside Docket's review.)");
                }
                self.in_remote_answer = *remote;
                if *scripted && !std::mem::replace(&mut self.said_scripted, true) {
                    tell("(The guide that answers here is scripted. It is not an AI.)");
                }
            }
            ItemBody::Notice { notice: Notice::Warning { problem } } => drop(report(problem)),
            ItemBody::Notice { notice: Notice::Failed { problem } | Notice::Blocked { problem } } => {
                self.ended = Some(report(problem));
            }
            ItemBody::Notice { notice: Notice::Summary { complete, .. } } => tell(match complete {
                true => "(Earlier messages were summarised to make room.)",
                false => "(Earlier messages were left out to make room, and not all of them could be summarised.)",
            }),
            ItemBody::Notice { notice: Notice::StepLimit { steps } } => {
                tell(&format!("Paused after {steps} steps. To go on: docket-cli ask --continue \"Go on\""));
                self.ended = Some(Exit::Failed);
            }
            ItemBody::Notice { notice: Notice::Stopped | Notice::Interrupted } => {
                tell("Stopped.");
                self.ended = Some(Exit::Failed);
            }
        }
    }

    fn call(&mut self, call: &CallView) {
        let verdict = match call.state {
            CallState::Preparing | CallState::Running => return,
            CallState::InReview | CallState::Unconfirmed | CallState::Unapproved => return,
            // Nothing says whether an agent's own call read or wrote.
            CallState::Done if self.in_remote_answer => "ran",
            CallState::Done => "read",
            CallState::Queued => "in the outbox",
            CallState::Denied => "denied",
            CallState::Failed => "failed",
            CallState::Refused => "refused",
            CallState::Declined => "declined",
            CallState::Stopped => "stopped",
            CallState::Unknown => "outcome unknown",
        };
        tell(&outcome::with_verdict(verdict, call));
        if let Some(denial) = &call.denial {
            tell(&review::denial(denial));
            self.ended = Some(Exit::Denied);
        }
    }

    pub fn exit(&self) -> Exit {
        match self.ledger.exit() {
            Exit::Denied => Exit::Denied,
            by_changes => self.ended.unwrap_or(by_changes),
        }
    }
}
