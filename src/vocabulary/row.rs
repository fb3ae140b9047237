//! A row of the vocabulary, as it is written in TOML. `docs/vocabulary.md` describes it for users.

use serde::Deserialize;

use crate::model::Language;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Row {
    /// The language that the row is for; every language if left out.
    pub language: Option<Language>,
    /// What the calls do.
    pub is: Meaning,
    /// Patterns for the calls, such as `timers/promises.setTimeout` or `*.waitForTimeout`.
    #[serde(deserialize_with = "patterns")]
    pub calls: Vec<String>,
    /// For a function of the project, the file that declares it.
    pub file: Option<String>,
    /// The argument and options are those of the call that made the receiver.
    #[serde(default)]
    pub of_receiver: bool,
    /// The row applies only if one of these options is true.
    #[serde(default)]
    pub only_with: Vec<String>,
    /// For a duration of several arguments, the length of each one's unit.
    #[serde(default)]
    pub units: Vec<f64>,
    /// The length of the unit of a duration that is given as a bare number.
    pub bare_ms: Option<f64>,
    /// A number of tries includes the first.
    #[serde(default)]
    pub counts_first: bool,
    /// The argument after an assertion's subject is its matcher.
    #[serde(default)]
    pub checker: bool,
    /// The argument that holds the duration, budget, address or subject. The first is 1, and the receiver 0.
    pub argument: Option<usize>,
    /// Properties that hold that value when the argument is an object, with `.` for one within another.
    #[serde(default)]
    pub options: Vec<String>,
    /// A wait's budget when none is given, or the length of a duration's unit.
    pub ms: Option<f64>,
    /// The row applies only to a call with this many arguments.
    pub arity: Option<usize>,
    /// The call has its effect without being awaited.
    #[serde(default)]
    pub blocks: bool,
    /// The timers that a sleep uses or a fake clock governs, or the waits that share a default budget.
    #[serde(default)]
    pub timers: Vec<String>,
    /// What a matcher says of its subject.
    pub claim: Option<Claim>,
    /// The matcher says the opposite of its claim.
    #[serde(default)]
    pub negated: bool,
}

impl Row {
    /// The row of a call that is a sleep only by its name.
    pub(crate) fn sleep(ms: Option<f64>) -> Self {
        let mut row: Self =
            toml::from_str("is = 'sleep'\ncalls = []\nargument = 1").expect("a valid row");
        row.timers = super::words().usual_timers.iter().map(str::to_owned).collect();
        Self { ms, ..row }
    }

    /// A row that needs an argument and names none means the usual one.
    pub(super) fn fill_in_argument(&mut self) {
        let usual = match self.is {
            _ if !self.options.is_empty() => None,
            Meaning::Sleep | Meaning::Bind | Meaning::Expect | Meaning::Assert | Meaning::Same => {
                Some(1)
            }
            Meaning::Timer | Meaning::Interval => Some(2),
            _ => None,
        };
        self.argument = self.argument.or(usual);
    }
}

