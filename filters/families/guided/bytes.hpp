// The guided filter for an 8-bit colour image that is its own guide; see guided_bytes.cl.
#pragma once

#include <texflow/guided.hpp>

namespace texflow::guided {

bool suits_bytes(const Guided::Options& options, const std::vector<Node>& inputs);
Node add_for_bytes(const std::string& name, const Guided::Options& options, const Node& image);

}  // namespace texflow::guided
