#include "text/kernel_grid.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {
namespace {

bool has_value(const std::optional<double>& cell) { return cell.has_value(); }
bool has_numbers(const CellRow& row) { return std::ranges::any_of(row.cells, has_value); }

/// From the first row with a number to the last.
std::span<const CellRow> trim_rows(std::span<const CellRow> rows) {
  const auto first = std::ranges::find_if(rows, has_numbers);
  return {first,
          first == rows.end() ? first : std::ranges::find_last_if(rows, has_numbers).begin() + 1};
}

size_t find_first_number(const CellRow& row) {
  return std::ranges::find_if(row.cells, has_value) - row.cells.begin();
}

/// The first column with a number, and the one after the last.
std::pair<size_t, size_t> find_columns(std::span<const CellRow> rows) {
  std::pair<size_t, size_t> columns{SIZE_MAX, 0};
  for (const CellRow& row : rows | std::views::filter(has_numbers)) {
    const size_t last = std::ranges::find_last_if(row.cells, has_value).begin() - row.cells.begin();
    columns = {std::min(columns.first, find_first_number(row)), std::max(columns.second, last + 1)};
  }
  return columns;
}

std::string describe_grid(const Grid& grid) {
  constexpr size_t max_length = 60;
  std::string text;
  for (const std::vector<double>& row : grid | std::views::take(max_length)) {
    const char* separator = text.empty() ? "" : "; ";
    for (const double weight : row | std::views::take(max_length)) {
      text += format_text("{}{}", std::exchange(separator, " "), weight);
    }
  }
  return format_text("{}x{} [{}{}]", grid[0].size(), grid.size(), text.substr(0, max_length),
                     text.size() > max_length ? "..." : "");
}

bool is_square(const Grid& grid) { return grid.size() > 1 && grid.size() == grid[0].size(); }

/// Whether there are at least two `values`, and they count up from 0 or 1.
bool is_numbering(std::ranges::range auto values) {
  return std::ranges::size(values) > 1 && (values[0] == 0 || values[0] == 1) &&
         std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) ==
             values.end();
}

/// The grid without the rows and columns that `drops_row` and `drops_column` name by index.
Grid remove_lines(const Grid& grid, const auto& drops_row, const auto& drops_column) {
  Grid result;
  for (size_t y = 0; y < grid.size(); ++y) {
    std::vector<double> row;
    for (size_t x = 0; x < grid[y].size(); ++x) {
      if (!drops_column(x)) {
        row.push_back(grid[y][x]);
      }
    }
    if (!drops_row(y)) {
      result.push_back(row);
    }
  }
  return result;
}

/// pandas and spreadsheets number the rows, the columns, or both around a blank corner.
void check_labels(const Grid& grid, bool has_blank_corner) {
  const auto first_column = grid | std::views::transform([](const auto& row) { return row[0]; });
  const int skipped = has_blank_corner ? 1 : 0;
  const bool has_header = is_numbering(grid[0] | std::views::drop(skipped));
  const bool has_index = is_numbering(first_column | std::views::drop(skipped));
  for (const auto& [drops_header, drops_index] :
       {std::pair{true, true}, {true, false}, {false, true}}) {
    const Grid rest = remove_lines(
        grid, [&](size_t y) { return drops_header && y == 0; },
        [&](size_t x) { return drops_index && x == 0; });
    const bool is_plausible =
        drops_header && drops_index ? has_blank_corner : is_square(rest) && rest.size() > 2;
    if (is_plausible && (has_header || !drops_header) && (has_index || !drops_index)) {
      throw AmbiguityError(
          grid, rest,
          "remove the row and column numbers or, if they are weights, write them as a nested list");
    }
  }
}

bool is_empty_line(const CellRow& row) { return row.cells.empty(); }

