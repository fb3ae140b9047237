//! Finds the few things, of many, that together bring something about.

use anyhow::Result;

/// `shows` must hold for all the candidates, and not for none. Each culprit costs a binary search
/// and one more try. Nothing if more than `most` are needed.
pub(super) fn culprits<T: Clone>(
    mut candidates: &[T],
    most: usize,
    mut shows: impl FnMut(&[T]) -> Result<bool>,
) -> Result<Option<Vec<T>>> {
    if let [only] = candidates {
        return Ok(Some(vec![only.clone()]));
    }
    let mut found = Vec::new();
    while found.len() < most && !candidates.is_empty() {
        // The shortest start of the list that shows it ends with a culprit.
        let (mut too_short, mut enough) = (0, candidates.len());
        while enough - too_short > 1 {
            let middle = too_short.midpoint(enough);
            match shows(&[&candidates[..middle], &found].concat())? {
                true => enough = middle,
                false => too_short = middle,
            }
        }
        found.insert(0, candidates[too_short].clone());
        candidates = &candidates[..too_short];
        if shows(&found)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::culprits;

    #[test]
    fn one_of_two_hundred_takes_nine_tries() -> anyhow::Result<()> {
        let all = Vec::from_iter(0..200);
        for guilty in 0..200 {
            let mut tries = 0;
            let found = culprits(&all, 3, |it| {
                tries += 1;
                Ok(it.contains(&guilty))
            })?;
            assert_eq!(found, Some(vec![guilty]));
            assert!(tries <= 9, "{tries}");
        }
        Ok(())
    }

    #[test]
    fn several_may_be_needed_together() -> anyhow::Result<()> {
        let all = Vec::from_iter(0..50);
        let shows = |it: &[i32]| Ok([3, 17, 40].iter().all(|guilty| it.contains(guilty)));
        assert_eq!(culprits(&all, 3, shows)?, Some(vec![3, 17, 40]));
        assert_eq!(culprits(&all, 2, shows)?, None);
        Ok(())
    }
}
