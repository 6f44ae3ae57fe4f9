use cx_facts::{Body, Outline};
use cx_record::Lang;

pub fn extract(_: Lang, _: &str, _: &str) -> Option<(Outline, Body)> {
    None
}
