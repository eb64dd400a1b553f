#include "text/kernel_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/format_text.h"
#include "base/text_encoding.h"
#include "text/kernel_grid.h"
#include "text/values.h"

namespace pixlathe::cli {
namespace {

/// A comma in a row that has one, and otherwise white space.
constexpr char comma_or_space = '\0';

struct Dialect {
  char separator;           ///< A space stands for any run of spaces and tabs.
  char decimal_mark = '.';  ///< The other of the point and the comma separates thousands.
  bool has_semicolon_rows = false;
};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t found = text.find(from); found != std::string::npos; found = text.find(from, done)) {
    result.append(text, done, found - done).append(to);
    done = found + from.size();
  }
  text = result.append(text, done);
}

/// Replaces what editors and word processors substitute with its ASCII form.
void normalize_characters(std::string& text) {
  constexpr auto substitutions =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"\uFEFF", ""},
                                                                    {"\u200B", ""},
                                                                    {"\u00A0", " "},
                                                                    {"\u202F", " "},
                                                                    {"\u2212", "-"},
                                                                    {"\u2013", "-"},
                                                                    {"\u201C", "\""},
                                                                    {"\u201D", "\""},
                                                                    {"\r\n", "\n"},
                                                                    {"\r", "\n"},
                                                                    {"\x1A", ""},
                                                                    {"{", "["},
                                                                    {"}", "]"}});
  for (const auto& [from, to] : substitutions) {
    replace_all(text, from, to);
  }
}

/// A spreadsheet's errors, such as #DIV/0! and #N/A, start like a comment but stand for a number.
std::string remove_comment(const std::string& line) {
  const size_t start = std::min(line.find('#'), line.size());
  const std::string word = split_text(line.substr(start), " \t,;\"").front();
  const bool is_error = word.ends_with('!') || word.ends_with('?') || word == "#N/A" ||
                        word == "#NV" || word.starts_with("#####");
  const bool is_rule = line.find_first_not_of("# ") == std::string::npos;
  return is_error && !is_rule ? line : line.substr(0, start);
}

/// A title, column names, or Excel's "sep=;": words, with no cell that is or stands for a number.
bool is_heading(const std::string& line) {
  const auto stands_for_number = [](const std::string& word) {
    return to_number(word) || find_choice<bool>(word, {{"nan", true},
                                                       {"na", true},
                                                       {"n/a", true},
                                                       {"null", true},
                                                       {"none", true},
                                                       {"inf", true},
                                                       {"infinity", true}});
  };
  const size_t start = line.find_first_not_of(" \t,;\"");
  return start != std::string::npos && std::isalpha(static_cast<unsigned char>(line[start])) != 0 &&
         std::ranges::none_of(split_text(line, " \t,;\"[]="), stands_for_number);
}

/// Empties comments, headings and Markdown fences, and keeps the line numbers.
std::string remove_annotations(const std::string& text) {
  std::string result;
  bool has_started = false;
  for (const std::string& line : split_text(text, "\n")) {
    const std::string content =
        line.starts_with("```") || (!has_started && is_heading(line)) ? "" : remove_comment(line);
    has_started = has_started || content.find_first_not_of(" \t,;\"") != std::string::npos;
    // A line that held only such text is not an empty line, which could stand for a blank cell.
    result += (content != line && trim_spaces(content).empty() ? "#" : content) + '\n';
  }
  return result;
}

/// Separators inside double quotes belong to the cell.
std::vector<std::string> split_cells(const std::string& line, char separator) {
  if (separator == comma_or_space) {
    separator = line.contains(',') ? ',' : ' ';
  }
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char character : line) {
    if (character == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (character == separator || (separator == ' ' && character == '\t'))) {
      cells.emplace_back();
    } else {
      cells.back() += character;
    }
  }
  if (separator == ' ' || (cells.size() == 1 && trim_spaces(line).empty())) {
    std::erase_if(cells, [](const std::string& cell) { return trim_spaces(cell).empty(); });
  }
  return cells;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// NaN unless `text` is a number with this `decimal_mark`.
double parse_decimal(std::string text, char decimal_mark) {
  const size_t first_digit = text.find_first_of("0123456789");
  const auto count_digits_after = [&](size_t position) {
    return std::ranges::distance(text | std::views::drop(position + 1) |
                                 std::views::take_while(is_digit));
  };
  if (const size_t group = text.find(decimal_mark == '.' ? ',' : '.'); group != std::string::npos) {
    if (first_digit > group || group - first_digit > 3 || text[first_digit] == '0' ||
        count_digits_after(group) != 3 || text.find(decimal_mark) < group) {
      return NAN;
    }
    text.erase(group, 1);
  }
  // A comma needs digits on both sides, or it could be a separator.
  if (const size_t comma = text.find(',');
      comma != std::string::npos && first_digit < comma && count_digits_after(comma) > 0) {
    text[comma] = '.';
  }
  return to_number(text).value_or(NAN);
}

/// A number, a fraction such as 1/9, or nothing for a blank cell.
std::optional<double> parse_cell(const std::string& cell, char decimal_mark) {
  const std::string text(trim_spaces(cell));
  if (text.empty()) {
    return std::nullopt;
  }
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) {
    throw FileError(format_text(
        "'{:.40}' has a leading zero, as if it were the rest of a number with a decimal comma; "
        "write decimals with a point",
        text));
  }
  const std::vector<std::string> parts = split_text(text, "/");
  const double value = parse_decimal(parts[0], decimal_mark) /
                       (parts.size() == 2 ? parse_decimal(parts[1], decimal_mark) : 1);
  if (parts.size() > 2 || !std::isfinite(value)) {
    const bool has_other_mark = std::isfinite(parse_decimal(text, decimal_mark == '.' ? ',' : '.'));
    throw FileError(format_text(
        "'{:.40}' is not a number{}", text,
        has_other_mark ? " like the others; use one decimal mark, and rows of one length" : ""));
  }
  return value;
}

