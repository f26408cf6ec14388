use prio_source::Module;

use crate::table::File;

const JAVASCRIPT: File = File("src/cart.js");
const TYPESCRIPT: File = File("src/cart.ts");

const CART: &str = r#"const RATE = 0.2;
const GROSS = 1 + RATE;
interface Item { price: number }

export class Cart {
  limit = 3;
  total(items: Item[], digits = 2): number {
    let total = 0;
    for (const item of items) {
      if (item && item.price) {
        total += item.price * GROSS;
      }
    }
    return round(total as number, "up");
  }
}

export function free(cart: Cart) { return cart.limit; }
"#;

#[test]
fn a_file_splits_into_what_can_change_on_its_own() {
    JAVASCRIPT.check_definitions(&[
        ["function f() {}", "f, f header"],
        ["const f = () => 1, A = 2", "f, f header, A value"],
        ["let f = () => 1", "f value"],
        ["const { a, b: [c] } = d", "a, c value"],
        ["class A { b = 1; f() {} [g]() {} }", "A value, A.f, A.f header"],
        ["export default function () {}", "default value"],
        ["a(); module.exports = b; return", "(top level)"],
        ["import a from './a'", "(an import) ./…, a import 0"],
        ["import a from 'node:fs'", "a import 0"],
        ["import './a'", "(top level)"],
        ["#!/usr/bin/env node\n// Nothing.\n;", ""],
        ["// @vitest-environment jsdom", "(top level)"],
    ]);
}

#[test]
fn in_typescript_each_declaration_has_a_twin_for_its_types() {
    TYPESCRIPT.check_definitions(&[
        ["function f() {}", "f types, f, f header, (top level) types"],
        ["type A = 1; declare const b: A", "A types, b types, (top level) types"],
        ["enum A { B }", "A types, A value, (top level) types"],
        ["namespace A { export const b = 1 }", "(top level), (top level) types"],
        // The compiler drops an import that no value uses.
        ["import { A } from './a'; type B = A", "B types, A type 0, (top level) types"],
    ]);
}

#[test]
fn functions_have_qualified_names_that_are_unique() {
    TYPESCRIPT.check_functions(&[
        [CART, "Cart.total, free"],
        ["class A { get b() {} set b(c) {} #d() {} 48151623() {} }", "A.b, A.b#2, A.#d, A.…"],
        ["function f(a: 1): void; function f(a) { function g() {} }", "f"],
    ]);
}

#[test]
fn a_definition_mentions_the_names_that_run_and_its_twin_all() {
    TYPESCRIPT.check_references(&[
        ["function f() { return shop.tax?.RATE }", "f", "f, shop.tax.RATE"],
        ["function f() { return { a, b: c().d } }", "f", "a, c, f"],
        ["function f(): A { return b as C }", "f", "b, f"],
        ["function f(): A { return b as C }", "f types", ".A, .C, A, C, b, f"],
        ["function f() { import('./a') }", "f", "* from './…', f"],
        ["function f() { require(a) }", "f", "* from '', a, f, require"],
        ["function f() { import.meta.glob('./*') }", "f", "* from '', f"],
        ["function f() { eval('a') }", "f", "f, own names"],
        ["class A { f() { b } }", "A value", "A"],
        // A decorator may be told the types of what it decorates.
        ["@inject class A { b: B }", "A value", "A, B, inject"],
    ]);
    JAVASCRIPT.check_references(&[["const f = () => <p><ui.Icon/></p>", "f", "f, ui.Icon"]]);
}

#[test]
fn a_value_that_acts_when_it_is_made_affects_its_whole_module() {
    JAVASCRIPT.check_effects(&[
        ["const a = new Map([Math.max(1), 'b'.trim()])", "a value", "binds a"],
        ["const a = /* @__PURE__ */ make()", "a value", "binds a"],
        ["const a = { f() { start() } }", "a value", "binds a"],
        ["const a = start()", "a value", "binds a, module"],
        ["const a = Mapper()", "a value", "binds a, module"],
        ["const a = css`b`", "a value", "binds a, module"],
        ["const a = b++", "a value", "binds a, module"],
        ["export const a = await b", "a value", "binds a, module"],
        ["class A { b = start() }", "A value", "binds A"],
        ["class A { static b = start() }", "A value", "binds A, module"],
        ["export default class A { f() {} }", "A.f header", "binds A, binds default"],
        ["import a from './a'", "(an import) ./…", "alters import ./… or module"],
    ]);
}

