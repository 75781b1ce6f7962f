use docket_protocol::*;
use docket_store::{Conversation, Log, Standing};

use crate::{Engine, view, wording};

const TITLE_CHARACTERS: usize = 60;
const LONGEST_TITLE: usize = 200;
/// More than a screen holds. A page goes on to the start of the turn in which it reaches this many.
const PAGE_ITEMS: usize = 50;

/// A conversation's first name: the start of its first message.
pub(crate) fn title_from(message: &str) -> String {
    let line = one_line(message.lines().find(|line| !line.trim().is_empty()).unwrap_or_default());
    match line.char_indices().nth(TITLE_CHARACTERS) {
        None => line,
        Some((end, _)) => format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(start, _)| start)),
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Engine {
    pub(crate) fn summary(stored: Conversation, running: Option<Turn>) -> ConversationSummary {
        let resting = if stored.standing == Standing::Waiting { Turn::Waiting } else { Turn::Idle };
        let Conversation { id, title, updated_at, .. } = stored;
        ConversationSummary { id, title, updated_at, turn: running.unwrap_or(resting) }
    }

    /// Shows an entry that has just been stored, and has no settled calls.
    pub(crate) fn show(&self, conversation: ConversationId, entry: &Entry) {
        if let Some(item) = view::item(&Log::default(), entry) {
            self.emit(Event::Item { conversation, item });
        }
    }

    fn page(&self, conversation: ConversationId, end: Option<EntryId>) -> Result<Page, Problem> {
        let mut count = 0;
        let log = self.0.store.log_back_to(conversation, end, |entry| {
            count += usize::from(!matches!(entry.body, EntryBody::Call { .. }));
            count >= PAGE_ITEMS && matches!(entry.body, EntryBody::Message { .. })
        })?;
        let items = log.entries().iter().filter_map(|entry| view::item(&log, entry)).collect();
        Ok(Page { items, earlier: log.entries().first().and_then(|first| first.parent) })
    }

    pub(crate) fn notice(&self, conversation: ConversationId, notice: Notice) -> Result<(), Problem> {
        self.show(conversation, &self.0.store.append(conversation, EntryBody::Notice { notice })?);
        Ok(())
    }
}

impl ConversationCommands for Engine {
    async fn list_conversations(&self) -> Result<Vec<ConversationSummary>, Problem> {
        let summary = |stored: Conversation| {
            let running = self.0.turns.state(stored.id);
            Self::summary(stored, running)
        };
        Ok(self.0.store.conversations()?.into_iter().map(summary).collect())
    }

    async fn open_conversation(&self, conversation: ConversationId) -> Result<ConversationView, Problem> {
        let summary = Self::summary(self.0.store.conversation(conversation)?, self.0.turns.state(conversation));
        let Page { mut items, earlier } = self.page(conversation, None)?;
        if let Some(last) = items.last_mut() {
            self.0.turns.catch_up(conversation, last);
        }
        Ok(ConversationView { summary, items, earlier })
    }

    async fn earlier_turns(&self, conversation: ConversationId, up_to: EntryId) -> Result<Page, Problem> {
        self.page(conversation, Some(up_to))
    }

    async fn rename_conversation(&self, conversation: ConversationId, title: String) -> Result<(), Problem> {
        let title: String = one_line(&title).chars().take(LONGEST_TITLE).collect();
        if title.is_empty() {
            return Err(wording::empty_title());
        }
        self.0.store.rename(conversation, &title)?;
        self.announce(conversation);
        Ok(())
    }

    async fn delete_conversation(&self, conversation: ConversationId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        self.halt(conversation).await?;
        self.0.store.delete(conversation)?;
        self.emit(Event::ConversationDeleted { conversation });
        Ok(())
    }

    async fn draft(&self, conversation: Option<ConversationId>) -> Result<String, Problem> {
        Ok(self.0.store.draft(conversation)?)
    }

    async fn save_draft(&self, conversation: Option<ConversationId>, text: String) -> Result<(), Problem> {
        Ok(self.0.store.save_draft(conversation, &text)?)
    }

    async fn call_detail(&self, conversation: ConversationId, call: String) -> Result<CallDetail, Problem> {
        let made_it = |entry: &Entry| matches!(&entry.body, EntryBody::Answer(answer) if answer.has_call(&call));
        view::detail(&self.0.store.log_back_to(conversation, None, made_it)?, &call).ok_or_else(wording::no_such_call)
    }
}
