/// @file
/// Everything in pixlathe's C++ API.
#pragma once

#include "pixlathe/error.h"       // IWYU pragma: export
#include "pixlathe/helpers.h"     // IWYU pragma: export
#include "pixlathe/image.h"       // IWYU pragma: export
#include "pixlathe/kernel.h"      // IWYU pragma: export
#include "pixlathe/operations.h"  // IWYU pragma: export
#include "pixlathe/target.h"      // IWYU pragma: export
