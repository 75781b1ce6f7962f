//! Sound files with bytes cut, flipped, overwritten or repeated. Each is read or refused, and none panics.

use std::io::{Cursor, Read, Write};

use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::*;
use crate::seeded;

#[derive(Debug, Clone)]
enum Harm {
    End,
    Cut(usize),
    Flip(u8),
    Overwrite(&'static [u8]),
    Insert(&'static [u8]),
    Repeat { length: usize, times: usize },
}

fn any_harms() -> impl Strategy<Value = Vec<(Index, Harm)>> {
    let extremes: &[&[u8]] =
        &[b"\0\0", b"\xff\xff", b"\xff\xff\xff\x7f", b"0", b"-", b"e99", b"99999999999", b"ZZZZZZZ"];
    let harm = prop_oneof![
        1 => Just(Harm::End),
        3 => (1..20usize).prop_map(Harm::Cut),
        6 => (0..8u8).prop_map(Harm::Flip),
        3 => select(extremes).prop_map(Harm::Overwrite),
        3 => select(extremes).prop_map(Harm::Insert),
        3 => (1..40usize, 1..30usize).prop_map(|(length, times)| Harm::Repeat { length, times }),
    ];
    prop::collection::vec((any::<Index>(), harm), 1..3)
}

fn harmed(mut bytes: Vec<u8>, harms: &[(Index, Harm)]) -> Vec<u8> {
    for (place, harm) in harms {
        let at = place.index(bytes.len() + 1);
        let stretch = |length: usize| at..bytes.len().min(at + length);
        let (old, new) = match *harm {
            Harm::End => (at..bytes.len(), Vec::new()),
            Harm::Cut(length) => (stretch(length), Vec::new()),
            Harm::Flip(bit) => (stretch(1), bytes[stretch(1)].iter().map(|byte| byte ^ (1 << bit)).collect()),
            Harm::Overwrite(new) => (stretch(new.len()), new.to_vec()),
            Harm::Insert(new) => (at..at, new.to_vec()),
            Harm::Repeat { length, times } => (at..at, bytes[stretch(length)].repeat(times)),
        };
        bytes.splice(old, new);
    }
    bytes
}

/// With its checksums right, so that the harm reaches the XML.
fn with_part_harmed(package: Vec<u8>, part: Index, harms: &[(Index, Harm)]) -> Vec<u8> {
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(package)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    let (count, stored) = (old.len(), SimpleFileOptions::default().compression_method(CompressionMethod::Stored));
    for index in 0..count {
        let (mut file, mut xml) = (old.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut xml).unwrap();
        new.start_file(String::from_utf8_lossy(file.name_raw()), stored).unwrap();
        new.write_all(&if index == part.index(count) { harmed(xml, harms) } else { xml }).unwrap();
    }
    new.finish().unwrap().into_inner()
}

/// Most of an `.xls` file is padding.
fn with_records_harmed(workbook: Vec<u8>, harms: &[(Index, Harm)]) -> Vec<u8> {
    let (mut file, mut records) = (cfb::CompoundFile::open(Cursor::new(workbook)).unwrap(), Vec::new());
    file.open_stream("Workbook").unwrap().read_to_end(&mut records).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&harmed(records, harms)).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}

#[track_caller]
fn assert_read_or_refused(name: &str, bytes: Vec<u8>) {
    match read(name, bytes) {
        Ok(AttachmentBody::Text { text }) => assert!(!text.is_empty()),
        Ok(AttachmentBody::Picture(picture)) => assert!(!picture.data.is_empty()),
        Err(problem) => assert!(problem.message.contains(name) && !problem.next_step.is_empty(), "{problem:?}"),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_pdf(harms in any_harms()) {
        for sound in [pdf::procedure(), pdf::letter()] {
            assert_read_or_refused("a.pdf", harmed(sound, &harms));
        }
    }

    #[test]
    fn a_damaged_word_document(part in any::<Index>(), harms in any_harms()) {
        let sound = office::brief();
        assert_read_or_refused("a.docx", with_part_harmed(sound.clone(), part, &harms));
        assert_read_or_refused("a.docx", harmed(sound, &harms));
    }

    #[test]
    fn a_damaged_workbook(part in any::<Index>(), harms in any_harms()) {
        assert_read_or_refused("a.xlsx", with_part_harmed(office::jobs(), part, &harms));
    }

    #[test]
    fn a_damaged_old_workbook(harms in any_harms()) {
        let sound = old_excel::rates();
        assert_read_or_refused("a.xls", with_records_harmed(sound.clone(), &harms));
        assert_read_or_refused("a.xls", harmed(sound, &harms));
    }

    #[test]
    fn a_damaged_picture(
        format in select(&[ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP][..]),
        harms in any_harms(),
    ) {
        let pixels = RgbImage::from_fn(9, 5, |x, y| Rgb([x as u8 * 20, y as u8 * 50, 0]));
        assert_read_or_refused("a.png", harmed(pictures::saved(pixels, format), &harms));
    }

    #[test]
    fn a_damaged_text(harms in any_harms()) {
        let text = "\u{feff}Ort;Preis\r\nKo\u{308}ln 😀;7,50 €\r\n";
        for sound in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            assert_read_or_refused("a.csv", harmed(sound, &harms));
        }
    }
}
