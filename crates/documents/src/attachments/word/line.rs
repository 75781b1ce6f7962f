//! A paragraph's words as Markdown. Word cuts text into runs anywhere, so neighbours that look alike are joined first.

use std::rc::Rc;

use super::links::Link;
use crate::attachments::{Result, check_length};

const ORDINALS: [&str; 4] = ["st", "nd", "rd", "th"];
const LEVEL_SIGNS: &str = "0123456789+-−–=()";
const RAISED_SIGNS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED_SIGNS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Height {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Height {
    /// So that it cannot be read as a part of the number before it.
    pub fn set(self, text: &str) -> String {
        let core = text.trim();
        let (signs, tag) = match self {
            // Such as ® and *, which mean the same at any height.
            _ if !core.chars().any(|it| it.is_alphanumeric() || "+-−–".contains(it)) => return text.to_owned(),
            Self::Level => return text.to_owned(),
            Self::Raised => (RAISED_SIGNS, "sup"),
            Self::Lowered => (LOWERED_SIGNS, "sub"),
        };
        let small = |letter| signs.chars().nth(LEVEL_SIGNS.chars().position(|it| it == letter)?);
        let set = core.chars().map(small).collect::<Option<String>>();
        text.replacen(core, &set.unwrap_or_else(|| format!("<{tag}>{core}</{tag}>")), 1)
    }
}

#[derive(Clone, Default)]
pub struct Look {
    pub link: Option<Rc<Link>>,
    pub is_struck: bool,
    pub height: Height,
}

#[derive(Default)]
pub struct Line {
    pieces: Vec<(String, Look)>,
    is_after_fraction: bool,
}

impl Line {
    pub fn push(&mut self, text: &str, look: Look) {
        if !text.is_empty() {
            let is_factor = text.starts_with(|it: char| it.is_alphanumeric() || "(√∑∫".contains(it));
            let is_apart = std::mem::take(&mut self.is_after_fraction) && is_factor;
            self.pieces.push((if is_apart { format!(" {text}") } else { text.to_owned() }, look));
        }
    }

    /// Three and a half must not become 31/2.
    pub fn push_fraction(&mut self, text: &str, look: Look) {
        let is_apart =
            self.pieces.last().is_some_and(|(last, _)| last.ends_with(|it: char| it.is_alphanumeric() || it == ')'));
        self.is_after_fraction = false;
        self.push(&if is_apart { format!(" {text}") } else { text.to_owned() }, look);
        self.is_after_fraction = true;
    }

    pub fn finish(self) -> Result<String> {
        let (link, mut text) = (|look: &Look| look.link.as_ref().map(Rc::as_ptr), String::new());
        for linked in self.pieces.chunk_by(|one, next| link(&one.1) == link(&next.1)) {
            let words: String = linked.chunk_by(|one, next| one.1.is_struck == next.1.is_struck).map(struck).collect();
            match &linked[0].1.link {
                Some(link) => text += &format!("[{words}]({link})"),
                None => text += &words,
            }
            check_length(text.len())?;
        }
        Ok(text)
    }
}

fn struck(pieces: &[(String, Look)]) -> String {
    let mut text = String::new();
    for alike in pieces.chunk_by(|one, next| one.1.height == next.1.height) {
        let (words, height): (String, _) = (alike.iter().map(|(words, _)| words.as_str()).collect(), alike[0].1.height);
        let is_ordinal = height == Height::Raised && ORDINALS.iter().any(|it| it.eq_ignore_ascii_case(words.trim()));
        text += &if is_ordinal { words } else { height.set(&words) };
    }
    if pieces[0].1.is_struck { format!("~~{text}~~") } else { text }
}
