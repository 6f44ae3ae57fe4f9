//! Hierarchy, families, members, variants and call paths.

use insta::assert_snapshot;

use crate::repo::Repo;

const DEVICES: &str = "package a

type Hinter interface {
	Allocate(pod string) error
	Hints()
}
type Manager interface {
	Hinter
	Start()
}
type Allocator interface{ Allocate(pod string) error }
type Policy interface{ Allocate(state int, pod string) error }

type base struct{}

func (base) Allocate(pod string) error { return nil }

type Devices struct{ base }

func (Devices) Hints() {}
func (Devices) Start() {}

type Static struct{}

func (Static) Allocate(state int, pod string) error { return nil }

func admit(h Hinter, a Allocator, p Policy, all map[string][]*Devices) {
	h.Allocate(``)
	a.Allocate(``)
	p.Allocate(0, ``)
	all[``][0].Allocate(``)
}
";

const SHAPES: &str = "interface Shape { double area(); }
abstract class Polygon implements Shape { public double area() { return 0; } double area(int unit) { return 0; } }
class Square extends Polygon implements Comparable<Square> { public double area() { return 1; } }
class Field { double area() { return 2; } }
";

const WORKERS: &str = "package a

type Runtime interface{ Sync() }
type docker struct{}

func (d docker) Sync() { kill() }
func kill()            {}

type workers struct{ syncFn func(runtime Runtime) }

func newWorkers(done func(code int), syncFn func(runtime Runtime)) *workers {
	return &workers{syncFn: syncFn}
}
func (w *workers) loop() {
	w.syncFn(nil)
	w.loop()
}

func syncPod(runtime Runtime) { runtime.Sync() }
func handle(w *workers)       { w.loop() }
func setUp(queue chan func(Runtime)) {
	newWorkers(func(code int) { println(`,(`) }, syncPod)
	queue <- syncPod
}
";

#[test]
fn implicit_interfaces_go_both_ways() {
    let repo = Repo::new(&[("a.go", DEVICES)]);
    assert_eq!(
        repo.sh("cx-refs Hinter --implementations").column("name:role"),
        ["Hinter:definition", "Manager:implementation", "Devices:implementation"]
    );
    assert_eq!(
        repo.sh("cx-refs Hinter.Allocate --implementations --role implementation").column("symbol"),
        ["a.base.Allocate"]
    );
    assert_eq!(repo.sh("cx-def Devices --supertypes").column("name"), ["base", "Hinter", "Manager", "Allocator"]);
}

#[test]
fn declared_hierarchies_are_followed_to_any_depth() {
    let repo = Repo::new(&[
        ("A.java", SHAPES),
        ("a.rs", "trait Turn { fn turn(&self); }\nstruct Wheel;\nimpl Turn for Wheel { fn turn(&self) {} }\n"),
    ]);
    assert_eq!(repo.sh("cx-refs Shape --implementations").column("name:depth"), ["Shape:0", "Polygon:1", "Square:2"]);
    assert_eq!(repo.sh("cx-refs Shape.area --implementations").column("within"), ["Shape", "Polygon", "Square"]);
    assert_eq!(
        repo.sh("cx-def Square --supertypes").says(0, "also extends Comparable").column("name:depth"),
        ["Polygon:1", "Shape:2"]
    );
    assert_eq!(
        repo.sh("cx-def Square.area --supertypes").column("within:relation"),
        ["Shape:overridden", "Polygon:overridden"]
    );
    assert_eq!(repo.sh("cx-refs Turn --implementations").column("name"), ["Turn", "Wheel"]);
    repo.sh("cx-def Field --supertypes").says(1, "nothing in the workspace");
}

#[test]
fn an_override_defined_out_of_line_is_linked_to_its_virtual_method() {
    let header = "namespace geo {\nclass Shape { public: virtual int area() = 0; };\nclass Square : public Shape { int area() override; };\n}\n";
    let repo = Repo::new(&[
        ("a.h", header),
        ("a.cc", "#include \"a.h\"\nnamespace geo {\nint Square::area() { return 1; }\n}\n"),
    ]);
    assert_eq!(repo.sh("cx-refs Shape::area --implementations").column("path:line"), ["a.h:2", "a.cc:3"]);
    assert_eq!(repo.sh("cx-def Square::area --supertypes").column("path:line"), ["a.h:2"]);
}

