// What the rasteriser's stages use: derivatives, interpolation, patches, streams, mesh outputs and subpass inputs.

#for NAME; DOC
# ddx; How much the value changes from one pixel to the next, across.
# ddy; How much the value changes from one pixel to the next, down.
# ddx_coarse; `ddx`, computed once for the quad.
# ddy_coarse; `ddy`, computed once for the quad.
# ddx_fine; `ddx`, computed for this pixel's row.
# ddy_fine; `ddy`, computed for this pixel's column.
#each shapes
/// $DOC
[require(fragmentprocessing)] [__primitive("$NAME")] $X $NAME<T : __BuiltinFloatingPointType$G>($X x)
{
    return __convert<$X>(__$NAME(__convert<${OPEN}float$CLOSE>(x)));
}
#end
[__primitive("$NAME")] T __$NAME<T>(T x);
#end

#for SUFFIX in , _coarse, _fine
#use formula `abs(ddx$SUFFIX(x)) + abs(ddy$SUFFIX(x))`.; [require(fragmentprocessing)] [__primitive("fwidth$SUFFIX")]; T; fwidth$SUFFIX; __BuiltinFloatingPointType; $X x; abs(ddx$SUFFIX(x)) + abs(ddy$SUFFIX(x))
#end

#each shapes
/// Discards the fragment if any component is below zero.
[require(fragment)] void clip<T : __BuiltinFloatingPointType$G>($X x) { if (any(x < T(0))) discard; }
#end

/// Whether this lane runs only to give its neighbours derivatives.
[require(fragment)] [__primitive("is_helper_lane")] bool IsHelperLane();
/// How many samples a pixel of the render target has.
[__primitive("sample_count")] uint GetRenderTargetSampleCount();
/// Where in the pixel a sample of the render target lies.
[__primitive("sample_position")] float2 GetRenderTargetSamplePosition(int index);
/// Starts a section that overlapping fragments run one at a time, in drawing order.
[require(fragment)] [__primitive("begin_interlock")] void beginInvocationInterlock();
/// Ends the section that `beginInvocationInterlock` started.
[require(fragment)] [__primitive("end_interlock")] void endInvocationInterlock();

#for NAME; ROW; MORE; DOC
# EvaluateAttributeAtCentroid; interpolate_at_centroid; ; the centre of the covered part of the pixel
# EvaluateAttributeAtSample; interpolate_at_sample; , uint sampleIndex; a sample
# EvaluateAttributeSnapped; interpolate_snapped; , int2 offset; an offset in sixteenths of a pixel
# GetAttributeAtVertex; attribute_at_vertex; , uint vertexIndex; a vertex of the triangle
/// A fragment input's value at $DOC.
[require(fragment)] [__primitive("$ROW")] T $NAME<T>(__constref T input$MORE);
#end

#for NAME; DOC
# InputPatch; The control points that a hull shader is given.
# OutputPatch; The control points that a hull shader produced.
/// $DOC
[__builtin_type("opaque")] struct $NAME<T, let N : int>
{
    __subscript(uint index) -> T { [__primitive("element")] get; }
    property uint Length { get { return N; } }
}
#end

#for NAME in Point, Line, Triangle
/// Where a geometry shader sends its vertices.
[__builtin_type("opaque")] struct ${NAME}Stream<T>
{
    /// Emits a vertex.
    [__primitive("stream_append")] void Append(T vertex);
    /// Ends the current strip.
    [__primitive("stream_restart")] void RestartStrip();
}
#end

#for NAME; DOC
# Vertices; vertices
# Indices; vertex indices of the primitives
# Primitives; attributes of the primitives
/// The $DOC that a mesh shader produces.
[__builtin_type("opaque")] struct Output$NAME<T, let N : uint>
{
    __subscript(uint index) -> T { [__primitive("element")] ref; }
}
#end

/// Says how many vertices and primitives the mesh shader produces.
[require(mesh)] [__primitive("set_mesh_output_counts")] void SetMeshOutputCounts(uint vertexCount, uint primitiveCount);
/// Launches a grid of mesh shader groups, and ends the amplification shader.
[require(amplification)] [__primitive("dispatch_mesh")] void DispatchMesh<P>(uint x, uint y, uint z, __constref P payload);

struct __ShapeSubpass {}

[__builtin_type("texture")] struct __SubpassImpl<T, Shape, let isArray : int, let isMS : int> {}

/// An attachment that an earlier subpass wrote.
typealias SubpassInput<T = float4> = __SubpassImpl<T, __ShapeSubpass, 0, 0>;
/// A multisampled attachment that an earlier subpass wrote.
typealias SubpassInputMS<T = float4> = __SubpassImpl<T, __ShapeSubpass, 0, 1>;

extension<T> __SubpassImpl<T, __ShapeSubpass, 0, 0>
{
    /// The value at this fragment.
    [require(fragment)] [__primitive("subpass_load")] T SubpassLoad();
}

extension<T> __SubpassImpl<T, __ShapeSubpass, 0, 1>
{
    /// The value of a sample at this fragment.
    [require(fragment)] [__primitive("subpass_load_sample")] T SubpassLoad(int sampleIndex);
}
