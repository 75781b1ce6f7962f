//! The built-in tool that reads on in a long result or attachment, or searches it.

mod json;

use docket_model::ToolSpec;
use docket_protocol::{Arguments, Fate, Problem, Timestamp, ToolCall};
use docket_store::Log;
use serde::Deserialize;
use serde_json::json;

use super::built_in::{answer, answered, request, spec};
use crate::Engine;
use crate::history::{READ_MORE, size, whole_text};

/// For the lines around a page, which must not push it over the size of a slice.
const HEADING_BYTES: usize = 400;
const SMALLEST_PAGE: usize = 100;
/// Characters on each side of a match.
const AROUND: usize = 120;

pub(super) fn tool() -> ToolSpec {
    let text = |about: &str| json!({ "type": "string", "description": about });
    let properties = json!({
        "source": text("As the note at the cut gives it."),
        "offset": { "type": "integer", "description": "Where to go on: in characters, or in items for a list." },
        "find": text("Gives only the places, or the items of a list, that hold this text. Capitals do not matter."),
        "path": text("For JSON: the value to read, such as `pages.3.body`."),
        "where": {
            "type": "object",
            "additionalProperties": true,
            "description": "For a JSON list: keeps the items whose fields have these values. null means empty or missing.",
        },
        "fields": { "type": "array", "items": { "type": "string" }, "description": "For a JSON list: the fields to give." },
    });
    let description = "Reads on in a result or an attachment that Docket has cut, or filters it. It reads the stored \
        copy, and calls no service. Filter rather than read all.";
    spec(READ_MORE, description, properties, &["source"])
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    source: String,
    offset: usize,
    find: String,
    path: String,
    #[serde(rename = "where")]
    having: Arguments,
    fields: Vec<String>,
}

impl Wanted {
    /// At most about `room` bytes.
    fn given(&self, whole: &str, room: usize) -> Result<String, String> {
        if self.path.is_empty() && self.having.is_empty() && self.fields.is_empty() {
            return self.in_text(whole, room);
        }
        json::given(self, whole, room)
    }

    fn in_text(&self, text: &str, room: usize) -> Result<String, String> {
        let all = text.chars().count();
        let Some((start, _)) = text.char_indices().nth(self.offset) else {
            return Err(format!("It has only {all} characters."));
        };
        if !self.find.is_empty() {
            return Ok(self.places(text, room));
        }
        let page = size::start_of(&text[start..], room);
        let (from, to) = (self.offset, self.offset + page.chars().count());
        let next = if to < all { format!("Go on with offset {to}.") } else { "That is the end.".to_owned() };
        let warning = if page.len() < text.len() { " Never write back a value that is cut." } else { "" };
        Ok(format!("[Characters {from} to {to} of {all}. {next}{warning}]\n{page}"))
    }

    fn places(&self, text: &str, room: usize) -> String {
        let (folded_text, spellings) = (folded(text), spellings(&self.find));
        let wanted = spellings.iter().find(|it| folded_text.contains(*it)).unwrap_or(&spellings[0]);
        let (mut lines, mut count, mut next, length) = (String::new(), 0, None, wanted.chars().count());
        let (mut byte, mut place, mut shown_to) = (0, 0, 0);
        // Both only move forward, so a long text is gone through once.
        let (mut rest, mut rest_at) = (text.chars(), 0);
        for (found, _) in folded_text.match_indices(wanted) {
            (place, byte, count) = (place + folded_text[byte..found].chars().count(), found, count + 1);
            if place < self.offset || place + length <= shown_to || next.is_some() {
                continue;
            }
            let from = place.saturating_sub(AROUND);
            rest.by_ref().take(from - rest_at).for_each(drop);
            (rest_at, shown_to) = (from, place + length + AROUND);
            let line = format!("\nAt {from}: {}", rest.clone().take(shown_to - from).collect::<String>());
            match lines.is_empty() || lines.len() + line.len() <= room {
                true => lines += &line,
                false => next = Some(place),
            }
        }
        let more = next.map(|place| format!(" For more, go on with offset {place}.")).unwrap_or_default();
        format!("[Matches in the whole text: {count}.{more} These are excerpts. Never write one back.]{lines}")
    }
}

/// The text that a call of this tool pages through, and the byte at which its page starts.
pub(super) fn paged(call: &ToolCall, log: &Log) -> Option<(String, usize)> {
    let Wanted { source, path, offset, .. } = request(call).ok()?;
    let whole = whole_text(log, &source)?;
    let text = if path.is_empty() { whole } else { json::text_at(&whole, &path)? };
    let (start, _) = text.char_indices().nth(offset)?;
    Some((text, start))
}

/// In small letters, one for each character, so that a place in it is the same place in the text.
fn folded(text: &str) -> String {
    text.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

/// The ways in which a result may hold a text, in small letters: as it is, in JSON, and in JSON inside a JSON string.
fn spellings(text: &str) -> Vec<String> {
    let in_json = |text: &str| {
        let quoted = json!(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let once = in_json(text);
    let mut all = [text, &once, &in_json(&once)].map(|it| [folded(it), folded(&escaped(it))]).concat();
    all.dedup();
    all
}

/// As the many servers write it whose JSON is all ASCII.
fn escaped(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}

impl Engine {
    pub(super) fn read_more(&self, call: &ToolCall, log: &Log) -> Result<Fate, Problem> {
        let started_at = Timestamp::now();
        let model = match self.active_model() {
            Ok(model) => model.config,
            Err(problem) => return Ok(Fate::Unanswered { problem, started_at }),
        };
        let budget = self.budget(&model, &self.window(&model, log)?);
        let room = budget.slice().min(budget.result_characters).saturating_sub(HEADING_BYTES).max(SMALLEST_PAGE);
        let given = request(call).and_then(|it: Wanted| {
            it.given(&whole_text(log, &it.source).ok_or("`source` must be one that a note at a cut gave.")?, room)
        });
        Ok(given.map_or_else(|reason| Fate::Refused { reason }, |text| answered(answer(text), started_at)))
    }
}
