use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use cx_cli::Exit;
use cx_cli::args::{EngineArgs, PublishArgs};
use cx_engine::{Connection, Engine, Traffic, Writer};
use cx_publish::{MAX_PUBLISHED_BYTES, Source, Summary};
use cx_record::{count_of, first_of, tell};

const TOOL: &str = "cx-publish";

pub fn run(args: PublishArgs) -> Result<Exit> {
    let started = Instant::now();
    let EngineArgs { engine: urls, engine_ca: authority, engine_cert: identity, prefix, model } = args.engine;
    let engine = Arc::new(Engine::new(&Connection { urls, prefix, authority, identity })?);
    let traffic = Arc::new(Traffic::unhurried());
    if let Some(name) = args.remove {
        let was_published = Writer::remove(&engine, &traffic, &name)?;
        tell(TOOL, &format!("{name} {}", if was_published { "is removed" } else { "is not published" }));
        return Ok(Exit::found_if(was_published));
    }
    let current = std::env::current_dir().and_then(|folder| folder.canonicalize());
    let current = current.context("the current folder is gone or unreadable; change to another")?;
    let source = Source::around(&current);
    let name = args.name.map_or_else(|| source.default_name(), Ok)?;
    let model = cx_indexer::table_for(TOOL, model.as_deref())?;
    let summary =
        source.publish(&engine, &traffic, &name, model.as_ref().map(|(name, table)| (name.as_str(), table)))?;

    let Summary { repository, sent, removed, left_out, is_unchanged } = summary;
    if !left_out.is_empty() {
        let limit = MAX_PUBLISHED_BYTES >> 20;
        let remedy = "searches say so until you list them in .cxignore";
        tell(
            TOOL,
            &format!("left out, as over {limit} MiB or not in this clone: {}; {remedy}", first_of(&left_out, 5)),
        );
    }
    let megabytes = traffic.bytes() as f64 / 1e6;
    let change = if is_unchanged {
        "unchanged".to_owned()
    } else {
        format!("{sent} sent, {removed} removed, {megabytes:.1} MB")
    };
    let (files, seconds) = (count_of(repository.files as usize, "file"), started.elapsed().as_secs_f32());
    tell(TOOL, &format!("{name} is at {}: {files}, {change}, in {seconds:.1} s", repository.commit));
    Ok(Exit::Found)
}
