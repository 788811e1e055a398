// GLSL's samplers, textures, images and subpass inputs.

#for PREFIX; TEXEL
# ; float4
# i; int4
# u; uint4
# i64; int64_t4
# u64; uint64_t4
#for GLSL; SLANG
# 1D; 1D
# 2D; 2D
# 3D; 3D
# Cube; Cube
# 1DArray; 1DArray
# 2DArray; 2DArray
# CubeArray; CubeArray
# 2DMS; 2DMS
# 2DMSArray; 2DMSArray
# 2DRect; 2D
typealias ${PREFIX}sampler$GLSL = Sampler$SLANG<$TEXEL>;
typealias ${PREFIX}texture$GLSL = Texture$SLANG<$TEXEL>;
typealias ${PREFIX}image$GLSL = RWTexture$SLANG<$TEXEL>;
#end
typealias ${PREFIX}samplerBuffer = SamplerBuffer<$TEXEL>;
typealias ${PREFIX}textureBuffer = Buffer<$TEXEL>;
typealias ${PREFIX}imageBuffer = RWBuffer<$TEXEL>;
typealias ${PREFIX}subpassInput = SubpassInput<$TEXEL>;
typealias ${PREFIX}subpassInputMS = SubpassInputMS<$TEXEL>;
#end

#for SHAPE in 1D, 2D, Cube, 1DArray, 2DArray, CubeArray, 2DRect
typealias sampler${SHAPE}Shadow = Sampler${SHAPE}Shadow;
#end
typealias sampler = SamplerState;
typealias samplerShadow = SamplerComparisonState;

[ForceInline] T subpassLoad<T>(SubpassInput<T> input) { return input.SubpassLoad(); }
[ForceInline] T subpassLoad<T>(SubpassInputMS<T> input, int sampleIndex) { return input.SubpassLoad(sampleIndex); }

#use textures Shape : __ITextureShape, let isArray : int, let isMS : int; Shape; isArray; isMS; 0; 1
{
    #for SAMPLER in SamplerState, SamplerComparisonState
    [__primitive("combine_sampler")] __init(_Texture<T, Shape, isArray, isMS, sampleCount, 0, 0, 0, format> texture, $SAMPLER s);
    #end
}

// A texel as four channels.
[ForceInline] vector<T.Element, 4> __widen<T : ITexelElement>(T texel) { return reinterpret<vector<T.Element, 4>>(texel); }

// A function of any texture `t` whose other arguments are these. `A` is 1 for an array, and `S` is the shape.
#template texture_function RESULT; NAME; FREE; ARGUMENTS; PARAMETERS; VALUE
[ForceInline] $RESULT $NAME<T : ITexelElement, S : __ITextureShape, let A : int, let N : int, let F : int$FREE>(
    _Texture<T, S, A, $ARGUMENTS, F> t$PARAMETERS) { return $VALUE; }
#end

// Each way to choose the mip level: the name's middle, the parameters, the method and its arguments.
#table levels MODE; BEFORE; AFTER; METHOD; ARGUMENTS
# ; ; ; ;
# ; ; , float bias; Bias; , bias
# Lod; , float level; ; Level; , level
# Grad; , vector<float, S.dimensions> dx, vector<float, S.dimensions> dy; ; Grad; , dx, dy
#end

#table offsets OFFSET; TAKE; PASS
# ; ;
# Offset; , vector<int, S.planeDimensions> offset; , offset
#end

// A shadow sampler's reference is the last component of `p`, and a projection divides by the last.
#each levels
#each offsets
#use texture_function vector<T.Element, 4>; texture$MODE$OFFSET; ; 0, N, 0, 0, 1; , vector<float, S.dimensions + A> p$BEFORE$TAKE$AFTER; __widen(t.Sample$METHOD(p$ARGUMENTS$PASS))
#use texture_function vector<T.Element, 4>; textureProj$MODE$OFFSET; , let P : int; 0, N, 0, 0, 1; , vector<float, P> p$BEFORE$TAKE$AFTER; __widen(t.Sample$METHOD(__truncate<S.dimensions + A>(p) / p[P - 1]$ARGUMENTS$PASS))
#use texture_function float; texture$MODE$OFFSET; , let P : int; 0, N, 0, 1, 1; , vector<float, P> p$BEFORE$TAKE$AFTER; t.SampleCmp$METHOD(__truncate<S.dimensions + A>(p), p[P - 1]$ARGUMENTS$PASS)
#use texture_function float; textureProj$MODE$OFFSET; ; 0, N, 0, 1, 1; , float4 p$BEFORE$TAKE$AFTER; t.SampleCmp$METHOD(__truncate<S.dimensions + A>(p) / p.w, p.z / p.w$ARGUMENTS$PASS)
#end
#end
[ForceInline] float texture(samplerCubeArrayShadow t, float4 p, float reference) { return t.SampleCmp(p, reference); }

