/* DXIL's operations. Each is a call of the function `dx.op.CLASS.OVERLOAD`, with its opcode as the
 * first argument. */
#pragma once

/* A type is the result and then the arguments after the opcode: `v` void, `b` i1, `c` i8, `i` i32,
 * `f` float and `T` the overload. The other capitals are structs: see select/call.c. */
/* clang-format off */
#define DXIL_CLASSES(CLASS) \
   CLASS(loadInput,                     "Tiici",              PURE) \
   CLASS(storeOutput,                   "viicT",              WRITES) \
   CLASS(unary,                         "TT",                 PURE) \
   CLASS(unaryBits,                     "iT",                 PURE) \
   CLASS(binary,                        "TTT",                PURE) \
   CLASS(tertiary,                      "TTTT",               PURE) \
   CLASS(quaternary,                    "TTTTT",              PURE) \
   CLASS(dot2,                          "TTTTT",              PURE) \
   CLASS(dot3,                          "TTTTTTT",            PURE) \
   CLASS(dot4,                          "TTTTTTTTT",          PURE) \
   CLASS(createHandle,                  "Hciib",              READS) \
   CLASS(cbufferLoadLegacy,             "CHi",                READS) \
   CLASS(sample,                        "RHHffffiiif",        READS) \
   CLASS(sampleBias,                    "RHHffffiiiff",       READS) \
   CLASS(sampleLevel,                   "RHHffffiiif",        READS) \
   CLASS(sampleGrad,                    "RHHffffiiifffffff",  READS) \
   CLASS(sampleCmp,                     "RHHffffiiiff",       READS) \
   CLASS(sampleCmpLevelZero,            "RHHffffiiif",        READS) \
   CLASS(textureLoad,                   "RHiiiiiii",          READS) \
   CLASS(textureStore,                  "vHiiiTTTTc",         WRITES) \
   CLASS(bufferLoad,                    "RHii",               READS) \
   CLASS(bufferStore,                   "vHiiTTTTc",          WRITES) \
   CLASS(getDimensions,                 "DHi",                READS) \
   CLASS(textureGather,                 "RHHffffiii",         READS) \
   CLASS(textureGatherCmp,              "RHHffffiiif",        READS) \
   CLASS(renderTargetGetSamplePosition, "Pi",                 READS) \
   CLASS(atomicBinOp,                   "THiiiiT",            WRITES) \
   CLASS(atomicCompareExchange,         "THiiiTT",            WRITES) \
   CLASS(barrier,                       "vi",                 SYNCHRONIZES) \
   CLASS(calculateLOD,                  "THHfffb",            READS) \
   CLASS(discard,                       "vb",                 WRITES) \
   CLASS(evalSnapped,                   "Tiicii",             PURE) \
   CLASS(evalSampleIndex,               "Tiici",              PURE) \
   CLASS(evalCentroid,                  "Tiic",               PURE) \
   CLASS(sampleIndex,                   "T",                  PURE) \
   CLASS(coverage,                      "T",                  PURE) \
   CLASS(makeDouble,                    "Tii",                PURE) \
   CLASS(splitDouble,                   "ST",                 PURE) \
   CLASS(loadOutputControlPoint,        "Tiici",              PURE) \
   CLASS(loadPatchConstant,             "Tiic",               PURE) \
   CLASS(domainLocation,                "Tc",                 PURE) \
   CLASS(storePatchConstant,            "viicT",              WRITES) \
   CLASS(outputControlPointID,          "T",                  PURE) \
   CLASS(primitiveID,                   "T",                  PURE) \
   CLASS(legacyF32ToF16,                "if",                 PURE) \
   CLASS(legacyF16ToF32,                "fi",                 PURE)

