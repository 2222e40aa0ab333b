// Half precision: 5 bits of exponent, and 10 of fraction.
#pragma once
#include "cuda_cpu/narrow.h"

#define __ONE __half
#define __PAIR __half2
#define __RAW __half_raw
#define __FORMAT CUDA_CPU_HALF
#define __NAMED(before, after) before##half##after
#define __TWICE __half2half2
#define __FUSES_FROM 530
#include "cuda_cpu/narrow_type.h"

typedef __half half;
typedef __half2 half2;
