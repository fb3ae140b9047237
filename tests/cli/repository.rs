//! A gated project in git, and the three ways to check it.

use crate::scratch::{Run, Scratch};

pub(crate) const AGAINST: [&str; 3] = ["check", "--against", "main"];
pub(crate) const STAGED: [&str; 2] = ["check", "--staged"];
pub(crate) const SLEEP: &str = "  await new Promise((r) => setTimeout(r, 50));\n";

/// Three statements about one thing, of which the second is a sleep.
pub(crate) fn bet_on(name: &str) -> String {
    format!("  const {name} = open('{name}');\n{SLEEP}  expect({name}.state).toBe('ready');\n")
}

pub(crate) fn test(title: &str, body: &str) -> String {
    format!("test('{title}', async () => {{\n{body}}});\n")
}

/// A test with one finding of each of the two rules on delays.
pub(crate) fn sleeper(name: &str) -> String {
    test(&format!("{name} opens"), &bet_on(name))
}

/// Commits a project on `main`, and checks the branch `work` out.
pub(crate) fn on_branch(project: Scratch) -> Scratch {
    project.git(&["init", "--initial-branch", "main"]).exits(0);
    project.commit();
    project.git(&["switch", "--create", "work"]).exits(0);
    project
}

pub(crate) fn branched() -> Scratch {
    on_branch(Scratch::gated())
}

/// The same for a project of these files.
pub(crate) fn branched_with(files: &[(&str, &str)]) -> Scratch {
    let project = Scratch::new();
    for (path, text) in files {
        project.write(path, text);
    }
    project.run(&["init"]).exits(0);
    on_branch(project)
}

pub(crate) fn on_main(project: &Scratch, change: impl FnOnce()) {
    project.git(&["switch", "main"]).exits(0);
    change();
    project.commit();
    project.git(&["switch", "work"]).exits(0);
}

pub(crate) fn start_after(project: &Scratch, change: impl FnOnce()) {
    on_main(project, change);
    project.git(&["merge", "main"]).exits(0);
}

pub(crate) fn land(project: &Scratch) {
    project.git(&["branch", "--force", "main"]).exits(0);
}

/// Runs the hook's check on everything, commits, and runs CI's, which must agree.
#[track_caller]
pub(crate) fn judged(project: &Scratch, code: i32) -> Run {
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(code);
    project.git(&["commit", "--allow-empty", "--message", "Change the tests"]).exits(0);
    project.run(&AGAINST).exits(code)
}

#[track_caller]
pub(crate) fn passes_in_every_mode(project: &Scratch) -> Run {
    project.run(&["check"]).exits(0);
    judged(project, 0)
}
