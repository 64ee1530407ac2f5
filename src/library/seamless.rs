//! Writes the `@seamless` variant of an expression, so that a texture shows no mip seam where the expression jumps.

use std::fmt::Write;
use std::ops::Range;

use super::Type;
use super::float_literals::ends_with_exponent_sign;
use super::source::{Kind, Token, tokenize};

/// Each jump is another pass over the text, so a longer expression gets no variant.
const MAX_JUMPS: usize = 64;
const INTEGER_TYPES: [&str; 8] = ["i32", "u32", "vec2i", "vec3i", "vec4i", "vec2u", "vec3u", "vec4u"];

/// A part of an expression whose value jumps.
struct Jump {
    span: Range<usize>,
    kind: JumpKind,
}

enum JumpKind {
    /// `floor`, `ceil`, `round` or `trunc`, with its argument in brackets.
    Steps {
        argument: Range<usize>,
    },
    Fraction {
        argument: Range<usize>,
    },
    Angle,
    Remainder {
        dividend: Range<usize>,
        divisor: Range<usize>,
    },
}

/// The variant's body, or `None` if nothing jumps. `type_of` takes statements, and an expression that follows them.
pub fn seamless_body(expression: &str, type_of: impl Fn(&str, &str) -> Option<Type>) -> Option<String> {
    // A comment at the end would swallow the semicolon.
    let end = tokenize(expression).into_iter().rfind(Token::is_code)?.span.end;
    let is_float = |value: &str| type_of("", value).is_some_and(|ty| Type::WIDTHS.contains(&ty));
    let mut text = with_casts_truncated(expression[..end].trim_start(), is_float);
    let mut statements = String::new();
    for number in 0..=MAX_JUMPS {
        // The shortest holds no other.
        let Some(Jump { span, kind }) = jumps(&text).take(MAX_JUMPS).min_by_key(|jump| jump.span.len()) else {
            let is_valid = !statements.is_empty() && type_of(&statements, &text).is_some();
            return is_valid.then(|| format!("{statements}    return {text};"));
        };
        let name = format!("jump_{number}");
        let value = &text[span.clone()];
        // These have no literal of a vector type, so they suit a value of any width.
        let wrapped = |phase: &str, period: &str| {
            format!("{name} - {period} * round({phase}) * round(saturate(fwidth({phase})))")
        };
        let repeated = |whole: &str, period: &str| {
            let is_dense = format!("round(saturate(fwidth({whole} / {period})))");
            let joined = wrapped(&format!("{name} / {period}"), period);
            format!("({joined}) * (1.0 - {is_dense}) + {is_dense} * {whole} * UNREPEATED")
        };
        let joined = match kind {
            JumpKind::Steps { argument } => {
                let is_wide = format!("(1.0 - round(saturate(fwidth{})))", &text[argument]);
                format!("{name} * (1.0 - sign(fwidth({name})) * {is_wide})")
            }
            JumpKind::Fraction { argument } => repeated(&text[argument], "1.0"),
            JumpKind::Angle => wrapped(&format!("{name} / 6.2831853 + 0.5"), "6.2831853"),
            JumpKind::Remainder { .. } if !Type::WIDTHS.contains(&type_of(&statements, value)?) => name.clone(),
            JumpKind::Remainder { dividend, divisor } => {
                repeated(&format!("({})", &text[dividend]), &format!("({})", &text[divisor]))
            }
        };
        _ = writeln!(statements, "    let {name} = {value};\n    let {name}_joined = {joined};");
        text.replace_range(span, &format!("{name}_joined"));
    }
    None
}

/// Writes `i32(x)` as `i32(trunc(x))`, which is the same value with its jump in floats, where derivatives can be taken.
fn with_casts_truncated(text: &str, is_float: impl Fn(&str) -> bool) -> String {
    let tokens: Vec<Token> = tokenize(text).into_iter().filter(Token::is_code).collect();
    let tokens = Tokens { text, tokens: &tokens };
    let arguments = (0..tokens.tokens.len()).filter_map(|at| tokens.argument_of(at, &INTEGER_TYPES));
    let floats = arguments.take(MAX_JUMPS).filter(|argument| is_float(&text[argument.clone()]));
    let mut insertions = Vec::from_iter(floats.flat_map(|argument| [(argument.start, "(trunc"), (argument.end, ")")]));
    insertions.sort_unstable();
    let mut truncated = text.to_owned();
    for (at, inserted) in insertions.into_iter().rev() {
        truncated.insert_str(at, inserted);
    }
    truncated
}