/// Blank rows and columns inside the rectangle are zeros, unless the kernel is square without them.
void check_spacers(std::span<const CellRow> used, size_t left, const Grid& grid) {
  const auto filled =
      used | std::views::filter(std::not_fn(is_empty_line)) | std::ranges::to<std::vector>();
  std::vector<bool> is_column_used(grid[0].size());
  for (size_t x = 0; x < is_column_used.size(); ++x) {
    is_column_used[x] = std::ranges::any_of(
        filled, [&](const CellRow& row) { return has_value(row.cells[left + x]); });
  }
  const Grid without_spacers = remove_lines(
      grid, [&](size_t y) { return !has_numbers(filled[y]); },
      [&](size_t x) { return !is_column_used[x]; });
  if (!is_square(grid) && is_square(without_spacers)) {
    throw AmbiguityError(grid, without_spacers,
                         "fill the blank rows and columns with 0, or remove them");
  }
}

/// Blank cells before the numbers are a spreadsheet's unused ones. If they would complete an odd
/// kernel, though, leaving them out moves its anchor.
void check_margins(size_t left, bool has_blank_row_above, const Grid& grid) {
  const size_t width = grid[0].size();
  Grid padded = grid;
  if (left == 1 && width % 2 == 0 && (grid.size() == 1 || grid.size() == width + 1)) {
    std::ranges::for_each(padded, [](std::vector<double>& row) { row.insert(row.begin(), 0); });
  } else if (has_blank_row_above && grid.size() % 2 == 0 &&
             (width == 1 || width == grid.size() + 1)) {
    padded.emplace(padded.begin(), width);
  }
  if (padded != grid) {
    throw AmbiguityError(grid, padded, "fill the blank first row or column with 0, or remove it");
  }
}

/// An empty line is skipped, unless it could be a column's blank cell or the end of a first kernel.
void check_empty_lines(std::span<const CellRow> used, size_t left, const Grid& grid) {
  const size_t first_block = std::ranges::find_if(used, is_empty_line) - used.begin();
  const bool is_double_spaced = first_block == 1 && used.size() == 2 * grid.size() - 1;
  if (first_block < grid.size() && grid[0].size() == 1 && !is_double_spaced) {
    const auto with_zeros =
        used | std::views::transform([&](const CellRow& row) {
          return std::vector{row.cells.empty() ? 0 : row.cells[left].value_or(0)};
        });
    throw AmbiguityError(grid, Grid(std::from_range, with_zeros),
                         "write 0 on the empty lines, or remove them");
  }
  if (first_block < grid.size() && first_block > 1 && first_block == grid[0].size()) {
    throw AmbiguityError(grid, Grid(std::from_range, grid | std::views::take(first_block)),
                         "keep one kernel in a file, with no empty line in it");
  }
}

}  // namespace

AmbiguityError::AmbiguityError(const Grid& first, const Grid& second, const std::string& remedy)
    : FileError(format_text("it can be read as {} or as {}; {}", describe_grid(first),
                            describe_grid(second), remedy)) {}

Grid make_grid(const std::vector<CellRow>& rows, const char* unit) {
  const std::span<const CellRow> used = trim_rows(rows);
  if (used.empty()) {
    throw FileError("it holds no numbers");
  }
  const auto [left, right] = find_columns(used);
  Grid grid;
  for (const auto& [line_number, cells] : used) {
    if (!cells.empty() && cells.size() < right) {
      throw FileError(format_text("{} {}: it has {} cells, but another has {}", unit, line_number,
                                  cells.size(), right));
    }
    if (!cells.empty()) {
      grid.push_back(std::span(cells).subspan(left, right - left) |
                     std::views::transform([](const auto& cell) { return cell.value_or(0); }) |
                     std::ranges::to<std::vector>());
    }
  }
  return grid;
}

void check_table_shape(const std::vector<CellRow>& rows, const Grid& grid) {
  const std::span<const CellRow> used = trim_rows(rows);
  const size_t left = find_columns(used).first;
  const size_t top = used.data() - rows.data();
  check_labels(grid, !used[0].cells[left]);
  check_spacers(used, left, grid);
  check_margins(left, top > 0 && (grid[0].size() == 1 || !is_empty_line(rows[top - 1])), grid);
  check_empty_lines(used, left, grid);
}

}  // namespace pixlathe::cli
