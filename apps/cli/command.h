// How a command describes itself. Only command_line.cpp sees CLI11, which is slow to compile.
#pragma once

#include "pipeline/batch.h"
#include "text/values.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pixlathe::cli {

class Command {
 public:
  Command(CLI::App& app, Settings& settings, std::function<int()>& action)
      : app_(app), settings_(settings), action_(action) {}

  using Parser = std::function<void(const std::string&)>;

  /// An option or, if its name has no dash, a required argument. `parse` may throw UsageError.
  void option(const std::string& name, const std::string& value, const std::string& help,
              const std::string& shown_default, const Parser& parse);
  void required(const std::string& name, const std::string& value, const std::string& help,
                const Parser& parse);
  void flag(const std::string& name, const std::string& help, bool& is_set);
  void exclusive(const std::string& first, const std::string& second);

  /// The first choice is shown as the default.
  template <typename T>
  void choice(const std::string& name, const std::string& help, const Choices<T>& choices,
              T& chosen) {
    option(name, join_names(choices, "|"), help, choices[0].first,
           [&chosen, choices](const std::string& text) { chosen = parse_choice(text, choices); });
  }

  /// Adds IN..., the files or directories to work on.
  void add_image_arguments();
  /// Adds the options about the output and the target.
  void writes_images();

  /// Storage for option values, which lasts until the command has run.
  template <typename T>
  T& state() {
    return *static_cast<T*>(state_.emplace_back(std::make_shared<T>()).get());
  }

  /// Says what to do if this command is chosen: anything, which returns the exit status...
  void runs(const std::function<int(Settings&)>& action);
  /// ...or an operation on each input. This adds the options of writes_images().
  void applies(const std::function<Operation(const Settings&)>& make_operation);

 private:
  CLI::App& app_;
  Settings& settings_;
  std::function<int()>& action_;
  std::vector<std::shared_ptr<void>> state_;
};

// Each is defined in commands/, and listed in command_line.cpp.
void declare_gray(Command& command);
void declare_select(Command& command);
void declare_gain(Command& command);
void declare_convolve(Command& command);
void declare_blur(Command& command);
void declare_zoom(Command& command);
void declare_resize(Command& command);
void declare_square(Command& command);
void declare_square_blur(Command& command);
void declare_targets(Command& command);
void declare_verify(Command& command);
void declare_demo(Command& command);

/// Parses the command line, runs it, and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace pixlathe::cli
