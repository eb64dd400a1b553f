// What the demo draws for itself: a stand-in photo, a mask, a gain map, and captions.
#pragma once

#include <pixlathe/pixlathe.h>

#include <string>

namespace pixlathe::cli {

/// A sunset over mountains and a lake, in RGB.
Image paint_landscape(Size size);

/// Gray u8: 255 within a disc in the middle.
Image paint_disc(Size size);

/// Gray f32: bright in the middle and falling off toward the corners.
Image paint_spotlight(Size size);

/// Writes one line of ASCII text, 24 pixels high, at the top left of an RGB image.
void write_text(const ImageView& image, std::string text, const Color& color);

}  // namespace pixlathe::cli
