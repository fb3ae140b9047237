//! Remedies in the project's own terms: its shared helper if it has one, else its runner's.

use super::Context;
use crate::model::{Kind, Language, Node};
use crate::paths::{folder, relative, stem};
use crate::semantics::Offer;

/// How to wait for a condition at `site`, to follow "wait for the condition itself: ".
pub(super) fn poller<'a>(cx: &Context<'a>, site: Node<'a>) -> String {
    let from_runner =
        || cx.runners().iter().find_map(|it| it.poller.as_ref()).map(|call| format!("`{call}`"));
    offered(cx, site, Offer::Poller).or_else(from_runner).unwrap_or_else(|| {
        if site.file.language == Language::Go {
            return "receive from a channel, use `require.Eventually`, or take time out of it with `synctest` or an injected clock".to_owned();
        }
        let signal = if site.file.language == Language::Rust {
            "a channel or the task's handle"
        } else {
            "the promise or event"
        };
        format!("await {signal}, or adopt the poller in `flakeratchet explain hand-rolled-poll`")
    })
}

/// The one sleep to use at `site`.
pub(super) fn sleep<'a>(cx: &Context<'a>, site: Node<'a>) -> String {
    offered(cx, site, Offer::Sleep).unwrap_or_else(|| match site.file.language {
        Language::TypeScript => {
            "one shared sleep, such as `import { setTimeout as sleep } from 'node:timers/promises'`"
                .to_owned()
        }
        Language::Rust | Language::Go => {
            "the library's `sleep` at each place, with its reason".to_owned()
        }
    })
}

fn offered<'a>(cx: &Context<'a>, site: Node<'a>, offer: Offer) -> Option<String> {
    let helper = cx.shared_helper(offer, &site.file.path).filter(|it| !it.contains(site))?;
    let name = helper.named_by()?.name();
    if helper.file.id == site.file.id {
        return Some(format!("`{name}`, in this file"));
    }
    Some(match site.file.language {
        Language::TypeScript => {
            format!("`import {{ {name} }} from '{}'`", specifier(site, &helper.file.path))
        }
        Language::Rust | Language::Go => format!("`{name}` from {}", helper.file.path),
    })
}

/// The helper's path, with the kind of extension that the file's other relative imports have.
fn specifier(site: Node, helper: &str) -> String {
    let import =
        site.file.root().subtree().find(|it| it.is(Kind::Import) && it.name().starts_with('.'));
    let written = import
        .and_then(|it| it.name().rsplit_once('.'))
        .filter(|(_, extension)| Language::of(&format!(".{extension}")).is_some());
    let path = relative(folder(&site.file.path), helper);
    match written {
        Some((_, extension)) if extension.contains("js") => format!(
            "{}{}",
            stem(&path),
            path[stem(&path).len()..].replace("tsx", "js").replace("ts", "js")
        ),
        None if !path.ends_with("js") => stem(&path).to_owned(),
        _ => path,
    }
}
