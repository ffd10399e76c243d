// Pictures within metadata would still show what a crop or a blur took away, so none is carried.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/containers/xml.hpp"

namespace texflow::io {

/// From all but XMP.
void remove_hidden_pictures(Metadata& metadata, Contents& contents);
/// With the claims to a gain map, a depth map or a video, which are not carried either.
void remove_hidden_pictures(Xml& xmp, Contents& contents);

}  // namespace texflow::io
