//! The search for a test to blame, and `--changed`, under a stand-in for bun that shuffles and selects.
#![cfg(unix)]

use crate::scratch::{Run, Scratch};

/// Its tests are `t1` to `t40`. Each use has the next of a fixed list of orders, whatever the seed,
/// and a seed that comes again has its order again. `fails` decides a test's result.
const RUNNER: &str = r#"
pattern=. seed=0
for word; do case $word in
  --reporter-outfile=*) junit=${word#*=};;
  --seed=*) seed=${word#*=};;
  --test-name-pattern=*) pattern=$(echo "${word#*=}" | sed 's/?://g');;
esac; done
touch seeds; grep -qx $seed seeds || echo $seed >> seeds
step=$(( $(grep -nx $seed seeds | cut -d: -f1) * 7 ))
ran=' '
has() { case $ran in *" $1 "*) ;; *) false;; esac; }
for test in $(seq 40 | while read -r it; do echo t$(( it * step % 41 )); done | grep -E "$pattern"); do
  if fails; then result='<failure message="shut"/>'; else result=; fi
  cases="$cases<testcase file='a.test.ts' name='$test'>$result</testcase>" ran="$ran$test "
done
echo "$ran" >> runs
echo "<testsuites name='bun test'>$cases</testsuites>" > "$junit"
"#;

fn suite(fails: &str) -> Scratch {
    let project = Scratch::new();
    let sleeps = "const till = open();\n  till.start();\n  await Bun.sleep(20);\n  expect(till.sum).toBe(1);";
    let tests: String =
        (1..=40).map(|it| format!("test('t{it}', async () => {{\n  {sleeps}\n}});\n")).collect();
    project.write("a.test.ts", format!("import {{ expect, test }} from 'bun:test';\n{tests}"));
    project.add_program("bun", &format!("fails() {{ {fails}; }}\n{RUNNER}"));
    project
}

fn stress(project: &Scratch, options: &str) -> Run {
    project.run(&format!("stress {options} -- bin/bun test").split(' ').collect::<Vec<_>>())
}

#[test]
fn a_polluter_is_named_with_its_victims_and_no_sleep_is_blamed() {
    let project = suite("case $test in t5|t33) has t12;; *) false;; esac");
    let run = stress(&project, "--runs 8 --shuffle").exits(1);
    run.prints("2 tests polluted by `a.test.ts > t12`")
        .prints("(?:t12|t")
        .omits("sleep-before-assert");
    assert!(project.read("runs").lines().count() <= 8 + 15);
    let page = project.run(&[
        "report",
        "--stress",
        "flakeratchet-stress/summary.json",
        "--format",
        "markdown",
    ]);
    page.exits(0).prints("polluted by");
}

#[test]
fn two_tests_may_pollute_only_together() {
    let run = stress(&suite("[ $test = t5 ] && has t7 && has t21"), "--runs 8 --shuffle");
    run.exits(1).prints("`a.test.ts > t7`").prints("`a.test.ts > t21`").prints("1 test polluted");
}

#[test]
fn a_test_that_needs_another_is_told_apart() {
    let run = stress(&suite("[ $test = t5 ] && ! has t12"), "--runs 8 --shuffle");
    run.exits(1).prints("1 test passing only after `a.test.ts > t12`").prints("(?:t5)");
}

#[test]
fn chance_is_not_taken_for_order() {
    for period in [2, 3, 4] {
        let fails = format!(
            "[ $test = t5 ] && echo >> count && [ $(( $(wc -l < count) % {period} )) = 0 ]"
        );
        let run = stress(&suite(&fails), "--runs 8 --shuffle");
        run.exits(1).prints("sleep-before-assert").omits("by order");
    }
}

fn with_one_edit(fails: &str) -> Scratch {
    let project = suite(fails);
    project.git(&["init"]).exits(0);
    project.commit();
    stress(&project, "--changed HEAD").exits(0).prints("no test was added or edited");
    assert!(!project.path("runs").exists());
    project.edit("a.test.ts", "'t5', async () => {", "'t5', async () => { warm();");
    project
}

#[test]
fn only_the_edited_test_is_repeated() {
    let project = with_one_edit("[ $test = t9 ]");
    stress(&project, "--changed HEAD --runs 3").exits(0).tells("a.test.ts > t5");
    assert_eq!(project.read("runs"), " t5 \n".repeat(3));
}

#[test]
fn an_edited_test_that_fails_once_is_flaky() {
    let project = with_one_edit("! [ -e runs ]");
    stress(&project, "--changed HEAD --runs 3").exits(1).prints("flaky: failed 1 of 3");
}

#[test]
fn an_edited_test_that_needs_its_neighbours_gets_them() {
    let project = with_one_edit("[ $test = t5 ] && ! has t7");
    stress(&project, "--changed HEAD --runs 2").exits(0).tells("fails without them");
}

#[test]
fn an_edited_test_that_does_not_parse_is_no_pass() {
    let project = with_one_edit("false");
    project.edit("a.test.ts", "warm();", "warm(;");
    stress(&project, "--changed HEAD").exits(2).tells("a.test.ts");
}
