#pragma once

/// Marks what the shared libraries export.
#define TEXFLOW_API __attribute__((visibility("default")))
