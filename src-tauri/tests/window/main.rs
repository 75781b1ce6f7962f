//! The real window, driven as a person would drive it, on a desktop of its own.
//!
//! axe checks each screen in both themes, and `SCREENSHOTS=DIR` saves them.

#![cfg(target_os = "linux")]

mod attachments;
mod changes;
mod conversations;
mod desktop;
mod driver;
mod editor_by_keyboard;
mod everyone;
mod field;
mod first_day;
mod guards;
mod handover;
mod keyboard;
mod known_faults;
mod long_work;
mod models;
mod native;
mod no_signal;
mod opening;
mod operator_by_keyboard;
mod policy;
mod practice;
mod real_model;
mod services;
mod settings;
mod tables;
mod updates;
mod window;
