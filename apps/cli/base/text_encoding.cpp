#include "base/text_encoding.h"

#include <iconv.h>

#include <cstddef>
#include <string>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {

std::string convert_to_utf8(ByteView text, const char* encoding) {
  Bytes input(text);
  std::string output(3 * input.size(), 0);
  char* input_position = input.data();
  char* output_position = output.data();
  size_t input_left = input.size();
  size_t output_left = output.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &input_position, &input_left, &output_position, &output_left);
  iconv_close(converter);
  if (input_left != 0) {
    throw FileError(format_text("its text is not valid {}", encoding));
  }
  return output.substr(0, output.size() - output_left);
}

}  // namespace pixlathe::cli
