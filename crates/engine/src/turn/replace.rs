//! Exact edits: the model gives the words, and Docket reads each record and splices them in.

mod report;

use std::collections::BTreeMap;

use docket_documents::{Spared, splice};
use docket_gate::record::{Draft, Editor, Pending, fields, key, snapshot, values_of};
use docket_mcp::{Caller, has_fixed_form};
use docket_model::ToolSpec;
use docket_protocol::{Arguments, Change, Problem, Replacement, Timestamp, ToolCall};
use serde::Deserialize;
use serde_json::{Value, json};

use self::report::{EXAMPLES, Gap, drawn};
use super::built_in::{self, Drawn, REPLACE_TEXT, spec};
use crate::change_view::described;
use crate::{Engine, wording};

const MOST_CHANGES: usize = 2_000;

pub(super) fn tool(editors: &[Editor]) -> ToolSpec {
    let flag = |about: &str| json!({ "type": "boolean", "description": about });
    let object = json!({ "type": "object", "additionalProperties": true });
    let names = |all: bool| -> Vec<String> {
        editors.iter().filter(|it| all || !it.recipe.everywhere.is_empty()).map(|it| it.listed.alias()).collect()
    };
    let mut properties = json!({
        "tool": { "type": "string", "enum": names(true), "description": "The tool that saves the records." },
        "records": {
            "type": "array",
            "items": object,
            "description": "For each record, the arguments of `tool` that name it, without any new values.",
        },
        "field": { "type": "string", "description": "Without it, every text field." },
        "find": { "type": "string", "description": "The words as a reader sees them. Not a pattern." },
        "replace": { "type": "string" },
        "every_match": flag("Without it, a record with several matches is reported and left alone."),
        "any_case": flag("Also where the capitals differ."),
        "inside_words": flag("Also inside longer words."),
        "in_markup": flag("Also inside tags and addresses. Only if the person asks: it can break links."),
    });
    if let walkable @ [_, ..] = names(false).as_slice() {
        properties["everywhere"] = flag(&format!(
            "In place of `records`: every match in every record, with shared content that searches miss. For {}.",
            walkable.join(", "),
        ));
        properties["within"] = object;
        properties["within"]["description"] = "Narrows `everywhere` by arguments of `tool`, such as a language.".into();
    }
    let description = "Replaces words in the text fields of one record or many. Docket reads each record and changes \
        nothing but those words, so use this, and not a rewrite of the field, for any rename or small correction. \
        You need not read the records first. Tell the person what its result says was left alone or not read.";
    spec(REPLACE_TEXT, description, properties, &["tool", "find", "replace"])
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    tool: String,
    records: Vec<Arguments>,
    everywhere: bool,
    within: Arguments,
    field: String,
    #[serde(flatten)]
    replacement: Replacement,
}

impl Request {
    fn read(call: &ToolCall) -> Result<Self, String> {
        let has_replace = built_in::request::<Arguments>(call)?.contains_key("replace");
        let mut request: Self = built_in::request(call)?;
        if request.replacement.find.trim().is_empty() || !has_replace {
            return Err("`find` needs some words, and `replace` must be given.".to_owned());
        }
        if request.everywhere != request.records.is_empty() {
            return Err("Give either `records` or `everywhere`.".to_owned());
        }
        request.replacement.every_match |= request.everywhere;
        Ok(request)
    }

    /// The texts of a record that may be edited. Choices, dates, keys and the service's own fields are not prose.
    fn texts<'a>(&self, editor: &Editor, record: &'a Value) -> Vec<(&'a String, &'a str)> {
        let schema = &editor.listed.tool.input_schema;
        let taken = &schema["properties"];
        let is_taken = |name: &String| {
            editor.recipe.values.is_some()
                || taken.get(name).is_some() && !editor.recipe.key.values().any(|key| key == name)
        };
        let is_wanted = |name: &String| match self.field.as_str() {
            "" => !name.starts_with("__") && !has_fixed_form(&taken[name], schema),
            field => name.eq_ignore_ascii_case(field),
        };
        let held = fields(&editor.recipe, record).into_iter().flatten();
        held.filter(|(name, _)| is_taken(name) && is_wanted(name))
            .filter_map(|(name, value)| Some((name, value.as_str()?)))
            .collect()
    }
}

