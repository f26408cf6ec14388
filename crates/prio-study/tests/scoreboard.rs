//! Who counts as a rival, on which units, and when a lead can be significant.

use prio_study::Scoreboard;

/// On each unit `mine` is ahead of each rival, by another amount.
fn board(units: usize, rivals: &[&str]) -> Scoreboard {
    let mut board = Scoreboard::new();
    for unit in 0..units {
        let rivals = rivals.iter().zip(1..).map(|(name, at)| (*name, 0.1 * f64::from(at)));
        let ours = [("mine", 0.9 + unit as f64 / 1000.0), ("optimal", 1.0)];
        board.push(unit.to_string(), rivals.chain(ours));
    }
    board
}

#[test]
fn the_best_rival_is_the_closest_and_never_optimal() {
    let ranking = board(3, &["weak", "strong"]).ranking("mine").unwrap();
    assert!(ranking.leads.iter().map(|lead| &lead.rival).eq(["strong", "weak"]));
    assert_eq!(ranking.ranked, ["weak", "strong", "mine"]);
}

/// The corrected *p* of the lead over the best rival, and whether it is significant.
fn best(units: usize, rivals: &[&str]) -> (f64, bool) {
    let lead = board(units, rivals).ranking("mine").unwrap().leads.remove(0);
    (lead.corrected_p, lead.is_significant())
}

#[test]
fn a_lead_on_every_unit_is_undecided_until_the_units_outweigh_the_rivals() {
    // Six wins of six have p = 2 / 64, and seven of seven 2 / 128.
    assert_eq!(best(5, &["a"]), (0.0625, false));
    assert_eq!(best(6, &["a"]), (0.03125, true));
    assert_eq!(best(6, &["a", "b"]), (0.0625, false));
    assert_eq!(best(7, &["a", "b"]), (0.03125, true));
}

#[test]
fn units_are_too_few_exactly_where_winning_on_all_of_them_would_not_do() {
    for units in 1..9 {
        for rivals in [&["a"][..], &["a", "b"], &["a", "b", "c", "d"]] {
            let mut mixed = board(units - 1, rivals);
            mixed.push("lost", rivals.iter().map(|&name| (name, 0.9)).chain([("mine", 0.0)]));
            let lead = mixed.ranking("mine").unwrap().leads.remove(0);
            assert_eq!(lead.too_few_units, !best(units, rivals).1, "{units} against {rivals:?}");
        }
    }
}

#[test]
fn a_rival_is_met_only_on_the_units_that_allow_it() {
    let mut board = Scoreboard::new();
    board.push("hard", [("mine", 0.25), ("other", 0.125), ("partial", f64::NAN)]);
    board.push("easy", [("mine", 1.0), ("other", 0.5), ("partial", 0.75)]);
    let ranking = board.ranking("mine").unwrap();
    let lead = ranking.best_rival().unwrap();
    assert_eq!((lead.rival.as_str(), lead.rival_mean), ("partial", 0.75));
    assert_eq!((lead.paired.units, lead.paired.difference), (1, 0.25));
    assert_eq!(ranking.ranked, ["mine", "other"]);
}

#[test]
fn scores_that_differ_only_by_rounding_tie() {
    let mut board = Scoreboard::new();
    (0..9).for_each(|unit| board.push(unit.to_string(), [("mine", 0.1 + 0.2), ("other", 0.3)]));
    let paired = board.paired("mine", "other").unwrap();
    assert_eq!((paired.above, paired.below, paired.wilcoxon.p), (0, 0, 1.0));
}
