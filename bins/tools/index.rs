use std::time::Instant;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::{ForQuery, IndexArgs};
use cx_indexer::{Counts, Imported, Options, ScipIndex, Summary, ann, deep};
use cx_note::Notes;
use cx_record::{count_of, tell};
use cx_store::with_current_index;
use cx_workspace::Workspace;

pub fn run(args: IndexArgs) -> Result<Exit> {
    if args.for_query == Some(ForQuery::Outline) {
        cx_indexer::serve_outlines().map(|()| Exit::Found)
    } else if let Some(purpose) = args.for_query {
        update_for_query(purpose)
    } else if args.skipped {
        list_skipped(&args)
    } else if args.list {
        list_roots(&args)
    } else if args.status {
        show_status(&args)
    } else {
        update(&args)
    }
}

/// On stdout, a server is told of the progress, and a waiting query which folder the index is in.
fn update_for_query(purpose: ForQuery) -> Result<Exit> {
    if purpose == ForQuery::Report {
        cx_indexer::log_progress();
    }
    let options = Options { verify: purpose == ForQuery::Repair, ..Options::default() };
    let home = cx_indexer::update(&Workspace::find()?, options)?.home;
    if purpose != ForQuery::Report {
        cx_cli::print_bytes(home.folder().as_os_str().as_encoded_bytes())?;
    }
    Ok(Exit::Found)
}

fn list_skipped(args: &IndexArgs) -> Result<Exit> {
    let skipped = with_current_index(&Workspace::find()?, |index| cx_indexer::skipped(index))?;
    args.output.print(&Notes::default(), |writer| writer.write_all(&skipped))?;
    tell("cx-index", &format!("{} left out", count_of(skipped.len(), "path")));
    Ok(Exit::Found)
}

fn list_roots(args: &IndexArgs) -> Result<Exit> {
    let roots = with_current_index(&Workspace::find()?, |index| Ok(cx_indexer::roots(index)))?;
    args.output.print(&Notes::default(), |writer| writer.write_all(&roots))?;
    Ok(Exit::found_if(!roots.is_empty()))
}

fn show_status(args: &IndexArgs) -> Result<Exit> {
    let status = cx_indexer::status(&Workspace::to_index(&args.roots, &args.add, &args.remove)?)?;
    args.output.print(&Notes::default(), |writer| writer.write(&status))?;
    Ok(Exit::found_if(status.exists()))
}

fn update(args: &IndexArgs) -> Result<Exit> {
    let workspace = Workspace::to_index(&args.roots, &args.add, &args.remove)?;
    let scip = args.scip.as_deref().map(ScipIndex::read).transpose()?;
    let started = Instant::now();
    let save_roots = [&args.roots, &args.add, &args.remove].iter().any(|roots| !roots.is_empty());
    let named = args.model.as_deref().map(cx_indexer::model_name).transpose()?;
    let (model, deep_model) = if args.deep { (None, named) } else { (named, None) };
    // A model that cannot be had is an error, but only after the index has been made to work without it.
    let installed = model.as_deref().map(cx_indexer::install_table).transpose();
    let model = model.as_deref().filter(|_| installed.is_ok());
    let options = Options { verify: true, may_download: installed.is_ok(), save_roots, model, suspects: None };
    let Summary { home, counts: Counts { files, indexed, removed }, .. } = cx_indexer::update(&workspace, options)?;
    let seconds = started.elapsed().as_secs_f32();
    tell("cx-index", &format!("{}: {indexed} indexed, {removed} removed, in {seconds:.1} s", count_of(files, "file")));
    if files == 0 {
        tell(
            "cx-index",
            "`cx-index --skipped -p` tells why; a line `!/*` in .cxignore overrules a .gitignore that matches everything",
        );
    }
    if let Some(scip) = scip {
        let Imported { files, rejected } = with_current_index(&workspace, |index| scip.import(index))?;
        tell(
            "cx-index",
            &format!("{} of the SCIP index taken; {rejected} changed since or not indexed", count_of(files, "file")),
        );
    }
    match (args.deep, args.no_deep) {
        (true, _) => deep::enable(&workspace, &home, deep_model)?,
        (_, true) => deep::disable(&workspace, &home)?,
        _ if installed.is_ok() => deep::resume(&workspace, &home),
        _ => {}
    }
    installed?;
    if args.ann {
        tell("cx-index", &ann::build(&workspace, &home)?);
    } else if args.no_ann {
        ann::remove(&home)?;
    }
    if args.watch {
        cx_indexer::watch(&home, &Workspace::find)?;
    }
    Ok(Exit::Found)
}
