//! What a script sees of the turn so far, and how it asks for the next step.

use std::collections::{HashSet, VecDeque};

use serde_json::{Deserializer, Value, json};

use super::markdown::{blocks, reason};
use super::written::Written;
use crate::server::Connection;

const LOAD_SKILL: &str = "load_skill";

pub struct Turn {
    pub instructions: String,
    pub prompt: String,
    pub offered: HashSet<String>,
    /// The steps taken since the prompt that the script has not yet replayed.
    pub steps: VecDeque<Vec<Answered>>,
}

pub struct Answered {
    pub tool: String,
    pub text: String,
}

pub struct Reply {
    pub text: String,
    /// Each tool as the model knows it, with its arguments.
    pub calls: Vec<(String, Value)>,
}

impl Reply {
    pub fn say(text: String) -> Self {
        Self { text, calls: Vec::new() }
    }
}

impl Connection {
    pub fn call(self, tool: &'static str, arguments: Value) -> Call {
        Call { connection: self, tool, built_in: None, arguments }
    }

    /// A call of one of Docket's own tools, which is of use only while this service offers `tool`.
    pub fn through(self, built_in: &'static str, tool: &'static str, arguments: Value) -> Call {
        Call { connection: self, tool, built_in: Some(built_in), arguments }
    }
}

pub struct Call {
    connection: Connection,
    tool: &'static str,
    built_in: Option<&'static str>,
    pub arguments: Value,
}

impl Call {
    fn name(&self) -> String {
        self.built_in.map_or_else(|| self.alias(), Into::into)
    }

    fn alias(&self) -> String {
        format!("{}__{}", self.connection.name, self.tool)
    }
}

/// The service's JSON, or in Markdown why there is none.
pub type Read = Result<Value, String>;

impl Turn {
    /// The person's own words. Docket names the attachments after them.
    pub fn message(&self) -> &str {
        self.prompt.split("\n\n[Attached").next().unwrap_or_default()
    }

    /// Opens a script as a model would. The script goes the same way whatever the skill says, or with none on offer.
    pub fn skill(&mut self, name: &str) -> Result<(), Reply> {
        if self.steps.is_empty() && self.offered.contains(LOAD_SKILL) {
            return Err(Reply { text: String::new(), calls: vec![(LOAD_SKILL.into(), json!({ "skill_name": name }))] });
        }
        if self.steps.front().is_some_and(|step| step.iter().all(|answered| answered.tool == LOAD_SKILL)) {
            self.steps.pop_front();
        }
        Ok(())
    }

    /// Runs reads together, after saying `lead`.
    pub fn read(&mut self, lead: &str, calls: Vec<Call>) -> Result<Vec<Read>, Reply> {
        if let Some(call) = self.missing(&calls) {
            return Err(Reply::say(self.unavailable(call)));
        }
        Ok(self.step(lead, calls)?.iter().map(|text| read(text)).collect())
    }

    /// One read without which the script cannot go on. `what` completes "I could not read".
    pub fn need(&mut self, lead: &str, what: &str, call: Call) -> Result<Value, Reply> {
        needed(what, self.read(lead, vec![call])?.remove(0))
    }

    /// Proposes changes in one step, so that they share a review. `found` is said even if they cannot be proposed.
    pub fn write(&mut self, found: &str, lead: &str, calls: Vec<Call>) -> Result<Vec<Written>, Reply> {
        self.may_change(found, &calls)?;
        Ok(self.step(&format!("{found}\n\n{lead}"), calls)?.iter().map(|text| Written::read(text)).collect())
    }

    /// Runs one of Docket's own tools, and gives its report. `what` completes "I could not".
    pub fn built_in(&mut self, lead: &str, what: &str, call: Call) -> Result<Value, Reply> {
        let calls = vec![call];
        self.may_change("", &calls)?;
        let result = self.step(lead, calls)?.remove(0);
        serde_json::from_str(&result).map_err(|_| {
            // A report that was cut short may be of changes that were sent.
            Reply::say(match result.starts_with('{') {
                true => "Docket's report was cut short, so I cannot sum it up. **Changes** has each outcome.".into(),
                false => format!("I could not {what}. {}", reason(result.trim_start_matches("Error: "))),
            })
        })
    }

