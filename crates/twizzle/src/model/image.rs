use crate::error::{Result, require_at_most, require_length, require_of};

/// A decoded picture: sRGB with straight alpha, row by row from the top left.
#[derive(Clone)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Image {
    width: u32,
    height: u32,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pixels: Vec<[u8; 4]>,
    #[cfg_attr(feature = "worker", serde(skip))]
    file: Option<Vec<u8>>,
}

impl Image {
    /// The most pixels that a picture may have.
    pub const LIMIT: usize = 1 << 28;

    /// Wraps `width * height` RGBA pixels. There must be at least one.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Result<Self> {
        require_of(
            &[width, height],
            width > 0 && height > 0,
            "an image's width and height",
            "above zero",
        )?;
        require_length("pixels", (width as usize).saturating_mul(height as usize), pixels.len())?;
        Ok(Self { width, height, pixels, file: None })
    }

    /// Paints each pixel with `paint(x, y)`.
    pub fn from_fn(width: u32, height: u32, paint: impl Fn(u32, u32) -> [u8; 4]) -> Result<Self> {
        require_at_most("pixels", Self::LIMIT, (width as usize).saturating_mul(height as usize))?;
        // With no width, four billion rows would take seconds to find empty.
        let places =
            (0..if width == 0 { 0 } else { height }).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self::new(width, height, places.map(|(x, y)| paint(x, y)).collect())
    }

    /// Remembers the PNG or JPEG that this was decoded from, so that saving needn't encode it again.
    #[must_use]
    pub fn with_file(self, file: Vec<u8>) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The PNG or JPEG that this was decoded from.
    pub fn file(&self) -> Option<&[u8]> {
        self.file.as_deref()
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All the pixels.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Whether every pixel has full alpha.
    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel[3] == u8::MAX)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.width == other.width && self.pixels == other.pixels)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

/// Decodes one sRGB channel to linear light (IEC 61966-2-1).
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Encodes one channel of linear light as sRGB.
pub fn linear_to_srgb(value: f32) -> f32 {
    // Arranged so that 1 stays exactly 1.
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * (value.powf(1.0 / 2.4) - 1.0) + 1.0 }
}

/// A channel from 0 to 1 as the nearest byte.
#[doc(hidden)] // for the renderer
pub fn color_byte(channel: f32) -> u8 {
    (channel * 255.0 + 0.5) as u8
}
