//! Between what models, services and files hold, and what people read: Markdown as safe HTML, arguments and results as
//! labelled fields and tables, a field's text compared or spliced, attachments as text, and the words of a search.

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
mod parts;
mod passages;
mod plain;
mod readable;
mod rich_text;
mod search;
mod searchable;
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
pub use plain::{as_markdown, inert, without_markdown};
pub use search::{Query, index_words};
pub use searchable::{searchable_result, searchable_values};
pub use splice::{Spared, Spliced, splice};
pub use spreadsheet::export_table;
pub use stream::MarkdownStream;
pub use summary::summarize;
pub use table::{Filling, Layout, List, Row, data_of, list_in, paths_in, table_of, values_at};
pub use unfolded::Unfolded;
