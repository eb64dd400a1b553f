// demo: the five pipelines on one picture, timed, on a contact sheet.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <ratio>
#include <sstream>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/format_text.h"
#include "codecs/codecs.h"
#include "command.h"
#include "commands/demo_art.h"
#include "io/file_writer.h"
#include "io/messages.h"
#include "io/paths.h"
#include "pipeline/decoded_image.h"
#include "pipeline/export.h"
#include "pipeline/import.h"
#include "pipeline/jobs.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

constexpr Size generated_size{1920, 1280};
constexpr Size panel{480, 320};
constexpr int caption_height = 44;
constexpr int margin = 16;
constexpr int columns = 3;
constexpr Color paper{0.09, 0.09, 0.11, 1};

struct Panel {
  std::string name;
  Image picture;
  std::string note;
};

/// The median of a few calls, on images that are already where the target wants them.
Panel make_timed_panel(const std::string& name, const Image& output, const Target& target,
                       const std::function<void(const Image&)>& call) {
  std::array<double, 7> times{};
  for (double& milliseconds : times) {
    const auto start = std::chrono::steady_clock::now();
    call(output);
    target.wait();
    milliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  std::ostringstream note;
  note << std::fixed << std::setprecision(2) << times[times.size() / 2] << " ms";
  return {name, download(output), note.str()};
}

std::vector<Panel> run_pipelines(const Image& picture, const Target& target) {
  const auto blank = [&](Size size, Format format) {
    return Image(size.width, size.height, format, Type::u8, target);
  };
  const Size size = picture.size();
  const Image photo = upload(picture, target);
  const Image faded = upload(convert(gray(picture), Format::rgb, Type::u8), target);
  const Image disc = upload(paint_disc(size), target);
  const Image spotlight = upload(paint_spotlight(size), target);
  // Strong enough for its edges to survive the reduction to a panel.
  const Kernel relief{{-6, -3, 0}, {-3, 1, 3}, {0, 3, 6}};
  const Size canvas = place(size, size.width == size.height ? Size{3, 2} : Size{1, 1}).canvas;
  std::vector<Panel> panels{
      {"input", picture, to_text(size)},
      make_timed_panel("gray", blank(size, Format::gray), target,
                       [&](const Image& out) { gray(photo, out, {}, target); }),
      make_timed_panel("select", blank(size, Format::rgb), target,
                       [&](const Image& out) { select(photo, faded, disc, out, {}, target); }),
      make_timed_panel("gain", blank(size, Format::rgb), target,
                       [&](const Image& out) { gain(photo, spotlight, out, {}, target); }),
      make_timed_panel("convolve", blank(size, Format::rgb), target,
                       [&](const Image& out) { convolve(photo, relief, out, {}, target); }),
      make_timed_panel("square-blur", blank(canvas, Format::rgb), target,
                       [&](const Image& out) { square_blur(photo, out, {}, target); })};
  panels[0].note += " on " + last_target().name();
  return panels;
}

Image arrange_panels(const std::vector<Panel>& panels) {
  const Size step{panel.width + margin, panel.height + caption_height};
  const int rows = static_cast<int>(panels.size()) / columns;
  Image sheet(columns * step.width + margin, rows * step.height + margin, Format::rgb);
  const std::array<uint8_t, 3> corner{23, 23, 28};
  square(ImageView(corner.data(), 1, 1, Format::rgb), sheet, {.color = paper});
  for (int k = 0; k < std::ssize(panels); ++k) {
    const auto& [name, picture, note] = panels[k];
    const int left = margin + k % columns * step.width;
    const int top = margin + k / columns * step.height;
    square(convert(resize(picture, fit_inside(picture.size(), panel)), Format::rgb, Type::u8),
           sheet.region(left, top, panel.width, panel.height), {.color = paper});
    const ImageView caption =
        sheet.region(left, top + panel.height + 10, panel.width, caption_height - 10);
    write_text(caption, format_text("{}   {}", name, note), {0.6, 0.62, 0.68, 1});
    write_text(caption, name, {1, 1, 1, 1});
  }
  return sheet;
}

}  // namespace

void declare_demo(Command& command) {
  auto& input = command.state<Path>();
  command.option("IN", "FILE", "A photo", "a generated picture",
                 [&](const auto& text) { input = text; });
  command.writes_images();
  command.runs([&](Settings& settings) {
    // Without -o, the sheet takes the first name that is free, so that demo can be run again.
    for (int number = 1; settings.output.empty(); ++number) {
      const Path name = settings.output_directory /
                        ("pixlathe-demo" + (number > 1 ? "-" + std::to_string(number) : "") +
                         get_codec(settings.format.value_or(FileFormat::png)).extension);
      settings.output = settings.force || !std::filesystem::exists(name) ? name : "";
    }
    const FileFormat format = get_named_format(settings).value_or(FileFormat::png);
    run_with_error_context(settings.output,
                           [&] { check_replaceable(settings.output, settings.force); });

    DecodedImage image = input.empty() ? DecodedImage{paint_landscape(generated_size)}
                                       : load_upright(input, settings);
    replace_pixels(image, convert(image.pixels, Format::rgb, Type::u8));
    if (settings.to_srgb) {
      set_color_space(image, {});
    }
    const std::vector<Panel> panels = run_pipelines(image.pixels, settings.target);
    image.pixels = arrange_panels(panels);
    Diagnostics diagnostics;
    run_with_error_context(settings.output, [&] {
      if (!settings.output_directory.empty()) {
        std::filesystem::create_directories(settings.output_directory);
      }
      write_file(settings.output, export_image(image, format, settings, diagnostics),
                 settings.force);
    });
    std::cerr << format_warnings(get_input_name(input), diagnostics);
    std::ostream& report = is_standard_stream(settings.output) ? std::cerr : std::cout;
    for (const Panel& shown : panels) {
      report << std::left << std::setw(13) << shown.name << shown.note << '\n';
    }
    report << "Wrote " << escape_control_characters(settings.output.string()) << '\n';
    return 0;
  });
}

}  // namespace pixlathe::cli
