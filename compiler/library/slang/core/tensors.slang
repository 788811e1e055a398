// What hand-launched CUDA kernels use: a thread's place in its grid, and views of tensors that the host owns.

/// This thread's place in its block.
[__primitive("cuda_thread_index")] uint3 cudaThreadIdx();
/// This block's place in its grid.
[__primitive("cuda_block_index")] uint3 cudaBlockIdx();
/// How many threads a block has along each axis.
[__primitive("cuda_block_size")] uint3 cudaBlockDim();

/// `__dispatch_kernel(kernel, block, grid)(arguments)` launches a `[CudaKernel]`. The parser leaves the sizes here, and
/// calls the kernel next.
[__primitive("dispatch_kernel")] void __dispatch_kernel(uint3 block, uint3 grid);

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

/// Where a `DiffTensorView` keeps its derivatives.
interface IDiffTensorWrapper
{
    /// The derivative of an element.
    T loadDerivative<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
    /// Replaces the derivative of an element.
    void storeDerivative<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T value);
    /// Adds to the derivative of an element, which other threads may be adding to.
    void addDerivative<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T value);
    /// Replaces the derivative of an element, which other threads may be taking too, by zero, and gives what it was.
    T takeDerivative<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
}

/// Derivatives in a tensor of `float`, summed with atomics.
struct AtomicAdd : IDiffTensorWrapper
{
    TensorView<float> diff;

#for RESULT; NAME; MORE; BODY
# T; load; ; return __convert<T>(*diff.data_ptr_at(index))
# void; store; , T value; *diff.data_ptr_at(index) = __convert<float>(value)
# void; add; , T value; __atomic_add(*diff.data_ptr_at(index), __convert<float>(value))
# T; take; ; return __convert<T>(__atomic_exchange(*diff.data_ptr_at(index), 0.0))
    $RESULT ${NAME}Derivative<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index$MORE) { $BODY; }
#end
}

/// A tensor with derivatives. In reverse mode a load adds to them, and a store takes from them.
struct DiffTensorView<T : __BuiltinFloatingPointType = float, A : IDiffTensorWrapper = AtomicAdd>
{
    TensorView<T> primal;
    A diff;

    /// How many dimensions it has.
    uint dims() { return primal.dims(); }
    /// How many elements it has along a dimension.
    uint size(uint dimension) { return primal.size(dimension); }
    /// The bytes from one element to the next along a dimension.
    uint stride(uint dimension) { return primal.stride(dimension); }

#for SUFFIX; GIVE; TAKE; NOTE
# ; add; take;
# Once; store; load; It needs no atomics, and is right only if no other access has the same index.
    /// Reads an element. $NOTE
    [ForwardDerivative(__load${SUFFIX}Forward)] [BackwardDerivative(__load${SUFFIX}Backward)]
    T load$SUFFIX<let N : int>(vector<uint, N> index) { return *primal.data_ptr_at(index); }
    DifferentialPair<T> __load${SUFFIX}Forward<let N : int>(vector<uint, N> index)
    {
        return diffPair(*primal.data_ptr_at(index), diff.loadDerivative<T, N>(index));
    }
    void __load${SUFFIX}Backward<let N : int>(vector<uint, N> index, T gradient) { diff.${GIVE}Derivative<T, N>(index, gradient); }

    /// Writes an element. $NOTE
    [ForwardDerivative(__store${SUFFIX}Forward)] [BackwardDerivative(__store${SUFFIX}Backward)]
    void store$SUFFIX<let N : int>(vector<uint, N> index, T value) { *primal.data_ptr_at(index) = value; }
    void __store${SUFFIX}Forward<let N : int>(vector<uint, N> index, DifferentialPair<T> value)
    {
        *primal.data_ptr_at(index) = value.p;
        diff.storeDerivative<T, N>(index, value.d);
    }
    void __store${SUFFIX}Backward<let N : int>(vector<uint, N> index, inout DifferentialPair<T> value)
    {
        value = diffPair(value.p, diff.${TAKE}Derivative<T, N>(index));
    }

    [Differentiable] T load$SUFFIX(uint x) { return load$SUFFIX<1>(vector<uint, 1>(x)); }
    [Differentiable] void store$SUFFIX(uint x, T value) { store$SUFFIX<1>(vector<uint, 1>(x), value); }
#end

#for PARAMETERS; INDEX
# uint x; x
# uint x, uint y; uint2(x, y)
# uint x, uint y, uint z; uint3(x, y, z)
# uint x, uint y, uint z, uint w; uint4(x, y, z, w)
# uint2 index; index
# uint3 index; index
# uint4 index; index
    __subscript($PARAMETERS) -> T
    {
        [Differentiable] get { return load($INDEX); }
        [Differentiable] [nonmutating] set { store($INDEX, newValue); }
    }
#end
}
