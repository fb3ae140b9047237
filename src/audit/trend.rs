//! Debt over time.

pub struct Trend {
    pub origin: Origin,
    /// Oldest first. The last is the scan that the audit is of.
    pub points: Vec<Point>,
}

impl Trend {
    /// A commit may be dated ahead of the clock, or in a time zone that is.
    pub fn ending_with(origin: Origin, mut points: Vec<Point>, mut today: Point) -> Option<Self> {
        let last = points.last()?;
        (today.time, today.date) = (today.time.max(last.time), today.date.max(last.date.clone()));
        points.push(today);
        Some(Self { origin, points })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The commits that changed the baseline.
    Baseline,
    /// Past commits, scanned with today's rules and configuration.
    Scans,
}

pub struct Point {
    /// As `YYYY-MM-DD`.
    pub date: String,
    /// In seconds since 1970.
    pub time: i64,
    pub commit: Option<String>,
    /// The findings of gated rules.
    pub total: usize,
}

/// At most `count` of some times, oldest first, spread evenly from the first to the last. Gives their indices.
pub fn spread(times: &[i64], count: usize) -> Vec<usize> {
    let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return Vec::new() };
    if times.len() <= count {
        return (0..times.len()).collect();
    }
    let mut picked: Vec<usize> = Vec::new();
    for step in 0..count {
        let target = if count == 1 {
            last
        } else {
            first + (last - first) * step as i64 / (count as i64 - 1)
        };
        // A quiet spell must not use up picks, and enough must be left for the rest.
        let (earliest, latest) =
            (picked.last().map_or(0, |it| it + 1), times.len() - (count - step));
        let nearest =
            if step + 1 == count { latest } else { times.partition_point(|&time| time < target) };
        picked.push(nearest.clamp(earliest, latest));
    }
    picked
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn picks_follow_time_and_keep_both_ends() {
        assert_eq!(spread(&[0, 1, 2, 3, 50, 98, 99, 100], 3), [0, 4, 7]);
        assert_eq!(spread(&[7, 7, 7, 7, 7], 3), [0, 1, 4]);
        assert_eq!(spread(&[1, 2, 3], 1), [2]);
        assert_eq!(spread(&[1, 2], 5), [0, 1]);
    }
}
