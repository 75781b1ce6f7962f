//! The passages that a search result cites.

use std::collections::HashSet;

use docket_protocol::{Content, Passage, ToolOutput};
use serde_json::Value;

use crate::arguments::spelt_out;
use crate::links::web_address;
use crate::parts::data;
use crate::{markers, words};

const MAX_PASSAGES: usize = 50;
const MAX_TITLE_CHARACTERS: usize = 200;
const MAX_TEXT_CHARACTERS: usize = 4_000;
const MAX_URL_BYTES: usize = 2_048;
const TEXT_KEYS: [&str; 4] = ["content", "text", "chunk", "snippet"];

/// Each kind of search is known by a field that an ordinary record does not have.
pub fn passages(output: &ToolOutput) -> Vec<Passage> {
    if output.is_error {
        return Vec::new();
    }
    let of_content = output.content.iter().flat_map(|content| {
        let mut found = data(content).map(|data| in_data(&data)).unwrap_or_default();
        if let Content::Resource { uri, text, meta: Some(meta) } = content {
            found.extend(file_chunk(meta, uri.as_deref(), text));
            found.extend(web_pages(meta, text));
        }
        found
    });
    let mut seen = HashSet::new();
    let all = output.structured.iter().flat_map(in_data).chain(of_content);
    all.filter(|it| seen.insert((it.title.clone(), it.url.clone(), it.text.clone()))).take(MAX_PASSAGES).collect()
}

/// An index's `documents`, or a knowledge base's list, which may be wrapped as the one member of an object.
fn in_data(data: &Value) -> Vec<Passage> {
    let only_member = data.as_object().filter(|object| object.len() == 1).and_then(|object| object.values().next());
    let references =
        items(only_member.unwrap_or(data)).filter(|it| !it["ref_id"].is_null() && it["content"].is_string());
    let documents = items(&data["documents"]).filter(|it| it["score"].is_number());
    let cited = references.chain(documents).filter_map(|item| {
        let text = TEXT_KEYS.iter().find_map(|&key| filled(&item[key])).unwrap_or_default();
        let url = filled(&item["url"]);
        let title = filled(&item["title"]).or(url.filter(|url| web_address(url).is_some()));
        let has_substance = !text.is_empty() || title.is_some();
        has_substance.then(|| passage(title.or(filled(&item["id"])), url, text))
    });
    cited.collect()
}

fn file_chunk(meta: &Value, uri: Option<&str>, text: &str) -> Option<Passage> {
    let file =
        filled(&meta["file_id"]).filter(|_| !meta["document_chunk_id"].is_null() || meta["score"].is_number())?;
    // The text opens with a heading that is only a marker, and a caption.
    let text = markers::without(text);
    let text = text.trim_start_matches('#').trim_start().strip_prefix("Content Snippet:").unwrap_or(&text);
    Some(passage(filled(&meta["title"]).or(Some(file)), uri, text))
}

/// An annotation's indexes count characters of the search's summary. A page's text is what they mark there.
fn web_pages(meta: &Value, summary: &str) -> Vec<Passage> {
    let starts: Vec<usize> = summary.char_indices().map(|(at, _)| at).chain([summary.len()]).collect();
    let offset = |index: &Value| starts.get(usize::try_from(index.as_u64()?).ok()?).copied();
    let (mut pages, mut seen) = (Vec::new(), HashSet::new());
    for annotation in items(&meta["annotations"]) {
        let Some(url) = filled(&annotation["url"]).and_then(web_address) else { continue };
        if pages.len() < MAX_PASSAGES && seen.insert(url.clone()) {
            let span = offset(&annotation["start_index"]).zip(offset(&annotation["end_index"]));
            let text = span.and_then(|(start, end)| claim(summary.get(..start)?, summary.get(start..end)?));
            pages.push(passage(filled(&annotation["title"]).or(Some(&url)), Some(&url), text.unwrap_or_default()));
        }
    }
    pages
}

/// Often what is marked is only a link or a marker, and the claim is the line that leads up to it.
fn claim<'a>(before: &'a str, marked: &'a str) -> Option<&'a str> {
    if marked.trim_start().starts_with(['(', '[', '【']) { before.lines().next_back() } else { Some(marked) }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty())
}

fn passage(title: Option<&str>, url: Option<&str>, text: &str) -> Passage {
    let title = title.unwrap_or(words::UNTITLED).split_whitespace().collect::<Vec<_>>().join(" ");
    Passage {
        title: cut(&title, MAX_TITLE_CHARACTERS),
        url: url.and_then(web_address).filter(|url| url.len() <= MAX_URL_BYTES),
        text: cut(markers::without(text).trim(), MAX_TEXT_CHARACTERS),
    }
}

fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => spelt_out(&text[..end]) + words::ELLIPSIS,
        None => spelt_out(text),
    }
}