#each offsets
#use texture_function vector<T.Element, 4>; textureGather$OFFSET; ; 0, N, 0, 0, 1; , vector<float, S.dimensions + A> p$TAKE, int channel = 0; channel == 0 ? t.GatherRed(p$PASS) : channel == 1 ? t.GatherGreen(p$PASS) : channel == 2 ? t.GatherBlue(p$PASS) : t.GatherAlpha(p$PASS)
#use texture_function vector<T.Element, 4>; textureGather$OFFSET; ; 0, N, 0, 1, 1; , vector<float, S.dimensions + A> p, float reference$TAKE; t.GatherCmp(p, reference$PASS)
#use texture_function vector<T.Element, 4>; texelFetch$OFFSET; , let M : int, let C : int; M, N, 0, 0, C; , vector<int, S.dimensions + A> p, int level$TAKE; __widen(t.__load(p, level$PASS))
#end
#use texture_function vector<T.Element, 4>; texelFetch; , let C : int; 0, N, 0, 0, C; , vector<int, S.dimensions + A> p; __widen(t.__load(p, 0))
#use texture_function vector<T.Element, 4>; textureGatherOffsets; ; 0, N, 0, 0, 1; , vector<float, S.dimensions + A> p, vector<int, S.planeDimensions> o[4], int channel = 0; vector<T.Element, 4>(textureGatherOffset(t, p, o[0], channel).w, textureGatherOffset(t, p, o[1], channel).w, textureGatherOffset(t, p, o[2], channel).w, textureGatherOffset(t, p, o[3], channel).w)
#use texture_function vector<T.Element, 4>; textureGatherOffsets; ; 0, N, 0, 1, 1; , vector<float, S.dimensions + A> p, float reference, vector<int, S.planeDimensions> o[4]; t.GatherCmp(p, reference, o[0], o[1], o[2], o[3])

// The first P sizes, then the number of layers if A is 1.
[ForceInline] vector<int, P + A> __extent<let P : int, let A : int>(uint4 size)
{
    if (A == 1) size[P] = size.w;
    return __truncate<P + A>(int4(size));
}

#use texture_function vector<int, S.planeDimensions + A>; textureSize; , let M : int, let D : int, let C : int; M, N, 0, D, C; , int level = 0; __extent<S.planeDimensions, A>(t.__size(level))
#use texture_function int; textureQueryLevels; , let D : int, let C : int; 0, N, 0, D, C; ; int(t.__levels())
#use texture_function int; textureSamples; , let C : int; 1, N, 0, 0, C; ; int(t.__samples())
#use texture_function float2; textureQueryLod; , let D : int; 0, N, 0, D, 1; , vector<float, S.dimensions> p; float2(t.CalculateLevelOfDetail(p), t.CalculateLevelOfDetailUnclamped(p))

#use texture_function vector<int, S.planeDimensions + A>; imageSize; , let M : int; M, N, 1, 0, 0; ; __extent<S.planeDimensions, A>(t.__size(0))
#use texture_function int; imageSamples; ; 1, N, 1, 0, 0; ; int(t.__samples())

// The face of a cube array's image shares the third coordinate with its layer.
#for FREE; SHAPE; ARRAY; MS; LOCATION; SAMPLE; LEVEL
# , S : __ITextureShape, let A : int; S; A; 0; vector<int, S.dimensions + A>; ; 0
# , S : __ITextureShape, let A : int; S; A; 1; vector<int, S.dimensions + A>; , int sampleIndex; sampleIndex
# ; __ShapeCube; 1; 0; int3; ; 0
#for GENERICS; IMAGE
# T : ITexelElement, let N : int, let F : int$FREE; _Texture<T, $SHAPE, $ARRAY, $MS, N, 1, 0, 0, F> image, $LOCATION p$SAMPLE
[ForceInline] vector<T.Element, 4> imageLoad<$GENERICS>($IMAGE) { return __widen(__imageLoad<T>(image, p, $LEVEL)); }
[ForceInline] void imageStore<$GENERICS>($IMAGE, vector<T.Element, 4> value) { __imageStore(image, p, $LEVEL, reinterpret<T>(value)); }
#each atomics
[ForceInline] T.Element imageAtomic$OP<$GENERICS, U>($IMAGE, U value)
{
    return __atomic_$ROW(image[p, $LEVEL, true], __convert<T.Element>(value));
}
#end
[ForceInline] T.Element imageAtomicCompSwap<$GENERICS, E, U>($IMAGE, E expected, U value)
{
    return __atomic_compare_exchange(image[p, $LEVEL, true], __convert<T.Element>(expected), __convert<T.Element>(value));
}
#end
#end

[__primitive("texture_load")] T __imageLoad<T, I, P>(I image, P p, int sampleIndex);
[__primitive("texture_store")] void __imageStore<T, I, P>(I image, P p, int sampleIndex, T value);

#use textures Shape : __ITextureShape, let isArray : int, let isMS : int; Shape; isArray; isMS; 1; 0
{
    // An atomic operation sees the first channel alone.
    __subscript<P>(P location, int sampleIndex, bool isAtomic) -> T.Element { [__primitive("texture_texel")] ref; }
}