#[test]
fn a_family_is_tied_by_interfaces_and_signatures() {
    let repo = Repo::new(&[("a.go", DEVICES)]);
    assert_eq!(repo.sh("cx-refs Hinter.Allocate --family").column("line"), ["4", "28", "11", "29", "16", "31"]);
    repo.sh("cx-refs Hinter.Allocate").says(0, "--family would add 2 declarations and 1 use");
}

#[test]
fn a_value_leads_to_its_type() {
    let repo = Repo::new(&[("a.go", DEVICES)]);
    for (target, name) in [("a.go:28:h", "Hinter"), ("a.go:27:p", "Policy"), ("a.go:31:all", "Devices")] {
        assert_eq!(repo.sh(&format!("cx-def --type {target}")).column("name"), [name]);
    }
    repo.sh("cx-def --type Policy.Allocate").says(1, "the type is error");
}

#[test]
fn members_tell_a_case_from_a_comparison_and_a_cast() {
    let code = "package a\ntype Phase int\nconst (\n\tPending Phase = iota\n\tRunning\n)\nconst Other = 1\nfunc f(n int) bool {\n\tswitch Phase(n) {\n\tcase Pending:\n\t\treturn g(Running) == Other\n\t}\n\treturn g(0) != Running\n}\n";
    let rows =
        Repo::new(&[("a.go", code)]).sh("cx-refs Phase --members --role '!definition'").column("line:name:relation");
    assert_eq!(rows, ["9:Phase:cast", "4:Phase:", "10:Pending:case", "11:Running:", "13:Running:comparison"]);
}

#[test]
fn variants_are_grouped_by_the_name_that_contains_the_target() {
    let repo = Repo::new(&[
        ("FxOption.java", "class FxOption {}\nclass FxOptionTrade {}\n"),
        ("a.ini", "type = FX_OPTION\nother = FxOptionTrade\nsee FxOption\n"),
    ]);
    let rows = repo.sh("cx-refs FxOption --variants").column("name:path:relation");
    let wanted = [
        "FxOption:FxOption.java:",
        "FxOption:a.ini:",
        "FX_OPTION:a.ini:variant",
        "FxOptionTrade:FxOption.java:variant",
        "FxOptionTrade:a.ini:variant",
        "FxOption.java:FxOption.java:file_name",
    ];
    assert_eq!(rows, wanted);
}

#[test]
fn call_paths_cross_interfaces_and_function_values() {
    let repo = Repo::new(&[("a.go", WORKERS)]);
    assert_snapshot!(
        repo.sh("cx-refs -p kill --depth 9; cx-def -p handle --callees --depth 9; cx-refs -p handle --to kill")
            .transcript()
    );
    repo.sh("cx-refs kill --depth 1").says(0, "1 function at depth 1 not followed; raise --depth");
    repo.sh("cx-refs kill --to handle").says(1, "no chain of calls");
    assert_eq!(repo.sh("cx-refs -p kill --depth 9 | cx-pack --json").column("path"), ["a.go"]);
}

#[test]
fn a_generated_accessor_is_no_call_of_what_its_field_holds() {
    let repo = Repo::new(&[
        ("User.java", "@Data class User { int age; }\nrecord Point(int x) {}\n"),
        ("Box.kt", "class Box(var size: Int, val onFull: () -> Int)\nfun fill(box: Box) = box.onFull()\n"),
        (
            "Use.java",
            "class Use {\n  int go(User u, Point p, Box b) {\n    u.setAge(1);\n    return u.getAge() + p.x() + b.getSize();\n  }\n}\n",
        ),
    ]);
    let accessors =
        ["User.age", "Point.x", "Box.size"].map(|field| format!("call:exact:a generated accessor of {field}"));
    assert_eq!(repo.sh("cx-def Use.go --callees").column("relation:confidence:why")[1..], accessors);
    assert_eq!(repo.sh("cx-def fill --callees").column("why")[1..], ["whatever Box.onFull holds"]);
}
