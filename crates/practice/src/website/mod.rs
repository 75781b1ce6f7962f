//! The website of Solterra, a made-up solar company, behind the tool names and result shapes of Sitecore.

mod assets;
mod canvas;
mod components;
mod content;
mod item;
mod pages;
mod preview;
mod sample;
mod sites;
mod source;
mod template;
mod warranty;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::service::Sample;
use crate::tool::{Arguments, Tool, text};
pub use item::{Item, Version, WorkflowState};
pub use source::{SOURCE_PATH, source};
use template::Template;

/// Code and name. The first is the default.
const LANGUAGES: [(&str, &str); 3] = [("en", "English"), ("de-DE", "German"), ("fr-FR", "French")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Website {
    /// Pages, datasources, images and folders. Their paths make the tree.
    pub items: Vec<Item>,
}

impl Sample for Website {
    const NAME: &str = "practice-website";
    // Sitecore's tools carry no annotations, so the preset has to class these too.
    const ANNOTATED: bool = false;

    fn tools() -> Vec<Tool<Self>> {
        let groups =
            [sites::tools(), pages::tools(), preview::tools(), content::tools(), components::tools(), assets::tools()];
        groups.into_iter().flatten().collect()
    }

    fn record(tool: &str, arguments: &Arguments) -> Option<String> {
        let id = arguments.optional("itemId").filter(|_| content::BY_ID.contains(&tool))?;
        Some(format!("{} {}", plain_id(id), language(arguments).ok()?))
    }

    fn edit_as_colleague(&mut self, arguments: &Arguments) -> Result<(), String> {
        content::edit_as_colleague(self.item_mut(arguments.text("itemId"))?, language(arguments)?)
    }
}

impl Website {
    pub fn item_at(&self, path: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.path.eq_ignore_ascii_case(path.trim_end_matches('/')))
    }

    pub fn item(&self, id: &str) -> Result<&Item, String> {
        self.position(id).map(|index| &self.items[index])
    }

    fn item_mut(&mut self, id: &str) -> Result<&mut Item, String> {
        self.position(id).map(|index| &mut self.items[index])
    }

    fn position(&self, id: &str) -> Result<usize, String> {
        let wanted = plain_id(id);
        self.items.iter().position(|item| item.id == wanted).ok_or_else(|| format!("Item not found: {id}"))
    }

    fn page(&self, id: &str) -> Result<&Item, String> {
        let item = self.item(id)?;
        if item.is_page() { Ok(item) } else { Err(format!("{} is not a page", item.path)) }
    }

    fn under<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(move |item| item.is_within(path))
    }

    /// Adds an item with an empty first version, and any folder that is missing above it.
    fn add(&mut self, parent: &str, name: &str, template: Template, language: &str) -> Result<&mut Item, String> {
        let is_legal = |character: char| character.is_ascii_alphanumeric() || " -_".contains(character);
        if name.len() > 100 || name != name.trim() || !name.chars().all(is_legal) {
            return Err("An item's name has up to 100 letters (A to Z), digits, inner spaces, - and _".into());
        }
        let path = format!("{parent}/{name}");
        if let Some(twin) = self.item_at(&path) {
            return Err(format!("An item already exists at {}: {}", twin.path, twin.id));
        }
        self.add_folders(parent);
        let mut item = Item::new(Uuid::new_v4().to_string(), path, template);
        item.versions.insert(language.into(), Version::first(template));
        let index = self.items.len();
        self.items.push(item);
        Ok(&mut self.items[index])
    }

    fn add_folders(&mut self, path: &str) {
        if let Some((parent, _)) = path.rsplit_once('/').filter(|_| self.item_at(path).is_none()) {
            self.add_folders(parent);
            let mut folder = Item::new(stable_id(path), path.into(), Template::Folder);
            folder.versions.insert(LANGUAGES[0].0.into(), Version::first(Template::Folder));
            self.items.push(folder);
        }
    }
}

/// Sitecore takes an id in either case, with or without braces and hyphens.
fn plain_id(id: &str) -> String {
    Uuid::parse_str(id).map_or_else(|_| id.to_owned(), |id| id.to_string())
}

/// The same after every reset, so that ids in old conversations still lead somewhere.
fn stable_id(key: &str) -> String {
    let digest = Sha256::digest(key);
    uuid::Builder::from_random_bytes(std::array::from_fn(|index| digest[index])).into_uuid().to_string()
}

fn language(arguments: &Arguments) -> Result<&'static str, String> {
    let codes = LANGUAGES.map(|(code, _)| code);
    let wanted = arguments.optional("language").unwrap_or(codes[0]);
    let code = codes.into_iter().find(|code| code.eq_ignore_ascii_case(wanted));
    code.ok_or_else(|| format!("Language not found: {wanted}. The languages are {}", codes.join(", ")))
}

fn language_schema() -> Value {
    text("The language's code: en (the default), de-DE or fr-FR.")
}

fn fields_schema() -> Value {
    json!({ "type": "object", "description": "Values by field name.", "additionalProperties": { "type": "string" } })
}
