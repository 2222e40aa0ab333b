// One thread does this, so that OpenMP need not be installed.
#pragma once
#include <thrust/system/cpp/detail/for_each.h>
