use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use super::*;

fn picture(name: &str, bytes: Vec<u8>) -> (String, Vec<u8>, DynamicImage) {
    let AttachmentBody::Picture(picture) = read(name, bytes).unwrap() else { panic!("{name} is text") };
    let bytes = BASE64_STANDARD.decode(picture.data).unwrap();
    let pixels = image::load_from_memory(&bytes).unwrap();
    (picture.mime_type, bytes, pixels)
}

pub fn saved(pixels: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_photo_is_turned_upright_scaled_and_stripped_of_its_metadata() {
    // One entry, which says to turn it a quarter clockwise, and a place after it.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0GPS 50.94N 6.96E";
    let red_on_the_left = RgbImage::from_fn(4000, 32, |x, _| Rgb(if x < 2000 { [255, 0, 0] } else { [0, 0, 255] }));
    let mut photo = Vec::new();
    let mut encoder = JpegEncoder::new(&mut photo);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&red_on_the_left).unwrap();
    let holds = |bytes: &[u8], words: &[u8]| bytes.windows(words.len()).any(|it| it == words);
    assert!(holds(&photo, b"50.94N"));

    let (kind, bytes, pixels) = picture("IMG_1.JPG", photo);
    assert_eq!((kind.as_str(), pixels.width(), pixels.height()), ("image/jpeg", 16, 2000));
    assert!(pixels.into_rgb8().get_pixel(8, 10).0[0] > 200, "the left is now the top");
    assert!(!holds(&bytes, b"50.94N") && !holds(&bytes, b"Exif"));
}

#[test]
fn a_screenshot_keeps_its_pixels_whatever_its_name_says() {
    let drawn = RgbaImage::from_fn(9, 5, |x, _| Rgba(if x % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] }));
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP] {
        let (kind, _, pixels) = picture("screen.jpg", saved(drawn.clone(), format));
        assert_eq!((kind.as_str(), pixels.into_rgba8()), ("image/png", drawn.clone()));
    }
}

#[test]
fn a_picture_that_is_cut_short_or_claims_a_huge_size_is_refused() {
    assert_refused("cut.png", &saved(RgbImage::new(40, 40), ImageFormat::Png)[..50], "is damaged");
    let mut huge = saved(RgbaImage::new(1, 1), ImageFormat::Gif);
    huge[6..10].fill(0xff);
    assert_refused("huge.gif", huge, "more than 120 megapixels");
}
