//! A workbook as one block of CSV for each sheet.

mod numbers;
mod old_formats;

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsx, XlsxError};

use self::numbers::number;
use self::old_formats::Formats;
use super::{Progress, Result, Unreadable, check_length};

const WIDEST_SHEET: usize = 16_384;
/// `calamine` holds an `.xls` sheet as a full grid, at 32 bytes a cell. A file may span one cell for each of its bytes,
/// within these bounds.
const LEAST_GRID: usize = 1_000_000;
const LARGEST_GRID: usize = 6_000_000;

impl From<XlsxError> for Unreadable {
    fn from(error: XlsxError) -> Self {
        Self::damaged(error)
    }
}

impl From<XlsError> for Unreadable {
    fn from(error: XlsError) -> Self {
        match error {
            XlsError::Password => Self::Password,
            XlsError::CellLimitExceeded { .. } => Self::GridTooLarge,
            other => Self::damaged(other),
        }
    }
}

/// Word wraps its files in the same way.
pub fn has_password(bytes: &[u8]) -> bool {
    matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password))
}

/// Goes cell by cell. As a grid, one stray cell in a far corner would take gigabytes.
pub fn read(bytes: &[u8], progress: Progress) -> Result<String> {
    let (mut book, mut page) = (Xlsx::new(Cursor::new(bytes))?, Page::default());
    let sheets: Vec<Sheet> = book.sheets_metadata().iter().filter(|sheet| is_worksheet(sheet)).cloned().collect();
    for (index, sheet) in sheets.iter().enumerate() {
        let done = |share: f64| (index as f64 + share) / sheets.len() as f64;
        // A workbook that a script wrote has its formulas, and not their results.
        let (mut cells, mut formulas) = (book.worksheet_cells_reader(&sheet.name)?, HashMap::new());
        while let Some(cell) = cells.next_cell_with_formula()? {
            formulas
                .extend(cell.formula.filter(|_| cell.value == DataRef::Empty).map(|it| (cell.pos, format!("={it}"))));
        }
        drop(cells);

        page.begin(sheet)?;
        let mut cells = book.worksheet_cells_reader(&sheet.name)?;
        let rows = f64::from(cells.dimensions().end.0) + 1.0;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let format = cells.styles().get(style).and_then(|it| it.number_format.as_ref());
            let (place, format) = (cell.get_position(), format.map_or("", |it| &it.format_code));
            page.put(
                place,
                formulas.remove(&place).unwrap_or_else(|| shown(&cell.get_value().clone().into(), format)),
            )?;
            progress(done((f64::from(place.0) / rows).min(1.0)));
        }
    }
    page.finish()
}

/// The format of Excel 97 to 2003.
pub fn read_old(bytes: &[u8]) -> Result<String> {
    let (formats, mut options) = (Formats::read(bytes)?, XlsOptions::default());
    options.max_cells = bytes.len().clamp(LEAST_GRID, LARGEST_GRID);
    let (mut book, mut page) = (Xls::new_with_options(Cursor::new(bytes), options)?, Page::default());
    let sheets = book.sheets_metadata().to_vec();
    for (index, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| is_worksheet(sheet)) {
        page.begin(sheet)?;
        let range = book.worksheet_range(&sheet.name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let place = (top + row as u32, left + column as u32);
            page.put(place, shown(value, formats.of(index, place)))?;
        }
    }
    page.finish()
}

fn is_worksheet(sheet: &Sheet) -> bool {
    sheet.typ == SheetType::WorkSheet
}

#[derive(Default)]
struct Page {
    csv: Vec<u8>,
    row: u32,
    cells: Vec<String>,
    text_bytes: usize,
}

impl Page {
    fn begin(&mut self, sheet: &Sheet) -> Result<()> {
        self.end_row()?;
        let hidden = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        self.csv.extend(format!("\n## Sheet: {}{hidden}\n", sheet.name).bytes());
        Ok(())
    }

    fn put(&mut self, (row, column): (u32, u32), text: String) -> Result<()> {
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        let column = column as usize;
        if !text.is_empty() && column < WIDEST_SHEET {
            // A short file can repeat one long text in every cell.
            self.text_bytes += text.len();
            check_length(self.text_bytes)?;
            self.cells.resize(self.cells.len().max(column + 1), String::new());
            self.cells[column] = text;
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        if !self.cells.is_empty() {
            csv::Writer::from_writer(&mut self.csv).write_record(self.cells.drain(..)).map_err(Unreadable::damaged)?;
        }
        check_length(self.csv.len())
    }

    fn finish(mut self) -> Result<String> {
        self.end_row()?;
        if self.text_bytes > 0 {
            Ok(String::from_utf8_lossy(&self.csv).trim_start().to_owned())
        } else {
            Err(Unreadable::Empty)
        }
    }
}

fn shown(value: &Data, format: &str) -> String {
    match value {
        Data::Int(whole) => number(*whole as f64, format),
        Data::Float(float) => number(*float, format),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::DateTime(moment) => date(moment),
        other => other.to_string(),
    }
}

fn date(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    } else if (hour, minute, second) == (0, 0, 0) {
        format!("{year}-{month:02}-{day:02}")
    } else {
        format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}
