//! The numbers of sections and list items. The file does not hold them, so they are counted as Word counts them.

use std::collections::HashMap;

use crate::attachments::xml::Element;

pub const LEVELS: usize = 9;
/// Every item repeats it.
const LONGEST_PATTERN: usize = 255;
/// Thirty times through the alphabet, which is as far as Word goes.
const LAST_LETTERED: usize = 780;
const LAST_ROMAN: usize = 3999;

pub enum Marker {
    Bullet,
    /// As the document shows it, such as `1.`, `3.2` or `(b)`.
    Number(String),
}

struct Level<'a> {
    start: usize,
    format: &'a str,
    /// Such as `%1.%2`, where `%1` is the count at the first level.
    pattern: String,
    /// Section 2 of Article IV is then 4.2.
    is_all_digits: bool,
    /// It starts again after an item at one of this many levels from the top.
    restarted_by: usize,
}

impl<'a> Level<'a> {
    fn new(level: &'a Element, depth: usize) -> Self {
        let pattern = level.value(&["lvlText"]).map(|it| it.chars().take(LONGEST_PATTERN).collect());
        Self {
            start: level.number(&["start"]).unwrap_or(0),
            format: level.value(&["numFmt"]).unwrap_or("decimal"),
            pattern: pattern.unwrap_or_else(|| format!("%{}.", depth + 1)),
            is_all_digits: level.flag(&["isLgl"]) == Some(true),
            restarted_by: level.number(&["lvlRestart"]).unwrap_or(depth),
        }
    }
}

/// The id of a list or a scheme, and a depth in it.
type Place = (usize, usize);

/// A paragraph names a list (`num`), which follows a scheme (`abstractNum`). The lists of one scheme share its counts.
#[derive(Default)]
pub struct Numbering<'a> {
    schemes: HashMap<usize, usize>,
    scheme_levels: HashMap<Place, Level<'a>>,
    list_levels: HashMap<Place, Level<'a>>,
    /// Where a list starts anew, and whether it has yet to.
    restarts: HashMap<Place, (usize, bool)>,
    counts: HashMap<usize, [Option<usize>; LEVELS]>,
}

fn numbered<'a>(parent: &'a Element, name: &str, key: &str) -> impl Iterator<Item = (usize, &'a Element)> {
    let named = parent.children.iter().filter(move |child| child.name == name);
    named.filter_map(move |child| Some((child.attribute(key)?.parse().ok()?, child)))
}

impl<'a> Numbering<'a> {
    pub fn new(part: &'a Element) -> Self {
        let schemes = || numbered(part, "abstractNum", "abstractNumId");
        // A scheme may only point to the one that defines a list style.
        let styles: HashMap<_, _> = schemes().filter_map(|(id, it)| Some((it.value(&["styleLink"])?, id))).collect();
        let (mut all, mut defined_by) = (Self::default(), HashMap::new());
        for (id, scheme) in schemes() {
            defined_by.insert(id, *scheme.value(&["numStyleLink"]).and_then(|it| styles.get(it)).unwrap_or(&id));
            for (depth, level) in numbered(scheme, "lvl", "ilvl").filter(|(depth, _)| *depth < LEVELS) {
                all.scheme_levels.insert((id, depth), Level::new(level, depth));
            }
        }
        for (id, list) in numbered(part, "num", "numId") {
            all.schemes.extend(list.number(&["abstractNumId"]).and_then(|it| Some((id, *defined_by.get(&it)?))));
            for (depth, own) in numbered(list, "lvlOverride", "ilvl").filter(|(depth, _)| *depth < LEVELS) {
                all.list_levels.extend(own.at(&["lvl"]).map(|level| ((id, depth), Level::new(level, depth))));
                all.restarts.extend(own.number(&["startOverride"]).map(|start| ((id, depth), (start, true))));
            }
        }
        all
    }

    /// Counts one more item. `None` where it shows no marker.
    pub fn next(&mut self, list: usize, depth: usize) -> Option<Marker> {
        let scheme = *self.schemes.get(&list)?;
        let level = |at: usize| self.list_levels.get(&(list, at)).or_else(|| self.scheme_levels.get(&(scheme, at)));
        let counts = self.counts.entry(scheme).or_default();
        for (at, count) in counts.iter_mut().enumerate() {
            if at > depth {
                count.take_if(|_| depth < level(at).map_or(at, |it| it.restarted_by));
            // A level that was skipped counts too: after 1.1 at the very start comes 2.
            } else if at == depth || count.is_none() {
                let (start, is_due) = match self.restarts.get_mut(&(list, at)) {
                    Some((start, is_due)) => (*start, std::mem::take(is_due)),
                    None => (level(at).map_or(1, |it| it.start), false),
                };
                *count = Some(count.filter(|_| !is_due).map_or(start, |it| it.saturating_add(1)));
            }
        }

        let Some(own) = level(depth).filter(|it| it.format != "bullet") else { return Some(Marker::Bullet) };
        let mut number = own.pattern.clone();
        for (at, count) in counts.iter().enumerate() {
            let format = level(at).map(|it| it.format).filter(|it| !own.is_all_digits || *it == "decimalZero");
            let count = count.map(|count| spelled(count, format.unwrap_or("decimal")));
            number = number.replace(&format!("%{}", at + 1), &count.unwrap_or_default());
        }
        Some(number.trim()).filter(|it| !it.is_empty()).map(|it| Marker::Number(it.to_owned()))
    }
}

fn spelled(count: usize, format: &str) -> String {
    match (format, count) {
        ("none" | "bullet", _) => String::new(),
        ("decimalZero", _) => format!("{count:02}"),
        ("upperLetter", 1..=LAST_LETTERED) => letters(count),
        ("lowerLetter", 1..=LAST_LETTERED) => letters(count).to_lowercase(),
        ("upperRoman", 1..=LAST_ROMAN) => roman(count),
        ("lowerRoman", 1..=LAST_ROMAN) => roman(count).to_lowercase(),
        _ => count.to_string(),
    }
}

/// After Z come AA and BB.
fn letters(count: usize) -> String {
    char::from(b'A' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26))
}

fn roman(mut count: usize) -> String {
    let signs = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
    let mut text = String::new();
    for (sign, worth) in signs.into_iter().zip([1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]) {
        text += &sign.repeat(count / worth);
        count %= worth;
    }
    text
}
