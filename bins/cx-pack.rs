use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use cx_cli::args::{PackArgs, ViewName};
use cx_cli::{Exit, Operands, confined};
use cx_note::Notes;
use cx_pack::{self as pack, Options, Order, Request, Seen, View};
use cx_record::path::to_text;
use cx_record::{Paint, count_of, printable, tell};
use cx_store::{Reach, Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(pack)
}

fn pack(args: PackArgs) -> Result<Exit> {
    pack::preload();
    let view = args.view.map(|view| match view {
        ViewName::File => View::File,
        ViewName::Symbol => View::Symbol,
        ViewName::Excerpt => View::Excerpt,
        ViewName::Signature => View::Signature,
        ViewName::Path => View::Path,
    });
    let operands = Operands::read(&args.paths, Some("a PATH (. for everything)"))?;
    let seen = Seen::read(&args.seen)?;
    seen.new_ledgers().try_for_each(|ledger| confined::check_destination("--seen", ledger))?;
    if let Some(path) = &args.output {
        confined::check_destination("-o", path)?;
        if cx_store::is_confined() && Seen::read(std::slice::from_ref(path)).is_err() {
            bail!("{} is not an earlier pack, and is kept; give -o a new file", path.display());
        }
    }
    let pins: Vec<_> = args.pin.iter().map(|pin| to_text(Path::new(pin))).collect();
    let workspace = Workspace::find()?;
    let tokens = args.tokens.or(workspace.config.tokens).map_or(pack::DEFAULT_TOKENS, |tokens| tokens as usize);
    let (pack, notes) = with_current_index(&workspace, |index| {
        let mut notes = Notes::default();
        let pins = [pins.clone(), pack::standing_pins(index, &mut notes)].concat();
        let mut records = operands.records(index, Reach::Text, &mut notes)?;
        let selection = args.filters.selection_within(index, Reach::Text)?;
        if !selection.filter.kind.is_empty() {
            cx_navigate::name_referents(index, &mut records);
        }
        let order = Order {
            selection,
            records,
            operands: &operands.named,
            pins: &pins,
            excludes: &args.exclude,
            destination: args.output.as_deref(),
            limit: args.filters.limit.unwrap_or(0),
        };
        let request = Request::of(index, order, &mut notes)?;
        let options = Options { tokens, view };
        Ok(((!request.wants.is_empty()).then(|| pack::pack(index, &request, options, &seen)).transpose()?, notes))
    })?;
    notes.iter().for_each(|note| tell("cx-pack", &note.to_string()));
    let Some(pack) = pack else { return Ok(Exit::NothingFound) };

    if let Some(notice) = cx_store::misread::notice(pack.parts.iter().map(|part| (&*part.path, part.text.clone()))) {
        tell("cx-pack", &notice);
    }
    if pack.is_masked() {
        tell("cx-pack", cx_cli::MASK_NOTICE);
    }
    let (mut text, contents) = if args.json { pack.as_json()? } else { (pack.markdown, pack.contents) };
    if let Some(path) = &args.output {
        std::fs::write(path, text)
            .with_context(|| format!("cannot write {}; give -o a file in a writable folder", path.display()))?;
        text = format!("{}: {}\n", printable(&to_text(path)), count_of(pack.tokens, "token"));
        text.extend(contents.iter().map(|(first, last, title)| format!("{first}-{last}\t{}\n", printable(title))));
    } else if !args.json {
        text = Paint::detect().pack(&text);
    }
    cx_cli::print_bytes(text.as_bytes())?;
    seen.note(&pack.parts)?;
    if args.json && pack.cut_files > 0 {
        tell(
            "cx-pack",
            &format!("{} left out or cut short; raise --tokens for more", count_of(pack.cut_files, "file")),
        );
    }
    Ok(Exit::Found)
}
