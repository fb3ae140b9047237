//! The word lists. `rules/vocabulary/words.toml` says what each is for.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Words {
    pub sleeps: List,
    pub sleep_fillers: List,
    pub sure_sleeps: List,
    pub timed_waits: List,
    pub durations: List,
    pub possible_sleeps: List,
    pub setters: List,
    pub timer_types: List,
    pub jitters: List,
    pub clocks: List,
    pub fake_clocks: List,
    pub timer_marks: List,
    pub aborts: List,
    pub usual_timers: List,
    pub timer_channels: List,
    pub fake_only: List,
    pub leave_real: List,
    pub advancing: List,
    pub faked_timers: List,
    pub replaced_timers: List,
    pub general_words: List,
    pub helper_folders: List,
    pub chain_starts: List,
    pub negations: List,
    pub take_matchers: List,
    pub take_negated_matchers: List,
    pub error_endings: List,
    pub failed_results: List,
    pub good_results: List,
    pub success_checks: List,
    pub error_variables: List,
    pub errors: List,
    pub initialisers: List,
    pub exits: List,
    pub error_variable_endings: List,

    pub test_handles: List,
    pub test_handle_types: List,
    pub nil_checks: List,
    pub differences: List,
    pub call_counts: List,
    pub file_checks: List,
    pub unlocks: List,
    pub call_words: List,
    pub call_recorders: List,
    pub checked_by_output: List,
    pub output_marks: List,
    pub buffer_reads: List,
    pub tries: List,
    pub single_look_expects: List,
    pub comparisons: List,
    pub good_statuses: List,
    pub stopping_checks: List,
    pub expected_failures: List,
    pub skip_marks: List,
    pub skip_options: List,
    pub failing_marks: List,
    pub title_options: List,
    pub body_options: List,
    pub hook_options: List,
    pub test_attribute_endings: List,
    pub benchmarks: List,
    pub fuzz_paths: List,
    pub plain_packages: List,
    pub directives: Vec<(String, String)>,
    pub statement_starts: List,
    pub constructions: List,
    pub declaration_starts: List,
    pub lend_this: List,
    pub copies: List,
    pub appends: List,
    pub filters: List,
    pub joins: List,
    pub sorts: List,
    pub list_makers: List,
    pub makers: List,
    pub channel_types: List,
    pub conversions: List,
    pub constructors: List,
    pub base_constructors: List,
    pub shared_cells: List,
    pub implicit_methods: List,
    pub module_resets: List,
    pub deferrals: List,
    pub sends: List,
    pub channel_closers: List,
    pub units: Vec<(List, f64)>,

    pub addresses: List,
    pub address_parts: List,
    pub transports: List,
    pub listening: List,
    pub port_flags: List,
    pub servers: List,
    pub abort_options: List,
    pub unix_networks: List,
    pub datagram_networks: List,
    pub network_calls: List,
    pub close_events: List,
    pub connection_droppers: List,
    pub public_endings: List,
    pub interceptors: List,
    pub reroutes: List,
    pub replaced_clients: List,
    pub diverting_options: List,
    pub temporary_folders: List,
    pub globals: List,
    pub environments: List,
    pub directory_reads: List,
    pub tidying: List,
    pub runner_objects: List,
    pub scoped_declarations: List,
    pub spy_replacers: List,
    pub once_endings: List,
    pub environment_restores: List,
    pub global_restores: List,
    pub spy_restores: List,
    pub clock_restores: List,
    pub blocking_endings: List,
    pub random_sources: List,
    pub turn_takers: List,
    pub group_spawns: List,
    pub supervisors: List,
    pub command_queues: List,
    pub retry_options: List,
    pub retry_counts: List,
    pub attempt_counters: List,
    pub retry_sections: List,
    pub config_wrappers: List,
    pub retry_tools: List,
    pub retry_scripts: List,
    pub retry_files: List,
    pub flaky: List,
    pub flaky_phrases: List,
    pub flaky_tags: List,
    pub issue_words: List,
    pub picks: List,
    pub concurrent_marks: List,
    pub serial_marks: List,
    pub ordered_marks: List,
    pub process_per_test: List,
    pub task_files: List,
    pub inert_extensions: List,
    pub workflow_folders: List,
    pub one_at_a_time: List,
    pub subscriptions: List,
    pub page_actions: List,
    pub triggers: List,
    pub tolerances: List,
    pub time_forms: List,
    pub slow_parts: List,
    pub time_setters: List,
    pub clock_objects: List,
    pub teardowns: List,
    pub hand_backs: List,
    pub requests: List,
    pub done_callbacks: List,
    pub test_enders: List,
    pub plans: List,
    pub promise_checks: List,
    pub promise_enders: List,
    pub places: List,
    pub destinations: List,
    pub unmasking_options: List,
    pub relayed: List,
    pub dialled: List,
    pub starters: List,
    pub own_ports: List,
    pub future_runners: List,
    pub test_starts: List,
    pub socket_settings: List,
    pub expectations: List,
    pub watches: List,
    pub limit_options: List,
    pub limit_titles: List,
    pub renders: List,
    pub emptiers: List,
    pub pollers: List,
    pub leftovers: List,
    pub transfers: List,
    pub programs: List,
    pub type_checks: List,
    pub closed_ports: List,
    pub conditions: List,
    pub pointer_actions: List,
    pub unbuilt_marks: List,
    pub fine_clocks: List,
    pub deadline_checks: List,
    pub removals: List,
    pub wholes: List,
    pub unknown_hosts: List,
    pub build_checks: List,
    pub quick_programs: List,
    pub forking_libraries: List,
    pub stubbers: List,
    pub own_networks: List,
    pub container_programs: List,
    pub mock_makers: List,
    pub thread_pools: List,
    pub looks: List,
    pub consumers: List,
    pub counting_matchers: List,
    pub soft_checks: List,
    pub cache_fills: List,
    pub clock_steps: List,
    pub label_names: List,
    pub budget_names: List,
    pub step_names: List,
    pub second_names: List,
    pub predicates: List,
    pub finders: List,
    pub standards: List,
}

