//! What a conversation is called. No model is asked.

const TITLE_CHARACTERS: usize = 60;
/// A first sentence that is shorter than this says too little.
const SHORTEST_SENTENCE: usize = 12;
/// What people put before the thing that they want.
const COURTESIES: [&str; 14] = [
    "hi,",
    "hi!",
    "hello,",
    "hello!",
    "hey,",
    "good morning,",
    "good morning!",
    "please ",
    "can you ",
    "could you ",
    "would you ",
    "help me to ",
    "i would like you to ",
    "i need you to ",
];

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A conversation's first name: what its first message asks for.
pub(crate) fn title_from(message: &str) -> String {
    let mut lines = message.lines().map(one_line).filter(|line| !line.is_empty());
    let first = lines.clone().next().unwrap_or_default();
    let line = lines.find_map(|line| request_in(&line)).unwrap_or(first);
    let Some((end, _)) = line.char_indices().nth(TITLE_CHARACTERS) else { return line };
    let start = &line[..end];
    let sentence = [". ", "? ", "! ", "。", "？"].iter().filter_map(|stop| Some(start.find(stop)? + stop.len()));
    match sentence.filter(|&length| length > SHORTEST_SENTENCE).min() {
        Some(length) => start[..length].trim_end_matches([' ', '.', '。']).to_owned(),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |(start, _)| start)),
    }
}

/// `None` for a line that is only a greeting.
fn request_in(line: &str) -> Option<String> {
    let mut rest = line;
    let opens = |text: &str, with: &str| text.get(..with.len()).is_some_and(|start| start.eq_ignore_ascii_case(with));
    while let Some(courtesy) = COURTESIES.iter().find(|it| opens(rest, it)) {
        rest = rest[courtesy.len()..].trim_start();
    }
    if rest.len() == line.len() {
        return Some(line.to_owned());
    }
    let was_question = line[..line.len() - rest.len()].to_lowercase().contains("you");
    let mut letters = if was_question { rest.trim_end_matches('?') } else { rest }.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
