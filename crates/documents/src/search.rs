//! Words as a search compares them: without letter case or accents, and one to each character in scripts that put no
//! space between words, where any run of characters can then be found as a phrase.

use std::ops::{Range, RangeInclusive};

use docket_protocol::Stretch;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Of each text, such as one attachment.
const CHARACTERS_SEARCHED: usize = 1_000_000;
const CHARACTERS_BEFORE: usize = 30;
const SNIPPET_CHARACTERS: usize = 160;

/// Thai, Lao, Burmese, Khmer, kana, Han and Hangul, whose words take their particles with no space.
const UNSPACED: [RangeInclusive<char>; 10] = [
    '\u{0e00}'..='\u{0eff}',
    '\u{1000}'..='\u{109f}',
    '\u{1780}'..='\u{17ff}',
    '\u{3005}'..='\u{3007}',
    '\u{3040}'..='\u{31ff}',
    '\u{3400}'..='\u{9fff}',
    '\u{ac00}'..='\u{d7af}',
    '\u{f900}'..='\u{faff}',
    '\u{ff66}'..='\u{ff9d}',
    '\u{20000}'..='\u{3ffff}',
];
/// Accents, Hebrew and Arabic vowels, and what draws nothing inside a word. In other scripts a mark is a letter.
const IGNORED: [RangeInclusive<char>; 9] = [
    '\u{00ad}'..='\u{00ad}',
    '\u{0300}'..='\u{036f}',
    '\u{0591}'..='\u{05bd}',
    '\u{05c1}'..='\u{05c2}',
    '\u{0640}'..='\u{0640}',
    '\u{064b}'..='\u{065f}',
    '\u{200c}'..='\u{200d}',
    '\u{2060}'..='\u{2060}',
    '\u{fe00}'..='\u{fe0f}',
];

fn is_in(ranges: &[RangeInclusive<char>], letter: char) -> bool {
    !letter.is_ascii() && ranges.iter().any(|range| range.contains(&letter))
}

fn fold(letter: char, into: &mut String) {
    decompose_compatible(letter, |part| {
        for part in part.to_lowercase().filter(|&part| !is_in(&IGNORED, part)) {
            match part {
                'ß' => into.push_str("ss"),
                'æ' => into.push_str("ae"),
                'œ' => into.push_str("oe"),
                'ø' => into.push('o'),
                'ł' => into.push('l'),
                'đ' => into.push('d'),
                'ı' => into.push('i'),
                'ς' => into.push('σ'),
                _ if part.is_alphanumeric() || is_combining_mark(part) => into.push(part),
                _ => {}
            }
        }
    });
}

struct Word {
    folded: String,
    place: Range<usize>,
}

fn composed(text: &str) -> String {
    text.chars().take(CHARACTERS_SEARCHED).nfc().collect()
}

/// `text` must be composed, so that a Hangul syllable is one character.
fn words(text: &str) -> impl Iterator<Item = Word> {
    // The half-width marks of voiced kana count as letters.
    let attaches = |it: char| is_combining_mark(it) || is_in(&IGNORED, it) || matches!(it, '\u{ff9e}' | '\u{ff9f}');
    let mut letters = text.char_indices().peekable();
    let words = std::iter::from_fn(move || {
        let (start, first) = letters.find(|(_, it)| it.is_alphanumeric())?;
        let is_spaced = !is_in(&UNSPACED, first);
        let goes_on = |it: char| is_spaced && it.is_alphanumeric() && !is_in(&UNSPACED, it) || attaches(it);
        let (mut folded, mut end) = (String::new(), start + first.len_utf8());
        fold(first, &mut folded);
        while let Some((at, letter)) = letters.next_if(|&(_, it)| goes_on(it)) {
            fold(letter, &mut folded);
            end = at + letter.len_utf8();
        }
        Some(Word { folded, place: start..end })
    });
    words.filter(|word| !word.folded.is_empty())
}

/// The words of these texts, with a space after each.
pub fn index_words(texts: &[String]) -> String {
    let mut all = String::new();
    for text in texts {
        words(&composed(text)).for_each(|word| all.extend([word.folded.as_str(), " "]));
    }
    all
}

/// What the person typed. Only its letters and digits count, so nothing in it is an operator.
pub struct Query {
    /// One for each stretch between spaces: `WO-001` is a phrase of two words.
    pub phrases: Vec<Vec<String>>,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let phrase = |stretch: &str| words(stretch).map(|word| word.folded).collect::<Vec<_>>();
        Self { phrases: composed(typed).split_whitespace().map(phrase).filter(|it| !it.is_empty()).collect() }
    }

    /// Where its phrases stand, in order of their start.
    fn places<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = Range<usize>> {
        (0..words.len()).filter_map(|at| {
            let end = |phrase: &Vec<String>| {
                let ((last, before), (found, leading)) =
                    (phrase.split_last()?, words[at..].get(..phrase.len())?.split_last()?);
                let fits = found.folded.starts_with(last) && leading.iter().map(|word| &word.folded).eq(before);
                fits.then_some(found.place.end)
            };
            Some(words[at].place.start..self.phrases.iter().filter_map(end).max()?)
        })
    }

    /// One line around the first match, in the first of these texts that has one.
    pub fn snippet(&self, texts: &[String]) -> Vec<Stretch> {
        texts.iter().find_map(|text| self.snippet_of(&composed(text))).unwrap_or_default()
    }

    fn snippet_of(&self, text: &str) -> Option<Vec<Stretch>> {
        let words: Vec<Word> = words(text).collect();
        let mut places = self.places(&words).peekable();
        let first = places.peek()?.start;
        let start = match text[..first].char_indices().rev().nth(CHARACTERS_BEFORE) {
            Some((earliest, _)) => words[words.partition_point(|word| word.place.start < earliest)].place.start,
            None => 0,
        };
        let end = text[start..].char_indices().nth(SNIPPET_CHARACTERS).map_or(text.len(), |(length, _)| start + length);

        let (mut stretches, mut taken) = (Vec::new(), start);
        let mut add = |text: &str, matches: bool| {
            if !text.is_empty() {
                stretches.push(Stretch { text: text.replace(char::is_whitespace, " "), matches });
            }
        };
        add(if start > 0 { "…" } else { "" }, false);
        for place in places.take_while(|place| place.start < end) {
            let (from, to) = (place.start.max(taken), place.end.clamp(taken, end));
            add(&text[taken..from], false);
            add(&text[from..to], true);
            taken = to;
        }
        add(&text[taken..end], false);
        add(if end < text.len() { "…" } else { "" }, false);
        Some(stretches)
    }
}
