//! `init`, `order`, `score`, `select`, `reduce`, `assess` and `replay`, as a user meets them.

mod assess;
mod histories;
mod init;
mod init_gitlab;
mod lists;
mod real_subjects;
mod replay;
mod replay_changes;
mod score;

use prio_tests::{Finished, Sandbox};

/// A small subject with every table, in the folder `shop`.
fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("shop/tests.tsv", "test\tcost\nbrowse\t1\nsearch\t2\npay\t4\nrefund\t3\ntour\t20\n")
        .write("shop/functions.tsv", "function\tcriticality\nlist\t1\nfind\t1\ncharge\t8\nrepay\t4\n")
        .write(
            "shop/coverage/function.tsv",
            "test\tcovers\nbrowse\tlist\nsearch\tlist find\npay\tlist charge\nrefund\tlist repay\ntour\tlist find charge repay\n",
        )
        .write("shop/faults.tsv", "fault\tfunction\nsorting\tlist\nrounding\tcharge\ntwice\trepay\n")
        .write("shop/detections.tsv", "test\tdetects\nsearch\tsorting\npay\trounding\ntour\trounding twice\n")
        .write("shop/versions.tsv", "version\tfaults\tchanged\nv1\tsorting\tlist find\nv2\trounding\tcharge\nv3\ttwice\tlist\n")
        .write("shop/fault-index.tsv", "version\tfunction\tfault_index\nv1\tlist\t1\nv2\tcharge\t2\nv3\trepay\t1\n")
        .write("shop/suites.tsv", "suite\ttests\nquick\tpay browse search\n");
    sandbox
}

/// Runs a command line that needs no quoting.
fn prio(sandbox: &Sandbox, line: &str) -> Finished {
    sandbox.prio(&line.split(' ').collect::<Vec<_>>())
}

/// What a terminal would show of a command that succeeds.
#[track_caller]
fn screen(sandbox: &Sandbox, line: &str) -> String {
    let finished = prio(sandbox, line);
    format!("$ prio {line}\n{}{}", finished.stderr.clone(), finished.ok())
}
