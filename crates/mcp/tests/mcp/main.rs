mod accounts;
mod attachments;
mod calls;
mod connecting;
mod credentials;
mod fixture;
mod forms;
mod listening;
mod outside;
#[cfg(unix)]
mod programs;
mod progress;
mod questions;
mod sign_in;
mod toolbox;
