use super::planted::{PRIVATE, Planted, TRACKED};
use crate::suites::{jest, vitest};

const SHARED: &str = r#"// WORD
const plain = 'WORD', pin = NUMBER, big = NUMBERn, pattern = /WORD/, text = `WORD${pin}WORD`;
const { 'WORD': picked = "WORD" } = { 'WORD': NUMBER };
process.env['MADE_UP'] = 'WORD.WORD';
'WORD'.toLowerCase();
class Box {
  'WORD' = 'WORD';
  'WORD'() {}
  NUMBER() { return 'WORD'; }
  ['WORD']() {}
}
function never() {
  require('WORD');
  require('./WORD/WORD.js?key=WORD');
  require('node:WORD');
}
function planted() { return new Box(); }
"#;
const IMPORTS: &str = r#"
import 'data:text/javascript,//WORD';
import data, * as all from 'data:text/javascript,export default "WORD"';
import { helper } from './helper.js?key=WORD';
export * as 'WORD' from './helper.js?WORD';
export { plain as 'WORD', planted };
const later = (address) => import(/* @vite-ignore */ address ?? 'https://WORD:WORD@example.invalid');
"#;
const MODULES: [&str; 3] = ["tracked.js", "ignored.js", "untracked.js"];
const STARTS: &str = "const { execSync, spawnSync } = require('child_process');
    const token = process.env.TOKEN;
    execSync(`KEY=${token} true ${token}`);
    execSync(`KEY='a ${token}' OTHER=a/${token} true`);
    spawnSync(`KEY=${token} true`, { shell: true });
    spawnSync('env', [`KEY=${token}`, 'true', token]);";

fn planted_vitest(test: &str) -> Planted {
    let planted = Planted::new(vitest(&[("other", 0)]));
    let mut text = "import { test } from 'vitest';\n".to_string();
    for name in ["tracked", "ignored", "untracked"] {
        text += &format!("import * as {name} from '../{name}.js';\n{name}.planted();\n");
    }
    planted.write("tests/it.test.js", &format!("{text}test('it', () => {{ {test} }});"), TRACKED);
    planted.write("helper.js", "export const helper = 'WORD';\n", TRACKED);
    let config = "export default { define: { KEY: '\"WORD\"' }, test: { env: { KEY: 'WORD' } } }";
    planted.write("vitest.config.mjs", config, PRIVATE);
    planted.write_modules("*.js", &format!("{SHARED}{IMPORTS}"));
    planted
}

fn planted_jest(test: &str) -> Planted {
    let planted = Planted::new(jest(&[("other", 0)]));
    let loads = MODULES.map(|it| format!("require('../{it}').planted();\n")).concat();
    planted.write("tests/it.test.js", &format!("{loads}test('it', () => {{ {test} }});"), TRACKED);
    let more = "const later = () => import('https://WORD:WORD@example.invalid/WORD.js');\n";
    planted.write_modules("*.js", &format!("{SHARED}{more}exports.planted = planted;\n"));
    planted
}

#[test]
#[ignore = "needs Vitest"]
fn no_token_of_a_vitest_project_is_kept() {
    let mut planted = planted_vitest("");
    planted.set_args(&["--mode=WORD"]);
    planted.assert_nothing_is_kept(&MODULES, "planted");
}

#[test]
#[ignore = "needs Jest"]
fn no_token_of_a_jest_project_is_kept() {
    let mut planted = planted_jest("");
    planted.set_args(&[r#"--globals={"key":"WORD"}"#]);
    planted.assert_nothing_is_kept(&MODULES, "planted");
}

#[test]
#[ignore = "needs Jest"]
fn no_token_of_a_command_that_node_starts_is_kept() {
    planted_jest(STARTS).assert_nothing_is_kept(&[], "planted");
}
