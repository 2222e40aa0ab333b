// Books include this header beside cuda_runtime.h, or in its place.
#pragma once
#include "cuda_runtime.h"
