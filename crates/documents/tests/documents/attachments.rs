mod damage;
mod office;
mod old_excel;
mod pdf;
mod pictures;

use docket_documents::attachments::Incoming;
use docket_protocol::{AttachmentBody, Problem};

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<AttachmentBody, Problem> {
    Incoming::bytes(name.to_owned(), bytes.into()).read(&mut |_| ()).map(|attachment| attachment.body)
}

fn text_of(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    let AttachmentBody::Text { text } = read(name, bytes).unwrap() else { panic!("{name} is a picture") };
    text
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl Into<Vec<u8>>, words: &str) {
    let problem = read(name, bytes).unwrap_err();
    assert!(problem.message.contains(name) && problem.to_string().contains(words), "{problem:?}");
}

#[test]
fn text_is_the_same_however_it_was_saved() {
    let clean = "Ort;Preis\nKöln;7,50 €\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for saved in [
        clean.replace('ö', "o\u{308}").into(),
        clean.replace('\n', "\r").into(),
        marked.clone().into(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
    ] {
        assert_eq!(text_of("Prices.CSV", saved), clean.trim_end());
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why_and_what_to_do() {
    assert_refused("prices.csv", b"Ort\r\nK\xf6ln", "not saved as UTF-8, so line 2");
    assert_refused("notes.txt", b"H\0i\0", "NUL character on line 1");
    assert_refused("notes.txt", "", "is empty");
    assert_refused("notes.txt", "\u{feff} \r\n", "is empty");
    assert_refused("notes.txt", "word ".repeat(1 << 20) + "!", "more than 5 MB of text");
    assert_refused("film.mov", vec![0; (50 << 20) + 1], "larger than 50 MB");
    assert_refused("IMG_1.jpg", b"\0\0\0\x18ftypheic\0\0\0\0", "HEIC");
    assert_refused("letter.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".docx");
    assert_refused("letter.doc", r"{\rtf1 Hello}", ".docx");
    assert_refused("scan.tiff", b"II*\0", "JPEG or PNG");
    assert_refused("report.pdf", "<html>Please sign in</html>", "not what its name says");
    assert_refused("program", b"\x7fELF\0\0", "a kind of file that Docket cannot read");
}

#[test]
fn a_folder_or_a_missing_file_is_refused_by_its_name() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, words) in [("src", "“src” is a folder"), ("gone.txt", "“gone.txt” was not found")] {
        assert!(Incoming::at(folder.join(name)).read(&mut |_| ()).unwrap_err().message.starts_with(words));
    }
}
