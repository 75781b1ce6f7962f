//! The list in an earlier result. A model does not see the ids of its calls, so it names the tool.

use docket_documents::{data_of, list_in, paths_in};
use docket_protocol::{Fate, ToolCall};
use docket_store::Log;
use serde_json::Value;

use crate::view;

#[derive(Default)]
pub(super) struct Earlier {
    pub items: Vec<Value>,
    /// Why it may lack some.
    pub gaps: Vec<String>,
}

fn is_of(call: &ToolCall, tool: &str) -> bool {
    let names =
        |it: &docket_protocol::CallTarget| it.tool == tool || docket_gate::alias(&it.connection, &it.tool) == tool;
    call.target.as_ref().is_some_and(names)
}

/// From all calls of `tool` in the latest step that called it.
pub(super) fn earlier(log: &Log, tool: &str, path: &str) -> Result<Earlier, String> {
    let step = log.answers().rev().map(|(_, answer)| answer).find(|it| it.calls.iter().any(|call| is_of(call, tool)));
    let step = step.ok_or_else(|| format!("{tool:?} has not been called in this conversation. Call it first."))?;
    let (mut earlier, mut answered) = (Earlier::default(), false);
    for call in step.calls.iter().filter(|call| is_of(call, tool)) {
        let asked = view::running(call, None);
        let name = format!("{} {}", asked.title, asked.summary).trim_end().to_owned();
        match log.fate(&call.id) {
            Some((Fate::Answered { output, .. }, _)) if !output.is_error => {
                let paths = || data_of(output).as_ref().map(paths_in).unwrap_or_default().join(", ");
                let no_list = || format!("The result of {tool} has no list there. Set `list`. Its paths: {}.", paths());
                let list = list_in(output, path).ok_or_else(no_list)?;
                earlier.items.extend(list.items);
                earlier.gaps.extend(list.is_one_page.then(|| format!("{name}: The service has more than it listed.")));
                answered = true;
            }
            _ => earlier.gaps.push(format!("{name}: It gave no list.")),
        }
    }
    if answered { Ok(earlier) } else { Err(format!("The latest call of {tool} gave no result.")) }
}
