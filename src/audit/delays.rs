//! The delays by role and purpose, and the time that they cost.

use std::collections::BTreeMap;

use crate::finding::{Delay, Purpose, Role};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: usize,
    pub with_reason: usize,
    /// How many have a known duration.
    pub timed: usize,
    /// The sum of the known durations.
    pub ms: f64,
}

impl Tally {
    fn add(&mut self, delay: &Delay) {
        self.count += 1;
        self.with_reason += usize::from(delay.has_reason);
        if let Some(ms) = delay.ms.filter(|it| it.is_finite()) {
            self.timed += 1;
            self.ms += ms;
        }
    }
}

pub struct Delays {
    /// Pauses come first.
    pub roles: Vec<(Role, Tally)>,
    /// Of the pauses. Bets come first.
    pub purposes: Vec<(Purpose, Tally)>,
    /// Only a pause is sure to hold a test up for its whole duration.
    pub pauses: Tally,
}

impl Delays {
    pub(super) fn of(delays: &[Delay]) -> Self {
        let roles = tallies(delays, |it| Some(it.role));
        let pauses = roles.iter().find(|(role, _)| *role == Role::Pause).map(|(_, it)| *it);
        Self {
            purposes: tallies(delays, |it| it.purpose),
            pauses: pauses.unwrap_or_default(),
            roles,
        }
    }
}

fn tallies<Key: Ord>(delays: &[Delay], key: impl Fn(&Delay) -> Option<Key>) -> Vec<(Key, Tally)> {
    let mut tallies: BTreeMap<Key, Tally> = BTreeMap::new();
    for (key, delay) in delays.iter().filter_map(|it| Some((key(it)?, it))) {
        tallies.entry(key).or_default().add(delay);
    }
    tallies.into_iter().rev().collect()
}
