//! What Word shows without holding it as plain text.

use super::*;

fn read_with(body: &str, parts: &[(&str, &str)]) -> String {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    text_of("Copy.docx", package(&[&[("word/document.xml", document.as_str())], parts].concat()))
}

fn line(runs: &[&str]) -> String {
    read_with(&format!("<w:p>{}</w:p>", runs.concat()), &[])
}

fn set(settings: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>")
}

#[test]
fn symbols_and_emoji_are_kept_or_marked() {
    let symbol = |font: &str, code: &str| format!(r#"<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>"#);
    assert_eq!(line(&[&run("10 "), &symbol("Symbol", "F06D"), &run("m")]), "10 µm");
    for (font, codes, signs) in [
        ("Symbol", "F0A3 00B3 F057 F07E F0B1 F0D4 F0E5 F0F2 F0E6 F080", "≤≥Ω∼±™∑∫[symbol][symbol]"),
        ("Wingdings", "F0FC F0FB F0FE F0FD F0A8 F021", "✓✗☑☒☐[symbol]"),
        ("Wingdings 2", "F050 F04F", "✓✗"),
        ("Other", "F041 2713 D800 x", "[symbol]✓[symbol][symbol]"),
    ] {
        assert_eq!(line(&[&codes.split(' ').map(|code| symbol(font, code)).collect::<String>()]), signs);
    }
    let typed = |font: &str, text| set(&format!(r#"<w:rFonts w:ascii="{font}"/>"#), text);
    assert_eq!(line(&[&typed("Symbol", "10 m"), &typed("Arial", "m "), &typed("Wingdings", "\u{f0fc}")]), "10 µm ✓");

    let emoji = r#"<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:font="Segoe UI Emoji" w16se:char="1F60A"/>
        </mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent></w:r>"#;
    assert_eq!(line(&[emoji]), "😊");
}

#[test]
fn raised_and_lowered_text_stays_apart_from_the_number_before_it() {
    let up = |text| set(r#"<w:vertAlign w:val="superscript"/>"#, text);
    for (base, raised, shown) in [
        ("$49", up("99"), "$49⁹⁹"),
        ("10", up("-") + &up("6 ") + &run("m"), "10⁻⁶ m"),
        ("$49", up(".") + &up("99"), "$49<sup>.99</sup>"),
        ("2", up("n"), "2<sup>n</sup>"),
        ("1", up("s") + &up("t"), "1st"),
        ("Docket", up("®"), "Docket®"),
        ("CO", set(r#"<w:vertAlign w:val="subscript"/>"#, "2"), "CO₂"),
    ] {
        assert_eq!(line(&[&run(base), &raised]), shown);
    }

    let styles =
        r#"<w:styles><w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style></w:styles>"#;
    let (style, level) = (r#"<w:rStyle w:val="Up"/>"#, r#"<w:rStyle w:val="Up"/><w:vertAlign w:val="baseline"/>"#);
    let mark = format!(r#"<w:r><w:rPr>{style}</w:rPr><w:footnoteReference w:id="1"/></w:r>"#);
    let body = format!("<w:p>{}{}{mark}</w:p>", set(level, "10"), set(style, "6"));
    assert_eq!(read_with(&body, &[("word/styles.xml", styles)]), "10⁶[^1]\n\n[^1]:");
}

#[test]
fn an_equation_keeps_its_bars_powers_roots_and_brackets() {
    let tag = |name: &str, inner: &str| format!("<m:{name}>{inner}</m:{name}>");
    let text = |text: &str| tag("r", &tag("t", text));
    let fraction = |above: &str, below: &str| tag("f", &(tag("num", above) + &tag("den", below)));
    let (half, bracket) = (fraction(&text("1"), &text("2")), tag("d", &tag("e", &text("a+b"))));
    for (equation, shown) in [
        (half.clone(), "1/2"),
        (text("3") + &half + &text("x"), "3 1/2 x"),
        (half.clone() + &bracket, "1/2 (a+b)"),
        (fraction(&text("a+b"), &text("2a")), "(a+b)/(2a)"),
        (tag("sSup", &(tag("e", &bracket) + &tag("sup", &text("2")))), "(a+b)²"),
        (tag("rad", &(tag("deg", "") + &tag("e", &text("2")))), "√(2)"),
        (tag("nary", &(tag("sub", &text("0")) + &tag("sup", &text("1")) + &tag("e", &text("x")))), "∫₀¹ x"),
        (tag("m", &tag("mr", &tag("e", &text("1")).repeat(2)).repeat(2)), "1, 1; 1, 1"),
        (text("x") + &fraction(&format!("<w:del>{}</w:del>", text("1")), ""), "x"),
    ] {
        assert_eq!(line(&[&tag("oMath", &equation)]), shown);
    }
}

fn level(depth: usize, format: &str, pattern: &str, more: &str) -> String {
    format!(
        r#"<w:lvl w:ilvl="{depth}">{more}<w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{pattern}"/></w:lvl>"#
    )
}

fn item(list: usize, depth: usize, more: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>{more}"#), text)
}

/// List 2 is like list 1, list 3 starts anew, and list 4 comes to the same levels through a list style.
fn numbered(levels: &[String], body: &[String]) -> String {
    let numbering = format!(
        r#"<w:numbering><w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Terms"/>{}</w:abstractNum>
        <w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Terms"/></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
        <w:num w:numId="4"><w:abstractNumId w:val="1"/></w:num></w:numbering>"#,
        levels.concat()
    );
    read_with(&body.concat(), &[("word/numbering.xml", &numbering)])
}

#[test]
fn sections_and_items_have_the_numbers_that_the_document_shows() {
    let levels = [
        level(0, "upperRoman", "Part %1", r#"<w:start w:val="4"/>"#),
        level(1, "decimal", "%1.%2", "<w:isLgl/>"),
        level(2, "lowerLetter", "(%3)", ""),
        level(3, "lowerRoman", "%4.", r#"<w:lvlRestart w:val="0"/>"#),
    ];
    let heading = r#"<w:outlineLvl w:val="0"/>"#;
    let body = [0, 1, 2, 2, 3, 1, 2, 3, 0, 1].map(|depth| item(1, depth, if depth == 0 { heading } else { "" }, "x"));
    assert_eq!(
        numbered(&levels, &body),
        "# Part IV x\n\n   4.1 x\n      (a) x\n      (b) x\n         i. x\n   4.2 x\n      (a) x\n         ii. x\n\n\
         # Part V x\n\n   5.1 x"
    );
    for (format, start, shown) in
        [("upperLetter", 28, "BB"), ("decimalZero", 7, "07"), ("lowerRoman", u32::MAX, "4294967295")]
    {
        let levels = [level(0, format, "%1", &format!(r#"<w:start w:val="{start}"/>"#))];
        assert_eq!(numbered(&levels, &[item(1, 0, "", "x")]), format!("{shown} x"));
    }
}

#[test]
fn lists_of_one_scheme_count_on_until_one_starts_anew() {
    let body = [1, 2, 4, 3, 3, 1].map(|list| item(list, 0, "", "x"));
    assert_eq!(numbered(&[level(0, "decimal", "%1.", "")], &body), "1. x\n2. x\n3. x\n1. x\n2. x\n3. x");
}

#[test]
fn an_empty_item_takes_a_number_and_a_deleted_or_hidden_one_does_not() {
    let (deleted, hidden) = ("<w:rPr><w:del/></w:rPr>", "<w:rPr><w:vanish/></w:rPr>");
    let body = [("", "a"), ("", ""), (deleted, ""), (hidden, ""), (deleted, "b"), ("", ""), ("", "c")];
    let body = body.map(|(end, text)| item(1, 0, end, text));
    assert_eq!(numbered(&[level(0, "decimal", "%1.", "")], &body), "1. a\n3. b\n4. c");
}

#[test]
fn a_link_keeps_its_anchor_and_its_address_in_a_note() {
    let link = |more: &str| format!("<w:hyperlink {more}>{}</w:hyperlink>", run("Here"));
    let note = |kind: &str| format!(r#"<all><w:{kind} w:id="1"><w:p>{}</w:p></w:{kind}></all>"#, link(r#"r:id="r1""#));
    let address = |page: &str| relations(&[("r1", "hyperlink", &format!("https://example.com/{page}"))]);
    let body = format!(
        r#"<w:p>{}<w:r><w:endnoteReference w:id="1"/><w:footnoteReference w:id="1"/></w:r>{}</w:p>"#,
        link(r#"r:id="r1" w:anchor="fees""#),
        link(r#"w:anchor="_Toc1""#)
    );
    let parts: [(&str, &str); 5] = [
        ("word/_rels/document.xml.rels", &address("body")),
        ("word/footnotes.xml", &note("footnote")),
        ("word/_rels/footnotes.xml.rels", &address("foot")),
        ("word/endnotes.xml", &note("endnote")),
        ("word/_rels/endnotes.xml.rels", &address("end")),
    ];
    assert_eq!(
        read_with(&body, &parts),
        "[Here](https://example.com/body#fees)[^1][^2]Here\n\n\
         [^1]: [Here](https://example.com/end)\n\n[^2]: [Here](https://example.com/foot)"
    );
}

#[test]
fn a_link_that_is_a_field_keeps_its_address() {
    let field = |instruction: &str, words: &str| {
        let mark = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
        let code = |part| format!("<w:r><w:instrText>{part}</w:instrText></w:r>");
        mark("begin") + &instruction.split('|').map(code).collect::<String>() + &mark("separate") + words + &mark("end")
    };
    let here = run("Here");
    for (instruction, shown) in [
        (r#" HYPER|LINK "https://exa|mple.com/" \o "A tip" \l "fees" \h"#, "[Here](https://example.com/#fees)"),
        (r"hyperlink \t _blank https://example.com/", "[Here](https://example.com/)"),
        (r#"HYPERLINK "C:\\Price list.pdf""#, r"[Here](<C:\Price list.pdf>)"),
        (r#"HYPERLINK \l "_Toc1""#, "Here"),
        ("REF fees", "Here"),
    ] {
        assert_eq!(line(&[&field(instruction, &here), &run(".")]), format!("{shown}."));
        let simple = format!("<w:fldSimple w:instr='{}'>{here}</w:fldSimple>", instruction.replace('|', ""));
        assert_eq!(line(&[&simple]), shown);
    }
    let words = format!("{here}{}</w:p><w:p>{here}", field("PAGE", &run("2")));
    assert_eq!(line(&[&field("HYPERLINK a.pdf", &words)]), "[Here2](a.pdf)\n\n[Here](a.pdf)");
}
