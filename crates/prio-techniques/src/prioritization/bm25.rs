use prio_core::{Evidence, Level, Order};

use super::changed_first::changed_elements;
use crate::names::telling_words;
use crate::{MissingEvidence, Technique, changed_names, missing};

/// The usual *k₁* and *b*: how soon repeating a word stops counting, and how much a long name is
/// discounted.
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;

/// Information retrieval: the change's names are the query, and each test's name is a document. A
/// test ranks by its BM25 score over its cost, and those without a score go cheapest first.
pub(super) struct Bm25;

/// The same with all the evidence that `risk` has of a change: the tests that cover a changed
/// function go before the others.
pub(super) struct ChangedBm25;

impl Technique for Bm25 {
    fn name(&self) -> &str {
        "bm25"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let scores = scores(evidence)?;
        let costs = evidence.costs();
        Ok(Order::by_score(scores.len(), |test| {
            if scores[test] > 0.0 { scores[test] / costs[test] } else { -costs[test] }
        }))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        let scores = scores(evidence).unwrap_or_else(|_| vec![0.0; evidence.test_count()]);
        scores.iter().map(|score| format!("its name scores {score:.2} for the change")).collect()
    }
}

impl Technique for ChangedBm25 {
    fn name(&self) -> &str {
        "fn-changed-bm25"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let matrix = missing::coverage(evidence, Level::Function)?.matrix();
        let is_changed = changed_elements(evidence, Level::Function)?;
        let mut tests = Bm25.order(evidence, seed)?.to_vec();
        tests.sort_by_cached_key(|&test| !matrix.row(test).any(|function| is_changed[function]));
        Ok(Order::new(tests, evidence.test_count()).expect("they are those of an order"))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        Bm25.reasons(evidence)
    }
}

fn scores(evidence: &Evidence) -> Result<Vec<f64>, MissingEvidence> {
    let mut query: Vec<String> =
        changed_names(evidence)?.into_iter().flat_map(telling_words).collect();
    query.sort_unstable();
    query.dedup();
    let names = evidence.names().ok_or(MissingEvidence::Names)?;

    let mut documents = Vec::with_capacity(evidence.test_count());
    let mut holders = vec![0.0; query.len()];
    for name in names.tests() {
        let document = Document::new(name, &query);
        for &(word, _) in &document.counts {
            holders[word] += 1.0;
        }
        documents.push(document);
    }
    let all_words: f64 = documents.iter().map(|document| document.length).sum();
    if all_words == 0.0 && !documents.is_empty() {
        return Err(MissingEvidence::Names);
    }

    let tests = documents.len() as f64;
    let mut scores = Vec::with_capacity(documents.len());
    for Document { length, counts } in &documents {
        let norm = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length * tests / all_words);
        let mut score = 0.0;
        for &(word, count) in counts {
            let rarity = (1.0 + (tests - holders[word] + 0.5) / (holders[word] + 0.5)).ln();
            score += rarity * count * (SATURATION + 1.0) / (count + norm);
        }
        scores.push(score);
    }
    Ok(scores)
}

struct Document {
    length: f64,
    /// The query's words that it has, by their places in the query, and how often it has each.
    counts: Vec<(usize, f64)>,
}

impl Document {
    fn new(name: &str, sorted_query: &[String]) -> Self {
        let words = telling_words(name);
        let mut found: Vec<usize> =
            words.iter().filter_map(|word| sorted_query.binary_search(word).ok()).collect();
        found.sort_unstable();
        let counts = found.chunk_by(usize::eq).map(|same| (same[0], same.len() as f64)).collect();
        Self { length: words.len() as f64, counts }
    }
}
