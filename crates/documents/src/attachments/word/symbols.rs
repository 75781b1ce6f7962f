//! What the codes of a symbol font stand for. In Symbol, an `m` is a µ.

use std::ops::RangeInclusive;

const UNKNOWN: &str = "[symbol]";
/// Word may add `F000` to a code, which puts it where Unicode gives no meanings.
const SHIFTED: RangeInclusive<u32> = 0xf000..=0xf0ff;
/// From the codes `20` and `A0` on. A `�` is no sign, or only a piece of a tall one.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\
    �αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…��↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
    ◊⟨®©™∑�����������⟩∫";

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Text,
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "symbol" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings 2" => Self::Wingdings2,
            "wingdings 3" => Self::Wingdings3,
            "webdings" => Self::Webdings,
            _ => Self::Text,
        }
    }

    /// Text that was typed in this font.
    pub fn read(self, typed: &str) -> String {
        let mut text = String::new();
        for letter in typed.chars() {
            let code = u32::from(letter);
            let is_coded = SHIFTED.contains(&code) || self != Self::Text && code <= 0xff && !letter.is_whitespace();
            match if is_coded { self.sign(code as u8) } else { Some(letter) } {
                Some(sign) => text.push(sign),
                None => text += UNKNOWN,
            }
        }
        text
    }

    /// An inserted symbol or emoji, by its code in hexadecimal.
    pub fn inserted(self, code: &str) -> String {
        let letter = u32::from_str_radix(code, 16).ok().and_then(char::from_u32).filter(|it| *it >= ' ');
        letter.map_or_else(|| UNKNOWN.to_owned(), |letter| self.read(&letter.to_string()))
    }

    fn sign(self, code: u8) -> Option<char> {
        let listed = |signs: &str, first: u8| signs.chars().nth(usize::from(code - first)).filter(|it| *it != '�');
        Some(match (self, code) {
            (_, b' ') => ' ',
            (Self::Symbol, 0xa0..) => listed(SYMBOL_HIGH, 0xa0)?,
            (Self::Symbol, 0x20..) => listed(SYMBOL_LOW, 0x20)?,
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, 0x50) | (Self::Webdings, 0x61) => '✓',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, 0x4f) | (Self::Webdings, 0x72) => '✗',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0x78 | 0xfd) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) | (Self::Wingdings2, 0xa3) => '☐',
            (Self::Wingdings, 0x6e) => '■',
            (Self::Wingdings, 0xa7) => '▪',
            (Self::Wingdings, 0x6c) => '●',
            // What Word makes of a typed `:)`, `:(`, `<--` and `-->`.
            (Self::Wingdings, 0x4a) => '☺',
            (Self::Wingdings, 0x4c) => '☹',
            (Self::Wingdings, 0xdf) => '←',
            (Self::Wingdings, 0xe0) => '→',
            _ => return None,
        })
    }
}
