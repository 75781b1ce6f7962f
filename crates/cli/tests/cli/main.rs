//! The real program, judged by its output, its exit status and what the servers received.

mod ask;
mod attachments;
mod backup;
mod changes;
mod checks;
mod diagnostics;
#[cfg(target_os = "linux")]
mod floods;
mod governed;
mod handover;
mod kills;
mod known_faults;
mod networks;
mod outbox;
mod pages;
mod policy;
mod program;
mod proxy;
mod storage;
