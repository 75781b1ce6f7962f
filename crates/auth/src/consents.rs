//! What the person has allowed a workspace to do.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use docket_protocol::{Consent, Host, Problem};
use serde_json::json;

use crate::files::{self, Writer};
use crate::tasks::{finished, held, off_runtime};
use crate::wording;

#[derive(Clone)]
pub struct Consents {
    /// A JSON list of digests, so that it reveals no command and no address.
    file: PathBuf,
    /// The folder of the workspace that asks.
    workspace: Option<PathBuf>,
    host: Arc<dyn Host>,
    answers: Arc<Mutex<Answers>>,
    dialog: Arc<tokio::sync::Mutex<()>>,
}

/// This run's answers, by digest.
#[derive(Default)]
struct Answers {
    allowed: HashSet<String>,
    times_refused: HashMap<String, u64>,
}

impl Consents {
    pub fn new(approvals_file: PathBuf, host: Arc<dyn Host>) -> Self {
        Self { file: approvals_file, workspace: None, host, answers: Arc::default(), dialog: Arc::default() }
    }

    /// For one workspace. It goes by its folder, since its files could claim any id.
    pub fn within(self, folder: &Path) -> Self {
        Self { workspace: Some(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())), ..self }
    }

    pub fn has(&self, consent: &Consent) -> bool {
        let digest = digest(consent);
        let allowed = held(&self.answers).allowed.contains(&digest);
        allowed || self.saved().is_ok_and(|saved| saved.contains(&digest) || saved.contains(&self.digest_here(consent)))
    }

    /// Asks the person, unless they have allowed it already. One dialog shows at a time, and its answer goes to
    /// everyone who was waiting with the same question.
    pub async fn require(&self, consent: &Consent) -> Result<(), Problem> {
        if self.has(consent) {
            return Ok(());
        }
        let times_refused = || held(&self.answers).times_refused.get(&digest(consent)).copied();
        let before = times_refused();
        let turn = self.dialog.clone().lock_owned().await;
        if !self.has(consent) && times_refused() == before {
            // A native dialog stays open when its asker gives up, so its answer must still count.
            let (consents, consent) = (self.clone(), consent.clone());
            finished(tokio::spawn(async move {
                consents.ask(&consent).await;
                drop(turn);
            }))
            .await;
        }
        if self.has(consent) { Ok(()) } else { Err(wording::not_allowed(consent)) }
    }

    /// Allows it without asking. If that cannot be saved, it still holds for this run.
    pub fn grant(&self, consent: &Consent) -> Result<(), Problem> {
        held(&self.answers).allowed.insert(digest(consent));
        self.save(digest(consent)).map_err(|error| wording::approval_not_saved(&self.file, &error))
    }

    async fn ask(&self, consent: &Consent) {
        if !self.host.confirm(consent).await {
            *held(&self.answers).times_refused.entry(digest(consent)).or_default() += 1;
            return;
        }
        held(&self.answers).allowed.insert(digest(consent));
        if self.host.remembers() {
            let (consents, digest) = (self.clone(), digest(consent));
            // A yes that cannot be saved costs one more question at the next start.
            let _ = off_runtime(move || consents.save(digest)).await;
        }
    }

    /// Allows it in this workspace alone. Another could send the same host a token from `az`.
    pub fn grant_here(&self, consent: &Consent) -> Result<(), Problem> {
        self.save(self.digest_here(consent)).map_err(|error| wording::approval_not_saved(&self.file, &error))
    }

    fn digest_here(&self, consent: &Consent) -> String {
        let folder = self.workspace.as_deref().map(Path::to_string_lossy);
        files::digest(&json!(["within", folder, digest(consent)]).to_string())
    }

    /// A damaged file allows nothing.
    fn saved(&self) -> io::Result<BTreeSet<String>> {
        Ok(files::read(&self.file)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    fn save(&self, digest: String) -> io::Result<()> {
        let writer = Writer::lock(&self.file)?;
        let mut saved = self.saved()?;
        saved.insert(digest);
        writer.replace(&serde_json::to_vec_pretty(&saved)?)
    }
}

/// Covers everything but the display name. JSON keeps one part from running into the next.
fn digest(consent: &Consent) -> String {
    let parts = match consent {
        Consent::Command { connection: _, command_line, environment, unshown, folder } => {
            json!(["command", command_line, environment, unshown, folder])
        }
        Consent::Origin { name: _, origin, variables } => json!(["origin", origin, BTreeSet::from_iter(variables)]),
    };
    files::digest(&parts.to_string())
}
