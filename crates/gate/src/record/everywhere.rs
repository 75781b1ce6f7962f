//! Finding every record of a service, by the listings of a recipe.

use std::collections::{BTreeSet, HashMap, HashSet};

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, CallProgress, Listing, ToolOutput};
use futures::StreamExt;
use serde_json::Value;

use super::snapshot::{at, each};
use super::{Editor, Page, READS_AT_ONCE, Unread, as_text, data_in, identity, key};
use crate::Gate;

/// A record counts once for each language that it is read in.
const MOST_RECORDS: usize = 20_000;

/// Records, each named by arguments of its write and each once.
#[derive(Default)]
pub struct Found {
    pub records: Vec<(Arguments, Value)>,
    /// Each label of the listings, with the values that were gone through.
    pub covered: Vec<(String, BTreeSet<String>)>,
    /// What could not be read, and why.
    pub unread: Vec<String>,
    /// For an id that a listing gave, what it said beside it.
    pub names: HashMap<String, String>,
}

/// What a person would know a member of a list by.
pub fn name_of(member: &Value) -> Option<&str> {
    ["path", "title", "name"].into_iter().find_map(|key| at(member, key)?.as_str().filter(|it| !it.is_empty()))
}

fn names(answer: &Value, path: &str) -> Vec<(String, String)> {
    let Some((members, id)) = path.rsplit_once('.') else { return Vec::new() };
    let named = |member| Some((as_text(at(member, id)?), name_of(member)?.to_owned()));
    each(answer, members).into_iter().filter_map(named).collect()
}

/// `None` for an answer that lacks the listing's list.
fn page_of(listing: &Listing, arguments: Arguments, output: &ToolOutput) -> Option<Page> {
    let answer = Some(data_in(output)).filter(|it| !it.is_null())?;
    let members = match listing.each.split_once('*') {
        Some((list, _)) => each(&answer, list).pop()?.as_array()?.clone(),
        None => Vec::new(),
    };
    Some(Page { arguments, answer, members, is_counted: listing.each.contains('*') })
}

pub(super) fn end_early(pages: &[Page]) -> bool {
    pages.last().is_some_and(|last| last.has_more(pages.iter().map(|it| it.members.len()).sum(), pages.len()))
}

fn failure(read: &str, arguments: &Arguments, why: &str) -> String {
    format!("{read} for {}: {why}", arguments.values().map(as_text).collect::<Vec<_>>().join(", "))
}

pub(super) fn report(caller: &Caller, doing: &str, done: usize, all: usize) {
    if let Some(progress) = caller.progress.as_ref().filter(|_| done.is_multiple_of(all.div_ceil(50).max(1))) {
        let message = Some(format!("{doing} {done} of {all}"));
        progress(CallProgress { fraction: Some(done as f64 / all as f64), message });
    }
}

pub fn within_limit(count: usize) -> Result<(), String> {
    if count > MOST_RECORDS {
        return Err(format!("That is more than {MOST_RECORDS} records. Take one site or language at a time."));
    }
    Ok(())
}

impl Gate {
    /// Reads every record. A value in `within` takes the place of all others of its name.
    pub async fn everywhere(&self, editor: &Editor<'_>, within: &Arguments, caller: &Caller) -> Result<Found, String> {
        let (named, mut found) = self.list_everywhere(editor, within, caller).await?;
        let read = self.read_records(editor, named, caller).await?;
        found.unread.extend(read.unread);
        Ok(Found { records: read.records, ..found })
    }

    /// The arguments of the write that name each record, and what the listings covered. No record is read.
    pub async fn list_everywhere(
        &self,
        editor: &Editor<'_>,
        within: &Arguments,
        caller: &Caller,
    ) -> Result<(Vec<Arguments>, Found), String> {
        if editor.recipe.everywhere.is_empty() {
            return Err("Docket does not know how to list all records of this service. Name them in `records`.".into());
        }
        let names: BTreeSet<&String> = editor.recipe.everywhere.iter().map(|listing| &listing.gives).collect();
        if let Some(name) = within.keys().find(|name| !names.contains(name)) {
            return Err(format!("`within` cannot narrow by {name}. It takes: {names:?}."));
        }
        let (mut named, mut found) = (vec![Arguments::new()], Found::default());
        for listing in &editor.recipe.everywhere {
            named = self.list(editor, listing, named, &mut found, caller).await?;
            if let Some(wanted) = within.get(&listing.gives).map(as_text).filter(|_| !listing.also) {
                let all: BTreeSet<String> = named.iter().map(|it| as_text(&it[&listing.gives])).collect();
                named.retain(|it| as_text(&it[&listing.gives]).eq_ignore_ascii_case(&wanted));
                if named.is_empty() {
                    return Err(format!("No {} is called {wanted:?}. There are: {all:?}.", listing.gives));
                }
            }
            let values = || named.iter().map(|it| as_text(&it[&listing.gives])).collect();
            found.covered.extend(listing.label.clone().map(|label| (label, values())));
        }
        Ok((named, found))
    }

