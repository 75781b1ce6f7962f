//! An equation on one line. Its bars, roots and brackets are elements, and not text.

use super::line::Height;
use crate::attachments::xml::Element;

const STRUCTURES: [&str; 16] = [
    "f", "sSup", "sSub", "sSubSup", "sPre", "rad", "d", "nary", "func", "limLow", "limUpp", "acc", "bar", "m", "mr",
    "eqArr",
];

pub fn is_structure(name: &str) -> bool {
    STRUCTURES.contains(&name)
}

/// `parts` has the name and the text of each of its children.
pub fn write(structure: &Element, parts: &[(&str, String)]) -> String {
    let all = |name: &'static str| parts.iter().filter(move |part| part.0 == name).map(|part| part.1.as_str());
    let part = |name| all(name).next().unwrap_or_default();
    let list = |name, between: &str| all(name).collect::<Vec<_>>().join(between);
    let setting = |name: &str| structure.value(&[&format!("{}Pr", structure.name), name]);
    let sign = |name, usual: &str| setting(name).unwrap_or(usual).chars().take(1).collect::<String>();
    let (base, scripts) = (part("e"), Height::Lowered.set(part("sub")) + &raised(part("sup")));
    match structure.name.as_str() {
        "f" if setting("type") == Some("noBar") => format!("{} over {}", term(part("num")), term(part("den"))),
        "f" => format!("{}/{}", term(part("num")), term(part("den"))),
        "sPre" => scripts + base,
        "rad" => format!("{}√({base})", raised(part("deg"))),
        "d" => sign("begChr", "(") + &list("e", &sign("sepChr", "|")) + &sign("endChr", ")"),
        "nary" => format!("{}{scripts} {base}", sign("chr", "∫")),
        "func" => format!("{} {}", part("fName"), term(base)),
        "limLow" => base.to_owned() + &Height::Lowered.set(part("lim")),
        "limUpp" => base.to_owned() + &raised(part("lim")),
        "acc" => term(base) + &sign("chr", "\u{302}"),
        "bar" => term(base) + if setting("pos") == Some("top") { "\u{305}" } else { "\u{332}" },
        "m" => list("mr", "; "),
        "mr" => list("e", ", "),
        "eqArr" => list("e", "; "),
        _ => term(base) + &scripts,
    }
}

fn raised(text: &str) -> String {
    Height::Raised.set(text)
}

/// In brackets, unless it is one number, one sign or in brackets already.
fn term(text: &str) -> String {
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let is_one = text.chars().nth(1).is_none()
        || text.chars().all(|it| it.is_ascii_digit() || it == '.' || it == ',')
        || inside.is_some_and(|it| !it.contains(['(', ')']));
    if is_one { text.to_owned() } else { format!("({text})") }
}
