//! Reads a `tokenizer.json` as word pieces: a word's start stands bare, and any later piece has `##` before it.
//!
//! Tables split words by longest match. That is exact for WordPiece, and near enough for Unigram and BPE.

use anyhow::{Context, Result};
use serde_json::Value;

/// How SentencePiece and byte-level BPE write the space before a word.
const SPACES: [char; 2] = ['▁', 'Ġ'];

/// The pieces by id. An id that stands for no piece has an empty one.
pub fn of_tokenizer(json: &[u8]) -> Result<Vec<String>> {
    let tokenizer: Value = serde_json::from_slice(json).context("its tokenizer.json is damaged; get it again")?;
    let model = &tokenizer["model"];
    let tokens =
        tokens(&model["vocab"]).context("its tokenizer.json has no vocabulary; name a text embedding model")?;
    let count = |mark: &str| tokens.iter().filter(|token| token.starts_with(mark)).count();
    let continuation = model["continuing_subword_prefix"].as_str().filter(|mark| !mark.is_empty()).unwrap_or("##");
    let space = SPACES.into_iter().find(|space| count(&space.to_string()) > count(continuation));
    let piece = |token: &&str| match space {
        None => token.strip_prefix(continuation).map_or_else(|| (*token).to_owned(), |rest| format!("##{rest}")),
        // Beyond ASCII, byte-level pieces are not the letters that they look like.
        Some('Ġ') if !token.trim_start_matches('Ġ').is_ascii() => String::new(),
        Some(space) => token.strip_prefix(space).map_or_else(|| format!("##{token}"), str::to_owned),
    };
    Ok(tokens.iter().map(piece).collect())
}

fn tokens(vocabulary: &Value) -> Option<Vec<&str>> {
    if let Some(scored) = vocabulary.as_array() {
        return scored.iter().map(|entry| entry[0].as_str()).collect();
    }
    let ids = vocabulary.as_object()?;
    // Ids may have gaps, but a wild one must not exhaust memory.
    let mut tokens = vec![""; 2 * ids.len()];
    for (token, id) in ids {
        *tokens.get_mut(usize::try_from(id.as_u64()?).ok()?)? = token;
    }
    tokens.truncate(tokens.iter().rposition(|token| !token.is_empty())? + 1);
    Some(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_tokenizer_gives_the_same_pieces() {
        for model in [
            r###"{"continuing_subword_prefix": "##", "vocab": {"##s": 1, "car": 0}}"###,
            r#"{"vocab": [["▁car", -1.0], ["s", -2.0]]}"#,
            r#"{"continuing_subword_prefix": "", "vocab": {"Ġcar": 0, "s": 1}}"#,
        ] {
            assert_eq!(of_tokenizer(format!(r#"{{"model": {model}}}"#).as_bytes()).unwrap(), ["car", "##s"]);
        }
        assert!(of_tokenizer(br#"{"model": {"vocab": {"car": 99999999999}}}"#).is_err());
    }
}