#[test]
fn a_name_is_followed_through_imports_and_barrels() {
    let others = [
        ["src/tax.ts", "export const RATE = 1"],
        ["src/all/index.ts", "export * from '../tax'; export * from '.'"],
        ["lib/alias.ts", "export { A as B }"],
    ];
    let rows = [
        ["import { RATE as a } from './tax.js'; const f = () => a", "f", "src/tax.ts:RATE"],
        ["import * as a from './tax'; const f = () => a.RATE", "f", "src/tax.ts:RATE"],
        ["import * as a from './tax'; const f = () => a", "f", "src/tax.ts:*"],
        ["import a = require('./tax'); const f = () => a.B", "f", "src/tax.ts:B"],
        ["export { B } from './all'", "B import 0", "src/all/index.ts:B, src/tax.ts:B"],
        // What is no relative path may be any file that was seen to be imported.
        ["export { B } from '@/alias'", "B import 0", "lib/alias.ts:A, lib/alias.ts:B"],
        ["export { B } from 'node:fs'", "B import 0", ""],
    ];
    TYPESCRIPT.check_targets(&others, &["lib/alias.ts"], &rows);
}

#[test]
fn comments_and_layout_are_no_change() {
    let rows = [
        ["const RATE = 0.2;", "// Tax.\nconst RATE /* now */ =\n  0.2", ""],
        ["1 + RATE", "(1 + RATE)", ""],
        ["\"up\")", "'up',)", ""],
        ["price: number }", "price: (number); }", ""],
    ];
    TYPESCRIPT.check_edits(CART, &rows);
    TYPESCRIPT.check_hints(CART, &rows);
    let rows = [["(a)", "a", ""], ["b c", "\n  b\n  c\n", ""], ["b c", " b c", "f"]];
    JAVASCRIPT.check_edits("const f = (a) => <p>b c</p>", &rows);
}

#[test]
fn brackets_commas_and_semicolons_count_where_they_change_the_meaning() {
    for [old, new] in [
        ["(a + b) * c", "a + b * c"],
        ["[a, , b]", "[a, b]"],
        ["for (a;;);", "for (;a;);"],
        ["a++", "++a"],
        ["a\n(b)", "a;\n(b)"],
        ["return a", "return\na"],
        ["(a?.b).c", "a?.b.c"],
        ["new a().b", "new a.b()"],
        ["g('a')", "g(a)"],
        ["g(`a${b}`)", "g(`${b}a`)"],
        ["g(/a/)", "g(/a/i)"],
    ] {
        JAVASCRIPT.check_edits(&format!("function f() {{ {old} }}"), &[[old, new, "f"]]);
    }
}

#[test]
fn an_edit_to_types_changes_no_code() {
    let rows = [
        ["price: number", "price?: number", "Item types"],
        ["cart: Cart", "cart?: Cart", "free types"],
        ["free(", "free<T>(", "free types"],
        ["cart.limit", "cart!.limit", "free types"],
        ["cart.limit", "(<Cart>cart).limit satisfies number", "free types"],
        ["as number", "as any", "Cart types"],
        ["class Cart", "class Cart implements Item", "Cart types"],
        ["limit = 3;", "limit = 3; total(): 1;", "Cart types"],
        ["const RATE", "// @ts-nocheck\nconst RATE", "(top level) types"],
    ];
    TYPESCRIPT.check_edits(CART, &rows);
}

#[test]
fn an_edit_to_code_changes_only_the_definitions_that_hold_it() {
    let rows = [
        ["* GROSS", "/ GROSS", "Cart.total"],
        ["digits = 2", "digits = 3", "Cart types, Cart value, Cart.total"],
        ["cart.limit", "cart.size", "free"],
        ["export function", "function", "free, free header, free types"],
        ["0.2", "0.3", "RATE types, RATE value"],
    ];
    TYPESCRIPT.check_edits(CART, &rows);
}

#[test]
fn a_difference_names_the_functions_and_the_names_that_it_touches() {
    let rows = [
        ["* GROSS", "/ GROSS", "~Cart.total"],
        ["cart: Cart", "cart: any", "~free"],
        ["free", "left", "+left, -free"],
        ["0.2", "0.3", "GROSS, RATE"],
        ["limit = 3", "limit = 4", "Cart"],
    ];
    TYPESCRIPT.check_hints(CART, &rows);
}

