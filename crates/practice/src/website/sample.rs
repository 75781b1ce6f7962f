//! Builds the website from the files in `data/website`.

use jiff::{SignedDuration, ZonedDateTime};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::assets::LIBRARY;
use super::components::PLACEHOLDER;
use super::item::{Component, Picture};
use super::sites::Site;
use super::template::Template;
use super::warranty::Cover;
use super::{Item, LANGUAGES, Version, Website, WorkflowState, stable_id};

/// In this order, an item comes after its parent and a datasource after the pages that show it.
const FILES: &[&str] = &[
    include_str!("../../data/website/images.toml"),
    include_str!("../../data/website/products.toml"),
    include_str!("../../data/website/support.toml"),
    include_str!("../../data/website/news.toml"),
    include_str!("../../data/website/company.toml"),
    include_str!("../../data/website/components.toml"),
    include_str!("../../data/website/installers.toml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// What the paths are relative to. Without it, the media library.
    site: Option<String>,
    item: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    path: String,
    #[serde(default)]
    template: Template,
    /// Approved, if not given.
    state: Option<WorkflowState>,
    version: Option<u32>,
    en: Map<String, Value>,
    de: Option<Map<String, Value>>,
    fr: Option<Map<String, Value>>,
    /// For a datasource: the pages that show it.
    #[serde(default)]
    shown_on: Vec<String>,
    /// For a hero: the name of its image.
    image: Option<String>,
    picture: Option<Picture>,
    /// For a warranty page: the tables that follow its text.
    #[serde(default)]
    covers: Vec<Cover>,
}

impl Website {
    pub(crate) fn sample(now: &ZonedDateTime) -> Self {
        let mut website = Self { items: Vec::new() };
        for file in FILES {
            website.add_file(file, now).expect("embedded sample data");
        }
        website
    }

    fn add_file(&mut self, file: &str, now: &ZonedDateTime) -> Result<(), String> {
        let file: File = toml_edit::de::from_str(file).map_err(|error| error.to_string())?;
        let root = file.site.map_or(Ok(LIBRARY.into()), |name| Site::named(&name).map(Site::root))?;
        for entry in file.item {
            let item = self.build(&entry, format!("{root}/{}", entry.path), now)?;
            for page in &entry.shown_on {
                let page = self.item_mut(&stable_id(&format!("{root}/{page}")))?;
                page.components.push(Component {
                    variant: None,
                    id: stable_id(&format!("{} on {}", item.path, page.path)),
                    kind: item.template,
                    placeholder: PLACEHOLDER.into(),
                    datasource: item.id.clone(),
                });
            }
            self.add_folders(item.parent());
            self.items.push(item);
        }
        Ok(())
    }

    fn build(&self, entry: &Entry, path: String, now: &ZonedDateTime) -> Result<Item, String> {
        let image = entry.image.as_ref().map(|name| self.item(&stable_id(&format!("{LIBRARY}/{name}")))).transpose()?;
        let days_ago = |days| format!("{:.0}", now.timestamp() - SignedDuration::from_hours(24 * days));
        // Spreads the last edits over half a year.
        let age = 2 + (self.items.len() as i64 * 37) % 180;

        let mut item = Item::new(stable_id(&path), path, entry.template);
        item.picture = entry.picture;
        for ((language, _), fields) in
            LANGUAGES.into_iter().zip([Some(&entry.en), entry.de.as_ref(), entry.fr.as_ref()])
        {
            let Some(mut fields) = fields.cloned() else { continue };
            if let Some(image) = image {
                fields.insert("Image".into(), format!("<image mediaid=\"{{{}}}\" />", image.id.to_uppercase()).into());
            }
            if let Some(Value::String(content)) = fields.get_mut("Content") {
                content.extend(entry.covers.iter().map(|cover| cover.table(language)));
            }
            item.versions.insert(language.into(), Version::first(entry.template));
            item.set_fields(language, &fields.into())?;
            let version = item.version_mut(language)?;
            // French has only been begun.
            if language != "fr-FR" {
                version.number = entry.version.unwrap_or(1);
                version.state = version.state.map(|_| entry.state.unwrap_or(WorkflowState::Approved));
            }
            (version.created_at, version.updated_at) = (days_ago(age + 9), days_ago(age));
        }
        Ok(item)
    }
}
