//! Anthropic's Messages format.

mod decode;
mod encode;
mod fields;

pub use decode::MessagesDecoder;
pub use encode::encode;
pub use fields::restore;

pub const VERSION: (&str, &str) = ("anthropic-version", "2023-06-01");
