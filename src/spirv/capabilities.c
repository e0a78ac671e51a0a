/* Accepts the capabilities that the reader has, and refuses any other by its name. */
#include "spirv/reader.h"

/* clang-format off */
#define SUPPORTED(C) \
   C(Matrix) C(Shader) C(Geometry) C(Tessellation) C(Addresses) C(Linkage) C(Kernel) C(Vector16) \
   C(Float16Buffer) C(Float16) C(Float64) C(Int64) C(AtomicStorage) C(Int16) \
   C(TessellationPointSize) C(GeometryPointSize) C(ImageGatherExtended) \
   C(StorageImageMultisample) C(UniformBufferArrayDynamicIndexing) \
   C(SampledImageArrayDynamicIndexing) C(StorageBufferArrayDynamicIndexing) \
   C(StorageImageArrayDynamicIndexing) C(ClipDistance) C(CullDistance) C(ImageCubeArray) \
   C(SampleRateShading) C(ImageRect) C(SampledRect) C(GenericPointer) C(Int8) C(InputAttachment) \
   C(Sampled1D) C(Image1D) C(SampledCubeArray) C(SampledBuffer) C(ImageBuffer) C(ImageMSArray) \
   C(StorageImageExtendedFormats) C(ImageQuery) C(DerivativeControl) C(InterpolationFunction) \
   C(TransformFeedback) C(GeometryStreams) C(StorageImageReadWithoutFormat) \
   C(StorageImageWriteWithoutFormat) C(MultiViewport) C(GroupNonUniform) C(GroupNonUniformVote) \
   C(GroupNonUniformBallot) C(ShaderLayer) C(ShaderViewportIndex) C(UniformDecoration) \
   C(SubgroupBallotKHR) C(DrawParameters) C(SubgroupVoteKHR) C(StorageBuffer16BitAccess) \
   C(UniformAndStorageBuffer16BitAccess) C(StoragePushConstant16) C(StorageInputOutput16) \
   C(AtomicStorageOps) C(SampleMaskPostDepthCoverage) C(StorageBuffer8BitAccess) \
   C(UniformAndStorageBuffer8BitAccess) C(StoragePushConstant8) C(StencilExportEXT) \
   C(ShaderClockKHR) C(ShaderViewportIndexLayerEXT) C(ShaderNonUniform) \
   C(InputAttachmentArrayDynamicIndexing) C(UniformTexelBufferArrayDynamicIndexing) \
   C(StorageTexelBufferArrayDynamicIndexing) C(UniformBufferArrayNonUniformIndexing) \
   C(SampledImageArrayNonUniformIndexing) C(StorageBufferArrayNonUniformIndexing) \
   C(StorageImageArrayNonUniformIndexing) C(InputAttachmentArrayNonUniformIndexing) \
   C(UniformTexelBufferArrayNonUniformIndexing) C(StorageTexelBufferArrayNonUniformIndexing) \
   C(VulkanMemoryModel) C(VulkanMemoryModelDeviceScope) C(DemoteToHelperInvocation) \
   C(AtomicFloat32AddEXT) C(SignedZeroInfNanPreserve)

