//! A project's own rules.

use crate::scratch::{CONFIG, Scratch};

const PAGE: &str = include_str!("../../docs/custom-rules.md");
const RANDOM: &str = include_str!("../../examples/rules/math-random.toml");
const DIRECTORY: &str = include_str!("../../examples/rules/changed-directory.toml");
const ENVIRONMENT: &str = include_str!("../../examples/rules/leaked-environment.toml");
const ID: &str = "math-random";
const RULE: &str = "flake-rules/rule.toml";
const DICE: &str = "tests/dice.test.ts";
const STAGED: [&str; 2] = ["check", "--staged"];

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(|it| it.strip_prefix(language)).map(str::trim_start).collect()
}

fn with_rule(rule: &str) -> Scratch {
    let project = Scratch::new();
    project.write(CONFIG, blocks("toml")[0]).write(RULE, rule).write(DICE, blocks("ts")[0]);
    project
}

fn committed() -> Scratch {
    let project = with_rule(RANDOM);
    project.run(&["init"]).exits(0);
    project.git(&["init"]).exits(0);
    project.commit();
    project
}

#[test]
fn the_page_leads_from_a_new_file_to_a_failing_check() {
    let project = Scratch::gated();
    project.write(CONFIG, format!("{}{}", blocks("toml")[0], project.read(CONFIG)));
    project.write("flake-rules/math-random.toml", blocks("toml")[1]);
    project.run(&["scan"]).exits(0);
    project.run(&["accept", "--reason", "Gate math-random"]).exits(0).prints("now gated");
    project.write(DICE, blocks("ts")[0]);
    project.run(&["check"]).exits(1).prints("error[math-random]").prints("dice.test.ts:4:10");
    for format in ["json", "github", "sarif", "gitlab"] {
        project.run(&["check", "--format", format]).exits(1).prints(ID).prints("with a seed");
    }
    project.run(&["rules"]).exits(0).prints(ID);
    project.run(&["explain", ID]).exits(0).prints("cannot be repeated");
}

#[test]
fn the_rust_example_sees_only_test_code() {
    let project = with_rule(DIRECTORY);
    let call = "std::env::set_current_dir(\"a\").unwrap();";
    let code = format!("fn go() {{ {call} }}\n#[test]\nfn moves() {{ {call} }}\n");
    project.write("Cargo.toml", "[package]\nname = \"a\"\n").write("src/lib.rs", code);
    project.run(&["scan"]).exits(0).prints("src/lib.rs:3:").prints("1 changed-directory");
}

#[test]
fn an_attribute_belongs_to_its_test() {
    let head = DIRECTORY.split("query").next().unwrap();
    let query = r#"query = '((attribute_item) @finding (#match? @finding "ignore"))'"#;
    let project = with_rule(&format!("{head}{query}"));
    let code = "#[ignore]\n#[test]\nfn a() {}\n\
                #[test]\n// flakeratchet: allow(changed-directory) too slow\n#[ignore]\nfn b() {}\n";
    project.write("Cargo.toml", "[package]\nname = \"a\"\n").write("src/lib.rs", code);
    project.run(&["scan"]).exits(0).prints("src/lib.rs:1:1").prints("1 changed-directory");
}

#[test]
fn the_go_example_sees_only_test_code() {
    let project = with_rule(ENVIRONMENT);
    let call = "os.Setenv(\"A\", \"b\")";
    let test =
        format!("import \"os\"; import \"testing\"\nfunc TestA(t *testing.T) {{ {call} }}\n");
    project.write("go.mod", "module a\n").write("a_test.go", format!("package a\n{test}"));
    project.write("a.go", format!("package a\nimport \"os\"\nfunc A() {{ {call} }}\n"));
    project.run(&["scan"]).exits(0).prints("a_test.go:3:").prints("1 leaked-environment");
}

#[test]
fn a_finding_can_be_allowed_or_switched_off() {
    let project = with_rule(RANDOM);
    project.edit(DICE, "  expect", "  // flakeratchet: allow(math-random) any will do\n  expect");
    project.run(&["scan"]).exits(0).omits(ID);
    let off = blocks("toml")[2].replace("new-syntax", "dice");
    project.write(DICE, blocks("ts")[0]).write(CONFIG, project.read(CONFIG) + &off);
    project.run(&["scan"]).exits(0).omits(ID);
}

#[test]
fn a_mistake_points_into_the_rules_file() {
    for (from, to, line, message) in [
        ("(identifier)", "(identifer)", 9, "no node `identifer`"),
        ("property:", "proprty:", 10, "no field `proprty`"),
        ("#eq? @method", "#equals? @method", 7, "unknown predicate"),
        ("@finding", "@found", 7, "no `@finding`"),
        ("remedy", "remdy", 5, "did you mean `remedy`?"),
        (ID, "hardcoded-port", 1, "built-in"),
    ] {
        let project = with_rule(&RANDOM.replace(from, to));
        project.run(&["scan"]).exits(2).tells(&format!("{RULE}:{line}:")).tells(message);
    }
    let project = with_rule(RANDOM);
    project.write("flake-rules/twin.toml", RANDOM).run(&["scan"]).exits(2).tells("already defined");
}

#[test]
fn what_the_grammar_cannot_parse_lowers_nothing() {
    let project = committed();
    project.edit(DICE, "Math.random()", "0.5");
    project.write(DICE, project.read(DICE) + "interface Cell<in out T> { value: T }\n");
    project.run_without_writing(&["tighten"]).exits(2).tells("tree-sitter cannot parse");
}

#[test]
fn staged_rules_come_from_the_index_and_a_narrowed_one_hides_debt() {
    let project = committed();
    project.edit(RULE, "\"Math\"", "\"Maths\"");
    project.run(&STAGED).exits(0).omits(ID);
    project.run_without_writing(&["tighten"]).exits(0);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(1).prints("1 -> 0 (hidden by `custom-rules`");
    project.run(&["accept", "--reason", "Those were wrong"]).exits(0);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(0);
}

#[test]
fn a_rule_with_entries_is_written_off_when_it_is_deleted() {
    let project = committed();
    project.write(CONFIG, "").remove(RULE);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(1).prints("the rule's file is gone");
    project.run(&["accept", "--reason", "Retired"]).exits(0);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(0).tells("Retired").omits("has no rule");
}
