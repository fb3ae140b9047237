//! The inputs that mutation starts from: the rules' cases, and the examples in the docs.

use std::io;
use std::path::Path;

use flakeratchet::source::{Source, WorkingTree};

const BASELINE: &str = r#"version = 1
rules = ["hardcoded-port", "sleep-before-assert"]

["a.test.ts"]
<<<<<<< ours
hardcoded-port = 2
=======
hardcoded-port = { count = 3, reason = "a fixed peer" }
>>>>>>> theirs
"#;

const REPORTS: [&str; 3] = [
    r#"<testsuites name="nextest-run"><testsuite name="till" file="/shop/t.js">
<testcase classname="t.js" name="a" time="0.1"><failure message="jam">&#x1B;[31m&#0;</failure></testcase>
<testsuite name="inner"><testcase name="b" file="file:///C:/t.js"><skipped/></testcase></testsuite>
<testcase classname="till" name="c"><flakyError message="late"/><rerunFailure/></testcase>
</testsuite></testsuites>"#,
    r#"{"testResults": [{"name": "/shop/x/../t.js", "status": "failed", "message": "jam",
"assertionResults": [{"ancestorTitles": ["till"], "title": "a", "fullName": "till a",
"status": "failed", "invocations": 2, "failureMessages": ["\u001b[31mjam"]}]}]}"#,
    r#"{"Action":"run","Package":"shop","Test":"TestA/b"}
{"Action":"output","Package":"shop","Test":"TestA/b","Output":"    a_test.go:9: jam\n"}
{"Action":"fail","Package":"shop","Test":"TestA/b"}
{"Action":"run","Package":"shop","Test":"TestC"}
{"Action":"output","Package":"shop","Output":"panic: late\n"}
{"Action":"fail","Package":"shop"}"#,
];

pub fn of(target: &str) -> io::Result<Vec<Vec<u8>>> {
    match target {
        "baseline" => {
            let sound = BASELINE
                .lines()
                .filter(|it| !it.starts_with(['<', '=', '>']) && !it.ends_with('2'));
            let sound = sound.collect::<Vec<_>>().join("\n");
            Ok([files("baselines", "toml")?, vec![BASELINE.into(), sound.into()]].concat())
        }
        "config" => Ok(files("docs", "md")?.iter().flat_map(|page| toml_blocks(page)).collect()),
        "reports" => Ok(REPORTS.map(Vec::from).into()),
        extension => files("rules", extension),
    }
}

fn files(folder: &str, extension: &str) -> io::Result<Vec<Vec<u8>>> {
    let (tree, ending) = (WorkingTree::open(Path::new(folder)), format!(".{extension}"));
    tree.paths().iter().filter(|it| it.ends_with(&ending)).map(|it| tree.read(it)).collect()
}

fn toml_blocks(page: &[u8]) -> Vec<Vec<u8>> {
    let page = String::from_utf8_lossy(page);
    page.split("```").filter_map(|it| it.strip_prefix("toml\n")).map(Vec::from).collect()
}
