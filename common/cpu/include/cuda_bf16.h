// bfloat16: a float's 8 bits of exponent, and 7 of fraction.
#pragma once
#include "cuda_cpu/narrow.h"

#define __ONE __nv_bfloat16
#define __PAIR __nv_bfloat162
#define __RAW __nv_bfloat16_raw
#define __FORMAT CUDA_CPU_BFLOAT16
#define __NAMED(before, after) before##bfloat16##after
#define __TWICE __bfloat162bfloat162
#define __FUSES_FROM 800
#include "cuda_cpu/narrow_type.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