#[test]
fn statements_and_metrics_match_a_count_by_hand() {
    let module = TYPESCRIPT.parse(CART);
    for (line, statement) in [(8, 0), (9, 1), (10, 2), (11, 3), (14, 4)] {
        assert_eq!(module.statement_at(line), Some((0, statement)), "{line}");
    }
    assert_eq!(module.functions()[0].metrics[..6], [5.0, 3.0, 2.0, 2.0, 1.0, 1.0]);
    assert_eq!(module.functions()[1].metrics[6..], [7.0, 2.0]);
}

#[test]
fn every_dialect_is_parsed() {
    for [path, text] in [
        ["a.ts", "export interface Box<in out T> { value: T }"],
        ["a.ts", "export type * from './b'; export type * as c from './c'"],
        ["a.mts", "import a from './a.json' with { type: 'json' }; await using b = a"],
        ["a.d.ts", "export const a: number; export default function (): void"],
        ["a.tsx", "const f = <T,>(a: T) => <p>{a}</p>"],
        ["a.cjs", "with (a) { var await = 010 }"],
        ["a.js", "// @flow\nfunction f(a: number): string {}"],
    ] {
        assert!(!Module::parse(path, text.as_bytes()).is_opaque, "{text}");
    }
}

#[test]
fn a_component_or_a_file_with_an_error_is_opaque() {
    for [path, text] in [
        ["a.vue", "<script>const a = 1</script>"],
        ["a.js", "function f( {}"],
        ["a.js", "const a = 'open\n"],
        ["a.js", "a; /* open"],
        ["a.ts", "const a;"],
    ] {
        let module = Module::parse(path, text.as_bytes());
        assert!(module.is_opaque && module.definitions.is_empty(), "{text}");
    }
}

#[test]
fn nesting_beyond_two_thousand_nodes_is_opaque_and_does_not_exhaust_the_stack() {
    for [start, open, close] in [
        ["", "(", ")"],
        ["", "[", "]"],
        ["", "{", "}"],
        ["", "!", ""],
        ["", "new ", ""],
        ["", "a=>", ""],
        ["", "a+", ""],
        ["", "if(a);else ", ""],
        ["", "<a>", "</a>"],
        ["", "`${", "}`"],
        ["", "[']',", "]"],
        ["type A=", "[", "]"],
    ] {
        for (depth, is_opaque) in [(500, false), (2_000, true), (20_000, true)] {
            let text = format!("{start}{}a{}", open.repeat(depth), close.repeat(depth));
            assert_eq!(Module::parse("a.tsx", text.as_bytes()).is_opaque, is_opaque, "{open}");
        }
    }
}

#[test]
fn a_file_of_over_a_quarter_of_a_million_words_and_signs_is_opaque() {
    assert!(!Module::parse("a.js", format!("[{}]", "1,".repeat(249_999)).as_bytes()).is_opaque);
    assert!(Module::parse("a.js", format!("[{}]", "1,".repeat(250_000)).as_bytes()).is_opaque);
}

#[test]
fn no_two_ways_to_import_declare_or_export_a_name_are_the_same() {
    let mut forms = Vec::from(
        [
            "import { a } from './b'",
            "import { b as a } from './b'",
            "import a from './b'",
            "import * as a from './b'",
            "import './b'",
            "import { a } from './b'; export { a }",
            "import { a } from './b'; export { a as default }",
            "import { a } from './b'; export default a",
            "import { a } from './b' with { type: 'json' }",
            "export { a } from './b'",
            "export { b as a } from './b'",
            "export { default as a } from './b'",
            "export * as a from './b'",
            "export * from './b'",
        ]
        .map(String::from),
    );
    for declaration in ["const a = 1", "let a = 1", "var a = 1", "const a = () => 1"] {
        forms.extend(["", "export "].map(|start| format!("{start}{declaration}")));
    }
    for declaration in
        ["function a() {}", "async function a() {}", "function* a() {}", "class a {}"]
    {
        forms.extend(
            ["", "export ", "export default "].map(|start| format!("{start}{declaration}")),
        );
    }
    for path in ["m.js", "m.ts"] {
        let parse =
            |form| Module::parse(path, format!("{form}\nexport function f() {{ a }}").as_bytes());
        for (number, one) in forms.iter().enumerate() {
            for other in &forms[..number] {
                let (old, new) = (parse(one), parse(other));
                let found = prio_source::difference(&old, &new);
                let of_old = found.old_definitions.iter().map(|it| &old.definitions[it.index]);
                let of_new = found.new_definitions.iter().map(|it| &new.definitions[it.index]);
                let differs = of_old.chain(of_new).any(|it| it.role != prio_source::Role::Types);
                assert!(differs, "{path}: `{one}` and `{other}`");
            }
        }
    }
}
