//! Go's source as words, strings and signs.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// What stands between a string's quotes.
    Text(&'a str),
    /// As in Go, a line that could end a statement ends in `;`.
    Sign(char),
}

pub(super) fn of(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        rest = if rest.starts_with("//") {
            &rest[rest.find('\n').unwrap_or(rest.len())..]
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, behind)| behind)
        } else if matches!(first, '"' | '\'' | '`') {
            let end = end_of_text(after, first);
            tokens.push(Token::Text(&after[..end]));
            after.get(end + 1..).unwrap_or_default()
        } else if is_of_word(first) {
            let end = rest.find(|c| !is_of_word(c)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..end]));
            &rest[end..]
        } else {
            if first == '\n' && tokens.last().is_some_and(can_end_statement) {
                tokens.push(Token::Sign(';'));
            } else if !first.is_whitespace() {
                tokens.push(Token::Sign(first));
            }
            after
        };
    }
    tokens
}

fn is_of_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn can_end_statement(token: &Token) -> bool {
    match token {
        Token::Word(_) | Token::Text(_) => true,
        Token::Sign(sign) => matches!(sign, ')' | ']' | '}'),
    }
}

fn end_of_text(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices();
    while let Some((position, character)) = characters.next() {
        if character == quote {
            return position;
        }
        if character == '\\' && quote != '`' {
            characters.next();
        }
    }
    text.len()
}

/// Splits at each `;` outside brackets.
pub(super) fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate() {
        depth += change_of_depth(token);
        if depth == 0 && *token == Token::Sign(';') {
            statements.push(&tokens[start..position]);
            start = position + 1;
        }
    }
    statements.push(&tokens[start..]);
    statements
}

/// How many tokens there are up to and including the bracket that closes the first `opener`.
pub(super) fn length_through(tokens: &[Token], opener: char) -> usize {
    let mut depth = 0;
    let mut is_open = false;
    for (position, token) in tokens.iter().enumerate() {
        is_open |= depth == 0 && *token == Token::Sign(opener);
        depth += change_of_depth(token);
        if is_open && depth == 0 {
            return position + 1;
        }
    }
    tokens.len()
}

fn change_of_depth(token: &Token) -> isize {
    match token {
        Token::Sign('(' | '[' | '{') => 1,
        Token::Sign(')' | ']' | '}') => -1,
        _ => 0,
    }
}
