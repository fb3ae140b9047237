//! Most edits move whole words or lines, so that many inputs still parse and reach the analysis.

use fastrand::Rng;

const ODDITIES: [&str; 12] = [
    "",
    "0",
    "-1",
    "1e999",
    "99999999999999999999",
    "é",
    "\u{feff}",
    "😀",
    "\0",
    "\r",
    "\"\"",
    "()",
];

pub fn mutate(random: &mut Rng, seeds: &[Vec<u8>]) -> Vec<u8> {
    let mut input = pick(random, seeds).clone();
    for _ in 0..random.usize(1..=4) {
        let donor = if random.bool() { input.clone() } else { pick(random, seeds).clone() };
        input = edit(random, &input, &donor);
    }
    input
}

fn edit(random: &mut Rng, input: &[u8], donor: &[u8]) -> Vec<u8> {
    let split = *pick(random, &[words, words, lines]);
    let (mut parts, donated) = (split(input), split(donor));
    if parts.is_empty() || donated.is_empty() {
        return donor.to_vec();
    }
    let (at, byte) = (random.usize(..parts.len()), [random.u8(..)]);
    match random.u8(..16) {
        0 => parts.truncate(at),
        1 => parts.insert(at, &byte),
        2..=4 => parts[at] = pick(random, &ODDITIES).as_bytes(),
        5..=6 => parts[at] = b"",
        7..=9 => parts.insert(at, *pick(random, &donated)),
        _ => parts[at] = like(random, parts[at], &donated),
    }
    parts.concat()
}

/// A part that ends in the same kind of byte, if a few tries find one.
fn like<'a>(random: &mut Rng, part: &[u8], donated: &[&'a [u8]]) -> &'a [u8] {
    let kind =
        |part: &[u8]| part.trim_ascii().last().map(|it| if is_word(*it) { b'a' } else { *it });
    let mut tries = (0..20).map(|_| *pick(random, donated));
    tries.find(|it| kind(it) == kind(part)).unwrap_or_default()
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|one, next| is_word(*one) && is_word(*next) || next.is_ascii_whitespace())
        .collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|it| *it == b'\n').collect()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn pick<'a, T>(random: &mut Rng, items: &'a [T]) -> &'a T {
    &items[random.usize(..items.len())]
}
