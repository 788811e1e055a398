// Constant, structured, byte-address, append and consume buffers.

/// A rule for placing the fields of a buffer's contents.
[sealed] interface IBufferDataLayout {}
#for NAME; DOC
# Default; Whatever the target and the flags choose.
# DefaultPushConstant; Whatever the target and the flags choose for push constants.
# Std140; GLSL's `std140`.
# Std430; GLSL's `std430`.
# Scalar; Every value aligned as its components are.
# C; As a C compiler would.
/// $DOC
struct ${NAME}DataLayout : IBufferDataLayout {}
#end

/// Uniform data, whose members are reached as if it were the `T` itself.
[__builtin_type("constant_buffer")] [__pointer_like] struct ConstantBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : IOpaqueDescriptor
{
    #use descriptor Buffer; Read
}

/// Uniform data and resources that are bound together, in a descriptor set or register space of their own.
[__builtin_type("parameter_block")] [__pointer_like] struct ParameterBlock<T> {}

/// Uniform data that is bound as a texture.
[__builtin_type("opaque")] [__pointer_like] struct TextureBuffer<T> {}
/// The contents of a GLSL `buffer` block.
[__builtin_type("storage_buffer")] [__pointer_like] struct GLSLShaderStorageBuffer<T, L : IBufferDataLayout = Std430DataLayout> {}

[__primitive("buffer_length")] uint __bufferLength<B>(B buffer);
[__primitive("buffer_stride")] uint __bufferStride<B>(B buffer);

#template structured_dimensions
/// The number of elements, and the bytes from one to the next.
void GetDimensions(out uint count, out uint stride)
{
    count = __bufferLength(this);
    stride = __bufferStride(this);
}
#end

// The place of the count that appending and consuming move.
#template counter
property int __counter { [__primitive("buffer_counter")] ref; }
#end

#for NAME; KIND; ARRAY; ACCESSOR; ACCESS; DOC
# StructuredBuffer; structured_buffer; IArray; get; Read; A read-only array in device memory.
# RWStructuredBuffer; rw_structured_buffer; IRWArray; ref; ReadWrite; An array in device memory.
# RasterizerOrderedStructuredBuffer; rov_structured_buffer; IRWArray; ref; ReadWrite; An array in device memory that fragments use in drawing order.
/// $DOC
[__builtin_type("$KIND")] struct $NAME<T, L : IBufferDataLayout = DefaultDataLayout> : $ARRAY<T>, IOpaqueDescriptor
{
    #use descriptor Buffer; $ACCESS
    __subscript(uint index) -> T { [__primitive("element")] $ACCESSOR; }
    __subscript(int index) -> T { [__primitive("element")] $ACCESSOR; }
    /// The element at an index.
    T Load<I : __BuiltinIntegerType>(I index) { return this[uint(index)]; }
    /// The number of elements.
    int getCount() { return int(__bufferLength(this)); }
    #use structured_dimensions
}
#end

#for NAME in RWStructuredBuffer, RasterizerOrderedStructuredBuffer
extension<T, L : IBufferDataLayout> $NAME<T, L>
{
    /// Adds 1 to the hidden counter, and returns what it was.
    [__primitive("buffer_increment_counter")] uint IncrementCounter();
    /// Takes 1 from the hidden counter, and returns what it becomes.
    [__primitive("buffer_decrement_counter")] uint DecrementCounter();
}
#end

/// A buffer that threads add elements to, in no fixed order.
[__builtin_type("append_buffer")] struct AppendStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : IOpaqueDescriptor
{
    #use descriptor Buffer; ReadWrite
    #use counter
    __subscript(int index) -> T { [__primitive("element")] ref; }
    /// Adds an element at the end.
    [__primitive("buffer_append")] void Append(T value) { this[__atomic_add(__counter, 1)] = value; }
    #use structured_dimensions
}

/// A buffer that threads take elements from, in no fixed order.
[__builtin_type("consume_buffer")] struct ConsumeStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : IOpaqueDescriptor
{
    #use descriptor Buffer; ReadWrite
    #use counter
    __subscript(int index) -> T { [__primitive("element")] get; }
    /// Removes the last element and returns it.
    [__primitive("buffer_consume")] T Consume() { return this[__atomic_add(__counter, -1) - 1]; }
    #use structured_dimensions
}

#template byte_loads
/// The size in bytes.
void GetDimensions(out uint size) { size = __bufferLength(this); }
/// The `T` at a byte offset.
[__primitive("byte_load")] T Load<T>(uint offset);
T Load<T>(uint offset, uint alignment) { return Load<T>(offset); }
T LoadAligned<T>(uint offset) { return Load<T>(offset); }
T LoadAligned<T>(uint offset, uint alignment) { return Load<T>(offset); }
#for SUFFIX in , 2, 3, 4
/// The words at a byte offset.
uint$SUFFIX Load$SUFFIX(uint offset) { return Load<uint$SUFFIX>(offset); }
#end
#for N in 2, 3, 4
uint$N Load$N(uint offset, uint alignment) { return Load<uint$N>(offset); }
uint$N Load${N}Aligned(uint offset) { return Load<uint$N>(offset); }
uint$N Load${N}Aligned(uint offset, uint alignment) { return Load<uint$N>(offset); }
#end
#end

/// Read-only device memory, addressed by byte.
[__builtin_type("byte_buffer")] struct ByteAddressBuffer : IOpaqueDescriptor
{
    #use descriptor Buffer; Read
    #use byte_loads
}

#for NAME; KIND; ACCESS; DOC
# RWByteAddressBuffer; rw_byte_buffer; ReadWrite; Device memory, addressed by byte.
# RasterizerOrderedByteAddressBuffer; rov_byte_buffer; ReadWrite; Device memory, addressed by byte, that fragments use in drawing order.
/// $DOC
[__builtin_type("$KIND")] struct $NAME : IOpaqueDescriptor
{
    #use descriptor Buffer; $ACCESS
    #use byte_loads
    /// Writes a `T` at a byte offset.
    [__primitive("byte_store")] void Store<T>(uint offset, T value);
    void Store<T>(uint offset, T value, uint alignment) { Store<T>(offset, value); }
    void StoreAligned<T>(uint offset, T value) { Store<T>(offset, value); }
    #for N in 2, 3, 4
    /// Writes words at a byte offset.
    void Store$N(uint offset, uint$N value) { Store<uint$N>(offset, value); }
    void Store$N(uint offset, uint$N value, uint alignment) { Store<uint$N>(offset, value); }
    void Store${N}Aligned(uint offset, uint$N value) { Store<uint$N>(offset, value); }
    #end
    #use byte_atomics
}
#end

/// Marks an index into an array of resources as differing between the threads of a wave.
[__primitive("non_uniform")] T NonUniformResourceIndex<T : __BuiltinArithmeticType>(T index) { return index; }
