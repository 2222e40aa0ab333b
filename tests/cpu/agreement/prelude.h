// What the programs in this folder's lists may use.
#pragma once
#include <cuda_fp16.h>
#include <stdio.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <limits>
#include <typeinfo>
#include <vector>
