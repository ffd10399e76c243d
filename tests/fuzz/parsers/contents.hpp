// What the parsers of image files and of their metadata share.
#pragma once

#include <texflow/io/codecs.hpp>
#include <texflow/io/edit.hpp>

#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {

io::Metadata seed_metadata(bool big_endian);
std::vector<std::string> binary_words();

/// Takes the contents through what a batch does to them, in one of several ways.
void edit_and_write(io::Contents contents, std::size_t way);

}  // namespace texflow::fuzz
