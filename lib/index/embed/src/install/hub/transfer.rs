//! Brings one file. What has arrived is kept on disk, so that a transfer that breaks off goes on from there.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::StatusCode;

use super::client;
use super::expected::Expected;

#[derive(Clone, Copy, Debug)]
pub enum Transfer {
    /// A file of this size is about to come.
    Starts {
        bytes: u64,
    },
    Brings {
        bytes: u64,
    },
}

pub type Progress<'a> = &'a dyn Fn(Transfer);

pub struct Download<'a> {
    /// Where on the hub the file may be, best first.
    pub paths: &'a [String],
    pub expected: &'a Expected,
    pub progress: Progress<'a>,
}

impl Download<'_> {
    /// The verified content. Until it is whole, it is in a file in `folder`.
    pub fn run(&self, folder: &Path) -> Result<Vec<u8>> {
        let name =
            self.expected.sum.clone().unwrap_or_else(|| format!("{:016x}", cx_disk::hash(self.paths[0].as_bytes())));
        let path = folder.join(format!("{name}.incomplete"));
        let opened = File::options().read(true).append(true).create(true).open(&path);
        let mut file = opened.with_context(|| format!("cannot write {}; check the permissions", path.display()))?;
        file.lock()?;
        // Without a sum, nothing would show that the file has changed since an earlier run.
        if self.expected.sum.is_none() {
            file.set_len(0)?;
        }
        let content = self.complete(&mut file);
        // It is kept only if the next run can use it.
        if content.is_ok() || length(&file)? == 0 {
            std::fs::remove_file(&path).ok();
        }
        content
    }

    fn complete(&self, file: &mut File) -> Result<Vec<u8>> {
        let kept = length(file)?;
        (self.progress)(Transfer::Starts { bytes: self.expected.bytes });
        (self.progress)(Transfer::Brings { bytes: kept });
        while length(file)? < self.expected.bytes {
            let before = length(file)?;
            let outcome = self.append(file);
            if length(file)? <= before {
                return Err(outcome.err().unwrap_or_else(|| anyhow::anyhow!("it ends early; try again later")));
            }
        }
        let mut content = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut content)?;
        if self.expected.is_met_by(&content) {
            return Ok(content);
        }
        file.set_len(0)?;
        ensure!(kept > 0, "it fails its checksum; try again later");
        self.complete(file)
    }

    /// Adds what one request brings.
    fn append(&self, file: &mut File) -> Result<()> {
        let mut offset = length(file)?;
        let mut response = client::get(&self.paths[0], offset)?;
        for path in &self.paths[1..] {
            if matches!(response.status(), StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) {
                response = client::get(path, offset)?;
            }
        }
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::OK => {
                file.set_len(0)?;
                offset = 0;
            }
            StatusCode::UNAUTHORIZED => bail!("the hub does not accept the token, or wants one; check HF_TOKEN"),
            status => bail!("the answer is {status}; try again later"),
        }
        let mut body = response.into_body().into_reader().take(self.expected.bytes - offset);
        let mut buffer = vec![0; 64 << 10];
        loop {
            let count = body.read(&mut buffer).context("it broke off; run this again to go on from there")?;
            if count == 0 {
                return Ok(());
            }
            file.write_all(&buffer[..count])?;
            (self.progress)(Transfer::Brings { bytes: count as u64 });
        }
    }
}

fn length(file: &File) -> Result<u64> {
    Ok(file.metadata()?.len())
}
