use prio_tests::Sandbox;

#[test]
fn the_replay_page_has_the_commands_verdicts_and_its_curves() {
    let sandbox = Sandbox::new();
    let history = "build,test,duration,outcome\n1,slow,9,pass\n1,quick,1,pass\n2,slow,9,pass\n2,quick,1,fail\n";
    let replayed =
        sandbox.write("h.csv", history).prio(&["replay", "h.csv", "--out", "out", "--json"]).json();
    let page = sandbox.read("out/report.html");
    assert!(page.contains(&sandbox.read("out/figures/budgets.svg")));
    assert!(page.contains("In the <code>original</code> order it takes 10 seconds."));
    let as_text = page.replace("<code>", "`").replace("</code>", "`");
    let verdicts = replayed["verdicts"].as_array().unwrap();
    assert!(
        !verdicts.is_empty() && verdicts.iter().all(|it| as_text.contains(it.as_str().unwrap()))
    );
}
