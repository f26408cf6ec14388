use prio_tests::{Finished, Sandbox};

use crate::{assert_complete, files, rows};

/// Six tests with costs, and three versions, of which the first two have hostile names.
pub(crate) fn with_subject() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("s/tests.tsv", "test\tcost\na\t1\nb\t2\nc\t30\nd\t0.5\ne\t0\nf\t7\n")
        .write(
            "s/coverage/function.tsv",
            "test\tcovers\na\t1\nb\t1 2\nc\t2 3\nd\t3\ne\t4\nf\t1 4\n",
        )
        .write("s/coverage/branch.tsv", "test\tcovers\na\t1\nb\t2 3\nc\t3-5\nd\t6\ne\t7\nf\t8\n")
        .write("s/detections.tsv", "test\tdetects\nb\tx\nc\ty z\nd\tz\n")
        .write("s/faults.tsv", "fault\tfunction\nx\t1\ny\t2\nz\t3\n")
        .write(
            "s/versions.tsv",
            "version\tfaults\tchanged\n<script>\u{1b}[2J\tx y\t1 2\n=1+1\tz\t3\nv3\tx z\t1\n",
        );
    sandbox
}

fn study(sandbox: &Sandbox, flags: &[&str]) -> Finished {
    sandbox.prio(&[&["study", "s", "--out", "out", "--seeds=2"], flags].concat())
}

#[test]
fn one_thread_and_two_write_the_same_bytes_and_another_seed_does_not() {
    let sandbox = with_subject();
    let [one, two, reseeded] = ["--threads=1", "--threads=2", "--seed=2"].map(|flag| {
        let stdout = study(&sandbox, &["--technique=risk", "--technique=optimal", flag]).ok();
        (stdout, files(&sandbox.path().join("out")))
    });
    assert!(one == two);
    assert!(one.1["observations.csv"] != reseeded.1["observations.csv"]);
}

#[test]
fn measured_costs_and_added_techniques_join_the_study() {
    let sandbox = with_subject();
    let summary = study(&sandbox, &["--technique=risk", "--technique=optimal", "--json"]).json();
    assert_eq!(
        summary["techniques"],
        serde_json::json!(["random", "br-addtl", "fn-addtl", "risk", "optimal"])
    );
    assert_eq!(summary["observations"], 50 * 3 * 12 * 5);
    assert_complete(&sandbox);
    assert!(sandbox.read("out/figures/techniques.svg").contains("With measured costs"));
    for case in rows(sandbox.path().join("out/observations.csv")).chunks(5) {
        let scores = Vec::from_iter(case.iter().map(|row| row["apfdc"].parse::<f64>().unwrap()));
        let optimal = scores[4];
        assert!(scores.iter().all(|&score| score <= optimal + 1e-9), "{case:?}");
    }
}

#[test]
fn the_suites_time_sets_the_second_axis_of_figure_7() {
    let sandbox = with_subject();
    for (flags, time) in
        [(&[][..], "takes 40.5 seconds"), (&["--suite-time", "3h"], "takes 3 hours")]
    {
        study(&sandbox, flags).ok();
        assert!(sandbox.read("out/figures/2001-figure-7.svg").contains(time));
    }
}

#[test]
fn hostile_names_stay_text_and_the_page_loads_nothing() {
    let sandbox = with_subject();
    std::fs::rename(sandbox.path().join("s"), sandbox.path().join("<img src=x>")).unwrap();
    sandbox.prio(&["study", "<img src=x>", "--out", "out"]).ok();
    let files = files(&sandbox.path().join("out"));
    for (name, text) in files.iter().filter(|it| it.0.ends_with(".svg") || it.0.ends_with(".html"))
    {
        let forbidden = ["<script", "<img", "<link", "url(", "href=\"http", "\u{1b}"];
        assert!(!forbidden.iter().any(|it| text.contains(it)), "{name}");
    }
    assert!(files["figures/2002-figure-1.svg"].contains("&lt;script&gt;"));
    for table in ["observations.csv", "selection.csv"] {
        let versions: Vec<String> = rows(sandbox.path().join("out").join(table))
            .into_iter()
            .map(|row| row["version"].clone())
            .collect();
        assert!(versions.iter().any(|it| it.ends_with("=1+1")));
        assert!(!versions.iter().any(|it| it.starts_with('=')));
    }
}

#[test]
fn without_the_change_the_report_says_what_still_tells_of_it() {
    let sandbox = with_subject();
    sandbox.write("s/fault-index.tsv", "version\tfunction\tfault_index\n=1+1\t3\t1\n");
    for (flags, warns) in [
        (&["--without-change"][..], true),
        (&["--without-change", "--without-fault-index"], false),
        (&[], false),
    ] {
        study(&sandbox, flags).ok();
        let page = sandbox.read("out/report.html");
        assert_eq!(page.contains("The fault index still tells of the change"), warns, "{flags:?}");
    }
}

#[test]
fn a_failed_study_leaves_no_output_and_keeps_the_earlier_one() {
    let sandbox = with_subject();
    study(&sandbox, &[]).ok();
    std::fs::remove_file(sandbox.path().join("s/detections.tsv")).unwrap();
    let before = files(sandbox.path());
    assert!(study(&sandbox, &[]).refused().contains("detections.tsv"));
    sandbox.prio(&["study", "s", "--out", "fresh"]).refused();
    assert!(files(sandbox.path()) == before && !sandbox.path().join("fresh").exists());
}

#[test]
fn a_file_that_prio_did_not_make_stops_all_output() {
    let sandbox = with_subject();
    let before = files(sandbox.write("out/summary.json", "mine").path());
    assert!(study(&sandbox, &[]).refused().contains("summary.json is in the way"));
    assert!(files(sandbox.path()) == before);
}

#[test]
fn the_smallest_subjects_give_a_report_and_no_nan() {
    for grid in ["test,fault\na,x\n", "test,cost,fault\na,0,x\nb,0,\n"] {
        let sandbox = Sandbox::new();
        sandbox
            .write("grid.csv", grid)
            .prio(&["study", "grid.csv", "--out", "out", "--technique=optimal"])
            .ok();
        assert!(sandbox.read("out/report.html").contains("is untested"));
        assert!(files(&sandbox.path().join("out")).values().all(|text| !text.contains("NaN")));
    }
}
