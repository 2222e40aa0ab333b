// Lesson 01: what GPU is this, and what do its numbers mean?
// Build: nvcc lessons/01_device_query/main.cu -o device_query      Run: ./device_query
#include "../../common/lesson.h"

// The whole idea: ask how many GPUs there are, then ask about each one. CHECK stops the program if a call fails.
static void list_gpus(void) {
    int count;
    CHECK(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        cudaDeviceProp gpu;
        CHECK(cudaGetDeviceProperties(&gpu, device));
        printf("Device %d is %s, with %d SMs and %zu MiB of memory.\n", device, gpu.name, gpu.multiProcessorCount,
               gpu.totalGlobalMem / MIB);
    }
}

static int count_devices(void) {
    int count;
    CHECK(cudaGetDeviceCount(&count));
    return count;
}

// The other way to ask: for one number at a time. Since CUDA 13, it is the only way to get the clocks.
static int attribute(cudaDeviceAttr which, int device) {
    int value;
    CHECK(cudaDeviceGetAttribute(&value, which, device));
    return value;
}

// Prints a property's name and then its value, as printf would. It is at the end of the file.
static void show(int device, const char *property, const char *format, ...);

static void show_flag(int device, const char *property, int flag) { show(device, property, "%s", flag ? "yes" : "no"); }

static void show_3d(int device, const char *property, const int *size) {
    show(device, property, "%d x %d x %d", size[0], size[1], size[2]);
}

// A figure that rests on something unknown is itself unknown: it comes here as 0, infinity or NaN.
static void show_figure(int device, const char *property, double figure, int decimals, const char *unit) {
    if (figure > 0 && isfinite(figure)) {
        show(device, property, "%.*f%s", decimals, figure, unit);
    } else {
        show(device, property, "unknown");
    }
}

static void show_processors(int device, const cudaDeviceProp *gpu) {
    int driver, runtime;
    CHECK(cudaDriverGetVersion(&driver));                    // the newest CUDA that the driver supports
    CHECK(cudaRuntimeGetVersion(&runtime));                  // the CUDA that built this program
    int cores = cores_per_sm(10 * gpu->major + gpu->minor);  // from a table, since no CUDA call tells
    show(device, "name", "%s", gpu->name);
    show(device, "driver version", "%d.%d", driver / 1000, driver % 1000 / 10);
    show(device, "runtime version", "%d.%d", runtime / 1000, runtime % 1000 / 10);
    show(device, "compute capability", "%d.%d", gpu->major, gpu->minor);
    show(device, "multiprocessors (SMs)", "%d", gpu->multiProcessorCount);
    show_figure(device, "cores per SM", cores, 0, "");
    show_figure(device, "cores", cores * gpu->multiProcessorCount, 0, "");
    show_figure(device, "core clock", attribute(cudaDevAttrClockRate, device) / 1e3, 0, " MHz");
}

static void show_memory(int device, const cudaDeviceProp *gpu) {
    show(device, "global memory", "%zu bytes (%zu MiB)", gpu->totalGlobalMem, gpu->totalGlobalMem / MIB);
    show_figure(device, "memory clock", attribute(cudaDevAttrMemoryClockRate, device) / 1e3, 0, " MHz");
    show_figure(device, "memory bus width", gpu->memoryBusWidth, 0, " bits");
    show(device, "L2 cache", "%d bytes", gpu->l2CacheSize);
    show(device, "constant memory", "%zu bytes", gpu->totalConstMem);
    show(device, "shared memory per block", "%zu bytes", gpu->sharedMemPerBlock);
    show(device, "shared memory per block, on request", "%zu bytes", gpu->sharedMemPerBlockOptin);
    show(device, "shared memory per SM", "%zu bytes", gpu->sharedMemPerMultiprocessor);
    show(device, "registers per block", "%d", gpu->regsPerBlock);
    show(device, "registers per SM", "%d", gpu->regsPerMultiprocessor);
}

static void show_limits(int device, const cudaDeviceProp *gpu) {
    const int *layered_1d = gpu->maxTexture1DLayered, *layered_2d = gpu->maxTexture2DLayered;
    show(device, "warp size", "%d", gpu->warpSize);
    show(device, "max threads per SM", "%d", gpu->maxThreadsPerMultiProcessor);
    show(device, "max threads per block", "%d", gpu->maxThreadsPerBlock);
    show_3d(device, "max block size", gpu->maxThreadsDim);
    show_3d(device, "max grid size", gpu->maxGridSize);
    show(device, "max 1-D texture", "%d", gpu->maxTexture1D);
    show(device, "max 2-D texture", "%d x %d", gpu->maxTexture2D[0], gpu->maxTexture2D[1]);
    show_3d(device, "max 3-D texture", gpu->maxTexture3D);
    show(device, "max layered 1-D texture", "%d in %d layers", layered_1d[0], layered_1d[1]);
    show(device, "max layered 2-D texture", "%d x %d in %d layers", layered_2d[0], layered_2d[1], layered_2d[2]);
    show(device, "max memory pitch", "%zu bytes", gpu->memPitch);
    show(device, "texture alignment", "%zu bytes", gpu->textureAlignment);
    show(device, "surface alignment", "%zu bytes", gpu->surfaceAlignment);
}

