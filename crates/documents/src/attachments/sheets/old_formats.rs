//! The number format of each cell in an `.xls` file, which `calamine` does not give. The records are those of MS-XLS.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use cfb::CompoundFile;

use crate::attachments::{Result, Unreadable};

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const PASSWORD: u16 = 0x002f;
const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
/// Each starts with its row, its column and its style.
const CELLS: [u16; 7] = [0x0006, 0x00d6, 0x00fd, 0x0203, 0x0204, 0x0205, 0x027e];
/// A row and a first column, then six bytes for each number, which start with its style.
const RUN_OF_NUMBERS: u16 = 0x00bd;
const EXCEL_97: u16 = 0x0600;
const BUILT_IN: [(u16, &str); 2] = [(9, "0%"), (10, "0.00%")];

type Place = (u32, u32);

pub struct Formats {
    codes: HashMap<u16, String>,
    /// For each style, the number of its code.
    styles: Vec<u16>,
    /// For each sheet, the style of each cell.
    sheets: Vec<HashMap<Place, u16>>,
}

impl Formats {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (mut file, mut book) = (CompoundFile::open(Cursor::new(bytes)).map_err(Unreadable::damaged)?, Vec::new());
        let stream = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"));
        stream.and_then(|mut stream| stream.read_to_end(&mut book)).map_err(Unreadable::damaged)?;

        let codes = BUILT_IN.into_iter().map(|(number, code)| (number, code.to_owned())).collect();
        let mut formats = Self { codes, styles: Vec::new(), sheets: Vec::new() };
        let (mut room, mut is_97) = (book.len(), true);
        for (kind, data) in records(&book).take_while(|(kind, _)| *kind != END) {
            match kind {
                PASSWORD => return Err(Unreadable::Password),
                BEGIN => is_97 = word(data, 0) == EXCEL_97,
                FORMAT => formats.codes.extend([(word(data, 0), code(data, is_97))]),
                STYLE => formats.styles.push(word(data, 2)),
                SHEET => {
                    let start = usize::from(word(data, 0)) | (usize::from(word(data, 2)) << 16);
                    formats.sheets.push(cell_styles(book.get(start..).unwrap_or_default(), &mut room)?);
                }
                _ => {}
            }
        }
        Ok(formats)
    }

    /// Empty where the cell has none that matters.
    pub fn of(&self, sheet: usize, place: Place) -> &str {
        let style = self.sheets.get(sheet).and_then(|cells| cells.get(&place));
        style.and_then(|style| self.codes.get(self.styles.get(usize::from(*style))?)).map_or("", String::as_str)
    }
}

/// Zero past the end of a record. `calamine` then says what is wrong with it.
fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..at + 2).map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]))
}

fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (word(rest, 0), usize::from(word(rest, 2)));
        let (data, after) = rest.get(4..)?.split_at_checked(length)?;
        rest = after;
        Some((kind, data))
    })
}

/// Before Excel 97 it is in a code page, of which only the ASCII signs are certain.
fn code(data: &[u8], is_97: bool) -> String {
    let letters = data.get(if is_97 { 5 } else { 3 }..).unwrap_or_default();
    if is_97 && word(data, 4) & 1 == 1 {
        return encoding_rs::UTF_16LE.decode_without_bom_handling(letters).0.into_owned();
    }
    let letter = |&byte: &u8| if is_97 || byte.is_ascii() { char::from(byte) } else { char::REPLACEMENT_CHARACTER };
    letters.iter().map(letter).collect()
}

/// Each record takes its bytes from `room`, which only sheets that share their records can use up.
fn cell_styles(sheet: &[u8], room: &mut usize) -> Result<HashMap<Place, u16>> {
    // A chart inside the sheet has a beginning, an end and cells of its own.
    let (mut styles, mut depth) = (HashMap::new(), 0);
    for (kind, data) in records(sheet) {
        *room = room.checked_sub(4 + data.len()).ok_or_else(|| Unreadable::damaged("Its sheets overlap."))?;
        let (row, column) = (u32::from(word(data, 0)), u32::from(word(data, 2)));
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            _ if depth > 1 => {}
            RUN_OF_NUMBERS => {
                let numbers = data.get(4..).unwrap_or_default().chunks_exact(6);
                styles.extend((column..).zip(numbers).map(|(column, number)| ((row, column), word(number, 0))));
            }
            _ if CELLS.contains(&kind) => styles.extend([((row, column), word(data, 4))]),
            _ => {}
        }
    }
    Ok(styles)
}
