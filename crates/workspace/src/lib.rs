//! A workspace is a folder of plain files: `mcp.json`, `docket.toml`, `.env`, `instructions.md`, skills and recipes.
//! This crate reads, edits and watches them, and knows the presets and where Docket keeps its own data.

mod address;
mod command_line;
mod config;
mod connections;
mod data_folder;
mod dialect;
pub mod edit;
mod environment_connections;
mod environment_models;
mod file;
mod folder;
mod front_matter;
pub mod handover;
pub mod import;
mod keys;
mod masking;
mod node;
mod policy;
pub mod preset;
mod problems;
mod recipe;
mod recipe_files;
mod settings;
mod skills;
pub mod spelling;
mod template;
mod variables;
mod watch;
mod workspace;

pub use address::{has_user, is_loopback, parse as web_address};
pub use config::*;
pub use data_folder::{DataFolder, Preferences};
pub use masking::{address_keys, has_key, hide_keys};
pub use policy::{Hosts, Policy};
pub use preset::{Preset, known_services};
pub use skills::Skill;
pub use template::{Reference, expand, references};
pub use variables::Variables;
pub use watch::{Watcher, watch};
pub use workspace::{Workspace, is_workspace};
