use docket_documents::{MarkdownStream, render};

use crate::markdown::html;
use crate::stream::streamed;

#[test]
fn a_fold_is_one_block_with_markdown_inside_however_it_is_laid_out() {
    let layouts = [
        "<details>\n<summary>**Parts**</summary>\n\n- one\n- two\n\n</details>",
        "<details><summary>**Parts**</summary>\n- one\n- two\n</details>",
        "<DETAILS open onclick=\"x()\">\r\n<Summary class=a> **Parts** </Summary>- one\r\n- two</Details>",
        "<details>\n    <summary>\n        <b>**Parts**</b>\n    </summary>\n\n    - one\n    - two\n\n    </details>",
    ];
    for layout in layouts {
        let markdown = format!("Before\n{layout}\nAfter");
        let fold =
            "<details><summary><strong>Parts</strong></summary><ul>\n<li>one</li>\n<li>two</li>\n</ul></details>";
        assert_eq!(render(&markdown), ["<p>Before</p>", fold, "<p>After</p>"], "{layout}");
        assert_eq!(streamed(&markdown, 1).0, render(&markdown), "{layout}");
    }
}

#[test]
fn folds_nest_close_themselves_and_get_a_summary() {
    assert_eq!(
        html("<details><summary>1. A</summary><details>b</details>\n[c]\n\n<details>\n\n[c]: https://c.example"),
        concat!(
            "<details><summary>1. A</summary><details><summary>Details</summary><p>b</p></details>",
            r#"<p><a href="https://c.example/">c</a></p><details><summary>Details</summary></details></details>"#
        )
    );
    let deep = html(&format!("{}deep", "<details>".repeat(20_000)));
    assert_eq!((deep.matches("<details>").count(), deep.contains("deep")), (8, true));
}

#[test]
fn a_tag_in_code_or_in_a_sentence_stays_text() {
    let texts = [
        "```html\n<details>\n```",
        "`<details><summary>`",
        "    <details>",
        "Use <details> here",
        "</details>",
        "<detailsx>",
    ];
    for markdown in texts {
        assert!(html(markdown).contains("&lt;") && !html(markdown).contains("<details"), "{markdown}");
    }
    assert_eq!(
        html("<details><summary><img src=x></summary>\n```\n</details>\n\n```\n</details>"),
        "<details><summary>&lt;img src=x&gt;</summary><pre><code>&lt;/details&gt;</code></pre></details>"
    );
}

#[test]
fn half_a_tag_or_marker_never_shows() {
    let markdown = "Done【4:0†source】\n<details open>\n<summary>A</summary>\nb\n</details>\nMore: <details>\n<summary>C</summary>";
    let (mut stream, mut shown) = (MarkdownStream::default(), Vec::new());
    for character in markdown.chars() {
        stream.push(&character.to_string());
        let (first, blocks) = stream.redraw();
        shown.splice(first.., blocks);
        assert!(!shown.concat().contains(['&', '【']), "{shown:?}");
    }
    assert_eq!(shown, render(markdown));
}

#[test]
fn a_terminal_gets_what_a_fold_holds_without_its_tags_however_it_is_split() {
    let text = "1 < 2\n<details open><summary>Größe</summary>Text `<details>`\n</details>\n```\n<summary>\n```\n<det";
    for size in [1, 3, 100] {
        let (letters, mut unfolded) = (text.chars().collect::<Vec<_>>(), docket_documents::Unfolded::default());
        let shown: String = letters.chunks(size).map(|piece| unfolded.push(&String::from_iter(piece))).collect();
        assert_eq!(shown + &unfolded.finish(), "1 < 2\nGröße\nText `<details>`\n\n```\n<summary>\n```\n<det", "{size}");
    }
}
