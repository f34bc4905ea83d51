/// A kind of deformer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the `Deformer` constructor of the same name")]
pub enum Kind {
    Twist,
    Bend,
    Taper,
    Stretch,
    Wave,
    Ripple,
    Lattice,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::Twist,
        Self::Bend,
        Self::Taper,
        Self::Stretch,
        Self::Wave,
        Self::Ripple,
        Self::Lattice,
    ];

    /// Its name in a step.
    pub fn name(self) -> &'static str {
        self.usage().0
    }

    /// Its name, what its amount is, an example, and the keys that it takes beside the limits.
    pub(super) fn usage(
        self,
    ) -> (&'static str, &'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Twist => {
                ("twist", "DEGREES", "twist:90,axis=z,range=10..60", &["axis", "origin", "range"])
            }
            Self::Bend => (
                "bend",
                "DEGREES",
                "bend:45,axis=z,toward=x",
                &["axis", "toward", "origin", "range"],
            ),
            Self::Taper => {
                ("taper", "AMOUNT", "taper:-0.5,range=50%..100%", &["axis", "origin", "range"])
            }
            Self::Stretch => ("stretch", "AMOUNT", "stretch:0.3", &["axis", "origin", "range"]),
            Self::Wave => (
                "wave",
                "HEIGHT",
                "wave:5%,wavelength=40%",
                &["axis", "toward", "origin", "range", "wavelength", "phase"],
            ),
            Self::Ripple => (
                "ripple",
                "HEIGHT",
                "ripple:2%,wavelength=20%",
                &["axis", "origin", "wavelength", "phase"],
            ),
            Self::Lattice => {
                ("lattice", "AMOUNT", "lattice:1,size=2/3/2,move=0/2/0/0.5/0/0", &["size", "move"])
            }
        }
    }

    /// Whether a step of this kind takes a key.
    pub fn takes(self, key: &str) -> bool {
        self.usage().3.contains(&key) || LIMITS.contains(&key)
    }
}

pub(super) const LIMITS: [&str; 4] = ["sphere", "box", "soft", "weights"];

/// A number as it stands, or a percentage of the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// In the model's own units, or in none.
    Plain(f64),
    /// Of the model's extent along the axis or, for a ripple and a softness, of its longest side.
    /// For a taper, a stretch or a lattice, it is simply hundredths.
    Percent(f64),
}

/// A deformer as people type it, with angles in degrees and places in the file's own coordinates.
/// Whatever is `None` is measured on the model that it is [placed on](Self::place).
///
/// ```
/// use twizzle::{Model, deform::Step, shapes::Bar};
///
/// let bar = Model::from(Bar::new([2.0, 8.0, 1.0]).mesh()?);
/// let (_bend, chosen) = "bend:45".parse::<Step>()?.place(&bar)?;
/// assert_eq!(chosen.to_string(), "bend:45,axis=y,toward=z,origin=0/-4/0,range=-4..4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Which deformer.
    pub kind: Kind,
    /// How strongly.
    pub amount: Length,
    /// The axis's direction.
    pub axis: Option<[f64; 3]>,
    /// The side that a bend or wave goes to.
    pub toward: Option<[f64; 3]>,
    /// A point on the axis, whose cross-section stays put.
    pub origin: Option<[f64; 3]>,
    /// Both ends, as values of `p·axis`.
    pub range: Option<[Length; 2]>,
    /// A wave's or ripple's length.
    pub wavelength: Option<Length>,
    /// How far a wave or ripple has travelled, in degrees.
    pub phase: Option<f64>,
    /// A lattice's control points along x, y and z.
    pub size: Option<[usize; 3]>,
    /// A lattice's moved control points, each with its offset.
    pub moves: Vec<([usize; 3], [f64; 3])>,
    /// Limits it to a sphere: the centre, then the radius.
    pub sphere: Option<[f64; 4]>,
    /// Limits it to a box: the low corner, then the high one.
    pub cuboid: Option<[f64; 6]>,
    /// How far outside the sphere or box it fades out.
    pub soft: Option<Length>,
    /// Limits it by the vertex attribute of this name.
    pub weights: Option<String>,
}

impl Step {
    /// A step that leaves everything else to be measured.
    pub fn new(kind: Kind, amount: Length) -> Self {
        Self {
            kind,
            amount,
            axis: None,
            toward: None,
            origin: None,
            range: None,
            wavelength: None,
            phase: None,
            size: None,
            moves: Vec::new(),
            sphere: None,
            cuboid: None,
            soft: None,
            weights: None,
        }
    }

    /// Two moves of one point might mean their sum or the later one.
    pub(super) fn check_moves(&self) -> Result<(), String> {
        let mut seen = std::collections::HashSet::new();
        match self.moves.iter().find(|(point, _)| !seen.insert(point)) {
            Some(([i, j, k], _)) => Err(format!("the point {i}/{j}/{k} is moved twice")),
            None => Ok(()),
        }
    }
}

/// Why a step cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// It is mistyped. The message shows the right form.
    #[error("{0}")]
    Syntax(String),
    /// The model lacks its `weights`. The message lists what the vertices do have.
    #[error("{0}")]
    Weights(String),
    /// One step of a stack is at fault.
    #[error("{step}: {cause}")]
    InStack {
        /// The step, as it would be typed.
        step: String,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// Its numbers are out of range, or do not suit the model.
    #[error(transparent)]
    Geometry(#[from] crate::Error),
}
