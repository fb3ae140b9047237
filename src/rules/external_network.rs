//! Connections to hosts on the internet.

use std::net::Ipv4Addr;

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Slot};
use crate::semantics::UNKNOWN;
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "external-network",
    summary: "the test fails whenever the host, or the way to it, is slow or down",
    doc: include_str!("../../rules/external-network/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let report = |call| {
        let message = format!("the test connects to the public host {}", public_host(cx, call)?);
        Some(Report::new(
            call,
            message,
            "serve the response from a local server on port 0, or mock the route",
        ))
    };
    cx.calls_to(&[Meaning::Connect]).filter_map(report).collect()
}

/// The public host that a call connects to.
fn public_host<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<String> {
    let address = cx.operand_text(call, Meaning::Connect)?;
    let host = host_of(&address).filter(|it| is_public(it))?;
    let is_quiet = is_diverted(cx, call)
        || cx.is_switched_off(call)
        || is_meant_to_fail(call)
        || intercepts_requests(cx);
    (!is_quiet).then(|| host.to_owned())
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
    let mut manifests = cx.project.manifests_above(&cx.file.path);
    cx.file.root().subtree().any(reroutes)
        || cx.nodes(Kind::Import).any(|it| names_one(it.name()))
        || manifests.any(|it| cx.project.read(it).is_ok_and(|text| names_one(&text)))
}

fn is_meant_to_fail(call: Node) -> bool {
    let names = &words().expected_failures;
    call.ancestors().any(|it| names.has(it.name()) || names.has(it.called_name()))
}

fn host_of(address: &str) -> Option<&str> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next()?;
    authority.rsplit('@').next()?.split(':').next().filter(|it| !it.contains(UNKNOWN))
}

fn is_public(host: &str) -> bool {
    let Ok(ip) = host.parse::<Ipv4Addr>() else {
        return host.rsplit_once('.').is_some_and(|(_, ending)| words().public_endings.has(ending));
    };
    let is_local = ip.is_loopback() || ip.is_private() || ip.is_link_local();
    !is_local && !ip.is_documentation() && (1..224).contains(&ip.octets()[0])
}
