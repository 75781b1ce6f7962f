//! Sizes in tokens, estimated without a tokenizer.

use docket_model::{Message, Request, ToolSpec};

/// Bytes of UTF-8 follow tokens better than characters do: a CJK character is three bytes, and about one token.
/// JSON comes close to this, and English prose takes a quarter less.
const BYTES_PER_TOKEN: u64 = 3;
/// What providers count for a picture at the largest size that they scale it to.
const PICTURE: u64 = 1_600;
/// The role and the framing of a message, a call or a tool.
const FRAME: u64 = 12;

pub fn bytes(tokens: u64) -> usize {
    (tokens * BYTES_PER_TOKEN) as usize
}

pub fn of_text(text: &str) -> u64 {
    (text.len() as u64).div_ceil(BYTES_PER_TOKEN)
}

pub fn of_message(message: &Message) -> u64 {
    FRAME
        + match message {
            Message::User { text, pictures } => of_text(text) + PICTURE * pictures.len() as u64,
            Message::Assistant { text, calls, .. } => {
                let calls = calls.iter().map(|it| FRAME + of_text(&it.id) + of_text(&it.name) + of_text(&it.arguments));
                of_text(text) + calls.sum::<u64>()
            }
            Message::Tool { call, text } => of_text(call) + of_text(text),
        }
}

pub fn of_tool(tool: &ToolSpec) -> u64 {
    FRAME + of_text(tool.name()) + of_text(tool.description()) + of_text(&tool.schema().to_string())
}

pub fn of_request(Request { system, messages, tools }: &Request) -> u64 {
    of_text(system) + messages.iter().map(of_message).sum::<u64>() + tools.iter().map(of_tool).sum::<u64>()
}

/// What its pictures would come to as text. A limit on a request's bytes counts them so.
pub fn of_picture_data(request: &Request) -> u64 {
    let pictures = request.messages.iter().flat_map(|message| match message {
        Message::User { pictures, .. } => pictures.as_slice(),
        _ => &[],
    });
    pictures.map(|picture| of_text(&picture.data)).sum()
}

/// The whole characters in its first `bytes`.
pub fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The most that each may have so that all fit into `total`. The short ones stay whole, and the long ones share the rest.
pub fn fair_share(lengths: impl Iterator<Item = usize>, mut total: usize) -> usize {
    let mut lengths: Vec<usize> = lengths.collect();
    lengths.sort_unstable();
    for (place, length) in lengths.iter().enumerate() {
        let share = total / (lengths.len() - place);
        if *length > share {
            return share;
        }
        total -= length;
    }
    usize::MAX
}
