use docket_documents::render;
use proptest::prelude::*;

use crate::{any_markdown, seeded};

pub fn html(markdown: &str) -> String {
    render(markdown).concat().replace('\n', "")
}

#[test]
fn each_top_level_block_is_one_string() {
    let blocks = render("# Title\n\nOne\ntwo ~~three~~\n\n---\n```rust,ignore\n<b>\n```\n");
    let expected = [
        "<h1>Title</h1>",
        "<p>One<br>\ntwo <del>three</del></p>",
        "<hr>",
        "<pre><code class=\"language-rust\">&lt;b&gt;\n</code></pre>",
    ];
    assert_eq!(blocks, expected);
    assert_eq!(render(" \n"), [""; 0]);
}

#[test]
fn lists_keep_their_numbers_and_ticks() {
    assert_eq!(html("3. c"), r#"<ol start="3"><li>c</li></ol>"#);
    assert_eq!(html("- [x] done"), r#"<ul><li><input disabled="" type="checkbox" checked="">done</li></ul>"#);
}

#[test]
fn a_table_is_wrapped_aligned_and_can_break_a_line_in_a_cell() {
    assert_eq!(
        html("| a | b |\n|---|--:|\n| one<BR/>two | <b>3</b> |"),
        concat!(
            r#"<div class="table"><table><thead><tr><th>a</th><th align="right">b</th></tr></thead><tbody>"#,
            r#"<tr><td>one<br>two</td><td align="right">&lt;b&gt;3&lt;/b&gt;</td></tr></tbody></table></div>"#
        )
    );
}

#[test]
fn prices_are_not_maths() {
    let markdown = "**Basic** R$ 5, **Plus** R$ 9, or $10-$20";
    let expected = "<strong>Basic</strong> R$ 5, <strong>Plus</strong> R$ 9, or $10-$20";
    assert_eq!(html(markdown), format!("<p>{expected}</p>"));
    let table = ["h", "-", markdown].map(|cell| format!("|{cell}").repeat(12) + "|\n").concat();
    assert_eq!(html(&table).matches(&format!("<td>{expected}</td>")).count(), 12);
}

#[test]
fn the_models_own_html_shows_as_text() {
    assert_eq!(html("Use <br> or <em>this</em>"), "<p>Use &lt;br&gt; or &lt;em&gt;this&lt;/em&gt;</p>");
    assert_eq!(html("<script>\nalert(1)\n</script>\n"), "<p>&lt;script&gt;<br>alert(1)<br>&lt;/script&gt;</p>");
    assert_eq!(html("<!-- note -->"), "<p>&lt;!-- note --&gt;</p>");
}

#[test]
fn only_web_and_mail_addresses_become_links() {
    assert_eq!(html("[a](https://a.example/?b=1&c=2)"), r#"<p><a href="https://a.example/?b=1&amp;c=2">a</a></p>"#);
    assert_eq!(html("<web@a.example>"), r#"<p><a href="mailto:web@a.example">web@a.example</a></p>"#);
    assert_eq!(html("[a]\n\n[a]: https://a.example"), r#"<p><a href="https://a.example/">a</a></p>"#);
    for address in ["JavaScript:alert(1)", "data:text/html,x", "file:///etc/passwd", "/relative", "//a.example", "#top"]
    {
        assert_eq!(html(&format!("[a]({address}) ![b]({address})")), "<p>a b</p>");
    }
}

#[test]
fn a_picture_becomes_a_link_and_is_not_loaded() {
    let link = |text| format!(r#"<p><a class="image" href="https://a.example/x.png">{text}</a></p>"#);
    assert_eq!(html("![Logo](https://a.example/x.png)"), link("Logo"));
    assert_eq!(html("![](https://a.example/x.png)"), link("https://a.example/x.png"));
    let linked = html("[![Logo](https://a.example/x.png)](https://b.example)");
    assert_eq!(linked, r#"<p><a href="https://b.example/">Logo</a></p>"#);
}

#[test]
fn endless_nesting_keeps_its_text_and_stays_shallow() {
    for (open, close) in [("> ", ""), ("- ", ""), ("**", "**"), ("*a ", "*")] {
        let html = html(&format!("{}deep{}", open.repeat(20_000), close.repeat(20_000)));
        assert!(html.contains("deep"), "{open}");
        assert!(html.matches('<').count() < 100, "{open}");
    }
}

#[test]
fn a_message_that_nests_too_deeply_to_parse_is_shown_as_it_is_written() {
    for marker in ["> ", "- ", "1.\t"] {
        let markdown = format!("{}{}<b>", marker.repeat(300), "a\n".repeat(300));
        let escaped = markdown.replace('<', "&lt;").replace('>', "&gt;");
        assert_eq!(render(&markdown), [format!("<pre><code>{escaped}</code></pre>")]);
    }
    assert_eq!(html(&format!("# Rule\n{}", "-".repeat(900))), "<h1>Rule</h1><hr>");
}

#[test]
fn a_long_address_that_many_folds_refer_to_is_not_written_out_for_each() {
    let markdown =
        format!("[a]: https://a.example/{}\n\n{}", "x".repeat(20_000), "<details>[a]</details>\n".repeat(500));
    let html = html(&markdown);
    assert!(html.contains("<a href") && html.len() < 10 * markdown.len());
}

#[test]
fn thousands_of_paragraphs_with_bare_carriage_returns_read_as_with_line_feeds() {
    let markdown = "a\n\n".repeat(2000) + "<details>b</details>";
    assert_eq!(render(&markdown.replace('\n', "\r")), render(&markdown));
}

#[test]
fn a_bare_web_address_becomes_a_link() {
    let link = |address: &str| format!(r#"<a href="{address}">{address}</a>"#);
    let page = link("https://a.example/a_b_c?d=1&amp;e=2");
    for (before, after) in [("See ", "."), ("(", ")"), ("", "[1][2]"), ("", ".[1]"), ("见", "。好")] {
        let markdown = format!("{before}https://a.example/a_b_c?d=1&e=2{after}");
        assert_eq!(html(&markdown), format!("<p>{before}{page}{after}</p>"));
    }
    for markdown in
        ["`https://a.example`", "```\nhttps://a.example\n```", "ftp://a.example", "https://a.example@b.example"]
    {
        assert!(!html(markdown).contains("<a"), "{markdown}");
    }
    assert_eq!(html("[https://a.example](https://b.example)").matches("<a").count(), 1);
}

#[test]
fn leaked_citation_markers_go_and_ordinary_brackets_stay() {
    assert_eq!(html("Wear gloves 【4:0†my_file.pdf】【4:1†source】."), "<p>Wear gloves.</p>");
    assert_eq!(html("【重要】 `【1†a】`"), "<p>【重要】 <code>【1†a】</code></p>");
}

#[test]
fn source_numbers_stay_plain_text() {
    for ending in ["", "\n\n[1]: https://a.example\n[2]: https://b.example"] {
        assert_eq!(html(&format!("Cut [1], clean [1][2].{ending}")), "<p>Cut [1], clean [1][2].</p>");
    }
}

/// The first tag that is not among the harmless ones that Docket writes.
pub fn unknown_tag(html: &str) -> Option<&str> {
    let plain = "p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote table thead tbody tr th td pre code strong em del \
        details summary";
    #[rustfmt::skip]
    let with_attribute = [
        "a href=\"https://", "a class=\"image\" href=\"https://", "code class=\"language-", "div class=\"table",
        "ol start=\"", "td align=\"", "th align=\"",
    ];
    let ends_there = |value: &str| value.find('"') == Some(value.len() - 1);
    let is_known = |tag: &str| {
        plain.split(' ').any(|name| name == tag)
            || with_attribute.iter().any(|start| tag.strip_prefix(start).is_some_and(ends_there))
            || tag.trim_end_matches(r#" checked="""#) == r#"input disabled="" type="checkbox""#
    };
    let tags = html.split('<').skip(1).filter(|rest| !rest.starts_with('/'));
    tags.map(|rest| rest.split_once('>').unwrap().0).find(|tag| !is_known(tag))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_input_yields_active_content_or_a_picture(markdown in any_markdown()) {
        let html = html(&markdown);
        prop_assert_eq!(unknown_tag(&html), None);
    }
}
