//! Reads what a server said when it refused a request, in an error response or inside a stream.

use reqwest::StatusCode;
use serde_json::Value;

use crate::{
    error::{Failure, Fault},
    quirks::{Fix, Quirk},
    retry,
};

// Many servers give no code, so their wording is all there is to go by.
const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size_error",
    "request_too_large",
    "maximum context length",
    "context window",
    "context size",
    "prompt is too long",
    "exceed context limit",
    "exceeds the maximum number of tokens",
    // More tokens than a whole minute allows. It comes as a 429, but waiting cannot help.
    "request too large",
];
const NO_TOOLS: &[&str] = &[
    "not support tool",
    "not support function",
    "support tool use",
    "tools is not supported",
    "tools are not supported",
    "tools param requires",
    "enable-auto-tool-choice",
];
const WRONG_API: &[&str] = &[
    "operationnotsupported",
    "operation is unsupported",
    "not a chat model",
    "only supported in v1/",
    "unsupported_api_for_model",
    "not supported with responses api",
    "not supported with the responses api",
    "not support responses",
    "not support the responses",
    "responses api is not",
];
const BAD_REPLAY: &[&str] = &[
    "invalid_encrypted_content",
    "encrypted content for item",
    "without its required",
    "item with id",
    "`thinking` block",
    "thinking block",
    "redacted_thinking",
    "reasoning_content",
    "'reasoning' is unsupported",
];
/// From the chat templates of Gemma and Mistral, which local servers pass on with any status.
const OUT_OF_TURN: &[&str] = &["roles must alternate", "unexpected role 'user' after role 'tool'"];
const BAD_PICTURE: &[&str] = &[
    "image_url",
    "input_image",
    "image input",
    "image.source",
    "invalid_image",
    "invalid image",
    "unsupported image",
    "process image",
    "support image",
    "support vision",
    "multimodal",
];
/// A smaller number in a refusal is a position or a version, not a model's limit.
const SMALLEST_CAP: u64 = 1000;
const NO_SUCH_MODEL: &[&str] = &["deploymentnotfound", "model_not_found", "unknown_model", "modeldeprecated"];
const BLOCKED: &[&str] = &["content_filter", "content_policy_violation", "invalid_prompt"];

pub fn from_response(status: StatusCode, body: &[u8]) -> Failure {
    let body = serde_json::from_slice(body).unwrap_or_else(|_| match body.trim_ascii() {
        [] | [b'<', ..] => Value::Null,
        text => String::from_utf8_lossy(text).into(),
    });
    Failure { status: Some(status.as_u16()), ..Rejection::read(Some(status), &body).failure() }
}

/// For an error that came after the status 200.
pub fn from_event(event: &Value) -> Failure {
    Rejection::read(None, event).failure()
}

struct Rejection<'a> {
    status: Option<StatusCode>,
    error: &'a Value,
    code: &'a str,
    parameter: &'a str,
    message: String,
    /// The code, type and message, in lower case.
    words: String,
}

impl<'a> Rejection<'a> {
    fn read(status: Option<StatusCode>, body: &'a Value) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
        let text = |key: &str| error[key].as_str().unwrap_or_default();
        let message = match [&error["message"], &error["detail"], error].into_iter().find_map(Value::as_str) {
            Some(message) => message.to_owned(),
            None if error.is_null() => String::new(),
            None => error.to_string(),
        };
        let numbered = || error["code"].as_u64().or_else(|| text("code").parse().ok());
        Self {
            status: status.or_else(|| StatusCode::from_u16(numbered()?.try_into().ok()?).ok()),
            error,
            code: text("code"),
            parameter: text("param"),
            words: format!("{} {} {message}", text("code"), text("type")).to_lowercase(),
            message,
        }
    }

