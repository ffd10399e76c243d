#pragma once

// Marks what the shared libraries export. It is not for use in your code.
#define TEXFLOW_API __attribute__((visibility("default")))