fn patterns<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let patterns = Vec::<String>::deserialize(deserializer)?;
    let is_malformed =
        |it: &&String| it.is_empty() || it.matches('{').count() != it.matches('}').count();
    match patterns.iter().find(is_malformed) {
        Some(bad) => Err(serde::de::Error::custom(format!(
            "the pattern `{bad}` is empty or has an unmatched brace"
        ))),
        None => Ok(patterns),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// Does nothing of note, whatever other rows say.
    Inert,
    /// Declares a test.
    Test,
    /// Declares a group of tests.
    Suite,
    /// Declares a hook that runs before each test.
    BeforeEach,
    /// Declares a hook that runs once, before the tests.
    BeforeAll,
    /// Declares a hook that runs after each test.
    AfterEach,
    /// Declares a hook that runs once, after the tests.
    AfterAll,
    /// Qualifies a test or suite, as `.only` does.
    Modifier,
    /// Keeps a test from running beside others that are marked so.
    Serial,
    /// Lets a test run beside others.
    Parallel,
    /// Sets the time-out of the test, suite or file that it is in.
    SetTimeout,
    /// Has the runner try a failed test again.
    Retry,
    /// Keeps a test from running.
    Skip,
    /// Waits for a fixed time.
    Sleep,
    /// Calls back once, after a time.
    Timer,
    /// Calls back again and again.
    Interval,
    /// Makes something that a loop can wait on again and again.
    Ticker,
    /// Makes something that is ready once a time is up.
    Alarm,
    /// Runs its last argument beside the caller once a time is up.
    Watchdog,
    /// Stops a timer or an interval.
    CancelTimer,
    /// Listens for a wait being called off.
    Abort,
    /// Makes a promise from a function that settles it.
    Promise,
    /// Turns a function that calls back into one that returns a promise.
    Promisify,
    /// Returns once something holds or its budget runs out.
    Wait,
    /// Waits for the next event of some kind, and knows nothing of earlier ones.
    NextEvent,
    /// Replaces the default budget of the waits that have the same `timers`.
    SetBudget,
    /// Waits for the first of several things.
    Race,
    /// Waits for its arguments.
    Join,
    /// Runs its callbacks before it finishes.
    Inline,
    /// Runs its callback when its receiver has finished.
    Then,
    /// Runs its argument beside the caller.
    Spawn,
    /// Tells a wait group that there is one more task.
    CountUp,
    /// Tells another task that this one has got so far.
    Signal,
    /// Calls its last argument for each element, and lists the results.
    MapEach,
    /// Starts a chain that ends in a matcher.
    Expect,
    /// Checks its arguments.
    Assert,
    /// Ends an `expect` chain, or names an assertion or a predicate.
    Matcher,
    /// Fails the test.
    Fail,
    /// Fails the test if its receiver is an error.
    Unwrap,
    /// Gives an error at once if what it looks for is not there yet.
    Probe,
    /// Installs a fake clock, or pauses the real one.
    FakeClock,
    /// Restores the real clock.
    RealClock,
    /// Reads the clock.
    Now,
    /// Gives the time since its argument, or between that and its receiver.
    Elapsed,
    /// Makes a duration.
    Duration,
    /// Adds its argument to its receiver.
    Sum,
    /// Gives its argument back, wrapped or converted.
    Same,
    /// Lays its arguments over each other, at every depth.
    Merge,
    /// Gives its receiver, or its argument where that is missing.
    Fallback,
    /// Fills the placeholders of a string.
    Format,
    /// Reads an environment variable.
    Environment,
    /// Declares a command-line flag.
    Flag,
    /// Sets or removes the environment variable that its first argument names.
    SetEnvironment,
    /// Puts environment variables back.
    RestoreEnvironment,
    /// Changes the working directory.
    SetDirectory,
    /// Replaces the global that its first argument names.
    SetGlobal,
    /// Puts replaced globals back.
    RestoreGlobals,
    /// Replaces a method of its first argument.
    Spy,
    /// Puts replaced methods back.
    RestoreSpies,
    /// Draws from a generator that differs on each run unless it is seeded.
    Random,
    /// Seeds that generator.
    Seed,
    /// Replaces a module with a mock.
    MockModule,
    /// Only prints.
    Log,
    /// Binds a port.
    Bind,
    /// Finds a free port by binding it, and lets it go again.
    PickPort,
    /// Gives the address that its receiver is bound to.
    Address,
    /// Closes a listener.
    Close,
    /// Starts to close a server, and returns nothing that can be awaited.
    BeginClose,
    /// Starts a server, which binds the ports in its options.
    Start,
    /// Runs another program.
    Subprocess,
    /// Starts a program that has been set up, and does not wait for it.
    Launch,
    /// Passes an argument to another program.
    ProgramArgument,
    /// Builds a project or starts a container.
    HeavyWork,
    /// Connects to the URL or address in its argument.
    Connect,
    /// Creates, writes or deletes the file at the path in its argument.
    WriteFile,
    /// Joins its receiver and arguments into a path.
    JoinPath,
    /// Gives a directory that all tests share, such as the system's temporary one.
    SharedDirectory,
    /// Makes a collection or a counter.
    Collection,
    /// Shows the whole of a collection or a counter.
    View,
    /// Names or makes a collection that has no order.
    HashMap,
    /// Goes through the elements of a collection.
    Iterate,
    /// Passes elements on in the order in which it gets them.
    KeepOrder,
    /// Compares its two arguments, element by element.
    Compare,
    /// Takes a lock.
    Lock,
    /// Runs its callback once for the whole process.
    Once,
    /// Adds to a collection or a counter.
    Fill,
    /// Changes a collection or a counter in another way.
    Mutate,
    /// Empties a collection, or sets a counter.
    Reset,
    /// Counts something across the whole process.
    ProcessFigure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    Equal,
    /// The subject's size is the expected value.
    Size,
    /// The subject is true, or there.
    Holds,
    /// The subject has no elements.
    Empty,
    AtLeast,
    AtMost,
    Contains,
    /// The subject was called: the expected number of times, if there is one.
    Called,
    /// The subject is an error.
    Fails,
    /// The matcher tries again until it passes.
    Retries,
}
