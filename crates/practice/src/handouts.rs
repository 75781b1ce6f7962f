//! The skills, recipes and samples of the practice workspace. Like its other files, each is the person's once it is written.

use std::fs;
use std::path::Path;

use crate::{Error, disk};

macro_rules! files {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../data/", $path)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "recipes/website.toml",
    "recipes/work-orders.toml",
    "samples/autumn-campaign-brief.md",
    "skills/carrying-out-a-decision/SKILL.md",
    "skills/closing-a-job/SKILL.md",
    "skills/daily-briefing/SKILL.md",
    "skills/page-from-a-brief/SKILL.md",
    "skills/parts-check/SKILL.md",
    "skills/procedure-lookup/SKILL.md",
    "skills/renaming-everywhere/SKILL.md",
    "skills/translating-a-page/SKILL.md",
];

pub fn write_missing(root: &Path) -> Result<(), Error> {
    for (path, text) in FILES {
        let file = root.join(path);
        if let Some(folder) = file.parent().filter(|_| !file.exists()) {
            fs::create_dir_all(folder).map_err(Error::disk(folder))?;
            disk::write(&file, text.as_bytes())?;
        }
    }
    Ok(())
}
