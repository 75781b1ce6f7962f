//! Talking to the person. Text from models and servers cannot steer the terminal, and nothing waits for a pipe.

use std::io::{IsTerminal, Write, stderr, stdin, stdout};

use async_trait::async_trait;
use docket_engine::{named_browser, open_in_browser};
use docket_protocol::{Consent, Host, Problem, visible};

use crate::Exit;

fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for piece in text.split_inclusive(['\n', '\t']) {
        let body = piece.trim_end_matches(['\n', '\t']);
        shown += &visible(body);
        shown += &piece[body.len()..];
    }
    shown
}

/// To stdout, exactly as it is unless that is a terminal. A reader that has gone away is no reason to drop a turn.
pub fn print(text: &str) {
    let mut out = stdout().lock();
    let text = if out.is_terminal() { &harmless(text) } else { text };
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).ok();
}

/// A line to stderr.
pub fn tell(text: &str) {
    writeln!(stderr(), "{}", harmless(text)).ok();
}

pub fn describe(problem: &Problem, indent: &str) -> String {
    let detail = problem.detail.iter().flat_map(|detail| detail.lines()).map(|line| format!("\n{indent}  {line}"));
    format!("{}\n{indent}{}{}", problem.message, problem.next_step, detail.collect::<String>())
}

pub fn report(problem: &Problem) -> Exit {
    tell(&describe(problem, ""));
    problem.into()
}

pub fn is_interactive() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// `None` where there is no terminal to ask on, or its input has ended.
pub async fn ask_line(question: &str) -> Option<String> {
    if !is_interactive() {
        return None;
    }
    write!(stderr(), "{} ", harmless(question)).ok();
    let line = tokio::task::spawn_blocking(|| stdin().lines().next()).await.ok()??.ok()?;
    Some(line.trim().to_owned())
}

pub async fn ask_yes(question: &str) -> Option<bool> {
    Some(matches!(ask_line(&format!("{question} [y/N]")).await?.to_lowercase().as_str(), "y" | "yes"))
}

pub async fn ask_secret(question: &str) -> Option<String> {
    if !is_interactive() {
        return None;
    }
    let prompt = format!("{}: ", visible(question));
    let secret = tokio::task::spawn_blocking(|| rpassword::prompt_password(prompt)).await.ok()?.ok()?;
    Some(secret).filter(|secret| !secret.trim().is_empty())
}

/// `None` if Ctrl-C came first.
pub async fn until_interrupted<T>(work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        done = work => Some(done),
        Ok(()) = tokio::signal::ctrl_c() => None,
    }
}

/// Whether someone, or a script that names its own browser, is there to sign in.
pub fn can_sign_in() -> bool {
    is_interactive() || named_browser().is_some()
}

pub struct Terminal {
    /// `--workspace` was given, which is the person's consent to what its files ask for.
    pub named: bool,
}

#[async_trait]
impl Host for Terminal {
    fn open_browser(&self, url: &str) -> Result<(), Problem> {
        tell(&format!("Go on in your browser. If it does not open, go to:\n{url}"));
        // A person at a terminal can still follow the address above.
        open_in_browser(url).or_else(|error| match is_interactive() {
            true => Ok(()),
            false => Err(Problem::setup("The browser did not open.", "Set BROWSER to its program.").with_detail(error)),
        })
    }

    async fn confirm(&self, consent: &Consent) -> bool {
        if self.named {
            return true;
        }
        tell(&consent.question());
        ask_yes(consent.title()).await.unwrap_or_else(|| {
            tell("To allow it without a terminal, name the folder with --workspace.");
            false
        })
    }

    fn remembers(&self) -> bool {
        !self.named
    }
}