static void show_abilities(int device, const cudaDeviceProp *gpu) {
    static const char *const modes[] = {"default (shared)", "exclusive thread", "prohibited", "exclusive process"};
    size_t mode = attribute(cudaDevAttrComputeMode, device);
    show(device, "copy engines", "%d", gpu->asyncEngineCount);
    show_flag(device, "concurrent copy and kernel", gpu->asyncEngineCount > 0);
    show_flag(device, "concurrent kernels", gpu->concurrentKernels);
    show_flag(device, "watchdog (kernel time limit)", attribute(cudaDevAttrKernelExecTimeout, device));
    show_flag(device, "integrated with host memory", gpu->integrated);
    show_flag(device, "mapped host memory", gpu->canMapHostMemory);
    show_flag(device, "managed memory", gpu->managedMemory);
    show_flag(device, "unified addressing", gpu->unifiedAddressing);
    show_flag(device, "ECC", gpu->ECCEnabled);
    show_flag(device, "compute preemption", gpu->computePreemptionSupported);
    show_flag(device, "cooperative launch", gpu->cooperativeLaunch);
    show(device, "PCI id", "%04x:%02x:%02x", gpu->pciDomainID, gpu->pciBusID, gpu->pciDeviceID);
    show(device, "compute mode", "%s", mode < COUNT(modes) ? modes[mode] : "unknown");
    for (int peer = 0; peer < count_devices(); peer++) {
        if (peer == device) continue;
        int reachable;
        CHECK(cudaDeviceCanAccessPeer(&reachable, device, peer));
        show_flag(device, format_text("peer access to device %d", peer).text, reachable);
    }
}

static void show_properties(void) {
    for (int device = 0; device < count_devices(); device++) {
        cudaDeviceProp gpu;
        CHECK(cudaGetDeviceProperties(&gpu, device));
        printf("\nDevice %d\n", device);
        show_processors(device, &gpu);
        show_memory(device, &gpu);
        show_limits(device, &gpu);
        show_abilities(device, &gpu);
    }
}

// The figures that every later lesson measures itself against.
static void show_meaning(void) {
    for (int device = 0; device < count_devices(); device++) {
        cudaDeviceProp gpu;
        CHECK(cudaGetDeviceProperties(&gpu, device));
        double memory_ghz = attribute(cudaDevAttrMemoryClockRate, device) / 1e6;  // the clocks come in kHz
        double core_ghz = attribute(cudaDevAttrClockRate, device) / 1e6;
        int cores = cores_per_sm(10 * gpu.major + gpu.minor) * gpu.multiProcessorCount;

        double gb_per_s = 2 * memory_ghz * gpu.memoryBusWidth / 8;
        double gflop_per_s = 2 * core_ghz * cores;
        int threads_at_once = gpu.multiProcessorCount * gpu.maxThreadsPerMultiProcessor;

        printf("\nWhat that means for device %d\n", device);
        show_figure(device, "peak memory bandwidth", gb_per_s, 0, " GB/s");
        show_figure(device, "peak float32 rate", gflop_per_s, 0, " GFLOP/s");
        // A kernel that does fewer operations than this for each byte it moves waits for memory, not arithmetic.
        show_figure(device, "ridge point", gflop_per_s / gb_per_s, 1, " FLOP/byte");
        show(device, "threads that fill the GPU", "%d", threads_at_once);
        show(device, "smallest launch that fills it", "<<<%d, 256>>>", threads_at_once / 256);
        show(device, "launch for 1000000 elements", "<<<%d, 256>>>", (1000000 + 255) / 256);
    }
}

// Every CUDA call goes to the current device: 0, until cudaSetDevice (here, --device) picks another.
static void show_choice(void) {
    int device;
    CHECK(cudaGetDevice(&device));
    printf("\nChoosing a device\n");
    show(device, "current device", "%d", device);

    cudaDeviceProp wish = {};  // a field left at 0 does not matter
    wish.major = 7;
    wish.totalGlobalMem = 4 * GIB;
    int closest;
    CHECK(cudaChooseDevice(&closest, &wish));  // the closest match, which need not meet the wish
    show(device, "cudaChooseDevice for 7.0 and 4 GiB", "%d", closest);
}

// ---- The harness: it reads the options, and calls the functions above. There is no more CUDA to learn here.

static FILE *csv;  // where --csv sends a row for each property

static void show(int device, const char *property, const char *format, ...) {
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    printf("  %-37s %s\n", property, value);
    if (!csv) return;
    fprintf(csv, "%d,", device);
    print_csv_text(csv, property, ',');
    print_csv_text(csv, value, '\n');
}

static const struct {
    const char *name;
    void (*run)(void);
} rungs[] = {{"list", list_gpus}, {"properties", show_properties}, {"meaning", show_meaning}, {"choice", show_choice}};

int main(int argc, char **argv) {
    Lesson lesson = {"01_device_query", "what GPU is this?", NAMES_OF(rungs)};
    lesson.csv_header = "device,property,value";
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    csv = run.data;
    for (size_t r = 0; r < COUNT(rungs); r++) {
        if (wanted(&run, rungs[r].name)) rungs[r].run();
    }
    return finish_lesson(&run);
}
