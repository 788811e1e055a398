//! The names that HLSL keeps for itself.

use slangpad_ir::primitive::Dialect;

use crate::writer::Reserved;

const KEYWORDS: &str = "
    AppendStructuredBuffer BlendState Buffer BuiltInTriangleIntersectionAttributes ByteAddressBuffer CompileShader
    ComputeShader ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader
    HullShader InputPatch LineStream NULL OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer
    RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture3D RasterizerState RayDesc
    RayQuery RaytracingAccelerationStructure RenderTargetView ResourceDescriptorHeap SamplerComparisonState
    SamplerDescriptorHeap SamplerState StructuredBuffer SubpassInput Technique Texture Texture1D Texture1DArray Texture2D
    Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer TextureCube TextureCubeArray TriangleStream
    VertexShader asm asm_fragment auto bool break case catch cbuffer center centroid char class column_major compile
    compile_fragment const const_cast continue default delete discard do double dword dynamic_cast else enum explicit
    export extern false float float16_t float32_t float64_t for friend fxgroup globallycoherent goto groupshared half if
    in indices inline inout int int16_t int32_t int64_t interface line lineadj linear long matrix min10float min12int
    min16float min16int min16uint mutable namespace new nointerpolation noperspective operator out packoffset pass payload
    pixelfragment point precise primitives private protected public register reinterpret_cast return row_major sample
    sampler sampler1D sampler2D sampler3D samplerCUBE sampler_state shared short signed sizeof snorm stateblock
    stateblock_state static static_cast string struct switch tbuffer technique technique10 technique11 template texture
    this throw triangle triangleadj true try typedef typeid typename typeof uint uint16_t uint32_t uint64_t uniform union
    unorm unsigned using vector vertexfragment vertices virtual void volatile wchar_t while";

const BUILTINS: &str = "
    InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareExchangeFloatBitwise InterlockedExchange
    InterlockedMax InterlockedMin InterlockedOr InterlockedXor and asdouble asfloat asfloat16 asint asint16 asuint asuint16
    or select slang_double_bits";

const DECLARED: &str = "
    AddUint64 CheckAccessFullyMapped D3DCOLORtoUBYTE4 clip dot2add dot4add_i8packed dot4add_u8packed dst errorf frexp isfinite
    ldexp lit log10 modf msad4 noise pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8 rcp sincos tex1D tex2D tex3D texCUBE
    unpack_s8s16 unpack_s8s32 unpack_u8u16 unpack_u8u32 vk";

pub(super) static RESERVED: Reserved = Reserved::new(Dialect::Hlsl, [KEYWORDS, BUILTINS, DECLARED], &[]);
