// Containers of a fixed capacity.
module containers;

public struct Stack<T, let CAPACITY : int>
{
    T items[CAPACITY];
    int size;

    public __init() { size = 0; }

    public property int count { get { return size; } }

    public __subscript(int index) -> T
    {
        get { return items[index]; }
        set { items[index] = newValue; }
    }

    [mutating] public void push(T item) { items[size++] = item; }

    [mutating] public Optional<T> pop()
    {
        if (size == 0)
            return none;
        return items[--size];
    }
}
