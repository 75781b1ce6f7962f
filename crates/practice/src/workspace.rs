//! Writes the ordinary workspace that points Docket at the practice services.
//!
//! A file is written whole only when it is missing. After that it is the person's, and only our own addresses change.

use std::path::Path;

use docket_protocol::Starter;
use jsonc_parser::cst::CstRootNode;
use jsonc_parser::{ParseOptions, json};
use regex::bytes::Regex;
use sha2::{Digest, Sha256};
use toml_edit::{ArrayOfTables, Document, DocumentMut, Item, Table, value};

use crate::folder::Folder;
use crate::server::{self, Connection, DECISIONS, FIELD, GUIDE_PATH, WEBSITE};
use crate::{Error, disk, field, guide, handouts, website};

const ID_PREFIX: &str = "docket-practice-";

/// Either sign of a practice folder will do, since a person may delete `docket.toml` or the data to start afresh.
/// An id that is not ours outweighs both.
pub fn is_someone_elses(root: &Path, has_practice_data: bool) -> bool {
    let settings = std::fs::read_to_string(root.join("docket.toml")).ok().and_then(|text| Document::parse(text).ok());
    match settings.as_ref().and_then(|settings| settings.get("id")?.as_str()) {
        Some(id) => !id.starts_with(ID_PREFIX),
        None if has_practice_data => false,
        None => ["mcp.json", "docket.toml", "instructions.md", ".env"].iter().any(|name| root.join(name).exists()),
    }
}

/// `restore` also brings back a practice service, a skill, a recipe or the guide that the person has removed.
pub fn write(folder: &Folder, port: u16, restore: bool) -> Result<(), Error> {
    let (root, settings_file) = (&folder.root, folder.root.join("docket.toml"));
    if restore || !settings_file.exists() {
        handouts::write_missing(root)?;
    }
    let real_root = root.canonicalize().map_err(Error::disk(root))?;
    update(&settings_file, &settings(&real_root), restore, |text, add| place_guide(text, port, add))?;
    update(&root.join("mcp.json"), "{}\n", restore, |text, add| place_services(text, port, add))?;
    place_links(&root.join("recipes/website.toml"), website::SOURCE_PATH, port)?;
    place_links(&root.join("recipes/work-orders.toml"), field::SOURCE_PATH, port)?;
    let instructions = root.join("instructions.md");
    if !instructions.exists() {
        disk::write(&instructions, include_bytes!("../data/instructions.md"))?;
    }
    Ok(())
}

/// `edit` is told whether to add the entries that are missing.
fn update(
    file: &Path,
    fresh: &str,
    restore: bool,
    edit: impl FnOnce(&str, bool) -> Result<String, String>,
) -> Result<(), Error> {
    let broken = |reason| Error::BrokenFile { file: file.to_owned(), reason };
    let saved = disk::read(file)?.map(String::from_utf8).transpose().map_err(|_| broken("it is not UTF-8".into()))?;
    let before = saved.as_deref().unwrap_or(fresh);
    let text = before.trim_start_matches('\u{feff}');
    let mark = &before[..before.len() - text.len()];
    let after = mark.to_owned() + &edit(text, restore || saved.is_none()).map_err(broken)?;
    if saved.as_ref() == Some(&after) { Ok(()) } else { disk::write(file, after.as_bytes()) }
}

fn settings(root: &Path) -> String {
    let digest = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let suffix: String = digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    let mut settings = DocumentMut::new();
    settings["id"] = value(format!("{ID_PREFIX}{suffix}"));
    settings["name"] = value("Practice");
    settings["starters"] = tables(guide::starters());
    settings.to_string()
}

fn tables(starters: Vec<Starter>) -> Item {
    let table = |Starter { title, prompt, attachment }| {
        let attachment = attachment.map(|it| Table::from_iter([("name", value(it.name)), ("text", value(it.text))]));
        let attachment = attachment.map(|table| ("attachment", Item::Table(table)));
        Table::from_iter([("title", value(title)), ("prompt", value(prompt))].into_iter().chain(attachment))
    };
    Item::ArrayOfTables(ArrayOfTables::from_iter(starters.into_iter().map(table)))
}

/// Whether `url` is `path` on some run of these services. Names are no guide: the person may rename an entry.
fn is_ours(url: &str, path: &str) -> bool {
    let port = url.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix(path));
    port.is_some_and(|port| port.parse::<u16>().is_ok())
}

fn place_services(text: &str, port: u16, add: bool) -> Result<String, String> {
    let file = CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| error.to_string())?;
    let servers = file.object_value_or_create().and_then(|file| file.object_value_or_create("mcpServers"));
    let servers = servers.ok_or("mcpServers is not an object")?;
    for Connection { name, title, path, preset } in [WEBSITE, FIELD, DECISIONS] {
        let address = server::url(port, path);
        let urls: Vec<_> = (servers.properties().iter())
            .filter_map(|server| server.object_value()?.get("url")?.value()?.as_string_lit())
            .filter(|url| url.decoded_value().is_ok_and(|url| is_ours(&url, path)))
            .collect();
        for url in &urls {
            url.set_raw_value(format!("\"{address}\""));
        }
        if add && urls.is_empty() && servers.get(name).is_none() {
            let entry = json!({ "title": title, "url": address, "auth": { "type": "none" }, "profile": "execute" });
            let entry = servers.append(name, entry).object_value_or_set();
            if let Some(preset) = preset {
                entry.append("preset", preset.into());
            }
        }
    }
    Ok(file.to_string())
}

fn place_links(recipes: &Path, path: &str, port: u16) -> Result<(), Error> {
    let Some(before) = disk::read(recipes)? else { return Ok(()) };
    let ours = Regex::new(&format!(r"http://127\.0\.0\.1:[0-9]+{path}")).expect("a valid pattern");
    let after = ours.replace_all(&before, server::url(port, path).as_bytes());
    if *after == *before { Ok(()) } else { disk::write(recipes, &after) }
}

/// Splices the text, as printing the parsed document would change its line ends.
fn place_guide(text: &str, port: u16, add: bool) -> Result<String, String> {
    let settings = Document::parse(text).map_err(|error| {
        let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
        format!("{} on line {}", error.message().replace('\n', ", "), line + 1)
    })?;
    let models = settings.get("models").and_then(Item::as_table_like);
    let mut endpoints: Vec<_> = (models.iter().flat_map(|models| models.iter()))
        .filter(|(_, model)| model.get("model").and_then(Item::as_str) == Some(guide::MODEL))
        .filter_map(|(_, model)| model.get("endpoint"))
        .filter(|endpoint| endpoint.as_str().is_some_and(|url| is_ours(url, GUIDE_PATH)))
        .filter_map(Item::span)
        .collect();
    endpoints.sort_by_key(|span| span.start);
    let address = server::url(port, GUIDE_PATH);
    let mut text = text.to_owned();
    if add && endpoints.is_empty() {
        let extended = format!(
            "{text}\n# A script, not an AI. docket-practice keeps this address up to date.\n\
             [models.guide]\nprovider = \"openai\"\nendpoint = \"{address}\"\nmodel = \"{}\"\nscripted = true\n",
            guide::MODEL
        );
        // It does not parse if the person has given the name to a model of their own.
        return Ok(if Document::parse(&extended).is_ok() { extended } else { text });
    }
    for span in endpoints.into_iter().rev() {
        text.replace_range(span, &format!("\"{address}\""));
    }
    Ok(text)
}
