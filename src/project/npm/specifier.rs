//! What the spelling of a specifier says.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Node's own modules, which no package can stand in for.
const BUILT_IN: &str = "assert assert/strict async_hooks buffer child_process cluster console \
    constants crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http \
    http2 https inspector module net os path path/posix path/win32 perf_hooks process querystring \
    readline readline/promises repl stream stream/consumers stream/promises stream/web \
    string_decoder timers timers/promises tls tty url util util/types v8 vm worker_threads zlib";
/// Hosts that serve a registry's packages under their own names.
const MIRRORS: [&str; 7] = [
    "esm.sh/jsr/",
    "esm.sh/",
    "esm.run/",
    "unpkg.com/",
    "cdn.skypack.dev/",
    "cdn.jsdelivr.net/npm/",
    "deno.land/x/",
];

pub(in crate::project) fn is_relative(specifier: &str) -> bool {
    matches!(
        specifier.as_bytes(),
        [b'.'] | [b'.', b'.'] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..]
    )
}

pub(super) fn is_built_in(specifier: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| BUILT_IN.split(' ').collect());
    NAMES.contains(specifier)
}

/// `node:test` keeps its scheme, as `test` is another package.
pub(super) fn without_node_scheme(specifier: &str) -> Option<&str> {
    let name = specifier.strip_prefix("node:")?;
    Some(if is_built_in(name) { name } else { specifier })
}

/// A package's name and the rest, which is empty or starts with `/`.
pub(super) fn split(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.map_or(specifier.len(), |(at, _)| at))
}

/// The package and subpath that a specifier with a scheme stands for.
pub(super) fn library(specifier: &str) -> Option<String> {
    match specifier.split_once(':')? {
        ("node", _) => without_node_scheme(specifier).map(str::to_owned),
        ("npm" | "jsr", rest) => Some(without_version(rest.trim_start_matches('/'))),
        ("http" | "https", rest) => served_at(rest.strip_prefix("//")?.split(['?', '#']).next()?),
        _ => None,
    }
}

fn without_version(specifier: &str) -> String {
    let (name, inner) = split(specifier);
    let version = name.rfind('@').filter(|at| *at > 0).unwrap_or(name.len());
    format!("{}{inner}", &name[..version])
}

fn served_at(address: &str) -> Option<String> {
    let path = if let Some(rest) = address.strip_prefix("deno.land/std") {
        // The library spelled its names with `_` until it moved to a registry.
        format!("@std/{}", rest.split_once('/')?.1.replace('_', "-"))
    } else if let Some(rest) = address.strip_prefix("jsr.io/") {
        let (name, versioned) = split(rest);
        format!("{name}{}", split(versioned.get(1..)?).1)
    } else {
        without_version(without_build(MIRRORS.iter().find_map(|it| address.strip_prefix(it))?))
    };
    let (name, inner) = split(&path);
    let inner =
        [".ts", ".js", ".mjs"].iter().find_map(|it| inner.strip_suffix(it)).unwrap_or(inner);
    let entry = ["/mod", "/index", "/+esm"].iter().find_map(|it| inner.strip_suffix(it));
    Some(format!("{name}{}", entry.unwrap_or(inner)))
}

/// A mirror may put the number of its own build first, as in `v135/`.
fn without_build(path: &str) -> &str {
    let numbered = path.strip_prefix('v').and_then(|it| it.split_once('/'));
    numbered.filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(path, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::library;

    #[test]
    fn schemes_and_versions_are_dropped() {
        for (written, meant) in [
            ("jsr:@std/async@^1/delay", "@std/async/delay"),
            ("jsr:/@std/async", "@std/async"),
            ("npm:delay@6", "delay"),
            ("npm:chart.js", "chart.js"),
            ("node:fs", "fs"),
            ("node:test", "node:test"),
            ("https://deno.land/std@0.200.0/async/delay.ts", "@std/async/delay"),
            ("https://deno.land/std/async/mod.ts", "@std/async"),
            ("https://deno.land/x/pause@v1.0.0/mod.ts", "pause"),
            ("https://jsr.io/@std/async/1.0.0/delay.ts", "@std/async/delay"),
            ("https://esm.sh/x@1", "x"),
            ("https://esm.sh/v135/@a/b@1/c?target=deno", "@a/b/c"),
        ] {
            assert_eq!(library(written).as_deref(), Some(meant));
        }
        for other in ["bun:test", "https://example.com/delay.ts", "https://jsr.io/", "delay"] {
            assert_eq!(library(other), None);
        }
    }
}