#define UNSUPPORTED(C) \
   C(Int64Atomics) C(ImageBasic) C(ImageReadWrite) C(ImageMipmap) C(Pipes) C(Groups) \
   C(DeviceEnqueue) C(LiteralSampler) C(SparseResidency) C(MinLod) C(SubgroupDispatch) \
   C(NamedBarrier) C(PipeStorage) C(GroupNonUniformArithmetic) C(GroupNonUniformShuffle) \
   C(GroupNonUniformShuffleRelative) C(GroupNonUniformClustered) C(GroupNonUniformQuad) \
   C(CoreBuiltinsARM) C(FragmentShadingRateKHR) C(WorkgroupMemoryExplicitLayoutKHR) \
   C(WorkgroupMemoryExplicitLayout8BitAccessKHR) C(WorkgroupMemoryExplicitLayout16BitAccessKHR) \
   C(DeviceGroup) C(MultiView) C(VariablePointersStorageBuffer) C(VariablePointers) \
   C(DenormPreserve) C(DenormFlushToZero) C(RoundingModeRTE) C(RoundingModeRTZ) \
   C(RayQueryProvisionalKHR) C(RayQueryKHR) C(RayTraversalPrimitiveCullingKHR) C(RayTracingKHR) \
   C(Float16ImageAMD) C(ImageGatherBiasLodAMD) C(FragmentMaskAMD) C(ImageReadWriteLodAMD) \
   C(Int64ImageEXT) C(SampleMaskOverrideCoverageNV) C(GeometryShaderPassthroughNV) \
   C(ShaderViewportMaskNV) C(ShaderStereoViewNV) C(PerViewAttributesNV) \
   C(FragmentFullyCoveredEXT) C(MeshShadingNV) C(ImageFootprintNV) C(MeshShadingEXT) \
   C(FragmentBarycentricKHR) C(ComputeDerivativeGroupQuadsNV) C(FragmentDensityEXT) \
   C(GroupNonUniformPartitionedNV) C(RuntimeDescriptorArray) C(RayTracingNV) \
   C(RayTracingMotionBlurNV) C(PhysicalStorageBufferAddresses) C(ComputeDerivativeGroupLinearNV) \
   C(RayTracingProvisionalKHR) C(CooperativeMatrixNV) C(FragmentShaderSampleInterlockEXT) \
   C(FragmentShaderShadingRateInterlockEXT) C(ShaderSMBuiltinsNV) \
   C(FragmentShaderPixelInterlockEXT) C(RayTracingOpacityMicromapEXT) \
   C(ShaderInvocationReorderNV) C(BindlessTextureNV) C(SubgroupShuffleINTEL) \
   C(SubgroupBufferBlockIOINTEL) C(SubgroupImageBlockIOINTEL) C(SubgroupImageMediaBlockIOINTEL) \
   C(RoundToInfinityINTEL) C(FloatingPointModeINTEL) C(IntegerFunctions2INTEL) \
   C(FunctionPointersINTEL) C(IndirectReferencesINTEL) C(AsmINTEL) C(AtomicFloat32MinMaxEXT) \
   C(AtomicFloat64MinMaxEXT) C(AtomicFloat16MinMaxEXT) C(VectorComputeINTEL) C(VectorAnyINTEL) \
   C(ExpectAssumeKHR) C(SubgroupAvcMotionEstimationINTEL) \
   C(SubgroupAvcMotionEstimationIntraINTEL) C(SubgroupAvcMotionEstimationChromaINTEL) \
   C(VariableLengthArrayINTEL) C(FunctionFloatControlINTEL) C(FPGAMemoryAttributesINTEL) \
   C(FPFastMathModeINTEL) C(ArbitraryPrecisionIntegersINTEL) \
   C(ArbitraryPrecisionFloatingPointINTEL) C(UnstructuredLoopControlsINTEL) \
   C(FPGALoopControlsINTEL) C(KernelAttributesINTEL) C(FPGAKernelAttributesINTEL) \
   C(FPGAMemoryAccessesINTEL) C(FPGAClusterAttributesINTEL) C(LoopFuseINTEL) \
   C(FPGADSPControlINTEL) C(MemoryAccessAliasingINTEL) \
   C(FPGAInvocationPipeliningAttributesINTEL) C(FPGABufferLocationINTEL) \
   C(ArbitraryPrecisionFixedPointINTEL) C(USMStorageClassesINTEL) \
   C(RuntimeAlignedAttributeINTEL) C(IOPipesINTEL) C(BlockingPipesINTEL) C(FPGARegINTEL) \
   C(DotProductInputAll) C(DotProductInput4x8Bit) C(DotProductInput4x8BitPacked) C(DotProduct) \
   C(RayCullMaskKHR) C(BitInstructions) C(GroupNonUniformRotateKHR) C(AtomicFloat64AddEXT) \
   C(LongConstantCompositeINTEL) C(OptNoneINTEL) C(AtomicFloat16AddEXT) C(DebugInfoModuleINTEL) \
   C(SplitBarrierINTEL) C(GroupUniformArithmeticKHR)
/* clang-format on */

#define AS_CASE(name) case SpvCapability##name:
#define AS_ROW(name) { SpvCapability##name, #name },

static const struct {
   SpvCapability capability;
   const char *name;
} unsupported[] = { UNSUPPORTED(AS_ROW) };

void spirv_read_capability(struct spirv_reader *r)
{
   uint32_t capability = spirv_word(r, 1);
   r->is_library |= capability == SpvCapabilityLinkage;
   switch (capability) {
      SUPPORTED(AS_CASE) return;
   default: break;
   }
   for (size_t i = 0; i < GIR_COUNT_OF(unsupported); i++) {
      if (unsupported[i].capability == capability)
         spirv_unsupported(r, "the capability %s", unsupported[i].name);
   }
   spirv_unsupported(r, "capability %u", capability);
}
