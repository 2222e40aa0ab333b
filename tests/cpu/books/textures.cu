// Textures and surfaces. The values follow from the "Texture Fetching" chapter of NVIDIA's programming guide.
#include "../cases.cuh"

#define OK(call) EXPECT((call) == cudaSuccess)

enum Way { BY_INDEX, FLAT, SOLID, LAYERED, CUBE };

template <class T>
__global__ void read(T *out, cudaTextureObject_t texture, Way way, float x, float y, float z) {
    *out = way == BY_INDEX  ? tex1Dfetch<T>(texture, (int)x)
           : way == FLAT    ? tex2D<T>(texture, x, y)
           : way == SOLID   ? tex3D<T>(texture, x, y, z)
           : way == LAYERED ? tex2DLayered<T>(texture, x, y, (int)z)
                            : texCubemap<T>(texture, x, y, z);
}

template <class T = float>
static T at(cudaTextureObject_t texture, Way way, float x, float y = 0, float z = 0) {
    static T *out = on_device<T>(1);
    read<<<1, 1>>>(out, texture, way, x, y, z);
    return fetch(out);
}

// Element (x, y, z) holds x + 10 y + 100 z.
static cudaResourceDesc numbered(size_t width, size_t height, size_t depth = 0, unsigned flags = 0) {
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(width, height, depth), flags));
    float values[6 * 4 * 4];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = i % width + i / width % height * 10 + i / width / height * 100;
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(values, width * sizeof(float), width, height);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(width, height, depth ? depth : 1);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    return resource;
}

static cudaTextureObject_t over(cudaResourceDesc resource, cudaTextureAddressMode mode, cudaTextureFilterMode filter,
                                bool normalized = false, cudaTextureReadMode reading = cudaReadModeElementType) {
    cudaTextureDesc how = {};
    for (cudaTextureAddressMode &each : how.addressMode) each = mode;
    how.filterMode = filter, how.normalizedCoords = normalized, how.readMode = reading, how.borderColor[0] = -1;
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &how, NULL));
    return texture;
}

CASE(each_address_mode) {
    cudaResourceDesc plate = numbered(4, 2);
    cudaTextureObject_t clamp = over(plate, cudaAddressModeClamp, cudaFilterModePoint);
    EXPECT(at(clamp, FLAT, 2.99f, 1) == 12 && at(clamp, FLAT, -5, 7) == 10 && at(clamp, FLAT, 4, 0) == 3);
    cudaTextureObject_t border = over(plate, cudaAddressModeBorder, cudaFilterModePoint);
    EXPECT(at(border, FLAT, 3.5f, 1) == 13 && at(border, FLAT, -0.1f, 0) == -1 && at(border, FLAT, 0, 2) == -1);
    cudaTextureObject_t wrap = over(plate, cudaAddressModeWrap, cudaFilterModePoint, true);
    EXPECT(at(wrap, FLAT, 1.3f, 0) == 1 && at(wrap, FLAT, -0.1f, -0.1f) == 13);
    cudaTextureObject_t mirror = over(plate, cudaAddressModeMirror, cudaFilterModePoint, true);
    EXPECT(at(mirror, FLAT, 1.3f, 0) == 2 && at(mirror, FLAT, -0.1f, 2.6f) == 10);
    EXPECT(at(over(plate, cudaAddressModeWrap, cudaFilterModePoint), FLAT, 5, 0) == 3);  // it needs 0 to 1 to wrap
}

CASE(the_filter_blends_in_steps_of_a_256th) {
    cudaResourceDesc plate = numbered(4, 2);
    cudaTextureObject_t blend = over(plate, cudaAddressModeClamp, cudaFilterModeLinear);
    EXPECT(at(blend, FLAT, 1.5f, 0.5f) == 1 && at(blend, FLAT, 2, 1) == 6.5f && at(blend, FLAT, 0, 0) == 0);
    EXPECT(at(blend, FLAT, 0.6f, 0.5f) == 26 / 256.f);
    EXPECT(at(over(plate, cudaAddressModeWrap, cudaFilterModeLinear, true), FLAT, 0, 0.25f) == 1.5f);
    EXPECT(at(over(plate, cudaAddressModeBorder, cudaFilterModeLinear), FLAT, 4, 0.5f) == 1);
}

