// What hand-launched CUDA kernels use: a thread's place in its grid, and views of tensors that the host owns.

/// This thread's place in its block.
[__primitive("cuda_thread_index")] uint3 cudaThreadIdx();
/// This block's place in its grid.
[__primitive("cuda_block_index")] uint3 cudaBlockIdx();
/// How many threads a block has along each axis.
[__primitive("cuda_block_size")] uint3 cudaBlockDim();

/// A tensor of up to five dimensions in device memory.
struct TensorView<T>
{
    Ptr<uint8_t> __data;
    /// In bytes.
    uint __strides[5];
    uint __sizes[5];
    uint __dimensions;

    /// How many dimensions it has.
    uint dims() { return __dimensions; }
    /// How many elements it has along a dimension.
    uint size(uint dimension) { return __sizes[dimension]; }
    /// The bytes from one element to the next along a dimension.
    uint stride(uint dimension) { return __strides[dimension]; }
    /// The first element.
    Ptr<T> data_ptr() { return Ptr<T>(__data); }

    /// The element at these indices.
    Ptr<T> data_ptr_at<let N : int>(vector<uint, N> index)
    {
        uint64_t offset = 0;
        [ForceUnroll] for (int i = 0; i < N; i++) offset += uint64_t(index[i]) * __strides[i];
        return Ptr<T>(__data + offset);
    }

    Ptr<T> data_ptr_at(uint index) { return Ptr<T>(__data + uint64_t(index) * __strides[0]); }

#for PARAMETERS; ADDRESS
# uint x; data_ptr_at(x)
# uint x, uint y; data_ptr_at(uint2(x, y))
# uint x, uint y, uint z; data_ptr_at(uint3(x, y, z))
# uint x, uint y, uint z, uint w; data_ptr_at(uint4(x, y, z, w))
# uint x, uint y, uint z, uint w, uint v; Ptr<T>(Ptr<uint8_t>(data_ptr_at(uint4(x, y, z, w))) + uint64_t(v) * __strides[4])
# uint2 index; data_ptr_at(index)
# uint3 index; data_ptr_at(index)
# uint4 index; data_ptr_at(index)
    /// Reads an element.
    T load($PARAMETERS) { return *$ADDRESS; }
    /// Writes an element.
    void store($PARAMETERS, T value) { *$ADDRESS = value; }
    __subscript($PARAMETERS) -> T { get { return *$ADDRESS; } [nonmutating] set { *$ADDRESS = newValue; } }
#end

#for INDEX in uint, uint2, uint3, uint4
#each atomics
    /// $DOC an element, atomically, and gives what it held before.
    void Interlocked$OP($INDEX index, T value, out T original) { original = __atomic_$ROW(*data_ptr_at(index), value); }
#end
#end
}
