//! A delay is seen however the project spells it, and a look-alike is not.

mod support;

use support::{Annotated, Claim, LANGUAGES, assert_none};

/// Requires that the lines with a `role` marker, and no others, start a delay with that role.
#[track_caller]
fn assert_roles(files: &[(&str, &str)]) {
    let mut annotated = Annotated::default();
    let scaffold = LANGUAGES.iter().flat_map(|it| it.scaffold);
    scaffold.chain(files).for_each(|(path, text)| annotated.insert(path, text));
    let scan = annotated.project.scan();
    let mut marked: Vec<_> = (annotated.markers.iter())
        .filter_map(|it| match it.claim {
            Claim::Role(role) => Some(format!("{}:{} {}", it.path, it.line, role.name())),
            _ => None,
        })
        .collect();
    let mut found: Vec<_> = (scan.delays.iter())
        .map(|it| format!("{}:{} {}", it.place.path, it.place.line, it.role.name()))
        .collect();
    marked.sort();
    found.sort();
    assert_none(&scan.problems.iter().map(|it| it.message.clone()).collect::<Vec<_>>());
    assert_eq!(found, marked);
}

#[test]
fn typescript_product_helpers_with_extras() {
    let product = "
export function rest(ms, signal) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    signal?.addEventListener('abort', () => { clearTimeout(timer); reject(signal.reason); });
  });
}
export class Pacer {
  static async breathe(ms) { console.log('pausing'); await rest(ms * 2); }
  async settle() {
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  async flush() { await rest(5); await this.socket.write(this.rows); }
  later(ms, callback) { this.handle = setTimeout(() => callback(), ms); }
}";
    let test = "
import { idle, Pacer } from '../src/index';
async function waitMs(ms) {
  await act(async () => { await new Promise((done) => { new Pacer().later(ms, done); }); });
}
test('a', async () => {
  await idle(20); // role: pause
  await Pacer.breathe(20); // role: pause
  const pacer = new Pacer();
  await pacer.settle(); // role: pause
  await waitMs(20); // role: pause
  await pacer.flush();
});";
    assert_roles(&[
        ("src/time.ts", product),
        ("src/index.ts", "export { rest as idle, Pacer } from './time';"),
        ("tests/a.test.ts", test),
    ]);
}

#[test]
fn typescript_calls_that_are_out_of_sight() {
    let test = "
import kit from 'unknown-kit';
test('a', async () => {
  await kit.wait(100); // role: pause
  await kit.wait(randomBetween(10, 90)); // role: pause
  await app.Promise.delay(10 * app.factor); // role: pause
  await app.start()
    .then(() => app.send())
    .delay(40); // role: pause
  await kit.wait(() => app.ready);
  await kit.wait('ready');
  await app.pause();
  await latch.wait(2);
  await fakeClock.sleep(100);
});";
    assert_roles(&[("tests/a.test.ts", test)]);
}

#[test]
fn effect_s_test_clock_governs_its_sleeps() {
    let test = "
import { it } from '@effect/vitest';
import { Effect, TestClock } from 'effect';
it.effect('a', () => Effect.gen(function* () {
  yield* TestClock.withLive(Effect.sleep('100 millis')); // role: pause
  yield* Effect.sleep('1 second'); // role: virtual
}));
it.live('b', () => Effect.gen(function* () {
  yield* Effect.sleep(50); // role: pause
}));";
    assert_roles(&[("tests/a.test.ts", test)]);
}

#[test]
fn rust_traits_generics_and_cfg_branches() {
    let product = r#"
use std::time::Duration;
pub trait Runtime { fn rest(span: Duration) -> Rest; fn doze(&self, span: Duration); }
pub struct Real;
impl Runtime for Real {
    fn rest(span: Duration) -> Rest { tokio::time::sleep(span) }
    fn doze(&self, span: Duration) { std::thread::sleep(span) }
}
#[cfg(feature = "tokio")]
pub async fn idle(span: Duration) { tokio::time::sleep(span).await }
#[cfg(not(feature = "tokio"))]
pub async fn idle(span: Duration) { async_std::task::sleep(span).await }
pub struct Timer { due: Instant }
impl Timer { pub fn new(span: Duration) -> Self { Self { due: Instant::now() + span } } }
pub struct World;
impl World {
    pub fn with_virtual_time() -> Self { Self }
    pub async fn sleep(&self, span: Duration) { self.scheduler.sleep(span).await }
}"#;
    let test = "
use example::{Real, Runtime, Timer, World};
use std::time::Duration;
const SPAN: Duration = Duration::from_millis(20);
async fn exercise<R: Runtime>(shared: &dyn Runtime) {
    start();
    R::rest(SPAN).await; // role: pause
    shared.doze(SPAN); // role: pause
    assert!(done());
}
#[tokio::test]
async fn a() {
    exercise::<Real>(&Real).await;
    Real::rest(SPAN).await; // role: pause
    example::idle(SPAN).await; // role: pause
    Timer::new(SPAN).await; // role: pause
    Timer::new(SPAN);
    let world = World::with_virtual_time();
    world.sleep(SPAN).await;
}";
    assert_roles(&[("src/lib.rs", product), ("tests/a.rs", test)]);
}

#[test]
fn go_helpers_that_can_be_called_off() {
    let product = r#"package pace

import (
	"context"
	"time"
)

func Rest(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(span):
		return nil
	}
}

type Recorder struct{ rows []string }

func (r *Recorder) Wait(count int) []string {
	if len(r.rows) < count {
		time.Sleep(time.Millisecond)
	}
	return r.rows
}
"#;
    let test = r#"package example

import (
	"testing"
	"time"

	"example.com/example/go-pace"
)

func TestA(t *testing.T) {
	pace.Rest(t.Context(), time.Second) // role: pause
	recorder := &pace.Recorder{}
	recorder.Wait(1)
}
"#;
    assert_roles(&[("go-pace/pace.go", product), ("a_test.go", test)]);
}

#[test]
fn a_method_is_looked_for_only_in_the_packages_that_a_test_can_see() {
    let delays = |manifest: &str, import: &str| {
        let mut project = support::Project::default();
        project.insert("kit/package.json", r#"{"name": "kit", "main": "pacer.ts"}"#);
        project.insert(
            "kit/pacer.ts",
            "export class Pacer {\n  async settle() {\n    await new Promise((r) => setTimeout(r, 40));\n  }\n}",
        );
        project.insert("web/package.json", manifest);
        let test = "test('paces', async ({ pacer }) => { await pacer.settle(); });";
        project.insert("web/a.test.ts", &format!("{import}\n{test}"));
        project.scan().delays.len()
    };
    assert_eq!(delays("{}", ""), 0);
    assert_eq!(delays(r#"{"devDependencies": {"kit": "*"}}"#, ""), 1);
    assert_eq!(delays("{}", "import '../kit/pacer';"), 1);
}
