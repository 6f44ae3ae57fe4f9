#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for path in ["a.yaml", "a.json", "a.go", "a.sh", "a.md", "a.csv", ".env", ".netrc"] {
        let masked = cx_secrets::Masked::new(path, text.to_owned()).text;
        assert!(masked.len() == text.len() && masked.lines().count() == text.lines().count());
    }
});
