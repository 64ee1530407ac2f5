//! Parses a driver's expression into operations of the Math node. It is only translated, and never run.
//!
//! The language is Blender's subset of Python that needs no interpreter, with `%`, `//` and `**`.

use std::f64::consts::{E, PI, TAU};

/// Blender allows 255 bytes. This bounds the parser's recursion, and leaves room for a generator's formula.
const MAX_TOKENS: usize = 256;
const TWO_LETTER_OPERATORS: [&str; 6] = ["**", "//", "==", "!=", "<=", ">="];
const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];
/// The functions that are one operation, with how many arguments they take.
const FUNCTIONS: [(&str, usize, &str); 20] = [
    ("radians", 1, "RADIANS"),
    ("degrees", 1, "DEGREES"),
    ("abs", 1, "ABSOLUTE"),
    ("fabs", 1, "ABSOLUTE"),
    ("floor", 1, "FLOOR"),
    ("ceil", 1, "CEIL"),
    ("trunc", 1, "TRUNC"),
    ("int", 1, "TRUNC"),
    ("sin", 1, "SINE"),
    ("cos", 1, "COSINE"),
    ("tan", 1, "TANGENT"),
    ("asin", 1, "ARCSINE"),
    ("acos", 1, "ARCCOSINE"),
    ("atan", 1, "ARCTANGENT"),
    ("atan2", 2, "ARCTAN2"),
    ("exp", 1, "EXPONENT"),
    ("log", 2, "LOGARITHM"),
    ("sqrt", 1, "SQRT"),
    ("pow", 2, "POWER"),
    ("fmod", 2, "MODULO"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Number(f64),
    /// An index into the names that the parser was given.
    Variable(usize),
    /// An index into [`Expression::steps`].
    Step(usize),
}

const ZERO: Term = Term::Number(0.0);
const ONE: Term = Term::Number(1.0);

/// One Math node.
pub struct Step {
    pub operation: &'static str,
    pub operands: Vec<Term>,
}

pub struct Expression {
    /// Each after those that it reads.
    pub steps: Vec<Step>,
    pub result: Term,
}

impl Expression {
    /// `None` if the text needs Python, or names anything but `variables`.
    pub fn parse(text: &str, variables: &[&str]) -> Option<Self> {
        let tokens = tokens(text)?;
        let mut parser = Parser { tokens: &tokens, variables, steps: Vec::new() };
        let result = parser.conditional()?;
        parser.tokens.is_empty().then_some(Self { steps: parser.steps, result })
    }

    pub fn reads(&self, variable: usize) -> bool {
        let mut terms = self.steps.iter().flat_map(|step| &step.operands).chain([&self.result]);
        terms.any(|term| *term == Term::Variable(variable))
    }
}

/// A name keeps its dots, so that `bpy.context.scene.frame_current` is one token.
fn tokens(text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = Some(text.trim()).filter(|text| text.is_ascii())?;
    while !rest.is_empty() {
        let is_number = rest.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        let goes_on = |at: usize| {
            let byte = rest.as_bytes()[at];
            let is_exponent_sign = is_number && b"+-".contains(&byte) && rest[..at].ends_with(['e', 'E']);
            byte.is_ascii_alphanumeric() || b"_.".contains(&byte) || is_exponent_sign
        };
        let word = (0..rest.len()).take_while(|&at| goes_on(at)).count();
        let operator = if TWO_LETTER_OPERATORS.iter().any(|operator| rest.starts_with(operator)) { 2 } else { 1 };
        let (token, after) = rest.split_at(if word > 0 { word } else { operator });
        tokens.push(token);
        rest = after.trim_start();
    }
    (tokens.len() <= MAX_TOKENS).then_some(tokens)
}

struct Parser<'p> {
    tokens: &'p [&'p str],
    variables: &'p [&'p str],
    steps: Vec<Step>,
}

