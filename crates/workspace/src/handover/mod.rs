//! A workspace as one `.docket` file, which an administrator hands to colleagues.
//!
//! The file holds no secret and no path. Docket chooses the name of each file that it unpacks.

mod export;
mod harmless;
mod keyless;
mod listing;
mod receive;
mod standing;

use std::collections::BTreeMap;
use std::path::Path;

use docket_protocol::{Problem, Starter};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::export::export;
pub use self::receive::Offer;
pub use self::standing::{Standing, last_unpacked};
use crate::connections::{MAX_NAME_CHARACTERS, check_name};
use crate::file::{self, File, digest};
use crate::problems::handover as problems;

pub const EXTENSION: &str = "docket";
const FORMAT: u64 = 1;
const MAX_KILOBYTES: usize = 8 * 1024;
/// For skills and recipes alike, as in a workspace folder.
const MAX_PARTS: usize = 100;
const MAX_PART_KILOBYTES: usize = 128;
/// Conversations and stored secrets go by a workspace's id. With this before it, no file can claim a folder's.
const RECEIVED: &str = "received:";

pub fn is_workspace_file(path: &Path) -> bool {
    has_extension(path) && !path.is_dir()
}

/// Goes by the name alone, and so never waits for a share.
pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
}

/// Longer texts are lists of lines, so that the file can be read and compared.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Contents {
    docket: u64,
    id: String,
    name: String,
    /// As in `mcp.json`.
    connections: Map<String, Value>,
    /// As in `docket.toml`.
    models: Map<String, Value>,
    starters: Vec<Starter>,
    limits: Map<String, Value>,
    instructions: Vec<String>,
    skills: Vec<PackedSkill>,
    recipes: Vec<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PackedSkill {
    name: String,
    description: String,
    text: Vec<String>,
}

/// Each file's text, by its path in the workspace.
type Files = BTreeMap<String, String>;

impl Contents {
    fn read(path: &Path) -> Result<Self, Problem> {
        let name = path.file_name().filter(|_| path.is_file()).ok_or_else(|| problems::no_file(path))?;
        let file = File { name: &name.to_string_lossy(), max_kilobytes: MAX_KILOBYTES };
        let text = file.read(path.parent().unwrap_or(path)).map_err(problems::unusable)?.text;
        Self::parse(file, &text)
    }

    fn parse(file: File, text: &str) -> Result<Self, Problem> {
        let json: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| {
            problems::unusable(crate::problems::broken_syntax(file, text, error.range().start, error.kind()))
        })?;
        match json["docket"].as_u64() {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => return Err(problems::newer_format(file.name)),
            _ if json["docket"].is_null() => return Err(problems::other_kind(file.name)),
            _ => return Err(problems::bad_format(file.name, FORMAT)),
        }
        let contents = Self::deserialize(json).map_err(|error| problems::damaged(file.name, error))?;
        for (key, text) in [("id", &contents.id), ("name", &contents.name)] {
            check_name(text.trim()).map_err(|_| problems::bad_name(key, MAX_NAME_CHARACTERS))?;
        }
        if contents.skills.len().max(contents.recipes.len()) > MAX_PARTS {
            return Err(problems::too_many_parts(MAX_PARTS));
        }
        Ok(contents)
    }

    fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are texts") + "\n"
    }

    fn local_id(&self) -> String {
        format!("{RECEIVED}{}", self.id.trim())
    }

    fn files(&self) -> Result<Files, Problem> {
        let Self { name, models, starters, limits, .. } = self;
        let settings =
            json!({"id": self.local_id(), "name": name, "starters": starters, "models": models, "limits": limits});
        let settings = toml_edit::ser::to_string_pretty(&settings).map_err(|error| problems::damaged(name, error))?;
        let mut files = vec![
            (file::SETTINGS.name.to_owned(), settings),
            (file::CONNECTIONS.name.to_owned(), format!("{:#}\n", json!({"mcpServers": self.connections}))),
            (file::INSTRUCTIONS.name.to_owned(), joined(&self.instructions)),
        ];
        for PackedSkill { name, description, text } in &self.skills {
            let word = name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
            let path = format!("skills/{}-{}/SKILL.md", word.take(40).collect::<String>(), &digest(name)[..8]);
            let head = format!("---\nname: {}\ndescription: {}\n---\n", json!(name), json!(description));
            files.push((path, head + &joined(text)));
        }
        for (index, text) in self.recipes.iter().enumerate() {
            files.push((format!("recipes/received-{:03}.toml", index + 1), joined(text)));
        }
        for (path, text) in &mut files {
            *text = file::with_plain_line_ends(text);
            file_at(path).check_size(text.len()).map_err(problems::unusable)?;
            if let Some(at) = text.find('\0') {
                return Err(problems::unusable(crate::problems::not_text(file_at(path), file::line_at(text, at))));
            }
        }
        Ok(files.into_iter().collect())
    }
}

fn file_at(path: &str) -> File<'_> {
    let own = file::ALL.into_iter().find(|file| file.name == path);
    File { name: path, max_kilobytes: own.map_or(MAX_PART_KILOBYTES, |file| file.max_kilobytes) }
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

fn joined(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect()
}
