//! The Markdown table on stdout.

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub fn header() {
    println!("| Work | Measured | Ratio or size | Target | |\n|---|---|---|---|---|");
}

pub fn row(work: &str, measured: &str, figure: f64, unit: &str, target: Target) {
    let (target, is_met) = match target {
        Target::AtLeast(bound) => (format!("at least {bound}{unit}"), figure >= bound),
        Target::AtMost(bound) => (format!("at most {bound}{unit}"), figure <= bound),
    };
    let verdict = if is_met { "met" } else { "**missed**" };
    let decimals = usize::from(figure < 100.0) + usize::from(figure < 10.0);
    println!("| {work} | {measured} | {figure:.decimals$}{unit} | {target} | {verdict} |");
}
