// One generic texture type, and the names that stand for its instances.

/// A scalar or vector that a texture can hold.
[sealed] interface ITexelElement
{
    associatedtype Element : __BuiltinArithmeticType;
    static const int elementCount;
    __init(Element value);
}

/// A scalar that a cooperative vector or matrix can hold.
[sealed] interface ICoopElement : __BuiltinArithmeticType {}

[sealed] interface __ITextureShape
{
    static const int flavor;
    // How many components a coordinate has, and how many an offset has.
    static const int dimensions;
    static const int planeDimensions;
}
[sealed] interface __ITextureShape1D2D3D : __ITextureShape {}

#for SHAPE; BASE; FLAVOR; DIMENSIONS; PLANE
# 1D; 1D2D3D; 1; 1; 1
# 2D; 1D2D3D; 2; 2; 2
# 3D; 1D2D3D; 3; 3; 3
# Cube; ; 4; 3; 2
# Buffer; ; 5; 1; 1
struct __Shape$SHAPE : __ITextureShape$BASE
{
    static const int flavor = $FLAVOR;
    static const int dimensions = $DIMENSIONS;
    static const int planeDimensions = $PLANE;
}
#end

/// How a texture is filtered and wrapped.
[__builtin_type("sampler")] struct SamplerState : IOpaqueDescriptor
{
    #use descriptor Sampler; Unknown
}

/// How a depth texture is filtered, wrapped and compared.
[__builtin_type("comparison_sampler")] struct SamplerComparisonState : IOpaqueDescriptor
{
    #use descriptor Sampler; Unknown
}

// `access` is 0 for read, 1 for read and write, 2 for write, 3 for rasteriser-ordered and 4 for feedback.
[__builtin_type("texture")]
struct _Texture<T : ITexelElement, Shape : __ITextureShape, let isArray : int, let isMS : int, let sampleCount : int,
    let access : int, let isShadow : int, let isCombined : int, let format : int> : IOpaqueDescriptor
{
    static const DescriptorKind kind = Shape.flavor == 5 ? DescriptorKind.TexelBuffer
        : isCombined != 0 ? DescriptorKind.CombinedTextureSampler : DescriptorKind.Texture;
    static const DescriptorAccess descriptorAccess =
        access == 1 ? DescriptorAccess.ReadWrite : access == 2 ? DescriptorAccess.Write : DescriptorAccess(access);

    typealias __Coordinate = vector<float, Shape.dimensions + isArray>;
    typealias __Location = vector<int, Shape.dimensions + isArray>;
    typealias __Index = vector<uint, Shape.dimensions + isArray>;
    typealias __Gradient = vector<float, Shape.dimensions>;
    typealias __Offset = vector<int, Shape.planeDimensions>;

    [__primitive("texture_load")] T __load(__Location location, int level);
    [__primitive("texture_load")] T __load(__Location location, int level, __Offset offset);
    [__primitive("texture_store")] void __store(__Location location, int level, T value);
    [__primitive("texture_size")] uint4 __size(int level);
    [__primitive("texture_levels")] uint __levels();
    [__primitive("texture_samples")] uint __samples();
}

#for SHAPE; ARRAY; MS; SUFFIX
# 1D; 0; 0; 1D
# 1D; 1; 0; 1DArray
# 2D; 0; 0; 2D
# 2D; 1; 0; 2DArray
# 2D; 0; 1; 2DMS
# 2D; 1; 1; 2DMSArray
# 3D; 0; 0; 3D
# Cube; 0; 0; Cube
# Cube; 1; 0; CubeArray
#for PREFIX; ACCESS; COMBINED; DOC
# Texture; 0; 0; A read-only texture.
# RWTexture; 1; 0; A texture that can be read and written.
# WTexture; 2; 0; A write-only texture.
# RasterizerOrderedTexture; 3; 0; A texture that fragments read and write in drawing order.
# Sampler; 0; 1; A read-only texture combined with its sampler.
/// $DOC
typealias $PREFIX$SUFFIX<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0> =
    _Texture<T, __Shape$SHAPE, $ARRAY, $MS, sampleCount, $ACCESS, 0, $COMBINED, format>;
#end
/// A texture of depths.
typealias DepthTexture$SUFFIX<let sampleCount : int = 0, let format : int = 0> =
    _Texture<float, __Shape$SHAPE, $ARRAY, $MS, sampleCount, 0, 1, 0, format>;
/// A texture of depths combined with its comparison sampler.
typealias Sampler${SUFFIX}Shadow<let format : int = 0> = _Texture<float, __Shape$SHAPE, $ARRAY, $MS, 0, 0, 1, 1, format>;
#end

#for NAME; DEFAULT; ACCESS; COMBINED
# Buffer; ; 0; 0
# RWBuffer; ; 1; 0
# RasterizerOrderedBuffer; ; 3; 0
# SamplerBuffer; = float4; 0; 1
/// An array of texels, converted from a format as they are read.
typealias $NAME<T : ITexelElement $DEFAULT, let format : int = 0> = _Texture<T, __ShapeBuffer, 0, 0, 0, $ACCESS, 0, $COMBINED, format>;
#end

typealias Sampler2DRect<T : ITexelElement = float4> = Sampler2D<T>;
typealias Sampler2DRectShadow = Sampler2DShadow;
