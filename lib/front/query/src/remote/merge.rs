//! Makes one response of the checkout's and the server's.

use cx_note::{Culprit, GeneralNote, NavigationNote, Note, Notes};
use cx_record::{Record, Role};

use crate::filters::Filters;
use crate::response::{Response, Results, Rows};

/// The checkout's results come first. If either side has failed, so has the whole.
pub fn responses(local: Response, remote: Response, filters: &Filters) -> Response {
    let (mut notes, mut remote_notes) = (local.notes, remote.notes);
    let results = match (local.results, remote.results) {
        (Err(failure), _) | (_, Err(failure)) => Err(failure),
        (Ok(Results::Pack(local)), Ok(Results::Pack(remote))) => Ok(Results::Pack(match (local, remote) {
            (Some(local), Some(remote)) => Some(local.followed_by(*remote).into()),
            (local, remote) => local.or(remote),
        })),
        (Ok(Results::Rows(local)), Ok(Results::Rows(remote))) => {
            // Why one side has nothing is of no interest when the other has the answer.
            if local.is_empty() && !remote.is_empty() {
                notes.remarks.clear();
            }
            let cut = take_cut(&mut notes) + take_cut(&mut remote_notes);
            let mut rows = joined(local, remote);
            let total = count(&rows) + cut;
            if let Some(limit @ 1..) = filters.limit {
                truncate(&mut rows, limit);
            }
            if count(&rows) < total {
                notes.warn(GeneralNote::Limited { shown: count(&rows), total });
            }
            Ok(Results::Rows(rows))
        }
        (Ok(local), Ok(_)) => Ok(local),
    };
    add_totals(&mut notes, &mut remote_notes);
    remote_notes.remarks.retain(|note| !notes.remarks.contains(note) && !blames_checkout(note));
    remote_notes.warnings.retain(|note| !notes.warnings.contains(note));
    notes.append(remote_notes);
    Response { results, notes }
}

fn blames_checkout(note: &Note) -> bool {
    matches!(note, Note::General(GeneralNote::AllRemoved { culprits, .. }) if culprits.contains(&Culprit::Checkout))
}

/// Takes out the note on a limit, and tells how many rows that has cut.
fn take_cut(notes: &mut Notes) -> usize {
    let mut cut = 0;
    notes.warnings.retain(|note| {
        let Note::General(GeneralNote::Limited { shown, total }) = note else { return true };
        cut += total.saturating_sub(*shown);
        false
    });
    cut
}

/// Moves the server's count of uses into the checkout's.
fn add_totals(local: &mut Notes, remote: &mut Notes) {
    let is_totals = |note: &Note| matches!(note, Note::Navigation(NavigationNote::Totals { .. }));
    let (Some(own), Some(at)) =
        (local.remarks.iter_mut().find(|it| is_totals(it)), remote.remarks.iter().position(is_totals))
    else {
        return;
    };
    if let Note::Navigation(NavigationNote::Totals { uses, unlisted_lines, .. }) = own
        && let Note::Navigation(NavigationNote::Totals { uses: other, unlisted_lines: lines, .. }) =
            remote.remarks.remove(at)
    {
        uses.total += other.total;
        uses.by_area.iter_mut().zip(other.by_area).for_each(|((_, count), (_, more))| *count += more);
        uses.by_root.extend(other.by_root);
        *unlisted_lines += lines;
    }
}

fn joined(local: Rows, remote: Rows) -> Rows {
    let records = |local: Vec<Record>, remote| Record::with_same_keys([local, remote].concat());
    match (local, remote) {
        (Rows::Records(local), Rows::Records(remote)) => Rows::Records(records(local, remote)),
        (Rows::Records(local) | Rows::ByFile(local), Rows::Records(remote) | Rows::ByFile(remote)) => {
            Rows::ByFile(records(local, remote))
        }
        (Rows::Files(local), Rows::Files(remote)) => Rows::Files([local, remote].concat()),
        (Rows::Summary(local), Rows::Summary(remote)) => Rows::Summary([local, remote].concat()),
        (Rows::Map(local), Rows::Map(remote)) => Rows::Map([local, remote].concat()),
        // One question has rows of one kind.
        (local, _) => local,
    }
}

/// The lines around a result do not count.
fn is_result(record: &Record) -> bool {
    record.role != Some(Role::Context)
}

fn count(rows: &Rows) -> usize {
    match rows {
        Rows::Records(records) | Rows::ByFile(records) => records.iter().filter(|record| is_result(record)).count(),
        Rows::Files(rows) => rows.len(),
        Rows::Summary(rows) => rows.len(),
        Rows::Map(rows) => rows.len(),
    }
}

fn truncate(rows: &mut Rows, limit: usize) {
    match rows {
        Rows::Records(records) | Rows::ByFile(records) => {
            let first_cut = (0..records.len()).filter(|&nth| is_result(&records[nth])).nth(limit);
            records.truncate(first_cut.unwrap_or(usize::MAX));
        }
        Rows::Files(rows) => rows.truncate(limit),
        Rows::Summary(rows) => rows.truncate(limit),
        Rows::Map(rows) => rows.truncate(limit),
    }
}
