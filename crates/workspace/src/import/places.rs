//! Where other apps keep their connections, and the text of what is to be imported.

use std::path::{Path, PathBuf};

use docket_protocol::{ImportFrom, Problem};

use crate::file::{File, with_plain_line_ends};
use crate::node::Node;
use crate::problems::import as wording;
use crate::{Variables, dialect};

/// Some apps keep their history in the same file.
const MAX_KILOBYTES: usize = 8 * 1024;

/// `~/` is the home folder. Any other path starts in the system's folder for settings. An app's first file with
/// connections counts.
const APPS: [(&str, &[&str]); 9] = [
    ("Claude Desktop", &["Claude/claude_desktop_config.json"]),
    ("Claude Code", &["~/.claude.json"]),
    ("VS Code", &["Code/User/mcp.json", "Code/User/settings.json"]),
    ("VS Code Insiders", &["Code - Insiders/User/mcp.json", "Code - Insiders/User/settings.json"]),
    ("Cursor", &["~/.cursor/mcp.json"]),
    ("Windsurf", &["~/.codeium/windsurf/mcp_config.json"]),
    ("Cline", &["Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"]),
    ("Gemini CLI", &["~/.gemini/settings.json"]),
    ("LM Studio", &["~/.lmstudio/mcp.json"]),
];

pub struct Source {
    name: String,
    pub text: String,
    /// The person's own file, as opposed to text from anywhere.
    pub is_file: bool,
}

impl Source {
    pub fn open(from: &ImportFrom, environment: &Variables) -> Result<Self, Problem> {
        match from {
            ImportFrom::Text { text } => Self::pasted(text),
            ImportFrom::App { name } => Self::of_app(name, environment).ok_or_else(|| wording::no_such_app(name))?,
        }
        .map_err(wording::of_source)
    }

    pub fn file(&self) -> File<'_> {
        File { name: &self.name, max_kilobytes: MAX_KILOBYTES }
    }

    /// Takes it as it is copied from a web page: perhaps in a code fence, perhaps without the outer braces.
    fn pasted(text: &str) -> Result<Self, Problem> {
        File { name: wording::PASTED, max_kilobytes: MAX_KILOBYTES }.check_size(text.len())?;
        let text = with_plain_line_ends(text.trim_start_matches('\u{feff}'));
        let lines: Vec<_> =
            text.lines().map(|line| if line.trim_start().starts_with("```") { "" } else { line }).collect();
        let text = lines.join("\n");
        let text = if text.trim_start().starts_with('"') { format!("{{{text}\n}}") } else { text };
        Ok(Self { name: wording::PASTED.to_owned(), text, is_file: false })
    }

    fn of_app(app: &str, environment: &Variables) -> Option<Result<Self, Problem>> {
        let (_, files) = APPS.iter().find(|(name, _)| *name == app)?;
        let paths = files.iter().flat_map(|file| paths(file, environment)).filter(|path| path.is_file());
        let mut sources = paths.map(|path| {
            let name = path.to_string_lossy().into_owned();
            let text = File { name: &name, max_kilobytes: MAX_KILOBYTES }.read(Path::new(""))?.text;
            Ok(Self { name, text, is_file: true })
        });
        sources.find(|source| source.as_ref().map_or(true, Self::may_have_connections))
    }

    /// A broken file is offered, so that the person learns what is wrong with it.
    fn may_have_connections(&self) -> bool {
        match Node::parse_json(self.file(), &self.text) {
            Ok(root) => root.is_some_and(|root| match dialect::servers(&root) {
                Ok(servers) => servers.is_some_and(|(_, servers)| !matches!(servers.members(), Ok([]))),
                Err(_) => true,
            }),
            Err(_) => self.text.to_ascii_lowercase().contains("servers"),
        }
    }
}

pub fn apps(environment: &Variables) -> Vec<String> {
    let names = APPS.iter().map(|(name, _)| *name);
    names.filter(|name| Source::of_app(name, environment).is_some()).map(str::to_owned).collect()
}

/// The places of Windows, macOS and Linux. Those of another system simply do not exist.
fn paths(file: &str, environment: &Variables) -> Vec<PathBuf> {
    let folder = |name| environment.inherited(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let homes = ["USERPROFILE", "HOME"].into_iter().filter_map(folder);
    if let Some(file) = file.strip_prefix("~/") {
        return homes.map(|home| home.join(file)).collect();
    }
    let in_home = |path| folder("HOME").map(|home| home.join(path));
    let settings = [
        folder("APPDATA"),
        // Windows gives the packaged Claude Desktop a private copy of that folder.
        folder("LOCALAPPDATA").map(|local| local.join("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming")),
        in_home("Library/Application Support"),
        folder("XDG_CONFIG_HOME").or_else(|| in_home(".config")),
    ];
    settings.into_iter().flatten().map(|settings| settings.join(file)).collect()
}
