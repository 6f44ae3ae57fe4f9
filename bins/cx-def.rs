use std::process::ExitCode;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::DefArgs;
use cx_navigate::{callees, definitions, supertypes, types, with_context};
use cx_note::Notes;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(def)
}

fn def(args: DefArgs) -> Result<Exit> {
    let operands = args.targets.read()?;
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let selection = args.filters.selection(index)?;
        let targets = operands.targets(index, &args.targets.symbols, &mut notes)?;
        let related = if args.type_of {
            Some(types(index, &targets, &mut notes))
        } else if args.supertypes {
            Some(supertypes(index, &targets, &mut notes))
        } else {
            args.callees.then(|| callees(index, &targets, args.depth.unwrap_or(1), &mut notes))
        };
        let mut results = match related {
            Some(mut related) => {
                selection.apply(index, &mut related, &mut notes);
                related
            }
            None => definitions(index, &targets, &selection, &mut notes),
        };
        notes.limit(&mut results, args.filters.limit.unwrap_or(0));
        Ok((with_context(index, results, args.context.before(), args.context.after()), notes))
    })?;
    args.output.print(&records, &notes)
}
