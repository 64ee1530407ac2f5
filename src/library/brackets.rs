//! Adds the brackets that WGSL requires between some operators, as in `(a && b) || c`.
//!
//! naga accepts such code with C's precedence, but a browser refuses the shader that holds it.

use std::ops::Range;

use super::source::{Kind, tokenize};

/// From the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Arithmetic,
}

impl Precedence {
    fn of(operator: &str) -> Option<Self> {
        Some(match operator {
            "||" => Self::Or,
            "&&" => Self::And,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "==" | "!=" => Self::Equality,
            "<" | ">" | "<=" | ">=" => Self::Order,
            "<<" | ">>" => Self::Shift,
            "+" | "-" | "*" | "/" | "%" => Self::Arithmetic,
            _ => return None,
        })
    }

    /// Whether an operand whose loosest operator is `inner` may go without brackets.
    fn allows(self, inner: Self) -> bool {
        match self {
            Self::Or | Self::And => inner >= Self::Equality,
            Self::Equality | Self::Order => inner >= Self::Shift,
            Self::BitOr | Self::BitXor | Self::BitAnd | Self::Shift | Self::Arithmetic => false,
        }
    }

    fn can_be_chained(self) -> bool {
        !matches!(self, Self::Equality | Self::Order | Self::Shift)
    }
}

struct Operator {
    precedence: Precedence,
    left_end: usize,
    right_start: usize,
}

/// An expression that is being read, apart from what it holds in brackets.
#[derive(Default)]
struct OpenExpression {
    start: Option<usize>,
    operators: Vec<Operator>,
    /// Whether it lies between the `<` and `>` of a type.
    is_in_template: bool,
}

impl OpenExpression {
    fn finish(&mut self, end: usize, missing: &mut Vec<Range<usize>>) {
        let operators = std::mem::take(&mut self.operators);
        if let Some(start) = self.start.take() {
            find_missing(start..end, &operators, missing);
        }
    }
}

/// Adds the parts of an expression that need brackets to `missing`.
fn find_missing(span: Range<usize>, operators: &[Operator], missing: &mut Vec<Range<usize>>) {
    let loosest = |operators: &[Operator]| operators.iter().map(|operator| operator.precedence).min();
    let Some(outer) = loosest(operators) else { return };
    let is_outer = |operator: &Operator| operator.precedence == outer;
    let mut separators = operators.iter().filter(|operator| is_outer(operator));
    let mut start = span.start;
    for (position, inner) in operators.split(is_outer).enumerate() {
        let next = separators.next();
        let operand = start..next.map_or(span.end, |next| next.left_end);
        if loosest(inner).is_some_and(|inner| !outer.allows(inner)) {
            missing.push(operand.clone());
        }
        if position > 0 && next.is_some() && !outer.can_be_chained() {
            missing.push(span.start..operand.end);
        }
        find_missing(operand, inner, missing);
        start = next.map_or(span.end, |next| next.right_start);
    }
}

fn takes_template(word: &str) -> bool {
    let is_sized = |stem: &str| word.strip_prefix(stem).is_some_and(|size| size.chars().all(|c| "234x".contains(c)));
    matches!(word, "array" | "atomic" | "bitcast" | "ptr" | "var")
        || (word.len() == 4 && is_sized("vec"))
        || (word.len() == 6 && is_sized("mat"))
        || ["texture_1d", "texture_2d", "texture_2d_array", "texture_3d", "texture_cube"].contains(&word)
}

/// The operator that `rest` starts with, which may be several tokens.
fn operator_at(rest: &str) -> &str {
    const LONGER: [&str; 21] = [
        "<<=", ">>=", "&&", "||", "<<", ">>", "<=", ">=", "==", "!=", "->", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
        "^=", "++", "--",
    ];
    let first = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
    LONGER.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or(first)
}

