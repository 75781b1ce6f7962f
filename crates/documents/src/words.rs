//! Docket's own words among those of a model or a service.

pub const ELLIPSIS: &str = "…";
pub const TOO_DEEP: &str = "… more detail, not shown";
pub const DETAILS: &str = "Details";
pub const UNTITLED: &str = "Untitled source";
pub const SOUND_TOO_LARGE: &str = "A recording that is too large to play.";
pub const PICTURE_TOO_LARGE: &str = "A picture that is too large to show.";
pub const NO_VALUE: &str = "(no value)";
pub const NO_ITEMS: &str = "(empty list)";
pub const NO_FIELDS: &str = "(no details)";
pub const CUT_FOR_EXCEL: &str = "… (too long for a cell: the JSON export has all of it)";
pub const CUT_IN_TABLE: &str = "… (too long for a cell)";
pub const UNKNOWN: &str = "Unknown";
pub const COLUMNS: [&str; 13] = [
    "Change",
    "Time (UTC)",
    "Service",
    "Action",
    "Record",
    "Path",
    "Record ID",
    "Field",
    "Before",
    "After",
    "State",
    "Reason",
    "Undoes change",
];

pub fn more(count: usize) -> String {
    format!("… {count} more, not shown")
}

pub fn more_characters(count: usize) -> String {
    format!("… {count} more {}, not shown", if count == 1 { "character" } else { "characters" })
}

pub fn not_shown(kind: &str, bytes: usize) -> String {
    let size = match bytes {
        1 => "1 byte".to_owned(),
        0..1_000 => format!("{bytes} bytes"),
        1_000..999_500 => format!("{} KB", (bytes + 500) / 1_000),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    };
    format!("A file ({kind}, {size}) that cannot be shown here.")
}

pub fn yes_or_no(on: bool) -> &'static str {
    if on { "Yes" } else { "No" }
}

pub fn filtered(filter: &str, shown: usize, all: usize) -> String {
    format!("Filtered by “{filter}”: {shown} of {all} rows.")
}

pub fn unread(what: &str) -> String {
    format!("Not read: {what}")
}

pub fn quoted(text: &str) -> String {
    format!("“{text}”")
}

pub fn results(count: usize) -> String {
    match count {
        0 => "No results".to_owned(),
        1 => "1 result".to_owned(),
        _ => format!("{count} results"),
    }
}
