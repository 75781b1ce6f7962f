//! Turns what models and services say into something people can read: Markdown into safe HTML, and
//! a tool's arguments and results into labelled fields. It also compares, merges and splices a field's text,
//! and writes the change record as a file.

mod arguments;
pub mod attachments;
mod blocks;
mod compare;
mod export;
mod folds;
mod label;
mod links;
mod markdown;
mod markers;
mod output;
mod passages;
mod plain;
mod readable;
mod rich_text;
mod search;
mod splice;
mod spreadsheet;
mod stream;
mod summary;
mod table;
mod unfolded;
mod words;

pub use arguments::argument_fields;
pub use blocks::render;
pub use compare::{compare, merge, side_by_side};
pub use export::export;
pub use label::label;
pub use links::web_address;
pub use output::show_output;
pub use passages::passages;
pub use plain::{as_markdown, inert, without_markdown, without_tags};
pub use search::{Query, index_words};
pub use splice::{Spared, Spliced, splice};
pub use spreadsheet::export_table;
pub use stream::MarkdownStream;
pub use summary::summarize;
pub use table::{Filling, Layout, List, Row, data_of, list_in, paths_in, table_of, values_at};
pub use unfolded::Unfolded;
