use super::planted::{Planted, TRACKED};
use crate::suites::go_module;

#[test]
#[ignore = "needs Go"]
fn no_token_of_a_go_module_is_kept() {
    let mut planted = Planted::new(go_module());
    let test = "package lib\nimport \"testing\"\nfunc TestA(t *testing.T) { _ = \"WORD\" }\n\
                func TestB(t *testing.T) {}\n";
    planted.write("lib/lib_test.go", test, TRACKED);
    planted.write_modules("lib/*.go", "package lib\nvar _, _ = \"WORD.WORD\", NUMBER\n");
    planted.set_args(&["-ldflags=-X=main.key=WORD"]);
    planted.assert_nothing_is_kept(&["lib/tracked.go", "lib/ignored.go"], "ignored.go");
}
