use docket_documents::{MarkdownStream, render};
use proptest::prelude::*;

use crate::markdown::unknown_tag;
use crate::{any_markdown, seeded};

/// What a window would show, and how many bytes of HTML it was sent on the way.
pub fn streamed(markdown: &str, piece: usize) -> (Vec<String>, usize) {
    let (mut stream, mut shown, mut sent) = (MarkdownStream::default(), Vec::new(), 0);
    for piece in markdown.chars().collect::<Vec<_>>().chunks(piece) {
        stream.push(&String::from_iter(piece));
        let (first, blocks) = stream.redraw();
        sent += blocks.iter().map(String::len).sum::<usize>();
        shown.splice(first.., blocks);
    }
    assert_eq!(stream.text(), markdown);
    (shown, sent)
}

#[test]
fn only_the_open_blocks_are_drawn_again() {
    let mut stream = MarkdownStream::default();
    stream.push("One\n\nTwo\n\n```\nlet a\nlet");
    assert_eq!(stream.redraw().1.len(), 3);
    assert_eq!(stream.redraw(), (3, vec![]));
    stream.push(" b");
    assert_eq!(stream.redraw(), (2, vec!["<pre><code>let a\nlet b</code></pre>".to_owned()]));
}

#[test]
fn a_line_that_only_begins_like_a_new_block_closes_nothing() {
    for markdown in ["text\n#tag\nmore", "text\n| a |\n|-x\nmore", "- a\n\n- b\n\n  more", "1. a\n\n2. b", "a\n***b***"]
    {
        assert_eq!(streamed(markdown, 1).0, render(markdown), "{markdown}");
    }
}

#[test]
fn a_long_answer_costs_the_same_for_each_piece() {
    let section = "Some words.\n\n```js\nlet a = 1;\n```\n\n- one\n- two\n\n";
    let ((_, short), (shown, long)) = (streamed(&section.repeat(20), 4), streamed(&section.repeat(200), 4));
    assert_eq!(shown, render(&section.repeat(200)));
    assert!(long < short * 11, "{short} then {long}");
}

#[test]
fn one_huge_open_block_is_drawn_again_only_once_it_has_grown() {
    let mut stream = MarkdownStream::default();
    stream.push(&format!("```\n{}", "let a = 1;\n".repeat(10_000)));
    stream.redraw();
    let redraws = (0..1000).filter(|_| {
        stream.push("abc\n");
        !stream.redraw().1.is_empty()
    });
    assert_eq!(redraws.count(), 4);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_active_is_drawn_on_the_way(markdown in any_markdown(), piece in 1..8usize) {
        let mut stream = MarkdownStream::default();
        for piece in markdown.chars().collect::<Vec<_>>().chunks(piece) {
            stream.push(&String::from_iter(piece));
            let html = stream.redraw().1.concat();
            prop_assert_eq!(unknown_tag(&html), None);
        }
    }

    #[test]
    fn any_split_ends_as_the_whole_would(markdown in any_markdown(), piece in 1..8usize) {
        // A stream holds back a tag at its very end, until it knows what follows.
        let markdown = markdown + ".";
        prop_assert_eq!(streamed(&markdown, piece).0, render(&markdown));
    }
}
