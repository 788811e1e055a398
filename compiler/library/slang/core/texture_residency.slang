// Which texels a sample touches, and whether they are in memory.

// Only HLSL reports residency. A method with `status` is its own, under the same name.
#template with_status RESULT; NAME; PARAMETERS
__target_intrinsic(hlsl, ".$NAME") $RESULT $NAME($PARAMETERS, out uint status);
#end

#use textures Shape : __ITextureShape, let isArray : int; Shape; isArray; 0; 0; 0
{
    #for RESULT; NAME; SAMPLER; MORE; CLAMP
    # T; Sample; SamplerState; ; , float lowestLevel
    # T; SampleBias; SamplerState; , float bias; , float lowestLevel
    # T; SampleLevel; SamplerState; , float level;
    # T; SampleGrad; SamplerState; , __Gradient dx, __Gradient dy; , float lowestLevel
    # float; SampleCmp; SamplerComparisonState; , float reference; , float lowestLevel
    # float; SampleCmpLevelZero; SamplerComparisonState; , float reference;
    # float; SampleCmpLevel; SamplerComparisonState; , float reference, float level;
    #use with_status $RESULT; $NAME; $SAMPLER s, __Coordinate location$MORE, __Offset offset$CLAMP
    #end
    #for CHANNEL in , Red, Green, Blue, Alpha
    #for NAME; PARAMETERS
    # Gather; SamplerState s, __Coordinate location
    # GatherCmp; SamplerComparisonState s, __Coordinate location, float reference
    #use with_status vector<T.Element, 4>; $NAME$CHANNEL; $PARAMETERS, __Offset offset
    #use with_status vector<T.Element, 4>; $NAME$CHANNEL; $PARAMETERS, __Offset a, __Offset b, __Offset c, __Offset d
    #end
    #end
    #use with_status T; Load; vector<int, Shape.dimensions + isArray + 1> location, __Offset offset
}

#use textures let isArray : int; __ShapeCube; isArray; 0; 0; 0
{
    #for CHANNEL in , Red, Green, Blue, Alpha
    #use with_status vector<T.Element, 4>; Gather$CHANNEL; SamplerState s, __Coordinate location
    #use with_status vector<T.Element, 4>; GatherCmp$CHANNEL; SamplerComparisonState s, __Coordinate location, float reference
    #end
}

/// Whether every texel behind a `status` was in memory.
bool CheckAccessFullyMapped(uint status) { __target_switch { case hlsl: __intrinsic_asm "CheckAccessFullyMapped"; } }

#for D in 2, 3
[__builtin_type("opaque")] struct gl_TextureFootprint${D}DNV {}

/// The groups of texels that a sample would read.
struct TextureFootprint${D}D
{
    typealias Granularity = uint;
    uint$D anchor;
    uint$D offset;
    uint2 mask;
    uint lod;
    Granularity granularity;
    bool isSingleLevel;
}

#for FIELD; TYPE
# anchor; uint$D
# offset; uint$D
# mask; uint2
# lod; uint
# granularity; uint
[__primitive("footprint_$FIELD")] $TYPE __footprint_$FIELD(__constref gl_TextureFootprint${D}DNV found);
#end

#use textures let isArray : int; __Shape${D}D; isArray; 0; 0; 0
{
    #for MODE; MORE; PASS
    # ; ;
    # Bias; , float bias; , bias
    # Clamp; , float lowestLevel; , lowestLevel
    # BiasClamp; , float bias, float lowestLevel; , bias, lowestLevel
    # Level; , float level; , level
    # Grad; , float$D dx, float$D dy; , dx, dy
    # GradClamp; , float$D dx, float$D dy, float lowestLevel; , dx, dy, lowestLevel
    [__primitive("footprint${D}D$MODE")]
    bool __footprint$MODE(SamplerState s, float$D location, int granularity, bool isCoarse, out gl_TextureFootprint${D}DNV found$MORE);
    #for LEVEL; COARSE
    # Coarse; true
    # Fine; false
    [ForceInline] TextureFootprint${D}D queryFootprint$LEVEL$MODE(uint granularity, SamplerState s, float$D location$MORE)
    {
        gl_TextureFootprint${D}DNV found;
        let isSingleLevel = __footprint$MODE(s, location, int(granularity), $COARSE, found$PASS);
        return { __footprint_anchor(found), __footprint_offset(found), __footprint_mask(found), __footprint_lod(found),
            __footprint_granularity(found), isSingleLevel };
    }
    #end
    #end
}
#end
