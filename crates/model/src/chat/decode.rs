//! Reads an answer, streamed or whole.

use docket_protocol::Usage;
use serde_json::Value;

use super::{CALL_EXTRA, REASONING_FIELDS};
use crate::{
    calls::{Calls, Fragment},
    error::{Failure, Fault},
    json::{items, text},
    output::Output,
    rejection,
    response::{Decoded, Decoder, Stage},
};

#[derive(Default)]
pub struct ChatDecoder {
    calls: Calls,
    stage: Stage,
    /// The field that it came in, and all of it so far.
    reasoning: Option<(&'static str, String)>,
    usage: Option<Usage>,
}

impl ChatDecoder {
    /// A refusal is the model's own explanation, so it is shown like any other answer.
    fn words(&mut self, message: &Value, output: &mut Output) -> Result<(), Failure> {
        // Some servers send the same words under both names.
        if let Some(field) = REASONING_FIELDS.into_iter().find(|field| !text(&message[field]).is_empty()) {
            output.reasoning(text(&message[field]))?;
            self.reasoning.get_or_insert((field, String::new())).1.push_str(text(&message[field]));
        }
        let parts = items(&message["content"]).iter().filter(|part| part["type"] == "text").map(|part| &part["text"]);
        parts.chain([&message["content"], &message["refusal"]]).try_for_each(|part| output.text(text(part)))
    }

    fn count(&mut self, usage: &Value) {
        if let (Some(input), Some(output)) = (usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64()) {
            let cached = usage["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or_default();
            self.usage = Some(Usage { input, cached, output });
        }
    }

    fn finish_reason(&mut self, choice: &Value) -> Result<(), Failure> {
        match choice["finish_reason"].as_str().unwrap_or_default() {
            "" => Ok(()),
            "length" | "model_length" | "max_tokens" => Err(Fault::Capped.into()),
            "content_filter" => {
                Err(Fault::Filtered.because(rejection::tripped_categories(&choice["content_filter_results"])))
            }
            reason @ ("error" | "abort" | "insufficient_system_resource") => {
                Err(Fault::Cut.because(format!("finish_reason: {reason}")))
            }
            // Servers disagree on the reason to give for calls, so the calls themselves decide.
            _ => {
                self.stage = Stage::Finished;
                Ok(())
            }
        }
    }
}

impl Decoder for ChatDecoder {
    fn event(&mut self, name: Option<&str>, data: &str, output: &mut Output) -> Result<(), Failure> {
        match (name.unwrap_or_default(), data.trim()) {
            ("error", data) => Err(rejection::from_event(&serde_json::from_str(data).unwrap_or_else(|_| data.into()))),
            // A gateway may close a broken stream properly, so without a finish reason the calls must prove whole.
            (_, "[DONE]") if self.stage == Stage::Answering && !self.calls.look_complete() => {
                Err(Fault::Cut.because("The stream ended inside a tool call."))
            }
            (_, "[DONE]") => {
                self.stage = Stage::Closed;
                Ok(())
            }
            (name, data) => match serde_json::from_str::<Value>(data) {
                Ok(chunk) => {
                    check_for_error(&chunk)?;
                    // Azure's filter sends chunks with no choice, and choices with no delta.
                    let choice = &chunk["choices"][0];
                    self.words(&choice["delta"], output)?;
                    for call in items(&choice["delta"]["tool_calls"]) {
                        output.count_call(self.calls.add(&Fragment::read(call))?)?;
                    }
                    self.count(&chunk["usage"]);
                    self.finish_reason(choice)
                }
                Err(_) if data.is_empty() || !matches!(name, "" | "message") => Ok(()),
                // Skipping it could drop a piece from the middle of a call.
                Err(error) => Err(Fault::Unreadable.because(error)),
            },
        }
    }

    fn whole(&mut self, body: &Value, output: &mut Output) -> Result<(), Failure> {
        check_for_error(body)?;
        let choice = &body.get("choices").ok_or(Fault::WebPage)?[0];
        self.words(&choice["message"], output)?;
        self.count(&body["usage"]);
        for (call, index) in items(&choice["message"]["tool_calls"]).iter().zip(0..) {
            output.count_call(self.calls.add(&Fragment::read(call).at(index))?)?;
        }
        self.finish_reason(choice)
    }

    fn stage(&self) -> Stage {
        self.stage
    }

    fn finish(&mut self, output: &Output) -> Result<Decoded, Failure> {
        let extras = self.calls.extras().map(|extras| (CALL_EXTRA, extras));
        let calls = output.require_answer(self.calls.finish()?)?;
        let reasoning = self.reasoning.take().filter(|_| !calls.is_empty()).map(|(field, text)| (field, text.into()));
        let kept: Vec<(&str, Value)> = reasoning.into_iter().chain(extras).collect();
        let replay = (!kept.is_empty()).then(|| kept.into_iter().collect());
        Ok(Decoded { calls, replay, usage: self.usage })
    }
}

fn check_for_error(body: &Value) -> Result<(), Failure> {
    let is_error = !body["error"].is_null() || body["type"] == "error" || body["object"] == "error";
    if is_error { Err(rejection::from_event(body)) } else { Ok(()) }
}
