// What pointer types are built from, and loads and stores through them.

/// What a pointer may do to its target.
enum Access : uint64_t { ReadWrite, Read, Immutable }

/// Where a pointer's target lives.
enum AddressSpace : uint64_t { Device, GroupShared, ThreadLocal, Generic, UserPointer = 0 }

/// A pointer to memory that nothing changes while the kernel runs.
typealias ImmutablePtr<T, let space : AddressSpace = AddressSpace.Device> = Ptr<T, Access.Immutable, space>;

/// Reads through a pointer that is a multiple of `alignment`.
T loadAligned<let alignment : int, T, let access : Access, let space : AddressSpace>(Ptr<T, access, space> pointer)
{
    return *pointer;
}

/// Writes through a pointer that is a multiple of `alignment`.
void storeAligned<let alignment : int, T, let space : AddressSpace>(Ptr<T, Access.ReadWrite, space> pointer, T value)
{
    *pointer = value;
}

/// A read-only buffer device address.
struct ConstBufferPointer<T, let alignment : int = 16>
{
    T* _ptr;

    __init(T* pointer) { _ptr = pointer; }
    __init(uint64_t address) { _ptr = (T*)address; }
    static This fromUInt(uint64_t address) { return This(address); }
    uint64_t toUInt() { return uint64_t(_ptr); }
    bool isValid() { return _ptr != nullptr; }
    T get() { return *_ptr; }
    __subscript(int index) -> T { get { return _ptr[index]; } }
}

extension uint64_t
{
    __init<T, let alignment : int>(vk.BufferPointer<T, alignment> address) { return uint64_t(address.pointer); }
}

namespace vk
{
    /// A buffer device address, as DXC spells it.
    struct BufferPointer<T, let alignment : int = 0>
    {
        T* pointer;

        __init(uint64_t address) { pointer = (T*)address; }
        T Get() { return *pointer; }
    }

    /// Reads the `T` at a buffer device address.
    T RawBufferLoad<T>(uint64_t address, uint alignment = 4) { return *(T*)address; }
    /// Writes a `T` at a buffer device address.
    void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4) { *(T*)address = value; }
}