CASE(solids_layers_and_cubes) {
    EXPECT(at(over(numbered(2, 2, 2), cudaAddressModeClamp, cudaFilterModeLinear), SOLID, 1, 1, 1) == 55.5f);
    cudaTextureObject_t layers = over(numbered(2, 2, 3, cudaArrayLayered), cudaAddressModeClamp, cudaFilterModeLinear);
    EXPECT(at(layers, LAYERED, 1, 1, 2) == 205.5f && at(layers, LAYERED, 0.5f, 0.5f, 9) == 200);
    cudaTextureObject_t cube =
        over(numbered(2, 2, 6, cudaArrayCubemap), cudaAddressModeClamp, cudaFilterModePoint, true);
    EXPECT(at(cube, CUBE, 2, 1, -1) == 1 && at(cube, CUBE, 1, -2, 1) == 301 && at(cube, CUBE, 1, -1, -2) == 510);
}

CASE(linear_memory_as_integers_and_as_fractions) {
    char4 values[] = {{1, 2, 3, 4}, {-128, -127, 0, 127}}, *memory = on_device<char4>(2);
    OK(cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, cudaCreateChannelDesc<char4>(), sizeof values};
    cudaTextureObject_t whole = over(resource, cudaAddressModeClamp, cudaFilterModePoint);
    EXPECT(at<char4>(whole, BY_INDEX, 1).y == -127 && at<char4>(whole, BY_INDEX, 0).w == 4 &&
           at<char4>(whole, BY_INDEX, 2).w == 0);
    float4 scaled = at<float4>(
        over(resource, cudaAddressModeClamp, cudaFilterModePoint, false, cudaReadModeNormalizedFloat), BY_INDEX, 1);
    EXPECT(scaled.x == -1 && scaled.y == -1 && scaled.z == 0 && scaled.w == 1);
    OK(cudaDestroyTextureObject(whole));
}

CASE(pitched_memory) {
    cudaResourceDesc resource = {};
    auto &rows = resource.res.pitch2D;
    int values[2][3] = {{1, 2, 3}, {4, 5, 6}};
    resource.resType = cudaResourceTypePitch2D;
    rows.desc = cudaCreateChannelDesc<int>(), rows.width = 3, rows.height = 2;
    OK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, sizeof values[0], 2));
    OK(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, values, sizeof values[0], sizeof values[0], 2,
                    cudaMemcpyHostToDevice));
    EXPECT(at<int>(over(resource, cudaAddressModeClamp, cudaFilterModePoint), FLAT, 1, 1) == 5);
}

__global__ void shift_left(cudaSurfaceObject_t to, cudaSurfaceObject_t from) {
    int x = threadIdx.x * sizeof(float), y = threadIdx.y;
    float right = surf2Dread<float>(from, x + sizeof(float), y, y ? cudaBoundaryModeClamp : cudaBoundaryModeZero);
    surf2Dwrite(right, to, x, y);
}

CASE(surfaces_are_read_and_written) {
    cudaResourceDesc arrays[] = {numbered(2, 2, 0, cudaArraySurfaceLoadStore),
                                 numbered(2, 2, 0, cudaArraySurfaceLoadStore)};
    cudaSurfaceObject_t to, from;
    OK(cudaCreateSurfaceObject(&to, &arrays[0]));
    OK(cudaCreateSurfaceObject(&from, &arrays[1]));
    shift_left<<<1, dim3(2, 2)>>>(to, from);
    float got[2][2];
    OK(cudaMemcpy2DFromArray(got, sizeof got[0], arrays[0].res.array.array, 0, 0, sizeof got[0], 2,
                             cudaMemcpyDeviceToHost));
    EXPECT(got[0][0] == 1 && got[0][1] == 0 && got[1][0] == 11 && got[1][1] == 11);
    OK(cudaDestroySurfaceObject(to));
    OK(cudaFreeArray(arrays[0].res.array.array));
}