#define DXIL_OPERATIONS(OP) \
   OP(LoadInput, 4, loadInput) OP(StoreOutput, 5, storeOutput) \
   OP(FAbs, 6, unary) OP(Saturate, 7, unary) OP(Cos, 12, unary) OP(Sin, 13, unary) \
   OP(Exp, 21, unary) OP(Frc, 22, unary) OP(Log, 23, unary) OP(Sqrt, 24, unary) \
   OP(Rsqrt, 25, unary) OP(Round_ne, 26, unary) OP(Round_ni, 27, unary) OP(Round_pi, 28, unary) \
   OP(Round_z, 29, unary) OP(Bfrev, 30, unary) \
   OP(Countbits, 31, unaryBits) OP(FirstbitLo, 32, unaryBits) OP(FirstbitHi, 33, unaryBits) \
   OP(FirstbitSHi, 34, unaryBits) \
   OP(FMax, 35, binary) OP(FMin, 36, binary) OP(IMax, 37, binary) OP(IMin, 38, binary) \
   OP(UMax, 39, binary) OP(UMin, 40, binary) \
   OP(FMad, 46, tertiary) OP(Fma, 47, tertiary) OP(Ibfe, 51, tertiary) OP(Ubfe, 52, tertiary) \
   OP(Bfi, 53, quaternary) OP(Dot2, 54, dot2) OP(Dot3, 55, dot3) OP(Dot4, 56, dot4) \
   OP(CreateHandle, 57, createHandle) OP(CBufferLoadLegacy, 59, cbufferLoadLegacy) \
   OP(Sample, 60, sample) OP(SampleBias, 61, sampleBias) OP(SampleLevel, 62, sampleLevel) \
   OP(SampleGrad, 63, sampleGrad) OP(SampleCmp, 64, sampleCmp) \
   OP(SampleCmpLevelZero, 65, sampleCmpLevelZero) \
   OP(TextureLoad, 66, textureLoad) OP(TextureStore, 67, textureStore) \
   OP(BufferLoad, 68, bufferLoad) OP(BufferStore, 69, bufferStore) \
   OP(GetDimensions, 72, getDimensions) \
   OP(TextureGather, 73, textureGather) OP(TextureGatherCmp, 74, textureGatherCmp) \
   OP(RenderTargetGetSamplePosition, 76, renderTargetGetSamplePosition) \
   OP(AtomicBinOp, 78, atomicBinOp) OP(AtomicCompareExchange, 79, atomicCompareExchange) \
   OP(Barrier, 80, barrier) OP(CalculateLOD, 81, calculateLOD) OP(Discard, 82, discard) \
   OP(DerivCoarseX, 83, unary) OP(DerivCoarseY, 84, unary) \
   OP(DerivFineX, 85, unary) OP(DerivFineY, 86, unary) \
   OP(EvalSnapped, 87, evalSnapped) OP(EvalSampleIndex, 88, evalSampleIndex) \
   OP(EvalCentroid, 89, evalCentroid) OP(SampleIndex, 90, sampleIndex) OP(Coverage, 91, coverage) \
   OP(MakeDouble, 101, makeDouble) OP(SplitDouble, 102, splitDouble) \
   OP(LoadOutputControlPoint, 103, loadOutputControlPoint) \
   OP(LoadPatchConstant, 104, loadPatchConstant) OP(DomainLocation, 105, domainLocation) \
   OP(StorePatchConstant, 106, storePatchConstant) \
   OP(OutputControlPointID, 107, outputControlPointID) OP(PrimitiveID, 108, primitiveID) \
   OP(LegacyF32ToF16, 130, legacyF32ToF16) OP(LegacyF16ToF32, 131, legacyF16ToF32)
/* clang-format on */

enum dxil_op_class {
#define AS_ENUM(name, ...) DXIL_CLASS_##name,
   DXIL_CLASSES(AS_ENUM)
#undef AS_ENUM
      DXIL_OP_CLASS_COUNT
};

enum dxil_op {
#define AS_ENUM(name, opcode, class) DXIL_OP_##name = opcode,
   DXIL_OPERATIONS(AS_ENUM)
#undef AS_ENUM
      DXIL_OP_END
};
