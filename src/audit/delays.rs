//! The delays by role, and the time that they cost.

use std::collections::BTreeMap;

use crate::finding::{Delay, Role};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: usize,
    pub with_reason: usize,
    /// How many have a known duration.
    pub timed: usize,
    /// The sum of the known durations.
    pub ms: f64,
}

pub struct Delays {
    /// Pauses come first.
    pub roles: Vec<(Role, Tally)>,
    /// Only a pause is sure to hold a test up for its whole duration.
    pub pauses: Tally,
}

impl Delays {
    pub(super) fn of(delays: &[Delay]) -> Self {
        let mut roles: BTreeMap<Role, Tally> = BTreeMap::new();
        for delay in delays {
            let tally = roles.entry(delay.role).or_default();
            tally.count += 1;
            tally.with_reason += usize::from(delay.has_reason);
            if let Some(ms) = delay.ms.filter(|it| it.is_finite()) {
                tally.timed += 1;
                tally.ms += ms;
            }
        }
        let pauses = roles.get(&Role::Pause).copied().unwrap_or_default();
        Self { roles: roles.into_iter().rev().collect(), pauses }
    }
}
