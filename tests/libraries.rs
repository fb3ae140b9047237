//! The built-in vocabulary, held to a minimal use of each library.
//!
//! An entry gives its imports and the body of a test. In a body, `$` is a fixed delay.

mod support;

use flakeratchet::finding::{Finding, Role, Scan};
use support::{LANGUAGES, Language, Project, assert_none};

/// How one language's entries become a test file.
struct Frame {
    language: &'static Language,
    file: &'static str,
    test: &'static str,
    pause: &'static str,
}

const TS: &Frame = &Frame {
    language: &LANGUAGES[0],
    file: "IMPORTS;\nCODE\n",
    test: "test('a', async (t) => {\nBODY\n});",
    pause: "await new Promise((resolve) => setTimeout(resolve, 70))",
};
const RUST: &Frame = &Frame {
    language: &LANGUAGES[1],
    file: "use std::time::Duration;\nIMPORTS\nCODE\n",
    test: "#[tokio::test]\nasync fn a() {\nBODY;\n}",
    pause: "std::thread::sleep(Duration::from_millis(70))",
};
const GO: &Frame = &Frame {
    language: &LANGUAGES[2],
    file: "package example\nimport (\n\"testing\"\n\"time\"\nIMPORTS\n)\nCODE\n",
    test: "func TestA(t *testing.T) {\nBODY\n}",
    pause: "time.Sleep(70 * time.Millisecond)",
};

impl Frame {
    fn project(&self, imports: &str, code: &str) -> Project {
        let mut project = Project::default();
        for (path, text) in self.language.scaffold {
            project.insert(path, text);
        }
        let code = code.replace('$', self.pause);
        let text = self.file.replace("IMPORTS", imports).replace("CODE", &code);
        project.insert(self.language.default_path, &text);
        project
    }

    fn with_test(&self, imports: &str, body: &str) -> Project {
        self.project(imports, &self.test.replace("BODY", body))
    }
}