fn jumps(text: &str) -> impl Iterator<Item = Jump> {
    let tokens: Vec<Token> = tokenize(text).into_iter().filter(Token::is_code).collect();
    (0..tokens.len()).filter_map(move |at| Tokens { text, tokens: &tokens }.jump_at(at))
}

struct Tokens<'t> {
    text: &'t str,
    tokens: &'t [Token],
}

impl Tokens<'_> {
    fn jump_at(&self, at: usize) -> Option<Jump> {
        let word = &self.text[self.tokens[at].span.clone()];
        if word == "%" {
            return self.remainder_at(at);
        }
        let argument = self.argument_of(at, &["floor", "ceil", "round", "trunc", "fract", "atan2"])?;
        let span = self.tokens[at].span.start..argument.end;
        let kind = match word {
            "fract" => JumpKind::Fraction { argument },
            "atan2" => JumpKind::Angle,
            _ => JumpKind::Steps { argument },
        };
        Some(Jump { span, kind })
    }

    /// What a call of one of these functions takes, with its brackets.
    fn argument_of(&self, at: usize, functions: &[&str]) -> Option<Range<usize>> {
        let is_call = self.tokens.get(at + 1)?.kind == Kind::Mark('(');
        if !is_call || !functions.contains(&&self.text[self.tokens[at].span.clone()]) {
            return None;
        }
        self.span(at + 1, at + 2 + self.count_until(at + 2..self.tokens.len(), 1, |_| false))
    }

    fn remainder_at(&self, at: usize) -> Option<Jump> {
        let is_product = |index: usize| matches!(self.tokens[index].kind, Kind::Mark('*' | '/' | '%'));
        let first = at - self.count_until((0..at).rev(), -1, |index| self.ends_product(index));
        let ends_divisor = |index: usize| is_product(index) || self.ends_product(index);
        let last = at + self.count_until(at + 1..self.tokens.len(), 1, ends_divisor);
        let kind =
            JumpKind::Remainder { dividend: self.span(first, at.checked_sub(1)?)?, divisor: self.span(at + 1, last)? };
        Some(Jump { span: self.span(first, last)?, kind })
    }

    /// Counts tokens up to an `is_end` outside brackets, or the enclosing bracket. `direction` is −1 for backwards.
    fn count_until(
        &self,
        indices: impl Iterator<Item = usize>,
        direction: i32,
        is_end: impl Fn(usize) -> bool,
    ) -> usize {
        let mut depth = 0;
        let mut count = 0;
        for index in indices {
            match self.tokens[index].kind {
                Kind::Mark('(' | '[') => depth += direction,
                Kind::Mark(')' | ']') => depth -= direction,
                _ => {}
            }
            if depth < 0 || (depth == 0 && is_end(index)) {
                break;
            }
            count += 1;
        }
        count
    }

    /// Whether a token is a comma, or a binary operator of lower precedence than `*`.
    fn ends_product(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        match token.kind {
            Kind::Mark('+' | '-') => {
                let follows_value =
                    index > 0 && matches!(self.tokens[index - 1].kind, Kind::Word | Kind::Mark(')' | ']' | '.'));
                follows_value && !ends_with_exponent_sign(&self.text[..token.span.end])
            }
            Kind::Mark(mark) => ",<>=!&|^".contains(mark),
            _ => false,
        }
    }

    /// The text from one token to another, both included.
    fn span(&self, first: usize, last: usize) -> Option<Range<usize>> {
        let tokens = self.tokens.get(first..=last)?;
        Some(tokens.first()?.span.start..tokens.last()?.span.end)
    }
}
