// Refuses those of NVIDIA's headers that the back end has no stand-in for. Some distributions put them in /usr/include,
// where the compiler finds them.
#include "frontend.h"

static const struct {
    const char *parts, *library;  // the first are parts of a path
} theirs[] = {
    {"/include/cub/ /cccl/cub/", "CUB"},
    {"/include/cuda/ /cccl/cuda/ /nvidia-headers/cuda/", "libcu++"},
    {"/thrust/system/cuda/", "Thrust's calls that are particular to CUDA"},
    {"/include/cublas", "this part of cuBLAS"},
    {"/include/curand", "this part of cuRAND"},
    {"/include/cufft", "cuFFT"},
    {"/include/cusparse", "cuSPARSE"},
    {"/include/cusolver", "cuSOLVER"},
    {"/include/cudnn", "cuDNN"},
    {"/include/nccl", "NCCL"},
    {"/include/npp", "NPP"},
    {"/include/nvrtc", "NVRTC"},
    {"/include/cuda_ /include/cuComplex /include/cooperative_groups/ /include/nvml /include/nvjpeg /include/crt/",
     "this header of NVIDIA's"},
};

static const char *library_of(const char *header) {
    if (strstr(header, "common/cpu/include/")) return NULL;
    for (size_t i = 0; i < COUNT_OF(theirs); i++) {
        for (const char *part = theirs[i].parts; *part; part += strspn(part, " ")) {
            size_t length = strcspn(part, " ");
            if (memmem(header, strlen(header), part, length)) return theirs[i].library;
            part += length;
        }
    }
    return NULL;
}

// A refusal names the learner's own #include, however deep the header that causes it.
void check_include(int token, const char *header) {
    static struct token own_include;
    static const char *own_header = "";
    if (!tokens[token].in_library) {
        own_include = tokens[token];
        own_header = header;
    }
    const char *library = library_of(header);
    bool is_for_thrust = strstr(own_header, "/thrust/") && own_header != header;
    if (!library || is_for_thrust || complaints) return;
    if (own_include.file) tokens[token] = own_include;
    unsupported(token, cpu_format("%s (%s)", library, strrchr(own_include.file ? own_header : header, '/') + 1), "");
}