    fn may_change(&self, found: &str, calls: &[Call]) -> Result<(), Reply> {
        let Some(call) = self.missing(calls) else { return Ok(()) };
        let why = if self.is_connected(call.connection) { look_only(call) } else { self.unavailable(call) };
        Err(Reply::say(blocks([found.to_owned(), why])))
    }

    fn step(&mut self, lead: &str, calls: Vec<Call>) -> Result<Vec<String>, Reply> {
        if calls.is_empty() {
            return Ok(Vec::new());
        }
        match self.steps.pop_front() {
            None => {
                let calls = calls.into_iter().map(|call| (call.name(), call.arguments)).collect();
                Err(Reply { text: lead.to_owned(), calls })
            }
            Some(step) if calls.iter().map(Call::name).eq(step.iter().map(|answered| answered.tool.as_str())) => {
                Ok(step.into_iter().map(|answered| answered.text).collect())
            }
            Some(_) => Err(Reply::say(
                "The steps so far are not the ones in my script, so I cannot carry on from here. Send the message \
                 again and I will start from the top."
                    .into(),
            )),
        }
    }

    /// A step that has already run needs no tool, so its results are reported even if the service has gone since.
    fn missing<'a>(&self, calls: &'a [Call]) -> Option<&'a Call> {
        let is_offered = |call: &Call| self.offered.contains(&call.name()) && self.offered.contains(&call.alias());
        calls.iter().find(|call| self.steps.is_empty() && !is_offered(call))
    }

    fn is_connected(&self, connection: Connection) -> bool {
        let prefix = format!("{}__", connection.name);
        self.offered.iter().any(|tool| tool.starts_with(&prefix))
    }

    fn unavailable(&self, call: &Call) -> String {
        let title = call.connection.title;
        let cause = if self.is_connected(call.connection) {
            format!("I need the tool `{}` of **{title}** for this, and it is not on offer.", call.tool)
        } else {
            format!("I need **{title}** for this, and it is not connected, or is switched off or renamed.")
        };
        format!("{cause} Check the service under **Settings**, or with `docket-cli doctor`, then ask again.")
    }
}

fn look_only(call: &Call) -> String {
    format!(
        "I changed nothing, because **{}** offers me no tool for this change. That is what **Look only** does. Choose \
         **Change after my review** for it under **Settings** (`\"profile\": \"execute\"` in `mcp.json`), then ask again.",
        call.connection.title
    )
}

pub fn needed(what: &str, read: Read) -> Result<Value, Reply> {
    read.map_err(|why| Reply::say(format!("I could not read {what}, so I stopped there and changed nothing. {why}")))
}

fn read(text: &str) -> Read {
    if let Some(error) = text.strip_prefix("Error: ") {
        return Err(format!("The service said: {}", reason(error)));
    }
    if let Some(why) = text.strip_prefix("No result.").or_else(|| text.strip_prefix("Not sent.")) {
        return Err(format!("No result came back. {}", reason(why)).trim_end().to_owned());
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let Some(Ok(mut answer)) = values.next() else {
        return Err("The answer was cut short, or is not in the form that I expect.".to_owned());
    };
    number_passages(&mut answer, &text[values.byte_offset()..]);
    Ok(answer)
}

/// After a result Docket lists its passages as `[1] "Title"`. Each gets that as its `number`.
fn number_passages(answer: &mut Value, after: &str) {
    let listed: Vec<_> = after.lines().filter_map(|line| line.strip_prefix('[')?.split_once("] ")).collect();
    for passage in answer.as_array_mut().into_iter().flatten() {
        let Some(title) = passage["title"].as_str().map(|title| format!("{title:?}")) else { continue };
        let number = listed.iter().find(|(_, rest)| rest.starts_with(&title));
        if let Some(number) = number.and_then(|(number, _)| number.parse::<u32>().ok()) {
            passage["number"] = number.into();
        }
    }
}
