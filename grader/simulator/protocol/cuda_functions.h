#pragma once

// The functions of the CUDA runtime that the stand-in passes on as they are. Each takes at most
// ten integers or pointers, and returns an error code or nothing.
// clang-format off
#define WARPSCHOOL_PLAIN_CUDA_FUNCTIONS(X) \
  X(__cudaRegisterFunction) X(__cudaRegisterVar) X(__cudaRegisterManagedVar) \
  X(cudaGetLastError) X(cudaPeekAtLastError) \
  X(cudaGetDeviceCount) X(cudaGetDevice) X(cudaSetDevice) X(cudaChooseDevice) X(cudaInitDevice) \
  X(cudaGetDeviceProperties) X(cudaGetDeviceProperties_v2) X(cudaDeviceGetAttribute) \
  X(cudaDriverGetVersion) X(cudaRuntimeGetVersion) X(cudaSetDeviceFlags) X(cudaGetDeviceFlags) \
  X(cudaDeviceSetLimit) X(cudaDeviceGetLimit) X(cudaDeviceSetCacheConfig) \
  X(cudaDeviceGetCacheConfig) X(cudaDeviceSetSharedMemConfig) X(cudaDeviceGetSharedMemConfig) \
  X(cudaDeviceCanAccessPeer) X(cudaDeviceEnablePeerAccess) X(cudaDeviceSynchronize) \
  X(cudaThreadSynchronize) X(cudaDeviceReset) X(cudaThreadExit) \
  X(cudaDeviceDisablePeerAccess) X(cudaMemcpyPeer) X(cudaMemcpyPeerAsync) \
  X(cudaProfilerStart) X(cudaProfilerStop) \
  X(cudaMalloc) X(cudaMallocPitch) X(cudaMallocManaged) X(cudaMallocHost) X(cudaHostAlloc) \
  X(cudaMallocAsync) X(cudaFree) X(cudaFreeHost) X(cudaFreeAsync) X(cudaHostRegister) \
  X(cudaHostUnregister) X(cudaHostGetDevicePointer) X(cudaMemGetInfo) \
  X(cudaPointerGetAttributes) X(cudaMemPrefetchAsync) X(cudaMemPrefetchAsync_v2) \
  X(cudaMemAdvise) X(cudaMemAdvise_v2) X(cudaStreamAttachMemAsync) \
  X(cudaDeviceGetDefaultMemPool) X(cudaMemPoolSetAttribute) X(cudaMemPoolTrimTo) \
  X(cudaMemcpy) X(cudaMemcpyAsync) X(cudaMemcpy2D) X(cudaMemcpy2DAsync) X(cudaMemcpy3D) \
  X(cudaMemcpy3DAsync) X(cudaMemset) X(cudaMemsetAsync) X(cudaMemset2D) X(cudaMemset2DAsync) \
  X(cuMemsetD8Async) X(cuMemsetD16Async) X(cuMemsetD32Async) \
  X(cudaMemcpyToSymbol) X(cudaMemcpyToSymbolAsync) X(cudaMemcpyFromSymbol) \
  X(cudaMemcpyFromSymbolAsync) X(cudaGetSymbolAddress) X(cudaGetSymbolSize) \
  X(cudaStreamCreate) X(cudaStreamCreateWithFlags) X(cudaStreamCreateWithPriority) \
  X(cudaStreamDestroy) X(cudaStreamSynchronize) X(cudaStreamQuery) X(cudaStreamWaitEvent) \
  X(cudaStreamGetFlags) X(cudaStreamGetPriority) X(cudaStreamIsCapturing) \
  X(cudaDeviceGetStreamPriorityRange) X(cudaStreamSetAttribute) X(cudaStreamGetAttribute) \
  X(cudaStreamCopyAttributes) X(cudaStreamGetId) X(cudaStreamGetDevice) \
  X(cudaCtxResetPersistingL2Cache) \
  X(cudaStreamBeginCapture) X(cudaStreamEndCapture) X(cudaThreadExchangeStreamCaptureMode) \
  X(cudaStreamGetCaptureInfo) X(cudaStreamGetCaptureInfo_v2) X(cudaStreamGetCaptureInfo_v3) \
  X(cudaStreamUpdateCaptureDependencies) X(cudaStreamUpdateCaptureDependencies_v2) \
  X(cudaGraphCreate) X(cudaGraphDestroy) X(cudaGraphClone) X(cudaGraphNodeFindInClone) \
  X(cudaGraphDestroyNode) X(cudaGraphGetNodes) X(cudaGraphGetRootNodes) X(cudaGraphNodeGetType) \
  X(cudaGraphGetEdges) X(cudaGraphGetEdges_v2) \
  X(cudaGraphAddDependencies) X(cudaGraphAddDependencies_v2) \
  X(cudaGraphRemoveDependencies) X(cudaGraphRemoveDependencies_v2) \
  X(cudaGraphNodeGetDependencies) X(cudaGraphNodeGetDependencies_v2) \
  X(cudaGraphNodeGetDependentNodes) X(cudaGraphNodeGetDependentNodes_v2) \
  X(cudaGraphAddNode) X(cudaGraphAddNode_v2) X(cudaGraphAddKernelNode) X(cudaGraphAddMemcpyNode) \
  X(cudaGraphAddMemcpyNode1D) X(cudaGraphAddMemcpyNodeToSymbol) \
  X(cudaGraphAddMemcpyNodeFromSymbol) X(cudaGraphAddMemsetNode) X(cudaGraphAddHostNode) \
  X(cudaGraphAddChildGraphNode) X(cudaGraphAddEmptyNode) X(cudaGraphAddEventRecordNode) \
  X(cudaGraphAddEventWaitNode) X(cudaGraphAddMemAllocNode) X(cudaGraphAddMemFreeNode) \
  X(cudaGraphKernelNodeGetParams) X(cudaGraphKernelNodeSetParams) X(cudaGraphNodeSetParams) \
  X(cudaGraphMemcpyNodeSetParams) X(cudaGraphMemcpyNodeSetParams1D) \
  X(cudaGraphMemsetNodeSetParams) X(cudaGraphHostNodeSetParams) \
  X(cudaGraphKernelNodeSetAttribute) X(cudaGraphExecNodeSetParams) \
  X(cudaGraphExecKernelNodeSetParams) X(cudaGraphExecMemcpyNodeSetParams) \
  X(cudaGraphExecMemcpyNodeSetParams1D) X(cudaGraphExecMemsetNodeSetParams) \
  X(cudaGraphExecHostNodeSetParams) X(cudaGraphExecChildGraphNodeSetParams) \
  X(cudaGraphNodeSetEnabled) X(cudaGraphNodeGetEnabled) X(cudaGraphInstantiate) \
  X(cudaGraphInstantiateWithFlags) X(cudaGraphInstantiateWithParams) X(cudaGraphUpload) \
  X(cudaGraphExecUpdate) X(cudaGraphExecDestroy) X(cudaDeviceGraphMemTrim) \
  X(cudaEventCreate) X(cudaEventCreateWithFlags) X(cudaEventDestroy) X(cudaEventRecord) \
  X(cudaEventRecordWithFlags) X(cudaEventSynchronize) X(cudaEventQuery) \
  X(cudaEventElapsedTime) X(cudaEventElapsedTime_v2) \
  X(cudaFuncGetAttributes) X(cudaFuncSetAttribute) X(cudaFuncSetCacheConfig) \
  X(cudaFuncSetSharedMemConfig) X(cudaOccupancyMaxActiveBlocksPerMultiprocessor) \
  X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags) \
  X(cudaOccupancyAvailableDynamicSMemPerBlock) X(cudaLaunchKernelExC) \
  X(cudaOccupancyMaxActiveClusters) X(cudaOccupancyMaxPotentialClusterSize)
// clang-format on
