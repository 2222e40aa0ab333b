// Books include this header beside cuda_runtime.h, or in its place.
#pragma once
#include <stdint.h>

#include "cuda_runtime.h"