std::vector<CellRow> parse_rows(const std::string& text, const Dialect& dialect, const char* unit) {
  std::vector<CellRow> rows;
  int line_number = 0;
  for (const std::string& line : split_text(text, "\n")) {
    ++line_number;
    for (const std::string& row_text : split_text(line, dialect.has_semicolon_rows ? ";" : "")) {
      if (row_text == "#" || (line.contains(';') && trim_spaces(row_text).empty())) {
        continue;
      }
      CellRow& row = rows.emplace_back(line_number);
      try {
        for (const std::string& cell : split_cells(row_text, dialect.separator)) {
          row.cells.push_back(parse_cell(cell, dialect.decimal_mark));
        }
      } catch (const FileError& error) {
        throw FileError(format_text("{} {}: {}", unit, line_number, error.what()));
      }
    }
  }
  return rows;
}

/// In program code commas always separate, and a semicolon or a list's end finishes a row.
Grid parse_list(std::string text, const char* unit) {
  if (text.contains('[') && text.find('[', text.find('[') + 1) < text.find(']')) {
    // numpy wraps the long rows of a nested list.
    replace_all(text, "#", "");
    replace_all(text, "\n", " ");
  }
  replace_all(text, "[", " ");
  replace_all(text, "] ,", "]");
  replace_all(text, "],", "]");
  replace_all(text, "]", ";");
  replace_all(text, ";", "\n");
  return make_grid(parse_rows(text, {comma_or_space}, unit), unit);
}

/// The dialects that the text's punctuation allows, the most likely first.
std::vector<Dialect> list_dialects(const std::string& text) {
  std::vector<Dialect> dialects;
  const bool has_semicolons = text.contains(';');
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    if (separator == ' ' || text.contains(separator)) {
      const bool has_semicolon_rows = has_semicolons && separator != ';';
      // Spreadsheets separate with semicolons, or quote, where the comma is the decimal mark.
      const bool may_have_decimal_commas =
          separator == ';' || text.contains(separator == ',' ? '"' : ',');
      for (const char mark : std::string_view(text.contains('.') ? ".," : ",.")) {
        if (mark == '.' || may_have_decimal_commas) {
          dialects.push_back({separator, mark, has_semicolon_rows});
        }
      }
    }
  }
  return dialects;
}

/// Reads the text in every dialect. It is accepted only if all that succeed agree.
Grid parse_table(const std::string& text) {
  std::optional<Grid> accepted;
  std::vector<CellRow> accepted_rows;
  char accepted_separator = 0;
  std::string first_error;
  for (const Dialect& dialect : list_dialects(text)) {
    std::vector<CellRow> rows;
    Grid grid;
    try {
      rows = parse_rows(text, dialect, "line");
      grid = make_grid(rows, "line");
    } catch (const FileError& error) {
      first_error = first_error.empty() ? error.what() : first_error;
      continue;
    }
    // Runs of white space would swallow a tab-separated file's blank cells, and semicolons between
    // single numbers separate cells.
    const bool is_single_column = grid[0].size() == 1;
    const bool has_tab_reading = accepted && accepted_separator == '\t';
    if ((dialect.separator == ' ' && text.contains('\t') &&
         (has_tab_reading || is_single_column)) ||
        (dialect.has_semicolon_rows && is_single_column)) {
      continue;
    }
    if (accepted && grid != *accepted) {
      throw AmbiguityError(
          *accepted, grid,
          "write decimals with a point, a space between numbers, and each row on a line");
    }
    if (!accepted) {
      accepted = std::move(grid);
      accepted_rows = std::move(rows);
      accepted_separator = dialect.separator;
    }
  }
  if (!accepted) {
    throw FileError(first_error);
  }
  check_table_shape(accepted_rows, *accepted);
  return *accepted;
}

}  // namespace

void check_kernel_file_size(size_t byte_count) {
  if (byte_count > max_kernel_file_bytes) {
    throw FileError("it is over 1 MiB, far more than any kernel");
  }
}

Grid parse_kernel_file(std::string text) {
  check_kernel_file_size(text.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = convert_to_utf8(text, "UTF-16");
  }
  if (text.contains('\0')) {
    throw FileError(
        "it is not UTF-8 text (perhaps UTF-16 without a byte order mark, or a workbook); save it "
        "as CSV UTF-8");
  }
  normalize_characters(text);
  text = remove_annotations(text);
  return text.contains('[') ? parse_list(text, "row") : parse_table(text);
}

Grid parse_typed_kernel(std::string text) {
  normalize_characters(text);
  Grid grid = parse_list(text, "row");
  // '0,25;0,5;0,25' is more likely a column with decimal commas than one of zeros beside another.
  const auto is_split_fraction = [](const std::vector<double>& row) {
    return row.size() == 2 && row[0] == 0 && row[1] >= 0 && row[1] == std::floor(row[1]);
  };
  if (grid.size() > 2 && std::ranges::all_of(grid, is_split_fraction) && text.contains(',') &&
      text.find_first_of(" .[") == std::string::npos) {
    throw AmbiguityError(grid, make_grid(parse_rows(text, {' ', ',', true}, "row"), "row"),
                         "write decimals with a point, or a space after each comma");
  }
  return grid;
}

}  // namespace pixlathe::cli
