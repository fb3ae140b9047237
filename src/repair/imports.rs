//! Adds the imports that an edit needs, and removes those that it leaves unused.

use super::Splice;
use super::text::{indentation, line_start, next_line, quote_mark, with_its_lines};
use crate::model::{self, File, ImportedName, Kind, Language, Span};
use crate::remedy::Import;

/// How often code has a name by itself, and not as a member of something else, within a span.
pub(super) fn mentions(file: &File, name: &str, within: Option<Span>) -> usize {
    let texts: Vec<_> =
        file.root().subtree().filter(|it| it.is(Kind::Text)).map(|it| it.span()).collect();
    let is_of_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$');
    let is_code = |at: usize| {
        let is_in = |span: &Span| span.range().contains(&at);
        let (before, after) = (&file.text[..at], &file.text[at + name.len()..]);
        let is_member = before.ends_with('.') && !before.ends_with("..") || before.ends_with("::");
        !before.ends_with(is_of_name)
            && !after.starts_with(is_of_name)
            && !is_member
            && within.as_ref().is_none_or(is_in)
            && !file
                .comments()
                .iter()
                .chain(&texts)
                .chain(file.imports().iter().map(|it| &it.statement))
                .any(is_in)
    };
    file.text.match_indices(name).filter(|(at, _)| is_code(*at)).count()
}

/// Takes out one name that the old text used and the new one does not.
pub(super) fn removal(old: &File, file: &File) -> Option<Splice> {
    let is_unused = |import: &model::Import, name: &ImportedName| {
        let modules =
            file.root().subtree().filter(|it| it.is(Kind::Module) && it.parent().is_some());
        let scope = modules
            .map(|it| it.span())
            .rfind(|it| it.range().contains(&import.statement.range().start));
        let is_passed_on = file.slice(import.statement).starts_with("pub");
        !is_passed_on
            && mentions(file, &name.local, scope) == 0
            && mentions(old, &name.local, None) > mentions(file, &name.local, None)
    };
    let mut names =
        file.imports().iter().flat_map(|import| import.names.iter().map(move |it| (import, it)));
    let (import, name) = names.find(|(import, name)| is_unused(import, name))?;
    let text = &file.text;
    if import.names.len() == 1 {
        return Some(Splice {
            range: with_its_lines(text, import.statement.range()),
            text: String::new(),
        });
    }
    let (statement, entry) = (import.statement.range(), name.span.range());
    let (before, after) = (&text[statement.start..entry.start], &text[entry.end..statement.end]);
    let comma = after
        .trim_start()
        .starts_with(',')
        .then(|| after.find(','))
        .flatten()
        .map_or(0, |it| it + 1);
    let range = match with_its_lines(text, entry.start..entry.end + comma) {
        lines if lines.start < entry.start => lines,
        _ if comma > 0 => entry.start..statement.end - after[comma..].trim_start().len(),
        _ => statement.start + before.trim_end().trim_end_matches(',').len()..entry.end,
    };
    let rest =
        format!("{}{}", &text[statement.start..range.start], &text[range.end..statement.end])
            .replace('\r', "");
    // rustfmt takes the braces from round a single name.
    let is_single =
        file.language == Language::Rust && import.names.len() == 2 && !rest.contains("self");
    let rest = if is_single {
        rest.replace(['{', '}', '\n', ','], "")
            .split(":: ")
            .map(str::trim)
            .collect::<Vec<_>>()
            .join("::")
    } else {
        rest
    };
    Some(Splice { range: statement, text: rest })
}

/// Brings in a name, if the file uses it and does not have it.
pub(super) fn addition(file: &File, wanted: &Import) -> Option<Splice> {
    let imports = || {
        file.imports()
            .iter()
            .filter(|it| indentation(&file.text, it.statement.range().start).is_empty())
    };
    let has_it = imports().flat_map(|it| &it.names).any(|it| it.local == wanted.name);
    if has_it || mentions(file, &wanted.name, None) == 0 {
        return None;
    }
    let is_list = |import: &&model::Import| {
        let text = file.slice(import.statement);
        let is_same_module =
            ['\'', '"'].iter().any(|mark| text.contains(&format!("{mark}{}{mark}", wanted.from)));
        match file.language {
            Language::Go => text.contains('(') && text.contains('\n'),
            _ => {
                is_same_module
                    && !wanted.is_whole
                    && text.contains('{')
                    && !text.starts_with("import type")
            }
        }
    };
    let listed = imports().find(is_list).and_then(|it| match file.language {
        Language::Go => in_block(file, it, wanted),
        _ => in_braces(file, it, wanted),
    });
    listed.or_else(|| {
        // Code may stand between imports, and need the new one.
        let is_import = |it: &Span| imports().any(|import| import.statement == *it);
        let mut top = file.statements().iter().filter(|it| file.line_before(it.start).is_empty());
        let first = imports().next().map(|it| it.statement);
        let last =
            top.clone().skip_while(|it| Some(**it) != first).take_while(|it| is_import(it)).last();
        let model = last.or(top.next())?;
        let is_preamble = last.is_some()
            || file.language == Language::Go
            || file.slice(*model).starts_with(['\'', '"']);
        let at = if is_preamble {
            next_line(&file.text, model.range().end)
        } else {
            super::text::with_its_comments(file, *model).start
        };
        let end = if file.language == Language::TypeScript && file.slice(*model).ends_with(';') {
            ";"
        } else {
            ""
        };
        let statement = wanted.statement(file).replace('\'', &quote_mark(file).to_string());
        let gap = if is_preamble { "" } else { "\n" };
        Some(Splice { range: at..at, text: format!("{statement}{end}\n{gap}") })
    })
}

fn in_braces(file: &File, import: &model::Import, wanted: &Import) -> Option<Splice> {
    let brace = import.statement.start + file.slice(import.statement).find('{')? as u32;
    let names: Vec<_> = import.names.iter().filter(|it| it.span.start > brace).collect();
    let first = names.first()?.span.start;
    let gap = match file.line(first) == file.line(brace) {
        true => ", ".to_owned(),
        false => format!(",\n{}", indentation(&file.text, first as usize)),
    };
    let (at, text) =
        match names.iter().find(|it| it.local.to_lowercase() > wanted.name.to_lowercase()) {
            Some(next) => (next.span.start, format!("{}{gap}", wanted.name)),
            None => (names.last()?.span.end, format!("{gap}{}", wanted.name)),
        };
    Some(Splice { range: at as usize..at as usize, text })
}

/// In order, with the standard library apart from the rest.
fn in_block(file: &File, import: &model::Import, wanted: &Import) -> Option<Splice> {
    let path = |it: &ImportedName| file.slice(it.span).split('"').nth(1).unwrap_or_default();
    let is_standard = |path: &str| !path.split('/').next().unwrap_or_default().contains('.');
    let alike: Vec<_> = import
        .names
        .iter()
        .filter(|it| is_standard(path(it)) == is_standard(&wanted.from))
        .collect();
    let above = |it: &ImportedName| line_start(&file.text, it.span.range().start);
    let below = |it: &ImportedName| next_line(&file.text, it.span.range().end);
    let line = format!("\t\"{}\"\n", wanted.from);
    let (at, text) = match (alike.iter().find(|it| path(it) > wanted.from.as_str()), alike.last()) {
        (Some(next), _) => (above(next), line),
        (None, Some(last)) => (below(last), line),
        (None, None) if is_standard(&wanted.from) => (above(import.names.first()?), line + "\n"),
        (None, None) => (below(import.names.last()?), format!("\n{line}")),
    };
    Some(Splice { range: at..at, text })
}
