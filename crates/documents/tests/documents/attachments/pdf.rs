use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

use super::*;

/// Each page may use the font `F`, whose letters are half as wide as high, and the drawing `X`.
fn document(pages: &[&str], drawing: &str) -> Document {
    let mut pdf = Document::with_version("1.5");
    let widths = vec![Object::Integer(500); 256];
    let font =
        dictionary! { "Type" => "Font", "Subtype" => "Type1", "Encoding" => "WinAnsiEncoding", "Widths" => widths };
    let drawing = pdf.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, drawing.into()));
    let resources = dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "X" => drawing } };
    let (tree, mut kids) = (pdf.new_object_id(), Vec::<Object>::new());
    for page in pages {
        let content = pdf.add_object(Stream::new(dictionary! {}, page.as_bytes().to_vec()));
        kids.push(pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into());
    }
    let all = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources };
    pdf.objects.insert(tree, all.into());
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", root);
    pdf.trailer.set("ID", vec![Object::string_literal("one"), Object::string_literal("two")]);
    pdf
}

fn saved(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

const HELLO: &str = "BT /F 10 Tf (Hello) Tj ET";

pub fn procedure() -> Vec<u8> {
    let page = r"/F 10 Tf BT 0 700 Td (Sp) Tj ET BT 10 700 Td [(li) 20 (ce) -300 (loss)] TJ 200 0 Td (0.1 dB) Tj ET
                 BT 0 688 Td (Caf\351) Tj ET /X Do";
    saved(document(&[page, "0 0 9 9 re f"], "BT 0 600 Td (Stamped) Tj ET"))
}

#[test]
fn words_and_lines_come_from_where_the_letters_stand() {
    assert_eq!(
        text_of("Procedure.pdf", procedure()),
        "[Page 1]\nSplice loss\t0.1 dB\nCafé\n\nStamped\n\n[Page 2]\n[This page has no text. It may be a picture or a scan.]"
    );
}

pub fn letter() -> Vec<u8> {
    let mut pdf = document(
        &["BT /U 10 Tf <0031 0032 0020 05DD 05D5 05DC 05E9> Tj 20 -12 Td <05DB> Tj -10 0 Td <05DF> Tj ET"],
        "",
    );
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "Encoding" => "UniJIS-UCS2-H", "DescendantFonts" => vec![dictionary! {}.into()],
    };
    let page = pdf.page_iter().next().unwrap();
    pdf.get_dictionary_mut(page).unwrap().set("Resources", dictionary! { "Font" => dictionary! { "U" => font } });
    saved(pdf)
}

#[test]
fn hebrew_reads_from_its_start_whichever_end_was_drawn_first() {
    assert_eq!(text_of("Letter.pdf", letter()), "[Page 1]\nשלום 12\nכן");
}

#[test]
fn a_password_is_named_and_one_that_only_limits_printing_is_no_obstacle() {
    let locked = |user_password| {
        let mut pdf = document(&[HELLO], "");
        let permissions = Permissions::empty();
        let lock = EncryptionVersion::V2 {
            document: &pdf,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions,
        };
        pdf.encrypt(&EncryptionState::try_from(lock).unwrap()).unwrap();
        saved(pdf)
    };
    assert_refused("locked.pdf", locked("secret"), "protected by a password");
    assert_eq!(text_of("open.pdf", locked("")), "[Page 1]\nHello");
}

#[test]
fn a_pdf_that_is_scanned_damaged_or_unpacks_to_too_much_is_refused() {
    assert_refused("scan.pdf", saved(document(&["0 0 9 9 re f"], "")), "may be a scan");
    assert_refused("cut.pdf", &saved(document(&[HELLO], ""))[..40], "is damaged");
    assert_refused("ring.pdf", saved(document(&["/X Do"], &"/X Do ".repeat(6))), "has no text");

    // Running out of stack would end the whole program.
    for opening in ["[", "<</A", "("] {
        assert!(read("deep.pdf", saved(document(&[&opening.repeat(100_000)], ""))).is_err());
    }

    // Each two bytes stand for 128 spaces.
    let mut huge = document(&[HELLO], "");
    let content = huge.get_page_contents(huge.page_iter().next().unwrap())[0];
    huge.objects.insert(
        content,
        Stream::new(dictionary! { "Filter" => "RunLengthDecode" }, [129, b' '].repeat(1 << 18)).into(),
    );
    assert_refused("huge.pdf", saved(huge), "unpacks to more");
    assert_refused("saves.pdf", saved(document(&[&"q ".repeat(100_001)], "")), "unpacks to more");
}

#[test]
fn reading_tells_how_far_it_is() {
    let mut heard = Vec::new();
    let manual = Incoming::bytes("Manual.pdf".into(), saved(document(&[HELLO; 4], "")));
    manual.read(&mut |share| heard.push(share)).unwrap();
    assert_eq!(heard, [0.0, 0.25, 0.5, 0.75]);
}
