//! Photos and screenshots. Only the pixels are written anew, so no location or other metadata can come along.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use docket_protocol::Picture;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage, RgbaImage, imageops};

use super::{Progress, Result, Unreadable};

pub const MEGAPIXELS: u64 = 120;
/// Anthropic refuses a larger one once a conversation holds more than 20.
const LONGEST_SIDE: u32 = 2000;
/// A PNG past this is a photo, and not a screenshot.
const LARGEST_PNG: usize = 1 << 20;
const JPEG_QUALITY: u8 = 85;

impl From<ImageError> for Unreadable {
    fn from(error: ImageError) -> Self {
        if matches!(error, ImageError::Limits(_)) { Self::TooManyPixels } else { Self::damaged(error) }
    }
}

pub fn read(bytes: &[u8], format: ImageFormat, progress: Progress) -> Result<Picture> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MEGAPIXELS * 1_000_000 {
        return Err(Unreadable::TooManyPixels);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let whole = DynamicImage::from_decoder(decoder)?;
    progress(0.5);

    let longest = width.max(height).max(LONGEST_SIDE);
    let [width, height] =
        [width, height].map(|side| (u64::from(side) * u64::from(LONGEST_SIDE) / u64::from(longest)).max(1) as u32);
    let mut small = match whole {
        _ if longest == LONGEST_SIDE => whole,
        DynamicImage::ImageRgb8(pixels) => imageops::thumbnail(&pixels, width, height).into(),
        other => imageops::thumbnail(&other.into_rgba8(), width, height).into(),
    };
    small.apply_orientation(orientation);
    progress(0.8);

    // JPEG would blur the text of a screenshot.
    let (pixels, mut png) = (small.into_rgba8(), Vec::new());
    if format != ImageFormat::Jpeg {
        pixels.write_with_encoder(PngEncoder::new(&mut png))?;
    }
    if (1..=LARGEST_PNG).contains(&png.len()) {
        return Ok(Picture { mime_type: "image/png".to_owned(), data: BASE64_STANDARD.encode(png) });
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&on_white(&pixels))?;
    Ok(Picture { mime_type: "image/jpeg".to_owned(), data: BASE64_STANDARD.encode(jpeg) })
}

fn on_white(pixels: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let [red, green, blue, alpha] = pixels.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|level| ((level * alpha + 255 * (255 - alpha)) / 255) as u8))
    })
}
