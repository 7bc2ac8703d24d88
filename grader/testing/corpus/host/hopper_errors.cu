// Prints what the runtime and the driver answer to right and wrong clusters, tensor maps and memsets.
// hopper_errors.txt is its output on an H200.
// Link it with -lcuda.
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

#define SHOW(call) printf("%s: %d\n", #call, (int)(call)), cudaGetLastError()

__global__ void any_cluster() {}
__global__ void __cluster_dims__(2, 1, 1) pairs() {}
__global__ void __cluster_dims__() needs_one() {}

cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};

cudaLaunchConfig_t configured(dim3 grid, dim3 cluster) {
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    return {grid, 32, 0, nullptr, &attribute, 1};
}

cudaError_t launch(void (*kernel)(), dim3 grid, dim3 cluster) {
    const cudaLaunchConfig_t config = configured(grid, cluster);
    return cudaLaunchKernelEx(&config, kernel);
}

cudaError_t launch(void (*kernel)(), dim3 grid) {
    kernel<<<grid, 32>>>();
    return cudaGetLastError();
}

struct Map {
    int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, rank = 2, offset = 0, swizzle = 0, promotion = 0, fill = 0;
    cuuint64_t sizes[6] = {64, 64, 1, 1, 1, 1}, strides[6] = {256, 16384, 16384, 16384, 16384};
    cuuint32_t box[6] = {16, 8, 1, 1, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
};

char* tensor;
CUtensorMap made[2];

CUresult encode(const Map& m) {
    return cuTensorMapEncodeTiled(made, CUtensorMapDataType(m.type), m.rank, tensor + m.offset, m.sizes, m.strides,
                                  m.box, m.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(m.swizzle),
                                  CUtensorMapL2promotion(m.promotion), CUtensorMapFloatOOBfill(m.fill));
}

#define ENCODE(changes) { Map m; changes; printf("encode with %s: %d\n", #changes, (int)encode(m)); }

int main() {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%d.%d, clusters %d, shared %zu of %zu\n", device.major, device.minor, device.clusterLaunch,
           device.sharedMemPerBlockOptin, device.sharedMemPerMultiprocessor);

    SHOW(launch(any_cluster, 8, 4));
    SHOW(launch(any_cluster, 6, 3));
    SHOW(launch(any_cluster, dim3(2, 4, 2), dim3(2, 2, 2)));
    SHOW(launch(any_cluster, 6, 4));
    SHOW(launch(any_cluster, dim3(4, 3), dim3(2, 2)));
    SHOW(launch(any_cluster, 4, dim3(0, 0, 0)));
    SHOW(launch(any_cluster, 4, dim3(2, 0, 0)));
    SHOW(launch(any_cluster, 16, 16));
    SHOW(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(any_cluster, 16, 16));
    SHOW(launch(any_cluster, 32, 32));
    SHOW(launch(pairs, 4));
    SHOW(launch(pairs, 3));
    SHOW(launch(pairs, 4, 2));
    SHOW(launch(pairs, 4, 4));
    SHOW(launch(pairs, 4, 1));
    SHOW(launch(needs_one, 4));
    SHOW(launch(needs_one, 4, 4));
    SHOW(cudaFuncSetAttribute(pairs, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10));
    SHOW(cudaFuncSetAttribute(pairs, cudaFuncAttributeMaxDynamicSharedMemorySize, 228 << 10));
    cudaFuncAttributes function;
    cudaFuncGetAttributes(&function, pairs);
    printf("pairs: %d, %d x %d x %d\n", function.clusterDimMustBeSet, function.requiredClusterWidth,
           function.requiredClusterHeight, function.requiredClusterDepth);
    int number = 0;
    const cudaLaunchConfig_t config = configured(16, 2);
    SHOW(cudaOccupancyMaxActiveClusters(&number, needs_one, &config));
    SHOW(number > 0);
    SHOW(cudaOccupancyMaxPotentialClusterSize(&number, needs_one, &config));
    SHOW(number);

    cudaMalloc(&tensor, 1 << 20);
    ENCODE(m.rank = 2) ENCODE(m.rank = 0) ENCODE(m.rank = 5) ENCODE(m.rank = 6) ENCODE(m.type = 40)
    ENCODE(m.offset = 16) ENCODE(m.offset = 8) ENCODE(m.promotion = 3) ENCODE(m.promotion = 4)
    ENCODE(m.sizes[0] = 0) ENCODE(m.sizes[1] = 1ull << 32) ENCODE(m.sizes[1] = (1ull << 32) + 1)
    ENCODE(m.strides[0] = 260) ENCODE(m.strides[0] = 128) ENCODE(m.strides[0] = 0) ENCODE(m.strides[0] = 1ull << 40)
    ENCODE(m.box[0] = 0) ENCODE(m.box[0] = 6) ENCODE(m.box[0] = 256) ENCODE(m.box[1] = 257)
    ENCODE(m.box[0] = 256; m.box[1] = 227) ENCODE(m.box[0] = 256; m.box[1] = 228)
    ENCODE(m.box[0] = 256; m.box[1] = 229) ENCODE(m.box[0] = 256; m.box[1] = 256)
    ENCODE(m.steps[0] = 0) ENCODE(m.steps[0] = 2) ENCODE(m.steps[1] = 8) ENCODE(m.steps[1] = 9)
    ENCODE(m.swizzle = 1) ENCODE(m.swizzle = 2) ENCODE(m.swizzle = 3) ENCODE(m.swizzle = 4)
    ENCODE(m.fill = 1) ENCODE(m.fill = 1; m.type = CU_TENSOR_MAP_DATA_TYPE_INT32)
    SHOW(cudaGetLastError());
    encode({});
    SHOW(cuTensorMapReplaceAddress(made, tensor + 32));
    SHOW(cuTensorMapReplaceAddress(made, tensor + 4));

    const CUdeviceptr words = reinterpret_cast<CUdeviceptr>(tensor);
    SHOW(cuMemsetD32Async(words, 0x12345678, 3, nullptr));
    SHOW(cuMemsetD16Async(words + 2, 0xabcd, 2, nullptr));
    SHOW(cuMemsetD8Async(words + 9, 0xef, 2, nullptr));
    SHOW(cuMemsetD32Async(words + 2, 0, 1, nullptr));
    unsigned filled[3];
    cudaMemcpy(filled, tensor, sizeof filled, cudaMemcpyDeviceToHost);
    printf("%x %x %x\n", filled[0], filled[1], filled[2]);
    SHOW(cudaDeviceSynchronize());
}
