//! Reads an expression's whole numbers as floats, so that `1/2` is a half. Those that must be integers stay so.

use std::ops::Range;

use super::source::{Kind, tokenize};

/// `text` with as many of its whole numbers made floats as leave it valid. `int_names` are its integer inputs.
pub fn with_float_literals(text: &str, int_names: &[&str], is_valid: impl Fn(&str) -> bool) -> String {
    // A float holds fewer digits, so integer inputs stay so unless a fraction would be lost.
    let keeps_ints = int_names.is_empty() || (!text.contains('/') && is_valid(text));
    let integers = integers(text, if keeps_ints { &[] } else { int_names });
    let mut is_float = vec![false; integers.len()];
    let written = |is_float: &[bool]| {
        let mut written = text.to_owned();
        for (span, _) in integers.iter().zip(is_float).rev().filter(|(_, is_float)| **is_float) {
            let word = &text[span.clone()];
            let float = if int_names.contains(&word) { format!("f32({word})") } else { format!("{word}.0") };
            written.replace_range(span.clone(), &float);
        }
        written
    };
    // All at once if that works, and otherwise each half in turn.
    let mut groups: Vec<Range<usize>> = Vec::from_iter((!integers.is_empty()).then_some(0..integers.len()));
    while let Some(group) = groups.pop() {
        is_float[group.clone()].fill(true);
        if is_valid(&written(&is_float)) {
            continue;
        }
        is_float[group.clone()].fill(false);
        if group.len() == integers.len() && !is_valid(text) {
            break;
        } else if group.len() > 1 {
            let middle = group.start.midpoint(group.end);
            groups.extend([middle..group.end, group.start..middle]);
        }
    }
    written(&is_float)
}

/// `text` with an `f` after each number that has a fraction. naga cannot evaluate `mix` and a few other functions
/// on literals, and leaves them to the GPU only if those have a type.
pub fn with_typed_floats(text: &str) -> String {
    let is_fraction = |span: &Range<usize>| {
        text[..span.start].ends_with('.') && text[span.clone()].bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut written = text.to_owned();
    for span in tokenize(text).into_iter().map(|token| token.span).filter(is_fraction).rev() {
        written.insert(span.end, 'f');
    }
    written
}

/// The decimal integers without a suffix, and the uses of `names`. Those in an index or a `bitcast` are left out.
fn integers(text: &str, names: &[&str]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut depth = 0_usize;
    // The depth outside the index or the `bitcast` that the token is in.
    let mut kept_from = None;
    for token in tokenize(text) {
        let (before, word, after) = (&text[..token.span.start], &text[token.span.clone()], &text[token.span.end..]);
        match token.kind {
            Kind::Mark(bracket @ ('(' | '[')) => {
                kept_from = kept_from.or((bracket == '[').then_some(depth));
                depth += 1;
            }
            Kind::Mark(')' | ']') => {
                depth = depth.saturating_sub(1);
                kept_from.take_if(|outside| *outside == depth);
            }
            Kind::Word if word == "bitcast" => kept_from = kept_from.or(Some(depth)),
            Kind::Word if kept_from.is_some() || before.ends_with('.') => {}
            Kind::Word if names.contains(&word) => spans.push(token.span),
            Kind::Word if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                let is_in_float = after.starts_with('.') || ends_with_exponent_sign(before);
                spans.extend((!is_in_float).then_some(token.span));
            }
            _ => {}
        }
    }
    spans
}

/// Whether the text ends as `1e-` does, and not as `value-`.
pub fn ends_with_exponent_sign(text: &str) -> bool {
    let Some(mantissa) = text.strip_suffix(['+', '-']).and_then(|text| text.strip_suffix(['e', 'E'])) else {
        return false;
    };
    let number = mantissa.rsplit(|letter: char| !(letter.is_alphanumeric() || matches!(letter, '_' | '.'))).next();
    number.is_some_and(|number| number.parse::<f64>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_integers_become_floats() {
        let text = "1/2 + 1.5e-3 + 2e+4 + size-1 + x2 + 3u + 0x10 + .5 + 7. + bitcast<f32>((8) + 9) + 10";
        let floats = "1.0/2.0 + 1.5e-3 + 2e+4 + size-1.0 + x2 + 3u + 0x10 + .5 + 7. + bitcast<f32>((8) + 9) + 10.0";
        assert_eq!(with_float_literals(text, &[], |_| true), floats);
        assert_eq!(with_float_literals("n/2 * v[n + 3] + v.n", &["n"], |_| true), "f32(n)/2.0 * v[n + 3] + v.n");
    }
}
