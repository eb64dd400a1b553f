// Kernels as people type them and as numpy, MATLAB and spreadsheets save them.
#pragma once

#include <cstddef>
#include <string>

#include "text/kernel_grid.h"

namespace pixlathe::cli {

/// Room for the largest kernel at full precision, many times over.
constexpr size_t max_kernel_file_bytes = 1 << 20;

/// Throws a FileError if a file of `byte_count` bytes is over that limit.
void check_kernel_file_size(size_t byte_count);

/// One row a line. Throws a FileError that names the line and the cause or, if the text can be read
/// in two ways, gives both.
Grid parse_kernel_file(std::string text);

/// Rows between semicolons, as in '0,-1,0;-1,5,-1;0,-1,0'.
Grid parse_typed_kernel(std::string text);

}  // namespace pixlathe::cli
