// Reading, writing and measuring textures by integer coordinates.

// The start of an extension of the textures with the given arguments. FREE declares those that are left generic.
#template textures FREE; SHAPE; ARRAY; MS; ACCESS; COMBINED
extension<T : ITexelElement, let sampleCount : int, let isShadow : int, let format : int, $FREE>
    _Texture<T, $SHAPE, $ARRAY, $MS, sampleCount, $ACCESS, isShadow, $COMBINED, format>
#end

#use textures Shape : __ITextureShape1D2D3D, let isArray : int, let isCombined : int; Shape; isArray; 0; 0; isCombined
{
    /// The texel at a location whose last component is the mip level.
    [ForceInline] T Load(vector<int, Shape.dimensions + isArray + 1> location)
    {
        return __load(__truncate<Shape.dimensions + isArray>(location), location[Shape.dimensions + isArray]);
    }
    [ForceInline] T Load(vector<int, Shape.dimensions + isArray + 1> location, constexpr __Offset offset)
    {
        return __load(__truncate<Shape.dimensions + isArray>(location), location[Shape.dimensions + isArray], offset);
    }
    __subscript(__Index location) -> T { [ForceInline] get { return __load(__Location(location), 0); } }
    /// `mips[level][location]` is a texel of a mip level.
    property __Mips<This, T, Shape.dimensions + isArray> mips { [ForceInline] get { return { this }; } }
}

struct __Mips<Texture, T, let N : int>
{
    Texture texture;
    __subscript(int level) -> __Mip<Texture, T, N> { [ForceInline] get { return { texture, level }; } }
}

struct __Mip<Texture, T, let N : int>
{
    Texture texture;
    int level;
    __subscript(vector<int, N> location) -> T { [ForceInline] get { return __load(texture, location, level); } }
    [__primitive("texture_load")] static T __load(Texture texture, vector<int, N> location, int level);
}

#use textures let isCombined : int; __ShapeBuffer; 0; 0; 0; isCombined
{
    /// The texel at an index.
    [ForceInline] T Load(int index) { return __load(index, 0); }
    __subscript(uint index) -> T { [ForceInline] get { return __load(int(index), 0); } }
}

#use textures let isArray : int, let access : int, let isCombined : int; __Shape2D; isArray; 1; access; isCombined
{
    /// One sample of the texel at a location.
    [__primitive("texture_load")] T Load(__Location location, int sampleIndex);
    [__primitive("texture_load")] T Load(__Location location, int sampleIndex, constexpr __Offset offset);
    /// Where in the pixel a sample lies.
    [__primitive("texture_sample_position")] float2 GetSamplePosition(int sampleIndex);
}

#use textures let isArray : int, let isCombined : int; __Shape2D; isArray; 1; 0; isCombined
{
    __subscript(__Index location) -> T { [ForceInline] get { return __load(__Location(location), 0); } }
    __subscript(__Index location, int sampleIndex) -> T { [ForceInline] get { return __load(__Location(location), sampleIndex); } }
}

#use textures let isCombined : int; __Shape2D; 0; 1; 0; isCombined
{
    /// The first sample of the texel at a location whose last component is not used.
    [ForceInline] T Load(int3 location) { return __load(location.xy, 0); }
}

#use textures Shape : __ITextureShape1D2D3D; Shape; 0; 0; 1; 0
{
    /// Adds to a texel, atomically.
    [ForceInline] void InterlockedAddF32(__Index location, float value, out float original) { original = __convert<float>(__atomic_add(this[location], __convert<T>(value))); }
    [ForceInline] void InterlockedAddF32(__Index location, float value) { __atomic_add(this[location], __convert<T>(value)); }
}

#use textures let isArray : int; __Shape2D; isArray; 1; 1; 0
{
    __subscript(__Index location, int sampleIndex) -> T
    {
        [ForceInline] get { return __load(__Location(location), sampleIndex); }
        [ForceInline] [nonmutating] set { __store(__Location(location), sampleIndex, newValue); }
    }
}

#for ACCESS in 1, 3
#use textures Shape : __ITextureShape, let isArray : int; Shape; isArray; 0; $ACCESS; 0
{
    /// The texel at a location.
    [ForceInline] T Load(__Location location) { return __load(location, 0); }
    /// Writes the texel at a location.
    [ForceInline] void Store(__Index location, T value) { __store(__Location(location), 0, value); }
    __subscript(__Index location) -> T
    {
        [ForceInline] get { return __load(__Location(location), 0); }
        [ForceInline] [nonmutating] set { __store(__Location(location), 0, newValue); }
        [__primitive("texture_texel")] ref;
    }
}
#end

#use textures Shape : __ITextureShape, let isArray : int; Shape; isArray; 0; 2; 0
{
    /// Writes the texel at a location.
    [ForceInline] void Store(__Index location, T value) { __store(__Location(location), 0, value); }
    __subscript(__Index location) -> T { [ForceInline] [nonmutating] set { __store(__Location(location), 0, newValue); } }
}

// OUTPUTS are parameters of a type D, and ASSIGN sets them from `size`.
#for SHAPE; ARRAY; OUTPUTS; ASSIGN
# __Shape1D; 0; out D width; width = D(size.x)
# __ShapeBuffer; 0; out D width; width = D(size.x)
# __Shape1D; 1; out D width, out D layers; width = D(size.x), layers = D(size.w)
# __Shape2D; 0; out D width, out D height; width = D(size.x), height = D(size.y)
# __ShapeCube; 0; out D width, out D height; width = D(size.x), height = D(size.y)
# __Shape2D; 1; out D width, out D height, out D layers; width = D(size.x), height = D(size.y), layers = D(size.w)
# __ShapeCube; 1; out D width, out D height, out D layers; width = D(size.x), height = D(size.y), layers = D(size.w)
# __Shape3D; 0; out D width, out D height, out D depth; width = D(size.x), height = D(size.y), depth = D(size.z)
#use textures let access : int, let isCombined : int; $SHAPE; $ARRAY; 0; access; isCombined
{
    /// The size in texels.
    [ForceInline] void GetDimensions<D : __BuiltinArithmeticType>($OUTPUTS)
    {
        let size = __size(0);
        $ASSIGN;
    }
    /// The size in texels of a mip level, and how many levels there are.
    [ForceInline] void GetDimensions<D : __BuiltinArithmeticType, L : __BuiltinArithmeticType>(uint level, $OUTPUTS, out L levels)
    {
        let size = __size(int(level));
        $ASSIGN, levels = L(__levels());
    }
}
#end

#for ARRAY; LAYERS; ASSIGN
# 0; ;
# 1; out D layers,; , layers = D(size.w)
#use textures let access : int, let isCombined : int; __Shape2D; $ARRAY; 1; access; isCombined
{
    /// The size in texels, and how many samples each has.
    [ForceInline] void GetDimensions<D : __BuiltinArithmeticType>(out D width, out D height, $LAYERS out D samples)
    {
        let size = __size(0);
        width = D(size.x), height = D(size.y), samples = D(__samples())$ASSIGN;
    }
}
#end
