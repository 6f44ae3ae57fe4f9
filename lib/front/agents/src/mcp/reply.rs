//! Answers a call, and fits the response into the call's budget.

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};
use cx_pack::count_tokens;
use cx_query::questions::Pack;
use cx_query::{Context, Filters, Request, Response, Results, Rows};
use cx_record::{Format, Writer, printable};

use super::budget::{self, ENDING_BYTES, ENDING_TOKENS};
use super::call::Call;

/// The text of the reply. An error is worded for the client too.
pub fn to(call: &Call, context: &Context, warning: Option<&Note>) -> Result<String> {
    let Response { results, mut notes } = respond(call, context);
    notes.warnings.extend(warning.cloned());
    notes.remarks.splice(..0, call.remark.clone());
    let results = match results {
        Ok(results) => results,
        Err(failure) => {
            let mut lines: Vec<_> = notes.iter().map(|note| note.say(call.tool)).collect();
            lines.push(failure.say(call.tool));
            bail!(lines.join("\n"))
        }
    };
    // Rows end with their warnings. A pack has no place for them.
    let (output, remarks): (String, Vec<&Note>) = match results {
        Results::Rows(rows) => (as_text(&rows, &notes.warnings, call)?, notes.remarks.iter().collect()),
        Results::Pack(pack) => (pack.map(|pack| pack.markdown(call.tool)).unwrap_or_default(), notes.iter().collect()),
    };
    Ok(page(&output, &remarks, call))
}

fn respond(call: &Call, context: &Context) -> Response {
    let (records, mut notes) = match call.request.respond(context) {
        Response { results: Ok(Results::Rows(Rows::ByFile(records))), notes }
            if call.tool.is_packed && !records.is_empty() =>
        {
            (records, notes)
        }
        response => return response,
    };
    let question = Pack::of_records(records, budget::for_results(call.tokens));
    let packed = Request { question, filters: Filters::default(), format: Format::Text }.respond(context);
    // The pack tells again which of its files were misread.
    notes.remarks.retain(|note| !is_about_misread_files(note));
    notes.remarks.append(&mut notes.warnings);
    notes.append(packed.notes);
    Response { results: packed.results, notes }
}

fn as_text(rows: &Rows, warnings: &[Note], call: &Call) -> Result<String> {
    let warnings: Vec<_> = warnings.iter().map(|warning| warning.say(call.tool)).collect();
    let mut text = Vec::new();
    let mut writer = Writer::new(&mut text, Format::Text);
    rows.write_to(&mut writer)?;
    writer.finish(&warnings)?;
    Ok(String::from_utf8(text)?)
}

/// The lines of `output` from the call's offset on, then the remarks, and then how to get the rest.
fn page(output: &str, remarks: &[&Note], call: &Call) -> String {
    let tokens = call.tokens as usize;
    // Code with replaced bytes is never shown without its notice, so that is not cut like the other remarks.
    let (misread, others): (Vec<&Note>, Vec<&Note>) = remarks.iter().partition(|note| is_about_misread_files(note));
    let notice = as_comments(&misread, call).concat();
    let remarks = first_lines(as_comments(&others, call), budget::for_remarks(tokens)).concat();

    let room = tokens.saturating_sub(count_tokens(&notice) + count_tokens(&remarks) + ENDING_TOKENS);
    let mut bytes = notice.len() + remarks.len() + ENDING_BYTES;
    let lines = output.lines().skip(call.offset).map(|line| format!("{line}\n")).take_while(|line| {
        bytes += line.len();
        bytes <= call.bytes
    });
    let shown = first_lines(lines, room);
    // A line that is too long for any page is passed over.
    let end = call.offset + shown.len().max(1);
    let ending = match output.lines().count().saturating_sub(end) {
        0 => String::new(),
        left => format!("# {left} more lines; call again with offset {end}, or raise tokens\n"),
    };
    let text = [shown.concat(), notice, remarks, ending].concat();
    if text.is_empty() { "# nothing found\n".to_owned() } else { text }
}

fn is_about_misread_files(note: &Note) -> bool {
    matches!(note, Note::Index(IndexNote::Misread { .. }))
}

fn as_comments(notes: &[&Note], call: &Call) -> Vec<String> {
    let mut comments = Vec::new();
    for note in notes {
        comments.extend(note.say(call.tool).lines().map(|line| format!("# {}\n", printable(line))));
    }
    comments
}

/// The first lines that together take at most `room` tokens.
fn first_lines(lines: impl IntoIterator<Item = String>, room: usize) -> Vec<String> {
    let mut kept = Vec::new();
    let mut used = 0;
    for line in lines {
        used += count_tokens(&line);
        if used > room {
            break;
        }
        kept.push(line);
    }
    kept
}
