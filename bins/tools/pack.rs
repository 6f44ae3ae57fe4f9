use std::path::Path;

use anyhow::{Context, Result, bail};
use cx_cli::args::{PackArgs, ViewName};
use cx_cli::{Exit, confined, print_bytes, tell_notes};
use cx_note::{CommandLine, PackNote};
use cx_pack::{Pack, Seen, View};
use cx_query::{Request, Results, questions};
use cx_record::path::to_text;
use cx_record::{Format, Paint, count_of, printable};

pub fn run(args: PackArgs) -> Result<Exit> {
    let question = questions::Pack {
        contents: args.remote.read_operands(&args.paths, Some("a PATH (. for everything)"))?,
        tokens: args.tokens,
        view: args.view.map(view_of),
        pins: args.pin.iter().map(|pin| to_text(pin.as_ref())).collect(),
        excludes: args.exclude.clone(),
        seen: Seen::open(Path::new(""), &args.seen)?,
        destination: args.output.clone(),
    };
    check_destinations(&question)?;
    let request = Request { question, filters: args.filters.into(), format: Format::Text };
    let (results, notes) = args.masking.respond_from(args.remote, &request)?;
    tell_notes(notes.iter());
    let Results::Pack(Some(pack)) = results else { return Ok(Exit::NothingFound) };

    print(&pack, args.json, args.output.as_deref())?;
    request.question.seen.note(&pack.parts)?;
    // Markdown says this in its last section.
    if let Some(left_out) = pack.left_out.filter(|_| args.json) {
        tell_notes([&PackNote::Incomplete { files: left_out.files }.into()]);
    }
    Ok(Exit::Found)
}

/// A confined tool starts files only in the temporary folder, and overwrites nothing but an earlier pack.
fn check_destinations(question: &questions::Pack) -> Result<()> {
    for ledger in question.seen.new_ledgers() {
        confined::check_destination("--seen", ledger)?;
    }
    let Some(path) = &question.destination else { return Ok(()) };
    confined::check_destination("-o", path)?;
    if confined::is_confined() && Seen::open(Path::new(""), std::slice::from_ref(path)).is_err() {
        bail!("{} is not an earlier pack, and is kept; give -o a new file", path.display());
    }
    Ok(())
}

/// With a destination, only the table of contents goes to stdout.
fn print(pack: &Pack, as_json: bool, destination: Option<&Path>) -> Result<()> {
    let (text, contents) = if as_json { pack.as_json()? } else { (pack.markdown(&CommandLine), pack.contents.clone()) };
    let Some(path) = destination else {
        let text = if as_json { text } else { Paint::detect().pack(&text) };
        return print_bytes(text.as_bytes());
    };
    std::fs::write(path, text)
        .with_context(|| format!("cannot write {}; give -o a file in a writable folder", path.display()))?;
    let mut summary = format!("{}: {}\n", printable(&to_text(path)), count_of(pack.tokens, "token"));
    for (first, last, title) in contents {
        summary += &format!("{first}-{last}\t{}\n", printable(&title));
    }
    print_bytes(summary.as_bytes())
}

fn view_of(name: ViewName) -> View {
    match name {
        ViewName::File => View::File,
        ViewName::Symbol => View::Symbol,
        ViewName::Excerpt => View::Excerpt,
        ViewName::Signature => View::Signature,
        ViewName::Path => View::Path,
    }
}
