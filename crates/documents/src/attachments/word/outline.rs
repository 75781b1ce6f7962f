//! Which text is a heading, an item of a list, hidden or struck out. It says so itself, or its style does.

use std::collections::HashMap;
use std::iter::successors;

use crate::attachments::xml::Element;

const LEVELS: usize = 9;
/// Styles may be based on each other in a ring.
const LONGEST_ANCESTRY: usize = 12;

pub struct Outline<'a> {
    styles: HashMap<&'a str, &'a Element>,
    lists: HashMap<&'a str, &'a Element>,
    formats: HashMap<&'a str, &'a Element>,
    /// How many items each list has had at each level.
    counts: HashMap<&'a str, [usize; LEVELS]>,
}

impl<'a> Outline<'a> {
    pub fn new(styles: &'a Element, numbering: &'a Element) -> Self {
        Self {
            styles: styles.index("style", "styleId"),
            lists: numbering.index("num", "numId"),
            formats: numbering.index("abstractNum", "abstractNumId"),
            counts: HashMap::new(),
        }
    }

    /// The paragraph or run, its style, and the styles which that is based on.
    fn ancestry(&self, text: &'a Element) -> impl Iterator<Item = &'a Element> {
        let style = |it: &'a Element| it.value(&["pPr", "pStyle"]).or(it.value(&["rPr", "rStyle"]));
        let parent = move |it: &&'a Element| self.styles.get(it.value(&["basedOn"]).or(style(it))?).copied();
        successors(Some(text), parent).take(LONGEST_ANCESTRY)
    }

    pub fn is_on(&self, setting: &str, run: &'a Element, paragraph: &'a Element) -> bool {
        let stated = self.ancestry(run).chain(self.ancestry(paragraph)).find_map(|it| it.at(&["rPr", setting]));
        stated.is_some_and(|it| !matches!(it.attribute("val"), Some("0" | "false" | "off")))
    }

    /// From 1 to 6. A style's id is in the writer's language, and its name is not.
    pub fn heading(&self, paragraph: &'a Element) -> Option<usize> {
        let level = self.ancestry(paragraph).find_map(|it| {
            let name = it.value(&["name"]).unwrap_or_default().to_lowercase();
            let by_name = if name == "title" { Some(1) } else { name.strip_prefix("heading ").and_then(number) };
            by_name.or_else(|| number(it.value(&["pPr", "outlineLvl"])?)?.checked_add(1))
        })?;
        // The level after the last stands for body text.
        (1..=LEVELS).contains(&level).then_some(level.min(6))
    }

    /// Its indent, with a bullet or its number.
    pub fn item(&mut self, paragraph: &'a Element) -> Option<String> {
        let stated = |name| self.ancestry(paragraph).find_map(|it| it.value(&["pPr", "numPr", name]));
        let (id, level) = (stated("numId")?, stated("ilvl").unwrap_or("0"));
        let list = *self.lists.get(id)?;
        let format = self.formats.get(list.value(&["abstractNumId"])?)?.index("lvl", "ilvl").get(level).copied();
        let restart = list.index("lvlOverride", "ilvl").get(level).and_then(|it| it.value(&["startOverride"]));
        let start = restart.or_else(|| format?.value(&["start"])).and_then(number).unwrap_or(1);

        let depth = number(level)?.min(LEVELS - 1);
        let counts = self.counts.entry(id).or_default();
        let (indent, place) = ("   ".repeat(depth), start.saturating_add(counts[depth]));
        counts[depth] += 1;
        counts[depth + 1..].fill(0);
        Some(match format.and_then(|it| it.value(&["numFmt"])) {
            None | Some("bullet" | "none") => format!("{indent}-"),
            Some(_) => format!("{indent}{place}."),
        })
    }
}

fn number(text: &str) -> Option<usize> {
    text.parse().ok()
}