    async fn list(
        &self,
        editor: &Editor<'_>,
        listing: &Listing,
        earlier: Vec<Arguments>,
        Found { unread, names: known, .. }: &mut Found,
        caller: &Caller,
    ) -> Result<Vec<Arguments>, String> {
        let arguments = |values: &Arguments| -> Arguments {
            listing.with.iter().filter_map(|(name, from)| Some((name.clone(), values.get(from)?.clone()))).collect()
        };
        let mut seen = HashSet::new();
        let calls: Vec<Arguments> = earlier.iter().map(arguments).filter(|it| seen.insert(it.clone())).collect();
        let call = |arguments: Arguments| async move {
            (self.pages(editor.listed.connection, listing, &arguments, caller).await, arguments)
        };
        let (all, mut given) = (calls.len(), HashMap::new());
        let mut answers = futures::stream::iter(calls).map(call).buffered(READS_AT_ONCE);
        while let Some((pages, arguments)) = answers.next().await.filter(|_| !caller.cancel.is_cancelled()) {
            let pages =
                pages.map_err(|why| unread.push(failure(&listing.read, &arguments, &why.why()))).unwrap_or_default();
            if end_early(&pages) {
                unread.push(failure(&listing.read, &arguments, "The service has more than it listed."));
            }
            known.extend(pages.iter().flat_map(|page| names(&page.answer, &listing.each)));
            let values = pages.iter().flat_map(|page| each(&page.answer, &listing.each));
            let values: Vec<Value> = values.filter(|it| !it.is_null() && *it != "").cloned().collect();
            given.insert(arguments, values);
            report(caller, "Listing", given.len(), all);
        }

        let (mut next, mut seen) = (Vec::new(), HashSet::new());
        for values in earlier {
            let with =
                |value: &Value| values.clone().into_iter().chain([(listing.gives.clone(), value.clone())]).collect();
            let new = given.get(&arguments(&values)).into_iter().flatten().map(with);
            next.extend(
                listing.also.then(|| values.clone()).into_iter().chain(new).filter(|it| seen.insert(it.clone())),
            );
            within_limit(next.len())?;
        }
        Ok(next)
    }

    pub(super) async fn pages(
        &self,
        connection: &Connection,
        listing: &Listing,
        arguments: &Arguments,
        caller: &Caller,
    ) -> Result<Vec<Page>, Unread> {
        let output = self.read_unasked(connection, &listing.read, arguments, caller).await?;
        let Some(first) = page_of(listing, arguments.clone(), &output) else {
            return Err(Unread::Refused(if data_in(&output).is_null() {
                output.text()
            } else {
                "Its answer holds no list.".into()
            }));
        };
        let page = |arguments, output: &ToolOutput| page_of(listing, arguments, output);
        let mut pages = self.pages_after(connection, &listing.read, &first, caller, page).await;
        pages.insert(0, first);
        Ok(pages)
    }

    /// Reads the records that these arguments of the write name. Content that pages share is read once.
    pub async fn read_records(
        &self,
        editor: &Editor<'_>,
        mut named: Vec<Arguments>,
        caller: &Caller,
    ) -> Result<Found, String> {
        let (connection, recipe, mut seen) = (editor.listed.connection, &editor.recipe, HashSet::new());
        named.retain(|which| seen.insert(identity(&connection.config.name, &recipe.read, &key(recipe, which))));
        within_limit(named.len())?;
        let read = |which: Arguments| async move {
            (self.fetch(connection, &recipe.read, &key(recipe, &which), caller).await, which)
        };
        let (all, mut found) = (named.len(), Found::default());
        let mut records = futures::stream::iter(named).map(read).buffered(READS_AT_ONCE);
        while let Some((record, which)) = records.next().await.filter(|_| !caller.cancel.is_cancelled()) {
            match record {
                Ok(record) => found.records.push((which, record)),
                Err(why) => found.unread.push(failure(&recipe.read, &key(recipe, &which), &why.why())),
            }
            report(caller, "Reading", found.records.len() + found.unread.len(), all);
        }
        Ok(found)
    }
}
