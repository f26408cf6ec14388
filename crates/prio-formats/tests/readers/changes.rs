//! The changed paths of a history's builds.

use prio_formats::{Parsed, Result, parse_changes, parse_history};

use crate::{clean, refused};

fn changes(text: &str) -> Result<Parsed<Vec<Vec<String>>>> {
    let rows = "build,test,duration,outcome\n1,a,1,pass\n2,a,1,pass\n10,a,1,pass\n";
    parse_changes("changes.csv", text.as_bytes(), &clean(parse_history("h.csv", rows.as_bytes())))
}

#[test]
fn paths_go_to_their_builds_however_the_table_is_typed() {
    for text in [
        "build,path\n10,src/a.py\n1,b.py\n10,c d.py\n",
        "Changes\n\nPath;Build;Author\nsrc\\a.py;10;x\n;;\n ./b.py ; 1 ;y\nc d.py;10;z\n;2;\n",
    ] {
        assert_eq!(clean(changes(text)), [vec!["b.py"], vec![], vec!["src/a.py", "c d.py"]]);
    }
}

#[test]
fn a_build_that_the_history_lacks_is_refused_with_its_line() {
    refused(changes("build,path\n1,a\n3,b\n"), "changes.csv, line 3: the history has no build `3`");
}

#[test]
fn a_table_without_the_columns_is_refused() {
    refused(changes("build,commit\n1,abc\n"), "`path`");
}
