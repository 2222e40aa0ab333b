// One row for each architecture that nvcc 13 builds for, oldest first.
#include "generations.h"

#include "base.h"

// clang-format off
static const struct generation generations[] = {
    //   in one SM             the card
    //   threads blocks KiB f/d  SMs  core  memory   bus  L2 KiB     MiB engines ECC integrated
    { 75,   1024,  16,  64, 32,   40, 1590,   5001,  256,   4096,  15110,  3,  true,  false},  // T4
    { 80,   2048,  32, 164,  2,  108, 1410,   1215, 5120,  40960,  40339,  3,  true,  false},  // A100 40GB
    { 86,   1536,  16, 100, 64,   82, 1695,   9751,  384,   6144,  24265,  2,  false, false},  // RTX 3090
    { 87,   1536,  16, 164, 64,   16, 1300,   3200,  256,   4096,  30623,  2,  false, true},   // Jetson AGX Orin
    { 88,   1536,  16, 100, 64,   82, 1695,   9751,  384,   6144,  24265,  2,  false, false},  // none known: as 8.6
    { 89,   1536,  24, 100, 64,  128, 2520,  10501,  384,  73728,  24081,  2,  false, false},  // RTX 4090
    { 90,   2048,  32, 228,  2,  132, 1980,   2619, 5120,  51200,  81079,  3,  true,  false},  // H100 80GB HBM3
    {100,   2048,  32, 228,  2,  148, 1965,   3996, 7680, 129536, 182630,  4,  true,  false},  // B200
    {103,   2048,  32, 228, 64,  148, 2032,   3996, 7680, 129536, 274115,  4,  true,  false},  // B300
    {110,   1536,  24, 228, 64,   20, 1049,   4266,  256,  32768, 125772,  1,  false, true},   // Jetson AGX Thor
    {120,   1536,  24, 100, 64,  170, 2407,  14001,  512,  98304,  32101,  2,  false, false},  // RTX 5090
    {121,   1536,  24, 100, 64,   48, 2418,   4266,  256,  24576, 122570,  1,  false, true},   // GB10
};
// clang-format on

const struct generation *cpu_nearest_generation(int capability) {
    const struct generation *nearest = &generations[COUNT_OF(generations) - 1];
    while (nearest > generations && nearest->capability > capability) nearest--;
    return nearest;
}
