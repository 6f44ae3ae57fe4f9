use insta::assert_snapshot;

use crate::repo::Repo;

#[test]
fn signatures_come_without_bodies() {
    assert_snapshot!(Repo::shop().sh("cx-iface -p cart store/store.go web tools").transcript());
}

#[test]
fn rust_and_java_keep_their_attributes() {
    let repo = Repo::new(&[
        (
            "a.rs",
            "use std::fmt;\n/// Doc.\n#[derive(Debug)]\npub struct A { pub n: u8 }\nimpl A {\n    pub fn get<T>(&self) -> T\n    where T: Default { let hidden = 1; T::default() }\n}\n",
        ),
        (
            "B.java",
            "import java.util.List;\nclass B extends A {\n  @Override\n  public int size(List<B> all) { return 0; }\n}\n",
        ),
    ]);
    assert_snapshot!(repo.sh("cx-iface -p .").stdout);
}

#[test]
fn it_takes_records_and_filters() {
    let shop = Repo::shop();
    assert_eq!(shop.sh("cx-def Checkout | cx-iface --kind function").column("symbol"), ["cart.New"]);
    shop.write("notes.txt", "Nothing but prose.\n");
    shop.sh("cx-iface notes.txt").says(1, "no imports or definitions in 1 file");
    shop.sh("cx-iface nowhere").says(2, "no such file");
}
