// Bindless access: handles that stand for resources, and the heaps that they index.

/// Which heap a resource's descriptor is in.
enum DescriptorKind { Unknown, Texture, CombinedTextureSampler, Buffer, Sampler, AccelerationStructure, TexelBuffer }

/// What a descriptor allows.
enum DescriptorAccess { Unknown = -1, Read, Write, ReadWrite, RasterizerOrdered, Feedback }

/// How Vulkan's heaps are laid out.
enum BindlessDescriptorOptions { None, VkMutable }

/// A resource that a `DescriptorHandle` can stand for.
[sealed] interface IOpaqueDescriptor
{
    static const DescriptorKind kind;
    static const DescriptorAccess descriptorAccess;
}

/// A resource as plain data: two words on most targets, and the resource itself on CUDA and the CPU. It converts to the
/// resource, and has its members.
[__builtin_type("descriptor_handle")] [__pointer_like] struct DescriptorHandle<T : IOpaqueDescriptor> : IComparable
{
    [__primitive("reinterpret")] __init(uint2 words);
    [__primitive("reinterpret")] __init(uint64_t bits);
    __implicit_conversion(10) __init(__ResourceHeapEntry entry) { this = This(uint2(entry.index, 0)); }
    __implicit_conversion(10) __init(__SamplerHeapEntry entry) { this = This(uint2(entry.index, 0)); }

    bool equals(This other) { return all(uint2(this) == uint2(other)); }
    bool lessThan(This other)
    {
        let words = uint2(this);
        let others = uint2(other);
        return words.x < others.x || words.x == others.x && words.y < others.y;
    }
    bool lessThanOrEquals(This other) { return !other.lessThan(this); }
}

extension vector<uint, 2>
{
    [__primitive("reinterpret")] __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle);
}

extension uint64_t
{
    [__primitive("reinterpret")] __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle);
}

/// The resource that a handle stands for. A program may export its own definition.
[ForceInline] extern T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return defaultGetDescriptorFromHandle(handle);
}

/// What `getDescriptorFromHandle` does unless the program replaces it.
[ForceInline] T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(
    DescriptorHandle<T> handle, BindlessDescriptorOptions options = BindlessDescriptorOptions.VkMutable)
{
    __target_switch
    {
    case cpp:
    case cuda:
    case metal: return __convert<T>(handle);
    default: return __descriptorFromHeap<T>(uint2(handle), options);
    }
}
[__primitive("descriptor_from_handle")] T __descriptorFromHeap<T>(uint2 words, BindlessDescriptorOptions options);

/// Marks a handle as differing between the threads of a wave.
[ForceInline] DescriptorHandle<T> nonuniform<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { return __nonUniform(handle); }
[ForceInline] DescriptorHandle<T> NonUniformResourceIndex<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { return __nonUniform(handle); }
[__primitive("non_uniform")] T __nonUniform<T>(T value) { return value; }

#for KIND in Resource, Sampler
struct __${KIND}HeapEntry { uint index; }
struct __${KIND}Heap
{
    __subscript(uint index) -> __${KIND}HeapEntry { [require(glsl_hlsl_spirv_wgsl)] [ForceInline] get { return { index }; } }
}
/// The descriptors that are not bound one by one. An element converts to whatever it describes.
static const __${KIND}Heap ${KIND}DescriptorHeap = {};
#end

enum __DynamicResourceKind { General, Sampler }

interface __IDynamicResourceCastable<let kind : __DynamicResourceKind> {}

/// A Vulkan binding that each use gives a type to.
[__builtin_type("opaque")] struct __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General>
{
    [__primitive("resource_as")] T as<T : IOpaqueDescriptor>();
    [__primitive("resource_as")] T asOpaqueDescriptor<T : IOpaqueDescriptor>();
}

extension IOpaqueDescriptor
{
    __implicit_conversion(10) [__primitive("resource_as")] __init<let heap : __DynamicResourceKind>(__DynamicResource<heap> resource);
    typealias Handle = DescriptorHandle<This>;
    __implicit_conversion(10) [ForceInline] __init(DescriptorHandle<This> handle) { return getDescriptorFromHandle(handle); }
    #for KIND in Resource, Sampler
    __implicit_conversion(10) [ForceInline] __init(__${KIND}HeapEntry entry) { return getDescriptorFromHandle(DescriptorHandle<This>(entry)); }
    #end
}
