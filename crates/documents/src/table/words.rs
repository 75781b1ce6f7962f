//! What a table says of itself.

pub const VALUE: &str = "Value";
pub const FINDING: &str = "Finding";
pub const ONE_PAGE: &str = "The service has more than it gave in this answer.";

pub fn full(rows: usize) -> String {
    format!("The table is full, and ends after {rows} rows.")
}

pub fn columns_left_out(count: usize) -> String {
    format!("{count} more {} left out.", if count == 1 { "column is" } else { "columns are" })
}

pub fn never_found(path: &str) -> String {
    format!("No record has anything at “{path}”.")
}

pub fn untested(path: &str, count: usize) -> String {
    let values = if count == 1 { "value" } else { "values" };
    format!("{count} {values} at “{path}” could not be compared as a number or a date, so rows may be missing.")
}
