// Filtered reads of textures, with a sampler of their own or one that is passed in.

// A method and its form with a constant offset in texels.
#template sampling DOC; ROW; RESULT; NAME; PARAMETERS
/// $DOC
[__primitive("texture_$ROW")] $RESULT $NAME($PARAMETERS);
[__primitive("texture_$ROW")] $RESULT $NAME($PARAMETERS, constexpr __Offset offset);
#end

// The same, and a form that also bounds the mip level from below.
#template clamped_sampling DOC; ROW; RESULT; NAME; PARAMETERS
#use sampling $DOC; $ROW; $RESULT; $NAME; $PARAMETERS
[__primitive("texture_$ROW")] $RESULT $NAME($PARAMETERS, constexpr __Offset offset, float lowestLevel);
#end

#for COMBINED; SAMPLER; COMPARER; PASS
# 0; SamplerState s,; SamplerComparisonState s,; s,
# 1; ; ;
#use textures Shape : __ITextureShape, let isArray : int; Shape; isArray; 0; 0; $COMBINED
{
    #use clamped_sampling The filtered value, at the mip level that suits the pixel.; sample; T; Sample; $SAMPLER __Coordinate location
    #use clamped_sampling The filtered value, with a bias added to the mip level.; sample_bias; T; SampleBias; $SAMPLER __Coordinate location, float bias
    #use sampling The filtered value at a mip level.; sample_level; T; SampleLevel; $SAMPLER __Coordinate location, float level
    #use clamped_sampling The filtered value, at the mip level that suits these derivatives.; sample_gradient; T; SampleGrad; $SAMPLER __Coordinate location, __Gradient dx, __Gradient dy
    #use clamped_sampling The filtered result of a depth test.; compare; float; SampleCmp; $COMPARER __Coordinate location, float reference
    #use sampling The filtered result of a depth test at mip level 0.; compare_zero; float; SampleCmpLevelZero; $COMPARER __Coordinate location, float reference
    #use sampling The filtered result of a depth test at a mip level.; compare_level; float; SampleCmpLevel; $COMPARER __Coordinate location, float reference, float level
    #use clamped_sampling The filtered result of a depth test, with a bias added to the mip level.; compare_bias; float; SampleCmpBias; $COMPARER __Coordinate location, float reference, float bias
    #use clamped_sampling The filtered result of a depth test, at the mip level that suits these derivatives.; compare_gradient; float; SampleCmpGrad; $COMPARER __Coordinate location, float reference, __Gradient dx, __Gradient dy

    /// The mip level that `Sample` would use.
    [__primitive("texture_lod")] float CalculateLevelOfDetail($SAMPLER __Gradient location);
    /// The mip level that `Sample` would use if the texture had every level.
    [__primitive("texture_lod_unclamped")] float CalculateLevelOfDetailUnclamped($SAMPLER __Gradient location);

    #for CHANNEL; ROW
    # ; red
    # Red; red
    # Green; green
    # Blue; blue
    # Alpha; alpha
    #for NAME; PREFIX; PARAMETERS; ARGUMENTS; DOC
    # Gather; gather; $SAMPLER __Coordinate location; $PASS location; The $ROW channel of the four texels around a location.
    # GatherCmp; gather_compare; $COMPARER __Coordinate location, float reference; $PASS location, reference; Depth tests of the four texels around a location.
    #use sampling $DOC; ${PREFIX}_$ROW; vector<T.Element, 4>; $NAME$CHANNEL; $PARAMETERS
    [ForceInline] vector<T.Element, 4> $NAME$CHANNEL($PARAMETERS, __Offset a, __Offset b, __Offset c, __Offset d)
    {
        // The last component of a gather is the texel at the offset itself.
        return vector<T.Element, 4>($NAME$CHANNEL($ARGUMENTS, a).w, $NAME$CHANNEL($ARGUMENTS, b).w,
            $NAME$CHANNEL($ARGUMENTS, c).w, $NAME$CHANNEL($ARGUMENTS, d).w);
    }
    #end
    #end
}
#end

#use textures Shape : __ITextureShape, let isArray : int; Shape; isArray; 0; 0; 0
{
    [__primitive("texture_lod")] float CalculateLevelOfDetail(SamplerComparisonState s, __Gradient location);
    [__primitive("texture_lod_unclamped")] float CalculateLevelOfDetailUnclamped(SamplerComparisonState s, __Gradient location);
}
