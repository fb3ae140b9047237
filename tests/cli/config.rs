use crate::scratch::*;

fn scan_with(config: &str) -> Run {
    Scratch::with_tests().write(CONFIG, config).run(&["scan"])
}

#[test]
fn a_misspelt_key_shows_its_line_and_the_nearest_name() {
    insta::assert_snapshot!(scan_with("helpers = []\nexlude = ['old']\n").exits(2).stderr, @r"
    error: unknown key `exlude`, expected one of `baseline`, `include`, `exclude`, `helpers`, `custom-rules`, `min-delay-ms`, `test-timeout-ms`, `hook-timeout-ms`, `nextest-profile`, `rules`, `overrides`, `vocabulary`
     --> flakeratchet.toml:2:1
      |
    2 | exlude = ['old']
      | ^^^^^^
      |
      = help: did you mean `exclude`?
    ");
}

#[test]
fn other_mistakes_show_their_line_and_a_remedy() {
    for (config, remedy) in [
        ("[rules]\nunlabeled-wait = 'off'", "did you mean `unlabelled-wait`?"),
        ("[rules]\nunlabelled-wait = 'of'", "did you mean `off`?"),
        ("[rules]\nunlabelled-wait = false", "\"on\", \"advisory\" or \"off\""),
        ("[[overrides]]\npath = ['tests']", "did you mean `paths`?"),
        ("[[overrides]]\nrules = { hardcoded-ports = 'off' }\npaths = []", "`hardcoded-port`?"),
        ("[[vocabulary]]\nlangauge = 'rust'", "did you mean `language`?"),
        ("\nmin-delay-ms = -1", "zero or more"),
        ("\nbaseline = '../debt.toml'", "inside the project"),
        ("\nexclude = ['tests/[']", "not a valid pattern"),
        ("\nexclude = ['!tests']", "cannot be negated"),
        ("\ninclude = ['checks/**']", "`checks/**` matches no file"),
        ("\nhelpers = ['tests/queue.test']", "did you mean `tests/queue.test.ts`?"),
        ("\nexclude = = 1", "correct this line"),
    ] {
        scan_with(config).exits(2).tells("flakeratchet.toml:2:").tells(remedy);
    }
}

#[test]
fn an_exclude_that_matches_nothing_only_warns() {
    let project = Scratch::gated();
    project.write(CONFIG, "exclude = ['legacy/']");
    project.run(&["check"]).exits(0).tells("warning: the exclude pattern `legacy` matches no file");
}

#[test]
fn a_pattern_covers_a_folder_and_one_star_stays_in_its_own() {
    let project = Scratch::with_tests();
    project.write("tests/old/deep/a.test.ts", sleeps(1));
    project
        .write(CONFIG, "exclude = ['./tests/old/']")
        .run(&["scan"])
        .prints(QUEUE)
        .omits("--> tests/old");
    project
        .write(CONFIG, "exclude = ['tests/*.ts']")
        .run(&["scan"])
        .prints("tests/old")
        .omits(&format!("--> {QUEUE}"));
}

#[test]
fn include_adds_to_what_is_discovered() {
    let project = Scratch::with_tests();
    project.write("checks/queue.ts", sleeps(1)).write(CONFIG, "include = ['checks']");
    project.run(&["scan"]).exits(0).prints("checks/queue.ts:8:").prints(QUEUE);
}

#[test]
fn the_last_override_that_covers_a_file_decides() {
    let config = "
        rules = { unlabelled-wait = 'off', sleep-before-assert = 'off' }
        [[overrides]]
        paths = ['tests']
        rules = { sleep-before-assert = 'on' }
        [[overrides]]
        paths = ['**/queue.*']
        rules = { sleep-before-assert = 'off' }
    ";
    scan_with(config).exits(0).prints(CACHE).omits(QUEUE).omits("unlabelled-wait");
}

#[test]
fn short_pauses_can_be_ignored() {
    scan_with("min-delay-ms = 51").exits(0).prints("0 findings");
    scan_with("min-delay-ms = 50").exits(0).prints("6 findings");
}
