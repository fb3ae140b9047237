//! What a piece of text is about. `rules/vocabulary/topics.toml` has the words of each topic.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::words_of;
use crate::model::Node;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Topics: u64 {
        const LIFETIME = 1;
        const LIMIT = 1 << 1;
        const WINDOW = 1 << 2;
        const PERIOD = 1 << 3;
        const STAMP = 1 << 4;
        const PASSING = 1 << 5;
        const PROGRESS = 1 << 6;
        const ALLOWANCE = 1 << 7;
        const CHANCE = 1 << 8;
        const DENIAL = 1 << 9;
        const PROHIBITION = 1 << 10;
        const DEPARTURE = 1 << 11;
        const CONSTANCY = 1 << 12;
        const STARTING = 1 << 13;
        const SUBSCRIBING = 1 << 14;
        const SENDING = 1 << 15;
        const ENDING = 1 << 16;
        const SILENCING = 1 << 17;
        const STORING = 1 << 18;
        const EMPTYING = 1 << 19;
        const SWEEPING = 1 << 20;
        const REACHING = 1 << 21;
        const ACTIVITY = 1 << 22;
        const STATUS = 1 << 23;
        const BACKGROUND = 1 << 24;
        const COMPLETION = 1 << 25;
        const AWAITING = 1 << 26;
        const ANSWER = 1 << 27;
        const CHECKING = 1 << 28;
        const STANDSTILL = 1 << 29;
        const SERVING = 1 << 30;
        const FINDING = 1 << 31;
        const FLUSHING = 1 << 32;
        const PAUSING = 1 << 33;
        const READING = 1 << 34;
        const ASSERTING = 1 << 35;
        const VOID = 1 << 36;
        const RECEIVING = 1 << 37;
        const BINDING = 1 << 38;
        const AMBLING = 1 << 39;
    }
}

/// The entries, each between spaces unless it is open at that end, and the topic of each.
static ENTRIES: LazyLock<(AhoCorasick, Vec<Topics>)> = LazyLock::new(|| {
    let lists: BTreeMap<String, Vec<String>> =
        toml::from_str(include_str!("../../rules/vocabulary/topics.toml"))
            .expect("the topics are valid");
    let entries = lists.iter().flat_map(|(name, entries)| {
        let topic = Topics::from_name(&name.to_uppercase()).expect("a known topic");
        entries.iter().map(move |it| (format!(" {it} ").replace(" *", "").replace("* ", ""), topic))
    });
    let (patterns, topics): (Vec<_>, Vec<_>) = entries.unzip();
    (AhoCorasick::new(patterns).expect("few enough entries"), topics)
});

impl Topics {
    pub(crate) fn of(text: &str) -> Self {
        Self::of_all([text])
    }

    /// What a name's first word is about.
    pub(crate) fn of_start(name: &str) -> Self {
        Self::of_all(words_of(name).next())
    }

    /// What the names in some code are about. Its literals are left out.
    pub(crate) fn of_names<'a>(code: impl IntoIterator<Item = Node<'a>>) -> Self {
        Self::of_all(code.into_iter().filter(|it| !it.is_literal()).map(Node::name))
    }

    fn of_all<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut plain = String::with_capacity(64);
        for text in texts.into_iter().filter(|it| !it.is_empty()) {
            words_of(text).for_each(|word| plain.extend([" ", word]));
            plain.push_str(" .");
        }
        plain.make_ascii_lowercase();
        let (matcher, topics) = &*ENTRIES;
        matcher.find_overlapping_iter(&plain).map(|it| topics[it.pattern()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Topics;

    #[test]
    fn entries_match_words_and_not_their_parts() {
        assert_eq!(Topics::of("maxAgeMs"), Topics::LIFETIME);
        assert_eq!(Topics::of("KEY_EXPIRATION"), Topics::LIFETIME);
        assert_eq!(Topics::of("it hasn't"), Topics::DENIAL);
        assert_eq!(Topics::of("a little page of notes"), Topics::empty());
    }
}
