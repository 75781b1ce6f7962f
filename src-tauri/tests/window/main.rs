//! The real window, driven as a person would drive it, on a desktop of its own.
//!
//! `SCREENSHOTS=DIR` saves what the tests see, in both themes.

#![cfg(target_os = "linux")]

mod changes;
mod desktop;
mod driver;
mod first_day;
mod guards;
mod handover;
mod known_faults;
mod models;
mod native;
mod no_signal;
mod policy;
mod practice;
mod real_model;
mod services;
mod settings;
mod updates;
mod window;
