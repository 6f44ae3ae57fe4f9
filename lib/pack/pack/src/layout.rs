//! The order of a pack's files. Readers, models included, recall the two ends of a long text best.

use cx_record::Purpose;

use crate::shown::PlannedFile;

/// A shorter pack has no middle to get lost in.
const LONG_TOKENS: usize = 4000;

/// What some files are for, and their positions. The only group of a pack has no purpose.
pub type Group = (Option<Purpose>, Vec<usize>);

pub fn title(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Edit => "To edit",
        Purpose::Read => "To read",
        Purpose::Caller => "Callers",
        Purpose::Test => "Tests",
        Purpose::Pattern => "Patterns to follow",
        Purpose::Background => "Background",
    }
}

/// `shown` is in order of rank. Files that were named as operands stay in the order given.
pub fn arrange(files: &[PlannedFile<'_>], shown: &[usize]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for &nth in shown {
        let purpose = Some(files[nth].wanted.purpose.unwrap_or(Purpose::Read));
        match groups.iter_mut().find(|group| group.0 == purpose) {
            Some((_, members)) => members.push(nth),
            None => groups.push((purpose, vec![nth])),
        }
    }
    let is_ranked = shown.iter().any(|&nth| files[nth].wanted.purpose.is_some());
    let is_long = shown.iter().map(|&nth| files[nth].shown.spent).sum::<usize>() > LONG_TOKENS;
    if let [(purpose, members)] = &mut groups[..] {
        *purpose = None;
        if is_ranked && is_long {
            *members = to_both_ends(std::mem::take(members));
        }
    } else if is_long && groups.len() > 1 {
        groups = to_both_ends(groups);
        if let Some((_, members)) = groups.last_mut() {
            members.reverse();
        }
    }
    groups
}

/// The first stays first, the second goes last, the third second, and so on inward.
fn to_both_ends<T>(ranked: Vec<T>) -> Vec<T> {
    let (front, back): (Vec<_>, Vec<_>) = ranked.into_iter().enumerate().partition(|(nth, _)| nth % 2 == 0);
    front.into_iter().chain(back.into_iter().rev()).map(|(_, item)| item).collect()
}
