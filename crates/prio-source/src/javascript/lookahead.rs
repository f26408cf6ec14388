//! Refuses a text on which the parser would have to look ahead for too long.
//!
//! After `a<`, it first tries type arguments, and goes back if there are none. Each `<` that stays
//! open has it read the rest once more, and each bracket after such a one doubles that.

const MAX_OPEN: usize = 100;
const MAX_NESTED: usize = 10;

/// Strings and comments count too, which at worst has a file change as a whole.
pub(super) fn is_too_long(text: &str) -> bool {
    // The `<` that are open within the innermost bracket, and within each one around it.
    let mut open_here = 0;
    let mut around: Vec<usize> = Vec::new();
    let mut open_around = 0;
    let mut nested = 0;
    let mut previous = ' ';
    for sign in text.chars() {
        match sign {
            '<' => open_here += 1,
            '>' if previous != '=' && open_here > 0 => open_here -= 1,
            ';' => open_here = 0,
            '(' | '[' | '{' => {
                around.push(open_here);
                open_around += open_here;
                nested += usize::from(open_here > 0);
                open_here = 0;
            }
            ')' | ']' | '}' => {
                open_here = around.pop().unwrap_or(0);
                open_around -= open_here;
                nested -= usize::from(open_here > 0);
            }
            _ => {}
        }
        if open_around + open_here > MAX_OPEN || nested > MAX_NESTED {
            return true;
        }
        previous = sign;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_too_long;

    #[test]
    fn only_what_stays_open_counts() {
        assert!(is_too_long(&"f<(a=".repeat(22)));
        assert!(is_too_long(&"a<".repeat(2000)));
        assert!(!is_too_long(&"if (a < b) { f<T>(x => x < 1) }\n".repeat(2000)));
        assert!(!is_too_long(&format!("type A = {}B{}", "Array<".repeat(50), ">".repeat(50))));
    }
}