pub(crate) fn words() -> &'static Words {
    static WORDS: LazyLock<Words> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/vocabulary/words.toml"))
            .expect("the word lists are valid")
    });
    &WORDS
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct List {
    words: Vec<String>,
    /// A bit for the [`shape`] of each word, by which most other words are told at once.
    shapes: [u64; 4],
}

impl From<Vec<String>> for List {
    fn from(words: Vec<String>) -> Self {
        let mut shapes = [0; 4];
        words.iter().map(|it| shape(it)).for_each(|(index, bit)| shapes[index] |= bit);
        Self { words, shapes }
    }
}

/// Made of a word's length and its first letter, in any case.
fn shape(word: &str) -> (usize, u64) {
    let number = word.len() % 8 * 32 + usize::from(word.bytes().next().unwrap_or(0) % 32);
    (number / 64, 1 << (number % 64))
}

impl Words {
    /// Whether a variable is named for holding an error.
    pub(crate) fn names_error(&self, variable: &str) -> bool {
        self.error_variables.has(variable) || self.error_variable_endings.ends(variable)
    }
}

impl List {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.iter().map(String::as_str)
    }

    fn may_have(&self, word: &str) -> bool {
        let (index, bit) = shape(word);
        self.shapes[index] & bit != 0
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.may_have(name) && self.iter().any(|it| it == name)
    }

    pub(crate) fn starts(&self, text: &str) -> bool {
        self.iter().any(|it| text.starts_with(it))
    }

    pub(crate) fn ends(&self, text: &str) -> bool {
        self.iter().any(|it| text.ends_with(it))
    }

    /// Whether one is anywhere in a text, as it is written.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.iter().any(|it| text.contains(it))
    }

    /// The same in any case, for a list in lower case.
    pub(crate) fn is_in_any_case(&self, text: &str) -> bool {
        self.is_in(&text.to_lowercase())
    }

    pub(crate) fn has_any_case(&self, word: &str) -> bool {
        self.may_have(word) && self.iter().any(|it| it.eq_ignore_ascii_case(word))
    }

    /// Whether one is a whole word of an identifier.
    pub(crate) fn is_word_of(&self, name: &str) -> bool {
        words_of(name).any(|it| self.has_any_case(it))
    }
}

/// The words of an identifier in any style: `wait`, `For` and `MS` for `waitFor_MS`.
pub(crate) fn words_of(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|it: char| !it.is_ascii_alphabetic());
        let ends_word = |pair: &[u8]| {
            !pair[1].is_ascii_alphabetic()
                || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        };
        let word;
        (word, rest) = rest.split_at(
            rest.as_bytes().windows(2).position(ends_word).map_or(rest.len(), |at| at + 1),
        );
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(super::words_of("_waitFor_MS2é").collect::<Vec<_>>(), ["wait", "For", "MS"]);
    }
}
