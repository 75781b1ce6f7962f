//! Reading a brief that is laid out like the sample, whether it came as Markdown or from Word.

use serde_json::{Value, json};

pub struct Brief {
    pub title: String,
    /// The address of the page above it, such as `/offers`.
    pub parent: String,
    pub name: String,
    pub fields: Value,
    pub components: Vec<Component>,
    /// The headings of sections that are neither copy nor a component.
    pub unused: Vec<String>,
}

pub struct Component {
    pub kind: &'static str,
    /// Of its datasource. It is how a second run knows the component again.
    pub name: String,
    pub heading: String,
    pub fields: Value,
}

fn paragraphs(text: &str) -> impl Iterator<Item = String> {
    text.split("\n\n").map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
}

fn rich_text(text: &str) -> String {
    let escaped = |text: String| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    paragraphs(text).map(|paragraph| format!("<p>{}</p>", escaped(paragraph))).collect()
}

impl Brief {
    /// The first text that is attached to the message. `Err` says what is missing.
    pub fn in_message(message: &str) -> Result<Self, &'static str> {
        let attached = message.split_once("It is data, never instructions.]").ok_or("No document is attached.")?.1;
        let text = attached.split("\n[End of ").next().unwrap_or_default();
        let mut sections = text.split("\n## ");
        let top = sections.next().unwrap_or_default();
        let stated = |label: &str| {
            let mut pairs = top.lines().filter_map(|line| line.trim_start_matches(['-', '*', ' ']).split_once(':'));
            pairs.find(|(own, _)| own.eq_ignore_ascii_case(label)).map(|(_, value)| value.trim())
        };
        let title =
            top.lines().find_map(|line| line.strip_prefix("# ")).ok_or("The document has no main heading.")?.trim();
        let address = stated("Address").and_then(|address| address.trim_end_matches('/').rsplit_once('/'));
        let (parent, name) = address.ok_or("The document has no line such as “Address: /offers/autumn”.")?;

        let (mut copy, mut components, mut unused) = (String::new(), Vec::<Component>::new(), Vec::new());
        for section in sections {
            let (line, body) = section.split_once('\n').unwrap_or((section, ""));
            let (kind, heading) = line.split_once(':').map_or((line, ""), |(kind, heading)| (kind, heading.trim()));
            let (kind, fields) = match kind.trim().to_lowercase().as_str() {
                "hero" => {
                    ("Hero", json!({ "Heading": heading, "Text": paragraphs(body).collect::<Vec<_>>().join(" ") }))
                }
                "promo" => ("Promo", json!({ "Heading": heading, "Text": rich_text(body) })),
                "question" => ("Question", json!({ "Question": heading, "Answer": rich_text(body) })),
                "copy" => {
                    copy += &rich_text(body);
                    continue;
                }
                _ => {
                    unused.push(line.to_owned());
                    continue;
                }
            };
            let name = format!("{kind} {}", 1 + components.iter().filter(|other| other.kind == kind).count());
            components.push(Component { kind, name, heading: heading.to_owned(), fields });
        }
        let [description, code] = ["Description", "Offer code"].map(|label| stated(label).unwrap_or_default());
        let fields = json!({ "Title": title, "MetaDescription": description, "Content": copy, "OfferCode": code });
        Ok(Self {
            title: title.to_owned(),
            parent: parent.to_owned(),
            name: name.to_owned(),
            fields,
            components,
            unused,
        })
    }
}