/// What splicing the texts of one record comes to.
#[derive(Default)]
struct Outcome {
    values: Arguments,
    matches: Vec<String>,
    spared: Vec<(Spared, String)>,
}

impl Outcome {
    fn of<'a>(texts: impl IntoIterator<Item = (&'a String, &'a str)>, replacement: &Replacement) -> Self {
        let mut outcome = Self::default();
        for (name, text) in texts {
            let spliced = splice(text, replacement);
            outcome.matches.extend(spliced.matches.iter().map(|found| format!("{name}: {found}")));
            outcome.spared.extend(spliced.spared.iter().map(|(why, found)| (*why, format!("{name}: {found}"))));
            if spliced.text != text {
                outcome.values.insert(name.clone(), spliced.text.into());
            }
        }
        outcome
    }

    fn is_ambiguous(&self, replacement: &Replacement) -> bool {
        self.matches.len() > 1 && !replacement.every_match
    }
}

/// The values of a stale exact edit, made again on the text as it is now, so that a colleague's words stay.
pub(crate) fn spliced_again(change: &Change) -> Result<Option<Arguments>, Problem> {
    let now = change.tracking.as_ref().and_then(|it| it.before.as_ref());
    let Some((replacement, now)) = change.origin.replacement.as_ref().filter(|_| !change.corrected).zip(now) else {
        return Ok(None);
    };
    // A field that is there only because the tool requires it is no part of the edit.
    let (own, base) = (values_of(change), change.tracking.as_ref().and_then(|it| it.outdated.as_ref()));
    let edited = now.values.iter().filter(|(name, _)| base.is_none_or(|it| it.values.get(*name) != own.get(*name)));
    let outcome = Outcome::of(edited.filter_map(|(name, it)| Some((name, it.as_str()?))), replacement);
    if outcome.values.is_empty() || outcome.is_ambiguous(replacement) {
        return Err(wording::no_longer_matches(&replacement.find));
    }
    Ok(Some(outcome.values))
}

impl Engine {
    pub(super) async fn replace_text(
        &self,
        call: &ToolCall,
        pending: &Pending,
        caller: &Caller,
    ) -> Result<Drawn, String> {
        let (request, gate, connections) = (Request::read(call)?, &self.0.gate, self.0.connections.all());
        let editor = connections.iter().flat_map(Editor::all).find(|it| it.listed.alias() == request.tool);
        let editor = &editor.filter(|it| it.listed.is_offered()).ok_or("`tool` must be one of those listed.")?;
        let found = match request.everywhere {
            true => gate.everywhere(editor, &request.within, caller).await?,
            false => gate.read_records(editor, request.records.clone(), caller).await?,
        };

        let (recipe, replacement, at) = (&editor.recipe, &request.replacement, Timestamp::now());
        let (mut drafts, mut gaps) = (Vec::new(), BTreeMap::from([(Gap::Unread, found.unread.clone())]));
        for (which, record) in &found.records {
            let key = key(recipe, which);
            let record = pending.laid_over(&editor.listed.connection.config.name, recipe, &key, record.clone());
            let name = described(Some(&snapshot(recipe, which, &record, at)), &key);
            let mut note = |gap, about: &str| gaps.entry(gap).or_default().push(format!("{name}. {about}"));
            let texts = request.texts(editor, &record);
            let outcome = Outcome::of(texts.iter().copied(), replacement);
            outcome.spared.iter().for_each(|(why, found)| note(Gap::Spared(*why), found));
            if outcome.is_ambiguous(replacement) {
                note(Gap::Ambiguous, &outcome.matches[..outcome.matches.len().min(EXAMPLES)].join(" | "));
            } else if !outcome.values.is_empty() {
                match editor.draft(which.clone(), outcome.values, (&record, at)) {
                    Ok(draft) => drafts.push(Draft { replacement: Some(replacement.clone()), ..draft }),
                    Err(why) => note(Gap::Refused, &why),
                }
            } else if !request.everywhere {
                note(Gap::NoMatch, if texts.is_empty() { "It has no such text field." } else { "" });
            }
        }
        if drafts.len() > MOST_CHANGES {
            return Err(format!(
                "That makes {} changes, and a review takes {MOST_CHANGES}. Do it in parts.",
                drafts.len()
            ));
        }
        Ok(drawn(drafts, &found, gaps))
    }
}
