// The parallel way reads the element before the first, which the checker would report.
#pragma once
#include <thrust/system/cpp/detail/unique_by_key.h>
