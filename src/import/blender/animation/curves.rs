//! The F-curves of a node tree, as Blender stores them.

/// What sets one number of a node from frame to frame.
pub struct FCurve {
    /// The name of the node.
    pub node: String,
    /// The rest of its data path, such as `inputs[1].default_value`.
    pub property: String,
    /// Which component of a vector or a colour it sets.
    pub component: usize,
    /// The error is why it cannot be carried over.
    pub motion: Result<Motion, String>,
    /// The lower NLA tracks that show where its strip fades, from the lowest.
    pub beneath: Vec<Motion>,
    /// What shows where all of those fade.
    pub default: f32,
}

impl FCurve {
    pub fn fades(&self) -> bool {
        self.motion.as_ref().is_ok_and(|motion| motion.fading_strip().is_some())
    }

    /// This curve over an earlier one for the same number.
    pub fn over(self, lower: Self) -> Self {
        if !self.fades() {
            return self;
        }
        let Ok(motion) = lower.motion else { return lower };
        let mut beneath = lower.beneath;
        beneath.push(motion);
        Self { beneath, ..self }
    }
}

pub struct Motion {
    /// What the curve is evaluated at.
    pub input: Input,
    /// In order of frame.
    pub keys: Vec<Key>,
    /// Whether it goes on along its slope past its first and last key.
    pub extrapolates: bool,
    pub is_integer: bool,
    pub modifiers: Vec<Modifier>,
}

impl Motion {
    /// Its strip, if that lets what lies beneath it show at some frames.
    pub fn fading_strip(&self) -> Option<Strip> {
        let Input::Strip(strip) = self.input else { return None };
        (strip.blend_in > 0.0 || strip.blend_out > 0.0 || !strip.holds_start || !strip.holds_end).then_some(strip)
    }
}

pub enum Input {
    Frame,
    Strip(Strip),
    Driver(Driver),
}

/// Where the NLA plays an action.
#[derive(Clone, Copy)]
pub struct Strip {
    pub start: f32,
    pub end: f32,
    pub action_start: f32,
    pub action_end: f32,
    pub scale: f32,
    pub is_reversed: bool,
    /// In frames.
    pub blend_in: f32,
    pub blend_out: f32,
    /// Whether it also acts before its start.
    pub holds_start: bool,
    /// Whether it also acts after its end.
    pub holds_end: bool,
}

pub struct Driver {
    /// A sum, an average, a minimum or a maximum of the variables is written as an expression too.
    pub expression: String,
    pub variables: Vec<Variable>,
}

pub struct Variable {
    pub name: String,
    pub source: Source,
    /// What it was when the file was saved.
    pub value: f32,
}

pub enum Source {
    /// The scene's frame, with its fraction.
    Frame,
    WholeFrame,
    /// The Value node of this name, in the same tree.
    ValueNode(String),
    /// Something that a shader cannot read, such as an object's location.
    Other,
}

/// A frame and a value.
pub type Point = glam::Vec2;

#[derive(Clone, Copy)]
pub struct Key {
    pub point: Point,
    pub left_handle: Point,
    pub right_handle: Point,
    /// From this key to the next.
    pub interpolation: Interpolation,
}

impl Key {
    pub fn linear(point: Point) -> Self {
        Self { point, left_handle: point, right_handle: point, interpolation: Interpolation::Linear }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Constant,
    Linear,
    Bezier,
    Eased(Easing, Ends),
}

/// Robert Penner's easing functions.
#[derive(Clone, Copy, PartialEq)]
pub enum Easing {
    Sine,
    Power(usize),
    Exponential,
    Circular,
    Back { overshoot: f32 },
    Bounce,
    Elastic { amplitude: f32, period: f32 },
}

/// Which ends of a segment are eased.
#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    In,
    Out,
    InOut,
}

pub struct Modifier {
    pub effect: Effect,
    pub influence: f32,
    pub range: Option<FrameRange>,
}

/// The frames in which a modifier acts, and how many it takes to fade in and out.
#[derive(Clone, Copy)]
pub struct FrameRange {
    pub start: f32,
    pub end: f32,
    pub blend_in: f32,
    pub blend_out: f32,
}

pub enum Effect {
    Cycles {
        before: Repetition,
        after: Repetition,
    },
    /// `formula` is a driver's expression of `x`.
    Generator {
        formula: String,
        is_additive: bool,
    },
    /// Maps the values from `low` to `high` to those of two curves.
    Envelope {
        low: f32,
        high: f32,
        lows: Vec<Key>,
        highs: Vec<Key>,
    },
    Noise(Noise),
    Limits {
        frames: Bounds,
        values: Bounds,
    },
    Stepped {
        size: f32,
        offset: f32,
        frames: Bounds,
    },
}

/// An end that is not set is ±[`Bounds::FAR`].
#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    pub const FAR: f32 = 1e9;
    pub const NONE: Self = Self { low: -Self::FAR, high: Self::FAR };
}

/// What a Cycles modifier does on one side of the keys.
#[derive(Clone, Copy)]
pub struct Repetition {
    pub mode: RepeatMode,
    /// 0 is without end.
    pub count: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RepeatMode {
    None,
    Repeat,
    WithOffset,
    Mirrored,
}

pub struct Noise {
    pub blend: NoiseBlend,
    pub size: f32,
    pub strength: f32,
    pub phase: f32,
    pub offset: f32,
    pub depth: f32,
    pub roughness: f32,
    pub lacunarity: f32,
    /// Whether it is the noise of Blender before 4.4.
    pub is_legacy: bool,
}

#[derive(Clone, Copy)]
pub enum NoiseBlend {
    Replace,
    Add,
    Subtract,
    Multiply,
}