    fn failure(self) -> Failure {
        let fault = self.fault();
        let status = self.status.map(|status| format!("HTTP {status}")).unwrap_or_default();
        let detail = [status.as_str(), self.code, &self.filter_categories(), &self.message];
        let detail = detail.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        Failure {
            wait: retry::wait_in_words(&self.words),
            fixes: self.fixes(fault),
            wants_other_api: fault == Fault::WrongApi
                || (self.names("reasoning") && self.says(&["/responses", "responses api"])),
            ..fault.because(detail)
        }
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    fn fault(&self) -> Fault {
        let status = self.status.map(|status| status.as_u16());
        let too_many_messages = self.code == "array_above_max_length" && self.parameter == "messages";
        let lacks_model = self.says(&["model"]) && self.says(&["not found", "does not exist"]);
        match status {
            _ if self.says(&["insufficient_quota", "billing_hard_limit_reached", "credit balance is too low"]) => {
                Fault::Quota
            }
            Some(402) => Fault::Quota,
            Some(401) => Fault::KeyRefused,
            _ if self.says(&["invalid_api_key", "api key not valid"]) => Fault::KeyRefused,
            _ if BLOCKED.contains(&self.code) => Fault::PromptBlocked,
            Some(413) => Fault::Overflow,
            _ if self.says(OVERFLOW) || too_many_messages => Fault::Overflow,
            Some(429) => Fault::RateLimited,
            _ if self.says(OUT_OF_TURN) => Fault::Rejected,
            _ if self.says(NO_TOOLS) => Fault::NoTools,
            _ if self.parameter == "tools" && self.code == "unsupported_parameter" => Fault::NoTools,
            _ if self.says(WRONG_API) => Fault::WrongApi,
            _ if self.code == "previous_response_not_found" || self.parameter == "previous_response_id" => {
                Fault::SessionLost
            }
            Some(400 | 404) if self.says(&["previous response", "previous_response_id"]) => Fault::SessionLost,
            _ if self.says(NO_SUCH_MODEL) || self.says(&["not_found_error model:"]) => Fault::UnknownModel,
            // An error page that repeats the path may well hold the word "model".
            Some(400 | 404) if lacks_model && !self.says(&["/completions", "/responses", "/messages"]) => {
                Fault::UnknownModel
            }
            Some(400) if self.says(&["api version", "api-version"]) => Fault::ApiVersion,
            Some(403) => Fault::Forbidden,
            Some(300..400 | 404 | 405 | 501) => Fault::WrongEndpoint,
            Some(408 | 409 | 500..) => Fault::Unavailable,
            Some(_) => Fault::Rejected,
            None if self.says(&["rate_limit", "rate limit", "too_many_requests"]) => Fault::RateLimited,
            None if self.says(&["invalid_request"]) => Fault::Rejected,
            None => Fault::Unavailable,
        }
    }

    /// Gateways drop `param` and keep the message, and Anthropic has no `param`.
    fn names(&self, name: &str) -> bool {
        self.parameter.contains(name) || self.words.contains(name)
    }

    fn fixes(&self, fault: Fault) -> Vec<Fix> {
        // Local servers refuse a picture with any status, 500 included. Other refusals may quote a name like "x-multimodal".
        let is_about_more =
            matches!(fault, Fault::RateLimited | Fault::Quota | Fault::KeyRefused | Fault::UnknownModel);
        let picture = (self.says(BAD_PICTURE) && !is_about_more).then_some(Fix::WithoutPictures);
        // Such a model cannot think on in a step that began without thinking, as one by another model did.
        if self.says(&["expected `thinking`", "must start with a thinking block"]) {
            return vec![Fix::Quirk(Quirk::NoThinking)];
        }
        if self.says(BAD_REPLAY) {
            return vec![Fix::WithoutReplays];
        }
        if !matches!(fault, Fault::Rejected | Fault::NoTools | Fault::ApiVersion) {
            return picture.into_iter().collect();
        }
        let quirks = [
            (self.says(OUT_OF_TURN), Quirk::StrictTurns),
            (self.names("reasoning_effort"), Quirk::NoReasoningWithTools),
            (
                self.names("description") && self.says(&["string_above_max_length", "too long"]),
                Quirk::ShortDescriptions,
            ),
            (self.names("stream_options") || self.names("include_usage"), Quirk::NoUsage),
            (self.parameter == "stream", Quirk::NoStreaming),
            (self.parameter.starts_with("include") || self.names("encrypted"), Quirk::NoSealedReasoning),
            (self.names("reasoning") || self.names("display"), Quirk::NoSummaries),
            (self.names("thinking"), Quirk::NoThinking),
            (self.names("cache_control"), Quirk::NoCaching),
        ];
        let quirks = quirks.into_iter().filter_map(|(is_named, quirk)| is_named.then_some(Fix::Quirk(quirk)));
        picture.into_iter().chain(self.stated_cap().map(Fix::OutputCap)).chain(quirks).collect()
    }

    /// Reads "max_tokens: 32000 > 8192, which is the maximum" and its kin.
    fn stated_cap(&self) -> Option<u64> {
        let words = self.message.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
        let numbers = words.filter_map(|word| word.replace(',', "").parse().ok());
        numbers.filter(|number| *number >= SMALLEST_CAP).min().filter(|_| self.names("max_tokens"))
    }

    fn filter_categories(&self) -> String {
        let places = ["/innererror/content_filter_result", "/inner_error/content_filter_results"];
        places.iter().find_map(|place| self.error.pointer(place)).map(tripped_categories).unwrap_or_default()
    }
}

/// The categories for which Azure's content filter held something back.
pub fn tripped_categories(results: &Value) -> String {
    let tripped = results.as_object().into_iter().flatten().filter(|(_, result)| result["filtered"] == true);
    tripped.map(|(category, _)| category.as_str()).collect::<Vec<_>>().join(", ")
}
