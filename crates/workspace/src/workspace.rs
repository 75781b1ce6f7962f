use std::path::{Path, PathBuf};

use docket_protocol::{Problem, Starter};

use crate::connections::{self, Connections};
use crate::file::{self, File};
use crate::recipe_files::RecipeFiles;
use crate::settings::{self, Settings};
use crate::skills::{self, Skills};
use crate::{
    ConnectionConfig, Limits, ModelConfig, Reference, Skill, Variables, dialect, environment_connections,
    environment_models, problems, references, spelling,
};

#[derive(Debug, Clone)]
pub struct Workspace {
    /// Canonical.
    pub root: PathBuf,
    /// The same folder, spelt so that a program can run in it. Opening this one again keeps the spelling.
    pub working_folder: PathBuf,
    /// Decides which conversations open: the `id` in `docket.toml`, else the path.
    pub id: String,
    pub name: String,
    /// Those of `mcp.json`, then those that a preset's variable gives.
    pub connections: Vec<ConnectionConfig>,
    /// Those of `docket.toml`, then those of the environment.
    pub models: Vec<ModelConfig>,
    pub starters: Vec<Starter>,
    pub limits: Limits,
    /// In order of name.
    pub skills: Vec<Skill>,
    pub instructions: String,
    /// `.env` wins, and the process's environment fills the gaps.
    pub variables: Variables,
    /// Broken files and entries, with file and line.
    pub problems: Vec<Problem>,
    last_good: Files,
}

#[derive(Debug, Clone, Default)]
struct Files {
    /// `None` until the file has been read once.
    connections: Option<Connections>,
    settings: Settings,
    dot_env: Variables,
    instructions: String,
    skills: Skills,
    recipes: RecipeFiles,
}

pub fn is_workspace(folder: &Path) -> bool {
    file::ALL.iter().any(|file| folder.join(file.name).is_file())
}

impl Workspace {
    /// Fails on a broken `docket.toml`, because without its id the wrong conversations would open.
    pub fn load(folder: &Path, environment: &Variables) -> Result<Self, Problem> {
        let root =
            dunce::canonicalize(folder).ok().filter(|root| root.is_dir()).ok_or_else(|| problems::no_folder(folder))?;
        let working_folder = spelling::working_folder(&root, &std::path::absolute(folder).unwrap_or_default());
        let settings = settings::parse(&file::SETTINGS.read(&root)?.text)?;
        let id = settings.id.clone().unwrap_or_else(|| root.to_string_lossy().into_owned());
        Ok(Self::read(root, working_folder, id, Files { settings, ..Files::default() }, environment))
    }

    /// A file that is broken now keeps its last good content, and is named in `problems`. The id never changes.
    pub fn reload(&self, environment: &Variables) -> Self {
        Self::read(self.root.clone(), self.working_folder.clone(), self.id.clone(), self.last_good.clone(), environment)
    }

    /// Refuses a connection that a variable gives, since it would be back at once.
    pub fn check_removable(&self, name: &str) -> Result<(), Problem> {
        let config = self.connections.iter().find(|config| config.name == name);
        let file = self.last_good.connections.as_ref();
        match config.and_then(|config| environment_connections::source(config, file, &self.variables)) {
            Some(variable) => {
                Err(problems::comes_from_variable(name, variable, self.last_good.dot_env.get(variable).is_some()))
            }
            None => Ok(()),
        }
    }

    /// The connection of this name, if it has no entry in `mcp.json`.
    pub(crate) fn unwritten_connection(&self, name: &str) -> Option<&ConnectionConfig> {
        self.connections.iter().skip(self.last_good.written().len()).find(|config| config.name == name)
    }

    fn read(root: PathBuf, working_folder: PathBuf, id: String, mut files: Files, environment: &Variables) -> Self {
        let mut problems = files.refresh(&root);
        let of_connections = files.connections.iter().flat_map(|file| &file.problems);
        problems.extend(of_connections.chain(&files.settings.problems).chain(&files.skills.problems).cloned());

        let mut variables = files.dot_env.over(environment);
        let mut connections = files.written().to_vec();
        dialect::define(&mut variables, &root, &connections);
        // A file that cannot be read may be the one that turns such a connection off.
        connections.extend(files.connections.iter().flat_map(|file| environment_connections::read(file, &variables)));
        let is_faulty =
            |name: &str| files.connections.as_ref().is_none_or(|file| file.entries.iter().any(|(own, _)| own == name));
        problems.extend(files.recipes.hand_out(&mut connections, is_faulty));

        let mut models = files.settings.models.clone();
        for found in environment_models::read(&variables, &files.dot_env) {
            match found {
                Ok(mut model) => {
                    while models.iter().any(|other| other.name == model.name) {
                        model.name += problems::ENVIRONMENT_SUFFIX;
                    }
                    models.push(model);
                }
                Err(incomplete) if incomplete.set.iter().any(|name| files.sets_for_nothing_else(name)) => {
                    problems.push(problems::incomplete_model(&incomplete.missing));
                }
                Err(_) => {}
            }
        }

        let folder_name = || root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned();
        Self {
            name: files.settings.name.clone().unwrap_or_else(folder_name),
            connections,
            starters: files.settings.starters.clone(),
            skills: files.skills.sound.clone(),
            limits: files.settings.limits,
            instructions: files.instructions.clone(),
            last_good: files,
            root,
            working_folder,
            id,
            models,
            variables,
            problems,
        }
    }
}

impl Files {
    fn written(&self) -> &[ConnectionConfig] {
        self.connections.as_ref().map_or(&[], |file| &file.sound)
    }

    /// Takes in each file that can be read, and returns what is wrong with the others.
    fn refresh(&mut self, root: &Path) -> Vec<Problem> {
        // A drive that has dropped out must not read as a workspace that was emptied.
        if !root.is_dir() {
            return vec![problems::no_folder(root)];
        }
        self.skills = skills::read(root);
        self.recipes = RecipeFiles::read(root, &self.recipes);
        let text = |file: File| file.read(root).map(|contents| contents.text);
        let outcomes = [
            text(file::CONNECTIONS).and_then(|text| connections::parse(&text)).map(|new| self.connections = Some(new)),
            text(file::SETTINGS).and_then(|text| settings::parse(&text)).map(|new| self.settings = new),
            text(file::VARIABLES).and_then(|text| Variables::parse(&text)).map(|new| self.dot_env = new),
            text(file::INSTRUCTIONS).map(|new| self.instructions = new),
        ];
        outcomes.into_iter().filter_map(Result::err).collect()
    }

    /// Whether `.env` sets a variable that no model or connection names.
    fn sets_for_nothing_else(&self, name: &str) -> bool {
        let mut named = self.written().iter().flat_map(ConnectionConfig::templates).flat_map(references);
        self.dot_env.get(name).is_some()
            && !self.settings.models.iter().any(|model| model.key_variable.as_deref() == Some(name))
            && !named.any(|reference| reference == Reference::Env(name.to_owned()))
    }
}
