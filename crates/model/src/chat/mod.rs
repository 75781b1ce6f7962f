//! The Chat Completions format.

mod decode;
mod encode;

pub use decode::ChatDecoder;
pub use encode::encode;

/// Compatible servers stream reasoning under one of these names, and some want it back with their calls.
const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];
/// Gemini puts the signature of its reasoning in this field of a call, and refuses a call that comes back without it.
pub const CALL_EXTRA: &str = "extra_content";
