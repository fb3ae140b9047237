//! Connections to hosts on the internet.

use std::net::Ipv4Addr;

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Slot};
use crate::semantics::{Carrier, Env, Look, Reach, UNKNOWN};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "external-network",
    summary: "the test fails whenever the host, or the way to it, is slow or down",
    doc: include_str!("../../rules/external-network/README.md"),
    tier: Tier::Off,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    if !cx.outline().declares_tests() {
        return Vec::new();
    }
    let public = |address: String| host_of(&address).filter(|it| is_public(it)).map(str::to_owned);
    let direct = cx.calls_to(&[Meaning::Connect]).filter_map(|call| {
        Some((call, public(cx.operand_text(call, Meaning::Connect, &Env::EMPTY)?)?, call))
    });
    let given = cx.supplies(&words().destinations, |it| public(cx.text_of(it))).into_iter();
    let handed_on =
        given.filter_map(|it| Some((it.site, it.found, connect_reached(cx, it.carrier)?)));
    let report = |(site, host, connect): (Node<'a>, String, Node<'a>)| {
        let is_quiet = !is_run_by_test(cx, site)
            || is_diverted(cx, connect)
            || cx.is_switched_off(site)
            || cx.is_meant_to_fail(site)
            || is_about_unknown_host(cx, site)
            || is_opt_in(cx)
            || intercepts_requests(cx);
        let message = format!("the test connects to the public host {host}");
        let help = "serve the response from a local server on port 0, or mock the route";
        (!is_quiet)
            .then(|| Report::new(site, message, help).see(connect.place(), "it connects here"))
    };
    direct.chain(handed_on).filter_map(report).collect()
}

/// A helper that no test of this file leads to may be for benchmarks or for set-up by hand.
fn is_run_by_test<'a>(cx: &Context<'a>, site: Node<'a>) -> bool {
    let helper = site.ancestors().filter(|it| it.is(Kind::Function)).last();
    let is_run = |call: &Node<'a>| cx.step(|| is_run_by_test(cx, *call).then_some(())).is_some();
    cx.outline().runner_of(site).is_some()
        || helper.is_some_and(|it| cx.calls_of(it).iter().any(is_run))
}

/// The call in a helper that connects to an address.
fn connect_reached<'a>(cx: &Context<'a>, address: Carrier<'a>) -> Option<Node<'a>> {
    cx.onwards(address, Reach::TestCode, |call, it| {
        let connects = cx.callee(call).rows(Meaning::Connect).any(|row| it.is_operand(call, row));
        match it.env.calls().next() {
            Some(_) if connects => Look::Found(call),
            _ => Look::Enter,
        }
    })
}

fn is_diverted<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let mut given = call.arguments().filter_map(|it| cx.values.of(it).node());
    given.any(|it| match it.kind() {
        // Dialling UDP sends nothing.
        Kind::Text => words().datagram_networks.starts(it.name()) && !it.name().contains('.'),
        Kind::Object => {
            it.children().any(|it| it.is(Kind::Spread) || words().diverting_options.has(it.name()))
        }
        _ => false,
    })
}

/// In this file, or perhaps in a set-up file of its package.
fn intercepts_requests<'a>(cx: &Context<'a>) -> bool {
    let names_one = |text: &str| words().interceptors.is_in(text);
    let reroutes = |it: Node| match it.kind() {
        Kind::Name | Kind::Member if words().reroutes.has(it.name()) => true,
        _ => {
            words().replaced_clients.has(it.name())
                && (it.is(Kind::Text) || it.slot() == Slot::Target)
        }
    };
    let mut manifests = cx.project.manifests_above(&cx.file.path).take(1);
    let helpers = cx.nodes(Kind::Import).filter_map(|it| cx.values.of(it).node_if(Kind::Module));
    helpers.chain([cx.file.root()]).flat_map(Node::subtree).any(reroutes)
        || cx.nodes(Kind::Import).any(|it| names_one(it.name()))
        || cx.is_configured(&[], &|it| reroutes(it) || it.is(Kind::Import) && names_one(it.name()))
        || names_one(&cx.file.path)
        || manifests.any(|it| cx.project.read(it).is_ok_and(|text| names_one(&text)))
}

/// Whether the file's tests run only when a flag or the environment asks for them.
fn is_opt_in<'a>(cx: &Context<'a>) -> bool {
    let asks = |it: Node<'a>| {
        cx.reads_environment(it)
            || cx.initialiser(it).is_some_and(|it| {
                it.subtree().any(|it| cx.reads_environment(it) || cx.calls(it, Meaning::Flag))
            })
    };
    let leaves = |it: Node<'a>| {
        it.is(Kind::Return) || cx.calls(it, Meaning::Skip) || words().skip_marks.has(it.name())
    };
    cx.nodes(Kind::If).any(|it| {
        it.child(Slot::Condition).is_some_and(|it| it.subtree().any(asks))
            && it.subtree().any(leaves)
    })
}

fn is_about_unknown_host<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    cx.outline().runner_of(call).is_some_and(|it| words().unknown_hosts.is_in(it.node.text()))
}

fn host_of(address: &str) -> Option<&str> {
    let is_scheme = |it: &(&str, &str)| it.0.chars().all(|it| it.is_ascii_alphanumeric());
    let rest = address.split_once("://").filter(is_scheme).map_or(address, |(_, rest)| rest);
    // With no scheme, what has an `@` in it is a mail address.
    let authority =
        rest.split(['/', '?', '#']).next().filter(|it| rest != address || !it.contains('@'))?;
    authority.rsplit('@').next()?.split(':').next().filter(|it| !it.contains(UNKNOWN))
}

fn is_public(host: &str) -> bool {
    let Ok(ip) = host.parse::<Ipv4Addr>() else {
        return host.rsplit_once('.').is_some_and(|(_, ending)| words().public_endings.has(ending));
    };
    let is_local = ip.is_loopback() || ip.is_private() || ip.is_link_local();
    let is_reserved =
        ip.is_documentation() || matches!(ip.octets(), [192, 0, 0, _] | [198, 18 | 19, ..]);
    !is_local && !is_reserved && (1..224).contains(&ip.octets()[0])
}
