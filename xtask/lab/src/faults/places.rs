//! The place of each line of a file, told by its path and its indentation. This only spreads the
//! faults, so a line that is misjudged does no harm.

use super::fault::Place;
use super::lines::{indentation, is_closer, is_comment, words};
use crate::trial::is_of_tests;

const CODE: [&str; 19] = [
    "py", "js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts", "vue", "svelte", "go", "rs", "c",
    "h", "pyx", "sh", "java", "kt",
];
const SETTINGS: [&str; 7] = ["toml", "ini", "cfg", "conf", "env", "mod", "work"];
const FOLDERS_OF_DATA: [&str; 4] = ["testdata", "fixtures", "__fixtures__", "data"];
const FUNCTION_WORDS: [&str; 4] = ["def", "fn", "func", "function"];
/// These open a brace after a bracket too.
const OTHER_BLOCKS: [&str; 8] =
    ["if", "for", "while", "switch", "catch", "class", "struct", "enum"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Code,
    TestCode,
    Settings,
    Data,
}

/// `None` for a line that is not worth an edit of its own.
pub fn of_lines(path: &str, lines: &[&str]) -> Vec<Option<Place>> {
    let role = role_of(path);
    let mut nesting = Nesting::default();
    let mut places = Vec::new();
    for line in lines {
        if line.trim().is_empty() || (role != Role::Data && is_comment(line)) {
            places.push(None);
            continue;
        }
        let within = nesting.enter(line);
        let place = match (role, within) {
            (Role::Data, _) => Place::Data,
            (Role::Settings, _) => Place::Settings,
            (Role::Code, Within::Nothing) => Place::Statements,
            (Role::Code, _) | (Role::TestCode, Within::Test) => Place::Bodies,
            (Role::TestCode, _) => Place::SharedCode,
        };
        places.push(if is_closer(line) { None } else { Some(place) });
    }
    places
}

pub fn is_test_code(path: &str) -> bool {
    role_of(path) == Role::TestCode
}

pub fn extension(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn role_of(path: &str) -> Role {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_code = CODE.contains(&extension(path));
    if !is_code && folders.split('/').any(|folder| FOLDERS_OF_DATA.contains(&folder)) {
        return Role::Data;
    }
    if is_of_settings(folders, name, is_code) {
        return Role::Settings;
    }
    if !is_code {
        return Role::Data;
    }
    let serves_tests = name == "tests.py"
        || name.contains(".setup.")
        || name.starts_with("setupTests.")
        || folders.contains("__mocks__");
    if serves_tests || is_of_tests(path) { Role::TestCode } else { Role::Code }
}

fn is_of_settings(folders: &str, name: &str, is_code: bool) -> bool {
    if name.starts_with('.') || name.contains(".config.") {
        return true;
    }
    if is_code {
        return name.contains("settings.") || folders.ends_with("settings");
    }
    let is_structured = matches!(extension(name), "json" | "yaml" | "yml");
    SETTINGS.contains(&extension(name))
        || ["package.json", "pom.xml", "application.properties"].contains(&name)
        || (is_structured && (folders.is_empty() || name.contains("config")))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    Nothing,
    Function,
    Test,
}

/// The lines under which the current one stands.
#[derive(Default)]
struct Nesting {
    open: Vec<Opener>,
    follows_test_mark: bool,
}

struct Opener {
    depth: usize,
    opens: Within,
}

impl Nesting {
    /// Goes on to `line`, and says what it stands in.
    fn enter(&mut self, line: &str) -> Within {
        let depth = indentation(line);
        let mut opens = opened_by(line);
        if self.follows_test_mark && opens == Within::Function {
            opens = Within::Test;
        }
        self.follows_test_mark = line.trim_end().ends_with("test]") || line.trim() == "@Test";
        while let Some(closed) = self.open.pop_if(|opener| opener.depth >= depth) {
            // The end of a signature that takes several lines.
            if closed.depth == depth && is_closer(line) {
                opens = opens.max(closed.opens);
            }
        }
        let within = self.open.iter().map(|opener| opener.opens).max();
        self.open.push(Opener { depth, opens });
        within.unwrap_or(Within::Nothing)
    }
}

fn opened_by(line: &str) -> Within {
    let is_method = line.contains(')')
        && line.trim_end().ends_with('{')
        && !words(line).any(|word| OTHER_BLOCKS.contains(&word));
    if !is_method && !line.contains("=>") && !words(line).any(|word| FUNCTION_WORDS.contains(&word))
    {
        return Within::Nothing;
    }
    let name = words(line).find(|word| *word != "async" && !FUNCTION_WORDS.contains(word));
    let name = name.unwrap_or_default().to_lowercase();
    if name == "it" || name.starts_with("test") { Within::Test } else { Within::Function }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first letter of each line's place, with `t` for the tests' shared code.
    fn letters(path: &str, text: &str) -> String {
        let mut letters = String::new();
        for place in of_lines(path, &Vec::from_iter(text.split_inclusive('\n'))) {
            letters += match place {
                None => "-",
                Some(Place::SharedCode) => "t",
                Some(place) => &place.name()[..1],
            };
        }
        letters
    }

    #[test]
    fn a_line_is_of_a_body_only_under_a_function() {
        let python =
            "# A.\nclass A(B):\n  n = [\n    1,\n  ]\n\n  def f(\n  ):\n    if a:\n      b\nc\n";
        assert_eq!(letters("a.py", python), "-sss--s-bbs");
        let script = "if (a) {\n  b\n}\nclass A {\n  m(a) {\n    b\n  }\n}\nconst f = () =>\n  1\n";
        assert_eq!(letters("a.ts", script), "ss-ssb--sb");
        assert_eq!(letters("a.go", "var (\n\ta = 1\n)\nfunc f() {\n\tb()\n}\n"), "ss-sb-");
        assert_eq!(
            letters("a.rs", "pub(crate) struct A {\n  a: u8,\n}\nfn f() {\n  b\n}\n"),
            "ss-sb-"
        );
    }

    #[test]
    fn all_of_the_tests_code_is_shared_but_a_tests_own_body() {
        let python = "N = 1\ndef user():\n  a\ndef test_a(user):\n  b\n";
        assert_eq!(letters("tests/test_a.py", python), "ttttb");
        let script = "describe('a', () => {\n  let a\n  it('b', () => {\n    b\n  })\n})\n";
        assert_eq!(letters("src/a.test.js", script), "tttb--");
        assert_eq!(letters("tests/a.rs", "#[test]\nfn adds() {\n  a\n}\n"), "ttb-");
    }

    #[test]
    fn a_files_role_is_told_by_its_path() {
        let cases = [
            (Role::Settings, "pyproject.toml site/settings.py .env web/tsconfig.json go.mod"),
            (Role::Settings, "vitest.config.ts a/package.json tests/settings/base.py"),
            (Role::Data, "README.md app/templates/a.html testdata/a.toml src/en.json Makefile"),
            (Role::TestCode, "conftest.py app/tests.py __mocks__/fs.js a_test.go tests/util.py"),
            (Role::Code, "app/config.py app/migrations/0001_initial.py src/lib.rs"),
        ];
        for (role, paths) in cases {
            for path in paths.split(' ') {
                assert_eq!(role_of(path), role, "{path}");
            }
        }
    }
}
