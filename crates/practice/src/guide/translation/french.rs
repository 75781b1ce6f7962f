//! All the French that the script knows. A word in braces comes from the glossary in the instructions.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// `*` stands for a product's name, which is never translated.
const PHRASES: &[(&str, &str)] = &[
    ("Pricing", "Tarifs"),
    (
        "Three fixed-price solar packages, with scaffolding, fitting and paperwork included.",
        "Trois {package}s solaires à prix fixe : échafaudage, {fitting} et démarches compris.",
    ),
    (
        "Every price includes scaffolding, fitting and registration.",
        "Chaque prix comprend échafaudage, {fitting} et déclaration.",
    ),
    ("Start", "Start"),
    ("Family", "Family"),
    ("Complete", "Complete"),
    (", 10 panels: €7,900", ", 10 {panels} : 7 900 €"),
    (", 16 panels and a 5 kWh *: €14,400", ", 16 {panels} et une batterie * de 5 kWh : 14 400 €"),
    (", 22 panels, 10 kWh and a car charger: €19,900", ", 22 {panels}, 10 kWh et {car charger} : 19 900 €"),
    ("One price, with nothing left out", "Un seul prix, tout compris"),
    (
        "Choose a package, and your quote is what you pay.",
        "Choisissez votre {package} : vous payez le montant de votre {quote}.",
    ),
    ("What could your roof do?", "Que pourrait produire votre toit ?"),
    (
        "Get a fixed price in three working days. No one will call unless you ask.",
        "Recevez un prix fixe sous trois jours ouvrés. Personne ne vous appelle sans votre accord.",
    ),
    ("Get a quote", "Demandez votre {quote}"),
];

/// For a word that the glossary lacks.
const USUAL: &[(&str, &str)] = &[
    ("quote", "estimation"),
    ("package", "offre"),
    ("panels", "modules"),
    ("fitting", "installation"),
    ("car charger", "chargeur"),
];

/// A tag, with the words of a link in it, or else the text between two tags.
static STRETCH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(<link [^<>]*text=")([^"]*)("[^<>]*>)|<[^<>]*>|(?<text>[^<]+)"#).expect("a valid pattern")
});

pub struct French {
    glossary: Vec<(String, String)>,
}

impl French {
    /// The glossary is any table of two columns.
    pub fn with_glossary_in(instructions: &str) -> Self {
        let entry = |line: &str| {
            let (english, french) = line.trim().trim_matches('|').split_once('|')?;
            Some((english.trim().to_lowercase(), french.trim().to_owned()))
        };
        Self { glossary: instructions.lines().filter_map(entry).collect() }
    }

    /// Keeps every tag. `None` if it holds words that the script does not know.
    pub fn of(&self, english: &str) -> Option<String> {
        let stretch = |found: Captures| match (found.get(2), found.name("text")) {
            (Some(words), _) => Some(format!("{}{}{}", &found[1], self.phrase(words.as_str())?, &found[3])),
            (_, Some(words)) => self.phrase(words.as_str()),
            _ => Some(found[0].to_owned()),
        };
        STRETCH.captures_iter(english).map(stretch).collect()
    }

    fn phrase(&self, english: &str) -> Option<String> {
        let mut french = PHRASES.iter().find_map(|&(known, french)| match known.split_once('*') {
            Some((before, after)) => Some(french.replace('*', english.strip_prefix(before)?.strip_suffix(after)?)),
            None => (known == english).then(|| french.to_owned()),
        })?;
        for &(term, usual) in USUAL {
            let listed = self.glossary.iter().find(|(english, _)| english == term);
            let word = listed.map_or(usual, |(_, word)| word);
            french = french.replace(&format!("{{{term}}}"), &word.replace(['<', '>', '"'], ""));
        }
        Some(french)
    }
}
