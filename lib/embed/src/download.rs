//! Fetches a model from the Hugging Face hub. This is cx's only use of the network.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use safetensors::{Dtype, SafeTensors};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{HubFile, Model, Table, distil, variable};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const EMBEDDINGS: &str = "embeddings.word_embeddings.weight";
const CONNECT_TIME: Duration = Duration::from_secs(10);
const RESPONSE_TIME: Duration = Duration::from_secs(60);
const TRANSFER_TIME: Duration = Duration::from_secs(600);

/// Told the number of bytes that have just arrived.
pub type Progress<'a> = &'a dyn Fn(u64);

/// Downloads the model, unless the hub's own cache has it, and keeps its table.
pub fn install(model: &Model<'_>, progress: Progress<'_>) -> Result<Table> {
    let path = model.table_path().context("there is no folder for it; set HOME or HF_HOME")?;
    let endpoint =
        variable("HF_ENDPOINT").map_or(DEFAULT_ENDPOINT.into(), |endpoint| endpoint.to_string_lossy().into_owned());
    install_from(&endpoint, model, &path, progress)
}

fn install_from(endpoint: &str, model: &Model<'_>, path: &Path, progress: Progress<'_>) -> Result<Table> {
    // Find out before the download whether its result can be kept.
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}; set HF_HOME to a writable folder", folder.display()))?;
    let get = |file: HubFile<'_>| cached(model, file).map_or_else(|| download(endpoint, model, file, progress), Ok);
    let (vocabulary, weights) = (String::from_utf8(get(model.vocabulary)?)?, get(model.weights)?);
    let tensors = SafeTensors::deserialize(&weights)?;
    let tensor = tensors.tensor(EMBEDDINGS)?;
    ensure!(tensor.dtype() == Dtype::F32, "its embeddings are not 32-bit floats");
    let embeddings: Vec<_> = tensor.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    distil(&Vec::from_iter(vocabulary.lines()), &embeddings, path)?;
    Table::open(path)
}

fn is_intact(bytes: &[u8], file: HubFile<'_>) -> bool {
    format!("{:x}", Sha256::digest(bytes)) == file.sha256
}

/// The copy that another program has downloaded.
fn cached(model: &Model<'_>, file: HubFile<'_>) -> Option<Vec<u8>> {
    let default_home = || Some(cx_store::cache_folder()?.with_file_name("huggingface"));
    let home = variable("HF_HOME").map(PathBuf::from).or_else(default_home)?;
    let snapshot = format!("hub/models--{}/snapshots/{}/{}", model.name.replace('/', "--"), model.revision, file.name);
    std::fs::read(home.join(snapshot)).ok().filter(|bytes| is_intact(bytes, file))
}

fn download(endpoint: &str, model: &Model<'_>, file: HubFile<'_>, progress: Progress<'_>) -> Result<Vec<u8>> {
    // The system's verifier knows private authorities and SSL_CERT_FILE. Proxies come from the environment.
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(CONNECT_TIME))
        .timeout_connect(Some(CONNECT_TIME))
        .timeout_recv_response(Some(RESPONSE_TIME))
        .timeout_global(Some(TRANSFER_TIME));
    let agent = config.build().new_agent();
    let url =
        |revision: &str| format!("{}/{}/resolve/{revision}/{}", endpoint.trim_end_matches('/'), model.name, file.name);
    // Some mirrors serve only the main branch, which will do if its checksum is right.
    let response = match agent.get(url(model.revision)).call() {
        Err(ureq::Error::StatusCode(403 | 404)) => agent.get(url("main")).call(),
        response => response,
    };
    let mut body = response
        .with_context(|| format!("cannot get {} from {endpoint}", file.name))?
        .into_body()
        .into_reader()
        .take(file.bytes + 1);
    let mut bytes = Vec::with_capacity(file.bytes as usize);
    loop {
        match (&mut body).take(1 << 20).read_to_end(&mut bytes).with_context(|| format!("{} broke off", file.name))? {
            0 => break,
            count => progress(count as u64),
        }
    }
    if !is_intact(&bytes, file) {
        bail!("{} from {endpoint} fails its checksum", file.name);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use safetensors::tensor::TensorView;

    use super::*;
    use crate::similarity;

    const VOCABULARY: &str = "[PAD]\ncar\nautomobile\nbanana\n##s\n";
    const EMBEDDINGS_BY_ROW: [[f32; 3]; 5] =
        [[0.0; 3], [1.0, 0.1, 0.0], [0.9, 0.2, 0.0], [-1.0, 0.0, 0.3], [0.0, 0.0, 0.1]];

    /// Serves two files on loopback, on the main branch only.
    fn serve(weights: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().take(4).flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let (status, body) = match head[0].split(' ').nth(1).unwrap() {
                    "/test/tiny/resolve/main/vocab.txt" => (200, VOCABULARY.as_bytes()),
                    "/test/tiny/resolve/main/model.safetensors" => (200, &weights[..]),
                    _ => (404, &[][..]),
                };
                write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
                    .unwrap();
                stream.write_all(body).unwrap();
            }
        });
        endpoint
    }

    fn install_served(path: &Path, alter: fn(&mut Vec<u8>)) -> Result<Table> {
        let data: Vec<u8> = EMBEDDINGS_BY_ROW.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let mut weights =
            safetensors::serialize([(EMBEDDINGS, TensorView::new(Dtype::F32, vec![5, 3], &data)?)], None)?;
        let sums = [VOCABULARY.as_bytes(), &weights].map(|bytes| format!("{:x}", Sha256::digest(bytes)));
        let model = Model {
            name: "test/tiny",
            revision: "abc",
            vocabulary: HubFile { name: "vocab.txt", bytes: VOCABULARY.len() as u64, sha256: &sums[0] },
            weights: HubFile { name: "model.safetensors", bytes: weights.len() as u64, sha256: &sums[1] },
        };
        alter(&mut weights);
        install_from(&serve(weights), &model, path, &|_| {})
    }

    #[test]
    fn a_downloaded_model_relates_words() {
        let folder = tempfile::tempdir().unwrap();
        let table = install_served(&folder.path().join("models/tiny"), |_| {}).unwrap();
        assert_eq!([table.pieces("cars").len(), table.pieces("cart").len()], [2, 0]);
        let vector = |word| table.vector(table.pieces(word).into_iter().map(|piece| (piece, 1.0)));
        assert!(similarity(&vector("car"), &vector("automobile")) > 0.0);
        assert!(similarity(&vector("car"), &vector("banana")) < 0.0);
    }

    #[test]
    fn a_corrupt_download_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let error = install_served(&folder.path().join("tiny"), |weights| weights[20] ^= 1).err().unwrap();
        assert!(error.to_string().contains("fails its checksum"), "{error:#}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
