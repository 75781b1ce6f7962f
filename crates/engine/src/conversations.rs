use docket_protocol::*;
use docket_store::{Conversation, Log, Standing};

use crate::titles::one_line;
use crate::{Engine, logbook, view, wording};

const LONGEST_TITLE: usize = 200;
/// More than a screen holds. A page goes on to the start of the turn in which it reaches this many.
const PAGE_ITEMS: usize = 50;

impl Engine {
    pub(crate) fn summary(stored: Conversation, running: Option<Turn>) -> ConversationSummary {
        let resting = if stored.standing == Standing::Waiting { Turn::Waiting } else { Turn::Idle };
        let Conversation { id, title, updated_at, shelf, .. } = stored;
        ConversationSummary { id, title, updated_at, shelf, turn: running.unwrap_or(resting) }
    }

    /// Shows an entry that has just been stored, and has no settled calls.
    pub(crate) fn show(&self, conversation: ConversationId, entry: &Entry) {
        if let Some(item) = view::item(&Log::default(), entry) {
            self.emit(Event::Item { conversation, item });
        }
    }

    pub(crate) fn page(&self, conversation: ConversationId, end: Option<EntryId>) -> Result<Page, Problem> {
        let mut count = 0;
        let log = self.0.store.log_back_to(conversation, end, |entry| {
            count += usize::from(!matches!(entry.body, EntryBody::Call { .. }));
            count >= PAGE_ITEMS && matches!(entry.body, EntryBody::Message { .. })
        })?;
        let mut items = Vec::new();
        for entry in log.entries() {
            let branches = match entry.body {
                EntryBody::Message { .. } => Some(self.0.store.children(conversation, entry.parent)?),
                _ => None,
            };
            let branches = branches.filter(|branches| branches.len() > 1);
            items.extend(view::item(&log, entry).map(|item| Item { branches, ..item }));
        }
        Ok(Page { items, earlier: log.entries().first().and_then(|first| first.parent) })
    }

    /// If it fails they stay hidden, and the next start tries again.
    pub(crate) fn delete_discarded(&self) {
        if let Err(error) = self.0.store.delete_discarded() {
            logbook::problem(&error.into());
        }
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

    async fn shelve_conversation(&self, conversation: ConversationId, shelf: Shelf) -> Result<(), Problem> {
        self.0.store.shelve(conversation, shelf)?;
        self.announce(conversation);
        Ok(())
    }

    async fn discard_conversation(&self, conversation: ConversationId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        self.halt(conversation).await?;
        self.0.store.set_discarded(conversation, true)?;
        self.emit(Event::ConversationDeleted { conversation });
        Ok(())
    }

    async fn bring_back_conversation(&self, conversation: ConversationId) -> Result<(), Problem> {
        self.0.store.set_discarded(conversation, false)?;
        self.announce(conversation);
        Ok(())
    }

    async fn delete_conversation(&self, conversation: ConversationId) -> Result<(), Problem> {
        Ok(self.0.store.delete(conversation)?)
    }

    async fn draft(&self, conversation: Option<ConversationId>) -> Result<String, Problem> {
        Ok(self.0.store.draft(conversation)?)
    }

    async fn save_draft(&self, conversation: Option<ConversationId>, text: String) -> Result<(), Problem> {
        Ok(self.0.store.save_draft(conversation, &text)?)
    }

    async fn call_detail(&self, conversation: ConversationId, call: String) -> Result<CallDetail, Problem> {
        let made_it = |entry: &Entry| matches!(&entry.body, EntryBody::Answer(answer) if answer.has_call(&call));
        let end = self.0.store.last_word_on(conversation, &call)?;
        view::detail(&self.0.store.log_back_to(conversation, end, made_it)?, &call).ok_or_else(wording::no_such_call)
    }
}