impl<'p> Parser<'p> {
    /// Takes the next token if it is one of these.
    fn take(&mut self, wanted: &[&str]) -> Option<&'p str> {
        let (token, rest) = self.tokens.split_first().filter(|(token, _)| wanted.contains(token))?;
        self.tokens = rest;
        Some(token)
    }

    fn math(&mut self, operation: &'static str, operands: &[Term]) -> Term {
        match (operation, operands) {
            ("ADD", [Term::Number(a), Term::Number(b)]) => Term::Number(a + b),
            ("SUBTRACT", [Term::Number(a), Term::Number(b)]) => Term::Number(a - b),
            ("MULTIPLY", [Term::Number(a), Term::Number(b)]) => Term::Number(a * b),
            ("DIVIDE", [Term::Number(a), Term::Number(b)]) if *b != 0.0 => Term::Number(a / b),
            ("ADD", [x, ZERO] | [ZERO, x]) | ("MULTIPLY", [x, ONE] | [ONE, x]) => *x,
            _ => {
                self.steps.push(Step { operation, operands: operands.to_vec() });
                Term::Step(self.steps.len() - 1)
            }
        }
    }

    fn mix(&mut self, a: Term, b: Term, factor: Term) -> Term {
        let difference = self.math("SUBTRACT", &[b, a]);
        self.math("MULTIPLY_ADD", &[difference, factor, a])
    }

    /// 1 for any number but 0.
    fn truth(&mut self, x: Term) -> Term {
        let size = self.math("ABSOLUTE", &[x]);
        self.math("GREATER_THAN", &[size, ZERO])
    }

    fn choose(&mut self, condition: Term, if_true: Term, if_false: Term) -> Term {
        let truth = self.truth(condition);
        self.mix(if_false, if_true, truth)
    }

    fn clamp(&mut self, x: Term, low: Term, high: Term) -> Term {
        let raised = self.math("MAXIMUM", &[x, low]);
        self.math("MINIMUM", &[raised, high])
    }

    fn conditional(&mut self) -> Option<Term> {
        let if_true = self.disjunction()?;
        if self.take(&["if"]).is_none() {
            return Some(if_true);
        }
        let condition = self.disjunction()?;
        self.take(&["else"])?;
        let if_false = self.conditional()?;
        Some(self.choose(condition, if_true, if_false))
    }

    fn disjunction(&mut self) -> Option<Term> {
        let mut result = self.conjunction()?;
        while self.take(&["or"]).is_some() {
            let other = self.conjunction()?;
            result = self.choose(result, result, other);
        }
        Some(result)
    }

    fn conjunction(&mut self) -> Option<Term> {
        let mut result = self.negation()?;
        while self.take(&["and"]).is_some() {
            let other = self.negation()?;
            result = self.choose(result, other, ZERO);
        }
        Some(result)
    }

    fn negation(&mut self) -> Option<Term> {
        if self.take(&["not"]).is_none() {
            return self.comparisons();
        }
        let x = self.negation()?;
        Some(self.choose(x, ZERO, ONE))
    }

    /// `a < b < c` means `a < b and b < c`.
    fn comparisons(&mut self) -> Option<Term> {
        let mut left = self.sum()?;
        let mut all_hold = None;
        while let Some(operator) = self.take(&COMPARISONS) {
            let right = self.sum()?;
            let mut holds = match operator {
                "<" | ">=" => self.math("LESS_THAN", &[left, right]),
                ">" | "<=" => self.math("GREATER_THAN", &[left, right]),
                _ => self.math("COMPARE", &[left, right, ZERO]),
            };
            if matches!(operator, ">=" | "<=" | "!=") {
                holds = self.math("SUBTRACT", &[ONE, holds]);
            }
            all_hold = Some(self.math("MULTIPLY", &[all_hold.unwrap_or(ONE), holds]));
            left = right;
        }
        Some(all_hold.unwrap_or(left))
    }

    fn sum(&mut self) -> Option<Term> {
        let mut result = self.product()?;
        while let Some(operator) = self.take(&["+", "-"]) {
            let other = self.product()?;
            result = self.math(if operator == "+" { "ADD" } else { "SUBTRACT" }, &[result, other]);
        }
        Some(result)
    }

    fn product(&mut self) -> Option<Term> {
        let mut result = self.signed()?;
        while let Some(operator) = self.take(&["*", "/", "//", "%"]) {
            let other = self.signed()?;
            let operation = match operator {
                "*" => "MULTIPLY",
                "%" => "FLOORED_MODULO",
                _ => "DIVIDE",
            };
            result = self.math(operation, &[result, other]);
            if operator == "//" {
                result = self.math("FLOOR", &[result]);
            }
        }
        Some(result)
    }

    fn signed(&mut self) -> Option<Term> {
        if let Some(sign) = self.take(&["+", "-"]) {
            let x = self.signed()?;
            return Some(self.math("MULTIPLY", &[x, Term::Number(if sign == "+" { 1.0 } else { -1.0 })]));
        }
        let base = self.atom()?;
        if self.take(&["**"]).is_none() {
            return Some(base);
        }
        let exponent = self.signed()?;
        Some(self.math("POWER", &[base, exponent]))
    }

    fn atom(&mut self) -> Option<Term> {
        let (&token, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        if token == "(" {
            let inner = self.conditional()?;
            return self.take(&[")"]).map(|_| inner);
        } else if self.take(&["("]).is_some() {
            let mut arguments = vec![self.conditional()?];
            while self.take(&[",", ")"])? == "," {
                arguments.push(self.conditional()?);
            }
            return self.call(token, &arguments);
        } else if let Some(variable) = self.variables.iter().rposition(|name| *name == token) {
            return Some(Term::Variable(variable));
        }
        Some(Term::Number(match token {
            "pi" => PI,
            "tau" => TAU,
            "e" => E,
            "True" => 1.0,
            "False" => 0.0,
            _ => token.parse().ok().filter(|number: &f64| number.is_finite())?,
        }))
    }

    fn call(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        Some(match (name, arguments) {
            ("min" | "max", &[first, ref others @ ..]) => {
                let operation = if name == "min" { "MINIMUM" } else { "MAXIMUM" };
                others.iter().fold(first, |result, &other| self.math(operation, &[result, other]))
            }
            ("log", &[x]) => self.math("LOGARITHM", &[x, Term::Number(E)]),
            // A half goes away from zero, where the Math node takes it up.
            ("round", &[x]) => {
                let size = self.math("ABSOLUTE", &[x]);
                let factors = [self.math("ROUND", &[size]), self.math("SIGN", &[x])];
                self.math("MULTIPLY", &factors)
            }
            ("lerp", &[a, b, factor]) => self.mix(a, b, factor),
            ("clamp", &[x]) => self.clamp(x, ZERO, ONE),
            ("clamp", &[x, low, high]) => self.clamp(x, low, high),
            ("smoothstep", &[low, high, x]) => {
                let lengths = [self.math("SUBTRACT", &[x, low]), self.math("SUBTRACT", &[high, low])];
                let share = self.math("DIVIDE", &lengths);
                let t = self.clamp(share, ZERO, ONE);
                let square = self.math("MULTIPLY", &[t, t]);
                let falling = self.math("MULTIPLY_ADD", &[t, Term::Number(-2.0), Term::Number(3.0)]);
                self.math("MULTIPLY", &[square, falling])
            }
            _ => {
                let (_, _, operation) =
                    FUNCTIONS.iter().find(|(known, count, _)| *known == name && *count == arguments.len())?;
                self.math(operation, arguments)
            }
        })
    }
}
