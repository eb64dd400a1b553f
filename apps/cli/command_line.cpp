#include <pixlathe/pixlathe.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <list>
#include <string>

#include "base/errors.h"
#include "codecs/codecs.h"
#include "command.h"
#include "io/messages.h"
#include "io/paths.h"
#include "io/signals.h"
#include "metadata/metadata.h"
#include "pipeline/batch.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

struct Entry {
  const char* name;
  const char* summary;
  const char* example;
  void (*declare)(Command&);
};

constexpr std::array entries{
    Entry{"gray", "Color to gray", "photo.jpg -o gray.jpg", declare_gray},
    Entry{"select", "A where a mask is set, and B elsewhere",
          "subject.png backdrop.jpg mask.png --soft -o out.png", declare_select},
    Entry{"gain", "Multiply by a gain map, or correct a flat field",
          "frames/ --flat flat.tif --dark dark.tif --out-dir corrected", declare_gain},
    Entry{"convolve", "Correlate with a kernel",
          "photo.jpg --kernel '0,-1,0;-1,5,-1;0,-1,0' -o sharp.jpg", declare_convolve},
    Entry{"blur", "Gaussian blur", "photo.jpg --sigma 8 -o soft.jpg", declare_blur},
    Entry{"zoom", "Repeat every pixel", "sprite.png --factor 4 -o big.png", declare_zoom},
    Entry{"resize", "Lanczos resize", "photos/ --size 1600x1600 --out-dir small", declare_resize},
    Entry{"square", "Pad to a square, or any aspect, with a color",
          "photo.jpg --aspect 4:5 --color black -o post.jpg", declare_square},
    Entry{"square-blur", "Pad to a square, or any aspect, with a blurred backdrop",
          "photos/*.jpg --size 1080x1350 --out-dir out", declare_square_blur},
    Entry{"targets", "List each target: its device, or why it cannot run here", "",
          declare_targets},
    Entry{"verify", "Check every operation on every usable target against the CPU", "",
          declare_verify},
    Entry{"demo", "Make a contact sheet of the five pipelines, with timings",
          "photo.jpg -o sheet.png", declare_demo},
};

/// A name that no build has is wrong usage; a target that cannot run here is a failure.
Target open_target(const std::string& name) {
  try {
    return Target(name);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) {
      throw UsageError(error.what());
    }
    throw;
  }
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Image pipelines for the CPU and GPUs, with the same bytes on each.", "pixlathe");
  app.set_version_flag("--version", "pixlathe " PIXLATHE_VERSION);
  app.require_subcommand(0, 1);
  app.footer("`pixlathe COMMAND --help` shows a command's options.");
  Settings settings;
  std::function<int()> action;
  std::list<Command> commands;
  std::string names;
  for (const Entry& entry : entries) {
    CLI::App* sub = app.add_subcommand(entry.name, entry.summary);
    sub->footer(std::string("Example:\n  pixlathe ") + entry.name + " " + entry.example);
    entry.declare(commands.emplace_back(*sub, settings, action));
    names += std::string(names.empty() ? "" : ", ") + entry.name;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      throw UsageError(error.what());
    }
  }
  if (!action) {
    throw UsageError((argc > 1 ? "'" + std::string(argv[1]) + "' is not a command; the" : "The") +
                     " commands are " + names);
  }
  return action();
}

}  // namespace

void Command::option(const std::string& name, const std::string& value, const std::string& help,
                     const std::string& shown_default, const Parser& parse) {
  const auto named_parse = [name, parse](const std::string& text) {
    try {
      parse(text);
    } catch (const UsageError& error) {
      throw UsageError(name + ": " + error.what());
    }
  };
  const std::string full_help =
      shown_default.empty() ? help : help + " (default: " + shown_default + ")";
  app_.add_option_function<std::string>(name, named_parse, full_help)->type_name(value);
}

