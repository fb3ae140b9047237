use std::time::Duration;

fn block_on_any<F: Future>(work: F, runtime: Runtime) {
    match runtime {
        Runtime::One => one::run(work),
        Runtime::Other => other::run(work),
    }
}

#[test]
fn on_each_runtime() {
    let slow = async {
        tokio::time::sleep(Duration::from_millis(30)).await; // quiet: the code under test is given it
    };
    block_on_any(
        async {
            shop::serve(slow);
            tokio::time::sleep(Duration::from_millis(30)).await; // expect: unlabelled-wait
        },
        Runtime::One,
    );
}
