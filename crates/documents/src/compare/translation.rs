//! A text beside its translation. Their words are bound to differ, and their tags should not.

use docket_protocol::{Piece, PieceKind};
use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::compare;

/// Past this many, the tags are not lined up, since that takes time by their square.
const MOST_TAGS: usize = 2_000;

/// Each whole. A tag that only the source has is `Removed`, and one that only the translation has is `Added`.
pub fn side_by_side(source: &Value, translated: &Value) -> [Vec<Piece>; 2] {
    let [mut source, mut translated] = [source, translated].map(|value| compare(Some(value), Some(value)));
    let [mut old, mut new] =
        [&mut source, &mut translated].map(|it| Vec::from_iter(it.iter_mut().filter(|it| it.markup)));
    let [old_tags, new_tags] = [&old, &new].map(|tags| Vec::from_iter(tags.iter().map(|tag| tag.text.as_str())));
    let differing = match () {
        () if old_tags == new_tags => Vec::new(),
        () if old.len().max(new.len()) > MOST_TAGS => vec![(0..old.len(), 0..new.len())],
        () => (capture_diff_slices(Algorithm::Myers, &old_tags, &new_tags).iter())
            .filter(|step| step.tag() != DiffTag::Equal)
            .map(|step| (step.old_range(), step.new_range()))
            .collect(),
    };
    for (removed, added) in differing {
        old[removed].iter_mut().for_each(|tag| tag.kind = PieceKind::Removed);
        new[added].iter_mut().for_each(|tag| tag.kind = PieceKind::Added);
    }
    [source, translated]
}
