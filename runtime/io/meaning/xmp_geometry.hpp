// What XMP says about places in the picture: faces, regions and a panorama's extent.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/meaning/mapping.hpp"

namespace texflow::io {

void move_xmp(std::string& packet, const Movement& movement, Losses& losses);

}  // namespace texflow::io
