mod arguments;
mod attachments;
mod compare;
mod export;
mod folds;
mod markdown;
mod merge;
mod output;
mod passages;
mod search;
mod splice;
mod stream;
mod tables;

use docket_protocol::{Arguments, Field, Shown};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

fn seeded() -> Config {
    Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn text(text: &str) -> Shown {
    Shown::Text { text: text.into() }
}

fn field(label: &str, name: &str, value: Shown) -> Field {
    Field { label: label.into(), name: name.into(), value }
}

fn object(value: Value) -> Arguments {
    value.as_object().unwrap().clone()
}

/// Scraps of Markdown and HTML in any order, with no reference-style link among them.
fn any_markdown() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let scraps = &[
        "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "word", "日本", "#", "# ", "- ", "* ", "1. ",
        "2) ", "> ", "- [x] ", "---", "===", "```", "```js\n", "~~~", "`", "*", "**", "~~", "\\", "|", "| a | b |\n",
        "|---|--:|\n", "|-", "[a](https://a.example)", "[a](javascript:alert(1))", "![a](https://a.example/\"x)", "[",
        "](https://b.example)", "<br>", "<div>", "<!--", "-->", "<script>", "</script>", "<img src=x onerror=y>",
        "&lt;", "\"", "\n<details>", "<details>", "<DETAILS open ontoggle=x>", "</details>", "</details>\n", "<summary>",
        "</summary>", "https://c.example/d", "【1†a】",
    ][..];
    prop::collection::vec(prop::sample::select(scraps), 0..30).prop_map(|scraps| scraps.concat())
}

/// Scraps of rich and plain text in any order, whole or broken.
fn any_field() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let scraps = &[
        " ", " ", " ", "  ", "\n", "\r\n", ". ", ",", "Sun", "Sun", "sun", "Vault", "the", "2", "2.5", "é", "e\u{301}", "日本",
        "。", "👩‍👩‍👧", "<p>", "</p>", "<b>", "</b>", "<br>", "<a href=\"/Sun\">", "</a>", "<", ">", "<a x=", "\"", "'", "<!--",
        "-->", "<script>", "</script>", "<textarea>", "&", "&amp;", "&nbsp;", "&shy;", "&#x41;", "/", "https://a.example/",
    ][..];
    prop::collection::vec(prop::sample::select(scraps), 0..30).prop_map(|scraps| scraps.concat())
}
