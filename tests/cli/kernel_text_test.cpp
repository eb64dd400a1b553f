// Kernels as people type and save them.
#include "text/kernel_text.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "text/kernel_grid.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using cli::Grid;

void expect_errors(Grid (*parse)(std::string),
                   const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, cause] : cases) {
    try {
      parse(text);
      ADD_FAILURE() << "accepted " << text;
    } catch (const cli::FileError& error) {
      EXPECT_TRUE(std::string(error.what()).contains(cause)) << text << ": " << error.what();
    }
  }
}

TEST(KernelText, IsReadHoweverItWasSaved) {
  const Grid expected{{0.5, -1}, {2, 0.25}};
  for (const std::string text :
       {"0.5 -1\n2 0.25", "\uFEFF0.5,-1\r\n2,0.25\r\n", "0,5;-1\n2;0,25\n;\n", "0,5\t-1\r2\t0,25",
        "# numpy\n5.0e-01 -1.0e+00\n\n2. +.25\n", "[[ 0.5, \u22121],\n [ 2, 1/4]]",
        "sep=;\n;\"0.5\";-1;\n;2;0.25;", "[[0.5, -1], [2, 0.25]]", "[[0.5\n  -1]\n [2 0.25]]",
        "[0.5 -1; 2 0.25]", "{{0.5, -1}, {2, 0.25}};", "0.5 -1; 2 0.25", "\"0,5\",-1\n2,\"0,25\"",
        "Edge kernel\nV1,V2\n0.5,-1\n2,0.25", "0.5|-1\n2|0.25", ",,\n,0.5,-1,\n,2,0.25\n,,"}) {
    EXPECT_EQ(cli::parse_kernel_file(text), expected) << text;
  }
  EXPECT_EQ(cli::parse_kernel_file("\xFF\xFE"
                                   "1\0\t\0"
                                   "2\0"s),
            (Grid{{1, 2}}));
  EXPECT_EQ(cli::parse_kernel_file("0,25\n1\n0,25"), (Grid{{0.25}, {1}, {0.25}}));
  EXPECT_EQ(cli::parse_kernel_file("0,5;1.500\n2;3"), (Grid{{0.5, 1500}, {2, 3}}));
  EXPECT_EQ(cli::parse_kernel_file("1.000,2.500\n3.000,4.000"), (Grid{{1, 2.5}, {3, 4}}));
  EXPECT_EQ(cli::parse_kernel_file("1;2;3"), (Grid{{1, 2, 3}}));
  for (const std::string text :
       {"0.5, -1; 2,1/4;", "[[0.5,-1],[2,0.25]]", "0.5 -1;2 .25", "0.5 -1; 2, 0.25"}) {
    EXPECT_EQ(cli::parse_typed_kernel(text), expected) << text;
  }
  EXPECT_EQ(cli::parse_typed_kernel("1,1;1,1"), (Grid{{1, 1}, {1, 1}}));
}

TEST(KernelText, ABlankCellInsideTheRectangleIsZero) {
  const Grid identity{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const std::string text : {"1,,\n,1,\n,,1\n", "1;;\n;1;\n;;1\n", "1\t\t\n\t1\t\n\t\t1\n"}) {
    EXPECT_EQ(cli::parse_kernel_file(text), identity) << text;
  }
  EXPECT_EQ(cli::parse_typed_kernel("1,,;,1,;,,1"), identity);
  const Grid sobel{{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
  for (const std::string text :
       {"-1,-2,-1\n,,\n1,2,1", "-1;-2;-1\n;;\n1;2;1", "-1\t-2\t-1\n\t\t\n1\t2\t1"}) {
    EXPECT_EQ(cli::parse_kernel_file(text), sobel) << text;
  }
  EXPECT_EQ(cli::parse_kernel_file("-1\t\t1\n-2\t\t2\n-1\t\t1"),
            (Grid{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}));
}

TEST(KernelText, AnAmbiguousTextGivesBothReadings) {
  expect_errors(cli::parse_kernel_file,
                {{"0,25\n0,5\n0,25", "2x3 [0 25; 0 5; 0 25] or as 1x3 [0.25; 0.5; 0.25]"},
                 {"1,2;3,4", "2x1 [1.2 3.4] or as 2x2 [1 2; 3 4]"},
                 {"1,024;2\n3;4", "[1.024 2; 3 4] or as 2x2 [1024 2; 3 4]"},
                 {",0,1\n0,5,6\n1,7,8", "or as 2x2 [5 6; 7 8]"},
                 {"0,1,2\n1,2,1\n2,4,2\n1,2,1", "or as 3x3 [1 2 1; 2 4 2; 1 2 1]"},
                 {",5,-6", "2x1 [5 -6] or as 3x1 [0 5 -6]"},
                 {",,\n5,6,7\n8,9,1", "or as 3x3 [0 0 0; 5 6 7; 8 9 1]"},
                 {"\n5\n6", "or as 1x3 [0; 5; 6]"},
                 {"5,-6\n,\n7,8", "2x3 [5 -6; 0 0; 7 8] or as 2x2 [5 -6; 7 8]"},
                 {"1\n2\n\n-2\n-1", "or as 1x5 [1; 2; 0; -2; -1]"},
                 {"5 6\n7 8\n\n5 7\n6 8", "or as 2x2 [5 6; 7 8]"}});
  expect_errors(cli::parse_typed_kernel, {{"0,25;0,5;0,25", "or as 1x3 [0.25; 0.5; 0.25]"}});
}

TEST(KernelText, WhatIsWrongNamesItsCause) {
  expect_errors(cli::parse_kernel_file, {{"", "no numbers"},
                                         {"1 2\n3", "line 2: it has 1 cells"},
                                         {"1\n\t1\n\t\t1", "line 1: it has 1 cells"},
                                         {"1,2,3\na,b,c", "line 2: 'a'"},
                                         {"nan,nan\n1,-2", "'nan'"},
                                         {"n/a\n1", "'n/a'"},
                                         {"0,5;0.25\n1;2", "one decimal mark"},
                                         {"1 nan", "'nan'"},
                                         {"1/0", "'1/0'"},
                                         {"#DIV/0!,1\n2,3", "'#DIV/0!'"},
                                         {"0,05,0,9", "decimal comma"},
                                         {"1\0"s, "UTF-16"}});
}

}  // namespace
}  // namespace pixlathe::test