/// Valid code with the brackets that it lacks, on the same lines. `None` if it lacks none.
pub fn with_required_brackets(text: &str) -> Option<String> {
    let mut missing = Vec::new();
    let mut current = OpenExpression::default();
    let mut enclosing = Vec::new();
    let mut previous = 0..0;
    let mut follows_operand = false;
    for token in tokenize(text).into_iter().filter(|token| token.is_code()) {
        let start = token.span.start;
        let word = match token.kind {
            _ if start < previous.end => continue,
            Kind::Mark('>') if current.is_in_template => ">",
            Kind::Mark(_) => operator_at(&text[start..]),
            _ => &text[token.span],
        };
        if let Some(last) = current.operators.last_mut().filter(|last| last.right_start == previous.end) {
            last.right_start = start;
        }
        let opens_template = word == "<" && takes_template(&text[previous.clone()]);
        let is_keyword = matches!(word, "return" | "if" | "else" | "while" | "switch" | "case" | "const_assert");
        let precedence = Precedence::of(word);
        let is_assignment = word.ends_with('=') && precedence.is_none();
        follows_operand = if matches!(word, "(" | "[") || opens_template {
            current.start.get_or_insert(start);
            let inner = OpenExpression { is_in_template: opens_template, ..OpenExpression::default() };
            enclosing.push(std::mem::replace(&mut current, inner));
            false
        } else if matches!(word, ")" | "]") || (word == ">" && current.is_in_template) {
            current.finish(previous.end, &mut missing);
            current = enclosing.pop()?;
            true
        } else if is_keyword || is_assignment || matches!(word, "," | ";" | ":" | "{" | "}" | "->") {
            current.finish(previous.end, &mut missing);
            false
        } else if let Some(precedence) = precedence.filter(|_| follows_operand) {
            // The next token moves `right_start` past any space or comment.
            current.operators.push(Operator { precedence, left_end: previous.end, right_start: start + word.len() });
            false
        } else {
            current.start.get_or_insert(start);
            token.kind == Kind::Word || word == "."
        };
        previous = start..start + word.len();
    }
    let mut brackets: Vec<(usize, char)> =
        missing.iter().flat_map(|span| [(span.start, '('), (span.end, ')')]).collect();
    brackets.sort_unstable();
    let mut written = String::new();
    let mut from = 0;
    for (position, bracket) in brackets {
        written.push_str(&text[from..position]);
        written.push(bracket);
        from = position;
    }
    (!missing.is_empty()).then(|| written + &text[from..])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected brackets follow the grammar in the WGSL specification's "Operator Precedence and Associativity".
    #[test]
    fn operators_that_wgsl_does_not_rank_get_the_brackets_of_c() {
        for (written, expected) in [
            ("return a && b || !c && d;", "return (a && b) || (!c && d);"),
            ("if x > 1. && y < 2 || z { }", "if (x > 1. && y < 2) || z { }"),
            ("h ^= a >> 4u ^ b * -c;", "h ^= (a >> 4u) ^ (b * -c);"),
            ("let m = f(a & b | c, a << b + 1);", "let m = f((a & b) | c, a << (b + 1));"),
            ("x = a < b == c // why\n || /* or */ d & e;", "x = (a < b) == c // why\n || /* or */ (d & e);"),
            ("x = a << 1 << 2 << 3;", "x = ((a << 1) << 2) << 3;"),
            ("x = bitcast<vec2<u32>>(v).x & 1 + n[i | j ^ 1];", "x = bitcast<vec2<u32>>(v).x & (1 + n[i | (j ^ 1)]);"),
        ] {
            assert_eq!(with_required_brackets(written).as_deref(), Some(expected));
            assert_eq!(with_required_brackets(expected), None);
        }
        let typed = "fn f(p: ptr<function, array<f32, 2>>) -> vec3<f32> { var v: vec3<f32>= g(&x, *p) * 1e-3; i++; }";
        assert_eq!(with_required_brackets(typed), None);
    }
}
