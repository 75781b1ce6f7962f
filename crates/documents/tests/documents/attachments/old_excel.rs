use std::io::{Cursor, Write};

use super::*;

fn words(all: &[u16]) -> Vec<u8> {
    all.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&words(&[kind, data.len() as u16])[..], data].concat()
}

fn number(row: u16, column: u16, style: u16, value: f64) -> Vec<u8> {
    record(0x0203, &[words(&[row, column, style]), value.to_le_bytes().to_vec()].concat())
}

/// Style 0 is plain, style 1 is Excel's own percentage, and `codes` are the styles from 2 on.
fn workbook(codes: &[&str], cells: &[Vec<u8>]) -> Vec<u8> {
    let begin = |kind: u16| record(0x0809, &words(&[0x0600, kind, 0, 0, 0, 0, 0, 0]));
    let (end, mut book) = (record(0x000a, &[]), begin(0x0005));
    for (number, code) in (164..).zip(codes) {
        let units: Vec<u16> = code.encode_utf16().collect();
        let letters =
            if code.is_ascii() { [&[0], code.as_bytes()].concat() } else { [vec![1], words(&units)].concat() };
        book.extend(record(0x041e, &[words(&[number, units.len() as u16]), letters].concat()));
    }
    for format in [0, 9].into_iter().chain((164..).take(codes.len())) {
        book.extend(record(0x00e0, &words(&[0, format, 0, 0, 0, 0, 0, 0, 0, 0])));
    }
    let sheet = |start: usize| record(0x0085, &[&words(&[start as u16, 0, 0, 5])[..], b"Rates"].concat());
    book.extend(sheet(book.len() + sheet(0).len() + end.len()));

    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    let mut stream = file.create_stream("Workbook").unwrap();
    stream.write_all(&[book, end.clone(), begin(0x0010), cells.concat(), end].concat()).unwrap();
    drop(stream);
    file.flush().unwrap();
    file.into_inner().into_inner()
}

pub fn rates() -> Vec<u8> {
    // 7 and 1067 as whole numbers, the first with the mark for hundredths.
    let run = record(0x00bd, &words(&[1, 0, 1, (7 << 2) | 3, 0, 4, (1067 << 2) | 2, 0, 1]));
    let cells = [number(0, 0, 0, 0.07), number(0, 1, 1, 0.07), number(0, 2, 2, 0.125), number(0, 3, 3, 7.0), run];
    workbook(&["0.0%_);(0.0%)", r#"0" %""#, "00000"], &cells)
}

#[test]
fn percentages_and_leading_zeros_are_kept() {
    assert_eq!(text_of("Rates.xls", rates()), "## Sheet: Rates\n0.07,7%,12.5%,7\n7%,01067");
}

#[test]
fn a_small_file_with_a_far_off_cell_is_read_only_while_its_grid_is_small() {
    let file = |column| workbook(&[], &[number(0, 0, 0, 1.0), number(65_535, column, 0, 2.0)]);
    assert_eq!(text_of("Corner.xls", file(2)), "## Sheet: Rates\n1\n,,2");
    assert_refused("Corner.xls", file(20), "cells too far apart");
}

#[test]
fn a_code_keeps_its_zeros_and_literals_in_any_alphabet() {
    let cells = [number(0, 0, 2, 21_340_001.0), number(0, 1, 3, 7.0), number(0, 2, 4, 7.0)];
    let book = workbook(&[r"00000\-0000", r#""№ "000"#, r#"00" €""#], &cells);
    assert_eq!(text_of("Codes.xls", book), "## Sheet: Rates\n02134-0001,№ 007,7");
}
