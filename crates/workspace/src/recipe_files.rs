//! `recipes/*.toml`: how to check and undo the writes of one connection each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use docket_protocol::{Problem, Recipe};

use crate::file::{File, line_at};
use crate::node::{Checked, Flaw, Node, at_most};
use crate::problems::{self, Fault};
use crate::{ConnectionConfig, Preset, folder, recipe};

const FOLDER: &str = "recipes";
const MAX_FILES: usize = 100;
const MAX_KILOBYTES: usize = 128;
const MAX_RECIPES: usize = 100;

/// In order of name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RecipeFiles {
    sound: Vec<RecipeFile>,
    problems: Vec<Problem>,
}

/// Each part comes with its line.
#[derive(Debug, Clone, PartialEq)]
struct RecipeFile {
    name: String,
    connection: (usize, String),
    /// For all of the connection's recipes that have none, the preset's too.
    link: Option<String>,
    recipes: Vec<(usize, Recipe)>,
}

impl RecipeFiles {
    /// A file that is broken now keeps its last good content.
    pub fn read(root: &Path, last_good: &Self) -> Self {
        let (mut files, paths) = (Self::default(), paths(root));
        for path in paths.iter().take(MAX_FILES) {
            let file = File { name: &folder::name_within(root, path), max_kilobytes: MAX_KILOBYTES };
            match file.read(root).and_then(|contents| parse(file, &contents.text, &mut files.problems)) {
                Ok(sound) => files.sound.extend(sound),
                Err(problem) => {
                    files.problems.push(problem);
                    files.sound.extend(last_good.sound.iter().find(|old| old.name == file.name).cloned());
                }
            }
        }
        files.problems.extend((paths.len() > MAX_FILES).then(|| problems::too_many_recipe_files(MAX_FILES)));
        files
    }

    /// Gives each connection its recipes, and returns all that is wrong. A connection that `is_faulty` has a
    /// problem of its own already.
    pub fn hand_out(&self, connections: &mut [ConnectionConfig], is_faulty: impl Fn(&str) -> bool) -> Vec<Problem> {
        let (mut problems, mut covered) = (self.problems.clone(), HashSet::new());
        let mut links = Vec::new();
        for RecipeFile { name: file, connection: (line, name), link, recipes } in &self.sound {
            let exactly = connections.iter().position(|it| it.name == *name);
            let loosely = || connections.iter().position(|it| it.name.to_lowercase() == name.to_lowercase());
            let Some(index) = exactly.or_else(|| loosely().filter(|_| !is_faulty(name))) else {
                problems.extend((!is_faulty(name)).then(|| problems::recipes_for_nothing(file, *line, name)));
                continue;
            };
            links.extend(link.iter().map(|link| (index, link)));
            for (line, recipe) in recipes {
                if let Some(tool) = recipe.tools.iter().find(|tool| covered.contains(&(index, *tool))) {
                    problems.push(problems::recipe_left_out(file, *line, Fault::HasRecipe(tool.clone())));
                } else {
                    covered.extend(recipe.tools.iter().map(|tool| (index, tool)));
                    connections[index].recipes.push(recipe.clone());
                }
            }
        }
        for (index, link) in links {
            give_link(&mut connections[index], link);
        }
        problems
    }
}

fn give_link(connection: &mut ConnectionConfig, link: &str) {
    // They come after the workspace's own, so those still win.
    connection.recipes.extend(Preset::of(connection, None).into_iter().flat_map(|it| it.recipes.clone()));
    for recipe in &mut connection.recipes {
        recipe.link.get_or_insert_with(|| link.to_owned());
    }
}

/// The folders in which a recipe can come, go or change.
pub fn folders(root: &Path) -> Vec<PathBuf> {
    let real = |path: PathBuf| dunce::canonicalize(path).ok();
    let linked = paths(root).into_iter().take(MAX_FILES).filter_map(|path| Some(real(path)?.parent()?.to_owned()));
    folder::child(root, FOLDER).and_then(real).into_iter().chain(linked).collect()
}

pub fn paths(root: &Path) -> Vec<PathBuf> {
    let all = folder::child(root, FOLDER).into_iter().flat_map(|it| folder::children(&it));
    all.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))).collect()
}

/// `None` for a file with nothing but comments.
fn parse(file: File, text: &str, left_out: &mut Vec<Problem>) -> Result<Option<RecipeFile>, Problem> {
    let root = Node::parse_toml(file, text)?;
    if matches!(root.members(), Ok([])) {
        return Ok(None);
    }
    let (connection, entries) = outline(&root).map_err(|flaw| problems::broken_file(file, text, flaw))?;
    let link = root.optional("link", recipe::link).map_err(|flaw| problems::broken_file(file, text, flaw))?;
    let mut recipes = Vec::new();
    for node in entries {
        match recipe::parse(node) {
            Ok(recipe) => recipes.push((line_at(text, node.offset), recipe)),
            Err(Flaw { offset, fault }) => {
                left_out.push(problems::recipe_left_out(file.name, line_at(text, offset), fault));
            }
        }
    }
    let connection = (line_at(text, connection.0), connection.1);
    Ok(Some(RecipeFile { name: file.name.to_owned(), connection, link, recipes }))
}

/// The connection's name with its offset, and the recipes.
fn outline(root: &Node) -> Checked<((usize, String), &[Node])> {
    root.only(&["connection", "link", "recipes"])?;
    let connection = root.required("connection", |node| Ok((node.offset, node.text()?)))?;
    let entries = root.get("recipes")?.map(Node::items).unwrap_or_default();
    Ok((connection, at_most(entries, "recipes", MAX_RECIPES)?))
}