void Command::required(const std::string& name, const std::string& value, const std::string& help,
                       const Parser& parse) {
  option(name, value, help, "", parse);
  app_.get_option(name)->required();
}

void Command::flag(const std::string& name, const std::string& help, bool& is_set) {
  app_.add_flag(name, is_set, help);
}

void Command::exclusive(const std::string& first, const std::string& second) {
  app_.get_option(first)->excludes(second);
}

void Command::add_image_arguments() {
  // Each name is taken whole: CLI11 would split one that looks like a [list].
  app_.add_option("IN", "Image files or directories; - for standard input")
      ->type_name("FILE")
      ->expected(1, CLI::detail::expected_max_vector_size)
      ->allow_extra_args()
      ->required()
      ->each([&inputs = settings_.inputs](const std::string& name) { inputs.emplace_back(name); });
}

void Command::writes_images() {
  Settings& settings = settings_;
  option("-o,--output", "FILE", "The output file; - for standard output", "",
         [&](const auto& text) { settings.output = text; });
  option("--out-dir", "DIR", "A directory for the outputs, which keep their names", "",
         [&](const auto& text) { settings.output_directory = text; });
  option("--format", "png|jpeg|tiff", "The output format, where no extension gives it", "",
         [&](const auto& text) {
           settings.format = parse_choice<FileFormat>(text, {{"png", FileFormat::png},
                                                             {"jpeg", FileFormat::jpeg},
                                                             {"jpg", FileFormat::jpeg},
                                                             {"tiff", FileFormat::tiff},
                                                             {"tif", FileFormat::tiff}});
         });
  option("--quality", "N", "JPEG quality, 1 to 100", "90", [&](const auto& text) {
    settings.quality = static_cast<int>(parse_integer(text, 1, 100));
  });
  flag("--force", "Replace files that exist", settings.force);
  choice<MetadataPolicy>("--metadata",
                         "safe keeps resolution, copyright, artist, description and capture date",
                         {{"safe", MetadataPolicy::safe},
                          {"all", MetadataPolicy::all},
                          {"none", MetadataPolicy::none}},
                         settings.metadata_policy);
  flag("--to-srgb", "Convert the pixels to sRGB, instead of keeping their color profile",
       settings.to_srgb);
  flag("--accept-damaged", "Take what decodes of a damaged file", settings.accepts_damage);
  option("--target", "NAME", "cpu, cuda, opencl, metal, or a name from `pixlathe targets`", "auto",
         [&](const auto& text) { settings.target = open_target(text); });
  app_.get_option("--target")->envname("PIXLATHE_TARGET");
  choice<Rounding>("--round", "How integer results are rounded",
                   {{"nearest", Rounding::nearest}, {"truncate", Rounding::truncate}},
                   settings.rounding);
  option("--threads", "N", "CPU threads", "all", [](const auto& text) {
    set_thread_count(static_cast<int>(parse_integer(text, 0, 1024)));
  });
  option("--max-pixels", "N", "Refuse a larger input or output", "1000000000",
         [&](const auto& text) {
           settings.max_pixels = parse_integer(text, 1, int64_t{max_side} * max_side);
         });
}

void Command::runs(const std::function<int(Settings&)>& action) {
  app_.callback([this, action] { action_ = [this, action] { return action(settings_); }; });
}

void Command::applies(const std::function<Operation(const Settings&)>& make_operation) {
  writes_images();
  runs([make_operation](const Settings& settings) {
    return run_batch(make_operation(settings), settings);
  });
}

int run_command_line(int argc, const char* const* argv) {
  install_signal_handlers();
  try {
    const int status = parse_and_run(argc, argv);
    run_with_error_context("standard output", [] { check_system_call(std::cout.flush().good()); });
    return status;
  } catch (const UsageError& error) {
    std::cerr << format_message(error.what()) << "See --help.\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << format_message(error.what());
    return 1;
  }
}

}  // namespace pixlathe::cli
