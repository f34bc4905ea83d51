/// How hard to look for a short pairing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Quality {
    /// For previews: fewer sweeps, and exact up to 256 points.
    Fast,
    /// Near the optimum, and exact up to 1,024 points.
    #[default]
    Balanced,
    /// Eight times the sweeps, and exact up to 2,048 points.
    Best,
}
