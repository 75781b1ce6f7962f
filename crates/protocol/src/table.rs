//! A result as rows and columns.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// All of it is plain text. A built-in tool's is stored with its result, so this is part of the database's format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Table {
    pub title: String,
    pub columns: Vec<TableColumn>,
    /// One cell for each column. A value that is missing, empty or unknown is an empty text.
    pub rows: Vec<Vec<String>>,
    /// What it covers, in whole sentences.
    pub notes: Vec<String>,
    /// Each record or listing that could not be read, with the reason.
    pub unread: Vec<String>,
    /// There may be rows that it lacks. The notes say why.
    pub incomplete: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableColumn {
    pub label: String,
    pub kind: ColumnKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    Text,
    /// Written as in JSON.
    Number,
    /// ISO 8601: a day, perhaps with a time, perhaps with an offset.
    Date,
}

/// Says that a call's result is a table. `open_table` gives its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct TableSign {
    pub rows: usize,
    /// The model made it for the person, so it always has a place in the conversation.
    pub made: bool,
}

/// Whether a service's answer says that its list of `length` members is only one page of it.
pub fn is_one_page(answer: &Value, length: usize) -> bool {
    tells_of_more(answer, length, 1)
}

/// Whether a service's answer says that its list goes on after this many members, which came on this many pages.
pub fn tells_of_more(answer: &Value, members: usize, pages: usize) -> bool {
    let says_so = |(key, value): (&String, &Value)| {
        let key: String = key.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect();
        match key.as_str() {
            "hasmore" | "hasnext" | "hasnextpage" | "truncated" => *value == true,
            "islast" | "islastpage" => *value == false,
            "next" | "nextcursor" | "nextpage" | "nextpagetoken" | "nextlink" | "odatanextlink"
            | "continuationtoken" => value.as_str().is_some_and(|it| !it.is_empty()) || value.as_u64() > Some(0),
            "total" | "totalcount" | "totalelements" | "totalitems" | "totalresults" => {
                value.as_u64() > Some(members as u64)
            }
            "totalpages" | "pagecount" | "lastpage" => value.as_u64() > Some(pages as u64),
            "pageinfo" | "pagination" | "paging" | "meta" | "links" => tells_of_more(value, members, pages),
            _ => false,
        }
    };
    answer.as_object().is_some_and(|answer| answer.iter().any(says_so))
}
