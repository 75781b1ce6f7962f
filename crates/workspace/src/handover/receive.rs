//! Unpacks a file into the data folder. Nothing is written until the person accepts.

use std::fs;
use std::path::{Path, PathBuf};

use docket_protocol::{Consent, Problem};

use super::listing::{self, Entry};
use super::{Contents, Files, digest, file_at, problems, standing};
use crate::{DataFolder, Policy, file};

/// The file that was last accepted. It tells the person's edits from the sender's.
pub(super) const LAST_ACCEPTED: &str = ".received.docket";
const EDITS: &str = "your-edits";

/// A file that is fit to be opened.
pub struct Offer {
    contents: Contents,
    files: Files,
    folder: PathBuf,
    /// Where to note the folder that the file at this path stands for.
    note: PathBuf,
    /// Those of the file that was last accepted for this workspace.
    earlier: Option<Files>,
    policy: Policy,
}

/// What accepting does to the folder as it is now.
#[derive(Default)]
struct Plan {
    now: Files,
    after: Files,
    /// The files that both the person and the sender have changed.
    set_aside: Vec<String>,
}

impl Offer {
    pub fn read(file: &Path, data: &DataFolder) -> Result<Self, Problem> {
        let contents = Contents::read(file)?;
        let files = contents.files()?;
        listing::check(&files)?;
        let folder = data.received_workspaces().join(digest(&contents.local_id()));
        let earlier = Contents::read(&folder.join(LAST_ACCEPTED)).and_then(|earlier| earlier.files()).ok();
        Ok(Self { contents, files, folder, note: standing::note_of(file, data), earlier, policy: Policy::default() })
    }

    /// So that the listing promises nothing that the policy forbids.
    pub fn under(self, policy: &Policy) -> Self {
        Self { policy: policy.clone(), ..self }
    }

    pub fn name(&self) -> &str {
        self.contents.name.trim()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn is_update(&self) -> bool {
        self.earlier.is_some()
    }

    /// Whether this very file was accepted before, so that there is nothing to ask.
    pub fn is_accepted(&self) -> bool {
        let Plan { now, after, .. } = self.plan();
        self.earlier.as_ref() == Some(&self.files) && now == after
    }

    /// Every host and command, a paragraph each.
    pub fn listing(&self) -> Vec<String> {
        let no_model = (!listing::has_model(&self.files)).then(|| problems::NO_MODEL.to_owned());
        listing::entries(&self.files, &self.policy).iter().map(|entry| paragraph("", entry)).chain(no_model).collect()
    }

    /// What accepting changes, a paragraph each. For a new workspace, that is all of [`Self::listing`].
    pub fn differences(&self) -> Vec<String> {
        let Plan { now, after, set_aside } = self.plan();
        let mut paragraphs = if self.is_update() { differences(&now, &after, &self.policy) } else { self.listing() };
        if !set_aside.is_empty() {
            paragraphs.push(problems::edits_set_aside(&set_aside, EDITS));
        }
        paragraphs
    }

    /// What a yes to [`Self::differences`] answers: that the person may sign in at each host that it shows. A program
    /// is still asked about before it first runs.
    pub fn hosts_shown(&self) -> Vec<Consent> {
        let Plan { now, after, .. } = self.plan();
        let known = if self.is_update() { listing::entries(&now, &self.policy) } else { Vec::new() };
        let shown = listing::entries(&after, &self.policy).into_iter().filter(|entry| !known.contains(entry));
        let consent =
            |entry: Entry| Some(Consent::Origin { name: entry.title, origin: entry.origin?, variables: vec![] });
        shown.filter_map(consent).collect()
    }

    pub fn accept(&self) -> Result<(), Problem> {
        let Plan { now, after, set_aside } = self.plan();
        let unpack = || {
            let mut places = (1..).map(|number| self.folder.join(EDITS).join(number.to_string()));
            let edits = places.find(|place| !place.exists()).expect("the numbers are endless");
            for path in &set_aside {
                write(&edits.join(path), &fs::read(self.folder.join(path))?)?;
            }
            for (path, text) in after.iter().filter(|(path, text)| now.get(*path) != Some(text)) {
                write(&self.folder.join(path), text.as_bytes())?;
            }
            for path in now.keys().filter(|path| !after.contains_key(*path)) {
                fs::remove_file(self.folder.join(path))?;
            }
            self.note_folder()?;
            // Last, so that opening the file again finishes what a crash cut short.
            write(&self.folder.join(LAST_ACCEPTED), self.contents.text().as_bytes())
        };
        unpack().map_err(|error| crate::problems::unusable_folder(&self.folder, &error))
    }

    pub(super) fn note_folder(&self) -> std::io::Result<()> {
        write(&self.note, self.folder.file_name().unwrap_or_default().as_encoded_bytes())
    }

    fn plan(&self) -> Plan {
        let (none, mut plan) = (Files::new(), Plan::default());
        let earlier = self.earlier.as_ref().unwrap_or(&none);
        for path in self.files.keys().chain(earlier.keys().filter(|path| !self.files.contains_key(*path))) {
            let (old, new) = (earlier.get(path), self.files.get(path));
            // One that cannot be read counts as edited.
            let text = || file_at(path).read(&self.folder).map_or_else(|problem| problem.message, |it| it.text);
            let now = self.folder.join(path).exists().then(text);
            // A deletion is an edit too, but without its settings the workspace would lose its id.
            let is_lost = now.is_none() && path == file::SETTINGS.name;
            let is_edited = !is_lost && now.as_ref() != old && now.as_ref() != new;
            let after = if is_edited && old == new { now.as_ref() } else { new };
            plan.set_aside.extend((is_edited && old != new && now.is_some()).then(|| path.clone()));
            plan.after.extend(after.map(|text| (path.clone(), text.clone())));
            plan.now.extend(now.map(|text| (path.clone(), text)));
        }
        plan
    }
}

fn differences(now: &Files, after: &Files, policy: &Policy) -> Vec<String> {
    let (old, new) = (listing::entries(now, policy), listing::entries(after, policy));
    let mut paragraphs = Vec::new();
    for entry in new.iter().filter(|entry| !old.contains(entry)) {
        paragraphs.push(match old.iter().find(|old| old.id == entry.id) {
            None => paragraph("New: ", entry),
            Some(Entry { origin: Some(was), .. }) if Some(was) != entry.origin.as_ref() => {
                format!("{}\nMoved from {was}", paragraph("Changed: ", entry))
            }
            Some(_) => paragraph("Changed: ", entry),
        });
    }
    let removed = old.iter().filter(|old| new.iter().all(|entry| entry.id != old.id));
    paragraphs.extend(removed.map(|entry| format!("Removed: {}", entry.title)));
    if paragraphs.is_empty() {
        paragraphs.push(problems::SAME_HOSTS.to_owned());
    }
    if now.get(file::INSTRUCTIONS.name) != after.get(file::INSTRUCTIONS.name) {
        paragraphs.push(problems::NEW_INSTRUCTIONS.to_owned());
    }
    let is_part = |(path, _): &(&String, &String)| path.contains('/');
    if now.iter().filter(is_part).ne(after.iter().filter(is_part)) {
        paragraphs.push(problems::NEW_PARTS.to_owned());
    }
    paragraphs
}

fn paragraph(mark: &str, Entry { title, origin, details, .. }: &Entry) -> String {
    origin.iter().chain(details).fold(format!("{mark}{title}"), |text, line| format!("{text}\n{line}"))
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    file::replace(path, bytes)
}
