// From a table of cells, some of them blank, to a kernel's weights.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"

namespace pixlathe::cli {

/// Rows of equal length.
using Grid = std::vector<std::vector<double>>;

struct CellRow {
  int line_number;
  std::vector<std::optional<double>> cells;  ///< None for an empty line.
};

/// The text is valid, but has two readings.
struct AmbiguityError : FileError {
  AmbiguityError(const Grid& first, const Grid& second, const std::string& remedy);
};

/// The rectangle around the numbers, in which a blank cell is 0. Messages call a row a `unit`.
Grid make_grid(const std::vector<CellRow>& rows, const char* unit);

/// Throws an AmbiguityError if labels, blank cells or empty lines allow another grid than `grid`.
void check_table_shape(const std::vector<CellRow>& rows, const Grid& grid);

}  // namespace pixlathe::cli
