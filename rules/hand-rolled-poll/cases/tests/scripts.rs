use std::thread::sleep;

use acme::{Step, crew, script};

#[test]
fn plays_a_script() {
    for step in script() { // quiet: each step is looked at once
        match step {
            Step::Stop => break,
            Step::Rest(length) => sleep(length),
        }
    }
}

#[test]
fn sends_the_crew_home() {
    let mut crew = crew();
    while !crew.is_empty() { // quiet: the loop itself empties the list
        crew.remove(0);
        sleep(acme::SHIFT);
    }
}
