//! How much less a commit counts as it grows older.

/// Ages are counted in commits, so that no score depends on today's date.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case", tag = "curve")]
pub enum Decay {
    /// Falls by a factor of e in each `lifetime`, on top of a `floor` that every commit keeps.
    Exponential { lifetime: f32, floor: f32 },
    /// Halves in each `half_life`.
    Halving { half_life: f32 },
    /// Is a half after `half_life`, a third after twice that, and so on.
    Hyperbolic { half_life: f32 },
}

impl Decay {
    /// What is left of `weight` for a commit that `age` others have followed.
    pub fn apply(self, weight: f32, age: u32) -> f32 {
        let age = age as f32;
        match self {
            Self::Exponential { lifetime, floor } => weight * (floor + (-age / lifetime).exp()),
            Self::Halving { half_life } => weight / (age / half_life).exp2(),
            Self::Hyperbolic { half_life } => weight / (1.0 + age / half_life),
        }
    }
}

/// How a model weighs a commit.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommitWeight {
    decay: Decay,
    /// A commit of more files than this counts in inverse proportion to its size.
    usual_files: f32,
}

impl CommitWeight {
    /// What is left of `weight` for a commit of this `age` that changed `size` files.
    pub fn apply(&self, weight: f32, age: u32, size: u32) -> f32 {
        self.decay.apply(weight, age) / (size as f32 / self.usual_files).max(1.0)
    }
}
