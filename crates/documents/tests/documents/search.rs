use docket_documents::{Query, index_words};
use proptest::prelude::*;

use crate::seeded;

/// Letters that fold, combine, draw nothing or take no space, among any others.
fn any_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let scraps = &[
        " ", " ", "\n", "-", "a", "Word", "a longer stretch of words", "ß", "İ", "ﬁ", "½", "é", "\u{301}", "\u{ad}",
        "\u{200d}", "\u{640}", "東京", "ｶ", "ﾞ", "ᄒ", "ᅡ", "서울", "ไทย", "ﷺ", "😀", "\"", "\0",
    ][..];
    let scrap = prop_oneof![
        4 => prop::sample::select(scraps).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(scrap, 0..60).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_words_of_a_text_are_indexed_and_marked_in_its_snippet(before in any_text(), typed in any_text(), after in any_text()) {
        let (texts, query) = ([format!("{before} {typed} {after}")], Query::new(&typed));
        let indexed = format!(" {}", index_words(&texts));
        for phrase in &query.phrases {
            let words = format!(" {} ", phrase.join(" "));
            prop_assert!(indexed.contains(&words), "{words:?} in {indexed:?}");
        }
        prop_assert_eq!(query.snippet(&texts).iter().any(|stretch| stretch.matches), !query.phrases.is_empty());
    }
}
