#include "runtime/io/formats.hpp"
