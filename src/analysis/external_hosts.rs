//! Connections to hosts on the internet.

use std::net::Ipv4Addr;

use super::Analysis;
use super::strings::UNKNOWN;
use crate::model::{Kind, Node};
use crate::project::paths::{folders, join};
use crate::vocabulary::Meaning;

/// A name that ends otherwise may well be a container's, or a placeholder.
const PUBLIC_ENDINGS: [&str; 12] =
    ["com", "org", "net", "io", "dev", "co", "ai", "app", "gov", "edu", "sh", "rs"];
/// Libraries that answer requests in place of the network.
const INTERCEPTORS: [&str; 7] =
    ["nock", "msw", "fetch-mock", "mock-adapter", "httpmock", "gock", "pollyjs"];
/// Code that replaces or reroutes a client.
const REROUTES: [&str; 12] = [
    "MockAgent",
    "setGlobalDispatcher",
    "globalAgent",
    "stubGlobal",
    ".route(",
    "routeFromHAR",
    "cy.intercept",
    "fetch =",
    "'fetch'",
    "\"fetch\"",
    "DefaultTransport",
    "DefaultResolver",
];
/// With one of these, a request may go elsewhere or nowhere.
const DIVERTING_OPTIONS: [&str; 8] =
    ["dispatcher", "agent", "proxy", "lookup", "socket", "createConnection", "adapter", "signal"];

impl<'a> Analysis<'a> {
    /// The public host that a call connects to.
    pub(crate) fn public_host(&self, call: Node<'a>) -> Option<String> {
        let address = self.operand_text(call, Meaning::Connect)?;
        let host = host_of(&address).filter(|it| is_public(it))?;
        let is_quiet = self.is_diverted(call)
            || self.is_switched_off(call)
            || is_meant_to_fail(call)
            || self.is_mocked(&self.callee(call).path)
            || self.intercepts_requests();
        (!is_quiet).then(|| host.to_owned())
    }

    fn is_diverted(&self, call: Node<'a>) -> bool {
        let mut given = call.arguments().filter_map(|it| self.values.of(it).node());
        given.any(|it| match it.kind() {
            // Dialling UDP sends nothing.
            Kind::Text => it.name().starts_with("udp") && !it.name().contains('.'),
            Kind::Object => it
                .children()
                .any(|it| it.is(Kind::Spread) || DIVERTING_OPTIONS.contains(&it.name())),
            _ => false,
        })
    }

    /// In this file, or perhaps in a set-up file of its package.
    fn intercepts_requests(&self) -> bool {
        let names_one = |text: &str| INTERCEPTORS.iter().any(|it| text.contains(it));
        let mut manifests =
            folders(&self.file.path).filter_map(|it| self.project.find(&join(it, "package.json")));
        REROUTES.iter().any(|it| self.file.text.contains(it))
            || self.nodes(Kind::Import).any(|it| names_one(it.name()))
            || manifests.any(|it| self.project.read(it).is_ok_and(|text| names_one(&text)))
    }
}

fn is_meant_to_fail(call: Node) -> bool {
    let names = ["rejects", "throws", "throwsAsync", "toThrow", "assertRejects", "unwrap_err"];
    call.ancestors().any(|it| names.contains(&it.name()) || names.contains(&it.called_name()))
}

fn host_of(address: &str) -> Option<&str> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next()?;
    authority.rsplit('@').next()?.split(':').next().filter(|it| !it.contains(UNKNOWN))
}

fn is_public(host: &str) -> bool {
    let Ok(ip) = host.parse::<Ipv4Addr>() else {
        return host.rsplit_once('.').is_some_and(|(_, ending)| PUBLIC_ENDINGS.contains(&ending));
    };
    let is_local = ip.is_loopback() || ip.is_private() || ip.is_link_local();
    !is_local && !ip.is_documentation() && (1..224).contains(&ip.octets()[0])
}
