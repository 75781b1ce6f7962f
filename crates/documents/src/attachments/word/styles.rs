//! How a paragraph or a run is set. It says so itself, or its style does.

use std::collections::HashMap;
use std::iter::successors;

use super::line::Height;
use super::numbering::LEVELS;
use super::symbols::Font;
use crate::attachments::xml::Element;

/// Styles may be based on each other in a ring.
const LONGEST_ANCESTRY: usize = 12;

/// Each setting is `None` where nothing states it.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub hidden: Option<bool>,
    struck: Option<bool>,
    struck_twice: Option<bool>,
    pub height: Option<Height>,
    pub font: Option<Font>,
    outline: Option<usize>,
    pub list: Option<usize>,
    pub depth: Option<usize>,
}

impl Format {
    fn stated_by(element: &Element) -> Self {
        let flag = |name| element.flag(&["rPr", name]);
        // A style's id is in the writer's language, and its name is not.
        let name = element.value(&["name"]).unwrap_or_default().to_lowercase();
        let by_name =
            if name == "title" { Some(1) } else { name.strip_prefix("heading ").and_then(|it| it.parse().ok()) };
        let fonts = element.at(&["rPr", "rFonts"]);
        Self {
            hidden: flag("vanish"),
            struck: flag("strike"),
            struck_twice: flag("dstrike"),
            height: element.value(&["rPr", "vertAlign"]).map(|height| match height {
                "superscript" => Height::Raised,
                "subscript" => Height::Lowered,
                _ => Height::Level,
            }),
            font: fonts.and_then(|it| it.attribute("asciiTheme").or(it.attribute("ascii"))).map(Font::named),
            outline: by_name.or_else(|| element.number(&["pPr", "outlineLvl"])?.checked_add(1)),
            list: element.number(&["pPr", "numPr", "numId"]),
            depth: element.number(&["pPr", "numPr", "ilvl"]),
        }
    }

    pub fn or(self, inherited: Self) -> Self {
        Self {
            hidden: self.hidden.or(inherited.hidden),
            struck: self.struck.or(inherited.struck),
            struck_twice: self.struck_twice.or(inherited.struck_twice),
            height: self.height.or(inherited.height),
            font: self.font.or(inherited.font),
            outline: self.outline.or(inherited.outline),
            list: self.list.or(inherited.list),
            depth: self.depth.or(inherited.depth),
        }
    }

    pub fn is_struck(&self) -> bool {
        self.struck == Some(true) || self.struck_twice == Some(true)
    }

    /// From 1 to 6.
    pub fn heading(&self) -> Option<usize> {
        // The level after the last stands for body text.
        self.outline.filter(|level| (1..=LEVELS).contains(level)).map(|level| level.min(6))
    }
}

/// By its id, what each style states or inherits.
pub struct Styles<'a>(HashMap<&'a str, Format>);

impl<'a> Styles<'a> {
    pub fn new(styles: &'a Element) -> Self {
        let all: Vec<_> = styles.index("style", "styleId").into_iter().collect();
        let places: HashMap<_, _> = all.iter().enumerate().map(|(place, (id, _))| (*id, place)).collect();
        let parent = |style: &Element| places.get(style.value(&["basedOn"])?).copied();
        let (stated, parents): (Vec<_>, Vec<_>) = all.iter().map(|(_, it)| (Format::stated_by(it), parent(it))).unzip();
        let whole = |place: usize| {
            let ancestry = successors(Some(place), |&place| parents[place]).take(LONGEST_ANCESTRY);
            ancestry.map(|place| stated[place]).fold(Format::default(), Format::or)
        };
        Self(places.iter().map(|(&id, &place)| (id, whole(place))).collect())
    }

    /// Of a paragraph or a run.
    pub fn format(&self, text: &Element) -> Format {
        let style = text.value(&["pPr", "pStyle"]).or(text.value(&["rPr", "rStyle"]));
        Format::stated_by(text).or(style.and_then(|id| self.0.get(id)).copied().unwrap_or_default())
    }
}
