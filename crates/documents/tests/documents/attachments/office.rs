mod word_copy;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn relations(all: &[(&str, &str, &str)]) -> String {
    let line = |(id, kind, target): &(&str, &str, &str)| {
        format!(r#"<Relationship Id="{id}" Type="{RELATION}/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", all.iter().map(line).collect::<String>())
}

/// The first part is the main one.
fn package(parts: &[(&str, &str)]) -> Vec<u8> {
    let (mut zip, main) = (ZipWriter::new(Cursor::new(Vec::new())), relations(&[("r1", "officeDocument", parts[0].0)]));
    for (name, xml) in parts.iter().chain(&[("_rels/.rels", main.as_str())]) {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(settings: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{settings}</w:pPr>{}</w:p>", run(text))
}

fn word(body: &str) -> Vec<u8> {
    let styles = r#"<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
        <w:style w:styleId="Own"><w:basedOn w:val="berschrift2"/></w:style>
        <w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Remark"><w:basedOn w:val="Hidden"/></w:style></w:styles>"#;
    let numbering = r#"<w:numbering><w:abstractNum w:abstractNumId="7">
        <w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num></w:numbering>"#;
    package(&[
        ("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>")),
        ("word/styles.xml", styles),
        ("word/numbering.xml", numbering),
        (
            "word/footnotes.xml",
            &format!(r#"<w:footnotes><w:footnote w:id="4">{}</w:footnote></w:footnotes>"#, paragraph("", "With VAT.")),
        ),
        ("word/_rels/document.xml.rels", &relations(&[("r9", "hyperlink", "https://example.com/?a=1&amp;b=2")])),
    ])
}

pub fn brief() -> Vec<u8> {
    let item =
        |level, text| paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>"#), text);
    let cell =
        |span, text| format!(r#"<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{}</w:tc>"#, paragraph("", text));
    let body = [
        paragraph(r#"<w:pStyle w:val="Own"/><w:tabs><w:tab w:pos="1"/></w:tabs>"#, "Q&amp;A f&#252;r Sie"),
        item(0, "Plan") + &item(1, "Measure") + &item(0, "Fit"),
        format!(
            r#"<w:p><w:hyperlink r:id="r9">{}</w:hyperlink><w:r><w:footnoteReference w:id="4"/></w:r></w:p>"#,
            run("Prices")
        ),
        format!(
            "<w:tbl><w:tr>{}{}</w:tr><w:tr>{}{}{}</w:tr></w:tbl>",
            cell(2, "Part"),
            cell(1, "€"),
            cell(1, "A|B"),
            cell(1, "Tray"),
            cell(1, "4")
        ),
    ];
    word(&body.concat())
}

#[test]
fn word_keeps_its_headings_lists_links_notes_and_tables() {
    assert_eq!(
        text_of("Brief.docx", brief()),
        "## Q&A für Sie\n\n3. Plan\n   - Measure\n4. Fit\n\n[Prices](https://example.com/?a=1&b=2)[^1]\n\n\
         | Part |  | € |\n| --- | --- | --- |\n| A\\|B | Tray | 4 |\n\n[^1]: With VAT."
    );
}

#[test]
fn word_leaves_out_what_was_deleted_moved_away_or_hidden() {
    let body = format!(
        "<w:p>{}<w:del><w:r><w:delText>two</w:delText></w:r></w:del><w:ins>{}</w:ins><w:moveFrom>{}</w:moveFrom>\
         <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>{}</w:p>\
         <w:tbl><w:tr><w:tc>{}</w:tc></w:tr><w:tr><w:trPr><w:del/></w:trPr><w:tc>{}</w:tc></w:tr></w:tbl>",
        run("For "),
        run("three"),
        run("moved"),
        run(" years"),
        paragraph("", "Kept"),
        paragraph("", "Gone"),
    );
    assert_eq!(text_of("Terms.docx", word(&body)), "For three years\n\n| Kept |\n| --- |");
}

#[test]
fn word_leaves_out_what_a_style_hides() {
    let body = format!(
        r#"<w:p>{}<w:r><w:rPr><w:rStyle w:val="Remark"/></w:rPr><w:t>, at cost</w:t></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="Hidden"/></w:pPr>{}<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Shown</w:t></w:r></w:p>"#,
        run("Fitted"),
        run("For the agency"),
    );
    assert_eq!(text_of("Offer.docx", word(&body)), "Fitted\n\nShown");
}

pub fn jobs() -> Vec<u8> {
    let book = r#"<workbook><sheets><sheet name="Jobs" sheetId="1" r:id="a"/>
        <sheet name="Old" sheetId="2" state="hidden" r:id="b"/></sheets></workbook>"#;
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf numFmtId="0"/>
        <xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="20"/></cellXfs></styleSheet>"#;
    let jobs = r#"<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>Mill Lane, 4</t></is></c>
        <c r="C1" s="1"><v>45351</v></c><c r="D1" s="2"><v>45351.75</v></c><c r="E1" s="5"><v>0.375</v></c></row>
        <row r="900000"><c r="A900000" s="3"><v>0.07</v></c><c r="B900000" s="4"><v>1067</v></c>
        <c r="C900000"><f>0.1+0.2</f><v>0.30000000000000004</v></c><c r="D900000"><f>SUM(A1:A2)</f></c></row></sheetData></worksheet>"#;
    package(&[
        ("xl/workbook.xml", book),
        (
            "xl/_rels/workbook.xml.rels",
            &relations(&[("a", "worksheet", "worksheets/a.xml"), ("b", "worksheet", "worksheets/b.xml")]),
        ),
        ("xl/styles.xml", styles),
        ("xl/worksheets/a.xml", jobs),
        (
            "xl/worksheets/b.xml",
            r#"<worksheet><sheetData><row r="1"><c r="A1" t="b"><v>1</v></c></row></sheetData></worksheet>"#,
        ),
    ])
}

#[test]
fn excel_gives_every_sheet_with_dates_as_dates() {
    assert_eq!(
        text_of("Jobs.xlsx", jobs()),
        "## Sheet: Jobs\n\"Mill Lane, 4\",,2024-02-29,2024-02-29 18:00:00,09:00:00\n7%,01067,0.3,=SUM(A1:A2)\n\n\
         ## Sheet: Old (hidden)\nTRUE"
    );
}

#[test]
fn excel_fills_a_codes_places_and_leaves_amounts_bare() {
    for (format, value, shown) in [
        (r"00000\-0000", "21340001", "02134-0001"),
        (r"000\-00\-0000", "1234567", "001-23-4567"),
        (r"0000\ 000000", "171234567", "0171 234567"),
        (r#""WO-"000"#, "7", "WO-007"),
        (r#""WO-"000"#, "12345", "WO-12345"),
        (r#""A;0."00"#, "0", "A;0.00"),
        ("000-000", "42", "000-042"),
        (r"0#\ ##\ ##\ ##\ ##", "612345678", "06 12 34 56 78"),
        ("[Blue][$-409]0000_);@", "42", "0042"),
        ("0000", "-42", "-0042"),
        ("0", "1234567890123456", "1234567890123456"),
        ("0000;(0000)", "-42", "-42"),
        (r"000\-00", "1.5", "1.5"),
        ("#,##0", "1234", "1234"),
        (r"#\ ##0", "1234", "1234"),
        ("00.00", "5", "5"),
        (r#""$"00"#, "5", "5"),
        (r"00\ [$€-407]", "5", "5"),
        (r#"0" kg""#, "5", "5"),
        ("00E+00", "5", "5"),
        (r"[&lt;=99999]00000;00000\-0000", "21340001", "21340001"),
    ] {
        let styles = format!(
            r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode='{format}'/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"#
        );
        let sheet = format!(r#"<worksheet><sheetData><row><c s="1"><v>{value}</v></c></row></sheetData></worksheet>"#);
        let book = package(&[
            ("xl/workbook.xml", r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>"#),
            ("xl/_rels/workbook.xml.rels", &relations(&[("a", "worksheet", "worksheets/a.xml")])),
            ("xl/styles.xml", &styles),
            ("xl/worksheets/a.xml", &sheet),
        ]);
        assert_eq!(text_of("Codes.xlsx", book), format!("## Sheet: A\n{shown}"), "{format}");
    }
}

#[test]
fn an_office_file_that_is_damaged_empty_or_unpacks_to_too_much_is_refused() {
    let sound = word(&paragraph("", "Hello"));
    assert_refused("cut.docx", &sound[..sound.len() / 2], "is damaged");
    assert_refused("blank.docx", word("<w:p/>"), "is empty");
    assert_refused(
        "scan.docx",
        word("<w:p><wp:inline><a:graphic><a:graphicData><pic:pic/></a:graphicData></a:graphic></wp:inline></w:p>"),
        "may be a scan",
    );
    assert_refused("deep.docx", word(&("<w:sdt>".repeat(9_000) + &"</w:sdt>".repeat(9_000))), "unpacks to more");
    assert_refused("talk.pptx", package(&[("ppt/presentation.xml", "<p/>")]), "Save it as a PDF");

    let mut huge = sound;
    let listing = huge.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    huge[listing + 24..listing + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused("huge.docx", huge, "unpacks to more");
}

#[test]
fn a_small_file_that_repeats_one_long_text_or_address_is_refused() {
    let long = "a".repeat(100_000);
    let cells = r#"<c t="s"><v>0</v></c>"#.repeat(60);
    let book = package(&[
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &relations(&[("a", "worksheet", "worksheets/a.xml")])),
        ("xl/sharedStrings.xml", &format!("<sst><si><t>{long}</t></si></sst>")),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")),
    ]);
    assert_refused("Echo.xlsx", book, "more than 5 MB of text");

    let links = format!(r#"<w:p><w:hyperlink r:id="r9">{}</w:hyperlink></w:p>"#, run("Here")).repeat(60);
    let document = package(&[
        ("word/document.xml", &format!("<w:document><w:body>{links}</w:body></w:document>")),
        ("word/_rels/document.xml.rels", &relations(&[("r9", "hyperlink", &format!("https://example.com/{long}"))])),
    ]);
    assert_refused("Echo.docx", document, "more than 5 MB of text");
}

#[test]
fn merged_cells_fill_a_row_no_further_than_words_widest_table() {
    let cell = format!(r#"<w:tc><w:tcPr><w:gridSpan w:val="4000000000"/></w:tcPr>{}</w:tc>"#, paragraph("", "A"));
    let text = text_of("Wide.docx", word(&format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", cell.repeat(3))));
    assert_eq!(text.lines().next().unwrap(), format!("| A |{} A | A |", "  |".repeat(62)));
}
