//! CSV that Excel opens as it was meant.

use csv::{QuoteStyle, Terminator, Writer, WriterBuilder};
use docket_protocol::{ColumnKind, Table};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::words;

/// Excel's limit, in UTF-16 units.
const LONGEST_CELL: usize = 32_767;
/// Excel shows a longer number as 1.2E+11, and from 16 digits on rounds it.
const MOST_DIGITS: usize = 11;
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub struct Spreadsheet(Writer<Vec<u8>>);

impl Spreadsheet {
    pub fn new() -> Self {
        // Without the mark, Excel reads the file in the system's old code page.
        let marked = Vec::from("\u{feff}");
        Self(WriterBuilder::new().terminator(Terminator::CRLF).quote_style(QuoteStyle::Always).from_writer(marked))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.write_record(cells).expect("memory takes rows of one length");
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("memory takes every row")).expect("the rows are text")
    }
}

/// These rows in this order, and below them what the table says of itself. `filter` is what picked them.
pub fn export_table(table: &Table, rows: &[usize], filter: &str, zone: &TimeZone) -> String {
    let text = |text: &str| text_cell(text, words::CUT_IN_TABLE);
    let mut file = Spreadsheet::new();
    file.row(table.columns.iter().map(|column| text(&column.label)));
    for row in rows.iter().filter_map(|&place| table.rows.get(place)) {
        file.row(row.iter().zip(&table.columns).map(|(cell, column)| match column.kind {
            // Excel would take a blank for zero.
            ColumnKind::Number if cell.is_empty() => words::UNKNOWN.to_owned(),
            ColumnKind::Number if cell.bytes().take_while(|it| *it != b'.').count() <= MOST_DIGITS => cell.clone(),
            ColumnKind::Date => local_time(cell, zone).unwrap_or_else(|| cell.clone()),
            ColumnKind::Number | ColumnKind::Text => text(cell),
        }));
    }

    let filtered = (!filter.trim().is_empty()).then(|| words::filtered(filter.trim(), rows.len(), table.rows.len()));
    let unread = table.unread.iter().map(|what| words::unread(what));
    let notes: Vec<String> = table.notes.iter().cloned().chain(filtered).chain(unread).collect();
    // The blank row keeps them out of what Excel sorts and filters.
    for note in notes.first().map(|_| "").into_iter().chain(notes.iter().map(String::as_str)) {
        file.row((0..table.columns.len()).map(|place| if place == 0 { text(note) } else { String::new() }));
    }
    file.finish()
}

/// As the window shows it, and in the one spelling that Excel reads as a time in every country.
fn local_time(text: &str, zone: &TimeZone) -> Option<String> {
    let local = text.parse::<Timestamp>().map(|it| it.to_zoned_datetime(zone.clone()).datetime());
    let time = local.or_else(|_| text.parse::<DateTime>()).ok().filter(|_| text.contains('T'))?;
    Some(time.strftime("%Y-%m-%d %H:%M:%S").to_string())
}

/// An apostrophe goes before whatever Excel would run as a formula, or alter as a number or a date. `cut` ends a text
/// that is too long for a cell.
pub fn text_cell(text: &str, cut: &str) -> String {
    let bare = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let needs_mark = match bare.trim_end().parse::<f64>() {
        Ok(number) if bare.contains(|c: char| c.is_ascii_digit()) => {
            number.to_string() != text || text.bytes().filter(u8::is_ascii_digit).count() > MOST_DIGITS
        }
        _ => bare.starts_with(FORMULA_STARTS) || text.starts_with(['\t', '\r']) || passes_for_a_day(bare),
    };
    let mut cell = [if needs_mark { "'" } else { "" }, &text.replace('\0', "\u{fffd}")].concat();
    if cell.len() > LONGEST_CELL && cell.encode_utf16().count() > LONGEST_CELL {
        let mut units = cut.len();
        let is_past_limit = |letter: char| {
            units += letter.len_utf16();
            units > LONGEST_CELL
        };
        cell.replace_range(cell.find(is_past_limit).unwrap_or(cell.len()).., cut);
    }
    cell
}

/// Such as the size 3/4, or the shelf 12-4.
fn passes_for_a_day(text: &str) -> bool {
    let is_short_number = |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit());
    text.split_once(['-', '/']).is_some_and(|(one, other)| is_short_number(one) && is_short_number(other))
}