type Entry = (&'static Frame, &'static str, &'static str);
/// An entry, and what is expected of it.
type Expecting<T> = (&'static Frame, &'static str, &'static str, T);

/// Each is a pause of so many milliseconds.
#[rustfmt::skip]
const SLEEPS: &[Expecting<f64>] = &[
    (TS, "import { sleep } from 'radash'", "await sleep(70)", 70.0),
    (TS, "import { sleep } from 'radashi'", "await sleep(70)", 70.0),
    (TS, "import { sleep } from '@antfu/utils'", "await sleep(70)", 70.0),
    (TS, "import { delay } from 'es-toolkit/promise'", "await delay(70)", 70.0),
    (TS, "import wait from 'waait'", "await wait(70)", 70.0),
    (TS, "import nap from 'await-sleep'", "await nap(70)", 70.0),
    (TS, "import { wait } from 'ts-retry-promise'", "await wait(70)", 70.0),
    (TS, "import { setTimeout } from 'timers-promises'", "await setTimeout(70)", 70.0),
    (TS, "import { aTimeout } from '@open-wc/testing'", "await aTimeout(70)", 70.0),
    (TS, "import { aTimeout } from '@open-wc/testing-helpers'", "await aTimeout(70)", 70.0),
    (TS, "import { delay } from 'jsr:@std/async@1/delay'", "await delay(70)", 70.0),
    (TS, "", "await browser.pause(70)", 70.0),
    (TS, "", "await this.browser.pause(70)", 70.0),
    (TS, "import { browser } from '@wdio/globals'", "await browser.pause(70)", 70.0),
    (TS, "import { remote } from 'webdriverio'", "const app = await remote({}); await app.pause(70)", 70.0),
    (TS, "", "await driver.sleep(70)", 70.0),
    (TS, "import { Builder } from 'selenium-webdriver'", "const app = await new Builder().forBrowser('firefox').build(); await app.sleep(70)", 70.0),
    (RUST, "", "gloo_timers::future::sleep(Duration::from_millis(70)).await", 70.0),
    (RUST, "use gloo_timers::future::TimeoutFuture;", "TimeoutFuture::new(70).await", 70.0),
    (RUST, "use embassy_time::Timer;", "Timer::after(embassy_time::Duration::from_millis(70)).await", 70.0),
    (RUST, "use embassy_time::Timer;", "Timer::after_micros(70_000).await", 70.0),
    (RUST, "use embassy_time::Timer;", "Timer::after_millis(70).await", 70.0),
    (RUST, "use embassy_time::Timer;", "Timer::after_secs(7).await", 7000.0),
    (RUST, "", "embassy_time::block_for(embassy_time::Duration::from_millis(70))", 70.0),
    (RUST, "", "std::thread::sleep(Duration::from_hours(2))", 7_200_000.0),
    (GO, r#""github.com/jonboulle/clockwork""#, "clockwork.NewRealClock().Sleep(time.Second)", 1000.0),
    (GO, r#""github.com/benbjohnson/clock""#, "c := clock.New(); c.Sleep(time.Second)", 1000.0),
    (TS, "", "cy.get('a').find('b').first().click().wait(70)", 70.0),
    (TS, "import { firstValueFrom, timer } from 'rxjs'", "await firstValueFrom(timer(70))", 70.0),
    (RUST, "use crossbeam_channel::after;", "after(Duration::from_millis(70)).recv()", 70.0),
    (RUST, "", "std::thread::sleep(Duration::new(1, 500_000_000))", 1500.0),
    (TS, "import { delay } from 'jsr:@std/async@^1.0.5/delay'", "await delay(70)", 70.0),
    (TS, "import { Effect } from 'effect'", "await Effect.runPromise(Effect.sleep(70))", 70.0),
];

/// Each has a budget of so many milliseconds.
#[rustfmt::skip]
const WAITS: &[Expecting<f64>] = &[
    (TS, "import { waitUntil } from 'async-wait-until'", "await waitUntil(ready)", 5000.0),
    (TS, "import { waitUntil } from 'async-wait-until'", "await waitUntil(ready, { timeout: 900 })", 900.0),
    (TS, "import until from 'async-wait-until'", "await until(ready, 900)", 900.0),
    (TS, "import { browser } from '@wdio/globals'", "await browser.waitUntil(ready, { timeout: 900 })", 900.0),
    (TS, "", "await button.waitForDisplayed({ timeout: 900 })", 900.0),
    (TS, "import { retry } from 'ts-retry-promise'", "await retry(ready, { timeout: 900 })", 900.0),
    (TS, "import waitOn from 'wait-on'", "await waitOn({ resources, timeout: 900 })", 900.0),
    (TS, "import waitPort from 'wait-port'", "await waitPort({ port, timeout: 900 })", 900.0),
    (TS, "import { pEvent } from 'p-event'", "await pEvent(job, 'done', { timeout: 900 })", 900.0),
    (TS, "import pTimeout from 'p-timeout'", "await pTimeout(job, { milliseconds: 900 })", 900.0),
    (TS, "import { withTimeout } from 'es-toolkit'", "await withTimeout(run, 900)", 900.0),
    (TS, "import { waitUntil } from '@open-wc/testing'", "await waitUntil(ready, 'late')", 1000.0),
    (TS, "import { waitUntil } from '@open-wc/testing-helpers'", "await waitUntil(ready, 'late', { timeout: 900 })", 900.0),
    (TS, "import { waitUntil } from '@ember/test-helpers'", "await waitUntil(ready)", 1000.0),
    (TS, "import { waitUntil } from '@ember/test-helpers'", "await waitUntil(ready, { timeout: 900 })", 900.0),
    (TS, "import { renderHook } from '@testing-library/react-hooks'", "const { waitForNextUpdate } = renderHook(useJob); await waitForNextUpdate()", 1000.0),
    (TS, "import { renderHook } from '@testing-library/react-hooks'", "await renderHook(useJob).waitForNextUpdate({ timeout: 900 })", 900.0),
    (TS, "import { renderHook } from '@testing-library/react-hooks'", "await renderHook(useJob).waitForValueToChange(read, { timeout: 900 })", 900.0),
    (TS, "import { once } from 'node:events'", "await once(job, 'done', { signal: AbortSignal.timeout(900) })", 900.0),
    (TS, "", "Atomics.wait(flags, 0, 0, 900)", 900.0),
    (RUST, "", "std::thread::park_timeout(Duration::from_secs(9))", 9000.0),
    (RUST, "use wait_timeout::ChildExt;", "child.wait_timeout(Duration::from_secs(9))", 9000.0),
    (RUST, "", "changed.wait_timeout(guard, Duration::from_secs(9))", 9000.0),
    (RUST, "use parking_lot::Condvar;", "let changed = Condvar::new(); changed.wait_for(&mut guard, Duration::from_secs(9))", 9000.0),
    (RUST, "", "sender.send_timeout(1, Duration::from_secs(9))", 9000.0),
    (RUST, "use assert_cmd::Command;", r#"Command::cargo_bin("app").unwrap().arg("run").timeout(Duration::from_secs(9)).assert()"#, 9000.0),
    (GO, GOMEGA, "Eventually(ready).Should(BeTrue())", 1000.0),
    (GO, GOMEGA, "Consistently(ready).Should(BeTrue())", 100.0),
    (GO, GOMEGA, "Consistently(ready, time.Minute).Should(BeTrue())", 60_000.0),
    (GO, GOMEGA, "Eventually(ready).WithTimeout(time.Minute).Should(BeTrue())", 60_000.0),
    (GO, GOMEGA, "Eventually(ready).ProbeEvery(time.Second).Within(time.Minute).Should(BeTrue())", 60_000.0),
    (GO, GOMEGA, "EventuallyWithOffset(1, ready, time.Minute).Should(BeTrue())", 60_000.0),
    (GO, GOMEGA, "ConsistentlyWithOffset(1, ready).Should(BeTrue())", 100.0),
    (GO, r#""gotest.tools/v3/poll""#, "poll.WaitOn(t, ready)", 10_000.0),
    (GO, r#""gotest.tools/v3/poll""#, "poll.WaitOn(t, ready, poll.WithTimeout(time.Minute))", 60_000.0),
    (GO, KUBERNETES, "wait.PollImmediate(time.Second, time.Minute, ready)", 60_000.0),
    (GO, KUBERNETES, "wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, ready)", 60_000.0),
    (GO, TESTIFY, "assert.New(t).Never(ready, time.Minute, time.Second)", 60_000.0),
    (GO, TESTIFY, "assert.EventuallyWithT(t, ready, time.Minute, time.Second)", 60_000.0),
    (GO, "", "s.Require().EventuallyWithT(ready, time.Minute, time.Second)", 60_000.0),
    (GO, GOMEGA, "Eventually(ready, 3600).Should(BeTrue())", 3_600_000.0),
    (GO, GOMEGA, r#"Eventually(ready, "1h").Should(BeTrue())"#, 3_600_000.0),
    (TS, "import { configure, waitFor } from '@testing-library/dom'", "configure({ asyncUtilTimeout: 9000 }); await waitFor(ready)", 9000.0),
];

/// Each binds port 8080.
#[rustfmt::skip]
const BINDS: &[Entry] = &[
    (TS, "import { getLocal } from 'mockttp'", "await getLocal().start(8080)"),
    (TS, "import { Server } from 'socket.io'", "const io = new Server(); io.attach(8080)"),
    (RUST, "use quinn::Endpoint;", r#"Endpoint::server(config, "127.0.0.1:8080".parse().unwrap())"#),
    (RUST, "use quinn::Endpoint;", r#"Endpoint::client("127.0.0.1:8080".parse().unwrap())"#),
    (RUST, "", r#"rouille::start_server("localhost:8080", handle)"#),
    (RUST, "", r#"rouille::Server::new("localhost:8080", handle)"#),
    (RUST, "", "mockito::Server::new_with_port(8080)"),
    (RUST, "use mockito::{Server, ServerOpts};", "Server::new_with_opts(ServerOpts { host, port: 8080, assert_on_drop })"),
    (RUST, "use mockito::{Server, ServerOpts};", "Server::new_with_opts(ServerOpts { port: 8080, ..Default::default() })"),
    (RUST, "use actix_web::HttpServer;", r#"HttpServer::new(app).workers(1).bind(("127.0.0.1", 8080))"#),
    (RUST, "use actix_web::HttpServer;", r#"HttpServer::new(app).bind_openssl("127.0.0.1:8080", tls)"#),
    (RUST, "use actix_web::HttpServer;", r#"HttpServer::new(app).bind_rustls_0_23("127.0.0.1:8080", tls)"#),
    (GO, r#""net""#, r#"var config net.ListenConfig; config.Listen(ctx, "tcp", ":8080")"#),
    (GO, r#""net""#, r#"config := &net.ListenConfig{}; config.ListenPacket(ctx, "udp", ":8080")"#),
    (GO, r#""github.com/gin-gonic/gin""#, r#"router := gin.Default(); go router.Run(":8080")"#),
    (GO, r#""github.com/gin-gonic/gin""#, r#"gin.New().RunTLS(":8080", cert, key)"#),
    (GO, r#""github.com/labstack/echo/v4""#, r#"e := echo.New(); go e.Start(":8080")"#),
    (GO, r#""github.com/labstack/echo/v4""#, r#"echo.New().StartTLS(":8080", cert, key)"#),
    (GO, r#""github.com/gofiber/fiber/v2""#, r#"app := fiber.New(); go app.Listen(":8080")"#),
    (GO, r#""github.com/valyala/fasthttp""#, r#"fasthttp.ListenAndServe(":8080", handle)"#),
    (GO, r#""github.com/valyala/fasthttp""#, r#"s := &fasthttp.Server{}; s.ListenAndServeTLS(":8080", cert, key)"#),
    (GO, r#""github.com/miekg/dns""#, r#"dns.ListenAndServe(":8080", "udp", handle)"#),
    (GO, r#""github.com/miekg/dns""#, r#"s := &dns.Server{Addr: ":8080"}; s.ListenAndServe()"#),
    (RUST, "use actix_web::HttpServer;", r#"HttpServer::new(app).backlog(8).workers(1).bind("127.0.0.1:8080")"#),
    (TS, "import Hapi from '@hapi/hapi'", "const server = Hapi.server({ port: 8080 }); await server.start()"),
    (TS, "import { preview } from 'vite'", "await preview({ preview: { port: 8080, strictPort: true } })"),
    (TS, "import { createServer } from 'vite'", "const server = await createServer({ server: { port: 8080, strictPort: true } }); await server.listen()"),
];

/// Each bets on its delay being long enough.
#[rustfmt::skip]
const ASSERTIONS: &[Entry] = &[
    (TS, CHAI, "$; assert.isNotNull(job.result)"),
    (TS, CHAI, "$; assert.instanceOf(job.result, Report)"),
    (TS, CHAI, "$; assert.property(job, 'result')"),
    (TS, CHAI, "$; assert.sameMembers(job.rows, [1, 2])"),
    (TS, CHAI, "$; assert.closeTo(job.progress, 1, 0.1)"),
    (TS, SINON, "$; sinon.assert.calledOnceWithExactly(spy, 1)"),
    (TS, SINON, "const mock = sinon.mock(job); $; mock.verify()"),
    (TS, SINON, "const sandbox = sinon.createSandbox(); $; sandbox.verifyAndRestore()"),
    (TS, "import nock from 'nock'", "const scope = nock(url).get('/').reply(200); $; scope.done()"),
    (TS, "import nock from 'nock'", "const scope = nock(url); $; scope.done()"),
    (TS, "import { test } from 'qunit'", "$; assert.true(job.done)"),
    (TS, "import * as must from 'uvu/assert'", "$; must.is(job.state, 'done')"),
    (TS, "import { type } from 'uvu/assert'", "$; type(job.result, 'string')"),
    (TS, "import { instance } from 'uvu/assert'", "$; instance(job.result, Report)"),
    (TS, "import { snapshot } from 'uvu/assert'", "$; snapshot(job.log, 'done')"),
    (TS, "import { fixture } from 'uvu/assert'", "$; fixture(job.log, 'done')"),
    (TS, "import { test } from 'tap'", "$; t.has(job, { done: true })"),
    (TS, "import { test } from 'tap'", "$; t.has(job, { done: true }, 'ends')"),
    (TS, "import test from 'tape'", "$; t.deepLooseEqual(job.rows, [1])"),
    (TS, "import test from 'brittle'", "$; t.alike(job.rows, [1])"),
    (RUST, GOOGLETEST, "$; expect_that!(job.rows(), eq(2))"),
    (RUST, GOOGLETEST, "$; verify_that!(job.rows(), eq(2))"),
    (RUST, GOOGLETEST, "$; expect_eq!(job.rows(), 2)"),
    (RUST, GOOGLETEST, "$; verify_eq!(job.rows(), 2)"),
    (RUST, "use wiremock::MockServer;", "let server = MockServer::start().await; $; server.verify().await"),
    (RUST, "", r#"let page = mockito::Server::new().mock("GET", "/").create(); $; page.assert()"#),
    (RUST, "use httpmock::MockServer;", "let page = MockServer::start().mock(route); $; page.assert_calls(2)"),
    (RUST, "", "let mut mock = MockStore::new(); $; mock.checkpoint()"),
    (GO, QUICKTEST, "$; qt.Assert(t, job.Done(), qt.IsTrue)"),
    (GO, QUICKTEST, "$; qt.Check(t, job.Done(), qt.IsTrue)"),
    (GO, QUICKTEST, "c := qt.New(t); $; c.Assert(job.Done(), qt.IsTrue)"),
    (GO, GOCHECK, "var c *check.C; $; c.Assert(job.Rows(), check.Equals, 2)"),
    (GO, GOCHECK, "var c *check.C; $; c.Check(job.Rows(), check.Equals, 2)"),
    (GO, GOCHECK, r#"var c *check.C; $; if !job.Done() { c.Errorf("late") }"#),
    (GO, GOCHECK, r#"var c *check.C; $; if !job.Done() { c.Fatalf("late") }"#),
    (GO, r#""github.com/matryer/is""#, "is := is.New(t); $; is.True(job.Done())"),
    (GO, r#""github.com/matryer/is""#, "$; is.New(t).Equal(job.Rows(), 2)"),
    (GO, CONVEY, r#"convey.Convey("a", t, func() { $; convey.So(job.Done(), convey.ShouldBeTrue) })"#),
    (GO, GOMEGA, "$; ExpectWithOffset(1, job.Done()).To(BeTrue())"),
    (GO, r#""github.com/onsi/ginkgo/v2""#, r#"$; if !job.Done() { ginkgo.Fail("late") }"#),
    (GO, TESTIFY, r#"$; assert.YAMLEq(t, job.Report(), "rows: 2")"#),
    (GO, TESTIFY, r#"$; assert.HTTPSuccess(t, handle, "GET", "/", nil)"#),
    (GO, "", "$; store.AssertExpectations(t)"),
    (GO, "", r#"$; store.AssertCalled(t, "Save")"#),
    (GO, "", r#"$; store.AssertNumberOfCalls(t, "Save", 2)"#),
    (GO, r#""go.uber.org/mock/gomock""#, "ctrl := gomock.NewController(t); $; ctrl.Finish()"),
    (GO, r#". "gopkg.in/check.v1""#, "var c *C; $; c.Assert(job.Rows(), Equals, 2)"),
    (GO, r#". "github.com/smartystreets/goconvey/convey""#, r#"Convey("a", t, func() { $; So(job.Done(), ShouldBeTrue) })"#),
    (GO, GINKGO, r#"$; if !job.Done() { Fail("late") }"#),
    (TS, "import nock from 'nock'", "const scope = nock(url).persist().get('/').reply(200); $; scope.done()"),
    (RUST, "", "let mut store = MockStore::new(); $; store.checkpoint()"),
];

/// Each is a whole file, whose delay lies in the test or hook with this title.
#[rustfmt::skip]
const DECLARATIONS: &[Expecting<&str>] = &[
    (TS, "import check from 'brittle'", "check('a', async () => { $ })", "a"),
    (TS, "import { solo } from 'brittle'", "solo('a', async () => { $ })", "a"),
    (TS, "import check from 'tape'", "check('a', async () => { $ })", "a"),
    (TS, "import t from 'tap'", "t.test('a', async () => { $ })", "a"),
    (TS, "import { suite } from 'uvu'", "const jobs = suite('jobs'); jobs('a', async () => { $ })", "a"),
    (TS, "", "QUnit.module('a', () => { QUnit.only('b', async () => { $ }) })", "a > b"),
    (TS, "import { module, test } from 'qunit'", "module('a', (hooks) => { hooks.beforeEach(async () => { $ }); test('b', () => {}) })", "a > beforeEach"),
    (GO, GINKGO, r#"var _ = FDescribe("a", func() { When("b", func() { FIt("c", func() { $ }) }) })"#, "a > b > c"),
    (GO, GINKGO, r#"var _ = XContext("a", func() { PSpecify("b", func() { $ }) })"#, "a > b"),
    (GO, GINKGO, r#"var _ = DescribeTable("a", func(rows int) { $ }, Entry("b", 1))"#, "a"),
    (GO, GINKGO, r#"var _ = It("a", func() { By("b", func() { $ }) })"#, "a"),
    (GO, GINKGO, "var _ = JustAfterEach(func() { $ })", "JustAfterEach"),
    (GO, GINKGO, "var _ = SynchronizedBeforeSuite(first, func(data []byte) { $ })", "SynchronizedBeforeSuite"),
    (GO, r#"g "github.com/onsi/ginkgo""#, r#"var _ = g.Context("a", func() { g.It("b", func() { $ }) })"#, "a > b"),
    (GO, GOCHECK, "type S struct{}\nfunc (s *S) TestA(c *check.C) { $ }", "TestA"),
    (GO, GOCHECK, "type S struct{}\nfunc (s *S) SetUpTest(c *check.C) { $ }", "SetUpTest"),
];

/// Each is a whole file, whose test has a time-out of 50 ms.
#[rustfmt::skip]
const TIME_OUTS: &[Entry] = &[
    (TS, "import t from 'tap'", "t.test('a', { timeout: 50 }, async () => { $ })"),
    (TS, "import test from 'tape'", "test('a', async (t) => { t.timeoutAfter(50); $ })"),
    (TS, "import test from 'brittle'", "test('a', async (t) => { t.timeout(50); $ })"),
    (TS, "", "QUnit.test('a', async (assert) => { assert.timeout(50); $ })"),
    (GO, GINKGO, r#"var _ = DescribeTable("a", func(run func()) { time.Sleep(time.Hour) }, Entry("b", func() {}))"#),
];

/// Each has a name in common with a row, or asserts that nothing happened, or waits.
#[rustfmt::skip]
const LOOK_ALIKES: &[Entry] = &[
    (TS, "", "$; t.has('key')"),
    (TS, "", "$; reply.done(); token.verify()"),
    (TS, "", "job.start(8080); job.attach(8080)"),
    (TS, CHAI, "$; assert.isNotOk(job.result)"),
    (TS, CHAI, "$; assert.notProperty(job, 'result')"),
    (TS, CHAI, "$; assert.sameMembers(job.rows, [])"),
    (TS, SINON, "$; sinon.assert.neverCalledWith(spy, 1)"),
    (TS, "import test from 'brittle'", "$; t.absent(job.result); t.alike(job.rows, [])"),
    (TS, "import { expect } from '@wdio/globals'", "$; await expect(button).toBeDisplayed()"),
    (TS, "import { test } from 'vitest'; import { retry } from 'ts-retry-promise'", "await retry(ready)"),
    (RUST, "", "$; journal.checkpoint(); token.verify()"),
    (RUST, "", "$; state.wait_for(is_done).await; assert!(job.done())"),
    (RUST, GOOGLETEST, "$; expect_eq!(job.rows(), 0); expect_false!(job.done())"),
    (GO, "", "$; c.Check(request); span.Finish()"),
    (GO, "", r#"job.Run(":8080"); job.Start(":8080")"#),
    (GO, "", r#"$; store.AssertNotCalled(t, "Save"); store.AssertNumberOfCalls(t, "Load", 0)"#),
    (GO, GOMEGA, "$; Expect(events).NotTo(Receive())"),
    (GO, r#""github.com/matryer/is""#, "$; is.New(t).NoErr(job.Err())"),
    (GO, r#""go.uber.org/mock/gomock""#, "ctrl := gomock.NewController(t); defer ctrl.Finish(); $"),
    (GO, GOCHECK, "var c *check.C; $; c.Check(job.Rows(), check.Equals, 0)"),
    (GO, GOCHECK, "var c *check.C; $; c.Assert(job.Err(), check.IsNil)"),
    (GO, QUICKTEST, "$; qt.Assert(t, job.Done(), qt.IsFalse)"),
    (GO, CONVEY, "$; convey.So(job.Rows(), convey.ShouldEqual, 0)"),
    (RUST, GOOGLETEST, "$; expect_that!(job.rows(), eq(0))"),
];

const CHAI: &str = "import { assert } from 'chai'";
const SINON: &str = "import sinon from 'sinon'";
const GOOGLETEST: &str = "use googletest::prelude::*;";
const CONVEY: &str = r#""github.com/smartystreets/goconvey/convey""#;
const GINKGO: &str = r#". "github.com/onsi/ginkgo/v2""#;
const GOCHECK: &str = r#""gopkg.in/check.v1""#;
const GOMEGA: &str = r#". "github.com/onsi/gomega""#;
const KUBERNETES: &str = r#""k8s.io/apimachinery/pkg/util/wait""#;
const QUICKTEST: &str = r#"qt "github.com/frankban/quicktest""#;
const TESTIFY: &str = r#""github.com/stretchr/testify/assert""#;

fn scan(project: &Project) -> Scan {
    let scan = project.scan();
    assert!(scan.problems.is_empty(), "{:?}", scan.problems);
    scan
}

fn findings(project: &Project, rule: &str) -> Vec<Finding> {
    scan(project).findings.into_iter().filter(|it| it.rule == rule).collect()
}

fn assert_reported(entries: &[Entry], rule: &str, project: fn(&Frame, &str, &str) -> Project) {
    let failures = entries.iter().filter_map(|(frame, imports, code)| {
        let count = findings(&project(frame, imports, code), rule).len();
        (count != 1).then(|| format!("{imports} {code}: {count} findings"))
    });
    assert_none(&failures.collect::<Vec<_>>());
}

#[test]
fn sleeps_have_their_lengths() {
    let failures = SLEEPS.iter().filter_map(|(frame, imports, body, ms)| {
        let delays = scan(&frame.with_test(imports, body)).delays;
        let found: Vec<_> = delays.iter().map(|it| (it.role, it.ms)).collect();
        (found != [(Role::Pause, Some(*ms))]).then(|| format!("{imports} {body}: {found:?}"))
    });
    assert_none(&failures.collect::<Vec<_>>());
}

#[test]
fn waits_have_their_budgets() {
    let failures = WAITS.iter().filter_map(|(frame, imports, body, ms)| {
        let mut project = frame.with_test(imports, body);
        project.insert("flakeratchet.toml", "test-timeout-ms = 50");
        let found: Vec<_> =
            findings(&project, "budget-exceeds-timeout").iter().map(|it| it.ms).collect();
        (found != [Some(*ms)]).then(|| format!("{imports} {body}: {found:?}"))
    });
    assert_none(&failures.collect::<Vec<_>>());
}

#[test]
fn binds_of_a_fixed_port_are_reported() {
    assert_reported(BINDS, "hardcoded-port", Frame::with_test);
}

#[test]
fn assertions_after_a_delay_are_reported() {
    assert_reported(ASSERTIONS, "sleep-before-assert", Frame::with_test);
}

#[test]
fn tests_and_hooks_have_their_titles() {
    let failures = DECLARATIONS.iter().filter_map(|(frame, imports, code, title)| {
        let findings = findings(&frame.project(imports, code), "unlabelled-wait");
        let found: Vec<_> = findings.iter().map(|it| it.test.as_deref()).collect();
        (found != [Some(*title)]).then(|| format!("{imports} {code}: {found:?}"))
    });
    assert_none(&failures.collect::<Vec<_>>());
}

#[test]
fn a_test_s_own_time_out_is_its_cap() {
    assert_reported(TIME_OUTS, "budget-exceeds-timeout", Frame::project);
}

#[test]
fn look_alikes_are_at_most_unlabelled_waits() {
    let failures = LOOK_ALIKES.iter().flat_map(|(frame, imports, body)| {
        let findings = scan(&frame.with_test(imports, body)).findings.into_iter();
        let unexpected = findings.filter(|it| it.rule != "unlabelled-wait");
        unexpected.map(move |it| format!("{imports} {body}: {}", it.rule))
    });
    assert_none(&failures.collect::<Vec<_>>());
}
